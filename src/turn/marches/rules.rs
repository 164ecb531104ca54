//! What a campaign says of its marches, and the orders that start them.

use super::timetable::{MarchingGroup, Pace};
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::Need::Optional;
use crate::schema::{Aim, Column, Decimal, Kind, Phase, Verb, order_kinds};
use crate::turn::conquest::UNOWNED_LAND;
use crate::turn::routes::Roads;
use crate::turn::{Ending, Order, Turn};

pub const SEPARATELY: Column = Column::new(
    "separately",
    Kind::Flag,
    "Each unit marches at its own speed.",
);
pub const VIA: Column = Column::new("via", Kind::Place, "A place that the march must pass.")
    .also(&["by way of", "through"])
    .since(2);

order_kinds! {
    /// The orders that set units marching. A campaign need not have them all.
    MarchOrder: Move, Attack, Siege
}

/// One of the [`MarchOrder`]s, which has yet to say what it needs of `Place` and `Target`.
pub const fn march_verb(name: &'static str, phase: Phase, help: &'static str) -> Verb {
    Verb::new(name, phase, help)
        .units(Optional)
        .from(Optional)
        .count(Optional)
        .options(&[SEPARATELY, VIA])
}

pub const fn attack_verb(help: &'static str) -> Verb {
    march_verb("Attack", Phase::Fight, help)
        .place(Optional)
        .target(Optional, Aim::Nation)
        .needs_target_unless(UNOWNED_LAND)
        .counting_men()
}

/// How a campaign's units march.
pub trait MarchRules {
    fn roads(&self) -> &Roads;

    fn pace(&self) -> Pace;

    /// The length of road that a row covers in a day. With 0, it stays behind.
    fn speed(&self, turn: &mut Turn, unit: UnitId) -> Decimal;

    /// The days that these rows lose at a river.
    fn river_days(&self, _game: &Game, _units: &[UnitId]) -> Decimal {
        Decimal::ZERO
    }

    /// Rejects a march for a reason of the campaign's own.
    fn check_march(
        &self,
        _turn: &Turn,
        _order: &Order,
        _group: &MarchingGroup,
    ) -> Result<(), Ending> {
        Ok(())
    }

    /// Judges a `Siege` before its units set out.
    fn declare_siege(&self, _turn: &mut Turn, _order: &Order) -> Result<(), Ending> {
        Ok(())
    }

    /// Comes when troops of a `Siege` have arrived.
    fn lay_siege(&self, _turn: &mut Turn, _order: &Order) {}

    /// Whether a place's garrison is shut in, so that it bars nobody's road and must fight to leave.
    fn is_besieged(&self, _turn: &Turn, _place: PlaceId) -> bool {
        false
    }
}
