//! A march in words and in the record: its diary for `explain`, and what is kept of it for the next turn.

use super::rules::VIA;
use super::set_out::March;
use super::timetable::{Leg, MarchingGroup, Pace};
use super::under_way::{Bivouac, remember_march};
use crate::game::{Game, OwnMark, PlaceId, UnitId};
use crate::schema::Decimal;
use crate::schema::number::{self, counted, show};
use crate::turn::{Detail, Diary, Order, Turn};
use crate::user_text::capitalised;

/// Marks a row whose last step this turn crossed a river.
pub const CROSSED_RIVER: OwnMark = OwnMark("crossed a river");

/// What an order says if some of its ships had no way to go.
pub const SHIPS_STAYED: &str = "the ships could not go there, and stayed";

/// A day, or a number of days, as players are told it.
pub fn days(days: Decimal) -> String {
    show(number::round(days.max(Decimal::ZERO), 1))
}

/// `1 day`, `12.5 days`.
pub fn span(length: Decimal) -> String {
    match days(length).as_str() {
        "1" => "1 day".to_owned(),
        length => format!("{length} days"),
    }
}

impl Pace {
    /// ` on day 12.5`, or nothing where no days have passed or none are told.
    pub(super) fn on_day(self, day: Decimal) -> String {
        if self.tells_days && day > Decimal::ZERO {
            format!(" on day {}", days(day))
        } else {
            String::new()
        }
    }

    /// A line of a diary.
    pub(super) fn entry(self, day: Decimal, what: &str) -> String {
        if self.tells_days {
            format!("Day {}: {what}.", days(day))
        } else {
            format!("{}.", capitalised(what))
        }
    }

    /// The line of a diary for the start of a march.
    pub(super) fn departure(self, game: &Game, group: &MarchingGroup) -> String {
        let from = game.name(group.from);
        let what = if group.legs.is_empty() {
            format!("stood at {from}")
        } else if group.starts < Decimal::ZERO && self.tells_days {
            format!("went on from {from}, with {} in hand", span(-group.starts))
        } else {
            format!("left {from}")
        };
        self.entry(group.starts.min(self.days), &what)
    }

    /// The line of a diary for the end of a leg, with the sum that gave its days.
    pub(super) fn arrival(self, game: &Game, leg: &Leg) -> String {
        let mut what = format!("reached {}", game.name(leg.step.to));
        let miles = leg.step.length.miles();
        if self.tells_days && !miles.is_zero() {
            let marching = number::share(miles, leg.speed);
            what += &format!(
                ", {} miles at {} a day in {}",
                show(miles),
                show(leg.speed),
                span(marching)
            );
            if !leg.river_days.is_zero() {
                what += &format!(", and {} at a river", span(leg.river_days));
            }
            let waiting = number::round(leg.arrives - leg.leaves - marching - leg.river_days, 1);
            if waiting > Decimal::ZERO {
                what += &format!(", and {} waiting for the rest of the attack", span(waiting));
            }
        }
        self.entry(leg.arrives, &what)
    }
}

impl March {
    /// Keeps what a group did on each day, for `explain`.
    pub(super) fn keep_diary(
        &self,
        turn: &mut Turn,
        order: &Order,
        units: Vec<UnitId>,
        lines: Vec<String>,
    ) {
        if turn.detail == Detail::Battles {
            return;
        }
        let first = units.first().map_or("", |&unit| turn.game.name(unit));
        let others = match units.len() {
            0 | 1 => String::new(),
            rows => format!(" and {}", counted(rows as i64 - 1, "other row")),
        };
        turn.record.diaries.push(Diary {
            nation: order.nation,
            title: format!("The march of {first}{others} to {}", order.site),
            // A part that was split off on the way has marched too.
            units: [turn.game.survivors_since(&units, self.rows), units].concat(),
            lines,
        });
    }

    /// Has the rows of a group march on next turn, after so many legs.
    pub(super) fn bivouac(
        &self,
        game: &mut Game,
        order: &Order,
        group: &MarchingGroup,
        legs: usize,
    ) {
        let via = order.option::<PlaceId>(VIA.name);
        let mut walked = group.legs[..legs].iter().filter(|_| !group.goes_to_port);
        let is_past_via = self.was_past_via
            || walked.any(|leg| via == Some(leg.from) || via == Some(leg.step.to));
        for &unit in &group.units {
            let bivouac = Bivouac {
                leader: if self.goes_separately {
                    unit
                } else {
                    self.leader
                },
                in_hand: group.in_hand.unwrap_or(Decimal::ZERO),
                is_past_via,
            };
            remember_march(game, order, unit, &bivouac);
        }
    }
}

/// Puts a row at the end of a leg.
pub fn arrive(turn: &mut Turn, unit: UnitId, leg: &Leg) {
    turn.relocate(unit, leg.step.to);
    turn.game.mark(unit, |marks| {
        marks.came_from = Some(leg.from);
        marks.on_road_to = None;
        marks.set(CROSSED_RIVER, leg.step.river);
    });
}
