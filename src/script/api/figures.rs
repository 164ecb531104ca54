//! The figure that an `on_` hook is given.

use rhai::Dynamic;

use super::Run::{Line, Look};
use super::{Answer, Args, Function, Thing, What, battles, value};
use crate::game::{PlaceId, UnitId};
use crate::schema::{Source, name};
use crate::script::run::Scene;
use crate::turn::{Amount, Op};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "figure.add(number, why?)",
        "Adds to it. The working shows why, or else the ability's name.",
        Line(|scene, args| line(scene, args, Op::Add)),
    ),
    Function::new(
        "figure.times(number, why?)",
        "Multiplies it.",
        Line(|scene, args| line(scene, args, Op::Times)),
    ),
    Function::new(
        "figure.set(number, why?)",
        "Replaces it.",
        Line(|scene, args| line(scene, args, Op::Set)),
    ),
    Function::new(
        "figure.at_least(number, why?)",
        "Raises it to a number, if it is below.",
        Line(|scene, args| line(scene, args, Op::AtLeast)),
    ),
    Function::new(
        "figure.at_most(number, why?)",
        "Lowers it to a number, if it is above.",
        Line(|scene, args| line(scene, args, Op::AtMost)),
    ),
    Function::new(
        "figure.drop(line)",
        "Takes out each line that its working calls by this name, and says whether there was one.",
        Look(drop_line),
    ),
    Function::new(
        "figure.has(line)",
        "Whether its working has a line of this name.",
        Look(has_line),
    ),
    Function::new(
        "figure.value",
        "What it comes to so far.",
        Look(|scene, _| Ok(value::of_number(scene.occasion.figure.value()))),
    ),
    Function::new(
        "figure.unit",
        "The unit that it is for. Blank for a figure of a nation or a whole side.",
        Look(unit),
    ),
    Function::new("figure.place", "Where it is worked out.", Look(place)),
    Function::new(
        "figure.side",
        "Its side of a battle, which equals \"attacker\" or \"defender\".",
        Look(|scene, _| Ok(side(scene, false))),
    ),
    Function::new(
        "figure.enemy",
        "The other side.",
        Look(|scene, _| Ok(side(scene, true))),
    ),
    Function::new(
        "figure.phase",
        "The phase of the battle, such as \"melee\" or \"night\".",
        Look(|scene, _| Ok(value::of_text(&scene.occasion.about.phase))),
    ),
    Function::new(
        "figure.battle",
        "Its battle. Blank outside one.",
        Look(battle),
    ),
];

fn line(scene: &mut Scene, args: &Args, op: Op) -> Answer {
    let amount = Amount::new(args.number(1)?, args.why(scene, 2)?).with_source(scene.source());
    scene.occasion.add_line(op, amount)?;
    Ok(Dynamic::UNIT)
}

fn is_called(line: &crate::turn::Line, wanted: &str) -> bool {
    // "terrain" means the line "terrain: hills" too.
    let is_it = |known: &str| {
        name::same(known, wanted)
            || known
                .split_once(':')
                .is_some_and(|(kind, _)| name::same(kind, wanted))
    };
    is_it(&line.label) || matches!(&line.source, Source::Rule(rule, _) if is_it(rule))
}

fn drop_line(scene: &mut Scene, args: &Args) -> Answer {
    let wanted = args.name(1)?;
    let figure = &mut scene.occasion.figure;
    let dropped = figure.drop_lines(&|line| is_called(line, &wanted));
    figure.is_changed_by_ability |= dropped;
    Ok(dropped.into())
}

fn has_line(scene: &mut Scene, args: &Args) -> Answer {
    let wanted = args.name(1)?;
    Ok(scene
        .occasion
        .figure
        .clone()
        .drop_lines(&|line| is_called(line, &wanted))
        .into())
}

fn unit(scene: &mut Scene, _: &Args) -> Answer {
    let game = &scene.turn.game;
    let about = &scene.occasion.about;
    Ok(match (about.unit, about.unit_type) {
        (None, Some(unit_type)) => Thing::new(What::Recruit, game.name(unit_type)).into(),
        (unit, _) => Thing::row::<UnitId>(game, unit),
    })
}

fn place(scene: &mut Scene, _: &Args) -> Answer {
    Ok(
        match (scene.occasion.about.place, scene.occasion.about.battle) {
            (None, Some((battle, _))) => battles::place(&scene.turn, battle),
            (place, _) => Thing::row::<PlaceId>(&scene.turn.game, place),
        },
    )
}

fn side(scene: &Scene, is_enemy: bool) -> Dynamic {
    scene
        .occasion
        .about
        .battle
        .map_or_else(value::blank, |(battle, role)| {
            Thing::side(
                &scene.turn,
                battle,
                if is_enemy { role.enemy() } else { role },
            )
        })
}

fn battle(scene: &mut Scene, _: &Args) -> Answer {
    Ok(scene
        .occasion
        .about
        .battle
        .map_or_else(value::blank, |(battle, _)| {
            Thing::battle(&scene.turn, battle)
        }))
}
