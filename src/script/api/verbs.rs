//! The verbs that change units, leaders and money, and keep the game consistent.

use rhai::Dynamic;

use super::args::Args;
use super::cells;
use super::function::Action::Changes;
use super::function::Function;
use crate::game::{
    Game, Holder, LeaderId, NationId, RowId, TableId, TypeId, UnitId, Value, leader,
};
use crate::schema::{Decimal, LossUnit, Problem, number};
use crate::script::context::HookContext;
use crate::script::reach::side_of;
use crate::script::stop::{Answer, Stop};
use crate::script::value::{self, Handle};
use crate::turn::{BattleId, Cause, Role};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "raise(nation, type, count?, place?)",
        "Adds a row of new units, free and ready, and gives it. Where units have no type, write \"\" for it.",
        Changes(raise),
    ),
    Function::new(
        "move_to(units, place)",
        "Puts units in a place, however far.",
        Changes(move_to),
    ),
    Function::new(
        "damage(units, men)",
        "Takes this many men from each unit, and gives the men lost in all.",
        Changes(damage),
    ),
    Function::new(
        "destroy(units, count?)",
        "Ends units, or the first count of them, and gives how many.",
        Changes(|context, args| end(context, args, "destroyed")),
    ),
    Function::new(
        "disband(units, count?)",
        "The same, with the Status disbanded.",
        Changes(|context, args| end(context, args, "disbanded")),
    ),
    Function::new(
        "reveal(units)",
        "Shows covert units in this turn's reports.",
        Changes(reveal),
    ),
    Function::new(
        "take(units, count)",
        "The first count of some units. A row that holds more is split.",
        Changes(take),
    ),
    Function::new(
        "one_by_one(units)",
        "The same units with a row each, so that each can roll for itself.",
        Changes(one_by_one),
    ),
    Function::new(
        "add_leader(name, nation, army?, abilities?)",
        "Adds a row to Leaders, and gives it.",
        Changes(add_leader),
    ),
    Function::new(
        "earn(nation, amount, why?)",
        "Adds to a treasury.",
        Changes(|context, args| book(context, args, Decimal::ONE)),
    ),
    Function::new(
        "spend(nation, amount, why?)",
        "Takes from a treasury, even into debt. But a special order that its nation cannot afford is rejected.",
        Changes(|context, args| book(context, args, Decimal::NEGATIVE_ONE)),
    ),
    Function::new(
        "pay(from, to, amount, why?)",
        "One nation spends, and another earns.",
        Changes(pay),
    ),
];

const MOST_IN_A_ROW: i64 = 1_000_000;
const MOST_MONEY: i64 = number::LARGEST / 1000;

fn raise(context: &mut HookContext, args: &Args) -> Answer {
    let nation = args.nation(context, 0)?;
    let place = args.place(context, 3)?;
    // In a rule set with no unit types, its table of them has only a header.
    let has_no_type = args.text(1)?.is_empty()
        && context.turn.game.declared.unit_types.trim().lines().count() < 2;
    let unit_type = if has_no_type {
        None
    } else {
        Some(args.row::<TypeId>(context, 1, "a unit type")?)
    };
    let count = if args.values.len() > 2 {
        args.whole(2, 0, MOST_IN_A_ROW)?
    } else {
        1
    };
    if count == 0 {
        return Ok(value::blank());
    }
    let unit = context.turn.game.raise(nation, unit_type, count, place);
    Ok(Handle::row(&context.turn.game, unit))
}

fn move_to(context: &mut HookContext, args: &Args) -> Answer {
    let place = args.row(context, 1, "a place")?;
    args.units(context, 0)?
        .into_iter()
        .for_each(|unit| context.turn.relocate(unit, place));
    Ok(Dynamic::UNIT)
}

fn damage(context: &mut HookContext, args: &Args) -> Answer {
    let men = number::whole(args.number(1)?);
    let lost = harm(context, &args.units(context, 0)?, |context, unit| {
        context.turn.wound(unit, men)
    });
    Ok(lost.into())
}

/// Ends some units, with this word as their `Status`.
fn end(context: &mut HookContext, args: &Args, status: &str) -> Answer {
    let mut left = if args.values.len() > 1 {
        number::whole(args.number(1)?).max(0)
    } else {
        i64::MAX
    };
    let ended = harm(context, &args.units(context, 0)?, |context, unit| {
        let ended = left.min(context.turn.game.count(unit));
        context.turn.game.end_units(unit, ended, status);
        left -= ended;
        ended
    });
    Ok(ended.into())
}

/// Harms each row, and adds up what that gives. In a battle's hooks, what its sides suffer counts as their losses.
fn harm(
    context: &mut HookContext,
    units: &[UnitId],
    mut harm: impl FnMut(&mut HookContext, UnitId) -> i64,
) -> i64 {
    let mut total: i64 = 0;
    for &unit in units {
        let before = strength(&context.turn.game, unit);
        let side = side_with(context, unit);
        total = total.saturating_add(harm(context, unit));
        if let Some((battle, role)) = side {
            let nation = context.turn.game.nation_of(unit);
            let lost = before - strength(&context.turn.game, unit);
            context
                .turn
                .battle_mut(battle)
                .add_losses(role, nation, lost);
            context.event.is_resolved = true;
        }
    }
    total
}

/// What a row has to lose, in whatever the rule set counts losses in.
fn strength(game: &Game, unit: UnitId) -> i64 {
    match game.losses_in() {
        LossUnit::Unit => game.count(unit),
        LossUnit::Man => game.men_in_all(&[unit]),
    }
}

/// The side of the hook's battle on which a row fights.
fn side_with(context: &HookContext, unit: UnitId) -> Option<(BattleId, Role)> {
    let turn = &context.turn;
    let battle = context.event.battle?;
    let role = side_of(turn, battle, Holder::Unit(unit))?;
    let is_part =
        || turn.game.marks(unit).row != unit && turn.survivors_of(battle, role).contains(&unit);
    (turn.battle(battle).side(role).units.contains(&unit) || is_part()).then_some((battle, role))
}

fn reveal(context: &mut HookContext, args: &Args) -> Answer {
    for unit in args.units(context, 0)? {
        if context.turn.game.is_hidden(unit) {
            context.turn.game.reveal(unit);
            context.note(unit.any(), "Covert", "hidden".into(), "revealed".into());
        }
    }
    Ok(Dynamic::UNIT)
}

fn take(context: &mut HookContext, args: &Args) -> Answer {
    let units = args.units(context, 0)?;
    let count = number::whole(args.number(1)?);
    let taken = context.turn.game.take(&units, count);
    context.leave_changes_unlisted()?;
    Ok(Handle::rows(&context.turn.game, taken))
}

fn one_by_one(context: &mut HookContext, args: &Args) -> Answer {
    let mut singles = vec![];
    for row in args.units(context, 0)? {
        let mut next = Some(row);
        while let Some(unit) = next {
            singles.push(unit);
            next = context.turn.game.split(unit, 1);
            context.leave_changes_unlisted()?;
        }
    }
    Ok(Handle::rows(&context.turn.game, singles))
}

fn add_leader(context: &mut HookContext, args: &Args) -> Answer {
    let name = args.name(0)?;
    let nation = args.nation(context, 1)?;
    if context
        .turn
        .game
        .find_punctuated::<LeaderId>(&name)
        .is_some()
    {
        let problem = Problem::error(format!("a leader is called \"{name}\" already"));
        let help = (!args.is_from_player(0))
            .then(|| "ask first, as in: if name !in leaders() { ... }".into());
        return Err(args.blame(0, Problem { help, ..problem }));
    }
    context
        .shared
        .limits
        .charge(context.turn.game.table(TableId::Leaders).len() / 100)?;
    let leader: LeaderId = context
        .turn
        .game
        .add_row([Value::Text(name), Value::Nation(nation)]);
    for (index, slot) in [(2, leader::ARMY.slot), (3, leader::ABILITIES.slot)] {
        if let Some(given) = args.given(index) {
            let written = value::to_cell(given)
                .and_then(|typed| cells::write(context, leader.any(), slot, typed));
            written.map_err(|problem| args.blame(index, problem))?;
        }
    }
    Ok(Handle::row(&context.turn.game, leader))
}

fn book(context: &mut HookContext, args: &Args, sign: Decimal) -> Answer {
    let nation = args.nation(context, 0)?;
    let amount = amount(args, 1)?;
    let why = args.why(context, 2)?;
    transfer(context, nation, sign * amount, &why)?;
    Ok(Dynamic::UNIT)
}

fn pay(context: &mut HookContext, args: &Args) -> Answer {
    let from = args.nation(context, 0)?;
    let to = args.nation(context, 1)?;
    let amount = amount(args, 2)?;
    let why = args.why(context, 3)?;
    transfer(context, from, -amount, &why)?;
    transfer(context, to, amount, &why)?;
    Ok(Dynamic::UNIT)
}

/// A player's amount may not be below 0, or an order to pay would be one to take.
fn amount(args: &Args, index: usize) -> Answer<Decimal> {
    let amount = number::round(args.number(index)?, 10);
    if amount < Decimal::ZERO && args.is_from_player(index) || amount.abs() > MOST_MONEY.into() {
        return Err(args.wrong(index, "an amount that can be paid"));
    }
    Ok(amount)
}

fn transfer(context: &mut HookContext, nation: NationId, amount: Decimal, why: &str) -> Answer<()> {
    if let Some(order) = context.special_order()
        && order.nation == nation
    {
        context
            .turn
            .afford(order, -amount, why)
            .map_err(Stop::Ends)?;
    }
    context.shared.limits.charge(why.len() / 100)?;
    let cause = if why == context.ability().name {
        Cause::Ability(context.call.holder)
    } else {
        Cause::AbilityWithReason(context.call.holder)
    };
    context.turn.book_other(nation, amount, why, cause);
    Ok(())
}
