//! Mistakes and warnings, each with the place that it points at.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Text;
use super::secret::without_webhooks;

/// A mistake or a warning: where it is, what is wrong, and how to mend it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    /// A cell (`Units!C14`), a script's line (`warrior_king.rhai:3`), a sheet or a file.
    pub at: Option<String>,
    pub message: String,
    /// The line of a script that `at` points to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<String>,
    pub help: Option<String>,
}

/// Every problem that was found, so that the GM can mend them all at once.
pub type Problems = Vec<Problem>;

/// Whether a problem stops the turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Problem {
    /// A mistake that stops the turn.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            at: None,
            message: without_webhooks(message.into()),
            source_line: None,
            help: None,
        }
    }

    /// Something that the GM should see, and that stops nothing.
    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    /// Points the problem at a place.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self {
            at: Some(place.to_string()),
            ..self
        }
    }

    /// Says what would be right.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(without_webhooks(help.into())),
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_error() {
            "error: "
        } else {
            "warning: "
        })?;
        if let Some(at) = &self.at {
            write!(f, "{at}: ")?;
        }
        f.write_str(&self.message)?;
        if let Some(line) = &self.source_line {
            write!(f, "\n     | {line}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        Ok(())
    }
}

/// A cell of the workbook. `row` and `column` count from 0, and it shows as `Units!C14`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub sheet: Text,
    pub row: u32,
    pub column: u32,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}!{}{}",
            self.sheet,
            column_letters(self.column),
            u64::from(self.row) + 1
        )
    }
}

/// The letters of a column that counts from 0: `A`, `B`, ..., `AA`.
pub fn column_letters(column: u32) -> String {
    let mut letters = String::new();
    // Writing to a string cannot fail.
    let _ = write_column_letters(&mut letters, column);
    letters
}

/// Writes [`column_letters`] with no string of their own, as each cell of a large sheet needs.
pub fn write_column_letters(out: &mut impl fmt::Write, column: u32) -> fmt::Result {
    if column >= 26 {
        write_column_letters(out, column / 26 - 1)?;
    }
    out.write_char(char::from(b'A' + (column % 26) as u8))
}
