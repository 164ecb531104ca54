//! A CSV file as a sheet of text, whatever its separator.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::guard::{self, Limits};
use super::sheet::{LAST_COLUMN, LAST_ROW};
use super::{Cell, Content, CsvLines, Row, Sheet, text};
use crate::schema::Problem;

/// The most likely first, which settles a tie: where both split every row, the commas are in the cells.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// A file that has been read.
pub struct File {
    sheet: Sheet,
    separator: u8,
}

/// Reads one file. Rows are numbered as a spreadsheet program would show them.
pub fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<File, Problem> {
    let text = text::decode(bytes);
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.matches('\0').count() * 10 > text.len() {
        return Err(
            Problem::error("the file is named as a CSV file, but it is not text")
                .help("save it again from your spreadsheet program as CSV"),
        );
    }
    // Some exports pad their texts with zero bytes.
    let text = text.replace('\0', "");
    let (separator, text) =
        declared_separator(&text).unwrap_or_else(|| (likely_separator(&text), &text));
    let text = &*with_tight_quotes(text, separator);
    let mut sheet = Sheet {
        name: name.into(),
        ..Sheet::default()
    };
    let mut records = reader(text, separator);
    let mut record = csv::StringRecord::new();
    let mut number = 0;
    let mut start = 0;
    let mut widths = Vec::new();
    check_line_lengths(text, separator)?;
    while records.read_record(&mut record).map_err(guard::damaged)? {
        let end = records.position().byte() as usize;
        number += blank_lines(text.as_bytes(), start);
        if number > LAST_ROW as usize {
            return Err(guard::too_large("it has more rows than a sheet can hold"));
        }
        if end == text.len() && has_open_quote(text.get(start..).unwrap_or_default(), &record) {
            let column = record.len().saturating_sub(1) as u32;
            return Err(Problem::error("a quotation mark opens this cell, and none closes it")
                .at(sheet.address(number as u32, column))
                .help(
                    "close the quotation, or put the whole cell in quotation marks and double those inside",
                ));
        }
        add_row(&mut sheet, number as u32, &record, limits)?;
        widths.resize(number, 0);
        widths.push(record.len() as u32);
        (number, start) = (number + 1, end);
    }
    sheet.csv_lines = Some(CsvLines {
        separator: separator.into(),
        widths,
    });
    Ok(File { sheet, separator })
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Takes out the spaces in `a, "b, c"`, after which the reader would not see a quotation.
fn with_tight_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let mut tight = String::new();
    let mut cell_start = Some(0);
    let mut is_quoted = false;
    let mut just_closed = false;
    for c in text.chars() {
        let opens = c == '"' && !is_quoted && (just_closed || cell_start.is_some());
        just_closed = c == '"' && is_quoted;
        is_quoted = opens || (is_quoted && !just_closed);
        tight.truncate(cell_start.filter(|_| opens).unwrap_or(tight.len()));
        tight.push(c);
        let ends_cell = !is_quoted && (c == char::from(separator) || matches!(c, '\r' | '\n'));
        cell_start = if ends_cell {
            Some(tight.len())
        } else {
            cell_start.filter(|_| c == ' ')
        };
    }
    tight.into()
}

/// Refuses a line of millions of separators before it is split.
fn check_line_lengths(text: &str, separator: u8) -> Result<(), Problem> {
    let is_endless = |line: &str| {
        line.len() > 1 << 20 && line.bytes().filter(|&b| b == separator).count() > 1 << 20
    };
    if text.split(['\n', '\r']).any(is_endless) {
        Err(too_wide())
    } else {
        Ok(())
    }
}

fn too_wide() -> Problem {
    guard::too_large("it has more columns than a sheet can hold")
}

fn add_row(
    sheet: &mut Sheet,
    number: u32,
    record: &csv::StringRecord,
    limits: &Limits,
) -> Result<(), Problem> {
    let filled = || (0..).zip(record).filter(|(_, field)| !field.is_empty());
    let Some((last, _)) = filled().last() else {
        return Ok(());
    };
    if last > LAST_COLUMN {
        return Err(too_wide());
    }
    let count = filled().count();
    limits.spend(count as u64, 0)?;
    let mut cells = Vec::with_capacity(count);
    cells.extend(filled().map(|(column, field)| Cell {
        column,
        content: Content::Text(field.into()),
        formula: None,
    }));
    sheet.rows.push(Row { number, cells });
    Ok(())
}

/// Excel's `sep=;` on the first line, and the text after it.
fn declared_separator(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once(['\r', '\n'])?;
    let is_crlf = text[first.len()..].starts_with("\r\n");
    match first.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => {
            Some((*separator, &rest[usize::from(is_crlf)..]))
        }
        _ => None,
    }
}

/// The separator that splits the most of the first rows into the same number of cells.
fn likely_separator(text: &str) -> u8 {
    let start = (0..=text.len().min(1 << 16))
        .rev()
        .find_map(|end| text.get(..end))
        .unwrap_or_default();
    let score = |separator| {
        let mut rows_by_width = BTreeMap::<usize, usize>::new();
        for record in reader(start, separator)
            .byte_records()
            .take(100)
            .flatten()
            .filter(|record| record.len() > 1)
        {
            *rows_by_width.entry(record.len()).or_default() += 1;
        }
        let split: usize = rows_by_width.values().sum();
        split + rows_by_width.into_values().max().unwrap_or(0)
    };
    let best = SEPARATORS
        .into_iter()
        .rev()
        .map(|separator| (score(separator), separator))
        .max_by_key(|best| best.0);
    best.filter(|best| best.0 > 0).map_or(b',', |best| best.1)
}

/// The empty lines at `start`, which the reader passes over. It may have stopped inside a `\r\n`.
fn blank_lines(text: &[u8], start: usize) -> usize {
    let ends = (start..text.len()).take_while(|&at| matches!(text[at], b'\r' | b'\n'));
    ends.filter(|&at| text[at] == b'\r' || at == 0 || text[at - 1] != b'\r')
        .count()
}

/// Whether the last cell of the file swallowed the rows after it.
fn has_open_quote(raw: &str, record: &csv::StringRecord) -> bool {
    let last = record.iter().next_back().unwrap_or_default();
    last.trim_end().contains(['\r', '\n']) && raw.matches('"').count() % 2 == 1
}

/// The files' sheets, each with its decimal mark. The numbers that can be read in only one way decide: its own, or
/// else those of the files like it. Where there are none, the separator does.
pub fn sheets(files: Vec<File>) -> Vec<Sheet> {
    let seen: Vec<(u8, [bool; 2])> = files
        .iter()
        .map(|file| (file.separator, marks_in(&file.sheet)))
        .collect();
    let sheet = |(File { sheet, separator }, &(_, own)): (File, &(u8, [bool; 2]))| {
        let alike = [0, 1].map(|mark| {
            seen.iter()
                .any(|other| other.0 == separator && other.1[mark])
        });
        let decimal_comma = match (if own.contains(&true) { own } else { alike }, separator) {
            // Between commas, `"1,2"` is as likely a list, and proves nothing about `"2,500"`.
            ([_, true], b',') => None,
            ([false, true], _) | ([false, false], b';') => Some(true),
            ([true, false], _) | ([false, false], b',') => Some(false),
            _ => None,
        };
        Sheet {
            decimal_comma,
            ..sheet
        }
    };
    files.into_iter().zip(&seen).map(sheet).collect()
}

/// Whether a sheet has decimal points, and whether it has decimal commas.
fn marks_in(sheet: &Sheet) -> [bool; 2] {
    let mut seen = [false; 2];
    for cell in sheet.rows.iter().flat_map(|row| &row.cells) {
        if let Content::Text(text) = &cell.content
            && let Some(is_comma) = decimal_mark(text)
        {
            seen[usize::from(is_comma)] = true;
        }
    }
    seen
}

/// Whether a number's decimal mark is a comma, if the number shows it: `0,25` does and `2,500` does not.
fn decimal_mark(text: &str) -> Option<bool> {
    let number = text.trim().trim_start_matches('-').trim_end_matches('%');
    if !number
        .bytes()
        .all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','))
    {
        return None;
    }
    let at = number.rfind(['.', ','])?;
    let whole = &number[..at];
    let mark = &number[at..=at];
    let decimals = &number[at + 1..];
    let may_be_thousands =
        decimals.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!whole.contains(mark) && !decimals.is_empty() && !may_be_thousands).then_some(mark == ",")
}
