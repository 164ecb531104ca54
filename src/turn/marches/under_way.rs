//! Marches that last longer than a turn: how they are kept in Effects, and how they become orders again.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::rules::{MarchOrder, VIA};
use crate::game::{Effect, Game, Holder, NationId, PlaceId, UnitId, Value};
use crate::schema::{Decimal, OrderKind, Text, name};
use crate::turn::conquest::UNOWNED_LAND;
use crate::turn::{Ending, Order, Turn};

/// A unit's march that has not arrived. Its value is the days in hand. Its detail is the order, the unit that leads
/// those who march together, and any place that they must pass or have passed: `Attack, with A1, via Moor`.
const MARCHING: &str = "marching";
const WITH: &str = ", with ";
const BY_WAY_OF: &str = ", via ";
const PAST: &str = ", past ";

/// What the units that march together have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedMarch<'a> {
    nation: NationId,
    goal: PlaceId,
    target: Option<NationId>,
    detail: &'a Text,
}

/// How far a march has got when the turn ends.
pub struct Bivouac {
    pub leader: UnitId,
    /// The days that it has not used.
    pub in_hand: Decimal,
    pub is_past_via: bool,
}

/// Notes that a unit marches on next turn.
pub fn remember_march(game: &mut Game, order: &Order, unit: UnitId, bivouac: &Bivouac) {
    let mut detail = format!("{}{WITH}{}", order.name, game.name(bivouac.leader));
    if let Some(via) = order.option::<PlaceId>(VIA.name) {
        detail += if bivouac.is_past_via { PAST } else { BY_WAY_OF };
        detail += game.name(via);
    }
    game.add_effect(Effect {
        place: order.place,
        with: order.target(),
        value: Some(bivouac.in_hand),
        detail: detail.into(),
        ..Effect::new(MARCHING, Holder::Unit(unit), game.turn() + 1)
    });
}

pub fn end_march(game: &mut Game, unit: UnitId) {
    game.end_effects(Holder::Unit(unit), |effect| effect.is(MARCHING));
}

pub fn is_under_way(game: &Game, unit: UnitId) -> bool {
    game.effect(Holder::Unit(unit), MARCHING).is_some()
}

pub fn is_any_under_way(game: &Game) -> bool {
    game.effects().any(|effect| effect.is(MARCHING))
}

/// The marches that go on from last turn, as orders that have no row. The units in `held` are left out.
pub fn under_way(game: &Game, held: &HashSet<UnitId>) -> Vec<Order> {
    let mut marches: BTreeMap<SharedMarch, Vec<UnitId>> = BTreeMap::new();
    for march in game.effects().filter(|effect| effect.is(MARCHING)) {
        let (Holder::Unit(unit), Some(goal)) = (march.holder, march.place) else {
            continue;
        };
        if game.is_living(unit) && !game.marks(unit).moved && !held.contains(&unit) {
            let shared = SharedMarch {
                nation: game.nation_of(unit),
                goal,
                target: march.with,
                detail: &march.detail,
            };
            marches.entry(shared).or_default().push(unit);
        }
    }
    let mut orders: Vec<Order> = marches
        .into_iter()
        .map(|(march, units)| as_order(game, &march, units))
        .collect();
    orders.sort_by_key(|order| order.units.first().map(|&unit| game.marks(unit).position()));
    orders
}

/// The order that carries a march on.
fn as_order(game: &Game, march: &SharedMarch, mut units: Vec<UnitId>) -> Order {
    game.sort_units(&mut units);
    let verb = march.detail.split(',').next().unwrap_or("");
    let may_attack = march.target.is_some() || game.follows(UNOWNED_LAND);
    let kind = if name::same(verb, MarchOrder::Attack.name()) && may_attack {
        MarchOrder::Attack
    } else if name::same(verb, MarchOrder::Siege.name()) {
        MarchOrder::Siege
    } else {
        MarchOrder::Move
    };
    let via = place_after(game, march.detail, BY_WAY_OF).or(place_after(game, march.detail, PAST));
    Order {
        name: Text::new_static(kind.name()),
        is_standing: true,
        is_under_way: true,
        units: units.into(),
        place: Some(march.goal),
        site: game.name(march.goal).into(),
        target: march.target.map_or(Value::Blank, Value::Nation),
        options: Vec::from_iter(via.map(|via| (VIA.name.into(), Value::Place(via)))),
        ..Order::blank(march.nation)
    }
}

/// The place that a march's detail names after `word`.
fn place_after(game: &Game, detail: &str, word: &str) -> Option<PlaceId> {
    game.find(detail.split_once(word)?.1)
}

/// Ends a march in its row of Orders, or with a notice if it is from an earlier turn.
pub fn close(turn: &mut Turn, order: &Order, ending: Ending) {
    if !order.is_under_way {
        return turn.close(order.row, ending);
    }
    for unit in order.units_now(&turn.game) {
        if !turn.game.marks(unit).moved {
            end_march(&mut turn.game, unit);
        }
    }
    let first = order.units.first().map_or("", |&unit| turn.game.name(unit));
    let others = if order.units.len() > 1 {
        " and those with it"
    } else {
        ""
    };
    turn.tell(
        order.nation,
        format!(
            "The march of {first}{others} to {}: {}.",
            order.site, ending.reason
        ),
    );
}

/// The days that all these units have in hand from a march that went the same way as an order's.
pub fn days_in_hand(game: &Game, order: &Order, units: &[UnitId]) -> Decimal {
    let via = via_ahead(game, order, units);
    let days_of_each = units.iter().map(|&unit| {
        march_towards(game, unit, order)
            .filter(|march| place_after(game, &march.detail, BY_WAY_OF) == via)
            .and_then(|march| march.value)
    });
    // `None` sorts first, so one unit that is new to the march leaves no days in hand.
    days_of_each.min().flatten().unwrap_or(Decimal::ZERO)
}

/// The place that an order is to pass, unless these units have passed it on their way to its goal.
pub fn via_ahead(game: &Game, order: &Order, units: &[UnitId]) -> Option<PlaceId> {
    let via = order.option(VIA.name)?;
    let have_passed = units.iter().all(|&unit| {
        march_towards(game, unit, order)
            .is_some_and(|march| place_after(game, &march.detail, PAST) == Some(via))
    });
    (!have_passed).then_some(via)
}

fn march_towards<'g>(game: &'g Game, unit: UnitId, order: &Order) -> Option<&'g Effect> {
    let march = game.effect(Holder::Unit(unit), MARCHING)?;
    (march.place == order.place).then_some(march)
}
