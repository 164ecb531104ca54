//! Finds the sheets that hold a table.

use super::headers::{self, Vocabulary};
use super::listing::{MissingNation, TabListing};
use super::loader::GameLoader;
use super::locate::{no_headers, other_names, spare_sheet_name, unread_sheet};
use super::source::TableSheet;
use crate::game::{TableId, declared_columns, unit};
use crate::schema::{Blank, Problem};
use crate::workbook::Sheet;

impl<'a> GameLoader<'a> {
    /// The sheets of a table: those that Layout lists, and those that have its name.
    pub(super) fn sources(&mut self, table: TableId) -> Vec<TableSheet<'a>> {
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

    /// The sheet that holds a table under another of its usual names, such as Factions for Nations.
    fn by_other_name(&mut self, table: TableId, vocabulary: &Vocabulary) -> Option<TableSheet<'a>> {
        let book = self.book;
        let mut found = vec![];
        for sheet in other_names(table)
            .iter()
            .flat_map(|name| book.unlisted(name))
        {
            found.extend(self.likely(table, sheet, vocabulary));
        }
        let table = table.name();
        let Some((first, others)) = found.split_first() else {
            self.problems
                .extend(book.misspelt(table).map(|sheet| unread_sheet(sheet, table)));
            return None;
        };
        for other in others {
            let first = &first.grid.sheet.name;
            let other = &other.grid.sheet.name;
            let problem = Problem::error(format!(
                "the sheets {first} and {other} could both be the {table} table"
            ));
            let help =
                format!("rename the right one to {table}, or list one or both in a Layout sheet");
            self.problems.push(problem.at(other).help(help));
        }
        found.into_iter().next()
    }

    /// A sheet that must hold the table.
    fn needed(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&TabListing>,
        vocabulary: &Vocabulary,
    ) -> Option<TableSheet<'a>> {
        let mut problems = vec![];
        let source = self.open(table, sheet, listing, vocabulary, &mut problems);
        let missing = self.missing_fields(table, source.as_ref(), vocabulary);
        if !missing.is_empty() && !problems.iter().any(Problem::is_error) {
            let slip = source
                .as_ref()
                .and_then(|source| misspelt_header(source, &missing));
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
    ) -> Option<TableSheet<'a>> {
        let mut problems = vec![];
        let source = self.open(table, sheet, None, vocabulary, &mut problems)?;
        let is_complete = self
            .missing_fields(table, Some(&source), vocabulary)
            .is_empty();
        if !is_complete || table == TableId::Units && !lists_units(&source) {
            return None;
        }
        self.problems.extend(problems);
        Some(source)
    }

    /// The fields that a table cannot do without, and that a sheet has no column for.
    fn missing_fields(
        &self,
        table: TableId,
        source: Option<&TableSheet>,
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
fn prefer_typed_columns(sources: &mut [TableSheet]) {
    if sources.len() < 2 || !sources[0].table.is_joined_by_name() {
        return;
    }
    let slots = sources
        .iter()
        .map(|source| source.columns.len())
        .max()
        .unwrap_or(0);
    for slot in 1..slots {
        if !sources.iter().any(|source| source.has_typed_column(slot)) {
            continue;
        }
        for source in sources.iter_mut() {
            let is_copy = source.column(slot).is_some() && !source.has_typed_column(slot);
            if is_copy && !source.read_only.contains(&slot) {
                source.columns[slot] = None;
            }
        }
    }
}

/// Whether a sheet's headers show that its rows are units, and not a summary of them.
fn lists_units(source: &TableSheet) -> bool {
    let slots = [unit::TYPE.slot, unit::COUNT.slot, unit::ID.slot];
    source.is_wide() || slots.into_iter().any(|slot| source.column(slot).is_some())
}

/// Points at a header that is a slip for one of the `missing` fields.
fn misspelt_header(source: &TableSheet, missing: &[&str]) -> Option<Problem> {
    source.free_headers().into_iter().find_map(|header| {
        let field = missing
            .iter()
            .find(|field| headers::is_slip(&header.title, field))?;
        let sheet = &source.grid.sheet.name;
        let problem = Problem::error(format!("the sheet {sheet} has no column \"{field}\""));
        let help = format!("is \"{}\" meant to be it?", header.title);
        Some(
            problem
                .at(source.grid.header_address(header.column))
                .help(help),
        )
    })
}
