//! The times that a form service puts on responses, in any country's way of writing them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

/// The two halves of a twelve-hour clock, in lower case and without their dots and spaces.
const HALVES_OF_THE_DAY: &[(&str, &str)] = &[
    ("am", "pm"),
    ("午前", "午後"),
    ("上午", "下午"),
    ("오전", "오후"),
    ("πμ", "μμ"),
    ("ص", "م"),
    ("öö", "ös"),
    ("sa", "ch"),
    ("de", "du"),
    ("dop", "odp"),
    ("dop", "pop"),
    ("fm", "em"),
    ("ap", "ip"),
    ("vorm", "nachm"),
    ("pg", "ptg"),
    ("дп", "пп"),
    ("damanhã", "datarde"),
    ("पूर्वाह्न", "अपराह्न"),
    ("לפנה״צ", "אחה״צ"),
    ("ก่อนเที่ยง", "หลังเที่ยง"),
];

/// Words and signs that only stand between the numbers.
const FILLERS: &[&str] = &["t", "г", "kl", "klo", "uhr", "h"];
const UNIT_SIGNS: &str = "年月日時时分秒년월일시분초،\u{200e}\u{200f}";

/// The names of zones, with their minutes east of Greenwich. Where zones share a name, it is the one that
/// Google means by it.
#[rustfmt::skip]
const ZONES: &[(&str, i32)] = &[
    ("GMT", 0), ("UTC", 0), ("Z", 0), ("WET", 0), ("WEST", 60), ("BST", 60), ("CET", 60), ("CEST", 120),
    ("MEZ", 60), ("MESZ", 120), ("OEZ", 120), ("OESZ", 180), ("EET", 120), ("EEST", 180), ("MSK", 180),
    ("IST", 330), ("WIB", 420), ("SGT", 480), ("HKT", 480), ("AWST", 480), ("JST", 540), ("KST", 540),
    ("ACST", 570), ("ACDT", 630), ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780),
    ("BRT", -180), ("NST", -210), ("NDT", -150), ("AST", -240), ("ADT", -180), ("EST", -300), ("EDT", -240),
    ("CST", -360), ("CDT", -300), ("MST", -420), ("MDT", -360), ("PST", -480), ("PDT", -420),
    ("AKST", -540), ("AKDT", -480), ("HST", -600),
];

/// Whether a text has the shape of a date with a time of day, in whatever language.
pub fn looks_like_one(text: &str) -> bool {
    const LONGEST: usize = 100;
    if text.len() > LONGEST {
        return false;
    }
    let numbers = numbers(text);
    let is_in_numbers = numbers.len() >= 5
        && [true, false]
            .into_iter()
            .any(|is_day_first| date_and_time(&numbers, is_day_first, None).is_some());
    // As in `31 Jan 2026 21:00`.
    let has_year = numbers.iter().any(|number| (2000..2100).contains(number));
    is_in_numbers || numbers.len() >= 4 && has_year && text.contains(':')
}

/// When each response of a file was sent, or `None` if that leaves any doubt about which came first.
pub fn read_all(stamps: &[&str], saved: Timestamp) -> Option<Vec<Timestamp>> {
    match (
        read_each(stamps, true, saved),
        read_each(stamps, false, saved),
    ) {
        (Some(day_first), Some(month_first)) => {
            if ranking(&day_first) != ranking(&month_first) {
                return None;
            }
            // A file is downloaded soon after its last response.
            [day_first, month_first].into_iter().min_by_key(|times| {
                let last = times.iter().filter(|&&time| time != saved).max();
                last.map(|last| last.as_second().abs_diff(saved.as_second()))
            })
        }
        (day_first, month_first) => day_first.or(month_first),
    }
}

/// A row with no date, such as one that the GM has added by hand, is as new as the file.
fn read_each(stamps: &[&str], is_day_first: bool, saved: Timestamp) -> Option<Vec<Timestamp>> {
    let times = stamps.iter().map(|stamp| match numbers(stamp).len() {
        ..3 => Some(saved),
        _ => read(stamp, is_day_first),
    });
    times.collect()
}

/// The positions of the times, from the earliest to the latest.
fn ranking(times: &[Timestamp]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..times.len()).collect();
    positions.sort_by_key(|&position| times[position]);
    positions
}

/// Reads `2026/01/31 9:00:00 PM GMT+1` or `31.01.2026 21:00`. With no zone it is this computer's time. A word
/// that is not known could mean the afternoon, so it makes the whole unreadable.
fn read(stamp: &str, is_day_first: bool) -> Option<Timestamp> {
    if let Ok(exact) = stamp.parse() {
        return Some(exact);
    }
    let (clock, zone) = split_zone(stamp)?;
    let is_after_noon = match words(clock).as_str() {
        "" => None,
        word => {
            let mut halves = HALVES_OF_THE_DAY.iter();
            let (_, after_noon) =
                halves.find(|(before, after)| word == *before || word == *after)?;
            Some(word == *after_noon)
        }
    };
    let time = date_and_time(&numbers(clock), is_day_first, is_after_noon)?;
    zone.to_timestamp(time).ok()
}

/// `is_after_noon` is `None` for a clock of 24 hours.
fn date_and_time(
    numbers: &[i32],
    is_day_first: bool,
    is_after_noon: Option<bool>,
) -> Option<DateTime> {
    let (year, first, second, time) = match *numbers {
        [year @ 1000..=9999, month, day, ref time @ ..] => {
            return on_day(year, month, day, time, is_after_noon);
        }
        [first, second, year @ 1000..=9999, ref time @ ..] => (year, first, second, time),
        [ref time @ .., first, second, year @ 1000..=9999] => (year, first, second, time),
        [first, second, year @ ..100, ref time @ ..] => (2000 + year, first, second, time),
        _ => return None,
    };
    let (day, month) = if is_day_first {
        (first, second)
    } else {
        (second, first)
    };
    on_day(year, month, day, time, is_after_noon)
}

fn on_day(
    year: i32,
    month: i32,
    day: i32,
    time: &[i32],
    is_after_noon: Option<bool>,
) -> Option<DateTime> {
    // Thailand counts its years from 543 BC.
    let year = if year > 2500 { year - 543 } else { year };
    let [hour, minute, second] = [0, 1, 2].map(|part| time.get(part).copied().unwrap_or(0));
    let hour = match is_after_noon {
        None => hour,
        Some(false) => hour % 12,
        Some(true) => hour % 12 + 12,
    };
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(|part| i8::try_from(part).ok());
    DateTime::new(
        year.try_into().ok()?,
        month?,
        day?,
        hour?,
        minute?,
        second?,
        0,
    )
    .ok()
}

/// The stamp without the `PST` or `GMT+5:30` at its end, and that zone.
fn split_zone(stamp: &str) -> Option<(&str, TimeZone)> {
    let (clock, last_word) = stamp
        .rsplit_once(char::is_whitespace)
        .unwrap_or((stamp, ""));
    let sign_at = last_word.find(['+', '-', '−']).unwrap_or(last_word.len());
    let (name, shift) = last_word.split_at(sign_at);
    // The name before a shift is the language's own for GMT.
    let is_shifted = !shift.is_empty() && numbers(name).is_empty();
    let minutes = match ZONES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
    {
        _ if is_shifted => shift_in_minutes(shift)?,
        Some((_, minutes)) => *minutes,
        None => return Some((stamp, TimeZone::system())),
    };
    let offset = Offset::from_seconds(minutes * 60).ok()?;
    Some((clock, TimeZone::fixed(offset)))
}

/// Reads `+1`, `-5:30` or `+0530`.
fn shift_in_minutes(shift: &str) -> Option<i32> {
    let minutes = match *numbers(shift) {
        [hours @ ..24] => hours * 60,
        [joined @ 100..2400] => joined / 100 * 60 + joined % 100,
        [hours @ ..24, minutes @ ..60] => hours * 60 + minutes,
        _ => return None,
    };
    Some(if shift.starts_with('+') {
        minutes
    } else {
        -minutes
    })
}

/// What a stamp says in words, run together: `pm` for `9:00 p. m.`.
fn words(clock: &str) -> String {
    let clock = clock.to_lowercase();
    clock
        .split(is_between_words)
        .filter(|word| !FILLERS.contains(word))
        .collect()
}

fn numbers(text: &str) -> Vec<i32> {
    let runs = text
        .split(|c| digit(c).is_none())
        .filter(|run| !run.is_empty());
    runs.map(|run| {
        let digits = run.chars().filter_map(digit);
        digits.fold(0_i32, |number, digit| {
            number.saturating_mul(10).saturating_add(digit)
        })
    })
    .collect()
}

/// The value of a Western, Arabic or Persian digit.
fn digit(c: char) -> Option<i32> {
    ['0', '٠', '۰']
        .into_iter()
        .map(|zero| c as i32 - zero as i32)
        .find(|value| (0..10).contains(value))
}

fn is_between_words(c: char) -> bool {
    digit(c).is_some() || c.is_whitespace() || c.is_ascii_punctuation() || UNIT_SIGNS.contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(stamps: &[&str]) -> Option<Vec<Timestamp>> {
        read_all(stamps, "2026-02-14T00:00:00Z".parse().unwrap())
    }

    #[test]
    fn one_moment_is_read_in_every_way_of_writing_it() {
        let moment: Timestamp = "2026-01-31T20:00:00Z".parse().unwrap();
        for stamp in [
            "2026/01/31 9:00:00 PM GMT+1",
            "2026/01/31 9:00:00\u{202f}p. m. GMT+1",
            "2026/01/31 2:30:00 pm GMT-5:30",
            "2026/01/31 12:00:00 PM PST",
            "2026/01/31 9:00:00 nachm. MEZ",
            "2026/02/01 12:00:00 AM UTC+4",
            "2026/02/01 5:00:00 午前 GMT+9",
            "2026年1月31日 下午8:00:00 GMT",
            "2026. 1. 31 오후 9:00:00 GMT+1",
            "2026/01/31 10:00:00 μ.μ. EET",
            "٢٠٢٦/٠١/٣١ ١١:٠٠:٠٠ م غرينتش+3",
            "31.01.2026 kl. 21.00.00 CET",
            "20:00:00 31/01/2026 UTC",
            "1/31/26 15:00 EST",
            "31/1/2569, 20:00:00 GMT",
            "2026-01-31T21:00:00+01:00",
        ] {
            assert!(looks_like_one(stamp), "{stamp}");
            assert_eq!(all(&[stamp]), Some(vec![moment]), "{stamp}");
        }
    }

    #[test]
    fn an_unknown_word_is_not_guessed_at() {
        assert!(looks_like_one("2026/01/31 9:00:00 jioni"));
        assert_eq!(all(&["2026/01/31 9:00:00 jioni"]), None);
        assert!(!looks_like_one("2026-01-31") && !looks_like_one("100, 200, 300, 400, 500"));
    }

    #[test]
    fn the_whole_column_says_whether_the_day_comes_first() {
        assert_eq!(all(&["1/2/2026 10:00", "2/1/2026 10:00"]), None);
        assert_eq!(all(&["1/2/2026 10:00"]), all(&["2026-02-01T10:00"]));
        assert_eq!(
            all(&["1/2/2026 10:00", "13/2/2026"]),
            all(&["2026-02-01T10:00", "2026-02-13"])
        );
        assert_eq!(
            all(&["1/2/2026 10:00", "2/13/2026"]),
            all(&["2026-01-02T10:00", "2026-02-13"])
        );
    }
}
