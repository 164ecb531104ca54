//! What a battle and a turn leave behind: units fall back, learn, tire and rest, and places change hands.

use std::collections::BTreeMap;

use super::battle::Field;
use super::declared::{MOST_POINTS, Numbers, troops};
use super::morale::{self, Nerve};
use crate::game::{self, Game, NationId, PlaceId, UnitId, place};
use crate::schema::number::counted;
use crate::schema::{Decimal, Text, name};
use crate::turn::{About, Amount, Figure, Role, Turn};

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

/// Everything that follows the fighting.
pub fn settle(field: &Field, turn: &mut Turn) {
    // Both sides choose their way before anyone falls back.
    let refuges = Role::BOTH.map(|role| refuge(field, turn, role));
    for (role, refuge) in Role::BOTH.into_iter().zip(refuges) {
        let mut fates: Vec<(UnitId, Fate)> = vec![];
        for fighter in &field.army(role).fighters {
            if !turn.game.is_living(fighter.unit) {
                fates.push((fighter.unit, Fate::Destroyed));
                continue;
            }
            for (unit, nerve) in morale::check(field, turn, role, fighter) {
                leave_marks(field, turn, role, unit, nerve);
                fates.extend(fate(field, turn, role, unit, nerve, refuge).map(|fate| (unit, fate)));
            }
        }
        tell_story(field, turn, role, &fates);
        tell_players(field, turn, &fates);
        for (unit, fate) in fates {
            match fate {
                Fate::FallsBack(to) | Fate::RoutsTo(to) => {
                    turn.relocate(unit, to);
                    turn.game.mark(unit, |marks| marks.fell_back = true);
                }
                Fate::Surrenders => turn.game.end_row(unit, "surrendered"),
                Fate::Stays | Fate::RoutsInPlace | Fate::Destroyed => {}
            }
        }
    }
    take_place(field, turn);
}

/// The first neighbour of the field, by name, that holds no unit of the other side's nations.
fn refuge(field: &Field, turn: &Turn, role: Role) -> Option<PlaceId> {
    let game = &turn.game;
    let enemies = &turn.battle(field.id).side(role.enemy()).parties;
    let is_free = |&to: &PlaceId| {
        enemies
            .iter()
            .all(|enemy| game.units_of_at(enemy.nation, to).is_empty())
    };
    let neighbours = game.roads(field.place?).iter().map(|road| road.to);
    neighbours
        .filter(is_free)
        .min_by_key(|&to| alphabetical(game.name(to)))
}

/// Word by word, whatever the case and accents, so that San Luis comes before Sanabria.
fn alphabetical(place: &str) -> Vec<Text> {
    place.split_whitespace().map(name::key).collect()
}

fn fate(
    field: &Field,
    turn: &Turn,
    role: Role,
    unit: UnitId,
    nerve: Nerve,
    refuge: Option<PlaceId>,
) -> Option<Fate> {
    let rules = field.rules;
    let game = &turn.game;
    let routs = nerve == Nerve::Routs;
    let is_beaten =
        turn.battle(field.id).winner == Some(role.enemy()) && rules.loser_falls_back.is_on();
    // A unit with no place, or guns that fired from next door, have no field to leave.
    if game
        .place_of(unit)
        .is_none_or(|here| Some(here) != field.place)
    {
        return routs.then_some(Fate::RoutsInPlace);
    }
    let way_back = game
        .marks(unit)
        .came_from
        .filter(|&from| Some(from) != field.place)
        .or(refuge);
    (is_beaten || nerve != Nerve::Stands).then(|| match (way_back, routs) {
        (Some(to), false) => Fate::FallsBack(to),
        (Some(to), true) => Fate::RoutsTo(to),
        (None, false) => Fate::Stays,
        (None, true) if rules.trapped_units_surrender.is_on() => Fate::Surrenders,
        (None, true) => Fate::RoutsInPlace,
    })
}

/// The experience, fatigue and morale that a unit carries away.
fn leave_marks(field: &Field, turn: &mut Turn, role: Role, unit: UnitId, nerve: Nerve) {
    let rules = field.rules;
    let about = turn.about_unit(field.id, role, unit).in_phase("afterwards");
    gain(
        turn,
        &about,
        unit,
        "experience",
        troops::EXPERIENCE,
        Amount::of(&rules.battle_experience, "battle"),
    );
    gain(
        turn,
        &about,
        unit,
        "fatigue",
        troops::FATIGUE,
        Amount::of(&rules.battle_fatigue, "battle"),
    );

    let mut morale = Figure::of(
        "morale",
        Amount::new(turn.game.get(unit, troops::MORALE), "before"),
    );
    match turn.battle(field.id).winner {
        Some(winner) if winner == role => morale.add(Amount::of(&rules.victory_morale, "victory")),
        Some(_) => morale.add(Amount::of(&rules.defeat_morale, "defeat")),
        None => &mut morale,
    };
    if nerve == Nerve::Routs {
        morale.add(Amount::of(&rules.rout_morale, "rout"));
    }
    let morale = turn.work_then(morale, &about, |morale| {
        morale
            .at_least(Amount::of(&rules.lowest_morale, ""))
            .at_most(Amount::of(&rules.highest_morale, ""));
    });
    turn.game.set(unit, troops::MORALE, morale);
}

/// Adds to a unit's Experience or Fatigue.
fn gain(
    turn: &mut Turn,
    about: &About,
    unit: UnitId,
    name: &'static str,
    column: game::Field<UnitId, Decimal>,
    change: Amount,
) {
    let before = turn.game.get(unit, column);
    let mut figure = Figure::of(name, Amount::new(before, "before"));
    figure.add(change);
    let after = turn.work_then(figure, about, |figure| {
        figure.at_least(0).at_most(MOST_POINTS);
    });
    if after != before {
        turn.game.set(unit, column, after);
    }
}

fn take_place(field: &Field, turn: &mut Turn) {
    let battle = turn.battle(field.id);
    let [attacker, target] = Role::BOTH.map(|role| battle.side(role).nation());
    let is_taken = battle.winner == Some(Role::Attacker)
        && !field.is_bombardment
        && field.rules.winner_takes_the_place.is_on();
    if let Some(place) = field
        .place
        .filter(|&at| is_taken && turn.game.get(at, place::OWNER) == Some(target))
    {
        turn.game.set(place, place::OWNER, Some(attacker));
        let line = format!(
            "{} passed to {}.",
            turn.game.name(place),
            turn.game.name(attacker)
        );
        turn.battle_mut(field.id).story.push(line);
    }
}

/// Tells the public what became of the units that it could see.
fn tell_story(field: &Field, turn: &mut Turn, role: Role, fates: &[(UnitId, Fate)]) {
    let game = &turn.game;
    let seen = fates.iter().filter(|&&(unit, _)| !game.is_hidden(unit));
    let mut counts: BTreeMap<Fate, i64> = BTreeMap::new();
    seen.for_each(|&(unit, fate)| *counts.entry(fate).or_default() += game.count(unit).max(1));
    let told = counts
        .into_iter()
        .map(|(fate, count)| fate.told(game, &counted(count, "unit"), count));
    let told = name::join(told, "and");
    if !told.is_empty() {
        turn.battle_mut(field.id)
            .story
            .push(format!("Of the {}s, {told}.", role.name()));
    }
}

/// Tells each nation what became of its own units.
fn tell_players(field: &Field, turn: &mut Turn, fates: &[(UnitId, Fate)]) {
    let mut groups: BTreeMap<(NationId, Fate), Vec<UnitId>> = BTreeMap::new();
    for &(unit, fate) in fates {
        groups
            .entry((turn.game.nation_of(unit), fate))
            .or_default()
            .push(unit);
    }
    for ((nation, fate), units) in groups {
        let game = &turn.game;
        let site = &turn.battle(field.id).site;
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

/// At the turn's end a move tires a unit, and a turn with neither move nor battle rests it.
pub fn tire_and_rest(rules: &Numbers, turn: &mut Turn) {
    for unit in turn.game.all::<UnitId>() {
        let game = &turn.game;
        let marks = turn.game.marks(unit);
        let (phase, change) = match (marks.moved, marks.fought) {
            _ if !game.is_living(unit) => continue,
            (true, _) => ("march", Amount::of(&rules.march_fatigue, "march")),
            (false, false) if !game.get(unit, troops::FATIGUE).is_zero() => {
                ("rest", Amount::from(&rules.rest).map(|rest| -rest))
            }
            (false, _) => continue,
        };
        let about = About::unit(game, unit).in_phase(phase);
        gain(turn, &about, unit, "fatigue", troops::FATIGUE, change);
    }
}
