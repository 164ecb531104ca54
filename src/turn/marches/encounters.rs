//! What happens when a group comes to a place: whom it must fight there, who fights beside it, and when it halts.

use super::account::days;
use super::assault::{Assault, defending_nations, has_militia, is_one_battle, storm};
use super::clock::{MarchClock, MarchStage, Marchers};
use super::rules::MarchOrder;
use crate::game::{Game, NationId, PlaceId, UnitId, place};
use crate::schema::Decimal;
use crate::turn::presence::{Theatre, are_friends, is_friendly_ground, is_garrison};
use crate::turn::{Ending, Turn, seas};

impl MarchClock<'_> {
    /// Whether a group at the end of its road goes no further: only an `Attack` goes against a garrison.
    pub(super) fn is_barred(&self, turn: &Turn, index: usize) -> bool {
        let marchers = &self.marchers[index];
        let Some(leg) = marchers.road().filter(|_| !marchers.is_attack()) else {
            return false;
        };
        theatres(&turn.game, marchers).into_iter().any(|theatre| {
            let mut enemies = self.enemies_in_the_way(turn, marchers, theatre).into_iter();
            enemies.any(|unit| is_behind_walls(turn, unit, leg.step.to, theatre))
                && !is_cut_off(turn, marchers, theatre)
        })
    }

    /// Has a group fight whoever is in its way where it stands: first ships, and then troops.
    pub(super) fn clear_the_way(&mut self, turn: &mut Turn, index: usize) {
        for theatre in theatres(&turn.game, &self.marchers[index]) {
            while self.call_the_roll(turn, index) {
                if theatre == Theatre::Land {
                    go_ashore(&mut turn.game, &self.marchers[index]);
                }
                match self.foe(turn, &self.marchers[index], theatre) {
                    Some(foe) => self.fight(turn, index, foe, theatre),
                    None => break,
                }
            }
        }
    }

    /// The next nation that a group must face at the place where it is, or is about to be.
    fn foe(&self, turn: &Turn, marchers: &Marchers, theatre: Theatre) -> Option<NationId> {
        let game = &turn.game;
        if !theatres(game, marchers).contains(&theatre) {
            return None;
        }
        let place = Some(marchers.group.place_after(marchers.legs_done_soon()));
        let attackers = [marchers.order.nation];
        let is_new = |&nation: &NationId| !marchers.faced.contains(&(nation, theatre));
        let target = target_of(game, marchers).filter(is_new);
        let is_defending = |&target: &NationId| {
            !defending_nations(turn, place, target, &attackers, theatre).is_empty()
                || has_militia(turn, place, target, theatre)
        };
        let enemies = self.enemies_in_the_way(turn, marchers, theatre);
        let other_enemy = enemies
            .into_iter()
            .map(|unit| game.nation_of(unit))
            .find(is_new);
        // A target that has nobody there comes last, since its place falls only when the field is clear.
        let is_last_theatre = theatres(game, marchers).last() == Some(&theatre);
        let absent_target = target.filter(|_| is_last_theatre);
        target
            .filter(is_defending)
            .or(other_enemy)
            .or(absent_target)
    }

    /// The enemy's rows at the place where a group is or is about to be, but for a garrison that it leaves alone.
    fn enemies_in_the_way(
        &self,
        turn: &Turn,
        marchers: &Marchers,
        theatre: Theatre,
    ) -> Vec<UnitId> {
        let game = &turn.game;
        let legs = marchers.legs_done_soon();
        let place = marchers.group.place_after(legs);
        let nation = marchers.order.nation;
        let mut enemies = turn.enemies_at(place, nation, theatre);
        if enemies.is_empty() {
            return enemies;
        }
        let leaves_garrison_alone = match marchers
            .order
            .kind()
            .filter(|_| marchers.group.is_at_goal_after(legs))
        {
            Some(MarchOrder::Attack) => false,
            Some(MarchOrder::Siege) => true,
            // It joins friends who have sat down before the place, or are about to.
            Some(MarchOrder::Move) if self.is_siege_due(game, place, nation) => true,
            Some(MarchOrder::Move) => {
                let friends = turn.present_at(Some(place), theatre, |other| {
                    are_friends(game, nation, other)
                });
                friends
                    .iter()
                    .any(|unit| !marchers.group.units.contains(unit))
            }
            None => self.rules.is_besieged(turn, place),
        };
        if leaves_garrison_alone {
            enemies.retain(|&unit| !is_friendly_ground(game, place, game.nation_of(unit)));
        }
        enemies
    }

    /// Fights one battle, with all who come to the place today against the same enemy.
    fn fight(&mut self, turn: &mut Turn, index: usize, foe: NationId, theatre: Theatre) {
        let place = self.marchers[index].place();
        let mut side = self.gather(turn, index, foe, theatre);
        // The place goes to the attack that could have been there first.
        side.sort_by_key(|&member| {
            let marchers = &self.marchers[member];
            (
                target_of(&turn.game, marchers).is_none(),
                marchers.group.arrives,
            )
        });
        let contingents = side
            .iter()
            .map(|&member| self.marchers[member].contingent(&turn.game, theatre));
        let assault = Assault::make(turn, contingents.collect(), foe, Some(place), storm);
        if let Some(battle) = assault.battle.filter(|_| self.pace.tells_days) {
            let day = format!("It was fought on day {}.", days(self.today));
            turn.battle_mut(battle).story.insert(0, day);
        }

        for member in side {
            let marchers = &mut self.marchers[member];
            marchers.faced.push((foe, theatre));
            let nation = marchers.order.nation;
            let is_at_goal = marchers.is_at_goal();
            let mut left = turn
                .target_rows(Some(place), foe, &[nation], theatre)
                .into_iter();
            let holds_out = left.any(|unit| turn.game.place_of(unit).is_some());
            let Ending { status, mut reason } = assault.told_to(&turn.game, nation);
            if theatre == Theatre::Sea && !turn.game.is_sea(place) && assault.battle.is_some() {
                reason = format!("the fleets met, and {reason}");
            }
            if !is_at_goal {
                reason = format!("at {} {reason}", turn.game.name(place));
            }
            if assault.has_prevailed && holds_out {
                reason += ", but the place holds out";
            }
            if !is_at_goal && (!assault.has_prevailed || holds_out) {
                reason += ", and the march ended";
            }
            self.note(member, &Ending { status, reason });
            if !assault.has_prevailed || holds_out {
                self.end(turn, member);
            }
        }
    }

    /// The group, and the others that are due at its place today and would fight the same battle. They enter it.
    fn gather(
        &mut self,
        turn: &mut Turn,
        index: usize,
        foe: NationId,
        theatre: Theatre,
    ) -> Vec<usize> {
        let place = self.marchers[index].place();
        let mut side = vec![index];
        let mut attackers = vec![self.marchers[index].order.nation];
        let mut others = self.bound_for(place);
        others.retain(|&other| other != index && self.is_due_at(other, place));
        others.sort_by_key(|&other| {
            (
                turn.game.precedence(self.marchers[other].order.nation),
                other,
            )
        });
        for other in others {
            if !self.call_the_roll(turn, other) || self.is_barred(turn, other) {
                continue;
            }
            let nation = self.marchers[other].order.nation;
            let Some(its_foe) = self.foe(turn, &self.marchers[other], theatre) else {
                continue;
            };
            if is_one_battle(
                turn,
                Some(place),
                (&attackers, foe),
                (nation, its_foe),
                theatre,
            ) {
                self.enter(turn, other);
                if theatre == Theatre::Land {
                    go_ashore(&mut turn.game, &self.marchers[other]);
                }
                self.marchers[other].faced.push((its_foe, theatre));
                if !attackers.contains(&nation) {
                    attackers.push(nation);
                }
                side.push(other);
            }
        }
        side
    }

    /// Whether a group comes to a place today, or attacks it today from where it stands.
    fn is_due_at(&self, index: usize, place: PlaceId) -> bool {
        let marchers = &self.marchers[index];
        let group = &marchers.group;
        let legs = marchers.legs_done_soon();
        let day = match legs.checked_sub(1) {
            Some(last) => group.whole_legs().get(last).map(|leg| leg.arrives),
            None => (marchers.is_attack() && group.legs.is_empty()).then_some(group.starts),
        };
        marchers.stage != MarchStage::Over
            && group.place_after(legs) == place
            && day.is_some_and(|day| day.max(Decimal::ZERO) == self.today)
    }
}

/// Whether a row at a place is its garrison, or has taken refuge in it, or has its militia's help.
fn is_behind_walls(turn: &Turn, unit: UnitId, place: PlaceId, theatre: Theatre) -> bool {
    let game = &turn.game;
    let nation = game.nation_of(unit);
    let is_sheltered =
        || game.marks(unit).routed || has_militia(turn, Some(place), nation, theatre);
    is_garrison(game, unit) || is_friendly_ground(game, place, nation) && is_sheltered()
}

/// Whether an enemy has come to the place that a group has left, so that it cannot turn back.
fn is_cut_off(turn: &Turn, marchers: &Marchers, theatre: Theatre) -> bool {
    let behind = turn.enemies_at(marchers.place(), marchers.order.nation, theatre);
    behind
        .iter()
        .any(|&unit| turn.game.marks(unit).came_from.is_some())
}

/// Where a group may have to fight at the place where it is, or is about to be, in the order in which it would.
fn theatres(game: &Game, marchers: &Marchers) -> Vec<Theatre> {
    let legs = marchers.legs_done_soon();
    let (ships, troops) = seas::ships_and_troops(game, &marchers.group.units);
    let sails_on = legs > 0
        && !ships.is_empty()
        && marchers
            .group
            .legs
            .get(legs)
            .is_some_and(|leg| leg.step.sea);
    let is_ashore =
        !troops.is_empty() && !sails_on && !game.is_sea(marchers.group.place_after(legs));
    let at_sea = (!ships.is_empty()).then_some(Theatre::Sea);
    at_sea
        .into_iter()
        .chain(is_ashore.then_some(Theatre::Land))
        .collect()
}

/// The nation that an `Attack` is to fight, if it is at its goal or about to be. One that has no `Target` fights an
/// enemy who has taken the place first.
fn target_of(game: &Game, marchers: &Marchers) -> Option<NationId> {
    let order = &marchers.order;
    if !marchers.is_attack() || !marchers.group.is_at_goal_after(marchers.legs_done_soon()) {
        return None;
    }
    let owner = game.get(order.place?, place::OWNER);
    order
        .target()
        .or(owner.filter(|&owner| game.are_at_war(order.nation, owner)))
}

fn go_ashore(game: &mut Game, marchers: &Marchers) {
    for &unit in &marchers.group.units {
        game.mark(unit, |marks| marks.aboard = false);
    }
}
