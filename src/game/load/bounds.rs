//! Finds where on its sheet a table starts and ends.

use super::Loader;
use super::grid::{Grid, Header, headers_in};
use super::headers::Vocabulary;
use super::layout::Listing;
use crate::game::origin::Merges;
use crate::game::{TableId, declared_columns};
use crate::workbook::Sheet;

impl<'a> Loader<'a> {
    /// A table under its header row, down to the next table that Layout lists on its sheet.
    pub(super) fn grid(
        &self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
    ) -> Option<Grid<'a>> {
        let mut grid = match listing.and_then(|listing| self.header_row(listing)) {
            Some(row) => Grid::under(sheet, row),
            None => Grid::find(sheet, |headers| {
                self.score(table, listing, vocabulary, headers)
            })
            .or_else(|| listing.and_then(|_| Grid::guess(sheet)))?,
        };
        let others = self
            .book
            .layout
            .iter()
            .filter(|other| other.sheet.name == sheet.name);
        if let Some(row) = others
            .filter_map(|other| self.header_row(other))
            .filter(|&row| row > grid.header_row)
            .min()
        {
            grid.end_before(row);
        }
        Some(grid)
    }

    /// The header row that Layout gives, unless rows that were added to a table above have pushed it down.
    fn header_row(&self, listing: &Listing) -> Option<u32> {
        let given = listing.header_row?;
        let sheet = listing.sheet;
        let is_above = |other: &Listing| {
            other.sheet.name == sheet.name
                && other.table != listing.table
                && other.header_row.is_some_and(|row| row < given)
        };
        if !self.book.layout.iter().any(is_above) {
            return Some(given);
        }
        let fields = declared_columns(listing.table, self.game.declared);
        let vocabulary = Vocabulary::of_table(listing.table, fields, &self.book.aliases);
        let merges = Merges::of(sheet);
        let mut rows = sheet.rows.iter().skip_while(|row| row.number < given);
        let has_two_headers = |row: &&_| {
            self.score(
                listing.table,
                Some(listing),
                &vocabulary,
                &headers_in(sheet, &merges, row),
            ) > 3
        };
        Some(rows.find(has_two_headers).map_or(given, |row| row.number))
    }

    fn score(
        &self,
        table: TableId,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
        headers: &[Header],
    ) -> usize {
        let fields = listing.into_iter().flat_map(|listing| &listing.fields);
        let pointers = fields.flat_map(|field| field.column.iter().chain(&field.next_from));
        let pieces = pointers.flat_map(|pointer| {
            let is_header = headers.iter().any(|header| pointer.names(&header.title));
            if is_header {
                vec![(pointer.clone(), false)]
            } else {
                pointer.pieces()
            }
        });
        let pointed = pieces
            .map(|(piece, _)| piece)
            .filter(|pointer| headers.iter().any(|header| pointer.names(&header.title)));
        let types = headers
            .iter()
            .filter(|header| table == TableId::Units && self.type_in(&header.title).is_some());
        // A row of units names one type too.
        vocabulary.score(headers) + 3 * pointed.count() + 2 * types.count().saturating_sub(1)
    }
}
