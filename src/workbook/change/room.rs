//! Finds room for new rows: the blank rows under a table, and inserted ones where something is in the way.

use super::WantedEdits;
use super::moves::{Growth, SheetMoves};
use crate::schema::Problem;
use crate::workbook::formula::{self, Token};
use crate::workbook::outline::Outline;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Area, Content, NewColumn, Row, Sheet, google};

/// The rows that are added under one table.
pub struct RowsToAdd<'a> {
    pub header_row: u32,
    pub after: u32,
    pub block_top: Option<u32>,
    pub left: u32,
    pub right: u32,
    pub rows: Vec<&'a [(u32, Content)]>,
}

/// Works out how a sheet must move. Its growths are in the order of the additions.
pub fn find(
    sheet: &Sheet,
    index: usize,
    outline: &Outline,
    wanted: &WantedEdits,
) -> Result<SheetMoves, Problem> {
    let mut moves = SheetMoves::default();
    let mut areas = Vec::new();
    let mut blocked = Vec::new();
    for addition in &wanted.additions {
        let area = wanted_area(index, outline, addition).ok_or_else(|| no_room(sheet))?;
        let arrays = array_columns(sheet, index, outline, addition, area);
        let obstacle = obstacle(sheet, index, outline, wanted, addition, area, &arrays);
        blocked.extend(obstacle.map(|obstacle| (obstacle, area)));
        moves.array_columns.extend(arrays);
        areas.push(area);
    }

    // From the top down, since rows that are inserted for one table may make room for the next.
    blocked.sort_by_key(|&(obstacle, _)| obstacle);
    for (obstacle, area) in blocked {
        let free = moves
            .row(obstacle)
            .saturating_sub(moves.row(area.top - 1) + 1);
        if free < area.height() {
            moves.inserts.push((obstacle, area.height() - free));
        }
    }

    for (addition, area) in wanted.additions.iter().zip(areas) {
        let above = moves.row(addition.after);
        let rows = Area {
            top: above + 1,
            bottom: above + area.height(),
            ..area
        };
        moves.growths.push(Growth {
            header_row: moves.row(addition.header_row).min(above),
            above,
            block_top: addition.block_top.map(|top| moves.row(top)),
            rows,
        });
    }
    check_fit(sheet, &moves)?;

    let columns = wanted.columns.iter().map(|&new| NewColumn {
        header_row: moves.row(new.header_row),
        ..new.clone()
    });
    moves.columns = columns.collect();
    moves.columns.sort_by_key(|new| new.column);
    Ok(moves)
}

/// The cells directly under a table that its new rows would take, as wide as any Excel table that ends there.
/// `None` if they are off the sheet.
fn wanted_area(index: usize, outline: &Outline, addition: &RowsToAdd) -> Option<Area> {
    let count = u32::try_from(addition.rows.len()).ok()?;
    let bottom = addition.after.checked_add(count)?;
    if bottom > LAST_ROW || addition.right > LAST_COLUMN {
        return None;
    }
    let last_row = Area {
        top: addition.after,
        bottom: addition.after,
        left: addition.left,
        right: addition.right,
    };
    let mut area = Area {
        top: addition.after + 1,
        bottom,
        ..last_row
    };
    for table in outline
        .tables_on(index)
        .filter(|table| table.area.overlaps(&last_row))
    {
        area.left = area.left.min(table.area.left);
        area.right = area.right.max(table.area.right);
    }
    Some(area)
}

/// Refuses moves that push anything off the foot of the sheet.
fn check_fit(sheet: &Sheet, moves: &SheetMoves) -> Result<(), Problem> {
    let inserted: u64 = moves
        .inserts
        .iter()
        .map(|&(_, count)| u64::from(count))
        .sum();
    let last = sheet.rows.last().map_or(0, |row| row.number);
    if u64::from(last) + inserted > LAST_ROW.into()
        || moves.growths.iter().any(|it| it.rows.bottom > LAST_ROW)
    {
        let help = format!(
            "delete what is in row {}, if it is there by mistake",
            last + 1
        );
        return Err(no_room(sheet).help(help));
    }
    Ok(())
}

fn no_room(sheet: &Sheet) -> Problem {
    Problem::error("the sheet has no room for the new rows").at(&sheet.name)
}

/// The array formulas that give a value for each row of a table, in columns that its new rows leave blank.
fn array_columns(
    sheet: &Sheet,
    index: usize,
    outline: &Outline,
    new: &RowsToAdd,
    rows: Area,
) -> Vec<Area> {
    let on_sheet = outline.arrays.iter().filter(|it| it.0.sheet == index);
    let mut found = Vec::new();
    for (first, array) in on_sheet {
        let area = array.area;
        let is_in_table = area.height() > 1
            && (area.top..=area.bottom).contains(&new.after)
            && rows.left <= area.left
            && area.right <= rows.right;
        let mut values = new.rows.iter().copied().flatten();
        if is_in_table
            && !values.any(|value| (area.left..=area.right).contains(&value.0))
            && let Some(cell) = sheet.cell(first.row, first.column)
            && let Some(text) = &cell.formula
            && reads_rows(&google::as_written(text), area.height() - 1)
        {
            found.push(area);
        }
    }
    found
}

/// Whether a formula reads a range of at least so many rows.
fn reads_rows(text: &str, rows: u32) -> bool {
    formula::tokens(text).any(|(piece, token)| match token {
        Token::Reference(cells) => cells.is_range && cells.area().height() >= rows,
        Token::Table { .. } | Token::Name { .. } => true,
        _ => piece == ":",
    })
}

/// The first row of `area` that the new rows cannot take.
fn obstacle(
    sheet: &Sheet,
    index: usize,
    outline: &Outline,
    wanted: &WantedEdits,
    new: &RowsToAdd,
    area: Area,
    array_columns: &[Area],
) -> Option<u32> {
    let mut taken = sheet.merged.clone();
    // Another table, or this one's row of totals.
    for table in outline.tables_on(index) {
        if table.area.top > new.after {
            taken.push(table.area);
        } else if table.has_totals {
            taken.push(Area {
                top: table.area.bottom,
                ..table.area
            });
        }
    }
    let arrays = outline
        .arrays
        .iter()
        .filter(|(first, _)| first.sheet == index);
    let arrays = arrays.map(|(_, array)| array.area);
    taken.extend(arrays.filter(|array| array.size() > 1 && !array_columns.contains(array)));

    // What the other edits write.
    let edited = wanted
        .cells
        .iter()
        .map(|edit| Area::cell(edit.row, edit.column));
    taken.extend(edited.filter(|cell| cell.overlaps(&area)));
    taken.extend(
        wanted
            .columns
            .iter()
            .map(|it| Area::cell(it.header_row, it.column)),
    );
    taken.extend(wanted.additions.iter().map(|it| Area {
        top: it.header_row,
        bottom: it.header_row,
        left: it.left,
        right: it.right,
    }));

    let mut rows = sheet.rows_in(area.top, area.bottom).iter();
    let first_filled = rows.find(|row| !is_free(sheet, row, new, area, array_columns));
    let in_the_way = taken.iter().filter(|taken| taken.overlaps(&area));
    let tops = in_the_way.map(|taken| taken.top.max(area.top));
    tops.chain(first_filled.map(|row| row.number)).min()
}

/// Whether a row holds nothing under the table but formulas that were filled down to wait for data.
fn is_free(sheet: &Sheet, row: &Row, new: &RowsToAdd, area: Area, array_columns: &[Area]) -> bool {
    let values = new.rows[(row.number - area.top) as usize];
    let mut cells = row
        .cells
        .iter()
        .filter(|cell| (area.left..=area.right).contains(&cell.column));
    cells.all(|cell| match &cell.formula {
        Some(formula) => {
            let mut arrays = array_columns.iter();
            let waits = arrays.any(|array| array.contains(row.number, cell.column))
                || google::is_placeholder(formula)
                || is_filled_down(sheet, row.number, cell.column, formula, new.after);
            let mut given = values
                .iter()
                .filter(|(_, content)| *content != Content::Blank);
            waits && given.all(|(column, _)| *column != cell.column)
        }
        None => cell.is_only_spaces(),
    })
}

/// Whether a formula is a copy of that in the table's `last` row or, where that has none, reads its own row.
fn is_filled_down(sheet: &Sheet, row: u32, column: u32, text: &str, last: u32) -> bool {
    let text = &google::as_written(text);
    match sheet
        .cell(last, column)
        .and_then(|cell| cell.formula.as_deref())
    {
        Some(above) => {
            formula::copied(&google::as_written(above), i64::from(row - last), 0) == *text
        }
        None => formula::tokens(text).any(|(_, token)| match token {
            Token::Reference(cells) => {
                cells.prefix.is_empty() && cells.area().top == row && cells.area().bottom == row
            }
            Token::Table { part, .. } => part.contains("#This Row"),
            _ => false,
        }),
    }
}
