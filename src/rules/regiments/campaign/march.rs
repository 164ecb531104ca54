//! How the armies of this campaign march: so many miles a day, slowed by rivers, and held by sieges.

use super::Regiments;
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::Decimal;
use crate::turn::marches::{MarchRules, MarchingGroup, Pace};
use crate::turn::routes::Roads;
use crate::turn::{About, Ending, Figure, Order, Turn};

impl MarchRules for Regiments {
    fn roads(&self) -> &Roads {
        &self.roads
    }

    fn pace(&self) -> Pace {
        Pace {
            days: self.rules.days_per_turn.number(),
            wait: self.rules.days_to_wait.number(),
            tells_days: true,
        }
    }

    fn speed(&self, turn: &mut Turn, unit: UnitId) -> Decimal {
        let troop = self.troops.acts_as(&turn.game, unit);
        let speed = Figure::of("speed", troop.own.speed.clone());
        turn.work(speed, &About::unit(&turn.game, unit))
    }

    fn river_days(&self, game: &Game, units: &[UnitId]) -> Decimal {
        if self.troops.has_engineers(game, units) {
            Decimal::ZERO
        } else {
            self.rules.river_days.number()
        }
    }

    fn check_march(&self, turn: &Turn, order: &Order, group: &MarchingGroup) -> Result<(), Ending> {
        if let Some(goal) = order.place {
            self.check_militia(&turn.game, order, &group.units, goal)?;
        }
        self.check_sortie(turn, order, group)
    }

    fn declare_siege(&self, turn: &mut Turn, order: &Order) -> Result<(), Ending> {
        self.go_to_war_for_a_siege(turn, order)
    }

    fn lay_siege(&self, turn: &mut Turn, order: &Order) {
        if let Some(place) = order.place {
            self.begin_siege(turn, order.nation, place);
        }
    }

    fn is_besieged(&self, turn: &Turn, place: PlaceId) -> bool {
        !self.besiegers(&turn.game, place).is_empty()
    }
}
