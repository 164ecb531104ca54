//! Horse, foot and guns in line of battle, with the combat strength of Gathered In Their Masses.

mod battle;
mod campaign;
mod reach;
#[cfg(test)]
mod tests;

use super::part::Definition;

pub const DEFINITION: Definition = Definition {
    name: "battleline",
    about: "Horse, foot and guns fight a firing phase and a melee, each unit with a strength of its own.",
    first_steps: [
        "In Units, give each row its Nation, Type, Men and Place. To let players recruit, give types their Men and Cost in Unit Types.",
        "Attack, with the place that the units stand in as From, its neighbour as Place, and the enemy in Target",
    ],
    credit: "Gathered In Their Masses (GITM), as played in the American-Mexican War OnLine",
    oldest_format: 1,
    rules: concat!(
        include_str!("rules.csv"),
        include_str!("../../turn/field.csv")
    ),
    sample: include_str!("../../../sheets/sources/battleline.txt"),
    campaign: campaign::PART,
    battle: battle::PART,
};
