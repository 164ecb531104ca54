//! Gives each row of data its row in the game, and joins the rows that several sheets have for one name.

use foldhash::HashMap;

use super::cell;
use super::loader::GameLoader;
use super::source::TableSheet;
use crate::game::origin::{PartShape, SheetSpot};
use crate::game::{AnyRow, RowId, TableId, TypeId, Value};
use crate::schema::{Address, Problem, Text, name};
use crate::workbook::Row;

impl<'a> GameLoader<'a> {
    /// Adds a row to the table for each row of data, or finds the one that another sheet has added.
    pub(super) fn make_rows(&mut self, source: &mut TableSheet<'a>, part: usize, is_first: bool) {
        let table = source.table;
        let rows = self.data_rows(source);
        if source.is_wide() {
            // Its units are made later, cell by cell.
            source.rows = rows.into_iter().map(|row| (row, 0)).collect();
            return;
        }
        if table == TableId::Routes && !self.game.has_map() {
            return;
        }
        if table.is_joined_by_name() && !is_first && !self.is_stacked(source, &rows) {
            source.shape = PartShape::Topic;
        }
        let mut seen: HashMap<usize, Address> = HashMap::default();
        for row in rows {
            let index = if table.has_named_rows() {
                self.named_row(source, row, &mut seen)
            } else {
                Some(self.game.push_row(table, []).index)
            };
            if let Some(index) = index {
                let spot = SheetSpot {
                    part,
                    row: row.number,
                    cell: None,
                };
                self.origins.add_spot(AnyRow { table, index }, spot);
                source.rows.push((row, index));
            }
        }
    }

    /// Whether a further sheet lists other nations or places, and not more columns for the same ones.
    fn is_stacked(&self, source: &TableSheet<'a>, rows: &[&'a Row]) -> bool {
        let mut names = rows.iter().filter_map(|row| self.name_in(source, row).ok());
        !rows.is_empty() && names.all(|name| self.row_called(source.table, &name).is_none())
    }

    fn name_in(&self, source: &TableSheet<'a>, row: &'a Row) -> Result<Text, Problem> {
        let column = source.column(0).unwrap_or(0);
        match source.grid.typed(row, column) {
            Value::Unusable(what) => {
                Err(cell::unusable(&what).at(source.grid.address(row.number, column)))
            }
            name => Ok(self.game.show(&name)),
        }
    }

    fn row_called(&self, table: TableId, name: &str) -> Option<usize> {
        match table {
            TableId::Types => self.game.find_punctuated(name).map(TypeId::index),
            _ => self
                .game
                .names
                .row(table, name)
                .or_else(|| self.game.names.row(table, self.game.unalias(name))),
        }
    }

    /// The index of the row that has this row's name, which is added if it is new. `seen` has the rows that this
    /// sheet has named so far.
    fn named_row(
        &mut self,
        source: &TableSheet<'a>,
        row: &'a Row,
        seen: &mut HashMap<usize, Address>,
    ) -> Option<usize> {
        let table = source.table;
        let at = source.grid.address(row.number, source.column(0)?);
        let name = match self.name_in(source, row) {
            Ok(name) => name,
            Err(problem) => {
                self.broken.push(table);
                self.problems.push(problem);
                return None;
            }
        };
        let known = self.row_called(table, &name);
        let index = match known.filter(|&index| !self.is_twin(source, index, &name, seen)) {
            Some(index) => index,
            None if source.shape == PartShape::Topic => {
                self.report_stranger(table, &name, at);
                return None;
            }
            None => self.game.push_row(table, [Value::Text(name.clone())]).index,
        };
        if let Some(first) = seen.get(&index) {
            let problem = Problem::error(format!("\"{name}\" already has a row, at {first}"));
            self.problems.push(
                problem
                    .at(at)
                    .help("keep one row for each name, or give this one a name of its own"),
            );
            return None;
        }
        seen.insert(index, at);
        Some(index)
    }

    /// Whether a name differs from a known row's only by an accent, and yet is another row's. On one sheet two
    /// such names are two names. On a later tab, it is the same row.
    fn is_twin(
        &self,
        source: &TableSheet,
        index: usize,
        name: &str,
        seen: &HashMap<usize, Address>,
    ) -> bool {
        let table = source.table;
        let known = self.game.name_of(AnyRow { table, index });
        source.shape != PartShape::Topic
            && (seen.contains_key(&index) || table == TableId::Leaders)
            && name::same(known, name)
            && name::spelling(known) != name::spelling(name)
    }

    /// Reports a name on a topic tab that the table's first sheet does not have.
    fn report_stranger(&mut self, table: TableId, typed: &str, at: Address) {
        if self.broken.contains(&table) {
            return;
        }
        let names = (0..self.game.table(table).len())
            .map(|index| self.game.name_of(AnyRow { table, index }));
        let missing = format!("the first sheet of {} has no \"{typed}\"", table.name());
        let problem = match name::did_you_mean(typed, names) {
            Some(hint) => Problem::error(missing).help(format!(
                "{hint} If not, add it there, or ignore it in Aliases"
            )),
            None => Problem::warning(format!("{missing}, so this row is passed over"))
                .help("add it there, or ignore it in Aliases"),
        };
        self.problems.push(problem.at(at));
    }
}
