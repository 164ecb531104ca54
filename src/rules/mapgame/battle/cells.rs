//! The columns that the battle reads in its rule tables.

use crate::schema::rule_columns;

rule_columns! {
    ATTACKER = "attacker" in "tables/motive.csv", "tables/terrain.csv";
    BY_A_SUPERPOWER = "by a superpower" in "tables/sanctions.csv";
    DEFENDER = "defender" in "tables/motive.csv", "tables/terrain.csv";
    ISLAND = "island" in "tables/terrain.csv";
    POINTS = "points" in
        "tables/armour.csv", "tables/knowledge.csv", "tables/nuke_class.csv",
        "tables/sanctions.csv", "tables/stakes.csv", "tables/support.csv";
    SUPPORTED = "supported" in "tables/government.csv";
    UNSUPPORTED = "unsupported" in "tables/government.csv";
}
