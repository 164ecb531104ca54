//! The times that Google Forms puts on responses, in any country's way of writing them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

/// When each response was sent. `None` unless all can be read, and in only one way.
pub fn read_all(stamps: &[&str]) -> Option<Vec<Timestamp>> {
    let all = |is_day_first| {
        stamps
            .iter()
            .map(|stamp| read(stamp, is_day_first))
            .collect::<Option<Vec<_>>>()
    };
    match (all(true), all(false)) {
        (Some(one), Some(other)) => (one == other).then_some(one),
        (one, other) => one.or(other),
    }
}

/// Reads `2026/01/31 9:00:00 PM GMT+1` or `31.01.2026 21:00`. With no offset it is this computer's time.
fn read(stamp: &str, is_day_first: bool) -> Option<Timestamp> {
    let stamp = stamp.to_uppercase();
    let (clock, offset) = stamp
        .split_once("GMT")
        .map_or((&*stamp, None), |(clock, by)| (clock, Some(by)));
    let (year, month, day, time) = match *numbers(clock).as_slice() {
        [year @ (1000..), month, day, ref time @ ..] => (year, month, day, time.to_vec()),
        [day, month, year @ (1000..), ref time @ ..] if is_day_first => {
            (year, month, day, time.to_vec())
        }
        [month, day, year @ (1000..), ref time @ ..] => (year, month, day, time.to_vec()),
        _ => return None,
    };
    let part = |index: usize| time.get(index).copied().unwrap_or_default();
    let letters: String = clock.chars().filter(char::is_ascii_alphabetic).collect();
    let hour = match (letters.contains("AM"), letters.contains("PM")) {
        (false, false) => part(0),
        (_, is_after_noon) => part(0) % 12 + if is_after_noon { 12 } else { 0 },
    };
    let [month, day, hour, minute, second] = [month, day, hour, part(1), part(2)].map(i8::try_from);
    let time = DateTime::new(
        year.try_into().ok()?,
        month.ok()?,
        day.ok()?,
        hour.ok()?,
        minute.ok()?,
        second.ok()?,
        0,
    );
    offset
        .map_or_else(|| Some(TimeZone::system()), zone)?
        .to_timestamp(time.ok()?)
        .ok()
}

/// The zone that is `+5:30` from GMT.
fn zone(offset: &str) -> Option<TimeZone> {
    let parts = numbers(offset).into_iter().zip([3600, 60]);
    let seconds = parts.fold(0_i32, |sum, (number, each)| {
        sum.saturating_add(number.saturating_mul(each))
    });
    let seconds = if offset.contains('-') {
        -seconds
    } else {
        seconds
    };
    Offset::from_seconds(seconds).ok().map(TimeZone::fixed)
}

fn numbers(text: &str) -> Vec<i32> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_and_a_twelve_hour_clock_are_read() {
        let read = read_all(&[
            "2026/01/31 9:00:00 PM GMT+1",
            "2026/01/31 12:05:00 AM GMT-5:30",
        ])
        .unwrap();
        assert_eq!(read[0].to_string(), "2026-01-31T20:00:00Z");
        assert_eq!(read[1].to_string(), "2026-01-31T05:35:00Z");
        assert_eq!(
            read_all(&["2026/01/31 9:00:00 p. m. GMT+1"]),
            Some(vec![read[0]])
        );
    }

    #[test]
    fn the_whole_column_says_whether_the_day_comes_first() {
        assert_eq!(read_all(&["1/2/2026 10:00"]), None);
        assert_eq!(
            read_all(&["1/2/2026 10:00", "13/2/2026"]),
            read_all(&["2026-02-01T10:00", "2026-02-13"])
        );
        assert_eq!(
            read_all(&["1/2/2026 10:00", "2/13/2026"]),
            read_all(&["2026-01-02T10:00", "2026-02-13"])
        );
        assert_eq!(read_all(&["soon"]), None);
    }
}
