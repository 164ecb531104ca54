//! Exact numbers: arithmetic that cannot panic, and how they are shown.

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

/// The largest number that a cell or a figure may hold.
pub const LARGEST: i64 = 1_000_000_000_000_000_000;

/// Rounds half away from zero, as a spreadsheet does.
pub fn round(number: Decimal, places: u32) -> Decimal {
    number.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero)
}

/// The nearest whole number, held within [`LARGEST`].
pub fn whole(number: Decimal) -> i64 {
    round(number, 0)
        .clamp((-LARGEST).into(), LARGEST.into())
        .to_i64()
        .unwrap_or_default()
}

/// `part / all`, or 0 where there is nothing to divide by.
pub fn share(part: impl Into<Decimal>, all: impl Into<Decimal>) -> Decimal {
    part.into().checked_div(all.into()).unwrap_or_default()
}

/// `percent` of `all`.
pub fn percent_of(percent: Decimal, all: impl Into<Decimal>) -> Decimal {
    all.into().saturating_mul(percent) / Decimal::ONE_HUNDRED
}

/// The number as a spreadsheet would hold it.
pub fn to_float(number: Decimal) -> f64 {
    // Below 2^53 and 10^22 both parts are exact, so one division gives the nearest float.
    let digits = number.mantissa();
    let scale = number.scale();
    if digits.abs() < 1 << 53 && scale <= 22 {
        return digits as f64 / 10_i128.pow(scale) as f64;
    }
    number.to_string().parse().unwrap_or_default()
}

/// The number that a text is, if showing that number gives the same text again. So `007` stays text.
pub fn written_exactly(text: &str) -> Option<Decimal> {
    text.parse()
        .ok()
        .filter(|number: &Decimal| text.len() <= 15 && number.normalize().to_string() == text)
}

/// The number to at most six places, with no separators: `2500`, `0.25`.
pub fn plain(number: Decimal) -> String {
    with_places(number, 6)
}

/// The number with at most so many decimal places, and no zeros at their end.
pub fn with_places(number: Decimal, places: u32) -> String {
    // Most numbers are whole, and those are much quicker to write.
    if number.scale() == 0 {
        return itoa::Buffer::new().format(number.mantissa()).to_owned();
    }
    round(number, places).normalize().to_string()
}

/// The number for a sentence: `2,500`, `0.25`.
pub fn show(number: impl Into<Decimal>) -> String {
    let plain = with_places(number.into(), 4);
    if plain.len() <= 3 {
        return plain;
    }
    let digits_end = plain.find('.').unwrap_or(plain.len());
    let digits_start = usize::from(plain.starts_with('-'));
    let mut shown = String::with_capacity(plain.len() + 6);
    for (index, c) in plain.char_indices() {
        if index > digits_start && index < digits_end && (digits_end - index).is_multiple_of(3) {
            shown.push(',');
        }
        shown.push(c);
    }
    shown
}

/// `1 unit`, `2,500 units`.
pub fn counted(count: i64, thing: &str) -> String {
    match (count, thing) {
        (1, _) => format!("1 {thing}"),
        (_, "man") => format!("{} men", show(count)),
        _ => format!("{} {thing}s", show(count)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shown_as_people_write_them() {
        assert_eq!(show(Decimal::new(-123_456_750, 2)), "-1,234,567.5");
        assert_eq!(show(-100), "-100");
        assert_eq!(plain(Decimal::new(2500, 3)), "2.5");
        assert_eq!(counted(2500, "man"), "2,500 men");
    }

    #[test]
    fn halves_round_up_and_floats_are_the_nearest() {
        assert_eq!(whole(Decimal::new(25, 1)), 3);
        assert_eq!(to_float(Decimal::new(202_245, 2)), 2022.45);
        assert_eq!(share(1, 0), Decimal::ZERO);
    }
}
