//! What later turns must know of a battle, kept as effects of the nations that fought it.

use crate::game::{Effect, Game, Holder, NationId, PlaceId};
use crate::schema::{Text, name};
use crate::turn::{Battle, Role};

/// One of the two nations has it, and `With` is the other. `From` is the turn of their first battle.
const AT_WAR: &str = "at war";
/// `With` is the winner.
const BEATEN: &str = "beaten last turn";
/// `Place` is where, or in a game with no map `Detail` is.
const ATTACKED: &str = "attacked last turn";

/// Remembers a battle that has been decided.
pub fn note(game: &mut Game, battle: &Battle) {
    let now = game.turn();
    let next = game.turn() + 1;
    let [attacker, defender] = Role::BOTH.map(|role| battle.side(role).nation());
    if began(game, attacker, defender).is_none() {
        game.add_effect(Effect {
            with: Some(defender),
            ..Effect::new(AT_WAR, Holder::Nation(attacker), now)
        });
    }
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

/// The turn of the first battle of two nations' war, if they are at war.
pub fn began(game: &Game, a: NationId, b: NationId) -> Option<i64> {
    let since = |(one, other)| concerning(game, one, AT_WAR, other).map(|war| war.from);
    [(a, b), (b, a)].into_iter().filter_map(since).min()
}

pub fn make_peace(game: &mut Game, a: NationId, b: NationId) {
    for (one, other) in [(a, b), (b, a)] {
        game.end_effects(Holder::Nation(one), |effect| {
            effect.with == Some(other) && effect.is(AT_WAR)
        });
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
