//! How units leave a battle: the way back that they take, and what becomes of those that have none.

mod passengers;
mod ways_out;

use std::collections::BTreeMap;

use foldhash::HashMap;

pub use self::passengers::sink_with_their_ships;
use self::ways_out::Pursuit;
pub use self::ways_out::way_out;
use super::presence::{Theatre, is_friendly_ground};
use super::{Battle, BattleId, Role, Turn, seas};
use crate::game::{Game, NationId, OwnMark, PlaceId, UnitId};
use crate::schema::number::counted;
use crate::schema::{Decimal, name};

/// The house rule by which the beaten fight no more in that turn.
pub const ROUTED_STAY_OUT: &str = "routed stay out";

/// The row fell back this turn, and had somewhere to go.
pub const DRIVEN_OFF: OwnMark = OwnMark("driven off");

/// How a row comes out of a battle, whoever has won it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nerve {
    Stands,
    Retreats,
    Routs,
}

/// For each side, the rows that it has after a battle, each with its nerve. Some may have been destroyed.
pub type Nerves = [Vec<(UnitId, Nerve)>; 2];

/// A retreat by one step, for a campaign in which units move from a place to its neighbours.
pub struct StepBack {
    /// Whether all of the beaten side must go, whatever its nerve.
    pub loser_falls_back: bool,
    /// Whether a row that is beaten with nowhere to go is lost.
    pub trapped_units_surrender: bool,
    /// Whether the attackers must go after a draw.
    pub attacker_leaves_a_draw: bool,
}

/// What becomes of a unit that does not stay in good order on the field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    FallsBack(PlaceId),
    RoutsTo(PlaceId),
    /// It has nowhere to go.
    Stays,
    /// It is within its own side's walls.
    Shelters,
    RoutsInPlace,
    Surrenders,
    Destroyed,
}

/// The most IDs that a notice lists for one fate.
const MOST_NAMED: usize = 8;

/// The place from which a row came to a battle overland this turn, if it did.
pub fn way_back(game: &Game, unit: UnitId, battle: &Battle) -> Option<PlaceId> {
    let from = game.marks(unit).came_from?;
    let is_by_sea = battle
        .place
        .is_some_and(|field| seas::lies_between(game, from, field));
    (Some(from) != battle.place && !is_by_sea).then_some(from)
}

/// Takes a row out of a battle, to `refuge` if it has one. Troops that go by sea take their nation's ships.
pub fn fall_back(turn: &mut Turn, unit: UnitId, refuge: Option<PlaceId>) {
    let game = &turn.game;
    if let Some((here, refuge)) = game.place_of(unit).zip(refuge)
        && seas::lies_between(game, here, refuge)
        && !seas::is_ship(game, unit)
    {
        let nation = game.nation_of(unit);
        for ship in turn.present_at(Some(here), Theatre::Sea, |other| other == nation) {
            turn.withdraw_to(ship, Some(refuge));
        }
    }
    turn.withdraw_to(unit, refuge);
}

/// Whether those who leave a battle go one step and never through the enemy. On a road or at sea they always do.
pub fn keeps_clear_of_the_enemy(game: &Game, battle: &Battle) -> bool {
    game.follows("one step back") || battle.place != battle.place_at_stake()
}

/// Marks the rows that have been beaten or have routed, where the house rule keeps those out of later battles.
pub fn note_the_routed(turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
    if !turn.game.follows(ROUTED_STAY_OUT) {
        return;
    }
    let campaign = turn.campaign();
    for role in Role::BOTH {
        let is_beaten = turn.battle(battle).winner == Some(role.enemy());
        for &(unit, nerve) in &survivors[role as usize] {
            if (is_beaten || nerve == Nerve::Routs) && campaign.can_move(&turn.game, unit) {
                turn.game.mark(unit, |marks| marks.routed = true);
            }
        }
    }
}

/// Has routed rows of one place give way to `pursuers` with no battle, and says whether they did. Those that have
/// no way out surrender, unless they are far the stronger.
pub fn drive_off_the_routed(turn: &mut Turn, routed: &[UnitId], pursuers: &[UnitId]) -> bool {
    let game = &turn.game;
    let mut fates = ways_out_of_a_place(turn, routed, pursuers);
    let mut trapped = vec![];
    for &(unit, fate) in &fates {
        trapped.extend((fate == Fate::Surrenders).then_some(unit));
    }
    let men = Decimal::from(game.men_in_all(&trapped));
    let holds = men > Decimal::ZERO && {
        let odds = game.rulebook.rule("surrender odds").number();
        men > odds.saturating_mul(game.men_in_all(pursuers).into())
    };
    if holds {
        fates.retain(|&(_, fate)| fate != Fate::Surrenders);
    }
    give_way(turn, fates);
    !holds
}

/// Has rows leave a place that has been lost, such as ships in a fallen port, or else surrender.
pub fn drive_out(turn: &mut Turn, ships: &[UnitId], pursuers: &[UnitId]) {
    let fates = ways_out_of_a_place(turn, ships, pursuers);
    give_way(turn, fates);
}

fn ways_out_of_a_place(turn: &Turn, units: &[UnitId], pursuers: &[UnitId]) -> Vec<(UnitId, Fate)> {
    let pursuit = Pursuit::by(&turn.game, pursuers);
    let mut fates = vec![];
    for &unit in units
        .iter()
        .filter(|&&unit| turn.game.place_of(unit).is_some())
    {
        let refuge = pursuit.way_out(turn, unit);
        fates.push((unit, refuge.map_or(Fate::Surrenders, Fate::FallsBack)));
    }
    fates
}

/// Has rows of one place meet their fates outside any battle, and tells the public and their nations.
fn give_way(turn: &mut Turn, fates: Vec<(UnitId, Fate)>) {
    let game = &turn.game;
    let units: Vec<UnitId> = fates.iter().map(|&(unit, _)| unit).collect();
    let Some(place) = units.first().and_then(|&unit| game.place_of(unit)) else {
        return;
    };
    let at = format!("At {}", game.name(place));
    let fleets = passengers::laden_fleets(game, &units);
    if let Some(told) = tell_of_the_seen(game, &fates) {
        let seen = units.iter().filter(|&&unit| !game.is_hidden(unit));
        let mut nations: Vec<&str> = seen.map(|&unit| game.name(game.nation_of(unit))).collect();
        nations.dedup();
        let nations = name::join(nations, "and");
        turn.news(format!("{at}, {nations} could make no stand: {told}."));
    }
    tell_players(turn, &at, &fates);
    meet_fates(turn, fates);
    for fleet in fleets {
        fleet.follow_the_ships(turn);
    }
}

impl StepBack {
    pub const OF_ALL_THE_BEATEN: Self = Self {
        loser_falls_back: true,
        trapped_units_surrender: true,
        attacker_leaves_a_draw: true,
    };

    /// Sends back those of both sides that must go, and tells the public and their nations.
    pub fn carry_out(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        // Both sides choose their way before anyone falls back.
        let fates = Role::BOTH
            .map(|role| self.fates(turn, turn.battle(battle), role, &survivors[role as usize]));
        let at = match turn.battle(battle) {
            fight if fight.site.is_empty() => "In battle".to_owned(),
            fight if fight.road.is_some() => format!("Near {}", fight.site),
            fight => format!("At {}", fight.site),
        };
        for (role, fates) in Role::BOTH.into_iter().zip(fates) {
            if let Some(told) = tell_of_the_seen(&turn.game, &fates) {
                let told = format!("Of the {}s, {told}.", role.name());
                turn.battle_mut(battle).story.push(told);
            }
            tell_players(turn, &at, &fates);
            meet_fates(turn, fates);
        }
    }

    /// The rows of a side that do not stay in good order, each with its fate.
    fn fates(
        &self,
        turn: &Turn,
        battle: &Battle,
        role: Role,
        survivors: &[(UnitId, Nerve)],
    ) -> Vec<(UnitId, Fate)> {
        let game = &turn.game;
        let keeps_clear = keeps_clear_of_the_enemy(game, battle);
        let is_beaten = battle.winner == Some(role.enemy());
        let all_leave = match battle.winner {
            Some(_) => is_beaten && self.loser_falls_back,
            // Nobody holds a road.
            None => {
                self.attacker_leaves_a_draw && (role == Role::Attacker || battle.road.is_some())
            }
        };
        let can_move = |unit| turn.rules.campaign.can_move(game, unit);
        let has_a_fort = survivors
            .iter()
            .any(|&(unit, _)| game.is_living(unit) && !can_move(unit));
        let mut refuges: HashMap<(NationId, Option<PlaceId>), Option<PlaceId>> = HashMap::default();
        let mut fates = vec![];
        for &(unit, nerve) in survivors {
            let routs = nerve == Nerve::Routs;
            let fate = if !game.is_living(unit) {
                Some(Fate::Destroyed)
            } else if battle.place.is_none()
                || battle.road.is_none() && game.place_of(unit) != battle.place
            {
                // A unit with no place, or guns that fired from next door, have no field to leave.
                routs.then_some(Fate::RoutsInPlace)
            } else if nerve == Nerve::Stands && !all_leave || !can_move(unit) {
                None
            } else if keeps_clear && role == Role::Attacker && has_sallied(game, unit, battle) {
                Some(Fate::Shelters)
            } else {
                let way = (game.nation_of(unit), game.marks(unit).came_from);
                let refuge = *refuges.entry(way).or_insert_with(|| {
                    if keeps_clear {
                        way_out(turn, unit, battle)
                    } else {
                        way_back(game, unit, battle).or(free_neighbour(game, battle, role))
                    }
                });
                let is_lost = self.trapped_units_surrender && (routs || keeps_clear && is_beaten);
                Some(match (refuge, routs) {
                    (Some(to), false) => Fate::FallsBack(to),
                    (Some(to), true) => Fate::RoutsTo(to),
                    (None, _) if has_a_fort => Fate::Shelters,
                    (None, _) if is_lost => Fate::Surrenders,
                    (None, false) => Fate::Stays,
                    (None, true) => Fate::RoutsInPlace,
                })
            };
            fates.extend(fate.map(|fate| (unit, fate)));
        }
        fates
    }
}

/// Whether a row has attacked out of a place that its own side holds.
fn has_sallied(game: &Game, unit: UnitId, battle: &Battle) -> bool {
    let is_at_home = |place| is_friendly_ground(game, place, game.nation_of(unit));
    game.marks(unit).came_from.is_none()
        && battle.place.is_some_and(is_at_home)
        && battle.road.is_none()
}

fn meet_fates(turn: &mut Turn, fates: Vec<(UnitId, Fate)>) {
    for (unit, fate) in fates {
        match fate {
            Fate::FallsBack(to) | Fate::RoutsTo(to) => fall_back(turn, unit, Some(to)),
            Fate::Surrenders => turn.game.end_row(unit, "surrendered"),
            Fate::Stays | Fate::Shelters | Fate::RoutsInPlace | Fate::Destroyed => {}
        }
    }
}

/// The first neighbour of the field, by name, that holds no unit of the other side's nations.
fn free_neighbour(game: &Game, battle: &Battle, role: Role) -> Option<PlaceId> {
    let enemies = &battle.side(role.enemy()).parties;
    game.roads(battle.place?)
        .iter()
        .filter(|road| !road.sea)
        .map(|road| road.to)
        .filter(|&to| {
            enemies
                .iter()
                .all(|enemy| game.units_of_at(enemy.nation, to).is_empty())
        })
        .min_by_key(|&to| name::alphabetical(game.name(to)))
}

/// What the public is told of the units that it could see, if there are any.
fn tell_of_the_seen(game: &Game, fates: &[(UnitId, Fate)]) -> Option<String> {
    let seen = fates.iter().filter(|&&(unit, _)| !game.is_hidden(unit));
    let mut counts: BTreeMap<Fate, i64> = BTreeMap::new();
    seen.for_each(|&(unit, fate)| *counts.entry(fate).or_default() += game.count(unit).max(1));
    let told = counts
        .into_iter()
        .map(|(fate, count)| fate.told(game, &counted(count, "unit"), count));
    Some(name::join(told, "and")).filter(|told| !told.is_empty())
}

/// Tells each nation what became of its own units. `at` begins the sentence, and says where.
fn tell_players(turn: &mut Turn, at: &str, fates: &[(UnitId, Fate)]) {
    let mut groups: BTreeMap<(NationId, Fate), Vec<UnitId>> = BTreeMap::new();
    for &(unit, fate) in fates {
        groups
            .entry((turn.game.nation_of(unit), fate))
            .or_default()
            .push(unit);
    }
    for ((nation, fate), units) in groups {
        let game = &turn.game;
        let mut names: Vec<String> = units
            .iter()
            .take(MOST_NAMED)
            .map(|&unit| game.name(unit).into())
            .collect();
        if units.len() > MOST_NAMED {
            names.push(format!("{} more", units.len() - MOST_NAMED));
        }

        let notice = format!(
            "{at}, {}.",
            fate.told(game, &name::join(names, "and"), units.len() as i64)
        );
        turn.tell(nation, notice);
    }
}

impl Fate {
    fn told(self, game: &Game, who: &str, how_many: i64) -> String {
        match self {
            Self::FallsBack(to) => format!("{who} fell back to {}", game.name(to)),
            Self::RoutsTo(to) => format!("{who} fled in rout to {}", game.name(to)),
            Self::Stays => format!("{who} had nowhere to fall back to"),
            Self::Shelters => format!("{who} took shelter in the place"),
            Self::RoutsInPlace => format!("{who} routed"),
            Self::Surrenders => format!("{who} surrendered with nowhere to flee"),
            Self::Destroyed => format!(
                "{who} {} destroyed",
                if how_many == 1 { "was" } else { "were" }
            ),
        }
    }
}
