//! How a table is laid out: the widths of its columns, and the format of each cell.

use std::sync::LazyLock;

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use super::{NewCell, style};
use crate::schema::Decimal;
use crate::user_text::length;

const WIDEST_TEXT: usize = 48;
const WIDEST_PROSE: usize = 80;
pub(super) const HEADER_HEIGHT: f64 = 21.0;

/// How a column shows its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnLook {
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

/// The format of a cell of a table: its place in [`FORMATS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Header,
    NumbersHeader,
    Text,
    Prose,
    Label,
    Fraction,
    Share,
    Whole,
    TwoPlaces,
    ThreePlaces,
    FourPlaces,
    Good,
    Bad,
    Mixed,
    Void,
}

/// One for each [`Style`], in its order. No two are the same.
pub(super) static FORMATS: LazyLock<[Format; 15]> = LazyLock::new(|| {
    [
        style::header(),
        inset(style::header()),
        style::body(),
        style::prose().set_align(FormatAlign::Left),
        style::body().set_align(FormatAlign::Left),
        inset(style::body().set_num_format("#,##0.0###;[Red]-#,##0.0###")),
        inset(style::body().set_num_format("0.0%")),
        inset(style::number(0)),
        inset(style::number(2)),
        inset(style::number(3)),
        inset(style::number(4)),
        style::tinted(0x1b_5e20, 0xdf_f0d8),
        style::tinted(0x9c_0006, 0xfb_d9dc),
        style::caution(),
        style::tinted(0x4a_5058, 0xe6_e8eb),
    ]
});

/// Keeps numbers and their header clear of the next column and of the filter's button.
fn inset(format: Format) -> Format {
    format.set_align(FormatAlign::Right).set_indent(2)
}

/// The widths and formats of one table.
pub(super) struct TableLayout<'c> {
    pub columns: &'c [(&'c str, ColumnLook)],
    pub widths: Vec<usize>,
    money: Style,
}

impl<'c> TableLayout<'c> {
    /// Fits the columns to some rows. `has_more` says that others follow them.
    pub fn fit<'a, Row: AsRef<[NewCell<'a>]>>(
        columns: &'c [(&str, ColumnLook)],
        sample: &[Row],
        has_more: bool,
    ) -> Self {
        // All the money in a table has the same decimal places. The rows still to come may need two.
        let mut sums = vec![];
        for row in sample {
            let cells = row.as_ref().iter().zip(columns);
            let money = cells.filter(|(_, (_, look))| *look == ColumnLook::Money);
            sums.extend(money.filter_map(|(cell, _)| cell.number()));
        }
        let places = money_places(sums).max(if has_more { 2 } else { 0 });

        let mut widths = vec![];
        for (index, &(header, look)) in columns.iter().enumerate() {
            let places = (look == ColumnLook::Money).then_some(places);
            let cells = sample.iter().filter_map(|row| row.as_ref().get(index));
            let widest = cells.map(|cell| cell.width(places)).max().unwrap_or(0);
            // The filter's button covers the end of a header.
            widths.push(look.width_for(widest, has_more).max(length(header) + 5));
        }
        let money = match places {
            0 => Style::Whole,
            1 | 2 => Style::TwoPlaces,
            3 => Style::ThreePlaces,
            _ => Style::FourPlaces,
        };
        Self {
            columns,
            widths,
            money,
        }
    }

    pub fn is_wide(&self) -> bool {
        self.widths.iter().sum::<usize>() > 95
    }

    /// Writes the header and the rows.
    pub fn write<'a, Row: AsRef<[NewCell<'a>]>>(
        &self,
        sheet: &mut Worksheet,
        rows: &[Row],
    ) -> Result<(), XlsxError> {
        sheet.set_row_height(0, HEADER_HEIGHT)?;
        for ((&(header, look), &width), column) in self.columns.iter().zip(&self.widths).zip(0..) {
            sheet.set_column_width(column, width as f64)?;
            sheet.set_column_format(column, self.column_style(look).format())?;
            NewCell::from(header).write(sheet, 0, column, Some(look.header_style().format()))?;
        }
        for (cells, row) in rows.iter().map(Row::as_ref).zip(1..) {
            if let Some(height) = self.height_of(cells) {
                sheet.set_row_height(row, height)?;
            }
            for ((cell, &(_, look)), column) in cells.iter().zip(self.columns).zip(0..) {
                // Most cells take their column's format, which costs nothing to look up.
                cell.write(sheet, row, column, look.own_style(cell).map(Style::format))?;
            }
        }
        Ok(())
    }

    pub fn column_style(&self, look: ColumnLook) -> Style {
        match look {
            ColumnLook::Text | ColumnLook::Verdict => Style::Text,
            ColumnLook::Prose => Style::Prose,
            ColumnLook::Label => Style::Label,
            ColumnLook::Number => Style::Whole,
            ColumnLook::Money => self.money,
            ColumnLook::Share => Style::Share,
        }
    }

    /// The height of a row whose text wraps. Not every spreadsheet works it out when it opens a file.
    pub fn height_of(&self, cells: &[NewCell]) -> Option<f64> {
        let mut lines = 1;
        for ((cell, (_, look)), &width) in cells.iter().zip(self.columns).zip(&self.widths) {
            if let (NewCell::Text(text), ColumnLook::Prose) = (cell, look) {
                lines = style::lines_of(text, width).max(lines);
            }
        }
        (lines > 1).then(|| style::height_of(lines))
    }
}

/// Sets up the filter, the frozen header and the printing, for a table of so many columns and rows.
pub(super) fn frame(sheet: &mut Worksheet, columns: usize, rows: u32) -> Result<(), XlsxError> {
    sheet.autofilter(0, 0, rows, columns.saturating_sub(1) as u16)?;
    sheet
        .set_freeze_panes(1, 0)?
        .set_repeat_rows(0, 0)?
        .set_print_gridlines(true);
    Ok(())
}

impl ColumnLook {
    /// The width of a column whose `widest` cell so far is known, with more to spare if others follow.
    fn width_for(self, widest: usize, has_more: bool) -> usize {
        let most = if self == Self::Prose {
            WIDEST_PROSE
        } else {
            WIDEST_TEXT
        };
        let spare = match (has_more, self) {
            (false, _) => 2,
            (true, Self::Prose) => 24,
            (true, _) => 4,
        };
        (widest + widest / 10 + spare).min(most)
    }

    pub(super) fn header_style(self) -> Style {
        if matches!(self, Self::Number | Self::Money | Self::Share) {
            Style::NumbersHeader
        } else {
            Style::Header
        }
    }

    /// A cell's style, if it is not its column's.
    pub(super) fn own_style(self, cell: &NewCell) -> Option<Style> {
        match (cell, self) {
            (NewCell::Text(word), Self::Verdict) => match word.as_ref() {
                "won" | "done" => Some(Style::Good),
                "lost" | "rejected" | "error" => Some(Style::Bad),
                "draw" | "partial" | "warning" => Some(Style::Mixed),
                "lapsed" => Some(Style::Void),
                _ => None,
            },
            (NewCell::Number(number), Self::Number) if !number.is_integer() => {
                Some(Style::Fraction)
            }
            _ => None,
        }
    }
}

impl Style {
    fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }
}

/// The decimal places in which a set of sums reads best: none, or from two to four.
pub fn money_places(sums: impl IntoIterator<Item = Decimal>) -> u32 {
    match sums.into_iter().map(|sum| sum.normalize().scale()).max() {
        None | Some(0) => 0,
        Some(places) => places.clamp(2, 4),
    }
}
