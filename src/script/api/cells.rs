//! Reading and writing any column of any row.

use rhai::Dynamic;

use super::args::Args;
use super::function::Action::{Changes, Reads};
use super::function::Function;
use crate::game::{self, AnyRow, NationId, OrderId, RowId, TableId, Value, nation, unit};
use crate::schema::{Decimal, Kind, Problem, Text, name, number};
use crate::script::context::HookContext;
use crate::script::holders::{abilities_cell, holder_at, names_in};
use crate::script::stop::Answer;
use crate::script::value::{self, Referent};
use crate::turn::Cause;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "row[column]",
        "A cell of a unit, leader, nation, place, order or any other row. A unit also has the columns of its type.",
        Reads(get),
    ),
    Function::new(
        "row[column] = value",
        "Writes a cell of a unit, leader, nation or place, or a setting of the game. A new name makes a new column.",
        Changes(set),
    ),
];

/// A column's bound this near to 0 is the end of a scale, as `Morale` has. A number past it is held to it, and is
/// no mistake.
const SCALE: i64 = 10_000;

fn get(context: &mut HookContext, args: &Args) -> Answer {
    if let Some(ordered) = ground_as_ordered(context, args) {
        return Ok(ordered);
    }
    match row_in(context, args)? {
        Some(referent) => read(context, referent, &column_in(args)?),
        None => Ok(value::blank()),
    }
}

/// An option of an attack, such as `terrain: hills`, stands in for that column of the place of its battle.
fn ground_as_ordered(context: &HookContext, args: &Args) -> Option<Dynamic> {
    let figures_battle = context
        .event
        .of_figure(|about| about.battle)
        .map(|(battle, _)| battle);
    let battle = context
        .turn
        .battle(context.event.battle.or(figures_battle)?);
    let options = &battle.order.as_ref()?.options;
    if options.is_empty() {
        return None;
    }
    let is_battlefield = match args.referent(context, 0)? {
        Referent::Row(row) => battle.place.is_some_and(|place| place.any() == row),
        Referent::BareName => battle.place.is_none(),
        _ => false,
    };
    let column = column_in(args).ok().filter(|_| is_battlefield)?;
    let game = &context.turn.game;
    let mut columns = game.declared.columns.places.iter();
    if !columns.any(|known| name::same(known.name, &column)) {
        return None;
    }
    let (_, cell) = options
        .iter()
        .find(|(option, _)| name::same(option, &column))?;
    Some(value::of_cell(game, cell))
}

/// The row before the brackets, or none for a blank or a name that has no row.
fn row_in(context: &HookContext, args: &Args) -> Answer<Option<Referent>> {
    match args.referent(context, 0) {
        // A player who named no nation here gets the order rejected.
        None | Some(Referent::BareName) if args.is_from_player(0) => {
            args.nation(context, 0).map(|_| None)
        }
        None if args.at(0).is_unit() => Ok(None),
        Some(Referent::BareName) => Ok(None),
        Some(
            referent @ (Referent::Row(_)
            | Referent::OwnRow { .. }
            | Referent::RowlessUnit
            | Referent::Order(_)),
        ) => Ok(Some(referent)),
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
pub fn read(context: &HookContext, referent: Referent, column: &str) -> Answer {
    match referent {
        Referent::Row(row) => read_row(context, row, column),
        Referent::OwnRow { table, row } => read_own(context, table, row, column),
        Referent::RowlessUnit => read_recruit(context, column),
        // An order that goes on from an earlier turn has no row.
        Referent::Order(of) => context
            .order(of)
            .filter(|order| order.row != OrderId::NO_ROW)
            .map_or(Ok(value::blank()), |order| {
                read_row(context, order.row.any(), column)
            }),
        _ => Ok(value::blank()),
    }
}

/// The slot of the column that a script names.
pub fn slot(context: &HookContext, table: TableId, column: &str) -> Option<usize> {
    let game = &context.turn.game;
    let exact = game
        .table(table)
        .slots()
        .iter()
        // A header of the GM's own comes before a name that format 2 added.
        .position(|slot| slot.name == column && slot.declared.is_none_or(|it| it.since == 1));
    exact
        .or_else(|| game.table(table).find_slot(column))
        .or_else(|| game.table(table).find_slot(game.unalias(column)))
}

/// A cell of a row of the game. A unit also has the columns of its type.
fn read_row(context: &HookContext, row: AnyRow, column: &str) -> Answer {
    let game = &context.turn.game;
    let Some(slot) = slot(context, row.table, column) else {
        let unit_type = row.to().and_then(|unit| game.type_of(unit));
        return match unit_type {
            Some(unit_type) => read_row(context, unit_type.any(), column),
            None => missing_cell(context, row.table, column),
        };
    };
    match context.turn.read_cell(row, slot) {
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

/// A column that a table lacks is blank to an ability, which may be shared between games. In a `Put` or a row of
/// Special Orders it is a slip, unless a script makes that column.
fn missing_cell(context: &HookContext, table: TableId, column: &str) -> Answer {
    let catalogue = &context.shared.catalogue;
    let script = context.call.script;
    let mut orders = catalogue.sheet_orders.iter();
    let is_strict =
        catalogue.puts.contains(&script) || orders.any(|it| it.column_of(script).is_some());
    let mut written = catalogue.written_columns.iter();
    // A unit with no type, or an order, may lack what others have.
    if !is_strict
        || matches!(table, TableId::Units | TableId::Orders)
        || written.any(|it| name::same(it, column))
    {
        return Ok(value::blank());
    }
    let (sheets, tables) = match table {
        TableId::Types => ("Units or Unit Types", vec![TableId::Units, table]),
        _ => (table.name(), vec![table]),
    };
    let slots = tables
        .iter()
        .flat_map(|&table| context.turn.game.table(table).slots());
    let help = name::did_you_mean(column, slots.map(|slot| slot.name.as_str()));
    let problem = Problem::error(format!("there is no column \"{column}\" on {sheets}"));
    Err(problem
        .help(help.unwrap_or("add it there, or read it from the row that has it".into()))
        .into())
}

fn unusable(cell: String, what: &str) -> Problem {
    Problem::error(format!("{cell} holds {what}")).help("mend that cell, since this line reads it")
}

/// A cell of one of the GM's own tables.
fn read_own(context: &HookContext, table: usize, row: usize, column: &str) -> Answer {
    let table = &context.shared.catalogue.tables[table];
    let headers = || table.headers.iter().map(Text::as_str);
    let Some(header) = headers().position(|header| name::same(header, column)) else {
        let help = name::did_you_mean(column, headers())
            .unwrap_or_else(|| format!("it has {}", name::join(headers(), "and")));
        let problem = Problem::error(format!(
            "the sheet {} has no column \"{column}\"",
            table.sheet
        ));
        return Err(problem.help(help).into());
    };
    let row = &table.rows[row];
    match &row.values[header] {
        Value::Unusable(what) => Err(unusable(table.address(row, header).to_string(), what).into()),
        cell => Ok(value::of_cell(&context.turn.game, cell)),
    }
}

/// A cell of a unit that has no row: what the figure says of it, or else what its type has.
fn read_recruit(context: &HookContext, column: &str) -> Answer {
    let game = &context.turn.game;
    let Some(about) = &context.event.about else {
        return Ok(value::blank());
    };
    let Some(unit_type) = about.unit_type else {
        return Ok(value::blank());
    };
    let cell = match slot(context, TableId::Units, column) {
        Some(slot) if slot == unit::NATION.slot => Value::Nation(about.nation),
        Some(slot) if slot == unit::ARMY.slot => Value::text(about.army.clone()),
        Some(slot) if slot == unit::PLACE.slot => about.place.map_or(Value::Blank, Value::Place),
        Some(slot) if slot != unit::TYPE.slot && slot != unit::MEN.slot => {
            game.table(TableId::Units).slots()[slot].default.clone()
        }
        _ => return read_row(context, unit_type.any(), column),
    };
    Ok(value::of_cell(game, &cell))
}

fn set(context: &mut HookContext, args: &Args) -> Answer {
    let column = column_in(args)?;
    let row = writable_row(context, args, &column)?;
    let typed = value::to_cell(args.at(2)).map_err(|problem| args.blame(2, problem))?;
    if args.at(2).is_unit() && args.is_from_player(2) {
        return Err(args.wrong(2, "a value"));
    }
    let slot = match slot(context, row.table, &column) {
        Some(slot) => slot,
        None if typed.is_blank() => return Ok(Dynamic::UNIT),
        None => new_column(context, row.table, &column)?,
    };
    write(context, row, slot, typed).map_err(|mut problem| {
        problem.message = format!("for {column}, {}", problem.message);
        args.blame(2, problem)
    })?;
    Ok(Dynamic::UNIT)
}

/// The row before the brackets, if scripts may write its cells.
fn writable_row(context: &HookContext, args: &Args, column: &str) -> Answer<AnyRow> {
    let problem = match row_in(context, args)? {
        Some(Referent::Row(row)) if holder_at(row).is_some() => return Ok(row),
        None => Problem::error(format!(
            "there is no row here whose \"{column}\" could be written"
        ))
        .help("ask first whether there is one, as in: if battle.winner { ... }"),
        Some(_) => Problem::error(format!(
            "{} can be read, but not changed",
            value::describe(args.at(0))
        ))
        .help("scripts write the cells of units, leaders, nations and places"),
    };
    Err(problem.into())
}

fn new_column(context: &mut HookContext, table: TableId, column: &str) -> Result<usize, Problem> {
    if column.chars().count() > 100 {
        return Err(Problem::error(
            "a column's name may have at most 100 letters",
        ));
    }
    context
        .shared
        .limits
        .charge(2000 + context.turn.game.table(table).len() / 5)?;
    Ok(context.turn.game.slot_or_new(table, column))
}

/// Writes a cell as if the value had been typed in it.
pub fn write(
    context: &mut HookContext,
    row: AnyRow,
    slot: usize,
    mut typed: Value,
) -> Result<(), Problem> {
    let game = &context.turn.game;
    let why = context.ability().name.clone();
    let cause = Cause::Ability(context.call.holder);
    if let Value::Text(text) = &typed {
        context.shared.limits.charge(text.len() / 100)?;
    }
    if let Value::Number(number) = &mut typed {
        *number = fit(*number, game.table(row.table).slots()[slot].kind());
    }
    if holder_at(row).is_some_and(|holder| abilities_cell(holder).1 == slot) {
        for ability in names_in(&game::read::value(game, &typed, Kind::List)?) {
            context.shared.put_in_use(game, ability)?;
        }
    }
    match (row.to::<NationId>(), &typed) {
        // A blank treasury is not kept, so it read as 0, and what is written is the change.
        (Some(nation), Value::Number(change))
            if slot == nation::TREASURY.slot && game.is_blank(nation, nation::TREASURY) =>
        {
            context.turn.book_other(nation, *change, &why, cause);
            Ok(())
        }
        _ => context.turn.write_cell(row, slot, &typed, &why, cause),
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
