//! Who each reader sees in control of a province.
//!
//! A tie goes to whoever held the province before, so the true `Owner` can betray hidden units, even ones
//! that have long gone. Control is therefore worked out for each reader, from the units that it can see.
//! Where the next turn could not tell that from `Owner`, an effect keeps it.

use std::collections::BTreeMap;

use super::Firepower;
use super::control::Forces;
use crate::game::{Effect, Game, Holder, NationId, PlaceId, RowId, Stored, place};
use crate::turn::{Appearance, Turn, TurnMemory};

/// A province's effect: `With` is who is seen in control, by the faction in `Detail` or else by the public.
const SEEN_IN_CONTROL: &str = "seen in control";

/// A faction, or with `None` the public.
type Onlooker = Option<NationId>;

/// Who each reader sees in control of one province. A faction that is left out sees what the public does.
type Views = BTreeMap<Onlooker, Option<NationId>>;

/// Who each reader sees in control of each province.
#[derive(Default)]
pub struct SeenOwners(TurnMemory<BTreeMap<(PlaceId, Onlooker), Option<NationId>>>);

impl Firepower {
    /// Works out again who each reader sees in control of a province.
    pub(super) fn update_shown(&self, turn: &mut Turn, place: PlaceId, forces: &Forces) {
        let mut views = self.seen_owners.views(place);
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
        self.seen_owners.show(turn, place, None, public);
        for (reader, before) in views {
            let seen = self.controller(forces, before, |nation| Some(nation) == reader);
            let own_view = (seen != public).then_some(seen);
            self.seen_owners
                .0
                .set_entry(turn, (place, reader), own_view);
        }
    }
}

impl SeenOwners {
    /// Who a reader now sees in control of a province.
    pub fn owner(&self, place: PlaceId, reader: Onlooker) -> Option<NationId> {
        self.0
            .entry((place, reader))
            .or_else(|| self.0.entry((place, None)))
            .flatten()
    }

    /// Lets a reader see a faction, or nobody, in control of a province.
    pub fn show(&self, turn: &mut Turn, place: PlaceId, reader: Onlooker, seen: Option<NationId>) {
        self.0.set_entry(turn, (place, reader), Some(seen));
    }

    /// Lets every reader who saw one faction hold a province see another hold it.
    pub fn pass(&self, turn: &mut Turn, place: PlaceId, from: NationId, to: NationId) {
        for (reader, seen) in self.views(place) {
            if seen == Some(from) {
                self.show(turn, place, reader, Some(to));
            }
        }
    }

    /// Takes up what each reader saw at the end of the last turn.
    pub fn recall(&self, turn: &mut Turn) {
        for place in turn.game.all::<PlaceId>() {
            let game = &turn.game;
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
            for (reader, seen) in views {
                self.show(turn, place, reader, seen);
            }
        }
    }

    /// Leaves an effect for each view that [`Self::recall`] would otherwise get wrong.
    pub fn remember(&self, turn: &mut Turn) {
        let next = turn.number() + 1;
        for place in turn.game.all::<PlaceId>() {
            let assumed = assumed(&turn.game, place);
            let mut views = self.views(place);
            views.extend(
                assumed
                    .keys()
                    .map(|&reader| (reader, self.owner(place, reader))),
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

    /// Has the reports show each reader what it sees, in place of the true `Owner`.
    pub fn publish(&self, turn: &mut Turn) {
        for ((place, reader), seen) in self.0.get() {
            let cell = Appearance {
                row: place.any(),
                slot: place::OWNER.slot,
                reader,
            };
            turn.record.appearances.insert(cell, seen.into_value());
        }
    }

    fn views(&self, place: PlaceId) -> Views {
        self.0.read(|all| {
            all.range((place, None)..)
                .take_while(|((at, _), _)| *at == place)
                .map(|(&(_, reader), &seen)| (reader, seen))
                .collect()
        })
    }
}

/// What readers see where no effect says otherwise. The `Owner` sees itself in control. The public sees it
/// too, if it has open units there.
fn assumed(game: &Game, place: PlaceId) -> Views {
    let owner = game.get(place, place::OWNER);
    let owner_seen = owner.filter(|&owner| {
        let units = game.units_of_at(owner, place);
        units.iter().any(|&unit| !game.is_covert(unit))
    });
    Views::from([(owner, owner), (None, owner_seen)])
}
