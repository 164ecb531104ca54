//! The battle's figures, numbers and tables.

use std::sync::Arc;

use super::MapgameBattle;
use super::columns::{calendar, country, land};
use super::verbs::{LIMITS, OPTIONS, TROOPS, VERBS};
use crate::rules::part::{BattlePart, Declarations};
use crate::schema::{Basis, Columns, LossUnit, Sign, Switch, TableText, Term, numbers};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            settings: calendar::COLUMNS,
            nations: country::COLUMNS,
            places: land::COLUMNS,
            ..Columns::NONE
        },
        always_reads: &[],
        verbs: VERBS,
        figures: &[Term::new(SCORE, "A side's total of points in a battle.")],
        limits: LIMITS,
        switches: &[
            Switch::new("troops limit", &[Sign::Column("Nations", "Troops")]).waiving(TROOPS),
        ],
        tables: TABLES,
        unit_types: "",
    },
    attack_options: OPTIONS,
    has_bombardments: false,
    is_fought_by_units: false,
    losses_in: Some(LossUnit::Man),
    public_workings: true,
    house_procedure: None,
    build: |game, _| Arc::new(MapgameBattle::new(Arc::new(Numbers::read(&game.rulebook)))),
};

pub const SCORE: &str = "score";

#[rustfmt::skip]
const TABLES: &[TableText] = &[
    table("tech", include_str!("tables/tech.csv"), "The level that each name in the Tech column stands for."),
    table("economy", include_str!("tables/economy.csv"), "The level that each name in the Economy column stands for."),
    table("power", include_str!("tables/power.csv"), "The level that each name in the Power column stands for."),
    table("armour", include_str!("tables/armour.csv"), "Points for each class of Armour."),
    table("nuke class", include_str!("tables/nuke_class.csv"), "Points that the user of each class of nuclear weapon gains, and its enemy loses."),
    table("support", include_str!("tables/support.csv"), "Points for each nation that gives this kind of help."),
    table("motive", include_str!("tables/motive.csv"), "Points for each side, by the attacker's motive."),
    table("terrain", include_str!("tables/terrain.csv"), "Points for each side on each Terrain, and whether it is an island, to be reached only by sea."),
    table("knowledge", include_str!("tables/knowledge.csv"), "Points for knowing the land."),
    table("stakes", include_str!("tables/stakes.csv"), "Points for what a side stands to lose."),
    table("government", include_str!("tables/government.csv"), "Points for each form of Government, with and without its people's support."),
    table("sanctions", include_str!("tables/sanctions.csv"), "Points for being under Sanctions, and whether they are a superpower's."),
];

const fn table(name: &'static str, csv: &'static str, meaning: &'static str) -> TableText {
    TableText {
        name,
        meaning,
        basis: Basis::Text,
        csv,
    }
}

numbers! {
    /// The battle's numbers, with the game's house rules.
    Numbers {
        rules: allies_help, attacks_share_troops,
            fortified, defending_the_homeland, cavalry, cavalry_needed, tanks, tanks_needed,
            air_support, technology, better_technology, each_nuke, capital_hit, chemical,
            enemy_chemical, economy, greater_industry, greater_agriculture, military_category,
            usual_support, greater_population, greater_armed_forces, armed_strength,
            armed_strength_step, labour_force, labour_force_step,
            blockade_or_superpower_sanctions, overlapping_lines_apply, no_motive,
            extreme_climate_attacker, extreme_climate_defender, urban_attacker, urban_defender,
            urban_population, beachhead_attacker, beachhead_defender, war_weariness,
            turns_before_weariness, turns_to_recover, fresh, facing_a_smaller_army,
            facing_a_larger_army, surrounding, surrounded, beaten_last_turn,
            control_of_the_seas_attacker, control_of_the_seas_defender, leader, blitz_attacker,
            blitz_defender, heavily_bombed_attacker, heavily_bombed_defender, months_of_bombing,
            scouts_attacker, scouts_defender, scouts_percent, guerrilla, war_unsupported,
            unrelated_civilisation, unrelated_civilisation_before, blockade, old_infrastructure,
            old_infrastructure_years, no_assault_ships, assault_ships_after,
            scored_from_the_start, loser_losses_percent, winner_losses_percent;
        tables: armour, nuke_class, support, motive, terrain, knowledge, stakes, government, sanctions;
    }
}
