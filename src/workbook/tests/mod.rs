//! Tests of reading and writing, through [`Book`], and the helpers that they share.

mod arrays;
mod formulas;
mod google;
mod property;
mod reading;
mod refusals;
mod writing;

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{Formula, Workbook, Worksheet};

use super::formula::Reference;
use super::*;

fn fixture(name: &str) -> Book {
    Book::open(
        &std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/workbooks")
            .join(name),
    )
    .unwrap()
}

fn open(bytes: Vec<u8>) -> Book {
    Book::from_bytes("game.xlsx", bytes).unwrap()
}

/// Fills a sheet from lines of cells between `|`. A formula's stored value follows ` -> `.
fn fill(sheet: &mut Worksheet, lines: &str) {
    for (line, row) in lines.lines().zip(0..) {
        for (text, column) in line
            .split('|')
            .map(str::trim)
            .zip(0..)
            .filter(|cell| !cell.0.is_empty())
        {
            match (text.parse::<f64>(), text.split_once(" -> ")) {
                (_, Some((formula, value))) => {
                    sheet.write(row, column, Formula::new(formula).set_result(value))
                }
                _ if text.starts_with('=') => sheet.write(row, column, Formula::new(text)),
                (Ok(number), _) => sheet.write(row, column, number),
                _ => sheet.write(row, column, text),
            }
            .unwrap();
        }
    }
}

fn workbook(sheets: &[(&str, &str)]) -> Workbook {
    let mut file = Workbook::new();
    for (name, lines) in sheets {
        fill(file.add_worksheet().set_name(*name).unwrap(), lines);
    }
    file
}

fn saved(mut file: Workbook) -> Book {
    open(file.save_to_buffer().unwrap())
}

fn book(sheets: &[(&str, &str)]) -> Book {
    saved(workbook(sheets))
}

fn parts(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let name = zip.name_for_index(index).unwrap().unwrap().into_owned();
        let mut bytes = Vec::new();
        zip.by_index(index)
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        (name, bytes)
    };
    (0..zip_length(bytes)).map(part).collect()
}

fn zip_length(bytes: &[u8]) -> usize {
    zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()
}

fn zipped(parts: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn part(book: &Book, name: &str) -> String {
    String::from_utf8(parts(book.bytes().unwrap()).remove(name).unwrap()).unwrap()
}

/// The bytes of a book with one part's text changed, or added.
fn altered(book: &Book, name: &str, change: impl FnOnce(String) -> String) -> Vec<u8> {
    let mut parts = parts(book.bytes().unwrap());
    let text = String::from_utf8(parts.remove(name).unwrap_or_default()).unwrap();
    parts.insert(name.to_owned(), change(text).into_bytes());
    zipped(parts)
}

const FIRST_SHEET: &str = "xl/worksheets/sheet1.xml";

/// A book of one sheet, `S`, whose rows are this XML.
fn with_rows(rows: &str) -> Book {
    let rows = format!("<sheetData>{rows}</sheetData>");
    open(altered(&book(&[("S", "")]), FIRST_SHEET, |xml| {
        xml.replace("<sheetData/>", &rows)
    }))
}

#[track_caller]
fn assert_has(book: &Book, name: &str, pieces: &[&str]) {
    let xml = part(book, name);
    for piece in pieces {
        assert!(xml.contains(piece), "{piece} is not in {xml}");
    }
}

fn place(address: &str) -> (&str, u32, u32) {
    let (sheet, cell) = address.split_once('!').unwrap();
    let area = Reference::parse(cell).unwrap().area();
    (sheet, area.top, area.left)
}

fn cell<'a>(book: &'a Book, address: &str) -> Option<&'a Cell> {
    let (sheet, row, column) = place(address);
    book.sheet(sheet).unwrap().cell(row, column)
}

fn value(book: &Book, address: &str) -> Content {
    cell(book, address).map_or(Content::Blank, |cell| cell.content.clone())
}

fn formula_in<'a>(book: &'a Book, address: &str) -> &'a str {
    cell(book, address)
        .and_then(|cell| cell.formula.as_deref())
        .unwrap_or_default()
}

fn number(value: impl Into<f64>) -> Content {
    Content::Number(value.into())
}

fn text(value: &str) -> Content {
    Content::Text(value.into())
}

fn set(address: &str, content: Content) -> SheetEdit {
    let (sheet, row, column) = place(address);
    SheetEdit {
        sheet: sheet.into(),
        cells: vec![CellEdit {
            row,
            column,
            content,
        }],
        ..SheetEdit::default()
    }
}

/// Adds lines of cells under the table that fills `range`, header and all.
fn append(range: &str, lines: &str) -> SheetEdit {
    let (sheet, range) = range.split_once('!').unwrap();
    let Area {
        top: header_row,
        left,
        bottom: after,
        right,
    } = Reference::parse(range).unwrap().area();
    let row = |line: &str| {
        let filled = (left..)
            .zip(line.split('|').map(str::trim))
            .filter(|cell| !cell.1.is_empty());
        filled
            .map(|(column, typed)| {
                (
                    column,
                    typed.parse().map_or_else(|_| text(typed), Content::Number),
                )
            })
            .collect()
    };
    let rows = vec![NewRows {
        header_row,
        after,
        block_top: None,
        left,
        right,
        rows: lines.lines().map(row).collect(),
    }];
    SheetEdit {
        sheet: sheet.into(),
        rows,
        ..SheetEdit::default()
    }
}

fn add_column(address: &str, title: &str) -> SheetEdit {
    let (sheet, header_row, column) = place(address);
    let columns = vec![NewColumn {
        header_row,
        column,
        title: title.into(),
    }];
    SheetEdit {
        sheet: sheet.into(),
        columns,
        ..SheetEdit::default()
    }
}

/// The book with the edits made, as the next run would read it.
fn edited(book: &Book, edits: &[SheetEdit]) -> Book {
    open(book.write(edits).unwrap())
}

/// The values that the file itself holds, with nothing worked out on opening.
fn stored(book: &Book) -> Book {
    Book::submitted("game.xlsx", book.bytes().unwrap().to_vec()).unwrap()
}
