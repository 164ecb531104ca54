//! Numbers as people type them.

use unicode_normalization::UnicodeNormalization;

use super::{Decimal, name};

/// A number that was typed as text, with each reading that it allows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Numeral {
    /// Its value if a point is the decimal mark, and if a comma is. At least one is there.
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    /// It ended in `%`, and its readings are already divided by 100.
    pub is_percent: bool,
}

impl Numeral {
    pub fn parse(text: &str) -> Option<Self> {
        let plain: String = if text.is_ascii() {
            text.to_owned()
        } else {
            to_ascii_marks(text)?
        };
        let (is_negative, digits) = split_sign(plain.trim_matches(is_money));
        let digits = digits.trim_matches(is_money);
        let (digits, is_percent) = digits
            .strip_suffix('%')
            .map_or((digits, false), |rest| (rest.trim(), true));
        let reading = |mark: char, separator: char| {
            let number = unsigned(digits, mark, separator)?;
            let number = if is_percent {
                number / Decimal::ONE_HUNDRED
            } else {
                number
            };
            Some((if is_negative { -number } else { number }).normalize())
        };
        let numeral = Self {
            with_point: reading('.', ','),
            with_comma: reading(',', '.'),
            is_percent,
        };
        numeral.with_point.or(numeral.with_comma).map(|_| numeral)
    }

    /// Its value. `decimal_comma` matters only where it has two readings.
    pub fn read(&self, decimal_comma: bool) -> Decimal {
        let wanted = if decimal_comma {
            self.with_comma
        } else {
            self.with_point
        };
        wanted
            .or(self.with_point)
            .or(self.with_comma)
            .unwrap_or_default()
    }

    /// Whether it is like `1,234`, which is a thousand times more in some countries than in others.
    pub fn has_two_readings(&self) -> bool {
        self.read(false) != self.read(true)
    }

    /// Whether whoever typed it uses a decimal comma, if it shows that.
    pub fn shows_decimal_comma(&self) -> Option<bool> {
        (self.with_point.is_some() != self.with_comma.is_some())
            .then_some(self.with_comma.is_some())
    }
}

/// A level from I to XX.
pub fn roman(text: &str) -> Option<Decimal> {
    const LEVELS: [&str; 20] = [
        "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv",
        "xv", "xvi", "xvii", "xviii", "xix", "xx",
    ];
    let key = name::key(text);
    LEVELS
        .iter()
        .position(|level| *level == key)
        .map(|index| Decimal::from(index + 1))
}

/// The text with other scripts' digits, and typographers' dashes and spaces, as ASCII.
fn to_ascii_marks(text: &str) -> Option<String> {
    const ZEROS: [u32; 5] = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
    // Normalising would turn 10² into 102, and 1½ into 11/2.
    if text
        .chars()
        .any(|c| matches!(c, '²' | '³' | '¹' | '⁰'..='₉'))
    {
        return None;
    }
    let ascii = |c: char| match c {
        '‐'..='―' | '−' => '-',
        '’' => '\'',
        '٫' => '.',
        '٬' => ' ',
        _ => {
            let digit = |zero: &u32| char::from_digit(u32::from(c).checked_sub(*zero)?, 10);
            ZEROS.iter().find_map(digit).unwrap_or(c)
        }
    };
    Some(text.nfkc().map(ascii).collect())
}

fn is_money(c: char) -> bool {
    c.is_whitespace() || matches!(c, '$' | '¢'..='¥' | 'ƒ' | '₠'..='\u{20c0}')
}

/// Accountants put a debt in brackets, or its minus last.
fn split_sign(text: &str) -> (bool, &str) {
    let bracketed = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or(text.strip_prefix('-')) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn unsigned(text: &str, mark: char, separator: char) -> Option<Decimal> {
    let (text, exponent) = text
        .split_once(['e', 'E'])
        .map_or((text, None), |(a, b)| (a, Some(b)));
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([separator, ' ', '\'']).collect();
    let are_digits = groups
        .iter()
        .chain([&fraction])
        .all(|part| part.bytes().all(|b| b.is_ascii_digit()));
    let is_grouped_well = match groups.as_slice() {
        [] | [_] => true,
        [first, middle @ .., last] => {
            // India groups by two above the thousands: 12,34,567.
            let all_of = |length: usize| middle.iter().all(|group| group.len() == length);
            let fits = all_of(3) || all_of(2) && first.len() <= 2;
            (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3 && fits
        }
    };
    if !are_digits || !is_grouped_well || whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let plain = format!("0{}.{fraction}0", groups.concat());
    match exponent {
        Some(exponent) if groups.len() == 1 => {
            Decimal::from_scientific(&format!("{plain}e{}", exponent.parse::<i8>().ok()?)).ok()
        }
        Some(_) => None,
        None => plain.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        Numeral::parse(text).map(|numeral| numeral.read(false).to_string())
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        let forms = [
            ("2,500", "2500"),
            ("2 500", "2500"),
            ("2\u{202f}500,5", "2500.5"),
            ("2'500", "2500"),
            ("1.234.567,8", "1234567.8"),
            ("12,34,567", "1234567"),
            (".25", "0.25"),
            ("0,25", "0.25"),
            ("0,250", "0.25"),
            ("25 %", "0.25"),
            ("£5", "5"),
            ("-$1,200.50", "-1200.5"),
            ("€ −5", "-5"),
            ("5,50 €", "5.5"),
            ("(300)", "-300"),
            ("+3", "3"),
            ("2.7E+07", "27000000"),
            ("１２", "12"),
            ("٢٥", "25"),
        ];
        for (typed, number) in forms {
            assert_eq!(read(typed).as_deref(), Some(number), "{typed}");
        }
    }

    #[test]
    fn what_is_not_one_number_is_refused() {
        for typed in [
            "", "-", ".", "1,2,3", "1 2", "5k", "1½", "10²", "3-4", "1.2.2026", "e5", "1e99", "--5",
        ] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_number_shows_its_decimal_mark_or_has_two_readings() {
        let parse = |text| Numeral::parse(text).unwrap();
        assert!(parse("1,234").has_two_readings() && parse("1.234").has_two_readings());
        assert_eq!(parse("1.234").read(true), Decimal::from(1234));
        assert_eq!(parse("1,5").shows_decimal_comma(), Some(true));
        assert_eq!(parse("1,234,567").shows_decimal_comma(), Some(false));
        assert_eq!(parse("12").shows_decimal_comma(), None);
        assert_eq!(roman("Ⅳ"), Some(Decimal::from(4)));
    }
}
