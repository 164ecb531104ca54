//! What a turn may do to a workbook. Positions are those of the workbook as it was read.

use super::{Area, Content};
use crate::schema::Text;

/// All the changes to one sheet. A sheet of this name is added if the workbook has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetEdit {
    pub sheet: Text,
    pub cells: Vec<CellEdit>,
    pub columns: Vec<NewColumn>,
    pub rows: Vec<NewRows>,
    /// Only a sheet that is added takes this.
    pub design: SheetDesign,
}

/// How an added sheet looks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetDesign {
    /// The widths of its first columns, in characters. The others fit what they hold.
    pub widths: Vec<u32>,
    /// The first of the columns that are hidden.
    pub hidden_from: Option<u32>,
    pub dropdowns: Vec<Dropdown>,
}

/// A cell that offers a list to pick from.
#[derive(Debug, Clone, PartialEq)]
pub struct Dropdown {
    pub row: u32,
    pub column: u32,
    /// The cells of the same sheet that hold the list: one row, or one column.
    pub choices: Area,
}

/// A new value for a cell. A plain sum of numbers gets the change added to its end, and any other
/// formula is refused.
#[derive(Debug, Clone, PartialEq)]
pub struct CellEdit {
    pub row: u32,
    pub column: u32,
    pub content: Content,
}

/// A header written in a free column. It looks like the header to its left, and joins the table and
/// the filter that end there.
#[derive(Debug, Clone, PartialEq)]
pub struct NewColumn {
    pub header_row: u32,
    pub column: u32,
    pub title: Text,
}

/// Rows added to the end of a table, or of a block of its rows. They always come to stand directly under `after`: they take the
/// blank rows there first, and are inserted where something is in the way.
#[derive(Debug, Clone, PartialEq)]
pub struct NewRows {
    pub header_row: u32,
    /// The last row of data in the table or the block, or the header row if there is none.
    pub after: u32,
    /// In a table with subtotals, the first row of the block that they join. The ranges that end at `after`
    /// grow if they start here or above. With `None`, those over most of the table's rows grow.
    pub block_top: Option<u32>,
    /// The table's first and last columns.
    pub left: u32,
    pub right: u32,
    /// Each row's values by column. A column with no value here takes the formula of the row above, if
    /// it has one that is more than a plain sum.
    pub rows: Vec<Vec<(u32, Content)>>,
}
