//! The 1848 map game's war algorithm: each side adds up points, and the bigger total wins.

mod battle;
mod campaign;
#[cfg(test)]
mod tests;

use super::part::Definition;
use crate::schema::{Column, Kind};

pub const DEFINITION: Definition = Definition {
    name: "mapgame",
    about: "Whole nations fight by a war algorithm: each side adds up points, and the bigger total wins.",
    first_steps: [
        "A nation fights with its Troops and its other columns in Nations, so Units can stay empty.",
        "Attack, with a Place that another nation owns, and \"motive: political\" in Options",
    ],
    credit: "Wipsenade's war algorithm for The 1848 Game Map Game",
    oldest_format: 1,
    rules: include_str!("rules.csv"),
    sample: include_str!("../../../sheets/sources/mapgame.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};

/// The one column that both the campaign and the battle read.
const YEAR: Column = Column::new(
    "Year",
    Kind::NUMBER,
    "The year of the turn to be run. Blank: the lines that need it give nothing.",
)
.written();

/// The effect of two nations between whom war has been declared, until the end of the turn of its first battle.
const NO_BATTLE_YET: &str = "no battle yet";
