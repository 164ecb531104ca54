//! Decides which formulas are worked out first. A short cut over a long range needs the values in it, so formulas
//! that read one wait for the formulas that they read.

use super::graph;
use super::known::LONG_RANGE;
use super::resolve::ResolvedFormula;

/// After so many rounds, all that is left is worked out at once.
const MOST_ROUNDS: usize = 8;
/// Another round is not worth its cost for fewer formulas than this.
const FEWEST_WAITING: usize = 32;

/// The formulas of each round, by their places in the list. None reads a formula of a later round.
pub fn rounds(formulas: &[&ResolvedFormula]) -> Vec<Vec<usize>> {
    let mut rounds = Vec::new();
    let mut left: Vec<usize> = (0..formulas.len()).collect();
    while rounds.len() + 1 < MOST_ROUNDS {
        let formulas: Vec<&ResolvedFormula> = left.iter().map(|&index| formulas[index]).collect();
        let Some(waits) = who_waits(&formulas) else {
            break;
        };
        let (later, now): (Vec<_>, Vec<_>) = left.iter().zip(waits).partition(|&(_, waits)| waits);
        rounds.push(now.into_iter().map(|(&index, _)| index).collect());
        left = later.into_iter().map(|(&index, _)| index).collect();
    }
    rounds.push(left);
    rounds
}

/// Tells for each formula whether it waits for a later round. `None` if nothing is gained by waiting.
fn who_waits(formulas: &[&ResolvedFormula]) -> Option<Vec<bool>> {
    let mut seeds: Vec<usize> = (0..formulas.len()).collect();
    seeds.retain(|&index| formulas[index].cost >= LONG_RANGE.into());
    if seeds.len() < FEWEST_WAITING {
        return None;
    }
    let cells = formulas.iter().flat_map(|formula| formula.cells());
    let reads_another = graph::dependents(formulas, Vec::new(), cells);
    seeds.retain(|&index| reads_another[index]);
    if seeds.len() < FEWEST_WAITING {
        return None;
    }

    // `INDIRECT` may read any formula, and an array may fill cells that the sheet does not have yet.
    let goes_last =
        |&index: &usize| formulas[index].has_hidden_inputs || formulas[index].array.is_some();
    seeds.extend((0..formulas.len()).filter(goes_last));
    let waits = graph::dependents(formulas, seeds, std::iter::empty());
    waits.contains(&false).then_some(waits)
}
