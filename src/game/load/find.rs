//! Finds the sheets that hold a table.

use super::Loader;
use super::headers::{self, Vocabulary};
use super::layout::{Listing, MissingNation};
use super::locate::{no_headers, other_names, spare_sheet_name, unread_sheet};
use super::source::Source;
use crate::game::origin::Shape;
use crate::game::{TableId, declared_columns};
use crate::schema::{Blank, Problem};
use crate::workbook::Sheet;

impl<'a> Loader<'a> {
    /// The sheets of a table: those that Layout lists, and those that have its name.
    pub(super) fn sources(&mut self, table: TableId) -> Vec<Source<'a>> {
        let book = self.book;
        let vocabulary = Vocabulary::of_table(
            table,
            declared_columns(table, self.game.declared),
            &book.aliases,
        );
        let mut sources = vec![];
        for listing in book.listings(table) {
            sources.extend(self.needed(table, listing.sheet, Some(listing), &vocabulary));
        }
        let is_listed = book.listings(table).next().is_some();
        let named = book.unlisted(table.name());
        for &sheet in named.iter().chain(&book.unlisted(&spare_sheet_name(table))) {
            // Beside a Layout, a sheet of the table's name is often the GM's own summary.
            let may_be_own = is_listed && named.iter().any(|named| named.name == sheet.name);
            let source = if may_be_own {
                self.likely(table, sheet, &vocabulary)
            } else {
                self.needed(table, sheet, None, &vocabulary)
            };
            sources.extend(source);
        }
        if !is_listed && named.iter().all(|sheet| sheet.rows.is_empty()) {
            sources.splice(0..0, self.by_other_name(table, &vocabulary));
        }
        prefer_typed_columns(&mut sources);
        self.add_own_columns(table, &mut sources, &vocabulary);
        self.trace_nations(&mut sources);
        sources
    }

    fn by_other_name(&mut self, table: TableId, vocabulary: &Vocabulary) -> Option<Source<'a>> {
        let sheets = other_names(table)
            .iter()
            .flat_map(|name| self.book.unlisted(name))
            .collect::<Vec<_>>();
        let mut found = sheets
            .into_iter()
            .filter_map(|sheet| self.likely(table, sheet, vocabulary))
            .collect::<Vec<_>>()
            .into_iter();
        let Some(first) = found.next() else {
            self.problems.extend(
                self.book
                    .misspelt(table.name())
                    .map(|sheet| unread_sheet(sheet, table.name())),
            );
            return None;
        };
        for other in found {
            let first = &first.grid.sheet.name;
            let other = &other.grid.sheet.name;
            let table = table.name();
            let problem = Problem::error(format!(
                "the sheets {first} and {other} could both be the {table} table"
            ));
            self.problems.push(problem.at(other).help(format!(
                "rename the right one to {table}, or list one or both in a Layout sheet"
            )));
        }
        Some(first)
    }

    /// A sheet that must hold the table.
    fn needed(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
    ) -> Option<Source<'a>> {
        let mut problems = vec![];
        let source = self.open(table, sheet, listing, vocabulary, &mut problems);
        let missing = self.missing_fields(table, source.as_ref(), vocabulary);
        if !missing.is_empty() && !problems.iter().any(Problem::is_error) {
            let near = source.iter().flat_map(|source| {
                source
                    .free_headers()
                    .into_iter()
                    .map(move |header| (source, header))
            });
            let slip = near.into_iter().find_map(|(source, header)| {
                let field = missing
                    .iter()
                    .find(|field| headers::is_slip(&header.title, field))?;
                let problem = Problem::error(format!(
                    "the sheet {} has no column \"{field}\"",
                    sheet.name
                ));
                Some(
                    problem
                        .at(source.grid.header_address(header.column))
                        .help(format!("is \"{}\" meant to be it?", header.title)),
                )
            });
            problems.extend(slip.or_else(|| no_headers(sheet, missing.iter().copied())));
        }
        if !missing.is_empty() && !problems.is_empty() {
            self.broken.push(table);
        }
        self.problems.extend(problems);
        source.filter(|_| missing.is_empty())
    }

    /// A sheet that holds the table only if its headers say so.
    fn likely(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        vocabulary: &Vocabulary,
    ) -> Option<Source<'a>> {
        let mut problems = vec![];
        let source = self.open(table, sheet, None, vocabulary, &mut problems)?;
        let has = |name: &str| {
            self.game
                .table(table)
                .find_slot(name)
                .and_then(|slot| source.column(slot))
                .is_some()
        };
        let holds_troops =
            matches!(source.shape, Shape::Wide(_)) || ["Type", "Count", "ID"].into_iter().any(has);
        let fits = self
            .missing_fields(table, Some(&source), vocabulary)
            .is_empty()
            && (table != TableId::Units || holds_troops);
        fits.then(|| {
            self.problems.extend(problems);
            source
        })
    }

    fn missing_fields(
        &self,
        table: TableId,
        source: Option<&Source>,
        vocabulary: &Vocabulary,
    ) -> Vec<&'static str> {
        let has_nation = source.is_some_and(|source| {
            source.nation.is_some() || source.inherits(&MissingNation::Parent)
        });
        let fields = vocabulary.fields.iter().enumerate();
        let needed = fields.filter(|(_, field)| match field.name {
            "Nation" if has_nation => false,
            "Nation" | "Order" if table == TableId::Orders => true,
            _ => field.blank == Blank::Required,
        });
        needed
            .filter(|&(slot, _)| source.and_then(|source| source.column(slot)).is_none())
            .map(|(_, field)| field.name)
            .collect()
    }
}

/// Topic tabs often repeat a figure by formula. The column that the GM types is then the field.
fn prefer_typed_columns(sources: &mut [Source]) {
    if sources.len() < 2 || !matches!(sources[0].table, TableId::Nations | TableId::Places) {
        return;
    }
    for slot in 1..sources
        .iter()
        .map(|source| source.columns.len())
        .max()
        .unwrap_or_default()
    {
        let is_copy = |source: &Source| {
            source
                .column(slot)
                .map(|column| source.is_worked_out(column))
        };
        if sources.iter().any(|source| is_copy(source) == Some(false)) {
            for source in sources.iter_mut() {
                if is_copy(source) == Some(true) && !source.read_only.contains(&slot) {
                    source.columns[slot] = None;
                }
            }
        }
    }
}
