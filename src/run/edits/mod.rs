//! What the GM changed in the workbook since the last run. Rows and columns that only moved are no change.

mod pairs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use pairs::SheetPairs;
use rayon::prelude::*;

use super::cells::shown;
use crate::archive::ArchivedTurn;
use crate::report::Edit;
use crate::schema::Problem;
use crate::schema::number::show;
use crate::workbook::{Book, Cell, Row, Sheet, formula};

/// More than anybody reads.
const MOST_EDITS: usize = 10_000;

/// The edits between the workbook that a turn left and `book`.
pub fn since(last: &ArchivedTurn, book: &Book, warnings: &mut Vec<Problem>) -> Vec<Edit> {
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
}

fn between(old: &[Sheet], new: &[Sheet]) -> Vec<Edit> {
    let namesake =
        |sheets: &[Sheet], of: &Sheet| sheets.iter().position(|sheet| sheet.name == of.name);
    let last_row = |sheet: &Sheet| sheet.rows.last().map(|row| row.number);
    // An inserted row changes the references to all that is below it, on any sheet.
    let none_moved = new
        .iter()
        .all(|new| namesake(old, new).is_none_or(|it| last_row(&old[it]) == last_row(new)));
    let whole = |sheet: &Sheet, was: &str, now: &str| Edit {
        sheet: sheet.name.to_string(),
        row: 1,
        column: "(the whole sheet)".into(),
        was: was.into(),
        now: now.into(),
    };
    let changed = new
        .par_iter()
        .flat_map_iter(|sheet| match namesake(old, sheet) {
            None => vec![whole(sheet, "", "added")],
            Some(index) if old[index].rows == sheet.rows => vec![],
            Some(index) => in_sheet(&old[index], sheet, none_moved),
        });
    let mut edits: Vec<Edit> = changed.collect();
    edits.extend(
        old.iter()
            .filter(|old| namesake(new, old).is_none())
            .map(|old| whole(old, "", "removed")),
    );
    edits
}

fn in_sheet(old: &Sheet, new: &Sheet, none_moved: bool) -> Vec<Edit> {
    let pairs = SheetPairs::of(old, new);
    let in_row = |&(was, now): &(Option<&Row>, Option<&Row>)| {
        let stayed = none_moved && was.map(|row| row.number) == now.map(|row| row.number);
        let edit = |(column, cells): (usize, [Option<&Cell>; 2])| {
            let has_changed = comparable(cells[0]) != comparable(cells[1])
                || stayed
                    && typed(cells[0]) != typed(cells[1])
                    && shown(cells[0]) != shown(cells[1]);
            has_changed.then(|| Edit {
                sheet: new.name.to_string(),
                row: now.or(was).map_or(0, |row| row.number + 1),
                column: pairs.columns.title(column),
                was: typed(cells[0]).into(),
                now: typed(cells[1]).into(),
            })
        };
        pairs
            .columns
            .cells(was, now)
            .into_iter()
            .filter_map(edit)
            .collect::<Vec<_>>()
    };
    let is_same = |(was, now): &&(Option<&Row>, Option<&Row>)| {
        !pairs.columns.have_moved && was.map(|row| &row.cells) == now.map(|row| &row.cells)
    };
    pairs
        .rows
        .iter()
        .filter(|pair| !is_same(pair))
        .flat_map(in_row)
        .take(MOST_EDITS + 1)
        .collect()
}

/// What was typed in a cell.
fn typed(cell: Option<&Cell>) -> Cow<'_, str> {
    cell.and_then(|cell| cell.formula.as_ref())
        .map_or_else(|| shown(cell), |formula| format!("={formula}").into())
}

/// What stays the same when a cell moves, or when the cells that it draws on change.
fn comparable(cell: Option<&Cell>) -> Cow<'_, str> {
    match cell.and_then(|cell| cell.formula.as_ref()) {
        Some(formula) => format!("={}", formula::without_references(formula)).into(),
        None => shown(cell),
    }
}
