//! The limit that a unit goes no further than next door, which both moves and plans of defence keep to.

use crate::game::{Game, UnitId};
use crate::turn::{Ending, Order};

/// Rejects an order for a place that is neither the unit's own nor its neighbour.
pub fn require_reach(game: &Game, order: &Order, unit: UnitId) -> Result<(), Ending> {
    let Some((here, there)) = game.place_of(unit).zip(order.place) else {
        return Ok(());
    };
    order.require(
        "adjacency",
        here == there || game.are_neighbours(here, there),
        || {
            format!(
                "{} is at {}, which is not next to {}",
                game.name(unit),
                game.name(here),
                order.site
            )
        },
    )
}
