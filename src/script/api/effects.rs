//! What a holder has for a while: timed effects, and abilities that scripts give and take.

use rhai::Dynamic;

use super::args::Args;
use super::cells;
use super::function::Action::{Changes, Reads};
use super::function::Function;
use crate::game::{Effect, Holder, Stored};
use crate::schema::{Problem, Text};
use crate::script::context::HookContext;
use crate::script::holders::{abilities_cell, holder_at, names_in};
use crate::script::reach::{holds, of_type};
use crate::script::stop::Answer;
use crate::script::value::{self, Referent};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "set_effect(who, name, turns?, value?)",
        "Gives a unit, leader, nation or place an effect, for the rest of this turn and so many more. With no turns it lasts until it is ended.",
        Changes(set_effect),
    ),
    Function::new(
        "has_effect(who, name)",
        "Whether it has that effect now.",
        Reads(|context, args| Ok(effect(context, args)?.is_some().into())),
    ),
    Function::new(
        "effect(who, name)",
        "The effect's value: yes if it was given none, and blank if there is no such effect.",
        Reads(effect_value),
    ),
    Function::new(
        "end_effect(who, name)",
        "Ends an effect.",
        Changes(end_effect),
    ),
    Function::new(
        "has_ability(who, ability)",
        "Whether it holds that ability itself.",
        Reads(has_ability),
    ),
    Function::new(
        "grant(who, ability)",
        "Adds to its Abilities cell. The ability counts from then on.",
        Changes(|context, args| grant_or_revoke(context, args, true)),
    ),
    Function::new(
        "revoke(who, ability)",
        "Takes an ability out of its Abilities cell.",
        Changes(|context, args| grant_or_revoke(context, args, false)),
    ),
];

/// Whoever the first argument is, as a holder of effects and abilities.
fn holder(context: &HookContext, args: &Args) -> Answer<Holder> {
    match args.referent(context, 0) {
        Some(Referent::Row(row)) => {
            holder_at(row).ok_or_else(|| args.wrong(0, "a unit, leader, nation or place"))
        }
        _ => args.nation(context, 0).map(Holder::Nation),
    }
}

/// As [`holder`], but a blank, or a unit or place that has no row, simply has nothing.
fn holder_if_any(context: &HookContext, args: &Args) -> Answer<Option<Holder>> {
    let has_no_row = args.at(0).is_unit()
        || matches!(
            args.referent(context, 0),
            Some(Referent::RowlessUnit | Referent::BareName)
        );
    if has_no_row && !args.is_from_player(0) {
        Ok(None)
    } else {
        holder(context, args).map(Some)
    }
}

fn set_effect(context: &mut HookContext, args: &Args) -> Answer {
    let holder = holder(context, args)?;
    let name = args.name(1)?;
    let turn = context.turn.number();
    let turns = args.given(2).map(|_| args.whole(2, 0, 100_000));
    let until = turns.transpose()?.map(|turns| turn + turns);
    let mut effect = Effect {
        until,
        ..Effect::new(name.clone(), holder, turn)
    };
    if let Some(given) = args.given(3) {
        let cell = value::to_cell(given).map_err(|problem| args.blame(3, problem))?;
        effect.value = Stored::from_value(&cell).flatten();
        effect.detail = if effect.value.is_some() {
            Text::default()
        } else {
            context.turn.game.show(&cell)
        };
    }
    context
        .shared
        .limits
        .charge(2 + (name.len() + effect.detail.len()) / 100)?;
    context.turn.game.set_effect(effect);
    let now = until.map_or_else(|| "in force".into(), |until| format!("until turn {until}"));
    context.note(abilities_cell(holder).0, &name, Text::default(), now.into());
    Ok(Dynamic::UNIT)
}

fn effect<'a>(context: &'a HookContext, args: &Args) -> Answer<Option<&'a Effect>> {
    let name = args.name(1)?;
    Ok(holder_if_any(context, args)?.and_then(|holder| context.turn.game.effect(holder, &name)))
}

fn effect_value(context: &mut HookContext, args: &Args) -> Answer {
    Ok(match effect(context, args)? {
        None => value::blank(),
        Some(Effect {
            value: Some(number),
            ..
        }) => value::of_number(*number),
        Some(Effect { detail, .. }) if detail.is_empty() => true.into(),
        Some(Effect { detail, .. }) => value::of_text(detail),
    })
}

fn end_effect(context: &mut HookContext, args: &Args) -> Answer {
    let name = args.name(1)?;
    let moment = context.turn.game.moment();
    if let Some(holder) = holder_if_any(context, args)? {
        context
            .turn
            .game
            .end_effects(holder, |effect| effect.is(&name));
        if context.turn.game.moment() != moment {
            context.note(
                abilities_cell(holder).0,
                &name,
                "in force".into(),
                "ended".into(),
            );
        }
    }
    Ok(Dynamic::UNIT)
}

/// The index of the ability that the second argument names.
fn ability(context: &HookContext, args: &Args) -> Answer<usize> {
    let found = context
        .shared
        .catalogue
        .named(&context.turn.game, &args.name(1)?);
    found.map_err(|mut problem| {
        // A player must not learn of the GM's other abilities from a hint.
        if args.is_from_player(1) {
            problem.help = None;
        }
        args.blame(1, problem)
    })
}

fn has_ability(context: &mut HookContext, args: &Args) -> Answer {
    let ability = ability(context, args)?;
    let holder = holder_if_any(context, args)?;
    Ok(holder
        .is_some_and(|holder| {
            holds(
                &context.shared.catalogue,
                &context.turn.game,
                holder,
                ability,
            )
        })
        .into())
}

fn grant_or_revoke(context: &mut HookContext, args: &Args, is_granted: bool) -> Answer {
    let ability = ability(context, args)?;
    let (row, slot) = abilities_cell(holder(context, args)?);
    let game = &context.turn.game;
    let catalogue = &context.shared.catalogue;
    let unit_type = row.to().and_then(|unit| game.type_of(unit));
    if let Some(unit_type) = unit_type.filter(|_| !is_granted)
        && of_type(catalogue, game, unit_type).any(|held| held == ability)
    {
        let name = &catalogue.abilities[ability].name;
        let problem = Problem::error(format!(
            "every {} has {name}, so it cannot be taken from one",
            game.name(unit_type)
        ));
        return Err(problem.help("give it to the units in place of their type, or mark those that have lost it in a column").into());
    }
    let mut names: Vec<Text> = names_in(game.value(row, slot)).cloned().collect();
    let is_it = |name: &Text| catalogue.find(game, name) == Some(ability);
    match (is_granted, names.iter().any(is_it)) {
        (true, false) => names.push(catalogue.abilities[ability].name.clone()),
        (false, true) => names.retain(|name| !is_it(name)),
        _ => return Ok(Dynamic::UNIT),
    }
    cells::write(context, row, slot, names.into_value())?;
    Ok(Dynamic::UNIT)
}
