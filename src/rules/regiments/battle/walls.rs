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
    /// The defender has a city, whose walls are of no use against these attackers.
    is_city_too_weak: bool,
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
        let city = self.walled_city(game, battle);
        let rows = self.shelter_defenders(game, &battle.side(Role::Defender).units, city);

        let mut guns = 0;
        for &unit in &attackers.units {
            if self.troops.is_ready_as(game, unit, Arm::Artillery) {
                guns += game.count(unit);
            }
        }
        let is_besieged = battle.place_at_stake().is_some_and(|place| {
            let mut parties = attackers.parties.iter();
            parties.any(|party| campaign.is_siege_ripe(game, party.nation, place))
        });
        let defender = battle.side(Role::Defender).nation();
        Walls {
            rows,
            is_city_too_weak: city.is_none()
                && self.city(game, battle.place_at_stake(), defender).is_some(),
            city: city.map(|city| Amount::of(city.cell(CITY_WALLS), "city walls")),
            guns: Amount::from(&self.rules.guns_against_walls).each(guns),
            are_breached: is_besieged && self.troops.has_engineers(game, &attackers.units),
        }
    }

    /// The class of the defender's city, if its walls count against these attackers.
    fn walled_city(&self, game: &Game, battle: &Battle) -> Option<&Entry> {
        let attackers = battle.side(Role::Attacker);
        let defender = battle.side(Role::Defender).nation();
        let city = self.city(game, battle.place_at_stake(), defender)?;
        let has_lower_tl =
            game.get(attackers.nation(), nation::TL) < game.get(defender, nation::TL);
        let is_all_militia = attackers
            .units
            .iter()
            .all(|&unit| self.troops.of(game, unit).class == Class::Militia);
        let is_weaker = has_lower_tl || is_all_militia;
        (is_weaker || !city.cell(ONLY_AGAINST_WEAKER).is_on()).then_some(city)
    }

    /// Gives each defending row its walls, and splits a row of which only some units fit.
    fn shelter_defenders(
        &self,
        game: &mut Game,
        units: &[UnitId],
        city: Option<&Entry>,
    ) -> Vec<(UnitId, Shelter)> {
        let mut forts = vec![];
        let mut troops = vec![];
        for &unit in units {
            if self.troops.of(game, unit).class == Class::Fortification {
                forts.push(unit);
            } else {
                troops.push((unit, Shelter::default()));
            }
        }

        if let Some(city) = city {
            let within = admit(game, &mut troops, 0, city.cell(CITY_CAPACITY).whole());
            for (_, shelter) in &mut troops[..within] {
                shelter.in_city = true;
            }
        }

        // The strongest fortification fills first. A row may be within both it and the city.
        forts.sort_by_key(|&fort| {
            std::cmp::Reverse(
                game.type_of(fort)
                    .map(|kind| game.get(kind, unit_type::WALLS)),
            )
        });
        let mut rows = vec![];
        let mut next = 0;
        for fort in forts {
            let troop = self.troops.of(game, fort);
            let walls = Some(troop.own.walls.clone());
            for _ in 0..game.count(fort) {
                let end = admit(game, &mut troops, next, troop.capacity);
                for (_, shelter) in &mut troops[next..end] {
                    shelter.fortification = walls.clone();
                }
                next = end;
            }
            let shelter = Shelter {
                in_city: true,
                fortification: walls,
            };
            rows.push((fort, shelter));
        }

        rows.extend(troops);
        rows.sort_by_key(|&(unit, _)| game.marks(unit).position());
        rows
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

    /// For `explain`: the walls that do not count for those in `shelter`, and why. The working shows the guns.
    pub fn cancelled(&self, shelter: &Shelter) -> Vec<String> {
        let mut told = vec![];
        if let Some(fortification) = shelter.fortification.clone().filter(|_| self.are_breached) {
            let bonus = Figure::of("walls", fortification).working();
            told.push(format!("its bonus of {bonus} was cancelled by the siege"));
        }
        if let Some(city) = self.city.clone().filter(|_| !shelter.in_city) {
            let bonus = Figure::of("walls", city);
            if !bonus.value().is_zero() {
                told.push(format!(
                    "the bonus of {} was cancelled by lack of room within them",
                    bonus.working()
                ));
            }
        }
        if self.is_city_too_weak {
            told.push("the city's walls were cancelled by the attackers' arms: they count only against a lower TL, or militia".into());
        }
        told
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
    /// The shelter of a city's free militia.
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
