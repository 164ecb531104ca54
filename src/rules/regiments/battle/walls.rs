//! What a city and its fortifications give to the defenders.

use super::RegimentsBattle;
use super::declared::{nation, place, unit_type};
use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::rules::regiments::columns::{
    CITY_CAPACITY, CITY_MILITIA, CITY_WALLS, ONLY_AGAINST_WEAKER,
};
use crate::rules::regiments::troops::{Arm, Class};
use crate::schema::{Decimal, Entry};
use crate::turn::{Amount, Battle, Figure, Role, Turn, conquest};

/// The walls of one battle.
pub struct Walls {
    /// The defending rows, split where only some of their units are within, each with its shelter.
    pub rows: Vec<(UnitId, Shelter)>,
    city: Option<Amount>,
    guns: Amount,
    /// A siege has opened the fortifications.
    pub are_breached: bool,
}

/// The walls that a row is within.
#[derive(Debug, Clone, Default)]
pub struct Shelter {
    in_city: bool,
    fortification: Option<Amount>,
}

impl RegimentsBattle {
    pub(super) fn walls(&self, turn: &mut Turn, battle: &Battle) -> Walls {
        let campaign = turn.campaign();
        let game = &mut turn.game;
        let attackers = battle.side(Role::Attacker);
        let defenders = battle.side(Role::Defender);
        let is_militia = |&unit: &UnitId| self.troops.of(game, unit).class == Class::Militia;
        let is_weaker = game.get(attackers.nation(), nation::TL)
            < game.get(defenders.nation(), nation::TL)
            || attackers.units.iter().all(is_militia);
        let city = self.city(game, battle.place, defenders.nation());
        let city = city.filter(|city| is_weaker || !city.cell(ONLY_AGAINST_WEAKER).is_on());

        let is_fortification =
            |&unit: &UnitId| self.troops.of(game, unit).class == Class::Fortification;
        let (mut forts, field): (Vec<UnitId>, Vec<UnitId>) =
            defenders.units.iter().copied().partition(is_fortification);
        forts.sort_by_key(|&fort| {
            std::cmp::Reverse(
                game.type_of(fort)
                    .map(|kind| game.get(kind, unit_type::WALLS)),
            )
        });
        let mut field: Vec<(UnitId, Shelter)> = field
            .into_iter()
            .map(|unit| (unit, Shelter::default()))
            .collect();
        let within = city.map_or(0, |city| {
            admit(game, &mut field, 0, city.cell(CITY_CAPACITY).whole())
        });
        field[..within]
            .iter_mut()
            .for_each(|(_, shelter)| shelter.in_city = true);

        let mut rows = vec![];
        let mut next = 0;
        for fort in forts {
            let troop = self.troops.of(game, fort);
            for _ in 0..game.count(fort) {
                let end = admit(game, &mut field, next, troop.capacity);
                field[next..end]
                    .iter_mut()
                    .for_each(|(_, shelter)| shelter.fortification = Some(troop.own.walls.clone()));
                next = end;
            }
            rows.push((
                fort,
                Shelter {
                    in_city: true,
                    fortification: Some(troop.own.walls.clone()),
                },
            ));
        }
        rows.extend(field);
        rows.sort_by_key(|&(unit, _)| (game.marks(unit).row, game.marks(unit).offset));

        let guns = attackers
            .units
            .iter()
            .filter(|&&unit| self.troops.is_ready_as(game, unit, Arm::Artillery));
        let guns = Amount::from(&self.rules.guns_against_walls)
            .each(guns.map(|&unit| game.count(unit)).sum::<i64>());
        let is_besieged = |place: PlaceId| {
            attackers
                .parties
                .iter()
                .any(|party| campaign.is_siege_ripe(game, party.nation, place))
        };
        let are_breached = battle.place.is_some_and(is_besieged)
            && self.troops.has_engineers(game, &attackers.units);
        let city = city.map(|city| Amount::of(city.cell(CITY_WALLS), "city walls"));
        Walls {
            rows,
            city,
            guns,
            are_breached,
        }
    }

    /// The brigades that a city adds to its owner's defence.
    pub(super) fn free_militia(
        &self,
        game: &Game,
        place: Option<PlaceId>,
        target: NationId,
    ) -> i64 {
        self.city(game, place, target)
            .map_or(0, |city| city.cell(CITY_MILITIA).whole())
    }

    /// The class of the place's city, if the target owns it.
    fn city(&self, game: &Game, place: Option<PlaceId>, target: NationId) -> Option<&Entry> {
        let place = conquest::place_held_by(game, place, target)?;
        self.rules.city.get(&game.get(place, place::CITY))
    }
}

impl Walls {
    /// What the walls add to the rolls of those in `shelter`.
    pub fn bonus(&self, shelter: &Shelter) -> Figure {
        let mut walls = self.standing(shelter, !self.are_breached);
        if walls.value() > Decimal::ZERO {
            walls.subtract(self.guns.clone()).at_least(0);
        }
        walls
    }

    /// Whether any defender has walls, before guns and sieges.
    pub fn are_any(&self, has_militia: bool) -> bool {
        let militia = has_militia.then_some(&Shelter::CITY);
        let mut shelters = self.rows.iter().map(|(_, shelter)| shelter).chain(militia);
        shelters.any(|shelter| self.standing(shelter, true).value() > Decimal::ZERO)
    }

    fn standing(&self, shelter: &Shelter, with_fortification: bool) -> Figure {
        let mut walls = Figure::new("walls");
        let city = self.city.as_ref().filter(|_| shelter.in_city);
        for amount in city.into_iter().chain(
            shelter
                .fortification
                .as_ref()
                .filter(|_| with_fortification),
        ) {
            walls.add(amount.clone());
        }
        walls
    }
}

impl Shelter {
    /// That of free militia.
    pub const CITY: Self = Self {
        in_city: true,
        fortification: None,
    };
}

/// Lets rows in from `start`, until a unit does not fit. Splits the row that only partly does, and gives
/// the index of the first row that is left outside.
fn admit(game: &mut Game, rows: &mut Vec<(UnitId, Shelter)>, start: usize, mut room: i64) -> usize {
    for index in start..rows.len() {
        let unit = rows[index].0;
        let count = game.count(rows[index].0);
        let fit = room.checked_div(game.men(unit)).unwrap_or(count).min(count);
        room -= fit * game.men(unit);
        if fit < count {
            let Some(rest) = game.split(unit, fit) else {
                return index;
            };
            rows.insert(index + 1, (rest, rows[index].1.clone()));
            return index + 1;
        }
    }
    rows.len()
}
