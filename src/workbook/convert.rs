//! Makes an xlsx file of sheets that came from another format, so that it can be patched like any other.

use std::collections::{BTreeMap, BTreeSet};

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError,
};

use super::dates::{self, Epoch};
use super::formula::quoted_sheet;
use super::outline::{Outline, Spot};
use super::package::unwritable;
use super::{Cell, Content, Sheet, xlsx};
use crate::schema::Problem;

/// Past this many rows, a sheet is written through a temporary file.
const LONG_SHEET: usize = 20_000;

/// The file. Its formulas' stored values are placeholders. With `from_text`, plain numbers in text become numbers.
pub fn to_xlsx(sheets: &[Sheet], outline: &Outline, from_text: bool) -> Result<Vec<u8>, Problem> {
    let mut file = Workbook::new();
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(unwritable)?;
    file.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let names = sheet_names(sheets);
    for (index, (sheet, name)) in sheets.iter().zip(&names).enumerate() {
        let is_long =
            sheet.rows.len() > LONG_SHEET && sheet.merged.is_empty() && outline.arrays.is_empty();
        let tab = if is_long && tempfile::tempfile().is_ok() {
            file.add_worksheet_with_low_memory().map_err(unwritable)?
        } else {
            file.add_worksheet()
        };
        tab.set_name(name)
            .map_err(|error| unwritable(error).at(&sheet.name))?;
        write_sheet(tab, sheet, index, outline, from_text)?;
    }
    for name in &outline.names {
        let scope = name
            .sheet
            .and_then(|sheet| names.get(sheet))
            .map_or(String::new(), |sheet| quoted_sheet(sheet));
        // A name that Excel would not take is left out, and the formulas that use it show so.
        let _ = file.define_name(
            format!("{scope}{}", name.name),
            &format!("={}", name.formula),
        );
    }
    file.save_to_buffer().map_err(unwritable)
}

/// The sheets' names, made fit for Excel and told apart.
fn sheet_names(sheets: &[Sheet]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let mut names = Vec::new();
    for sheet in sheets {
        let short: String = sheet.name.chars().take(12).collect();
        let mut name = xlsx::sheet_name(&sheet.name);
        let mut number = 2;
        while !taken.insert(name.to_lowercase()) {
            name = xlsx::sheet_name(&format!("{short} {number}"));
            number += 1;
        }
        names.push(name);
    }
    names
}

fn write_sheet(
    tab: &mut Worksheet,
    sheet: &Sheet,
    index: usize,
    outline: &Outline,
    from_text: bool,
) -> Result<(), Problem> {
    for area in sheet
        .merged
        .iter()
        .filter(|area| area.size() > 1 && area.size() < 100_000)
    {
        // Merges that overlap are refused, and the first one stays.
        let _ = tab.merge_range(
            area.top,
            area.left as u16,
            area.bottom,
            area.right as u16,
            "",
            &Format::new(),
        );
    }
    let members = outline.array_members();
    let mut widths = BTreeMap::<u32, u32>::new();
    for row in &sheet.rows {
        for cell in &row.cells {
            let spot = Spot {
                sheet: index,
                row: row.number,
                column: cell.column,
            };
            let number = from_text
                .then(|| plain_number(&cell.content, sheet.decimal_comma))
                .flatten();
            let written = match (&cell.formula, number) {
                (Some(_), _) if members.contains_key(&spot) => Ok(()),
                (Some(formula), _) => write_formula(tab, spot, cell, formula, outline),
                (None, number) => write_value(tab, spot, number.as_ref().unwrap_or(&cell.content)),
            };
            written
                .map_err(|error| unwritable(error).at(sheet.address(row.number, cell.column)))?;
            if sheet.struck.contains(&(row.number, cell.column)) {
                let struck = format(&cell.content).set_font_strikethrough();
                tab.set_cell_format(row.number, cell.column as u16, &struck)
                    .map_err(unwritable)?;
            }
            // A row of one cell is a title or a note, which may run on over its neighbours.
            if row.cells.len() > 1 {
                let width = widths.entry(cell.column).or_default();
                *width = xlsx::width_of(&cell.content).max(*width);
            }
        }
    }
    for (column, width) in widths {
        tab.set_column_width(column as u16, width)
            .map_err(unwritable)?;
    }
    Ok(())
}

fn write_formula(
    tab: &mut Worksheet,
    spot: Spot,
    cell: &Cell,
    text: &str,
    outline: &Outline,
) -> Result<(), XlsxError> {
    let row = spot.row;
    let column = spot.column as u16;
    let formula = Formula::new(text);
    let format = format(&cell.content);
    match outline.arrays.get(&spot).map(|array| array.area) {
        Some(area) => tab.write_array_formula_with_format(
            row,
            column,
            area.bottom,
            area.right as u16,
            formula,
            &format,
        ),
        None => tab.write_formula_with_format(row, column, formula, &format),
    }
    .map(drop)
}

fn write_value(tab: &mut Worksheet, spot: Spot, content: &Content) -> Result<(), XlsxError> {
    let row = spot.row;
    let column = spot.column as u16;
    match (content, Epoch::From1900.number(content)) {
        // Excel has no dates before 1900.
        (&Content::Date(date), Some(..0.0)) => tab.write_string(row, column, dates::spell(date)),
        (Content::Number(number), _) => tab.write_number(row, column, *number),
        (_, Some(number)) => tab.write_number_with_format(row, column, number, &format(content)),
        (Content::Text(text), _) => tab.write_string(row, column, text.as_str()),
        (Content::Bool(value), _) => tab.write_boolean(row, column, *value),
        (Content::Error(error), _) => {
            tab.write_formula(row, column, Formula::new(error).set_result(&**error))
        }
        _ => return Ok(()),
    }
    .map(drop)
}

/// The number format that a value needs, to be read back as what it is.
fn format(content: &Content) -> Format {
    match *content {
        Content::Percent(share) => Format::new().set_num_format(xlsx::percent_format(share)),
        Content::Date(date) => Format::new().set_num_format(dates::format(date)),
        _ => Format::new(),
    }
}

/// The number that a CSV cell plainly is. `007`, `1e5` and a long key stay as they were typed. `2.500` becomes
/// what the file shows it to be, for the new workbook will not show that.
fn plain_number(content: &Content, decimal_comma: Option<bool>) -> Option<Content> {
    let Content::Text(text) = content else {
        return None;
    };
    let (mark, group) = if decimal_comma == Some(true) {
        (',', '.')
    } else {
        ('.', ',')
    };
    // Read from the new workbook, `1.250 €` would have a decimal point.
    let is_foreign = decimal_comma == Some(true) && text.contains([mark, group]);
    let text =
        text.trim_matches(|c: char| is_foreign && (c.is_whitespace() || "€£$¥₽".contains(c)));
    let (signed, is_percent) = text
        .strip_suffix('%')
        .map_or((text, false), |signed| (signed, true));
    let digits = signed.strip_prefix('-').unwrap_or(signed);
    let (whole, decimals) = digits.split_once(mark).unwrap_or((digits, "0"));
    let mut groups = whole.split(group);
    let first = groups
        .next()
        .filter(|first| whole == "0" || !first.starts_with('0'))?;
    let may_have_groups = decimal_comma.is_some() && first.len() <= 3;
    let is_grouped_well =
        groups.all(|group| may_have_groups && group.len() == 3 && are_digits(group));
    // A spreadsheet keeps 15 digits.
    let is_plain =
        are_digits(first) && is_grouped_well && are_digits(decimals) && digits.len() <= 15;
    let has_two_readings = decimal_comma.is_none() && decimals.len() == 3;
    if !is_plain || has_two_readings {
        return None;
    }
    let plain = signed.replace(group, "").replace(mark, ".");
    let number = format!("{plain}e{}", if is_percent { -2 } else { 0 })
        .parse()
        .ok()?;
    Some(if is_percent {
        Content::Percent(number)
    } else {
        Content::Number(number)
    })
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
