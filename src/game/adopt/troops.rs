//! Finds the units, in rows, in wide rosters or on a tab for each nation.

use super::plan::{LayoutRow, describe};
use super::survey::{self, Names};
use super::types::type_names;
use super::{Adopter, words};
use crate::game::load::{Grid, Header, cell, header_key, likely_words, without_note};
use crate::game::{Game, NationId, PlaceId, TableId, TypeId, unit};
use crate::schema::{Decimal, name};
use crate::workbook::Sheet;

impl<'a> Adopter<'a> {
    pub(super) fn plan_units(&mut self, nations: &Names) {
        if self.book.listings(TableId::Units).next().is_some() {
            return;
        }
        let (_, game) = self.trial();
        let is_types = |sheet: &Sheet| {
            game.origins
                .parts_of(TableId::Types)
                .any(|(_, part)| part.sheet == sheet.name)
        };
        for sheet in self.book.sheets.iter().filter(|sheet| !is_types(sheet)) {
            let is_free = !self.is_bookkeeping(sheet) && !self.book.is_listed(sheet);
            if let Some((grid, nation_column)) = self
                .table_of_nations(sheet, nations, &game)
                .filter(|_| is_free)
            {
                self.plan_sheet(&grid, nation_column, &game);
            }
        }
        let is_found = self
            .book
            .sheets
            .iter()
            .any(|sheet| self.plan.lists_as(sheet, TableId::Units));
        if !is_found && game.table(TableId::Units).is_empty() {
            self.plan.questions.push(
                "Where are the units? If the game has any, list their sheet in Layout.".into(),
            );
        }
    }

    /// Lists a table of the nations' things, if they are troops.
    fn plan_sheet(&mut self, grid: &Grid, nation_column: Option<u32>, game: &Game) {
        let name = &grid.sheet.name;
        let type_column = self
            .type_column(grid, game)
            .filter(|_| !self.plan.lists(grid.sheet));
        let troops = self.troop_headers(grid, game);
        let has_count =
            self.column_named(grid, unit::COUNT.slot).is_some() && words::is_military(name);
        if type_column.is_none() && troops.is_empty() && !has_count {
            return;
        }
        if words::is_record(name) {
            return self.plan.questions.push(format!(
                "Does {name} hold troops that are in play? If so, list it in Layout for Units."
            ));
        }
        let is_wide = type_column.is_none() && !troops.is_empty();
        let is_shared = self.plan.lists(grid.sheet);
        self.plan.list(LayoutRow::new(TableId::Units, grid));
        self.list_unless_named(grid, unit::NATION.slot, nation_column);
        self.list_unless_named(grid, unit::PLACE.slot, self.place_column(grid, game));
        if is_wide {
            return self.plan_roster(grid, &troops, is_shared, game);
        }
        self.plan.guesses.push(format!(
            "Each row of {name} is a unit, or several like ones."
        ));
        self.list_unless_named(grid, unit::TYPE.slot, type_column);
        self.list_unless_named(grid, unit::COUNT.slot, headed(grid, "Count"));
        self.list_unless_named(
            grid,
            unit::MEN.slot,
            headed(grid, "Men").filter(|&column| are_men(grid, &[column])),
        );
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
            let types = headers
                .iter()
                .filter(|header| game.find::<TypeId>(&header.title).is_some());
            vocabulary.score(headers) + 2 * types.count().saturating_sub(1)
        };
        let grid = Grid::find(sheet, score).or_else(|| Grid::guess(sheet));
        grid.filter(|_| !words::is_dummy(&sheet.name))
            .map(|grid| (grid, None))
    }

    fn column_named(&self, grid: &Grid, slot: usize) -> Option<u32> {
        let vocabulary = self.vocabulary(TableId::Units);
        grid.headers
            .iter()
            .find(|header| {
                vocabulary
                    .field(&header.title)
                    .is_some_and(|field| field.0 == slot)
            })
            .map(|header| header.column)
    }

    fn list_unless_named(&mut self, grid: &Grid, slot: usize, column: Option<u32>) {
        let field = unit::COLUMNS[slot].name;
        if let Some(column) = column.filter(|_| self.column_named(grid, slot).is_none()) {
            self.plan
                .guesses
                .push(format!("A unit's {field} is {}.", describe(grid, column)));
            self.plan
                .list(LayoutRow::field(TableId::Units, grid, field, column));
        }
    }

    /// The column whose cells most look like unit types.
    fn type_column(&self, grid: &Grid, game: &Game) -> Option<u32> {
        let names = type_names(game);
        let known = |column: u32| {
            let is_known = |text: &&str| {
                game.find::<TypeId>(text).is_some() || words::meant_by(text, &names).is_some()
            };
            survey::texts(grid, column)
                .take(50)
                .filter(is_known)
                .count()
        };
        let is_troops = |column: &u32| {
            known(*column) * 2 > survey::texts(grid, *column).take(50).count()
                || survey::mostly(grid, *column, |cell| {
                    cell::text(cell).is_some_and(words::is_troops)
                })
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
                game.find::<PlaceId>(text).is_some() && game.find::<NationId>(text).is_none()
            })
        };
        let mut columns = grid.headers.iter().map(|header| header.column);
        columns
            .find(|&column| survey::mostly(grid, column, is_place))
            .filter(|_| !self.plan.lists_as(grid.sheet, TableId::Nations))
    }

    /// The headers of a wide roster's columns of troops. One such column alone makes no roster.
    fn troop_headers(&self, grid: &Grid, game: &Game) -> Vec<Header> {
        let names = type_names(game);
        let of_nations = self.vocabulary(TableId::Nations);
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
        if headers.len() > 1 || words::is_military(&grid.sheet.name) {
            headers
        } else {
            vec![]
        }
    }

    fn plan_roster(&mut self, grid: &Grid, troops: &[Header], is_shared: bool, game: &Game) {
        let columns: Vec<u32> = troops.iter().map(|header| header.column).collect();
        let cells_are = if are_men(grid, &columns) {
            "men"
        } else {
            "units"
        };
        self.plan.guesses.push(format!(
            "{} has a column for each unit type, and its cells count {cells_are}.",
            grid.sheet.name
        ));
        self.plan.count_in(grid.sheet, cells_are);
        for header in troops {
            let title = without_note(&header.title).unwrap_or(&header.title);
            self.teach_type(title, game);
            let is_few = survey::cells(grid, header.column).next().is_some()
                && !are_men(grid, &[header.column]);
            if cells_are == "men" && is_few {
                self.counted_singly.insert(name::key(title));
            }
        }
        let vocabulary = self.vocabulary(TableId::Units);
        let others = grid.headers.iter().filter(|header| {
            !is_shared && !troops.contains(header) && vocabulary.field(&header.title).is_none()
        });
        for header in others.filter(|header| {
            survey::holds_numbers(grid, header.column)
                && !survey::holds_formulas(grid, header.column)
        }) {
            self.plan.ignore(
                &header.title,
                format!("{} holds no troops.", describe(grid, header.column)),
            );
        }
    }
}

/// The first column of numbers whose header probably means a field.
fn headed(grid: &Grid, field: &str) -> Option<u32> {
    let is_it = |header: &&Header| {
        likely_words(field)
            .iter()
            .any(|word| header_key(word) == header_key(&header.title))
            && survey::holds_numbers(grid, header.column)
    };
    grid.headers.iter().find(is_it).map(|header| header.column)
}

/// Nobody has hundreds of units in most cells.
fn are_men(grid: &Grid, columns: &[u32]) -> bool {
    let cells = columns
        .iter()
        .flat_map(|&column| survey::cells(grid, column));
    let numbers: Vec<Decimal> = cells
        .filter_map(survey::number)
        .filter(|number| !number.is_zero())
        .collect();
    numbers
        .iter()
        .filter(|&&number| number >= Decimal::ONE_HUNDRED)
        .count()
        * 2
        > numbers.len()
}
