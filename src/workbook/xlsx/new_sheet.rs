//! The empty sheet that a new one starts from, and the widths of new columns.

use std::collections::BTreeMap;

use super::rows::XmlAroundRows;
use crate::workbook::change::{Put, StyleSource};
use crate::workbook::formula::Reference;
use crate::workbook::{Area, Content, Dropdown, SheetDesign};

const LONGEST_NAME: usize = 31;

/// The nearest name that a sheet may have.
pub fn sheet_name(wanted: &str) -> String {
    let mut name = String::new();
    let mut length = 0;
    for character in wanted.chars() {
        length += character.len_utf16();
        if length > LONGEST_NAME {
            break;
        }
        let is_forbidden = character.is_control() || "[]:*?/\\".contains(character);
        name.push(if is_forbidden { '_' } else { character });
    }
    match name.trim_matches('\'') {
        "" => "Sheet".to_owned(),
        name => name.to_owned(),
    }
}

/// The width of a column that shows this value, in characters.
pub fn width_of(content: &Content) -> u32 {
    let characters = match content {
        // Chinese, Japanese and Korean characters are twice as wide.
        Content::Text(text) => text
            .chars()
            .take(60)
            .map(|c| if c >= '\u{2e80}' { 2 } else { 1 })
            .sum(),
        Content::Date(_) => 16,
        Content::Number(number) => number.abs().max(1.0).log10() as u32 + 3,
        _ => 0,
    };
    (characters + 3).clamp(10, 60)
}

/// A sheet with no rows, a frozen header, and columns wide enough for what will be put in them.
pub fn blank(namespace: &str, puts: &[Put], design: &SheetDesign) -> XmlAroundRows {
    let mut widths = BTreeMap::<u32, u32>::new();
    for put in puts {
        let width = widths.entry(put.column + 1).or_default();
        *width = width_of(&put.content).max(*width);
    }
    widths.extend((1..).zip(design.widths.iter().copied()));
    let mut head = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<worksheet xmlns=\"{namespace}\">\
         <dimension ref=\"A1\"/>"
    );
    if let Some(header) = puts.iter().find(|put| put.look == StyleSource::Bold) {
        let frozen = header.row + 1;
        let first = header.row + 2;
        head += &format!(
            "<sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"{frozen}\" topLeftCell=\"A{first}\" \
             activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>"
        );
    }
    if !widths.is_empty() {
        let columns: String = widths
            .iter()
            .map(|(&number, &width)| match design.hidden_from {
                Some(first) if number > first => hidden_column(number),
                _ => column("", number, width),
            })
            .collect();
        head += &format!("<cols>{columns}</cols>");
    }
    XmlAroundRows {
        head,
        tail: dropdowns(&design.dropdowns) + "</worksheet>",
        prefix: String::new(),
    }
}

fn hidden_column(number: u32) -> String {
    format!("<col min=\"{number}\" max=\"{number}\" width=\"10\" hidden=\"1\"/>")
}

/// The element that gives cells their lists to pick from, if any have one.
fn dropdowns(dropdowns: &[Dropdown]) -> String {
    if dropdowns.is_empty() {
        return String::new();
    }
    let count = dropdowns.len();
    let mut element = format!("<dataValidations count=\"{count}\">");
    for dropdown in dropdowns {
        let cell = Reference::to(Area::cell(dropdown.row, dropdown.column));
        let choices = Reference::to(dropdown.choices);
        element += &format!(
            "<dataValidation type=\"list\" showErrorMessage=\"1\" sqref=\"{cell}\">\
             <formula1>{choices}</formula1></dataValidation>"
        );
    }
    element + "</dataValidations>"
}

/// The element that sets the width of a column, which here counts from 1.
pub fn column(prefix: &str, number: u32, width: u32) -> String {
    format!("<{prefix}col min=\"{number}\" max=\"{number}\" width=\"{width}\" customWidth=\"1\"/>")
}
