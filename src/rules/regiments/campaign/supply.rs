//! Supply abroad, and the garrisons that colonies and conquests need.

use super::Regiments;
use super::declared::place;
use super::troops::Class;
use crate::game::{Game, NationId, PlaceId};
use crate::schema::number::{self, counted, show};
use crate::schema::{Problem, name};
use crate::turn::presence::is_friendly_ground;
use crate::turn::{Turn, seas};

impl Regiments {
    /// Those of `places` at which a nation's units are unsupplied.
    pub(super) fn unsupplied(
        &self,
        game: &Game,
        nation: NationId,
        mut places: Vec<PlaceId>,
    ) -> Vec<PlaceId> {
        if !self.rules.supply_limit.is_on() {
            return vec![];
        }
        // A nation's own places and its allies' need no base, and ships carry their own stores.
        places.retain(|&place| !is_friendly_ground(game, place, nation) && !game.is_sea(place));
        if !places.is_empty() {
            let range = self.rules.supply_range.number();
            let is_in_range = self.roads.reach(self.bases(game, nation), range);
            places.retain(|&place| !is_in_range(place));
        }
        places
    }

    /// The places of a nation's ready bases and fortresses, but for those that are besieged.
    fn bases(&self, game: &Game, nation: NationId) -> Vec<PlaceId> {
        let supplying = game.rows_of(nation).iter().filter(|&&unit| {
            self.troops.of(game, unit).own.supplies
                && game.is_living(unit)
                && self.troops.is_ready(game, unit)
        });
        let places = supplying.filter_map(|&unit| game.place_of(unit));
        places
            .filter(|&place| !self.is_shut_in(game, nation, place))
            .collect()
    }

    /// Tells each nation where its units are unsupplied.
    pub(super) fn report_supply(&self, turn: &mut Turn) {
        for nation in turn.game.all::<NationId>() {
            let game = &turn.game;
            let troops = game.rows_of(nation).iter().filter(|&&unit| {
                game.is_living(unit) && self.troops.fights(game, unit) && !seas::is_ship(game, unit)
            });
            let mut places: Vec<PlaceId> = troops.filter_map(|&unit| game.place_of(unit)).collect();
            places.sort();
            places.dedup();
            let places = self.unsupplied(game, nation, places);
            if !places.is_empty() {
                let places = name::join(places.into_iter().map(|place| game.name(place)), "and");
                let range = show(self.rules.supply_range.number());
                turn.tell(nation, format!("Your units at {places} are unsupplied: you have no base or fortress within {range} miles."));
            }
        }
    }

    /// Sets each place's `Unrest` to the garrison brigades that it lacks.
    pub(super) fn count_garrisons(&self, turn: &mut Turn) {
        for place in turn.game.all::<PlaceId>() {
            let game = &turn.game;
            let is_restless = game.get(place, place::COLONIAL) || game.get(place, place::CONQUERED);
            let needs_garrisons = is_restless && self.rules.garrison_limit.is_on();
            let Some(owner) = game.get(place, place::OWNER).filter(|_| needs_garrisons) else {
                if !game.is_blank(place, place::UNREST) {
                    turn.game.set(place, place::UNREST, 0);
                }
                continue;
            };
            let people = game.get(place, place::POPULATION).unwrap_or_default();
            let needed = number::whole(
                number::share(people, self.rules.people_per_garrison.number()).floor(),
            );
            let mut garrisons = game.units_of_at(owner, place);
            garrisons.retain(|&unit| {
                self.troops.of(game, unit).class == Class::Garrison
                    && self.troops.is_ready(game, unit)
            });
            let missing = (needed - game.count_all(&garrisons)).max(0);
            turn.game.set(place, place::UNREST, missing);
            if missing > 0 {
                let told = format!(
                    "{} is in unrest: it lacks {}",
                    turn.game.name(place),
                    counted(missing, "garrison brigade")
                );
                turn.tell(owner, format!("{told}."));
                turn.warn(
                    turn.game
                        .point(Problem::warning(told), place, place::POPULATION),
                );
            }
        }
    }
}
