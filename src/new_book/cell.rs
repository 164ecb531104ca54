//! What a cell of a new workbook holds.

use std::borrow::Cow;

use rust_xlsxwriter::{Format, Worksheet, XlsxError};

use crate::schema::{Decimal, Text, number};
use crate::user_text::{clipped, length};

/// What Excel allows in a cell.
pub(super) const LONGEST_TEXT: usize = 32_767;

/// What a cell holds. Text is never taken for a formula.
#[derive(Debug, Clone, Default)]
pub enum NewCell<'a> {
    #[default]
    Blank,
    Text(Cow<'a, str>),
    Number(Decimal),
}

/// Makes a row of [`NewCell`]s from values of any types.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { [$($crate::new_book::NewCell::from($value)),*] };
}
pub(crate) use cells;

impl<'a> NewCell<'a> {
    /// Text as it was typed, which is a number if it is written exactly as one.
    pub fn typed(text: impl Into<Self>) -> Self {
        let cell = text.into();
        let Self::Text(text) = &cell else { return cell };
        number::written_exactly(text).map_or(cell, Self::Number)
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

    pub(super) fn number(&self) -> Option<Decimal> {
        if let Self::Number(number) = self {
            Some(*number)
        } else {
            None
        }
    }

    /// About how many characters it shows, with a number in `places` or else in as many as it needs.
    pub(super) fn width(&self, places: Option<u32>) -> usize {
        match self {
            Self::Blank => 0,
            Self::Text(text) => length(text),
            Self::Number(number) => {
                let digits = number
                    .mantissa()
                    .unsigned_abs()
                    .checked_ilog10()
                    .map_or(1, |log| log + 1);
                let whole = digits.saturating_sub(number.scale()).max(1);
                (whole + whole / 3 + 4 + places.unwrap_or(number.scale().min(4))) as usize
            }
        }
    }
}

/// A number as a cell holds it, with no minus sign on a zero.
pub(super) fn float(number: Decimal) -> f64 {
    if number.is_zero() {
        0.0
    } else {
        number::to_float(number)
    }
}

/// The text cut to fit a cell, and without the two characters that XML cannot hold.
fn storable(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    if text.is_ascii() {
        text.into_owned()
    } else {
        text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
    }
}

impl<'a> From<&'a str> for NewCell<'a> {
    fn from(text: &'a str) -> Self {
        if text.is_empty() {
            Self::Blank
        } else {
            Self::Text(text.into())
        }
    }
}

impl From<String> for NewCell<'_> {
    fn from(text: String) -> Self {
        if text.is_empty() {
            Self::Blank
        } else {
            Self::Text(text.into())
        }
    }
}

impl From<Text> for NewCell<'_> {
    fn from(text: Text) -> Self {
        String::from(text).into()
    }
}

macro_rules! numbers_are_cells {
    ($($type:ty),*) => {$(
        impl From<$type> for NewCell<'_> {
            fn from(number: $type) -> Self {
                Self::Number(number.into())
            }
        }
    )*};
}

numbers_are_cells!(Decimal, i64, u64, u32, usize);

impl<T: Into<Self>> From<Option<T>> for NewCell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, T::into)
    }
}
