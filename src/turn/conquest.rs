//! How a place changes hands by force.

use super::{Battle, Role};
use crate::game::{Game, NationId, PlaceId, place};

/// The place of a battle, if the attacker has beaten its owner there. A bombardment wins no place.
pub fn place_won(game: &Game, battle: &Battle) -> Option<PlaceId> {
    let has_won = battle.winner == Some(Role::Attacker) && !battle.is_bombardment();
    let defender = battle.side(Role::Defender).nation();
    place_held_by(game, battle.place, defender).filter(|_| has_won)
}

/// The place, if the target of an attack on it is its owner. An attack on anybody else cannot take it.
pub fn place_held_by(game: &Game, place: Option<PlaceId>, target: NationId) -> Option<PlaceId> {
    place.filter(|&place| game.get(place, place::OWNER) == Some(target))
}

/// Gives the place of a battle to the attacker, if it has won it. Of several, the first gets it.
pub fn take_place_won(game: &mut Game, battle: &Battle) -> Option<PlaceId> {
    let place = place_won(game, battle)?;
    game.set(
        place,
        place::OWNER,
        Some(battle.side(Role::Attacker).nation()),
    );
    Some(place)
}
