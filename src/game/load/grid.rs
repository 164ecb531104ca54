//! A table as it stands on a sheet: its header row, and the rows under it.

use std::cell::OnceCell;

use super::cell;
use crate::game::Value;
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
    marks: OnceCell<DecimalMarks>,
}

/// A filled cell of a header row.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    pub column: u32,
    pub title: Text,
}

/// Which decimal marks the numbers that were typed as text show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DecimalMarks {
    pub point: bool,
    pub comma: bool,
}

impl<'a> Grid<'a> {
    /// The table under the row whose headers score highest. `None` if no row scores at all.
    pub fn find(sheet: &'a Sheet, score: impl Fn(&[Header]) -> usize) -> Option<Self> {
        let merges = Merges::of(sheet);
        // Of rows that score the same, the one with more headers wins, and then the first.
        let mut best: Option<((usize, usize), u32)> = None;
        for row in sheet.rows.iter().take(TITLE_ROWS) {
            let headers = headers_in(sheet, &merges, row);
            let rank = (score(&headers), headers.len());
            if best.is_none_or(|(best_rank, _)| rank > best_rank) {
                best = Some((rank, row.number));
            }
        }
        let ((score, _), row) = best?;
        (score > 0).then(|| Self::under(sheet, row))
    }

    /// The table of a sheet whose headers are not known: under the first row of words that spans it.
    pub fn guess(sheet: &'a Sheet) -> Option<Self> {
        let top = &sheet.rows[..sheet.rows.len().min(TITLE_ROWS)];
        let widest = top.iter().map(filled_count).max()?;
        let spanning: Vec<&Row> = top
            .iter()
            .filter(|row| filled_count(row) * 2 > widest)
            .take(2)
            .collect();
        let of_words = spanning
            .iter()
            .find(|row| word_count(row) * 3 > filled_count(row) * 2);
        let header = of_words.or(spanning.first())?;
        Some(Self::under(sheet, header.number))
    }

    /// The table whose headers are in this row, counting from 0.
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

    /// The same cell as it was typed.
    pub fn typed(&self, row: &'a Row, column: u32) -> Value {
        self.cell(row, column).map_or(Value::Blank, cell::typed)
    }

    /// The columns whose headers pass a test.
    pub fn columns_titled(&self, test: impl Fn(&str) -> bool) -> Vec<u32> {
        let headers = self.headers.iter().filter(|header| test(&header.title));
        headers.map(|header| header.column).collect()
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
    pub fn marks(&self) -> DecimalMarks {
        *self.marks.get_or_init(|| {
            let cells = self
                .rows
                .iter()
                .flat_map(|row| self.numeric.iter().filter_map(|&column| row.cell(column)));
            let marked = cells
                .filter_map(cell::text)
                .filter(|text| text.contains([',', '.']));
            let shown = DecimalMarks::of(
                marked.filter_map(|text| Numeral::parse(text)?.shows_decimal_comma()),
            );
            if shown == DecimalMarks::default() {
                DecimalMarks::of(self.sheet.decimal_comma)
            } else {
                shown
            }
        })
    }
}

impl DecimalMarks {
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

fn filled_count(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell::is_void(cell)).count()
}

/// How many cells of a row hold text that is no number.
fn word_count(row: &Row) -> usize {
    let texts = row.cells.iter().filter_map(cell::text);
    texts.filter(|text| Numeral::parse(text).is_none()).count()
}

/// The cell that shows in a column. A merged cell shows in each of its rows, but only in its first column.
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
    let mut headers = vec![];
    for column in columns {
        let title = shown(sheet, merges, row, column).and_then(title_in);
        headers.extend(title.map(|title| Header { column, title }));
    }
    headers
}

fn title_in(cell: &Cell) -> Option<Text> {
    match &cell.content {
        _ if cell::is_void(cell) => None,
        Content::Number(number) => Some(number.to_string().into()),
        Content::Date(date) => Some(date.date().to_string().into()),
        _ => cell::text(cell).map(Text::from),
    }
}
