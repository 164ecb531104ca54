//! A column, declared once for the reader, the messages, the templates and the reference pages.

use super::name;
use super::number::LARGEST;

/// A column of a sheet, a setting of the Game sheet, or an option of an order.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Column {
    pub name: &'static str,
    /// Other headers that mean the same.
    pub also: &'static [&'static str],
    pub kind: Kind,
    /// One or two sentences for the GM.
    pub help: &'static str,
    pub blank: Blank,
    pub written: Written,
    /// For an option: whether a player may give it.
    pub judged: Judged,
    /// The first format that has it.
    pub since: i64,
}

/// Whether somebody must judge that an option of an order holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judged {
    /// It is the player's own choice, or the rules can check it.
    Never,
    /// In a player's submission it counts only once the GM has allowed it.
    ByGm,
    /// As `ByGm`, but only in an order that names a place of the map, whose facts it would overrule.
    ByGmAtAPlace,
}

/// What a cell may hold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    /// Texts, separated by commas or semicolons.
    List,
    /// A number from the first bound to the second.
    Number(i64, i64),
    Whole(i64, i64),
    /// Yes or no.
    Flag,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The name of a row in the rule table of this name, to which the GM may add.
    Entry(&'static str),
    Entries(&'static str),
    /// A number within the `level` column of the rule table of this name. A row's name stands for its level.
    Level(&'static str),
    Nation,
    Nations,
    Place,
    Places,
    /// A unit type.
    Type,
    /// A date and time, kept as text: `2026-01-31T21:00:00`.
    Date,
    /// Whatever was typed, to be judged later: an order's cells, and the GM's own columns.
    Any,
}

impl Kind {
    pub const NUMBER: Self = Self::Number(-LARGEST, LARGEST);
    /// A number that is not below 0.
    pub const AMOUNT: Self = Self::Number(0, LARGEST);
    /// A number of people.
    pub const PEOPLE: Self = Self::Number(0, 1_000_000_000_000_000);
    /// The men of one unit.
    pub const MEN: Self = Self::Whole(0, 100_000_000);
    /// The like units of one row.
    pub const COUNT: Self = Self::Whole(0, 1_000_000);
    pub const TURN: Self = Self::Whole(0, 1_000_000);
    pub const YEAR: Self = Self::Whole(-1_000_000, 1_000_000);
}

/// What an empty cell means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Blank {
    Nothing,
    /// A mistake in the game.
    Required,
    /// The same as typing this.
    Is(&'static str),
    /// The value of the house rule of this name.
    Rule(&'static str),
}

/// Whether the turn writes a column. One that it writes may hold no formula, except a plain sum of numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Written {
    Never,
    /// The turn only fills in a blank, or hardly ever changes it. So a formula is allowed, until a turn must change
    /// that cell.
    Rarely,
    /// The turn writes it, and adds the column to the sheet when it first needs it.
    Yes,
    /// The turn writes it only if the GM has made the column.
    IfPresent,
}

impl Column {
    /// Stands in for a column that a game's format does not have, so that the others keep their slots. Nothing
    /// names it, and it is always blank.
    pub const ABSENT: Self = Self::new("", Kind::Any, "");

    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            name,
            also: &[],
            kind,
            help,
            blank: Blank::Nothing,
            written: Written::Never,
            judged: Judged::Never,
            since: 1,
        }
    }

    /// Leaves its names to the GM in games of an older format.
    pub const fn since(self, since: i64) -> Self {
        Self { since, ..self }
    }

    pub fn is_absent(&self) -> bool {
        self.name.is_empty()
    }

    /// Gives it other headers that mean the same.
    pub const fn also(self, also: &'static [&'static str]) -> Self {
        Self { also, ..self }
    }

    pub const fn required(self) -> Self {
        Self {
            blank: Blank::Required,
            ..self
        }
    }

    /// Makes an empty cell mean the same as this text.
    pub const fn blank_is(self, text: &'static str) -> Self {
        Self {
            blank: Blank::Is(text),
            ..self
        }
    }

    /// Makes an empty cell mean the value of this house rule.
    pub const fn blank_is_rule(self, rule: &'static str) -> Self {
        Self {
            blank: Blank::Rule(rule),
            ..self
        }
    }

    pub const fn written(self) -> Self {
        Self {
            written: Written::Yes,
            ..self
        }
    }

    pub const fn written_rarely(self) -> Self {
        Self {
            written: Written::Rarely,
            ..self
        }
    }

    pub const fn written_if_present(self) -> Self {
        Self {
            written: Written::IfPresent,
            ..self
        }
    }

    pub const fn judged(self, judged: Judged) -> Self {
        Self { judged, ..self }
    }

    /// Its help, which for an option goes on to say whether the GM must allow it.
    pub fn explained(&self) -> String {
        let condition = match self.judged {
            Judged::Never => "",
            Judged::ByGm => " From a player, it counts only if the GM allows it.",
            Judged::ByGmAtAPlace => {
                " From a player who names a Place on the map, it counts only if the GM allows it."
            }
        };
        format!("{}{condition}", self.help)
    }

    /// Its name, then its other names.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.also.iter().copied())
    }

    /// Whether a word is one of its names.
    pub fn is_called(&self, word: &str) -> bool {
        self.names().any(|known| name::same(known, word))
    }
}
