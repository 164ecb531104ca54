//! Pairs the rows and columns of a sheet with those of an earlier copy of it. Copy 0 is the old, and 1 the new.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::comparable;
use crate::run::cells::shown;
use crate::schema::column_letters;
use crate::workbook::{Cell, Content, Row, Sheet};

/// How many rows may stand above the headers.
const TITLE_ROWS: usize = 20;
/// How many columns from the left may hold what names a row.
const NAMING_COLUMNS: usize = 8;

/// The rows and columns of two copies of a sheet, paired.
pub struct SheetPairs<'a> {
    pub columns: ColumnPairs,
    /// Each row as it was and as it is, in the new order. The rows that are gone come last.
    pub rows: Vec<(Option<&'a Row>, Option<&'a Row>)>,
}

/// The columns of both copies, each with an index that they share.
#[derive(Default)]
pub struct ColumnPairs {
    /// In the old copy and in the new, the index of each column.
    indices: [HashMap<u32, usize>; 2],
    titles: Vec<String>,
    /// Whether each is in both copies.
    are_shared: Vec<bool>,
    /// Whether any column stands elsewhere in the new copy.
    pub have_moved: bool,
}

/// The rows while they are being paired.
struct RowPairing<'a> {
    rows: [&'a [Row]; 2],
    /// For each row of each copy, the other copy's.
    partners: [Vec<Option<usize>>; 2],
}

impl<'a> SheetPairs<'a> {
    pub fn of(old: &'a Sheet, new: &'a Sheet) -> Self {
        let columns = ColumnPairs::of([old, new]);
        let rows = [&old.rows[..], &new.rows[..]];
        let mut pairing = RowPairing {
            rows,
            partners: rows.map(|rows| vec![None; rows.len()]),
        };
        let fingerprints = [0, 1].map(|copy| {
            Vec::from_iter(rows[copy].iter().map(|row| columns.fingerprint(copy, row)))
        });
        // From the surest sign to the weakest: the same cells in the same row, the same cells, the same name, and
        // the same place.
        pairing.pair_all(|copy, index| (fingerprints[copy][index], rows[copy][index].number));
        pairing.pair_all(|copy, index| (fingerprints[copy][index], 0));
        for column in 0..columns.titles.len().min(NAMING_COLUMNS) {
            pairing.pair_by_name(&columns, column);
        }
        pairing.pair_by_place(|was, now| columns.are_alike(was, now));
        pairing.pair_by_place(|was, now| was.number == now.number);
        let [old_partners, new_partners] = &pairing.partners;
        let kept = new
            .rows
            .iter()
            .zip(new_partners)
            .map(|(row, was)| (was.map(|it| &old.rows[it]), Some(row)));
        let gone = old
            .rows
            .iter()
            .zip(old_partners)
            .filter(|(_, now)| now.is_none());
        Self {
            rows: kept.chain(gone.map(|(row, _)| (Some(row), None))).collect(),
            columns,
        }
    }
}

impl RowPairing<'_> {
    /// Pairs the rows that have the same key, in their order.
    fn pair_all(&mut self, key: impl Fn(usize, usize) -> (u64, u32)) {
        let mut free: HashMap<(u64, u32), Vec<usize>> = HashMap::default();
        for old in self.free(0).into_iter().rev() {
            free.entry(key(0, old)).or_default().push(old);
        }
        for new in self.free(1) {
            if let Some(old) = free.get_mut(&key(1, new)).and_then(Vec::pop) {
                self.pair(old, new);
            }
        }
    }

    /// Pairs the rows that alone have one text in a column, such as a unit's ID.
    fn pair_by_name(&mut self, columns: &ColumnPairs, column: usize) {
        let mut named: HashMap<&str, [Vec<usize>; 2]> = HashMap::default();
        for copy in [0, 1] {
            for index in self.free(copy) {
                let mut cells = self.rows[copy][index].cells.iter();
                let cell = cells.find(|cell| columns.indices[copy][&cell.column] == column);
                if let Some(Cell {
                    content: Content::Text(name),
                    ..
                }) = cell
                {
                    named.entry(name).or_default()[copy].push(index);
                }
            }
        }
        for [old, new] in named.into_values() {
            if let (&[old], &[new]) = (&old[..], &new[..])
                && (column == 0 || columns.are_alike(&self.rows[0][old], &self.rows[1][new]))
            {
                self.pair(old, new);
            }
        }
    }

    /// Pairs a row with the one that stood under the same row, if they pass a test.
    fn pair_by_place(&mut self, is_it: impl Fn(&Row, &Row) -> bool) {
        let mut old = 0;
        for (new, row) in self.rows[1].iter().enumerate() {
            let are_free =
                self.partners[1][new].is_none() && self.partners[0].get(old) == Some(&None);
            if are_free && is_it(&self.rows[0][old], row) {
                self.pair(old, new);
            }
            old = self.partners[1][new].map_or(old, |partner| partner + 1);
        }
    }

    /// The rows of a copy that have no partner yet.
    fn free(&self, copy: usize) -> Vec<usize> {
        (0..self.rows[copy].len())
            .filter(|&index| self.partners[copy][index].is_none())
            .collect()
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
    }
}

impl ColumnPairs {
    /// A column is known by its header, and failing that by its distance from the last one that is known.
    fn of(sheets: [&Sheet; 2]) -> Self {
        let [old, new] = sheets.map(headers);
        let mut by_title: HashMap<&str, Vec<u32>> = HashMap::default();
        for (&column, title) in old.iter().rev().filter(|(_, title)| !title.is_empty()) {
            by_title.entry(title).or_default().push(column);
        }
        let by_header: Vec<Option<u32>> = new
            .values()
            .map(|title| by_title.get_mut(title.as_str())?.pop())
            .collect();
        let mut free: BTreeSet<u32> = old.keys().copied().collect();
        for column in by_header.iter().flatten() {
            free.remove(column);
        }
        let mut columns = Self::default();
        let mut shift = 0;
        for ((&column, title), was) in new.iter().zip(by_header) {
            let was = was.or_else(|| free.take(&column.checked_add_signed(shift)?));
            shift = was.map_or(shift, |was| was as i32 - column as i32);
            columns.have_moved |= shift != 0;
            columns.add([was, Some(column)], title);
        }
        free.into_iter()
            .for_each(|column| columns.add([Some(column), None], &old[&column]));
        columns
    }

    /// Adds a column, from where it stands in each copy.
    fn add(&mut self, places: [Option<u32>; 2], title: &str) {
        for (indices, column) in self.indices.iter_mut().zip(places) {
            indices.extend(column.map(|column| (column, self.titles.len())));
        }
        self.are_shared.push(places.iter().all(Option::is_some));
        let letters = || column_letters(places[1].or(places[0]).unwrap_or_default());
        self.titles.push(if title.is_empty() {
            letters()
        } else {
            title.into()
        });
    }

    /// A column's header, or else its letters.
    pub fn title(&self, index: usize) -> String {
        self.titles[index].clone()
    }

    /// A row's old and new cell in each column where it has either.
    pub fn cells<'r>(
        &self,
        was: Option<&'r Row>,
        now: Option<&'r Row>,
    ) -> BTreeMap<usize, [Option<&'r Cell>; 2]> {
        let mut cells: BTreeMap<usize, [Option<&Cell>; 2]> = BTreeMap::new();
        for (copy, row) in [was, now].into_iter().enumerate() {
            for cell in row.iter().flat_map(|row| &row.cells) {
                cells.entry(self.indices[copy][&cell.column]).or_default()[copy] = Some(cell);
            }
        }
        cells
    }

    /// A number that two rows share only if they hold the same, in the columns that both copies have.
    fn fingerprint(&self, copy: usize, row: &Row) -> u64 {
        let indexed = row
            .cells
            .iter()
            .map(|cell| (self.indices[copy][&cell.column], cell));
        let shared = indexed.filter(|&(index, _)| self.are_shared[index]);
        let fingerprints = shared
            .map(|(index, cell)| FixedState::default().hash_one((index, comparable(Some(cell)))));
        fingerprints.fold(0, u64::wrapping_add)
    }

    /// Whether at least half of the cells are the same.
    fn are_alike(&self, was: &Row, now: &Row) -> bool {
        let cells = self.cells(Some(was), Some(now));
        cells
            .values()
            .filter(|[was, now]| comparable(*was) == comparable(*now))
            .count()
            * 2
            >= cells.len()
    }
}

/// Each column that holds anything, with what the first row that is mostly words has in it.
fn headers(sheet: &Sheet) -> BTreeMap<u32, String> {
    let top = || sheet.rows.iter().take(TITLE_ROWS);
    let words = |row: &Row| {
        row.cells
            .iter()
            .filter(|cell| matches!(cell.content, Content::Text(_)))
            .count()
    };
    let most = top().map(words).max().unwrap_or_default();
    let header = top().find(|row| words(row) * 2 > most);
    let columns: foldhash::HashSet<u32> = sheet
        .rows
        .iter()
        .flat_map(|row| &row.cells)
        .map(|it| it.column)
        .collect();
    columns
        .into_iter()
        .map(|column| {
            (
                column,
                shown(header.and_then(|row| row.cell(column))).into(),
            )
        })
        .collect()
}
