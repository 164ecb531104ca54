//! Enemies on one road: when they meet, face to face or from behind, and the battle that they fight there.

use super::assault::Assault;
use super::clock::{MarchClock, Marchers};
use super::timetable::{DAY_PLACES, Leg};
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::{Decimal, number};
use crate::turn::presence::Theatre;
use crate::turn::{Ending, Role, Turn};

impl MarchClock<'_> {
    /// Appoints the meetings of a group that has just set off with the enemies who are on its road.
    pub(super) fn foresee_meetings(&mut self, game: &Game, index: usize, leg: &Leg) {
        let nation = self.marchers[index].order.nation;
        let mut others = vec![];
        for end in [leg.from, leg.step.to] {
            if self.is_enemy_bound_for(game, end, nation) {
                others.extend(self.bound_for(end));
            }
        }
        for other in others {
            if let Some((day, _)) = self.meeting(game, index, other) {
                self.appoint(game, day, index, Some(other));
            }
        }
    }

    /// Has two groups fight on their road, if both are still on it.
    pub(super) fn meet(&mut self, turn: &mut Turn, a: usize, b: usize) {
        let is_due = |clock: &Self, game: &Game| {
            clock
                .meeting(game, a, b)
                .filter(|&(day, _)| day <= clock.today)
        };
        if is_due(self, &turn.game).is_none()
            || !self.call_the_roll(turn, a)
            || !self.call_the_roll(turn, b)
        {
            return;
        }
        let Some((_, theatre)) = is_due(self, &turn.game) else {
            return;
        };
        let [attacker, defender] = self.roles(&turn.game, a, b);
        let Some(leg) = self.marchers[attacker].road() else {
            return;
        };
        let sides = [
            self.abreast(turn, attacker, defender, theatre),
            self.abreast(turn, defender, attacker, theatre),
        ];
        let game = &turn.game;
        let contingents = sides[0]
            .iter()
            .map(|&member| self.marchers[member].contingent(game, theatre));
        let contingents = contingents.collect();
        let defending = sides[1]
            .iter()
            .flat_map(|&member| self.marchers[member].contingent(game, theatre).1);
        let mut defenders: Vec<UnitId> = defending.collect();
        game.sort_units(&mut defenders);
        let target = self.marchers[defender].order.nation;
        let road = describe_road(game, &leg);

        let field = Some(self.nearer_end(&leg));
        let assault = Assault::make(turn, contingents, target, field, |turn, clash| {
            turn.battle_rules().fight(turn, clash, defenders).ok()
        });
        // If it could not be fought, the GM has been told why, and both march on.
        let Some(battle) = assault.battle else { return };
        let told = format!("The two sides met {road}{}.", self.pace.on_day(self.today));
        turn.battle_mut(battle).story.insert(0, told);
        for (role, side) in Role::BOTH.into_iter().zip(sides) {
            let fight = turn.battle(battle);
            let has_won = fight.winner == Some(role);
            let result = if fight.winner.is_none() {
                "a draw"
            } else {
                fight.result(role)
            };
            let event = Ending::done(format!(
                "they met the enemy {road}, and the battle was {result}"
            ));
            for member in side {
                self.note(member, &event);
                if !has_won {
                    self.end(turn, member);
                }
            }
        }
    }

    /// The day on which two groups meet in this turn, and whether as troops or as ships, if they are enemies.
    fn meeting(&self, game: &Game, a: usize, b: usize) -> Option<(Decimal, Theatre)> {
        let [a, b] = [a, b].map(|index| &self.marchers[index]);
        let (leg, other) = a.road().zip(b.road())?;
        let day = meeting_day(&leg, &other, self.today).filter(|&day| day <= self.pace.days)?;
        let theatre = theatre_of(game, a);
        let would_fight =
            game.are_at_war(a.order.nation, b.order.nation) && theatre == theatre_of(game, b);
        would_fight.then_some((day, theatre))
    }

    /// The attacker and the defender. The attacker is whoever comes from behind, or else has an `Attack`, or else
    /// has precedence.
    fn roles(&self, game: &Game, a: usize, b: usize) -> [usize; 2] {
        let legs = [a, b].map(|index| self.marchers[index].road());
        let is_a_chase = legs[0].map(|leg| leg.from) == legs[1].map(|leg| leg.from);
        let mut pair = [a, b];
        pair.sort_by_key(|&index| {
            let marchers = &self.marchers[index];
            let slowness = marchers
                .road()
                .filter(|_| is_a_chase)
                .map(|leg| leg.arrives - leg.leaves);
            (
                slowness,
                !marchers.is_attack(),
                game.precedence(marchers.order.nation),
            )
        });
        pair
    }

    /// A group, and the others that march side by side with it and are at war with its enemy.
    fn abreast(
        &mut self,
        turn: &mut Turn,
        index: usize,
        enemy: usize,
        theatre: Theatre,
    ) -> Vec<usize> {
        let timing = |marchers: &Marchers| {
            let leg = marchers.road()?;
            Some((leg.from, leg.step.to, leg.step.sea, leg.leaves, leg.arrives))
        };
        let [nation, enemy] = [index, enemy].map(|index| self.marchers[index].order.nation);
        let own_timing = timing(&self.marchers[index]);
        let mut side = vec![index];
        for other in own_timing.map_or(vec![], |(_, to, ..)| self.bound_for(to)) {
            let game = &turn.game;
            let marchers = &self.marchers[other];
            if other != index
                && timing(marchers) == own_timing
                && theatre_of(game, marchers) == theatre
                && game.are_at_war(marchers.order.nation, enemy)
                && !game.are_at_war(marchers.order.nation, nation)
                && self.call_the_roll(turn, other)
            {
                side.push(other);
            }
        }
        side
    }

    /// The end of a leg to which those on it are nearer today. From the middle, it is the one ahead.
    fn nearer_end(&self, leg: &Leg) -> PlaceId {
        if self.today - leg.leaves < leg.arrives - self.today {
            leg.from
        } else {
            leg.step.to
        }
    }
}

/// `on the road between York and Heath`.
pub fn describe_road(game: &Game, leg: &Leg) -> String {
    let way = if leg.step.sea {
        "at sea"
    } else {
        "on the road"
    };
    format!(
        "{way} between {} and {}",
        game.name(leg.from),
        game.name(leg.step.to)
    )
}

fn theatre_of(game: &Game, marchers: &Marchers) -> Theatre {
    if marchers.has_ships(game) {
        Theatre::Sea
    } else {
        Theatre::Land
    }
}

/// The first day from `today` on which those on two legs are at one point of one road.
fn meeting_day(a: &Leg, b: &Leg, today: Decimal) -> Option<Decimal> {
    let a_takes = a.arrives - a.leaves;
    let b_takes = b.arrives - b.leaves;
    // A march that takes no time is never on a road.
    if a.step.sea != b.step.sea || a_takes <= Decimal::ZERO || b_takes <= Decimal::ZERO {
        return None;
    }
    let first_arrival = a.arrives.min(b.arrives).max(today);
    let solve = |sum: Decimal, by: Decimal| number::round(number::share(sum, by), DAY_PLACES);
    if (a.from, a.step.to) == (b.step.to, b.from) {
        // Face to face, they meet when the shares of the road that they have covered add up to 1.
        let day = solve(a.arrives * b_takes + b.leaves * a_takes, a_takes + b_takes);
        Some(day.clamp(today, first_arrival))
    } else if (a.from, a.step.to) != (b.from, b.step.to) {
        None
    } else if a_takes == b_takes {
        (a.leaves == b.leaves).then_some(today)
    } else {
        // One behind the other, they meet when those shares are equal.
        let day = solve(a.leaves * b_takes - b.leaves * a_takes, b_takes - a_takes);
        (today..=first_arrival).contains(&day).then_some(day)
    }
}
