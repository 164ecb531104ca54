//! Reads a wide roster: a row for each nation or place, and a column for each unit type.

use super::cell;
use super::formulas::formula_mistake;
use super::grid::{DecimalMarks, Header};
use super::headers;
use super::listing::{ListedField, TabListing, listed_fields};
use super::loader::GameLoader;
use super::reader::ColumnReader;
use super::source::TableSheet;
use crate::game::origin::{PartShape, Roster, SheetSpot};
use crate::game::{Stored, TableId, TypeId, Value, unit, unit_type};
use crate::schema::{Column, Kind, Problem, Problems, name};

/// What a cell of a roster may hold, if it counts units and if it counts men.
const UNITS: Column = Column::new("units", Kind::COUNT, "").blank_is("0");
const MEN: Column = Column::new("men", Kind::Whole(0, 1_000_000_000_000), "").blank_is("0");

impl<'a> GameLoader<'a> {
    /// Makes a sheet of units a wide roster, if that is what its headers show.
    pub(super) fn widen(
        &mut self,
        source: &mut TableSheet<'a>,
        listing: Option<&TabListing>,
        problems: &mut Problems,
    ) {
        if source.column(unit::TYPE.slot).is_some() {
            return;
        }
        let counts_men = listing.and_then(|listing| listing.counts_men);
        let is_fixed =
            self.shares_rows(source, TableId::Nations) || self.shares_rows(source, TableId::Places);
        let of_long_list = [unit::COUNT.slot, unit::ID.slot, unit::MEN.slot];
        let is_long = of_long_list
            .into_iter()
            .any(|slot| source.column(slot).is_some());
        // Where nobody lists any types, each column of numbers on a listed roster is one.
        let takes_any = self.game.table(TableId::Types).is_empty()
            && !is_fixed
            && (counts_men.is_some() || listing.is_some() && !is_long);
        let types = self.type_columns(source, listing, takes_any, problems);
        if types.is_empty() {
            if counts_men.is_some() {
                let problem = Problem::error("no header of this roster names a unit type");
                let help = "add its types to the Unit Types sheet, or say in Aliases what each header means";
                problems.push(problem.at(source.grid.header_address(0)).help(help));
            }
            return;
        }

        drop_columns_of_single_units(source, is_fixed);
        source
            .grid
            .numeric
            .extend(types.iter().map(|&(_, column)| column));
        if !is_fixed {
            problems.extend(self.uncounted_columns(source, &types));
        }
        let listed = listed_fields(listing);
        self.refuse_what_rosters_cannot_do(source, listed, problems);
        let mut read_only = vec![];
        for &(kind, column) in &types {
            let is_listed_so = listed
                .iter()
                .any(|listed| listed.is_read_only && self.type_in(&listed.field) == Some(kind));
            if is_listed_so || source.read_only.contains(&unit::COUNT.slot) {
                read_only.push(column);
            }
        }
        source.shape = PartShape::Wide(Roster {
            types,
            read_only,
            rows: vec![],
            counts_men: counts_men == Some(true),
            nation: source.nation,
            is_fixed,
        });
    }

    /// Whether Layout lists the same rows for another table too.
    fn shares_rows(&self, source: &TableSheet, table: TableId) -> bool {
        self.book.listings(table).any(|other| {
            let has_same_headers = other
                .header_row
                .is_none_or(|row| row == source.grid.header_row);
            other.sheet.name == source.grid.sheet.name && has_same_headers
        })
    }

    fn refuse_what_rosters_cannot_do(
        &self,
        source: &TableSheet,
        listed: &[ListedField],
        problems: &mut Problems,
    ) {
        for listed in listed.iter().filter(|listed| listed.next_from.is_some()) {
            let problem =
                Problem::error("a roster with a column for each type cannot take Next from");
            let help = "for a column of your own on that sheet, make this row's Table Nations";
            problems.push(problem.at(&listed.at).help(help));
        }
        for listed in listed {
            let slot = self.game.table(TableId::Units).find_slot(&listed.field);
            if slot.is_some_and(|slot| source.sum(slot).is_some()) {
                let problem = Problem::error(
                    "a roster with a column for each type cannot take a sum of columns",
                );
                problems.push(problem.at(&listed.at).help("name one column"));
            }
        }
    }

    /// Each unit type that has a column: those that Layout lists, then those that a header names.
    fn type_columns(
        &mut self,
        source: &TableSheet<'a>,
        listing: Option<&TabListing>,
        takes_any: bool,
        problems: &mut Problems,
    ) -> Vec<(TypeId, u32)> {
        let mut types: Vec<(TypeId, u32)> = vec![];
        for listed in listing.into_iter().flat_map(|listing| &listing.fields) {
            if let Some((kind, pointer)) = self.type_in(&listed.field).zip(listed.column.as_ref()) {
                match pointer.column(&source.grid) {
                    Ok(column) => types.push((kind, column)),
                    Err(problem) => problems.push(problem),
                }
            }
        }
        let listed = types.clone();
        for header in source.free_headers() {
            if self.book.aliases.ignores(&header.title)
                || listed.iter().any(|&(_, column)| column == header.column)
            {
                continue;
            }
            if takes_any
                && self.type_in(&header.title).is_none()
                && holds_typed_numbers(source, &header)
            {
                self.game.push_row(
                    TableId::Types,
                    [Value::text(self.game.unalias(&header.title))],
                );
            }
            let Some(kind) = self
                .type_in(&header.title)
                .filter(|kind| listed.iter().all(|(other, _)| other != kind))
            else {
                continue;
            };
            match types.iter().find(|&&(known, _)| known == kind) {
                Some(&(_, first)) => problems.push(
                    Problem::error(format!(
                        "\"{}\" and \"{}\" both mean {}",
                        source.grid.title(first),
                        header.title,
                        self.game.name(kind)
                    ))
                    .at(source.grid.header_address(header.column))
                    .help(
                        "give one of them a row of its own in Unit Types, or ignore it in Aliases",
                    ),
                ),
                None => types.push((kind, header.column)),
            }
        }
        types
    }

    /// Warns of columns of typed numbers that name no type, since they may be troops.
    fn uncounted_columns(&self, source: &TableSheet<'a>, types: &[(TypeId, u32)]) -> Problems {
        let mut warnings = vec![];
        for header in source.free_headers() {
            let title = &header.title;
            let is_counted = types.iter().any(|&(_, column)| column == header.column);
            let is_own = self.book.aliases.ignores(title) || headers::key(title).contains("total");
            if is_counted || is_own || !holds_typed_numbers(source, &header) {
                continue;
            }
            let names = self.game.all::<TypeId>().map(|kind| self.game.name(kind));
            let hint = name::did_you_mean(title, names).map_or(String::new(), |hint| hint + " ");
            let warning = Problem::warning(format!(
                "no unit type is called \"{title}\", so this column is not counted as troops"
            ));
            warnings.push(warning.at(source.grid.header_address(header.column)).help(format!(
            "{hint}Add it to Unit Types, or say in Aliases which type it means, or that it means ignore"
        )));
        }
        warnings
    }

    /// Adds the units of each filled cell.
    pub(super) fn read_roster(
        &mut self,
        source: &mut TableSheet<'a>,
        part: usize,
        marks: DecimalMarks,
    ) {
        let PartShape::Wide(mut roster) = source.shape.clone() else {
            return;
        };
        roster.rows = self.shared_values(source, marks);
        let mut reader = ColumnReader::new(
            TableId::Units,
            Some(if roster.counts_men { &MEN } else { &UNITS }),
            marks,
        );
        for (&(row, _), (_, shared)) in source.rows.iter().zip(&roster.rows) {
            for &(kind, column) in &roster.types {
                let value = self.read_cell(&mut reader, &source.grid, row, column);
                let amount = i64::from_value(&value).unwrap_or(0);
                if amount > 0 && shared[unit::NATION.slot].is_blank() {
                    let nation = source.column(unit::NATION.slot).unwrap_or(column);
                    let problem = Problem::error("this row has no Nation")
                        .help("write whose troops these are");
                    self.problems
                        .push(problem.at(source.grid.address(row.number, nation)));
                    break;
                }
                let spot = SheetSpot {
                    part,
                    row: row.number,
                    cell: Some(column),
                };
                if let Err(problem) = self.add_cell(shared, kind, amount, roster.counts_men, spot) {
                    self.problems
                        .push(problem.at(source.grid.address(row.number, column)));
                }
            }
        }
        reader.finish(&mut self.problems);
        for &(kind, column) in roster
            .types
            .iter()
            .filter(|(_, column)| !roster.read_only.contains(column))
        {
            self.problems
                .extend(formula_mistake(source, self.game.name(kind), column));
        }
        source.shape = PartShape::Wide(roster);
    }

    /// Each row's number, and the values that all its units have.
    fn shared_values(
        &mut self,
        source: &TableSheet<'a>,
        marks: DecimalMarks,
    ) -> Vec<(u32, Vec<Value>)> {
        let width = self.game.table(TableId::Units).slots().len();
        let mut rows = vec![];
        for (row, _) in &source.rows {
            let mut values = vec![Value::Blank; width];
            values[unit::NATION.slot] = source.nation_for(row).into_value();
            rows.push((row.number, values));
        }
        for (slot, column) in source.placed_slots() {
            let mut reader = ColumnReader::new(
                TableId::Units,
                self.game.table(TableId::Units).slots()[slot].declared,
                marks,
            );
            for (&(row, _), (_, values)) in source.rows.iter().zip(&mut rows) {
                match self.read_cell(&mut reader, &source.grid, row, column) {
                    Value::Blank => {}
                    value => values[slot] = value,
                }
            }
            reader.finish(&mut self.problems);
        }
        rows
    }

    /// Adds the units of one cell. Men make full units, and then one under strength.
    fn add_cell(
        &mut self,
        shared: &[Value],
        kind: TypeId,
        amount: i64,
        counts_men: bool,
        spot: SheetSpot,
    ) -> Result<(), Problem> {
        let (units, odd_men) = match self.game.get(kind, unit_type::MEN).filter(|&men| men > 0) {
            _ if !(counts_men && self.game.has_men(kind)) => (amount, 0),
            Some(full) => (amount / full, amount % full),
            None => (0, amount),
        };
        if exceeds(Kind::COUNT, units) || exceeds(Kind::MEN, odd_men) {
            return Err(Problem::error("this is more than one cell can hold")
                .help("share these troops between several rows"));
        }
        for (count, men) in [(units, None), (odd_men.min(1), Some(odd_men))]
            .into_iter()
            .filter(|&(count, _)| count > 0)
        {
            let mut values = shared.to_vec();
            values[unit::TYPE.slot] = Value::Type(kind);
            values[unit::COUNT.slot] = count.into_value();
            values[unit::MEN.slot] = men.into_value();
            let row = self.game.push_row(TableId::Units, values);
            self.origins.add_spot(row, spot);
        }
        Ok(())
    }
}

/// A cell holds many units, so a roster has no ID, Count, Men or Status. On a sheet of nations or places, the
/// other columns are theirs too.
fn drop_columns_of_single_units(source: &mut TableSheet, is_fixed: bool) {
    let of_row = [unit::NATION.slot, unit::PLACE.slot, unit::ARMY.slot];
    let of_one_unit = [
        unit::ID.slot,
        unit::COUNT.slot,
        unit::MEN.slot,
        unit::STATUS.slot,
    ];
    for (slot, column) in source.columns.iter_mut().enumerate() {
        if of_one_unit.contains(&slot) || is_fixed && !of_row.contains(&slot) {
            *column = None;
        }
    }
}

fn exceeds(kind: Kind, amount: i64) -> bool {
    matches!(kind, Kind::Whole(_, most) if amount > most)
}

/// Whether somebody typed in a column, and typed only numbers.
fn holds_typed_numbers(source: &TableSheet, header: &Header) -> bool {
    let cells = source
        .grid
        .rows
        .iter()
        .filter_map(|row| row.cell(header.column));
    let mut entered = cells.filter(|cell| cell::is_entered(cell)).peekable();
    entered.peek().is_some()
        && entered.all(|cell| matches!(cell::own(cell, || Some(false)), Value::Number(_)))
}
