//! What the GM changed in the workbook since the last run. Rows and columns that only moved are no change.

mod pairs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use pairs::SheetPairs;
use rayon::prelude::*;

use super::cells::shown;
use crate::archive::ArchivedTurn;
use crate::game::Game;
use crate::loaded_game::LoadedGame;
use crate::report::Edit;
use crate::schema::Problem;
use crate::schema::number::show;
use crate::schema::secret::{without_addresses, without_webhooks};
use crate::workbook::{Book, Cell, Sheet, formula};

/// More than anybody reads.
const MOST_EDITS: usize = 10_000;

/// The edits between the workbook that a turn left and that of the game as it stands.
pub fn since(last: &ArchivedTurn, loaded: &LoadedGame, warnings: &mut Vec<Problem>) -> Vec<Edit> {
    let book = &loaded.book;
    let left = std::fs::read(last.after()).ok();
    if left.is_some() && left.as_deref() == book.bytes() {
        return vec![];
    }
    let Some(old) = left.and_then(|bytes| Book::from_bytes("after.xlsx", bytes).ok()) else {
        warnings.push(Problem::warning(
            "the last turn's copy of the game is lost, so your edits are not listed",
        ));
        return vec![];
    };
    let mut edits = between(&old.sheets, &book.sheets);
    if edits.len() > MOST_EDITS {
        edits.truncate(MOST_EDITS);
        warnings.push(Problem::warning(format!(
            "Edits lists only the first {} changes",
            show(MOST_EDITS)
        )));
    }
    edits
        .into_iter()
        .map(|edit| without_secrets(edit, &loaded.game))
        .collect()
}

/// In a game that can have webhooks, any address may be one, or have been one.
fn without_secrets(edit: Edit, game: &Game) -> Edit {
    let hide = if game.can_have_webhooks() {
        without_addresses
    } else {
        without_webhooks
    };
    Edit {
        column: hide(edit.column),
        was: hide(edit.was),
        now: hide(edit.now),
        ..edit
    }
}

/// The edits that made the `new` sheets out of the `old`.
fn between(old: &[Sheet], new: &[Sheet]) -> Vec<Edit> {
    // An inserted row changes the references to all that is below it, on any sheet.
    let none_moved = new
        .iter()
        .all(|sheet| namesake(old, sheet).is_none_or(|was| last_row(was) == last_row(sheet)));
    let mut edits: Vec<Edit> = new
        .par_iter()
        .flat_map_iter(|sheet| match namesake(old, sheet) {
            None => vec![whole_sheet(sheet, "added")],
            Some(was) if was.rows == sheet.rows => vec![],
            Some(was) => in_sheet(was, sheet, none_moved),
        })
        .collect();
    let removed = old.iter().filter(|sheet| namesake(new, sheet).is_none());
    edits.extend(removed.map(|sheet| whole_sheet(sheet, "removed")));
    edits
}

fn namesake<'a>(sheets: &'a [Sheet], of: &Sheet) -> Option<&'a Sheet> {
    sheets.iter().find(|sheet| sheet.name == of.name)
}

fn last_row(sheet: &Sheet) -> Option<u32> {
    sheet.rows.last().map(|row| row.number)
}

fn whole_sheet(sheet: &Sheet, what_happened: &str) -> Edit {
    Edit {
        sheet: sheet.name.to_string(),
        row: 1,
        column: "(the whole sheet)".into(),
        was: String::new(),
        now: what_happened.into(),
    }
}

/// The edits to one sheet, and at most one more than are listed.
fn in_sheet(old: &Sheet, new: &Sheet, none_moved: bool) -> Vec<Edit> {
    let SheetPairs { columns, rows } = SheetPairs::of(old, new);
    let mut edits = vec![];
    for (old_row, new_row) in rows {
        if !columns.have_moved && old_row.map(|row| &row.cells) == new_row.map(|row| &row.cells) {
            continue;
        }
        let has_stayed =
            none_moved && old_row.map(|row| row.number) == new_row.map(|row| row.number);
        for (column, [was, now]) in columns.cells(old_row, new_row) {
            // Where nothing has moved, a formula's new references are the GM's doing.
            let points_elsewhere =
                has_stayed && typed(was) != typed(now) && shown(was) != shown(now);
            if comparable(was) == comparable(now) && !points_elsewhere {
                continue;
            }
            edits.push(Edit {
                sheet: new.name.to_string(),
                row: new_row.or(old_row).map_or(0, |row| row.number + 1),
                column: columns.title(column),
                was: typed(was).into(),
                now: typed(now).into(),
            });
            if edits.len() > MOST_EDITS {
                return edits;
            }
        }
    }
    edits
}

/// What was typed in a cell.
fn typed(cell: Option<&Cell>) -> Cow<'_, str> {
    cell.and_then(|cell| cell.formula.as_ref())
        .map_or_else(|| shown(cell), |formula| format!("={formula}").into())
}

/// A cell's value, or its formula without the references. That stays the same when the cell moves, or when the
/// cells that it draws on change.
fn comparable(cell: Option<&Cell>) -> Cow<'_, str> {
    match cell.and_then(|cell| cell.formula.as_ref()) {
        Some(formula) => format!("={}", formula::without_references(formula)).into(),
        None => shown(cell),
    }
}
