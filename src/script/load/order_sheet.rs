//! The Special Orders sheet. The rows of one name make one order, and each is written out as a small script.

use super::compile::Compiler;
use super::literals::Mentions;
use super::loader::CatalogueLoader;
use super::order_cells::{self, names_used};
use super::order_rows::{does_something, nations_in, rows_by_name, typed};
use super::sheet::{cell, condition};
use crate::game::{
    Field, Game, Holder, RowId, SpecialOrderId, TableId, Value, read, special_order,
};
use crate::schema::{Aim, Decimal, Kind, Need, Phase, Problem, Text, Verb, name};
use crate::script::catalogue::{Ability, HookFunction, Script, ScriptOrigin};
use crate::script::hook::Hook;
use crate::script::sheet_order::SheetOrder;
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
pub struct SheetOrderReader<'a, 'g> {
    pub loader: &'a mut CatalogueLoader<'g>,
    pub game: &'g Game,
    pub compiler: &'a Compiler<'a>,
    pub rows: &'a [SpecialOrderId],
    ability: usize,
    has_script: bool,
    /// The parts of an order that the cells so far have used.
    pub used: Vec<&'static str>,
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
    pub(super) fn when(&mut self, row: SpecialOrderId) -> Result<String, Problem> {
        let code = condition(self.compiler, &typed(self.game, row, special_order::WHEN));
        code.and_then(|code| self.note_names(&code).map(|()| code))
            .map_err(|problem| self.game.point(problem, row, special_order::WHEN))
    }

    pub(super) fn note_names(&mut self, code: &str) -> Result<(), Problem> {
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

    /// Checks the code of a cell or a row. It is no hook of the ability, so only its order ever calls it.
    pub(super) fn add_script(&mut self, origin: ScriptOrigin, code: &str) -> usize {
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
