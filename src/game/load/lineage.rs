//! Finds the nation of each row that names none: its tab's, the row above's, or its parent formation's.

use foldhash::HashMap;

use super::cell;
use super::family_tree::{FamilyTree, TreeMember};
use super::listing::{MissingNation, TabListing};
use super::loader::GameLoader;
use super::source::{Lineage, TableSheet};
use crate::game::origin::Heir;
use crate::game::{AnyRow, NationId, TableId, read, unit};
use crate::schema::{Address, Problem, Text, name};
use crate::workbook::{Cell, Row};

/// The field that names the row of a unit's parent formation.
const PARENT: &str = "Parent";

impl<'a> GameLoader<'a> {
    /// The nation that Layout gives to a whole tab, or else the one that the tab is named for.
    pub(super) fn nation_of_tab(
        &self,
        table: TableId,
        tab: &str,
        listing: Option<&TabListing>,
    ) -> Result<Option<NationId>, Problem> {
        if let Some((MissingNation::Fixed(nation), at)) =
            listing.and_then(|listing| listing.missing_nation.as_ref())
        {
            let found = self.game.named(nation).map_err(|mut problem| {
                let help = "give it a row in the Nations sheet";
                problem.help.get_or_insert_with(|| help.into());
                problem.at(at)
            });
            return found.map(Some);
        }
        Ok(self.game.find(tab).filter(|_| table.has_nation_tabs()))
    }

    /// Works out the lineage of a table's rows, as Layout's `Blank nation` asks. A tab that only lists
    /// formations is dropped from the sources.
    pub(super) fn trace_nations(&mut self, sources: &mut Vec<TableSheet<'a>>) {
        for source in sources.iter_mut() {
            if source.inherits(&MissingNation::RowAbove) {
                source.lineages = self.trace_rows_above(source);
            }
        }
        if sources
            .iter()
            .any(|source| source.inherits(&MissingNation::Parent))
        {
            self.trace_parents(sources);
        }
    }

    fn trace_rows_above(&self, source: &TableSheet<'a>) -> HashMap<u32, Lineage> {
        let mut lineages = HashMap::default();
        // The last row that had something in its nation's cell, and what that gives the rows under it.
        let mut above: Option<(&Row, Lineage)> = None;
        for row in source.grid.rows {
            if let Some(typed) = self.text_in(source, row, source.nation_slot) {
                above = self
                    .lineage_under(source, row, &typed)
                    .map(|lineage| (row, lineage));
            } else if let Some((giver, lineage)) = &above {
                lineages.insert(row.number, lineage.clone());
                if source.column(unit::TYPE.slot).is_some() && self.is_formation(source, giver) {
                    lineages.insert(giver.number, Lineage::NoUnit);
                }
            }
        }
        lineages
    }

    /// What a row that names a nation gives its heirs. `None` if it names no nation after all.
    fn lineage_under(&self, source: &TableSheet, row: &Row, typed: &str) -> Option<Lineage> {
        if self.book.aliases.ignores(typed) {
            return Some(Lineage::LeftOut);
        }
        Some(Lineage::Inherits {
            nation: self.game.find(typed)?,
            givers: vec![(source.grid.sheet.name.clone(), row.number)],
        })
    }

    fn trace_parents(&mut self, sources: &mut Vec<TableSheet<'a>>) {
        let mut tree = self.family_tree(sources);
        let mut problems = vec![];
        for source in sources.iter() {
            problems.extend(self.parent_column_mistake(source));
        }
        for member in 0..tree.members.len() {
            let source = &sources[tree.members[member].source];
            if source.inherits(&MissingNation::Parent) {
                tree.trace(member, self, &mut problems);
            }
        }
        self.report(problems);

        let mut lists_formations = vec![false; sources.len()];
        for (index, member) in tree.members.iter().enumerate() {
            let source = &sources[member.source];
            let is_parent = tree.is_parent(member);
            let lineage = if is_parent && self.is_formation(source, member.row) {
                lists_formations[member.source] |= !source.can_hold_troops();
                Some(Lineage::NoUnit)
            } else {
                tree.lineage(index, sources)
            };
            let lineages = &mut sources[member.source].lineages;
            lineages.extend(lineage.map(|lineage| (member.row.number, lineage)));
        }
        // Where no tab has a column for troops, every row is a unit, and no tab is dropped.
        let has_troops = sources.iter().any(TableSheet::can_hold_troops);
        let mut lists_formations = lists_formations.into_iter();
        sources.retain(|_| !(has_troops && lists_formations.next() == Some(true)));
    }

    fn parent_column_mistake(&self, source: &TableSheet) -> Option<Problem> {
        let (MissingNation::Parent, at) = source.missing_nation.as_ref()? else {
            return None;
        };
        let slot = self.game.table(source.table).find_slot(PARENT);
        if slot.and_then(|slot| source.column(slot)).is_some() {
            return None;
        }
        let problem = Problem::error(format!(
            "the sheet {} has no column {PARENT}",
            source.grid.sheet.name
        ));
        Some(problem.at(at).help(format!(
            "add a Layout row with Field {PARENT}, and the Column that names each row's formation"
        )))
    }

    fn family_tree(&self, sources: &[TableSheet<'a>]) -> FamilyTree<'a> {
        let parent_slot = self.game.table(TableId::Units).find_slot(PARENT);
        let mut tree = FamilyTree::default();
        for (index, source) in sources.iter().enumerate() {
            for row in source.grid.rows {
                let id = self.text_in(source, row, Some(unit::ID.slot));
                let name = self.text_in(source, row, Some(unit::NAME.slot));
                let own_nation = self.cell_in(source, row, source.nation_slot);
                tree.add(TreeMember {
                    source: index,
                    row,
                    id: id.as_deref().map(name::key),
                    name: name.as_deref().map(name::key),
                    parent: self.cell_in(source, row, parent_slot),
                    own_nation,
                    tab_nation: source.nation,
                    is_only_formation: !source.can_hold_troops(),
                });
            }
        }
        tree
    }

    /// Whether a row that others take their nation from has no troops of its own.
    fn is_formation(&self, source: &TableSheet<'a>, row: &'a Row) -> bool {
        if source.table != TableId::Units || source.is_wide() {
            return false;
        }
        let men = cells_in(source, row, unit::MEN.slot);
        if !men.iter().copied().all(cell::shows_nothing) {
            return false;
        }
        // A blank Men is full strength, but a 0 is nobody.
        let has_zero_men = !men.into_iter().all(cell::is_void);
        let mut troops = cells_in(source, row, unit::TYPE.slot);
        troops.extend(cells_in(source, row, unit::COUNT.slot));
        has_zero_men || troops.into_iter().all(cell::shows_nothing)
    }

    fn text_in(&self, source: &TableSheet<'a>, row: &'a Row, slot: Option<usize>) -> Option<Text> {
        self.cell_in(source, row, slot).map(|(text, _)| text)
    }

    /// What a row has in a field, if anything, and where.
    fn cell_in(
        &self,
        source: &TableSheet<'a>,
        row: &'a Row,
        slot: Option<usize>,
    ) -> Option<(Text, Address)> {
        let column = source.column(slot?)?;
        let found = source.grid.cell(row, column).filter(|found| {
            !cell::is_void(found) && !cell::text(found).is_some_and(read::is_dash)
        })?;
        Some((
            self.game.show(&cell::typed(found)),
            source.grid.address(row.number, column),
        ))
    }

    /// Notes which rows each row took its nation from, so that it keeps that nation if they change theirs.
    pub(super) fn note_heirs(&mut self, sources: &[TableSheet<'a>]) {
        if sources.iter().all(|source| source.lineages.is_empty()) {
            return;
        }
        let mut rows: HashMap<(&Text, u32), AnyRow> = HashMap::default();
        for source in sources.iter().filter(|source| !source.is_wide()) {
            for &(row, index) in &source.rows {
                let table = source.table;
                rows.insert(
                    (&source.grid.sheet.name, row.number),
                    AnyRow { table, index },
                );
            }
        }
        let parent_slot = self.game.table(TableId::Units).find_slot(PARENT);
        for source in sources {
            for (&number, lineage) in &source.lineages {
                let (Lineage::Inherits { givers, .. }, Some(&heir), Some(nation_slot)) = (
                    lineage,
                    rows.get(&(&source.grid.sheet.name, number)),
                    source.nation_slot,
                ) else {
                    continue;
                };
                let givers = givers
                    .iter()
                    .filter_map(|(sheet, row)| rows.get(&(sheet, *row)));
                let mut rests_on: Vec<_> = givers.map(|&giver| (giver, nation_slot)).collect();
                // An order may change the column that names the parent, if it is the Army too.
                let parent = parent_slot.and_then(|slot| source.column(slot));
                if source.inherits(&MissingNation::Parent)
                    && parent == source.column(unit::ARMY.slot)
                {
                    rests_on.push((heir, unit::ARMY.slot));
                }
                self.origins.heirs.insert(
                    heir,
                    Heir {
                        nation_slot,
                        rests_on,
                    },
                );
            }
        }
    }
}

/// The cells that a row has for a field.
fn cells_in<'a>(source: &TableSheet<'a>, row: &'a Row, slot: usize) -> Vec<&'a Cell> {
    let columns = source.columns_of(slot).into_iter();
    columns
        .filter_map(|column| source.grid.cell(row, column))
        .collect()
}
