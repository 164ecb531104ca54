//! Scans the records of an Excel 97-2003 workbook for its cells' formats.
//!
//! calamine cannot stand in for this: it does not tell which numbers are percentages or which cells are struck
//! through, and it fills the memory with the blanks between far cells before their distance can be asked.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};

use foldhash::HashMap;

use crate::schema::Problem;
use crate::workbook::Area;
use crate::workbook::dates::Shown;
use crate::workbook::guard::{self, Limits};

// The kinds of record that are read.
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

/// Among a font's flags.
const STRIKE_FLAG: u32 = 8;
/// The version that Excel 97 writes. Excel 95's texts have one byte to a letter.
const EXCEL_97: u32 = 0x600;

/// The formats of a file's cells, by tab, row and column. Plain ones are left out.
#[derive(Default)]
pub struct CellFormats(HashMap<(usize, u32, u32), CellFormat>);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct CellFormat {
    shown: Shown,
    is_struck: bool,
}

impl CellFormats {
    /// Also refuses a file that has a password, or whose cells lie too far apart.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Problem> {
        let stream = workbook_stream(bytes)?;
        let styles = styles(&stream)?;
        let tabs = records(&stream).filter(|&(kind, _)| kind == TAB);
        let starts: Vec<u32> = tabs
            .map(|(_, data)| word(data, 0) | word(data, 2) << 16)
            .collect();
        limits.check_sheets(starts.len())?;
        let mut found = Self::default();
        for (tab, start) in starts.into_iter().enumerate() {
            let mut extent = None::<Area>;
            for (row, column, style) in cells(stream.get(start as usize..).unwrap_or(&[])) {
                let cell = Area::cell(row, column);
                extent = Some(extent.map_or(cell, |extent| extent.with(cell)));
                if let Some(&format) = styles.get(style).filter(|&&it| it != CellFormat::default())
                {
                    found.0.insert((tab, row, column), format);
                }
            }
            // calamine keeps every cell between the furthest ones, and more than once.
            let kept = extent.map_or(0, |extent| extent.size() * 2);
            let help = "in this old format the blank cells between filled ones count too: save it as .xlsx";
            limits
                .spend(kept, 0)
                .map_err(|problem| problem.help(help))?;
        }
        Ok(found)
    }

    pub fn shown(&self, tab: usize, row: u32, column: u32) -> Shown {
        let format = self.0.get(&(tab, row, column));
        format.map_or(Shown::Number, |format| format.shown)
    }

    /// The row and column of each cell of a tab that is struck through.
    pub fn struck_on(&self, tab: usize) -> BTreeSet<(u32, u32)> {
        let struck = self
            .0
            .iter()
            .filter(|(cell, format)| cell.0 == tab && format.is_struck);
        struck.map(|(&(_, row, column), _)| (row, column)).collect()
    }
}

fn workbook_stream(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(guard::damaged)?;
    let name = if file.exists("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let source = file.open_stream(name).map_err(guard::damaged)?;
    let mut stream = Vec::new();
    source
        .take(bytes.len() as u64)
        .read_to_end(&mut stream)
        .map_err(guard::damaged)?;
    Ok(stream)
}

/// The workbook's styles, which its cells name by their places.
fn styles(stream: &[u8]) -> Result<Vec<CellFormat>, Problem> {
    let is_old = word(stream, 4) < EXCEL_97;
    let mut number_formats = HashMap::default();
    let mut struck_fonts = Vec::new();
    let mut style_records = Vec::new();
    for (kind, data) in records(stream) {
        match kind {
            PASSWORD => return Err(guard::encrypted()),
            FORMAT => {
                number_formats.insert(word(data, 0), Shown::by_code(&format_code(data, is_old)));
            }
            FONT => struck_fonts.push(word(data, 2) & STRIKE_FLAG != 0),
            STYLE => style_records.push(data),
            _ => {}
        }
    }
    let mut styles = Vec::new();
    for data in style_records {
        // The format has no font number 4.
        let font = word(data, 0) as usize;
        let font_place = if font > 4 { font - 1 } else { font };
        let id = word(data, 2);
        styles.push(CellFormat {
            shown: number_formats
                .get(&id)
                .copied()
                .unwrap_or(Shown::built_in(id)),
            is_struck: struck_fonts.get(font_place) == Some(&true),
        });
    }
    Ok(styles)
}

/// The row, column and style of each filled cell of the sheet that `stream` starts with.
fn cells(stream: &[u8]) -> impl Iterator<Item = (u32, u32, usize)> {
    records(stream).flat_map(|(kind, data)| {
        // One record may hold a run of numbers, at six bytes each.
        let count = match kind {
            NUMBERS => data.len().saturating_sub(6) / 6,
            FORMULA | NUMBER | SHORT_NUMBER | SHARED_TEXT | TEXT | BOOL => 1,
            _ => 0,
        };
        (0..count).map(move |step| {
            let column = word(data, 2) + step as u32;
            (word(data, 0), column, word(data, 4 + 6 * step) as usize)
        })
    })
}

/// The kind and the data of each record of one sheet, or of the workbook's own, without those of its charts.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    let all = std::iter::from_fn(move || {
        let kind = word(stream, 0) as u16;
        let (record, rest) = stream.split_at_checked(4 + word(stream, 2) as usize)?;
        stream = rest;
        depth += i32::from(kind == START) - i32::from(kind == END);
        (depth > 0).then_some((depth, kind, &record[4..]))
    });
    all.filter(|&(depth, ..)| depth == 1)
        .map(|(_, kind, data)| (kind, data))
}

/// The number in two bytes of the data, or 0 past its end.
fn word(data: &[u8], at: usize) -> u32 {
    let pair = data.get(at..).and_then(<[u8]>::first_chunk);
    pair.map_or(0, |&pair| u16::from_le_bytes(pair).into())
}

/// A number format's code, of which only the plain letters matter.
fn format_code(data: &[u8], is_old: bool) -> String {
    let letters = data.get(if is_old { 3 } else { 5 }..).unwrap_or(&[]);
    let is_wide = !is_old && data.get(4).is_some_and(|flags| flags & 1 == 1);
    let mut code = String::new();
    for letter in letters.chunks(if is_wide { 2 } else { 1 }) {
        let is_plain = letter[1..].iter().all(|&high| high == 0);
        code.push(if is_plain {
            char::from(letter[0])
        } else {
            '¤'
        });
    }
    code
}
