//! Settles whether the CSV files of a game write a half as `0.5` or as `0,5`.

use foldhash::HashSet;

use crate::schema::Numeral;
use crate::workbook::{Content, Sheet};

/// Gives each sheet its decimal mark. The numbers that can be read in only one way decide: its own, or else
/// those of the files that have its separator. Where there are none, the separator does.
pub fn settle_decimal_marks(sheets: &mut [Sheet]) {
    let own_marks: Vec<_> = sheets.iter().map(marks_in).collect();
    let all_marks: HashSet<_> = own_marks.iter().flatten().copied().collect();
    for (sheet, own) in sheets.iter_mut().zip(&own_marks) {
        let Some(separator) = separator_of(sheet) else {
            continue;
        };
        let marks = if own.is_empty() { &all_marks } else { own };
        let has_points = marks.contains(&(separator, '.'));
        let has_commas = marks.contains(&(separator, ','));
        sheet.decimal_comma = match (has_points, has_commas, separator) {
            // Between commas, `"1,2"` is as likely a list, and proves nothing about `"2,500"`.
            (_, true, ',') => None,
            (false, true, _) | (false, false, ';') => Some(true),
            (true, false, _) | (false, false, ',') => Some(false),
            _ => None,
        };
    }
}

fn separator_of(sheet: &Sheet) -> Option<char> {
    Some(sheet.csv_lines.as_ref()?.separator)
}

/// Each decimal mark that a sheet's numbers show, after the sheet's separator.
fn marks_in(sheet: &Sheet) -> HashSet<(char, char)> {
    let cells = sheet.rows.iter().flat_map(|row| &row.cells);
    let marks = cells.filter_map(|cell| decimal_mark(&cell.content));
    marks
        .filter_map(|mark| Some((separator_of(sheet)?, mark)))
        .collect()
}

/// The decimal mark of a bare number that has one: `0,25` shows it, and `2,500` does not. No header says here
/// which cells are numbers, so a sum of money or a list such as `101,102,103` does not count.
fn decimal_mark(content: &Content) -> Option<char> {
    let Content::Text(text) = content else {
        return None;
    };
    let number = text.trim().trim_start_matches('-').trim_end_matches('%');
    let is_bare = number
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
    if !is_bare || !number.contains(['.', ',']) || number.ends_with(['.', ',']) {
        return None;
    }
    let is_comma = Numeral::parse(number)?.shows_decimal_comma()?;
    Some(if is_comma { ',' } else { '.' }).filter(|&mark| number.contains(mark))
}
