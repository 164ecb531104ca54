//! The values of the cells that live formulas read and fill, side by side in one list.

use foldhash::HashMap;

use crate::workbook::outline::Spot;
use crate::workbook::recalc::BookCells;
use crate::workbook::{Area, Content};

/// How many cells all the ranges together may have. Formulas with any more are left to the engine.
const MOST_CELLS: u64 = 1_000_000;

/// The list while it is being made. The cells that change come first.
pub struct CellValues<'a> {
    grid: BookCells<'a>,
    /// A date or a percentage is held as its number.
    pub values: Vec<Content>,
    pub places: HashMap<Spot, usize>,
    pub changing: Vec<Spot>,
    /// What is left of [`MOST_CELLS`].
    room: u64,
}

/// A range, as places in the list.
pub struct CellTable {
    /// Row by row, down to the sheet's last.
    pub places: Vec<usize>,
    /// Its height and width.
    pub size: (usize, usize),
}

impl<'a> CellValues<'a> {
    pub fn new(grid: BookCells<'a>, changing: Vec<Spot>) -> Self {
        Self {
            grid,
            values: vec![Content::Blank; changing.len()],
            places: changing.iter().copied().zip(0..).collect(),
            changing,
            room: MOST_CELLS,
        }
    }

    pub fn changes(&self, place: usize) -> bool {
        place < self.changing.len()
    }

    /// The place of a cell, which is added with its stored value if it is new.
    pub fn place_of(&mut self, spot: Spot) -> usize {
        *self.places.entry(spot).or_insert_with(|| {
            let stored = self.grid.content(spot).cloned().unwrap_or_default();
            self.values.push(match stored {
                Content::Percent(_) | Content::Date(_) => {
                    let number = self.grid.outline.epoch.number(&stored);
                    number.map_or(Content::Stale, Content::Number)
                }
                _ => stored,
            });
            self.values.len() - 1
        })
    }

    /// An area's cells, unless they are too many.
    pub fn table(&mut self, sheet: usize, area: Area) -> Option<CellTable> {
        let stored = self.grid.sheets[sheet].rows.last().map(|row| row.number);
        let changing = self
            .changing_in(sheet, area)
            .map(|place| self.changing[place].row);
        let last_row = changing.chain(stored).max().unwrap_or(0);
        let filled = Area {
            bottom: last_row.clamp(area.top, area.bottom),
            ..area
        };
        self.room = self.room.checked_sub(filled.size())?;
        let spots = filled
            .cells()
            .map(|(row, column)| Spot { sheet, row, column });
        Some(CellTable {
            places: spots.map(|spot| self.place_of(spot)).collect(),
            size: (area.height() as usize, area.width() as usize),
        })
    }

    /// The places of those of an area's cells that change.
    pub fn changing_in(&self, sheet: usize, area: Area) -> impl Iterator<Item = usize> {
        (0..self.changing.len()).filter(move |&place| {
            let spot = self.changing[place];
            spot.sheet == sheet && area.contains(spot.row, spot.column)
        })
    }
}

impl CellTable {
    pub fn is_line(&self) -> bool {
        self.size.0 == 1 || self.size.1 == 1
    }

    /// The values of its first row, or else of its first column.
    pub fn first_line<'v>(
        &'v self,
        is_row: bool,
        values: &'v [Content],
    ) -> impl Iterator<Item = &'v Content> {
        let (_, width) = self.size;
        let (step, length) = if is_row {
            (1, width)
        } else {
            (width, usize::MAX)
        };
        self.places
            .iter()
            .step_by(step)
            .take(length)
            .map(|&place| &values[place])
    }

    /// The value in one of its cells, unless that is blank.
    pub fn filled(&self, row: usize, column: usize, values: &[Content]) -> Option<Content> {
        let (_, width) = self.size;
        let place = self
            .places
            .get(row * width + column)
            .filter(|_| column < width)?;
        Some(values[*place].clone()).filter(|value| *value != Content::Blank)
    }
}
