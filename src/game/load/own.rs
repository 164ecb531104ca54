//! A table that the rules do not know: a sheet of the GM's own, or a player's file of orders.

use super::aliases::Aliases;
use super::cell;
use super::cut_rows::Cut;
use super::grid::Grid;
use super::headers::Vocabulary;
use crate::game::{Value, order};
use crate::schema::{Address, Text, name};
use crate::workbook::{Row, Sheet};

/// A sheet as a table.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnTable {
    pub sheet: Text,
    /// The row of the headers, counting from 0.
    pub header_row: u32,
    pub headers: Vec<Text>,
    /// The column of each header, counting from 0.
    pub columns: Vec<u32>,
    /// The rows under the headers that hold anything.
    pub rows: Vec<OwnRow>,
}

/// A row of an [`OwnTable`].
#[derive(Debug, Clone, PartialEq)]
pub struct OwnRow {
    /// Its row of the sheet, counting from 0.
    pub number: u32,
    /// One for each header. Text that is plainly a number is a number, and a date is ISO text.
    pub values: Vec<Value>,
    /// Why its values cannot be trusted, if it is a line of a CSV file with too many cells.
    pub fault: Option<String>,
    /// The places, among the headers, of its cells that are struck through.
    pub struck: Vec<usize>,
}

/// The table on the sheet of this name, under whatever title rows it has.
pub fn own_table(sheets: &[Sheet], name: &str) -> Option<OwnTable> {
    let exact = sheets.iter().find(|sheet| sheet.name == name);
    let sheet = exact.or_else(|| sheets.iter().find(|sheet| name::same(&sheet.name, name)))?;
    let aliases = Aliases::default();
    let orders = Vocabulary::new(order::COLUMNS, &aliases);
    let as_orders = Grid::find(sheet, |headers| orders.score(headers).saturating_sub(6));
    let mut grid = as_orders
        .or_else(|| Grid::guess(sheet))
        .unwrap_or_else(|| Grid::under(sheet, 0));
    let is_list = |title: &str| {
        orders
            .field(title)
            .is_some_and(|(slot, _)| slot == order::UNITS.slot)
    };
    grid.numeric = grid
        .headers
        .iter()
        .filter(|header| !is_list(&header.title))
        .map(|header| header.column)
        .collect();
    let columns: Vec<u32> = grid.headers.iter().map(|header| header.column).collect();
    let value = |row: &Row, column: u32| match grid.cell(row, column) {
        Some(cell) if grid.numeric.binary_search(&column).is_ok() => {
            cell::own(cell, || grid.marks().decimal_comma())
        }
        cell => cell.map(cell::typed).unwrap_or_default(),
    };
    let is_filled = |row: &&Row| {
        row.cells
            .iter()
            .any(|cell| !cell::is_void(cell) && columns.binary_search(&cell.column).is_ok())
    };
    let rows = grid.rows.iter().filter(is_filled);
    let rows = rows
        .map(|row| OwnRow {
            number: row.number,
            values: columns.iter().map(|&column| value(row, column)).collect(),
            fault: Cut::find(sheet, grid.header_row, row).map(|cut| cut.reason()),
            struck: (0..columns.len())
                .filter(|&header| sheet.struck.contains(&(row.number, columns[header])))
                .collect(),
        })
        .collect();
    let headers = grid
        .headers
        .iter()
        .map(|header| header.title.clone())
        .collect();
    Some(OwnTable {
        sheet: sheet.name.clone(),
        header_row: grid.header_row,
        headers,
        columns,
        rows,
    })
}

impl OwnTable {
    /// The cell of a row under the header with this index.
    pub fn address(&self, row: &OwnRow, header: usize) -> Address {
        Address {
            sheet: self.sheet.clone(),
            row: row.number,
            column: self.columns.get(header).copied().unwrap_or_default(),
        }
    }
}
