//! Fills an IronCalc workbook with the formulas to be worked out, and the values that they read.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ironcalc_base::Model;
use ironcalc_base::expressions::parser::{Node, Parser, new_parser_english};
use ironcalc_base::expressions::token::{Error, get_error_by_english_name};
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::types::{ArrayKind, Cell, FormulaValue, SpillValue, Workbook, Worksheet};

use super::BookCells;
use super::known::KnownCells;
use super::positions::{FoundPosition, POSITIONS_SHEET, Positions};
use super::resolve::ResolvedFormula;
use super::translate::{OddTexts, Translation, hide_line_breaks, translate};
use crate::workbook::outline::Spot;
use crate::workbook::sheet::LAST_ROW;
use crate::workbook::{self, Content};

/// Stands in for a value that is not known, to see whether anything depends on it.
const STAND_IN: f64 = 987_654_321.123;
/// IronCalc wants a style for every cell.
pub const NO_STYLE: i32 = 0;
/// A top and a bottom with no row between them.
const NO_ROWS: (u32, u32) = (LAST_ROW, 0);

/// What formulas read of one sheet: for each left and right column, the top and bottom row.
type ReadSpans = BTreeMap<(u32, u32), (u32, u32)>;

/// An IronCalc workbook that is being filled.
pub struct EngineBook<'a> {
    grid: BookCells<'a>,
    book: Workbook,
    blank_sheet: Worksheet,
    parser: Parser<'static>,
    /// The place of each text in the workbook's list of texts.
    text_places: HashMap<&'a str, i32>,
    /// The place of each formula in its sheet's list. Copies of one formula share a place.
    formula_places: HashMap<(usize, String), i32>,
    odd_texts: OddTexts,
}

impl<'a> EngineBook<'a> {
    /// A workbook with the same sheets, all empty.
    pub fn new(grid: BookCells<'a>) -> Option<Self> {
        let mut book = Model::new_empty("game", "en", "UTC", "en").ok()?.workbook;
        let blank = book.worksheets.pop()?;
        for (sheet, sheet_id) in grid.sheets.iter().zip(1..) {
            book.worksheets.push(Worksheet {
                name: sheet.name.to_string(),
                sheet_id,
                ..blank.clone()
            });
        }
        let parser = new_parser_english(book.get_worksheet_names(), Vec::new(), Default::default());
        Some(Self {
            grid,
            book,
            blank_sheet: blank,
            parser,
            text_places: HashMap::default(),
            formula_places: HashMap::default(),
            odd_texts: OddTexts::default(),
        })
    }

    pub fn finish(self) -> Workbook {
        self.book
    }

    /// Puts in the cells that the formulas may read. See [`super::engine::work_out`] for `unknown`.
    pub fn add_values(
        &mut self,
        formulas: &[&ResolvedFormula],
        known: &KnownCells<'a>,
        unknown: Option<&HashSet<Spot>>,
    ) {
        let may_read_anything = formulas
            .iter()
            .any(|formula| formula.has_hidden_inputs && formula.text.is_some());
        let spans = read_spans(formulas, self.grid.sheets.len());
        for (index, (sheet, spans)) in self.grid.sheets.iter().zip(spans).enumerate() {
            if spans.is_empty() && !may_read_anything {
                continue;
            }
            let mut rows_by_column = HashMap::<u32, (u32, u32)>::default();
            for row in &sheet.rows {
                for cell in &row.cells {
                    let &mut (top, bottom) = rows_by_column
                        .entry(cell.column)
                        .or_insert_with(|| rows_read_in(&spans, cell.column));
                    if may_read_anything || (top..=bottom).contains(&row.number) {
                        let spot = Spot {
                            sheet: index,
                            row: row.number,
                            column: cell.column,
                        };
                        let value = known.value_in(index, row, cell.column);
                        self.add_value(spot, cell, value, unknown);
                    }
                }
            }
        }
    }

    /// A formula as the engine must be given it. `None` if it is left to the spreadsheet.
    pub fn translate(
        &mut self,
        formula: &ResolvedFormula,
        positions: Option<&mut Positions>,
    ) -> Option<Translation> {
        let parsed = self.parse(formula)?;
        translate(formula, &parsed, &self.odd_texts, positions)
    }

    /// Adds the sheet from which the translations read the positions that were found for them.
    pub fn add_positions(&mut self, found: &[FoundPosition]) {
        let mut sheet = self.blank_sheet.clone();
        sheet.name = POSITIONS_SHEET.to_owned();
        sheet.sheet_id = self.book.worksheets.len() as u32 + 1;
        for it in found {
            let cell = match it.position {
                Some(position) => Cell::new_number(position.into(), NO_STYLE),
                None => Cell::new_error(Error::NA, NO_STYLE),
            };
            sheet
                .sheet_data
                .set_cell(it.row as i32 + 1, it.column as i32 + 1, cell);
        }
        self.book.worksheets.push(sheet);
    }

    pub fn parse(&mut self, formula: &ResolvedFormula) -> Option<Node> {
        let (row, column) = position(formula.spot);
        let context = CellReferenceRC {
            sheet: self.book.worksheets[formula.spot.sheet].name.clone(),
            row,
            column,
        };
        Some(self.parser.parse(formula.text.as_deref()?, &context))
    }

    /// Puts in a formula, with its translated text.
    pub fn add_formula(&mut self, formula: &ResolvedFormula, text: String) {
        let Some(array) = formula.array else {
            let cell = self.formula_cell(formula.spot, text);
            return self.set(formula.spot, cell);
        };

        // A result that spills needs its other cells empty. One of a fixed size owns them from the start.
        let (kind, size, other_cell) = if array.spills {
            (ArrayKind::Dynamic, (1, 1), Cell::default())
        } else {
            let owned = Cell::SpillCell {
                s: NO_STYLE,
                a: position(formula.spot),
                v: SpillValue::Number(0.0),
            };
            (ArrayKind::Cse, array_size(formula), owned)
        };
        for spot in formula.cells().skip(1) {
            self.set(spot, other_cell.clone());
        }
        let first_cell = Cell::ArrayFormula {
            f: self.formula_place(formula.spot.sheet, text),
            s: NO_STYLE,
            r: size,
            kind,
            v: FormulaValue::Unevaluated,
        };
        self.set(formula.spot, first_cell);
    }

    fn add_value(
        &mut self,
        spot: Spot,
        cell: &workbook::Cell,
        content: &'a Content,
        unknown: Option<&HashSet<Spot>>,
    ) {
        let is_unknown =
            unknown.is_some_and(|unknown| *content == Content::Stale || unknown.contains(&spot));
        let value = if is_unknown {
            Cell::new_number(STAND_IN, NO_STYLE)
        } else if let Some(subtotal) = self.subtotal_cell(spot, cell, content) {
            subtotal
        } else {
            self.value_cell(content)
        };
        if let Content::Text(text) = content {
            self.odd_texts.note(spot, text);
        }
        self.set(spot, value);
    }

    /// A subtotal's value goes in as a call of `SUBTOTAL`, so that a grand total passes over it.
    fn subtotal_cell(
        &mut self,
        spot: Spot,
        cell: &workbook::Cell,
        content: &Content,
    ) -> Option<Cell> {
        if !cell.formula.as_ref()?.starts_with("SUBTOTAL(") {
            return None;
        }
        let value = self.grid.outline.epoch.number(content)?;
        Some(self.formula_cell(spot, format!("SUBTOTAL(9,{value})")))
    }

    fn formula_cell(&mut self, spot: Spot, text: String) -> Cell {
        Cell::CellFormula {
            f: self.formula_place(spot.sheet, text),
            s: NO_STYLE,
            v: FormulaValue::Unevaluated,
        }
    }

    fn value_cell(&mut self, content: &'a Content) -> Cell {
        match content {
            Content::Text(text) => Cell::new_string(self.text_place(text), NO_STYLE),
            Content::Bool(truth) => Cell::new_boolean(*truth, NO_STYLE),
            Content::Error(error) => {
                let kind = get_error_by_english_name(error).unwrap_or(Error::VALUE);
                Cell::new_error(kind, NO_STYLE)
            }
            Content::Stale => Cell::new_error(Error::NIMPL, NO_STYLE),
            content => match self.grid.outline.epoch.number(content) {
                Some(number) => Cell::new_number(number, NO_STYLE),
                None => Cell::default(),
            },
        }
    }

    fn text_place(&mut self, text: &'a str) -> i32 {
        let list = &mut self.book.shared_strings;
        *self.text_places.entry(text).or_insert_with(|| {
            list.push(hide_line_breaks(text));
            list.len() as i32 - 1
        })
    }

    fn formula_place(&mut self, sheet: usize, text: String) -> i32 {
        let list = &mut self.book.worksheets[sheet].shared_formulas;
        let entry = self.formula_places.entry((sheet, text));
        *entry.or_insert_with_key(|(_, text)| {
            list.push(text.clone());
            list.len() as i32 - 1
        })
    }

    fn set(&mut self, spot: Spot, cell: Cell) {
        let (row, column) = position(spot);
        let cells = &mut self.book.worksheets[spot.sheet].sheet_data;
        cells.set_cell(row, column, cell);
    }
}

/// A cell's row and column as IronCalc counts them, from 1.
pub fn position(spot: Spot) -> (i32, i32) {
    (spot.row as i32 + 1, spot.column as i32 + 1)
}

/// The width and height of the cells that a formula fills.
pub fn array_size(formula: &ResolvedFormula) -> (i32, i32) {
    match formula.array {
        Some(array) => (array.area.width() as i32, array.area.height() as i32),
        None => (1, 1),
    }
}

/// What the formulas read of each sheet.
fn read_spans(formulas: &[&ResolvedFormula], sheet_count: usize) -> Vec<ReadSpans> {
    let mut spans = vec![ReadSpans::new(); sheet_count];
    for &(sheet, area) in formulas.iter().flat_map(|formula| &formula.inputs) {
        let (top, bottom) = spans[sheet]
            .entry((area.left, area.right))
            .or_insert(NO_ROWS);
        *top = area.top.min(*top);
        *bottom = area.bottom.max(*bottom);
    }
    spans
}

/// The top and bottom of all that is read in one column.
fn rows_read_in(spans: &ReadSpans, column: u32) -> (u32, u32) {
    let mut rows = NO_ROWS;
    for (&(left, right), &(top, bottom)) in spans {
        if (left..=right).contains(&column) {
            rows = (rows.0.min(top), rows.1.max(bottom));
        }
    }
    rows
}
