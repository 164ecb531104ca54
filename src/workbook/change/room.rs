//! Finds room for new rows: the blank rows under a table, and inserted ones where something is in the way.

use super::Wishes;
use super::moves::{Growth, SheetMoves};
use crate::schema::Problem;
use crate::workbook::formula::{self, Token};
use crate::workbook::outline::Outline;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Area, Cell, Content, NewColumn, Row, Sheet, google};

/// The rows that are added under one table.
pub struct Addition<'a> {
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
    wishes: &Wishes,
) -> Result<SheetMoves, Problem> {
    let full = || Problem::error("the sheet has no room for the new rows").at(&sheet.name);
    let mut wanted = Vec::new();
    let mut moves = SheetMoves::default();
    for addition in &wishes.additions {
        let count = u32::try_from(addition.rows.len()).map_err(|_| full())?;
        let bottom = addition
            .after
            .checked_add(count)
            .filter(|&bottom| bottom <= LAST_ROW)
            .ok_or_else(full)?;
        let mut area = Area {
            top: addition.after + 1,
            bottom,
            left: addition.left,
            right: addition.right,
        };
        if area.right > LAST_COLUMN {
            return Err(full());
        }
        let end = Area {
            top: addition.after,
            bottom: addition.after,
            ..area
        };
        for table in outline
            .tables_on(index)
            .filter(|table| table.area.overlaps(&end))
        {
            area = area.with(Area {
                top: area.top,
                bottom,
                ..table.area
            });
        }
        let arrays = array_columns(sheet, index, outline, addition, area);
        let obstacle = obstacle(sheet, index, outline, wishes, addition, area, &arrays);
        wanted.push((addition, area, obstacle));
        moves.array_columns.extend(arrays);
    }
    let mut blocked: Vec<_> = wanted
        .iter()
        .filter_map(|&(_, area, obstacle)| Some((obstacle?, area)))
        .collect();
    blocked.sort_by_key(|&(obstacle, _)| obstacle);
    for (obstacle, area) in blocked {
        let free = moves
            .row(obstacle)
            .saturating_sub(moves.row(area.top - 1) + 1);
        moves
            .inserts
            .extend((free < area.height()).then(|| (obstacle, area.height() - free)));
    }
    for (addition, area, _) in wanted {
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
    let inserted: u64 = moves
        .inserts
        .iter()
        .map(|&(_, count)| u64::from(count))
        .sum();
    let last = sheet.rows.last().map_or(0, |row| row.number);
    if u64::from(last) + inserted > LAST_ROW.into()
        || moves.growths.iter().any(|it| it.rows.bottom > LAST_ROW)
    {
        return Err(full().help(format!(
            "delete what is in row {}, if it is there by mistake",
            last + 1
        )));
    }
    let columns = wishes.columns.iter().map(|&new| NewColumn {
        header_row: moves.row(new.header_row),
        ..new.clone()
    });
    moves.columns = columns.collect();
    moves.columns.sort_by_key(|new| new.column);
    Ok(moves)
}

/// The array formulas that give a value for each row of a table, in columns that its new rows leave blank.
fn array_columns(
    sheet: &Sheet,
    index: usize,
    outline: &Outline,
    new: &Addition,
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
    wishes: &Wishes,
    new: &Addition,
    area: Area,
    array_columns: &[Area],
) -> Option<u32> {
    let filled = sheet
        .rows_in(area.top, area.bottom)
        .iter()
        .find(|row| !is_free(sheet, row, new, area, array_columns));
    let tables = outline
        .tables_on(index)
        .filter_map(|table| match table.area.top > new.after {
            true => Some(table.area),
            false => table.has_totals.then_some(Area {
                top: table.area.bottom,
                ..table.area
            }),
        });
    let edited = wishes
        .cells
        .iter()
        .map(|edit| Area::cell(edit.row, edit.column));
    let headers = wishes
        .columns
        .iter()
        .map(|new| Area::cell(new.header_row, new.column));
    let others = wishes.additions.iter().map(|it| Area {
        top: it.header_row,
        bottom: it.header_row,
        left: it.left,
        right: it.right,
    });
    let arrays = outline
        .arrays
        .iter()
        .filter(|(first, array)| first.sheet == index && array.area.size() > 1)
        .filter(|(_, array)| !array_columns.contains(&array.area));
    let taken = sheet
        .merged
        .iter()
        .copied()
        .chain(tables)
        .chain(edited)
        .chain(headers)
        .chain(others);
    let taken = taken
        .chain(arrays.map(|(_, array)| array.area))
        .filter(|taken| taken.overlaps(&area));
    taken
        .map(|taken| taken.top.max(area.top))
        .chain(filled.map(|row| row.number))
        .min()
}

/// Whether a row holds nothing under the table but formulas that were filled down to wait for data.
fn is_free(sheet: &Sheet, row: &Row, new: &Addition, area: Area, array_columns: &[Area]) -> bool {
    let values = new.rows[(row.number - area.top) as usize];
    let is_wanted = |cell: &Cell| {
        values
            .iter()
            .any(|value| value.0 == cell.column && value.1 != Content::Blank)
    };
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
            waits && !is_wanted(cell)
        }
        None => matches!(&cell.content, Content::Text(text) if text.trim().is_empty()),
    })
}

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
