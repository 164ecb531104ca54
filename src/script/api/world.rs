//! What every hook can reach: the game's rows and sheets, its dice, and its news.

use rhai::{Array, Dynamic};

use super::args::Args;
use super::function::Action::Reads;
use super::function::Function;
use crate::game::{
    AnyRow, Game, LeaderId, NationId, PlaceId, RowId, Settings, TableId, UnitId, Value,
};
use crate::schema::{Decimal, Problem, RuleValue, Text, format, name};
use crate::script::context::HookContext;
use crate::script::stop::Answer;
use crate::script::value::{self, Handle, OrderPart, Referent, ScriptSheet};
use crate::turn::{Audience, BattleId, Die, News};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "roll(sides, why?)",
        "Rolls a die. The Dice sheet lists it under why.",
        Reads(roll),
    ),
    Function::new(
        "chance(percent, why?)",
        "Whether a chance comes up: a d100 of percent or less.",
        Reads(chance),
    ),
    Function::new(
        "pick(list, why?)",
        "One of a list's items, by a roll. Blank if it has none.",
        Reads(pick),
    ),
    Function::new(
        "news(text)",
        "Tells everybody.",
        Reads(|context, args| announce(context, Audience::All, args.text(0)?)),
    ),
    Function::new(
        "tell(nation, text)",
        "Tells one nation, or the nation of a unit or leader.",
        Reads(tell),
    ),
    Function::new(
        "print(value)",
        "Shows a value to you alone, in turnsheet try and in the News sheet of the results.",
        Reads(print),
    ),
    Function::new(
        "turn()",
        "The number of this turn.",
        Reads(|context, _| Ok(context.turn.number().into())),
    ),
    Function::new(
        "game()",
        "The Game sheet as a row, as in game()[\"Season\"].",
        Reads(|context, _| Ok(Handle::at(&context.turn.game, Settings.any()).into())),
    ),
    Function::new(
        "nation(name)",
        "The nation of this name.",
        Reads(|context, args| one::<NationId>(context, args, "a nation's name")),
    ),
    Function::new(
        "place(name)",
        "The place of this name.",
        Reads(|context, args| one::<PlaceId>(context, args, "a place's name")),
    ),
    Function::new(
        "leader(name)",
        "The leader of this name.",
        Reads(|context, args| one::<LeaderId>(context, args, "a leader's name")),
    ),
    Function::new(
        "units_called(nation, name)",
        "A nation's living units of this ID, name or army.",
        Reads(units_called),
    ),
    Function::new(
        "nations()",
        "Every nation.",
        Reads(|context, _| Ok(all::<NationId>(context))),
    ),
    Function::new(
        "places()",
        "Every place.",
        Reads(|context, _| Ok(all::<PlaceId>(context))),
    ),
    Function::new(
        "leaders()",
        "Every leader, active or not.",
        Reads(|context, _| Ok(all::<LeaderId>(context))),
    ),
    Function::new("units()", "Every row of living units.", Reads(units)),
    Function::new("battles()", "This turn's battles so far.", Reads(battles)),
    Function::new(
        "sheet(name)",
        "The rows of any sheet that has a header row, your own included.",
        Reads(|context, args| Ok(rows_of(context, sheet_called(context, args)?).into())),
    ),
    Function::new("rule(name)", "The value of a house rule.", Reads(rule)),
];

/// Rolls a die, and lists it under the second argument.
fn throw(context: &mut HookContext, args: &Args, sides: i64) -> Answer<i64> {
    let why = args.why(context, 1)?;
    context.shared.limits.charge(1 + why.len() / 50)?;
    let stream = context.stream();
    Ok(context.turn.roll(stream, Die::sides(sides), why))
}

fn roll(context: &mut HookContext, args: &Args) -> Answer {
    Ok(throw(context, args, args.whole(0, 1, 1_000_000_000)?)?.into())
}

fn chance(context: &mut HookContext, args: &Args) -> Answer {
    let percent = args.number(0)?;
    Ok((Decimal::from(throw(context, args, 100)?) <= percent).into())
}

fn pick(context: &mut HookContext, args: &Args) -> Answer {
    let items = value::items(args.at(0));
    if items.is_empty() {
        return Ok(value::blank());
    }
    let index = throw(context, args, items.len() as i64)? - 1;
    Ok(items.into_iter().nth(index as usize).unwrap_or_default())
}

fn announce(context: &mut HookContext, to: Audience, text: Text) -> Answer {
    // Each piece of news is written in many reports.
    context.shared.limits.charge(5 + text.len() / 10)?;
    if !text.trim().is_empty() {
        context.turn.record.news.push(News {
            to,
            text: text.into(),
        });
    }
    Ok(Dynamic::UNIT)
}

fn tell(context: &mut HookContext, args: &Args) -> Answer {
    // A place with no owner, or a draw's winner, has nobody to tell.
    if args.given(0).is_none() {
        return Ok(Dynamic::UNIT);
    }
    announce(
        context,
        Audience::Nation(args.nation(context, 0)?),
        args.text(1)?,
    )
}

fn print(context: &mut HookContext, args: &Args) -> Answer {
    let shown = if args.at(0).is_unit() {
        "(blank)".into()
    } else {
        args.text(0)?
    };
    announce(
        context,
        Audience::Gm,
        format!("{}: {shown}", context.source()).into(),
    )
}

/// The row that the argument names. If a player named it, it is still marked as theirs.
fn one<Id: RowId>(context: &HookContext, args: &Args, needed: &str) -> Answer {
    let row = args
        .given(0)
        .map(|_| args.row::<Id>(context, 0, needed))
        .transpose()?;
    let handle = Handle::row::<Id>(&context.turn.game, row);
    Ok(match OrderPart::of(args.at(0)) {
        Some(part) => part.mark(handle),
        None => handle,
    })
}

fn all<Id: RowId>(context: &HookContext) -> Dynamic {
    Handle::rows(&context.turn.game, context.turn.game.all::<Id>())
}

fn units(context: &mut HookContext, _: &Args) -> Answer {
    let units = context.units_of(Referent::Row(Settings.any()));
    Ok(Handle::rows::<UnitId>(
        &context.turn.game,
        units.into_iter().flatten(),
    ))
}

fn units_called(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let rows = game.units_called(args.nation(context, 0)?, &args.name(1)?);
    Ok(Handle::rows(
        game,
        rows.into_iter().filter(|&unit| game.is_living(unit)),
    ))
}

fn battles(context: &mut HookContext, _: &Args) -> Answer {
    Ok((0..context.turn.record.battles.len())
        .map(|index| Handle::battle(&context.turn, BattleId(index)))
        .collect())
}

/// The table that the rules read from the sheet of this name.
pub fn table_called(game: &Game, sheet: &str) -> Option<TableId> {
    TableId::ALL
        .into_iter()
        .filter(|table| format::has_sheet(game.format(), table.name()))
        .find(|table| name::same(table.name(), sheet))
}

/// Says that the workbook has no such sheet, and hints at the nearest.
pub fn no_such_sheet(typed: &str, sheets: &[Text]) -> Problem {
    let names = || sheets.iter().map(Text::as_str);
    let help = name::did_you_mean(typed, names())
        .unwrap_or_else(|| format!("it has {}", name::join(names(), "and")));
    Problem::error(format!("the workbook has no sheet called \"{typed}\"")).help(help)
}

/// The sheet that the first argument names.
pub fn sheet_called(context: &HookContext, args: &Args) -> Answer<ScriptSheet> {
    let catalogue = &context.shared.catalogue;
    let typed = args.name(0)?;
    if let Some(table) = table_called(&context.turn.game, &typed) {
        return Ok(ScriptSheet::Game(table));
    }
    let mut own = catalogue.tables.iter();
    if let Some(table) = own.position(|table| name::same(&table.sheet, &typed)) {
        return Ok(ScriptSheet::Own(table));
    }
    // The names of the GM's sheets are not for a player's eyes.
    let problem = match OrderPart::of(args.at(0)) {
        Some(_) => Problem::error(format!("nothing is called \"{typed}\"")),
        None => no_such_sheet(&typed, &catalogue.sheet_names),
    };
    Err(args.blame(0, problem))
}

pub fn rows_of(context: &HookContext, sheet: ScriptSheet) -> Array {
    let rows = match sheet {
        ScriptSheet::Game(table) => context.turn.game.table(table).len(),
        ScriptSheet::Own(table) => context.shared.catalogue.tables[table].rows.len(),
    };
    (0..rows).map(|row| row_of(context, sheet, row)).collect()
}

pub fn row_of(context: &HookContext, sheet: ScriptSheet, index: usize) -> Dynamic {
    let game = &context.turn.game;
    match sheet {
        ScriptSheet::Game(table) => Handle::at(game, AnyRow { table, index }).into(),
        ScriptSheet::Own(table) => {
            // A row goes by its first cell.
            let cells = &context.shared.catalogue.tables[table].rows[index].values;
            let name = game.show(cells.first().unwrap_or(&Value::Blank));
            Handle::new(sheet.row(index), name).into()
        }
    }
}

fn rule(context: &mut HookContext, args: &Args) -> Answer {
    let typed = args.name(0)?;
    let book = &context.turn.game.rulebook;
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
