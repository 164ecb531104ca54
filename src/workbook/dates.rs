//! Dates as spreadsheets keep them, a count of days, and the number formats that show them.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, date};

use super::Content;

const DAY_IN_MS: f64 = 86_400_000.0;

/// The day from which a workbook counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Epoch {
    #[default]
    From1900,
    From1904,
}

/// What a number format makes of a number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shown {
    #[default]
    Number,
    Percent,
    Date,
}

impl Epoch {
    fn start(self) -> DateTime {
        match self {
            Self::From1900 => date(1899, 12, 30).into(),
            Self::From1904 => date(1904, 1, 1).into(),
        }
    }

    fn date(self, days: f64) -> Option<DateTime> {
        // Excel counts a 29 February 1900, so the days before it are one out.
        let early = self == Self::From1900 && (1.0..60.0).contains(&days);
        let since = ((days + f64::from(early)) * DAY_IN_MS).round();
        self.start()
            .checked_add(SignedDuration::from_millis(since as i64))
            .ok()
    }

    /// The count that stands for a date. It is below zero before the epoch, which Excel cannot show.
    pub fn days(self, date: DateTime) -> f64 {
        let days = date.duration_since(self.start()).as_millis() as f64 / DAY_IN_MS;
        days - f64::from(self == Self::From1900 && (2.0..61.0).contains(&days))
    }

    /// The number that a cell holds, whatever its format.
    pub fn number(self, content: &Content) -> Option<f64> {
        match *content {
            Content::Number(number) | Content::Percent(number) => Some(number),
            Content::Date(date) => Some(self.days(date)),
            _ => None,
        }
    }
}

impl Shown {
    /// The kind of one of the formats that a file need not spell out.
    pub fn built_in(id: u32) -> Self {
        match id {
            9 | 10 | 67 | 68 => Self::Percent,
            14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81 => Self::Date,
            _ => Self::Number,
        }
    }

    /// The kind of a format such as `0.0%` or `d mmm yyyy`. Quoted and escaped letters only decorate.
    pub fn by_code(code: &str) -> Self {
        let code = code.to_ascii_lowercase();
        let mut letters = code.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '"' => drop(letters.find(|&c| c == '"')),
                '\\' | '_' | '*' => drop(letters.next()),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&c| c != ']').collect();
                    if !inside.is_empty() && inside.chars().all(|c| matches!(c, 'h' | 'm' | 's')) {
                        return Self::Date;
                    }
                }
                '%' => return Self::Percent,
                'd' | 'm' | 'y' | 'h' | 's' if !code.starts_with("standard") => return Self::Date,
                ';' => break,
                _ => {}
            }
        }
        Self::Number
    }

    /// The kind of format that a cell with this content must have.
    pub fn of(content: &Content) -> Self {
        match content {
            Content::Percent(_) => Self::Percent,
            Content::Date(_) => Self::Date,
            _ => Self::Number,
        }
    }

    /// What a cell of this format shows for a number.
    pub fn content(self, number: f64, epoch: Epoch) -> Content {
        match self {
            _ if !number.is_finite() => Content::Error("#NUM!".into()),
            Self::Number => Content::Number(number),
            Self::Percent => Content::Percent(number),
            Self::Date => epoch
                .date(number)
                .map_or(Content::Number(number), Content::Date),
        }
    }
}

/// A date that is written out, as in `1701-05-01T12:00:00`. It stays text if it is none.
pub fn parse(text: &str) -> Content {
    let plain = text.trim_end_matches('Z');
    if let Ok(date) = plain.parse() {
        Content::Date(date)
    } else if let Ok(time) = plain.parse::<Time>() {
        // A time of day alone is on the day from which the count starts.
        Content::Date(Epoch::From1900.start().date().to_datetime(time))
    } else {
        Content::Text(text.into())
    }
}

/// A date as text, for one that is too early for Excel.
pub fn spell(date: DateTime) -> String {
    let pattern = if has_time(date) {
        "%Y-%m-%d %H:%M"
    } else {
        "%Y-%m-%d"
    };
    date.strftime(pattern).to_string()
}

/// The number format for a date in a cell that has none.
pub fn format(date: DateTime) -> &'static str {
    if has_time(date) {
        "yyyy\\-mm\\-dd\\ hh:mm"
    } else {
        "yyyy\\-mm\\-dd"
    }
}

fn has_time(date: DateTime) -> bool {
    date.time() != Time::midnight()
}
