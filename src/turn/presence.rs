//! Who is at a place to be fought: not those who have marched off, and on land not ships or those aboard them.

use super::{Turn, seas};
use crate::game::{Game, NationId, PlaceId, UnitId, place};

/// Troops fight troops, and ships fight ships.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Theatre {
    Land,
    Sea,
}

impl Theatre {
    /// Where a row would fight. Troops that are being carried do not.
    pub fn of(game: &Game, unit: UnitId) -> Option<Self> {
        if seas::is_ship(game, unit) {
            Some(Self::Sea)
        } else {
            (!seas::is_aboard(game, unit)).then_some(Self::Land)
        }
    }

    /// Where these rows would attack: on land, if any of them are ashore.
    pub fn of_attack(game: &Game, units: &[UnitId]) -> Self {
        let mut theatres = units.iter().map(|&unit| Self::of(game, unit));
        if units.is_empty() || theatres.any(|theatre| theatre == Some(Self::Land)) {
            Self::Land
        } else {
            Self::Sea
        }
    }
}

impl Turn {
    /// Whether a row is a fighting unit of this theatre that has not left its place. It may be routed.
    pub fn is_present(&self, unit: UnitId, theatre: Theatre) -> bool {
        let game = &self.game;
        game.is_living(unit)
            && self.rules.campaign.fights(game, unit)
            && game.road_of(unit).is_none()
            && Theatre::of(game, unit) == Some(theatre)
    }

    /// The rows present at a place whose nations `is_wanted` picks.
    pub fn present_at(
        &self,
        place: Option<PlaceId>,
        theatre: Theatre,
        is_wanted: impl Fn(NationId) -> bool,
    ) -> Vec<UnitId> {
        let game = &self.game;
        let mut units = game.rows_at_of(place, is_wanted);
        units.retain(|&unit| self.is_present(unit, theatre));
        game.sort_units(&mut units);
        units
    }

    /// The rows present at a place that are at war with a nation.
    pub fn enemies_at(&self, place: PlaceId, nation: NationId, theatre: Theatre) -> Vec<UnitId> {
        self.present_at(Some(place), theatre, |other| {
            self.game.are_at_war(nation, other)
        })
    }

    /// The rows of the target and its allies that an attack on a place meets, routed or not. One with no place is
    /// wherever it is needed. An ally that is among the `attackers` does not defend.
    pub fn target_rows(
        &self,
        place: Option<PlaceId>,
        target: NationId,
        attackers: &[NationId],
        theatre: Theatre,
    ) -> Vec<UnitId> {
        let game = &self.game;
        let mut units = self.present_at(None, theatre, |nation| nation == target);
        if place.is_some() {
            units.extend(self.present_at(place, theatre, |nation| {
                nation == target || game.are_allies(nation, target) && !attackers.contains(&nation)
            }));
            game.sort_units(&mut units);
        }
        units
    }

    /// Those of some rows that are not routed.
    pub fn steady(&self, mut units: Vec<UnitId>) -> Vec<UnitId> {
        units.retain(|&unit| !self.game.marks(unit).routed);
        units
    }
}

/// Whether two nations are one, or allies.
pub fn are_friends(game: &Game, a: NationId, b: NationId) -> bool {
    a == b || game.are_allies(a, b)
}

/// Whether a place is a nation's own, or an ally's.
pub fn is_friendly_ground(game: &Game, place: PlaceId, nation: NationId) -> bool {
    let owner = game
        .get(place, place::OWNER)
        .filter(|_| !game.is_sea(place));
    owner.is_some_and(|owner| are_friends(game, owner, nation))
}

/// Whether a row has stood in its own side's place since the turn began.
pub fn is_garrison(game: &Game, unit: UnitId) -> bool {
    let Some(place) = game.place_of(unit).filter(|_| game.road_of(unit).is_none()) else {
        return false;
    };
    // A march that has turned back has not been anywhere else.
    let has_stood = game.marks(unit).came_from.is_none_or(|from| from == place);
    has_stood && is_friendly_ground(game, place, game.nation_of(unit))
}
