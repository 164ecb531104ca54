//! Reads a wide roster: a row for each nation or place, and a column for each unit type.

use super::fill::formula_mistake;
use super::grid::{Header, Marks};
use super::headers::{self, without_note};
use super::layout::{Listed, Listing};
use super::reader::Reader;
use super::source::Source;
use super::{Loader, cell};
use crate::game::origin::{Roster, Shape, Spot};
use crate::game::{Stored, TableId, TypeId, Value, unit, unit_type};
use crate::schema::{Column, Kind, Problem, Problems, name};

const UNITS: Column = Column::new("units", Kind::COUNT, "").blank_is("0");
const MEN: Column = Column::new("men", Kind::Whole(0, 1_000_000_000_000), "").blank_is("0");

impl<'a> Loader<'a> {
    /// The unit type that a header names.
    pub(super) fn type_in(&self, title: &str) -> Option<TypeId> {
        self.game
            .find(title)
            .or_else(|| self.game.find(without_note(title)?))
    }

    /// Makes a sheet of units a wide roster, if that is what its headers show.
    pub(super) fn widen(
        &mut self,
        source: &mut Source<'a>,
        listing: Option<&Listing>,
        problems: &mut Problems,
    ) {
        let counts_men = listing.and_then(|listing| listing.counts_men);
        if source.column(unit::TYPE.slot).is_some() {
            return;
        }
        let shares = |table: TableId| {
            self.book.listings(table).any(|other| {
                other.sheet.name == source.grid.sheet.name
                    && other
                        .header_row
                        .is_none_or(|row| row == source.grid.header_row)
            })
        };
        let is_fixed = shares(TableId::Nations) || shares(TableId::Places);
        let is_long = [unit::COUNT.slot, unit::ID.slot, unit::MEN.slot]
            .into_iter()
            .any(|slot| source.column(slot).is_some());
        let takes_any = self.game.table(TableId::Types).is_empty()
            && !is_fixed
            && (counts_men.is_some() || listing.is_some() && !is_long);
        let types = self.type_columns(source, listing, takes_any, problems);
        if types.is_empty() {
            if counts_men.is_some() {
                let problem = Problem::error("no header of this roster names a unit type");
                problems.push(
                    problem.at(source.grid.header_address(0)).help(
                        "add its types to the Unit Types sheet, or say in Aliases what each header means",
                    ),
                );
            }
            return;
        }
        let keys = [unit::NATION.slot, unit::PLACE.slot, unit::ARMY.slot];
        let of_one_unit = [
            unit::ID.slot,
            unit::COUNT.slot,
            unit::MEN.slot,
            unit::STATUS.slot,
        ];
        for (slot, column) in source.columns.iter_mut().enumerate() {
            if of_one_unit.contains(&slot) || is_fixed && !keys.contains(&slot) {
                *column = None;
            }
        }
        source
            .grid
            .numeric
            .extend(types.iter().map(|&(_, column)| column));
        if !is_fixed {
            problems.extend(self.uncounted_columns(source, &types));
        }
        let listed = listing.map_or(&[][..], |listing| &listing.fields);
        problems.extend(
            listed
                .iter()
                .filter(|listed| listed.next_from.is_some())
                .map(|listed| {
                    let problem = Problem::error(
                        "a roster with a column for each type cannot take Next from",
                    )
                    .at(&listed.at);
                    problem.help(
                        "for a column of your own on that sheet, make this row's Table Nations",
                    )
                }),
        );
        let is_kept = |kind: TypeId| {
            source.read_only.contains(&unit::COUNT.slot)
                || listed
                    .iter()
                    .any(|listed| listed.is_read_only && self.type_in(&listed.field) == Some(kind))
        };
        let read_only = types
            .iter()
            .filter(|&&(kind, _)| is_kept(kind))
            .map(|&(_, column)| column)
            .collect();
        let nation = source.nation;
        for listed in listed
            .iter()
            .filter(|listed| self.is_summed(source, listed))
        {
            let problem =
                Problem::error("a roster with a column for each type cannot take a sum of columns");
            problems.push(problem.at(&listed.at).help("name one column"));
        }
        source.shape = Shape::Wide(Roster {
            types,
            read_only,
            rows: vec![],
            counts_men: counts_men == Some(true),
            nation,
            is_fixed,
        });
    }

    fn is_summed(&self, source: &Source, listed: &Listed) -> bool {
        let slot = self.game.table(TableId::Units).find_slot(&listed.field);
        slot.is_some_and(|slot| source.sum(slot).is_some())
    }

    fn type_columns(
        &mut self,
        source: &Source<'a>,
        listing: Option<&Listing>,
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
    fn uncounted_columns(&self, source: &Source<'a>, types: &[(TypeId, u32)]) -> Problems {
        let names = || self.game.all::<TypeId>().map(|kind| self.game.name(kind));
        let is_unknown = |header: &Header| {
            types.iter().all(|&(_, column)| column != header.column)
                && !self.book.aliases.ignores(&header.title)
                && !headers::key(&header.title).contains("total")
                && holds_typed_numbers(source, header)
        };
        let warn = |header: Header| {
            let hint =
                name::did_you_mean(&header.title, names()).map_or(String::new(), |hint| hint + " ");
            Problem::warning(format!(
                "no unit type is called \"{}\", so this column is not counted as troops",
                header.title
            ))
            .at(source.grid.header_address(header.column))
            .help(format!(
                "{hint}Add it to Unit Types, or say in Aliases which type it means, or that it means ignore"
            ))
        };
        source
            .free_headers()
            .into_iter()
            .filter(is_unknown)
            .map(warn)
            .collect()
    }

    /// Adds the units of each filled cell.
    pub(super) fn read_roster(&mut self, source: &mut Source<'a>, part: usize, marks: Marks) {
        let Shape::Wide(mut roster) = source.shape.clone() else {
            return;
        };
        roster.rows = self.shared_values(source, marks);
        let mut reader = Reader::new(
            TableId::Units,
            Some(if roster.counts_men { &MEN } else { &UNITS }),
            marks,
        );
        for (&(row, _), (_, shared)) in source.rows.iter().zip(&roster.rows) {
            for &(kind, column) in &roster.types {
                let amount =
                    i64::from_value(&self.read_cell(&mut reader, &source.grid, row, column))
                        .unwrap_or_default();
                if amount > 0 && shared[unit::NATION.slot].is_blank() {
                    let nation = source.column(unit::NATION.slot).unwrap_or(column);
                    let problem = Problem::error("this row has no Nation")
                        .help("write whose troops these are");
                    self.problems
                        .push(problem.at(source.grid.address(row.number, nation)));
                    break;
                }
                let spot = Spot {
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
            let cells = source.rows.iter().map(|&(row, _)| (row, column));
            self.problems
                .extend(formula_mistake(source, self.game.name(kind), cells));
        }
        source.shape = Shape::Wide(roster);
    }

    /// Each row's number, and the values that all its units have.
    fn shared_values(&mut self, source: &Source<'a>, marks: Marks) -> Vec<(u32, Vec<Value>)> {
        let width = self.game.table(TableId::Units).slots().len();
        let mut rows = vec![];
        for (row, _) in &source.rows {
            let mut values = vec![Value::Blank; width];
            values[unit::NATION.slot] = source.nation_for(row).into_value();
            rows.push((row.number, values));
        }
        for (slot, column) in source
            .columns
            .iter()
            .enumerate()
            .filter_map(|(slot, column)| Some((slot, (*column)?)))
        {
            let mut reader = Reader::new(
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

    /// Men make full units, then one under strength.
    fn add_cell(
        &mut self,
        shared: &[Value],
        kind: TypeId,
        amount: i64,
        counts_men: bool,
        spot: Spot,
    ) -> Result<(), Problem> {
        let (units, odd_men) = match self.game.get(kind, unit_type::MEN).filter(|&men| men > 0) {
            _ if !(counts_men && self.game.has_men(kind)) => (amount, 0),
            Some(full) => (amount / full, amount % full),
            None => (0, amount),
        };
        let too_many =
            |kind: Kind, amount: i64| matches!(kind, Kind::Whole(_, most) if amount > most);
        if too_many(Kind::COUNT, units) || too_many(Kind::MEN, odd_men) {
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

fn holds_typed_numbers(source: &Source, header: &Header) -> bool {
    let cells = source
        .grid
        .rows
        .iter()
        .filter_map(|row| row.cell(header.column));
    let mut entered = cells.filter(|cell| cell::is_entered(cell)).peekable();
    entered.peek().is_some()
        && entered.all(|cell| matches!(cell::own(cell, || Some(false)), Value::Number(_)))
}
