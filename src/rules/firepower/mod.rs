//! Shadow Over Babylon's military rules: units of firepower on a map of provinces, covert units, and one
//! order a turn.

mod battle;
mod campaign;
#[cfg(test)]
mod tests;

use super::part::Definition;
use crate::schema::{Column, Kind};

pub const DEFINITION: Definition = Definition {
    name: "firepower",
    about: "Factions, some of them covert, contest a map of provinces with one order a turn and no dice.",
    first_steps: [
        "In Units, give each faction's Count in each Place. Whoever has the most there controls it, whatever Owner says.",
        "Move, with From, the neighbouring Place and a Count. Attack works only where a faction has units already",
    ],
    credit: "the military rules of Shadow Over Babylon",
    oldest_format: 1,
    rules: include_str!("rules.csv"),
    sample: include_str!("../../../sheets/sources/firepower.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};

/// The one column that both the campaign and the battle read.
const HEADQUARTERS: Column = Column::new(
    "Headquarters",
    Kind::Place,
    "The province where it defends best, and with which it loses its political capital.",
)
.also(&["HQ"]);
