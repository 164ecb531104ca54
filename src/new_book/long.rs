//! The rows of a long table, packed as they come.
//!
//! rust_xlsxwriter makes the workbook, with an empty sheet in the table's place. Its way with cells takes most of
//! a large turn's time, so the rows are written here. Each cell states its address: without that a sheet packs
//! in under half the time, but some viewers then show it empty.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use rust_xlsxwriter::XlsxError;
use zip::write::ZipFileBuilder;

use super::NewCell;
use super::cell::{LONGEST_TEXT, float};
use super::table::{FORMATS, HEADER_HEIGHT, Style, TableLayout};
use crate::schema::{Decimal, Problem, column_letters};
use crate::user_text::clipped;
use crate::workbook::escape_text;
use crate::workbook::package::{NewPart, Package, new_part, unwritable};

/// How a cell's address ends and its style starts, by the style's number.
static STYLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    (0..=FORMATS.len())
        .map(|number| format!("\" s=\"{number}"))
        .collect()
});

const PACKED_AT_ONCE: usize = 1 << 16;
const START: &str = concat!(
    r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#,
    r#"<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">"#,
    r#"<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0">"#,
    r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/><selection pane="bottomLeft"/>"#,
    r#"</sheetView></sheetViews><sheetFormatPr defaultRowHeight="15"/>"#,
);

/// A sheet that is written up to its last row. What follows the rows is taken from the empty sheet.
pub struct LongSheet {
    path: String,
    part: ZipFileBuilder,
    /// How many rows it has under the header.
    pub rows: u32,
}

impl LongSheet {
    /// `index` is the sheet's place in its workbook.
    pub fn new<'a, Row: AsRef<[NewCell<'a>]>>(
        index: usize,
        layout: &TableLayout,
        rows: impl Iterator<Item = Row>,
    ) -> Result<Self, XlsxError> {
        let path = path_of(index);
        let mut sheet = Self {
            part: new_part(&path)?,
            path,
            rows: 0,
        };
        let mut xml = Xml::new(layout)?;
        let headers: Vec<NewCell> = layout
            .columns
            .iter()
            .map(|&(header, _)| header.into())
            .collect();
        xml.row(1, Some(HEADER_HEIGHT), &headers, |column, _| {
            layout.columns[column].1.header_style()
        })?;
        for cells in rows {
            sheet.rows += 1;
            xml.row(
                sheet.rows + 1,
                layout.height_of(cells.as_ref()),
                cells.as_ref(),
                |column, cell| {
                    let look = layout.columns[column].1;
                    look.own_style(cell)
                        .unwrap_or_else(|| layout.column_style(look))
                },
            )?;
            if xml.out.len() >= PACKED_AT_ONCE {
                sheet.part.write_all(&xml.out)?;
                xml.out.clear();
            }
        }
        sheet.part.write_all(&xml.out)?;
        Ok(sheet)
    }

    fn finish(mut self, workbook: &Package) -> Result<(String, NewPart<'static>), Problem> {
        let empty = workbook.text(&self.path)?;
        let (_, end) = empty
            .split_once("<sheetData/>")
            .ok_or_else(|| unwritable("a sheet has no end"))?;
        write!(self.part, "</sheetData>{end}").map_err(unwritable)?;
        let part = self.part.finish().map_err(unwritable)?;
        Ok((self.path, NewPart::Packed(part)))
    }
}

/// The part of the sheet that has this place in its workbook.
fn path_of(index: usize) -> String {
    format!("xl/worksheets/sheet{}.xml", index + 1)
}

/// A sheet that is a copy of another workbook's only one.
pub struct CopiedSheet {
    /// Its place in its own workbook.
    pub index: usize,
    pub original: Arc<Vec<u8>>,
}

/// The workbook with each long sheet and each copy in the place of its empty one.
pub fn put_in(
    workbook: Vec<u8>,
    sheets: Vec<LongSheet>,
    copies: &[CopiedSheet],
) -> Result<Vec<u8>, Problem> {
    if sheets.is_empty() && copies.is_empty() {
        return Ok(workbook);
    }
    let package = Package::open(&workbook)?;
    let only_sheet = path_of(0);
    let mut parts = vec![];
    for sheet in sheets {
        parts.push(sheet.finish(&package)?);
    }
    for copy in copies {
        let part = NewPart::CopyOf(&only_sheet, &copy.original);
        parts.push((path_of(copy.index), part));
    }
    let mut bytes = package.with(parts)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// The XML that is not packed yet.
struct Xml {
    out: Vec<u8>,
    /// How the cells of each column start.
    starts: Vec<String>,
}

impl Xml {
    /// Starts with all that comes before the rows.
    fn new(layout: &TableLayout) -> io::Result<Self> {
        let mut out = format!("{START}<cols>").into_bytes();
        for ((&(_, look), &width), column) in layout.columns.iter().zip(&layout.widths).zip(1..) {
            // A width counts the cell's margins too.
            let width = width as f64 + 0.710_937_5;
            let style = number_of(layout.column_style(look));
            write!(
                out,
                r#"<col min="{column}" max="{column}" width="{width}" style="{style}" customWidth="1"/>"#
            )?;
        }
        out.extend(b"</cols><sheetData>");
        let start = |column: u32| format!("<c r=\"{}", column_letters(column));
        Ok(Self {
            out,
            starts: (0..layout.columns.len() as u32).map(start).collect(),
        })
    }

    /// Adds a row, whose `number` counts from 1.
    fn row(
        &mut self,
        number: u32,
        height: Option<f64>,
        cells: &[NewCell],
        style: impl Fn(usize, &NewCell) -> Style,
    ) -> io::Result<()> {
        let out = &mut self.out;
        let mut row = itoa::Buffer::new();
        let mut digits = itoa::Buffer::new();
        let row = row.format(number);
        put(out, ["<row r=\"", row, "\""]);
        if let Some(height) = height {
            put(
                out,
                [
                    " ht=\"",
                    digits.format(height as u32),
                    "\" customHeight=\"1\"",
                ],
            );
        }
        out.push(b'>');
        for (column, (cell, start)) in cells.iter().zip(&self.starts).enumerate() {
            if matches!(cell, NewCell::Blank) {
                continue;
            }
            let style = number_of(style(column, cell));
            put(out, [start, row, &STYLES[usize::from(style)]]);
            match cell {
                NewCell::Blank => {}
                NewCell::Text(text) => write_text(out, &clipped(text, LONGEST_TEXT)),
                NewCell::Number(number) => write_number(out, *number)?,
            }
        }
        out.extend(b"</row>");
        Ok(())
    }
}

/// Ends a cell that has been begun, with a number in it.
fn write_number(out: &mut Vec<u8>, number: Decimal) -> io::Result<()> {
    // Most numbers are small and whole, and those are much quicker to write.
    match i32::try_from(number.mantissa()) {
        Ok(whole) if number.scale() == 0 => {
            put(
                out,
                ["\"><v>", itoa::Buffer::new().format(whole), "</v></c>"],
            );
            Ok(())
        }
        _ => write!(out, "\"><v>{}</v></c>", float(number)),
    }
}

/// Ends a cell that has been begun, with a text in it.
fn write_text(out: &mut Vec<u8>, text: &str) {
    let is_padded = text.starts_with(char::is_whitespace) || text.ends_with(char::is_whitespace);
    let start = if is_padded {
        "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">"
    } else {
        "\" t=\"inlineStr\"><is><t>"
    };
    // Unlike `any`, a fold lets the compiler test many bytes at once.
    let needs_escapes = text
        .bytes()
        .fold(false, |found, byte| found | is_special(byte));
    let text = if needs_escapes {
        escape_text(text, false)
    } else {
        text.into()
    };
    put(out, [start, &text, "</t></is></c>"]);
}

/// Whether a byte may need an escape. 0xEF starts the two characters beyond ASCII that XML cannot hold.
fn is_special(byte: u8) -> bool {
    byte < b' ' || matches!(byte, b'<' | b'>' | b'&' | b'_' | 0xef)
}

#[inline(always)]
fn put<const N: usize>(out: &mut Vec<u8>, pieces: [&str; N]) {
    for piece in pieces {
        out.extend_from_slice(piece.as_bytes());
    }
}

/// The number by which the workbook knows a style. Number 0 is its own default format.
fn number_of(style: Style) -> u8 {
    style as u8 + 1
}
