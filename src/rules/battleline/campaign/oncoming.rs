//! Enemies who take one road from its two ends. Those who go first come upon the others before they have left.

use super::declared::{CampaignOrder, Numbers};
use super::engage::{engage, step};
use crate::game::{PlaceId, UnitId};
use crate::schema::number::counted;
use crate::turn::presence::Theatre;
use crate::turn::{Clash, Ending, Order, Turn, Verdict, seas};

/// The enemy's rows that have come to a row's place this turn by its road to `to`, and can still fight.
pub fn oncoming(rules: &Numbers, turn: &Turn, unit: UnitId, to: PlaceId) -> Vec<UnitId> {
    let game = &turn.game;
    let here = game.place_of(unit).filter(|_| rules.enemies_meet.is_on());
    let Some((here, theatre)) = here.zip(Theatre::of(game, unit)) else {
        return vec![];
    };
    let mut enemies = turn.enemies_at(here, game.nation_of(unit), theatre);
    enemies.retain(|&enemy| {
        let marks = game.marks(enemy);
        marks.came_from == Some(to) && !marks.attacked && !marks.fell_back
    });
    enemies
}

/// Has the oncoming enemy attack the rows that an order sends, before they leave.
pub fn clear_the_road(rules: &Numbers, turn: &mut Turn, order: &Order) {
    let Some(to) = order.place else { return };
    for unit in still_able(turn, order) {
        let game = &turn.game;
        if !game.is_living(unit) || game.marks(unit).fell_back {
            continue;
        }
        let enemies = oncoming(rules, turn, unit, to);
        let Some((&first, here)) = enemies.first().zip(game.place_of(unit)) else {
            continue;
        };
        let clash = Clash {
            nation: game.nation_of(first),
            target: order.nation,
            place: Some(here),
            site: game.name(here).into(),
            units: enemies,
            order: None,
            contingents: vec![],
        };
        engage(rules, turn, clash);
    }
}

/// What is left of an order's rows, but for those that have given way.
fn still_able(turn: &Turn, order: &Order) -> Vec<UnitId> {
    let mut units = turn.steady(order.units_now(&turn.game));
    units.retain(|&unit| !turn.game.marks(unit).fell_back);
    units
}

/// The rows that go on after the battles, or else how their order ends.
pub fn going_on(turn: &Turn, order: &Order) -> Result<Vec<UnitId>, Ending> {
    let halted = |why| Ending::partial(format!("the enemy came the other way, and {why}"));
    let units = still_able(turn, order);
    let Some(to) = order.place.filter(|_| !units.is_empty()) else {
        return Err(halted("beat them before they had left"));
    };
    seas::require_passage(&turn.game, order, &units, to)
        .map_err(|_| halted("the battle left them unable to sail"))?;
    Ok(units)
}

/// An order as far as it concerns these rows.
pub fn for_rows(turn: &Turn, order: &Order, units: Vec<UnitId>) -> Order {
    Order {
        units: units.into(),
        rows_then: turn.game.unit_rows(),
        ..order.clone()
    }
}

/// Once everybody else has moved, fights the battles of the moves that were held up. The winners go on.
pub fn finish_moves(rules: &Numbers, turn: &mut Turn) {
    let held_up: Vec<Order> = turn.remembered(CampaignOrder::Move).cloned().collect();
    for order in &held_up {
        clear_the_road(rules, turn, order);
    }
    for order in held_up {
        let (Ok(ending) | Err(ending)) = move_on(turn, &order);
        turn.close(order.row, ending);
    }
}

fn move_on(turn: &mut Turn, order: &Order) -> Verdict {
    let units = going_on(turn, order)?;
    if let Some(to) = order.place {
        for &unit in &units {
            step(turn, unit, to);
        }
    }
    Ok(Ending::done(format!(
        "the enemy came the other way, and after the battle {} went on to {}",
        counted(turn.game.count_all(&units), "unit"),
        order.site
    )))
}
