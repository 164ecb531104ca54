//! A table that the rules do not know: a sheet of the GM's own, or a player's file of orders.

use super::aliases::Aliases;
use super::cell;
use super::cut_rows::Cut;
use super::grid::Grid;
use super::headers::Vocabulary;
use crate::game::{Value, order, read};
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
    /// Why its values cannot be trusted as an order, if it is a line of a CSV file with too many cells.
    pub fault: Option<String>,
    /// The places, among the headers, of its cells that are struck through.
    pub struck: Vec<usize>,
    /// Those of its cells that are percentages, each with its place among the headers and as it was typed.
    pub percentages: Vec<(usize, Value)>,
}

/// The table on the sheet of this name, under whatever title rows it has.
pub fn own_table(sheets: &[Sheet], name: &str) -> Option<OwnTable> {
    let exact = sheets.iter().find(|sheet| sheet.name == name);
    let sheet = exact.or_else(|| sheets.iter().find(|sheet| name::same(&sheet.name, name)))?;
    let aliases = Aliases::default();
    let orders = Vocabulary::new(order::COLUMNS, &aliases);
    // A row with more than two of the headers of Orders is the header row, wherever it stands.
    let as_orders = Grid::find(sheet, |headers| orders.score(headers).saturating_sub(6));
    let mut grid = as_orders
        .or_else(|| Grid::guess(sheet))
        .unwrap_or_else(|| Grid::under(sheet, 0));
    // Under Units, `1,2` is a list and no number.
    grid.numeric = grid.columns_titled(|title| {
        orders
            .field(title)
            .is_none_or(|(slot, _)| slot != order::UNITS.slot)
    });

    let columns: Vec<u32> = grid.headers.iter().map(|header| header.column).collect();
    let mut rows = vec![];
    for row in grid.rows.iter().filter(|row| has_value_in(row, &columns)) {
        let values = columns.iter().map(|&column| value_in(&grid, row, column));
        let struck = (0..columns.len())
            .filter(|&header| sheet.struck.contains(&(row.number, columns[header])));
        let typed = columns.iter().map(|&column| grid.typed(row, column));
        let percentages = typed.enumerate().filter(|(_, it)| read::is_percent(it));
        rows.push(OwnRow {
            number: row.number,
            values: values.collect(),
            fault: Cut::in_order(sheet, grid.header_row, row).map(|cut| cut.reason()),
            struck: struck.collect(),
            percentages: percentages.collect(),
        });
    }
    let headers = grid.headers.iter().map(|header| header.title.clone());
    Some(OwnTable {
        sheet: sheet.name.clone(),
        header_row: grid.header_row,
        headers: headers.collect(),
        columns,
        rows,
    })
}

fn has_value_in(row: &Row, columns: &[u32]) -> bool {
    let mut filled = row.cells.iter().filter(|cell| !cell::is_void(cell));
    filled.any(|cell| columns.binary_search(&cell.column).is_ok())
}

fn value_in<'a>(grid: &Grid<'a>, row: &'a Row, column: u32) -> Value {
    match grid.cell(row, column) {
        Some(cell) if grid.numeric.binary_search(&column).is_ok() => {
            cell::own(cell, || grid.marks().decimal_comma())
        }
        _ => grid.typed(row, column),
    }
}

impl OwnTable {
    /// The cell of a row under the header with this index.
    pub fn address(&self, row: &OwnRow, header: usize) -> Address {
        Address {
            sheet: self.sheet.clone(),
            row: row.number,
            column: self.columns.get(header).copied().unwrap_or(0),
        }
    }
}
