//! `Attack`, `Defend` and `Siege`: who comes to fight whom, and in what order.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::declared::{ENTRENCHED, place};
use super::march::{Marched, report_old_march};
use super::{Regiments, diplomacy};
use crate::game::{Effect, Game, Holder, NationId, OrderId, PlaceId, UnitId};
use crate::schema::{Phase, Text};
use crate::turn::{Clash, Ending, Order, Role, Status, Turn, Verdict};

/// A nation's siege of a place, from the turn in which it began.
const SIEGE: &str = "siege";

/// An attack that is still to be made.
enum Waiting {
    UnderWay(Order),
    Row(OrderId),
}

/// An attack whose units have arrived.
struct Arrival {
    order: Order,
    is_under_way: bool,
    marched: Marched,
    /// How many rows of units there were by then. A part that the order left behind is among them.
    rows: usize,
}

pub fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    if !order.has(ENTRENCHED.name) {
        return Ok(Ending::done("units always defend where they stand"));
    }
    turn.remember(order);
    Ok(Ending::done(
        "entrenched for this turn, unless you march there in it",
    ))
}

impl Regiments {
    /// Plays the attacks under way, then this turn's attacks and special orders in row order.
    pub(super) fn play_attacks(&self, turn: &mut Turn, under_way: Vec<Order>) {
        let rows = turn.open_orders(Phase::Fight).into_iter().map(Waiting::Row);
        let mut waiting: Vec<Option<Waiting>> = under_way
            .into_iter()
            .map(Waiting::UnderWay)
            .chain(rows)
            .map(Some)
            .collect();
        let mut by_site: HashMap<Text, Vec<(usize, NationId, NationId)>> = HashMap::default();
        for (index, attack) in waiting.iter().flatten().enumerate() {
            let order = match attack {
                Waiting::UnderWay(order) => Ok(order.clone()),
                Waiting::Row(row) => turn.peek(*row),
            };
            if let Some((target, order)) =
                order.ok().and_then(|order| Some((order.target()?, order)))
            {
                by_site
                    .entry(turn.game.twins().key(&order.site))
                    .or_default()
                    .push((index, order.nation, target));
            }
        }
        for index in 0..waiting.len() {
            let Some(first) = waiting[index]
                .take()
                .and_then(|attack| self.set_out(turn, attack))
            else {
                continue;
            };
            let mut arrivals = vec![first];
            for &(other, nation, target) in by_site
                .get(&turn.game.twins().key(&arrivals[0].order.site))
                .into_iter()
                .flatten()
            {
                if waiting[other].is_some() && self.joins(&turn.game, &arrivals, nation, target) {
                    arrivals.extend(
                        waiting[other]
                            .take()
                            .and_then(|attack| self.set_out(turn, attack)),
                    );
                }
            }
            self.attack_together(turn, arrivals);
        }
    }

    /// Marches an attack, and closes it unless some of its units arrive. A special order is played whole.
    fn set_out(&self, turn: &mut Turn, attack: Waiting) -> Option<Arrival> {
        let (order, is_under_way) = match attack {
            Waiting::UnderWay(order) => (order, true),
            Waiting::Row(row) => (turn.admit(row)?, false),
        };
        let ending = if order.is_special {
            turn.carry_out(&order)
        } else {
            let target = order.target()?;
            let marched = turn.attempt(|turn| {
                diplomacy::keep_peace(&turn.game, order.nation, target, order.is_standing)?;
                diplomacy::declare_war(turn, order.nation, target);
                self.march(turn, &order)
            });
            match marched {
                Ok(marched) if !marched.arrived.is_empty() => {
                    return Some(Arrival {
                        order,
                        is_under_way,
                        marched,
                        rows: turn.game.unit_rows(),
                    });
                }
                Ok(Marched { ending, .. }) | Err(ending) => ending,
            }
        };
        close(turn, &order, is_under_way, ending);
        None
    }

    /// Whether another attack at the same place is against the same defenders, by no enemy of the first.
    fn joins(&self, game: &Game, arrivals: &[Arrival], nation: NationId, target: NationId) -> bool {
        let first = &arrivals[0].order;
        let first_target = first.target().unwrap_or_default();
        let nations = |target: NationId| -> BTreeSet<NationId> {
            let defenders = self.defenders(game, first.place, target, &[first.nation, nation]);
            let owner = first
                .place
                .and_then(|place| game.get(place, place::OWNER))
                .filter(|&owner| owner == target);
            let militia = owner.filter(|_| self.free_militia(game, first.place, target) > 0);
            defenders
                .into_iter()
                .map(|unit| game.nation_of(unit))
                .chain(militia)
                .collect()
        };
        let is_a_foe = |arrival: &Arrival| {
            diplomacy::are_at_war(game, nation, arrival.order.nation)
                || arrival.order.nation == target
        };
        let has_same_defenders = || {
            target == first_target
                || !nations(target).is_empty() && nations(target) == nations(first_target)
        };
        nation != first_target && !arrivals.iter().any(is_a_foe) && has_same_defenders()
    }

    fn attack_together(&self, turn: &mut Turn, arrivals: Vec<Arrival>) {
        let first = &arrivals[0];
        let target = first.order.target().unwrap_or_default();
        let place = first.order.place;
        let survivors = |arrival: &Arrival| {
            turn.game
                .survivors_since(&arrival.marched.arrived, arrival.rows)
        };
        let mut units: Vec<UnitId> = arrivals.iter().flat_map(survivors).collect();
        turn.game.sort_units(&mut units);
        units.dedup();
        let mut clash = Clash::of(&first.order, target, units);
        clash.order.take_if(|_| first.is_under_way);
        let owner = |turn: &Turn| place.and_then(|place| turn.game.get(place, place::OWNER));
        let old_owner = owner(turn);
        let battle = turn.attempt_order(|turn| Ok(self.assault(turn, clash)));
        let fought = match &battle {
            Ok(Some(battle)) => match turn.battle(*battle).winner {
                Some(Role::Attacker) => "the battle was won",
                Some(Role::Defender) => "the battle was lost",
                None => "the battle was a draw",
            },
            Ok(None) => "nobody opposed them",
            Err(_) => "the battle could not be fought, and the GM has been told why",
        };
        let new_owner = owner(turn);
        for Arrival {
            order,
            is_under_way,
            marched: Marched { mut ending, .. },
            ..
        } in arrivals
        {
            let taken = tell_of_place(&turn.game, &order, old_owner, new_owner);
            ending.reason += &format!("; {fought}{taken}");
            if battle.is_err() {
                ending.status = Status::Partial;
            }
            close(turn, &order, is_under_way, ending);
        }
    }

    /// The fighting rows of the target and its allies at a place, but for those of `attackers`.
    pub(super) fn defenders(
        &self,
        game: &Game,
        place: Option<PlaceId>,
        target: NationId,
        attackers: &[NationId],
    ) -> Vec<UnitId> {
        let mut units = game.units_of_at(target, None);
        if place.is_some() {
            let defends = |nation: NationId| {
                nation == target
                    || diplomacy::are_allies(game, nation, target) && !attackers.contains(&nation)
            };
            units.extend(
                game.units_at(place)
                    .into_iter()
                    .filter(|&unit| defends(game.nation_of(unit))),
            );
            game.sort_units(&mut units);
        }
        units.retain(|&unit| self.fights(game, unit));
        units
    }

    pub(super) fn lay_siege(&self, turn: &mut Turn, nation: NationId, place: PlaceId) {
        let game = &mut turn.game;
        if !self.has_stayed(game, nation, place) {
            game.end_effects(Holder::Nation(nation), |effect| {
                effect.place == Some(place) && effect.is(SIEGE)
            });
        }
        if siege(game, nation, place).is_none() {
            game.add_effect(Effect {
                place: Some(place),
                ..Effect::new(SIEGE, Holder::Nation(nation), game.turn())
            });
        }
    }

    /// Whether a nation has besieged a place for long enough, and has stayed.
    pub(super) fn siege_is_ripe(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        siege(game, nation, place).is_some_and(|siege| {
            let turns = game.turn() - siege.from;
            turns >= self.rules.siege_time.whole()
                && (turns == 0 || self.has_stayed(game, nation, place))
        })
    }

    /// At a turn's end, lifts the sieges whose besiegers have gone or have won.
    pub(super) fn keep_sieges(&self, turn: &mut Turn) {
        let game = &mut turn.game;
        let sieges: Vec<Effect> = game
            .effects()
            .filter(|effect| effect.is(SIEGE))
            .cloned()
            .collect();
        for siege in sieges {
            let (Holder::Nation(nation), Some(place)) = (siege.holder, siege.place) else {
                continue;
            };
            let is_new = siege.from == game.turn() && !game.units_of_at(nation, place).is_empty();
            if !(is_new || self.has_stayed(game, nation, place))
                || game.get(place, place::OWNER) == Some(nation)
            {
                game.end_effects(siege.holder, |effect| *effect == siege);
            }
        }
    }

    /// Whether any of a nation's troops at a place have been there since the turn began.
    fn has_stayed(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        let has_stayed =
            |unit: UnitId| game.marks(unit).came_from.is_none() && !game.marks(unit).was_driven_off;
        game.units_of_at(nation, place)
            .into_iter()
            .any(|unit| self.fights(game, unit) && has_stayed(unit))
    }
}

/// Tells an attacker who has the place after its attack, unless that is still its target.
fn tell_of_place(
    game: &Game,
    order: &Order,
    old_owner: Option<NationId>,
    new_owner: Option<NationId>,
) -> String {
    let Some(owner) = new_owner.filter(|&owner| Some(owner) != order.target()) else {
        return String::new();
    };
    match (owner == order.nation, new_owner == old_owner) {
        (true, true) => String::new(),
        (true, false) => ", and the place was taken".to_owned(),
        (false, true) => format!(", and {} keeps the place", game.name(owner)),
        (false, false) => format!(", and {} took the place", game.name(owner)),
    }
}

fn siege(game: &Game, nation: NationId, place: PlaceId) -> Option<&Effect> {
    game.effects_of(Holder::Nation(nation))
        .find(|effect| effect.place == Some(place) && effect.is(SIEGE))
}

fn close(turn: &mut Turn, order: &Order, is_under_way: bool, ending: Ending) {
    if is_under_way {
        report_old_march(turn, order, ending)
    } else {
        turn.close(order.row, ending)
    }
}
