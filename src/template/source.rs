//! A workbook written as text that diffs: sheets of CSV, each under its `[Name]`.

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

/// The rows of a section, as they would be typed. A cell that starts with `=` is a formula.
pub fn records(lines: &[&str]) -> Vec<Vec<String>> {
    let lines: Vec<&str> =
        lines.iter().copied().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).collect();
    let text = lines.join("\n");
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_deserialize().flatten().collect()
}

/// The number in a cell that has nothing but digits, a sign and a point.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || c == '.'))
}

/// The sheet that one section describes.
#[cfg(test)]
pub fn sheet(name: &str, lines: &[&str]) -> crate::workbook::Sheet {
    use crate::workbook::{Cell, Content, Row, Sheet};
    let cell = |(column, text): (u32, String)| match (text.strip_prefix('='), number(&text)) {
        (Some(formula), _) => Cell { column, content: Content::Stale, formula: Some(formula.into()) },
        (_, Some(number)) => Cell { column, content: Content::Number(number), formula: None },
        _ => Cell { column, content: Content::Text(text.into()), formula: None },
    };
    let row = |(number, record): (u32, Vec<String>)| Row {
        number,
        cells: (0..).zip(record).filter(|(_, text)| !text.is_empty()).map(cell).collect(),
    };
    let rows = (0..).zip(records(lines)).map(row).filter(|row| !row.cells.is_empty());
    Sheet { name: name.into(), rows: rows.collect(), ..Sheet::default() }
}
