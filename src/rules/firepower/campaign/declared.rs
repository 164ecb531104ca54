//! The campaign's columns, orders, figures and numbers.

use std::sync::Arc;

use super::Firepower;
use crate::game::{NationId, PlaceId, columns};
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::schema::{
    Aim, BORDERS, Column, Columns, Decimal, Kind, Need, Phase, Switch, Term, Verb, numbers,
    order_kinds,
};

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        columns: Columns {
            nations: faction::COLUMNS,
            ..Columns::NONE
        },
        verbs: VERBS,
        figures: &[Term::new(
            ORDER_LIMIT,
            "How many moves, attacks and special orders a faction may give in a turn.",
        )],
        limits: &[
            Term::new(ADJACENCY, "Units move only to a neighbouring province."),
            Term::new(
                ORDER_LIMIT,
                "An order counts against the faction's orders for the turn.",
            ),
            Term::new(
                PRESENCE,
                "With \"recruit anywhere\" off, recruits need the headquarters or units of their faction.",
            ),
        ],
        switches: &[Switch::new("adjacency limit", BORDERS)
            .waiving(ADJACENCY)
            .on_a_map()],
        ..Declarations::NONE
    },
    forces: CampaignForces::UnitsAlone,
    build: |game| Arc::new(Firepower::new(Arc::new(Numbers::read(&game.rulebook)))),
};

const VERBS: &[Verb] = &[MOVE, ATTACK];

order_kinds! {
    /// The campaign's own orders.
    CampaignOrder of VERBS: Move, Attack
}

pub const ADJACENCY: &str = "adjacency";
pub const ORDER_LIMIT: &str = "order limit";
pub const PRESENCE: &str = "presence";

pub mod faction {
    use super::*;

    columns! { NationId, after crate::game::nation::COLUMNS;
        HEADQUARTERS: Option<PlaceId> = crate::rules::firepower::HEADQUARTERS;
        POLITICAL_CAPITAL: Decimal = Column::new("Political capital", Kind::NUMBER, "Its unrestricted political capital, which it forfeits with its headquarters.")
            .also(&["Unrestricted political capital"]).written();
        ORDERS_PER_TURN: i64 = Column::new("Orders per turn", Kind::COUNT, "How many moves, attacks and special orders it may give each turn.")
            .blank_is_rule("orders per turn");
    }
}

pub const INTERVENTION: Column = Column::new(
    "intervention",
    Kind::Flag,
    "Makes this a free order that answers an attack or special order in a province that you control.",
)
.also(&["intervene"]);

const MOVE: Verb = Verb::new(
    "Move",
    Phase::Move,
    "Takes Count units (blank: all) from the province From to its neighbour Place. Rows with the same From are one order.",
)
.units(Need::Optional)
.from(Need::Optional)
.place(Need::Required)
.count(Need::Optional)
.options(&[INTERVENTION]);

const ATTACK: Verb = Verb::new(
    "Attack",
    Phase::Fight,
    "Sends Count of your units in Place (blank: all) against the faction Target there. Rows with the same Place are one order.",
)
.units(Need::Optional)
.place(Need::Required)
.target(Need::Optional, Aim::Nation)
.count(Need::Optional)
.options(&[INTERVENTION]);

numbers! {
    /// The campaign's numbers, with the game's house rules.
    Numbers {
        rules: order_of_play, hidden_units_defend, open_units_go_first, attack_reveals_all,
            turns_revealed, hidden_units_control, holder_keeps_a_tie, forfeit_percent,
            forfeit_without_attack, intervention_in_advance, turns_to_intervene,
            recruit_anywhere;
        tables: ;
    }
}
