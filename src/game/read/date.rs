//! Dates as people type them.

use jiff::civil::DateTime;

use crate::schema::{Problem, Text};

/// The ways to write a day. Countries put the day or the month first, so some texts fit two.
#[rustfmt::skip]
const DAYS: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日",
    "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m.%d.%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y",
];

#[rustfmt::skip]
const TIMES: &[&str] = &["", " %H:%M", " %H:%M:%S", " %I %p", " %I:%M %p", " %I:%M:%S %p", ", %H:%M", ", %I:%M %p"];

/// Reads a date, with or without a time, as `2026-01-31T21:00:00`. One such as 01/02/2026, which countries read
/// differently, is refused.
pub fn read(text: &str) -> Result<Text, Problem> {
    let problem = match readings(text).as_slice() {
        [only] => return Ok(only.to_string().into()),
        [first, second, ..] => format!(
            "\"{text}\" could be {} or {}",
            first.strftime("%-d %B"),
            second.strftime("%-d %B")
        ),
        [] => format!("\"{text}\" is not a date that can be read in only one way"),
    };
    Err(Problem::error(problem).help("write the year first: 2026-01-31 21:00"))
}

/// Every date that a text could be.
fn readings(text: &str) -> Vec<DateTime> {
    let mut dates: Vec<DateTime> = text.parse().into_iter().collect();
    if dates.is_empty() {
        for day in DAYS {
            let formats = TIMES.iter().map(|time| format!("{day}{time}"));
            dates.extend(formats.filter_map(|format| DateTime::strptime(format, text).ok()));
        }
    }
    // With a year of two digits, nobody can tell which number it is.
    dates.retain(|date| date.year() >= 1000);
    dates.sort();
    dates.dedup();
    dates
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn only_dates_with_one_reading_are_read() {
        for typed in [
            "2026-01-31 21:00",
            "2026/1/31 21:00",
            "31 January 2026 9:00 PM",
            "31/01/2026 21:00",
            "1/31/2026 9pm",
            "31.1.2026, 21:00",
            "2026年1月31日 21:00",
        ] {
            assert_eq!(read(typed).as_deref(), Ok("2026-01-31T21:00:00"), "{typed}");
        }
        assert_eq!(read("Jan 31, 2026").as_deref(), Ok("2026-01-31T00:00:00"));
        assert_eq!(read("05/05/2026").as_deref(), Ok("2026-05-05T00:00:00"));
        assert_eq!(
            read("01/02/2026").unwrap_err().message,
            "\"01/02/2026\" could be 2 January or 1 February"
        );
        assert!(read("31/01/26").is_err());
        assert!(read("31/02/2026").is_err());
    }
}
