//! Lists, and the searches of a list of rows that a spreadsheet does with FILTER, VLOOKUP and SUM.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Map};

use super::Run::{Edit, Look, Plain};
use super::operators::matches;
use super::{Answer, Args, Function, cells, value};
use crate::schema::{Decimal, Text, name, number};
use crate::script::run::Scene;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "len(list)",
        "How many items a list has, or letters a text.",
        Plain(|args| Ok(length(args.at(0)).into())),
    ),
    Function::new(
        "list/text.len",
        "The same.",
        Plain(|args| Ok(length(args.at(0)).into())),
    ),
    Function::new(
        "is_empty(list)",
        "Whether it has none.",
        Plain(|args| Ok((length(args.at(0)) == 0).into())),
    ),
    Function::new(
        "contains(list, item)",
        "Whether a list has an item, or a text has another within it. The same as: item in list.",
        Plain(contains),
    ),
    Function::new(
        "index_of(list, item)",
        "Where a list has an item, counting from 0, or else -1.",
        Plain(index_of),
    ),
    Function::new(
        "first(list)",
        "The first item, or a blank.",
        Plain(|args| Ok(or_blank(value::items(args.at(0)).into_iter().next()))),
    ),
    Function::new(
        "last(list)",
        "The last item, or a blank.",
        Plain(|args| Ok(or_blank(value::items(args.at(0)).pop()))),
    ),
    Function::new("push(list, item)", "Adds an item at the end.", Edit(push)),
    Function::new(
        "pop(list)",
        "Takes off the last item, and gives it.",
        Edit(|args| edit(args, |list| or_blank(list.pop()))),
    ),
    Function::new("sort(list)", "Puts it in order, least first.", Edit(sort)),
    Function::new(
        "reverse(list)",
        "Turns it round.",
        Edit(|args| {
            edit(args, |list| {
                list.reverse();
                Dynamic::UNIT
            })
        }),
    ),
    Function::new(
        "sum(list)",
        "The total of a list of numbers.",
        Plain(|args| Ok(total(numbers(args, 0)?))),
    ),
    Function::new(
        "join(list, separator)",
        "The items as one text.",
        Plain(join),
    ),
    Function::new(
        "map.keys()",
        "The names in a map, such as #{ hills: 2, forest: 1 }.",
        Plain(keys),
    ),
    Function::new(
        "having(rows, column, value)",
        "The rows whose cell in a column is, or lists, a value.",
        Look(having),
    ),
    Function::new(
        "lookup(rows, column, value)",
        "The first such row, or a blank.",
        Look(|scene, args| {
            Ok(or_blank(
                value::items(&having(scene, args)?).into_iter().next(),
            ))
        }),
    ),
    Function::new(
        "column(rows, column)",
        "The list of the rows' cells in a column.",
        Look(|scene, args| Ok(column(scene, args)?.into())),
    ),
    Function::new(
        "sorted_by(rows, column)",
        "The rows in the order of a column, least first.",
        Look(sorted_by),
    ),
];

fn or_blank(item: Option<Dynamic>) -> Dynamic {
    item.unwrap_or_else(value::blank)
}

fn length(list: &Dynamic) -> i64 {
    let of_map = || list.read_lock::<Map>().map(|map| map.len());
    let length = value::list_in(list).map(|list| list.len()).or_else(of_map);
    length.unwrap_or_else(|| value::show(list).chars().count()) as i64
}

fn contains(args: &mut Args) -> Answer {
    let list = args.at(0);
    let item = args.at(1);
    let whole = || {
        value::number_in(item)
            .filter(Decimal::is_integer)
            .map(number::whole)
    };
    let found = if let Some(list) = value::list_in(list) {
        list.iter().any(|listed| matches(args.twins, listed, item))
    } else if let Some(map) = list.read_lock::<Map>() {
        map.contains_key(value::show(item).as_str())
    } else if let Some(range) = list.read_lock::<Range<i64>>() {
        whole().is_some_and(|whole| range.contains(&whole))
    } else if let Some(range) = list.read_lock::<RangeInclusive<i64>>() {
        whole().is_some_and(|whole| range.contains(&whole))
    } else {
        !item.is_unit()
            && name::key(&value::show(list)).contains(name::key(&value::show(item)).as_str())
    };
    Ok(found.into())
}

fn index_of(args: &mut Args) -> Answer {
    let index = value::items(args.at(0))
        .iter()
        .position(|item| matches(args.twins, item, args.at(1)));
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
    match value::number_in(item).or(item.is_unit().then_some(Decimal::ZERO)) {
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

fn column(scene: &Scene, args: &Args) -> Answer<Array> {
    let column = args.name(1)?;
    let cell = |row: &Dynamic| match value::thing_in(row) {
        Some(thing) => cells::read(scene, scene.resolve(&thing), &column),
        None => Err(args.wrong(0, "a list of rows")),
    };
    value::items(args.at(0)).iter().map(cell).collect()
}

fn having(scene: &mut Scene, args: &Args) -> Answer {
    let wanted = args.at(2);
    let fits = |cell: &Dynamic| match value::list_in(cell) {
        Some(list) => list.iter().any(|item| matches(args.twins, item, wanted)),
        None => matches(args.twins, cell, wanted),
    };
    let rows = value::items(args.at(0))
        .into_iter()
        .zip(column(scene, args)?);
    Ok(rows
        .filter(|(_, cell)| fits(cell))
        .map(|(row, _)| row)
        .collect())
}

fn sorted_by(scene: &mut Scene, args: &Args) -> Answer {
    let mut rows: Vec<_> = value::items(args.at(0))
        .into_iter()
        .zip(column(scene, args)?)
        .collect();
    rows.sort_by_cached_key(|(_, cell)| sort_key(cell));
    Ok(rows.into_iter().map(|(row, _)| row).collect())
}
