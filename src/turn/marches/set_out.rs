//! From an order to its march: whether it is allowed, which units go, and when they are to be where.

use std::borrow::Cow;

use super::convoy::Navigator;
use super::rules::{MarchOrder, MarchRules, SEPARATELY};
use super::timetable::MarchingGroup;
use super::under_way::{end_march, via_ahead};
use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::schema::{Decimal, LossUnit};
use crate::turn::{Ending, Order, PoolSize, Turn, UnitPool, conquest, diplomacy, pick, seas};

/// The units that an order has set marching.
pub struct March {
    /// The row by which the march is known from turn to turn.
    pub leader: UnitId,
    /// Each row goes its own way, and so is its own leader.
    pub goes_separately: bool,
    /// How many rows of units there were when it set out.
    pub rows: usize,
    pub groups: Vec<MarchingGroup>,
    /// Those that had no place, and so need no march.
    pub unplaced: Vec<UnitId>,
    /// Whether some of its ships have no way to go.
    pub leaves_ships: bool,
    /// Whether the place that it must pass was behind it already.
    pub was_past_via: bool,
}

/// Judges a marching order, starts any war that it means, and plans its march. Nobody takes a step yet.
pub fn set_out(turn: &mut Turn, rules: &dyn MarchRules, order: &Order) -> Result<March, Ending> {
    declare(turn, rules, order)?;
    turn.warn_of_units_not_at_from(order);
    let marchers = marchers(turn, rules, order)?;
    let units: Vec<UnitId> = marchers.iter().map(|&(unit, _)| unit).collect();
    let (placed, unplaced): (Vec<_>, Vec<_>) = marchers
        .into_iter()
        .partition(|&(unit, _)| turn.game.place_of(unit).is_some());
    let unplaced: Vec<UnitId> = unplaced.into_iter().map(|(unit, _)| unit).collect();
    let groups = plan(turn, rules, order, placed)?;
    let was_past_via = via_ahead(&turn.game, order, &units).is_none();

    // Only an order to go somewhere gives a place to a unit that has none.
    if let Some(goal) = order.place.filter(|_| !order.is(MarchOrder::Attack)) {
        for &unit in &unplaced {
            turn.relocate(unit, goal);
        }
    }
    for &unit in &units {
        end_march(&mut turn.game, unit);
        let stays = turn
            .game
            .place_of(unit)
            .is_none_or(|here| order.place == Some(here));
        turn.game.mark(unit, |marks| {
            marks.moved = true;
            marks.stayed = stays;
        });
    }
    let (ships, _) = seas::ships_and_troops(&turn.game, &units);
    let has_a_way =
        |ship| unplaced.contains(ship) || groups.iter().any(|group| group.units.contains(ship));
    Ok(March {
        leader: units[0],
        rows: turn.game.unit_rows(),
        goes_separately: order.has(SEPARATELY.name) && ships.is_empty(),
        leaves_ships: !ships.iter().all(has_a_way),
        was_past_via,
        groups,
        unplaced,
    })
}

fn declare(turn: &mut Turn, rules: &dyn MarchRules, order: &Order) -> Result<(), Ending> {
    if !order.is(MarchOrder::Attack) && !turn.game.has_map() {
        return Err(Ending::lapsed(
            "the game has no map, so units need no march",
        ));
    }
    match (order.kind(), order.target()) {
        (Some(MarchOrder::Attack), Some(target)) => {
            diplomacy::keep_peace(turn, order, target)?;
            turn.battle_rules().check_attack(turn, order, target)?;
            diplomacy::declare_war(turn, order.nation, target);
            Ok(())
        }
        (Some(MarchOrder::Attack), None) => conquest::claimed_place(turn, order).map(drop),
        (Some(MarchOrder::Siege), _) => rules.declare_siege(turn, order),
        _ => Ok(()),
    }
}

fn plan(
    turn: &Turn,
    rules: &dyn MarchRules,
    order: &Order,
    marchers: Vec<(UnitId, Decimal)>,
) -> Result<Vec<MarchingGroup>, Ending> {
    if marchers.is_empty() {
        return Ok(vec![]);
    }
    let game = &turn.game;
    let goal = order
        .place
        .ok_or_else(|| Ending::rejected("Place", "it is blank, and these units need it"))?;
    let navigator = Navigator {
        game,
        rules,
        order,
        goal,
        needs_ships: game.follows(seas::TROOPS_NEED_SHIPS),
    };
    let groups = navigator.plan(marchers)?;
    let mut leaving = vec![];
    for group in &groups {
        rules.check_march(turn, order, group)?;
        if !group.legs.is_empty() {
            leaving.extend(&group.units);
        }
    }
    seas::require_none_stranded(game, order.nation, &leaving)?;
    Ok(groups)
}

/// The rows that an order sets marching, each with its speed.
fn marchers(
    turn: &mut Turn,
    rules: &dyn MarchRules,
    order: &Order,
) -> Result<Vec<(UnitId, Decimal)>, Ending> {
    // An Attack's Count is of men if the game has any, and any other order's is of units.
    let units = if order.is(MarchOrder::Attack) && turn.game.losses_in() == LossUnit::Man {
        pool(turn, order, PoolSize::ForMen)?.take_men(&mut turn.game)
    } else {
        pool(turn, order, PoolSize::ForUnits)?.take_units(&mut turn.game)
    }?;
    let mut marchers = vec![];
    for unit in units {
        let speed = rules.speed(turn, unit);
        marchers.extend((speed > Decimal::ZERO).then_some((unit, speed)));
    }
    if marchers.is_empty() {
        return Err(Ending::rejected("marching", "none of these units can move"));
    }
    Ok(marchers)
}

/// The rows that a marching order may draw on. It reads no more of a large army than it must.
fn pool<'a>(turn: &Turn, order: &'a Order, size: PoolSize) -> Result<UnitPool<'a>, Ending> {
    let campaign = turn.campaign();
    let game = &turn.game;
    let units = ordered_units(game, order);
    // An army that an earlier battle has driven off is no mistake in the order.
    if units.is_empty() && order.units.is_empty() && !has_fought_at_start(turn, order) {
        let remedy = if order.from.is_some() {
            "no units stand ready at From"
        } else {
            "so is From; name the units or the army to send"
        };
        return Err(Ending::rejected(
            "Units",
            format!("it is blank, and {remedy}"),
        ));
    }
    let left = || {
        units
            .iter()
            .copied()
            .filter(|&unit| order.commands(game, unit))
    };
    // Those that have fallen back this turn attack no more.
    let is_attack = order.is(MarchOrder::Attack);
    let stays_back = |unit| is_attack && has_given_way(game, unit);
    let can_go =
        |unit| order.commands(game, unit) && !stays_back(unit) && campaign.can_move(game, unit);
    if !left().any(can_go) && (left().next().is_none() || left().any(stays_back)) {
        return Err(Ending::lapsed("its units have fallen back, or are no more"));
    }
    let has_moved = |unit| game.marks(unit).moved;
    // An order that is given twice is rejected at its first row.
    if let Some(first) = left().find(|&unit| can_go(unit))
        && !pick::is_passed_over(turn, order, first)
    {
        require_unmoved(game, order, &[first])?;
    }
    let pool = UnitPool::of_unspent(turn, order, &units, size, can_go, has_moved);
    require_unmoved(game, order, &pool.units)?;
    Ok(pool)
}

fn require_unmoved(game: &Game, order: &Order, units: &[UnitId]) -> Result<(), Ending> {
    let Some(&unit) = units.iter().find(|&&unit| game.marks(unit).moved) else {
        return Ok(());
    };
    order.require("one march", false, || {
        format!(
            "{} has marched this turn already, and an Attack or a Siege is a march too",
            game.name(unit)
        )
    })
}

/// Whether a row has been beaten or has fallen back in this turn.
pub fn has_given_way(game: &Game, unit: UnitId) -> bool {
    game.marks(unit).fell_back || game.marks(unit).routed
}

/// Whether the nation has fought this turn at the place from which an order sets out.
fn has_fought_at_start(turn: &Turn, order: &Order) -> bool {
    let start = order.from.or(order.place);
    let mut battles = turn.record.battles.iter();
    battles.any(|battle| battle.place == start && battle.role_of(order.nation).is_some())
}

/// A nation's living rows at a place. One that has no place is wherever it is needed.
pub fn present(game: &Game, nation: NationId, place: Option<PlaceId>) -> Vec<UnitId> {
    let mut units = game.units_of_at(nation, None);
    if place.is_some() {
        units.extend(game.units_of_at(nation, place));
        game.sort_units(&mut units);
    }
    units
}

/// The rows that a marching order means: those in `Units`, or else those at `From`, or else those at its
/// own `Place`. The order may no longer [command](Order::commands) them all.
pub fn ordered_units<'a>(game: &Game, order: &'a Order) -> Cow<'a, [UnitId]> {
    if !order.units.is_empty() {
        return order.units_and_parts(game);
    }
    let mut units = match order.from {
        None if order.is(MarchOrder::Move) => vec![],
        None => present(game, order.nation, order.place),
        from => game.units_of_at(order.nation, from),
    };
    // Those that have marched are left out, unless all have.
    if units.iter().any(|&unit| !game.marks(unit).moved) {
        units.retain(|&unit| !game.marks(unit).moved);
    }
    units.into()
}
