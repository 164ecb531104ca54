//! Lines up a table's columns in fixed-width text, for a terminal and for markups that have no tables.

use super::{Align, TextTable};
use crate::user_text::one_line;

/// A longer cell does not widen its column.
const WIDEST_COLUMN: usize = 44;
const GUTTER: &str = "  ";

/// A line for each row. A cell that is too long pushes the rest of its row along.
pub fn plain(table: &TextTable) -> Vec<String> {
    let columns = FittedColumns::of(table);
    table.all_rows().map(|row| columns.line(row)).collect()
}

/// The rows, with a rule under the header and over the total. A cell that is too long goes on over the
/// next lines.
pub fn ruled(table: &TextTable) -> Vec<String> {
    let columns = FittedColumns::of(table);
    let mut lines = vec![];
    if let Some(header) = &table.header {
        lines.extend(columns.wrapped_lines(header));
        lines.push(columns.rule());
    }
    for row in &table.rows {
        lines.extend(columns.wrapped_lines(row));
    }
    if let Some(total) = &table.total {
        lines.push(columns.rule());
        lines.extend(columns.wrapped_lines(total));
    }
    lines
}

/// At least one line, each of at most `width` characters, broken at spaces where there are any.
pub fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut lines = vec![];
    let mut rest = text.trim();
    while let Some((limit, _)) = rest.char_indices().nth(width) {
        let end = rest[..limit].rfind(' ').unwrap_or(limit);
        lines.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    lines.push(rest);
    lines
}

/// The width and alignment of each column of one table.
struct FittedColumns<'t> {
    widths: Vec<usize>,
    aligns: &'t [Align],
}

impl<'t> FittedColumns<'t> {
    fn of(table: &'t TextTable) -> Self {
        let mut widths = vec![0; table.aligns.len()];
        for row in table.all_rows() {
            for (width, cell) in widths.iter_mut().zip(row) {
                let needed = cell.chars().count().min(WIDEST_COLUMN);
                *width = needed.max(*width);
            }
        }
        Self {
            widths,
            aligns: &table.aligns,
        }
    }

    /// One line of cells. A column with nothing in it takes no room.
    fn line(&self, cells: &[impl AsRef<str>]) -> String {
        let mut padded = vec![];
        for ((cell, &width), align) in cells.iter().zip(&self.widths).zip(self.aligns) {
            let cell = cell.as_ref();
            match align {
                _ if width == 0 => {}
                Align::Left => padded.push(format!("{cell:width$}")),
                Align::Right => padded.push(format!("{cell:>width$}")),
            }
        }
        padded.join(GUTTER).trim_end().to_owned()
    }

    /// As many lines as a row's longest cell needs.
    fn wrapped_lines(&self, row: &[String]) -> Vec<String> {
        let cells: Vec<_> = row.iter().map(|cell| one_line(cell)).collect();
        let cells: Vec<Vec<&str>> = cells.iter().map(|cell| wrap(cell, WIDEST_COLUMN)).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        let mut lines = vec![];
        for index in 0..height {
            let pieces = cells.iter().map(|cell| *cell.get(index).unwrap_or(&""));
            lines.push(self.line(&pieces.collect::<Vec<_>>()));
        }
        lines
    }

    fn rule(&self) -> String {
        let shown = self.widths.iter().filter(|&&width| width > 0);
        let with_gutters: usize = shown.map(|width| width + GUTTER.len()).sum();
        "-".repeat(with_gutters.saturating_sub(GUTTER.len()))
    }
}
