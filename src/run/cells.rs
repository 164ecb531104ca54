//! Cells as a person sees them, for comparing one workbook with another.

use std::borrow::Cow;

use crate::schema::name;
use crate::workbook::{Book, Cell, Content, Row, Sheet};

/// What a cell shows, with a number to the 15 digits that every spreadsheet program keeps.
pub fn shown(cell: Option<&Cell>) -> Cow<'_, str> {
    let tidy = |number: f64| match number.fract() {
        0.0 => number + 0.0,
        _ => format!("{number:.14e}").parse().unwrap_or(number),
    };
    match cell.map_or(&Content::Blank, |cell| &cell.content) {
        Content::Blank | Content::Stale => "".into(),
        Content::Number(number) => tidy(*number).to_string().into(),
        Content::Percent(share) => format!("{}%", tidy(share * 100.0)).into(),
        Content::Text(text) => text.as_str().into(),
        Content::Error(error) => error.as_ref().into(),
        Content::Bool(on) => if *on { "TRUE" } else { "FALSE" }.into(),
        Content::Date(date) => date.strftime("%Y-%m-%d %H:%M").to_string().into(),
    }
}

/// The cells under some headers in each row of a report's table, with the sheets that continue it.
/// `None` if the report lacks the table or one of the headers.
pub fn table<'a>(book: &'a Book, sheet: &str, headers: &[&str]) -> Option<Vec<Vec<Cow<'a, str>>>> {
    let first = book.sheet(sheet)?;
    let columns: Vec<u32> = headers
        .iter()
        .map(|header| column(first, header))
        .collect::<Option<_>>()?;
    let sheets = std::iter::once(first)
        .chain((2..).map_while(|part| book.sheet(&format!("{sheet} {part}"))));
    let cells = |row: &'a Row| {
        columns
            .iter()
            .map(|&column| shown(row.cell(column)))
            .collect()
    };
    Some(
        sheets
            .flat_map(|sheet| sheet.rows.iter().skip(1))
            .map(cells)
            .collect(),
    )
}

fn column(sheet: &Sheet, header: &str) -> Option<u32> {
    let found = sheet
        .rows
        .first()?
        .cells
        .iter()
        .find(|cell| name::same(&shown(Some(cell)), header));
    found.map(|cell| cell.column)
}
