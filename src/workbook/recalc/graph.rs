//! Which formulas depend on which cells.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::resolve::ResolvedFormula;
use crate::workbook::outline::Spot;

/// Tells for each formula whether it is reached: whether its place in the list is among `seeds`, or it depends,
/// however indirectly, on those formulas or on `cells`. Volatile ones keep their values, and so depend on nothing.
pub fn dependents(
    formulas: &[&ResolvedFormula],
    seeds: Vec<usize>,
    cells: impl Iterator<Item = Spot>,
) -> Vec<bool> {
    let mut readers = Readers::new(formulas);
    let mut reached = vec![false; formulas.len()];
    let mut pending = seeds;
    for cell in cells {
        readers.take(cell, &mut pending);
    }
    while let Some(index) = pending.pop() {
        if reached[index] {
            continue;
        }
        reached[index] = true;
        for cell in formulas[index].cells() {
            readers.take(cell, &mut pending);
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
    fn new(formulas: &[&ResolvedFormula]) -> Self {
        let mut grouped = BTreeMap::<_, Vec<_>>::new();
        for (reader, formula) in formulas.iter().enumerate() {
            if formula.is_volatile {
                continue;
            }
            for &(sheet, area) in &formula.inputs {
                let group = grouped.entry((sheet, area.left, area.right)).or_default();
                group.push(RowSpan {
                    top: area.top,
                    bottom: area.bottom,
                    reader,
                });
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
                    .filter(|&&(left, right, _)| (left..=right).contains(&cell.column))
                    .map(|&(_, _, group)| group)
                    .collect()
            });
        // A group with no spans left is not asked again.
        over.retain(|&group| self.groups[group].take(cell.row, found));
    }
}

/// The rows of a range that a formula reads.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowSpan {
    top: u32,
    bottom: u32,
    /// The formula's place in the list.
    reader: usize,
}

/// Spans of rows, in a binary tree that finds those over a row without looking at the rest.
/// Node 1 is the root, the children of node `n` are `2n` and `2n + 1`, and each leaf is one span.
struct Spans {
    /// Sorted by their tops.
    spans: Vec<RowSpan>,
    /// For each node, the row after the lowest bottom under it, or 0 once all those are taken.
    ends: Vec<u32>,
}

impl Spans {
    fn new(mut spans: Vec<RowSpan>) -> Self {
        spans.sort_unstable();
        let leaves = spans.len().next_power_of_two();
        let mut ends = vec![0; 2 * leaves];
        for (end, span) in ends[leaves..].iter_mut().zip(&spans) {
            *end = span.bottom + 1;
        }
        for node in (1..leaves).rev() {
            ends[node] = ends[2 * node].max(ends[2 * node + 1]);
        }
        Self { spans, ends }
    }

    /// Takes the spans over a row, and tells whether any others are left.
    fn take(&mut self, row: u32, found: &mut Vec<usize>) -> bool {
        self.take_under(1, 0, self.ends.len() / 2, row, found);
        self.ends[1] > 0
    }

    /// Takes them from under one node, which covers `count` spans from `first` on.
    fn take_under(
        &mut self,
        node: usize,
        first: usize,
        count: usize,
        row: u32,
        found: &mut Vec<usize>,
    ) {
        if self.ends[node] <= row || self.spans[first].top > row {
            return;
        }
        if count == 1 {
            found.push(self.spans[first].reader);
            self.ends[node] = 0;
        } else {
            self.take_under(2 * node, first, count / 2, row, found);
            self.take_under(2 * node + 1, first + count / 2, count / 2, row, found);
            self.ends[node] = self.ends[2 * node].max(self.ends[2 * node + 1]);
        }
    }
}
