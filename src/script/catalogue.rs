//! Every ability that a game can use, as it is once it has been checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use super::hook::Hook;
use super::library::{self, ScriptFile};
use super::sheet_order::SheetOrder;
use crate::game::{Game, Holder, OwnTable, TableId};
use crate::schema::name::{NameIndex, Twins};
use crate::schema::{Problem, Problems, Source, Text, name};

/// A game's abilities and their scripts.
#[derive(Debug, Default)]
pub struct Catalogue {
    pub abilities: Vec<Ability>,
    pub scripts: Vec<Script>,
    /// Abilities by their names with no punctuation.
    pub by_name: NameIndex<usize>,
    /// Abilities by just what the workbook's cells say, since those are looked up for every figure.
    pub by_cell_text: HashMap<Text, usize>,
    /// The game's names for which accents count.
    pub twins: Twins,
    /// For each holder, the scripts of those rows of the Abilities sheet that name it under `Who`.
    pub grants: HashMap<Holder, Vec<usize>>,
    /// The names of the abilities that players can give as orders.
    pub special_orders: Vec<Text>,
    pub sheet_orders: Vec<SheetOrder>,
    pub sheet_orders_by_name: NameIndex<usize>,
    /// The hooks that are called for whoever has some effect, each after the index of its script.
    pub effect_hooks: Vec<(usize, EffectHook)>,
    /// The script of each `Put` of the Calculator sheet.
    pub puts: Vec<usize>,
    /// The columns that script files write, and so may make.
    pub written_columns: Vec<Text>,
    /// The options that scripts ask any order for.
    pub options: Vec<Text>,
    /// The GM's own sheets that scripts may read.
    pub tables: Vec<OwnTable>,
    pub sheet_names: Vec<Text>,
}

/// What a name in an Abilities column stands for.
#[derive(Debug, Default)]
pub struct Ability {
    pub name: Text,
    pub file: Option<ScriptFile>,
    /// The indices of its scripts: its rows of the sheet, then its file.
    pub scripts: Vec<usize>,
    /// The workbook gives it to somebody.
    pub is_held: bool,
    /// It is held, or a script that is in use can grant it.
    pub is_used: bool,
    /// It is a shipped script that names something which this rule set lacks.
    pub is_for_other_rules: bool,
    /// What is wrong with its file, if nobody holds it. A script that grants it then fails.
    pub mistakes: Problems,
}

/// A file, or a row of the Abilities sheet, that Rhai can run.
#[derive(Debug)]
pub struct Script {
    /// The index of its ability.
    pub ability: usize,
    pub origin: ScriptOrigin,
    /// What Rhai is given. Its lines are the origin's.
    pub code: String,
    pub hooks: Vec<(Hook, HookFunction)>,
    pub effect_hooks: Vec<EffectHook>,
    /// The lines of each `loop`, `while` and `for`, outermost first.
    pub loops: Vec<RangeInclusive<u32>>,
    /// It reads its holder's `Count`, and so is called once for a row, not once for each of the row's units.
    pub takes_whole_rows: bool,
    /// The options that it asks its order for. `None` if it works out the name of any.
    pub options: Option<Vec<Text>>,
    /// It is a row of the Abilities sheet, and its `Who` is filled in.
    pub has_who: bool,
    /// The only turn in which the row counts.
    pub turn: Option<i64>,
}

/// The function that a script has for a hook, and the line on which it starts.
#[derive(Debug)]
pub struct HookFunction {
    pub name: Text,
    pub line: u32,
}

/// A hook of a special order's script that asks for an effect which the script gives. Whoever has that effect need
/// not hold the ability.
#[derive(Debug, Clone)]
pub struct EffectHook {
    pub hook: Hook,
    pub effect: Text,
    /// It asks about the nation of its figure or order, and not about `me`.
    pub is_about_nation: bool,
}

/// Where the lines of a script were written.
#[derive(Debug, Clone)]
pub enum ScriptOrigin {
    File(ScriptFile),
    /// The `When` cell gives the lines up to `last_line_of_when`, and `Change` the rest.
    Row {
        when: AbilityCell,
        change: AbilityCell,
        last_line_of_when: u32,
    },
}

/// A cell of the Abilities or Special Orders sheet.
#[derive(Debug, Clone)]
pub struct AbilityCell {
    pub source: Source,
    pub text: Arc<str>,
}

impl Catalogue {
    /// The index of the ability that a cell means by this name.
    pub fn find(&self, game: &Game, typed: &str) -> Option<usize> {
        let by_key = |name: &str| self.by_name.get(&library::unpunctuated(name));
        self.by_cell_text
            .get(typed)
            .or_else(|| by_key(typed))
            .or_else(|| by_key(game.unalias(typed)))
            .copied()
    }

    /// As [`Catalogue::find`], but says what is wrong and how to mend it.
    pub fn named(&self, game: &Game, typed: &str) -> Result<usize, Problem> {
        self.find(game, typed).ok_or_else(|| {
            Problem::error(format!("no ability is called \"{typed}\"")).help(self.hint(typed))
        })
    }

    /// The nearest ability to an unknown name, or else how to make one of that name.
    fn hint(&self, typed: &str) -> String {
        let names = self.abilities.iter().map(|ability| ability.name.as_str());
        let near = name::nearest(typed, names);
        let mut abilities = self.abilities.iter();
        let Some(ability) = abilities.find(|ability| Some(ability.name.as_str()) == near) else {
            return format!(
                "give it a row of the Abilities sheet, or a script called {} in the game's scripts folder",
                library::file_name(typed)
            );
        };
        match &ability.file {
            Some(file) => format!("did you mean \"{}\" ({})?", ability.name, file.name),
            None => format!("did you mean \"{}\"?", ability.name),
        }
    }

    /// The rows that the Special Orders sheet has for an order.
    pub fn sheet_order(&self, name: &str) -> Option<&SheetOrder> {
        let index = self.sheet_orders_by_name.get(name)?;
        Some(&self.sheet_orders[*index])
    }

    /// The ability that a script belongs to.
    pub fn ability_of(&self, script: usize) -> &Ability {
        &self.abilities[self.scripts[script].ability]
    }
}

impl Script {
    /// A script that does nothing yet.
    pub fn empty(ability: usize, origin: ScriptOrigin) -> Self {
        Self {
            ability,
            origin,
            code: String::new(),
            hooks: vec![],
            effect_hooks: vec![],
            loops: vec![],
            takes_whole_rows: false,
            options: None,
            has_who: false,
            turn: None,
        }
    }

    /// The place of a hook in [`Script::hooks`].
    pub fn position(&self, hook: Hook) -> Option<usize> {
        self.hooks.iter().position(|(own, _)| *own == hook)
    }

    /// Whether it counts in the turn that the game is at.
    pub fn is_due(&self, game: &Game) -> bool {
        self.turn.is_none_or(|turn| turn == game.turn())
    }
}

impl ScriptOrigin {
    /// The origin of a script that is made of one cell.
    pub fn of_cell(cell: AbilityCell) -> Self {
        Self::Row {
            when: cell.clone(),
            change: cell,
            last_line_of_when: 0,
        }
    }

    /// A line, as workings and the list of changes cite it.
    pub fn source(&self, line: u32) -> Source {
        match self {
            Self::File(file) => Source::Script {
                file: file.name.clone(),
                line,
            },
            Self::Row {
                when,
                last_line_of_when,
                ..
            } if line <= *last_line_of_when => when.source.clone(),
            Self::Row { change, .. } => change.source.clone(),
        }
    }

    /// Points a problem at a line, and quotes it.
    pub fn point(&self, mut problem: Problem, line: u32) -> Problem {
        const LONGEST_QUOTE: usize = 200;
        let letters = self.text_at(line).trim().chars().take(LONGEST_QUOTE);
        let quote: String = letters
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        problem.source_line = (!quote.is_empty()).then_some(quote);
        if problem.help.is_none() {
            problem = problem.help("look at each name and value in this line");
        }
        match self.source(line) {
            // The row has no cell in the workbook.
            Source::Game => problem.at(TableId::Abilities.name()),
            source => problem.at(source),
        }
    }

    /// What the GM wrote for a line: that line of the file, or the whole cell.
    fn text_at(&self, line: u32) -> &str {
        match self {
            Self::File(file) => {
                let index = line.saturating_sub(1) as usize;
                file.source.lines().nth(index).unwrap_or("")
            }
            Self::Row {
                when,
                last_line_of_when,
                ..
            } if line <= *last_line_of_when => &when.text,
            Self::Row { change, .. } => &change.text,
        }
    }
}
