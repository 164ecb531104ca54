//! Finds the GM's unit types, and makes room for those that the rules do not have.

use super::plan::LayoutRow;
use super::{Adopter, survey, words};
use crate::game::load::{Grid, Header};
use crate::game::{Game, NationId, TableId, TypeId, declared_columns, unit, unit_type};
use crate::schema::{Column, name};

/// The size that a new type has until the GM gives it one.
const USUAL_MEN: &str = "1000";

impl Adopter<'_> {
    /// Lists the GM's own table of unit types: names, with a cost or an upkeep, that belong to no nation.
    pub(super) fn plan_types(&mut self) {
        let table = TableId::Types;
        let (_, game) = self.trial();
        if game.origins.parts_of(table).next().is_some() {
            return;
        }
        let vocabulary = self.vocabulary(table);
        let of_units = self.vocabulary(TableId::Units);
        let is_types = |grid: &Grid| {
            let column = |slot: usize| {
                grid.headers.iter().find(|header| {
                    vocabulary
                        .field(&header.title)
                        .is_some_and(|field| field.0 == slot)
                })
            };
            let is_owned = grid.headers.iter().any(|header| {
                of_units
                    .field(&header.title)
                    .is_some_and(|field| field.0 == unit::NATION.slot)
            });
            let are_troops = |names: &Header| {
                survey::holds_names(grid, names.column)
                    && (words::is_military(&grid.sheet.name)
                        || survey::texts(grid, names.column).any(words::is_troops))
            };
            let is_priced = column(unit_type::COST.slot)
                .or(column(unit_type::MAINTENANCE.slot))
                .is_some();
            column(0).is_some_and(are_troops)
                && is_priced
                && !is_owned
                && game.find::<NationId>(&grid.sheet.name).is_none()
        };
        let sheets = self.book.sheets.iter().filter(|sheet| !self.is_used(sheet));
        if let Some(grid) = sheets
            .filter_map(|sheet| Grid::find(sheet, |headers| vocabulary.score(headers)))
            .find(is_types)
        {
            self.plan.guesses.push(format!(
                "The unit types and their costs are on {}.",
                grid.sheet.name
            ));
            self.plan.list(LayoutRow::new(table, &grid));
        }
    }

    /// Makes a word an alias of the type that it probably means, or else a type of its own.
    pub(super) fn teach_type(&mut self, word: &str, game: &Game) {
        if game.find::<TypeId>(word).is_some() || !self.plan.is_new_word(word) {
            return;
        }
        match words::meant_by(word, &type_names(game)) {
            Some(known) => self
                .plan
                .alias(word, known, format!("\"{word}\" means {known}.")),
            None => self.new_types.push(word.into()),
        }
    }

    /// Gives a row to each new type, and a size to each that lacks one under rules whose types have sizes.
    pub(super) fn plan_new_types(&mut self) {
        let (table, (_, game)) = (TableId::Types, self.trial());
        let is_unsized = |kind: &TypeId| game.is_blank(*kind, unit_type::MEN);
        let needs_sizes = !self.declared.unit_types.is_empty()
            && game
                .all::<TypeId>()
                .next()
                .is_some_and(|first| !is_unsized(&first));
        let unsized_types = game
            .all()
            .filter(|kind| needs_sizes && is_unsized(kind))
            .map(|kind| game.name(kind).into());
        let types: Vec<String> = unsized_types
            .chain(std::mem::take(&mut self.new_types))
            .collect();
        if types.is_empty() {
            return;
        }
        let sheet = self.sheet_for(table);
        let columns: Vec<Column> = declared_columns(table, self.declared).copied().collect();
        for kind in &types {
            let men = match needs_sizes {
                true if self.counted_singly.contains(&name::key(kind)) => "1",
                true => USUAL_MEN,
                false => "",
            };
            self.plan.add_row(&sheet, &columns, &[kind, men]);
        }
        let sizes = if needs_sizes {
            " Their Men are only guesses."
        } else {
            ""
        };
        self.plan.questions.push(format!(
            "What are {}? Fill in their rows of {sheet}, or delete a row and say in Aliases which \
             type it means.{sizes}",
            name::join(types.iter().map(|kind| format!("\"{kind}\"")), "and")
        ));
    }
}

pub fn type_names(game: &Game) -> Vec<&str> {
    game.all::<TypeId>().map(|kind| game.name(kind)).collect()
}
