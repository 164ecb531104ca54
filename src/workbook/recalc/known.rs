//! The cells whose values are sure before the engine runs. Only these may be used for a short cut.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::BookCells;
use crate::workbook::outline::Spot;
use crate::workbook::{Area, Content, Row};

/// Over fewer rows than this, the engine is quick enough.
pub const LONG_RANGE: u32 = 200;
/// How long a text Excel will search for.
const LONGEST_KEY: usize = 255;

/// The new values of the formulas that have been worked out so far.
pub type NewValues = HashMap<Spot, Content>;

/// A value in the form in which searches compare it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum SearchKey {
    /// In lower case.
    Text(String),
    Whole(i64),
}

/// A workbook's cells, with the new values in the place of the stored ones.
pub struct KnownCells<'a> {
    pub grid: BookCells<'a>,
    new_values: &'a NewValues,
    /// The sheet, column and row of each cell whose value is not known yet.
    pending: BTreeSet<(usize, u32, u32)>,
}

impl<'a> KnownCells<'a> {
    pub fn new(
        grid: BookCells<'a>,
        new_values: &'a NewValues,
        pending: impl Iterator<Item = Spot>,
    ) -> Self {
        Self {
            grid,
            new_values,
            pending: pending.map(|it| (it.sheet, it.column, it.row)).collect(),
        }
    }

    /// Whether every cell in the first column of an area is known.
    pub fn knows_column(&self, sheet: usize, area: Area) -> bool {
        let cells = (sheet, area.left, area.top)..=(sheet, area.left, area.bottom);
        self.pending.range(cells).next().is_none()
    }

    /// The value in an area's first cell. `None` if it is not known yet.
    pub fn first_value(&self, sheet: usize, area: Area) -> Option<&'a Content> {
        if self.pending.contains(&(sheet, area.left, area.top)) {
            return None;
        }
        let row = self.grid.sheets[sheet].row(area.top);
        Some(row.map_or(&Content::Blank, |row| self.value_in(sheet, row, area.left)))
    }

    /// The value in a row's cell, which is out of date if the cell is not known yet.
    pub fn value_in(&self, sheet: usize, row: &'a Row, column: u32) -> &'a Content {
        let spot = Spot {
            sheet,
            row: row.number,
            column,
        };
        let stored = row.cell(column).map(|cell| &cell.content);
        let value = self.new_values.get(&spot).or(stored);
        value.unwrap_or(&Content::Blank)
    }

    /// The key under which a search finds a value. As in the engine, a number may be a hair from whole.
    pub fn key_of(&self, value: &Content) -> Option<SearchKey> {
        if let Content::Text(text) = value {
            return Some(SearchKey::Text(text.to_lowercase()));
        }
        let number = self.grid.outline.epoch.number(value)?;
        let whole = number.round();
        let is_whole = (number - whole).abs() < f64::EPSILON && whole.abs() < 1e15;
        is_whole.then_some(SearchKey::Whole(whole as i64))
    }

    /// The key that a search for a value looks under, if that is all it does: no wildcard, fraction or truth value.
    pub fn sought_key(&self, value: &Content) -> Option<SearchKey> {
        let is_plain = match value {
            Content::Text(text) => text.len() <= LONGEST_KEY && !text.contains(['*', '?', '~']),
            other => self.grid.outline.epoch.number(other)?.fract() == 0.0,
        };
        self.key_of(value).filter(|_| is_plain)
    }
}
