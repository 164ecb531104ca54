//! Reads an xlsx file: calamine streams the values while the survey finds the formulas.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use foldhash::HashMap;
use rayon::prelude::*;

use super::Parts;
use super::strikes::Strikes;
use super::styles::Styles;
use super::survey::{SheetSurvey, SurveyedFormula, survey};
use crate::schema::{Problem, Text};
use crate::workbook::dates::{self, Epoch, Shown};
use crate::workbook::guard::{self, Limits, SHORT_TEXT};
use crate::workbook::outline::{FileContents, Gap, Spot};
use crate::workbook::package::Package;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Cell, Content, Row, Sheet};

pub fn read(
    bytes: &[u8],
    package: &Package,
    limits: &Limits,
) -> Result<(FileContents, Parts), Problem> {
    let (mut parts, outline) = Parts::find(package)?;
    limits.check_sheets(parts.tabs.len())?;
    let (sheets, surveys) = rayon::join(
        || guard::reading(|| values(bytes, &parts, outline.epoch, limits)),
        || surveys(package, &parts, limits),
    );
    let surveys = surveys?;
    let mut loaded = FileContents {
        sheets: sheets?,
        outline,
        ..FileContents::default()
    };
    for (index, survey) in surveys.into_iter().enumerate() {
        loaded.sheets[index].merged = survey.merged;
        loaded.sheets[index].struck = survey.struck;
        add_formulas(&mut loaded, index, survey.formulas, &parts);
        parts.sheets[index].xml = survey.xml;
    }
    Ok((loaded, parts))
}

fn surveys(package: &Package, parts: &Parts, limits: &Limits) -> Result<Vec<SheetSurvey>, Problem> {
    let strikes = Strikes::read(package, parts)?;
    let surveys: Vec<_> = parts
        .sheets
        .par_iter()
        .map(|sheet| package.stream(&sheet.path, |part| survey(part, &strikes, limits)))
        .collect();
    // The first sheet's mistake is told, whichever thread met one first.
    surveys.into_iter().collect()
}

fn values(
    bytes: &[u8],
    parts: &Parts,
    epoch: Epoch,
    limits: &Limits,
) -> Result<Vec<Sheet>, Problem> {
    let mut file = Xlsx::new(Cursor::new(bytes)).map_err(guard::damaged)?;
    let sheets = parts.sheets.iter().map(|part| {
        let rows = rows(&mut file, &part.name, &parts.styles, epoch, limits)?;
        Ok(Sheet {
            name: part.name.clone(),
            rows,
            ..Sheet::default()
        })
    });
    sheets.collect()
}

/// The values of one sheet.
fn rows(
    file: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    styles: &Styles,
    epoch: Epoch,
    limits: &Limits,
) -> Result<Vec<Row>, Problem> {
    let mut reader = file.worksheet_cells_reader(name).map_err(guard::damaged)?;
    let mut rows = Vec::new();
    let mut cells = Vec::<Cell>::new();
    let mut number = 0;
    let mut text_bytes = 0;
    // The cells that share a long text in the file share it in memory.
    let mut long_texts = HashMap::<usize, Text>::default();
    loop {
        let next = reader.next_cell_with_style_id().map_err(guard::damaged)?;
        // The end of the sheet counts as a new row, so that the last one is finished.
        let (row, column) = next
            .as_ref()
            .map_or((u32::MAX, 0), |(cell, _)| cell.get_position());
        if row != number && !cells.is_empty() {
            limits.spend(cells.len() as u64, std::mem::take(&mut text_bytes))?;
            cells.sort_by_key(|cell| cell.column);
            cells.dedup_by_key(|cell| cell.column);
            // A row keeps no spare room, and the next one starts with as much as this one needed.
            let next = Vec::with_capacity(cells.len());
            cells.shrink_to_fit();
            rows.push(Row {
                number,
                cells: std::mem::replace(&mut cells, next),
            });
        }
        let Some((cell, style)) = next else {
            return Ok(rows);
        };
        if row < number
            || row > LAST_ROW
            || column > LAST_COLUMN
            || cells.len() > LAST_COLUMN as usize
        {
            return Err(guard::damaged(format!(
                "the cells of {name} are out of order"
            )));
        }
        number = row;
        let content = match cell.get_value() {
            DataRef::Empty | DataRef::SharedString("") => continue,
            &DataRef::SharedString(text) if text.len() > SHORT_TEXT => Content::Text(
                long_texts
                    .entry(text.as_ptr().addr())
                    .or_insert_with(|| text.into())
                    .clone(),
            ),
            value => {
                if let DataRef::String(text) = value {
                    text_bytes += text.len().saturating_sub(SHORT_TEXT) as u64;
                }
                stored_value(value, styles.shown(style as u32), epoch)
            }
        };
        cells.push(Cell {
            column,
            content,
            formula: None,
        });
    }
}

/// What calamine found in a cell that has this kind of format.
pub fn stored_value(value: &DataRef, shown: Shown, epoch: Epoch) -> Content {
    match value {
        DataRef::Empty => Content::Blank,
        DataRef::Int(number) => shown.content(*number as f64, epoch),
        DataRef::Float(number) => shown.content(*number, epoch),
        DataRef::DateTime(date) => shown.content(date.as_f64(), epoch),
        DataRef::SharedString(text) => Content::Text((*text).into()),
        DataRef::String(text) | DataRef::DurationIso(text) => Content::Text(text.into()),
        DataRef::DateTimeIso(text) => dates::parse(text),
        DataRef::Bool(value) => Content::Bool(*value),
        DataRef::Error(error) => Content::Error(error.to_string().into()),
    }
}

/// Gives each formula to its cells, and notes those that have no true value.
fn add_formulas(
    loaded: &mut FileContents,
    index: usize,
    formulas: Vec<SurveyedFormula>,
    parts: &Parts,
) {
    let sheet = &mut loaded.sheets[index];
    let epoch = loaded.outline.epoch;
    let areas = formulas.iter().map(SurveyedFormula::area);
    sheet.make_rows(areas.flat_map(|area| area.top..=area.bottom));
    for found in formulas {
        let first = Spot {
            sheet: index,
            row: found.row,
            column: found.column,
        };
        if let Some(array) = found.array {
            loaded.outline.arrays.insert(first, array);
        }
        if parts.styles.shown(found.style) == Shown::Percent {
            loaded.outline.percent_formulas.insert(first);
        }
        let gap = gap_in(
            &sheet.cell_mut(found.row, found.column).content,
            parts,
            epoch,
        );
        for (row, column) in found.area().cells() {
            let cell = sheet.cell_mut(row, column);
            cell.formula = Some(found.text.clone());
            if found.is_left_to_excel {
                cell.content = Content::Stale;
            } else if let Some(gap) = gap {
                if gap == Gap::Missing {
                    cell.content = parts.styles.shown(found.style).content(0.0, epoch);
                }
                loaded.gaps.push((
                    Spot {
                        row,
                        column,
                        ..first
                    },
                    gap,
                ));
            }
        }
    }
    sheet.drop_blanks();
}

/// What is wrong with a formula's stored value, if anything.
fn gap_in(stored: &Content, parts: &Parts, epoch: Epoch) -> Option<Gap> {
    let is_nothing = match stored {
        Content::Blank => return Some(Gap::Missing),
        Content::Text(text) => text.is_empty(),
        _ => epoch.number(stored) == Some(0.0),
    };
    (is_nothing && parts.has_placeholders).then_some(Gap::Placeholder)
}
