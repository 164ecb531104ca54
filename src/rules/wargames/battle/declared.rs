//! The battle's columns, orders, figures and numbers.

use std::sync::Arc;

use super::WargamesBattle;
use crate::game::{NationId, PlaceId, columns};
use crate::rules::part::{BattlePart, Declarations};
use crate::schema::{
    Aim, Basis, Column, Columns, Judged, Kind, LossUnit, Need, Phase, Sign, Switch, TableText,
    Term, Text, Verb, numbers, order_kinds,
};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            nations: army::COLUMNS,
            places: ground::COLUMNS,
            ..Columns::NONE
        },
        always_reads: &[],
        verbs: VERBS,
        figures: FIGURES,
        limits: LIMITS,
        switches: &[Switch::new(
            "manpower limit",
            &[Sign::Column("Nations", "Doctrine")],
        )],
        tables: TABLES,
        unit_types: "",
    },
    attack_options: &[TERRAIN],
    has_bombardments: false,
    is_fought_by_units: false,
    losses_in: Some(LossUnit::Man),
    public_workings: true,
    house_procedure: None,
    build: |game, _| Arc::new(WargamesBattle(Numbers::read(&game.rulebook))),
};

/// The most that a cell of Fielded or Reserve holds.
pub const MOST_MEN: i64 = 1_000_000_000_000;

pub mod army {
    use super::*;

    const LEVEL: Kind = Kind::Whole(1, 20);

    columns! { battle NationId, after crate::game::nation::COLUMNS;
        FIELDED: Option<i64> = Column::new("Fielded", Kind::Whole(0, MOST_MEN), "Its men in the field. Blank: the most that it may have.").written();
        RESERVE: Option<i64> = Column::new("Reserve", Kind::Whole(0, MOST_MEN), "The men who refill the field. Blank: the most that it may have.")
            .also(&["Reserves"]).written();
        WEAPONS: i64 = Column::new("Weapons", LEVEL, "Its level of weapons, 1 to 6 or I to VI, which sets its cap.").blank_is_rule("usual weapons");
        ARMOUR: i64 = Column::new("Armour", LEVEL, "Its level of armour, 1 to 6 or I to VI, which lowers its casualties.")
            .also(&["Armor"]).blank_is_rule("usual armour");
        NIGHT_VISION: i64 = Column::new("Night vision", LEVEL, "Its level of night vision, 1 to 5 or I to V. V needs weapons VI.")
            .blank_is_rule("usual night vision");
        DOCTRINE: Text = Column::new("Doctrine", Kind::Entry("doctrines"), "Its one doctrine, if it has any.");
        SPECIALISTS: Vec<Text> = Column::new("Specialists", Kind::Entries("specialists"), "Its specialists, who count in their own terrain.");
    }
}

pub mod ground {
    use super::*;

    columns! { battle PlaceId, after crate::game::place::COLUMNS;
        TERRAIN: Text = Column::new("Terrain", Kind::Entry("terrain"), "The ground on which matches there are fought.");
    }
}

pub const DURING_BATTLE: &str = "during battle";
pub const OUT_OF_BATTLE: &str = "out of battle";

pub const TERRAIN: Column = Column::new(
    "terrain",
    Kind::Entry("terrain"),
    "The ground to fight on, in place of a Place or of its terrain.",
)
.judged(Judged::ByGmAtAPlace);
pub const TIMING: Column = Column::new(
    "timing",
    Kind::Choice(&[OUT_OF_BATTLE, DURING_BATTLE]),
    "When the booster is taken. It must be given.",
);

const VERBS: &[Verb] = &[
    Verb::new(
        "Boost",
        Phase::Prepare,
        "Takes the morale booster Target. It needs a timing: before the matches, or between day and night of the nation's first.",
    )
    .target(Need::Required, Aim::Entry("boosters"))
    .options(&[TIMING]),
];

order_kinds! {
    /// The battle's own orders.
    BattleOrder of VERBS: Boost
}

const FIGURES: &[Term] = &[
    Term::new("morale", "A side's morale by day or by night.").in_phases(&["day", "night"]),
    Term::new(
        "cap",
        "The most that a side can roll, as a percentage of its men.",
    )
    .in_phases(&["day", "night"]),
    Term::new("dealt", "The points that a side adds to its own roll.").in_phases(&["day", "night"]),
    Term::new("taken", "The points that a side adds to the enemy's roll.")
        .in_phases(&["day", "night"]),
    Term::new(
        "manpower limit",
        "The most men that a nation may have in the field.",
    ),
    Term::new(
        "reserve limit",
        "The most men that a nation may have in reserve.",
    ),
    Term::new(
        "failure chance",
        "The percentage chance that a booster fails. Its phase is the booster's name.",
    ),
    Term::new(
        "wound chance",
        "The percentage chance that a booster during battle gets the general wounded.",
    ),
];

const LIMITS: &[Term] = &[
    Term::new(
        "one attack",
        "A nation attacks each other nation once a turn.",
    ),
    Term::new(
        "one booster",
        "In a turn a nation orders one speech, and each other booster once for each timing.",
    ),
    Term::new(
        "wait",
        "A speech or propaganda is followed by a turn without one.",
    ),
];

const fn table(name: &'static str, csv: &'static str, meaning: &'static str) -> TableText {
    TableText {
        name,
        meaning,
        basis: Basis::Text,
        csv,
    }
}

const TABLES: &[TableText] = &[
    table(
        "weapons",
        include_str!("tables/weapons.csv"),
        "The cap of each level, and its points at night.",
    ),
    table(
        "armour",
        include_str!("tables/armour.csv"),
        "Points on casualties taken.",
    ),
    table(
        "night vision",
        include_str!("tables/night_vision.csv"),
        "Points at night on the side's own cap and on the enemy's, and the least level of weapons that it needs.",
    ),
    table(
        "terrain",
        include_str!("tables/terrain.csv"),
        "Points on each side's cap and casualties taken.",
    ),
    table(
        "doctrines",
        include_str!("tables/doctrines.csv"),
        "Points on cap, dealt and the enemy's cap in the terrain listed (blank: all); points on taken in any \
         terrain; and percent on the most men fielded and in reserve.",
    ),
    table(
        "specialists",
        include_str!("tables/specialists.csv"),
        "Points on cap and casualties taken in the terrain listed (blank: all).",
    ),
    table(
        "boosters",
        include_str!("tables/boosters.csv"),
        "Morale out of battle and during one (blank: not offered then), with the chance of a failure and its \
         morale; what the enemy gains by a failure in battle; a wound in battle; the turns to wait; whether one \
         timing rules out the other; and points on cap and taken.",
    ),
];

numbers! {
    /// The rule set's numbers, with the game's house rules.
    Numbers {
        rules: most_fielded, most_reserve, manpower_limit, refill_after_a_match, one_attack_on_a_target, night, lowest_cap,
            lowest_roll, roll_step, roll_is_a_share_of, winner_lost, base_morale, morale_loss, morale_power,
            morale_counts_losses_in, lowest_morale, highest_morale, steady_morale, morale_on_dealt,
            morale_on_taken, low_morale_lowers_casualties_taken, booster_turns, side_effect_turns,
            one_roll_for_a_wound, victory, victory_turns;
        tables: weapons, armour, night_vision, terrain, doctrines, specialists, boosters;
    }
}
