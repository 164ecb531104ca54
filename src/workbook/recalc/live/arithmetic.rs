//! The sums of quick formulas. Each gives `None` for a number at which Excel's rounding to 15 digits could matter.

use std::cmp::Ordering;

use crate::workbook::Content;

/// Two numbers that differ by less than this share may be one and the same to Excel.
const TOO_CLOSE: f64 = 1e-13;

/// Texts are compared only if they are letters, digits and spaces, whose order is beyond doubt.
pub fn order(a: &Content, b: &Content) -> Option<Ordering> {
    let is_plain = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b' ')
    };
    match (a, b) {
        (Content::Blank, Content::Number(_)) => order(&Content::Number(0.0), b),
        (Content::Number(_), Content::Blank) => order(a, &Content::Number(0.0)),
        (Content::Number(a), Content::Number(b)) if a == b || !are_close(*a, *b) => {
            a.partial_cmp(b)
        }
        (Content::Text(a), Content::Text(b)) if is_plain(a) && is_plain(b) => {
            let [a, b] = [a, b].map(|text| text.bytes().map(|byte| byte.to_ascii_uppercase()));
            Some(a.cmp(b))
        }
        _ => None,
    }
}

fn are_close(a: f64, b: f64) -> bool {
    (a - b).abs() < TOO_CLOSE * a.abs().max(b.abs()).max(1.0)
}

/// Excel makes a sum 0 where only the noise of binary fractions is left.
pub fn add(a: f64, b: f64) -> Option<f64> {
    (a == -b || !are_close(a, -b)).then_some(a + b)
}

pub fn sum(list: &[f64]) -> Option<f64> {
    let sum: f64 = list.iter().sum();
    (sum == 0.0 || sum.abs() >= 1e-6).then_some(sum)
}

pub fn power(base: f64, exponent: f64) -> Option<f64> {
    (base > 0.0 || base < 0.0 && exponent == 2.0).then(|| base.powf(exponent))
}

pub fn remainder(number: f64, divisor: f64) -> Option<f64> {
    let remainder = number - divisor * (number / divisor).floor();
    let are_whole = number.fract() == 0.0 && divisor.fract() == 0.0;
    let times = number / divisor;
    (number.abs() < 1e12 && (are_whole || !are_close(times, times.round()))).then_some(remainder)
}

pub fn round(number: f64, places: f64, to_whole: fn(f64) -> f64, jump: f64) -> Option<f64> {
    if places.fract() != 0.0 || !(0.0..=9.0).contains(&places) {
        return None;
    }
    let scale = 10_f64.powi(places as i32);
    let scaled = number * scale;
    let nearest_jump = (scaled - jump).round() + jump;
    let is_sure = scaled == nearest_jump || !are_close(scaled, nearest_jump);
    (is_sure && scaled.abs() < 1e12).then(|| to_whole(scaled) / scale)
}

/// Where a list has a number or a text, counting from 0.
pub fn exact_position<'a>(
    wanted: &Content,
    list: impl Iterator<Item = &'a Content>,
) -> Option<usize> {
    for (position, value) in list.enumerate() {
        match (wanted, value) {
            (Content::Number(_), Content::Text(_)) | (_, Content::Blank) => {}
            _ if order(wanted, value)?.is_eq() => return Some(position),
            _ => {}
        }
    }
    None
}

/// Where a list of rising numbers has the last that is not above a number.
pub fn sorted_position<'a>(
    wanted: &Content,
    list: impl Iterator<Item = &'a Content>,
) -> Option<usize> {
    let mut found = None;
    let mut previous = f64::NEG_INFINITY;
    for (position, value) in list.enumerate() {
        match *value {
            Content::Blank => continue,
            Content::Number(number) if number > previous && !are_close(number, previous) => {
                previous = number
            }
            _ => return None,
        }
        if order(wanted, value)?.is_ge() {
            found = Some(position);
        }
    }
    found
}
