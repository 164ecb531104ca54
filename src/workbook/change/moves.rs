//! Where rows go when others are added, and how the ranges over them follow.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::workbook::formula::{self, Reference};
use crate::workbook::outline::Spot;
use crate::workbook::sheet::LAST_ROW;
use crate::workbook::{Area, NewColumn, google};

/// How every sheet of a workbook grows.
#[derive(Debug, Default)]
pub struct Moves {
    pub sheets: Vec<SheetMoves>,
    /// The sheets that gain rows or columns, by their names in lower case.
    growing: HashMap<String, usize>,
}

/// How one sheet grows.
#[derive(Debug, Default)]
pub struct SheetMoves {
    /// The old row before which rows are inserted, and how many, from the top down.
    pub inserts: Vec<(u32, u32)>,
    pub growths: Vec<Growth>,
    /// From left to right, with their header rows as they are afterwards.
    pub columns: Vec<NewColumn>,
    /// The array formulas that fill a column of a growing table and grow with it, as they were.
    pub array_columns: Vec<Area>,
}

/// The rows that one table gains, in the positions of the new sheet.
#[derive(Debug, Clone, Copy)]
pub struct Growth {
    pub header_row: u32,
    /// The row above the new ones.
    pub above: u32,
    /// The first row of the block that they join, in a table with subtotals.
    pub block_top: Option<u32>,
    pub rows: Area,
}

/// Which additions a range takes in, besides rows that are inserted through it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stretch {
    /// None: a merge, a link or a comment.
    Never,
    /// New rows under most of a table's rows or all of their own block, so that a total grows and another
    /// nation's subtotal does not.
    Data,
    /// New rows under any row of data: a dropdown or a conditional format.
    Look,
    /// New rows and new columns: a table or a filter.
    Table,
}

impl Moves {
    pub fn new<'a>(sheets: Vec<SheetMoves>, names: impl Iterator<Item = &'a str>) -> Self {
        let mut growing = HashMap::default();
        for (index, (name, moves)) in names.zip(&sheets).enumerate() {
            if !moves.growths.is_empty() || !moves.columns.is_empty() {
                growing.insert(name.to_lowercase(), index);
            }
        }
        Self { sheets, growing }
    }

    /// Whether any sheet gains rows or columns.
    pub fn grows(&self) -> bool {
        !self.growing.is_empty()
    }

    /// The moves of the sheet that a formula calls by this name, if it grows.
    pub fn of(&self, name: &str) -> Option<&SheetMoves> {
        self.sheets.get(*self.growing.get(&name.to_lowercase())?)
    }

    /// Where a cell is afterwards.
    pub fn spot(&self, spot: Spot) -> Spot {
        Spot {
            row: self.sheets[spot.sheet].row(spot.row),
            ..spot
        }
    }

    /// A formula as it must read afterwards. `home` is its sheet, and `cell` its old row and column.
    pub fn formula<'a>(
        &self,
        text: &'a str,
        home: Option<usize>,
        cell: Option<(u32, u32)>,
    ) -> Cow<'a, str> {
        if !self.grows() {
            return text.into();
        }
        google::change_formula(text, |text| self.with_references_moved(text, home, cell))
    }

    fn with_references_moved<'a>(
        &self,
        text: &'a str,
        home: Option<usize>,
        cell: Option<(u32, u32)>,
    ) -> Cow<'a, str> {
        formula::rewrite(text, |reference, _| {
            let sheet = reference
                .sheet()
                .map_or(home, |name| self.growing.get(&name.to_lowercase()).copied());
            let Some(moves) = sheet.and_then(|sheet| self.sheets.get(sheet)) else {
                return Some(reference);
            };
            let stretch = moves.stretch(&reference, cell, sheet == home);
            Some(reference.with_area(moves.area(reference.area(), stretch)))
        })
    }
}

impl SheetMoves {
    /// Where an old row is afterwards.
    pub fn row(&self, row: u32) -> u32 {
        let inserted = self
            .inserts
            .iter()
            .take_while(|&&(before, _)| before <= row)
            .map(|&(_, count)| count);
        inserted.fold(row, u32::saturating_add).min(LAST_ROW)
    }

    /// What an old area covers afterwards.
    pub fn area(&self, old: Area, stretch: Stretch) -> Area {
        let mut area = Area {
            top: self.row(old.top),
            bottom: self.row(old.bottom),
            ..old
        };
        let moved = area;
        for growth in self
            .growths
            .iter()
            .filter(|growth| growth.extends(moved, stretch))
        {
            area.bottom = area.bottom.max(growth.rows.bottom);
        }
        for new in self.columns.iter().filter(|_| stretch == Stretch::Table) {
            area.right += u32::from(new.header_row == area.top && new.column == area.right + 1);
        }
        area
    }

    /// What an array formula's old area covers afterwards.
    pub fn array(&self, old: Area) -> Area {
        if self.array_columns.contains(&old) {
            self.area(old, Stretch::Data)
        } else {
            self.area(old, Stretch::Never)
        }
    }

    /// A list of ranges such as `A2:A7 C2` as it must read afterwards, each changed by `change`.
    pub fn ranges(list: &str, mut change: impl FnMut(Area) -> Area) -> String {
        let mut ranges = Vec::new();
        for text in list.split(' ') {
            let old = Reference::parse(text);
            let new = old.map(|old| old.with_area(change(old.area())));
            // A range that stays keeps its spelling.
            ranges.push(match new {
                Some(new) if Some(new) != old => new.to_string(),
                _ => text.to_owned(),
            });
        }
        ranges.join(" ")
    }

    /// Whether a reference takes in new rows. `cell` is the old row and column of its formula, if it is in one.
    fn stretch(
        &self,
        reference: &Reference,
        cell: Option<(u32, u32)>,
        on_this_sheet: bool,
    ) -> Stretch {
        let Some([top, bottom]) = reference.rows.filter(|_| reference.is_range) else {
            return Stretch::Never;
        };
        let is_across = top.at == bottom.at && reference.area().width() > 1;
        // A running total or a moving average keeps to its own row, wherever the table ends.
        let is_running = match cell {
            _ if bottom.fixed => false,
            None => top.fixed,
            Some((row, column)) => {
                (row == bottom.at && top.fixed)
                    || (on_this_sheet && self.is_row_formula(row, column, bottom.at))
            }
        };
        if is_across || is_running {
            Stretch::Never
        } else {
            Stretch::Data
        }
    }

    /// Whether a cell is in a growing table's columns, and in the last row of its range or in one of the new rows.
    fn is_row_formula(&self, row: u32, column: u32, range_bottom: u32) -> bool {
        let mut tables = self
            .growths
            .iter()
            .filter(|it| (it.rows.left..=it.rows.right).contains(&column));
        tables.any(|it| row == range_bottom || it.rows.contains(self.row(row), column))
    }
}

impl Growth {
    /// Whether a range that has been moved takes in these new rows.
    fn extends(&self, area: Area, stretch: Stretch) -> bool {
        let ends_at_the_table = (self.above..self.rows.bottom).contains(&area.bottom)
            && area.left <= self.rows.right
            && self.rows.left <= area.right;
        let has_data =
            area.bottom > self.header_row && area.top <= self.above.max(self.header_row + 1);
        match stretch {
            _ if !ends_at_the_table => false,
            Stretch::Never => false,
            Stretch::Data => has_data && self.is_totalled_from(area.top),
            Stretch::Look => has_data,
            Stretch::Table => area.top <= self.above,
        }
    }

    /// Whether a range that starts in this row covers the new rows' block, or else most of the table.
    fn is_totalled_from(&self, top: u32) -> bool {
        if let Some(block_top) = self.block_top {
            return top <= block_top;
        }
        let skipped = top.saturating_sub(self.header_row + 1);
        skipped == 0 || skipped * 2 < self.above - self.header_row
    }
}
