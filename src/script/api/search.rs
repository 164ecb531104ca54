//! The searches that a spreadsheet does with FILTER and VLOOKUP.

use rhai::{Array, Dynamic};

use super::args::Args;
use super::function::Action::Reads;
use super::function::Function;
use super::operators::is_match;
use super::{cells, lists, world};
use crate::game::{TableId, unit};
use crate::script::context::{HookContext, RowIndex, work};
use crate::script::stop::Answer;
use crate::script::value::{self, Handle, Referent, ScriptSheet};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "having(rows, column, value)",
        "The rows whose cell in a column is, or lists, a value.",
        Reads(|context, args| Ok(search(context, args, usize::MAX)?.into())),
    ),
    Function::new(
        "lookup(rows, column, value)",
        "The first such row, or a blank.",
        Reads(|context, args| Ok(search(context, args, 1)?.pop().unwrap_or_else(value::blank))),
    ),
];

/// The loader puts this before the name `sheet` where the sheet is only searched.
pub const SEARCHED: &str = "searched_";

/// What is then called. No GM need know of it, so the reference leaves it out.
pub const SEARCHED_SHEET: Function = Function::new(
    "searched_sheet(name)",
    "A sheet to give to having or lookup.",
    Reads(|context, args| {
        let sheet = world::sheet_called(context, args)?;
        Ok(Handle::new(Referent::Sheet(sheet), args.name(0)?).into())
    }),
);

/// The first rows that fit, up to `most` of them.
fn search(context: &HookContext, args: &Args, most: usize) -> Answer<Array> {
    let rows = match args.referent(context, 0) {
        Some(Referent::Sheet(sheet)) => match search_by_index(context, args, sheet, most)? {
            Some(found) => return Ok(found),
            None => world::rows_of(context, sheet),
        },
        _ => value::items(args.at(0)),
    };
    let cells = lists::cells_of(context, args, &rows)?;
    let found = rows
        .into_iter()
        .zip(cells)
        .filter(|(_, cell)| fits(args, cell));
    Ok(found.take(most).map(|(row, _)| row).collect())
}

/// Whether a cell is, or lists, the value that is looked for.
fn fits(args: &Args, cell: &Dynamic) -> bool {
    let wanted = args.at(2);
    match value::list_in(cell) {
        Some(list) => list.iter().any(|item| is_match(args, item, wanted)),
        None => is_match(args, cell, wanted),
    }
}

/// Searches a whole sheet through an index of the column. `None` if no index can serve.
fn search_by_index(
    context: &HookContext,
    args: &Args,
    sheet: ScriptSheet,
    most: usize,
) -> Answer<Option<Array>> {
    let game = &context.turn.game;
    let column = args.name(1)?;
    if !RowIndex::can_find(args.at(2)) {
        return Ok(None);
    }
    let mut indexes = context.shared.row_indexes.borrow_mut();
    let key = (sheet, column.clone());
    if let ScriptSheet::Game(table) = sheet {
        let Some(slot) = independent_slot(context, table, &column) else {
            return Ok(None);
        };
        let known = indexes.get_mut(&key);
        if known.is_some_and(|index| !index.catch_up(game, table, slot)) {
            indexes.remove(&key);
        }
    }
    if !indexes.contains_key(&key) {
        let cells = lists::cells_of(context, args, &world::rows_of(context, sheet))?;
        indexes.insert(key.clone(), RowIndex::of(game, &cells));
    }

    let mut found = vec![];
    for candidates in indexes[&key].candidates(args.at(2)) {
        let before = found.len();
        for &row in candidates {
            args.limits.add_work(work::CELL);
            if fits(args, &cells::read(context, sheet.row(row), &column)?) {
                found.push(row);
            }
            if found.len() - before == most {
                break;
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    let first = found.into_iter().take(most);
    Ok(Some(
        first
            .map(|row| world::row_of(context, sheet, row))
            .collect(),
    ))
}

/// The slot of a column, unless what it reads as can change with another cell, as a blank `Men` does with `Type`.
fn independent_slot(context: &HookContext, table: TableId, column: &str) -> Option<usize> {
    let slot = cells::slot(context, table, column)?;
    let follows_others =
        table == TableId::Units && [unit::MEN.slot, unit::COVERT.slot].contains(&slot);
    (!follows_others).then_some(slot)
}
