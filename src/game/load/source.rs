//! One sheet's share of a table, while it is read: its columns, its shape and its rows.

use foldhash::{HashMap, HashSet};

use super::cell;
use super::grid::{Grid, Header};
use super::listing::{MissingNation, TabListing};
use crate::game::origin::{PartShape, TablePart};
use crate::game::sum::SumTerm;
use crate::game::{Game, NationId, TableId, unit};
use crate::schema::{Address, Text};
use crate::workbook::Row;

/// One sheet's share of a table, while it is read.
pub struct TableSheet<'a> {
    pub table: TableId,
    pub grid: Grid<'a>,
    /// The column of each slot.
    pub columns: Vec<Option<u32>>,
    /// Columns of the GM's own whose header an earlier one has too, by slot.
    pub twins: Vec<(usize, u32)>,
    /// The headers that name no field, and that Layout does not list.
    pub own_headers: Vec<Header>,
    pub read_only: Vec<usize>,
    pub next_from: Vec<NextFrom>,
    /// The fields that are added up from several columns, by slot. `columns` has the first of each.
    pub sums: Vec<(usize, Vec<SumTerm>)>,
    pub shape: PartShape,
    /// The slot of the table's Nation field, if it has one.
    pub nation_slot: Option<usize>,
    /// The nation whose tab it is.
    pub nation: Option<NationId>,
    /// What Layout says of rows that name no nation, and where.
    pub missing_nation: Option<(MissingNation, Address)>,
    /// By row number, for the rows that take or give a nation.
    pub lineages: HashMap<u32, Lineage>,
    /// Its rows of data, each with its index in the table.
    pub rows: Vec<(&'a Row, usize)>,
    pub last_row: u32,
}

/// A field that takes the value of another column at the turn's end.
pub struct NextFrom {
    pub slot: usize,
    pub column: u32,
    pub keeps_changes: bool,
}

/// What Layout's `Blank nation` makes of a row.
#[derive(Clone)]
pub enum Lineage {
    /// It takes its nation from these rows, each given by its sheet and its number.
    Inherits {
        nation: NationId,
        givers: Vec<(Text, u32)>,
    },
    /// It is only a heading or a formation, from which other rows take their nation.
    NoUnit,
    /// Aliases ignore its nation, or a mistake in its parents has been reported.
    LeftOut,
}

impl<'a> TableSheet<'a> {
    /// A sheet of which no column is known yet, for a table with so many declared `fields`.
    pub fn new(
        game: &Game,
        table: TableId,
        grid: Grid<'a>,
        fields: usize,
        listing: Option<&TabListing>,
    ) -> Self {
        let nation_slot = game.table(table).find_slot("Nation");
        Self {
            table,
            last_row: grid.header_row,
            grid,
            columns: vec![None; fields],
            twins: vec![],
            own_headers: vec![],
            read_only: vec![],
            next_from: vec![],
            sums: vec![],
            shape: PartShape::Rows,
            nation_slot: nation_slot.filter(|_| table.has_nation_tabs()),
            nation: None,
            missing_nation: listing.and_then(|listing| listing.missing_nation.clone()),
            lineages: HashMap::default(),
            rows: vec![],
        }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self.shape, PartShape::Wide(_))
    }

    /// Each slot that has a column, with that column.
    pub fn placed_slots(&self) -> impl Iterator<Item = (usize, u32)> {
        let columns = self.columns.iter().enumerate();
        columns.filter_map(|(slot, column)| Some((slot, (*column)?)))
    }

    /// The column of a slot, or all of them if it is a sum.
    pub fn columns_of(&self, slot: usize) -> Vec<u32> {
        match self.sum(slot) {
            Some(terms) => terms.iter().map(|term| term.column).collect(),
            None => self.column(slot).into_iter().collect(),
        }
    }

    pub fn sum(&self, slot: usize) -> Option<&[SumTerm]> {
        let (_, terms) = self.sums.iter().find(|&&(summed, _)| summed == slot)?;
        Some(terms)
    }

    /// Whether its rows with a blank nation get one in this way.
    pub fn inherits(&self, way: &MissingNation) -> bool {
        self.missing_nation
            .as_ref()
            .is_some_and(|(own, _)| own == way)
    }

    /// The nation of a row that names none.
    pub fn nation_for(&self, row: &Row) -> Option<NationId> {
        match self.lineages.get(&row.number) {
            Some(Lineage::Inherits { nation, .. }) => Some(*nation),
            _ => self.nation,
        }
    }

    /// Whether a sheet of units has any column that says what troops a row holds.
    pub fn can_hold_troops(&self) -> bool {
        let slots = [unit::TYPE.slot, unit::COUNT.slot, unit::MEN.slot];
        self.is_wide() || slots.into_iter().any(|slot| self.column(slot).is_some())
    }

    pub fn column(&self, slot: usize) -> Option<u32> {
        self.columns.get(slot).copied().flatten()
    }

    pub fn set_column(&mut self, slot: usize, column: u32) {
        self.columns.resize(self.columns.len().max(slot + 1), None);
        self.columns[slot] = Some(column);
    }

    /// The headers that name no field yet.
    pub fn free_headers(&self) -> Vec<Header> {
        let taken: HashSet<u32> = (0..self.columns.len())
            .flat_map(|slot| self.columns_of(slot))
            .collect();
        self.grid
            .headers
            .iter()
            .filter(|header| !taken.contains(&header.column))
            .cloned()
            .collect()
    }

    /// Whether a slot has a column here that the GM types in.
    pub fn has_typed_column(&self, slot: usize) -> bool {
        self.column(slot)
            .is_some_and(|column| !self.is_worked_out(column))
    }

    /// Whether a column is filled by formulas, judging by its first cells.
    pub fn is_worked_out(&self, column: u32) -> bool {
        let mut cells = self
            .grid
            .rows
            .iter()
            .filter_map(|row| row.cell(column))
            .take(20)
            .peekable();
        cells.peek().is_some() && cells.all(cell::is_formula)
    }

    /// What the saver needs to know of the sheet.
    pub fn into_part(self) -> TablePart {
        let columns = self
            .grid
            .headers
            .iter()
            .map(|header| header.column)
            .chain(self.columns.iter().flatten().copied());
        TablePart {
            table: self.table,
            sheet: self.grid.sheet.name.clone(),
            header_row: self.grid.header_row,
            last_row: self.last_row,
            left: columns.clone().min().unwrap_or(0),
            right: columns.max().unwrap_or(0),
            columns: self.columns,
            read_only: self.read_only,
            merges: self.grid.merges,
            shape: self.shape,
        }
    }
}
