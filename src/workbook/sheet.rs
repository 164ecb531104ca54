//! A sheet as it was read. Rows and columns count from 0.

use std::collections::BTreeSet;

use crate::schema::{Address, Text};

/// The last row that a sheet can have.
pub const LAST_ROW: u32 = 1_048_575;
/// The last column that a sheet can have.
pub const LAST_COLUMN: u32 = 16_383;

/// One sheet of a workbook. Only what is filled is kept, so a stray cell far away costs nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub name: Text,
    /// The rows that hold anything, from the top down.
    pub rows: Vec<Row>,
    pub merged: Vec<Area>,
    /// Whether a CSV file seems to write a half as `0,5`. `None` where nothing shows it, and in a workbook.
    pub decimal_comma: Option<bool>,
    /// How the lines of a CSV file were cut into cells. `None` in a workbook.
    pub csv_lines: Option<CsvLines>,
    /// The row and column of each cell whose text is struck through, in whole or in part.
    pub struck: BTreeSet<(u32, u32)>,
}

/// What a CSV file shows besides its cells.
#[derive(Debug, Clone, PartialEq)]
pub struct CsvLines {
    pub separator: char,
    /// By row, how many cells the line has, blank ones too.
    pub widths: Vec<u32>,
}

impl CsvLines {
    /// How many cells the line of one of the file's rows has.
    pub fn width(&self, row: &Row) -> u32 {
        self.widths.get(row.number as usize).copied().unwrap_or(0)
    }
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
    Error(Box<str>),
    /// A formula whose value is out of date or missing, and that cannot be worked out here.
    Stale,
}

/// A rectangle of cells, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Area {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Sheet {
    pub fn row(&self, number: u32) -> Option<&Row> {
        numbered(&self.rows, number, |row| row.number)
    }

    pub fn cell(&self, row: u32, column: u32) -> Option<&Cell> {
        self.row(row)?.cell(column)
    }

    pub fn address(&self, row: u32, column: u32) -> Address {
        Address {
            sheet: self.name.clone(),
            row,
            column,
        }
    }

    /// The filled rows from `top` to `bottom`.
    pub(super) fn rows_in(&self, top: u32, bottom: u32) -> &[Row] {
        let rows = &self.rows[self.rows.partition_point(|row| row.number < top)..];
        &rows[..rows.partition_point(|row| row.number <= bottom)]
    }

    /// Every formula, with its row and its cell.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (u32, &Cell, &str)> {
        self.rows.iter().flat_map(|row| {
            row.cells
                .iter()
                .filter_map(|cell| Some((row.number, cell, cell.formula.as_deref()?)))
        })
    }

    /// Adds those of these rows that are missing, all at once, before cells are put in them.
    pub(super) fn make_rows(&mut self, numbers: impl Iterator<Item = u32>) {
        let missing: BTreeSet<u32> = numbers
            .filter(|&number| self.row(number).is_none())
            .collect();
        self.rows.extend(missing.into_iter().map(|number| Row {
            number,
            cells: Vec::new(),
        }));
        self.rows.sort_by_key(|row| row.number);
    }

    /// Drops the cells that hold neither a value nor a formula, and the rows that are left with none.
    pub(super) fn drop_blanks(&mut self) {
        self.rows.retain_mut(|row| {
            row.cells.retain(|cell| match &cell.content {
                _ if cell.formula.is_some() => true,
                Content::Text(text) => !text.is_empty(),
                content => *content != Content::Blank,
            });
            !row.cells.is_empty()
        });
    }

    /// The cell at a place, which is added as a blank one if there is none.
    pub fn cell_mut(&mut self, row: u32, column: u32) -> &mut Cell {
        let found = self.rows.binary_search_by_key(&row, |row| row.number);
        let (Ok(place) | Err(place)) = found;
        if found.is_err() {
            let cells = Vec::new();
            self.rows.insert(place, Row { number: row, cells });
        }
        let cells = &mut self.rows[place].cells;
        let found = cells.binary_search_by_key(&column, |cell| cell.column);
        let (Ok(place) | Err(place)) = found;
        if found.is_err() {
            let blank = Cell {
                column,
                content: Content::Blank,
                formula: None,
            };
            cells.insert(place, blank);
        }
        &mut cells[place]
    }
}

impl Cell {
    /// Whether it looks empty, and holds no formula that makes it so.
    pub(super) fn is_only_spaces(&self) -> bool {
        self.formula.is_none()
            && matches!(&self.content, Content::Text(text) if text.trim().is_empty())
    }
}

impl Row {
    pub fn cell(&self, column: u32) -> Option<&Cell> {
        numbered(&self.cells, column, |cell| cell.column)
    }
}

/// The row or cell of this number, among some that are in order. With no gap before it, there is no need to search.
fn numbered<T>(items: &[T], number: u32, number_of: impl Fn(&T) -> u32) -> Option<&T> {
    let with_no_gap = items.get(number as usize);
    with_no_gap
        .filter(|item| number_of(item) == number)
        .or_else(|| {
            let found = items.binary_search_by_key(&number, &number_of).ok()?;
            Some(&items[found])
        })
}

impl Area {
    pub fn contains(&self, row: u32, column: u32) -> bool {
        (self.top..=self.bottom).contains(&row) && (self.left..=self.right).contains(&column)
    }

    pub(super) fn cell(row: u32, column: u32) -> Self {
        Self {
            top: row,
            left: column,
            bottom: row,
            right: column,
        }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.top <= other.bottom
            && other.top <= self.bottom
            && self.left <= other.right
            && other.left <= self.right
    }

    /// The smallest area that holds both.
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        }
    }

    pub(super) fn height(&self) -> u32 {
        self.bottom - self.top + 1
    }

    pub(super) fn width(&self) -> u32 {
        self.right - self.left + 1
    }

    pub(super) fn size(&self) -> u64 {
        u64::from(self.height()) * u64::from(self.width())
    }

    /// The row and column of every cell, row by row.
    pub(super) fn cells(self) -> impl Iterator<Item = (u32, u32)> {
        (self.top..=self.bottom)
            .flat_map(move |row| (self.left..=self.right).map(move |column| (row, column)))
    }
}
