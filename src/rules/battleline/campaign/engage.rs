//! Bringing an attack into a place: who defends it, who gives way, and who takes it with no battle.

use foldhash::HashSet;

use super::declared::Numbers;
use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::turn::presence::Theatre;
use crate::turn::{BattleId, Clash, Ending, Order, Role, Turn, conquest, diplomacy, retreat, seas};

/// An attack that a script starts. No limit holds.
pub fn attack_by_script(rules: &Numbers, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
    if clash.units.is_empty() {
        clash.units = present(&turn.game, clash.nation, clash.place);
    }
    clash
        .units
        .retain(|&unit| turn.game.is_living(unit) && turn.game.nation_of(unit) != clash.target);
    if !clash.units.is_empty() {
        go_to_war(rules, turn, clash.nation, clash.target);
    }
    engage(rules, turn, clash)
}

/// Moves an `Attack` with no `Target` in, to take the place once it has beaten any enemy who is there.
pub fn claim(rules: &Numbers, turn: &mut Turn, order: &Order, units: &[UnitId]) -> Ending {
    let Some(place) = order.place else {
        return Ending::lapsed("with no map, there is no place to take");
    };
    let enemies = turn.enemies_at(place, order.nation, Theatre::Land);
    let enemy = enemies.first().map(|&unit| turn.game.nation_of(unit));
    let battle =
        enemy.and_then(|enemy| engage(rules, turn, Clash::of(order, enemy, units.to_vec())));
    match battle.map(|battle| turn.battle(battle)) {
        None => move_in(turn, units, Some(place)),
        Some(battle) if battle.winner == Some(Role::Attacker) => {}
        Some(_) => return Ending::done(format!("the enemy held {} against them", order.site)),
    }
    conquest::claim(turn, order.nation, place, units)
}

/// Moves the attackers in and has the battle fought. If nobody stands against them, they move in only to drive off
/// the routed or to take the place.
pub fn engage(rules: &Numbers, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
    let battle_rules = turn.battle_rules();
    let game = &turn.game;
    let (ships, troops) = seas::ships_and_troops(game, &clash.units);
    let is_at_sea = clash.place.is_some_and(|place| game.is_sea(place));
    let is_naval = !ships.is_empty() && (troops.is_empty() || is_at_sea);
    let theatre = if is_naval {
        Theatre::Sea
    } else {
        Theatre::Land
    };
    let is_bombardment = clash.is_bombardment();
    let mut defenders = defenders(rules, game, &clash);
    // Guns may fire between ship and shore, and on the routed.
    defenders.retain(|&unit| {
        Theatre::of(game, unit).is_some_and(|own| own == theatre || is_bombardment)
    });
    let routed: Vec<UnitId> = defenders
        .extract_if(.., |&mut unit| game.marks(unit).routed && !is_bombardment)
        .collect();
    let is_defended = !defenders.is_empty()
        || !is_naval && battle_rules.is_defended_without_units(game, clash.place, clash.target);
    let can_take = !is_naval && !is_bombardment && rules.winner_takes_the_place.is_on();
    let prize = conquest::place_held_by(game, clash.place, clash.target).filter(|_| can_take);
    let falls = prize.is_some() && rules.empty_places_fall.is_on();
    if clash.units.is_empty() || !is_defended && routed.is_empty() && !falls {
        return None;
    }

    let destination = clash.place.filter(|_| !is_bombardment);
    move_in(turn, &clash.units, destination);
    if !is_bombardment {
        clash.units = if is_naval { ships } else { troops };
    }
    let attackers = clash.units.clone();
    if !is_defended {
        let is_clear = retreat::drive_off_the_routed(turn, &routed, &attackers);
        if let Some(place) = prize.filter(|_| is_clear) {
            conquest::take_place(turn, clash.nation, place);
        }
        return None;
    }
    let battle = battle_rules.fight(turn, clash, defenders).ok()?;
    if turn.battle(battle).winner == Some(Role::Attacker) {
        retreat::drive_out(turn, &routed, &attackers);
    }
    Some(battle)
}

/// Has rows spend their attack, and go to `place` if they are not there.
fn move_in(turn: &mut Turn, units: &[UnitId], place: Option<PlaceId>) {
    for &unit in units {
        turn.game.mark(unit, |marks| marks.attacked = true);
        if let Some(to) = place.filter(|_| is_away(&turn.game, unit, place)) {
            step(turn, unit, to);
        }
    }
}

pub fn go_to_war(rules: &Numbers, turn: &mut Turn, nation: NationId, target: NationId) {
    if rules.attacks_start_wars.is_on() && nation != target {
        diplomacy::declare_war(turn, nation, target);
    }
}

/// The target's rows on the field, with those of its allies that are not among the attackers.
fn defenders(rules: &Numbers, game: &Game, clash: &Clash) -> Vec<UnitId> {
    let mut units = present(game, clash.target, clash.place);
    if rules.allies_defend.is_on() && clash.place.is_some() {
        let attackers: HashSet<NationId> = clash
            .units
            .iter()
            .map(|&unit| game.nation_of(unit))
            .collect();
        for unit in game.units_at(clash.place) {
            let nation = game.nation_of(unit);
            if game.are_allies(nation, clash.target) && !attackers.contains(&nation) {
                units.push(unit);
            }
        }
        game.sort_units(&mut units);
    }
    units
}

/// A nation's rows at a place, with those that have no place and so fight anywhere.
pub fn present(game: &Game, nation: NationId, place: Option<PlaceId>) -> Vec<UnitId> {
    let Some(place) = place else {
        return game.units_of(nation);
    };
    let mut units = [
        game.units_of_at(nation, place),
        game.units_of_at(nation, None),
    ]
    .concat();
    game.sort_units(&mut units);
    units
}

pub fn is_away(game: &Game, unit: UnitId, place: Option<PlaceId>) -> bool {
    game.place_of(unit)
        .zip(place)
        .is_some_and(|(here, there)| here != there)
}

pub fn step(turn: &mut Turn, unit: UnitId, to: PlaceId) {
    let from = turn.game.place_of(unit);
    turn.relocate(unit, to);
    turn.game.mark(unit, |marks| {
        marks.moved = true;
        marks.came_from = from;
    });
}
