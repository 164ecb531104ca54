//! Rhai gives each value a tag, which is a small number. Ours says where the value came from: a cell, or a part of
//! a player's special order.
//!
//! A player's mistake never stops the turn. So a function that cannot use a value from an order rejects that order,
//! where any other bad value is the GM's mistake.

use rhai::Dynamic;

use crate::schema::{Problem, Text};
use crate::turn::Ending;

/// The tag of a value that a script made itself is 0.
const FROM_CELL: i16 = 1;
/// The tag of the first of [`OrderPart::COLUMNS`]. The other columns follow it, and then the options.
const FROM_ORDER: i16 = 2;

/// Marks a value as read from a cell.
pub fn from_cell(mut value: Dynamic) -> Dynamic {
    value.set_tag(FROM_CELL.into());
    value
}

/// Whether a value came from a cell or an order, and not from the script's own text.
pub fn is_from_game(value: &Dynamic) -> bool {
    value.tag() != 0
}

/// An empty cell. Unlike the `()` that a script writes, it also equals 0, "" and no.
pub fn blank() -> Dynamic {
    from_cell(Dynamic::UNIT)
}

/// A part of a special order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrderPart {
    Units,
    From,
    Place,
    Target,
    Count,
    /// By its place among the options that the script has asked for.
    Option(u8),
}

impl OrderPart {
    const COLUMNS: [Self; 5] = [
        Self::Units,
        Self::From,
        Self::Place,
        Self::Target,
        Self::Count,
    ];

    /// The part of a special order that a value came from, if it did.
    pub fn of(value: &Dynamic) -> Option<Self> {
        let index = usize::try_from(i64::from(value.tag()) - i64::from(FROM_ORDER)).ok()?;
        match Self::COLUMNS.get(index) {
            Some(&column) => Some(column),
            None => u8::try_from(index - Self::COLUMNS.len())
                .ok()
                .map(Self::Option),
        }
    }

    /// Marks a value as coming from this part.
    pub fn mark(self, mut value: Dynamic) -> Dynamic {
        let index = match self {
            Self::Option(index) => Self::COLUMNS.len() + usize::from(index),
            _ => Self::COLUMNS
                .iter()
                .take_while(|&&column| column != self)
                .count(),
        };
        value.set_tag((FROM_ORDER + index as i16).into());
        value
    }

    fn column(self) -> &'static str {
        match self {
            Self::Units => "Units",
            Self::From => "From",
            Self::Place => "Place",
            Self::Target => "Target",
            Self::Count => "Count",
            Self::Option(_) => "Options",
        }
    }

    /// Rejects an order for a problem with this part. A problem with no message says that the part is blank.
    pub fn rejection(self, order: &str, options: &[Text], problem: Problem) -> Ending {
        let option = match self {
            Self::Option(index) => options.get(usize::from(index)),
            _ => None,
        };
        let message = match (option, problem.message.as_str()) {
            (None, "") => format!("it is blank, and {order} needs it"),
            (Some(option), "") => format!("{order} needs \"{option}: \" and then a value"),
            (Some(option), message) => format!("for {option}, {message}"),
            (None, message) => message.into(),
        };
        Ending::misread(self.column(), Problem { message, ..problem })
    }
}
