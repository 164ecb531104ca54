//! What every hook can reach: the game's rows and sheets, its dice, and its news.

use rhai::Dynamic;

use super::Run::Look;
use super::{Answer, Args, Function, Thing, What, value};
use crate::game::{AnyRow, LeaderId, NationId, PlaceId, RowId, Settings, TableId, UnitId};
use crate::schema::{Decimal, Problem, RuleValue, Text, name};
use crate::script::run::Scene;
use crate::turn::{Audience, BattleId, Die, News};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "roll(sides, why?)",
        "Rolls a die. The Dice sheet lists it under why.",
        Look(roll),
    ),
    Function::new(
        "chance(percent, why?)",
        "Whether a chance comes up: a d100 of percent or less.",
        Look(chance),
    ),
    Function::new(
        "pick(list, why?)",
        "One of a list's items, by a roll. Blank if it has none.",
        Look(pick),
    ),
    Function::new(
        "news(text)",
        "Tells everybody.",
        Look(|scene, args| announce(scene, Audience::All, args.text(0)?)),
    ),
    Function::new(
        "tell(nation, text)",
        "Tells one nation, or the nation of a unit or leader.",
        Look(tell),
    ),
    Function::new(
        "print(value)",
        "Shows a value to you alone, in the News sheet of the results.",
        Look(print),
    ),
    Function::new(
        "turn()",
        "The number of this turn.",
        Look(|scene, _| Ok(scene.turn.number().into())),
    ),
    Function::new(
        "game()",
        "The Game sheet as a row, as in game()[\"Season\"].",
        Look(|scene, _| Ok(Thing::at(&scene.turn.game, Settings.any()).into())),
    ),
    Function::new(
        "nation(name)",
        "The nation of this name.",
        Look(|scene, args| one::<NationId>(scene, args, "a nation's name")),
    ),
    Function::new(
        "place(name)",
        "The place of this name.",
        Look(|scene, args| one::<PlaceId>(scene, args, "a place's name")),
    ),
    Function::new(
        "leader(name)",
        "The leader of this name.",
        Look(|scene, args| one::<LeaderId>(scene, args, "a leader's name")),
    ),
    Function::new(
        "units_called(nation, name)",
        "A nation's living units of this ID, name or army.",
        Look(units_called),
    ),
    Function::new(
        "nations()",
        "Every nation.",
        Look(|scene, _| Ok(all::<NationId>(scene))),
    ),
    Function::new(
        "places()",
        "Every place.",
        Look(|scene, _| Ok(all::<PlaceId>(scene))),
    ),
    Function::new(
        "leaders()",
        "Every leader, active or not.",
        Look(|scene, _| Ok(all::<LeaderId>(scene))),
    ),
    Function::new("units()", "Every row of living units.", Look(units)),
    Function::new("battles()", "This turn's battles so far.", Look(battles)),
    Function::new(
        "sheet(name)",
        "The rows of any sheet that has a header row, your own included.",
        Look(sheet),
    ),
    Function::new("rule(name)", "The value of a house rule.", Look(rule)),
];

fn throw(scene: &mut Scene, args: &Args, sides: i64) -> Answer<i64> {
    let why = args.why(scene, 1)?;
    scene.shared.watch.charge(1 + why.len() / 50)?;
    let stream = scene.stream();
    Ok(scene.turn.roll(stream, Die::sides(sides), why))
}

fn roll(scene: &mut Scene, args: &Args) -> Answer {
    Ok(throw(scene, args, args.whole(0, 1, 1_000_000_000)?)?.into())
}

fn chance(scene: &mut Scene, args: &Args) -> Answer {
    let percent = args.number(0)?;
    Ok((Decimal::from(throw(scene, args, 100)?) <= percent).into())
}

fn pick(scene: &mut Scene, args: &Args) -> Answer {
    let items = value::items(args.at(0));
    if items.is_empty() {
        return Ok(value::blank());
    }
    let index = throw(scene, args, items.len() as i64)? - 1;
    Ok(items.into_iter().nth(index as usize).unwrap_or_default())
}

fn announce(scene: &mut Scene, to: Audience, text: Text) -> Answer {
    // Each piece of news is written in many reports.
    scene.shared.watch.charge(5 + text.len() / 10)?;
    if !text.trim().is_empty() {
        scene.turn.record.news.push(News {
            to,
            text: text.into(),
        });
    }
    Ok(Dynamic::UNIT)
}

fn tell(scene: &mut Scene, args: &Args) -> Answer {
    // A place with no owner, or a draw's winner, has nobody to tell.
    if args.given(0).is_none() {
        return Ok(Dynamic::UNIT);
    }
    announce(
        scene,
        Audience::Nation(args.nation(scene, 0)?),
        args.text(1)?,
    )
}

fn print(scene: &mut Scene, args: &Args) -> Answer {
    let shown = if args.at(0).is_unit() {
        "(blank)".into()
    } else {
        args.text(0)?
    };
    announce(
        scene,
        Audience::Gm,
        format!("{}: {shown}", scene.source()).into(),
    )
}

fn one<Id: RowId>(scene: &Scene, args: &Args, needed: &str) -> Answer {
    let row = args
        .given(0)
        .map(|_| args.row::<Id>(scene, 0, needed))
        .transpose()?;
    let thing = Thing::row::<Id>(&scene.turn.game, row);
    Ok(match super::Asked::of(args.at(0)) {
        Some(part) => part.mark(thing),
        None => thing,
    })
}

fn all<Id: RowId>(scene: &Scene) -> Dynamic {
    Thing::rows(&scene.turn.game, scene.turn.game.all::<Id>())
}

fn units(scene: &mut Scene, _: &Args) -> Answer {
    Ok(Thing::rows::<UnitId>(
        &scene.turn.game,
        scene
            .units_of(What::Row(Settings.any()))
            .unwrap_or_default(),
    ))
}

fn units_called(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let rows = game.units_called(args.nation(scene, 0)?, &args.name(1)?);
    Ok(Thing::rows(
        game,
        rows.into_iter().filter(|&unit| game.is_living(unit)),
    ))
}

fn battles(scene: &mut Scene, _: &Args) -> Answer {
    Ok((0..scene.turn.record.battles.len())
        .map(|index| Thing::battle(&scene.turn, BattleId(index)))
        .collect())
}

/// The table that the rules read from the sheet of this name.
pub fn table_called(sheet: &str) -> Option<TableId> {
    TableId::ALL
        .into_iter()
        .find(|table| name::same(table.name(), sheet))
}

pub fn no_such_sheet(typed: &str, sheets: &[Text]) -> Problem {
    let names = || sheets.iter().map(Text::as_str);
    let help = name::did_you_mean(typed, names())
        .unwrap_or_else(|| format!("it has {}", name::join(names(), "and")));
    Problem::error(format!("the workbook has no sheet called \"{typed}\"")).help(help)
}

fn sheet(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let catalogue = &scene.shared.catalogue;
    let typed = args.name(0)?;
    if let Some(table) = table_called(&typed) {
        return Ok((0..game.table(table).len())
            .map(|index| Thing::at(game, AnyRow { table, index }))
            .collect());
    }
    let Some(table) = catalogue
        .tables
        .iter()
        .position(|table| name::same(&table.sheet, &typed))
    else {
        // The names of the GM's sheets are not for a player's eyes.
        let problem = match super::Asked::of(args.at(0)) {
            Some(_) => Problem::error(format!("nothing is called \"{typed}\"")),
            None => no_such_sheet(&typed, &catalogue.sheet_names),
        };
        return Err(args.blame(0, problem));
    };
    let rows = catalogue.tables[table].rows.iter().enumerate();
    let name = |values: &[crate::game::Value]| {
        values
            .first()
            .map(|first| game.show(first))
            .unwrap_or_default()
    };
    Ok(rows
        .map(|(row, own)| Thing::new(What::OwnRow { table, row }, name(&own.values)))
        .collect())
}

fn rule(scene: &mut Scene, args: &Args) -> Answer {
    let typed = args.name(0)?;
    let book = &scene.turn.game.rulebook;
    let Some(rule) = book.all().find(|rule| name::same(&rule.name, &typed)) else {
        let help = name::did_you_mean(&typed, book.all().map(|rule| rule.name.as_str()));
        let problem = Problem::error(format!("no house rule is called \"{typed}\""));
        return Err(args.blame(0, Problem { help, ..problem }));
    };
    Ok(match &rule.value {
        RuleValue::Blank => value::blank(),
        RuleValue::Number(number) => value::of_number(*number),
        RuleValue::Flag(on) => (*on).into(),
        RuleValue::Text(text) => value::of_text(text),
    })
}
