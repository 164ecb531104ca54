//! Keeps an order of the Special Orders sheet among the game's effects, until its last turn ends.
//!
//! The order is an effect of its nation. Each of its units has an effect too, with the same `Detail`, so that the
//! order follows them when their rows are split or renamed.

use foldhash::HashMap;

use crate::game::{Effect, Game, Holder, NationId, UnitId, Value};
use crate::schema::Text;
use crate::turn::Order;

/// What the name of such an effect starts with.
const PREFIX: &str = "order: ";

/// An order that has been paid for, and has yet to take effect.
pub struct PendingOrder {
    pub order: Order,
    /// The effect of its nation.
    pub effect: Effect,
}

/// Notes an order, which will take effect at the end of `last_turn`.
pub fn begin(game: &mut Game, order: &Order, last_turn: i64) {
    let turn = game.turn();
    let holder = Holder::Nation(order.nation);
    let mut effect = Effect {
        place: order.place,
        with: order.target(),
        value: order.count,
        until: Some(last_turn),
        ..Effect::new(format!("{PREFIX}{}", order.name), holder, turn)
    };
    if !order.units.is_empty() {
        let effects = game.effects_of(holder);
        let earlier = effects.filter(|other| other.from == turn && other.name == effect.name);
        effect.detail = format!("turn {turn}, number {}", earlier.count() + 1).into();
    }
    game.add_effect(effect.clone());
    for &unit in order.units.iter() {
        game.add_effect(Effect {
            holder: Holder::Unit(unit),
            ..effect.clone()
        });
    }
}

/// Every order that is under way: the oldest first, and then as their nations go this turn.
pub fn pending(game: &Game) -> Vec<PendingOrder> {
    let mut orders = vec![];
    let mut units: HashMap<(NationId, &Text, &Text), Vec<UnitId>> = HashMap::default();
    for effect in game.effects() {
        let Some(name) = effect.name.strip_prefix(PREFIX) else {
            continue;
        };
        match effect.holder {
            Holder::Nation(nation) => orders.push(PendingOrder {
                order: order_of(game, nation, name, effect),
                effect: effect.clone(),
            }),
            Holder::Unit(unit) if game.is_living(unit) => {
                let key = (game.nation_of(unit), &effect.name, &effect.detail);
                units.entry(key).or_default().push(unit);
            }
            _ => {}
        }
    }
    for PendingOrder { order, effect } in &mut orders {
        let key = (order.nation, &effect.name, &effect.detail);
        order.units = units.get(&key).cloned().unwrap_or_default().into();
    }
    orders.sort_by_key(|pending| (pending.effect.from, game.precedence(pending.order.nation)));
    orders
}

/// Frees the units of an order that is over, so that they can join their like again.
pub fn end(game: &mut Game, PendingOrder { order, effect }: &PendingOrder) {
    for unit in order.units_now(game) {
        game.end_effects(Holder::Unit(unit), |own| {
            own.name == effect.name && own.detail == effect.detail
        });
    }
}

fn order_of(game: &Game, nation: NationId, name: &str, effect: &Effect) -> Order {
    Order {
        name: name.into(),
        is_special: true,
        is_under_way: true,
        rows_then: game.unit_rows(),
        place: effect.place,
        site: effect.place.map_or("", |place| game.name(place)).into(),
        target: effect.with.map_or(Value::Blank, Value::Nation),
        count: effect.value,
        ..Order::blank(nation)
    }
}
