//! Puts formulas' values right when a workbook is read.

use foldhash::HashMap;

use super::resolve::{ResolvedFormula, Resolver};
use super::settle::settle;
use super::{BookCells, engine, graph};
use crate::workbook::google::GoogleFormula;
use crate::workbook::outline::{Gap, Outline, Spot};
use crate::workbook::{Content, Sheet};

/// Works out the formulas whose stored values are missing or in doubt. Gives the cells that now differ from the file.
pub fn fill_gaps(sheets: &mut [Sheet], outline: &Outline, mut gaps: Vec<(Spot, Gap)>) -> Vec<Spot> {
    let all: Vec<&Sheet> = sheets.iter().collect();
    let grid = BookCells {
        sheets: &all,
        outline,
    };
    // Placeholders outlive a conversion by LibreOffice, and then show only in that all are zero.
    if gaps.is_empty() && are_all_formulas_zero(sheets, outline) {
        gaps.extend(grid.formulas().map(|spot| (spot, Gap::Doubted)));
    }
    if gaps.is_empty() {
        return Vec::new();
    }

    let spots: Vec<Spot> = gaps.iter().map(|&(spot, _)| spot).collect();
    let formulas = Resolver::new(grid).formulas(&spots);
    let formulas: Vec<&ResolvedFormula> = formulas.iter().collect();
    let results = engine::work_out(grid, &formulas, None);
    let contents = settle(grid, &formulas, results);

    let gaps: HashMap<Spot, Gap> = gaps.into_iter().collect();
    let mut unsaved = Vec::new();
    for (spot, content) in contents {
        let cell = sheets[spot.sheet].cell_mut(spot.row, spot.column);
        let replaces_stored = match gaps.get(&spot) {
            Some(Gap::Missing) => true,
            Some(Gap::Placeholder) => content != cell.content,
            Some(Gap::Doubted) | None => content != cell.content && content != Content::Stale,
        };
        if replaces_stored {
            cell.content = content;
            unsaved.push(spot);
        }
    }
    unsaved
}

fn are_all_formulas_zero(sheets: &[Sheet], outline: &Outline) -> bool {
    let mut formulas = sheets.iter().flat_map(Sheet::formulas);
    formulas.all(|(_, cell, _)| outline.epoch.number(&cell.content) == Some(0.0))
}

/// Takes the value from all that rests on a formula of Google's that is out of date, and gives those cells.
/// Excel and LibreOffice store values for them, worked out from the fallback.
pub fn drop_fallbacks(sheets: &mut [Sheet], outline: &Outline) -> Vec<Spot> {
    let all: Vec<&Sheet> = sheets.iter().collect();
    let grid = BookCells {
        sheets: &all,
        outline,
    };
    let mut lost = Vec::new();
    let mut was_saved_since = false;
    for spot in grid.formulas() {
        let Some(cell) = grid.cell(spot) else {
            continue;
        };
        let is_stale = cell.content == Content::Stale;
        if GoogleFormula::in_cell(cell).is_some_and(|google| is_stale || google.is_out_of_date()) {
            lost.push(spot);
            was_saved_since |= !is_stale;
        }
    }
    if lost.is_empty() {
        return lost;
    }

    let formulas = Resolver::new(grid).all_formulas();
    let formulas: Vec<&ResolvedFormula> = formulas.iter().collect();
    // There is no telling what `INDIRECT` or `OFFSET` read when the file was saved.
    let unsure =
        (0..formulas.len()).filter(|&index| was_saved_since && formulas[index].has_hidden_inputs);
    let is_lost = graph::dependents(&formulas, unsure.collect(), lost.iter().copied());
    for (formula, _) in formulas.iter().zip(is_lost).filter(|(_, is_lost)| *is_lost) {
        lost.extend(formula.cells());
    }

    // Only the cells that now differ from the file need saving.
    lost.retain(|spot| {
        let cell = sheets[spot.sheet].cell_mut(spot.row, spot.column);
        let had_value = std::mem::replace(&mut cell.content, Content::Stale) != Content::Stale;
        had_value || GoogleFormula::in_cell(cell).is_some_and(|google| !google.is_out_of_date())
    });
    lost
}
