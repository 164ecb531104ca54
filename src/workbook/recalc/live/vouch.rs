//! Finds the live formulas that cannot be vouched for, before any is needed.
//!
//! A formula is live if a battle's inputs or dice reach it. The others are settled, and their stored values stand.

use foldhash::HashSet;

use super::trace::TracedFormulas;
use crate::schema::{Address, Problem, Problems};
use crate::workbook::outline::Spot;
use crate::workbook::recalc::on_writing::unreproduced;
use crate::workbook::recalc::resolve::ResolvedFormula;
use crate::workbook::recalc::{BookCells, graph};
use crate::workbook::{Content, STALE_FORMULA};

/// How many cells are listed as being at fault.
pub const MOST_LISTED: usize = 10;

pub fn reads(formula: &ResolvedFormula, spot: Spot) -> bool {
    let mut inputs = formula.inputs.iter();
    inputs.any(|(sheet, area)| *sheet == spot.sheet && area.contains(spot.row, spot.column))
}

pub fn address(grid: BookCells, spot: Spot) -> Address {
    grid.sheets[spot.sheet].address(spot.row, spot.column)
}

pub fn formula_text<'a>(grid: BookCells<'a>, spot: Spot) -> &'a str {
    let formula = grid.cell(spot).and_then(|cell| cell.formula.as_deref());
    formula.unwrap_or("")
}

/// The settled formulas that are read and have no value. `IFERROR` would hide that.
pub fn stale_cells(grid: BookCells, traced: &TracedFormulas, outputs: &[Spot]) -> Problems {
    let cells = traced.settled.iter().flat_map(ResolvedFormula::cells);
    let stale = cells.filter(|&spot| grid.content(spot) == Some(&Content::Stale));
    let read = stale.filter(|&spot| {
        let mut live = traced.live.iter();
        outputs.contains(&spot) || live.any(|it| it.has_hidden_inputs || reads(it, spot))
    });
    let mistake = |spot| {
        Problem::error(format!(
            "the calculator reads this cell, which holds {STALE_FORMULA}"
        ))
        .at(address(grid, spot))
        .help("open the workbook in your spreadsheet program, and save it")
    };
    read.take(MOST_LISTED).map(mistake).collect()
}

/// The mistake of a live formula that the engine cannot work out at all.
pub fn unworkable(grid: BookCells, spot: Spot) -> Problem {
    Problem::error("the calculator needs this formula, and turnsheet cannot work it out")
        .at(address(grid, spot))
        .help(format!(
            "write it with the functions that the manual's page on formulas lists, and with no RAND in an array formula. It is ={}",
            formula_text(grid, spot)
        ))
}

/// The formulas that do not give the values that the GM's spreadsheet program stored for them.
pub fn disagreements(grid: BookCells, traced: &TracedFormulas, inputs: &[Spot]) -> Problems {
    // A file that a script wrote has no roll stored, or a zero for one, and so nothing to compare with.
    let rollers: HashSet<Spot> = traced.dice.iter().map(|&(spot, _)| spot).collect();
    let is_unset = |spot: &Spot| match grid.content(*spot) {
        Some(Content::Number(number)) => *number == 0.0 && rollers.contains(spot),
        content => content == Some(&Content::Stale),
    };
    let unset: Vec<Spot> = rollers
        .iter()
        .chain(inputs)
        .copied()
        .filter(is_unset)
        .collect();
    let live: Vec<&ResolvedFormula> = traced.live.iter().collect();
    let hidden =
        (0..live.len()).filter(|&index| live[index].has_hidden_inputs && !unset.is_empty());
    let is_excused = graph::dependents(&live, hidden.collect(), unset.iter().copied());

    let mut compared = vec![];
    for (formula, is_excused) in traced.live.iter().zip(is_excused) {
        if !is_excused && !rollers.contains(&formula.spot) {
            compared.push(formula.clone());
        }
    }
    let failed = unreproduced(grid, &compared);
    // A formula that only reads one which failed is not at fault itself.
    let at_fault = compared
        .iter()
        .filter(|formula| failed.contains(&formula.spot));
    let (firsts, others): (Vec<_>, Vec<_>) =
        at_fault.partition(|formula| failed.iter().all(|&spot| !reads(formula, spot)));
    let listed = if firsts.is_empty() { others } else { firsts };
    let mistake = |formula: &ResolvedFormula| {
        Problem::error("turnsheet cannot vouch for this formula: from the values now in the tab, it does not get what your spreadsheet program got")
            .at(address(grid, formula.spot))
            .help(format!(
                "recalculate the workbook and save it. If that does not help, look for a circular reference, or write it more simply. It is ={}",
                formula_text(grid, formula.spot)
            ))
    };
    listed.into_iter().map(mistake).collect()
}
