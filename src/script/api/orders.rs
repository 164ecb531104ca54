//! The order that `on_order` and `carry_out` are given.

use rhai::Dynamic;

use super::args::Args;
use super::cells;
use super::function::Action::Reads;
use super::function::Function;
use crate::game::{Game, NationId, PlaceId, Value, place, read};
use crate::schema::{Declared, Problem, Text, UsualOrder, name};
use crate::script::context::HookContext;
use crate::script::hook::Hook;
use crate::script::reach::ordered_units;
use crate::script::stop::{Answer, Stop};
use crate::script::value::{self, Handle, OrderPart, Referent};
use crate::turn::{Ending, Order, limits};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "order.place",
        "Its Place.",
        Reads(|context, args| part(context, args, OrderPart::Place)),
    ),
    Function::new(
        "order.from",
        "Its From.",
        Reads(|context, args| part(context, args, OrderPart::From)),
    ),
    Function::new(
        "order.target",
        "Its Target: a nation, a unit type, or else whatever was typed.",
        Reads(|context, args| part(context, args, OrderPart::Target)),
    ),
    Function::new(
        "order.count",
        "Its Count.",
        Reads(|context, args| part(context, args, OrderPart::Count)),
    ),
    Function::new(
        "order.units",
        "The units that it names, or else the nation's units at From.",
        Reads(|context, args| part(context, args, OrderPart::Units)),
    ),
    Function::new(
        "order.option(name)",
        "The value of an option: yes if it is given with none, and blank if it is not given.",
        Reads(option),
    ),
    Function::new(
        "order.reject(why)",
        "Rejects it, takes back what the hook has changed, and ends the hook.",
        Reads(reject),
    ),
    Function::new(
        "order.lapse(why)",
        "The same, for an order that was allowed but has nothing left to do.",
        Reads(lapse),
    ),
    Function::new(
        "order.waive(limit)",
        "In on_order, lifts one of the rule set's limits for this order.",
        Reads(waive),
    ),
    Function::new(
        "order.done(text)",
        "In carry_out, tells the player what came of it.",
        Reads(|context, args| report(context, args, Ending::done)),
    ),
    Function::new(
        "order.partial(text)",
        "The same, for an order that was only partly carried out.",
        Reads(|context, args| report(context, args, Ending::partial)),
    ),
];

/// The proper name of a limit that scripts may waive.
pub fn limit_called(rules: &Declared, typed: &str) -> Result<&'static str, Problem> {
    let names: Vec<&str> = limits(rules).map(|limit| limit.name).collect();
    if let Some(limit) = names.iter().find(|limit| name::same(limit, typed)) {
        return Ok(limit);
    }
    let help = name::did_you_mean(typed, names.iter().copied())
        .unwrap_or_else(|| format!("its limits are {}", name::join(&names, "and")));
    Err(Problem::error(format!("{} has no limit called \"{typed}\"", rules.name)).help(help))
}

/// The order before the dot, and whether it is the special order that the script is carrying out.
fn order_in<'a>(context: &'a HookContext, args: &Args) -> Answer<(&'a Order, bool)> {
    let Some(Referent::Order(of)) = args.referent(context, 0) else {
        return Err(args.wrong(0, "an order"));
    };
    let order = context.order(of).ok_or_else(|| args.wrong(0, "an order"))?;
    Ok((order, of.is_none() && context.call.hook == Hook::CarryOut))
}

/// One of an order's columns. For a special order it is marked as the player's.
fn part(context: &mut HookContext, args: &Args, part: OrderPart) -> Answer {
    let game = &context.turn.game;
    let (order, is_special) = order_in(context, args)?;
    let value = match part {
        // With no map no order needs a place, so a blank one is no mistake.
        OrderPart::Place if !game.has_map() => return Ok(Handle::bare_name(&order.site)),
        OrderPart::From if !game.has_map() => return Ok(value::blank()),
        OrderPart::Place => Handle::row::<PlaceId>(game, order.place),
        OrderPart::From => Handle::row::<PlaceId>(game, order.from),
        OrderPart::Target => target(game, order),
        OrderPart::Count => order.count.map_or_else(value::blank, value::of_number),
        OrderPart::Units | OrderPart::Option(_) => Handle::rows(game, ordered_units(game, order)),
    };
    context.call.has_asked_for_units |= part == OrderPart::Units && is_special;
    Ok(if is_special { part.mark(value) } else { value })
}

fn target(game: &Game, order: &Order) -> Dynamic {
    match &order.target {
        Value::Nation(nation) => Handle::row(game, *nation),
        Value::Type(unit_type) => Handle::row(game, *unit_type),
        // Where an attack needs no Target, it is on the place's owner.
        Value::Blank if order.is(UsualOrder::Attack) => {
            let owner = order.place.and_then(|at| game.get(at, place::OWNER));
            Handle::row::<NationId>(game, owner.filter(|&owner| owner != order.nation))
        }
        typed => match game
            .find::<NationId>(&game.show(typed))
            .filter(|_| order.is_special)
        {
            Some(nation) => Handle::row(game, nation),
            None => Handle::bare_name(&game.show(typed)),
        },
    }
}

fn option(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let (order, is_special) = order_in(context, args)?;
    let wanted = args.name(1)?;
    let mut options = order.options.iter();
    let value = match options.find(|(given, _)| name::same(game.unalias(given), &wanted)) {
        // A special order's options have no declared kind, so a number is still text.
        Some((_, typed @ Value::Text(_))) if order.is_special => match read::number(typed) {
            Ok(number) => value::of_number(number),
            Err(_) => value::of_cell(game, typed),
        },
        Some((_, typed)) => value::of_cell(game, typed),
        // The option may have a column of its own.
        None => {
            let row = args.referent(context, 0).unwrap_or(Referent::BareName);
            cells::read(context, row, &wanted).unwrap_or_else(|_| value::blank())
        }
    };
    if !is_special {
        return Ok(value);
    }

    // The value's tag holds the option's number, by which a rejection can name it.
    let asked = &mut context.call.options;
    let known = asked.iter().position(|option| *option == wanted);
    let index = known.unwrap_or(asked.len()).min(u8::MAX.into());
    if index == asked.len() {
        asked.push(wanted);
    }
    Ok(OrderPart::Option(index as u8).mark(value))
}

/// Refuses a call in any hook but these, or on any order but the hook's own.
fn only_in(context: &HookContext, args: &Args, hooks: &[Hook]) -> Result<(), Problem> {
    if hooks.contains(&context.call.hook)
        && args.referent(context, 0) == Some(Referent::Order(None))
    {
        return Ok(());
    }
    let hooks = name::join(hooks.iter().map(|hook| hook.name()), "or");
    Err(
        Problem::error(format!("{} cannot be used here", args.signature.name)).help(format!(
            "use it in {hooks}, on the order that the hook is given"
        )),
    )
}

fn reject(context: &mut HookContext, args: &Args) -> Answer {
    only_in(context, args, &[Hook::OnOrder, Hook::CarryOut])?;
    Err(Stop::Ends(context.rejection(&args.text(1)?)))
}

fn lapse(context: &mut HookContext, args: &Args) -> Answer {
    only_in(context, args, &[Hook::OnOrder, Hook::CarryOut])?;
    Err(Stop::Ends(Ending::lapsed(args.text(1)?)))
}

fn waive(context: &mut HookContext, args: &Args) -> Answer {
    only_in(context, args, &[Hook::OnOrder])?;
    let limit = limit_called(context.turn.game.declared, &args.name(1)?)?;
    if let Some(order) = &mut context.event.order
        && !order.waives(limit)
    {
        order.waived.push(Text::new_static(limit));
    }
    Ok(Dynamic::UNIT)
}

fn report(context: &mut HookContext, args: &Args, ending: fn(Text) -> Ending) -> Answer {
    only_in(context, args, &[Hook::CarryOut])?;
    context.event.ending = Some(ending(args.text(1)?));
    Ok(Dynamic::UNIT)
}
