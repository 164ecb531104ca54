//! How Excel turns text into a number, and a number into text.

use super::Translator;
use super::term::{FormulaTerm, ValueKind};
use crate::workbook::Area;
use crate::workbook::outline::Spot;

/// Text that Excel may read as a number, a date or a time, depending on the computer's settings.
const NUMBER_LIKE: &str = r#""(?i)^([-+0-9 .,:/%$€£¥()]|[0-9]e|[ap]m|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)*$""#;
/// The part of that which we read: `1,200.5`, `$4`, `25%` and `2024-01-31`.
const CLEAR_NUMBER: &str = r#""^ *[-+]?[$]?(([0-9]+|[0-9]{1,3}(,[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)(%|[eE][-+]?[0-9])? *$|^(19[1-9]|2[0-9][0-9])[0-9]-[0-9]{2}-[0-9]{2}$""#;

/// Asked for more decimals than a number can have, IronCalc's `ROUND` keeps Excel's 15 digits.
/// Very large and very small numbers are given up, for Excel writes them with an exponent.
const IN_FIFTEEN_DIGITS: &str =
    "IF(ISNUMBER($1),IF($1,IF(OR(ABS($1)<0.0001,ABS($1)>=1E+15),GIVE_UP,ROUND($1,400)),0),$1)";

/// The cells whose text has a digit and is no plain number. Only arithmetic that may meet one pays for a check.
#[derive(Default)]
pub struct OddTexts {
    /// The sheet, column and row of each.
    cells: std::collections::BTreeSet<(usize, u32, u32)>,
}

impl OddTexts {
    /// Remembers a cell, if its text is odd.
    pub fn note(&mut self, spot: Spot, text: &str) {
        if text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_err() {
            self.cells.insert((spot.sheet, spot.column, spot.row));
        }
    }

    pub(super) fn are_in(&self, sheet: usize, area: Area) -> bool {
        (area.left..=area.right).any(|column| {
            let rows = (sheet, column, area.top)..=(sheet, column, area.bottom);
            self.cells.range(rows).next().is_some()
        })
    }
}

impl Translator<'_, '_> {
    /// A term as arithmetic may take it. IronCalc itself converts blanks, truth values and plain numbers in text.
    pub(super) fn for_arithmetic(&mut self, term: FormulaTerm) -> Option<FormulaTerm> {
        if !term.may_be_odd_text {
            return Some(term);
        }
        self.for_each(vec![term], |this, value| {
            let number = this.number_in_text(&value[0].text);
            Some(FormulaTerm::one(number, ValueKind::Number))
        })
    }

    /// One value as a number.
    pub(super) fn number(&mut self, value: &FormulaTerm) -> String {
        match value.kind {
            ValueKind::Number => value.text.clone(),
            _ if value.may_be_odd_text => self.number_in_text(&value.text),
            _ => format!("({}+0)", value.text),
        }
    }

    /// A value that may be any text, as a number.
    pub(super) fn number_in_text(&mut self, value: &str) -> String {
        let template = format!(
            r#"IF(IF(ISTEXT($1),NOT(IFERROR($1=($1+0)&"",FALSE)),FALSE),
                IF({},IF(REGEXTEST($1,$3),IFERROR(TRIM($1)+0,GIVE_UP),GIVE_UP),#VALUE!),
                $1+0)"#,
            is_number_like("$1", "$2")
        );
        self.fill(&template, &[value, NUMBER_LIKE, CLEAR_NUMBER])
    }

    /// Tells whether Excel may read a text as a number.
    pub(super) fn is_number_like(&mut self, text: &str) -> String {
        self.fill(&is_number_like("$1", "$2"), &[text, NUMBER_LIKE])
    }

    /// A term as text functions may take it. IronCalc would write 17 digits: `367.40000000000003`.
    pub(super) fn for_text(&mut self, term: FormulaTerm) -> Option<FormulaTerm> {
        if matches!(term.kind, ValueKind::Text | ValueKind::Truth) {
            return Some(term);
        }
        self.for_each(vec![term], |this, value| {
            let text = this.fill(IN_FIFTEEN_DIGITS, &[&value[0].text]);
            Some(FormulaTerm::one(text, ValueKind::Any))
        })
    }

    /// Gives up unless a text has only letters, digits and spaces. Excel sorts other signs in an order of its own.
    pub(super) fn if_sortable(&mut self, text: &str, then: &str) -> String {
        let template = r#"IF(REGEXTEST($1,"[^A-Za-z0-9 ]"),GIVE_UP,$2)"#;
        self.fill(template, &[text, then])
    }

    /// Likewise, for every text in a range or an array.
    pub(super) fn if_all_sortable(&mut self, values: &str, then: &str) -> String {
        let template =
            r#"REDUCE("",$1,LAMBDA(my_all,my_next,IF(ISTEXT(my_next),my_all&my_next,my_all)))"#;
        let all = self.fill(template, &[values]);
        self.if_sortable(&all, then)
    }
}

/// A template's test of `text` against `pattern`. Looking for a digit first spares most texts the slow pattern.
fn is_number_like(text: &str, pattern: &str) -> String {
    format!(
        "IF(OR(IFERROR(FIND({{0,1,2,3,4,5,6,7,8,9}},{text}),0)),REGEXTEST({text},{pattern}),FALSE)"
    )
}
