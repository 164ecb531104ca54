//! Finds the formulas that lie between some cells that are filled in and some that are read.

use std::collections::{BTreeMap, BTreeSet};

use super::dice::{self, Faces};
use crate::workbook::Area;
use crate::workbook::outline::Spot;
use crate::workbook::recalc::resolve::{EVERY_CELL, ResolvedFormula, Resolver};
use crate::workbook::recalc::{BookCells, graph};

/// The cells that a caller fills in and reads.
pub struct Ends<'a> {
    pub inputs: &'a [Spot],
    pub outputs: &'a [Spot],
    /// For each sheet, whether its random numbers keep their stored values.
    pub keeps_random_values: &'a [bool],
}

/// All the formulas that the outputs rest on, in reading order.
pub struct TracedFormulas {
    /// Those that an input or a die reaches. Their dice read the last sheet.
    pub live: Vec<ResolvedFormula>,
    /// The others, whose stored values stand.
    pub settled: Vec<ResolvedFormula>,
    /// Each die, after the cell whose formula rolls it.
    pub dice: Vec<(Spot, Faces)>,
}

/// `grid` ends with the sheet of dice.
pub fn trace(grid: BookCells, resolver: &Resolver, ends: &Ends) -> TracedFormulas {
    let mut formulas = upstream(grid, resolver, ends);
    formulas.sort_by_key(|formula| formula.spot);

    let mut faces = vec![];
    let mut rollers = vec![];
    let mut seeds = vec![];
    for (index, formula) in formulas.iter_mut().enumerate() {
        let spot = formula.spot;
        if ends.keeps_random_values[spot.sheet] {
            continue;
        }
        let random = formula.is_volatile.then(|| resolver.spelt_out(spot));
        let random = random.filter(|text| dice::is_random(text));
        // An array would need a die for each of its cells. It keeps no text, and so is refused.
        if let Some(text) = random.as_ref().filter(|_| formula.array.is_none())
            && let Some(rewritten) = dice::with_dice(text, &mut faces)
        {
            *formula = resolver.resolve(&rewritten, spot);
        }
        rollers.resize(faces.len(), spot);
        if random.is_some() || formula.has_hidden_inputs {
            seeds.push(index);
        }
        // A formula that reads the clock and an input too must not pass for settled.
        formula.is_volatile = false;
    }

    let all: Vec<&ResolvedFormula> = formulas.iter().collect();
    let is_live = graph::dependents(&all, seeds, ends.inputs.iter().copied());
    let mut is_live = is_live.into_iter();
    let (live, settled) = formulas
        .into_iter()
        .partition(|_| is_live.next() == Some(true));
    TracedFormulas {
        live,
        settled,
        dice: rollers.into_iter().zip(faces).collect(),
    }
}

/// Follows the outputs back. An input's own formula is not followed, since a value takes its place.
fn upstream(grid: BookCells, resolver: &Resolver, ends: &Ends) -> Vec<ResolvedFormula> {
    let mut unvisited = UnvisitedFormulas::default();
    for spot in grid.formulas().filter(|spot| !ends.inputs.contains(spot)) {
        let column = unvisited.0.entry((spot.sheet, spot.column));
        column.or_default().insert(spot.row);
    }
    let array_members = grid.outline.array_members();
    let tabs: BTreeSet<usize> = ends
        .inputs
        .iter()
        .chain(ends.outputs)
        .map(|it| it.sheet)
        .collect();

    let mut formulas = vec![];
    let mut areas: Vec<(usize, Area)> = ends.outputs.iter().copied().map(area_of).collect();
    while let Some((sheet, area)) = areas.pop() {
        for spot in unvisited.take(sheet, area) {
            areas.extend(array_members.get(&spot).copied().map(area_of));
            let Some(formula) = resolver.formula(spot) else {
                continue;
            };
            areas.extend(&formula.inputs);
            // `INDIRECT` and `OFFSET` may read any cell of the sheets in hand.
            if formula.has_hidden_inputs && !ends.keeps_random_values[spot.sheet] {
                let named = formula.inputs.iter().map(|&(sheet, _)| sheet);
                let sheets = named.chain([spot.sheet]).chain(tabs.iter().copied());
                areas.extend(sheets.map(|sheet| (sheet, EVERY_CELL)));
            }
            formulas.push(formula);
        }
    }
    formulas
}

fn area_of(spot: Spot) -> (usize, Area) {
    (spot.sheet, Area::cell(spot.row, spot.column))
}

/// For each sheet and column, the rows of the formulas that have not been followed yet.
#[derive(Default)]
struct UnvisitedFormulas(BTreeMap<(usize, u32), BTreeSet<u32>>);

impl UnvisitedFormulas {
    fn take(&mut self, sheet: usize, area: Area) -> Vec<Spot> {
        let mut taken = vec![];
        for (&(_, column), rows) in self.0.range_mut((sheet, area.left)..=(sheet, area.right)) {
            while let Some(&row) = rows.range(area.top..=area.bottom).next() {
                rows.remove(&row);
                taken.push(Spot { sheet, row, column });
            }
        }
        taken
    }
}
