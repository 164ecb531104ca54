//! What each row of the Special Orders sheet does when its order takes effect.

use super::order_cells::{self, CellChange};
use super::order_rows::{column_in, does_something, kind_of_column, typed};
use super::order_sheet::SheetOrderReader;
use super::sheet::cell;
use crate::game::{SpecialOrderId, TableId, TypeId, special_order};
use crate::schema::{Decimal, Problem, name};
use crate::script::catalogue::ScriptOrigin;
use crate::script::sheet_order::OrderStep;

impl SheetOrderReader<'_, '_> {
    /// What a row does, if it does anything.
    pub(super) fn read_step(&mut self, row: SpecialOrderId) -> Result<Option<OrderStep>, Problem> {
        let game = self.game;
        let first = self.rows[0];
        let chance = self.chance(row)?;
        // The first row's When is judged when the order is given. A later row that repeats it adds nothing.
        let is_own_when =
            typed(game, row, special_order::WHEN) != typed(game, first, special_order::WHEN);
        let when = if is_own_when {
            self.when(row)?
        } else {
            "true".into()
        };
        if !does_something(game, row) {
            let is_idle_chance =
                chance.is_some() && !self.rows.iter().any(|&row| does_something(game, row));
            if when == "true" && !is_idle_chance {
                return Ok(None);
            }
            let problem = Problem::error(
                "this row has no Change or News for its When or Chance to decide",
            )
            .help(
                "fill one in; the conditions of the whole order go in its first row, joined by &&",
            );
            return Err(game.point(problem, row, special_order::NAME));
        }

        let news = game.get(row, special_order::NEWS);
        let in_news = order_cells::names_in_news(&news);
        self.used
            .extend(in_news.map_err(|problem| game.point(problem, row, special_order::NEWS))?);
        let tell = game.get(row, special_order::TELL);
        self.used.extend((tell == "target").then_some("target"));

        let (changed, rows, statement) = self.read_change(row)?;
        let start =
            format!("let has_held = false; for {changed} in {rows} {{ if ! ! ({when}\n) {{");
        let has_change = !statement.is_empty();
        let change_slot = if has_change {
            special_order::CHANGE.slot
        } else {
            special_order::NEWS.slot
        };
        let origin = ScriptOrigin::Row {
            when: cell(game, row, special_order::WHEN.slot),
            change: cell(game, row, change_slot),
            last_line_of_when: if when == "true" {
                0
            } else {
                start.lines().count() as u32
            },
        };
        let script = self.add_script(
            origin,
            &format!("{start}\n{statement} has_held = true; }} }} if !has_held {{ false }}"),
        );
        Ok(Some(OrderStep {
            script,
            chance: chance.or(self.chance(first)?),
            news,
            tell,
        }))
    }

    fn chance(&mut self, row: SpecialOrderId) -> Result<Option<Decimal>, Problem> {
        let game = self.game;
        let text = typed(game, row, special_order::CHANCE);
        if text.is_empty() {
            return Ok(None);
        }
        let point = |problem| game.point(problem, row, special_order::CHANCE);
        let doubt = point(
            Problem::warning("this chance is taken for 100%, which a spreadsheet holds as 1")
                .help("write 100 with no % sign, or 1% for one in a hundred"),
        );
        if text == "1" && !self.loader.problems.contains(&doubt) {
            self.loader.problems.push(doubt);
        }
        order_cells::chance(game, &game.get(row, special_order::CHANCE))
            .map(Some)
            .map_err(point)
    }

    /// A row's change as the parts of a loop: its variable, the rows that it goes through, and its statement.
    fn read_change(
        &mut self,
        row: SpecialOrderId,
    ) -> Result<(&'static str, &'static str, String), Problem> {
        let game = self.game;
        let who = game.get(row, special_order::WHO);
        let (part, table, changed, rows) = match who.as_str() {
            "place" => ("place", TableId::Places, "changed", "[place]"),
            "target" => ("target", TableId::Nations, "changed", "[target]"),
            "units" => ("units", TableId::Units, "unit", "units"),
            _ => ("nation", TableId::Nations, "changed", "[nation]"),
        };
        self.used.push(part);
        if part == "place" && !game.has_map() {
            let problem = Problem::error("this game has no places")
                .help("add a Places sheet, or write another Who");
            return Err(game.point(problem, row, special_order::WHO));
        }
        let change = typed(game, row, special_order::CHANGE);
        if change.is_empty() && game.is_blank(row, special_order::COLUMN) {
            return Ok((changed, rows, String::new()));
        }

        let column = game.get(row, special_order::COLUMN);
        let slot = match (
            column_in(game, table, &column),
            game.find::<TypeId>(&column),
        ) {
            (Ok(slot), _) => slot,
            (Err(_), Some(unit_type)) => {
                return Ok((changed, rows, self.read_levy(row, part, unit_type)?));
            }
            (Err(problem), None) => return Err(game.point(problem, row, special_order::COLUMN)),
        };
        let column = &game.table(table).slots()[slot];
        let point = |problem| game.point(problem, row, special_order::CHANGE);
        let read = CellChange::read(
            self.compiler,
            game,
            &change,
            kind_of_column(game, table, slot),
        )
        .map_err(point)?;
        self.note_names(&read.operand).map_err(point)?;
        if column.declared.is_some() && column.name == "Abilities" {
            for ability in name::split_list(order_cells::listed_items(&change)) {
                self.loader
                    .hold(&ability.into(), TableId::SpecialOrders)
                    .map_err(point)?;
            }
        }
        Ok((changed, rows, read.statement(changed, &column.name)))
    }

    /// The statement for a row whose `Column` is a unit type. It raises so many units of that type.
    fn read_levy(
        &mut self,
        row: SpecialOrderId,
        who: &str,
        unit_type: TypeId,
    ) -> Result<String, Problem> {
        let game = self.game;
        let needed = if game.has_map() { "place" } else { "nation" };
        if who != needed {
            let problem =
                Problem::error(format!("a row that raises units needs {needed} as its Who"));
            return Err(game.point(
                problem.help(format!("write {needed}")),
                row,
                special_order::WHO,
            ));
        }
        let point = |problem| game.point(problem, row, special_order::CHANGE);
        let count =
            order_cells::units_raised(self.compiler, &typed(game, row, special_order::CHANGE))
                .map_err(point)?;
        self.note_names(&count).map_err(point)?;
        let unit_type = order_cells::quoted(game.name(unit_type));
        Ok(format!(
            "raise(order.nation, {unit_type}, ({count}\n), order.place);"
        ))
    }
}
