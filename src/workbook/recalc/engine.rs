//! Has IronCalc work out some of a workbook's formulas. Every other cell goes in as its value.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ironcalc_base::Model;
use ironcalc_base::expressions::parser::{Parser, new_parser_english};
use ironcalc_base::expressions::token::{Error, get_error_by_english_name};
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::types::{ArrayKind, Cell, FormulaValue, SpillValue, Workbook};

use super::Grid;
use super::resolve::Formula;
use super::tally::Tallies;
use super::translate::{OddTexts, Translation, hide_line_breaks, restore_line_breaks, translate};
use crate::workbook::outline::Spot;
use crate::workbook::sheet::LAST_ROW;
use crate::workbook::{Content, guard};

/// Enough for the longest formula, whose every operator is a level of recursion.
const STACK: usize = 96 << 20;
/// How many cells all the formulas together may read. Past it, the costliest are left to Excel.
const BUDGET: u64 = 2_000_000_000;
/// How many cells one formula may read.
const LARGEST_READ: u64 = 20_000_000;
/// How many formulas may be worked out at once.
const MOST_FORMULAS: usize = 400_000;
/// Stands in for a value that is not known, to see whether anything depends on it.
const DECOY: f64 = 987_654_321.123;

/// What a formula gives for one cell.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
    Bool(bool),
    Error(String),
}

/// For each formula, the values of its cells, or `None` if they cannot be worked out.
pub type Values = Vec<Option<Vec<Value>>>;

/// Works out the formulas. Stale cells go in as errors; with `decoys`, they and those cells go in as an odd number.
pub fn work_out(grid: Grid, formulas: &[&Formula], decoys: Option<&HashSet<Spot>>) -> Values {
    let run = || guard::contained(|| evaluate(grid, formulas, decoys)).flatten();
    let is_worth_it =
        formulas.len() <= MOST_FORMULAS && formulas.iter().any(|formula| formula.text.is_some());
    let values = is_worth_it.then(|| {
        std::thread::scope(|scope| {
            std::thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, run)
                .ok()?
                .join()
                .ok()?
        })
    });
    values
        .flatten()
        .unwrap_or_else(|| vec![None; formulas.len()])
}

fn evaluate(grid: Grid, formulas: &[&Formula], decoys: Option<&HashSet<Spot>>) -> Option<Values> {
    let open = formulas
        .iter()
        .flat_map(|formula| formula.cells())
        .chain(decoys.into_iter().flatten().copied());
    let mut tallies = Tallies::new(grid, open.collect());
    let short: Vec<Option<Formula>> = formulas
        .iter()
        .map(|formula| tallies.shorten(formula))
        .collect();
    let formulas: &[&Formula] = &short
        .iter()
        .zip(formulas)
        .map(|(short, long)| short.as_ref().unwrap_or(long))
        .collect::<Vec<_>>();
    let mut feed = Feed::new(grid)?;
    feed.values(formulas, decoys);
    let translations: Vec<Option<Translation>> = formulas
        .iter()
        .map(|formula| feed.translate(formula))
        .collect();
    let dearest = dearest_allowed(&translations);
    let mut fed = Vec::new();
    for (formula, translation) in formulas.iter().zip(translations) {
        let translation = translation.filter(|it| it.cost <= dearest);
        fed.push(translation.is_some());
        if let Some(translation) = translation {
            feed.formula(formula, translation.text);
        }
    }
    let mut model = Model::from_workbook(feed.book, "en").ok()?;
    model.evaluate();
    Some(
        formulas
            .iter()
            .zip(fed)
            .map(|(formula, is_fed)| is_fed.then(|| results(&model.workbook, formula))?)
            .collect(),
    )
}

/// The highest cost at which the formulas that cost no more stay within the budget.
fn dearest_allowed(translations: &[Option<Translation>]) -> u64 {
    let mut costs: Vec<u64> = translations
        .iter()
        .flatten()
        .map(|translation| translation.cost)
        .filter(|&cost| cost <= LARGEST_READ)
        .collect();
    costs.sort_unstable();
    let mut total = 0;
    let over = costs.into_iter().find(|cost| {
        total += cost;
        total > BUDGET
    });
    over.map_or(LARGEST_READ, |cost| cost - 1)
}

/// An IronCalc workbook that is being filled.
struct Feed<'a> {
    grid: Grid<'a>,
    book: Workbook,
    parser: Parser<'static>,
    texts: HashMap<&'a str, i32>,
    /// The place of each formula in its sheet's list. Copies of one formula read alike there.
    places: HashMap<(usize, String), i32>,
    odd_texts: OddTexts,
}

impl<'a> Feed<'a> {
    fn new(grid: Grid<'a>) -> Option<Self> {
        let mut book = Model::new_empty("game", "en", "UTC", "en").ok()?.workbook;
        let blank = book.worksheets.pop()?;
        for (sheet, sheet_id) in grid.sheets.iter().zip(1..) {
            book.worksheets.push(ironcalc_base::types::Worksheet {
                name: sheet.name.to_string(),
                sheet_id,
                ..blank.clone()
            });
        }
        let parser = new_parser_english(book.get_worksheet_names(), Vec::new(), Default::default());
        Some(Self {
            grid,
            book,
            parser,
            texts: HashMap::default(),
            places: HashMap::default(),
            odd_texts: OddTexts::default(),
        })
    }

    /// Puts in the cells that the formulas may read.
    fn values(&mut self, formulas: &[&Formula], decoys: Option<&HashSet<Spot>>) {
        let roams = formulas
            .iter()
            .any(|formula| formula.roams && formula.text.is_some());
        let mut read = vec![BTreeMap::<(u32, u32), (u32, u32)>::new(); self.grid.sheets.len()];
        for &(sheet, area) in formulas.iter().flat_map(|formula| &formula.inputs) {
            let rows = read[sheet]
                .entry((area.left, area.right))
                .or_insert((LAST_ROW, 0));
            *rows = (rows.0.min(area.top), rows.1.max(area.bottom));
        }
        for (index, (sheet, read)) in self
            .grid
            .sheets
            .iter()
            .zip(read)
            .enumerate()
            .filter(|(_, it)| roams || !it.1.is_empty())
        {
            let mut rows_by_column = HashMap::<u32, (u32, u32)>::default();
            for (row, cell) in sheet
                .rows
                .iter()
                .flat_map(|row| row.cells.iter().map(move |cell| (row.number, cell)))
            {
                let &mut (top, bottom) = rows_by_column.entry(cell.column).or_insert_with(|| {
                    let over = read
                        .iter()
                        .filter(|(columns, _)| (columns.0..=columns.1).contains(&cell.column));
                    over.fold((LAST_ROW, 0), |all, (_, rows)| {
                        (all.0.min(rows.0), all.1.max(rows.1))
                    })
                });
                if roams || (top..=bottom).contains(&row) {
                    let spot = Spot {
                        sheet: index,
                        row,
                        column: cell.column,
                    };
                    let is_decoy = decoys.is_some_and(|decoys| {
                        cell.content == Content::Stale || decoys.contains(&spot)
                    });
                    let value = if is_decoy {
                        Cell::new_number(DECOY, 0)
                    } else {
                        self.subtotal(spot, cell)
                            .unwrap_or_else(|| self.value(&cell.content))
                    };
                    if let Content::Text(text) = &cell.content {
                        self.odd_texts.note(spot, text);
                    }
                    self.set(spot, value);
                }
            }
        }
    }

    /// A subtotal goes in as one, for a grand total passes over those.
    fn subtotal(&mut self, spot: Spot, cell: &crate::workbook::Cell) -> Option<Cell> {
        cell.formula
            .as_ref()
            .filter(|formula| formula.starts_with("SUBTOTAL("))?;
        let text = format!(
            "SUBTOTAL(9,{})",
            self.grid.outline.epoch.number(&cell.content)?
        );
        Some(Cell::CellFormula {
            f: self.place(spot.sheet, text),
            s: 0,
            v: FormulaValue::Unevaluated,
        })
    }

    /// The place of a formula in its sheet's list.
    fn place(&mut self, sheet: usize, text: String) -> i32 {
        let list = &mut self.book.worksheets[sheet].shared_formulas;
        *self
            .places
            .entry((sheet, text))
            .or_insert_with_key(|(_, text)| {
                list.push(text.clone());
                list.len() as i32 - 1
            })
    }

    fn value(&mut self, content: &'a Content) -> Cell {
        match content {
            Content::Text(text) => {
                let strings = &mut self.book.shared_strings;
                let place = self.texts.entry(text).or_insert_with(|| {
                    strings.push(hide_line_breaks(text));
                    strings.len() as i32 - 1
                });
                Cell::new_string(*place, 0)
            }
            Content::Bool(value) => Cell::new_boolean(*value, 0),
            Content::Error(error) => {
                Cell::new_error(get_error_by_english_name(error).unwrap_or(Error::VALUE), 0)
            }
            Content::Stale => Cell::new_error(Error::NIMPL, 0),
            content => self
                .grid
                .outline
                .epoch
                .number(content)
                .map_or(Cell::default(), |number| Cell::new_number(number, 0)),
        }
    }

    /// A formula as the engine must be given it. `None` if it is left to the spreadsheet.
    fn translate(&mut self, formula: &Formula) -> Option<Translation> {
        let (row, column) = position(formula.spot);
        let context = CellReferenceRC {
            sheet: self.book.worksheets[formula.spot.sheet].name.clone(),
            row,
            column,
        };
        let parsed = self.parser.parse(formula.text.as_deref()?, &context);
        translate(formula, &parsed, &self.odd_texts)
    }

    /// Puts in a formula, with its translated text.
    fn formula(&mut self, formula: &Formula, text: String) {
        let spot = formula.spot;
        let (row, column) = position(spot);
        let f = self.place(spot.sheet, text);
        let v = FormulaValue::Unevaluated;
        let spills = formula.array.is_some_and(|array| array.spills);
        for member in formula.cells().skip(1) {
            let filled = Cell::SpillCell {
                s: 0,
                a: (row, column),
                v: SpillValue::Number(0.0),
            };
            self.set(member, if spills { Cell::default() } else { filled });
        }
        let cell = match () {
            () if formula.array.is_none() => Cell::CellFormula { f, s: 0, v },
            () if spills => Cell::ArrayFormula {
                f,
                s: 0,
                r: (1, 1),
                kind: ArrayKind::Dynamic,
                v,
            },
            () => Cell::ArrayFormula {
                f,
                s: 0,
                r: size(formula),
                kind: ArrayKind::Cse,
                v,
            },
        };
        self.set(spot, cell);
    }

    fn set(&mut self, spot: Spot, cell: Cell) {
        let (row, column) = position(spot);
        self.book.worksheets[spot.sheet]
            .sheet_data
            .set_cell(row, column, cell);
    }
}

fn position(spot: Spot) -> (i32, i32) {
    (spot.row as i32 + 1, spot.column as i32 + 1)
}

fn size(formula: &Formula) -> (i32, i32) {
    formula.array.map_or((1, 1), |array| {
        (array.area.width() as i32, array.area.height() as i32)
    })
}

fn results(book: &Workbook, formula: &Formula) -> Option<Vec<Value>> {
    let result = |spot: Spot| {
        let (row, column) = position(spot);
        match book.worksheets[spot.sheet].cell(row, column)?.into_owned() {
            // A result that no longer fits its cells is for Excel to spread out.
            Cell::ArrayFormula { r, .. } if r != size(formula) => None,
            Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, .. } => match v {
                FormulaValue::Number(number) => Some(Value::Number(number + 0.0)),
                FormulaValue::Text(text) => stored_text(&text),
                FormulaValue::Boolean(value) => Some(Value::Bool(value)),
                FormulaValue::Error { ei, .. } => error(&ei),
                FormulaValue::Unevaluated => None,
            },
            Cell::SpillCell { v, .. } => match v {
                SpillValue::Number(number) => Some(Value::Number(number + 0.0)),
                SpillValue::Text(text) => stored_text(&text),
                SpillValue::Boolean(value) => Some(Value::Bool(value)),
                SpillValue::Error(kind) => error(&kind),
            },
            _ => None,
        }
    };
    formula.cells().map(result).collect()
}

/// A text result, unless it is longer than a cell can hold.
fn stored_text(text: &str) -> Option<Value> {
    let text = restore_line_breaks(text);
    (text.chars().count() <= 32_767).then_some(Value::Text(text))
}

/// An error that Excel would give too. The others mean that the engine gave up.
fn error(kind: &Error) -> Option<Value> {
    let is_excels = matches!(
        kind,
        Error::REF | Error::VALUE | Error::DIV | Error::NA | Error::NUM | Error::NULL
    );
    is_excels.then(|| Value::Error(kind.to_string()))
}
