//! The battle's columns, orders, figures and numbers.

use std::sync::Arc;

use super::RegimentsBattle;
use crate::game::{self, NationId, PlaceId, TypeId, UnitId};
use crate::rules::part::{BattlePart, Declarations};
use crate::rules::regiments::columns;
use crate::schema::Need::Required;
use crate::schema::{
    Column, Columns, Decimal, Kind, LossUnit, Phase, Term, Text, Verb, numbers, order_kinds,
};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            nations: nation::COLUMNS,
            units: unit::COLUMNS,
            places: place::COLUMNS,
            types: unit_type::COLUMNS,
            ..Columns::NONE
        },
        verbs: VERBS,
        figures: FIGURES,
        tables: columns::TABLES,
        ..Declarations::NONE
    },
    attack_options: &[],
    has_bombardments: false,
    is_fought_by_units: true,
    losses_in: Some(LossUnit::Man),
    public_workings: false,
    house_procedure: Some(
        "The game's rules only hint at the d10 battle, so battles are fought by house procedure.",
    ),
    build: |game, _| Arc::new(RegimentsBattle::new(game)),
};

const FIGURES: &[Term] = &[
    Term::new("combat", "A unit's own part of its roll to hit."),
    Term::new(
        "roll bonus",
        "What walls, rivers, supply and abilities add to a unit's rolls.",
    ),
    Term::new(
        "fortune",
        "What a side's luck of the day adds to its rolls, unless the house rule of this name is 0.",
    ),
    Term::new("hits", "The hits that a side lands in a phase.").in_phases(&[
        "artillery",
        "free fire",
        "round 1",
    ]),
    Term::new(
        "break point",
        "The share of its men in shattered units at which a side breaks. Above 1, it never does.",
    ),
];

numbers! {
    /// The numbers of this part, with the game's house rules.
    Numbers {
        rules: unsupplied, battle_die, to_hit, always_misses, rounds, men_per_hit, break_point,
            guns_alone, river, river_with_engineers, guns_against_walls, free_militia,
            shattered, shattered_in_a_rout, shattered_ships_sink, remnant, new_gun_crews, guns_join_their_captors, every_hit_counts, fortune,
            nerve_from_fortune, fortification_dice, fortification_hits;
        tables: city;
    }
}

pub const ENTRENCHED: Column = Column::new(
    "entrenched",
    Kind::Flag,
    "The side digs in, and fires first.",
);

const VERBS: &[Verb] = &[Verb::new(
    "Defend",
    Phase::Prepare,
    "With the option entrenched, digs in at Place for this turn.",
)
.place(Required)
.options(&[ENTRENCHED])];

order_kinds! {
    /// The battle's own orders.
    BattleOrder of VERBS: Defend
}

pub mod nation {
    use super::*;

    game::columns! { battle NationId, after game::nation::COLUMNS;
        TL: Decimal = columns::TL;
    }
}

pub mod unit {
    use super::*;

    game::columns! { battle UnitId, after game::unit::COLUMNS;
        QUALITY: Decimal = columns::QUALITY;
        READY: Option<i64> = columns::READY;
    }
}

pub mod place {
    use super::*;

    game::columns! { battle PlaceId, after game::place::COLUMNS;
        CITY: Text = columns::CITY;
    }
}

pub mod unit_type {
    use super::*;

    game::columns! { battle TypeId, after game::unit_type::COLUMNS;
        CLASS: Text = columns::CLASS;
        ARM: Text = columns::ARM;
        COMBAT: Decimal = columns::COMBAT;
        TRAINS_AS: Option<TypeId> = columns::TRAINS_AS;
        WALLS: Decimal = columns::WALLS;
        CAPACITY: i64 = columns::CAPACITY;
    }
}
