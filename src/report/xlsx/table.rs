//! A new workbook, and tables in it that look the work of a careful GM.

use std::borrow::Cow;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::style;
use crate::report::text::{clipped, length, one_line};
use crate::schema::{Decimal, Text, number};

/// What Excel allows under a header, and in a cell.
const MOST_ROWS: usize = 1_048_575;
const LONGEST_TEXT: usize = 32_767;
/// The rows that columns are fitted to. A longer table is not kept in memory.
const SAMPLE: usize = 2_000;
const WIDEST_TEXT: usize = 48;
const WIDEST_PROSE: usize = 80;

/// A workbook being made. The same content gives the same bytes.
pub struct NewBook {
    workbook: Workbook,
    title: String,
    most_rows: usize,
}

/// What a cell holds. Text is never taken for a formula.
#[derive(Debug, Clone, Default)]
pub enum Cell<'a> {
    #[default]
    Blank,
    Text(Cow<'a, str>),
    Number(Decimal),
}

/// How a column shows its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Text,
    /// Text that wraps.
    Prose,
    /// A word such as `won` or `rejected`, in its colour.
    Verdict,
    /// A number that names something, such as a row, and so has no separators.
    Label,
    /// Numbers, each with the decimal places that it needs.
    Number,
    /// Numbers that all have the same decimal places.
    Money,
    /// Shares from 0 to 1, as percentages.
    Share,
}

/// Makes a row of [`Cell`]s from values of any types.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { [$($crate::report::xlsx::Cell::from($value)),*] };
}
pub(crate) use cells;

impl NewBook {
    /// `title` heads every printed page.
    pub fn new(title: &str) -> Result<Self, XlsxError> {
        let mut workbook = Workbook::new();
        let properties = DocProperties::new().set_title(clipped(&one_line(title), 250));
        workbook.set_properties(&properties.set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
        workbook.set_zip_compression_level(2);
        Ok(Self { workbook, title: title.into(), most_rows: MOST_ROWS })
    }

    /// Adds an empty sheet that is set up to print.
    pub fn sheet(&mut self, name: &str, is_wide: bool) -> Result<&mut Worksheet, XlsxError> {
        let sheet = self.workbook.add_worksheet().set_name(name)?;
        style::set_up_page(sheet, &self.title, is_wide);
        Ok(sheet)
    }

    /// Adds a sheet with its header in row 1. Rows that it cannot hold go on in `NAME 2`, and so on.
    pub fn table<'a, Row: AsRef<[Cell<'a>]>>(
        &mut self,
        name: &str,
        columns: &[(&str, Look)],
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<(), XlsxError> {
        let mut rows = rows.into_iter().peekable();
        let sample: Vec<Row> = rows.by_ref().take(SAMPLE).collect();
        let is_long = rows.peek().is_some();
        let layout = Layout::fit(columns, &sample, is_long);
        let mut rows = sample.into_iter().chain(rows).peekable();
        for part in 1.. {
            // With no room for a temporary file, memory will have to do.
            let on_disk = is_long.then(|| self.workbook.new_worksheet_with_constant_memory().ok());
            let mut sheet = on_disk.flatten().unwrap_or_default();
            sheet.set_name(if part == 1 { name.to_owned() } else { format!("{name} {part}") })?;
            style::set_up_page(&mut sheet, &self.title, layout.widths.iter().sum::<usize>() > 95);
            layout.write(&mut sheet, rows.by_ref().take(self.most_rows))?;
            self.workbook.push_worksheet(sheet);
            if rows.peek().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The xlsx file.
    pub fn finish(mut self) -> Result<Vec<u8>, XlsxError> {
        self.workbook.save_to_buffer()
    }
}

/// The widths and formats of one table.
struct Layout<'c> {
    columns: &'c [(&'c str, Look)],
    widths: Vec<usize>,
    money: Format,
    fraction: Format,
}

impl<'c> Layout<'c> {
    fn fit<'a, Row: AsRef<[Cell<'a>]>>(columns: &'c [(&str, Look)], sample: &[Row], is_long: bool) -> Self {
        let column = |index: usize| sample.iter().filter_map(move |row| row.as_ref().get(index));
        let money = (0..columns.len()).filter(|&index| columns[index].1 == Look::Money).flat_map(column);
        let places = money_places(money.filter_map(Cell::number)).max(if is_long { 2 } else { 0 });
        let width = |(index, &(header, look)): (usize, &(&str, Look))| {
            let places = if look == Look::Money { Some(places) } else { None };
            let widest = column(index).map(|cell| cell.width(places)).max().unwrap_or_default();
            let most = if look == Look::Prose { WIDEST_PROSE } else { WIDEST_TEXT };
            let spare = match (is_long, look) {
                (false, _) => 2,
                (true, Look::Prose) => 24,
                (true, _) => 4,
            };
            // The filter's button covers the end of a header.
            (widest + widest / 10 + spare).min(most).max(length(header) + 5)
        };
        Self {
            columns,
            widths: columns.iter().enumerate().map(width).collect(),
            money: inset(style::number(places)),
            fraction: inset(style::body().set_num_format("#,##0.0###;[Red]-#,##0.0###")),
        }
    }

    fn write<'a, Row: AsRef<[Cell<'a>]>>(
        &self,
        sheet: &mut Worksheet,
        rows: impl Iterator<Item = Row>,
    ) -> Result<(), XlsxError> {
        self.write_header(sheet)?;
        let mut last_row = 0;
        for cells in rows {
            last_row += 1;
            let lines = self.lines_in(cells.as_ref());
            if lines > 1 {
                sheet.set_row_height(last_row, style::height_of(lines))?;
            }
            for ((cell, &(_, look)), column) in cells.as_ref().iter().zip(self.columns).zip(0..) {
                // Most cells take their column's format, which costs nothing to look up.
                match (cell, look) {
                    (Cell::Text(word), Look::Verdict) => {
                        cell.write(sheet, last_row, column, style::verdict(word).as_ref())
                    }
                    (Cell::Number(number), Look::Number) if !number.is_integer() => {
                        cell.write(sheet, last_row, column, Some(&self.fraction))
                    }
                    _ => cell.write(sheet, last_row, column, None),
                }?;
            }
        }
        sheet.autofilter(0, 0, last_row, self.columns.len().saturating_sub(1) as u16)?;
        sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?.set_print_gridlines(true);
        Ok(())
    }

    /// Not every spreadsheet fits a row to its wrapped text when it opens a file.
    fn lines_in(&self, cells: &[Cell]) -> usize {
        let lines = |((cell, (_, look)), &width): ((&Cell, &(&str, Look)), &usize)| match (cell, look) {
            (Cell::Text(text), Look::Prose) => style::lines_of(text, width),
            _ => 1,
        };
        cells.iter().zip(self.columns).zip(&self.widths).map(lines).max().unwrap_or(1)
    }

    fn write_header(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        sheet.set_row_height(0, 21)?;
        for ((&(header, look), &width), column) in self.columns.iter().zip(&self.widths).zip(0..) {
            let format = match look {
                Look::Text | Look::Verdict => style::body(),
                Look::Prose => style::prose().set_align(FormatAlign::Left),
                Look::Label => style::body().set_align(FormatAlign::Left),
                Look::Number => inset(style::number(0)),
                Look::Money => self.money.clone(),
                Look::Share => inset(style::body().set_num_format("0.0%")),
            };
            sheet.set_column_width(column, width as f64)?.set_column_format(column, &format)?;
            let is_number = matches!(look, Look::Number | Look::Money | Look::Share);
            let format = if is_number { inset(style::header()) } else { style::header() };
            Cell::from(header).write(sheet, 0, column, Some(&format))?;
        }
        Ok(())
    }
}

/// Keeps numbers and their header clear of the next column and of the filter's button.
fn inset(format: Format) -> Format {
    format.set_align(FormatAlign::Right).set_indent(2)
}

/// The decimal places in which a set of sums reads best: none, or from two to four.
pub fn money_places(sums: impl IntoIterator<Item = Decimal>) -> u32 {
    match sums.into_iter().map(|sum| sum.normalize().scale()).max() {
        None | Some(0) => 0,
        Some(places) => places.clamp(2, 4),
    }
}

impl<'a> Cell<'a> {
    /// Text as it was typed, which is a number if it is written exactly as one.
    pub fn typed(text: impl Into<Self>) -> Self {
        let cell = text.into();
        let Self::Text(text) = &cell else { return cell };
        let is_exact = |number: &Decimal| text.len() <= 15 && number.normalize().to_string() == *text;
        text.parse().ok().filter(is_exact).map_or(cell, Self::Number)
    }

    /// Writes the cell, cut short if it is more than Excel can hold.
    pub fn write(
        &self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        format: Option<&Format>,
    ) -> Result<(), XlsxError> {
        match (self, format) {
            (Self::Blank, None) => return Ok(()),
            (Self::Blank, Some(format)) => sheet.write_blank(row, column, format),
            (Self::Text(text), None) => sheet.write_string(row, column, storable(text)),
            (Self::Text(text), Some(format)) => {
                sheet.write_string_with_format(row, column, storable(text), format)
            }
            (Self::Number(number), None) => sheet.write_number(row, column, float(*number)),
            (Self::Number(number), Some(format)) => {
                sheet.write_number_with_format(row, column, float(*number), format)
            }
        }
        .map(drop)
    }

    fn number(&self) -> Option<Decimal> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// About how many characters it shows, with a number in `places` or else in as many as it needs.
    fn width(&self, places: Option<u32>) -> usize {
        match self {
            Self::Blank => 0,
            Self::Text(text) => length(text),
            Self::Number(number) => {
                let digits = number.mantissa().unsigned_abs().checked_ilog10().map_or(1, |log| log + 1);
                let whole = digits.saturating_sub(number.scale()).max(1);
                (whole + whole / 3 + 4 + places.unwrap_or(number.scale().min(4))) as usize
            }
        }
    }
}

fn float(number: Decimal) -> f64 {
    if number.is_zero() { 0.0 } else { number::to_float(number) }
}

/// XML has no way to hold these two characters.
fn storable(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    if text.is_ascii() { text.into_owned() } else { text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        if text.is_empty() { Self::Blank } else { Self::Text(text.into()) }
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Blank } else { Self::Text(text.into()) }
    }
}

impl From<Text> for Cell<'_> {
    fn from(text: Text) -> Self {
        String::from(text).into()
    }
}

macro_rules! numbers_are_cells {
    ($($type:ty),*) => {$(
        impl From<$type> for Cell<'_> {
            fn from(number: $type) -> Self {
                Self::Number(number.into())
            }
        }
    )*};
}

numbers_are_cells!(Decimal, i64, u64, u32, usize);

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, T::into)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use calamine::{Data, Reader, Xlsx};

    use super::*;

    fn read(book: NewBook) -> Xlsx<Cursor<Vec<u8>>> {
        Xlsx::new(Cursor::new(book.finish().unwrap())).unwrap()
    }

    #[test]
    fn rows_that_a_sheet_cannot_hold_go_on_in_the_next() {
        let mut book = NewBook { most_rows: 2_500, ..NewBook::new("Turn 1").unwrap() };
        book.table("Dice", &[("Result", Look::Number)], (1..=5_001_i64).map(|n| cells![n])).unwrap();
        let mut book = read(book);
        assert_eq!(book.sheet_names(), ["Dice", "Dice 2", "Dice 3"]);
        let last: Vec<Data> =
            book.worksheet_range("Dice 3").unwrap().rows().map(|row| row[0].clone()).collect();
        assert_eq!(last, [Data::String("Result".into()), Data::Float(5_001.0)]);
    }

    #[test]
    fn text_that_is_too_long_is_cut_short() {
        let long = "𝔸&".repeat(40_000);
        let mut book = NewBook::new(&long).unwrap();
        book.table("News", &[("Text", Look::Prose)], [cells![long.as_str()]]).unwrap();
        let text = read(book).worksheet_range("News").unwrap()[(1, 0)].to_string();
        assert!(text.ends_with("&…") && length(&text) == LONGEST_TEXT);
    }
}
