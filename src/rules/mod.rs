//! The built-in rule sets. Another is one folder here, and one line in [`DEFINITIONS`].

mod battleline;
mod firepower;
mod mapgame;
mod pair;
mod part;
mod regiments;
#[cfg(test)]
mod tests;
mod wargames;

use std::sync::LazyLock;

use self::part::{BattlePart, CampaignPart, Definition};
use crate::game::Game;
use crate::schema::{Declared, name};
use crate::turn::RuleSet;

/// What each rule set's folder defines, in the order in which they are listed to the GM.
const DEFINITIONS: &[Definition] = &[
    regiments::DEFINITION,
    firepower::DEFINITION,
    battleline::DEFINITION,
    mapgame::DEFINITION,
    wargames::DEFINITION,
];

/// Every rule set: each campaign, paired with its own battle.
pub static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    DEFINITIONS
        .iter()
        .map(|own| pair::pair(own, own).expect("a campaign suits its own battle"))
        .collect()
});

/// A campaign and a battle that have been paired, and so can play a game.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub declared: &'static Declared,
    /// The source of the campaign's sample game: sheets of CSV, each under its `[Name]`.
    pub sample: &'static str,
    campaign: &'static CampaignPart,
    battle: &'static BattlePart,
}

impl BuiltIn {
    /// Makes the rules for a game, from its rulebook and unit types. The game may have mistakes.
    pub fn build(&self, game: &Game) -> RuleSet {
        RuleSet {
            campaign: (self.campaign.build)(game),
            battle: (self.battle.build)(game),
        }
    }
}

/// The rule set of this name.
pub fn named(typed: &str) -> Option<&'static BuiltIn> {
    ALL.iter()
        .find(|rules| name::same(rules.declared.name, typed))
}
