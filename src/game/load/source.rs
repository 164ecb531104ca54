//! Finds the column of each field on one sheet of a table.

use foldhash::{HashMap, HashSet};

use super::grid::{Grid, Header};
use super::headers::{Vocabulary, scale_warning};
use super::layout::{Listed, Listing, MissingNation, Pointer};
use super::{Loader, cell};
use crate::game::origin::{Part, Shape};
use crate::game::sum::SumTerm;
use crate::game::{NationId, TableId, unit};
use crate::schema::{Address, Kind, Problem, Problems, Text, name};
use crate::workbook::{Row, Sheet};

/// One sheet's share of a table, while it is read.
pub struct Source<'a> {
    pub table: TableId,
    pub grid: Grid<'a>,
    /// The column of each slot.
    pub columns: Vec<Option<u32>>,
    /// Columns of the GM's own whose header an earlier one has too, by slot.
    pub twins: Vec<(usize, u32)>,
    /// The headers that name no field, and that Layout does not list.
    pub own_headers: Vec<Header>,
    pub read_only: Vec<usize>,
    pub next_from: Vec<NextFrom>,
    /// The fields that are added up from several columns, by slot. `columns` has the first of each.
    pub sums: Vec<(usize, Vec<SumTerm>)>,
    pub shape: Shape,
    /// The slot of the table's Nation field, if it has one.
    pub nation_slot: Option<usize>,
    /// The nation whose tab it is.
    pub nation: Option<NationId>,
    /// What Layout says of rows that name no nation, and where.
    pub missing_nation: Option<(MissingNation, Address)>,
    /// By row number, for the rows that take or give a nation.
    pub lineages: HashMap<u32, Lineage>,
    /// Its rows of data, each with its index in the table.
    pub rows: Vec<(&'a Row, usize)>,
    pub last_row: u32,
}

/// A field that takes the value of another column at the turn's end.
pub struct NextFrom {
    pub slot: usize,
    pub column: u32,
    pub keeps_changes: bool,
}

/// What Layout's `Blank nation` makes of a row.
#[derive(Clone)]
pub enum Lineage {
    /// It takes its nation from these rows, each given by its sheet and its number.
    Inherits {
        nation: NationId,
        givers: Vec<(Text, u32)>,
    },
    /// It is only a heading or a formation, from which other rows take their nation.
    NoUnit,
    /// Aliases ignore its nation, or a mistake in its parents has been reported.
    LeftOut,
}

impl Source<'_> {
    /// The column of a slot, or all of them if it is a sum.
    pub fn columns_of(&self, slot: usize) -> Vec<u32> {
        match self.sum(slot) {
            Some(terms) => terms.iter().map(|term| term.column).collect(),
            None => self.column(slot).into_iter().collect(),
        }
    }

    pub fn sum(&self, slot: usize) -> Option<&[SumTerm]> {
        let (_, terms) = self.sums.iter().find(|&&(summed, _)| summed == slot)?;
        Some(terms)
    }

    /// Whether its rows with a blank nation get one in this way.
    pub fn inherits(&self, way: &MissingNation) -> bool {
        self.missing_nation
            .as_ref()
            .is_some_and(|(own, _)| own == way)
    }

    /// The nation of a row that names none.
    pub fn nation_for(&self, row: &Row) -> Option<NationId> {
        match self.lineages.get(&row.number) {
            Some(Lineage::Inherits { nation, .. }) => Some(*nation),
            _ => self.nation,
        }
    }

    /// Whether a sheet of units has any column that says what troops a row holds.
    pub fn can_hold_troops(&self) -> bool {
        let slots = [unit::TYPE.slot, unit::COUNT.slot, unit::MEN.slot];
        matches!(self.shape, Shape::Wide(_))
            || slots.into_iter().any(|slot| self.column(slot).is_some())
    }

    pub fn column(&self, slot: usize) -> Option<u32> {
        self.columns.get(slot).copied().flatten()
    }

    fn set_column(&mut self, slot: usize, column: u32) {
        self.columns.resize(self.columns.len().max(slot + 1), None);
        self.columns[slot] = Some(column);
    }

    /// The headers that name no field yet.
    pub fn free_headers(&self) -> Vec<Header> {
        let taken: HashSet<u32> = (0..self.columns.len())
            .flat_map(|slot| self.columns_of(slot))
            .collect();
        self.grid
            .headers
            .iter()
            .filter(|header| !taken.contains(&header.column))
            .cloned()
            .collect()
    }

    /// Whether a column is filled by formulas.
    pub fn is_worked_out(&self, column: u32) -> bool {
        let mut cells = self
            .grid
            .rows
            .iter()
            .filter_map(|row| row.cell(column))
            .take(20)
            .peekable();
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
    /// Reads a sheet's headers as those of a table. `None` if it has no header row.
    pub(super) fn open(
        &mut self,
        table: TableId,
        sheet: &'a Sheet,
        listing: Option<&Listing>,
        vocabulary: &Vocabulary,
        problems: &mut Problems,
    ) -> Option<Source<'a>> {
        let grid = self.grid(table, sheet, listing, vocabulary)?;
        let mut source =
            Source {
                table,
                last_row: grid.header_row,
                grid,
                columns: vec![None; vocabulary.fields.len()],
                twins: vec![],
                own_headers: vec![],
                read_only: vec![],
                next_from: vec![],
                sums: vec![],
                shape: Shape::Rows,
                nation_slot: self.game.table(table).find_slot("Nation").filter(|_| {
                    matches!(table, TableId::Units | TableId::Leaders | TableId::Orders)
                }),
                nation: None,
                missing_nation: listing.and_then(|listing| listing.missing_nation.clone()),
                lineages: HashMap::default(),
                rows: vec![],
            };
        let listed = listing.map_or(&[][..], |listing| &listing.fields);
        for field in listed {
            problems.extend(self.place_field(&mut source, field, vocabulary).err());
        }
        let others = self
            .book
            .listings(table)
            .filter(|other| other.sheet.name != sheet.name);
        let placed = others
            .flat_map(|other| &other.fields)
            .filter(|field| field.column.is_some());
        let elsewhere: HashSet<usize> = placed
            .filter_map(|field| Some(vocabulary.field(&field.field)?.0))
            .collect();
        let is_joined = matches!(table, TableId::Nations | TableId::Places);
        let is_elsewhere = |slot: usize| is_joined && slot > 0 && elsewhere.contains(&slot);
        // The further terms of a sum stand in spare slots for a moment, so that no field claims them.
        let slots = source.columns.len();
        let terms = source.sums.iter().flat_map(|(_, terms)| terms);
        source.columns.extend(terms.map(|term| Some(term.column)));
        vocabulary.claim(&source.grid, &mut source.columns, is_elsewhere, problems);
        source.columns.truncate(slots);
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
        source.shape = source.nation.map_or(Shape::Rows, Shape::Tab);
        if table == TableId::Units {
            self.widen(&mut source, listing, problems);
        }
        let is_numeric = |slot: &usize| {
            let field = vocabulary.fields[*slot];
            matches!(field.kind, Kind::Number(..) | Kind::Whole(..)) || field.name == "Count"
        };
        let numeric: Vec<u32> = (0..vocabulary.fields.len())
            .filter(is_numeric)
            .flat_map(|slot| source.columns_of(slot))
            .collect();
        source.grid.numeric.extend(numeric);
        let placed = vocabulary.fields.iter().zip(&source.columns);
        problems.extend(
            placed.filter_map(|(field, column)| scale_warning(&source.grid, field, (*column)?)),
        );
        Some(source)
    }

    /// Takes the column that Layout gives for a field, before any header can claim it.
    fn place_field(
        &mut self,
        source: &mut Source,
        listed: &Listed,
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
            return Err(problem.at(&listed.at).help("keep one of the two rows. To add two columns up, write both in one Column cell, as in Foot + Horse"));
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
        source: &mut Source,
        listed: &Listed,
        vocabulary: &Vocabulary,
    ) -> Result<(), Problem> {
        let Some(slot) = self.listed_slot(source.table, listed, vocabulary) else {
            return Ok(());
        };
        let near = vocabulary.near(&listed.field, vocabulary.fields.iter().copied());
        if let Some(near) =
            near.filter(|_| slot >= vocabulary.fields.len() && !listed.field.starts_with("My "))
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
        listed: &Listed,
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
        sources: &mut [Source],
        vocabulary: &Vocabulary,
    ) {
        let slots = self
            .game
            .table(table)
            .slots()
            .iter()
            .enumerate()
            .skip(vocabulary.fields.len());
        let mut own: HashMap<Text, usize> = slots
            .map(|(slot, known)| (name::key(&known.name), slot))
            .collect();
        for source in sources
            .iter_mut()
            .filter(|source| !matches!(source.shape, Shape::Wide(_)))
        {
            let headers = source.free_headers();
            for header in &headers {
                let add = || self.game.table_mut(table).add_slot(&header.title);
                let slot = *own.entry(name::key(&header.title)).or_insert_with(add);
                match source.column(slot) {
                    Some(_) => source.twins.push((slot, header.column)),
                    None => source.set_column(slot, header.column),
                }
            }
            source.own_headers = headers;
        }
    }
}
