//! The figure that an `on_` hook is given.

use rhai::Dynamic;

use super::args::Args;
use super::battles;
use super::function::Action::{AddsLine, Reads};
use super::function::Function;
use crate::game::{PlaceId, UnitId};
use crate::schema::{Source, name, number};
use crate::script::context::HookContext;
use crate::script::stop::Answer;
use crate::script::value::{self, Handle, Referent};
use crate::turn::{Amount, Line, Op};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "figure.add(number, why?)",
        "Adds to it. The working shows why, or else the ability's name.",
        AddsLine(|context, args| line(context, args, Op::Add)),
    ),
    Function::new(
        "figure.times(number, why?)",
        "Multiplies it.",
        AddsLine(|context, args| line(context, args, Op::Times)),
    ),
    Function::new(
        "figure.set(number, why?)",
        "Replaces it.",
        AddsLine(|context, args| line(context, args, Op::Set)),
    ),
    Function::new(
        "figure.at_least(number, why?)",
        "Raises it to a number, if it is below.",
        AddsLine(|context, args| line(context, args, Op::AtLeast)),
    ),
    Function::new(
        "figure.at_most(number, why?)",
        "Lowers it to a number, if it is above.",
        AddsLine(|context, args| line(context, args, Op::AtMost)),
    ),
    Function::new(
        "figure.drop(line)",
        "Takes out each line that its working calls by this name, and says whether there was one.",
        Reads(drop_line),
    ),
    Function::new(
        "figure.has(line)",
        "Whether its working has a line of this name.",
        Reads(has_line),
    ),
    Function::new(
        "figure.once()",
        "Yes the first time that this script asks it of this figure, and no after that.",
        Reads(once),
    ),
    Function::new(
        "figure.value",
        "What it comes to so far.",
        Reads(|context, _| Ok(value::of_number(context.event.figure.value()))),
    ),
    Function::new(
        "figure.unit",
        "The unit that it is for. Blank for a figure of a nation or a whole side.",
        Reads(unit),
    ),
    Function::new("figure.place", "Where it is worked out.", Reads(place)),
    Function::new(
        "figure.side",
        "Its side of a battle, which equals \"attacker\" or \"defender\".",
        Reads(|context, _| Ok(side(context, false))),
    ),
    Function::new(
        "figure.enemy",
        "The other side.",
        Reads(|context, _| Ok(side(context, true))),
    ),
    Function::new(
        "figure.phase",
        "The phase of the battle, such as \"melee\" or \"night\".",
        Reads(phase),
    ),
    Function::new(
        "figure.battle",
        "Its battle. Blank outside one.",
        Reads(battle),
    ),
];

fn line(context: &mut HookContext, args: &Args, op: Op) -> Answer {
    let amount = Amount::new(args.number(1)?, args.why(context, 2)?).with_source(context.source());
    context.event.add_line(op, amount)?;
    Ok(Dynamic::UNIT)
}

/// Whether a line of a working goes by a name: its label, or the name of its rule.
fn is_called(line: &Line, wanted: &str) -> bool {
    label_matches(&line.label, wanted)
        || matches!(&line.source, Source::Rule(rule, _) if label_matches(rule, wanted))
}

/// "terrain" means the line "terrain: hills" too.
fn label_matches(label: &str, wanted: &str) -> bool {
    let before_colon = label.split_once(':').map(|(kind, _)| kind);
    name::same(label, wanted) || before_colon.is_some_and(|kind| name::same(kind, wanted))
}

fn drop_line(context: &mut HookContext, args: &Args) -> Answer {
    let wanted = args.name(1)?;
    if context.turn.is_explaining() {
        remark_on_drop(context, &wanted);
    }
    let figure = &mut context.event.figure;
    let dropped = figure.drop_lines(&|line| is_called(line, &wanted));
    figure.is_changed_by_ability |= dropped;
    Ok(dropped.into())
}

/// Tells `explain` of each line that is about to be dropped.
fn remark_on_drop(context: &mut HookContext, wanted: &str) {
    let cause = (context.ability().name.clone(), context.source());
    let figure = &context.event.figure;
    let Some(about) = &context.event.about else {
        return;
    };
    for line in figure.find_lines(&|line| is_called(line, wanted)) {
        let what = line.op.describe(&number::show(line.number));
        let told = format!(
            "in its {}, {what} {} was cancelled by an ability",
            figure.name, line.label
        );
        if let Some(remark) = context.turn.remark(about, || told) {
            remark.cause = Some(cause.clone());
        }
    }
}

fn has_line(context: &mut HookContext, args: &Args) -> Answer {
    let wanted = args.name(1)?;
    let found = context
        .event
        .figure
        .find_lines(&|line| is_called(line, &wanted));
    Ok((!found.is_empty()).into())
}

fn once(context: &mut HookContext, _: &Args) -> Answer {
    let script = context.call.script;
    let is_first = !context.event.counted_once.contains(&script);
    if is_first {
        context.event.counted_once.push(script);
    }
    Ok(is_first.into())
}

fn unit(context: &mut HookContext, _: &Args) -> Answer {
    let game = &context.turn.game;
    let Some(about) = &context.event.about else {
        return Ok(value::blank());
    };
    Ok(match (about.unit, about.unit_type) {
        (None, Some(unit_type)) => Handle::new(Referent::RowlessUnit, game.name(unit_type)).into(),
        (unit, _) => Handle::row::<UnitId>(game, unit),
    })
}

fn phase(context: &mut HookContext, _: &Args) -> Answer {
    let phase = context.event.of_figure(|about| Some(about.phase.clone()));
    Ok(value::of_text(&phase.unwrap_or_default()))
}

fn place(context: &mut HookContext, _: &Args) -> Answer {
    Ok(
        match (
            context.event.of_figure(|about| about.place),
            context.event.of_figure(|about| about.battle),
        ) {
            (None, Some((battle, _))) => battles::place(&context.turn, battle),
            (place, _) => Handle::row::<PlaceId>(&context.turn.game, place),
        },
    )
}

fn side(context: &HookContext, is_enemy: bool) -> Dynamic {
    let Some((battle, role)) = context.event.of_figure(|about| about.battle) else {
        return value::blank();
    };
    let role = if is_enemy { role.enemy() } else { role };
    Handle::side(&context.turn, battle, role)
}

fn battle(context: &mut HookContext, _: &Args) -> Answer {
    Ok(match context.event.of_figure(|about| about.battle) {
        Some((battle, _)) => Handle::battle(&context.turn, battle),
        None => value::blank(),
    })
}
