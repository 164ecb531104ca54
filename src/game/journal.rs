//! Every change to a game goes through here, so that it can be listed and taken back.

use std::sync::Arc;

use super::{
    AnyRow, Effect, Game, Headcount, Marks, RowId, TableId, UnitId, Value, index, leader, place,
};

/// A point in a turn to which the game can be rolled back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment(usize);

/// A [`Moment`] that is kept for long, and so may be taken back meanwhile.
#[derive(Debug, Clone, Copy)]
pub struct Bookmark {
    moment: Moment,
    roll_backs: usize,
}

/// One change, with what it replaced.
#[derive(Debug, Clone)]
pub(super) enum JournalEntry {
    Cell {
        row: AnyRow,
        slot: usize,
        was: Value,
    },
    Row(AnyRow),
    /// The old marks would fill memory, so they are kept only until the change is final.
    Marks(UnitId, Option<Box<Marks>>),
    Effect(usize, Option<Box<Effect>>),
}

/// A change that a reader would notice.
#[derive(Debug, Clone, PartialEq)]
pub enum Changed {
    Cell {
        row: AnyRow,
        slot: usize,
        was: Value,
    },
    Row(AnyRow),
}

impl Game {
    /// Writes any cell. The value must be of the column's kind.
    pub fn put(&mut self, row: AnyRow, slot: usize, value: Value) {
        if self.table(row.table).row(row.index)[slot] != value {
            let was = self.replace(row, slot, value);
            self.journal.push(JournalEntry::Cell { row, slot, was });
        }
    }

    /// Adds a row from the values of its first slots.
    pub fn add_row<Id: RowId>(&mut self, values: impl IntoIterator<Item = Value>) -> Id {
        let row = self.push_row(Id::TABLE, values);
        self.journal.push(JournalEntry::Row(row));
        Id::at(row.index)
    }

    /// Changes what is remembered of a unit for this turn.
    pub fn mark(&mut self, unit: UnitId, change: impl FnOnce(&mut Marks)) {
        let was = self.marks[unit.index()].clone();
        change(&mut self.marks[unit.index()]);
        if self.marks[unit.index()] != was {
            let was = (self.open_attempts > 0).then(|| Box::new(was));
            self.journal.push(JournalEntry::Marks(unit, was));
        }
    }

    /// Begins work that may be [rolled back](Game::roll_back) to the moment that this gives, or to a later one.
    pub fn begin_attempt(&mut self) -> Moment {
        self.open_attempts += 1;
        self.moment()
    }

    /// Ends the attempt that began at this moment. If it was within no other, its changes are final.
    pub fn end_attempt(&mut self, began: Moment) {
        self.open_attempts -= 1;
        if self.open_attempts > 0 {
            return;
        }
        for entry in self.journal.iter_mut().skip(began.0) {
            if let JournalEntry::Marks(_, was) = entry {
                *was = None;
            }
        }
    }

    /// Frees the journal, once nothing more will be listed or taken back.
    pub fn close_journal(&mut self) {
        self.journal = vec![];
        self.roll_backs = vec![];
    }

    /// The point that the game has reached, for [`Game::changes_since`].
    pub fn moment(&self) -> Moment {
        Moment(self.journal.len())
    }

    /// The cells written and the rows added since `moment`, oldest first.
    pub fn changes_since(&self, moment: Moment) -> impl Iterator<Item = Changed> {
        self.journal
            .iter()
            .skip(moment.0)
            .filter_map(|step| match step {
                JournalEntry::Cell { row, slot, was } => Some(Changed::Cell {
                    row: *row,
                    slot: *slot,
                    was: was.clone(),
                }),
                JournalEntry::Row(row) => Some(Changed::Row(*row)),
                JournalEntry::Marks(..) | JournalEntry::Effect(..) => None,
            })
    }

    /// The point that the game has reached, for [`Game::changes_after`].
    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            moment: self.moment(),
            roll_backs: self.roll_backs.len(),
        }
    }

    /// Whether any change from before a bookmark has been taken back since.
    pub fn was_taken_back(&self, bookmark: Bookmark) -> bool {
        let mut later = self.roll_backs.iter().skip(bookmark.roll_backs);
        later.any(|to| to.0 < bookmark.moment.0)
    }

    /// The changes since a bookmark. `None` if it [was taken back](Game::was_taken_back), or if over `most` have
    /// been made since, counting those to marks and effects.
    pub fn changes_after(
        &self,
        bookmark: Bookmark,
        most: usize,
    ) -> Option<impl Iterator<Item = Changed>> {
        let made = self.journal.len().checked_sub(bookmark.moment.0)?;
        (made <= most && !self.was_taken_back(bookmark))
            .then(|| self.changes_since(bookmark.moment))
    }

    /// Takes back every change since `moment`, which must be within an [attempt](Game::begin_attempt) that is open.
    pub fn roll_back(&mut self, moment: Moment) {
        let undone = self.journal.split_off(moment.0.min(self.journal.len()));
        self.roll_backs
            .extend((!undone.is_empty()).then_some(moment));
        for step in undone.into_iter().rev() {
            match step {
                JournalEntry::Cell { row, slot, was } => drop(self.replace(row, slot, was)),
                JournalEntry::Row(row) => self.pop_row(row),
                JournalEntry::Marks(unit, was) => {
                    self.marks[unit.index()] = *was.expect("a final change is never taken back")
                }
                JournalEntry::Effect(index, was) => {
                    self.effects.restore(index, was.map(|effect| *effect))
                }
            }
        }
    }

    /// Adds a row that cannot be taken back, as the loader does.
    pub(super) fn push_row(
        &mut self,
        table: TableId,
        values: impl IntoIterator<Item = Value>,
    ) -> AnyRow {
        let row = AnyRow {
            table,
            index: self.table_mut(table).push(values),
        };
        if let Some(unit) = row.to::<UnitId>() {
            self.marks.push(Marks::new(unit));
        }
        self.list(row, None);
        row
    }

    fn pop_row(&mut self, row: AnyRow) {
        self.unlist(row, None);
        self.table_mut(row.table).pop();
        if row.table == TableId::Units {
            self.marks.pop();
        }
    }

    /// Writes a cell without noting it in the journal, and gives what it held.
    pub(super) fn replace(&mut self, row: AnyRow, slot: usize, value: Value) -> Value {
        self.unlist(row, Some(slot));
        let was = std::mem::replace(
            &mut self.table_mut(row.table).row_mut(row.index)[slot],
            value,
        );
        self.list(row, Some(slot));
        was
    }

    /// Enters one slot of a row, or all of them, in whatever finds rows by it.
    fn list(&mut self, row: AnyRow, slot: Option<usize>) {
        self.relist(row, slot, index::IndexChange::Add);
    }

    fn unlist(&mut self, row: AnyRow, slot: Option<usize>) {
        self.relist(row, slot, index::IndexChange::Remove);
    }

    fn relist(&mut self, row: AnyRow, slot: Option<usize>, listing: index::IndexChange) {
        match row.table {
            TableId::Units => {
                if slot.is_none_or(Headcount::reads) {
                    self.recount(UnitId::at(row.index), listing);
                }
                if let Some(index) = self.index.get_mut() {
                    let units = &self.tables[TableId::Units as usize];
                    index.update(UnitId::at(row.index), units.row(row.index), slot, listing);
                }
            }
            TableId::Nations | TableId::Places | TableId::Leaders | TableId::Types
                if touches(slot, 0) =>
            {
                let name = self.name_of(row).to_owned();
                Arc::make_mut(&mut self.names).update(row, &name, listing);
            }
            _ => {}
        }
        if row.table == TableId::Routes
            || row.table == TableId::Places && touches(slot, place::NEIGHBOURS.slot)
        {
            self.roads.take();
        }
        if row.table == TableId::Types {
            self.headcounts.take();
        }
        if row.table == TableId::Leaders && touches(slot, leader::NATION.slot) {
            self.leaders.take();
        }
    }
}

/// Whether a change to one slot, or with `None` to a whole row, changes the slot `wanted`.
fn touches(changed: Option<usize>, wanted: usize) -> bool {
    changed.is_none_or(|slot| slot == wanted)
}
