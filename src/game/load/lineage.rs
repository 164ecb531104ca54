//! Finds the nation of each row that names none: its tab's, the row above's, or its parent formation's.

use foldhash::{HashMap, HashSet};

use super::layout::{Listing, MissingNation};
use super::source::{Lineage, Source};
use super::{Loader, cell};
use crate::game::origin::{Heir, Shape};
use crate::game::{AnyRow, NationId, TableId, read, unit};
use crate::schema::{Address, Problem, Text, name};
use crate::workbook::Row;

/// The field that names the row of a unit's parent formation.
const PARENT: &str = "Parent";

impl<'a> Loader<'a> {
    /// The nation that Layout gives to a whole tab, or else the one that the tab is named for.
    pub(super) fn nation_of_tab(
        &self,
        table: TableId,
        tab: &str,
        listing: Option<&Listing>,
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
        let can_be_tab = matches!(table, TableId::Units | TableId::Orders | TableId::Leaders);
        Ok(self.game.find(tab).filter(|_| can_be_tab))
    }

    /// Works out the lineage of a table's rows, as Layout's `Blank nation` asks. A tab that only lists
    /// formations is dropped from the sources.
    pub(super) fn trace_nations(&mut self, sources: &mut Vec<Source<'a>>) {
        for source in sources.iter_mut() {
            if source.inherits(&MissingNation::RowAbove) {
                source.lineages = self.from_rows_above(source);
            }
        }
        if sources
            .iter()
            .any(|source| source.inherits(&MissingNation::Parent))
        {
            self.from_parents(sources);
        }
    }

    fn from_rows_above(&self, source: &Source<'a>) -> HashMap<u32, Lineage> {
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
    fn lineage_under(&self, source: &Source, row: &Row, typed: &str) -> Option<Lineage> {
        if self.book.aliases.ignores(typed) {
            return Some(Lineage::LeftOut);
        }
        Some(Lineage::Inherits {
            nation: self.game.find(typed)?,
            givers: vec![(source.grid.sheet.name.clone(), row.number)],
        })
    }

    fn from_parents(&mut self, sources: &mut Vec<Source<'a>>) {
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
            let is_parent =
                tree.parent_names.contains(&member.id) || tree.parent_names.contains(&member.name);
            let lineage = if is_parent && self.is_formation(source, member.row) {
                lists_formations[member.source] |= !source.can_hold_troops();
                Some(Lineage::NoUnit)
            } else {
                tree.lineage(index, sources)
            };
            let lineages = &mut sources[member.source].lineages;
            lineages.extend(lineage.map(|lineage| (member.row.number, lineage)));
        }
        // Where every row of one tab is a unit, that tab's parents are not a list of formations.
        let has_troops = sources.iter().any(Source::can_hold_troops);
        let mut lists_formations = lists_formations.into_iter();
        sources.retain(|_| !(has_troops && lists_formations.next() == Some(true)));
    }

    fn parent_column_mistake(&self, source: &Source) -> Option<Problem> {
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

    fn family_tree(&self, sources: &[Source<'a>]) -> FamilyTree<'a> {
        let parent_slot = self.game.table(TableId::Units).find_slot(PARENT);
        let mut tree = FamilyTree::default();
        for (index, source) in sources.iter().enumerate() {
            for row in source.grid.rows {
                let key_in = |slot| self.text_in(source, row, slot).map(|text| name::key(&text));
                let own_nation = self.cell_in(source, row, source.nation_slot);
                tree.add(Member {
                    source: index,
                    row,
                    id: key_in(Some(unit::ID.slot)),
                    name: key_in(Some(unit::NAME.slot)),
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
    fn is_formation(&self, source: &Source<'a>, row: &'a Row) -> bool {
        if source.table != TableId::Units || matches!(source.shape, Shape::Wide(_)) {
            return false;
        }
        let cells_of = |slot: usize| {
            let columns = source.columns_of(slot).into_iter();
            columns.filter_map(move |column| source.grid.cell(row, column))
        };
        let has_no = |slot: usize| cells_of(slot).all(cell::shows_nothing);
        // A blank Men is full strength, but a 0 is nobody.
        let has_zero_men =
            has_no(unit::MEN.slot) && cells_of(unit::MEN.slot).any(|men| !cell::is_void(men));
        has_zero_men
            || [unit::TYPE.slot, unit::COUNT.slot, unit::MEN.slot]
                .into_iter()
                .all(has_no)
    }

    fn text_in(&self, source: &Source<'a>, row: &'a Row, slot: Option<usize>) -> Option<Text> {
        self.cell_in(source, row, slot).map(|(text, _)| text)
    }

    /// What a row has in a field, if anything, and where.
    fn cell_in(
        &self,
        source: &Source<'a>,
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
    pub(super) fn note_heirs(&mut self, sources: &[Source<'a>]) {
        if sources.iter().all(|source| source.lineages.is_empty()) {
            return;
        }
        let mut rows: HashMap<(&Text, u32), AnyRow> = HashMap::default();
        for source in sources
            .iter()
            .filter(|source| !matches!(source.shape, Shape::Wide(_)))
        {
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

/// A row of a sheet of units, as a possible parent or child.
struct Member<'a> {
    source: usize,
    row: &'a Row,
    /// The keys of its ID and its name.
    id: Option<Text>,
    name: Option<Text>,
    /// What its Parent and its Nation cells hold, and where they are.
    parent: Option<(Text, Address)>,
    own_nation: Option<(Text, Address)>,
    tab_nation: Option<NationId>,
    /// Its sheet has no column for troops.
    is_only_formation: bool,
}

/// How far a row's nation has been traced.
#[derive(Clone, Copy, PartialEq)]
enum Traced {
    NotYet,
    /// It waits for its parent's.
    Waiting,
    Nation(NationId),
    /// Neither it nor any formation above it has one.
    Nobody,
    /// Aliases ignore its nation, or a mistake has been reported.
    LeftOut,
}

/// The rows of every sheet of units, with the parents that they name.
#[derive(Default)]
struct FamilyTree<'a> {
    members: Vec<Member<'a>>,
    /// One for each member.
    traced: Vec<Traced>,
    by_id: HashMap<Text, Vec<usize>>,
    by_name: HashMap<Text, Vec<usize>>,
    /// The key of every Parent cell.
    parent_names: HashSet<Option<Text>>,
}

impl<'a> FamilyTree<'a> {
    fn add(&mut self, member: Member<'a>) {
        let index = self.members.len();
        if let Some(id) = &member.id {
            self.by_id.entry(id.clone()).or_default().push(index);
        }
        if let Some(name) = &member.name {
            self.by_name.entry(name.clone()).or_default().push(index);
        }
        if let Some((parent, _)) = &member.parent {
            self.parent_names.insert(Some(name::key(parent)));
        }
        self.members.push(member);
        self.traced.push(Traced::NotYet);
    }

    /// The rows that a member's Parent may mean. A tab of formations goes before the units, and IDs before names.
    fn parents_of(&self, child: usize) -> Vec<usize> {
        let Some((parent, _)) = &self.members[child].parent else {
            return vec![];
        };
        let key = name::key(parent);
        let called = self.by_id.get(&key).or_else(|| self.by_name.get(&key));
        let mut parents = called.cloned().unwrap_or_default();
        if parents.len() > 1 {
            parents.retain(|&parent| parent != child);
        }
        if parents
            .iter()
            .any(|&parent| self.members[parent].is_only_formation)
        {
            parents.retain(|&parent| self.members[parent].is_only_formation);
        }
        match self.heading_of(child, &parents) {
            Some(heading) => vec![heading],
            None => parents,
        }
    }

    /// Of several rows with one name, the one under which a row stands, as in an outline: every row between
    /// them belongs to that formation too.
    fn heading_of(&self, child: usize, parents: &[usize]) -> Option<usize> {
        if parents.len() < 2 {
            return None;
        }
        let heading = parents.iter().copied().rfind(|&parent| parent < child)?;
        let mut within: HashSet<&Text> = HashSet::default();
        for (nth, member) in self.members[heading..=child].iter().enumerate() {
            let parent = member.parent.as_ref().map(|(parent, _)| name::key(parent));
            let belongs = nth == 0 || parent.is_some_and(|parent| within.contains(&parent));
            if !belongs || member.source != self.members[child].source {
                return None;
            }
            within.extend(member.id.iter().chain(&member.name));
        }
        Some(heading)
    }

    /// Traces a member's nation, and those of the formations above it on the way.
    fn trace(&mut self, start: usize, loader: &Loader, problems: &mut Vec<Problem>) {
        let mut waiting = vec![start];
        while let Some(&member) = waiting.last() {
            if !matches!(self.traced[member], Traced::NotYet | Traced::Waiting) {
                waiting.pop();
                continue;
            }
            self.traced[member] = Traced::Waiting;
            let own = self.own_nation(member, loader, problems);
            let parents = if own.is_some() {
                vec![]
            } else {
                self.parents_of(member)
            };
            if let Some(&parent) = parents
                .iter()
                .find(|&&parent| self.traced[parent] == Traced::NotYet)
            {
                waiting.push(parent);
                continue;
            }
            let traced = own.map_or_else(|| self.inherited(member, &parents, loader), Ok);
            self.traced[member] = traced.unwrap_or_else(|problem| {
                problems.push(problem);
                Traced::LeftOut
            });
        }
    }

    /// The nation that a member has without asking its parent.
    fn own_nation(
        &self,
        member: usize,
        loader: &Loader,
        problems: &mut Vec<Problem>,
    ) -> Option<Traced> {
        let member = &self.members[member];
        let Some((typed, at)) = &member.own_nation else {
            return member.tab_nation.map(Traced::Nation);
        };
        let is_parent =
            self.parent_names.contains(&member.id) || self.parent_names.contains(&member.name);
        Some(match loader.game.named(typed) {
            Ok(nation) => Traced::Nation(nation),
            Err(problem) => {
                // A formation's cell is read nowhere else.
                if is_parent && !loader.book.aliases.ignores(typed) {
                    problems.push(problem.at(at));
                }
                Traced::LeftOut
            }
        })
    }

    /// The nation that a member gets from the rows that its Parent may mean, once those are traced.
    fn inherited(
        &self,
        member: usize,
        parents: &[usize],
        loader: &Loader,
    ) -> Result<Traced, Problem> {
        let Some((typed, at)) = &self.members[member].parent else {
            return Ok(Traced::Nobody);
        };
        let traced: Vec<Traced> = parents.iter().map(|&parent| self.traced[parent]).collect();
        let problem = match traced.as_slice() {
            [] if loader.book.aliases.ignores(typed) => return Ok(Traced::LeftOut),
            [] => Problem::error(format!("no row has the ID or the Name \"{typed}\""))
                .help("name the row of its formation, or fill in its nation"),
            _ if traced.contains(&Traced::Waiting) => Problem::error(format!(
                "the parents of this row lead back to it, through \"{typed}\""
            ))
            .help("correct one of them, or fill in the nation of the highest formation"),
            [first, others @ ..] if others.iter().all(|other| other == first) => return Ok(*first),
            _ => Problem::error(format!(
                "more than one nation has a formation called \"{typed}\""
            ))
            .help("fill in this row's nation"),
        };
        Err(problem.at(at))
    }

    /// The lineage of a member that has no nation of its own, if its parents give it one.
    fn lineage(&self, index: usize, sources: &[Source]) -> Option<Lineage> {
        let member = &self.members[index];
        let inherits = sources[member.source].inherits(&MissingNation::Parent);
        if !inherits || member.own_nation.is_some() || member.tab_nation.is_some() {
            return None;
        }
        match self.traced[index] {
            Traced::Nation(nation) => {
                let parents = self
                    .parents_of(index)
                    .into_iter()
                    .map(|parent| &self.members[parent]);
                let givers = parents.map(|parent| {
                    (
                        sources[parent.source].grid.sheet.name.clone(),
                        parent.row.number,
                    )
                });
                Some(Lineage::Inherits {
                    nation,
                    givers: givers.collect(),
                })
            }
            Traced::LeftOut => Some(Lineage::LeftOut),
            Traced::NotYet | Traced::Waiting | Traced::Nobody => None,
        }
    }
}
