//! The campaign's orders, limits and numbers.

use std::sync::Arc;

use super::Battleline;
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::schema::{Aim, BORDERS, Columns, Need, Phase, Switch, Term, Verb, numbers, order_kinds};
use crate::turn::conquest::UNOWNED_LAND;
use crate::turn::seas;

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        columns: Columns {
            types: &[seas::CLASS, seas::CARRIES],
            ..Columns::NONE
        },
        verbs: VERBS,
        limits: LIMITS,
        switches: &[Switch::new("adjacency limit", BORDERS)
            .waiving("adjacency")
            .on_a_map()],
        ..Declarations::NONE
    },
    forces: CampaignForces::Units,
    build: |game| Arc::new(Battleline(Numbers::read(&game.rulebook))),
};

const fn fight(name: &'static str, help: &'static str) -> Verb {
    Verb::new(name, Phase::Fight, help)
        .units(Need::Optional)
        .from(Need::Optional)
        .place(Need::Required)
        .target(Need::Required, Aim::Nation)
        .count(Need::Optional)
        .counting_men()
}

const VERBS: &[Verb] = &[
    Verb::new(
        "Move",
        Phase::Move,
        "Takes Units (or all at From, or Count of them) to a neighbouring Place.",
    )
    .also(&["March"])
    .units(Need::Optional)
    .from(Need::Optional)
    .place(Need::Required)
    .count(Need::Optional),
    fight(
        "Attack",
        "Sends Units (blank: all at From, or else at Place) against Target's at Place. Those next to it move \
         in. Count sends only so many men. From format 2, with no Target it takes a place that nobody owns.",
    )
    .target(Need::Optional, Aim::Nation)
    .needs_target_unless(UNOWNED_LAND),
    fight(
        "Bombard",
        "Has those of Units that have gunners fire on Target at Place, from there or next to it. They do not \
         move, and nobody fires back.",
    ),
];

order_kinds! {
    /// The campaign's own orders.
    CampaignOrder of VERBS: Move, Attack, Bombard
}

const LIMITS: &[Term] = &[
    Term::new(
        "adjacency",
        "A unit moves to, attacks or bombards no place beyond its neighbours.",
    ),
    Term::new("one move", "A unit moves once a turn."),
    Term::new("one attack", "A unit attacks or bombards once a turn."),
];

numbers! {
    /// The numbers of this part, with the game's house rules.
    Numbers {
        rules: one_move_a_turn, one_attack_a_turn, loser_falls_back, trapped_units_surrender,
            empty_places_fall, winner_takes_the_place, allies_defend, attacks_start_wars, enemies_meet;
        tables: ;
    }
}
