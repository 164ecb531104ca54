//! Makes the rows of every table: first those that others name, so that any cell may name any of them.

use foldhash::HashMap;

use super::grid::Marks;
use super::source::Source;
use super::{Loader, cell};
use crate::game::origin::{Origins, Shape, Spot};
use crate::game::{AnyRow, NationId, RowId, TableId, TypeId, UnitId, Value, read, unit};
use crate::schema::number::show;
use crate::schema::{Address, Problem, Text, name};
use crate::workbook::Row;

/// The tables whose first column names the row.
const NAMED: [TableId; 4] = [
    TableId::Nations,
    TableId::Places,
    TableId::Types,
    TableId::Leaders,
];

/// A status with one of these words says that a unit is no more.
const GONE: [&str; 11] = [
    "destroyed",
    "disbanded",
    "dead",
    "killed",
    "lost",
    "captured",
    "surrendered",
    "gone",
    "sunk",
    "eliminated",
    "annihilated",
];

impl<'a> Loader<'a> {
    /// Reads every table but the settings. It fails if the game has no nation.
    pub(super) fn read_tables(&mut self) -> Result<(), Problem> {
        let built_in = self.name_built_in_types();
        let mut sources = vec![];
        for table in NAMED.into_iter().chain(others()) {
            for (nth, mut source) in self.sources(table).into_iter().enumerate() {
                self.make_rows(&mut source, sources.len(), nth == 0);
                sources.push(source);
            }
            if self.game.table(TableId::Nations).is_empty() {
                return Err(no_nations(&sources));
            }
        }
        self.warn_of_unread_columns(&sources);
        let marks = sources.iter().fold(Marks::default(), |marks, source| {
            marks.and(source.grid.marks())
        });
        self.origins.decimal_comma = marks.decimal_comma() == Some(true);
        self.game.origins = Origins::with_decimal_comma(self.origins.decimal_comma).into();
        self.fill_built_in_types(&built_in);
        self.takes_any_type = self.game.table(TableId::Types).is_empty();
        // A wide roster needs the men of each type, and comes after Unit Types in this list.
        for (part, source) in sources.iter_mut().enumerate() {
            match source.shape {
                Shape::Wide(_) => self.read_roster(source, part, marks),
                _ => self.fill(source, part, marks),
            }
        }
        self.note_heirs(&sources);
        self.name_fields_by_headers(&sources);
        self.origins.parts = sources.into_iter().map(Source::into_part).collect();
        self.game.name_rostered_units(&self.origins);
        self.check_units();
        self.warn_of_units_with_no_men();
        self.note_opening_values();
        Ok(())
    }

    /// Adds a row to the table for each row of data, or finds the one that another sheet has added.
    fn make_rows(&mut self, source: &mut Source<'a>, part: usize, is_first: bool) {
        let rows = self.data_rows(source);
        if matches!(source.shape, Shape::Wide(_)) {
            source.rows = rows.into_iter().map(|row| (row, 0)).collect();
            return;
        }
        if source.table == TableId::Routes && !self.game.has_map() {
            return;
        }
        if matches!(source.table, TableId::Nations | TableId::Places)
            && !is_first
            && !self.is_stacked(source, &rows)
        {
            source.shape = Shape::Topic;
        }
        let mut seen: HashMap<usize, Address> = HashMap::default();
        for row in rows {
            let index = match NAMED.contains(&source.table) {
                true => self.named_row(source, row, &mut seen),
                false => Some(self.game.push_row(source.table, []).index),
            };
            if let Some(index) = index {
                self.origins.add_spot(
                    AnyRow {
                        table: source.table,
                        index,
                    },
                    Spot {
                        part,
                        row: row.number,
                        cell: None,
                    },
                );
                source.rows.push((row, index));
            }
        }
    }

    /// Whether a further sheet lists other nations or places, and not more columns for the same ones.
    fn is_stacked(&self, source: &Source<'a>, rows: &[&'a Row]) -> bool {
        let mut names = rows.iter().filter_map(|row| self.name_in(source, row).ok());
        !rows.is_empty() && names.all(|name| self.row_called(source.table, &name).is_none())
    }

    fn name_in(&self, source: &Source<'a>, row: &'a Row) -> Result<Text, Problem> {
        let column = source.column(0).unwrap_or_default();
        match source
            .grid
            .cell(row, column)
            .map(cell::typed)
            .unwrap_or_default()
        {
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

    fn named_row(
        &mut self,
        source: &Source<'a>,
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
        // On one sheet, two names that differ by an accent are two names. On a later tab, it is the same row.
        let is_twin = |&index: &usize| {
            let known = self.game.name_of(AnyRow { table, index });
            source.shape != Shape::Topic
                && (seen.contains_key(&index) || table == TableId::Leaders)
                && name::same(known, &name)
                && name::spelling(known) != name::spelling(&name)
        };
        let known = self.row_called(table, &name);
        let index = match known.filter(|index| !is_twin(index)) {
            Some(index) => index,
            None if source.shape == Shape::Topic => {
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

    /// A name on a topic tab that the table's first sheet does not have.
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

    /// Adds a row for each built-in type, and returns the records of their CSV, the header first.
    fn name_built_in_types(&mut self) -> Vec<csv::StringRecord> {
        let records: Vec<_> = crate::schema::records(self.game.declared.unit_types).collect();
        for record in records.iter().skip(1) {
            self.game.push_row(
                TableId::Types,
                [Value::text(record.get(0).unwrap_or_default())],
            );
        }
        records
    }

    fn fill_built_in_types(&mut self, records: &[csv::StringRecord]) {
        let Some((header, records)) = records.split_first() else {
            return;
        };
        for (position, title) in header.iter().enumerate().skip(1) {
            let slot = self.game.slot_or_new(TableId::Types, title);
            let kind = self.game.table(TableId::Types).slots()[slot].kind();
            for (index, record) in records.iter().enumerate() {
                let text = record.get(position).unwrap_or_default();
                let typed = text
                    .parse()
                    .map_or_else(|_| Value::text(text), Value::Number);
                let value = read::value(&self.game, &typed, kind);
                debug_assert!(
                    value.is_ok(),
                    "the built-in {title} \"{text}\" cannot be read"
                );
                self.game.table_mut(TableId::Types).row_mut(index)[slot] =
                    value.unwrap_or_default();
            }
        }
    }

    /// A unit whose Men is 0 still plays, and its men are often in a column that is not read.
    fn warn_of_units_with_no_men(&mut self) {
        let game = &self.game;
        let mut empty = game.all::<UnitId>().filter(|&unit| {
            let needs_men = game.type_of(unit).is_none_or(|kind| game.has_men(kind));
            needs_men && game.is_living(unit) && game.get(unit, unit::MEN) == Some(0)
        });
        let Some(at) = empty
            .next()
            .and_then(|first| self.origins.address(first.any(), unit::MEN.slot))
        else {
            return;
        };
        let message = match empty.count() {
            0 => "this unit has no men, but still plays".to_owned(),
            more => format!(
                "this unit and {} more have no men, but still play",
                show(more)
            ),
        };
        self.problems.push(Problem::warning(message).at(at).help(
            "type its men, or set its Count to 0. If its men are in another column, give Men both in Layout's \
             Column, as in Foot + Horse",
        ));
    }

    /// Finds IDs that are used twice, and reads the rows whose status says that they are gone.
    fn check_units(&mut self) {
        let mut ids: HashMap<(NationId, Text), UnitId> = HashMap::default();
        let mut problems = vec![];
        for unit in self.game.all::<UnitId>() {
            let at = |slot: usize| {
                self.origins
                    .address(unit.any(), slot)
                    .map(|at| at.to_string())
                    .unwrap_or_default()
            };
            let id = self.game.get(unit, unit::ID);
            let status = self.game.get(unit, unit::STATUS);
            if let (false, Value::Nation(nation)) = (
                id.is_empty(),
                self.game.value(unit.any(), unit::NATION.slot),
            ) {
                let first = *ids.entry((*nation, name::spelling(&id))).or_insert(unit);
                if let Some(first) = (first != unit)
                    .then(|| self.origins.address(first.any(), unit::ID.slot))
                    .flatten()
                {
                    let problem = Problem::error(format!(
                        "{} already has a unit with the ID \"{id}\", at {first}",
                        self.game.name(*nation)
                    ));
                    problems.push(problem.at(at(unit::ID.slot)).help(
                        "give this row another ID, or leave it blank for the run to assign one",
                    ));
                }
            }
            if !status
                .split_whitespace()
                .next()
                .is_some_and(|word| GONE.iter().any(|gone| name::same(gone, word)))
            {
                continue;
            }
            if self.game.is_blank(unit, unit::COUNT) {
                self.game.table_mut(TableId::Units).row_mut(unit.index())[unit::COUNT.slot] =
                    Value::Number(0.into());
            } else if self.game.is_living(unit) {
                let problem = Problem::warning(format!(
                    "this row is \"{status}\", but its Count is not 0, so it still plays"
                ));
                problems.push(
                    problem
                        .at(at(unit::STATUS.slot))
                        .help("set its Count to 0, or clear its Status"),
                );
            }
        }
        self.report(problems);
    }
}

fn others() -> impl Iterator<Item = TableId> {
    TableId::ALL
        .into_iter()
        .filter(|table| !NAMED.contains(table) && *table != TableId::Settings)
}

fn no_nations(sources: &[Source]) -> Problem {
    match sources.first() {
        Some(source) => Problem::error("the game has no nation")
            .at(source.grid.address(
                source.grid.header_row + 1,
                source.column(0).unwrap_or_default(),
            ))
            .help("write each nation's name on a row of its own"),
        None => Problem::error("the workbook has no Nations sheet").help(
            "add one with a Nation column, or let `turnsheet adopt` find where your nations are",
        ),
    }
}
