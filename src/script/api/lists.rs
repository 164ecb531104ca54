//! Lists, and the columns of a list of rows.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Map};

use super::args::Args;
use super::cells;
use super::function::Action::{Edits, Pure, Reads};
use super::function::Function;
use super::operators::{is_match, number_or_blank};
use crate::schema::{Decimal, Text, name, number};
use crate::script::context::{HookContext, work};
use crate::script::stop::Answer;
use crate::script::value;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "len(list)",
        "How many items a list has, or letters a text.",
        Pure(|args| Ok(length(args.at(0)).into())),
    ),
    Function::new(
        "list/text.len",
        "The same.",
        Pure(|args| Ok(length(args.at(0)).into())),
    ),
    Function::new(
        "is_empty(list)",
        "Whether it has none.",
        Pure(|args| Ok((length(args.at(0)) == 0).into())),
    ),
    Function::new(
        "contains(list, item)",
        "Whether a list has an item, or a text has another within it. The same as: item in list.",
        Pure(contains),
    ),
    Function::new(
        "index_of(list, item)",
        "Where a list has an item, counting from 0, or else -1.",
        Pure(index_of),
    ),
    Function::new(
        "first(list)",
        "The first item, or a blank.",
        Pure(|args| Ok(or_blank(value::items(args.at(0)).into_iter().next()))),
    ),
    Function::new(
        "last(list)",
        "The last item, or a blank.",
        Pure(|args| Ok(or_blank(value::items(args.at(0)).pop()))),
    ),
    Function::new("push(list, item)", "Adds an item at the end.", Edits(push)),
    Function::new(
        "pop(list)",
        "Takes off the last item, and gives it.",
        Edits(|args| edit(args, |list| or_blank(list.pop()))),
    ),
    Function::new("sort(list)", "Puts it in order, least first.", Edits(sort)),
    Function::new(
        "reverse(list)",
        "Turns it round.",
        Edits(|args| {
            edit(args, |list| {
                list.reverse();
                Dynamic::UNIT
            })
        }),
    ),
    Function::new(
        "sum(list)",
        "The total of a list of numbers.",
        Pure(|args| Ok(total(numbers(args, 0)?))),
    ),
    Function::new(
        "join(list, separator)",
        "The items as one text.",
        Pure(join),
    ),
    Function::new(
        "map.keys()",
        "The names in a map, such as #{ hills: 2, forest: 1 }.",
        Pure(keys),
    ),
    Function::new(
        "column(rows, column)",
        "The list of the rows' cells in a column.",
        Reads(|context, args| Ok(column(context, args)?.into())),
    ),
    Function::new(
        "sorted_by(rows, column)",
        "The rows in the order of a column, least first.",
        Reads(sorted_by),
    ),
];

fn or_blank(item: Option<Dynamic>) -> Dynamic {
    item.unwrap_or_else(value::blank)
}

fn length(value: &Dynamic) -> i64 {
    let length = if let Some(list) = value::list_in(value) {
        list.len()
    } else if let Some(map) = value.read_lock::<Map>() {
        map.len()
    } else {
        value::show(value).chars().count()
    };
    length as i64
}

fn contains(args: &mut Args) -> Answer {
    let list = args.at(0);
    let item = args.at(1);
    let whole = value::number_in(item).filter(Decimal::is_integer);
    let whole = whole.map(number::whole);
    let found = if let Some(list) = value::list_in(list) {
        list.iter().any(|listed| is_match(args, listed, item))
    } else if let Some(map) = list.read_lock::<Map>() {
        map.contains_key(value::show(item).as_str())
    } else if let Some(range) = list.read_lock::<Range<i64>>() {
        whole.is_some_and(|whole| range.contains(&whole))
    } else if let Some(range) = list.read_lock::<RangeInclusive<i64>>() {
        whole.is_some_and(|whole| range.contains(&whole))
    } else {
        !item.is_unit()
            && name::key(&value::show(list)).contains(name::key(&value::show(item)).as_str())
    };
    Ok(found.into())
}

fn index_of(args: &mut Args) -> Answer {
    let index = value::items(args.at(0))
        .iter()
        .position(|item| is_match(args, item, args.at(1)));
    Ok(index.map_or(-1, |index| index as i64).into())
}

/// Changes the list that is the first argument. A blank is an empty list.
fn edit(args: &mut Args, change: impl FnOnce(&mut Array) -> Dynamic) -> Answer {
    if args.at(0).is_unit() {
        *args.values[0] = Array::new().into();
    }
    let answer = args.values[0]
        .write_lock::<Array>()
        .map(|mut list| change(&mut list));
    answer.ok_or_else(|| args.wrong(0, "a list"))
}

fn push(args: &mut Args) -> Answer {
    let item = args.values[1].take();
    edit(args, |list| {
        list.push(item);
        Dynamic::UNIT
    })
}

/// Numbers come before texts.
fn sort_key(item: &Dynamic) -> (bool, Decimal, Text) {
    match number_or_blank(item) {
        Some(number) => (false, number, Text::default()),
        None => (true, Decimal::ZERO, name::key(&value::show(item))),
    }
}

fn sort(args: &mut Args) -> Answer {
    edit(args, |list| {
        list.sort_by_cached_key(sort_key);
        list.clone().into()
    })
}

/// The items of a list of numbers, without its blanks.
pub fn numbers(args: &Args, index: usize) -> Answer<Vec<Decimal>> {
    let items = value::items(args.at(index));
    args.limits.add_work_for(items.len(), work::LOOK);
    let numbers: Option<Vec<Decimal>> = items
        .iter()
        .filter(|item| !item.is_unit())
        .map(value::number_in)
        .collect();
    numbers.ok_or_else(|| args.wrong(index, "a list of nothing but numbers"))
}

fn total(numbers: Vec<Decimal>) -> Dynamic {
    value::of_number(
        numbers
            .into_iter()
            .fold(Decimal::ZERO, Decimal::saturating_add),
    )
}

fn join(args: &mut Args) -> Answer {
    Ok(value::of_new_text(value::joined(
        args.at(0),
        &args.text(1)?,
    ))?)
}

fn keys(args: &mut Args) -> Answer {
    let map = args.at(0).read_lock::<Map>();
    Ok(map
        .iter()
        .flat_map(|map| map.keys())
        .map(|key| value::of_text(key))
        .collect())
}

/// The cells that the rows of the first argument have in the column that the second names.
fn column(context: &HookContext, args: &Args) -> Answer<Array> {
    cells_of(context, args, &value::items(args.at(0)))
}

/// The cells that some rows have in the column that the second argument names.
pub fn cells_of(context: &HookContext, args: &Args, rows: &[Dynamic]) -> Answer<Array> {
    let column = args.name(1)?;
    args.limits.add_work_for(rows.len(), work::CELL);
    let mut cells = Array::new();
    for row in rows {
        let handle = value::handle_in(row).ok_or_else(|| args.wrong(0, "a list of rows"))?;
        cells.push(cells::read(context, context.resolve(&handle), &column)?);
    }
    Ok(cells)
}

fn sorted_by(context: &mut HookContext, args: &Args) -> Answer {
    let mut rows: Vec<_> = value::items(args.at(0))
        .into_iter()
        .zip(column(context, args)?)
        .collect();
    rows.sort_by_cached_key(|(_, cell)| sort_key(cell));
    Ok(rows.into_iter().map(|(row, _)| row).collect())
}
