//! Gives new values to the formulas that a turn's edits reach, before the workbook is written.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::engine::{self, ResultValue};
use super::resolve::{ResolvedFormula, Resolver};
use super::settle::settle;
use super::{BookCells, graph};
use crate::workbook::change::{BookChange, Writes};
use crate::workbook::dates::Epoch;
use crate::workbook::formula::is_plain_sum;
use crate::workbook::outline::{Outline, Spot};
use crate::workbook::{Content, Sheet};

/// For each formula of the changed workbook, the old cell that it was or was copied from.
type FormulaOrigins = HashMap<Spot, Spot>;

/// Adds to a change the new value of every formula that it reaches, and the values of the `unsaved` formulas.
pub fn refresh(old: &[Sheet], outline: &Outline, unsaved: &[Spot], change: &mut BookChange) {
    let copies_formulas = change.sheets.iter().any(|sheet| !sheet.copies.is_empty());
    let has_formulas = old.iter().any(|sheet| sheet.formulas().next().is_some());
    if !copies_formulas && !has_formulas {
        return;
    }

    let old: Vec<&Sheet> = old.iter().chain(&change.added).collect();
    let edited = edited_sheets(&old, change);
    let new: Vec<&Sheet> = edited.iter().map(AsRef::as_ref).collect();
    let before = BookCells {
        sheets: &old,
        outline,
    };
    let after = BookCells {
        sheets: &new,
        outline: &change.outline,
    };

    let mut contents = Vec::new();
    for spot in unsaved.iter().map(|&spot| change.moves.spot(spot)) {
        contents.extend(after.content(spot).map(|content| (spot, content.clone())));
    }
    contents.extend(new_contents(before, after, change));
    let with_formulas: Vec<_> = contents
        .into_iter()
        .filter_map(|(spot, content)| Some((spot, content, after.cell(spot)?.formula.clone()?)))
        .collect();
    drop(edited);
    change.store(with_formulas);
}

/// The sheets with the change made. Only those that it touches are copied.
fn edited_sheets<'a>(old: &[&'a Sheet], change: &BookChange) -> Vec<Cow<'a, Sheet>> {
    let sheets = old.par_iter().enumerate();
    let edited = sheets.map(|(index, &sheet)| match change.touches(index) {
        true => Cow::Owned(change.applied(index, sheet)),
        false => Cow::Borrowed(sheet),
    });
    edited.collect()
}

/// The formulas whose values differ after a change, each with what it now shows.
fn new_contents(before: BookCells, after: BookCells, change: &BookChange) -> Vec<(Spot, Content)> {
    let origins = origins(before, change);
    let old_resolver = Resolver::new(before);
    let all = Resolver::new(after).all_formulas();
    let reached = reached_formulas(&all, change, &origins, &old_resolver);

    // While the new values are worked out, the same formulas are tried on their old inputs.
    let mut old_spots: Vec<Spot> = reached
        .iter()
        .filter_map(|formula| origins.get(&formula.spot).copied())
        .collect();
    old_spots.sort_unstable();
    old_spots.dedup();
    let (unreproduced, mut results) = rayon::join(
        || unreproduced(before, &old_resolver.formulas(&old_spots)),
        || engine::work_out(after, &reached, None),
    );
    for (formula, result) in reached.iter().zip(&mut results) {
        let origin = origins.get(&formula.spot);
        if origin.is_some_and(|origin| unreproduced.contains(origin)) {
            *result = None;
        }
    }

    let mut contents = settle(after, &reached, results);
    contents.retain(|(spot, content)| after.content(*spot) != Some(content));
    contents
}

/// The formulas whose values a change may alter.
fn reached_formulas<'a>(
    all: &'a [ResolvedFormula],
    change: &BookChange,
    origins: &FormulaOrigins,
    old_resolver: &Resolver,
) -> Vec<&'a ResolvedFormula> {
    let copies: HashSet<Spot> = copies(change).map(|(copy, _)| copy).collect();
    let sets_values = !edited_cells(change).is_empty();

    // These need working out even if no cell that they name has changed.
    let touched = all.par_iter().enumerate().filter(|(_, formula)| {
        copies.contains(&formula.spot)
            || (sets_values && formula.has_hidden_inputs && !formula.is_volatile)
            || (change.moves.grows() && is_reshaped(formula, change, origins, old_resolver))
    });
    let touched = touched.map(|(index, _)| index).collect();

    let all: Vec<&ResolvedFormula> = all.iter().collect();
    let is_reached = graph::dependents(&all, touched, edited_cells(change).into_iter());
    all.into_iter()
        .zip(is_reached)
        .filter_map(|(formula, is_reached)| is_reached.then_some(formula))
        .collect()
}

/// Whether a formula is new, or added rows can have changed its value by themselves.
fn is_reshaped(
    formula: &ResolvedFormula,
    change: &BookChange,
    origins: &FormulaOrigins,
    old_resolver: &Resolver,
) -> bool {
    let origin = origins.get(&formula.spot);
    let old = origin.and_then(|&origin| old_resolver.formula(origin));
    old.is_none_or(|old| old.is_reshaped_as(formula, &change.moves))
}

/// The cells whose values the edits set. A plain sum that is made longer is one.
fn edited_cells(change: &BookChange) -> Vec<Spot> {
    let mut cells = Vec::new();
    for (sheet, sheet_change) in change.sheets.iter().enumerate() {
        for put in &sheet_change.puts {
            let sets_value = match &put.formula {
                Some(text) => put.writes == Writes::Formula && is_plain_sum(text),
                None => true,
            };
            if sets_value {
                cells.push(Spot {
                    sheet,
                    row: put.row,
                    column: put.column,
                });
            }
        }
    }
    cells
}

/// The cells that get a copy of a formula, each with the old cell that it is copied from.
fn copies(change: &BookChange) -> impl Iterator<Item = (Spot, Spot)> {
    let copies = change.sheets.iter().flat_map(|sheet| &sheet.copies);
    copies.map(|&(copy, row)| (copy, Spot { row, ..copy }))
}

fn origins(before: BookCells, change: &BookChange) -> FormulaOrigins {
    let moved = before.formulas().map(|old| (change.moves.spot(old), old));
    moved.chain(copies(change)).collect()
}

/// The formulas that do not give their stored values from their old inputs. The engine must read them otherwise
/// than the GM's program does, so its new values for them cannot be trusted either.
pub fn unreproduced(before: BookCells, formulas: &[ResolvedFormula]) -> HashSet<Spot> {
    let formulas: Vec<&ResolvedFormula> = formulas.iter().collect();
    let results = engine::work_out(before, &formulas, None);
    let mut failed = HashSet::default();
    for (formula, result) in formulas.into_iter().zip(results) {
        if !result.is_some_and(|values| gives_stored_values(before, formula, &values)) {
            failed.insert(formula.spot);
        }
    }
    failed
}

fn gives_stored_values(grid: BookCells, formula: &ResolvedFormula, values: &[ResultValue]) -> bool {
    formula.cells().zip(values).all(|(spot, value)| {
        let stored = grid.content(spot);
        stored.is_none_or(|stored| agrees(value, stored, grid.outline.epoch))
    })
}

/// Whether a value is the stored one. LibreOffice stores truth values as numbers, and has error codes of its own.
fn agrees(value: &ResultValue, stored: &Content, epoch: Epoch) -> bool {
    match (value, stored) {
        (ResultValue::Number(number), stored) => {
            let stored = match stored {
                Content::Bool(truth) => Some(f64::from(*truth)),
                other => epoch.number(other),
            };
            // A date is kept to the millisecond.
            stored.is_some_and(|stored| (number - stored).abs() <= 2e-8 + 1e-9 * stored.abs())
        }
        (ResultValue::Text(text), Content::Text(stored)) => text == stored,
        (ResultValue::Text(text), Content::Blank) => text.is_empty(),
        (ResultValue::Bool(truth), Content::Bool(stored)) => truth == stored,
        (ResultValue::Bool(truth), Content::Number(stored)) => f64::from(*truth) == *stored,
        (ResultValue::Error(_), Content::Error(_)) => true,
        _ => false,
    }
}
