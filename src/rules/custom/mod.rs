//! A game with no rule book: the GM's own unit types, moves from place to place, and a plain battle.

mod battle;
mod campaign;

use super::part::Definition;

pub const DEFINITION: Definition = Definition {
    name: "custom",
    about: "Your own game: your unit types, moves from place to place, and a plain battle or your own calculator.",
    first_steps: [
        "In Unit Types, list your types with their Cost, and what the battle reads of them, such as Strength. In Units, give each row its Nation, Type and Place.",
        "Attack, with a unit's ID in Units, a neighbour of its place as Place, and the enemy in Target",
    ],
    credit: "the GM's own workbook",
    oldest_format: 2,
    rules: concat!(
        include_str!("rules.csv"),
        include_str!("../../turn/marches/rules.csv"),
        include_str!("../../turn/field.csv")
    ),
    sample: include_str!("../../../sheets/sources/custom.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};
