//! Which columns a column's formula reads, and which of them it adds up.

use super::survey::{ColumnId, Tab};
use crate::schema::name;
use crate::workbook::formula::{Reference, Token, tokens};

/// A column that a formula reads.
#[derive(Debug, Clone, Copy)]
pub struct Input {
    pub column: ColumnId,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// The formula only repeats it: `=Finance!B3`.
    Repeated,
    /// It is a term of a sum, perhaps with a weight: `B3` and `C3` in `=B3*2+C3`.
    Added,
    Subtracted,
    Other,
}

/// How many columns of one range are looked at.
const WIDEST_RANGE: usize = 100;

/// The columns that a formula in `row` of the tab `home` reads.
pub fn inputs(formula: &str, home: usize, row: u32, tabs: &[Tab]) -> Vec<Input> {
    let pieces: Vec<(&str, Token)> = tokens(formula)
        .filter(|(text, _)| !text.trim().is_empty())
        .collect();
    let formula = SplitFormula {
        pieces,
        home,
        row,
        tabs,
    };
    let mut inputs = vec![];
    for index in 0..formula.pieces.len() {
        let columns = formula.columns_at(index);
        if !columns.is_empty() {
            let usage = formula.usage_at(index);
            inputs.extend(columns.into_iter().map(|column| Input { column, usage }));
        }
    }
    inputs
}

/// A formula in pieces, with where it stands.
struct SplitFormula<'a> {
    pieces: Vec<(&'a str, Token<'a>)>,
    home: usize,
    row: u32,
    tabs: &'a [Tab<'a>],
}

impl SplitFormula<'_> {
    /// The text of the piece so many places from another. It is empty past either end.
    fn beside(&self, index: usize, offset: isize) -> &str {
        let piece = index.checked_add_signed(offset);
        let piece = piece.and_then(|index| self.pieces.get(index));
        piece.map_or("", |(text, _)| text)
    }

    /// The columns that one piece refers to.
    fn columns_at(&self, index: usize) -> Vec<ColumnId> {
        match self.pieces.get(index) {
            Some((_, Token::Reference(reference))) => self.columns_of(reference),
            Some((_, Token::Table { part, .. })) => {
                let columns = self.tabs[self.home].columns.iter();
                let named = columns.filter(|it| part.contains(&format!("[{}]", it.title)));
                named.map(|column| column.id).collect()
            }
            _ => vec![],
        }
    }

    fn columns_of(&self, reference: &Reference) -> Vec<ColumnId> {
        let tab = match reference.sheet() {
            Some(sheet) => self.tabs.iter().find(|it| name::same(it.name(), &sheet)),
            None => self.tabs.get(self.home),
        };
        let Some(tab) = tab else {
            return vec![];
        };
        let area = reference.area();
        // One cell of another row is a rate or a price, and stands for no column.
        let is_constant = area.top == area.bottom
            && (area.top <= tab.header_row || tab.index == self.home && area.top != self.row);
        let columns = tab.columns.iter();
        let within = columns.filter(|it| !is_constant && (area.left..=area.right).contains(&it.at));
        within.take(WIDEST_RANGE).map(|column| column.id).collect()
    }

    fn usage_at(&self, index: usize) -> Usage {
        let before = self.beside(index, -1);
        if self.pieces.len() == 1 {
            Usage::Repeated
        } else if before == "/" || self.is_factor(index, -1) || self.is_factor(index, 1) {
            Usage::Other
        } else if before == "-" {
            Usage::Subtracted
        } else if self.is_sum() && !self.is_compared(index) {
            Usage::Added
        } else {
            Usage::Other
        }
    }

    /// Whether a piece multiplies a bracket or another typed column, on its left (-1) or its right (1).
    fn is_factor(&self, index: usize, side: isize) -> bool {
        if self.beside(index, side) != "*" {
            return false;
        }
        let other = index.checked_add_signed(2 * side);
        let columns = other.map_or(vec![], |other| self.columns_at(other));
        let mut columns = columns
            .iter()
            .map(|id| &self.tabs[id.tab].columns[id.index]);
        matches!(self.beside(index, 2 * side), "(" | ")")
            || columns.any(|column| !column.is_worked_out)
    }

    fn is_compared(&self, index: usize) -> bool {
        let neighbours = [self.beside(index, -1), self.beside(index, 1)];
        neighbours.iter().any(|it| matches!(*it, "=" | "<" | ">"))
    }

    fn is_sum(&self) -> bool {
        self.pieces.iter().any(|(text, token)| match token {
            Token::Function => ["SUM", "SUMPRODUCT"].iter().any(|it| name::same(it, text)),
            _ => matches!(*text, "+" | "-"),
        })
    }
}
