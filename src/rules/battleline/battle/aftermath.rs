//! What a battle and a turn leave behind: units lose heart, learn, tire and rest.

use super::declared::{MOST_POINTS, Numbers, troops};
use super::field::Battlefield;
use super::morale;
use crate::game::{BattleField, UnitId};
use crate::schema::Decimal;
use crate::turn::retreat::Nerve;
use crate::turn::{About, Amount, Figure, Role, Turn};

/// Checks the morale of a side after the fighting, and gives each of its rows with its nerve.
pub fn take_stock(field: &Battlefield, turn: &mut Turn, role: Role) -> Vec<(UnitId, Nerve)> {
    let mut rows = vec![];
    for fighter in &field.army(role).fighters {
        if !turn.game.is_living(fighter.unit) {
            rows.push((fighter.unit, Nerve::Stands));
            continue;
        }
        for (unit, nerve) in morale::check(field, turn, role, fighter) {
            leave_marks(field, turn, role, unit, nerve);
            rows.push((unit, nerve));
        }
    }
    rows
}

/// The experience, fatigue and morale that a unit carries away.
fn leave_marks(field: &Battlefield, turn: &mut Turn, role: Role, unit: UnitId, nerve: Nerve) {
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
    column: BattleField<UnitId, Decimal>,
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

/// At the turn's end a move tires a unit, and a turn with neither move nor battle rests it.
pub fn tire_and_rest(rules: &Numbers, turn: &mut Turn) {
    for unit in turn.game.all::<UnitId>() {
        let game = &turn.game;
        let marks = turn.game.marks(unit);
        let (phase, change) = match (marks.has_marched(), marks.fought) {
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
