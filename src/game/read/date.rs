//! Dates as people type them.

use jiff::civil::DateTime;

use crate::schema::{Problem, Text};

/// Reads a date, with or without a time, as `2026-01-31T21:00:00`. Forms such as 01/02/2026, which
/// countries read differently, are refused.
pub fn read(text: &str) -> Result<Text, Problem> {
    const DAYS: [&str; 6] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d %B %Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%b %d, %Y",
    ];
    const TIMES: [&str; 4] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p"];
    let mut formats = DAYS
        .iter()
        .flat_map(|day| TIMES.map(|time| format!("{day}{time}")));
    let date = text
        .parse()
        .ok()
        .or_else(|| formats.find_map(|format| DateTime::strptime(format, text).ok()));
    date.filter(|date| date.year() >= 1000)
        .map(|date| date.to_string().into())
        .ok_or_else(|| {
            Problem::error(format!(
                "\"{text}\" is not a date that can be read in only one way"
            ))
            .help("write the year first: 2026-01-31 21:00")
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_dates_with_one_reading_are_read() {
        for typed in [
            "2026-01-31 21:00",
            "2026/1/31 21:00",
            "31 January 2026 9:00 PM",
        ] {
            assert_eq!(
                super::read(typed).as_deref(),
                Ok("2026-01-31T21:00:00"),
                "{typed}"
            );
        }
        assert_eq!(
            super::read("Jan 31, 2026").as_deref(),
            Ok("2026-01-31T00:00:00")
        );
        assert!(super::read("01/02/2026").is_err());
        assert!(super::read("01/02/26").is_err());
    }
}
