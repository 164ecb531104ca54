//! The types that declare a column, an order or a rule's number, and the few that every part shares.

mod column;
mod declared;
mod fold;
pub mod format;
pub mod name;
pub mod number;
mod numeral;
mod order_kind;
mod problem;
mod rule;
mod rule_column;
mod rulebook;
pub mod secret;
mod switch;
mod verb;

pub use column::{Blank, Column, Judged, Kind, Written};
pub use declared::{Columns, Declared, LossUnit, Term};
pub use fold::fold_like;
pub use numeral::{Numeral, roman};
pub(crate) use order_kind::order_kinds;
pub use order_kind::{OrderKind, UsualOrder, are_named};
pub use problem::{Address, Problem, Problems, Severity, column_letters, write_column_letters};
pub use rule::{Allowed, Basis, Rule, RuleValue, Source};
pub use rule_column::RuleColumn;
pub(crate) use rule_column::rule_columns;
pub(crate) use rulebook::numbers;
pub use rulebook::{Entry, LOTS, RuleTable, Rulebook, TRUST_PLAYERS, TableText, records};
pub use rust_decimal::Decimal;
pub use switch::{BORDERS, Sign, Switch};
pub use verb::{Aim, Need, Phase, Verb};

/// A string that is cheap to clone.
pub type Text = smol_str::SmolStr;
