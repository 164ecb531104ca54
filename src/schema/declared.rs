//! All that a rule set declares, as data.

use serde::Serialize;

use super::{Column, Judged, Problem, Switch, TableText, Verb};

/// A rule set's names, columns, orders and numbers: those of its campaign and of its battle, together.
#[derive(Debug)]
pub struct Declared {
    /// The value of the `Rules` setting.
    pub name: &'static str,
    /// Whose battle it has: its own name, unless the `Battles` setting gives another.
    pub battles: &'static str,
    /// The same campaign with the battle of a name, or why there is no such pair.
    pub with_battles: fn(&Declared, &str) -> Result<&'static Declared, Problem>,
    /// The format of the games that it is declared to.
    pub format: i64,
    /// What it declares to games of the format before, unless it came with this one.
    pub older: Option<&'static Declared>,
    /// One sentence on what kind of game it is.
    pub about: &'static str,
    /// For a blank game's first sheet: how to type in the forces, and a first order.
    pub first_steps: [&'static str; 2],
    /// The game that it comes from.
    pub credit: &'static str,
    /// What every report says of the part that the game's text does not give, if there is one.
    pub house_procedure: Option<&'static str>,
    pub columns: Columns,
    /// The shared columns of wars and alliances, if the rule set has them in format 1 too.
    pub always_reads: &'static [&'static str],
    /// For each column that the battle declares, its position among `columns`.
    pub battle_columns: Columns<usize>,
    /// Its own orders. One with the name of a shared order takes that order's place.
    pub verbs: &'static [Verb],
    /// Its figures, besides the shared ones.
    pub figures: &'static [Term],
    /// The limits that a script may waive, besides the shared ones.
    pub limits: &'static [Term],
    /// The house rules that turn off a limit which a GM's workbook may know nothing of.
    pub switches: &'static [Switch],
    /// Its numbers and rulings: CSV of `Rule,Value,Basis,Allowed,Meaning`.
    pub rules: &'static str,
    pub tables: &'static [TableText],
    /// Its built-in unit types: CSV with the headers of the Unit Types sheet.
    pub unit_types: &'static str,
    /// `None` is men, or units in a game whose units have no men.
    pub losses_in: Option<LossUnit>,
    /// Whether everybody may see a battle's sums, by the game's custom.
    pub public_workings: bool,
}

impl Declared {
    /// The options of its orders that are the GM's to judge, once for each order that has them.
    pub fn gms_options(&self) -> impl Iterator<Item = &'static Column> + use<> {
        let options = self.verbs.iter().flat_map(|verb| verb.options);
        options.filter(|option| option.judged != Judged::Never)
    }
}

/// What a battle's losses count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LossUnit {
    Man,
    Unit,
}

impl LossUnit {
    /// The word for one of them.
    pub fn word(self) -> &'static str {
        match self {
            Self::Man => "man",
            Self::Unit => "unit",
        }
    }
}

/// The columns that a rule set adds to the shared ones, or something about each of them.
#[derive(Debug, Clone, Copy)]
pub struct Columns<T: 'static = Column> {
    pub settings: &'static [T],
    pub nations: &'static [T],
    pub units: &'static [T],
    pub places: &'static [T],
    pub types: &'static [T],
}

impl<T> Columns<T> {
    pub const NONE: Self = Self {
        settings: &[],
        nations: &[],
        units: &[],
        places: &[],
        types: &[],
    };
}

/// A name that scripts use, and what it means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term {
    pub name: &'static str,
    pub help: &'static str,
    /// For a figure, what `figure.phase` may be. "round 1" stands for every round.
    pub phases: &'static [&'static str],
    /// For a figure, that it is only ever a whole side's, so that no unit's ability reaches it.
    pub is_for_sides: bool,
}

impl Term {
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            phases: &[],
            is_for_sides: false,
        }
    }

    pub const fn for_sides(self) -> Self {
        Self {
            is_for_sides: true,
            ..self
        }
    }

    pub const fn in_phases(self, phases: &'static [&'static str]) -> Self {
        Self { phases, ..self }
    }
}
