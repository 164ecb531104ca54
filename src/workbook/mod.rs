//! Files to sheets of located cells, and cell edits back to a file. Knows nothing of nations.

mod edit;
mod sheet;

pub use edit::{CellEdit, NewColumn, NewRows, SheetEdit};
pub use sheet::{Area, Cell, Content, Row, Sheet};
