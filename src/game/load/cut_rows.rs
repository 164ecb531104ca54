//! Rows of a CSV file that are cut into more cells than their header, as an unquoted `1,500` does.

use std::collections::BTreeMap;

use super::aliases::Aliases;
use super::cell;
use crate::game::origin::TablePart;
use crate::game::{AnyRow, Game, TableId, Value, order};
use crate::schema::{Problem, Problems, name};
use crate::workbook::{Row, Sheet};

/// How many cut rows of one table are named.
const MOST_NAMED: usize = 20;

/// A cell of a CSV file that seems to have been cut in two at a separator.
pub struct Cut {
    /// The column of its first piece.
    column: u32,
    /// Both pieces, and the separator between them.
    text: String,
    /// Whether the pieces make one number.
    is_number: bool,
}

impl Cut {
    /// `None` for a row that fits its header, and in a workbook, where a cell past the header is a note.
    pub fn find(sheet: &Sheet, header_row: u32, row: &Row) -> Option<Self> {
        let lines = sheet.csv_lines.as_ref()?;
        let header = sheet.row(header_row)?;
        let last_column = header.cells.last()?.column;
        let width = lines.width(row);
        if width > lines.width(header) {
            // Of several places where a number may have been cut, the last is as likely as any.
            let mut columns = (0..=last_column).rev();
            let number = columns.find_map(|column| Self::in_number(row, column, lines.separator));
            return number.or_else(|| Self::past(row, last_column, lines.separator));
        }
        // A spreadsheet gives every line the same width, so a shorter one was typed.
        let edge = Some(last_column).filter(|_| width < lines.width(header));
        // The rest of a number may also land, unseen, in a column of notes.
        let notes = header
            .cells
            .iter()
            .find(|title| cell::text(title).is_some_and(is_for_notes));
        let before_notes = notes.and_then(|title| title.column.checked_sub(1));
        let mut columns = edge.into_iter().chain(before_notes);
        columns.find_map(|column| Self::in_number(row, column, lines.separator))
    }

    /// The same, for a row of orders. A spreadsheet that saves a cut row widens the header to match, and drops
    /// the zeros from `1,000`, so any short number right after the last column counts.
    pub fn in_order(sheet: &Sheet, header_row: u32, row: &Row) -> Option<Self> {
        Self::find(sheet, header_row, row).or_else(|| {
            let separator = sheet.csv_lines.as_ref()?.separator;
            let last_column = sheet.row(header_row)?.cells.last()?.column;
            let rest = cell::text(row.cell(last_column + 1)?)?;
            Self::past(row, last_column, separator).filter(|cut| cut.is_number && rest.len() <= 3)
        })
    }

    /// Why an order in such a row is not run.
    pub fn reason(&self) -> String {
        format!(
            "\"{}\" is cut into two cells, since it is not in quotation marks",
            self.text
        )
    }

    /// The cell in this column and the next, if together they read as a number with a comma after its thousands.
    fn in_number(row: &Row, column: u32, separator: char) -> Option<Self> {
        let first = cell::text(row.cell(column)?)?;
        let second = cell::text(row.cell(column + 1)?)?;
        let thousands = first.trim_start_matches(|c: char| !c.is_alphanumeric());
        let units = second.split('.').next()?;
        let is_number = separator == ','
            && is_digits(thousands)
            && thousands.len() <= 3
            && is_digits(units)
            && units.len() == 3;
        is_number.then(|| Self {
            column,
            text: format!("{first},{second}"),
            is_number,
        })
    }

    /// The last cell that has a header, with the first that has none. Two runs of digits may be a decimal.
    fn past(row: &Row, last_column: u32, separator: char) -> Option<Self> {
        let extra = row.cells.iter().find(|cell| cell.column > last_column);
        let second = cell::text(extra?)?;
        let first = row.cell(last_column).and_then(cell::text).unwrap_or("");
        Some(Self {
            column: last_column,
            text: format!("{first}{separator}{second}"),
            is_number: separator == ','
                && is_digits(first.trim_start_matches('-'))
                && is_digits(second),
        })
    }
}

/// Checks each sheet of a game that is a folder of CSV files. An order in a cut row is rejected, a cut number
/// in any other table is a mistake, and cut text gets a warning.
pub fn check(sheets: &[Sheet], aliases: &Aliases, game: &mut Game) -> Problems {
    let origins = std::sync::Arc::clone(&game.origins);
    let mut problems = Problems::new();
    for sheet in sheets {
        if sheet.csv_lines.is_none() || aliases.ignores_sheet(&sheet.name) {
            continue;
        }
        let parts = origins.parts.iter().enumerate();
        let parts: Vec<_> = parts.filter(|(_, part)| part.sheet == sheet.name).collect();
        if parts.is_empty() {
            problems.extend(in_other_sheet(sheet).into_iter().take(MOST_NAMED));
        }
        for (index, part) in parts {
            problems.extend(
                in_part(sheet, index, part, game)
                    .into_iter()
                    .take(MOST_NAMED),
            );
        }
    }
    problems.dedup();
    problems
}

fn in_part(sheet: &Sheet, index: usize, part: &TablePart, game: &mut Game) -> Problems {
    let rows = part.header_row + 1..=part.last_row;
    let table = part.table;
    let find = match table {
        TableId::Orders => Cut::in_order,
        _ => Cut::find,
    };
    let mut cuts = BTreeMap::new();
    for row in sheet.rows.iter().filter(|row| rows.contains(&row.number)) {
        cuts.extend(find(sheet, part.header_row, row).map(|cut| (row.number, cut)));
    }
    if table != TableId::Orders {
        let cuts = cuts.iter();
        return cuts
            .map(|(&row, cut)| problem(sheet, row, cut, cut.is_number))
            .collect();
    }
    let mut warnings = Problems::new();
    for row in (0..game.table(table).len()).map(|index| AnyRow { table, index }) {
        let spot = game
            .origins
            .spots(row)
            .iter()
            .find(|spot| spot.part == index);
        let found = spot.and_then(|spot| cuts.get_key_value(&spot.row));
        if let Some((&number, cut)) = found.filter(|_| super::pending::is_still_to_run(game, row)) {
            warnings.push(problem(sheet, number, cut, false));
            let what = format!("part of a row in which {}", cut.reason());
            game.table_mut(table).row_mut(row.index)[order::ORDER.slot] =
                Value::Unusable(what.into());
        }
    }
    warnings
}

/// A sheet such as House Rules, or one of the GM's own, whose header is taken to be as wide as most rows.
/// Prose has commas, so only numbers and one-column lists are looked at.
fn in_other_sheet(sheet: &Sheet) -> Problems {
    let Some(lines) = &sheet.csv_lines else {
        return Problems::new();
    };
    let mut rows_by_width = BTreeMap::<u32, usize>::new();
    for row in &sheet.rows {
        *rows_by_width.entry(lines.width(row)).or_default() += 1;
    }
    let usual = rows_by_width
        .into_iter()
        .rev()
        .max_by_key(|&(_, rows)| rows);
    let mut rows = sheet.rows.iter();
    let Some(header) = usual.and_then(|(usual, _)| rows.find(|row| lines.width(row) == usual))
    else {
        return Problems::new();
    };
    let is_list = lines.width(header) == 1 && lines.separator != ',';
    let is_rules = name::same(&sheet.name, "House Rules");
    let mut problems = Problems::new();
    for row in rows {
        if let Some(cut) =
            Cut::find(sheet, header.number, row).filter(|cut| cut.is_number || is_list)
        {
            problems.push(problem(sheet, row.number, &cut, is_rules && cut.is_number));
        }
    }
    problems
}

fn problem(sheet: &Sheet, row: u32, cut: &Cut, is_mistake: bool) -> Problem {
    let problem = if is_mistake {
        Problem::error(cut.reason())
    } else {
        Problem::warning(cut.reason())
    };
    problem.at(sheet.address(row, cut.column)).help(
        "if it is one cell, put it in quotation marks in the file. If it is two, give every column a header",
    )
}

fn is_for_notes(title: &str) -> bool {
    ["note", "notes", "comment", "comments"]
        .iter()
        .any(|word| name::same(word, title))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
