//! One cell's content as a [`Value`], before its column's kind is asked.

use crate::game::Value;
use crate::game::read::Numeral;
use crate::schema::{Decimal, Problem, column_letters};
use crate::workbook::formula::is_plain_sum;
use crate::workbook::{Cell, Content, STALE_FORMULA};

/// The cell as it was typed. A percentage is text, since what `50%` means depends on its column.
pub fn typed(cell: &Cell) -> Value {
    match &cell.content {
        Content::Blank => Value::Blank,
        Content::Number(number) => {
            decimal(*number).map_or_else(|| Value::text(format!("{number:e}")), Value::Number)
        }
        Content::Percent(share) => match decimal(share * 100.0) {
            // A spare 0 keeps 1.125% from having a second reading.
            Some(percent) if percent.scale() == 3 => Value::text(format!("{percent}0%")),
            Some(percent) => Value::text(format!("{percent}%")),
            None => Value::text(format!("{share:e}")),
        },
        Content::Text(text) => match trim(text) {
            trimmed if trimmed.len() == text.len() => Value::text(text.clone()),
            trimmed => Value::text(trimmed),
        }
        .or_error(),
        Content::Bool(on) => Value::Flag(*on),
        Content::Date(date) => Value::Unusable(format!("a date ({})", date.date()).into()),
        Content::Error(error) => Value::Unusable(format!("the error {error}").into()),
        Content::Stale => Value::Unusable(STALE_FORMULA.into()),
    }
}

/// A cell of a column that the rules do not know: a number wherever it looks like one.
pub fn own(cell: &Cell, decimal_comma: impl FnOnce() -> Option<bool>) -> Value {
    if let Content::Date(date) = &cell.content {
        let is_day = date.time() == jiff::civil::Time::midnight();
        return Value::text(if is_day {
            date.date().to_string()
        } else {
            date.to_string()
        });
    }
    let typed = typed(cell);
    let Value::Text(text) = &typed else {
        return typed;
    };
    // `007`, a long serial number and `1e5` are names, not amounts.
    let is_code =
        matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) || text.len() > 20 || text.contains('e');
    let numeral = (!is_code && text.chars().any(char::is_numeric))
        .then(|| Numeral::parse(text))
        .flatten();
    match numeral {
        Some(numeral) if numeral.has_two_readings() => match decimal_comma() {
            Some(comma) => Value::Number(numeral.read(comma)),
            None => typed,
        },
        Some(numeral) => Value::Number(numeral.read(false)),
        None => typed,
    }
}

/// The cell's text, if it holds any.
pub fn text(cell: &Cell) -> Option<&str> {
    if let Content::Text(text) = &cell.content {
        Some(trim(text)).filter(|text| !text.is_empty())
    } else {
        None
    }
}

/// Whether a cell holds a formula that is more than a plain sum of numbers.
pub fn is_formula(cell: &Cell) -> bool {
    cell.formula
        .as_deref()
        .is_some_and(|formula| !is_plain_sum(formula))
}

/// Whether a cell shows nothing, or the 0 that a formula gives for a blank source.
pub fn is_void(cell: &Cell) -> bool {
    match &cell.content {
        Content::Blank => true,
        Content::Text(text) => trim(text).is_empty(),
        Content::Number(number) => *number == 0.0 && is_formula(cell),
        _ => false,
    }
}

/// Whether somebody typed something here that is more than a 0 or an unticked box.
pub fn is_entered(cell: &Cell) -> bool {
    !is_formula(cell) && !shows_nothing(cell)
}

/// Whether a cell is blank, 0, a dash or an unticked box.
pub fn shows_nothing(cell: &Cell) -> bool {
    match &cell.content {
        Content::Number(number) | Content::Percent(number) => *number == 0.0,
        Content::Bool(on) => !on,
        Content::Text(text) => {
            matches!(trim(text), "" | "0" | "FALSE") || crate::game::read::is_dash(trim(text))
        }
        _ => is_void(cell),
    }
}

/// The mistake of needing a cell that holds `what`.
pub fn unusable(what: &str) -> Problem {
    Problem::error(format!("the cell holds {what}")).help(match what {
        STALE_FORMULA => {
            "open the workbook in your spreadsheet program and save it, which works the formula out"
        }
        _ if what.starts_with("a date") => {
            "the spreadsheet may have turned what you typed into a date: set the cell's format to \
             General or Text, and type it again"
        }
        _ => "mend the formula, or type the value",
    })
}

/// The number to the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn decimal(number: f64) -> Option<Decimal> {
    if number.fract() == 0.0 && number.abs() < 1e18 {
        return Some(Decimal::from(number as i64));
    }
    // What is left of a sum that should have come to nothing.
    if number.abs() < 1e-13 {
        return Some(Decimal::ZERO);
    }
    Decimal::from_scientific(&format!("{number:.14e}"))
        .ok()
        .map(|number| number.normalize())
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
    })
}

impl Value {
    /// A CSV file, and a cell that was pasted as a value, hold an error as text.
    fn or_error(self) -> Self {
        const ERRORS: [&str; 8] = [
            "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!",
        ];
        match &self {
            Self::Text(text) if text.starts_with('#') && ERRORS.contains(&text.as_str()) => {
                Self::Unusable(format!("the error {text}").into())
            }
            _ => self,
        }
    }
}

/// Whether a cell holds a formula such as `SUM(C2:C9)` in column C.
pub fn sums_its_column(cell: &Cell) -> bool {
    let Some(formula) = cell.formula.as_deref() else {
        return false;
    };
    let Some((function, range)) = formula.split_once('(') else {
        return false;
    };
    if !["SUM", "SUBTOTAL", "AVERAGE"]
        .iter()
        .any(|name| function.eq_ignore_ascii_case(name))
    {
        return false;
    }
    let letters = column_letters(cell.column);
    let ends = range
        .trim_end_matches(')')
        .rsplit(',')
        .next()
        .and_then(|range| range.split_once(':'));
    function.eq_ignore_ascii_case("SUBTOTAL") && !range.contains('!')
        || ends.is_some_and(|(top, bottom)| {
            letters_of(top) == letters && letters_of(bottom) == letters
        })
}

/// `C`, of `$C$9`.
fn letters_of(reference: &str) -> String {
    let without_row = reference.trim_end_matches(|c: char| c.is_ascii_digit());
    without_row.replace('$', "")
}
