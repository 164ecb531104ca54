//! Has IronCalc work out some of a workbook's formulas, within limits, and reads its results.

use foldhash::HashSet;
use ironcalc_base::Model;
use ironcalc_base::expressions::token::Error;
use ironcalc_base::types::{Cell, FormulaValue, SpillValue, Workbook};

use super::BookCells;
use super::feed::{EngineBook, array_size, position};
use super::known::{KnownCells, NewValues};
use super::positions::Positions;
use super::resolve::ResolvedFormula;
use super::rounds::rounds;
use super::tally::Tallies;
use super::translate::{Translation, restore_line_breaks};
use crate::workbook::outline::Spot;
use crate::workbook::{Content, guard};

/// Enough stack for the longest formula, whose every operator is a level of recursion.
const STACK: usize = 96 << 20;
/// How many cells the formulas of one round may read together. Past it, the costliest are left to Excel.
const BUDGET: u64 = 2_000_000_000;
/// How many cells one formula may read.
pub const LARGEST_READ: u64 = 20_000_000;
/// How many formulas may be worked out at once.
const MOST_FORMULAS: usize = 400_000;
/// How many characters a cell holds.
const CELL_CHARACTERS: usize = 32_767;

/// What a formula gives for one cell.
#[derive(Debug, Clone, PartialEq)]
pub enum ResultValue {
    Number(f64),
    Text(String),
    Bool(bool),
    Error(String),
}

impl ResultValue {
    pub fn into_content(self) -> Content {
        match self {
            Self::Number(number) => Content::Number(number),
            Self::Text(text) => Content::Text(text.into()),
            Self::Bool(truth) => Content::Bool(truth),
            Self::Error(error) => Content::Error(error.into()),
        }
    }
}

/// For each formula, the values of its cells, or `None` if they cannot be worked out.
pub type FormulaResults = Vec<Option<Vec<ResultValue>>>;

/// Works out the formulas. Every other cell goes in as its value, and a stale one as an error.
/// If `unknown` is given, its cells and the stale ones go in as a stand-in number.
pub fn work_out(
    grid: BookCells,
    formulas: &[&ResolvedFormula],
    unknown: Option<&HashSet<Spot>>,
) -> FormulaResults {
    let has_work = formulas.iter().any(|formula| formula.text.is_some());
    if has_work
        && formulas.len() <= MOST_FORMULAS
        && let Some(results) = on_a_large_stack(|| evaluate(grid, formulas, unknown))
    {
        return results;
    }
    vec![None; formulas.len()]
}

/// Runs the engine on a thread of its own. `None` if it panics.
pub fn on_a_large_stack<T: Send>(work: impl FnOnce() -> Option<T> + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK);
        let thread = builder.spawn_scoped(scope, || guard::contained(work).flatten());
        thread.ok()?.join().ok()?
    })
}

/// Works the formulas out in rounds, each of which takes the results of the earlier ones as plain values.
fn evaluate(
    grid: BookCells,
    formulas: &[&ResolvedFormula],
    unknown: Option<&HashSet<Spot>>,
) -> Option<FormulaResults> {
    let mut results = vec![None; formulas.len()];
    let mut new_values = NewValues::default();
    let mut rounds = rounds(formulas).into_iter().peekable();
    while let Some(round) = rounds.next() {
        let in_round: Vec<&ResolvedFormula> = round.iter().map(|&index| formulas[index]).collect();
        let own_cells = in_round.iter().flat_map(|formula| formula.cells());
        let pending = own_cells.chain(unknown.into_iter().flatten().copied());
        let known = KnownCells::new(grid, &new_values, pending);
        let round_results = evaluate_round(&known, &in_round, unknown)?;
        for (index, result) in round.into_iter().zip(round_results) {
            // A formula that is not for the engine keeps its stored value meanwhile.
            let formula = formulas[index];
            if rounds.peek().is_some() && formula.text.is_some() {
                let value = result.iter().flatten().next().cloned();
                let content = value.map_or(Content::Stale, ResultValue::into_content);
                new_values.insert(formula.spot, content);
            }
            results[index] = result;
        }
    }
    Some(results)
}

fn evaluate_round<'a>(
    known: &'a KnownCells<'a>,
    formulas: &[&ResolvedFormula],
    unknown: Option<&HashSet<Spot>>,
) -> Option<FormulaResults> {
    // The usual totals over long tables are answered beforehand.
    let mut tallies = Tallies::new(known);
    let shortened: Vec<Option<ResolvedFormula>> =
        formulas.iter().map(|it| tallies.shorten(it)).collect();
    let formulas: Vec<&ResolvedFormula> = shortened
        .iter()
        .zip(formulas)
        .map(|(short, long)| short.as_ref().unwrap_or(long))
        .collect();

    let mut book = EngineBook::new(known.grid)?;
    book.add_values(&formulas, known, unknown);
    let mut positions = Positions::new(known);
    let translations: Vec<Option<Translation>> = formulas
        .iter()
        .map(|it| book.translate(it, Some(&mut positions)))
        .collect();
    book.add_positions(&positions.found);
    let highest_cost = highest_cost_allowed(&translations);
    let mut is_added = Vec::new();
    for (formula, translation) in formulas.iter().zip(translations) {
        let translation = translation.filter(|it| it.cost <= highest_cost);
        is_added.push(translation.is_some());
        if let Some(translation) = translation {
            book.add_formula(formula, translation.text);
        }
    }

    let mut model = Model::from_workbook(book.finish(), "en").ok()?;
    model.evaluate();
    let mut results = Vec::new();
    for (formula, is_added) in formulas.iter().zip(is_added) {
        let values = formula
            .cells()
            .map(|spot| result_in(&model.workbook, formula, spot));
        results.push(if is_added { values.collect() } else { None });
    }
    Some(results)
}

/// The highest cost at which the formulas that cost no more stay within the budget.
fn highest_cost_allowed(translations: &[Option<Translation>]) -> u64 {
    let mut costs: Vec<u64> = translations.iter().flatten().map(|it| it.cost).collect();
    costs.retain(|&cost| cost <= LARGEST_READ);
    costs.sort_unstable();
    let mut total = 0;
    for cost in costs {
        total += cost;
        if total > BUDGET {
            return cost - 1;
        }
    }
    LARGEST_READ
}

/// The value that a formula has given one of its cells. Adding 0 turns a negative zero into the usual one.
pub fn result_in(book: &Workbook, formula: &ResolvedFormula, spot: Spot) -> Option<ResultValue> {
    let (row, column) = position(spot);
    match book.worksheets[spot.sheet].cell(row, column)?.into_owned() {
        // A result that no longer fits its cells is for Excel to spread out.
        Cell::ArrayFormula { r: size, .. } if size != array_size(formula) => None,
        Cell::CellFormula { v: value, .. } | Cell::ArrayFormula { v: value, .. } => match value {
            FormulaValue::Number(number) => Some(ResultValue::Number(number + 0.0)),
            FormulaValue::Text(text) => text_result(&text),
            FormulaValue::Boolean(truth) => Some(ResultValue::Bool(truth)),
            FormulaValue::Error { ei: kind, .. } => error_result(&kind),
            FormulaValue::Unevaluated => None,
        },
        Cell::SpillCell { v: value, .. } => match value {
            SpillValue::Number(number) => Some(ResultValue::Number(number + 0.0)),
            SpillValue::Text(text) => text_result(&text),
            SpillValue::Boolean(truth) => Some(ResultValue::Bool(truth)),
            SpillValue::Error(kind) => error_result(&kind),
        },
        _ => None,
    }
}

/// A text, unless it is longer than a cell can hold.
fn text_result(text: &str) -> Option<ResultValue> {
    let text = restore_line_breaks(text);
    (text.chars().count() <= CELL_CHARACTERS).then_some(ResultValue::Text(text))
}

/// An error that Excel would give too. The others mean that the formula was given up.
fn error_result(kind: &Error) -> Option<ResultValue> {
    let is_excels = matches!(
        kind,
        Error::REF | Error::VALUE | Error::DIV | Error::NA | Error::NUM | Error::NULL
    );
    is_excels.then(|| ResultValue::Error(kind.to_string()))
}
