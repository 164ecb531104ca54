//! A workbook written as text that diffs: sheets of CSV, each under its `[Name]`.

use crate::workbook::{Cell, Content, Row, Sheet};

/// Each `[Name]` of a source, and the lines under it. Whatever stands before the first is a comment.
pub fn sections(source: &str) -> Vec<(&str, Vec<&str>)> {
    let mut sections: Vec<(&str, Vec<&str>)> = vec![];
    for line in source.lines() {
        let heading = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match (heading.filter(|name| !name.contains(']')), sections.last_mut()) {
            (Some(name), _) => sections.push((name, vec![])),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    sections
}

/// The sheet that one section describes. A cell that starts with `=` is a formula.
pub fn sheet(name: &str, lines: &[&str]) -> Sheet {
    let lines: Vec<&str> =
        lines.iter().copied().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).collect();
    let text = lines.join("\n");
    let records = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records();
    let row = |(number, record): (u32, csv::StringRecord)| {
        let filled = (0..).zip(&record).filter(|(_, text)| !text.is_empty());
        Row { number, cells: filled.map(|(column, text)| cell(column, text)).collect() }
    };
    let rows = (0..).zip(records.flatten()).map(row).filter(|row| !row.cells.is_empty());
    Sheet { name: name.into(), rows: rows.collect(), ..Sheet::default() }
}

fn cell(column: u32, text: &str) -> Cell {
    let is_plain_number = text.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == '.');
    let (content, formula) = match (text.strip_prefix('='), text.parse()) {
        (Some(formula), _) => (Content::Stale, Some(formula.into())),
        (_, Ok(number)) if is_plain_number => (Content::Number(number), None),
        _ => (Content::Text(text.into()), None),
    };
    Cell { column, content, formula }
}
