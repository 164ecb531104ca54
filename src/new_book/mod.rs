//! Makes new workbooks that all look alike: the reports, the order forms, the blank games and the odds.

mod cell;
mod long;
mod shared;
pub mod style;
mod table;

pub use cell::NewCell;
pub(crate) use cell::cells;
use long::{CopiedSheet, LongSheet};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, Worksheet, XlsxError};
pub use shared::SharedTable;
pub use table::{ColumnLook, money_places};
use table::{FORMATS, TableLayout, frame};

use crate::user_text::{clipped, one_line};
use crate::workbook::package::COMPRESSION;

/// What Excel allows under a header.
const MOST_ROWS: usize = 1_048_575;
/// The rows that columns are fitted to.
const SAMPLE: usize = 2_000;
/// A table of more rows is a [`LongSheet`].
const SHORT: usize = 200;

/// A workbook being made. The same content gives the same bytes.
pub struct NewBook {
    workbook: Workbook,
    long_sheets: Vec<LongSheet>,
    copies: Vec<CopiedSheet>,
    title: String,
    most_rows: usize,
}

impl NewBook {
    /// `title` heads every printed page.
    pub fn new(title: &str) -> Result<Self, XlsxError> {
        let mut workbook = Workbook::new();
        let properties = DocProperties::new().set_title(clipped(&one_line(title), 250));
        workbook.set_properties(
            &properties.set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        workbook.set_zip_compression_level(COMPRESSION);
        // This gives each format the number by which a long sheet knows it.
        FORMATS
            .iter()
            .for_each(|format| workbook.register_format(format));
        Ok(Self {
            workbook,
            long_sheets: vec![],
            copies: vec![],
            title: title.into(),
            most_rows: MOST_ROWS,
        })
    }

    /// Adds an empty sheet that is set up to print.
    pub fn sheet(&mut self, name: &str, is_wide: bool) -> Result<&mut Worksheet, XlsxError> {
        let sheet = self.workbook.add_worksheet().set_name(name)?;
        style::set_up_page(sheet, &self.title, is_wide);
        Ok(sheet)
    }

    /// Adds a sheet with its header in row 1. Rows that it cannot hold go on in `NAME 2`, and so on.
    pub fn table<'a, Row: AsRef<[NewCell<'a>]>>(
        &mut self,
        name: &str,
        columns: &[(&str, ColumnLook)],
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<(), XlsxError> {
        let mut rows = rows.into_iter().peekable();
        let sample: Vec<Row> = rows.by_ref().take(SAMPLE).collect();
        let layout = TableLayout::fit(columns, &sample, rows.peek().is_some());
        if sample.len() <= SHORT {
            let sheet = self.sheet(name, layout.is_wide())?;
            return layout
                .write(sheet, &sample)
                .and_then(|()| frame(sheet, columns.len(), sample.len() as u32));
        }
        let mut rows = sample.into_iter().chain(rows).peekable();
        for part in 1.. {
            let index = self.workbook.worksheets().len();
            let long = LongSheet::new(index, &layout, rows.by_ref().take(self.most_rows))?;
            let name = if part == 1 {
                name.to_owned()
            } else {
                format!("{name} {part}")
            };
            frame(
                self.sheet(&name, layout.is_wide())?,
                columns.len(),
                long.rows,
            )?;
            self.long_sheets.push(long);
            if rows.peek().is_none() {
                break;
            }
        }
        Ok(())
    }

    pub fn hide(&mut self, name: &str) -> Result<(), XlsxError> {
        self.workbook.worksheet_from_name(name)?.set_hidden(true);
        Ok(())
    }

    /// The xlsx file.
    pub fn finish(mut self) -> Result<Vec<u8>, XlsxError> {
        long::put_in(
            self.workbook.save_to_buffer()?,
            self.long_sheets,
            &self.copies,
        )
        .map_err(|problem| XlsxError::CustomError(problem.message))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use calamine::{Data, Reader, Xlsx};

    use super::*;
    use crate::new_book::cell::LONGEST_TEXT;
    use crate::new_book::cells;
    use crate::schema::Decimal;
    use crate::user_text::length;

    fn read(book: NewBook) -> Xlsx<Cursor<Vec<u8>>> {
        Xlsx::new(Cursor::new(book.finish().unwrap())).unwrap()
    }

    #[test]
    fn rows_that_a_sheet_cannot_hold_go_on_in_the_next() {
        let mut book = NewBook {
            most_rows: 2_500,
            ..NewBook::new("Turn 1").unwrap()
        };
        book.table(
            "Dice",
            &[("Result", ColumnLook::Number)],
            (1..=5_001_i64).map(|n| cells![n]),
        )
        .unwrap();
        let mut book = read(book);
        assert_eq!(book.sheet_names(), ["Dice", "Dice 2", "Dice 3"]);
        let last: Vec<Data> = book
            .worksheet_range("Dice 3")
            .unwrap()
            .rows()
            .map(|row| row[0].clone())
            .collect();
        assert_eq!(last, [Data::String("Result".into()), Data::Float(5_001.0)]);
    }

    #[test]
    fn a_long_table_holds_and_looks_what_a_short_one_does() {
        let looks = [
            ColumnLook::Text,
            ColumnLook::Prose,
            ColumnLook::Verdict,
            ColumnLook::Label,
            ColumnLook::Number,
            ColumnLook::Money,
            ColumnLook::Share,
        ];
        let texts = [
            "=1+1",
            " <b>&\"x\" ",
            "two\nlines",
            "bell\u{7} _x0041_",
            "Łódź",
            "won",
            "lapsed",
            "",
        ];
        let row = |n: usize| {
            let text = texts[n % texts.len()];
            let number = Decimal::new(n as i64 * 125 - 500, 3);
            cells![text, text, text, n, number, number, number]
        };
        let write = |rows: usize| {
            let mut book = NewBook::new("Turn 1").unwrap();
            book.table(
                "Table",
                &looks.map(|look| ("A header that is wide", look)),
                (0..rows).map(row),
            )
            .unwrap();
            book.finish().unwrap()
        };
        let cells = |bytes: &[u8]| {
            let mut book = Xlsx::new(Cursor::new(bytes)).unwrap();
            let mut reader = book.worksheet_cells_reader("Table").unwrap();
            let cells = std::iter::from_fn(|| reader.next_cell_with_style_id().unwrap());
            let cells = cells.map(|(cell, style)| {
                (
                    cell.get_position(),
                    Data::from(cell.get_value().clone()),
                    style,
                )
            });
            cells
                .filter(|cell| cell.0.0 <= SHORT as u32)
                .collect::<Vec<_>>()
        };
        let outside_rows = |bytes: &[u8]| {
            let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
            let xml =
                std::io::read_to_string(zip.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
            let head = xml.find("<sheetFormatPr").unwrap();
            let tail = xml.find("</sheetData>").unwrap();
            [&xml[head..xml.find("<sheetData>").unwrap()], &xml[tail..]].concat()
        };
        let short = write(SHORT);
        let long = write(SHORT + 1);
        assert_eq!(cells(&short), cells(&long));
        assert_eq!(
            outside_rows(&short).replace("G201", "G202"),
            outside_rows(&long)
        );
    }

    #[test]
    fn a_shared_table_is_the_same_as_a_workbooks_own() {
        for count in [SHORT, SHORT + 1] {
            let columns = [("Count", ColumnLook::Number)];
            let rows = || (0..count).map(|n| cells![n]);
            let shared = SharedTable::default();
            let [own, first, second] = [false, true, true].map(|is_shared| {
                let mut book = NewBook::new("Turn 1").unwrap();
                book.sheet("Summary", false).unwrap();
                if is_shared {
                    book.shared_table(&shared, "Map", &columns, rows).unwrap();
                } else {
                    book.table("Map", &columns, rows()).unwrap();
                }
                let mut zip = zip::ZipArchive::new(Cursor::new(book.finish().unwrap())).unwrap();
                let parts = (0..zip.len())
                    .map(|index| std::io::read_to_string(zip.by_index(index).unwrap()).unwrap());
                parts.collect::<Vec<_>>()
            });
            assert_eq!([&first, &second], [&own, &own]);
        }
    }

    #[test]
    fn text_that_is_too_long_is_cut_short() {
        let long = "𝔸&".repeat(40_000);
        let mut book = NewBook::new(&long).unwrap();
        book.table(
            "News",
            &[("Text", ColumnLook::Prose)],
            [cells![long.as_str()]],
        )
        .unwrap();
        let text = read(book).worksheet_range("News").unwrap()[(1, 0)].to_string();
        assert!(text.ends_with("&…") && length(&text) == LONGEST_TEXT);
    }
}
