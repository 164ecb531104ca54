//! One sheet of a new workbook, with a note on each header.

use rust_xlsxwriter::{Color, Format, FormatAlign, Note, Worksheet, XlsxError};

use super::dropdowns::Dropdowns;
use super::{describe, source};
use crate::game::TableId;
use crate::new_book::{NewBook, style};
use crate::schema::{Column, Kind, Rulebook, Written};

pub const HOUSE_RULES: &str = "House Rules";

/// The colour of the header of a column that the rules do not read.
const OWN: Color = Color::RGB(0x5b_6b4e);
const WIDEST_TEXT: usize = 44;
const FORMULA_WIDTH: usize = 17;
const PROSE_WIDTH: usize = 80;

/// A sheet of a new workbook: a table with its header in the first row.
pub struct TemplateSheet {
    pub name: String,
    pub table: Option<TableId>,
    /// Each title, with its declaration unless it is the GM's own.
    pub columns: Vec<(String, Option<&'static Column>)>,
    /// As they would be typed.
    pub rows: Vec<Vec<String>>,
}

impl TemplateSheet {
    pub fn write(
        &self,
        book: &mut NewBook,
        rulebook: &Rulebook,
        lists: Option<&Dropdowns>,
    ) -> Result<(), XlsxError> {
        let sheet = book.sheet(&self.name, true)?;
        let formats: Vec<Format> = (0..self.columns.len())
            .map(|index| self.format(index))
            .collect();
        for (index, format) in formats.iter().enumerate() {
            sheet
                .set_column_width(index as u16, self.width(index) as f64)?
                .set_column_format(index as u16, format)?;
            self.write_header(sheet, index, rulebook)?;
        }
        for (row, cells) in (1..).zip(&self.rows) {
            for ((column, text), format) in (0..).zip(cells).zip(&formats) {
                source::write(sheet, row, column, text, format)?;
            }
        }
        if self.table != Some(TableId::Settings)
            && self.columns.iter().any(|(_, declared)| declared.is_some())
        {
            sheet.autofilter(0, 0, self.rows.len() as u32, self.columns.len() as u16 - 1)?;
        }
        sheet
            .set_row_height(0, 21)?
            .set_freeze_panes(1, 1)?
            .set_repeat_rows(0, 0)?
            .set_print_gridlines(true);
        lists.map_or(Ok(()), |lists| lists.add_dropdowns(sheet, self))
    }

    fn write_header(
        &self,
        sheet: &mut Worksheet,
        index: usize,
        rulebook: &Rulebook,
    ) -> Result<(), XlsxError> {
        let (title, declared) = &self.columns[index];
        let is_own = declared.is_none() && self.table != Some(TableId::Settings);
        let format = if is_own {
            style::header().set_background_color(OWN)
        } else {
            style::header()
        };
        sheet.write_string_with_format(0, index as u16, title, &format)?;
        if let Some(column) = declared {
            let text = describe::note(column, rulebook);
            let height = 40 + 17 * (text.len() as u32 / 36);
            sheet.insert_note(
                0,
                index as u16,
                &Note::new(text)
                    .add_author_prefix(false)
                    .set_width(260)
                    .set_height(height),
            )?;
        }
        Ok(())
    }

    fn format(&self, index: usize) -> Format {
        let (title, declared) = &self.columns[index];
        let is_large = |text: &str| source::number(text).is_some_and(|number| number >= 10_000.0);
        let inset = |format: Format| format.set_align(FormatAlign::Right).set_indent(1);
        match declared.map(|column| (column.kind, column.written)) {
            // In any other format, a spreadsheet takes "+1" for 1, and "-1 a turn" for a formula.
            _ if title == "Change" || title == "When" => style::body().set_num_format("@"),
            _ if title == "What it means" => style::remark(),
            _ if self.is_prose(index) => style::prose(),
            Some((Kind::Any, Written::Yes)) => style::body().set_align(FormatAlign::Left),
            _ if title == "Value" => style::body().set_align(FormatAlign::Left),
            _ if self.cells(index).any(is_large) => inset(style::number(0)),
            Some((Kind::Number(..) | Kind::Whole(..), _)) => inset(style::body()),
            _ if self.cells(index).any(|text| source::number(text).is_some()) => {
                inset(style::body())
            }
            _ if index == 0 => style::body().set_bold(),
            _ => style::body(),
        }
    }

    fn width(&self, index: usize) -> usize {
        let (title, declared) = &self.columns[index];
        let length = |text: &str| {
            if text.starts_with('=') {
                FORMULA_WIDTH
            } else {
                text.chars().count() + 4
            }
        };
        let widest = self.cells(index).map(length).max();
        let usual = match declared.map(|column| column.kind) {
            Some(Kind::Number(..) | Kind::Whole(..) | Kind::Flag) => 0,
            _ if ["Turn", "Count", "ID"].contains(&title.as_str()) => 0,
            _ if ["Rule", "When", "Options", "Reason", "Roll"].contains(&title.as_str()) => 34,
            _ => 18,
        };
        if self.is_prose(index) {
            PROSE_WIDTH
        } else {
            widest
                .unwrap_or(usual)
                .min(WIDEST_TEXT)
                .max(title.len() + 5)
        }
    }

    /// Whether a column holds whole sentences.
    fn is_prose(&self, index: usize) -> bool {
        ["What it means", "Meaning", "Result", "Post"].contains(&self.columns[index].0.as_str())
            && self.table != Some(TableId::Rolls)
    }

    fn cells(&self, index: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .filter_map(move |row| row.get(index))
            .map(String::as_str)
            .filter(|text| !text.is_empty())
    }
}
