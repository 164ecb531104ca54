//! The battle's columns, orders, figures and numbers.

use std::sync::Arc;

use super::BattlelineBattle;
use crate::game::{PlaceId, TypeId, UnitId, columns};
use crate::rules::part::{BattlePart, Declarations};
use crate::schema::{
    Basis, Column, Columns, Decimal, Judged, Kind, LossUnit, Need, Phase, TableText, Term, Text,
    Verb, numbers, order_kinds,
};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            units: troops::COLUMNS,
            places: ground::COLUMNS,
            types: kind::COLUMNS,
            ..Columns::NONE
        },
        verbs: VERBS,
        figures: FIGURES,
        tables: TABLES,
        unit_types: include_str!("unit_types.csv"),
        ..Declarations::NONE
    },
    attack_options: OPTIONS,
    has_bombardments: true,
    is_fought_by_units: true,
    losses_in: Some(LossUnit::Man),
    public_workings: false,
    house_procedure: Some(
        "Strength and morale checks follow the game's rules. Casualties, the winner and what follows a \
         battle are house procedure.",
    ),
    build: |game, _| Arc::new(BattlelineBattle(Numbers::read(&game.rulebook))),
};

/// The most that a cell of Experience or Fatigue holds.
pub const MOST_POINTS: i64 = 1_000_000;

pub mod troops {
    use super::*;

    columns! { battle UnitId, after crate::game::unit::COLUMNS;
        BATTERIES: Option<i64> = Column::new("Batteries", Kind::Whole(0, 1_000_000), "Its batteries of guns. Blank: 1 for artillery, and none for the others.");
        QUALITY: Text = Column::new("Quality", Kind::Entry("quality"), "From very poor to excellent.").blank_is_rule("usual quality");
        EXPERIENCE: Decimal = Column::new("Experience", Kind::Number(0, MOST_POINTS), "Grows with each battle. 16 is par.")
            .blank_is_rule("usual experience").written();
        MORALE: Decimal = Column::new("Morale", Kind::Number(0, 100), "Rises with a win, and falls with a loss or a rout. 50 is par.")
            .blank_is_rule("usual morale").written();
        FATIGUE: Decimal = Column::new("Fatigue", Kind::Number(0, MOST_POINTS), "Grows with moves and battles, and falls with rest. Above 6 it costs strength.")
            .blank_is_rule("usual fatigue").written();
        LINE: Text = Column::new("Line", Kind::Entry("lines"), "Where it stands in battle.").blank_is_rule("usual line");
        ATTITUDE: Text = Column::new("Attitude", Kind::Entry("attitudes"), "How hard it fights. Blank: as its order says, or else attack or defend.");
        COMMUNICATIONS: Text = Column::new("Communications", Kind::Entry("communications"), "Whether it is cut off, or hears from headquarters.")
            .blank_is_rule("usual communications");
        AMMUNITION: bool = Column::new("Ammunition", Kind::Flag, "No if it has run out.").also(&["Ammo"]).blank_is_rule("usual ammunition");
        SQUARE: bool = Column::new("Square", Kind::Flag, "Yes for infantry that forms square against cavalry.").blank_is_rule("usual square");
        ON_WALLS: bool = Column::new("On walls", Kind::Flag, "No if it does not help to man a fort.").blank_is_rule("usual on walls");
    }
}

pub mod ground {
    use super::*;

    columns! { battle PlaceId, after crate::game::place::COLUMNS;
        TERRAIN: Text = Column::new("Terrain", Kind::Entry("terrain"), "The ground, which helps or hinders each branch.").blank_is_rule("usual terrain");
        DEFENCE: i64 = Column::new("Defence", Kind::Whole(0, 20), "Its defensive rating, from 0 to 4 unless you add more.")
            .also(&["Defense", "Defensive rating"]).blank_is_rule("usual defence");
        FORT: i64 = Column::new("Fort", Kind::Whole(0, 20), "The level of its fort, up to 5 unless you add more. 0 is none.")
            .also(&["Fort level"]).blank_is_rule("usual fort");
        FORT_CAPACITY: Decimal = Column::new("Fort capacity", Kind::PEOPLE, "The men that the fort holds. It helps only if a third as many are on its walls.")
            .blank_is_rule("usual fort capacity");
    }
}

pub mod kind {
    use super::*;

    columns! { battle TypeId, after crate::game::unit_type::COLUMNS;
        ARM: Text = Column::new("Arm", Kind::Entry("arms"), "What the type fights as, such as light cavalry for hussars.");
    }
}

pub const ATTITUDE: Column = Column::new(
    "attitude",
    Kind::Entry("attitudes"),
    "The attitude of the row's units that have none of their own.",
);
pub const CLIMBING: Column = Column::new(
    "climbing",
    Kind::Flag,
    "The row's units climb a hill into battle.",
);
pub const FLANKS_TURNED: Column = Column::new(
    "flanks turned",
    Kind::Whole(0, 2),
    "How many of the side's own flanks are turned.",
)
.also(&["flank turned"])
.judged(Judged::ByGm);
pub const LINE_LENGTH: Column = Column::new(
    "line length",
    Kind::Number(-100, 100),
    "The GM's percentage on the whole side's strength for the length of its line, such as -10.",
)
.judged(Judged::ByGm);
const OPTIONS: &[Column] = &[ATTITUDE, CLIMBING, FLANKS_TURNED, LINE_LENGTH];

const VERBS: &[Verb] = &[Verb::new(
    "Defend",
    Phase::Prepare,
    "Gives the options with which Units (blank: all) meet an attack at Place.",
)
.units(Need::Optional)
.place(Need::Required)
.options(OPTIONS)];

order_kinds! {
    /// The battle's own orders.
    BattleOrder of VERBS: Defend
}

const FIGURES: &[Term] = &[
    Term::new(
        "strength",
        "A unit's strength in the firing, the melee or a bombardment.",
    )
    .in_phases(&["firing", "melee", "bombardment"]),
    Term::new(
        "flanks turned",
        "How many of a side's own flanks are turned in the melee, from 0 to 2.",
    ),
    Term::new(
        "men on the walls",
        "What the defenders of a fort count for in manning it.",
    ),
    Term::new(
        "side strength",
        "The sum of a side's strength in a phase, with the modifiers of the whole side.",
    )
    .in_phases(&["firing", "melee", "bombardment"]),
    Term::new(
        "effect",
        "A side's strength times its luck. The greater effect wins the melee.",
    )
    .in_phases(&["firing", "melee", "bombardment"]),
    Term::new(
        "toll",
        "The men that a side stands to lose in a phase, before attitudes.",
    )
    .in_phases(&["firing", "melee", "bombardment"]),
    Term::new(
        "retreat chance",
        "The percentage chance that a unit retreats when it checks morale.",
    )
    .in_phases(&["morale check"]),
    Term::new(
        "rout chance",
        "The percentage chance that a unit routs when it checks morale.",
    )
    .in_phases(&["morale check"]),
    Term::new("experience", "A unit's Experience after a battle.").in_phases(&["afterwards"]),
    Term::new("morale", "A unit's Morale after a battle.").in_phases(&["afterwards"]),
    Term::new(
        "fatigue",
        "A unit's Fatigue after a battle, a march or a rest.",
    )
    .in_phases(&["afterwards", "march", "rest"]),
];

macro_rules! table {
    ($name:literal, $meaning:literal) => {
        TableText {
            name: $name,
            meaning: $meaning,
            basis: Basis::Text,
            csv: include_str!(concat!("tables/", $name, ".csv")),
        }
    };
}

const TABLES: &[TableText] = &[
    table!(
        "arms",
        "What each man of an arm counts for, and in special cases instead; its percent for having moved; its \
         batteries where the cell is blank; and the arm that its gunners fight as, if not its own."
    ),
    table!(
        "attitudes",
        "Percent on strength (light infantry may have its own) and on casualties."
    ),
    table!(
        "quality",
        "Percent on strength, then the factors and points of a morale check."
    ),
    table!("communications", "Percent on strength."),
    table!(
        "terrain",
        "Percent on the strength of each kind of troops, and of all who moved this turn."
    ),
    table!(
        "lines",
        "Percent on strength, by branch and phase. At -100 the branch does not fire."
    ),
    table!(
        "defence",
        "Percent on the defender's strength, by the place's defensive rating."
    ),
    table!(
        "forts",
        "Percent on the defender's strength in melee, by the level of a fort that is manned."
    ),
    table!(
        "losses",
        "The percentage chances of a morale check, from this percentage of a unit's men lost."
    ),
    table!(
        "experience",
        "The factors of a morale check, from this much Experience."
    ),
    table!(
        "fatigue",
        "The factors of a morale check, from this much Fatigue."
    ),
];

numbers! {
    /// The rule set's numbers, with the game's house rules.
    Numbers {
        rules: usual_terrain, usual_defence, attacker_attitude, defender_attitude,
            modifiers_multiply, round_strength, gunners_per_battery, fewest_gunners,
            poorly_armed, experience_base, experience_divisor, steady_morale, morale_divisor,
            fatigue_limit, climbing, firing_without_ammunition, infantry_without_ammunition,
            gunners_without_ammunition, friendly_artillery, square, flanking, firing_on_squares,
            bombardment, return_fire, bombard_from_own_terrain, infantry_on_walls,
            cavalry_on_walls, gunners_on_walls, capacity_per_man, one_flank_turned,
            both_flanks_turned, mixed_order, mixed_order_from, mixed_order_to, least_luck,
            most_luck, firing_toll, bombardment_toll, winner_toll, loser_toll, tie_goes_to,
            morale_checks, factors_before_points, least_chance, morale_die, one_flank_check,
            both_flanks_check, loser_retreat, loser_rout, winner_retreat, winner_rout,
            battle_experience, battle_fatigue, victory_morale, defeat_morale, rout_morale,
            lowest_morale, highest_morale, march_fatigue, rest;
        tables: arms, attitudes, quality, communications, terrain, lines, defence, forts, losses, experience,
            fatigue;
    }
}
