//! Finds what each formula reads, and whether it can be worked out here.

use foldhash::HashMap;
use rayon::prelude::*;

use super::BookCells;
use super::calls::{OpenCall, Piece, calls_any, function_names, pieces_of, walk};
use super::expand::Expander;
use super::translate::is_vouched_for;
use crate::workbook::change::Moves;
use crate::workbook::dates::Epoch;
use crate::workbook::formula::{Token, tokens};
use crate::workbook::google::{self, GoogleFormula};
use crate::workbook::guard::LONGEST_FORMULA;
use crate::workbook::outline::{Array, Spot};
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Area, Sheet};

/// Functions whose values come from the clock, the dice or the machine. Their stored values stay.
const VOLATILE: &[&str] = &["NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "INFO"];
/// Functions whose values depend on where cells are.
const POSITIONAL: &[&str] = &["ROW", "CELL", "INDIRECT", "OFFSET", "FORMULATEXT"];
/// Functions whose arguments Excel works out as arrays, even in an ordinary formula.
const ON_ARRAYS: &[&str] = &["SUMPRODUCT", "LOOKUP", "FILTER", "SORT", "UNIQUE", "LET"];
/// Functions whose days the engine counts from 1900, whatever the workbook does.
const CALENDAR: &[&str] = &[
    "DATE", "DAY", "EDATE", "EOMONTH", "MONTH", "TEXT", "WEEKDAY", "YEAR",
];
/// A range of this many rows means "to the end of the sheet".
pub const OPEN_HEIGHT: u32 = 65_000;
/// A range of this many columns means the same.
pub const OPEN_WIDTH: u32 = 16_380;
pub const EVERY_CELL: Area = Area {
    top: 0,
    left: 0,
    bottom: LAST_ROW,
    right: LAST_COLUMN,
};

/// A formula, ready to be worked out.
#[derive(Debug, Clone)]
pub struct ResolvedFormula {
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
    /// Whether it also reads cells that its text does not name, as `INDIRECT` and `OFFSET` do.
    pub has_hidden_inputs: bool,
    /// Whether it calls one of the [`VOLATILE`] functions.
    pub is_volatile: bool,
    /// Whether it calls one of the [`POSITIONAL`] functions.
    pub is_positional: bool,
}

impl ResolvedFormula {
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
        if self.is_volatile {
            return false;
        }
        let mut inputs = self.inputs.iter().zip(&new.inputs);
        let has_other_range = inputs.any(|(&(sheet, old), (_, new))| {
            old.size() != new.size() || gains_rows_inside(sheet, old, moves)
        });
        let has_moved = self.spot != new.spot || self.inputs != new.inputs;
        has_other_range
            || self.cells().count() != new.cells().count()
            || (self.is_positional && has_moved)
    }
}

/// Turns the formulas in a workbook's cells into [`ResolvedFormula`]s.
pub struct Resolver<'a> {
    grid: BookCells<'a>,
    expander: Expander<'a>,
    /// The first cell of the array that each of its other cells belongs to.
    array_members: HashMap<Spot, Spot>,
    /// For each of Google's placeholders, the formulas that may fill it.
    fillers: HashMap<Spot, Vec<Spot>>,
    /// For each sheet, the last filled row of each column.
    last_rows: Vec<Vec<u32>>,
}

impl<'a> Resolver<'a> {
    pub fn new(grid: BookCells<'a>) -> Self {
        Self {
            grid,
            expander: Expander::new(grid),
            array_members: grid.outline.array_members(),
            fillers: google::fillers(grid.sheets),
            last_rows: grid.sheets.iter().map(|sheet| last_rows(sheet)).collect(),
        }
    }

    pub fn all_formulas(&self) -> Vec<ResolvedFormula> {
        let spots: Vec<Spot> = self.grid.formulas().collect();
        self.formulas(&spots)
    }

    pub fn formulas(&self, spots: &[Spot]) -> Vec<ResolvedFormula> {
        spots
            .par_iter()
            .filter_map(|&spot| self.formula(spot))
            .collect()
    }

    /// The formula in a cell. An array's is in its first cell only.
    pub fn formula(&self, spot: Spot) -> Option<ResolvedFormula> {
        let written = self.grid.cell(spot)?.formula.as_deref()?;
        if self.array_members.contains_key(&spot) {
            return None;
        }
        if let Some(google) = GoogleFormula::parse(written) {
            return Some(self.googles_formula(&google, spot));
        }
        Some(self.resolve(written, spot))
    }

    /// The formula in a cell, in plain references.
    pub fn spelt_out(&self, spot: Spot) -> String {
        let written = self
            .grid
            .cell(spot)
            .and_then(|cell| cell.formula.as_deref());
        self.expander.expand(written.unwrap_or(""), spot)
    }

    /// A formula as it would be in a cell.
    pub fn resolve(&self, written: &str, spot: Spot) -> ResolvedFormula {
        let text = self.expander.expand(written, spot);
        let pieces = pieces_of(&text);
        let functions = function_names(&pieces);
        let inputs = self.inputs(&pieces, spot);
        let array = self.grid.outline.arrays.get(&spot).copied();

        // A range such as `A1:INDEX(...)` hides its cells too, and so does a function that the workbook defines.
        let has_hidden_inputs = calls_any(&functions, &["INDIRECT", "OFFSET", "TABLE"])
            || pieces.iter().any(|&(piece, _)| piece == ":")
            || self.calls_own_function(&pieces, spot);
        let names_its_file =
            calls_any(&functions, &["CELL"]) && text.to_lowercase().contains("\"filename\"");
        let is_volatile = calls_any(&functions, VOLATILE) || names_its_file;

        let counts_from_1904 = self.grid.outline.epoch == Epoch::From1904;
        let is_beyond_the_engine = !functions.iter().all(|name| is_vouched_for(name))
            || text.len() > 4 * LONGEST_FORMULA
            || (counts_from_1904 && calls_any(&functions, CALENDAR));
        let has_variables = calls_any(&functions, &["LET"]);
        let is_workable =
            !is_volatile && !is_beyond_the_engine && self.is_plain(&pieces, spot, has_variables);

        let end = self.end(&inputs, has_hidden_inputs);
        let takes_arrays = array.is_some() || calls_any(&functions, ON_ARRAYS);
        ResolvedFormula {
            spot,
            array,
            text: is_workable.then(|| text.clone()),
            cost: cost(&inputs, end, takes_arrays),
            inputs,
            end,
            has_hidden_inputs,
            is_volatile,
            is_positional: calls_any(&functions, POSITIONAL),
        }
    }

    /// Whether a formula calls a function that the workbook defines, which may read any cell.
    fn calls_own_function(&self, pieces: &[Piece], spot: Spot) -> bool {
        let functions = function_names(pieces);
        let mut names = functions.iter();
        names.any(|name| self.expander.name("", name, spot).is_some())
    }

    /// The sheets and areas that a formula names.
    fn inputs(&self, pieces: &[Piece], spot: Spot) -> Vec<(usize, Area)> {
        let mut inputs = Vec::new();
        walk(pieces, |at, calls| match pieces[at].1 {
            Token::Reference(cells) => {
                if let Some(sheet) = self.expander.sheet(cells.prefix, spot) {
                    let areas = areas_read(cells.area(), pieces, at, calls);
                    inputs.extend(areas.into_iter().map(|area| (sheet, area)));
                }
            }
            // A table that could not be spelt out may mean any of its sheet.
            Token::Table { .. } => {
                let tables = &self.grid.outline.tables;
                inputs.extend(tables.iter().map(|table| (table.sheet, EVERY_CELL)));
            }
            _ => {}
        });
        inputs
    }

    /// A formula that only Google Sheets can work out. A placeholder reads the formulas that may fill it.
    fn googles_formula(&self, google: &GoogleFormula, spot: Spot) -> ResolvedFormula {
        let text = self.expander.expand(&open_ended(&google.quoted), spot);
        let pieces: Vec<_> = tokens(&text).collect();
        let functions = function_names(&pieces);
        let mut inputs = self.inputs(&pieces, spot);
        for filler in self.fillers.get(&spot).into_iter().flatten() {
            inputs.push((filler.sheet, Area::cell(filler.row, filler.column)));
        }
        ResolvedFormula {
            spot,
            array: self.grid.outline.arrays.get(&spot).copied(),
            text: None,
            inputs,
            cost: 0,
            has_hidden_inputs: calls_any(&functions, &["INDIRECT", "OFFSET"])
                || self.calls_own_function(&pieces, spot),
            is_volatile: false,
            end: (1, 1),
            is_positional: calls_any(&functions, POSITIONAL),
        }
    }

    /// Whether every name and sheet in a formula is known, and no two references stand side by side.
    fn is_plain(&self, pieces: &[Piece], spot: Spot, has_variables: bool) -> bool {
        let is_all_known = pieces.iter().all(|&(piece, token)| match token {
            Token::Reference(cells) => self.expander.sheet(cells.prefix, spot).is_some(),
            Token::Name { .. } => {
                has_variables
                    || piece.eq_ignore_ascii_case("TRUE")
                    || piece.eq_ignore_ascii_case("FALSE")
            }
            Token::Table { .. } => false,
            _ => piece != "#NAME?",
        });
        // A space between two references means the cells that are in both, which the engine does not know.
        let has_intersection = pieces
            .windows(2)
            .any(|pair| matches!(pair, [(_, Token::Reference(_)), (_, Token::Reference(_))]));
        is_all_known && !has_intersection
    }

    /// A row and a column from which on a formula's whole columns and rows hold nothing.
    fn end(&self, inputs: &[(usize, Area)], has_hidden_inputs: bool) -> (u32, u32) {
        let mut open: Vec<(usize, Area)> = inputs.to_vec();
        open.retain(|(_, area)| area.height() >= OPEN_HEIGHT || area.width() >= OPEN_WIDTH);
        // `OFFSET` or `INDIRECT` may pair a whole column with any other.
        if has_hidden_inputs && !open.is_empty() {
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

/// The last filled row of each of a sheet's columns.
fn last_rows(sheet: &Sheet) -> Vec<u32> {
    let mut last_rows = Vec::new();
    for row in &sheet.rows {
        for cell in &row.cells {
            let column = cell.column as usize;
            last_rows.resize(last_rows.len().max(column + 1), 0);
            last_rows[column] = row.number;
        }
    }
    last_rows
}

/// Whether rows are inserted between an area's top and bottom.
fn gains_rows_inside(sheet: usize, area: Area, moves: &Moves) -> bool {
    let mut inserts = moves.sheets[sheet].inserts.iter();
    inserts.any(|&(row, _)| area.top < row && row <= area.bottom)
}

/// What is really read for the reference to `area` that is `pieces[at]`, inside the brackets of `calls`.
fn areas_read(area: Area, pieces: &[Piece], at: usize, calls: &[OpenCall]) -> Vec<Area> {
    // A `VLOOKUP` reads only the column that it searches and the one that it takes from.
    if let Some(&call) = calls.last()
        && let Some(taken) = looked_up_column(call, &pieces[at.saturating_sub(1)..])
        && taken < area.width()
    {
        let columns = [area.left, area.left + taken].map(|column| Area {
            left: column,
            right: column,
            ..area
        });
        return columns.to_vec();
    }
    if is_summed_range(calls) {
        return vec![stretched(area, &pieces[..at])];
    }
    vec![area]
}

/// Whether a reference inside these brackets is what a `SUMIF` or an `AVERAGEIF` adds up.
fn is_summed_range(calls: &[OpenCall]) -> bool {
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
fn looked_up_column(call: OpenCall, pieces: &[Piece]) -> Option<u32> {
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
    let mut closed = String::new();
    for (at, &(text, token)) in pieces.iter().enumerate() {
        closed += text;
        if matches!(token, Token::Name { .. }) && at > 0 && pieces[at - 1].0 == ":" {
            closed += &(LAST_ROW + 1).to_string();
        }
    }
    closed
}

/// About how many cells a formula reads.
fn cost(inputs: &[(usize, Area)], end: (u32, u32), takes_arrays: bool) -> u64 {
    let mut cells = 0;
    let mut tallest = 0;
    let mut widest = 0;
    for &(_, area) in inputs {
        let area = clamp(area, end);
        cells += area.size();
        tallest = area.height().max(tallest);
        widest = area.width().max(widest);
    }
    if !takes_arrays {
        return cells;
    }
    // Work on arrays may pair every row of one range with every column of another, and keeps all that in memory.
    cells.max(4 * u64::from(tallest) * u64::from(widest))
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
