//! An order that players may give, declared once for the turn, the order forms and the reference pages.

use super::{Column, Kind};

/// A word of the `Order` column, and the other columns that it reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verb {
    pub name: &'static str,
    pub also: &'static [&'static str],
    pub phase: Phase,
    /// One or two sentences for a player.
    pub help: &'static str,
    pub units: Need,
    pub from: Need,
    pub place: Need,
    pub target: Need,
    /// A house rule without which an optional `Target` is required.
    pub needs_target_unless: Option<&'static str>,
    pub aim: Aim,
    pub count: Need,
    pub count_kind: Kind,
    /// Its `Count` is of men, and not of units.
    pub counts_men: bool,
    pub options: &'static [Column],
    /// It costs a sum that only the turn can work out.
    pub has_own_cost: bool,
    /// The first format that has it.
    pub since: i64,
}

/// When in the turn an order is carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Orders that neither move nor fight.
    Prepare,
    Move,
    /// Attacks and special orders.
    Fight,
}

/// Whether an order reads a column. In a game with no map, no order needs a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Unused,
    Optional,
    Required,
}

/// What an order's `Target` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// A nation other than the one that orders.
    Nation,
    Type,
    /// A row of the rule table of this name.
    Entry(&'static str),
    Text,
}

impl Verb {
    /// An order that reads no other column.
    pub const fn new(name: &'static str, phase: Phase, help: &'static str) -> Self {
        Self {
            name,
            also: &[],
            phase,
            help,
            units: Need::Unused,
            from: Need::Unused,
            place: Need::Unused,
            target: Need::Unused,
            needs_target_unless: None,
            aim: Aim::Text,
            count: Need::Unused,
            count_kind: Kind::Whole(1, 1_000_000_000_000),
            counts_men: false,
            options: &[],
            has_own_cost: false,
            since: 1,
        }
    }

    /// Leaves its names to the GM in games of an older format.
    pub const fn since(self, since: i64) -> Self {
        Self { since, ..self }
    }

    pub const fn also(self, also: &'static [&'static str]) -> Self {
        Self { also, ..self }
    }

    pub const fn units(self, units: Need) -> Self {
        Self { units, ..self }
    }

    pub const fn from(self, from: Need) -> Self {
        Self { from, ..self }
    }

    pub const fn place(self, place: Need) -> Self {
        Self { place, ..self }
    }

    pub const fn target(self, target: Need, aim: Aim) -> Self {
        Self {
            target,
            aim,
            ..self
        }
    }

    pub const fn needs_target_unless(self, rule: &'static str) -> Self {
        Self {
            needs_target_unless: Some(rule),
            ..self
        }
    }

    /// `Count` is a whole number from 1, unless [`Verb::count_is`] says otherwise.
    pub const fn count(self, count: Need) -> Self {
        Self { count, ..self }
    }

    pub const fn count_is(self, count_kind: Kind) -> Self {
        Self { count_kind, ..self }
    }

    pub const fn with_own_cost(self) -> Self {
        Self {
            has_own_cost: true,
            ..self
        }
    }

    pub const fn counting_men(self) -> Self {
        Self {
            counts_men: true,
            ..self
        }
    }

    pub const fn options(self, options: &'static [Column]) -> Self {
        Self { options, ..self }
    }
}
