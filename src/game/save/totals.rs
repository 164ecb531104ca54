//! The GM's totals and subtotals over a table: which block a new row joins, and which totals miss it.

use std::collections::{BTreeMap, BTreeSet};

use super::page::EditedSheet;
use crate::game::origin::TablePart;
use crate::game::{AnyRow, Game, NationId};
use crate::schema::{Address, Problem, Problems, name};
use crate::workbook::formula::{Token, tokens};
use crate::workbook::{Area, Sheet};

/// How far under a table's last row of data a total may stand, and still be one of its rows.
const FOOT_ROWS: u32 = 3;

/// The rows under which a new one goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowBlock {
    /// Its first row. `None` in a table that has no subtotals.
    pub top: Option<u32>,
    pub last_row: u32,
}

/// The formulas that read runs of one part's rows, and the rows that the turn adds to it.
pub struct Totals {
    whole: RowBlock,
    /// The rows of data, each with its nation if it is a unit's.
    rows: BTreeMap<u32, Option<NationId>>,
    totals: Vec<Total>,
    /// Each nation's own subtotal, by its place in `totals`.
    subtotals: BTreeMap<NationId, usize>,
    /// For each nation that gains rows, the place of the first among its block's new rows.
    added: BTreeMap<Option<NationId>, usize>,
}

/// A formula outside a table's rows of data that reads some of them.
struct Total {
    at: Address,
    /// The first and last rows of data that it reads.
    top: u32,
    bottom: u32,
    /// Whether it names a range, which can grow, and not each cell.
    is_range: bool,
    /// Whether it stands in the column that it reads, among the table's rows or just under them.
    is_in_table: bool,
}

impl RowBlock {
    pub fn whole(part: &TablePart) -> Self {
        Self {
            top: None,
            last_row: part.last_row,
        }
    }
}

impl Totals {
    pub fn find(sheets: &[Sheet], game: &Game, index: usize, part: &TablePart) -> Self {
        let mut found = Self {
            whole: RowBlock::whole(part),
            rows: data_rows(game, index, part),
            totals: Vec::new(),
            subtotals: BTreeMap::new(),
            added: BTreeMap::new(),
        };
        for sheet in sheets {
            let is_own = sheet.name == part.sheet;
            for row in &sheet.rows {
                if is_own && found.rows.contains_key(&row.number) {
                    continue;
                }
                for cell in &row.cells {
                    if let Some(formula) = &cell.formula
                        && (is_own || formula.contains('!'))
                    {
                        found.add_formula(part, sheet.address(row.number, cell.column), formula);
                    }
                }
            }
        }
        found.subtotals = found.find_subtotals();
        if found.has_subtotals() {
            found.whole.top = found.rows.keys().next().copied();
        }
        found
    }

    /// The block that a nation's new row joins.
    pub fn block_for(&self, nation: Option<NationId>) -> RowBlock {
        match self.subtotal_of(nation) {
            Some(subtotal) => RowBlock {
                top: Some(subtotal.top),
                last_row: subtotal.bottom,
            },
            None => self.whole,
        }
    }

    /// Notes a row that has this `place` among its block's new rows.
    pub fn note_new_row(&mut self, nation: Option<NationId>, place: usize) {
        self.added.entry(nation).or_insert(place);
    }

    /// The warnings about the new rows, which point at cells of the updated workbook.
    pub fn warnings(&self, game: &Game, part: &TablePart, page: &EditedSheet) -> Problems {
        let mut warnings = Problems::new();
        let mut told = BTreeSet::new();
        for total in &self.totals {
            if self.misses_new_rows(total) && told.insert(&total.at) {
                let mut at = total.at.clone();
                if at.sheet == part.sheet {
                    at.row = page.row_afterwards(at.row);
                }
                let message = format!(
                    "this total leaves out the rows that the turn added to {}",
                    part.sheet
                );
                let help =
                    "write it as the SUM of a range that takes them in, which then grows by itself";
                warnings.push(Problem::warning(message).at(at).help(help));
            }
        }
        warnings.extend(self.homeless_warning(game, part, page));
        warnings
    }

    /// Rows that have no subtotal of their own go under the table's last, where the GM would not put them.
    fn homeless_warning(
        &self,
        game: &Game,
        part: &TablePart,
        page: &EditedSheet,
    ) -> Option<Problem> {
        let homeless: Vec<_> = self
            .added
            .iter()
            .filter(|(nation, _)| self.is_homeless(**nation))
            .collect();
        let first = homeless.iter().map(|(_, place)| **place).min()?;
        let nations: Vec<&str> = homeless
            .iter()
            .filter_map(|(nation, _)| Some(game.name((**nation)?)))
            .collect();
        let whose = if nations.is_empty() {
            String::new()
        } else {
            format!(" of {}", name::join_some(nations, 4))
        };
        let at = Address {
            sheet: part.sheet.clone(),
            row: page.row_afterwards(part.last_row) + first as u32 + 1,
            column: part.left,
        };
        let message = format!(
            "the new rows{whose} start here, and may stand under the wrong subtotal or none"
        );
        let help = "move each up among its own rows, or use SUMIF for the subtotals";
        Some(Problem::warning(message).at(at).help(help))
    }

    fn is_homeless(&self, nation: Option<NationId>) -> bool {
        self.has_subtotals() && self.subtotal_of(nation).is_none()
    }

    fn subtotal_of(&self, nation: Option<NationId>) -> Option<&Total> {
        Some(&self.totals[*self.subtotals.get(&nation?)?])
    }

    fn has_subtotals(&self) -> bool {
        let in_table = self.totals.iter().filter(|total| total.is_in_table);
        let mut among_rows = in_table.filter(|total| total.at.row < self.whole.last_row);
        !self.subtotals.is_empty() || among_rows.any(|total| !self.reads_all(total))
    }

    fn reads_all(&self, total: &Total) -> bool {
        self.rows.range(total.top..=total.bottom).count() == self.rows.len()
    }

    /// Whether a total should take in some of the new rows, and will not.
    fn misses_new_rows(&self, total: &Total) -> bool {
        if self.reads_all(total) {
            return !total.is_range;
        }
        let mut growing = self
            .added
            .keys()
            .filter_map(|&nation| self.subtotal_of(nation));
        if growing.any(|own| own.top == total.top && own.bottom == total.bottom) {
            let shares_its_end = total.bottom == self.whole.last_row
                && self.added.keys().any(|&nation| self.is_homeless(nation));
            return !total.is_range || shares_its_end;
        }
        // A total at the foot that stops short of the last row.
        total.is_in_table && total.bottom < self.whole.last_row && !self.has_subtotals()
    }

    /// Notes each range of the table's rows that a formula reads, and each run of single cells in a column.
    fn add_formula(&mut self, part: &TablePart, at: Address, formula: &str) {
        let mut single_cells = BTreeMap::<u32, BTreeSet<u32>>::new();
        for (_, token) in tokens(formula) {
            let Token::Reference(cells) = token else {
                continue;
            };
            let is_on_its_sheet = match cells.sheet() {
                Some(sheet) => sheet.to_lowercase() == part.sheet.to_lowercase(),
                None => at.sheet == part.sheet,
            };
            let area = cells.area();
            let is_across = area.top == area.bottom && area.left < area.right;
            if !is_on_its_sheet || is_across || area.right < part.left || part.right < area.left {
                continue;
            }
            if cells.is_range {
                self.add_total(part, &at, area, true);
            } else if self.rows.contains_key(&area.top) {
                single_cells.entry(area.left).or_default().insert(area.top);
            }
        }
        for (column, rows) in single_cells {
            let (Some(&top), Some(&bottom)) = (rows.first(), rows.last()) else {
                continue;
            };
            let area = Area {
                top,
                bottom,
                left: column,
                right: column,
            };
            let is_run = self.rows.range(top..=bottom).count() == rows.len();
            // One cell that is read from elsewhere is no total.
            if is_run && (rows.len() > 1 || stands_in_table(part, &at, area)) {
                self.add_total(part, &at, area, false);
            }
        }
    }

    fn add_total(&mut self, part: &TablePart, at: &Address, area: Area, is_range: bool) {
        let mut rows = self.rows.range(area.top..=area.bottom).map(|(&row, _)| row);
        let Some(top) = rows.next() else {
            return;
        };
        self.totals.push(Total {
            at: at.clone(),
            top,
            bottom: rows.next_back().unwrap_or(top),
            is_range,
            is_in_table: stands_in_table(part, at, area),
        });
    }

    /// A nation's subtotal reads its rows and no other's. One that stands in the table need only read most of
    /// them and few others, since a unit that changes hands stays in its row.
    fn find_subtotals(&self) -> BTreeMap<NationId, usize> {
        let all = count_by_nation(self.rows.values());
        let mut subtotals = BTreeMap::new();
        let mut tried = BTreeSet::new();
        for (index, total) in self.totals.iter().enumerate() {
            if !tried.insert((total.top, total.bottom, total.is_in_table)) || self.reads_all(total)
            {
                continue;
            }
            let read = count_by_nation(self.rows.range(total.top..=total.bottom).map(|row| row.1));
            let rows_read: usize = read.values().sum();
            for (nation, own_read) in read {
                let own = all[&nation];
                let is_exact = own_read == own && own_read == rows_read;
                let is_near = own_read * 2 > own && own_read * 2 > rows_read && all.len() > 1;
                if is_exact {
                    subtotals.insert(nation, index);
                } else if is_near && total.is_in_table && !self.is_wider_than_a_block(total) {
                    subtotals.entry(nation).or_insert(index);
                }
            }
        }
        subtotals
    }

    /// Whether another total stands among the rows that this one reads, or other rows stand between it and them.
    fn is_wider_than_a_block(&self, total: &Total) -> bool {
        let mut in_table = self.totals.iter().filter(|other| other.is_in_table);
        let next_row = self.rows.range(total.bottom + 1..).next();
        in_table.any(|other| (total.top..total.bottom).contains(&other.at.row))
            || next_row.is_some_and(|(&row, _)| row < total.at.row)
    }
}

fn stands_in_table(part: &TablePart, at: &Address, read: Area) -> bool {
    at.sheet == part.sheet
        && (read.left..=read.right).contains(&at.column)
        && (part.header_row..=part.last_row + FOOT_ROWS).contains(&at.row)
}

fn count_by_nation<'a>(
    rows: impl Iterator<Item = &'a Option<NationId>>,
) -> BTreeMap<NationId, usize> {
    let mut counts = BTreeMap::new();
    for &nation in rows.flatten() {
        *counts.entry(nation).or_default() += 1;
    }
    counts
}

/// The rows of the part with this index that hold data, each with its nation if it is a unit's.
fn data_rows(game: &Game, index: usize, part: &TablePart) -> BTreeMap<u32, Option<NationId>> {
    if let Some(roster) = part.roster() {
        return roster.rows.iter().map(|row| (row.0, None)).collect();
    }
    let table = part.table;
    let mut rows = BTreeMap::new();
    for row in (0..game.table(table).len()).map(|index| AnyRow { table, index }) {
        if let Some(spot) = game
            .origins
            .spots(row)
            .iter()
            .find(|spot| spot.part == index)
        {
            rows.insert(spot.row, row.to().map(|unit| game.nation_of(unit)));
        }
    }
    rows
}
