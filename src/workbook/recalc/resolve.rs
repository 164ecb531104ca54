//! What a formula reads, and the form in which the engine can work it out.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Grid;
use super::calls::{Call, Piece, bare, walk};
use super::expand::Expander;
use super::translate::is_vouched_for;
use crate::workbook::Area;
use crate::workbook::change::Moves;
use crate::workbook::dates::Epoch;
use crate::workbook::formula::{Token, tokens};
use crate::workbook::google::{self, GoogleFormula};
use crate::workbook::guard::LONGEST_FORMULA;
use crate::workbook::outline::{Array, Spot};
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};

/// Their values come from the clock, the dice or the machine, so the stored ones stay.
const VOLATILE: &[&str] = &["NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "INFO"];
/// They tell where cells are.
const POSITIONAL: &[&str] = &["ROW", "CELL", "INDIRECT", "OFFSET", "FORMULATEXT"];
/// Excel works out their arguments as arrays, even in an ordinary formula.
const ON_ARRAYS: &[&str] = &["SUMPRODUCT", "LOOKUP", "FILTER", "SORT", "UNIQUE", "LET"];
/// The engine counts their days from 1900, whatever the workbook does.
const CALENDAR: &[&str] = &[
    "DATE", "DAY", "EDATE", "EOMONTH", "MONTH", "TEXT", "WEEKDAY", "YEAR",
];
/// A range of this many rows means "to the end of the sheet".
pub const OPEN_HEIGHT: u32 = 65_000;
/// A range of this many columns means the same.
pub const OPEN_WIDTH: u32 = 16_380;
const EVERY_CELL: Area = Area {
    top: 0,
    left: 0,
    bottom: LAST_ROW,
    right: LAST_COLUMN,
};

/// A formula, ready to be worked out.
#[derive(Debug, Clone)]
pub struct Formula {
    pub spot: Spot,
    pub array: Option<Array>,
    /// In plain references. `None` if it cannot be worked out here.
    pub text: Option<String>,
    /// The sheets and areas that it reads.
    pub inputs: Vec<(usize, Area)>,
    /// About how many cells it reads.
    pub cost: u64,
    /// A row and a column from which on its whole columns and rows hold nothing.
    pub end: (u32, u32),
    /// Whether it also reads cells that its text does not name.
    pub roams: bool,
    pub is_volatile: bool,
    pub is_positional: bool,
}

impl Formula {
    /// The cells that it fills.
    pub fn cells(&self) -> impl Iterator<Item = Spot> + use<> {
        let spot = self.spot;
        let area = self
            .array
            .map_or(Area::cell(spot.row, spot.column), |array| array.area);
        area.cells().map(move |(row, column)| Spot {
            row,
            column,
            ..spot
        })
    }

    /// Whether added rows can have changed its value by themselves, now that it reads as `new`.
    pub fn is_reshaped_as(&self, new: &Self, moves: &Moves) -> bool {
        let is_split = |sheet: usize, area: Area| {
            moves.sheets[sheet]
                .inserts
                .iter()
                .any(|it| area.top < it.0 && it.0 <= area.bottom)
        };
        let mut inputs = self.inputs.iter().zip(&new.inputs);
        !self.is_volatile
            && (inputs.any(|(old, new)| old.1.size() != new.1.size() || is_split(old.0, old.1))
                || self.cells().count() != new.cells().count()
                || (self.is_positional && (self.spot != new.spot || self.inputs != new.inputs)))
    }
}

/// Makes the formulas of a workbook ready.
pub struct Resolver<'a> {
    grid: Grid<'a>,
    expander: Expander<'a>,
    members: HashMap<Spot, Spot>,
    /// For each of Google's placeholders, the formulas that may fill it.
    fillers: HashMap<Spot, Vec<Spot>>,
    /// For each sheet, the last filled row of each column.
    last_rows: Vec<Vec<u32>>,
}

impl<'a> Resolver<'a> {
    pub fn new(grid: Grid<'a>) -> Self {
        let last_rows = grid.sheets.iter().map(|sheet| {
            let mut last = Vec::new();
            for (row, cell) in sheet
                .rows
                .iter()
                .flat_map(|row| row.cells.iter().map(move |cell| (row, cell)))
            {
                last.resize(last.len().max(cell.column as usize + 1), 0);
                last[cell.column as usize] = row.number;
            }
            last
        });
        Self {
            grid,
            expander: Expander::new(grid),
            members: grid.outline.array_members(),
            fillers: google::fillers(grid.sheets),
            last_rows: last_rows.collect(),
        }
    }

    pub fn formulas(&self, spots: &[Spot]) -> Vec<Formula> {
        spots
            .par_iter()
            .filter_map(|&spot| self.formula(spot))
            .collect()
    }

    /// The formula in a cell. An array's is in its first cell only.
    pub fn formula(&self, spot: Spot) -> Option<Formula> {
        let written = self
            .grid
            .cell(spot)?
            .formula
            .as_deref()
            .filter(|_| !self.members.contains_key(&spot))?;
        if let Some(google) = GoogleFormula::parse(written) {
            return Some(self.googles_formula(&google, spot));
        }
        let text = self.expander.expand(written, spot);
        let pieces: Vec<_> = tokens(&text)
            .filter(|(piece, _)| !piece.trim().is_empty())
            .collect();
        let functions: Vec<&str> = pieces
            .iter()
            .filter(|it| it.1 == Token::Function)
            .map(|it| bare(it.0))
            .collect();
        let calls = |names: &[&str]| {
            functions
                .iter()
                .any(|function| names.iter().any(|it| it.eq_ignore_ascii_case(function)))
        };
        let inputs = self.inputs(&pieces, spot);
        let is_defined = |function: &&str| self.expander.name("", function, spot).is_some();
        let roams = calls(&["INDIRECT", "OFFSET", "TABLE"])
            || pieces.iter().any(|it| it.0 == ":")
            || functions.iter().any(is_defined);
        let is_volatile =
            calls(VOLATILE) || (calls(&["CELL"]) && text.to_lowercase().contains("\"filename\""));
        let array = self.grid.outline.arrays.get(&spot).copied();
        let is_beyond_the_engine = !functions.iter().all(|name| is_vouched_for(name))
            || text.len() > 4 * LONGEST_FORMULA
            || (self.grid.outline.epoch == Epoch::From1904 && calls(CALENDAR));
        let is_workable =
            !is_volatile && !is_beyond_the_engine && self.is_plain(&pieces, spot, calls(&["LET"]));
        let end = self.end(&inputs, roams);
        Some(Formula {
            spot,
            array,
            text: is_workable.then(|| text.clone()),
            cost: cost(&inputs, end, array.is_some() || calls(ON_ARRAYS)),
            inputs,
            roams,
            is_volatile,
            end,
            is_positional: calls(POSITIONAL),
        })
    }

    fn inputs(&self, pieces: &[Piece], spot: Spot) -> Vec<(usize, Area)> {
        let mut inputs = Vec::<(usize, Area)>::new();
        walk(pieces, |at, calls| match pieces[at].1 {
            Token::Reference(cells) => {
                let Some(sheet) = self.expander.sheet(cells.prefix, spot) else {
                    return;
                };
                let area = cells.area();
                let call = calls.last().copied().unwrap_or_default();
                let column = |left| {
                    (
                        sheet,
                        Area {
                            left,
                            right: left,
                            ..area
                        },
                    )
                };
                match looked_up_column(call, &pieces[at.saturating_sub(1)..])
                    .filter(|&found| found < area.width())
                {
                    Some(found) => inputs.extend([column(area.left), column(area.left + found)]),
                    None if is_summed_range(calls) => {
                        inputs.push((sheet, stretched(area, &pieces[..at])));
                    }
                    None => inputs.push((sheet, area)),
                }
            }
            // A table that could not be spelt out may mean any of its sheet.
            Token::Table { .. } => inputs.extend(
                self.grid
                    .outline
                    .tables
                    .iter()
                    .map(|table| (table.sheet, EVERY_CELL)),
            ),
            _ => {}
        });
        inputs
    }

    /// A formula that only Google Sheets can work out. A placeholder reads the formulas that may fill it.
    fn googles_formula(&self, google: &GoogleFormula, spot: Spot) -> Formula {
        let text = self.expander.expand(&open_ended(&google.quoted), spot);
        let pieces: Vec<_> = tokens(&text).collect();
        let calls = |names: &[&str]| {
            let mut functions = pieces.iter().filter(|piece| piece.1 == Token::Function);
            functions.any(|piece| names.iter().any(|name| name.eq_ignore_ascii_case(piece.0)))
        };
        let mut inputs = self.inputs(&pieces, spot);
        for filler in self.fillers.get(&spot).into_iter().flatten() {
            inputs.push((filler.sheet, Area::cell(filler.row, filler.column)));
        }
        Formula {
            spot,
            array: self.grid.outline.arrays.get(&spot).copied(),
            text: None,
            inputs,
            cost: 0,
            roams: calls(&["INDIRECT", "OFFSET"]),
            is_volatile: false,
            end: (1, 1),
            is_positional: calls(POSITIONAL),
        }
    }

    /// Whether every name and sheet in a formula is known, and no two references stand side by side.
    fn is_plain(&self, pieces: &[Piece], spot: Spot, has_variables: bool) -> bool {
        let is_known = |&(piece, token): &Piece| match token {
            Token::Reference(cells) => self.expander.sheet(cells.prefix, spot).is_some(),
            Token::Name { .. } => {
                has_variables
                    || piece.eq_ignore_ascii_case("TRUE")
                    || piece.eq_ignore_ascii_case("FALSE")
            }
            Token::Table { .. } => false,
            _ => piece != "#NAME?",
        };
        pieces.iter().all(is_known)
            && !pieces
                .windows(2)
                .any(|pair| matches!(pair, [(_, Token::Reference(_)), (_, Token::Reference(_))]))
    }

    /// A row and a column from which on a formula's whole columns and rows hold nothing.
    fn end(&self, inputs: &[(usize, Area)], roams: bool) -> (u32, u32) {
        let mut open: Vec<(usize, Area)> = inputs.to_vec();
        open.retain(|(_, area)| area.height() >= OPEN_HEIGHT || area.width() >= OPEN_WIDTH);
        // `OFFSET` or `INDIRECT` may pair a whole column with any other.
        if roams && !open.is_empty() {
            open.extend((0..self.last_rows.len()).map(|sheet| (sheet, EVERY_CELL)));
        }
        let mut end = (1, 1);
        for (sheet, area) in open {
            let last_rows = &self.last_rows[sheet];
            let columns = last_rows.iter().take(area.right as usize + 1);
            if let Some(last_row) = columns.skip(area.left as usize).max() {
                end.0 = end.0.max(last_row + 1);
            }
            end.1 = end.1.max(last_rows.len() as u32);
        }
        end
    }
}

/// Whether a reference inside these brackets is what a `SUMIF` or an `AVERAGEIF` adds up.
fn is_summed_range(calls: &[Call]) -> bool {
    let innermost = calls.iter().rfind(|call| !call.function.is_empty());
    innermost.is_some_and(|call| call.argument == 2 && call.is(&["SUMIF", "AVERAGEIF"]))
}

/// `SUMIF(B2:B9,x,C2)` adds up as much of column C as it tests of column B. `before` is the formula up to `C2`.
fn stretched(summed: Area, before: &[Piece]) -> Area {
    let mut area = summed;
    // Going backwards, the call starts at the first function whose bracket is still open.
    let mut depth = 0;
    for &(piece, token) in before.iter().rev() {
        match (piece, token) {
            (")", _) => depth += 1,
            ("(", _) => depth -= 1,
            (_, Token::Function) if depth < 0 => break,
            (_, Token::Reference(tested)) => {
                let bottom = summed.top + tested.area().height() - 1;
                let right = summed.left + tested.area().width() - 1;
                area = area.with(Area::cell(bottom.min(LAST_ROW), right.min(LAST_COLUMN)));
            }
            _ => {}
        }
    }
    area
}

/// The column that a `VLOOKUP` takes from the range in `pieces[1]`, counted from 0, if it is written out.
fn looked_up_column(call: Call, pieces: &[Piece]) -> Option<u32> {
    match pieces {
        [(",", _), _, (",", _), (number, _), ("," | ")", _), ..]
            if call.argument == 1 && call.is(&["VLOOKUP"]) =>
        {
            number.parse::<u32>().ok()?.checked_sub(1)
        }
        _ => None,
    }
}

/// Gives Google's ranges such as `A2:C` a last row.
fn open_ended(formula: &str) -> String {
    let pieces: Vec<_> = tokens(formula).collect();
    let piece = |(at, &(text, token)): (usize, &Piece)| match token {
        Token::Name { .. } if at > 0 && pieces[at - 1].0 == ":" => {
            format!("{text}{}", LAST_ROW + 1)
        }
        _ => text.to_owned(),
    };
    pieces.iter().enumerate().map(piece).collect()
}

/// Work on arrays may pair every row of one range with every column of another, and keeps all that in memory.
fn cost(inputs: &[(usize, Area)], end: (u32, u32), takes_arrays: bool) -> u64 {
    let areas = || inputs.iter().map(|input| clamp(input.1, end));
    let most = |measure: fn(&Area) -> u32| {
        u64::from(areas().map(|area| measure(&area)).max().unwrap_or(0))
    };
    let pairs = if takes_arrays {
        4 * most(Area::height) * most(Area::width)
    } else {
        0
    };
    areas().map(|area| area.size()).sum::<u64>().max(pairs)
}

/// A range without the blank end of its whole columns or rows.
pub fn clamp(mut area: Area, (row, column): (u32, u32)) -> Area {
    if area.height() >= OPEN_HEIGHT {
        area.bottom = area.bottom.min(area.top + row);
    }
    if area.width() >= OPEN_WIDTH {
        area.right = area.right.min(area.left + column);
    }
    area
}
