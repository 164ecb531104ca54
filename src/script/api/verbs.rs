//! The verbs that change units, leaders and money, and keep the game consistent.

use rhai::Dynamic;

use super::Run::Change;
use super::{Answer, Args, Asked, Function, Stop, Thing, cells, value};
use crate::game::{Holder, LeaderId, NationId, RowId, TableId, TypeId, UnitId, Value, leader};
use crate::schema::{Decimal, LossUnit, Problem, number};
use crate::script::catalogue::Hook;
use crate::script::run::{Scene, side_of};
use crate::turn::{BattleId, Cause, Role};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "raise(nation, type, count?, place?)",
        "Adds a row of new units, free and ready, and gives it. Where units have no type, write \"\" for it.",
        Change(raise),
    ),
    Function::new(
        "move_to(units, place)",
        "Puts units in a place, however far.",
        Change(move_to),
    ),
    Function::new(
        "damage(units, men)",
        "Takes this many men from each unit, and gives the men lost in all.",
        Change(damage),
    ),
    Function::new(
        "destroy(units, count?)",
        "Ends units, or the first count of them, and gives how many.",
        Change(|scene, args| end(scene, args, "destroyed")),
    ),
    Function::new(
        "disband(units, count?)",
        "The same, with the Status disbanded.",
        Change(|scene, args| end(scene, args, "disbanded")),
    ),
    Function::new(
        "reveal(units)",
        "Shows covert units in this turn's reports.",
        Change(reveal),
    ),
    Function::new(
        "take(units, count)",
        "The first count of some units. A row that holds more is split.",
        Change(take),
    ),
    Function::new(
        "one_by_one(units)",
        "The same units with a row each, so that each can roll for itself.",
        Change(one_by_one),
    ),
    Function::new(
        "add_leader(name, nation, army?, abilities?)",
        "Adds a row to Leaders, and gives it.",
        Change(add_leader),
    ),
    Function::new(
        "earn(nation, amount, why?)",
        "Adds to a treasury.",
        Change(|scene, args| book(scene, args, Decimal::ONE)),
    ),
    Function::new(
        "spend(nation, amount, why?)",
        "Takes from a treasury, even into debt. But a special order that its nation cannot afford is rejected.",
        Change(|scene, args| book(scene, args, Decimal::NEGATIVE_ONE)),
    ),
    Function::new(
        "pay(from, to, amount, why?)",
        "One nation spends, and another earns.",
        Change(pay),
    ),
];

const MOST_IN_A_ROW: i64 = 1_000_000;
const MOST_MONEY: i64 = number::LARGEST / 1000;

fn raise(scene: &mut Scene, args: &Args) -> Answer {
    let nation = args.nation(scene, 0)?;
    let place = args.place(scene, 3)?;
    let has_no_type =
        args.text(1)?.is_empty() && scene.turn.game.declared.unit_types.trim().lines().count() < 2;
    let unit_type = if has_no_type {
        None
    } else {
        Some(args.row::<TypeId>(scene, 1, "a unit type")?)
    };
    let count = if args.values.len() > 2 {
        args.whole(2, 0, MOST_IN_A_ROW)?
    } else {
        1
    };
    if count == 0 {
        return Ok(value::blank());
    }
    let unit = scene.turn.game.raise(nation, unit_type, count, place);
    Ok(Thing::row(&scene.turn.game, unit))
}

fn move_to(scene: &mut Scene, args: &Args) -> Answer {
    let place = args.row(scene, 1, "a place")?;
    args.units(scene, 0)?
        .into_iter()
        .for_each(|unit| scene.turn.relocate(unit, place));
    Ok(Dynamic::UNIT)
}

fn damage(scene: &mut Scene, args: &Args) -> Answer {
    let men = number::whole(args.number(1)?);
    let lost = harm(scene, &args.units(scene, 0)?, |scene, unit| {
        scene.turn.wound(unit, men)
    });
    Ok(lost.into())
}

fn end(scene: &mut Scene, args: &Args, status: &str) -> Answer {
    let mut left = if args.values.len() > 1 {
        number::whole(args.number(1)?).max(0)
    } else {
        i64::MAX
    };
    let ended = harm(scene, &args.units(scene, 0)?, |scene, unit| {
        let ended = left.min(scene.turn.game.count(unit));
        scene.turn.game.end_units(unit, ended, status);
        left -= ended;
        ended
    });
    Ok(ended.into())
}

/// Harms each row, and adds up what that gives. In a battle's hooks, what its sides suffer counts as their losses.
fn harm(
    scene: &mut Scene,
    units: &[UnitId],
    mut harm: impl FnMut(&mut Scene, UnitId) -> i64,
) -> i64 {
    let size = |scene: &Scene, unit: UnitId| match scene.turn.game.declared.losses_in {
        LossUnit::Unit => scene.turn.game.count(unit),
        LossUnit::Man => scene.turn.game.men_in_all(&[unit]),
    };
    let mut total: i64 = 0;
    for &unit in units {
        let before = size(scene, unit);
        let side = side_with(scene, unit);
        total = total.saturating_add(harm(scene, unit));
        if let Some((battle, role)) = side {
            let nation = scene.turn.game.nation_of(unit);
            let lost = before - size(scene, unit);
            scene.turn.battle_mut(battle).add_losses(role, nation, lost);
            scene.occasion.is_resolved = true;
        }
    }
    total
}

/// The side of the hook's battle on which a row fights.
fn side_with(scene: &Scene, unit: UnitId) -> Option<(BattleId, Role)> {
    let turn = &scene.turn;
    let battle = scene.occasion.battle?;
    let role = side_of(turn, battle, Holder::Unit(unit))?;
    let is_part =
        || turn.game.marks(unit).row != unit && turn.survivors_of(battle, role).contains(&unit);
    (turn.battle(battle).side(role).units.contains(&unit) || is_part()).then_some((battle, role))
}

fn reveal(scene: &mut Scene, args: &Args) -> Answer {
    for unit in args.units(scene, 0)? {
        if scene.turn.game.is_hidden(unit) {
            scene.turn.game.reveal(unit);
            scene.note(unit.any(), "Covert", "hidden".into(), "revealed".into());
        }
    }
    Ok(Dynamic::UNIT)
}

fn take(scene: &mut Scene, args: &Args) -> Answer {
    let units = args.units(scene, 0)?;
    let count = number::whole(args.number(1)?);
    let taken = scene.turn.game.take(&units, count);
    scene.overlook_changes()?;
    Ok(Thing::rows(&scene.turn.game, taken))
}

fn one_by_one(scene: &mut Scene, args: &Args) -> Answer {
    let mut singles = vec![];
    for row in args.units(scene, 0)? {
        let mut next = Some(row);
        while let Some(unit) = next {
            singles.push(unit);
            next = scene.turn.game.split(unit, 1);
            scene.overlook_changes()?;
        }
    }
    Ok(Thing::rows(&scene.turn.game, singles))
}

fn add_leader(scene: &mut Scene, args: &Args) -> Answer {
    let name = args.name(0)?;
    let nation = args.nation(scene, 1)?;
    if scene.turn.game.find_punctuated::<LeaderId>(&name).is_some() {
        let problem = Problem::error(format!("a leader is called \"{name}\" already"));
        let help = Asked::of(args.at(0))
            .is_none()
            .then(|| "ask first, as in: if name !in leaders() { ... }".into());
        return Err(args.blame(0, Problem { help, ..problem }));
    }
    scene
        .shared
        .watch
        .charge(scene.turn.game.table(TableId::Leaders).len() / 100)?;
    let leader: LeaderId = scene
        .turn
        .game
        .add_row([Value::Text(name), Value::Nation(nation)]);
    for (index, slot) in [(2, leader::ARMY.slot), (3, leader::ABILITIES.slot)] {
        if let Some(given) = args.given(index) {
            let written = value::to_cell(given)
                .and_then(|typed| cells::write(scene, leader.any(), slot, typed));
            written.map_err(|problem| args.blame(index, problem))?;
        }
    }
    Ok(Thing::row(&scene.turn.game, leader))
}

fn book(scene: &mut Scene, args: &Args, sign: Decimal) -> Answer {
    let nation = args.nation(scene, 0)?;
    let amount = amount(args, 1)?;
    let why = args.why(scene, 2)?;
    transfer(scene, nation, sign * amount, &why)?;
    Ok(Dynamic::UNIT)
}

fn pay(scene: &mut Scene, args: &Args) -> Answer {
    let (from, to) = (args.nation(scene, 0)?, args.nation(scene, 1)?);
    let amount = amount(args, 2)?;
    let why = args.why(scene, 3)?;
    transfer(scene, from, -amount, &why)?;
    transfer(scene, to, amount, &why)?;
    Ok(Dynamic::UNIT)
}

/// A player's amount may not be below 0, or an order to pay would be one to take.
fn amount(args: &Args, index: usize) -> Answer<Decimal> {
    let amount = number::round(args.number(index)?, 10);
    if amount < Decimal::ZERO && Asked::of(args.at(index)).is_some()
        || amount.abs() > MOST_MONEY.into()
    {
        return Err(args.wrong(index, "an amount that can be paid"));
    }
    Ok(amount)
}

fn transfer(scene: &mut Scene, nation: NationId, amount: Decimal, why: &str) -> Answer<()> {
    let special = scene
        .occasion
        .order
        .as_ref()
        .filter(|_| scene.call.hook == Hook::CarryOut);
    if let Some(order) = special.filter(|order| order.nation == nation) {
        scene.turn.afford(order, -amount, why).map_err(Stop::Ends)?;
    }
    scene.shared.watch.charge(why.len() / 100)?;
    let cause = if why == scene.ability().name {
        Cause::Ability(scene.call.holder)
    } else {
        Cause::AbilityWithReason(scene.call.holder)
    };
    scene.turn.book_other(nation, amount, why, cause);
    Ok(())
}
