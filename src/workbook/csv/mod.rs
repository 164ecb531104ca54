//! Reads a CSV file as a sheet whose cells are all text.

mod decimal_mark;
mod dialect;

use super::guard::{self, Limits};
use super::sheet::{LAST_COLUMN, LAST_ROW};
use super::{Cell, Content, CsvLines, Row, Sheet, text};
use crate::schema::Problem;
pub use decimal_mark::settle_decimal_marks;

/// No line of a sheet has more separators than this.
const MOST_SEPARATORS: usize = 1 << 20;

/// Reads one file. Rows are numbered as a spreadsheet program would show them.
pub fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<Sheet, Problem> {
    let text = plain_text(bytes)?;
    let (separator, text) = dialect::separator_and_rows(&text);
    let text = &*dialect::without_spaces_before_quotes(text, separator);
    check_line_lengths(text, separator)?;

    let mut sheet = Sheet {
        name: name.into(),
        ..Sheet::default()
    };
    let mut widths = Vec::new();
    let mut records = dialect::reader(text, separator);
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    while records.read_record(&mut record).map_err(guard::damaged)? {
        let end = records.position().byte() as usize;
        let number = widths.len() + blank_lines(text.as_bytes(), start);
        if number > LAST_ROW as usize {
            return Err(guard::too_large("it has more rows than a sheet can hold"));
        }
        if end == text.len()
            && text
                .get(start..)
                .is_some_and(|raw| has_open_quote(raw, &record))
        {
            return Err(open_quote(&sheet, number as u32, &record));
        }
        add_row(&mut sheet, number as u32, &record, limits)?;
        widths.resize(number, 0);
        widths.push(record.len() as u32);
        start = end;
    }
    sheet.csv_lines = Some(CsvLines {
        separator: separator.into(),
        widths,
    });
    Ok(sheet)
}

/// The file's text without the zero bytes and the end-of-file mark that some exports pad it with.
fn plain_text(bytes: &[u8]) -> Result<String, Problem> {
    let text = text::decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.matches('\0').count() * 10 > text.len() {
        let problem = Problem::error("the file is named as a CSV file, but it is not text");
        return Err(problem.help("save it again from your spreadsheet program as CSV"));
    }
    Ok(text.replace('\0', ""))
}

/// Refuses a line of millions of separators before it is split.
fn check_line_lengths(text: &str, separator: u8) -> Result<(), Problem> {
    for line in text
        .split(['\n', '\r'])
        .filter(|line| line.len() > MOST_SEPARATORS)
    {
        if line.bytes().filter(|&byte| byte == separator).count() > MOST_SEPARATORS {
            return Err(too_wide());
        }
    }
    Ok(())
}

fn add_row(
    sheet: &mut Sheet,
    number: u32,
    record: &csv::StringRecord,
    limits: &Limits,
) -> Result<(), Problem> {
    let count = record.iter().filter(|field| !field.is_empty()).count();
    if count == 0 {
        return Ok(());
    }
    if record
        .iter()
        .skip(LAST_COLUMN as usize + 1)
        .any(|field| !field.is_empty())
    {
        return Err(too_wide());
    }
    limits.spend(count as u64, 0)?;
    let mut cells = Vec::with_capacity(count);
    for (column, field) in (0..).zip(record).filter(|(_, field)| !field.is_empty()) {
        cells.push(Cell {
            column,
            content: Content::Text(field.into()),
            formula: None,
        });
    }
    sheet.rows.push(Row { number, cells });
    Ok(())
}

/// The empty lines at `start`, which the reader passes over. It may have stopped inside a `\r\n`.
fn blank_lines(text: &[u8], start: usize) -> usize {
    let ends = (start..text.len()).take_while(|&at| matches!(text[at], b'\r' | b'\n'));
    ends.filter(|&at| text[at] == b'\r' || at == 0 || text[at - 1] != b'\r')
        .count()
}

/// Whether the last cell of the file swallowed the rows after it. `raw` is its record as it was typed.
fn has_open_quote(raw: &str, record: &csv::StringRecord) -> bool {
    let last = record.iter().next_back();
    let has_lines = last.is_some_and(|last| last.trim_end().contains(['\r', '\n']));
    has_lines && raw.matches('"').count() % 2 == 1
}

fn open_quote(sheet: &Sheet, row: u32, record: &csv::StringRecord) -> Problem {
    let column = record.len().saturating_sub(1) as u32;
    Problem::error("a quotation mark opens this cell, and none closes it")
        .at(sheet.address(row, column))
        .help(
            "close the quotation, or put the whole cell in quotation marks and double those inside",
        )
}

fn too_wide() -> Problem {
    guard::too_large("it has more columns than a sheet can hold")
}
