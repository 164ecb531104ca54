//! Finds the figures of the nations or the places, on whichever tabs they are.

use super::plan::{LayoutRow, describe, pointer};
use super::survey::{self, Names};
use super::{Adopter, words};
use crate::game::load::{Grid, cell, header_key, is_slip, likely_words, without_note};
use crate::game::{TableId, declared_columns};
use crate::schema::{Column, Kind, Written, column_letters};

/// A sheet with a row for each nation or place.
pub struct Tab<'a> {
    pub grid: Grid<'a>,
    pub names: u32,
}

impl<'a> Adopter<'a> {
    /// Lists a table's first sheet, and the other tabs of the same names that give it a field.
    pub(super) fn plan_tabs(&mut self, table: TableId, first: Tab<'a>, names: &Names) {
        let title = table.name().to_lowercase();
        let listed = describe(&first.grid, first.names);
        self.plan.guesses.push(format!("The {title} are {listed}."));
        let tabs = self.with_topic_tabs(first, names);
        let fields: Vec<&Column> = declared_columns(table, self.declared).collect();
        let mut rows: Vec<(usize, LayoutRow)> = vec![];
        for (slot, field) in fields.iter().enumerate().skip(1) {
            let Some((index, column, is_plain)) = self.best_column(table, slot, field, &tabs)
            else {
                continue;
            };
            let grid = &tabs[index].grid;
            if !is_plain || index > 0 {
                self.plan
                    .guesses
                    .push(format!("{} is {}.", field.name, describe(grid, column)));
            }
            if field.name == "Income" {
                self.judge_income(grid, column);
            }
            rows.push((index, LayoutRow::field(table, grid, field.name, column)));
        }
        for (index, tab) in tabs.iter().enumerate() {
            self.plan_next_from(table, index, &tab.grid, &mut rows);
            let own: Vec<LayoutRow> = rows
                .extract_if(.., |row| row.0 == index)
                .map(|(_, row)| row)
                .collect();
            if index == 0 || !own.is_empty() {
                self.plan.list(LayoutRow::field(
                    table,
                    &tab.grid,
                    fields[0].name,
                    tab.names,
                ));
                own.into_iter().for_each(|row| self.plan.list(row));
            }
        }
    }

    fn with_topic_tabs(&self, first: Tab<'a>, names: &Names) -> Vec<Tab<'a>> {
        let name = first.grid.sheet.name.clone();
        let others = self.book.sheets.iter().filter(|sheet| {
            sheet.name != name && !self.is_used(sheet) && !words::is_record(&sheet.name)
        });
        let others = others.filter_map(|sheet| survey::column_of(sheet, names));
        let others = others
            .filter(|found| found.cells == found.different && found.different * 2 >= names.len());
        [first]
            .into_iter()
            .chain(others.map(|found| Tab {
                grid: found.grid,
                names: found.column,
            }))
            .collect()
    }

    /// How well a header names a field: the lower the better.
    pub(super) fn rank(&self, table: TableId, slot: usize, title: &str) -> Option<usize> {
        let field = declared_columns(table, self.declared).nth(slot)?;
        let bare = header_key(without_note(title).unwrap_or(title));
        let is_it = |word: &str| header_key(word) == bare.strip_prefix("current").unwrap_or(&bare);
        let guessed = || {
            likely_words(field.name)
                .iter()
                .position(|word| is_it(word))
                .map(|rank| rank + 2)
        };
        let slip = || (field.name.len() > 5 && is_slip(title, field.name)).then_some(1);
        field
            .names()
            .any(is_it)
            .then_some(0)
            .or_else(slip)
            .or_else(guessed)
    }

    /// The tab and the column that hold a field, and whether the header is the field's own name.
    fn best_column(
        &self,
        table: TableId,
        slot: usize,
        field: &Column,
        tabs: &[Tab],
    ) -> Option<(usize, u32, bool)> {
        let headers = tabs.iter().enumerate().flat_map(|(index, tab)| {
            tab.grid
                .headers
                .iter()
                .map(move |header| (index, tab, header))
        });
        let ranked = headers
            .filter(|(_, tab, header)| header.column != tab.names)
            .filter_map(|(index, tab, header)| {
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
            });
        let ((_, rank, _), index, column) = ranked.min()?;
        let original = original(tabs, &tabs[index].grid, column);
        Some(
            original.map_or((index, column, rank == 0), |(index, column)| {
                (index, column, false)
            }),
        )
    }

    /// An income from which the GM's formula takes upkeep would otherwise be charged it twice.
    fn judge_income(&mut self, grid: &Grid, column: u32) {
        let formula = survey::cells(grid, column)
            .find_map(|cell| cell.formula.as_deref())
            .unwrap_or_default()
            .replace('$', "");
        let subtracts = |column: u32| {
            let term = format!("-{}", column_letters(column));
            formula
                .split(&term)
                .skip(1)
                .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let upkeep = grid
            .headers
            .iter()
            .find(|header| words::is_upkeep(&header.title));
        let income = describe(grid, column);
        if upkeep.is_some_and(|header| subtracts(header.column))
            && self.plan.set("Income is net", "yes")
        {
            self.plan.guesses.push(format!(
                "The formula in {income} takes upkeep off, so the setting Income is net is yes."
            ));
        } else if upkeep.is_some_and(|_| !formula.is_empty())
            || formula.contains('-')
            || words::is_net(grid.title(column))
        {
            self.plan.questions.push(format!(
                "Is maintenance already taken off {income}? If so, add \
             the setting Income is net, with the value yes."
            ));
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
        for future in grid
            .headers
            .iter()
            .filter(|header| survey::holds_formulas(grid, header.column))
        {
            let Some(key) = words::present_of(&future.title) else {
                continue;
            };
            let is_present = |title: &str| {
                [key.clone(), format!("current{key}")].contains(&header_key(title).to_string())
            };
            let Some(present) = grid.headers.iter().find(|header| is_present(&header.title)) else {
                continue;
            };
            if survey::cells(grid, present.column).any(cell::is_formula) {
                continue;
            }
            let mut row = LayoutRow::field(table, grid, &present.title, present.column);
            if let Some(known) = rows
                .iter()
                .position(|(tab, known)| *tab == index && known.column == row.column)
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
            rows.push((
                index,
                LayoutRow {
                    next_from: pointer(grid, future.column),
                    ..row
                },
            ));
        }
    }
}

/// The tab and the column that a column only repeats, by formulas such as `=Finance!B3`.
fn original(tabs: &[Tab], grid: &Grid, column: u32) -> Option<(usize, u32)> {
    let formula = survey::cells(grid, column)
        .next()?
        .formula
        .as_deref()?
        .replace('$', "");
    let (sheet, address) = formula.rsplit_once('!')?;
    let index = tabs
        .iter()
        .position(|tab| tab.grid.sheet.name == sheet.trim_matches('\'').replace("''", "'"))?;
    let letters = address.trim_end_matches(|c: char| c.is_ascii_digit());
    let header = tabs[index]
        .grid
        .headers
        .iter()
        .find(|header| column_letters(header.column) == letters)?;
    Some((index, header.column))
}
