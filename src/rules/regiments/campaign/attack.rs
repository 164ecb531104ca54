//! `Attack` and `Siege`: who comes to fight whom.

use std::collections::BTreeSet;

use super::Regiments;
use super::aftermath::DRIVEN_OFF;
use super::declared::{RELATIONS, place};
use super::march::Marched;
use super::under_way::report_old_march;
use crate::game::{Effect, Game, Holder, NationId, PlaceId, UnitId};
use crate::turn::attacks::Muster;
use crate::turn::{BattleId, Clash, Ending, Order, Status, Turn, diplomacy};

/// A nation's siege of a place, from the turn in which it began.
const SIEGE: &str = "siege";

/// An attack whose units have arrived.
pub struct Arrival {
    order: Order,
    marched: Marched,
    /// How many rows of units there were by then. A part that the order left behind is among them.
    rows: usize,
}

impl Muster for Regiments {
    type Attack = Arrival;

    /// Marches an attack, and closes it unless some of its units arrive.
    fn set_out(&self, turn: &mut Turn, order: Order, _gathered: &[Arrival]) -> Option<Arrival> {
        let target = order.target()?;
        let marched = turn.attempt(|turn| {
            diplomacy::keep_peace(turn, &order, target)?;
            turn.battle_rules().check_attack(turn, &order, target)?;
            diplomacy::declare_war(turn, order.nation, target);
            self.march(turn, &order)
        });
        match marched {
            Ok(marched) if !marched.arrived.is_empty() => {
                let rows = turn.game.unit_rows();
                Some(Arrival {
                    order,
                    marched,
                    rows,
                })
            }
            Ok(Marched { ending, .. }) | Err(ending) => {
                close(turn, &order, ending);
                None
            }
        }
    }

    /// Whether another attack at the same place is against the same defenders, by no enemy of the first.
    fn joins(&self, turn: &Turn, arrivals: &[Arrival], order: &Order) -> bool {
        let game = &turn.game;
        let nation = order.nation;
        let Some(target) = order.target() else {
            return false;
        };
        let first = &arrivals[0].order;
        let Some(first_target) = first.target() else {
            return false;
        };
        let has_an_enemy = arrivals.iter().any(|arrival| {
            let other = arrival.order.nation;
            other == target || RELATIONS.are_at_war(game, nation, other)
        });
        if nation == first_target || has_an_enemy {
            return false;
        }
        if target == first_target {
            return true;
        }
        // Attacks on two allies are one battle, if each would meet just the same nations.
        let attackers = [first.nation, nation];
        let defenders = self.defending_nations(turn, first.place, target, &attackers);
        !defenders.is_empty()
            && defenders == self.defending_nations(turn, first.place, first_target, &attackers)
    }

    fn give_battle(&self, turn: &mut Turn, arrivals: Vec<Arrival>) {
        let first = &arrivals[0];
        let target = match first.order.needed_target() {
            Ok(target) => target,
            // Nobody joins an attack that has no target.
            Err(ending) => return close(turn, &first.order, ending),
        };
        let place = first.order.place;
        let mut units: Vec<UnitId> = arrivals
            .iter()
            .flat_map(|arrival| arrival.survivors(&turn.game))
            .collect();
        turn.game.sort_units(&mut units);
        units.dedup();
        let mut clash = Clash::of(&first.order, target, units);
        for arrival in &arrivals {
            clash
                .contingents
                .push((arrival.order.clone(), arrival.survivors(&turn.game)));
        }
        // A march from an earlier turn has no row in Orders.
        clash.order.take_if(|_| first.order.is_under_way);
        let old_owner = owner_of(&turn.game, place);
        let battle = turn.attempt_order(|turn| Ok(self.assault(turn, clash)));
        let outcome = match battle {
            Ok(Some(battle)) => turn.battle_rules().outcome(turn, battle),
            Ok(None) => Ending::done("nobody opposed them"),
            Err(_) => {
                Ending::partial("the battle could not be fought, and the GM has been told why")
            }
        };
        let new_owner = owner_of(&turn.game, place);
        for Arrival {
            order,
            marched: Marched { mut ending, .. },
            ..
        } in arrivals
        {
            let taken = tell_of_place(&turn.game, &order, old_owner, new_owner);
            ending.reason += &format!("; {}{taken}", outcome.reason);
            if outcome.status == Status::Partial {
                ending.status = Status::Partial;
            }
            close(turn, &order, ending);
        }
    }
}

impl Arrival {
    /// Those of its rows that the turn's earlier battles have left.
    fn survivors(&self, game: &Game) -> Vec<UnitId> {
        game.survivors_since(&self.marched.arrived, self.rows)
    }
}

impl Regiments {
    /// The nations that would fight for `target` at a place, with units or with a city's militia.
    fn defending_nations(
        &self,
        turn: &Turn,
        place: Option<PlaceId>,
        target: NationId,
        attackers: &[NationId],
    ) -> BTreeSet<NationId> {
        let game = &turn.game;
        let units = self.defenders(game, place, target, attackers);
        let mut nations: BTreeSet<NationId> =
            units.iter().map(|&unit| game.nation_of(unit)).collect();
        let has_militia = owner_of(game, place) == Some(target)
            && turn
                .battle_rules()
                .is_defended_without_units(game, place, target);
        if has_militia {
            nations.insert(target);
        }
        nations
    }

    /// Fights for a place, or takes it if nobody defends it.
    pub(super) fn assault(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        let game = &turn.game;
        let mut attackers: Vec<NationId> = clash
            .units
            .iter()
            .map(|&unit| game.nation_of(unit))
            .collect();
        attackers.dedup();
        let defenders = self.defenders(game, clash.place, clash.target, &attackers);
        let battle_rules = turn.battle_rules();
        if defenders.is_empty()
            && !battle_rules.is_defended_without_units(game, clash.place, clash.target)
        {
            self.take_place(turn, clash.nation, clash.target, clash.place);
            return None;
        }
        battle_rules.fight(turn, clash, defenders).ok()
    }

    /// The fighting rows of the target and its allies at a place. An ally that is among the `attackers` does not defend.
    pub(super) fn defenders(
        &self,
        game: &Game,
        place: Option<PlaceId>,
        target: NationId,
        attackers: &[NationId],
    ) -> Vec<UnitId> {
        let mut units = game.units_of_at(target, None);
        if place.is_some() {
            for unit in game.units_at(place) {
                let nation = game.nation_of(unit);
                let helps =
                    RELATIONS.are_allies(game, nation, target) && !attackers.contains(&nation);
                if nation == target || helps {
                    units.push(unit);
                }
            }
            game.sort_units(&mut units);
        }
        units.retain(|&unit| self.troops.fights(game, unit));
        units
    }

    /// Begins a siege, or keeps the one that the nation has held since an earlier turn.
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
        game.units_of_at(nation, place).into_iter().any(|unit| {
            let marks = game.marks(unit);
            self.troops.fights(game, unit) && marks.came_from.is_none() && !marks.has(DRIVEN_OFF)
        })
    }
}

fn owner_of(game: &Game, place: Option<PlaceId>) -> Option<NationId> {
    game.get(place?, place::OWNER)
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

/// Ends an attack in its row of Orders, or with a notice if it is a march from an earlier turn.
fn close(turn: &mut Turn, order: &Order, ending: Ending) {
    if order.is_under_way {
        report_old_march(turn, order, ending)
    } else {
        turn.close(order.row, ending)
    }
}
