//! Finds the sheets that hold a table, and the column of each field on them.

use foldhash::{HashMap, HashSet};

use super::grid::{Grid, Header};
use super::headers::{self, Vocabulary};
use super::layout::{Listed, Listing, Pointer};
use super::locate::{no_headers, other_names, spare_sheet_name, unread_sheet};
use super::{Loader, cell};
use crate::game::origin::{Part, Shape};
use crate::game::{NationId, TableId, declared_columns};
use crate::schema::{Blank, Kind, Problem, Problems, Text, name};
use crate::workbook::{Row, Sheet};

/// One sheet's share of a table, while it is read.
pub struct Source<'a> {
    pub table: TableId,
    pub grid: Grid<'a>,
    /// The column of each slot.
    pub columns: Vec<Option<u32>>,
    /// Columns of the GM's own whose header an earlier one has too, by slot.
    pub twins: Vec<(usize, u32)>,
    pub read_only: Vec<usize>,
    /// Each slot that has a `Next from`, and that column.
    pub next_from: Vec<(usize, u32)>,
    pub shape: Shape,
    /// Its rows of data, each with its index in the table.
    pub rows: Vec<(&'a Row, usize)>,
    pub last_row: u32,
}

impl Source<'_> {
    pub fn column(&self, slot: usize) -> Option<u32> {
        self.columns.get(slot).copied().flatten()
    }

    fn set_column(&mut self, slot: usize, column: u32) {
        self.columns.resize(self.columns.len().max(slot + 1), None);
        self.columns[slot] = Some(column);
    }

    /// The headers that name no field yet.
    pub fn free_headers(&self) -> Vec<Header> {
        let taken: HashSet<u32> = self.columns.iter().flatten().copied().collect();
        self.grid.headers.iter().filter(|header| !taken.contains(&header.column)).cloned().collect()
    }

    /// Whether a column is filled by formulas.
    pub fn is_worked_out(&self, column: u32) -> bool {
        let mut cells = self.grid.rows.iter().filter_map(|row| row.cell(column)).take(20).peekable();
        cells.peek().is_some() && cells.all(cell::is_formula)
    }

    pub fn into_part(self) -> Part {
        let columns = self
            .grid
            .headers
            .iter()
            .map(|header| header.column)
            .chain(self.columns.iter().flatten().copied());
        Part {
            table: self.table,
            sheet: self.grid.sheet.name.clone(),
            header_row: self.grid.header_row,
            last_row: self.last_row,
            left: columns.clone().min().unwrap_or_default(),
            right: columns.max().unwrap_or_default(),
            columns: self.columns,
            read_only: self.read_only,
            merges: self.grid.merges,
            shape: self.shape,
        }
    }
}

impl<'a> Loader<'a> {
    /// The sheets of a table: those that Layout lists, and those that have its name.
    pub(super) fn sources(&mut self, table: TableId) -> Vec<Source<'a>> {
        let book = self.book;
        let vocabulary =
            Vocabulary::of_table(table, declared_columns(table, self.game.declared), &book.aliases);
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
        sources
    }

    fn by_other_name(&mut self, table: TableId, vocabulary: &Vocabulary) -> Option<Source<'a>> {
        let sheets = other_names(table).iter().flat_map(|name| self.book.unlisted(name)).collect::<Vec<_>>();
        let mut found = sheets
            .into_iter()
            .filter_map(|sheet| self.likely(table, sheet, vocabulary))
            .collect::<Vec<_>>()
            .into_iter();
        let Some(first) = found.next() else {
            self.problems
                .extend(self.book.misspelt(table.name()).map(|sheet| unread_sheet(sheet, table.name())));
            return None;
        };
        for other in found {
            let (first, other, table) = (&first.grid.sheet.name, &other.grid.sheet.name, table.name());
            let problem =
                Problem::error(format!("the sheets {first} and {other} could both be the {table} table"));
            self.problems.push(
                problem
                    .at(other)
                    .help(format!("rename the right one to {table}, or list one or both in a Layout sheet")),
            );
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
            let near = source
                .iter()
                .flat_map(|source| source.free_headers().into_iter().map(move |header| (source, header)));
            let slip = near.into_iter().find_map(|(source, header)| {
                let field = missing.iter().find(|field| headers::is_slip(&header.title, field))?;
                let problem = Problem::error(format!("the sheet {} has no column \"{field}\"", sheet.name));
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
    fn likely(&mut self, table: TableId, sheet: &'a Sheet, vocabulary: &Vocabulary) -> Option<Source<'a>> {
        let mut problems = vec![];
        let source = self.open(table, sheet, None, vocabulary, &mut problems)?;
        let has = |name: &str| {
            self.game.table(table).find_slot(name).and_then(|slot| source.column(slot)).is_some()
        };
        let holds_troops =
            matches!(source.shape, Shape::Wide(_)) || ["Type", "Count", "ID"].into_iter().any(has);
        let fits = self.missing_fields(table, Some(&source), vocabulary).is_empty()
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
        let has_nation = source.is_some_and(|source| self.nation_of_tab(source).is_some());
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

    /// The nation that a tab is named for.
    pub(super) fn nation_of_tab(&self, source: &Source) -> Option<NationId> {
        let can_be_tab = matches!(source.table, TableId::Units | TableId::Orders | TableId::Leaders);
        can_be_tab.then(|| self.game.find(&source.grid.sheet.name)).flatten()
    }

    fn open(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Option<Source<'a>> {
        let grid = self.grid(table, sheet, listing, vocabulary)?;
        let mut source = Source {
            table,
            last_row: grid.header_row,
            grid,
            columns: vec![None; vocabulary.fields.len()],
            twins: vec![],
            read_only: vec![],
            next_from: vec![],
            shape: Shape::Rows,
            rows: vec![],
        };
        let listed = listing.map_or(&[][..], |listing| &listing.fields);
        for field in listed {
            problems.extend(self.place_field(&mut source, field, vocabulary).err());
        }
        let others = self.book.listings(table).filter(|other| other.sheet.name != sheet.name);
        let placed = others.flat_map(|other| &other.fields).filter(|field| field.column.is_some());
        let elsewhere: HashSet<usize> =
            placed.filter_map(|field| Some(vocabulary.field(&field.field)?.0)).collect();
        let is_joined = matches!(table, TableId::Nations | TableId::Places);
        let is_elsewhere = |slot: usize| is_joined && slot > 0 && elsewhere.contains(&slot);
        vocabulary.claim(&source.grid, &mut source.columns, is_elsewhere, problems);
        for field in listed {
            problems.extend(self.apply_listing(&mut source, field, vocabulary).err());
        }
        if listing.is_some_and(|listing| listing.is_read_only) {
            source.read_only = (0..source.columns.len()).collect();
        }
        source.shape = self.nation_of_tab(&source).map_or(Shape::Rows, Shape::Tab);
        if table == TableId::Units {
            self.widen(&mut source, listing, problems);
        }
        let is_numeric = |slot: &usize| {
            let field = vocabulary.fields[*slot];
            matches!(field.kind, Kind::Number(..) | Kind::Whole(..)) || field.name == "Count"
        };
        let numeric: Vec<u32> =
            (0..vocabulary.fields.len()).filter(is_numeric).filter_map(|slot| source.column(slot)).collect();
        source.grid.numeric.extend(numeric);
        Some(source)
    }

    fn grid(
        &self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
    ) -> Option<Grid<'a>> {
        let fields = listing.into_iter().flat_map(|listing| &listing.fields);
        let pointers: Vec<&Pointer> =
            fields.flat_map(|field| field.column.iter().chain(&field.next_from)).collect();
        let score = |headers: &[Header]| {
            let pointed =
                pointers.iter().filter(|pointer| headers.iter().any(|header| pointer.names(&header.title)));
            let types = headers
                .iter()
                .filter(|header| table == TableId::Units && self.type_in(&header.title).is_some());
            // A row of units names one type too.
            vocabulary.score(headers) + 3 * pointed.count() + 2 * types.count().saturating_sub(1)
        };
        let mut grid = match listing.and_then(|listing| listing.header_row) {
            Some(row) => Grid::under(sheet, row),
            None => Grid::find(sheet, score).or_else(|| listing.and_then(|_| Grid::guess(sheet)))?,
        };
        let beneath = self
            .book
            .layout
            .iter()
            .filter(|other| other.sheet.name == sheet.name)
            .filter_map(|other| other.header_row);
        if let Some(row) = beneath.filter(|&row| row > grid.header_row).min() {
            grid.end_before(row);
        }
        Some(grid)
    }

    /// Takes the column that Layout gives for a field, before any header can claim it.
    fn place_field(
        &mut self,
        source: &mut Source,
        listed: &Listed,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let Some(pointer) = &listed.column else { return Ok(()) };
        let Some(slot) = self.listed_slot(source.table, listed, vocabulary) else { return Ok(()) };
        let column = pointer.column(&source.grid)?;
        if source.column(slot).is_some_and(|known| known != column) {
            let problem =
                Problem::error(format!("a row above gives {} another column on this sheet", listed.field));
            return Err(problem.at(&listed.at).help("keep one of the two rows"));
        }
        source.set_column(slot, column);
        Ok(())
    }

    /// Takes the rest of a row of Layout, once the headers have been matched.
    fn apply_listing(
        &mut self,
        source: &mut Source,
        listed: &Listed,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let Some(slot) = self.listed_slot(source.table, listed, vocabulary) else { return Ok(()) };
        let near = vocabulary.near(&listed.field, vocabulary.fields.iter().copied());
        if let Some(near) =
            near.filter(|_| slot >= vocabulary.fields.len() && !listed.field.starts_with("My "))
        {
            let problem =
                Problem::warning(format!("the field \"{}\" is taken for one of your own", listed.field));
            self.problems.push(problem.at(&listed.at).help(format!("did you mean \"{near}\"?")));
        }
        if source.column(slot).is_none() && listed.column.is_none() {
            let by_header = Pointer { text: listed.field.clone(), at: listed.at.clone() };
            source.set_column(slot, by_header.column(&source.grid)?);
        }
        if listed.is_read_only {
            source.read_only.push(slot);
        }
        if let Some(pointer) = &listed.next_from {
            source.next_from.push((slot, pointer.column(&source.grid)?));
        }
        Ok(())
    }

    /// The slot of a listed field. The columns of a wide roster's types have none.
    fn listed_slot(&mut self, table: TableId, listed: &Listed, vocabulary: &Vocabulary) -> Option<usize> {
        match vocabulary.field(&listed.field) {
            Some((slot, _)) => Some(slot),
            None if table == TableId::Units && self.type_in(&listed.field).is_some() => None,
            None => Some(self.game.slot_or_new(table, &listed.field)),
        }
    }

    /// Gives each header that names no field a slot of its own, and warns of those that nearly name one.
    fn add_own_columns(&mut self, table: TableId, sources: &mut [Source], vocabulary: &Vocabulary) {
        let slots = self.game.table(table).slots().iter().enumerate().skip(vocabulary.fields.len());
        let mut own: HashMap<Text, usize> =
            slots.map(|(slot, known)| (name::key(&known.name), slot)).collect();
        let is_joined = matches!(table, TableId::Nations | TableId::Places);
        let anywhere: Vec<bool> = (0..vocabulary.fields.len())
            .map(|slot| sources.iter().any(|source| source.column(slot).is_some()))
            .collect();
        for source in sources.iter_mut().filter(|source| !matches!(source.shape, Shape::Wide(_))) {
            let headers = source.free_headers();
            let is_missing =
                |slot: usize| if is_joined { !anywhere[slot] } else { source.column(slot).is_none() };
            self.problems.extend(vocabulary.near_misses(&source.grid, &headers, is_missing));
            for header in headers.iter().filter(|header| !self.book.aliases.ignores(&header.title)) {
                let add = || self.game.table_mut(table).add_slot(&header.title);
                let slot = *own.entry(name::key(&header.title)).or_insert_with(add);
                match source.column(slot) {
                    Some(_) => source.twins.push((slot, header.column)),
                    None => source.set_column(slot, header.column),
                }
            }
        }
    }
}

/// Topic tabs often repeat a figure by formula. The column that the GM types is then the field.
fn prefer_typed_columns(sources: &mut [Source]) {
    if sources.len() < 2 || !matches!(sources[0].table, TableId::Nations | TableId::Places) {
        return;
    }
    for slot in 1..sources.iter().map(|source| source.columns.len()).max().unwrap_or_default() {
        let is_copy = |source: &Source| source.column(slot).map(|column| source.is_worked_out(column));
        if sources.iter().any(|source| is_copy(source) == Some(false)) {
            for source in sources.iter_mut() {
                if is_copy(source) == Some(true) && !source.read_only.contains(&slot) {
                    source.columns[slot] = None;
                }
            }
        }
    }
}
