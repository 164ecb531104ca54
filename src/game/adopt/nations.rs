//! Finds the sheets that list the nations and the places.

use super::fields::Tab;
use super::plan::{LayoutRow, describe};
use super::survey::{self, Names};
use super::{Adopter, words};
use crate::game::load::{Fit, Grid, Vocabulary, header_key};
use crate::game::{Game, NationId, TableId, declared_columns, place};
use crate::schema::{Problem, name};
use crate::workbook::{Cell, Sheet};

impl<'a> Adopter<'a> {
    /// Lists the nations' tabs, and returns their names.
    pub(super) fn plan_nations(&mut self) -> Result<Names, Problem> {
        let table = TableId::Nations;
        let (_, game) = self.trial();
        if self.book.listings(table).next().is_some() {
            return Ok(game
                .all::<NationId>()
                .map(|nation| name::key(game.name(nation)))
                .collect());
        }
        let first = self
            .read_tab(&game, table)
            .or_else(|| self.likeliest_nations())
            .ok_or_else(|| {
                Problem::error("no sheet seems to list the nations")
                    .help("head their column Nation, with one nation on each row under it")
            })?;
        let listed = || survey::texts(&first.grid, first.names);
        for dummy in
            listed().filter(|name| words::is_dummy(name) && !self.book.aliases.ignores(name))
        {
            self.plan.ignore(
                dummy,
                format!("\"{dummy}\" is no real nation, so its rows are skipped."),
            );
        }
        let names: Names = listed().map(name::key).collect();
        self.plan_tabs(table, first, &names);
        let (_, game) = self.trial();
        for field in ["Treasury", "Income"] {
            let slot = game.table(table).find_slot(field).unwrap_or_default();
            if game
                .origins
                .parts_of(table)
                .all(|(_, part)| part.column(slot).is_none())
            {
                self.plan.questions.push(format!(
                    "Which column is each nation's {field}? If there is one, add a row for it to Layout."
                ));
            }
        }
        Ok(names)
    }

    pub(super) fn plan_places(&mut self, nations: &Names) {
        let table = TableId::Places;
        if self.book.listings(table).next().is_some() {
            return;
        }
        let (_, game) = self.trial();
        let Some(first) = self
            .read_tab(&game, table)
            .or_else(|| self.likeliest_places(&game, nations))
        else {
            return;
        };
        let vocabulary = self.vocabulary(table);
        let has_owner = first.grid.headers.iter().any(|header| {
            vocabulary
                .field(&header.title)
                .is_some_and(|(slot, _)| slot == place::OWNER.slot)
        });
        let owner = survey::column_of(first.grid.sheet, nations)
            .filter(|found| !has_owner && found.column != first.names);
        let names = survey::texts(&first.grid, first.names)
            .map(name::key)
            .collect();
        let owner = owner.map(|found| {
            (
                LayoutRow::field(table, &first.grid, "Owner", found.column),
                describe(&first.grid, found.column),
            )
        });
        self.plan_tabs(table, first, &names);
        if let Some((row, column)) = owner {
            self.plan.guesses.push(format!("Owner is {column}."));
            self.plan.list(row);
        }
    }

    pub(super) fn vocabulary(&self, table: TableId) -> Vocabulary<'a> {
        Vocabulary::of_table(
            table,
            declared_columns(table, self.declared),
            &self.book.aliases,
        )
    }

    /// The sheet that the loader finds unaided.
    fn read_tab(&self, game: &Game, table: TableId) -> Option<Tab<'a>> {
        let (_, part) = game.origins.parts_of(table).next()?;
        let sheet = self
            .book
            .sheets
            .iter()
            .find(|sheet| sheet.name == part.sheet)?;
        Some(Tab {
            grid: Grid::under(sheet, part.header_row),
            names: part.column(0)?,
        })
    }

    /// Every column of different names, with how well its header says that they are this table's.
    fn name_columns(&self, table: TableId) -> Vec<(Tab<'a>, Option<Fit>)> {
        let vocabulary = self.vocabulary(table);
        let mut found = vec![];
        for sheet in self.book.sheets.iter().filter(|sheet| !self.is_used(sheet)) {
            let by_words = Grid::find(sheet, |headers| vocabulary.score(headers).saturating_sub(2));
            let Some(grid) = by_words.or_else(|| Grid::guess(sheet)) else {
                continue;
            };
            let columns = [0].into_iter().chain(
                grid.headers
                    .iter()
                    .map(|header| header.column)
                    .filter(|&column| column > 0),
            );
            for column in columns
                .filter(|&column| survey::holds_names(&grid, column))
                .take(3)
            {
                let fit = vocabulary
                    .field(grid.title(column))
                    .filter(|&(slot, _)| slot == 0)
                    .map(|(_, fit)| fit);
                let fit = fit.filter(|_| header_key(grid.title(column)) != "name");
                found.push((
                    Tab {
                        grid: Grid::under(sheet, grid.header_row),
                        names: column,
                    },
                    fit,
                ));
            }
        }
        found
    }

    /// The names that are headed as nations, or that most other sheets repeat. Typed ones come before copies.
    fn likeliest_nations(&self) -> Option<Tab<'a>> {
        let scored = self
            .name_columns(TableId::Nations)
            .into_iter()
            .filter_map(|(tab, fit)| {
                let names: Names = survey::texts(&tab.grid, tab.names).map(name::key).collect();
                let repeats = |sheet: &&Sheet| {
                    names.contains(&name::key(&sheet.name))
                        || sheet.name != tab.grid.sheet.name
                            && survey::column_of(sheet, &names)
                                .is_some_and(|found| found.different * 2 >= names.len())
                };
                let others = self.book.sheets.iter().filter(repeats).count();
                let has_money = tab
                    .grid
                    .headers
                    .iter()
                    .any(|header| self.rank(TableId::Nations, 1, &header.title).is_some());
                let is_typed = !survey::holds_formulas(&tab.grid, tab.names);
                let mut copies = self
                    .book
                    .sheets
                    .iter()
                    .filter_map(|sheet| survey::column_of(sheet, &names));
                let is_copied = copies.any(|found| {
                    survey::cells(&found.grid, found.column)
                        .any(|cell| refers_to(cell, tab.grid.sheet))
                });
                let signs = [
                    (is_typed, 2),
                    (is_typed && is_copied, 4),
                    (fit.is_some(), 2),
                    (has_money, 1),
                    (!words::is_military(&tab.grid.sheet.name), 2),
                ];
                let score = others
                    + signs
                        .iter()
                        .filter(|sign| sign.0)
                        .map(|sign| sign.1)
                        .sum::<usize>();
                (fit.is_some() || others > 0 || has_money).then_some(((score, names.len()), tab))
            });
        scored
            .rev()
            .max_by_key(|&(score, _)| score)
            .map(|(_, tab)| tab)
    }

    fn likeliest_places(&self, game: &Game, nations: &Names) -> Option<Tab<'a>> {
        let is_places = |(tab, fit): &(Tab, Option<Fit>)| {
            let titles = || tab.grid.headers.iter().map(|header| header.title.as_str());
            let has_troops = titles().any(|title| {
                game.find::<crate::game::TypeId>(title).is_some() || words::is_troops(title)
            });
            let is_map = ["map", "world", "cities", "towns", "lands"]
                .contains(&header_key(&tab.grid.sheet.name).as_str());
            let is_owned = survey::column_of(tab.grid.sheet, nations)
                .is_some_and(|found| found.column != tab.names);
            let has_types = titles()
                .any(|title| ["type", "unittype", "unit"].contains(&header_key(title).as_str()));
            let is_nations =
                survey::texts(&tab.grid, tab.names).all(|name| nations.contains(&name::key(name)));
            !is_nations
                && !words::is_military(&tab.grid.sheet.name)
                && (is_map && is_owned || fit.is_some() && !has_troops && !has_types)
        };
        let found = self
            .name_columns(TableId::Places)
            .into_iter()
            .filter(is_places);
        found
            .rev()
            .max_by_key(|(tab, fit)| (fit.is_some(), tab.grid.rows.len()))
            .map(|(tab, _)| tab)
    }
}

fn refers_to(cell: &Cell, sheet: &Sheet) -> bool {
    cell.formula.as_deref().is_some_and(|formula| {
        formula
            .replace('\'', "")
            .contains(&format!("{}!", sheet.name.replace('\'', "")))
    })
}
