//! The order that `on_order` and `carry_out` are given.
//!
//! A player's mistake never stops the turn. So each value that a special order hands its script is marked with
//! the part of the order that it came from, and a function that cannot use such a value rejects the order.

use rhai::Dynamic;

use super::Run::Look;
use super::{Answer, Args, Function, Stop, Thing, What, cells, value};
use crate::game::{Game, NationId, PlaceId, Value, place, read};
use crate::schema::{Declared, Problem, Text, UsualOrder, name};
use crate::script::catalogue::Hook;
use crate::script::run::{Scene, ordered_units};
use crate::turn::{Ending, Order, limits};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "order.place",
        "Its Place.",
        Look(|scene, args| part(scene, args, Asked::Place)),
    ),
    Function::new(
        "order.from",
        "Its From.",
        Look(|scene, args| part(scene, args, Asked::From)),
    ),
    Function::new(
        "order.target",
        "Its Target: a nation, a unit type, or else whatever was typed.",
        Look(|scene, args| part(scene, args, Asked::Target)),
    ),
    Function::new(
        "order.count",
        "Its Count.",
        Look(|scene, args| part(scene, args, Asked::Count)),
    ),
    Function::new(
        "order.units",
        "The units that it names, or else the nation's units at From.",
        Look(|scene, args| part(scene, args, Asked::Units)),
    ),
    Function::new(
        "order.option(name)",
        "The value of an option: yes if it is given with none, and blank if it is not given.",
        Look(option),
    ),
    Function::new(
        "order.reject(why)",
        "Rejects it, takes back what the hook has changed, and ends the hook.",
        Look(reject),
    ),
    Function::new(
        "order.lapse(why)",
        "The same, for an order that was allowed but has nothing left to do.",
        Look(lapse),
    ),
    Function::new(
        "order.waive(limit)",
        "In on_order, lifts one of the rule set's limits for this order.",
        Look(waive),
    ),
    Function::new(
        "order.done(text)",
        "In carry_out, tells the player what came of it.",
        Look(|scene, args| report(scene, args, Ending::done)),
    ),
    Function::new(
        "order.partial(text)",
        "The same, for an order that was only partly carried out.",
        Look(|scene, args| report(scene, args, Ending::partial)),
    ),
];

/// A part of a special order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asked {
    Units,
    From,
    Place,
    Target,
    Count,
    /// By its place among the options that the script has asked for.
    Option(u8),
}

impl Asked {
    const COLUMNS: [(Self, &str); 5] = [
        (Self::Units, "Units"),
        (Self::From, "From"),
        (Self::Place, "Place"),
        (Self::Target, "Target"),
        (Self::Count, "Count"),
    ];

    /// The part of a special order that a value came from, if it did.
    pub fn of(value: &Dynamic) -> Option<Self> {
        let index =
            usize::try_from(i64::from(value.tag()) - i64::from(value::FROM_CELL) - 1).ok()?;
        let option = || {
            u8::try_from(index - Self::COLUMNS.len())
                .ok()
                .map(Self::Option)
        };
        Self::COLUMNS
            .get(index)
            .map(|(part, _)| *part)
            .or_else(option)
    }

    pub fn mark(self, value: Dynamic) -> Dynamic {
        let index = match self {
            Self::Option(index) => Self::COLUMNS.len() + usize::from(index),
            _ => Self::COLUMNS
                .iter()
                .position(|(part, _)| *part == self)
                .unwrap_or_default(),
        };
        value::tagged(value, value::FROM_CELL + 1 + index as i16)
    }

    /// Rejects an order for a problem with this part. One with no message says that the part is blank.
    pub fn rejection(self, order: &str, options: &[Text], problem: Problem) -> Ending {
        let column = Self::COLUMNS
            .iter()
            .find(|(part, _)| *part == self)
            .map_or("Options", |(_, column)| column);
        let option = if let Self::Option(index) = self {
            options.get(usize::from(index))
        } else {
            None
        };
        let message = match (option, problem.message.as_str()) {
            (None, "") => format!("it is blank, and {order} needs it"),
            (Some(option), "") => format!("{order} needs \"{option}: \" and then a value"),
            (Some(option), message) => format!("for {option}, {message}"),
            (None, message) => message.into(),
        };
        Ending::misread(column, Problem { message, ..problem })
    }

    /// The proper name of a limit that scripts may waive.
    pub fn limit(rules: &Declared, typed: &str) -> Result<&'static str, Problem> {
        let names = || limits(rules).map(|limit| limit.name);
        names()
            .find(|limit| name::same(limit, typed))
            .ok_or_else(|| {
                let listed = || format!("its limits are {}", name::join(names(), "and"));
                Problem::error(format!("{} has no limit called \"{typed}\"", rules.name))
                    .help(name::did_you_mean(typed, names()).unwrap_or_else(listed))
            })
    }
}

/// The order before the dot, and whether it is the special order that the script is carrying out.
fn order_in<'a>(scene: &'a Scene, args: &Args) -> Answer<(&'a Order, bool)> {
    let Some(What::Order(of)) = args.what(scene, 0) else {
        return Err(args.wrong(0, "an order"));
    };
    let order = scene.order(of).ok_or_else(|| args.wrong(0, "an order"))?;
    Ok((order, of.is_none() && scene.call.hook == Hook::CarryOut))
}

fn part(scene: &mut Scene, args: &Args, part: Asked) -> Answer {
    let (game, (order, is_special)) = (&scene.turn.game, order_in(scene, args)?);
    let value = match part {
        // With no map no order needs a place, so a blank one is no mistake.
        Asked::Place if !game.has_map() => return Ok(Thing::word(&order.site)),
        Asked::From if !game.has_map() => return Ok(value::blank()),
        Asked::Place => Thing::row::<PlaceId>(game, order.place),
        Asked::From => Thing::row::<PlaceId>(game, order.from),
        Asked::Target => target(game, order),
        Asked::Count => order.count.map_or_else(value::blank, value::of_number),
        Asked::Units | Asked::Option(_) => Thing::rows(game, ordered_units(game, order)),
    };
    scene.call.has_asked_for_units |= part == Asked::Units && is_special;
    Ok(if is_special { part.mark(value) } else { value })
}

fn target(game: &Game, order: &Order) -> Dynamic {
    match &order.target {
        Value::Nation(nation) => Thing::row(game, *nation),
        Value::Type(unit_type) => Thing::row(game, *unit_type),
        // Where an attack needs no Target, it is on the place's owner.
        Value::Blank if order.is(UsualOrder::Attack) => {
            let owner = order.place.and_then(|at| game.get(at, place::OWNER));
            Thing::row::<NationId>(game, owner.filter(|&owner| owner != order.nation))
        }
        typed => match game
            .find::<NationId>(&game.show(typed))
            .filter(|_| order.is_special)
        {
            Some(nation) => Thing::row(game, nation),
            None => Thing::word(&game.show(typed)),
        },
    }
}

fn option(scene: &mut Scene, args: &Args) -> Answer {
    let (game, (order, is_special), wanted) =
        (&scene.turn.game, order_in(scene, args)?, args.name(1)?);
    let value = match order
        .options
        .iter()
        .find(|(given, _)| name::same(game.unalias(given), &wanted))
    {
        Some((_, typed @ Value::Text(_))) if order.is_special => value::of_cell(
            game,
            &read::number(typed).map_or_else(|_| typed.clone(), Value::Number),
        ),
        Some((_, typed)) => value::of_cell(game, typed),
        None => cells::read(scene, args.what(scene, 0).unwrap_or(What::Word), &wanted)
            .unwrap_or_else(|_| value::blank()),
    };
    if !is_special {
        return Ok(value);
    }
    let asked = &mut scene.call.options;
    let index = asked
        .iter()
        .position(|option| *option == wanted)
        .unwrap_or(asked.len())
        .min(u8::MAX.into());
    if index == asked.len() {
        asked.push(wanted);
    }
    Ok(Asked::Option(index as u8).mark(value))
}

/// Refuses a call in any hook but these, or on any order but the hook's own.
fn only_in(scene: &Scene, args: &Args, hooks: &[Hook]) -> Result<(), Problem> {
    if hooks.contains(&scene.call.hook) && args.what(scene, 0) == Some(What::Order(None)) {
        return Ok(());
    }
    let hooks = name::join(hooks.iter().map(|hook| hook.name()), "or");
    Err(
        Problem::error(format!("{} cannot be used here", args.signature.name)).help(format!(
            "use it in {hooks}, on the order that the hook is given"
        )),
    )
}

fn reject(scene: &mut Scene, args: &Args) -> Answer {
    only_in(scene, args, &[Hook::OnOrder, Hook::CarryOut])?;
    Err(Stop::Ends(scene.rejection(&args.text(1)?)))
}

fn lapse(scene: &mut Scene, args: &Args) -> Answer {
    only_in(scene, args, &[Hook::OnOrder, Hook::CarryOut])?;
    Err(Stop::Ends(Ending::lapsed(args.text(1)?)))
}

fn waive(scene: &mut Scene, args: &Args) -> Answer {
    only_in(scene, args, &[Hook::OnOrder])?;
    let limit = Asked::limit(scene.turn.game.declared, &args.name(1)?)?;
    if let Some(order) = scene
        .occasion
        .order
        .as_mut()
        .filter(|order| !order.waives(limit))
    {
        order.waived.push(Text::new_static(limit));
    }
    Ok(Dynamic::UNIT)
}

fn report(scene: &mut Scene, args: &Args, ending: fn(Text) -> Ending) -> Answer {
    only_in(scene, args, &[Hook::CarryOut])?;
    scene.occasion.ending = Some(ending(args.text(1)?));
    Ok(Dynamic::UNIT)
}
