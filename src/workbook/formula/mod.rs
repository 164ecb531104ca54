//! The text of formulas: plain sums, and the references that move when rows do.

mod reference;
mod tokens;

use std::borrow::Cow;

pub use reference::Reference;
pub(super) use reference::{quoted_sheet, write_cell};
pub use tokens::{Token, tokens};

use super::guard::LONGEST_FORMULA;

/// Whether a formula only adds and takes away numbers, as `2500-120` and `(8) + (2)` do.
pub fn is_plain_sum(formula: &str) -> bool {
    terms(formula).is_some()
}

/// A formula as it reads wherever its cells have moved to, and whichever program saved it.
pub fn without_references(formula: &str) -> String {
    let mut plain = String::new();
    for (text, token) in tokens(&super::google::as_written(formula)) {
        match token {
            Token::Reference(_) => plain.push('@'),
            Token::Text => plain += text,
            _ => plain += &text.trim().to_uppercase(),
        }
    }
    plain
        .replace("_XLFN.", "")
        .replace("TRUE()", "TRUE")
        .replace("FALSE()", "FALSE")
}

/// The value of `TRUE()` or `FALSE()`, which is how LibreOffice saves a typed truth value.
pub(super) fn truth_value(formula: &str) -> Option<bool> {
    match formula {
        "TRUE" | "TRUE()" => Some(true),
        "FALSE" | "FALSE()" => Some(false),
        _ => None,
    }
}

/// The signed numbers of a plain sum, which may have brackets.
fn terms(formula: &str) -> Option<Vec<f64>> {
    let mut terms = Vec::new();
    // The sign that each open bracket gives to all that is in it.
    let mut bracket_signs = Vec::new();
    let mut sign = 1.0;
    let mut needs_number = true;
    for (piece, _) in tokens(formula.trim().trim_start_matches('=')) {
        let outer_sign = bracket_signs.last().copied().unwrap_or(1.0);
        match piece.trim() {
            "" => {}
            "+" => needs_number = true,
            "-" => {
                sign = -sign;
                needs_number = true;
            }
            "(" if needs_number => {
                bracket_signs.push(outer_sign * sign);
                sign = 1.0;
            }
            ")" if !needs_number => {
                bracket_signs.pop()?;
            }
            number if needs_number && number.chars().all(|c| c.is_ascii_digit() || c == '.') => {
                terms.push(outer_sign * sign * number.parse::<f64>().ok()?);
                sign = 1.0;
                needs_number = false;
            }
            _ => return None,
        }
    }
    (!needs_number && bracket_signs.is_empty()).then_some(terms)
}

/// A plain sum with the change added that brings it to `total`. `None` for any other formula.
pub(super) fn sum_reaching(formula: &str, total: f64) -> Option<String> {
    let terms = terms(formula)?;
    let largest = terms.iter().fold(total.abs().max(1.0), |largest, term| {
        largest.max(term.abs())
    });
    // The digits past these are the noise of binary fractions.
    let decimals = (13 - largest.log10().floor() as i32).max(0) as usize;
    let old: f64 = terms.iter().sum();
    let change = rounded(total - old, decimals);
    if change == 0.0 {
        return Some(formula.to_owned());
    }
    let longer = format!("{}{change:+}", formula.trim_end());
    Some(if longer.len() < LONGEST_FORMULA {
        longer
    } else {
        format!("{}{change:+}", rounded(old, decimals))
    })
}

fn rounded(number: f64, decimals: usize) -> f64 {
    format!("{number:.decimals$}").parse().unwrap_or(number)
}

/// A formula with each reference as `change` leaves it, or `#REF!` where it gives `None`. It is also
/// given the text before the reference.
pub(super) fn rewrite<'a>(
    formula: &'a str,
    mut change: impl FnMut(Reference<'a>, &str) -> Option<Reference<'a>>,
) -> Cow<'a, str> {
    let mut changed = String::new();
    let mut copied = 0;
    let mut at = 0;
    for (text, token) in tokens(formula) {
        if let Token::Reference(old) = token
            && let new = change(old, &formula[..at])
            && new != Some(old)
        {
            changed.push_str(&formula[copied..at]);
            changed.push_str(&new.map_or_else(|| "#REF!".to_owned(), |new| new.to_string()));
            copied = at + text.len();
        }
        at += text.len();
    }
    if copied == 0 {
        Cow::Borrowed(formula)
    } else {
        Cow::Owned(changed + &formula[copied..])
    }
}

/// A formula as it reads once it is copied so many rows down and columns right.
pub(super) fn copied(formula: &str, rows: i64, columns: i64) -> Cow<'_, str> {
    rewrite(formula, |reference, _| reference.copied(rows, columns))
}
