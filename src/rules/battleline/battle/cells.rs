//! The columns that the battle reads in its rule tables.

use crate::schema::rule_columns;

rule_columns! {
    AGAINST_SQUARES = "against squares" in "tables/arms.csv";
    ARTILLERY_FIRING = "artillery firing" in "tables/lines.csv";
    ARTILLERY_MELEE = "artillery melee" in "tables/lines.csv";
    BATTERIES = "batteries" in "tables/arms.csv";
    BOMBARDING = "bombarding" in "tables/arms.csv";
    CASUALTIES = "casualties" in "tables/attitudes.csv";
    CAVALRY = "cavalry" in "tables/terrain.csv";
    CAVALRY_FIRING = "cavalry firing" in "tables/lines.csv";
    CAVALRY_MELEE = "cavalry melee" in "tables/lines.csv";
    FACTOR = "factor" in "tables/arms.csv";
    FROM = "from" in "tables/experience.csv", "tables/fatigue.csv", "tables/losses.csv";
    GUNS = "guns" in "tables/arms.csv";
    INFANTRY_FIRING = "infantry firing" in "tables/lines.csv";
    INFANTRY_MELEE = "infantry melee" in "tables/lines.csv";
    IN_A_CITY = "in a city" in "tables/arms.csv";
    IN_A_FORT = "in a fort" in "tables/arms.csv";
    IS_A_CITY = "is a city" in "tables/terrain.csv";
    KIND = "kind" in "tables/arms.csv";
    LIGHT_ARTILLERY = "light artillery" in "tables/terrain.csv";
    LIGHT_INFANTRY = "light infantry" in "tables/attitudes.csv", "tables/terrain.csv";
    LINE_INFANTRY = "line infantry" in "tables/terrain.csv";
    MOVED = "moved" in "tables/arms.csv", "tables/terrain.csv";
    OTHER_ARTILLERY = "other artillery" in "tables/terrain.csv";
    OTHER_INFANTRY = "other infantry" in "tables/terrain.csv";
    RETREAT = "retreat" in
        "tables/experience.csv", "tables/fatigue.csv", "tables/losses.csv", "tables/quality.csv";
    RETREAT_POINTS = "retreat points" in "tables/quality.csv";
    ROUT = "rout" in
        "tables/experience.csv", "tables/fatigue.csv", "tables/losses.csv", "tables/quality.csv";
    ROUT_POINTS = "rout points" in "tables/quality.csv";
    STRENGTH = "strength" in
        "tables/attitudes.csv", "tables/communications.csv", "tables/defence.csv",
        "tables/forts.csv", "tables/quality.csv";
}
