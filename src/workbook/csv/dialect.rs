//! Finds a CSV file's separator, and mends the one slip of typing that the `csv` crate misreads.
//!
//! The sniffer csv-nose cannot stand in for this: under title rows or over a note it picks the wrong separator
//! for some short files, and with a space after each separator it may pick the space.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// The least likely first. Where two split the rows equally well, the commas are in the cells.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How much of a file the guess looks at.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_ROWS: usize = 100;

pub fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// A file's separator, and its text without any line that declares it.
pub fn separator_and_rows(text: &str) -> (u8, &str) {
    declared_separator(text).unwrap_or_else(|| (likely_separator(text), text))
}

/// Excel's `sep=;` on the first line, and the text after it.
fn declared_separator(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once(['\r', '\n'])?;
    let is_crlf = text[first.len()..].starts_with("\r\n");
    let (&separator, word) = first.trim_matches('"').as_bytes().split_last()?;
    word.eq_ignore_ascii_case(b"sep=")
        .then(|| (separator, &rest[usize::from(is_crlf)..]))
}

/// The separator that splits the most of the first rows into the same number of cells.
fn likely_separator(text: &str) -> u8 {
    let sample = (0..=text.len().min(SAMPLE_BYTES))
        .rev()
        .find_map(|end| text.get(..end));
    let scores = SEPARATORS.map(|separator| (score(sample.unwrap_or(text), separator), separator));
    match scores.into_iter().max_by_key(|&(score, _)| score) {
        Some((1.., separator)) => separator,
        _ => b',',
    }
}

/// A point for each row that the separator splits, and another for each of those that has the usual width.
fn score(sample: &str, separator: u8) -> usize {
    let mut rows_by_width = BTreeMap::<usize, usize>::new();
    for record in reader(sample, separator)
        .byte_records()
        .take(SAMPLE_ROWS)
        .flatten()
    {
        if record.len() > 1 {
            *rows_by_width.entry(record.len()).or_default() += 1;
        }
    }
    let split: usize = rows_by_width.values().sum();
    split + rows_by_width.into_values().max().unwrap_or(0)
}

/// Takes out the space in `a, "b, c"`, after which the reader would not see a quotation.
pub fn without_spaces_before_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let mut tight = String::new();
    // Where the cell starts in `tight`, for as long as it has only spaces.
    let mut blank_since = Some(0);
    let mut is_quoted = false;
    let mut just_closed = false;
    for character in text.chars() {
        // A doubled quotation mark closes the quotation and opens it again.
        let opens = character == '"' && !is_quoted && (just_closed || blank_since.is_some());
        just_closed = character == '"' && is_quoted;
        is_quoted = opens || (is_quoted && !just_closed);
        if opens && let Some(start) = blank_since {
            tight.truncate(start);
        }
        tight.push(character);
        if !is_quoted && (character == char::from(separator) || matches!(character, '\r' | '\n')) {
            blank_since = Some(tight.len());
        } else if character != ' ' {
            blank_since = None;
        }
    }
    tight.into()
}
