//! What a side's orders say of how it fights, and the `Defend` order.

use super::declared::{ATTITUDE, BattleOrder, CLIMBING, FLANKS_TURNED, LINE_LENGTH};
use crate::game::{Game, Stored, UnitId, read};
use crate::rules::battleline::reach::require_reach;
use crate::schema::{Column, Decimal, Text, name};
use crate::turn::{Clash, Ending, Order, Turn, Verdict};

/// What a side's orders say of how it fights.
#[derive(Debug, Default)]
pub struct BattlePlan {
    pub flanks_turned: i64,
    pub line_length: Decimal,
    /// Where two name one unit, the first counts.
    pub stances: Vec<Stance>,
}

/// The options that one row gives its own units.
#[derive(Debug)]
pub struct Stance {
    pub units: Vec<UnitId>,
    pub attitude: Text,
    pub is_climbing: bool,
}

impl BattlePlan {
    /// The attackers' plan. A script's attack has that of its special order, which may give the usual options.
    pub fn of_attack(game: &Game, clash: &Clash) -> Self {
        if clash.contingents.is_empty() {
            return Self::of(
                game,
                clash
                    .order
                    .iter()
                    .map(|order| (order, clash.units.as_slice())),
            );
        }
        Self::of(
            game,
            clash
                .contingents
                .iter()
                .map(|(order, units)| (order, units.as_slice())),
        )
    }

    /// The defenders' plan, from their `Defend` orders for the place. Each nation's are for its own units, and
    /// the target's come first.
    pub fn of_defence(turn: &Turn, clash: &Clash, defenders: &[UnitId]) -> Self {
        let game = &turn.game;
        let mut rows = vec![];
        for order in turn.remembered(BattleOrder::Defend) {
            if !order.holds_at(game, &clash.site) {
                continue;
            }
            let mut own = defenders.to_vec();
            own.retain(|&unit| game.nation_of(unit) == order.nation);
            if order.nation == clash.target || !own.is_empty() {
                let named = Some(order.units.to_vec()).filter(|named| !named.is_empty());
                rows.push((order, named.unwrap_or(own)));
            }
        }
        rows.sort_by_key(|(order, _)| order.nation != clash.target);
        Self::of(
            game,
            rows.iter().map(|(order, units)| (*order, units.as_slice())),
        )
    }

    /// The first row gives the options of the whole side.
    fn of<'a>(game: &Game, rows: impl Iterator<Item = (&'a Order, &'a [UnitId])>) -> Self {
        let mut plan = Self::default();
        for (order, units) in rows {
            if plan.stances.is_empty() {
                plan.flanks_turned = option(game, order, &FLANKS_TURNED);
                plan.line_length = option(game, order, &LINE_LENGTH);
            }
            let attitude = option(game, order, &ATTITUDE);
            let is_climbing = option(game, order, &CLIMBING);
            plan.stances.push(Stance {
                units: units.to_vec(),
                attitude,
                is_climbing,
            });
        }
        plan
    }
}

/// An option's value, also from a special order, whose options are as they were typed.
fn option<T: Stored + Default>(game: &Game, order: &Order, option: &Column) -> T {
    let typed = order
        .options
        .iter()
        .find(|(given, _)| name::same(given, option.name));
    let value = typed.and_then(|(_, typed)| read::value(game, typed, option.kind).ok());
    value.as_ref().and_then(T::from_value).unwrap_or_default()
}

pub fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    order
        .units
        .iter()
        .try_for_each(|&unit| require_reach(&turn.game, order, unit))?;
    turn.remember(order);
    let at = if order.site.is_empty() {
        String::new()
    } else {
        format!(" at {}", order.site)
    };
    Ok(Ending::done(format!(
        "it holds for any attack{at} this turn"
    )))
}
