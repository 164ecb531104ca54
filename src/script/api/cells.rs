//! Reading and writing any column of any row.

use rhai::Dynamic;

use super::Run::{Change, Look};
use super::{Answer, Args, Asked, Function, What, value};
use crate::game::{AnyRow, NationId, RowId, TableId, Value, nation, unit};
use crate::schema::{Decimal, Kind, Problem, Text, name, number};
use crate::script::catalogue::{abilities_cell, holder_at, names_in};
use crate::script::run::Scene;
use crate::turn::Cause;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "row[column]",
        "A cell of a unit, leader, nation, place, order or any other row. A unit also has the columns of its type.",
        Look(get),
    ),
    Function::new(
        "row[column] = value",
        "Writes a cell of a unit, leader, nation or place, or a setting of the game. A new name makes a new column.",
        Change(set),
    ),
];

/// A number is held to its column's bounds if they are this near, as those of a scale like `Morale` are.
const SCALE: i64 = 10_000;

fn get(scene: &mut Scene, args: &Args) -> Answer {
    if let Some(ordered) = ground_as_ordered(scene, args) {
        return Ok(ordered);
    }
    match row_in(scene, args)? {
        Some(what) => read(scene, what, &column_in(args)?),
        None => Ok(value::blank()),
    }
}

/// An option of an attack, such as `terrain: hills`, stands in for that column of the place of its battle.
fn ground_as_ordered(scene: &Scene, args: &Args) -> Option<Dynamic> {
    let battle = scene
        .occasion
        .battle
        .or(scene.occasion.about.battle.map(|(battle, _)| battle))?;
    let game = &scene.turn.game;
    let battle = scene.turn.battle(battle);
    let options = &battle
        .order
        .as_ref()
        .filter(|order| !order.options.is_empty())?
        .options;
    let is_the_field = match args.what(scene, 0)? {
        What::Row(row) => battle.place.is_some_and(|place| place.any() == row),
        What::Word => battle.place.is_none(),
        _ => false,
    };
    let column = column_in(args).ok().filter(|_| is_the_field)?;
    game.declared
        .columns
        .places
        .iter()
        .find(|known| name::same(known.name, &column))?;
    options
        .iter()
        .find(|(option, _)| name::same(option, &column))
        .map(|(_, cell)| value::of_cell(game, cell))
}

/// The row before the brackets, or none for a blank or a name that has no row.
fn row_in(scene: &Scene, args: &Args) -> Answer<Option<What>> {
    match args.what(scene, 0) {
        None | Some(What::Word) if Asked::of(args.at(0)).is_some() => {
            args.nation(scene, 0).map(|_| None)
        }
        None if args.at(0).is_unit() => Ok(None),
        Some(What::Word) => Ok(None),
        Some(what @ (What::Row(_) | What::OwnRow { .. } | What::Recruit | What::Order(_))) => {
            Ok(Some(what))
        }
        _ => {
            let problem = Problem::error(format!("{} has no columns", value::describe(args.at(0))));
            Err(problem
                .help("go on to a row first, as in figure.unit[\"Men\"] or battle.place[\"Owner\"]")
                .into())
        }
    }
}

fn column_in(args: &Args) -> Answer<Text> {
    if value::number_in(args.at(1)).is_some() && !args.at(0).is_unit() {
        return Err(args.wrong(1, "the name of a column, in quotes"));
    }
    args.name(1)
}

/// A cell, or a blank if the row has no such column.
pub fn read(scene: &Scene, what: What, column: &str) -> Answer {
    match what {
        What::Row(row) => read_row(scene, row, column),
        What::OwnRow { table, row } => read_own(scene, table, row, column),
        What::Recruit => read_recruit(scene, column),
        What::Order(of) => scene.order(of).map_or(Ok(value::blank()), |order| {
            read_row(scene, order.row.any(), column)
        }),
        _ => Ok(value::blank()),
    }
}

fn slot(scene: &Scene, table: TableId, column: &str) -> Option<usize> {
    let game = &scene.turn.game;
    let exact = game
        .table(table)
        .slots()
        .iter()
        .position(|slot| slot.name == column);
    exact
        .or_else(|| game.table(table).find_slot(column))
        .or_else(|| game.table(table).find_slot(game.unalias(column)))
}

fn read_row(scene: &Scene, row: AnyRow, column: &str) -> Answer {
    let game = &scene.turn.game;
    let Some(slot) = slot(scene, row.table, column) else {
        let unit_type = row.to().and_then(|unit| game.type_of(unit));
        return unit_type.map_or(Ok(value::blank()), |unit_type| {
            read_row(scene, unit_type.any(), column)
        });
    };
    match scene.turn.read_cell(row, slot) {
        Value::Unusable(what) => {
            let cell = game.address(row, slot).map(|cell| cell.to_string());
            Err(unusable(
                cell.unwrap_or_else(|| format!("the {column} of {}", game.name_of(row))),
                &what,
            )
            .into())
        }
        cell => Ok(value::of_cell(game, &cell)),
    }
}

fn unusable(cell: String, what: &str) -> Problem {
    Problem::error(format!("{cell} holds {what}")).help("mend that cell, since this line reads it")
}

fn read_own(scene: &Scene, table: usize, row: usize, column: &str) -> Answer {
    let table = &scene.shared.catalogue.tables[table];
    let Some(header) = table
        .headers
        .iter()
        .position(|header| name::same(header, column))
    else {
        let headers = || table.headers.iter().map(Text::as_str);
        let help = name::did_you_mean(column, headers())
            .unwrap_or_else(|| format!("it has {}", name::join(headers(), "and")));
        return Err(Problem::error(format!(
            "the sheet {} has no column \"{column}\"",
            table.sheet
        ))
        .help(help)
        .into());
    };
    let row = &table.rows[row];
    match &row.values[header] {
        Value::Unusable(what) => Err(unusable(table.address(row, header).to_string(), what).into()),
        cell => Ok(value::of_cell(&scene.turn.game, cell)),
    }
}

fn read_recruit(scene: &Scene, column: &str) -> Answer {
    let game = &scene.turn.game;
    let about = &scene.occasion.about;
    let Some(unit_type) = about.unit_type else {
        return Ok(value::blank());
    };
    let cell = match slot(scene, TableId::Units, column) {
        Some(slot) if slot == unit::NATION.slot => Value::Nation(about.nation),
        Some(slot) if slot == unit::ARMY.slot => Value::text(about.army.clone()),
        Some(slot) if slot == unit::PLACE.slot => about.place.map_or(Value::Blank, Value::Place),
        Some(slot) if slot != unit::TYPE.slot && slot != unit::MEN.slot => {
            game.table(TableId::Units).slots()[slot].default.clone()
        }
        _ => return read_row(scene, unit_type.any(), column),
    };
    Ok(value::of_cell(game, &cell))
}

fn set(scene: &mut Scene, args: &Args) -> Answer {
    let column = column_in(args)?;
    let row = match row_in(scene, args)? {
        Some(What::Row(row)) if holder_at(row).is_some() => row,
        None => {
            let problem = Problem::error(format!(
                "there is no row here whose \"{column}\" could be written"
            ));
            return Err(problem
                .help("ask first whether there is one, as in: if battle.winner { ... }")
                .into());
        }
        Some(_) => {
            let problem = Problem::error(format!(
                "{} can be read, but not changed",
                value::describe(args.at(0))
            ));
            return Err(problem
                .help("scripts write the cells of units, leaders, nations and places")
                .into());
        }
    };
    let typed = value::to_cell(args.at(2)).map_err(|problem| args.blame(2, problem))?;
    if args.at(2).is_unit() && Asked::of(args.at(2)).is_some() {
        return Err(args.wrong(2, "a value"));
    }
    let slot = match slot(scene, row.table, &column) {
        Some(slot) => slot,
        None if typed.is_blank() => return Ok(Dynamic::UNIT),
        None => new_column(scene, row.table, &column)?,
    };
    write(scene, row, slot, typed).map_err(|problem| {
        args.blame(
            2,
            Problem {
                message: format!("for {column}, {}", problem.message),
                ..problem
            },
        )
    })?;
    Ok(Dynamic::UNIT)
}

fn new_column(scene: &mut Scene, table: TableId, column: &str) -> Result<usize, Problem> {
    if column.chars().count() > 100 {
        return Err(Problem::error(
            "a column's name may have at most 100 letters",
        ));
    }
    scene
        .shared
        .watch
        .charge(2000 + scene.turn.game.table(table).len() / 5)?;
    Ok(scene.turn.game.slot_or_new(table, column))
}

/// Writes a cell as if the value had been typed in it.
pub fn write(scene: &mut Scene, row: AnyRow, slot: usize, mut typed: Value) -> Result<(), Problem> {
    let game = &scene.turn.game;
    let why = scene.ability().name.clone();
    let cause = Cause::Ability(scene.call.holder);
    if let Value::Text(text) = &typed {
        scene.shared.watch.charge(text.len() / 100)?;
    }
    if let Value::Number(number) = &mut typed {
        *number = fit(*number, game.table(row.table).slots()[slot].kind());
    }
    if holder_at(row).is_some_and(|holder| abilities_cell(holder).1 == slot) {
        for ability in names_in(&crate::game::read::value(game, &typed, Kind::List)?) {
            scene.shared.wake(game, ability)?;
        }
    }
    match (row.to::<NationId>(), &typed) {
        // A blank treasury is not kept, so it read as 0, and what is written is the change.
        (Some(nation), Value::Number(change))
            if slot == nation::TREASURY.slot && game.is_blank(nation, nation::TREASURY) =>
        {
            scene.turn.book_other(nation, *change, &why, cause);
            Ok(())
        }
        _ => scene.turn.write_cell(row, slot, &typed, &why, cause),
    }
}

/// The nearest number that a column can hold: men come whole, and never fewer than none.
fn fit(number: Decimal, kind: Kind) -> Decimal {
    let (number, least, most) = match kind {
        Kind::Whole(least, most) => (number::round(number, 0), least, most),
        Kind::Number(least, most) => (number, least, most),
        _ => return number,
    };
    let number = if least >= -SCALE {
        number.max(least.into())
    } else {
        number
    };
    if most <= SCALE {
        number.min(most.into())
    } else {
        number
    }
}
