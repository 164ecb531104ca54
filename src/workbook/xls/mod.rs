//! Reads an Excel 97-2003 workbook. calamine gives its values, formulas, merges and names.

mod formats;

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, Xls, XlsError};

use super::dates::{Epoch, Shown};
use super::formula::{self, Token};
use super::guard::{self, Limits};
use super::outline::{DefinedName, FileContents, Gap, Spot};
use super::{Area, Content, Sheet, xlsx};
use crate::schema::Problem;
use formats::CellFormats;

pub fn read(bytes: &[u8], limits: &Limits) -> Result<FileContents, Problem> {
    guard::reading(|| {
        let formats = CellFormats::read(bytes, limits)?;
        let mut file = Xls::new(Cursor::new(bytes)).map_err(refusal)?;
        let mut loaded = FileContents::default();
        let epoch = if file.has_1904_epoch() {
            Epoch::From1904
        } else {
            Epoch::From1900
        };
        limits.check_sheets(file.sheets_metadata().len())?;
        for (tab, about) in file.sheets_metadata().to_vec().iter().enumerate() {
            if about.typ == SheetType::WorkSheet {
                let mut sheet = sheet(&mut file, &about.name, epoch, |row, column| {
                    formats.shown(tab, row, column)
                })?;
                sheet.struck = formats.struck_on(tab);
                add_formulas(&mut file, &mut sheet, &mut loaded)?;
                sheet.drop_blanks();
                loaded.sheets.push(sheet);
            }
        }
        loaded.outline.names = defined_names(&file);
        Ok(loaded)
    })
}

/// The GM's own names, without the ones that Excel makes for print areas and filters.
fn defined_names(file: &Xls<Cursor<&[u8]>>) -> Vec<DefinedName> {
    let mut names = Vec::new();
    for (name, text) in file.defined_names() {
        let is_excels = name.starts_with(char::is_control) || name.starts_with("_xl");
        if !is_excels && let Some(formula) = decoded(text) {
            names.push(DefinedName {
                name: name.into(),
                sheet: None,
                formula,
            });
        }
    }
    names
}

/// A sheet's values and merges. `shown` tells the kind of format at a row and column.
fn sheet(
    file: &mut Xls<Cursor<&[u8]>>,
    name: &str,
    epoch: Epoch,
    shown: impl Fn(u32, u32) -> Shown,
) -> Result<Sheet, Problem> {
    let mut sheet = Sheet {
        name: name.into(),
        ..Sheet::default()
    };
    let values = file.worksheet_range(name).map_err(refusal)?;
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, value) in values.used_cells() {
        let row = top + row as u32;
        let column = left + column as u32;
        let value = match value {
            Data::String(text) => DataRef::SharedString(text),
            Data::Int(number) => DataRef::Int(*number),
            Data::Float(number) => DataRef::Float(*number),
            Data::DateTime(date) => DataRef::DateTime(*date),
            Data::Bool(value) => DataRef::Bool(*value),
            Data::Error(error) => DataRef::Error(error.clone()),
            _ => continue,
        };
        sheet.cell_mut(row, column).content = xlsx::stored_value(&value, shown(row, column), epoch);
    }
    let merges = file
        .merge_cells_by_sheet_name(name)
        .map_err(refusal)?
        .into_iter();
    let merges = merges.map(|it| Area {
        top: it.start.0,
        left: it.start.1,
        bottom: it.end.0,
        right: it.end.1,
    });
    sheet.merged = merges
        .filter(|area| area.top <= area.bottom && area.left <= area.right && area.right < 256)
        .collect();
    Ok(sheet)
}

/// Gives the next sheet of `loaded` its formulas.
fn add_formulas(
    file: &mut Xls<Cursor<&[u8]>>,
    sheet: &mut Sheet,
    loaded: &mut FileContents,
) -> Result<(), Problem> {
    let formulas = file.worksheet_formula(&sheet.name).map_err(refusal)?;
    let (top, left) = formulas.start().unwrap_or_default();
    let mut lost = Vec::new();
    for (row, column, text) in formulas
        .used_cells()
        .filter(|(.., text)| formula::truth_value(text).is_none())
    {
        let spot = Spot {
            sheet: loaded.sheets.len(),
            row: top + row as u32,
            column: left + column as u32,
        };
        let cell = sheet.cell_mut(spot.row, spot.column);
        cell.formula = decoded(text).map(Into::into);
        match &cell.content {
            _ if cell.formula.is_none() => lost.push(spot),
            Content::Blank => cell.content = Content::Text("".into()),
            // LibreOffice stores 0 for some formulas that give text.
            stored if *stored == Content::Number(0.0) => loaded.gaps.push((spot, Gap::Doubted)),
            _ => {}
        }
    }
    if let Some(first) = lost.first() {
        let others = if lost.len() > 1 {
            format!(" and {} more on its sheet", lost.len() - 1)
        } else {
            String::new()
        };
        let warning = Problem::warning(format!(
            "this formula{others} cannot be read from an .xls file, so only the value is kept"
        ));
        let help = "to keep every formula, save the game as .xlsx and run that";
        loaded.warnings.push(
            warning
                .at(sheet.address(first.row, first.column))
                .help(help),
        );
    }
    Ok(())
}

/// The formula that calamine made of the file's codes, unless it left gaps. It writes a newer function's call as
/// `User(_xlfn.IFERROR,...)`.
fn decoded(text: &str) -> Option<String> {
    let mut pieces = formula::tokens(text);
    let mut formula = String::new();
    while let Some((piece, token)) = pieces.next() {
        if token == Token::Function && piece == "User" {
            let name = pieces.nth(1)?.0.strip_prefix("_xlfn.")?;
            let is_old =
                ["IFERROR", "SUMIFS", "COUNTIFS", "AVERAGEIF", "AVERAGEIFS"].contains(&name);
            formula.extend([
                if is_old { "" } else { "_xlfn." },
                name,
                "(",
                pieces.next()?.0.trim_matches(','),
            ]);
        } else if token != Token::Text
            && (piece.contains("Ptg") || piece == "Unrecognised" || piece == "Unsupported")
        {
            return None;
        } else {
            formula.push_str(piece);
        }
    }
    Some(formula).filter(|formula| !formula.is_empty())
}

fn refusal(error: XlsError) -> Problem {
    if matches!(error, XlsError::Password) {
        guard::encrypted()
    } else {
        guard::damaged(error)
    }
}
