//! Finds the units, in rows, in wide rosters or on a tab for each nation, and their types.

use super::nations::describe;
use super::plan::LayoutRow;
use super::survey::{self, Names};
use super::{Adopter, words};
use crate::game::load::{Grid, Header, cell, header_key, without_note};
use crate::game::{Game, PlaceId, TableId, TypeId, declared_columns, unit, unit_type};
use crate::schema::{Column, Decimal, name};
use crate::workbook::Sheet;

impl<'a> Adopter<'a> {
    /// Lists the GM's own table of unit types: names, with a cost or an upkeep, that belong to no nation.
    pub(super) fn plan_types(&mut self) {
        let table = TableId::Types;
        let (_, game) = self.trial();
        if game.origins.parts_of(table).next().is_some() {
            return;
        }
        let (vocabulary, of_units) = (self.vocabulary(table), self.vocabulary(TableId::Units));
        let is_types = |grid: &Grid| {
            let column = |slot: usize| {
                grid.headers
                    .iter()
                    .find(|header| vocabulary.field(&header.title).is_some_and(|field| field.0 == slot))
            };
            let is_owned = grid.headers.iter().any(|header| {
                of_units.field(&header.title).is_some_and(|field| field.0 == unit::NATION.slot)
            });
            let are_troops = |names: &Header| {
                survey::holds_names(grid, names.column)
                    && (words::is_military(&grid.sheet.name)
                        || survey::texts(grid, names.column).any(words::is_troops))
            };
            let is_priced = column(unit_type::COST.slot).or(column(unit_type::MAINTENANCE.slot)).is_some();
            column(0).is_some_and(are_troops)
                && is_priced
                && !is_owned
                && game.find::<crate::game::NationId>(&grid.sheet.name).is_none()
        };
        let sheets = self.book.sheets.iter().filter(|sheet| !self.is_used(sheet));
        if let Some(grid) =
            sheets.filter_map(|sheet| Grid::find(sheet, |headers| vocabulary.score(headers))).find(is_types)
        {
            self.plan.guesses.push(format!("The unit types and their costs are on {}.", grid.sheet.name));
            self.plan.list(LayoutRow::new(table, &grid));
        }
    }

    pub(super) fn plan_units(&mut self, nations: &Names) {
        if self.book.listings(TableId::Units).next().is_some() {
            return;
        }
        let (_, game) = self.trial();
        let is_types =
            |sheet: &Sheet| game.origins.parts_of(TableId::Types).any(|(_, part)| part.sheet == sheet.name);
        let mut found = false;
        for sheet in self.book.sheets.iter().filter(|sheet| !is_types(sheet)) {
            if self.is_bookkeeping(sheet) || self.book.is_listed(sheet) {
                continue;
            }
            let Some((grid, nation_column)) = self.table_of_nations(sheet, nations, &game) else { continue };
            let (type_column, troops) = (
                self.type_column(&grid, &game).filter(|_| !self.plan.lists(sheet)),
                self.troop_headers(&grid, &game),
            );
            let has_count =
                self.column_named(&grid, unit::COUNT.slot).is_some() && words::is_military(&sheet.name);
            if type_column.is_none() && troops.is_empty() && !has_count {
                continue;
            }
            if words::is_record(&sheet.name) {
                self.plan.questions.push(format!(
                    "Does {} hold troops that are in play? If so, list it in Layout for Units.",
                    sheet.name
                ));
                continue;
            }
            found = true;
            self.plan.list(LayoutRow::new(TableId::Units, &grid));
            self.list_unless_named(&grid, "Nation", unit::NATION.slot, nation_column);
            self.list_unless_named(&grid, "Place", unit::PLACE.slot, self.place_column(&grid, &game));
            if type_column.is_some() || troops.is_empty() {
                self.plan
                    .guesses
                    .push(format!("Each row of {} is a unit, or several like ones.", sheet.name));
                self.list_unless_named(&grid, "Type", unit::TYPE.slot, type_column);
                self.list_unless_named(
                    &grid,
                    "Count",
                    unit::COUNT.slot,
                    headed(&grid, &["number", "amount", "no", "#", "units", "num"]),
                );
                self.list_unless_named(
                    &grid,
                    "Men",
                    unit::MEN.slot,
                    headed(&grid, &["strength", "size", "troops", "manpower"])
                        .filter(|&column| are_men(&grid, &[column])),
                );
            } else {
                self.plan_roster(&grid, &troops, &game);
            }
        }
        if !found && game.table(TableId::Units).is_empty() {
            self.plan.questions.push(
                "Where are the units? If the game has any, list their sheet in Layout for Units.".into(),
            );
        }
    }

    /// The table of a sheet that is named for a nation, or else that has a column of nations.
    fn table_of_nations(
        &self,
        sheet: &'a Sheet,
        nations: &Names,
        game: &Game,
    ) -> Option<(Grid<'a>, Option<u32>)> {
        if !nations.contains(&name::key(&sheet.name)) {
            return survey::column_of(sheet, nations).map(|found| (found.grid, Some(found.column)));
        }
        let vocabulary = self.vocabulary(TableId::Units);
        let score = |headers: &[Header]| {
            let types = headers.iter().filter(|header| game.find::<TypeId>(&header.title).is_some());
            vocabulary.score(headers) + 2 * types.count().saturating_sub(1)
        };
        let grid = Grid::find(sheet, score).or_else(|| Grid::guess(sheet));
        grid.filter(|_| !words::is_dummy(&sheet.name)).map(|grid| (grid, None))
    }

    fn column_named(&self, grid: &Grid, slot: usize) -> Option<u32> {
        let vocabulary = self.vocabulary(TableId::Units);
        grid.headers
            .iter()
            .find(|header| vocabulary.field(&header.title).is_some_and(|field| field.0 == slot))
            .map(|header| header.column)
    }

    fn list_unless_named(&mut self, grid: &Grid, field: &str, slot: usize, column: Option<u32>) {
        if let Some(column) = column.filter(|_| self.column_named(grid, slot).is_none()) {
            self.plan.guesses.push(format!("A unit's {field} is {}.", describe(grid, column)));
            self.plan.list(LayoutRow::field(TableId::Units, grid, field, column));
        }
    }

    /// The column whose cells most look like unit types.
    fn type_column(&self, grid: &Grid, game: &Game) -> Option<u32> {
        let names = type_names(game);
        let known = |column: u32| {
            let is_known =
                |text: &&str| game.find::<TypeId>(text).is_some() || words::meant_by(text, &names).is_some();
            survey::texts(grid, column).take(50).filter(is_known).count()
        };
        let is_troops = |column: &u32| {
            known(*column) * 2 > survey::texts(grid, *column).take(50).count()
                || survey::mostly(grid, *column, |cell| cell::text(cell).is_some_and(words::is_troops))
        };
        let named = self
            .column_named(grid, unit::TYPE.slot)
            .filter(|column| words::is_military(&grid.sheet.name) || is_troops(column));
        let columns = grid.headers.iter().map(|header| header.column);
        named.or_else(|| {
            columns
                .filter(is_troops)
                .rev()
                .max_by_key(|&column| (known(column), !survey::holds_names(grid, column)))
        })
    }

    fn place_column(&self, grid: &Grid, game: &Game) -> Option<u32> {
        let is_place = |cell: &_| {
            cell::text(cell).is_some_and(|text| {
                game.find::<PlaceId>(text).is_some() && game.find::<crate::game::NationId>(text).is_none()
            })
        };
        let mut columns = grid.headers.iter().map(|header| header.column);
        columns
            .find(|&column| survey::mostly(grid, column, is_place))
            .filter(|_| !self.plan.lists_as(grid.sheet, TableId::Nations))
    }

    /// The headers of a wide roster's columns of troops. One such column alone makes no roster.
    fn troop_headers(&self, grid: &Grid, game: &Game) -> Vec<Header> {
        let (names, of_nations) = (type_names(game), self.vocabulary(TableId::Nations));
        let is_troops = |header: &&Header| {
            let title = without_note(&header.title).unwrap_or(&header.title);
            let is_type = game.find::<TypeId>(title).is_some();
            let is_empty = survey::cells(grid, header.column).next().is_none();
            (is_type
                || words::meant_by(title, &names).is_some() && title.contains(' ')
                || words::is_troops(title) && of_nations.field(title).is_none())
                && (survey::holds_numbers(grid, header.column) || is_empty)
                && !survey::holds_formulas(grid, header.column)
        };
        let headers: Vec<Header> = grid.headers.iter().filter(is_troops).cloned().collect();
        if headers.len() > 1 || words::is_military(&grid.sheet.name) { headers } else { vec![] }
    }

    fn plan_roster(&mut self, grid: &Grid, troops: &[Header], game: &Game) {
        let columns: Vec<u32> = troops.iter().map(|header| header.column).collect();
        let cells_are = if are_men(grid, &columns) { "men" } else { "units" };
        self.plan.guesses.push(format!(
            "{} has a column for each unit type, and its cells count {cells_are}.",
            grid.sheet.name
        ));
        self.plan.count_in(grid.sheet, cells_are);
        for header in troops {
            let title = without_note(&header.title).unwrap_or(&header.title);
            self.teach_type(title, game);
        }
    }

    /// Makes a word an alias of the type that it probably means, or else a type of its own.
    pub(super) fn teach_type(&mut self, word: &str, game: &Game) {
        if game.find::<TypeId>(word).is_some() || !self.plan.is_new_word(word) {
            return;
        }
        if let Some(known) = words::meant_by(word, &type_names(game)) {
            return self.plan.alias(word, known, format!("\"{word}\" means {known}."));
        }
        let table = TableId::Types;
        let is_plain = |(_, part): &(usize, &crate::game::origin::Part)| {
            name::same(&part.sheet, table.name()) || part.sheet == self.sheet_for(table)
        };
        let sheet = game
            .origins
            .parts_of(table)
            .find(is_plain)
            .map_or_else(|| self.sheet_for(table), |(_, part)| part.sheet.to_string());
        let columns: Vec<Column> = declared_columns(table, self.declared).copied().collect();
        self.plan.add_row(&sheet, &columns, &[word]);
        self.plan.questions.push(format!(
            "What is \"{word}\"? Fill in its new row of {sheet}, or delete that row and say in Aliases which type it means."
        ));
    }
}

fn type_names(game: &Game) -> Vec<&str> {
    game.all::<TypeId>().map(|kind| game.name(kind)).collect()
}

/// The first column of numbers with one of these headers.
fn headed(grid: &Grid, keys: &[&str]) -> Option<u32> {
    let is_it = |header: &&Header| {
        keys.contains(&header_key(&header.title).as_str()) && survey::holds_numbers(grid, header.column)
    };
    grid.headers.iter().find(is_it).map(|header| header.column)
}

/// Nobody has hundreds of units in most cells.
fn are_men(grid: &Grid, columns: &[u32]) -> bool {
    let cells = columns.iter().flat_map(|&column| survey::cells(grid, column));
    let numbers: Vec<Decimal> = cells.filter_map(survey::number).filter(|number| !number.is_zero()).collect();
    numbers.iter().filter(|&&number| number >= Decimal::ONE_HUNDRED).count() * 2 > numbers.len()
}
