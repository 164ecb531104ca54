//! Files to sheets of located cells, and cell edits back to a file. Knows nothing of nations.
//!
//! A [`Book`] is read by `xlsx`, `ods`, `xls` or `csv`. To write one, `change` works out what the edits mean cell
//! by cell, `recalc` gives the formulas their new values, and `xlsx` patches the file. A book in another format
//! goes through `convert` first.

mod advice;
mod book;
mod cell_names;
mod change;
mod convert;
mod csv;
mod dates;
mod edit;
mod files;
mod format;
pub mod formula;
mod google;
mod guard;
mod labels;
mod ods;
mod outline;
pub mod package;
mod recalc;
mod sheet;
#[cfg(test)]
mod tests;
pub mod text;
mod xls;
mod xlsx;
mod xml;

pub use advice::STALE_FORMULA;
pub use book::{Book, SavedWorkbook};
pub use edit::{CellEdit, Dropdown, NewColumn, NewRows, SheetDesign, SheetEdit};
pub use labels::label_in;
pub use recalc::{LiveFormulas, LiveResults};
pub use sheet::{Area, Cell, Content, CsvLines, Row, Sheet};
pub use xml::escape_text;
