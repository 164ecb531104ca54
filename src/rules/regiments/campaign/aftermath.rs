//! After a battle: falling back, and taking the place.

use foldhash::HashMap;

use super::Regiments;
use super::declared::place;
use super::troops::Class;
use super::under_way::end_march;
use crate::game::{Game, NationId, OwnMark, PlaceId, UnitId};
use crate::schema::name;
use crate::turn::retreat::{self, Nerve, Nerves};
use crate::turn::{BattleId, Role, Turn, conquest};

/// The row fell back this turn, and had somewhere to go.
pub const DRIVEN_OFF: OwnMark = OwnMark("driven off");

impl Regiments {
    /// The routed side, or in a draw the attacker, falls back, and the winner takes what it has won.
    pub(super) fn leave_the_field(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        let fight = turn.battle(battle);
        let attacker = fight.side(Role::Attacker).nation();
        let target = fight.side(Role::Defender).nation();
        let place = fight.place;
        let winner = fight.winner;
        let beaten = winner.map_or(Role::Attacker, Role::enemy);
        let mut holds_out = false;
        for role in Role::BOTH {
            let mut leaving = vec![];
            for &(unit, nerve) in &survivors[role as usize] {
                if !turn.game.is_living(unit) || role != beaten && nerve == Nerve::Stands {
                    continue;
                }
                if self.troops.of(&turn.game, unit).class == Class::Fortification {
                    holds_out |= role == beaten;
                } else {
                    leaving.push(unit);
                }
            }
            self.fall_back(turn, battle, role, &leaving);
        }
        if winner == Some(Role::Attacker) && holds_out {
            turn.battle_mut(battle)
                .story
                .push("A fortification still stands, so the place holds out.".into());
        } else if winner == Some(Role::Attacker) && self.take_place(turn, attacker, target, place) {
            // Of several nations that attack together, only the first gets the place.
            let taker = match turn.battle(battle).side(Role::Attacker).parties.len() {
                1 => "The attackers",
                _ => turn.game.name(attacker),
            };
            let told = format!("{taker} took the place.");
            turn.battle_mut(battle).story.push(told);
        }
    }

    /// One step back along this turn's march, else to the nation's nearest other place.
    fn fall_back(&self, turn: &mut Turn, battle: BattleId, role: Role, units: &[UnitId]) {
        let mut refuges: HashMap<NationId, Option<PlaceId>> = HashMap::default();
        let mut seen_going: Vec<PlaceId> = vec![];
        for &unit in units {
            let game = &turn.game;
            let nation = turn.game.nation_of(unit);
            let mut refuge = retreat::way_back(game, unit, turn.battle(battle));
            if refuge.is_none()
                && let Some(here) = game.place_of(unit)
            {
                refuge = *refuges
                    .entry(nation)
                    .or_insert_with(|| self.nearest_own_place(game, nation, here));
            }
            // The story is public, so it names only where open units went.
            if let Some(refuge) = refuge
                && !game.is_hidden(unit)
                && !seen_going.contains(&refuge)
            {
                seen_going.push(refuge);
            }
            retreat::fall_back(turn, unit, refuge);
            end_march(&mut turn.game, unit);
            turn.game.mark(unit, |marks| {
                marks.came_from = None;
                if refuge.is_some() {
                    marks.set(DRIVEN_OFF, true);
                }
            });
        }
        if !seen_going.is_empty() {
            let places = name::join(
                seen_going.into_iter().map(|place| turn.game.name(place)),
                "and",
            );
            turn.battle_mut(battle)
                .story
                .push(format!("The {}s fell back to {places}.", role.name()));
        }
    }

    fn nearest_own_place(&self, game: &Game, nation: NationId, here: PlaceId) -> Option<PlaceId> {
        self.roads.nearest(here, |place| {
            place != here && game.get(place, place::OWNER) == Some(nation)
        })
    }

    /// Gives a place that the target owns to the attacker, and says whether it did.
    pub(super) fn take_place(
        &self,
        turn: &mut Turn,
        attacker: NationId,
        target: NationId,
        place: Option<PlaceId>,
    ) -> bool {
        let game = &mut turn.game;
        let Some(place) = conquest::place_held_by(game, place, target) else {
            return false;
        };
        game.set(place, place::OWNER, Some(attacker));
        game.set(place, place::CONQUERED, true);
        // What cannot fight, such as a depot, is lost with the place.
        let mut lost = game.units_of_at(target, place);
        lost.retain(|&unit| !self.troops.fights(game, unit));
        let names = name::join(
            lost.iter()
                .map(|&unit| format!("{} ({})", game.name(unit), game.type_name(unit))),
            "and",
        );
        lost.iter()
            .for_each(|&unit| game.end_row(unit, "destroyed"));
        let site = game.name(place).to_owned();
        turn.news(format!(
            "{} has taken {site} from {}.",
            turn.game.name(attacker),
            turn.game.name(target)
        ));
        if !lost.is_empty() {
            turn.tell(target, format!("With {site} you have lost {names}."));
        }
        true
    }
}
