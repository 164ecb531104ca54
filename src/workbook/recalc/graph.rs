//! Which formulas depend on which cells.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::resolve::Formula;
use crate::workbook::outline::Spot;

/// The formulas that are among `seeds` or depend, however indirectly, on those or on `cells`, by their
/// places in the list. Volatile ones keep their values, and so depend on nothing.
pub fn dependents(
    formulas: &[&Formula],
    seeds: Vec<usize>,
    cells: impl Iterator<Item = Spot>,
) -> Vec<bool> {
    let mut readers = Readers::new(formulas);
    let mut reached = vec![false; formulas.len()];
    let mut pending = seeds;
    cells.for_each(|cell| readers.take(cell, &mut pending));
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            formulas[index]
                .cells()
                .for_each(|cell| readers.take(cell, &mut pending));
        }
    }
    reached
}

/// The ranges that formulas read, grouped by their sheet and columns.
struct Readers {
    groups: Vec<Spans>,
    /// For each sheet, the first column, the last column and the place of each group.
    columns: HashMap<usize, Vec<(u32, u32, usize)>>,
    /// The groups over each column that has been asked about.
    known: HashMap<(usize, u32), Vec<usize>>,
}

impl Readers {
    fn new(formulas: &[&Formula]) -> Self {
        let mut grouped = BTreeMap::<_, Vec<_>>::new();
        for (index, formula) in formulas
            .iter()
            .enumerate()
            .filter(|(_, formula)| !formula.is_volatile)
        {
            for &(sheet, area) in &formula.inputs {
                grouped
                    .entry((sheet, area.left, area.right))
                    .or_default()
                    .push((area.top, area.bottom, index));
            }
        }
        let mut readers = Self {
            groups: Vec::new(),
            columns: HashMap::default(),
            known: HashMap::default(),
        };
        for ((sheet, left, right), spans) in grouped {
            readers
                .columns
                .entry(sheet)
                .or_default()
                .push((left, right, readers.groups.len()));
            readers.groups.push(Spans::new(spans));
        }
        readers
    }

    /// Moves the formulas that read a cell into `found`. No range is found twice.
    fn take(&mut self, cell: Spot, found: &mut Vec<usize>) {
        let over = self
            .known
            .entry((cell.sheet, cell.column))
            .or_insert_with(|| {
                let groups = self.columns.get(&cell.sheet).into_iter().flatten();
                groups
                    .filter(|group| (group.0..=group.1).contains(&cell.column))
                    .map(|group| group.2)
                    .collect()
            });
        over.retain(|&group| self.groups[group].take(cell.row, found));
    }
}

/// Spans of rows, each with its reader, in a tree that finds those over a row without looking at the rest.
struct Spans {
    /// Top, bottom and reader, by their tops.
    spans: Vec<(u32, u32, usize)>,
    /// For each node, the row after the lowest bottom under it, or 0 once all those are taken.
    ends: Vec<u32>,
}

impl Spans {
    fn new(mut spans: Vec<(u32, u32, usize)>) -> Self {
        spans.sort_unstable();
        let leaves = spans.len().next_power_of_two();
        let mut ends = vec![0; 2 * leaves];
        ends[leaves..]
            .iter_mut()
            .zip(&spans)
            .for_each(|(end, span)| *end = span.1 + 1);
        (1..leaves)
            .rev()
            .for_each(|node| ends[node] = ends[2 * node].max(ends[2 * node + 1]));
        Self { spans, ends }
    }

    /// Takes the spans over a row, and tells whether any others are left.
    fn take(&mut self, row: u32, found: &mut Vec<usize>) -> bool {
        self.take_under(1, 0, self.ends.len() / 2, row, found);
        self.ends[1] > 0
    }

    fn take_under(
        &mut self,
        node: usize,
        first: usize,
        count: usize,
        row: u32,
        found: &mut Vec<usize>,
    ) {
        if self.ends[node] <= row || self.spans[first].0 > row {
            return;
        }
        if count == 1 {
            found.push(self.spans[first].2);
            self.ends[node] = 0;
        } else {
            self.take_under(2 * node, first, count / 2, row, found);
            self.take_under(2 * node + 1, first + count / 2, count / 2, row, found);
            self.ends[node] = self.ends[2 * node].max(self.ends[2 * node + 1]);
        }
    }
}
