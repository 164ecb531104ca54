//! The formulas that only Google Sheets has, as it exports them to xlsx.
//!
//! Google keeps such a formula as text inside a dummy function, with its last value as the fallback:
//! `IFERROR(__xludf.DUMMYFUNCTION("QUERY(A1:C,""select B"")"),"Owner")`. Every other program shows the
//! fallback for ever. The other cells of a result that fills many hold a placeholder of the same form.

use std::borrow::Cow;

use foldhash::HashMap;

use super::formula::{Token, tokens};
use super::outline::Spot;
use super::sheet::{LAST_COLUMN, LAST_ROW};
use super::{Cell, Sheet};

const OPENING: &str = "IFERROR(__xludf.DUMMYFUNCTION(";
/// The quoted formula of every cell of a result but the first.
const PLACEHOLDER: &str = "\"COMPUTED_VALUE\"";
/// Takes the place of a fallback that is no longer true, so that no program stores it as the value.
const OUT_OF_DATE: &str = "\"#OUT OF DATE\"";
/// The longest text that Excel takes in a formula. A longer one is joined from pieces.
const LONGEST_PIECE: usize = 255;

/// A formula of Google's, taken apart.
pub struct GoogleFormula<'a> {
    /// The formula as it reads in Google Sheets.
    pub quoted: String,
    /// The export's text up to the fallback.
    start: &'a str,
    fallback: &'a str,
}

impl<'a> GoogleFormula<'a> {
    /// `None` for an ordinary formula.
    pub fn parse(formula: &'a str) -> Option<Self> {
        // LibreOffice saves the dummy's name in lower case.
        if !formula.get(..OPENING.len())?.eq_ignore_ascii_case(OPENING) {
            return None;
        }
        let mut quoted = String::new();
        let mut length = OPENING.len();
        for (piece, token) in tokens(&formula[OPENING.len()..]) {
            length += piece.len();
            match (piece.trim(), token) {
                (_, Token::Text) => quoted += &piece.get(1..piece.len() - 1)?.replace("\"\"", "\""),
                ("&" | ")" | "", _) => {}
                (",", _) => break,
                _ => return None,
            }
        }
        let (start, rest) = formula.split_at(length);
        Some(Self {
            quoted,
            start,
            fallback: rest.strip_suffix(')')?,
        })
    }

    pub fn in_cell(cell: &'a Cell) -> Option<Self> {
        Self::parse(cell.formula.as_deref()?)
    }

    /// Whether the cell is filled by a formula in another.
    pub fn is_placeholder(&self) -> bool {
        self.quoted == PLACEHOLDER
    }

    /// Whether an earlier turn took its fallback away.
    pub fn is_out_of_date(&self) -> bool {
        self.fallback == OUT_OF_DATE
    }

    /// The export's text with the fallback taken away. Google works the formula out again from the quoted text.
    pub fn without_fallback(&self) -> String {
        format!("{}{OUT_OF_DATE})", self.start)
    }

    /// The export's text for another quoted formula.
    fn with_quoted(&self, quoted: &str) -> String {
        let mut text = format!("{OPENING}\"");
        let mut piece_length = 0;
        for character in quoted.chars() {
            let copies = if character == '"' { 2 } else { 1 };
            if piece_length + copies * character.len_utf16() > LONGEST_PIECE {
                text += "\"&\"";
                piece_length = 0;
            }
            text.extend(std::iter::repeat_n(character, copies));
            piece_length += copies * character.len_utf16();
        }
        format!("{text}\"),{})", self.fallback)
    }
}

/// Makes a change to a formula, or to the quoted one if it is Google's.
pub fn change_formula<'a>(formula: &'a str, change: impl Fn(&str) -> Cow<str>) -> Cow<'a, str> {
    let Some(google) = GoogleFormula::parse(formula) else {
        return change(formula);
    };
    let changed = change(&google.quoted);
    if changed == google.quoted {
        Cow::Borrowed(formula)
    } else {
        Cow::Owned(google.with_quoted(&changed))
    }
}

/// A formula as it reads in the program that it was written in.
pub fn as_written(formula: &str) -> Cow<'_, str> {
    GoogleFormula::parse(formula).map_or(Cow::Borrowed(formula), |google| google.quoted.into())
}

/// Whether a formula only marks its cell as part of another's result.
pub fn is_placeholder(formula: &str) -> bool {
    GoogleFormula::parse(formula).is_some_and(|google| google.is_placeholder())
}

/// Whether a formula is part of a result that Google stretches down its column by itself.
pub fn fills_its_column(formula: &str) -> bool {
    GoogleFormula::parse(formula).is_some_and(|google| {
        // An open range such as `C2:C` is a cell, a colon and a name. In `SUM` it would give only one value.
        let is_open = tokens(&google.quoted).any(|(piece, _)| piece == ":");
        let function = google.quoted.split('(').next().unwrap_or("").to_uppercase();
        google.is_placeholder()
            || (is_open && matches!(&*function, "ARRAYFORMULA" | "BYROW" | "MAP"))
    })
}

/// For each placeholder, the formulas whose result it may be part of. The file does not say which.
pub fn fillers(sheets: &[&Sheet]) -> HashMap<Spot, Vec<Spot>> {
    let mut fillers = HashMap::<Spot, Vec<Spot>>::default();
    for (index, sheet) in sheets.iter().enumerate() {
        if !sheet.formulas().any(|(.., text)| is_placeholder(text)) {
            continue;
        }
        for (row, cell, text) in sheet.formulas() {
            if GoogleFormula::parse(text).is_none_or(|google| google.is_placeholder()) {
                continue;
            }
            let first = Spot {
                sheet: index,
                row,
                column: cell.column,
            };
            for placeholder in placeholders_in_reach(sheet, first) {
                fillers.entry(placeholder).or_default().push(first);
            }
        }
    }
    fillers
}

/// A result is a rectangle that starts at its formula, and holds nothing but placeholders and blanks.
fn placeholders_in_reach(sheet: &Sheet, first: Spot) -> Vec<Spot> {
    let mut found = Vec::new();
    let mut end_column = LAST_COLUMN + 1;
    for row in sheet.rows_in(first.row, LAST_ROW) {
        let start_column = first.column + u32::from(row.number == first.row);
        let start = row.cells.partition_point(|cell| cell.column < start_column);
        for cell in &row.cells[start..] {
            if cell.column >= end_column || !cell.formula.as_deref().is_some_and(is_placeholder) {
                end_column = end_column.min(cell.column);
                break;
            }
            found.push(Spot {
                row: row.number,
                column: cell.column,
                ..first
            });
        }
        if end_column == first.column {
            break;
        }
    }
    found
}
