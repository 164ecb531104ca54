//! The battle of `battleline`: a firing phase and a melee, with the combat strength of Gathered In Their Masses.

mod aftermath;
mod arms;
mod cells;
mod declared;
mod field;
mod morale;
mod plan;
mod side;
mod strength;

use foldhash::HashSet;

pub use self::declared::PART;
use self::declared::{BattleOrder, Numbers, ground, kind};
use crate::game::{BattleField, Game, PlaceId, TypeId, UnitId, unit, unit_type};
use crate::schema::{Problem, Problems, RuleTable, name};
use crate::turn::{BattleId, BattleRules, Clash, Ending, Order, Turn, Verdict};

/// The battle, built for one game.
struct BattlelineBattle(Numbers);

impl BattleRules for BattlelineBattle {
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

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Option<Verdict> {
        match order.kind()? {
            BattleOrder::Defend => Some(plan::defend(turn, order)),
        }
    }

    /// The next turn could not be played with a unit that has no men or no arm.
    fn check_recruits(&self, turn: &Turn, order: &Order) -> Result<(), Ending> {
        let game = &turn.game;
        let kind = order.needed_target::<TypeId>()?;
        turn.price(kind)?;
        if game.get(kind, unit_type::MEN).unwrap_or_default() == 0
            || self.0.arm_of(game, kind).is_none()
        {
            let why = format!(
                "the GM must give {} its Men and its Arm before it can be raised",
                game.name(kind)
            );
            return Err(Ending::rejected("Target", why));
        }
        Ok(())
    }

    fn can_bombard(&self, game: &Game, unit: UnitId) -> bool {
        self.0.gunners(game, unit) > 0
    }

    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        Ok(field::fight(&self.0, turn, clash, defenders))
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
    field: BattleField<PlaceId, i64>,
    table: &RuleTable,
) -> Option<Problem> {
    let level = game.get(place, field).to_string();
    table.get(&level).is_none().then(|| {
        let problem = Problem::error(format!("the {} table has no level {level}", table.name))
            .help(format!("write {}", name::join(table.names(), "or")));
        game.point(problem, place, field)
    })
}
