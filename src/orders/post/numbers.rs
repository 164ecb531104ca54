//! Numbers as people post them: `2,500`, `5k`, `twenty-five`, `a pair of`.

use super::token::PostToken;
use crate::schema::Decimal;
use crate::schema::number::LARGEST;

#[rustfmt::skip]
const BELOW_TWENTY: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
const SCALES: [(&str, i64); 7] = [
    ("dozen", 12),
    ("hundred", 100),
    ("thousand", 1_000),
    ("k", 1_000),
    ("million", 1_000_000),
    ("m", 1_000_000),
    ("billion", 1_000_000_000),
];

/// The number that some tokens start with, and how many of them it takes.
pub fn leading(tokens: &[PostToken]) -> Option<(Decimal, usize)> {
    let key = |index: usize| tokens.get(index).map_or("", |token| token.key.as_str());
    let article = usize::from(key(0) == "a");
    if ["pair", "couple", "brace"].contains(&key(article)) {
        return Some((Decimal::TWO, article + 1));
    }
    let (mut number, mut length) = match key(0) {
        "a" if key(1).len() > 1 && scale(key(1)).is_some() => (Decimal::ONE, 1),
        digits if tokens.first()?.is_number() => (in_digits(digits)?, 1),
        _ => in_words(tokens)?,
    };
    let mut last_scale = 1;
    while let Some(scale) = scale(key(length)).filter(|&scale| scale > last_scale) {
        number = number.checked_mul(scale.into())?;
        last_scale = scale;
        length += 1;
    }
    // "Two thousand five hundred" goes on, and "5k 2 Milan" does not.
    let is_spelt_out = last_scale >= 100 && tokens[0].is_word();
    if is_spelt_out && let Some((rest, more)) = in_words(&tokens[length..]) {
        let hundreds = usize::from(key(length + more) == "hundred");
        number += rest * Decimal::from(if hundreds == 1 { 100 } else { 1 });
        length += more + hundreds;
    }
    (number <= LARGEST.into()).then(|| (number.normalize(), length))
}

/// Whether a number may have a point between its thousands, as in `2.500`.
pub fn has_two_readings(digits: &str) -> bool {
    digits
        .split_once('.')
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0")
}

fn in_digits(digits: &str) -> Option<Decimal> {
    digits.replace(',', "").parse().ok()
}

/// A number below a hundred.
fn in_words(tokens: &[PostToken]) -> Option<(Decimal, usize)> {
    let place_in = |words: &[&str], index: usize| {
        let token = tokens.get(index)?;
        words.iter().position(|word| *word == token.key)
    };
    if let Some(number) = place_in(&BELOW_TWENTY, 0) {
        return Some((number.into(), 1));
    }
    let tens = 10 * (place_in(&TENS, 0)? + 2);
    let next = 1 + usize::from(tokens.get(1).is_some_and(|token| token.key == "-"));
    Some(match place_in(&BELOW_TWENTY[1..10], next) {
        Some(ones) => ((tens + ones + 1).into(), next + 1),
        None => (tens.into(), 1),
    })
}

fn scale(word: &str) -> Option<i64> {
    let found = SCALES.iter().find(|(name, _)| *name == word);
    found.map(|&(_, scale)| scale)
}
