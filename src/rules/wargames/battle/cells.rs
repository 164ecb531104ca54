//! The columns that the battle reads in its rule tables.

use crate::schema::rule_columns;

rule_columns! {
    ATTACKER_CAP = "attacker cap" in
        "tables/doctrines.csv", "tables/specialists.csv", "tables/terrain.csv";
    ATTACKER_DEALT = "attacker dealt" in "tables/doctrines.csv";
    ATTACKER_ENEMY_CAP = "attacker enemy cap" in "tables/doctrines.csv";
    ATTACKER_TAKEN = "attacker taken" in
        "tables/doctrines.csv", "tables/specialists.csv", "tables/terrain.csv";
    AT_NIGHT = "at night" in "tables/weapons.csv";
    BATTLE_FAILURE = "battle failure" in "tables/boosters.csv";
    BATTLE_FAILURE_CHANCE = "battle failure chance" in "tables/boosters.csv";
    BATTLE_MORALE = "battle morale" in "tables/boosters.csv";
    CAP = "cap" in "tables/boosters.csv", "tables/night_vision.csv", "tables/weapons.csv";
    DEFENDER_CAP = "defender cap" in
        "tables/doctrines.csv", "tables/specialists.csv", "tables/terrain.csv";
    DEFENDER_DEALT = "defender dealt" in "tables/doctrines.csv";
    DEFENDER_ENEMY_CAP = "defender enemy cap" in "tables/doctrines.csv";
    DEFENDER_TAKEN = "defender taken" in
        "tables/doctrines.csv", "tables/specialists.csv", "tables/terrain.csv";
    ENEMY_CAP = "enemy cap" in "tables/night_vision.csv";
    ENEMY_GAINS = "enemy gains" in "tables/boosters.csv";
    FAILURE = "failure" in "tables/boosters.csv";
    FAILURE_CHANCE = "failure chance" in "tables/boosters.csv";
    MANPOWER = "manpower" in "tables/doctrines.csv";
    MORALE = "morale" in "tables/boosters.csv";
    NEEDS_WEAPONS = "needs weapons" in "tables/night_vision.csv";
    ONCE_A_TURN = "once a turn" in "tables/boosters.csv";
    TAKEN = "taken" in "tables/armour.csv", "tables/boosters.csv";
    TERRAIN = "terrain" in "tables/doctrines.csv", "tables/specialists.csv";
    WAIT = "wait" in "tables/boosters.csv";
    WOUND = "wound" in "tables/boosters.csv";
    WOUND_CHANCE = "wound chance" in "tables/boosters.csv";
    WOUND_WAIT = "wound wait" in "tables/boosters.csv";
}
