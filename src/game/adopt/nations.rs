//! Finds the nations and the places, and their figures on whichever tabs they are.

use super::plan::{LayoutRow, pointer};
use super::survey::{self, Names};
use super::{Adopter, words};
use crate::game::load::{self, Fit, Grid, Vocabulary, cell, header_key, without_note};
use crate::game::{Game, NationId, TableId, declared_columns, place};
use crate::schema::{Column, Kind, Problem, Written, column_letters, name};
use crate::workbook::{Cell, Sheet};

/// A sheet with a row for each nation or place.
struct Tab<'a> {
    grid: Grid<'a>,
    names: u32,
}

impl<'a> Adopter<'a> {
    /// Lists the nations' tabs, and returns their names.
    pub(super) fn plan_nations(&mut self) -> Result<Names, Problem> {
        let table = TableId::Nations;
        let (_, game) = self.trial();
        if self.book.listings(table).next().is_some() {
            return Ok(game.all::<NationId>().map(|nation| name::key(game.name(nation))).collect());
        }
        let first = self.read_tab(&game, table).or_else(|| self.likeliest_nations()).ok_or_else(|| {
            Problem::error("no sheet seems to list the nations")
                .help("head their column Nation, with one nation on each row under it")
        })?;
        let listed = || survey::texts(&first.grid, first.names);
        for dummy in listed().filter(|name| words::is_dummy(name) && !self.book.aliases.ignores(name)) {
            self.plan.ignore(dummy, format!("\"{dummy}\" is no real nation, so its rows are skipped."));
        }
        let names: Names = listed().map(name::key).collect();
        self.plan_tabs(table, first, &names);
        let (_, game) = self.trial();
        for field in ["Treasury", "Income"] {
            let slot = game.table(table).find_slot(field).unwrap_or_default();
            if game.origins.parts_of(table).all(|(_, part)| part.column(slot).is_none()) {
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
        let Some(first) = self.read_tab(&game, table).or_else(|| self.likeliest_places(&game, nations))
        else {
            return;
        };
        let vocabulary = self.vocabulary(table);
        let has_owner =
            first.grid.headers.iter().any(|header| {
                vocabulary.field(&header.title).is_some_and(|(slot, _)| slot == place::OWNER.slot)
            });
        let owner = survey::column_of(first.grid.sheet, nations)
            .filter(|found| !has_owner && found.column != first.names);
        let names = survey::texts(&first.grid, first.names).map(name::key).collect();
        let owner = owner.map(|found| {
            (LayoutRow::field(table, &first.grid, "Owner", found.column), describe(&first.grid, found.column))
        });
        self.plan_tabs(table, first, &names);
        if let Some((row, column)) = owner {
            self.plan.guesses.push(format!("Owner is {column}."));
            self.plan.list(row);
        }
    }

    pub(super) fn vocabulary(&self, table: TableId) -> Vocabulary<'a> {
        Vocabulary::of_table(table, declared_columns(table, self.declared), &self.book.aliases)
    }

    /// The sheet that the loader finds unaided.
    fn read_tab(&self, game: &Game, table: TableId) -> Option<Tab<'a>> {
        let (_, part) = game.origins.parts_of(table).next()?;
        let sheet = self.book.sheets.iter().find(|sheet| sheet.name == part.sheet)?;
        Some(Tab { grid: Grid::under(sheet, part.header_row), names: part.column(0)? })
    }

    /// Every column of different names, with how well its header says that they are this table's.
    fn name_columns(&self, table: TableId) -> Vec<(Tab<'a>, Option<Fit>)> {
        let vocabulary = self.vocabulary(table);
        let mut found = vec![];
        for sheet in self.book.sheets.iter().filter(|sheet| !self.is_used(sheet)) {
            let by_words = Grid::find(sheet, |headers| vocabulary.score(headers).saturating_sub(2));
            let Some(grid) = by_words.or_else(|| Grid::guess(sheet)) else { continue };
            let columns = [0]
                .into_iter()
                .chain(grid.headers.iter().map(|header| header.column).filter(|&column| column > 0));
            for column in columns.filter(|&column| survey::holds_names(&grid, column)).take(3) {
                let fit =
                    vocabulary.field(grid.title(column)).filter(|&(slot, _)| slot == 0).map(|(_, fit)| fit);
                let fit = fit.filter(|_| header_key(grid.title(column)) != "name");
                found.push((Tab { grid: Grid::under(sheet, grid.header_row), names: column }, fit));
            }
        }
        found
    }

    /// The names that are headed as nations, or that most other sheets repeat. Typed ones come before copies.
    fn likeliest_nations(&self) -> Option<Tab<'a>> {
        let scored = self.name_columns(TableId::Nations).into_iter().filter_map(|(tab, fit)| {
            let names: Names = survey::texts(&tab.grid, tab.names).map(name::key).collect();
            let repeats = |sheet: &&Sheet| {
                names.contains(&name::key(&sheet.name))
                    || sheet.name != tab.grid.sheet.name
                        && survey::column_of(sheet, &names)
                            .is_some_and(|found| found.different * 2 >= names.len())
            };
            let others = self.book.sheets.iter().filter(repeats).count();
            let has_money =
                tab.grid.headers.iter().any(|header| self.rank(TableId::Nations, 1, &header.title).is_some());
            let is_typed = !survey::holds_formulas(&tab.grid, tab.names);
            let mut copies = self.book.sheets.iter().filter_map(|sheet| survey::column_of(sheet, &names));
            let is_copied = copies.any(|found| {
                survey::cells(&found.grid, found.column).any(|cell| refers_to(cell, tab.grid.sheet))
            });
            let signs = [
                (is_typed, 2),
                (is_typed && is_copied, 4),
                (fit.is_some(), 2),
                (has_money, 1),
                (!words::is_military(&tab.grid.sheet.name), 2),
            ];
            let score = others + signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum::<usize>();
            (fit.is_some() || others > 0 || has_money).then_some(((score, names.len()), tab))
        });
        scored.rev().max_by_key(|&(score, _)| score).map(|(_, tab)| tab)
    }

    fn likeliest_places(&self, game: &Game, nations: &Names) -> Option<Tab<'a>> {
        let is_places = |(tab, fit): &(Tab, Option<Fit>)| {
            let titles = || tab.grid.headers.iter().map(|header| header.title.as_str());
            let has_troops = titles()
                .any(|title| game.find::<crate::game::TypeId>(title).is_some() || words::is_troops(title));
            let is_map = ["map", "world", "cities", "towns", "lands"]
                .contains(&header_key(&tab.grid.sheet.name).as_str());
            let is_owned =
                survey::column_of(tab.grid.sheet, nations).is_some_and(|found| found.column != tab.names);
            let has_types =
                titles().any(|title| ["type", "unittype", "unit"].contains(&header_key(title).as_str()));
            let is_nations =
                survey::texts(&tab.grid, tab.names).all(|name| nations.contains(&name::key(name)));
            !is_nations
                && !words::is_military(&tab.grid.sheet.name)
                && (is_map && is_owned || fit.is_some() && !has_troops && !has_types)
        };
        let found = self.name_columns(TableId::Places).into_iter().filter(is_places);
        found.rev().max_by_key(|(tab, fit)| (fit.is_some(), tab.grid.rows.len())).map(|(tab, _)| tab)
    }

    /// Lists the tabs that give the table a field, unless its first sheet needs no Layout.
    fn plan_tabs(&mut self, table: TableId, first: Tab<'a>, names: &Names) {
        let others = self.book.sheets.iter().filter(|sheet| {
            sheet.name != first.grid.sheet.name && !self.is_used(sheet) && !words::is_record(&sheet.name)
        });
        let others = others.filter_map(|sheet| survey::column_of(sheet, names));
        let others =
            others.filter(|found| found.cells == found.different && found.different * 2 >= names.len());
        let others: Vec<Tab> = others.map(|found| Tab { grid: found.grid, names: found.column }).collect();
        let tabs: Vec<Tab> = [first].into_iter().chain(others).collect();
        let mut rows: Vec<(usize, LayoutRow)> = vec![];
        let fields: Vec<&Column> = declared_columns(table, self.declared).collect();
        for (slot, field) in fields.iter().enumerate().skip(1) {
            if let Some((index, column, is_plain)) = self.best_column(table, slot, field, &tabs) {
                if !is_plain || index > 0 {
                    self.plan.guesses.push(format!(
                        "{} is {}.",
                        field.name,
                        describe(&tabs[index].grid, column)
                    ));
                }
                if field.name == "Income" {
                    self.judge_income(&tabs[index].grid, column);
                }
                rows.push((index, LayoutRow::field(table, &tabs[index].grid, field.name, column)));
            }
        }
        for (index, tab) in tabs.iter().enumerate() {
            self.plan_next_from(table, index, &tab.grid, &mut rows);
        }
        for (index, tab) in
            tabs.iter().enumerate().filter(|&(index, _)| index == 0 || rows.iter().any(|row| row.0 == index))
        {
            self.plan.list(LayoutRow::field(table, &tab.grid, fields[0].name, tab.names));
            rows.iter().filter(|row| row.0 == index).for_each(|(_, row)| self.plan.list(row.clone()));
        }
        self.plan.guesses.push(format!(
            "The {} are {}.",
            table.name().to_lowercase(),
            describe(&tabs[0].grid, tabs[0].names)
        ));
    }

    /// How well a header names a field: the lower the better.
    fn rank(&self, table: TableId, slot: usize, title: &str) -> Option<usize> {
        let field = declared_columns(table, self.declared).nth(slot)?;
        let bare = header_key(without_note(title).unwrap_or(title));
        let is_it = |word: &str| header_key(word) == bare;
        let guessed =
            || words::for_field(field.name).iter().position(|word| is_it(word)).map(|rank| rank + 2);
        let slip = || (field.name.len() > 5 && load::is_slip(title, field.name)).then_some(1);
        field.names().any(is_it).then_some(0).or_else(slip).or_else(guessed)
    }

    /// The tab and the column that hold a field, and whether the header is the field's own name.
    fn best_column(
        &self,
        table: TableId,
        slot: usize,
        field: &Column,
        tabs: &[Tab],
    ) -> Option<(usize, u32, bool)> {
        let headers = tabs
            .iter()
            .enumerate()
            .flat_map(|(index, tab)| tab.grid.headers.iter().map(move |header| (index, tab, header)));
        let ranked = headers.filter(|(_, tab, header)| header.column != tab.names).filter_map(
            |(index, tab, header)| {
                let rank = self.rank(table, slot, &header.title)?;
                let is_number = matches!(field.kind, Kind::Number(..) | Kind::Whole(..));
                let is_empty = survey::cells(&tab.grid, header.column).next().is_none();
                let fits = rank == 0 && index == 0
                    || is_number && survey::holds_numbers(&tab.grid, header.column)
                    || !is_number && rank == 0 && !is_empty && table == TableId::Places;
                let is_copy = survey::holds_formulas(&tab.grid, header.column);
                // The bill is only ever written, so the GM's own reckoning of it is of no use to the turn.
                let is_wanted = field.written != Written::IfPresent || index == 0;
                (fits && is_wanted).then_some((
                    (is_copy && field.written == Written::Yes, rank, is_copy),
                    index,
                    header.column,
                ))
            },
        );
        ranked.min().map(|((_, rank, _), index, column)| (index, column, rank == 0))
    }

    /// An income from which the GM's formula takes upkeep would otherwise be charged it twice.
    fn judge_income(&mut self, grid: &Grid, column: u32) {
        let formula = survey::cells(grid, column)
            .find_map(|cell| cell.formula.as_deref())
            .unwrap_or_default()
            .replace('$', "");
        let subtracts = |column: u32| {
            let term = format!("-{}", column_letters(column));
            formula.split(&term).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let upkeep = grid.headers.iter().find(|header| words::is_upkeep(&header.title));
        let income = describe(grid, column);
        if upkeep.is_some_and(|header| subtracts(header.column)) && self.plan.set("Income is net", "yes") {
            self.plan.guesses.push(format!(
                "The formula in {income} takes upkeep off, so the setting Income is net is yes."
            ));
        } else if upkeep.is_some_and(|_| !formula.is_empty()) || words::is_net(grid.title(column)) {
            self.plan.questions.push(format!("Is maintenance already taken off {income}? If so, add the setting Income is net, with the value yes."));
        }
    }

    /// A typed column beside a formula for its future is the GM's paste-values step.
    fn plan_next_from(
        &mut self,
        table: TableId,
        index: usize,
        grid: &Grid,
        rows: &mut Vec<(usize, LayoutRow)>,
    ) {
        for future in grid.headers.iter().filter(|header| survey::holds_formulas(grid, header.column)) {
            let Some(key) = words::present_of(&future.title) else { continue };
            let is_present =
                |title: &str| [key.clone(), format!("current{key}")].contains(&header_key(title).to_string());
            let Some(present) = grid.headers.iter().find(|header| is_present(&header.title)) else {
                continue;
            };
            if survey::cells(grid, present.column).any(cell::is_formula) {
                continue;
            }
            let mut row = LayoutRow::field(table, grid, &present.title, present.column);
            if let Some(known) =
                rows.iter().position(|(tab, known)| *tab == index && known.column == row.column)
            {
                if rows[known].1.field == "Treasury" {
                    self.plan.guesses.push(format!(
                        "The turn keeps each treasury, so {} is not copied back.",
                        describe(grid, future.column)
                    ));
                    continue;
                }
                row = rows.remove(known).1;
            } else if self.vocabulary(table).field(&present.title).is_some() {
                row.field = format!("{} {}", grid.sheet.name, present.title).into();
            }
            self.plan.guesses.push(format!(
                "At each turn's end, {} takes the value of \"{}\".",
                describe(grid, present.column),
                future.title
            ));
            rows.push((index, LayoutRow { next_from: pointer(grid, future.column), ..row }));
        }
    }
}

fn refers_to(cell: &Cell, sheet: &Sheet) -> bool {
    cell.formula.as_deref().is_some_and(|formula| {
        formula.replace('\'', "").contains(&format!("{}!", sheet.name.replace('\'', "")))
    })
}

/// `"Budget" on Economy`
pub fn describe(grid: &Grid, column: u32) -> String {
    match grid.title(column) {
        "" => format!("column {} of {}", column_letters(column), grid.sheet.name),
        title => format!("\"{}\" on {}", title.replace('\n', " "), grid.sheet.name),
    }
}
