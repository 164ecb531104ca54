//! The Special Orders sheet. The rows of one name make one order, and each is written out as a small script.

use super::compile::Compiler;
use super::literals::Mentions;
use super::loader::CatalogueLoader;
use super::order_cells::{self, CellChange, names_used};
use super::order_rows::{
    column_in, does_something, kind_of_column, nations_in, rows_by_name, typed,
};
use super::sheet::{cell, condition};
use crate::game::{
    Field, Game, Holder, RowId, SpecialOrderId, TableId, TypeId, Value, read, special_order,
};
use crate::schema::{Aim, Decimal, Kind, Need, Phase, Problem, Text, Verb, name};
use crate::script::catalogue::{Ability, HookFunction, Script, ScriptOrigin};
use crate::script::hook::Hook;
use crate::script::sheet_order::{OrderStep, SheetOrder};
use crate::turn::{SPECIAL, verbs};

impl CatalogueLoader<'_> {
    /// Reads every order. The script files must have been read, since a row may be about one of them.
    pub(super) fn read_order_sheet(&mut self, compiler: &Compiler) {
        for rows in rows_by_name(self.game) {
            let name = self.game.get(rows[0], special_order::NAME);
            let script_ability = self.ability_with_carry_out(&name, &rows);
            let ability = script_ability.unwrap_or_else(|| self.add_ability_apart(&name));
            let reader = SheetOrderReader {
                game: self.game,
                loader: self,
                compiler,
                rows: &rows,
                ability,
                has_script: script_ability.is_some(),
                used: vec![],
            };
            match reader.read() {
                Ok(order) => {
                    let index = self.catalogue.sheet_orders.len();
                    self.catalogue
                        .sheet_orders_by_name
                        .insert(&order.name, index);
                    self.catalogue.sheet_orders.push(order);
                }
                Err(problem) => self.problems.push(problem),
            }
        }
    }

    /// The ability of this name, if its file is a special order. Rows that do something themselves do not mean a
    /// shipped script, of which the GM may never have heard.
    fn ability_with_carry_out(&self, name: &str, rows: &[SpecialOrderId]) -> Option<usize> {
        let ability = self.catalogue.find(self.game, name)?;
        let file = self.catalogue.abilities[ability].file.as_ref()?;
        let is_meant =
            !file.is_shipped() || !rows.iter().any(|&row| does_something(self.game, row));
        // A file that has a mistake in it has no hooks, so its text is asked.
        (is_meant && file.source.contains("fn carry_out")).then_some(ability)
    }

    /// An ability that no cell can name. So the order `Drill` may give units the ability `Drill`.
    fn add_ability_apart(&mut self, name: &Text) -> usize {
        self.catalogue.abilities.push(Ability {
            name: name.clone(),
            ..Ability::default()
        });
        self.catalogue.abilities.len() - 1
    }
}

/// Reads the rows of one order.
struct SheetOrderReader<'a, 'g> {
    loader: &'a mut CatalogueLoader<'g>,
    game: &'g Game,
    compiler: &'a Compiler<'a>,
    rows: &'a [SpecialOrderId],
    ability: usize,
    has_script: bool,
    /// The parts of an order that the cells so far have used.
    used: Vec<&'static str>,
}

impl SheetOrderReader<'_, '_> {
    fn read(mut self) -> Result<SheetOrder, Problem> {
        let game = self.game;
        let first = self.rows[0];
        self.check_name()?;
        self.check_for_error_values()?;
        self.open_to_nations()?;
        let condition = self.read_condition(first)?;
        let (cost, fixed_cost) = self.read_cost()?;
        let mut steps = vec![];
        for &row in self.rows {
            steps.extend(self.read_step(row)?);
        }
        let turns_row = self.row_with(special_order::TURNS)?;
        if let Some(row) = turns_row.filter(|_| self.has_script && steps.is_empty()) {
            let problem =
                Problem::error("Turns does not delay a script, which runs when the order is given")
                    .help("clear this cell, and let the script wait with set_effect");
            return Err(game.point(problem, row, special_order::TURNS));
        }
        if steps.is_empty() && cost.is_none() && !self.has_script {
            self.warn_that_it_does_nothing();
        }
        let help = self
            .rows
            .iter()
            .map(|&row| game.get(row, special_order::HELP));
        Ok(SheetOrder {
            name: self.loader.catalogue.abilities[self.ability].name.clone(),
            verb: self.verb(),
            ability: self.ability,
            has_script: self.has_script,
            reads_count: self.used.contains(&"count"),
            condition,
            cost,
            fixed_cost,
            turns: game.get(turns_row.unwrap_or(first), special_order::TURNS),
            help: help
                .into_iter()
                .find(|help| !help.is_empty())
                .unwrap_or_default(),
            steps,
        })
    }

    fn check_name(&self) -> Result<(), Problem> {
        let name = self.game.get(self.rows[0], special_order::NAME);
        let mut built_in =
            verbs(self.game.declared).flat_map(|verb| verb.also.iter().chain([&verb.name]));
        if !built_in.any(|word| name::same(word, self.game.unalias(&name))) {
            return Ok(());
        }
        let problem = Problem::error(format!("{name} is an order of the rules already"))
            .help("give yours another name");
        Err(self.game.point(problem, self.rows[0], special_order::NAME))
    }

    /// A spreadsheet takes `+count` for a formula, and shows an error in its place.
    fn check_for_error_values(&self) -> Result<(), Problem> {
        use special_order::{CHANCE, CHANGE, COST, WHEN};
        for &row in self.rows {
            for field in [COST, WHEN, CHANGE, CHANCE] {
                if let Err(problem) = read::value(self.game, &self.game.get(row, field), Kind::Text)
                {
                    let help = "if it starts with +, - or =, type an apostrophe first, so that it stays text";
                    return Err(self.game.point(problem.help(help), row, field));
                }
            }
        }
        Ok(())
    }

    fn warn_that_it_does_nothing(&mut self) {
        let name = self.game.get(self.rows[0], special_order::NAME);
        let abilities = self.loader.catalogue.abilities.iter();
        let with_files = abilities.filter(|ability| ability.file.is_some());
        let hint = name::did_you_mean(&name, with_files.map(|ability| ability.name.as_str()));
        let warning = Problem::warning(format!(
            "{name} does nothing, and no script of that name has a carry_out"
        ))
        .help(hint.unwrap_or_else(|| "fill in its Who, Column and Change".into()));
        self.loader
            .problems
            .push(self.game.point(warning, self.rows[0], special_order::NAME));
    }

    /// The row that fills in a cell which is about the whole order. Other rows may only repeat it.
    fn row_with<T>(
        &self,
        field: Field<SpecialOrderId, T>,
    ) -> Result<Option<SpecialOrderId>, Problem> {
        let game = self.game;
        let slot = field.slot;
        let is_filled = |row: &SpecialOrderId| {
            let cell = &game.table(TableId::SpecialOrders).row(row.index())[slot];
            read::value(game, cell, Kind::Text) != Ok(Value::Blank)
        };
        let mut filled = self.rows.iter().copied().filter(is_filled);
        let Some(first) = filled.next() else {
            return Ok(None);
        };
        let said = game.show(game.value(first.any(), slot));
        let Some(other) =
            filled.find(|row| !name::same(&game.show(game.value(row.any(), slot)), &said))
        else {
            return Ok(Some(first));
        };
        let column = special_order::COLUMNS[slot].name;
        let problem = Problem::error(format!(
            "an order has one {column}, and an earlier row of this one says {said}"
        ))
        .help("clear this cell, or give this row a name of its own");
        Err(game.point_at(problem, other.any(), slot))
    }

    /// Gives the order's ability to each nation that `Open to` names.
    fn open_to_nations(&mut self) -> Result<(), Problem> {
        let game = self.game;
        let row = self
            .row_with(special_order::OPEN_TO)?
            .unwrap_or(self.rows[0]);
        let nations = nations_in(
            game,
            &game.get(row, special_order::OPEN_TO),
            self.has_script,
        )
        .map_err(|problem| game.point(problem, row, special_order::OPEN_TO))?;
        let origin = ScriptOrigin::of_cell(cell(game, self.rows[0], special_order::NAME.slot));
        let mut opener = Script {
            has_who: true,
            options: Some(vec![]),
            ..Script::empty(self.ability, origin)
        };
        // This hook is never called. It only makes the ability an order.
        if !self.has_script {
            let name = Hook::CarryOut.name().into();
            opener
                .hooks
                .push((Hook::CarryOut, HookFunction { name, line: 1 }));
        }
        let opener = self.loader.add_script(opener, Mentions::default());
        let catalogue = &mut self.loader.catalogue;
        catalogue.abilities[self.ability].is_held = true;
        for nation in nations {
            catalogue
                .grants
                .entry(Holder::Nation(nation))
                .or_default()
                .push(opener);
        }
        Ok(())
    }

    /// The code for a row's `When`.
    fn when(&mut self, row: SpecialOrderId) -> Result<String, Problem> {
        let code = condition(self.compiler, &typed(self.game, row, special_order::WHEN));
        code.and_then(|code| self.note_names(&code).map(|()| code))
            .map_err(|problem| self.game.point(problem, row, special_order::WHEN))
    }

    fn note_names(&mut self, code: &str) -> Result<(), Problem> {
        let used = names_used(self.compiler, code)?;
        self.used.extend(used);
        Ok(())
    }

    fn read_condition(&mut self, row: SpecialOrderId) -> Result<Option<usize>, Problem> {
        let when = self.when(row)?;
        let origin = ScriptOrigin::of_cell(cell(self.game, row, special_order::WHEN.slot));
        Ok((when != "true").then(|| self.add_script(origin, &format!("! ! ({when}\n)"))))
    }

    fn read_cost(&mut self) -> Result<(Option<usize>, Option<Decimal>), Problem> {
        let game = self.game;
        let Some(row) = self.row_with(special_order::COST)? else {
            return Ok((None, None));
        };
        let point = |problem| game.point(problem, row, special_order::COST);
        let (code, fixed) =
            order_cells::cost(self.compiler, game, &game.get(row, special_order::COST))
                .map_err(point)?;
        self.note_names(&code).map_err(point)?;
        let origin = ScriptOrigin::of_cell(cell(game, row, special_order::COST.slot));
        Ok((
            Some(self.add_script(origin, &format!("max(0, 0 + ({code}\n))"))),
            fixed,
        ))
    }

    /// What a row does, if it does anything.
    fn read_step(&mut self, row: SpecialOrderId) -> Result<Option<OrderStep>, Problem> {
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

    /// Checks the code of a cell or a row. It is no hook of the ability, so only its order ever calls it.
    fn add_script(&mut self, origin: ScriptOrigin, code: &str) -> usize {
        let code = order_cells::script(&self.used, code);
        let (script, mentions, problems) = self.compiler.compile(self.ability, origin, &code);
        self.loader.problems.extend(problems);
        self.loader.add_cell_script(script, mentions)
    }

    /// The columns that a player must fill in. A script may read any of the others.
    fn verb(&self) -> Verb {
        let mut verb = if self.has_script {
            SPECIAL
        } else {
            Verb::new("", Phase::Fight, "")
        };
        for &part in &self.used {
            verb = match part {
                "place" => verb.place(Need::Required),
                "target" => verb.target(Need::Required, Aim::Nation),
                "units" => verb.units(Need::Required).count(Need::Optional),
                "count" => verb.count(Need::Optional),
                _ => verb,
            };
        }
        verb
    }
}
