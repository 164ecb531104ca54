//! The formations that units belong to, and the nation that comes down through them.

use foldhash::{HashMap, HashSet};

use super::listing::MissingNation;
use super::loader::GameLoader;
use super::source::{Lineage, TableSheet};
use crate::game::NationId;
use crate::schema::{Address, Problem, Text, name};
use crate::workbook::Row;

/// A row of a sheet of units, as a possible parent or child.
pub struct TreeMember<'a> {
    pub source: usize,
    pub row: &'a Row,
    /// The keys of its ID and its name.
    pub id: Option<Text>,
    pub name: Option<Text>,
    /// What its Parent and its Nation cells hold, and where they are.
    pub parent: Option<(Text, Address)>,
    pub own_nation: Option<(Text, Address)>,
    pub tab_nation: Option<NationId>,
    /// Its sheet has no column for troops.
    pub is_only_formation: bool,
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
pub struct FamilyTree<'a> {
    pub members: Vec<TreeMember<'a>>,
    /// One for each member.
    traced: Vec<Traced>,
    by_id: HashMap<Text, Vec<usize>>,
    by_name: HashMap<Text, Vec<usize>>,
    /// The key of every Parent cell.
    parent_names: HashSet<Text>,
}

impl<'a> FamilyTree<'a> {
    pub fn add(&mut self, member: TreeMember<'a>) {
        let index = self.members.len();
        if let Some(id) = &member.id {
            self.by_id.entry(id.clone()).or_default().push(index);
        }
        if let Some(name) = &member.name {
            self.by_name.entry(name.clone()).or_default().push(index);
        }
        if let Some((parent, _)) = &member.parent {
            self.parent_names.insert(name::key(parent));
        }
        self.members.push(member);
        self.traced.push(Traced::NotYet);
    }

    /// Whether any row names this one as its parent.
    pub fn is_parent(&self, member: &TreeMember) -> bool {
        let mut names = member.id.iter().chain(&member.name);
        names.any(|name| self.parent_names.contains(name))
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
    pub fn trace(&mut self, start: usize, loader: &GameLoader, problems: &mut Vec<Problem>) {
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
        loader: &GameLoader,
        problems: &mut Vec<Problem>,
    ) -> Option<Traced> {
        let member = &self.members[member];
        let Some((typed, at)) = &member.own_nation else {
            return member.tab_nation.map(Traced::Nation);
        };
        let is_parent = self.is_parent(member);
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
        loader: &GameLoader,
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
    pub fn lineage(&self, index: usize, sources: &[TableSheet]) -> Option<Lineage> {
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
