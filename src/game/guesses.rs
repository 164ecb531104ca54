//! The Guesses sheet, on which a GM corrects what `adopt` guessed.
//!
//! Each row has a question and an answer. Its hidden cells list the answers that may be picked, `adopt`'s
//! own first, and what each of the others changes on Layout, Aliases and the like. Those changes are made
//! in memory whenever the game is loaded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Value;
use super::load::{self, Loaded, OwnRow, OwnTable, cell, own_table};
use crate::schema::{Address, Declared, Problem, Problems, Text, name};
use crate::workbook::formula::Reference;
use crate::workbook::{Content, Row, Sheet};

/// The sheet's name, and the one that it takes where the GM has a sheet of that name.
pub const SHEET_NAMES: [&str; 2] = ["Guesses", "Other Guesses"];
pub const ANSWER: &str = "Answer (pick another to correct it)";
/// The header of the first of the columns that list the answers.
pub const CHOICES: &str = "Choices";
/// The header of the first of the columns that hold each answer's changes, as JSON.
pub const CHANGES: &str = "Changes";

/// The filled cells of a row, by their headers.
pub type CellsByHeader = BTreeMap<Text, Text>;

/// What an answer does to one row of a sheet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub sheet: Text,
    /// The row as `adopt` wrote it. Empty for a row to add.
    pub was: CellsByHeader,
    /// The row as the answer would have it. Empty for a row to leave out.
    pub now: CellsByHeader,
}

/// An answer that the GM has changed.
struct ChangedAnswer {
    at: Address,
    corrections: Vec<Correction>,
}

/// Reads a game as the GM's answers correct it. It fails only where no game can be made at all.
pub fn load(sheets: &[Sheet], rule_sets: &[&'static Declared]) -> Result<Loaded, Problems> {
    let answers = changed_answers(sheets)?;
    if answers.is_empty() {
        return load::load(sheets, rule_sets);
    }
    let mut corrected = sheets.to_vec();
    let mut changed_rows = vec![];
    for answer in &answers {
        for correction in &answer.corrections {
            let row = correct(&mut corrected, correction).map_err(|it| it.at(&answer.at))?;
            changed_rows.extend(row.map(|row| (row, &answer.at)));
        }
    }
    let mut loaded = load::load(&corrected, rule_sets);
    let problems = match &mut loaded {
        Ok(loaded) => &mut loaded.problems,
        Err(problems) => problems,
    };
    // The GM cannot see a corrected row, so a problem with it points at the answer.
    for problem in problems {
        let Some(at) = cell_of(problem, &corrected) else {
            continue;
        };
        let mut changed = changed_rows.iter();
        if let Some((_, answer)) =
            changed.find(|(row, _)| row.sheet == at.sheet && row.row == at.row)
        {
            problem.at = Some(answer.to_string());
        }
    }
    loaded
}

/// The cell that a problem points at, if it points at one.
pub fn cell_of(problem: &Problem, sheets: &[Sheet]) -> Option<Address> {
    let (sheet, cell) = problem.at.as_deref()?.rsplit_once('!')?;
    let sheet = sheets.iter().find(|known| known.name == sheet)?;
    let area = Reference::parse(cell)?.area();
    Some(sheet.address(area.top, area.left))
}

/// The headers whose cells tell one row of a sheet from the others.
pub fn key_headers(cells: &CellsByHeader) -> &'static [&'static str] {
    const KEYS: [&[&str]; 5] = [
        &["Table", "Sheet", "Field"],
        &["Alias"],
        &["Rule"],
        &["Setting"],
        &["Type"],
    ];
    let key = KEYS.into_iter().find(|key| cells.contains_key(key[0]));
    key.unwrap_or(&[])
}

/// The sheet that `adopt` wrote, if the workbook has one.
pub fn sheet(sheets: &[Sheet]) -> Option<&Sheet> {
    sheets.iter().find(|sheet| columns(sheet).is_some())
}

/// The columns of the answer, its first choice, and that choice's changes. They are looked for by
/// their headers, so that the sheet may be renamed, or have rows and columns put in.
fn columns(sheet: &Sheet) -> Option<(u32, [u32; 3])> {
    sheet.rows.iter().take(5).find_map(|row| {
        let [answer, choices, changes] = [ANSWER, CHOICES, CHANGES].map(|it| column_of(row, it));
        Some((row.number, [answer?, choices?, changes?]))
    })
}

fn column_of(headers: &Row, title: &str) -> Option<u32> {
    let header = headers
        .cells
        .iter()
        .find(|it| cell::text(it) == Some(title));
    header.map(|header| header.column)
}

fn text_at(row: &Row, column: u32) -> Option<&str> {
    row.cell(column).and_then(cell::text)
}

fn changed_answers(sheets: &[Sheet]) -> Result<Vec<ChangedAnswer>, Problems> {
    let found = sheets.iter().find_map(|it| Some((it, columns(it)?)));
    let Some((sheet, (header_row, columns))) = found else {
        return Ok(vec![]);
    };
    let mut answers = vec![];
    let mut problems = vec![];
    for row in sheet.rows.iter().filter(|row| row.number > header_row) {
        let at = sheet.address(row.number, columns[0]);
        match corrections_in(row, columns) {
            Ok(corrections) if corrections.is_empty() => {}
            Ok(corrections) => answers.push(ChangedAnswer { at, corrections }),
            Err(problem) => problems.push(problem.at(at)),
        }
    }
    if problems.is_empty() {
        Ok(answers)
    } else {
        Err(problems)
    }
}

/// What the answer in a row of the sheet changes.
fn corrections_in(
    row: &Row,
    [answer, first_choice, first_changes]: [u32; 3],
) -> Result<Vec<Correction>, Problem> {
    let columns = first_choice..first_changes;
    let choices: Vec<&str> = columns.map_while(|column| text_at(row, column)).collect();
    if choices.is_empty() {
        return Ok(vec![]);
    }
    let typed = row
        .cell(answer)
        .map_or(String::new(), |it| shown(&cell::typed(it)));
    let Some(picked) = choices
        .iter()
        .position(|choice| is_same_answer(&typed, choice))
    else {
        let quoted = choices.iter().map(|choice| format!("\"{choice}\""));
        let problem = Problem::error("this is not one of the answers to this question");
        return Err(problem.help(format!(
            "pick {}. Anything else is set on the sheet that the row's Why names, or on Layout",
            name::join(quoted, "or")
        )));
    };
    if picked == 0 {
        return Ok(vec![]);
    }
    let changes = text_at(row, first_changes + picked as u32);
    let corrections = changes.and_then(|json| serde_json::from_str(json).ok());
    corrections.ok_or_else(|| {
        Problem::error("the hidden cells of this row have been changed")
            .help("delete the row, and make your correction on Layout or Aliases")
    })
}

/// An answer that is typed, and not picked, may lack its quotation marks.
fn is_same_answer(typed: &str, choice: &str) -> bool {
    name::key(typed).replace('"', "") == name::key(choice).replace('"', "")
}

/// Makes one correction, and gives the row that it changed or added.
fn correct(sheets: &mut [Sheet], correction: &Correction) -> Result<Option<Address>, Problem> {
    let Correction { was, now, .. } = correction;
    let table = own_table(sheets, &correction.sheet);
    let sheet = sheets
        .iter_mut()
        .find(|sheet| name::same(&sheet.name, &correction.sheet));
    let (Some(table), Some(sheet)) = (table, sheet) else {
        let message = format!("this answer needs the sheet {}", correction.sheet);
        return Err(Problem::error(message).help("put that sheet back, or pick the first answer"));
    };
    let wanted = if now.is_empty() { was } else { now };
    let found = table.rows.iter().find(|row| {
        let mut keys = key_headers(wanted).iter();
        keys.all(|key| name::same(&text_in(&table, row, key), text_of(wanted, key)))
    });
    if now.is_empty() {
        sheet
            .rows
            .retain(|row| found.is_none_or(|found| found.number != row.number));
        return Ok(None);
    }
    let next_row = sheet.rows.last().map_or(0, |row| row.number) + 1;
    let number = found.map_or(next_row, |row| row.number);
    for header in was.keys().chain(now.keys()) {
        let old = text_of(was, header);
        let new = text_of(now, header);
        if let Some(row) = found {
            let present = text_in(&table, row, header);
            // A row that the GM has added for this answer is the GM's.
            if old == new || was.is_empty() && !present.is_empty() {
                continue;
            }
            if !name::same(&present, old) && !name::same(&present, new) {
                return Err(changed_twice(sheet, number, header, &present, new));
            }
        }
        let column = column_for(sheet, table.header_row, header);
        sheet.cell_mut(number, column).content = content(new);
    }
    Ok(Some(sheet.address(number, 0)))
}

fn changed_twice(sheet: &Sheet, row: u32, header: &str, present: &str, new: &str) -> Problem {
    Problem::error(format!(
        "this answer makes {header} \"{new}\" in row {} of {}, which has been changed to \"{present}\"",
        row + 1,
        sheet.name
    ))
    .help("correct it in one place: pick the first answer here, and write what you want in that row")
}

/// The column under a header, which is added if the sheet has none.
fn column_for(sheet: &mut Sheet, header_row: u32, title: &str) -> u32 {
    let headers = sheet.row(header_row).map_or(&[][..], |row| &row.cells);
    let known = headers
        .iter()
        .find(|header| cell::text(header).is_some_and(|text| name::same(text, title)));
    if let Some(header) = known {
        return header.column;
    }
    let free = headers.last().map_or(0, |header| header.column + 1);
    sheet.cell_mut(header_row, free).content = Content::Text(title.into());
    free
}

fn text_of<'a>(cells: &'a CellsByHeader, header: &str) -> &'a str {
    cells.get(header).map_or("", Text::as_str)
}

fn text_in(table: &OwnTable, row: &OwnRow, header: &str) -> String {
    let index = table.headers.iter().position(|it| name::same(it, header));
    index.map_or(String::new(), |index| shown(&row.values[index]))
}

/// A cell's value as `adopt` would have written it.
fn shown(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        Value::Number(number) => number.normalize().to_string(),
        Value::Flag(true) => "yes".into(),
        Value::Flag(false) => "no".into(),
        _ => String::new(),
    }
}

/// Text as a cell: a number if it is written as one, and nothing if it is empty.
pub fn content(text: &str) -> Content {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && number.to_string() == text => Content::Number(number),
        _ if text.is_empty() => Content::Blank,
        _ => Content::Text(text.into()),
    }
}

/// Whether `adopt` has been through a workbook.
pub fn is_adopted(sheets: &[Sheet]) -> bool {
    sheet(sheets).is_some()
}
