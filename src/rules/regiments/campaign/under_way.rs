//! Marches that last longer than a turn: how they are kept in Effects, and how they become orders again.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::declared::{CampaignOrder, SEPARATELY};
use super::troops::ordered_units;
use crate::game::{Effect, Game, Holder, NationId, OrderId, PlaceId, UnitId, Value};
use crate::schema::{Decimal, OrderKind, Phase, Text, name};
use crate::turn::{Ending, Order, Turn};

/// A unit's march that has not arrived. Its value is the days in hand, and its detail the order and the
/// unit that leads those who march together: `Attack, with A1`.
const MARCHING: &str = "marching";
const WITH: &str = ", with ";

/// What the units that march together have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedMarch<'a> {
    nation: NationId,
    goal: PlaceId,
    target: Option<NationId>,
    detail: &'a Text,
}

/// Notes that a unit marches on next turn, with the days that it has not used.
pub fn remember_march(
    game: &mut Game,
    order: &Order,
    unit: UnitId,
    in_hand: Decimal,
    leader: UnitId,
) {
    let leader = if order.has(SEPARATELY.name) {
        unit
    } else {
        leader
    };
    game.add_effect(Effect {
        place: order.place,
        with: order.target(),
        value: Some(in_hand),
        detail: format!("{}{WITH}{}", order.name, game.name(leader)).into(),
        ..Effect::new(MARCHING, Holder::Unit(unit), game.turn() + 1)
    });
}

pub fn end_march(game: &mut Game, unit: UnitId) {
    game.end_effects(Holder::Unit(unit), |effect| effect.is(MARCHING));
}

/// The marches that go on from last turn, as orders that have no row. The units in `held` are left out.
fn under_way(game: &Game, held: &HashSet<UnitId>) -> Vec<Order> {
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
    let kind = if name::same(verb, CampaignOrder::Attack.name()) && march.target.is_some() {
        CampaignOrder::Attack
    } else if name::same(verb, CampaignOrder::Siege.name()) {
        CampaignOrder::Siege
    } else {
        CampaignOrder::Move
    };
    Order {
        name: Text::new_static(kind.name()),
        is_standing: true,
        is_under_way: true,
        units,
        place: Some(march.goal),
        site: game.name(march.goal).into(),
        target: march.target.map_or(Value::Blank, Value::Nation),
        ..Order::blank(march.nation)
    }
}

/// The units under way that this turn's open marching orders name, each with such an order.
fn units_with_orders(turn: &Turn) -> Vec<(UnitId, OrderId)> {
    let game = &turn.game;
    if !game.effects().any(|effect| effect.is(MARCHING)) {
        return vec![];
    }
    let mut named = vec![];
    for row in [Phase::Move, Phase::Fight]
        .map(|phase| turn.open_orders(phase))
        .concat()
    {
        let Some(order) = turn.peek(row).ok().filter(|order| !order.is_special) else {
            continue;
        };
        for unit in ordered_units(game, &order) {
            if game.effect(Holder::Unit(unit), MARCHING).is_some() {
                named.push((unit, row));
            }
        }
    }
    named
}

/// The attacks and the other marches that go on now. A march waits if its units are about to get a new
/// order, whose row is then added to `awaited`.
pub fn ready_to_go_on(turn: &Turn, awaited: &mut BTreeSet<OrderId>) -> (Vec<Order>, Vec<Order>) {
    let named = units_with_orders(turn);
    awaited.extend(named.iter().map(|&(_, row)| row));
    let held = named.iter().map(|&(unit, _)| unit).collect();
    under_way(&turn.game, &held)
        .into_iter()
        .partition(|march| march.is(CampaignOrder::Attack))
}

/// Tells a player how a march from an earlier turn went, and ends it if it could not go on.
pub fn report_old_march(turn: &mut Turn, order: &Order, ending: Ending) {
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

/// The days that all these units have in hand from a march towards `goal`.
pub fn days_in_hand(game: &Game, units: &[UnitId], goal: PlaceId) -> Decimal {
    let days_of_each = units.iter().map(|&unit| {
        game.effect(Holder::Unit(unit), MARCHING)
            .filter(|march| march.place == Some(goal))
            .and_then(|march| march.value)
    });
    // `None` sorts first, so one unit that is new to the march leaves no days in hand.
    days_of_each.min().flatten().unwrap_or(Decimal::ZERO)
}
