//! The columns, orders, figures and numbers of `firepower`.

use crate::game::{NationId, PlaceId, columns};
use crate::schema::{
    Aim, BORDERS, Column, Columns, Decimal, Declared, Kind, Need, Phase, Switch, Term, Verb,
    numbers,
};

pub const DECLARED: Declared = Declared {
    name: "firepower",
    about: "Factions, some of them covert, contest a map of provinces with one order a turn and no dice.",
    first_steps: [
        "In Units, give each faction's Count in each Place. Whoever has the most there controls it, whatever Owner says.",
        "Move, with From, the neighbouring Place and a Count. Attack works only where a faction has units already",
    ],
    credit: "the military rules of Shadow Over Babylon",
    house_procedure: None,
    columns: Columns {
        nations: faction::COLUMNS,
        ..Columns::NONE
    },
    verbs: &[MOVE, ATTACK],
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
    rules: include_str!("rules.csv"),
    tables: &[],
    unit_types: "",
    losses_in: "unit",
    public_workings: false,
};

pub const ADJACENCY: &str = "adjacency";
pub const ORDER_LIMIT: &str = "order limit";
pub const PRESENCE: &str = "presence";

pub mod faction {
    use super::*;

    columns! { NationId, after crate::game::nation::COLUMNS;
        HEADQUARTERS: Option<PlaceId> = Column::new("Headquarters", Kind::Place, "The province where it defends best, and with which it loses its political capital.")
            .also(&["HQ"]);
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

pub const MOVE: Verb = Verb::new(
    "Move",
    Phase::Move,
    "Takes Count units (blank: all) from the province From to its neighbour Place. Rows with the same From are one order.",
)
.units(Need::Optional)
.from(Need::Optional)
.place(Need::Required)
.count(Need::Optional)
.options(&[INTERVENTION]);

pub const ATTACK: Verb = Verb::new(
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
    /// The rule set, with one game's numbers and rulings.
    Firepower {
        rules: order_of_play, losses_per_pair, headquarters_saves, hidden_units_defend, open_units_go_first,
            attack_reveals_all, turns_revealed, hidden_units_control, holder_keeps_a_tie, forfeit_percent,
            forfeit_without_attack, intervention_in_advance, turns_to_intervene, recruit_anywhere;
        tables: ;
    }
}
