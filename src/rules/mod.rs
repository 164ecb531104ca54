//! The built-in rule sets. Another is one folder here, and one line in [`ALL`].

use std::sync::Arc;

use crate::game::Game;
use crate::schema::{Declared, name};
use crate::turn::RuleSet;

mod regiments;

mod firepower;

mod battleline;

mod mapgame;

mod wargames;

#[cfg(test)]
mod tests;

/// A rule set as it is built in.
pub struct BuiltIn {
    pub declared: &'static Declared,
    /// Makes the rule set for a game, from its rulebook and unit types. The game may have mistakes.
    pub build: fn(&Game) -> Arc<dyn RuleSet>,
    /// The source of its sample campaign: sheets of CSV, each under its `[Name]`.
    pub sample: &'static str,
}

/// Every rule set.
#[rustfmt::skip]
pub const ALL: &[BuiltIn] = &[
    regiments::BUILT_IN,

    firepower::BUILT_IN,

    battleline::BUILT_IN,

    mapgame::BUILT_IN,

    wargames::BUILT_IN,
];

/// The rule set of this name.
pub fn named(typed: &str) -> Option<&'static BuiltIn> {
    ALL.iter()
        .find(|rules| name::same(rules.declared.name, typed))
}
