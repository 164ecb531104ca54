//! Finds the column of each field on one sheet of a table.

use foldhash::{HashMap, HashSet};

use super::headers::{Vocabulary, scale_warning};
use super::listing::{ListedField, Pointer, TabListing, listed_fields};
use super::loader::GameLoader;
use super::source::{NextFrom, TableSheet};
use crate::game::origin::PartShape;
use crate::game::{TableId, unit};
use crate::schema::{Kind, Problem, Problems, Text, name};
use crate::workbook::Sheet;

impl<'a> GameLoader<'a> {
    /// Reads a sheet's headers as those of a table. `None` if it has no header row.
    pub(super) fn open(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&TabListing>,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Option<TableSheet<'a>> {
        let grid = self.grid(table, sheet, listing, vocabulary)?;
        let mut source = TableSheet::new(&self.game, table, grid, vocabulary.fields.len(), listing);
        let listed = listed_fields(listing);
        for field in listed {
            problems.extend(self.place_field(&mut source, field, vocabulary).err());
        }
        self.claim_by_headers(&mut source, vocabulary, problems);
        for field in listed {
            problems.extend(self.apply_listing(&mut source, field, vocabulary).err());
        }
        if listing.is_some_and(|listing| listing.is_read_only) {
            source.read_only = (0..source.columns.len()).collect();
        }
        match self.nation_of_tab(table, &sheet.name, listing) {
            Ok(nation) => source.nation = nation,
            Err(problem) => problems.push(problem),
        }
        source.shape = source.nation.map_or(PartShape::Rows, PartShape::Tab);
        if table == TableId::Units {
            self.widen(&mut source, listing, problems);
        }
        for (slot, field) in vocabulary.fields.iter().enumerate() {
            // The Count of Orders may hold anything, and mostly holds numbers.
            if matches!(field.kind, Kind::Number(..) | Kind::Whole(..)) || field.name == "Count" {
                let columns = source.columns_of(slot);
                source.grid.numeric.extend(columns);
            }
            if let Some(column) = source.column(slot) {
                problems.extend(scale_warning(&source.grid, field, column));
            }
        }
        Some(source)
    }

    /// Gives each field that Layout has not placed the column whose header names it.
    fn claim_by_headers(
        &self,
        source: &mut TableSheet,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) {
        let elsewhere = self.slots_on_other_sheets(source, vocabulary);
        // The terms of a sum stand in spare slots for a moment, so that no field claims them.
        let slots = source.columns.len();
        let terms = source.sums.iter().flat_map(|(_, terms)| terms);
        source.columns.extend(terms.map(|term| Some(term.column)));
        vocabulary.claim(
            &source.grid,
            &mut source.columns,
            |slot| elsewhere.contains(&slot),
            problems,
        );
        source.columns.truncate(slots);
    }

    /// The fields that Layout places on another topic tab. Every tab has the name, which is slot 0.
    fn slots_on_other_sheets(
        &self,
        source: &TableSheet,
        vocabulary: &Vocabulary,
    ) -> HashSet<usize> {
        let mut slots = HashSet::default();
        for other in self.book.listings(source.table) {
            if !source.table.is_joined_by_name() || other.sheet.name == source.grid.sheet.name {
                continue;
            }
            for listed in other.fields.iter().filter(|listed| listed.column.is_some()) {
                slots.extend(vocabulary.field(&listed.field).map(|(slot, _)| slot));
            }
        }
        slots.remove(&0);
        slots
    }

    /// Takes the column that Layout gives for a field, before any header can claim it.
    fn place_field(
        &mut self,
        source: &mut TableSheet,
        listed: &ListedField,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let Some(pointer) = &listed.column else {
            return Ok(());
        };
        let Some(slot) = self.listed_slot(source.table, listed, vocabulary) else {
            return Ok(());
        };
        let terms = pointer.terms(&source.grid)?;
        let columns: Vec<u32> = terms.iter().map(|term| term.column).collect();
        if source.column(slot).is_some() && source.columns_of(slot) != columns {
            let problem = Problem::error(format!(
                "a row above gives {} another column on this sheet",
                listed.field
            ));
            let help = "keep one of the two rows. To add two columns up, write both in one Column cell, \
                        as in Foot + Horse";
            return Err(problem.at(&listed.at).help(help));
        }
        if terms.len() > 1 && source.sum(slot).is_none() {
            let field = &self.game.table(source.table).slots()[slot];
            if field.declared.is_some()
                && !matches!(field.kind(), Kind::Number(..) | Kind::Whole(..))
            {
                let problem = Problem::error(format!("{} cannot be a sum of columns", field.name));
                return Err(problem.at(&pointer.at).help("name one column"));
            }
            source.sums.push((slot, terms));
        }
        source.set_column(slot, columns[0]);
        Ok(())
    }

    /// Takes the rest of a row of Layout, once the headers have been matched.
    fn apply_listing(
        &mut self,
        source: &mut TableSheet,
        listed: &ListedField,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let Some(slot) = self.listed_slot(source.table, listed, vocabulary) else {
            return Ok(());
        };
        let is_own = slot >= vocabulary.fields.len();
        if is_own
            && !listed.field.starts_with("My ")
            && let Some(near) = vocabulary.near(&listed.field, vocabulary.fields.iter().copied())
        {
            let problem = Problem::warning(format!(
                "the field \"{}\" is taken for one of your own",
                listed.field
            ));
            self.problems.push(
                problem
                    .at(&listed.at)
                    .help(format!("did you mean \"{near}\"?")),
            );
        }
        // A wide roster's Count is all of its cells.
        let is_roster_count = (source.table, slot) == (TableId::Units, unit::COUNT.slot)
            && source.column(unit::TYPE.slot).is_none();
        if source.column(slot).is_none() && listed.column.is_none() && !is_roster_count {
            let by_header = Pointer {
                text: listed.field.clone(),
                at: listed.at.clone(),
            };
            source.set_column(slot, by_header.column(&source.grid)?);
        }
        if listed.is_read_only {
            source.read_only.push(slot);
        }
        if let Some(pointer) = &listed.next_from {
            source.next_from.push(NextFrom {
                slot,
                column: pointer.column(&source.grid)?,
                keeps_changes: listed.keeps_changes,
            });
        }
        Ok(())
    }

    /// The slot of a listed field. The columns of a wide roster's types have none.
    fn listed_slot(
        &mut self,
        table: TableId,
        listed: &ListedField,
        vocabulary: &Vocabulary,
    ) -> Option<usize> {
        match vocabulary.field(&listed.field) {
            Some((slot, _)) => Some(slot),
            None if table == TableId::Units && self.type_in(&listed.field).is_some() => None,
            None => Some(self.game.slot_or_new(table, &listed.field)),
        }
    }

    /// Gives each header that names no field a slot of its own.
    pub(super) fn add_own_columns(
        &mut self,
        table: TableId,
        sources: &mut [TableSheet],
        vocabulary: &Vocabulary,
    ) {
        // The GM's own slots so far, by the keys of their names.
        let mut own: HashMap<Text, usize> = HashMap::default();
        let slots = self.game.table(table).slots().iter().enumerate();
        for (slot, known) in slots.skip(vocabulary.fields.len()) {
            own.insert(name::key(&known.name), slot);
        }
        for source in sources.iter_mut().filter(|source| !source.is_wide()) {
            let headers = source.free_headers();
            for header in &headers {
                let known = own.entry(name::key(&header.title));
                let slot =
                    *known.or_insert_with(|| self.game.table_mut(table).add_slot(&header.title));
                match source.column(slot) {
                    Some(_) => source.twins.push((slot, header.column)),
                    None => source.set_column(slot, header.column),
                }
            }
            source.own_headers = headers;
        }
    }
}
