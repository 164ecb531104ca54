//! A table as it stands on a sheet: its header row, and the rows under it.

use std::cell::OnceCell;

use super::cell;
use crate::game::origin::Merges;
use crate::game::read::Numeral;
use crate::schema::{Address, Text};
use crate::workbook::{Cell, Content, Row, Sheet};

/// How many filled rows may stand above a header row.
const TITLE_ROWS: usize = 60;

/// A sheet that is read as a table.
pub struct Grid<'a> {
    pub sheet: &'a Sheet,
    pub merges: Merges,
    pub header_row: u32,
    /// From left to right.
    pub headers: Vec<Header>,
    /// The filled rows under the header.
    pub rows: &'a [Row],
    /// The columns whose numbers may show the sheet's decimal mark.
    pub numeric: Vec<u32>,
    marks: OnceCell<Marks>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    pub column: u32,
    pub title: Text,
}

/// Which decimal marks the numbers that were typed as text show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks {
    pub point: bool,
    pub comma: bool,
}

impl<'a> Grid<'a> {
    /// The table under the row whose headers score highest. `None` if no row scores at all.
    pub fn find(sheet: &'a Sheet, score: impl Fn(&[Header]) -> usize) -> Option<Self> {
        let merges = Merges::of(sheet);
        let scored = sheet.rows.iter().take(TITLE_ROWS).map(|row| {
            let headers = headers_in(sheet, &merges, row);
            ((score(&headers), headers.len()), row.number)
        });
        let ((score, _), row) = scored.rev().max_by_key(|&(score, _)| score)?;
        (score > 0).then(|| Self::under(sheet, row))
    }

    /// The table of a sheet whose headers are not known: under the first row of words that spans it.
    pub fn guess(sheet: &'a Sheet) -> Option<Self> {
        let top = || sheet.rows.iter().take(TITLE_ROWS);
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell::is_void(cell)).count();
        let is_word = |text: &&str| Numeral::parse(text).is_none();
        let words = |row: &Row| {
            row.cells
                .iter()
                .filter_map(cell::text)
                .filter(is_word)
                .count()
        };
        let widest = top().map(filled).max()?;
        let spans = |row: &&Row| filled(row) * 2 > widest;
        let row = top()
            .filter(spans)
            .take(2)
            .find(|row| words(row) * 3 > filled(row) * 2);
        Some(Self::under(
            sheet,
            row.or_else(|| top().find(spans))?.number,
        ))
    }

    pub fn under(sheet: &'a Sheet, header_row: u32) -> Self {
        let merges = Merges::of(sheet);
        let headers = sheet
            .row(header_row)
            .map(|row| headers_in(sheet, &merges, row))
            .unwrap_or_default();
        let rows = &sheet.rows[sheet.rows.partition_point(|row| row.number <= header_row)..];
        Self {
            sheet,
            merges,
            header_row,
            headers,
            rows,
            numeric: vec![],
            marks: OnceCell::new(),
        }
    }

    /// Leaves out the rows from `row` down, where another table starts, and that table's title.
    pub fn end_before(&mut self, row: u32) {
        self.rows = &self.rows[..self.rows.partition_point(|known| known.number < row)];
        if let [.., above, title] = self.rows
            && title.cells.len() == 1
            && title.number > above.number + 1
        {
            self.rows = &self.rows[..self.rows.len() - 1];
        }
    }

    /// What shows in a column of a row. A cell that is merged over several rows shows in each.
    pub fn cell(&self, row: &'a Row, column: u32) -> Option<&'a Cell> {
        shown(self.sheet, &self.merges, row, column)
    }

    pub fn text(&self, row: &'a Row, column: u32) -> Option<&'a str> {
        cell::text(self.cell(row, column)?)
    }

    pub fn address(&self, row: u32, column: u32) -> Address {
        self.sheet.address(
            self.merges.around(row, column).map_or(row, |area| area.top),
            column,
        )
    }

    pub fn header_address(&self, column: u32) -> Address {
        self.address(self.header_row, column)
    }

    /// A column's header, or nothing.
    pub fn title(&self, column: u32) -> &str {
        let found = self
            .headers
            .binary_search_by_key(&column, |header| header.column);
        found.map_or("", |index| &self.headers[index].title)
    }

    /// The decimal marks that the sheet shows.
    pub fn marks(&self) -> Marks {
        *self.marks.get_or_init(|| {
            let cells = self
                .rows
                .iter()
                .flat_map(|row| self.numeric.iter().filter_map(|&column| row.cell(column)));
            let marked = cells
                .filter_map(cell::text)
                .filter(|text| text.contains([',', '.']));
            let shown =
                Marks::of(marked.filter_map(|text| Numeral::parse(text)?.shows_decimal_comma()));
            if shown == Marks::default() {
                Marks::of(self.sheet.decimal_comma)
            } else {
                shown
            }
        })
    }
}

impl Marks {
    /// From whether each of some numbers has a decimal comma.
    pub fn of(commas: impl IntoIterator<Item = bool>) -> Self {
        commas.into_iter().fold(Self::default(), |marks, comma| {
            marks.and(Self {
                point: !comma,
                comma,
            })
        })
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            point: self.point || other.point,
            comma: self.comma || other.comma,
        }
    }

    /// Whether the comma is the decimal mark. `None` where both are used.
    pub fn decimal_comma(self) -> Option<bool> {
        (!(self.point && self.comma)).then_some(self.comma)
    }
}

fn shown<'a>(sheet: &'a Sheet, merges: &Merges, row: &'a Row, column: u32) -> Option<&'a Cell> {
    match merges.around(row.number, column) {
        None => row.cell(column),
        Some(area) => sheet.cell(area.top, column).filter(|_| area.left == column),
    }
}

/// A row, read as headers.
pub fn headers_in(sheet: &Sheet, merges: &Merges, row: &Row) -> Vec<Header> {
    let from_above = sheet
        .merged
        .iter()
        .filter(|area| (area.top..=area.bottom).contains(&row.number));
    let mut columns: Vec<u32> = row
        .cells
        .iter()
        .map(|cell| cell.column)
        .chain(from_above.map(|area| area.left))
        .collect();
    columns.sort_unstable();
    columns.dedup();
    let header = |column: u32| {
        let cell = shown(sheet, merges, row, column).filter(|cell| !cell::is_void(cell))?;
        let title = match &cell.content {
            Content::Number(number) => number.to_string().into(),
            Content::Date(date) => date.date().to_string().into(),
            _ => cell::text(cell)?.into(),
        };
        Some(Header { column, title })
    };
    columns.into_iter().filter_map(header).collect()
}
