//! The columns and the table that both the campaign and the battle read.

use crate::schema::{Basis, Column, Kind, TableText, rule_columns};

pub const TL: Column = Column::new(
    "TL",
    Kind::AMOUNT,
    "Its technology level. Brigades need one, and the higher fires first.",
)
.also(&["Tech level", "Technology level"])
.blank_is_rule("usual TL");
pub const QUALITY: Column =
    Column::new("Quality", Kind::Number(-1000, 1000), "Added to its combat.").written_rarely();
pub const READY: Column = Column::new(
    "Ready",
    Kind::TURN,
    "The first turn in which it is ready. Blank: it is.",
)
.written();
pub const CITY: Column = Column::new(
    "City",
    Kind::Entry("city"),
    "Its class of city, which gives walls and militia. Blank: open country.",
);
pub const CLASS: Column = Column::new(
    "Class",
    Kind::Choice(&[
        "professional",
        "militia",
        "garrison",
        "fortification",
        "logistics",
        "ship",
    ]),
    "Which rules it follows.",
)
.blank_is("professional");
pub const ARM: Column = Column::new(
    "Arm",
    Kind::Choice(&[
        "infantry",
        "light infantry",
        "cavalry",
        "artillery",
        "engineers",
        "other",
    ]),
    "Its arm. Blank: the one in its name, if any.",
);
pub const COMBAT: Column = Column::new(
    "Combat",
    Kind::Number(-1000, 1000),
    "Added to its rolls to hit. With 0, it does not roll.",
);
pub const TRAINS_AS: Column = Column::new(
    "Trains as",
    Kind::Type,
    "The type whose move and combat a professional has until it is ready. Blank: militia of its size and arm.",
);
pub const WALLS: Column = Column::new(
    "Walls",
    Kind::Number(0, 1000),
    "The roll bonus that a fortification gives.",
);
pub const CAPACITY: Column = Column::new(
    "Capacity",
    Kind::MEN,
    "The men that a fortification shelters, or that a depot trains at a time.",
);

pub const TABLES: &[TableText] = &[TableText {
    name: "city",
    meaning: "A class of city: the bonus of its walls, the men they hold, its free militia brigades, whether \
                  a base may be set up there, and whether the walls count only against militia or a lower TL.",
    basis: Basis::Text,
    csv: include_str!("cities.csv"),
}];

rule_columns! {
    CITY_WALLS = "walls" in "cities.csv";
    CITY_CAPACITY = "capacity" in "cities.csv";
    CITY_MILITIA = "militia" in "cities.csv";
    TAKES_A_BASE = "takes a base" in "cities.csv";
    ONLY_AGAINST_WEAKER = "only against weaker" in "cities.csv";
}
