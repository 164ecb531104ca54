//! What the Layout sheet says of a table, and how its words for columns are found on a sheet.

use super::grid::Grid;
use super::headers;
use crate::game::TableId;
use crate::game::sum::SumTerm;
use crate::schema::{Address, Problem, Text, column_letters, name};
use crate::workbook::Sheet;

/// All that Layout says of one table on one sheet.
pub struct TabListing<'a> {
    pub table: TableId,
    pub sheet: &'a Sheet,
    pub header_row: Option<u32>,
    /// Whether the cells of a wide roster count men, if that is said.
    pub counts_men: Option<bool>,
    /// The whole sheet is read only, as a row with no field says.
    pub is_read_only: bool,
    /// Where a row that names no nation gets one, and the cell of Layout that says so.
    pub missing_nation: Option<(MissingNation, Address)>,
    pub fields: Vec<ListedField>,
}

/// Where a row that names no nation gets one.
#[derive(Clone, PartialEq)]
pub enum MissingNation {
    /// The whole tab is this nation's.
    Fixed(Text),
    RowAbove,
    Parent,
}

/// A row of Layout that names a field.
pub struct ListedField {
    pub field: Text,
    pub column: Option<Pointer>,
    pub is_read_only: bool,
    pub next_from: Option<Pointer>,
    pub keeps_changes: bool,
    pub at: Address,
}

/// A header's text or a column's letters, and the cell of Layout that gives it.
#[derive(Clone)]
pub struct Pointer {
    pub text: Text,
    pub at: Address,
}

impl<'a> TabListing<'a> {
    pub fn new(table: TableId, sheet: &'a Sheet) -> Self {
        Self {
            table,
            sheet,
            header_row: None,
            counts_men: None,
            is_read_only: false,
            missing_nation: None,
            fields: vec![],
        }
    }
}

/// The fields that Layout lists for a sheet, which are none if it does not list the sheet.
pub fn listed_fields<'l>(listing: Option<&'l TabListing>) -> &'l [ListedField] {
    listing.map_or(&[], |listing| &listing.fields)
}

impl Pointer {
    /// Whether it names this header.
    pub fn names(&self, title: &str) -> bool {
        headers::key(title) == headers::key(&self.text)
    }

    /// The columns that it adds up, as in `Foot + Horse` or `Issued - Lost`. Mostly there is only one.
    pub fn terms(&self, grid: &Grid) -> Result<Vec<SumTerm>, Problem> {
        let whole = self.column(grid);
        let pieces = self.pieces();
        if whole.is_ok() || pieces.len() < 2 {
            return Ok(vec![SumTerm {
                column: whole?,
                is_taken_off: false,
            }]);
        }
        let mut terms: Vec<SumTerm> = vec![];
        for (piece, is_taken_off) in pieces {
            let column = piece.column(grid)?;
            if terms.iter().any(|term| term.column == column) {
                let problem = Problem::error(format!("\"{}\" is in this sum twice", piece.text));
                return Err(problem.at(&self.at).help("name each column once"));
            }
            terms.push(SumTerm {
                column,
                is_taken_off,
            });
        }
        Ok(terms)
    }

    /// What stands between the signs of a sum, and whether each is taken off. A minus needs spaces around it.
    pub fn pieces(&self) -> Vec<(Self, bool)> {
        let mut pieces = vec![];
        for added in self.text.split('+') {
            for (nth, text) in added.split(" - ").enumerate() {
                let piece = Self {
                    text: text.trim().into(),
                    at: self.at.clone(),
                };
                pieces.push((piece, nth > 0));
            }
        }
        pieces
    }

    /// The column with this header, or else with these letters.
    pub fn column(&self, grid: &Grid) -> Result<u32, Problem> {
        let mut found = grid.columns_titled(|title| self.names(title));
        if found.is_empty() {
            found = grid.columns_titled(|title| {
                headers::without_note(title).is_some_and(|bare| self.names(bare))
            });
        }
        match found.as_slice() {
            &[column] => Ok(column),
            [] => self
                .by_letters(grid)
                .ok_or_else(|| self.no_such_header(grid)),
            several => Err(self.several_headers(grid, several)),
        }
    }

    fn no_such_header(&self, grid: &Grid) -> Problem {
        let titles = grid.headers.iter().map(|header| header.title.as_str());
        let hint = name::did_you_mean(&self.text, titles);
        let help =
            hint.unwrap_or("write a header's text or a column letter, and check Header row".into());
        let sheet = &grid.sheet.name;
        let row = grid.header_row + 1;
        let problem = Problem::error(format!(
            "row {row} of {sheet} has no header \"{}\"",
            self.text
        ));
        problem.help(help).at(&self.at)
    }

    fn several_headers(&self, grid: &Grid, columns: &[u32]) -> Problem {
        let letters = name::join(columns.iter().map(|&column| column_letters(column)), "or");
        let sheet = &grid.sheet.name;
        let problem = Problem::error(format!(
            "{sheet} has more than one column called \"{}\"",
            self.text
        ));
        problem
            .help(format!("write the letter of the right one: {letters}"))
            .at(&self.at)
    }

    /// The column that the text names by its letters. Past Z it must be in use, since a misspelt header such as
    /// `Tax` would otherwise be a column far to the right.
    fn by_letters(&self, grid: &Grid) -> Option<u32> {
        let letters = self.text.to_ascii_uppercase();
        if letters.len() > 3 || !letters.bytes().all(|letter| letter.is_ascii_uppercase()) {
            return None;
        }
        let column = letters
            .bytes()
            .fold(0, |column, letter| {
                column * 26 + u32::from(letter - b'A') + 1
            })
            .checked_sub(1)?;
        let last = grid
            .sheet
            .rows
            .iter()
            .filter_map(|row| row.cells.last())
            .map(|cell| cell.column)
            .max()?;
        (column <= last.max(25)).then_some(column)
    }
}
