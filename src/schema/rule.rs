//! One number or ruling of a rule set.

use std::fmt;
use std::sync::Arc;

use super::number::{self, show};
use super::{Address, Decimal, Text, name};

/// A number or ruling, which a row of House Rules may change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    /// Its name in House Rules: `fortified`, or for a cell of a table `terrain: hills: attacker cap`.
    pub name: Text,
    /// What a working calls it: its name, or for a cell of a table its row's.
    pub label: Text,
    pub value: RuleValue,
    pub allowed: Allowed,
    pub basis: Basis,
    pub meaning: Text,
    /// [`Source::Rule`], or the cell of the house rule that changed it.
    pub source: Source,
}

/// The value of a rule.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum RuleValue {
    /// A cell of a table that gives nothing.
    #[default]
    Blank,
    Number(Decimal),
    Flag(bool),
    Text(Text),
}

/// What a house rule may set a rule to.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Allowed {
    Number(Decimal, Decimal),
    Whole(i64, i64),
    Flag,
    Choice(Vec<Text>),
    /// A row of the table of this name.
    Entry(Text),
    /// A list of rows of the table of this name.
    Entries(Text),
    #[default]
    Text,
}

/// Where a rule comes from: the game's own text, or us.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
    /// The game's own rule text gives it.
    #[default]
    Text,
    /// The text is silent or unclear, and this is our choice.
    Ruling,
    /// Part of a procedure that the text does not have.
    HouseProcedure,
}

/// Where a line of a figure came from.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Source {
    /// The state of the game, or a step of the rules that has no number of its own.
    #[default]
    Game,
    /// The rule of this name, as built in.
    Rule(Text, Basis),
    /// A cell: a house rule, an ability, a unit type or a fact.
    Cell(Arc<Address>),
    Script {
        file: Text,
        line: u32,
    },
    Dice,
}

impl Rule {
    /// Its number, or 0 if it has none.
    pub fn number(&self) -> Decimal {
        match self.value {
            RuleValue::Number(number) => number,
            _ => Decimal::ZERO,
        }
    }

    pub fn whole(&self) -> i64 {
        number::whole(self.number())
    }

    pub fn is_on(&self) -> bool {
        self.value == RuleValue::Flag(true)
    }

    pub fn is_blank(&self) -> bool {
        self.value == RuleValue::Blank
    }

    pub fn text(&self) -> &str {
        match &self.value {
            RuleValue::Text(text) => text,
            _ => "",
        }
    }

    /// Whether its value is a list that has `item`.
    pub fn lists(&self, item: &str) -> bool {
        name::split_list(self.text()).any(|listed| name::same(listed, item))
    }
}

impl RuleValue {
    /// Reads a value of a rule set's own CSV.
    pub(super) fn built_in(text: &str) -> Self {
        match text {
            "" => Self::Blank,
            "yes" | "no" => Self::Flag(text == "yes"),
            _ => text
                .parse()
                .map_or_else(|_| Self::Text(text.into()), Self::Number),
        }
    }
}

impl Allowed {
    /// No rule's number is larger, unless it says so itself.
    const BOUND: i64 = 1_000_000_000;

    /// ` from 0 to 100`, without any end that is only [`Allowed::BOUND`].
    fn range(least: Decimal, most: Decimal) -> String {
        let has_least = least > (-Self::BOUND).into();
        let has_most = most < Self::BOUND.into();
        match (has_least, has_most) {
            (true, true) => format!(" from {} to {}", show(least), show(most)),
            (true, false) => format!(" from {}", show(least)),
            (false, true) => format!(" up to {}", show(most)),
            (false, false) => String::new(),
        }
    }

    /// Reads `0..100`, `whole 1..`, `a|b`, `one of TABLE`, `list of TABLE` or `text`. With none of
    /// these, a rule allows any value of the kind of `example`.
    pub(super) fn built_in(text: &str, example: &RuleValue) -> Self {
        if let Some((least, most)) = text.trim_start_matches("whole ").split_once("..") {
            let least = least.parse().unwrap_or(Decimal::from(-Self::BOUND));
            let most = most.parse().unwrap_or(Decimal::from(Self::BOUND));
            if text.starts_with("whole ") {
                return Self::Whole(number::whole(least), number::whole(most));
            }
            return Self::Number(least, most);
        }
        match (text.split_once(" of "), example) {
            (Some(("one", table)), _) => Self::Entry(table.into()),
            (Some(("list", table)), _) => Self::Entries(table.into()),
            _ if text.contains('|') => Self::Choice(text.split('|').map(Text::from).collect()),
            _ if text == "text" => Self::Text,
            (_, RuleValue::Flag(_)) => Self::Flag,
            (_, RuleValue::Text(_)) => Self::Text,
            _ => Self::Number((-Self::BOUND).into(), Self::BOUND.into()),
        }
    }
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Number(number) => number.normalize().fmt(f),
            Self::Flag(on) => f.write_str(if *on { "yes" } else { "no" }),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(least, most) => write!(f, "a number{}", Self::range(*least, *most)),
            Self::Whole(least, most) => write!(
                f,
                "a whole number{}",
                Self::range((*least).into(), (*most).into())
            ),
            Self::Flag => f.write_str("yes or no"),
            Self::Choice(words) => f.write_str(&name::join(words, "or")),
            Self::Entry(table) => write!(f, "a row of the {table} table"),
            Self::Entries(table) => write!(f, "a list of rows of the {table} table"),
            Self::Text => f.write_str("text"),
        }
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "rule text",
            Self::Ruling => "ruling",
            Self::HouseProcedure => "house procedure",
        })
    }
}

impl From<Option<Address>> for Source {
    fn from(cell: Option<Address>) -> Self {
        cell.map_or(Self::Game, |cell| Self::Cell(Arc::new(cell)))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game => Ok(()),
            Self::Rule(name, basis) => write!(f, "\"{name}\" ({basis})"),
            Self::Cell(cell) => cell.fmt(f),
            Self::Script { file, line } => write!(f, "{file}:{line}"),
            Self::Dice => f.write_str("dice"),
        }
    }
}
