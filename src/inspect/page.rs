//! Plain text for a terminal: headings, indented lines, and tables whose columns line up.

use std::fmt::{self, Display};

use crate::user_text::one_line;

/// A longer cell pushes the rest of its row along, and does not widen its column.
const WIDEST_COLUMN: usize = 44;

/// Text being written. Whatever a user typed stays on the line that it is put on.
pub struct Page<'a, 'f>(pub &'a mut fmt::Formatter<'f>);

/// The side of its column that a cell keeps to.
#[derive(Debug, Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

impl Page<'_, '_> {
    /// A line that is indented by `depth` steps.
    pub fn line(&mut self, depth: usize, text: impl Display) -> fmt::Result {
        writeln!(
            self.0,
            "{}{}",
            "  ".repeat(depth),
            one_line(&text.to_string()).trim_end()
        )
    }

    /// As [`Page::line`], after a blank one.
    pub fn heading(&mut self, depth: usize, text: impl Display) -> fmt::Result {
        writeln!(self.0)?;
        self.line(depth, text)
    }

    /// Rows of cells. A column with nothing in it takes no room.
    pub fn table<const N: usize>(
        &mut self,
        depth: usize,
        aligns: [Align; N],
        rows: &[[String; N]],
    ) -> fmt::Result {
        let widths: [usize; N] = std::array::from_fn(|column| {
            let widest = rows.iter().map(|row| row[column].chars().count()).max();
            widest.unwrap_or_default().min(WIDEST_COLUMN)
        });
        rows.iter().try_for_each(|row| {
            let cells = row
                .iter()
                .zip(aligns)
                .zip(widths)
                .filter(|&(_, width)| width > 0);
            let cells = cells.map(|((cell, align), width)| match align {
                Align::Left => format!("{cell:width$}"),
                Align::Right => format!("{cell:>width$}"),
            });
            self.line(depth, cells.collect::<Vec<_>>().join("  "))
        })
    }
}

/// A share from 0 to 1 as a percentage, which is 0% or 100% only if it is exactly that.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent <= 0.0 || percent >= 100.0 => format!("{percent:.0}%"),
        percent if percent < 0.05 => "under 0.1%".into(),
        percent if percent >= 99.95 => "over 99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}
