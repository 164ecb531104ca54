//! The types that declare a column or a rule's number, and the few that every part shares.

pub mod name;
mod problem;

pub use problem::{Address, Problem, Problems, Severity, column_letters};

/// A string that is cheap to clone.
pub type Text = smol_str::SmolStr;
