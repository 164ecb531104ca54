//! Keeps formulas' values true: works out those that a file lacks, and those whose inputs a run changes.
//!
//! [`resolve`] finds what each formula reads, and [`graph`] which formulas a change reaches. [`translate`] rewrites
//! those for IronCalc, and [`engine`] has it work them out. [`settle`] then takes the value from every formula that
//! rests on one with none.
//!
//! So that a formula in every row does not read a long column again each time, [`tally`] answers totals and
//! [`positions`] exact lookups beforehand. They use only [`known`] cells, of which [`rounds`] makes more.

mod calls;
mod cause;
mod engine;
mod expand;
mod feed;
mod graph;
mod known;
mod live;
mod on_reading;
mod on_writing;
mod positions;
mod resolve;
mod rounds;
mod settle;
mod tally;
#[cfg(test)]
mod tests;
mod translate;

pub use cause::Tracer;
pub use live::{LiveFormulas, LiveResults};
pub use on_reading::{drop_fallbacks, fill_gaps};
pub use on_writing::refresh;

use super::outline::{Outline, Spot};
use super::{Cell, Content, Sheet};

/// A workbook's cells at one moment: as it was read, or with a turn's edits made.
#[derive(Clone, Copy)]
struct BookCells<'a> {
    sheets: &'a [&'a Sheet],
    outline: &'a Outline,
}

impl<'a> BookCells<'a> {
    fn cell(&self, spot: Spot) -> Option<&'a Cell> {
        self.sheets.get(spot.sheet)?.cell(spot.row, spot.column)
    }

    /// What a cell shows. `None` for one that holds neither a value nor a formula.
    fn content(&self, spot: Spot) -> Option<&'a Content> {
        self.cell(spot).map(|cell| &cell.content)
    }

    /// The cells that hold formulas.
    fn formulas(&self) -> impl Iterator<Item = Spot> + use<'a> {
        let sheets = self.sheets.iter().enumerate();
        sheets.flat_map(|(sheet, cells)| {
            cells.formulas().map(move |(row, cell, _)| Spot {
                sheet,
                row,
                column: cell.column,
            })
        })
    }
}
