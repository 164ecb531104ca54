//! Finds where on its sheet a table starts and ends.

use super::grid::{Grid, Header, headers_in};
use super::headers::Vocabulary;
use super::listing::{Pointer, TabListing, listed_fields};
use super::loader::GameLoader;
use crate::game::origin::Merges;
use crate::game::{TableId, declared_columns};
use crate::workbook::Sheet;

impl<'a> GameLoader<'a> {
    /// A table under its header row, down to the next table that Layout lists on its sheet.
    pub(super) fn grid(
        &self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&TabListing>,
        vocabulary: &Vocabulary,
    ) -> Option<Grid<'a>> {
        let mut grid = match listing.and_then(|listing| self.header_row(listing)) {
            Some(row) => Grid::under(sheet, row),
            None => Grid::find(sheet, |headers| {
                self.score(table, listing, vocabulary, headers)
            })
            .or_else(|| listing.and_then(|_| Grid::guess(sheet)))?,
        };
        let on_sheet = self
            .book
            .layout
            .iter()
            .filter(|other| other.sheet.name == sheet.name);
        let header_rows = on_sheet.filter_map(|other| self.header_row(other));
        if let Some(next_table) = header_rows.filter(|&row| row > grid.header_row).min() {
            grid.end_before(next_table);
        }
        Some(grid)
    }

    /// The header row that Layout gives, unless rows that were added to a table above have pushed it down.
    fn header_row(&self, listing: &TabListing) -> Option<u32> {
        let given = listing.header_row?;
        let sheet = listing.sheet;
        let has_table_above = self.book.layout.iter().any(|other| {
            let is_above = other.header_row.is_some_and(|row| row < given);
            other.sheet.name == sheet.name && other.table != listing.table && is_above
        });
        if !has_table_above {
            return Some(given);
        }
        let fields = declared_columns(listing.table, self.game.declared);
        let vocabulary = Vocabulary::of_table(listing.table, fields, &self.book.aliases);
        let merges = Merges::of(sheet);
        for row in sheet.rows.iter().skip_while(|row| row.number < given) {
            let headers = headers_in(sheet, &merges, row);
            // One header scores 3, and a row of data may have one by chance.
            if self.score(listing.table, Some(listing), &vocabulary, &headers) > 3 {
                return Some(row.number);
            }
        }
        Some(given)
    }

    /// How much a row looks like a table's header row.
    fn score(
        &self,
        table: TableId,
        listing: Option<&TabListing>,
        vocabulary: &Vocabulary,
        headers: &[Header],
    ) -> usize {
        let fields = listed_fields(listing).iter();
        let pointers = fields.flat_map(|field| field.column.iter().chain(&field.next_from));
        let pointed_at: usize = pointers
            .map(|pointer| headers_named(pointer, headers))
            .sum();
        let types = headers
            .iter()
            .filter(|header| table == TableId::Units && self.type_in(&header.title).is_some());
        // A row of units names one type too.
        vocabulary.score(headers) + 3 * pointed_at + 2 * types.count().saturating_sub(1)
    }
}

/// How many of these headers a cell of Layout names: one, or one for each term of a sum.
fn headers_named(pointer: &Pointer, headers: &[Header]) -> usize {
    if names_any(pointer, headers) {
        return 1;
    }
    let pieces = pointer.pieces();
    pieces
        .iter()
        .filter(|(piece, _)| names_any(piece, headers))
        .count()
}

fn names_any(pointer: &Pointer, headers: &[Header]) -> bool {
    headers.iter().any(|header| pointer.names(&header.title))
}
