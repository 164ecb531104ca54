//! Keeps formulas' values true: works out those that a file lacks, and those whose inputs a run changes.

mod calls;
mod cause;
mod engine;
mod expand;
mod graph;
mod resolve;
mod tally;
mod translate;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

pub use cause::Tracer;
use engine::{Value, Values};
use resolve::{Formula, Resolver};

use super::change::{BookChange, Writes};
use super::dates::{Epoch, Shown};
use super::google::GoogleFormula;
use super::outline::{Gap, Outline, Spot};
use super::{Cell, Content, Sheet};

/// A workbook's cells at one moment.
#[derive(Clone, Copy)]
struct Grid<'a> {
    sheets: &'a [&'a Sheet],
    outline: &'a Outline,
}

/// Works out the formulas whose stored values are missing or in doubt, and gives those whose values are now other
/// than the file's.
pub fn mend(sheets: &mut [Sheet], outline: &Outline, mut gaps: Vec<(Spot, Gap)>) -> Vec<Spot> {
    let all: Vec<&Sheet> = sheets.iter().collect();
    let grid = Grid {
        sheets: &all,
        outline,
    };
    // Placeholders outlive a conversion by LibreOffice, and then show only in that all are zero.
    let is_zero = |cell: &Cell| outline.epoch.number(&cell.content) == Some(0.0);
    if gaps.is_empty()
        && sheets
            .iter()
            .flat_map(Sheet::formulas)
            .all(|(_, cell, _)| is_zero(cell))
    {
        gaps.extend(grid.formulas().map(|spot| (spot, Gap::Doubted)));
    }
    if gaps.is_empty() {
        return Vec::new();
    }
    let formulas = Resolver::new(grid).formulas(&gaps.iter().map(|gap| gap.0).collect::<Vec<_>>());
    let formulas: Vec<&Formula> = formulas.iter().collect();
    let values = engine::work_out(grid, &formulas, None);
    let contents = settle(grid, &formulas, values);
    let gaps: HashMap<Spot, Gap> = gaps.into_iter().collect();
    let mut unsaved = Vec::new();
    for (spot, content) in contents {
        let cell = sheets[spot.sheet].cell_mut(spot.row, spot.column);
        let is_news = match gaps.get(&spot) {
            Some(Gap::Missing) => true,
            Some(Gap::Placeholder) => content != cell.content,
            Some(Gap::Doubted) | None => content != cell.content && content != Content::Stale,
        };
        if is_news {
            cell.content = content;
            unsaved.push(spot);
        }
    }
    unsaved
}

/// Takes the value from all that rests on a formula of Google's that is out of date, and gives those cells.
/// Excel and LibreOffice store values for them, worked out from the fallback.
pub fn drop_fallbacks(sheets: &mut [Sheet], outline: &Outline) -> Vec<Spot> {
    let all: Vec<&Sheet> = sheets.iter().collect();
    let grid = Grid {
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
    let formulas = Resolver::new(grid).formulas(&grid.formulas().collect::<Vec<_>>());
    let formulas: Vec<&Formula> = formulas.iter().collect();
    // There is no telling what `INDIRECT` or `OFFSET` read when the file was saved.
    let roamers = (0..formulas.len()).filter(|&index| was_saved_since && formulas[index].roams);
    let is_lost = graph::dependents(&formulas, roamers.collect(), lost.iter().copied());
    for (formula, _) in formulas.iter().zip(is_lost).filter(|(_, is_lost)| *is_lost) {
        lost.extend(formula.cells());
    }
    lost.retain(|spot| {
        let cell = sheets[spot.sheet].cell_mut(spot.row, spot.column);
        let had_value = std::mem::replace(&mut cell.content, Content::Stale) != Content::Stale;
        had_value || GoogleFormula::in_cell(cell).is_some_and(|google| !google.is_out_of_date())
    });
    lost
}

/// Adds to a change the new value of every formula that it bears on, and those of the `unsaved` ones.
pub fn refresh(old: &[Sheet], outline: &Outline, unsaved: &[Spot], change: &mut BookChange) {
    let fills = change.sheets.iter().any(|sheet| !sheet.copies.is_empty());
    if !fills && old.iter().all(|sheet| sheet.formulas().next().is_none()) {
        return;
    }
    let old: Vec<&Sheet> = old.iter().chain(&change.added).collect();
    let applied = old
        .par_iter()
        .enumerate()
        .map(|(index, &sheet)| match change.touches(index) {
            true => Cow::Owned(change.applied(index, sheet)),
            false => Cow::Borrowed(sheet),
        });
    let applied: Vec<Cow<Sheet>> = applied.collect();
    let new: Vec<&Sheet> = applied.iter().map(AsRef::as_ref).collect();
    let (before, after) = (
        Grid {
            sheets: &old,
            outline,
        },
        Grid {
            sheets: &new,
            outline: &change.outline,
        },
    );
    let kept = unsaved.iter().map(|&spot| change.moves.spot(spot));
    let kept = kept.filter_map(|spot| Some((spot, after.cell(spot)?.content.clone())));
    let values = kept.chain(new_values(before, after, change));
    let values: Vec<_> = values
        .filter_map(|(spot, content)| Some((spot, content, after.cell(spot)?.formula.clone()?)))
        .collect();
    drop(applied);
    change.store(values);
}

/// The formulas whose values differ after a change.
fn new_values(before: Grid, after: Grid, change: &BookChange) -> Vec<(Spot, Content)> {
    let origins = origins(before, change);
    let copies: HashSet<Spot> = change
        .sheets
        .iter()
        .flat_map(|sheet| &sheet.copies)
        .map(|copy| copy.0)
        .collect();
    let resolver = Resolver::new(before);
    let all = Resolver::new(after).formulas(&after.formulas().collect::<Vec<_>>());
    let is_edited = edited(change).next().is_some();
    let is_reshaped = |new: &Formula| {
        let old = origins
            .get(&new.spot)
            .and_then(|&old| resolver.formula(old));
        old.is_none_or(|old| old.is_reshaped_as(new, &change.moves))
    };
    let seeds = all.par_iter().enumerate().filter(|(_, formula)| {
        copies.contains(&formula.spot)
            || (is_edited && formula.roams && !formula.is_volatile)
            || (change.moves.grows() && is_reshaped(formula))
    });
    let is_dirty = graph::dependents(
        &all.iter().collect::<Vec<_>>(),
        seeds.map(|seed| seed.0).collect(),
        edited(change),
    );
    let dirty: Vec<&Formula> = all
        .iter()
        .zip(is_dirty)
        .filter_map(|(formula, is_dirty)| is_dirty.then_some(formula))
        .collect();

    let mut checked: Vec<Spot> = dirty
        .iter()
        .filter_map(|formula| origins.get(&formula.spot).copied())
        .collect();
    checked.sort_unstable();
    checked.dedup();
    let (distrusted, mut values) = rayon::join(
        || distrusted(before, &resolver.formulas(&checked)),
        || engine::work_out(after, &dirty, None),
    );
    for (formula, value) in dirty.iter().zip(&mut values) {
        value.take_if(|_| {
            origins
                .get(&formula.spot)
                .is_some_and(|origin| distrusted.contains(origin))
        });
    }
    let mut contents = settle(after, &dirty, values);
    contents.retain(|(spot, content)| {
        after
            .cell(*spot)
            .is_none_or(|cell| cell.content != *content)
    });
    contents
}

/// What the formulas' cells show. A formula that rests on one with no value has none either.
fn settle(grid: Grid, formulas: &[&Formula], mut values: Values) -> Vec<(Spot, Content)> {
    let is_stale = |spot: &Spot| {
        grid.cell(*spot)
            .is_some_and(|cell| cell.content == Content::Stale)
    };
    let stale: Vec<Spot> = grid.formulas().filter(is_stale).collect();
    let spread = |values: &mut Values| {
        let unknown = (0..values.len())
            .filter(|&index| values[index].is_none())
            .collect();
        let is_unknown = graph::dependents(formulas, unknown, stale.iter().copied());
        values
            .iter_mut()
            .zip(is_unknown)
            .for_each(|(value, is_unknown)| drop(value.take_if(|_| is_unknown)));
    };
    if !stale.is_empty() || values.contains(&None) {
        spread(&mut values);
        if formulas
            .iter()
            .zip(&values)
            .any(|(formula, value)| formula.roams && value.is_some())
        {
            drop_swayed(grid, formulas, &mut values);
            spread(&mut values);
        }
    }
    let mut contents = Vec::new();
    for (formula, values) in formulas.iter().zip(values) {
        let mut values = values.into_iter().flatten();
        contents.extend(formula.cells().map(|spot| {
            (
                spot,
                values
                    .next()
                    .map_or(Content::Stale, |it| grid.content(spot, it)),
            )
        }));
    }
    contents
}

/// What `INDIRECT` or `OFFSET` reads shows only by trying: drops the values that change with the unknown ones.
fn drop_swayed(grid: Grid, formulas: &[&Formula], values: &mut Values) {
    let (known, unknown): (Vec<_>, Vec<_>) = formulas
        .iter()
        .zip(values)
        .partition(|(_, value)| value.is_some());
    let decoys = unknown
        .iter()
        .flat_map(|(formula, _)| formula.cells())
        .collect();
    let again = engine::work_out(
        grid,
        &known
            .iter()
            .map(|(formula, _)| **formula)
            .collect::<Vec<_>>(),
        Some(&decoys),
    );
    for ((_, value), again) in known.into_iter().zip(again) {
        value.take_if(|value| again.as_ref() != Some(value));
    }
}

/// The cells whose values the edits set.
fn edited(change: &BookChange) -> impl Iterator<Item = Spot> {
    change
        .sheets
        .iter()
        .enumerate()
        .flat_map(|(sheet, change)| {
            let is_sum = |text: &str, writes| {
                writes == Writes::Formula && super::formula::is_plain_sum(text)
            };
            let puts = change.puts.iter().filter(move |put| {
                put.formula
                    .as_ref()
                    .is_none_or(|text| is_sum(text, put.writes))
            });
            puts.map(move |put| Spot {
                sheet,
                row: put.row,
                column: put.column,
            })
        })
}

/// For each formula of the changed workbook, the old cell that it was or was copied from.
fn origins(before: Grid, change: &BookChange) -> HashMap<Spot, Spot> {
    let copies = change
        .sheets
        .iter()
        .flat_map(|sheet| &sheet.copies)
        .map(|&(spot, row)| (spot, Spot { row, ..spot }));
    before
        .formulas()
        .map(|spot| (change.moves.spot(spot), spot))
        .chain(copies)
        .collect()
}

/// The formulas that do not give their stored values from their old inputs. The engine must read them otherwise
/// than the GM's program does, so its new values cannot be trusted either.
fn distrusted(before: Grid, formulas: &[Formula]) -> HashSet<Spot> {
    let values = engine::work_out(before, &formulas.iter().collect::<Vec<_>>(), None);
    let is_reproduced = |formula: &Formula, values: &[Value]| {
        formula.cells().zip(values).all(|(spot, value)| {
            before
                .cell(spot)
                .is_none_or(|cell| agrees(value, &cell.content, before.outline.epoch))
        })
    };
    let failed = formulas
        .iter()
        .zip(&values)
        .filter(|(formula, values)| !values.as_ref().is_some_and(|it| is_reproduced(formula, it)));
    failed.map(|(formula, _)| formula.spot).collect()
}

fn agrees(value: &Value, stored: &Content, epoch: Epoch) -> bool {
    match (value, stored) {
        (Value::Number(number), stored) => {
            let stored = if let Content::Bool(value) = stored {
                Some(f64::from(*value))
            } else {
                epoch.number(stored)
            };
            // A date is kept to the millisecond.
            stored.is_some_and(|stored| (number - stored).abs() <= 2e-8 + 1e-9 * stored.abs())
        }
        (Value::Text(text), Content::Text(stored)) => text == stored,
        (Value::Text(text), Content::Blank) => text.is_empty(),
        (Value::Bool(value), Content::Bool(stored)) => value == stored,
        (Value::Bool(value), Content::Number(stored)) => f64::from(*value) == *stored,
        (Value::Error(_), Content::Error(_)) => true,
        _ => false,
    }
}

impl<'a> Grid<'a> {
    fn cell(&self, spot: Spot) -> Option<&'a Cell> {
        self.sheets.get(spot.sheet)?.cell(spot.row, spot.column)
    }

    /// The cells that hold formulas.
    fn formulas(&self) -> impl Iterator<Item = Spot> + use<'a> {
        let sheets = self.sheets.iter().enumerate();
        sheets.flat_map(|(sheet, cells)| {
            cells.formulas().map(move |(row, cell, _)| Spot {
                sheet,
                row,
                column: cell.column,
            })
        })
    }

    /// What a cell shows with a new value in it.
    fn content(&self, spot: Spot, value: Value) -> Content {
        match value {
            Value::Number(number) => self
                .cell(spot)
                .map_or(Shown::Number, |cell| Shown::of(&cell.content))
                .content(number, self.outline.epoch),
            Value::Text(text) => Content::Text(text.into()),
            Value::Bool(value) => Content::Bool(value),
            Value::Error(error) => Content::Error(error.into()),
        }
    }
}
