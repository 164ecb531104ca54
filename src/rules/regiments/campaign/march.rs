//! Marching: by the quickest route, at the speed of the slowest, over as many turns as it takes.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::Regiments;
use super::declared::{CampaignOrder, RELATIONS, SEPARATELY};
use super::roads::{Length, Step};
use crate::game::{Effect, Game, Holder, NationId, OrderId, OwnMark, PlaceId, UnitId, Value};
use crate::schema::number::{self, show};
use crate::schema::{Decimal, OrderKind, Phase, Text, name};
use crate::turn::attacks::play_attacks;
use crate::turn::{About, Battle, Ending, Figure, Order, Status, Turn, UnitPool, Verdict};

/// A unit's march that has not arrived. Its value is the days in hand, and its detail the order and the
/// unit that leads those who march together: `Attack, with A1`.
const MARCHING: &str = "marching";
const WITH: &str = ", with ";

/// The step from the row's `came_from` was over a river.
pub const CROSSED_RIVER: OwnMark = OwnMark("crossed a river");

/// What came of a march.
pub struct Marched {
    pub arrived: Vec<UnitId>,
    /// `done` if all arrived, else `partial`.
    pub ending: Ending,
}

/// Units that start from one place at one speed.
struct Column {
    from: PlaceId,
    speed: Decimal,
    units: Vec<UnitId>,
}

/// Where a column's march ended this turn.
enum Halt {
    Arrived,
    Enemy(PlaceId),
    OutOfDays { at: PlaceId, in_hand: Decimal },
}

impl Regiments {
    /// Plays the moves and the attacks.
    ///
    /// A march under way waits for any new order to its units. Whether that order is rejected shows only when
    /// its time comes. If it is, the marches are played again, and this time nothing waits for it.
    pub(super) fn play_marches(&self, turn: &mut Turn) {
        while let Err(rejections) = turn.attempt(|turn| self.try_marches(turn)) {
            for (row, rejection) in rejections {
                turn.reject_in_advance(row, rejection);
            }
        }
    }

    /// Fails with the rejected orders for which a march has waited.
    fn try_marches(&self, turn: &mut Turn) -> Result<(), Vec<(OrderId, Ending)>> {
        let mut awaited = BTreeSet::new();
        // A march under way is an older order than any of this turn's, so it goes first.
        let (_, moves) = ready_to_go_on(turn, &mut awaited);
        self.go_on(turn, moves);
        turn.play_phase(Phase::Move);
        // Those that a new order left behind go on: first after the moves, and then after the attacks.
        for _ in 0..2 {
            let (attacks, moves) = ready_to_go_on(turn, &mut awaited);
            self.go_on(turn, moves);
            play_attacks(turn, self, attacks);
        }

        let mut rejections = vec![];
        for row in awaited {
            if let Some(ending) = turn.ending_of(row)
                && ending.status == Status::Rejected
            {
                rejections.push((row, ending.clone()));
            }
        }
        if rejections.is_empty() || turn.has_failed() {
            Ok(())
        } else {
            Err(rejections)
        }
    }

    pub(super) fn move_or_besiege(&self, turn: &mut Turn, order: &Order) -> Verdict {
        if !turn.game.has_map() {
            return Err(Ending::lapsed(
                "the game has no map, so units need no march",
            ));
        }
        let Marched { arrived, ending } = self.march(turn, order)?;
        if let Some(place) = order
            .place
            .filter(|_| order.is(CampaignOrder::Siege) && !arrived.is_empty())
        {
            self.lay_siege(turn, order.nation, place);
        }
        Ok(ending)
    }

    /// Goes on with marches that are under way, and tells each player how his went.
    fn go_on(&self, turn: &mut Turn, marches: Vec<Order>) {
        for order in marches {
            let ending = turn.attempt(|turn| self.move_or_besiege(turn, &order));
            report_old_march(turn, &order, ending.unwrap_or_else(|ending| ending));
        }
    }

    /// Marches an order's units towards its place.
    pub(super) fn march(&self, turn: &mut Turn, order: &Order) -> Result<Marched, Ending> {
        turn.warn_of_units_not_at_from(order);
        let marchers = self.marchers(turn, order)?;
        let units: Vec<UnitId> = marchers.iter().map(|&(unit, _)| unit).collect();
        let (placed, unplaced): (Vec<_>, Vec<_>) = marchers
            .into_iter()
            .partition(|&(unit, _)| turn.game.place_of(unit).is_some());
        // A unit with no place needs no march. Only an order to go somewhere gives it one.
        let mut arrived: Vec<UnitId> = unplaced.into_iter().map(|(unit, _)| unit).collect();
        if let Some(goal) = order.place.filter(|_| !order.is(CampaignOrder::Attack)) {
            arrived.iter().for_each(|&unit| turn.relocate(unit, goal));
        }
        let mut halts = vec![];
        for column in columns(&turn.game, placed, order.has(SEPARATELY.name)) {
            let goal = order
                .place
                .ok_or_else(|| Ending::rejected("Place", "it is blank, and these units need it"))?;
            self.check_militia(&turn.game, order, &column.units, goal)?;
            match self.advance(turn, order, &column, goal, units[0])? {
                Halt::Arrived => arrived.extend(column.units),
                halt => halts.push(halt.describe(&turn.game, column.speed)),
            }
        }
        units
            .iter()
            .for_each(|&unit| turn.game.mark(unit, |marks| marks.moved = true));
        let mut told: Vec<String> = vec![];
        if !arrived.is_empty() {
            let at = if order.site.is_empty() {
                "took the field".into()
            } else {
                format!("reached {}", order.site)
            };
            told.push(format!(
                "{} {at}",
                number::counted(turn.game.count_all(&arrived), "unit")
            ));
        }
        halts.dedup();
        let ending = if halts.is_empty() {
            Ending::done
        } else {
            Ending::partial
        };
        told.extend(halts);
        Ok(Marched {
            arrived,
            ending: ending(told.join("; ")),
        })
    }

    /// The rows that an order sets marching, each with its speed.
    fn marchers(&self, turn: &mut Turn, order: &Order) -> Result<Vec<(UnitId, Decimal)>, Ending> {
        let game = &turn.game;
        let mut units = ordered_units(game, order);
        let has_fought_there = |battle: &Battle| {
            battle.place == order.from.or(order.place) && battle.role_of(order.nation).is_some()
        };
        if units.is_empty()
            && order.units.is_empty()
            && !turn.record.battles.iter().any(has_fought_there)
        {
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
        if order.is(CampaignOrder::Attack) && units.iter().any(|&unit| game.marks(unit).fell_back) {
            units.retain(|&unit| !game.marks(unit).fell_back && self.troops.can_move(game, unit));
        }
        if units.is_empty() {
            return Err(Ending::lapsed("its units have fallen back, or are no more"));
        }
        units.retain(|&unit| self.troops.can_move(game, unit));
        let pool = UnitPool::of_unspent(turn, order, &units, |unit| game.marks(unit).moved);
        if let Some(&unit) = pool.units.iter().find(|&&unit| game.marks(unit).moved) {
            order.require("one march", false, || {
                format!(
                    "{} has marched this turn already, and an Attack or a Siege is a march too",
                    game.name(unit)
                )
            })?;
        }
        let units = if order.is(CampaignOrder::Attack) {
            pool.take_men(&mut turn.game)
        } else {
            pool.take_units(&mut turn.game)
        }?;
        let mut marchers = vec![];
        for unit in units {
            let speed = Figure::of(
                "speed",
                self.troops.acts_as(&turn.game, unit).own.speed.clone(),
            );
            let speed = turn.work(speed, &About::unit(&turn.game, unit));
            marchers.extend((speed > Decimal::ZERO).then_some((unit, speed)));
        }
        if marchers.is_empty() {
            return Err(Ending::rejected("marching", "none of these units can move"));
        }
        Ok(marchers)
    }

    /// Takes a column as far as it gets this turn.
    fn advance(
        &self,
        turn: &mut Turn,
        order: &Order,
        column: &Column,
        goal: PlaceId,
        leader: UnitId,
    ) -> Result<Halt, Ending> {
        let game = &turn.game;
        // An order that repeats the march under way does not cost the days in hand.
        let in_hand = |&unit: &UnitId| {
            game.effect(Holder::Unit(unit), MARCHING)
                .filter(|m| m.place == Some(goal))?
                .value
        };
        let in_hand = column
            .units
            .iter()
            .map(in_hand)
            .min()
            .flatten()
            .unwrap_or_default();
        let in_miles = |days: Decimal| Length::of(days.saturating_mul(column.speed));
        let mut left = in_miles(self.rules.days_per_turn.number() + in_hand);
        let route = self.route(game, order, column, goal)?;

        let mut at = column.from;
        let mut last_step = None;
        let mut halt = Halt::Arrived;
        for step in route {
            let Some(rest) = left.less(step.length) else {
                halt = Halt::OutOfDays {
                    at,
                    in_hand: number::round(number::share(left.miles(), column.speed), 10),
                };
                break;
            };
            (left, last_step, at) = (rest, Some((at, step.river)), step.to);
            if at != goal && self.holds_enemy(game, at, order.nation) {
                halt = Halt::Enemy(at);
                break;
            }
        }
        for &unit in &column.units {
            end_march(&mut turn.game, unit);
            if let Some((from, river)) = last_step {
                turn.relocate(unit, at);
                turn.game.mark(unit, |marks| {
                    marks.came_from = Some(from);
                    marks.set(CROSSED_RIVER, river);
                });
            }
            if let Halt::OutOfDays { in_hand, .. } = halt {
                remember_march(&mut turn.game, order, unit, in_hand, leader);
            }
        }
        Ok(halt)
    }

    fn route(
        &self,
        game: &Game,
        order: &Order,
        column: &Column,
        goal: PlaceId,
    ) -> Result<Vec<Step>, Ending> {
        if order.waives("distance") && column.from != goal {
            return Ok(vec![Step {
                to: goal,
                length: Length::default(),
                river: false,
            }]);
        }
        let days = if self.troops.has_engineers(game, &column.units) {
            Decimal::ZERO
        } else {
            self.rules.river_days.number()
        };
        self.roads
            .route(
                column.from,
                goal,
                Length::of(days.saturating_mul(column.speed)),
            )
            .ok_or_else(|| {
                Ending::rejected(
                    "distance",
                    format!(
                        "no route leads from {} to {}",
                        game.name(column.from),
                        order.site
                    ),
                )
            })
    }

    fn holds_enemy(&self, game: &Game, place: PlaceId, nation: NationId) -> bool {
        game.rows_at(place).iter().any(|&unit| {
            RELATIONS.are_at_war(game, nation, game.nation_of(unit))
                && game.is_living(unit)
                && self.troops.fights(game, unit)
        })
    }
}

impl Halt {
    fn describe(&self, game: &Game, speed: Decimal) -> String {
        match *self {
            Self::Arrived => String::new(),
            Self::Enemy(at) => format!(
                "the march ended at {}, which holds enemy troops",
                game.name(at)
            ),
            Self::OutOfDays { at, in_hand } => {
                let speed = show(speed);
                let at = game.name(at);
                let days = show(number::round(in_hand, 1));
                format!(
                    "at {speed} miles a day the march stands at {at}, with {days} days in hand, and goes on next turn"
                )
            }
        }
    }
}

/// `Units`, or else those at `From` that have not marched, or else those at the order's own place.
fn ordered_units(game: &Game, order: &Order) -> Vec<UnitId> {
    if !order.units.is_empty() {
        return order.units_now(game);
    }
    let mut units = match order.from {
        None if order.is(CampaignOrder::Move) => vec![],
        None => super::troops::present(game, order.nation, order.place),
        from => game.units_of_at(order.nation, from),
    };
    prefer_unmoved(game, &mut units);
    units
}

/// Leaves out those that have marched, unless all have.
fn prefer_unmoved(game: &Game, units: &mut Vec<UnitId>) {
    if units.iter().any(|&unit| !game.marks(unit).moved) {
        units.retain(|&unit| !game.marks(unit).moved);
    }
}

fn columns(game: &Game, marchers: Vec<(UnitId, Decimal)>, separately: bool) -> Vec<Column> {
    let slowest = marchers
        .iter()
        .map(|&(_, speed)| speed)
        .min()
        .unwrap_or_default();
    let mut columns: Vec<Column> = vec![];
    for (unit, own) in marchers {
        let Some(from) = game.place_of(unit) else {
            continue;
        };
        let speed = if separately { own } else { slowest };
        match columns
            .iter_mut()
            .find(|column| column.from == from && !separately)
        {
            Some(column) => column.units.push(unit),
            None => columns.push(Column {
                from,
                speed,
                units: vec![unit],
            }),
        }
    }
    columns
}

fn remember_march(game: &mut Game, order: &Order, unit: UnitId, in_hand: Decimal, leader: UnitId) {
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

/// The marches that go on from last turn, as orders that have no row, but for the units in `held`.
fn under_way(game: &Game, held: &HashSet<UnitId>) -> Vec<Order> {
    let mut marches: BTreeMap<(NationId, PlaceId, Option<NationId>, &Text), Vec<UnitId>> =
        BTreeMap::new();
    for march in game.effects().filter(|effect| effect.is(MARCHING)) {
        let (Holder::Unit(unit), Some(goal)) = (march.holder, march.place) else {
            continue;
        };
        if game.is_living(unit) && !game.marks(unit).moved && !held.contains(&unit) {
            marches
                .entry((game.nation_of(unit), goal, march.with, &march.detail))
                .or_default()
                .push(unit);
        }
    }
    let order = |((nation, goal, target, detail), mut units): (
        (NationId, PlaceId, Option<NationId>, &Text),
        Vec<UnitId>,
    )| {
        game.sort_units(&mut units);
        let verb = detail.split(',').next().unwrap_or_default();
        let kind = if name::same(verb, CampaignOrder::Attack.name()) && target.is_some() {
            CampaignOrder::Attack
        } else if name::same(verb, CampaignOrder::Siege.name()) {
            CampaignOrder::Siege
        } else {
            CampaignOrder::Move
        };
        let name = Text::new_static(kind.name());
        let site = game.name(goal).into();
        let target = target.map_or(Value::Blank, Value::Nation);
        Order {
            name,
            is_standing: true,
            is_under_way: true,
            units,
            place: Some(goal),
            site,
            target,
            ..Order::blank(nation)
        }
    };
    let mut orders: Vec<Order> = marches.into_iter().map(order).collect();
    orders.sort_by_key(|order| {
        order
            .units
            .first()
            .map(|&unit| (game.marks(unit).row, game.marks(unit).offset))
    });
    orders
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
fn ready_to_go_on(turn: &Turn, awaited: &mut BTreeSet<OrderId>) -> (Vec<Order>, Vec<Order>) {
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
