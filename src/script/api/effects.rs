//! What a holder has for a while: timed effects, and abilities that scripts give and take.

use rhai::Dynamic;

use super::Run::{Change, Look};
use super::{Answer, Args, Asked, Function, What, cells, value};
use crate::game::{Effect, Holder, Stored};
use crate::schema::Text;
use crate::script::catalogue::{abilities_cell, holder_at, names_in};
use crate::script::run::{Scene, holds};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "set_effect(who, name, turns?, value?)",
        "Gives a unit, leader, nation or place an effect, for the rest of this turn and so many more. With no turns it lasts until it is ended.",
        Change(set_effect),
    ),
    Function::new(
        "has_effect(who, name)",
        "Whether it has that effect now.",
        Look(|scene, args| Ok(effect(scene, args)?.is_some().into())),
    ),
    Function::new(
        "effect(who, name)",
        "The effect's value: yes if it was given none, and blank if there is no such effect.",
        Look(effect_value),
    ),
    Function::new(
        "end_effect(who, name)",
        "Ends an effect.",
        Change(end_effect),
    ),
    Function::new(
        "has_ability(who, ability)",
        "Whether it holds that ability itself.",
        Look(has_ability),
    ),
    Function::new(
        "grant(who, ability)",
        "Adds to its Abilities cell. The ability counts from then on.",
        Change(|scene, args| regrant(scene, args, true)),
    ),
    Function::new(
        "revoke(who, ability)",
        "Takes an ability out of its Abilities cell.",
        Change(|scene, args| regrant(scene, args, false)),
    ),
];

fn holder(scene: &Scene, args: &Args) -> Answer<Holder> {
    match args.what(scene, 0) {
        Some(What::Row(row)) => {
            holder_at(row).ok_or_else(|| args.wrong(0, "a unit, leader, nation or place"))
        }
        _ => args.nation(scene, 0).map(Holder::Nation),
    }
}

/// As [`holder`], but a blank, or a unit or place that has no row, simply has nothing.
fn holder_if_any(scene: &Scene, args: &Args) -> Answer<Option<Holder>> {
    let has_no_row =
        args.at(0).is_unit() || matches!(args.what(scene, 0), Some(What::Recruit | What::Word));
    if has_no_row && Asked::of(args.at(0)).is_none() {
        Ok(None)
    } else {
        holder(scene, args).map(Some)
    }
}

fn set_effect(scene: &mut Scene, args: &Args) -> Answer {
    let holder = holder(scene, args)?;
    let name = args.name(1)?;
    let turn = scene.turn.number();
    let until = args
        .given(2)
        .map(|_| args.whole(2, 0, 100_000))
        .transpose()?
        .map(|turns| turn + turns);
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
            scene.turn.game.show(&cell)
        };
    }
    scene
        .shared
        .watch
        .charge(2 + (name.len() + effect.detail.len()) / 100)?;
    scene.turn.game.set_effect(effect);
    let now = until.map_or_else(|| "in force".into(), |until| format!("until turn {until}"));
    scene.note(abilities_cell(holder).0, &name, Text::default(), now.into());
    Ok(Dynamic::UNIT)
}

fn effect<'a>(scene: &'a Scene, args: &Args) -> Answer<Option<&'a Effect>> {
    let name = args.name(1)?;
    Ok(holder_if_any(scene, args)?.and_then(|holder| scene.turn.game.effect(holder, &name)))
}

fn effect_value(scene: &mut Scene, args: &Args) -> Answer {
    Ok(match effect(scene, args)? {
        None => value::blank(),
        Some(Effect {
            value: Some(number),
            ..
        }) => value::of_number(*number),
        Some(Effect { detail, .. }) if detail.is_empty() => true.into(),
        Some(Effect { detail, .. }) => value::of_text(detail),
    })
}

fn end_effect(scene: &mut Scene, args: &Args) -> Answer {
    let name = args.name(1)?;
    let moment = scene.turn.game.moment();
    if let Some(holder) = holder_if_any(scene, args)? {
        scene
            .turn
            .game
            .end_effects(holder, |effect| effect.is(&name));
        if scene.turn.game.moment() != moment {
            scene.note(
                abilities_cell(holder).0,
                &name,
                "in force".into(),
                "ended".into(),
            );
        }
    }
    Ok(Dynamic::UNIT)
}

fn ability(scene: &Scene, args: &Args) -> Answer<usize> {
    scene
        .shared
        .catalogue
        .named(&scene.turn.game, &args.name(1)?)
        .map_err(|problem| {
            // A player must not learn of the GM's other abilities from a hint.
            let help = problem
                .help
                .clone()
                .filter(|_| Asked::of(args.at(1)).is_none());
            args.blame(1, crate::schema::Problem { help, ..problem })
        })
}

fn has_ability(scene: &mut Scene, args: &Args) -> Answer {
    let ability = ability(scene, args)?;
    let holder = holder_if_any(scene, args)?;
    Ok(holder
        .is_some_and(|holder| holds(&scene.shared.catalogue, &scene.turn.game, holder, ability))
        .into())
}

fn regrant(scene: &mut Scene, args: &Args, is_granted: bool) -> Answer {
    let (ability, (row, slot)) = (ability(scene, args)?, abilities_cell(holder(scene, args)?));
    let game = &scene.turn.game;
    let catalogue = &scene.shared.catalogue;
    let mut names: Vec<Text> = names_in(game.value(row, slot)).cloned().collect();
    let is_it = |name: &Text| catalogue.find(game, name) == Some(ability);
    match (is_granted, names.iter().any(is_it)) {
        (true, false) => names.push(catalogue.abilities[ability].name.clone()),
        (false, true) => names.retain(|name| !is_it(name)),
        _ => return Ok(Dynamic::UNIT),
    }
    cells::write(scene, row, slot, names.into_value())?;
    Ok(Dynamic::UNIT)
}
