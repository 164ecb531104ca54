//! Reads the small sheets that say how to read the others: Aliases, Layout and House Rules.

use super::cell;
use super::grid::Grid;
use super::headers::Vocabulary;
use super::locate::{Workbook, no_headers, unread_sheet};
use crate::game::Value;
use crate::schema::{Address, Blank, Column, Problem, Problems, Text};
use crate::workbook::Row;

/// A row of such a sheet, with a value and an address for each of the sheet's declared columns.
pub struct SheetRecord {
    values: Vec<Value>,
    addresses: Vec<Address>,
}

/// The rows of the first sheet that has one of `names`. A row that lacks a required cell is passed over.
pub fn read(
    book: &Workbook,
    names: &[&str],
    columns: &'static [Column],
    problems: &mut Problems,
) -> Vec<SheetRecord> {
    let Some(sheet) = names.iter().flat_map(|name| book.unlisted(name)).next() else {
        if let Some(name) = names.first() {
            problems.extend(book.misspelt(name).map(|sheet| unread_sheet(sheet, name)));
        }
        return vec![];
    };
    let vocabulary = Vocabulary::new(columns, &book.aliases);
    let mut found = vec![None; columns.len()];
    let grid = Grid::find(sheet, |headers| vocabulary.score(headers));
    if let Some(grid) = &grid {
        vocabulary.claim(grid, &mut found, |_| false, problems);
        problems.extend(vocabulary.near_misses(grid, &found));
    }

    let mut placed = columns.iter().zip(&found);
    let has_required = placed.all(|(column, found)| found.is_some() || !is_required(column));
    let Some(grid) = grid.filter(|_| has_required) else {
        let required = columns.iter().filter(|column| is_required(column));
        problems.extend(no_headers(sheet, required.map(|column| column.name)));
        return vec![];
    };
    let mut records = vec![];
    for row in grid.rows {
        let record = SheetRecord::of(&grid, row, &found);
        if record.values.iter().all(Value::is_blank) {
            continue;
        }
        match record.fault(columns) {
            Some(problem) => problems.push(problem),
            None => records.push(record),
        }
    }
    records
}

fn is_required(column: &Column) -> bool {
    column.blank == Blank::Required
}

impl SheetRecord {
    fn of<'a>(grid: &Grid<'a>, row: &'a Row, columns: &[Option<u32>]) -> Self {
        // A problem with a column that the sheet lacks points at the first that it has.
        let first = columns.iter().flatten().next().copied().unwrap_or(0);
        let mut record = Self {
            values: vec![],
            addresses: vec![],
        };
        for &column in columns {
            record
                .values
                .push(column.map_or(Value::Blank, |column| grid.typed(row, column)));
            record
                .addresses
                .push(grid.address(row.number, column.unwrap_or(first)));
        }
        record
    }

    pub fn value(&self, field: usize) -> &Value {
        &self.values[field]
    }

    pub fn text(&self, field: usize) -> Text {
        match self.value(field) {
            Value::Text(text) => text.clone(),
            Value::Number(number) => number.to_string().into(),
            Value::Flag(on) => Text::new_static(if *on { "yes" } else { "no" }),
            _ => Text::default(),
        }
    }

    pub fn address(&self, field: usize) -> Address {
        self.addresses[field].clone()
    }

    /// The first cell that keeps the row from being used.
    fn fault(&self, columns: &[Column]) -> Option<Problem> {
        for (field, column) in columns.iter().enumerate() {
            let problem = match self.value(field) {
                Value::Unusable(what) => cell::unusable(what),
                Value::Blank if is_required(column) => {
                    let message = format!("this row has no {}, so it is passed over", column.name);
                    Problem::warning(message).help(column.help)
                }
                _ => continue,
            };
            return Some(problem.at(self.address(field)));
        }
        None
    }
}
