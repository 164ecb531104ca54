//! Loads the planned game, and adds to the plan whatever would end its mistakes.

use super::plan::{LayoutRow, describe};
use super::{Adopter, words};
use crate::game::load::{Grid, cell};
use crate::game::origin::Part;
use crate::game::{AnyRow, Game, TableId, Value};
use crate::schema::{Column, Kind, Written};
use crate::workbook::Cell;

impl Adopter<'_> {
    pub(super) fn mend(&mut self) {
        let (sheets, game) = self.trial();
        let is_data = |part: &Part| {
            matches!(
                part.table,
                TableId::Nations
                    | TableId::Places
                    | TableId::Units
                    | TableId::Leaders
                    | TableId::Types
            )
        };
        for (index, part) in game
            .origins
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| is_data(part))
        {
            let Some(sheet) = sheets.iter().find(|sheet| sheet.name == part.sheet) else {
                continue;
            };
            let grid = Grid::under(sheet, part.header_row);
            let rows = (0..game.table(part.table).len()).map(|index| AnyRow {
                table: part.table,
                index,
            });
            let spots: Vec<(AnyRow, u32)> = rows
                .filter_map(|row| {
                    Some((
                        row,
                        game.origins
                            .spots(row)
                            .iter()
                            .find(|spot| spot.part == index)?
                            .row,
                    ))
                })
                .collect();
            for (slot, known) in game.table(part.table).slots().iter().enumerate() {
                let (Some(field), Some(column)) = (known.declared, part.column(slot)) else {
                    continue;
                };
                let cells = spots.iter().filter_map(|&(row, number)| {
                    Some((game.value(row, slot), sheet.cell(number, column)?))
                });
                let cells: Vec<(&Value, &Cell)> = cells.collect();
                let is_kept = part.read_only.contains(&slot) || part.roster().is_some();
                if !self.mend_values(&game, part.table, &grid, field, column, &cells) && !is_kept {
                    self.keep_formulas(part.table, &grid, field, column, &cells);
                }
            }
        }
    }

    /// Teaches the words of a column that cannot be read. Returns whether the column is the GM's own.
    fn mend_values(
        &mut self,
        game: &Game,
        table: TableId,
        grid: &Grid,
        field: &Column,
        column: u32,
        cells: &[(&Value, &Cell)],
    ) -> bool {
        let unread = cells
            .iter()
            .filter(|(value, _)| matches!(value, Value::Unusable(_)));
        let unread: Vec<&str> = unread.filter_map(|(_, cell)| cell::text(cell)).collect();
        let named = match field.kind {
            Kind::Type => {
                unread.iter().for_each(|word| self.teach_type(word, game));
                return false;
            }
            Kind::Nation => TableId::Nations,
            Kind::Place => TableId::Places,
            _ => {
                let is_own = !unread.is_empty()
                    && unread.len() * 2 >= cells.len()
                    && !matches!(field.name, "Treasury" | "Income" | "Count" | "Men");
                if is_own {
                    self.plan.guesses.push(format!(
                        "{} is a column of your own, since the rules' {} holds other things.",
                        describe(grid, column),
                        field.name
                    ));
                    self.plan.unlist(table, &grid.sheet.name, field.name);
                    self.plan.list(LayoutRow::field(
                        table,
                        grid,
                        &format!("My {}", field.name.to_lowercase()),
                        column,
                    ));
                }
                return is_own;
            }
        };
        let names: Vec<&str> = (0..game.table(named).len())
            .map(|index| {
                game.name_of(AnyRow {
                    table: named,
                    index,
                })
            })
            .collect();
        for word in unread {
            if let Some(known) = self
                .plan
                .is_new_word(word)
                .then(|| words::meant_by(word, &names))
                .flatten()
            {
                self.plan
                    .alias(word, known, format!("\"{word}\" means {known}."));
            }
        }
        false
    }

    /// Marks a field that the turn writes as read only, where the GM works it out by formula.
    fn keep_formulas(
        &mut self,
        table: TableId,
        grid: &Grid,
        field: &Column,
        column: u32,
        cells: &[(&Value, &Cell)],
    ) {
        let formulas = cells
            .iter()
            .filter(|(_, cell)| cell::is_formula(cell))
            .count();
        // A stray formula is better typed over than that the turn should keep nobody's figure.
        if matches!(field.written, Written::Yes | Written::IfPresent) && formulas * 2 > cells.len()
        {
            let column_name = describe(grid, column);
            self.plan.guesses.push(format!(
                "{column_name} holds your formulas, so it is Read only: the turn will never change it."
            ));
            self.plan.list(LayoutRow {
                is_read_only: true,
                ..LayoutRow::field(table, grid, field.name, column)
            });
        }
    }
}
