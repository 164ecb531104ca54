//! The battle of `regiments`: each unit rolls a d10, round by round, until a side breaks.

mod declared;
mod fight;
mod fire;
mod fortune;
mod hits;
mod losses;
mod walls;

pub use self::declared::PART;
use self::declared::{BattleOrder, ENTRENCHED, Numbers, place, unit, unit_type};
use super::troops::{self, TroopColumns, Troops};
use crate::game::{AnyField, Game, NationId, PlaceId, TypeId, UnitId};
use crate::schema::{Problem, Problems};
use crate::turn::{Amount, BattleId, BattleRules, Clash, Ending, Order, Turn, Verdict};

/// A game that borrows this battle may have types with no `Combat`, and every battle would then be a draw.
fn lack_of_combat(game: &Game) -> Option<Problem> {
    let mut types = game.all::<TypeId>().peekable();
    let first = *types.peek()?;
    let warning = Problem::warning("no unit type has a Combat, so no unit rolls in a battle")
        .help("give Unit Types a column Combat, which the battle of regiments adds to each d10");
    types
        .all(|kind| game.is_blank(kind, unit_type::COMBAT))
        .then(|| game.point(warning, first, unit_type::COMBAT))
}

/// The battle, built for one game.
struct RegimentsBattle {
    rules: Numbers,
    troops: Troops<Prowess>,
}

/// What a type is worth in battle.
struct Prowess {
    combat: Amount,
    walls: Amount,
}

impl RegimentsBattle {
    fn new(game: &Game) -> Self {
        let declared = game.declared;
        let columns = TroopColumns {
            class: unit_type::CLASS.under(declared),
            arm: unit_type::ARM.under(declared),
            capacity: unit_type::CAPACITY.under(declared),
            trains_as: unit_type::TRAINS_AS.under(declared),
            ready: unit::READY.under(declared),
        };
        let troops = Troops::read(game, &columns, |kind, _| Prowess {
            combat: troops::amount(game, kind, unit_type::COMBAT.under(declared)),
            walls: troops::amount(game, kind, unit_type::WALLS.under(declared)),
        });
        Self {
            rules: Numbers::read(&game.rulebook),
            troops,
        }
    }
}

impl BattleRules for RegimentsBattle {
    fn check(&self, game: &Game) -> Problems {
        let mut problems = self.troops.check(game);
        problems.extend(lack_of_combat(game));
        // Under a campaign with no built-in types, the GM need make one for the militia only if there is a city.
        let has_cities = game
            .all::<PlaceId>()
            .any(|at| !game.is_blank(at, place::CITY));
        let needs_militia = has_cities || !game.declared.unit_types.is_empty();
        if needs_militia && let Err(problem) = game.named::<TypeId>(self.rules.free_militia.text())
        {
            problems.push(problem.at(&self.rules.free_militia.source));
        }
        problems
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Option<Verdict> {
        match order.kind()? {
            BattleOrder::Defend => Some(defend(turn, order)),
        }
    }

    fn is_defended_without_units(
        &self,
        game: &Game,
        place: Option<PlaceId>,
        target: NationId,
    ) -> bool {
        self.free_militia(game, place, target) > 0
    }

    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        let battle = turn.open_battle(clash, defenders);
        if !turn.resolve_by_script(battle) {
            self.fight_phases(turn, battle);
        }
        let mut survivors = turn.steady_survivors(battle);
        self.take_guns(turn, battle, &mut survivors);
        turn.leave_field(battle, &survivors);
        turn.close_battle(battle);
        Ok(battle)
    }
}

fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    if !order.has(ENTRENCHED.name) {
        return Ok(Ending::done("units always defend where they stand"));
    }
    turn.remember(order);
    Ok(Ending::done(
        "entrenched for this turn, unless you march there in it",
    ))
}
