//! A sheet as it was read. Rows and columns count from 0.

use crate::schema::{Address, Text};

/// One sheet of a workbook. Only what is filled is kept, so a stray cell far away costs nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub name: Text,
    /// The rows that hold anything, from the top down.
    pub rows: Vec<Row>,
    pub merged: Vec<Area>,
}

/// The filled cells of one row, from left to right.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub number: u32,
    pub cells: Vec<Cell>,
}

/// A cell that holds a value, a formula or both.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub column: u32,
    pub content: Content,
    /// Without the `=`.
    pub formula: Option<Box<str>>,
}

/// What a cell shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Content {
    #[default]
    Blank,
    Number(f64),
    /// A number that is formatted as a percentage: 25% is 0.25.
    Percent(f64),
    Text(Text),
    Bool(bool),
    Date(jiff::civil::DateTime),
    /// An error value, such as `#N/A`.
    Error(Text),
    /// A formula whose value is out of date or missing, and that cannot be worked out here.
    Stale,
}

/// A rectangle of cells, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Sheet {
    pub fn row(&self, number: u32) -> Option<&Row> {
        self.rows.binary_search_by_key(&number, |row| row.number).ok().map(|found| &self.rows[found])
    }

    pub fn cell(&self, row: u32, column: u32) -> Option<&Cell> {
        self.row(row)?.cell(column)
    }

    pub fn address(&self, row: u32, column: u32) -> Address {
        Address { sheet: self.name.clone(), row, column }
    }
}

impl Row {
    pub fn cell(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|found| &self.cells[found])
    }
}

impl Area {
    pub fn contains(&self, row: u32, column: u32) -> bool {
        (self.top..=self.bottom).contains(&row) && (self.left..=self.right).contains(&column)
    }
}
