//! Finds where exact lookups in a long column end, from one pass for all of them. The engine would read the whole
//! column again for each.
//!
//! The engine reads each position from a sheet of its own, in the formula's row. So the copies of a formula still
//! read alike, and are parsed once.

use foldhash::HashMap;

use super::known::{KnownCells, LONG_RANGE, SearchKey};
use crate::workbook::outline::Spot;
use crate::workbook::sheet::LAST_COLUMN;
use crate::workbook::{Area, Content};

/// No spreadsheet program lets a sheet have this name.
pub const POSITIONS_SHEET: &str = "positions?";

/// The rows of one column that hold each key, from the top.
type RowsByKey = HashMap<SearchKey, Vec<u32>>;

/// An exact lookup of one cell's value in the first column of a range. Each comes with its sheet.
pub struct ExactLookup {
    pub sought: (usize, Area),
    pub list: (usize, Area),
    /// Whether a blank finds a blank, as in `XLOOKUP`.
    pub finds_blanks: bool,
}

/// A cell of the positions sheet.
pub struct FoundPosition {
    pub row: u32,
    pub column: u32,
    /// Counted from 1. `None` if the list does not have the value.
    pub position: Option<u32>,
}

/// The positions that have been found, and what is kept to find more.
pub struct Positions<'a> {
    known: &'a KnownCells<'a>,
    /// By sheet and column.
    indexes: HashMap<(usize, u32), RowsByKey>,
    /// The column of the positions sheet, for each sheet and column of formulas and each lookup in one.
    columns: HashMap<(usize, u32, u32), u32>,
    pub found: Vec<FoundPosition>,
}

impl<'a> Positions<'a> {
    pub fn new(known: &'a KnownCells<'a>) -> Self {
        Self {
            known,
            indexes: HashMap::default(),
            columns: HashMap::default(),
            found: Vec::new(),
        }
    }

    /// What to write for the position that the `nth` lookup of a formula finds. `None` if the engine must search.
    pub fn find(&mut self, lookup: &ExactLookup, formula: Spot, nth: u32) -> Option<String> {
        let (sheet, list) = lookup.list;
        if list.height() < LONG_RANGE || !self.known.knows_column(sheet, list) {
            return None;
        }
        let sought = self.known.first_value(lookup.sought.0, lookup.sought.1)?;
        let position = if *sought == Content::Blank {
            // A blank finds nothing, but whether it finds a 0 is in doubt.
            if lookup.finds_blanks
                || self
                    .position_of(&SearchKey::Whole(0), sheet, list)
                    .is_some()
            {
                return None;
            }
            None
        } else {
            self.position_of(&self.known.sought_key(sought)?, sheet, list)
        };

        let next_column = self.columns.len() as u32;
        let entry = self.columns.entry((formula.sheet, formula.column, nth));
        let column = *entry.or_insert(next_column);
        if column > LAST_COLUMN {
            return None;
        }
        self.found.push(FoundPosition {
            row: formula.row,
            column,
            position,
        });
        Some(format!("('{POSITIONS_SHEET}'!R[0]C{}+0)", column + 1))
    }

    fn position_of(&mut self, key: &SearchKey, sheet: usize, list: Area) -> Option<u32> {
        let entry = self.indexes.entry((sheet, list.left));
        let index = entry.or_insert_with(|| rows_by_key(self.known, sheet, list.left));
        let rows = index.get(key)?;
        let first = *rows.get(rows.partition_point(|&row| row < list.top))?;
        (first <= list.bottom).then(|| first - list.top + 1)
    }
}

fn rows_by_key<'a>(known: &KnownCells<'a>, sheet: usize, column: u32) -> RowsByKey {
    let mut index = RowsByKey::default();
    for row in &known.grid.sheets[sheet].rows {
        if let Some(key) = known.key_of(known.value_in(sheet, row, column)) {
            index.entry(key).or_default().push(row.number);
        }
    }
    index
}
