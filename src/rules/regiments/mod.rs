//! The "Ground Units" rules of an eighteenth-century nation game. A turn is one season.

mod battle;
mod campaign;
mod columns;
#[cfg(test)]
mod tests;
mod troops;

use super::part::Definition;

pub const DEFINITION: Definition = Definition {
    name: "regiments",
    about: "Raising, paying, marching and fighting the armies of the eighteenth century, a season a turn.",
    first_steps: [
        "In Units, give each row its Nation, Type and Place, and an Army if you like. To recruit professionals, a nation needs a Depot.",
        "Attack, with an army in Units, the Place to march on, and the enemy in Target",
    ],
    credit: "the \"Ground Units\" rules of an eighteenth-century nation game",
    oldest_format: 1,
    rules: concat!(
        include_str!("rules.csv"),
        include_str!("../../turn/marches/rules.csv"),
        include_str!("../../turn/field.csv")
    ),
    sample: include_str!("../../../sheets/sources/regiments.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};
