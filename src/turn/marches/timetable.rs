//! When a group of units is to be where, if nothing stops it.

use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::schema::{Decimal, number};
use crate::turn::routes::{Length, RouteStep};

/// Days are compared to so many decimals, so that equal marches tie.
pub const DAY_PLACES: u32 = 6;

/// No day is later, so that sums of days cannot overflow.
const LAST_DAY: i64 = 1_000_000_000;

/// Units that start from one place and keep together.
#[derive(Debug, Clone)]
pub struct MarchingGroup {
    pub units: Vec<UnitId>,
    /// How many rows of units the game had when those were listed.
    rows: usize,
    pub from: PlaceId,
    /// The day of the turn on which it leaves. For a march that is under way it is before day 0.
    pub starts: Decimal,
    /// The roads that it sets foot on in this turn.
    pub legs: Vec<Leg>,
    /// If the turn ends before the last of those does: the days that it has then spent on it.
    pub in_hand: Option<Decimal>,
    /// The day on which the whole march would end, which may be in a later turn.
    pub arrives: Decimal,
    /// It goes only as far as the port at which its order's troops take ship.
    pub goes_to_port: bool,
}

/// One road of a timetable.
#[derive(Debug, Clone, Copy)]
pub struct Leg {
    pub from: PlaceId,
    pub step: RouteStep,
    pub speed: Decimal,
    /// The days that it loses at a river.
    pub river_days: Decimal,
    pub leaves: Decimal,
    pub arrives: Decimal,
}

impl MarchingGroup {
    /// A group that has as yet nowhere to go.
    pub fn at(game: &Game, units: Vec<UnitId>, from: PlaceId, starts: Decimal) -> Self {
        Self {
            units,
            rows: game.unit_rows(),
            from,
            starts,
            legs: vec![],
            in_hand: None,
            arrives: starts,
            goes_to_port: false,
        }
    }

    /// Adds some roads that are taken at one speed.
    pub fn follow(&mut self, steps: &[RouteStep], speed: Decimal, river_days: Decimal, pace: Pace) {
        let start = self.arrives;
        // The time lost at a river counts as so much more road.
        let river = Length::of(river_days.saturating_mul(speed));
        let days_left = pace.days.saturating_sub(start).max(Decimal::ZERO);
        let mut left = Length::of(days_left.saturating_mul(speed));
        let mut walked = Length::default();
        for &step in steps {
            let before = walked;
            walked = walked.plus(step.length_with(river));
            if self.in_hand.is_some() {
                continue;
            }
            let leaves = day_after(start, before, speed);
            self.legs.push(Leg {
                from: self.place_after(self.legs.len()),
                step,
                speed,
                river_days: if step.river {
                    river_days
                } else {
                    Decimal::ZERO
                },
                leaves,
                arrives: day_after(start, walked, speed),
            });
            match left
                .less(step.length_with(river))
                .filter(|_| leaves <= pace.days)
            {
                Some(rest) => left = rest,
                None => self.in_hand = Some(number::round(number::share(left.miles(), speed), 10)),
            }
        }
        if !steps.is_empty() {
            self.arrives = day_after(start, walked, speed);
        }
    }

    /// The legs whose ends it reaches in this turn.
    pub fn whole_legs(&self) -> &[Leg] {
        &self.legs[..self.legs.len() - usize::from(self.in_hand.is_some())]
    }

    /// Where it is after so many legs.
    pub fn place_after(&self, legs: usize) -> PlaceId {
        self.legs[..legs]
            .last()
            .map_or(self.from, |leg| leg.step.to)
    }

    /// Whether it is at its order's `Place` after so many legs.
    pub fn is_at_goal_after(&self, legs: usize) -> bool {
        legs == self.legs.len() && self.in_hand.is_none() && !self.goes_to_port
    }

    /// Slows the last leg, or puts off the start, so that the march ends no sooner than `day`.
    pub fn wait_until(&mut self, day: Decimal) {
        match self.legs.last_mut() {
            Some(leg) => leg.arrives = leg.arrives.max(day),
            None => self.starts = self.starts.max(day),
        }
    }

    /// Its living rows, with the parts that have been split from them.
    pub fn rows_now(&self, game: &Game) -> Vec<UnitId> {
        game.survivors_since(&self.units, self.rows)
    }

    /// Leaves out the rows that are no longer the nation's, or not at `here`, and takes in their new parts.
    pub fn call_the_roll(&mut self, game: &Game, nation: NationId, here: PlaceId) {
        self.units = self.rows_now(game);
        self.rows = game.unit_rows();
        self.units.retain(|&unit| {
            game.nation_of(unit) == nation && game.place_of(unit).is_none_or(|place| place == here)
        });
    }
}

fn day_after(start: Decimal, walked: Length, speed: Decimal) -> Decimal {
    let days = walked.miles().checked_div(speed).unwrap_or(LAST_DAY.into());
    let day = start
        .saturating_add(days)
        .clamp((-LAST_DAY).into(), LAST_DAY.into());
    number::round(day, DAY_PLACES)
}

/// How a campaign counts the time of a turn.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// The days of a turn.
    pub days: Decimal,
    /// The most days that an attack waits for a friend's, so that they are one battle.
    pub wait: Decimal,
    /// Whether players are told of days and miles.
    pub tells_days: bool,
}

impl Pace {
    /// For a campaign whose roads are all 1 long, and whose speeds are the places that a unit goes in a turn.
    pub const BY_PLACES: Self = Self {
        days: Decimal::ONE,
        wait: Decimal::ONE,
        tells_days: false,
    };
}
