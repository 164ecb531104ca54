//! What a tab that is laid out by hand calls its cells.

use super::{Cell, Content, Sheet};

/// How far above a cell its heading is looked for.
const MOST_ROWS_UP: u32 = 200;

/// The words that stand beside a cell, and over it.
#[derive(Debug, Clone, Copy)]
pub struct CellLabel<'a> {
    /// The nearest to its left.
    pub beside: Option<&'a str>,
    /// The nearest above it.
    pub above: Option<&'a str>,
}

impl Sheet {
    /// `is_data` picks out the cells, by row and column, whose text is a value and no label.
    pub fn label_of(
        &self,
        row: u32,
        column: u32,
        is_data: impl Fn(u32, u32) -> bool,
    ) -> CellLabel<'_> {
        let own_row = self.row(row).map_or(&[][..], |row| &row.cells);
        let to_the_left = own_row.iter().rev().filter(|cell| cell.column < column);
        let mut to_the_left = to_the_left.filter(|cell| !is_data(row, cell.column));
        let rows_above = self
            .rows_in(row.saturating_sub(MOST_ROWS_UP), row)
            .iter()
            .rev();
        let mut rows_above = rows_above.filter(|it| it.number < row && !is_data(it.number, column));
        CellLabel {
            beside: to_the_left.find_map(label_in),
            above: rows_above.find_map(|row| label_in(row.cell(column)?)),
        }
    }
}

impl CellLabel<'_> {
    /// `Morale, Attacker`. It is empty for a cell with no label.
    pub fn in_words(self) -> String {
        let above = self
            .above
            .filter(|&title| self.beside.is_none() || !title.eq_ignore_ascii_case("value"));
        Vec::from_iter(self.beside.into_iter().chain(above)).join(", ")
    }
}

/// A cell's text, if it is typed and has a letter in it.
pub fn label_in(cell: &Cell) -> Option<&str> {
    match &cell.content {
        Content::Text(text) if cell.formula.is_none() && text.contains(char::is_alphabetic) => {
            Some(text.trim().trim_end_matches([':', '=', ' ']))
        }
        _ => None,
    }
}
