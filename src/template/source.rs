//! The text form of a workbook, which samples and test cases use: sheets of CSV, each under its `[Name]`.

use rust_xlsxwriter::{Format, Worksheet, XlsxError};

/// Each `[Name]` of a source, and the lines under it. Whatever stands before the first is a comment.
pub fn sections(source: &str) -> Vec<(&str, Vec<&str>)> {
    let mut sections: Vec<(&str, Vec<&str>)> = vec![];
    for line in source.lines() {
        let heading = line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        match (
            heading.filter(|name| !name.contains(']')),
            sections.last_mut(),
        ) {
            (Some(name), _) => sections.push((name, vec![])),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    sections
}

/// The rows of a section, as they would be typed. A cell that starts with `=` is a formula.
pub fn records(lines: &[&str]) -> Vec<Vec<String>> {
    let lines: Vec<&str> = lines
        .iter()
        .copied()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .collect();
    let text = lines.join("\n");
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_deserialize().flatten().collect()
}

/// The number in a cell that has nothing but digits, a sign and a point.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| {
        text.trim_start_matches('-')
            .chars()
            .all(|c| c.is_ascii_digit() || c == '.')
    })
}

/// Writes a cell of a source as if it were typed. Users' text needs an apostrophe before it, to stay text.
pub fn write(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    text: &str,
    format: &Format,
) -> Result<(), XlsxError> {
    match number(text) {
        _ if text.is_empty() => return Ok(()),
        _ if text.starts_with('\'') => {
            sheet.write_string_with_format(row, column, &text[1..], format)
        }
        Some(number) => sheet.write_number_with_format(row, column, number, format),
        None if text.starts_with('=') => sheet.write_formula_with_format(row, column, text, format),
        None => sheet.write_string_with_format(row, column, text, format),
    }
    .map(drop)
}
