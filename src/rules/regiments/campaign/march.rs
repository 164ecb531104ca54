//! Marching: by the quickest route, at the speed of the slowest, over as many turns as it takes.

use std::collections::BTreeSet;

use super::Regiments;
use super::declared::{CampaignOrder, RELATIONS, SEPARATELY};
use super::roads::{Length, RouteStep};
use super::troops::ordered_units;
use super::under_way::{days_in_hand, end_march, ready_to_go_on, remember_march, report_old_march};
use crate::game::{Game, NationId, OrderId, OwnMark, PlaceId, UnitId};
use crate::schema::number::{self, show};
use crate::schema::{Decimal, Phase};
use crate::turn::attacks::play_attacks;
use crate::turn::{About, Ending, Figure, Order, Status, Turn, UnitPool, Verdict};

/// Marks a row whose last step this turn crossed a river.
pub const CROSSED_RIVER: OwnMark = OwnMark("crossed a river");

/// What came of a march.
pub struct Marched {
    pub arrived: Vec<UnitId>,
    /// `done` if all arrived, else `partial`.
    pub ending: Ending,
}

/// Units that start from one place at one speed.
struct MarchingGroup {
    from: PlaceId,
    speed: Decimal,
    units: Vec<UnitId>,
}

/// Where a group's march ended this turn.
enum MarchEnd {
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
        let mut short_marches = vec![];
        for group in marching_groups(&turn.game, placed, order.has(SEPARATELY.name)) {
            let goal = order
                .place
                .ok_or_else(|| Ending::rejected("Place", "it is blank, and these units need it"))?;
            self.check_militia(&turn.game, order, &group.units, goal)?;
            match self.advance(turn, order, &group, goal, units[0])? {
                MarchEnd::Arrived => arrived.extend(group.units),
                end => short_marches.push(end.describe(&turn.game, group.speed)),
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
        short_marches.dedup();
        let ending = if short_marches.is_empty() {
            Ending::done
        } else {
            Ending::partial
        };
        told.extend(short_marches);
        Ok(Marched {
            arrived,
            ending: ending(told.join("; ")),
        })
    }

    /// The rows that an order sets marching, each with its speed.
    fn marchers(&self, turn: &mut Turn, order: &Order) -> Result<Vec<(UnitId, Decimal)>, Ending> {
        let game = &turn.game;
        let mut units = ordered_units(game, order);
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
        // Those that have fallen back this turn attack no more.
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
        // An Attack's Count is of men, and any other order's is of units.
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

    /// Takes a group as far as it gets this turn.
    fn advance(
        &self,
        turn: &mut Turn,
        order: &Order,
        group: &MarchingGroup,
        goal: PlaceId,
        leader: UnitId,
    ) -> Result<MarchEnd, Ending> {
        let game = &turn.game;
        // An order that repeats the march under way does not cost the days in hand.
        let days = self.rules.days_per_turn.number() + days_in_hand(game, &group.units, goal);
        let mut left = group.distance_in(days);
        let route = self.route(game, order, group, goal)?;

        let mut at = group.from;
        let mut last_step = None;
        let mut end = MarchEnd::Arrived;
        for step in route {
            let Some(rest) = left.less(step.length) else {
                end = MarchEnd::OutOfDays {
                    at,
                    in_hand: number::round(number::share(left.miles(), group.speed), 10),
                };
                break;
            };
            left = rest;
            last_step = Some((at, step.river));
            at = step.to;
            if at != goal && self.holds_enemy(game, at, order.nation) {
                end = MarchEnd::Enemy(at);
                break;
            }
        }
        for &unit in &group.units {
            end_march(&mut turn.game, unit);
            if let Some((from, river)) = last_step {
                turn.relocate(unit, at);
                turn.game.mark(unit, |marks| {
                    marks.came_from = Some(from);
                    marks.set(CROSSED_RIVER, river);
                });
            }
            if let MarchEnd::OutOfDays { in_hand, .. } = end {
                remember_march(&mut turn.game, order, unit, in_hand, leader);
            }
        }
        Ok(end)
    }

    fn route(
        &self,
        game: &Game,
        order: &Order,
        group: &MarchingGroup,
        goal: PlaceId,
    ) -> Result<Vec<RouteStep>, Ending> {
        if order.waives("distance") && group.from != goal {
            return Ok(vec![RouteStep {
                to: goal,
                length: Length::default(),
                river: false,
            }]);
        }
        let days = if self.troops.has_engineers(game, &group.units) {
            Decimal::ZERO
        } else {
            self.rules.river_days.number()
        };
        // The time lost at a river counts as so much more road.
        let river = group.distance_in(days);
        self.roads.route(group.from, goal, river).ok_or_else(|| {
            let from = game.name(group.from);
            let why = format!("no route leads from {from} to {}", order.site);
            Ending::rejected("distance", why)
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

impl MarchingGroup {
    fn distance_in(&self, days: Decimal) -> Length {
        Length::of(days.saturating_mul(self.speed))
    }
}

impl MarchEnd {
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

/// Whether the nation has fought this turn at the place from which an order sets out.
fn has_fought_at_start(turn: &Turn, order: &Order) -> bool {
    let start = order.from.or(order.place);
    let mut battles = turn.record.battles.iter();
    battles.any(|battle| battle.place == start && battle.role_of(order.nation).is_some())
}

/// One group for each starting place, at the speed of the slowest of all. Or else one for each row.
fn marching_groups(
    game: &Game,
    marchers: Vec<(UnitId, Decimal)>,
    separately: bool,
) -> Vec<MarchingGroup> {
    let slowest = marchers
        .iter()
        .map(|&(_, speed)| speed)
        .min()
        .unwrap_or(Decimal::ZERO);
    let mut groups: Vec<MarchingGroup> = vec![];
    for (unit, own) in marchers {
        let Some(from) = game.place_of(unit) else {
            continue;
        };
        let speed = if separately { own } else { slowest };
        match groups
            .iter_mut()
            .find(|group| group.from == from && !separately)
        {
            Some(group) => group.units.push(unit),
            None => groups.push(MarchingGroup {
                from,
                speed,
                units: vec![unit],
            }),
        }
    }
    groups
}
