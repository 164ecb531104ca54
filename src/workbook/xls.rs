//! Reads an Excel 97-2003 workbook through calamine, after a look at what calamine does not tell: which
//! numbers are percentages, which cells are struck through, and how far apart the cells are.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetType, Xls, XlsError};
use foldhash::HashMap;

use super::dates::{Epoch, Shown};
use super::formula::{self, Token};
use super::guard::{self, Limits};
use super::outline::{DefinedName, Gap, Loaded, Spot};
use super::{Area, Content, Sheet, xlsx};
use crate::schema::Problem;

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Loaded, Problem> {
    guard::reading(|| {
        let records = Records::scan(&stream(bytes)?, limits)?;
        let mut file = Xls::new(Cursor::new(bytes)).map_err(refusal)?;
        let mut loaded = Loaded::default();
        let epoch = if file.has_1904_epoch() {
            Epoch::From1904
        } else {
            Epoch::From1900
        };
        limits.check_sheets(file.sheets_metadata().len())?;
        for (tab, about) in file.sheets_metadata().to_vec().iter().enumerate() {
            if about.typ == SheetType::WorkSheet {
                let mut sheet = sheet(&mut file, &about.name, epoch, |row, column| {
                    records.shown(tab, row, column)
                })?;
                let struck = records.struck.iter().filter(|cell| cell.0 == tab);
                sheet.struck = struck.map(|&(_, row, column)| (row, column)).collect();
                add_formulas(&mut file, &mut sheet, &mut loaded)?;
                sheet.drop_blanks();
                loaded.sheets.push(sheet);
            }
        }
        let names = file
            .defined_names()
            .iter()
            .filter(|(name, _)| !name.starts_with(char::is_control) && !name.starts_with("_xl"));
        let names = names.filter_map(|(name, text)| {
            Some(DefinedName {
                name: name.into(),
                sheet: None,
                formula: decoded(text)?,
            })
        });
        loaded.outline.names = names.collect();
        Ok(loaded)
    })
}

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
        let (row, column) = (top + row as u32, left + column as u32);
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
    loaded: &mut Loaded,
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

fn stream(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(guard::damaged)?;
    let name = if file.exists("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    file.open_stream(name)
        .and_then(|it| it.take(bytes.len() as u64).read_to_end(&mut stream))
        .map_err(guard::damaged)?;
    Ok(stream)
}

/// The formats of a file's cells.
#[derive(Default)]
struct Records {
    /// By tab, row and column. Plain numbers are left out.
    shown: HashMap<(usize, u32, u32), Shown>,
    /// The tab, row and column of each cell whose font strikes it through.
    struck: Vec<(usize, u32, u32)>,
}

const FORMULA: u16 = 0x06;
const END: u16 = 0x0a;
const PASSWORD: u16 = 0x2f;
const FONT: u16 = 0x31;
const TAB: u16 = 0x85;
const NUMBERS: u16 = 0xbd;
const STYLE: u16 = 0xe0;
const SHARED_TEXT: u16 = 0xfd;
const NUMBER: u16 = 0x203;
const TEXT: u16 = 0x204;
const BOOL: u16 = 0x205;
const SHORT_NUMBER: u16 = 0x27e;
const FORMAT: u16 = 0x41e;
const START: u16 = 0x809;
const STRIKE_FLAG: u32 = 8;

impl Records {
    fn scan(stream: &[u8], limits: &Limits) -> Result<Self, Problem> {
        let mut custom = HashMap::default();
        let mut styles = Vec::new();
        let mut struck_fonts = Vec::new();
        let mut struck_styles = Vec::new();
        let mut tabs = Vec::new();
        let is_old = word(stream, 4) < 0x600;
        for (kind, data) in records(stream) {
            match kind {
                PASSWORD => return Err(guard::encrypted()),
                FORMAT => {
                    custom.insert(word(data, 0), Shown::by_code(&format_code(data, is_old)));
                }
                FONT => struck_fonts.push(word(data, 2) & STRIKE_FLAG != 0),
                STYLE => {
                    styles.push(word(data, 2));
                    // The format has no font number 4.
                    let font = word(data, 0) as usize;
                    let place = if font > 4 { font - 1 } else { font };
                    struck_styles.push(struck_fonts.get(place) == Some(&true));
                }
                TAB => tabs.push((word(data, 0) | word(data, 2) << 16) as usize),
                _ => {}
            }
        }
        limits.check_sheets(tabs.len())?;
        let styles: Vec<Shown> = styles
            .iter()
            .map(|id| custom.get(id).copied().unwrap_or(Shown::built_in(*id)))
            .collect();
        let mut found = Self::default();
        for (tab, &start) in tabs.iter().enumerate() {
            let mut extent = None::<Area>;
            for (kind, data) in records(stream.get(start..).unwrap_or_default()) {
                let count = match kind {
                    NUMBERS => data.len().saturating_sub(6) / 6,
                    FORMULA | NUMBER | SHORT_NUMBER | SHARED_TEXT | TEXT | BOOL => 1,
                    _ => 0,
                };
                for step in 0..count {
                    let (row, column) = (word(data, 0), word(data, 2) + step as u32);
                    extent = Some(
                        Area::cell(row, column).with(extent.unwrap_or(Area::cell(row, column))),
                    );
                    let style = word(data, 4 + 6 * step) as usize;
                    if struck_styles.get(style) == Some(&true) {
                        found.struck.push((tab, row, column));
                    }
                    let shown = styles.get(style).filter(|&&shown| shown != Shown::Number);
                    found
                        .shown
                        .extend(shown.map(|&shown| ((tab, row, column), shown)));
                }
            }
            // calamine keeps every cell between the furthest ones, and more than once.
            limits.spend(extent.map_or(0, |extent| extent.size() * 2), 0).map_err(|problem| {
                problem.help(
                    "in this old format the blank cells between filled ones count too: save it as .xlsx",
                )
            })?;
        }
        Ok(found)
    }

    fn shown(&self, tab: usize, row: u32, column: u32) -> Shown {
        self.shown
            .get(&(tab, row, column))
            .copied()
            .unwrap_or_default()
    }
}

/// The kind and the data of each record of one sheet, or of the workbook's own, without those of its charts.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    let all = std::iter::from_fn(move || {
        let (kind, (record, rest)) = (
            word(stream, 0) as u16,
            stream.split_at_checked(4 + word(stream, 2) as usize)?,
        );
        stream = rest;
        depth += i32::from(kind == START) - i32::from(kind == END);
        (depth > 0).then_some((depth, kind, &record[4..]))
    });
    all.filter(|&(depth, ..)| depth == 1)
        .map(|(_, kind, data)| (kind, data))
}

fn word(data: &[u8], at: usize) -> u32 {
    data.get(at..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |&pair| u16::from_le_bytes(pair).into())
}

/// A number format's code, of which only the plain letters matter.
fn format_code(data: &[u8], is_old: bool) -> String {
    let letters = data.get(if is_old { 3 } else { 5 }..).unwrap_or_default();
    let width = if !is_old && data.get(4).is_some_and(|flags| flags & 1 == 1) {
        2
    } else {
        1
    };
    letters
        .chunks(width)
        .map(|letter| {
            if letter[1..].iter().all(|&high| high == 0) {
                char::from(letter[0])
            } else {
                '¤'
            }
        })
        .collect()
}
