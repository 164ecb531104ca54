//! Declarations in a GM's words, for header notes, guides and the reference pages.

use crate::game::TableId;
use crate::schema::number::show;
use crate::schema::{Aim, Blank, Column, Kind, Need, Rulebook, Verb, name};

/// A bound this far from 0 is a guard, and no rule of the game.
const NO_REAL_BOUND: i64 = 1000;

/// What a sheet is for.
pub fn sheet(table: TableId) -> &'static str {
    match table {
        TableId::Settings => "The game's name, its rule set and the turn that it is at.",
        TableId::Nations => "One row for each nation or faction.",
        TableId::Units => "One row for each unit, or for several that are alike.",
        TableId::Places => "The map. A game may do without one.",
        TableId::Leaders => "Kings and generals, whose abilities reach their armies.",
        TableId::Orders => "One row for each order. The run writes how it ended beside it.",
        TableId::Types => {
            "What each type of unit costs and can do. Change a number, or add a type."
        }
        TableId::Routes => "The roads between places, with their lengths and rivers.",
        TableId::Effects => {
            "Whatever lasts from turn to turn, such as a march or a wait. The run keeps it, and you may edit it."
        }
        TableId::Adjustments => {
            "Your last word: changes that are made at the turn's end, and reported with your reason."
        }
        TableId::Abilities => "Special abilities that need no code, and one-off modifiers.",
        TableId::Posts => "Players' orders as they posted them, for the run to read.",
        TableId::SpecialOrders => "Orders of your own that need no code, such as building a farm.",
        TableId::Rolls => "Dice that you threw in public, in place of the program's.",
    }
}

/// The words that a column takes, if they are a fixed list.
pub fn choices(kind: Kind, rulebook: &Rulebook) -> Option<Vec<String>> {
    match kind {
        Kind::Flag => Some(vec!["yes".into(), "no".into()]),
        Kind::Choice(words) => Some(words.iter().map(|&word| word.into()).collect()),
        Kind::Entry(table) | Kind::Entries(table) | Kind::Level(table) => {
            Some(rulebook.table(table)?.names().map(String::from).collect())
        }
        _ => None,
    }
}

/// What a cell of this kind may hold.
pub fn takes(kind: Kind, rulebook: &Rulebook) -> String {
    let words = |last: &str| name::join(choices(kind, rulebook).unwrap_or_default(), last);
    match kind {
        Kind::Text => "text".into(),
        Kind::Any => String::new(),
        Kind::List => "a list".into(),
        Kind::Number(least, most) => format!("a number{}", range(least, most)),
        Kind::Whole(least, most) => format!("a whole number{}", range(least, most)),
        Kind::Flag | Kind::Choice(_) | Kind::Entry(_) => words("or"),
        Kind::Entries(_) => format!("a list from {}", words("and")),
        Kind::Level(_) => format!("a level's number, or {}", words("or")),
        Kind::Nation => "a nation".into(),
        Kind::Nations => "a list of nations".into(),
        Kind::Place => "a place".into(),
        Kind::Places => "a list of places".into(),
        Kind::Type => "a unit type".into(),
        Kind::Date => "a date and time".into(),
    }
}

/// A column's help, and what a blank cell means where the help does not say.
pub fn meaning(column: &Column, rulebook: &Rulebook) -> String {
    match column.blank {
        Blank::Nothing => column.explained(),
        Blank::Required => format!("{} Required.", column.help),
        Blank::Is(text) => format!("{} Blank: {text}.", column.help),
        Blank::Rule(rule) => format!("{} Blank: {}.", column.help, rulebook.rule(rule).value),
    }
}

/// The note on a column's header.
pub fn note(column: &Column, rulebook: &Rulebook) -> String {
    let meaning = meaning(column, rulebook);
    match column.kind {
        Kind::Text | Kind::Any => meaning,
        kind => format!("{meaning}\nType {}.", takes(kind, rulebook)),
    }
}

/// The columns that an order reads, with the optional ones in brackets.
pub fn columns_read(verb: &Verb) -> String {
    let target = match verb.aim {
        Aim::Nation => "Target: a nation".into(),
        Aim::Type => "Target: a unit type".into(),
        Aim::Entry(table) => format!("Target: one of the {table}"),
        Aim::Text => "Target".into(),
    };
    let columns = [
        ("Units".into(), verb.units),
        ("From".into(), verb.from),
        ("Place".into(), verb.place),
        (target, verb.target),
        ("Count".into(), verb.count),
    ];
    let read = columns
        .into_iter()
        .filter_map(|(column, need): (String, Need)| match need {
            Need::Unused => None,
            Need::Optional => Some(format!("({column})")),
            Need::Required => Some(column),
        });
    read.collect::<Vec<_>>().join(", ")
}

/// An option as it is written in an order.
pub fn option(option: &Column, rulebook: &Rulebook) -> String {
    match option.kind {
        Kind::Flag => option.name.into(),
        Kind::Text => format!("{}: a name", option.name),
        kind => format!("{}: {}", option.name, takes(kind, rulebook)),
    }
}

/// ` from 0 to 2`. A bound that nobody would meet is left out.
fn range(least: i64, most: i64) -> String {
    match (least > -NO_REAL_BOUND, most < NO_REAL_BOUND) {
        (true, true) => format!(" from {} to {}", show(least), show(most)),
        (true, false) if least != 0 => format!(" from {}", show(least)),
        _ => String::new(),
    }
}
