//! The nations and places as they stood at the turn's start, from which all its battles are scored.

use foldhash::HashSet;

use crate::game::{AnyField, Game, NationId, PlaceId, RowId, Stored, Table, TableId, place};
use crate::schema::Declared;

/// A copy of the Nations and Places tables, so that no battle is scored from what an earlier one changed.
pub struct ScoringFacts {
    declared: &'static Declared,
    nations: Table,
    places: Table,
    /// Each pair of nations that own neighbouring places, both ways round.
    borders: HashSet<(NationId, NationId)>,
}

impl ScoringFacts {
    /// The game as it stands.
    pub fn of(game: &Game) -> Self {
        let borders = game.all::<PlaceId>().flat_map(|place| {
            let owner = game.get(place, place::OWNER);
            game.roads(place)
                .iter()
                .filter_map(move |road| owner.zip(game.get(road.to, place::OWNER)))
        });
        Self {
            declared: game.declared,
            nations: game.table(TableId::Nations).clone(),
            places: game.table(TableId::Places).clone(),
            borders: borders.collect(),
        }
    }

    pub fn nation<T: Stored + Default>(
        &self,
        nation: NationId,
        field: impl AnyField<NationId, T>,
    ) -> T {
        T::from_value(
            self.nations
                .value(nation.index(), field.under(self.declared).slot),
        )
        .unwrap_or_default()
    }

    /// In a game with no map, every fact of the place is blank.
    pub fn place<T: Stored + Default>(
        &self,
        place: Option<PlaceId>,
        field: impl AnyField<PlaceId, T>,
    ) -> T {
        place
            .and_then(|place| {
                T::from_value(
                    self.places
                        .value(place.index(), field.under(self.declared).slot),
                )
            })
            .unwrap_or_default()
    }

    fn owner(&self, place: PlaceId) -> Option<NationId> {
        self.place(Some(place), place::OWNER)
    }

    /// Whether a nation owns a neighbour of a place, or of any place of that place's owner.
    pub fn is_adjacent(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        match self.owner(place) {
            Some(owner) => self.borders.contains(&(nation, owner)),
            None => game
                .roads(place)
                .iter()
                .any(|road| self.owner(road.to) == Some(nation)),
        }
    }
}
