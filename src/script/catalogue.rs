//! Every ability that a game can use, as it is once it has been checked.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;

use super::library::{self, File};
use crate::game::{
    AnyRow, Game, Holder, OwnTable, RowId, Settings, TableId, Value, leader, nation, place,
    setting, unit,
};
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
    /// The scripts of the rows of the Abilities sheet whose `Who` is each holder.
    pub grants: HashMap<Holder, Vec<usize>>,
    pub special_orders: Vec<Text>,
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
    pub file: Option<File>,
    /// Its rows of the sheet, then its file.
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
    pub ability: usize,
    pub origin: Origin,
    /// What Rhai is given. Its lines are the origin's.
    pub code: String,
    pub hooks: Vec<(Hook, HookFunction)>,
    /// The lines of each `loop`, `while` and `for`, outermost first.
    pub loops: Vec<RangeInclusive<u32>>,
    /// It reads its holder's `Count`, and so is called once for a row, not once for each of the row's units.
    pub takes_whole_rows: bool,
    /// The options that it asks its order for, if all are spelt out.
    pub options: Option<Vec<Text>>,
    /// The row has a `Who`.
    pub is_for_some: bool,
    /// The only turn in which the row counts.
    pub turn: Option<i64>,
}

/// A function of a script, and the line on which it starts.
#[derive(Debug)]
pub struct HookFunction {
    pub name: Text,
    pub line: u32,
}

/// Where the lines of a script were written.
#[derive(Debug, Clone)]
pub enum Origin {
    File(File),
    /// The `When` cell gives the lines up to `last_line_of_when`, and `Change` the rest.
    Row {
        when: Cell,
        change: Cell,
        last_line_of_when: u32,
    },
}

/// A cell of the Abilities sheet.
#[derive(Debug, Clone)]
pub struct Cell {
    pub source: Source,
    pub text: Arc<str>,
}

/// A moment at which a script is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hook {
    #[default]
    TurnStart,
    TurnEnd,
    OnOrder,
    CarryOut,
    BeforeBattle,
    ResolveBattle,
    AfterBattle,
    Figure(&'static str),
    EnemyFigure(&'static str),
}

impl Catalogue {
    /// The ability that a cell means by this name.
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
            let near = name::nearest(typed, self.abilities.iter().map(|ability| ability.name.as_str()));
            let near = near.and_then(|near| self.abilities.iter().find(|ability| ability.name == near));
            Problem::error(format!("no ability is called \"{typed}\"")).help(match near {
                Some(Ability { name, file: Some(file), .. }) => {
                    format!("did you mean \"{name}\" ({})?", file.name)
                }
                Some(Ability { name, .. }) => format!("did you mean \"{name}\"?"),
                None => format!(
                    "give it a row of the Abilities sheet, or a script called {} in the game's scripts folder",
                    library::file_name(typed)
                ),
            })
        })
    }
}

impl Script {
    /// The place of a hook in [`Script::hooks`].
    pub fn position(&self, hook: Hook) -> Option<usize> {
        self.hooks.iter().position(|(own, _)| *own == hook)
    }
}

impl Origin {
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
    pub fn point(&self, problem: Problem, line: u32) -> Problem {
        let quote = match self {
            Self::File(file) => file
                .source
                .lines()
                .nth(line.saturating_sub(1) as usize)
                .unwrap_or_default(),
            Self::Row {
                when,
                last_line_of_when,
                ..
            } if line <= *last_line_of_when => &when.text,
            Self::Row { change, .. } => &change.text,
        };
        let quote = quote
            .trim()
            .chars()
            .take(200)
            .map(|c| if c.is_control() { ' ' } else { c });
        let source_line = Some(quote.collect::<String>()).filter(|quote| !quote.is_empty());
        let help = problem
            .help
            .or_else(|| Some("look at each name and value in this line".into()));
        let problem = Problem { help, ..problem };
        match self.source(line) {
            Source::Game => Problem {
                source_line,
                ..problem.at(TableId::Abilities.name())
            },
            source => Problem {
                source_line,
                ..problem.at(source)
            },
        }
    }
}

impl Hook {
    /// The hooks that every rule set has.
    pub const FIXED: [Self; 7] = [
        Self::TurnStart,
        Self::TurnEnd,
        Self::OnOrder,
        Self::CarryOut,
        Self::BeforeBattle,
        Self::ResolveBattle,
        Self::AfterBattle,
    ];

    /// The name that its function has in a script.
    pub fn name(self) -> String {
        let word = |figure: &str| {
            figure
                .replace(|c: char| !c.is_alphanumeric(), "_")
                .to_lowercase()
        };
        match self {
            Self::TurnStart => "turn_start".into(),
            Self::TurnEnd => "turn_end".into(),
            Self::OnOrder => "on_order".into(),
            Self::CarryOut => "carry_out".into(),
            Self::BeforeBattle => "before_battle".into(),
            Self::ResolveBattle => "resolve_battle".into(),
            Self::AfterBattle => "after_battle".into(),
            Self::Figure(figure) => format!("on_{}", word(figure)),
            Self::EnemyFigure(figure) => format!("on_enemy_{}", word(figure)),
        }
    }

    /// What its function is given after `me`.
    pub fn subject(self) -> Option<&'static str> {
        match self {
            Self::TurnStart | Self::TurnEnd => None,
            Self::OnOrder | Self::CarryOut => Some("order"),
            Self::BeforeBattle | Self::ResolveBattle | Self::AfterBattle => Some("battle"),
            Self::Figure(_) | Self::EnemyFigure(_) => Some("figure"),
        }
    }

    pub fn is_for_a_figure(self) -> bool {
        matches!(self, Self::Figure(_) | Self::EnemyFigure(_))
    }
}

/// The tables whose rows can hold abilities, from the widest to the narrowest, each with its Abilities column.
pub const HOLDERS: [(TableId, usize); 5] = [
    (TableId::Settings, setting::ABILITIES.slot),
    (TableId::Places, place::ABILITIES.slot),
    (TableId::Nations, nation::ABILITIES.slot),
    (TableId::Leaders, leader::ABILITIES.slot),
    (TableId::Units, unit::ABILITIES.slot),
];

/// A holder's row, and the column of its abilities.
pub fn abilities_cell(holder: Holder) -> (AnyRow, usize) {
    match holder {
        Holder::Game => (Settings.any(), setting::ABILITIES.slot),
        Holder::Place(place) => (place.any(), place::ABILITIES.slot),
        Holder::Nation(nation) => (nation.any(), nation::ABILITIES.slot),
        Holder::Leader(leader) => (leader.any(), leader::ABILITIES.slot),
        Holder::Unit(unit) => (unit.any(), unit::ABILITIES.slot),
    }
}

/// Every row that can hold an ability.
pub fn all_holders(game: &Game) -> impl Iterator<Item = Holder> {
    let rows =
        |table: TableId| (0..game.table(table).len()).map(move |index| AnyRow { table, index });
    HOLDERS
        .into_iter()
        .flat_map(move |(table, _)| rows(table))
        .filter_map(holder_at)
}

/// A row as a holder, if it can be one.
pub fn holder_at(row: AnyRow) -> Option<Holder> {
    match row.table {
        TableId::Settings => Some(Holder::Game),
        TableId::Places => row.to().map(Holder::Place),
        TableId::Nations => row.to().map(Holder::Nation),
        TableId::Leaders => row.to().map(Holder::Leader),
        TableId::Units => row.to().map(Holder::Unit),
        _ => None,
    }
}

/// The names in a cell that is a list.
pub fn names_in(list: &Value) -> impl Iterator<Item = &Text> {
    list.items().iter().filter_map(|item| {
        if let Value::Text(name) = item {
            Some(name)
        } else {
            None
        }
    })
}
