//! Builds the catalogue: each ability's scripts, who holds it, and how much its mistakes matter.

use super::compile::Compiler;
use super::literals::Mentions;
use crate::game::{AdjustmentId, AnyRow, Game, TableId, adjustment, own_table};
use crate::schema::{Problem, Problems, Severity, Text, name};
use crate::script::api::table_called;
use crate::script::catalogue::{Ability, Catalogue, Script, ScriptOrigin};
use crate::script::holders::{HOLDERS, names_in};
use crate::script::hook::Hook;
use crate::script::library::{self, Library, ScriptFile};
use crate::turn::{Op, When, figures, verbs, when};
use crate::workbook::Sheet;

/// A catalogue while it is being built.
pub struct CatalogueLoader<'a> {
    pub game: &'a Game,
    library: &'a Library,
    pub catalogue: Catalogue,
    pub problems: Problems,
    /// What each script spells out.
    mentions: Vec<Mentions>,
    /// What is wrong with each ability's file. How much it matters depends on whether the game uses it.
    findings: Vec<(usize, Problem)>,
}

impl<'a> CatalogueLoader<'a> {
    /// Starts with no abilities, and with the problems that the library's files have already.
    pub fn new(game: &'a Game, sheets: &[Sheet], library: &'a Library, problems: Problems) -> Self {
        let catalogue = Catalogue {
            sheet_names: sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            twins: game.twins().clone(),
            ..Catalogue::default()
        };
        Self {
            game,
            library,
            catalogue,
            problems,
            mentions: vec![],
            findings: vec![],
        }
    }

    /// The ability of this name, which is added if it is new.
    pub fn ability(&mut self, name: &str) -> usize {
        let spelling = library::unpunctuated(name);
        if let Some(&known) = self.catalogue.by_name.spelt(&spelling) {
            return known;
        }
        let index = self.catalogue.abilities.len();
        self.catalogue.by_name.insert(&spelling, index);
        self.catalogue.abilities.push(Ability {
            name: name.into(),
            ..Ability::default()
        });
        index
    }

    /// The ability of a file. Its name may lack the accents of the ability's rows, unless it has a twin.
    pub fn ability_of_file(&mut self, file: &ScriptFile, files: &[ScriptFile]) -> usize {
        let name = file.ability();
        let namesakes = files.iter().filter(|other| other.key() == file.key());
        match self.catalogue.by_name.get(&library::unpunctuated(&name)) {
            Some(&known) if namesakes.count() == 1 => known,
            _ => self.ability(&name),
        }
    }

    /// Adds a script to its ability, and gives the script's index.
    pub fn add_script(&mut self, script: Script, mentions: Mentions) -> usize {
        let ability = script.ability;
        let index = self.add_cell_script(script, mentions);
        self.catalogue.abilities[ability].scripts.push(index);
        index
    }

    /// Adds a script that no holder of its ability has, and that is only ever called by its index.
    pub fn add_cell_script(&mut self, script: Script, mentions: Mentions) -> usize {
        let index = self.catalogue.scripts.len();
        self.catalogue.scripts.push(script);
        self.mentions.push(mentions);
        index
    }

    /// Checks a file, and makes it the script of an ability.
    pub fn read_file(&mut self, compiler: &Compiler, file: ScriptFile, ability: usize) {
        let name = file.ability();
        let (script, mentions, mut problems) =
            compiler.compile(ability, ScriptOrigin::File(file.clone()), &file.source);
        let mut built_in =
            verbs(self.game.declared).flat_map(|verb| verb.also.iter().chain([&verb.name]));
        if let Some((_, function)) = script
            .hooks
            .iter()
            .find(|(hook, _)| *hook == Hook::CarryOut)
            && built_in.any(|word| name::same(word, &name))
        {
            let problem = Problem::error(format!("{name} is an order of the rules already"))
                .help("give the file another name; to change that order, use on_order");
            problems.push(script.origin.point(problem, function.line));
        }
        self.findings
            .extend(problems.into_iter().map(|problem| (ability, problem)));
        self.catalogue.abilities[ability].file = Some(file);
        self.add_script(script, mentions);
    }

    /// Looks up every name in an Abilities column.
    pub fn find_holders(&mut self) {
        let game = self.game;
        for (table, slot) in HOLDERS {
            for row in (0..game.table(table).len()).map(|index| AnyRow { table, index }) {
                for name in names_in(game.value(row, slot)) {
                    if let Err(problem) = self.hold(name, table) {
                        self.problems.push(game.point_at(problem, row, slot));
                    }
                }
            }
        }
    }

    /// Looks up the names that Adjustments will put there.
    pub fn find_adjusted_holders(&mut self) {
        let game = self.game;
        for row in game.all::<AdjustmentId>() {
            let column = name::key(&game.get(row, adjustment::COLUMN));
            let when = when(game, &game.get(row, adjustment::TURN));
            let is_past = matches!(when, Ok(When::Turn(turn)) if turn < game.turn());
            if is_past || !matches!(column.as_str(), "abilities" | "ability") {
                continue;
            }
            let typed = game.show(&game.get(row, adjustment::CHANGE));
            let names = match Op::split(&typed) {
                (Op::Set, rest) => rest,
                _ => &typed,
            };
            for name in name::split_list(names) {
                if let Err(problem) = self.hold(&name.into(), TableId::Adjustments) {
                    self.problems
                        .push(game.point(problem, row, adjustment::CHANGE));
                }
            }
        }
    }

    /// Notes that a cell of a table gives somebody an ability.
    pub fn hold(&mut self, name: &Text, table: TableId) -> Result<(), Problem> {
        let ability = self.catalogue.named(self.game, name).map_err(|problem| {
            match self.library.misnamed(name) {
                Some(file) => {
                    problem.help(format!("rename {file} to {}", library::file_name(name)))
                }
                None => problem,
            }
        })?;
        let Catalogue {
            abilities,
            scripts,
            by_cell_text,
            ..
        } = &mut self.catalogue;
        by_cell_text.entry(name.clone()).or_insert(ability);
        abilities[ability].is_held = true;
        let mut hooks = abilities[ability]
            .scripts
            .iter()
            .flat_map(|&script| &scripts[script].hooks);
        let opens_no_order =
            table == TableId::Places || table == TableId::Settings && self.game.format() < 2;
        if opens_no_order && hooks.any(|(hook, _)| *hook == Hook::CarryOut) {
            return Err(Problem::warning(format!(
                "{name} is a special order, and this cell opens it to nobody"
            ))
            .help("give it to the nations, leaders or units that may order it"));
        }
        if matches!(table, TableId::Units | TableId::Types) {
            let scripts = &self.catalogue.abilities[ability].scripts;
            return scripts
                .iter()
                .try_for_each(|&script| self.check_for_units(script));
        }
        Ok(())
    }

    /// Warns of a script that units hold, if it changes a figure that only a whole side has.
    pub fn check_for_units(&self, script: usize) -> Result<(), Problem> {
        let script = &self.catalogue.scripts[script];
        let mut of_sides = figures(self.game.declared).filter(|figure| figure.is_for_sides);
        let Some(figure) = of_sides.find(|it| script.position(Hook::Figure(it.name)).is_some())
        else {
            return Ok(());
        };
        Err(Problem::warning(format!(
            "{} changes {}, which is a whole side's figure in this game, so a unit that holds it changes nothing",
            self.catalogue.abilities[script.ability].name, figure.name
        ))
        .help("give it to a nation, a leader or a place. Its When can ask for units, as in side.units.having(\"Type\", \"Medics\").count > 0"))
    }

    /// Checks the names that the scripts spell out, now that every ability is known.
    pub fn check_mentions(&mut self) {
        let written: Vec<&Text> = self
            .mentions
            .iter()
            .flat_map(|mentions| &mentions.written)
            .collect();
        for (script, mentions) in self.catalogue.scripts.iter().zip(&self.mentions) {
            for problem in mentions.check(self.game, &self.catalogue, &script.origin, &written) {
                match script.origin {
                    ScriptOrigin::File(_) => self.findings.push((script.ability, problem)),
                    ScriptOrigin::Row { .. } => self.problems.push(problem),
                }
            }
        }
    }

    /// Marks the abilities that are held, and those that their scripts can grant, and so on.
    pub fn find_used(&mut self) {
        let abilities = &self.catalogue.abilities;
        let mut next: Vec<usize> = (0..abilities.len())
            .filter(|&ability| abilities[ability].is_held)
            .collect();
        while let Some(ability) = next.pop() {
            if !std::mem::replace(&mut self.catalogue.abilities[ability].is_used, true) {
                let scripts = self.catalogue.abilities[ability].scripts.iter();
                let granted = scripts.flat_map(|&script| &self.mentions[script].granted);
                next.extend(granted.filter_map(|name| self.catalogue.find(self.game, name)));
            }
        }
    }

    /// A mistake in a script that is used stops the turn. A draft that nobody holds yet only gets a warning.
    pub fn report_files(&mut self) {
        self.findings.sort_by_key(|(ability, _)| *ability);
        for (index, problem) in std::mem::take(&mut self.findings) {
            let ability = &mut self.catalogue.abilities[index];
            if problem.is_error() {
                ability.mistakes.push(problem.clone());
            }
            ability.is_for_other_rules = ability.file.as_ref().is_some_and(ScriptFile::is_shipped);
            if ability.is_used {
                self.problems.push(problem);
            } else if !ability.is_for_other_rules {
                let message = format!("{} (nobody holds {} yet)", problem.message, ability.name);
                self.problems.push(Problem {
                    severity: Severity::Warning,
                    message,
                    ..problem
                });
            }
        }
    }

    /// Lists the special orders and their options, and reads the GM's own sheets that scripts need.
    pub fn finish(mut self, sheets: &[Sheet]) -> (Catalogue, Problems) {
        let catalogue = &mut self.catalogue;
        for (index, (script, mentions)) in catalogue.scripts.iter().zip(&self.mentions).enumerate()
        {
            let ability = &catalogue.abilities[script.ability];
            if script.position(Hook::CarryOut).is_some()
                && ability.mistakes.is_empty()
                && ability.scripts.contains(&index)
            {
                catalogue.special_orders.push(ability.name.clone());
                let effect_hooks = script.effect_hooks.iter();
                catalogue
                    .effect_hooks
                    .extend(effect_hooks.map(|asks| (index, asks.clone())));
            }
            catalogue.options.extend(mentions.options.iter().cloned());
            if matches!(script.origin, ScriptOrigin::File(_)) {
                catalogue
                    .written_columns
                    .extend(mentions.written.iter().cloned());
            }
        }
        for sheet in sheets {
            let mut mentions = self.mentions.iter();
            if table_called(self.game, &sheet.name).is_none()
                && mentions.any(|it| it.may_read(&sheet.name))
            {
                catalogue.tables.extend(own_table(sheets, &sheet.name));
            }
        }
        (self.catalogue, self.problems)
    }
}
