//! The TWC war games: two nations fight a match by day and by night, and every modifier is points that add.

mod battle;
mod campaign;
#[cfg(test)]
mod tests;

use super::part::Definition;

pub const DEFINITION: Definition = Definition {
    name: "wargames",
    about: "Two nations fight a match by day and by night, with technology, doctrines and morale boosters.",
    first_steps: [
        "Give each place a Terrain. A nation fights with its Fielded men and its other columns in Nations, so Units can stay empty.",
        "Attack, with the Place of the match, and the opponent in Target",
    ],
    credit: "the TWC war games, a competition of friendly military exercises",
    oldest_format: 1,
    rules: include_str!("rules.csv"),
    sample: include_str!("../../../sheets/sources/wargames.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};
