//! Where in the workbook each cell of the game was read, and where new rows will go.

use foldhash::{HashMap, HashSet};

use super::next::NextValues;
use super::sum::ColumnSum;
use super::{AnyRow, Game, NationId, RowId, TableId, TypeId, UnitId, Value};
use crate::schema::{Address, Text};
use crate::workbook::{Area, Sheet};

/// Where everything in a game was read. The loader fills it, and the saver writes back by it.
#[derive(Debug, Default)]
pub struct Origins {
    pub parts: Vec<TablePart>,
    /// The tables that the Layout sheet lists.
    pub listed: Vec<TableId>,
    /// For each table, where each of its rows was read.
    spots: [Vec<Vec<SheetSpot>>; TableId::ALL.len()],
    /// For each setting, its row of the Game sheet.
    pub setting_rows: Vec<Option<u32>>,
    /// The cells, by row and slot, that are formulas which a turn may neither overwrite nor pass over.
    pub formulas: HashSet<(AnyRow, usize)>,
    /// What each `Next from` column gives at the turn's end.
    pub next: NextValues,
    /// The fields that are added up from several columns, by part and slot.
    pub sums: HashMap<(usize, usize), ColumnSum>,
    /// The rows that took their nation from other rows.
    pub heirs: HashMap<AnyRow, Heir>,
    /// Whether the workbook's numbers show a comma to be its decimal mark.
    pub decimal_comma: bool,
}

/// A row whose blank nation is that of the row above it, or of its parent formation.
#[derive(Debug)]
pub struct Heir {
    pub nation_slot: usize,
    /// The cells, by row and slot, that decide it. If one changes, the row's nation must be written out.
    pub rests_on: Vec<(AnyRow, usize)>,
}

/// One sheet's share of a table.
#[derive(Debug, Clone)]
pub struct TablePart {
    pub table: TableId,
    pub sheet: Text,
    pub header_row: u32,
    /// Its last row of data, or its header row if it has none.
    pub last_row: u32,
    /// Its first and last columns.
    pub left: u32,
    pub right: u32,
    /// The column of each slot that it has.
    pub columns: Vec<Option<u32>>,
    /// The slots that the GM keeps, and that the turn does not write.
    pub read_only: Vec<usize>,
    pub merges: Merges,
    pub shape: PartShape,
}

/// How a part holds its rows.
#[derive(Debug, Clone, PartialEq)]
pub enum PartShape {
    /// A row of the sheet for each row of the table.
    Rows,
    /// More columns for the nations or places that another sheet lists.
    Topic,
    /// The rows of one nation, which Layout or the name of the sheet gives.
    Tab(NationId),
    /// A column for each unit type.
    Wide(Roster),
    /// A setting on each row, with its name in the part's left column and its value in its right.
    Settings,
}

/// A sheet of units with a column for each type.
#[derive(Debug, Clone, PartialEq)]
pub struct Roster {
    /// Each type, with its column.
    pub types: Vec<(TypeId, u32)>,
    /// The columns whose counts the GM keeps.
    pub read_only: Vec<u32>,
    /// Each row, with the values that all its units share, by slot.
    pub rows: Vec<(u32, Vec<Value>)>,
    pub counts_men: bool,
    /// The nation whose tab it is.
    pub nation: Option<NationId>,
    /// It shares its sheet with the nations or the places, so it can have no rows of its own.
    pub is_fixed: bool,
}

/// A row of a part, and in a wide roster one cell of that row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SheetSpot {
    pub part: usize,
    pub row: u32,
    pub cell: Option<u32>,
}

impl Origins {
    pub fn with_decimal_comma(decimal_comma: bool) -> Self {
        Self {
            decimal_comma,
            ..Self::default()
        }
    }

    pub fn address(&self, row: AnyRow, slot: usize) -> Option<Address> {
        if row.table == TableId::Settings {
            let (_, part) = self.parts_of(row.table).next()?;
            return Some(part.address((*self.setting_rows.get(slot)?)?, part.right));
        }
        self.spots(row).iter().find_map(|spot| {
            let part = &self.parts[spot.part];
            Some(part.address(spot.row, part.column(slot).or(spot.cell)?))
        })
    }

    /// Where a row was read. A row that the workbook does not have has no spots.
    pub fn spots(&self, row: AnyRow) -> &[SheetSpot] {
        self.spots[row.table as usize]
            .get(row.index)
            .map_or(&[], Vec::as_slice)
    }

    /// The cell of a wide roster from which a unit was read.
    pub fn roster_cell(&self, unit: UnitId) -> Option<SheetSpot> {
        let first = self.spots(unit.any()).first().copied();
        first.filter(|spot| spot.cell.is_some())
    }

    pub fn add_spot(&mut self, row: AnyRow, spot: SheetSpot) {
        let rows = &mut self.spots[row.table as usize];
        rows.resize_with(rows.len().max(row.index + 1), Vec::new);
        // Nearly every row has just one.
        rows[row.index].reserve_exact(1);
        rows[row.index].push(spot);
    }

    pub fn parts_of(&self, table: TableId) -> impl Iterator<Item = (usize, &TablePart)> {
        self.parts
            .iter()
            .enumerate()
            .filter(move |(_, part)| part.table == table)
    }
}

impl TablePart {
    pub fn column(&self, slot: usize) -> Option<u32> {
        self.columns.get(slot).copied().flatten()
    }

    pub fn roster(&self) -> Option<&Roster> {
        if let PartShape::Wide(roster) = &self.shape {
            Some(roster)
        } else {
            None
        }
    }

    /// The cell that shows at this row and column.
    pub fn address(&self, row: u32, column: u32) -> Address {
        let (row, column) = self
            .merges
            .around(row, column)
            .map_or((row, column), |area| (area.top, area.left));
        Address {
            sheet: self.sheet.clone(),
            row,
            column,
        }
    }
}

/// A sheet's merged cells, by column and from the top down.
#[derive(Debug, Clone, Default)]
pub struct Merges(HashMap<u32, Vec<Area>>);

impl Merges {
    /// Only so many columns of a merged area are noted, since a heading may be merged right across a sheet.
    const WIDEST: u32 = 256;

    pub fn of(sheet: &Sheet) -> Self {
        let mut columns: HashMap<u32, Vec<Area>> = HashMap::default();
        for area in &sheet.merged {
            for column in area.left..=area.right.min(area.left.saturating_add(Self::WIDEST)) {
                columns.entry(column).or_default().push(*area);
            }
        }
        columns
            .values_mut()
            .for_each(|areas| areas.sort_by_key(|area| area.top));
        Self(columns)
    }

    /// The merged area that covers a cell.
    pub fn around(&self, row: u32, column: u32) -> Option<Area> {
        let areas = self.0.get(&column)?;
        let above = areas.partition_point(|area| area.top <= row);
        areas[..above]
            .last()
            .copied()
            .filter(|area| area.contains(row, column))
    }
}

/// Says which part each new row joins.
pub struct Router<'a> {
    game: &'a Game,
    /// For each table, the part that takes any row.
    open: [Option<usize>; TableId::ALL.len()],
    /// The part where each nation keeps its units.
    homes: HashMap<NationId, usize>,
    /// The first of a nation's tabs that has units of a type.
    homes_of_types: HashMap<(NationId, Option<TypeId>), usize>,
}

impl<'a> Router<'a> {
    pub fn new(game: &'a Game) -> Self {
        let origins = &game.origins;
        let open = TableId::ALL.map(|table| {
            let (index, _) = origins
                .parts_of(table)
                .find(|(_, part)| part.shape == PartShape::Rows)?;
            Some(index)
        });
        let mut homes = HashMap::default();
        for (index, part) in origins.parts_of(TableId::Units) {
            if let PartShape::Tab(nation) = part.shape {
                homes.entry(nation).or_insert(index);
            }
        }
        let mut homes_of_types = HashMap::default();
        let rows_on_tabs = if homes.is_empty() {
            0
        } else {
            game.unit_rows()
        };
        for unit in (0..rows_on_tabs).map(UnitId::at) {
            if let Some(spot) = origins.spots(unit.any()).first()
                && let PartShape::Tab(nation) = origins.parts[spot.part].shape
            {
                homes_of_types
                    .entry((nation, game.type_of(unit)))
                    .or_insert(spot.part);
            }
        }
        Self {
            game,
            open,
            homes,
            homes_of_types,
        }
    }

    /// The part that takes a new row, or `None` where a sheet must be added for it.
    pub fn part_for(&self, row: AnyRow) -> Option<usize> {
        let of_unit = row.to().and_then(|unit| self.part_for_unit(unit));
        of_unit.or(self.open[row.table as usize])
    }

    /// One of its nation's tabs, or else the list that holds the row from which it was split.
    fn part_for_unit(&self, unit: UnitId) -> Option<usize> {
        let origins = &self.game.origins;
        let nation = self.game.nation_of(unit);
        let source = origins
            .spots(self.game.marks(unit).row.any())
            .first()
            .map(|spot| spot.part);
        let own_tab = source.filter(|&part| origins.parts[part].shape == PartShape::Tab(nation));
        let own_list = source.filter(|&part| origins.parts[part].shape == PartShape::Rows);
        let with_its_type = self.homes_of_types.get(&(nation, self.game.type_of(unit)));
        let home = with_its_type.or(self.homes.get(&nation)).copied();
        own_tab.or(home).or(own_list)
    }
}

impl Game {
    /// Whether a cell is a formula, so that a change to it could not be saved.
    pub fn holds_formula(&self, row: AnyRow, slot: usize) -> bool {
        self.origins.formulas.contains(&(row, slot))
    }

    /// The row, counting from 1, that a row has or will have in the updated workbook. For a new unit
    /// this looks at all the new units before it.
    pub fn sheet_row(&self, row: AnyRow) -> Option<u32> {
        if let Some(marks) = row.to().map(|unit| self.marks(unit)) {
            if let Some(joined) = marks.joined {
                return self.sheet_row(joined.any());
            }
            if let Some(spot) = marks.rostered {
                return Some(spot.row + 1);
            }
        }
        if let Some(spot) = self
            .origins
            .spots(row)
            .first()
            .filter(|spot| spot.cell.is_none())
        {
            return Some(spot.row + 1);
        }
        if !self.is_appended(row) {
            return None;
        }
        let router = Router::new(self);
        let part = router.part_for(row);
        let before = match row.table {
            TableId::Units => {
                let earlier = (0..row.index).map(|index| AnyRow { index, ..row });
                earlier
                    .filter(|&other| self.is_appended(other) && router.part_for(other) == part)
                    .count()
            }
            _ => row.index - self.origins.spots[row.table as usize].len(),
        };
        Some(part.map_or(0, |part| self.origins.parts[part].last_row) + before as u32 + 2)
    }

    /// Whether a row will be added to the end of a sheet.
    pub(super) fn is_appended(&self, row: AnyRow) -> bool {
        let is_new = self.origins.spots(row).is_empty();
        let Some(unit) = row.to::<UnitId>() else {
            return is_new && !matches!(row.table, TableId::Settings | TableId::Types);
        };
        let marks = self.marks(unit);
        // A unit from a cell has no row of its own, and needs none once it is gone.
        let needs_row = match self.origins.roster_cell(marks.row) {
            Some(_) => self.is_living(unit),
            None => is_new,
        };
        needs_row && marks.joined.is_none() && marks.rostered.is_none()
    }
}
