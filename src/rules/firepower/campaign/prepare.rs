//! The shared orders, where provinces and hidden units bear on them.

use super::Firepower;
use super::control::Forces;
use super::declared::{PRESENCE, faction};
use crate::game::{NationId, PlaceId, place};
use crate::turn::shared_orders::SharedOrder;
use crate::turn::{Ending, Order, Turn, Verdict, shared_orders};

impl Firepower {
    /// Carries out an order that neither moves nor fights.
    pub(super) fn prepare(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match (order.kind(), order.place) {
            (Some(SharedOrder::Recruit), _) if turn.game.has_map() => self.recruit(turn, order),
            (Some(SharedOrder::Cede), Some(place)) if order.units.is_empty() => {
                self.cede(turn, order, place)
            }
            _ => shared_orders::carry_out(turn, order),
        }
    }

    fn recruit(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let game = &turn.game;
        let who = game.name(order.nation);
        let headquarters = game.get(order.nation, faction::HEADQUARTERS);
        let Some(place) = order.place.or(headquarters) else {
            return Err(Ending::rejected(
                "Place",
                format!("it is blank, and {who} has no headquarters to recruit at"),
            ));
        };
        let is_present =
            headquarters == Some(place) || !game.units_of_at(order.nation, place).is_empty();
        order.require(
            PRESENCE,
            is_present || self.rules.recruit_anywhere.is_on(),
            || {
                format!(
                    "{who} has neither its headquarters nor any units in {}",
                    game.name(place)
                )
            },
        )?;
        let order = Order {
            place: Some(place),
            site: game.name(place).into(),
            ..order.clone()
        };
        shared_orders::carry_out(turn, &order)
    }

    /// Judged by what the giver can see, or else a free order would find out hidden units.
    fn cede(&self, turn: &mut Turn, order: &Order, place: PlaceId) -> Verdict {
        let target: NationId = order.needed_target()?;
        let giver = turn.game.name(order.nation).to_owned();
        let taker = turn.game.name(target).to_owned();
        if self.seen_owners.owner(place, Some(order.nation)) != Some(order.nation) {
            return Err(Ending::rejected(
                "Place",
                format!("{giver} does not control {}", order.site),
            ));
        }
        if self.seen_owners.owner(place, None) == Some(order.nation) {
            turn.news(format!("{giver} has ceded {} to {taker}.", order.site));
        }
        if turn.game.get(place, place::OWNER) == Some(order.nation) {
            turn.game.set(place, place::OWNER, Some(target));
        }
        self.seen_owners.pass(turn, place, order.nation, target);
        self.update_shown(turn, place, &Forces::at(&turn.game, place));
        Ok(Ending::done(format!(
            "{} given to {taker}, but control still goes to whoever has most units there",
            order.site
        )))
    }
}
