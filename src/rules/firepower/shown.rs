//! Who each reader sees in control of a province.
//!
//! A tie goes to whoever held the province, and the true holder may owe that to hidden units, even ones long
//! gone. So each reader has a history of control of its own, worked out from the units that it can see and
//! never from `Owner`. Effects carry it to the next turn wherever `Owner` would not give it back.

use std::collections::BTreeMap;

use super::control::Forces;
use super::declared::Firepower;
use crate::game::{Effect, Game, Holder, NationId, PlaceId, place};
use crate::turn::Turn;

/// A province's effect: `With` is who is seen in control, by the faction in `Detail` or else by the public.
const SEEN_IN_CONTROL: &str = "seen in control";

/// A faction, or with `None` the public.
type Reader = Option<NationId>;

/// Who each reader sees in control of one province. A faction that is left out sees what the public does.
type Views = BTreeMap<Reader, Option<NationId>>;

impl Firepower {
    /// Works out again who each reader sees in control of a province.
    pub(super) fn update_shown(&self, turn: &mut Turn, place: PlaceId, forces: &Forces) {
        let mut views = views(turn, place);
        let most_seen = forces
            .iter()
            .map(|(_, force)| force.seen)
            .max()
            .unwrap_or_default();
        let before = views.remove(&None).flatten();
        for (nation, force) in forces.iter() {
            if force.hidden > 0 && force.seen + force.hidden >= most_seen {
                views.entry(Some(nation)).or_insert(before);
            }
        }
        let public = self.controller(forces, before, |_| false);
        let shown = &mut turn.record.shown_owners;
        shown.insert((place, None), public);
        for (reader, before) in views {
            match self.controller(forces, before, |nation| Some(nation) == reader) {
                seen if seen == public => shown.remove(&(place, reader)),
                seen => shown.insert((place, reader), seen),
            };
        }
    }
}

/// Who a reader now sees in control of a province.
pub fn owner(turn: &Turn, place: PlaceId, reader: Reader) -> Option<NationId> {
    let shown = &turn.record.shown_owners;
    shown
        .get(&(place, reader))
        .or_else(|| shown.get(&(place, None)))
        .copied()
        .flatten()
}

/// Takes up what each reader saw at the end of the last turn.
pub fn recall(turn: &mut Turn) {
    let game = &turn.game;
    for place in game.all::<PlaceId>() {
        let mut views = assumed(game, place);
        for effect in game
            .effects_of(Holder::Place(place))
            .filter(|effect| effect.is(SEEN_IN_CONTROL))
        {
            let reader = game.find(&effect.detail);
            if reader.is_some() || effect.detail.is_empty() {
                views.insert(reader, effect.with);
            }
        }
        turn.record.shown_owners.extend(
            views
                .into_iter()
                .map(|(reader, seen)| ((place, reader), seen)),
        );
    }
}

/// Leaves an effect for each view that [`recall`] would otherwise get wrong.
pub fn remember(turn: &mut Turn) {
    let next = turn.number() + 1;
    for place in turn.game.all::<PlaceId>() {
        let assumed = assumed(&turn.game, place);
        let mut views = views(turn, place);
        views.extend(
            assumed
                .keys()
                .map(|&reader| (reader, owner(turn, place, reader))),
        );
        for (reader, with) in views
            .into_iter()
            .filter(|(reader, seen)| assumed.get(reader) != Some(seen))
        {
            let detail = reader.map_or("", |reader| turn.game.name(reader)).into();
            let effect = Effect::new(SEEN_IN_CONTROL, Holder::Place(place), next);
            turn.game.add_effect(Effect {
                with,
                detail,
                until: Some(next),
                ..effect
            });
        }
    }
}

/// What readers see where no effect says otherwise: the `Owner` knows that it is, and so does the public
/// if it has open units there.
fn assumed(game: &Game, place: PlaceId) -> Views {
    let owner = game.get(place, place::OWNER);
    let is_open = |&owner: &NationId| {
        game.units_of_at(owner, place)
            .iter()
            .any(|&unit| !game.is_covert(unit))
    };
    Views::from([(owner, owner), (None, owner.filter(is_open))])
}

fn views(turn: &Turn, place: PlaceId) -> Views {
    let from_here = turn.record.shown_owners.range((place, None)..);
    from_here
        .take_while(|((at, _), _)| *at == place)
        .map(|(&(_, reader), &seen)| (reader, seen))
        .collect()
}

/// Lets every reader who saw one faction hold a province see another hold it.
pub fn pass(turn: &mut Turn, place: PlaceId, from: NationId, to: NationId) {
    for (reader, _) in views(turn, place)
        .into_iter()
        .filter(|&(_, seen)| seen == Some(from))
    {
        turn.record.shown_owners.insert((place, reader), Some(to));
    }
}
