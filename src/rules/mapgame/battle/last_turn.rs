//! What the next turn must know of a battle, kept as effects of the nations that fought it.

use crate::game::{Effect, Game, Holder, NationId, PlaceId};
use crate::schema::{Text, name};
use crate::turn::{Battle, Role};

/// `With` is the winner.
const BEATEN: &str = "beaten last turn";
/// `Place` is where, or in a game with no map `Detail` is.
const ATTACKED: &str = "attacked last turn";

/// Remembers a battle that has been decided.
pub fn note(game: &mut Game, battle: &Battle) {
    let next = game.turn() + 1;
    let attacker = battle.side(Role::Attacker).nation();
    let next_turn = |name, nation| Effect {
        until: Some(next),
        ..Effect::new(name, Holder::Nation(nation), next)
    };
    let detail = if battle.place.is_some() {
        Text::default()
    } else {
        battle.site.clone()
    };
    let attacked = Effect {
        place: battle.place,
        detail,
        ..next_turn(ATTACKED, attacker)
    };
    let beaten = battle.winner.map(|winner| Effect {
        with: Some(battle.side(winner).nation()),
        ..next_turn(BEATEN, battle.side(winner.enemy()).nation())
    });
    for effect in beaten.into_iter().chain([attacked]) {
        if game
            .unended_effects(effect.holder)
            .all(|known| *known != effect)
        {
            game.add_effect(effect);
        }
    }
}

pub fn was_beaten_last_turn(game: &Game, nation: NationId, by: NationId) -> bool {
    concerning(game, nation, BEATEN, by).is_some()
}

pub fn attacked_last_turn(
    game: &Game,
    nation: NationId,
    place: Option<PlaceId>,
    site: &str,
) -> bool {
    game.effects_of(Holder::Nation(nation)).any(|effect| {
        effect.place == place
            && effect.is(ATTACKED)
            && (place.is_some() || name::same(&effect.detail, site))
    })
}

fn concerning<'a>(
    game: &'a Game,
    nation: NationId,
    name: &str,
    with: NationId,
) -> Option<&'a Effect> {
    game.effects_of(Holder::Nation(nation))
        .find(|effect| effect.with == Some(with) && effect.is(name))
}
