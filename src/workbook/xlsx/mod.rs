//! Excel's own format: reading it, and changing it with the rest of the file left as it is.

mod cells;
mod follow;
mod lists;
mod new_sheet;
mod parts;
mod read;
mod rows;
mod strikes;
mod styles;
mod survey;
mod write;

pub use cells::percent_format;
pub use new_sheet::{sheet_name, width_of};
pub use parts::Parts;
pub use read::{read, stored_value};
pub use write::write;
