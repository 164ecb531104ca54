//! Horse, foot and guns in line of battle, with the combat strength of Gathered In Their Masses.

mod aftermath;
mod arms;
mod battle;
mod declared;
mod morale;
mod orders;
mod side;
mod strength;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use foldhash::HashSet;

use self::declared::{DECLARED, Numbers, ground, kind};
use super::BuiltIn;
use crate::game::{Field, Game, PlaceId, TypeId, UnitId, unit};
use crate::schema::{Phase, Problem, Problems, RuleTable, name};
use crate::turn::{BattleId, Clash, Order, RuleSet, Turn, Verdict, shared_orders};

pub const BUILT_IN: BuiltIn = BuiltIn {
    declared: &DECLARED,
    build: |game| Arc::new(Battleline(Numbers::read(&game.rulebook))),
    sample: include_str!("../../../sheets/sources/battleline.txt"),
};

struct Battleline(Numbers);

impl RuleSet for Battleline {
    fn check(&self, game: &Game) -> Problems {
        let mut problems = check_units(&self.0, game);
        for place in game.all::<PlaceId>() {
            problems.extend(check_level(game, place, ground::DEFENCE, &self.0.defence));
            if game.get(place, ground::FORT) > 0 {
                problems.extend(check_level(game, place, ground::FORT, &self.0.forts));
            }
        }
        problems
    }

    fn play_orders(&self, turn: &mut Turn) {
        turn.play_phase(Phase::Prepare);
        turn.play_phase(Phase::Move);
        orders::play_fights(&self.0, turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.name.as_str() {
            "Move" => orders::march(&self.0, turn, order),
            "Defend" => orders::defend(turn, order),
            "Recruit" => orders::recruit(&self.0, turn, order),
            _ => shared_orders::carry_out(turn, order),
        }
    }

    fn battle(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        orders::attack_by_script(&self.0, turn, clash)
    }

    fn end(&self, turn: &mut Turn) {
        aftermath::tire_and_rest(&self.0, turn);
    }
}

/// Every living unit needs an arm and a number of men, from its own row or its type's.
fn check_units(rules: &Numbers, game: &Game) -> Problems {
    let mut problems = vec![];
    let mut seen: HashSet<TypeId> = HashSet::default();
    for row in game.all::<UnitId>().filter(|&row| game.is_living(row)) {
        let Some(unit_type) = game.type_of(row) else {
            if game.is_blank(row, unit::TYPE) {
                let problem =
                    Problem::error("this unit has no Type").help("write one, such as infantry");
                problems.push(game.point(problem, row, unit::TYPE));
            }
            continue;
        };
        let name = game.name(unit_type);
        if game.is_blank(row, unit::MEN) && game.full_strength(row) == 0 {
            let help =
                format!("write how many it has, or give {name} its Men in the Unit Types sheet");
            problems.push(game.point(
                Problem::error("this unit has no Men").help(help),
                row,
                unit::MEN,
            ));
        }
        if seen.insert(unit_type)
            && game.is_blank(unit_type, kind::ARM)
            && rules.arm_of(game, unit_type).is_none()
        {
            let problem =
                Problem::error(format!("the unit type \"{name}\" has no Arm")).help(format!(
                    "write {} in its Arm column",
                    name::join(rules.arms.names(), "or")
                ));
            problems.push(game.point(problem, unit_type, kind::ARM));
        }
    }
    problems
}

fn check_level(
    game: &Game,
    place: PlaceId,
    field: Field<PlaceId, i64>,
    table: &RuleTable,
) -> Option<Problem> {
    let level = game.get(place, field).to_string();
    table.get(&level).is_none().then(|| {
        let problem = Problem::error(format!("the {} table has no level {level}", table.name))
            .help(format!("write {}", name::join(table.names(), "or")));
        game.point(problem, place, field)
    })
}
