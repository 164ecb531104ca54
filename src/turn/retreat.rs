//! How units leave a battle: the way back that they take, and what becomes of those that have none.

use std::collections::BTreeMap;

use super::{Battle, BattleId, Role, Turn};
use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::schema::name;
use crate::schema::number::counted;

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
    /// Whether a row that routs with nowhere to go is lost.
    pub trapped_units_surrender: bool,
}

/// What becomes of a unit that does not stay in good order on the field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    FallsBack(PlaceId),
    RoutsTo(PlaceId),
    /// It has nowhere to go.
    Stays,
    RoutsInPlace,
    Surrenders,
    Destroyed,
}

/// The most IDs that a notice lists for one fate.
const MOST_NAMED: usize = 8;

/// The place from which a row came to a battle this turn, if it did.
pub fn way_back(game: &Game, unit: UnitId, battle: &Battle) -> Option<PlaceId> {
    game.marks(unit)
        .came_from
        .filter(|&from| Some(from) != battle.place)
}

/// Takes a row out of a battle, to `refuge` if it has one.
pub fn fall_back(turn: &mut Turn, unit: UnitId, refuge: Option<PlaceId>) {
    if let Some(refuge) = refuge {
        turn.shift(unit, refuge, true);
    }
    turn.game.mark(unit, |marks| marks.fell_back = true);
}

impl StepBack {
    /// Sends back those of both sides that must go, and tells the public and their nations.
    pub fn carry_out(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        // Both sides choose their way before anyone falls back.
        let refuges = Role::BOTH.map(|role| free_neighbour(&turn.game, turn.battle(battle), role));
        for role in Role::BOTH {
            let mut fates: Vec<(UnitId, Fate)> = vec![];
            for &(unit, nerve) in &survivors[role as usize] {
                let fight = turn.battle(battle);
                let is_beaten = fight.winner == Some(role.enemy());
                let refuge = way_back(&turn.game, unit, fight).or(refuges[role as usize]);
                let fate = self.fate(&turn.game, fight, (unit, nerve), is_beaten, refuge);
                fates.extend(fate.map(|fate| (unit, fate)));
            }
            tell_story(turn, battle, role, &fates);
            tell_players(turn, battle, &fates);
            for (unit, fate) in fates {
                match fate {
                    Fate::FallsBack(to) | Fate::RoutsTo(to) => fall_back(turn, unit, Some(to)),
                    Fate::Surrenders => turn.game.end_row(unit, "surrendered"),
                    Fate::Stays | Fate::RoutsInPlace | Fate::Destroyed => {}
                }
            }
        }
    }

    /// `None` for a row that stays in good order.
    fn fate(
        &self,
        game: &Game,
        battle: &Battle,
        (unit, nerve): (UnitId, Nerve),
        is_beaten: bool,
        refuge: Option<PlaceId>,
    ) -> Option<Fate> {
        if !game.is_living(unit) {
            return Some(Fate::Destroyed);
        }
        let routs = nerve == Nerve::Routs;
        // A unit with no place, or guns that fired from next door, have no field to leave.
        if battle.place.is_none() || game.place_of(unit) != battle.place {
            return routs.then_some(Fate::RoutsInPlace);
        }
        if nerve == Nerve::Stands && !(is_beaten && self.loser_falls_back) {
            return None;
        }
        Some(match (refuge, routs) {
            (Some(to), false) => Fate::FallsBack(to),
            (Some(to), true) => Fate::RoutsTo(to),
            (None, false) => Fate::Stays,
            (None, true) if self.trapped_units_surrender => Fate::Surrenders,
            (None, true) => Fate::RoutsInPlace,
        })
    }
}

/// The first neighbour of the field, by name, that holds no unit of the other side's nations.
fn free_neighbour(game: &Game, battle: &Battle, role: Role) -> Option<PlaceId> {
    let enemies = &battle.side(role.enemy()).parties;
    game.roads(battle.place?)
        .iter()
        .map(|road| road.to)
        .filter(|&to| {
            enemies
                .iter()
                .all(|enemy| game.units_of_at(enemy.nation, to).is_empty())
        })
        .min_by_key(|&to| name::alphabetical(game.name(to)))
}

/// Tells the public what became of the units that it could see.
fn tell_story(turn: &mut Turn, battle: BattleId, role: Role, fates: &[(UnitId, Fate)]) {
    let game = &turn.game;
    let seen = fates.iter().filter(|&&(unit, _)| !game.is_hidden(unit));
    let mut counts: BTreeMap<Fate, i64> = BTreeMap::new();
    seen.for_each(|&(unit, fate)| *counts.entry(fate).or_default() += game.count(unit).max(1));
    let told = counts
        .into_iter()
        .map(|(fate, count)| fate.told(game, &counted(count, "unit"), count));
    let told = name::join(told, "and");
    if !told.is_empty() {
        turn.battle_mut(battle)
            .story
            .push(format!("Of the {}s, {told}.", role.name()));
    }
}

/// Tells each nation what became of its own units.
fn tell_players(turn: &mut Turn, battle: BattleId, fates: &[(UnitId, Fate)]) {
    let mut groups: BTreeMap<(NationId, Fate), Vec<UnitId>> = BTreeMap::new();
    for &(unit, fate) in fates {
        groups
            .entry((turn.game.nation_of(unit), fate))
            .or_default()
            .push(unit);
    }
    for ((nation, fate), units) in groups {
        let game = &turn.game;
        let site = &turn.battle(battle).site;
        let mut names: Vec<String> = units
            .iter()
            .take(MOST_NAMED)
            .map(|&unit| game.name(unit).into())
            .collect();
        if units.len() > MOST_NAMED {
            names.push(format!("{} more", units.len() - MOST_NAMED));
        }
        let at = if site.is_empty() {
            "In battle".into()
        } else {
            format!("At {site}")
        };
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
            Self::RoutsInPlace => format!("{who} routed"),
            Self::Surrenders => format!("{who} surrendered with nowhere to flee"),
            Self::Destroyed => format!(
                "{who} {} destroyed",
                if how_many == 1 { "was" } else { "were" }
            ),
        }
    }
}
