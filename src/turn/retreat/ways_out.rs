//! Where those who must leave a place can go in one step, without going through the enemy.

use crate::game::{Game, NationId, PlaceId, Road, UnitId, place};
use crate::schema::name;
use crate::turn::presence::{Theatre, are_friends, is_friendly_ground, is_garrison};
use crate::turn::{Battle, Role, Turn, seas};

/// The enemy from whom units flee.
pub struct Pursuit {
    nations: Vec<NationId>,
    /// The places from which they have come.
    came_from: Vec<PlaceId>,
}

/// How welcome a place is to those who flee, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Welcome {
    Own,
    Allied,
    Unowned,
    Neutral,
    Hostile,
}

/// The place to which a row of a battle can fall back, if it has one.
pub fn way_out(turn: &Turn, unit: UnitId, battle: &Battle) -> Option<PlaceId> {
    let game = &turn.game;
    let role = battle.role_of(game.nation_of(unit))?;
    let mut pursuit = Pursuit::by(game, &battle.side(role.enemy()).units);
    if let Some([from, to]) = game.road_of(unit) {
        // Those who are caught from behind flee onward.
        let is_overtaken = role == Role::Defender && battle.road == Some([from, to]);
        let refuge = if is_overtaken { to } else { from };
        let theatre = Theatre::of(game, unit)?;
        let nation = game.nation_of(unit);
        let held = turn.present_at(Some(refuge), theatre, |other| {
            pursuit.has(game, other, nation)
        });
        let is_open = held
            .iter()
            .all(|&other| !is_overtaken && is_garrison(game, other));
        return is_open.then_some(refuge);
    }
    // However the defenders came, they are not between the attackers and the way back.
    if role == Role::Attacker {
        pursuit.came_from.clear();
    }
    pursuit.way_out(turn, unit)
}

impl Pursuit {
    pub fn by(game: &Game, units: &[UnitId]) -> Self {
        let mut nations: Vec<NationId> = units.iter().map(|&unit| game.nation_of(unit)).collect();
        nations.dedup();
        let mut came_from: Vec<PlaceId> = units
            .iter()
            .filter_map(|&unit| game.marks(unit).came_from)
            .collect();
        came_from.dedup();
        Self { nations, came_from }
    }

    /// The way that a row came, if that is open. Otherwise it is the most welcome neighbour, and of those the
    /// nearest. Troops take to their ships only if they came by them, or must.
    pub fn way_out(&self, turn: &Turn, unit: UnitId) -> Option<PlaceId> {
        let game = &turn.game;
        let here = game.place_of(unit)?;
        let nation = game.nation_of(unit);
        let is_ship = seas::is_ship(game, unit);
        let way_back = game
            .marks(unit)
            .came_from
            .filter(|_| !game.marks(unit).fell_back);
        // Troops go into the enemy's country only if they are abroad already.
        let is_abroad = !is_ship && !is_friendly_ground(game, here, nation);

        let mut roads = game.roads(here).to_vec();
        roads.retain(|road| {
            let may_enter = self.welcome(game, road.to, nation) != Welcome::Hostile
                || Some(road.to) == way_back
                || is_abroad && !road.sea;
            may_enter && can_take(turn, unit, here, road) && self.is_open(turn, unit, here, road)
        });
        let best = roads.into_iter().min_by_key(|road| {
            (
                Some(road.to) != way_back,
                road.sea,
                self.welcome(game, road.to, nation),
                road.miles,
                name::alphabetical(game.name(road.to)),
            )
        });
        best.map(|road| road.to)
    }

    /// Whether `other` is among the pursuers, or is any other enemy of the nation that flees.
    fn has(&self, game: &Game, other: NationId, nation: NationId) -> bool {
        other != nation && self.nations.contains(&other) || game.are_at_war(nation, other)
    }

    /// Whether no enemy has come by a road, is on it, or stands at its end.
    fn is_open(&self, turn: &Turn, unit: UnitId, here: PlaceId, road: &Road) -> bool {
        let game = &turn.game;
        let nation = game.nation_of(unit);
        let nearby = [here, road.to]
            .into_iter()
            .flat_map(|place| game.rows_at(place));
        let mut in_the_way: Vec<UnitId> = nearby.copied().collect();
        in_the_way.retain(|&other| {
            let is_there = match game.road_of(other) {
                Some(ends) => ends.contains(&here) && ends.contains(&road.to),
                None => game.place_of(other) == Some(road.to),
            };
            is_there
                && game.is_living(other)
                && self.has(game, game.nation_of(other), nation)
                && turn.rules.campaign.fights(game, other)
                && !seas::is_aboard(game, other)
        });
        // They can go back to a garrison that they have left behind, or to one that their friends sit before.
        let friends = turn.present_at(Some(road.to), Theatre::Land, |other| {
            are_friends(game, nation, other)
        });
        if game.marks(unit).came_from == Some(road.to) || !friends.is_empty() {
            in_the_way.retain(|&other| !is_garrison(game, other));
        }
        let (ships, troops) = seas::ships_and_troops(game, &in_the_way);
        // A fleet that takes troops off has not been beaten, and is stopped only by one with as many men.
        let escort = if seas::is_ship(game, unit) {
            vec![]
        } else {
            turn.present_at(Some(here), Theatre::Sea, |other| other == nation)
        };
        let is_blockaded =
            road.sea && !ships.is_empty() && game.men_in_all(&ships) >= game.men_in_all(&escort);
        troops.is_empty() && !is_blockaded && !self.came_from.contains(&road.to)
    }

    fn welcome(&self, game: &Game, place: PlaceId, nation: NationId) -> Welcome {
        match game
            .get(place, place::OWNER)
            .filter(|_| !game.is_sea(place))
        {
            None => Welcome::Unowned,
            Some(owner) if owner == nation => Welcome::Own,
            Some(owner) if self.has(game, owner, nation) => Welcome::Hostile,
            Some(owner) if game.are_allies(owner, nation) => Welcome::Allied,
            Some(_) => Welcome::Neutral,
        }
    }
}

/// Ships take only roads by sea. Troops take those only if their nation's ships have room for all of them.
fn can_take(turn: &Turn, unit: UnitId, here: PlaceId, road: &Road) -> bool {
    let game = &turn.game;
    if seas::is_ship(game, unit) || !road.sea {
        return seas::is_ship(game, unit) == road.sea;
    }
    let mut own = game.units_of_at(game.nation_of(unit), here);
    own.retain(|&row| turn.rules.campaign.can_move(game, row) && game.road_of(row).is_none());
    seas::men_without_room(game, &own) == 0
}
