//! Turns the engine's results into what cells show. A formula that rests on one with no value has none either.

use super::engine::{self, FormulaResults, ResultValue};
use super::resolve::ResolvedFormula;
use super::{BookCells, graph};
use crate::workbook::Content;
use crate::workbook::dates::Shown;
use crate::workbook::outline::Spot;

/// What each cell of the formulas shows, given the engine's results for them.
pub fn settle(
    grid: BookCells,
    formulas: &[&ResolvedFormula],
    mut results: FormulaResults,
) -> Vec<(Spot, Content)> {
    let stale: Vec<Spot> = grid
        .formulas()
        .filter(|&spot| grid.content(spot) == Some(&Content::Stale))
        .collect();
    if !stale.is_empty() || results.contains(&None) {
        drop_dependents(formulas, &stale, &mut results);
        let mut with_results = formulas.iter().zip(&results);
        if with_results.any(|(formula, result)| formula.has_hidden_inputs && result.is_some()) {
            drop_hidden_dependents(grid, formulas, &mut results);
            drop_dependents(formulas, &stale, &mut results);
        }
    }

    let mut contents = Vec::new();
    for (formula, result) in formulas.iter().zip(results) {
        let mut values = result.into_iter().flatten();
        for spot in formula.cells() {
            let content = match values.next() {
                Some(value) => shown_in(grid, spot, value),
                None => Content::Stale,
            };
            contents.push((spot, content));
        }
    }
    contents
}

/// Drops the results of the formulas that rest on a `stale` cell, or on a formula with no result.
fn drop_dependents(formulas: &[&ResolvedFormula], stale: &[Spot], results: &mut FormulaResults) {
    let unknown = (0..results.len()).filter(|&index| results[index].is_none());
    let is_unknown = graph::dependents(formulas, unknown.collect(), stale.iter().copied());
    for (result, is_unknown) in results.iter_mut().zip(is_unknown) {
        if is_unknown {
            *result = None;
        }
    }
}

/// What `INDIRECT` or `OFFSET` reads shows only by trying. So the formulas are worked out again with a stand-in
/// for every unknown value, and the results that change are dropped.
fn drop_hidden_dependents(
    grid: BookCells,
    formulas: &[&ResolvedFormula],
    results: &mut FormulaResults,
) {
    let (known, unknown): (Vec<_>, Vec<_>) = formulas
        .iter()
        .copied()
        .zip(results)
        .partition(|(_, result)| result.is_some());
    let unknown_cells = unknown.iter().flat_map(|(formula, _)| formula.cells());
    let known_formulas: Vec<&ResolvedFormula> = known.iter().map(|(formula, _)| *formula).collect();
    let second_results = engine::work_out(grid, &known_formulas, Some(&unknown_cells.collect()));
    for ((_, result), second) in known.into_iter().zip(second_results) {
        if *result != second {
            *result = None;
        }
    }
}

/// What a cell shows with a new value in it. A number is still a date or a percentage if the cell's was.
fn shown_in(grid: BookCells, spot: Spot, value: ResultValue) -> Content {
    match value {
        ResultValue::Number(number) => {
            let shown = grid.content(spot).map_or(Shown::Number, Shown::of);
            shown.content(number, grid.outline.epoch)
        }
        other => other.into_content(),
    }
}
