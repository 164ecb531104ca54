//! Finds a sheet's rows by the cell in one column, without reading every row each time.

use foldhash::HashMap;
use rhai::Dynamic;

use crate::game::{Bookmark, Changed, Game, TableId};
use crate::schema::{Text, name};
use crate::script::value;

/// The rows of a sheet that a search of one column need look at.
pub struct RowIndex {
    rows: HashMap<CellKey, Vec<usize>>,
    /// The game was at this point when the index was last known to be right.
    bookmark: Bookmark,
}

/// What two values that a script takes for equal are sure to share.
#[derive(PartialEq, Eq, Hash)]
enum CellKey {
    Name(Text),
    /// A yes-or-no cell equals anything that counts as the same answer, and a blank anything that counts as no.
    Answer(bool),
}

impl RowIndex {
    /// An index of these cells, one for each row.
    pub fn of(game: &Game, cells: &[Dynamic]) -> Self {
        let mut rows: HashMap<CellKey, Vec<usize>> = HashMap::default();
        for (row, cell) in cells.iter().enumerate() {
            let items = match value::list_in(cell) {
                Some(list) => list.clone(),
                None => vec![cell.clone()],
            };
            for item in items {
                let answer = value::truth(&item).filter(|&is_yes| !is_yes || item.is_bool());
                let name = CellKey::Name(name::key(&value::show(&item)));
                for key in answer.map(CellKey::Answer).into_iter().chain([name]) {
                    rows.entry(key).or_default().push(row);
                }
            }
        }
        Self {
            rows,
            bookmark: game.bookmark(),
        }
    }

    /// Whether an index can find the rows that equal this value.
    pub fn can_find(wanted: &Dynamic) -> bool {
        !matches!(value::kind(wanted), "list" | "map" | "range" | "yes or no")
    }

    /// Lists of rows, each in row order, that between them hold every row whose cell may equal a value.
    pub fn candidates(&self, wanted: &Dynamic) -> impl Iterator<Item = &[usize]> {
        let mut keys = vec![CellKey::Name(name::key(&value::show(wanted)))];
        keys.extend(value::truth(wanted).map(CellKey::Answer));
        if let Some(handle) = value::handle_in(wanted).filter(|handle| !handle.also.is_empty()) {
            keys.push(CellKey::Name(name::key(&handle.also)));
        }
        keys.into_iter()
            .filter_map(|key| self.rows.get(&key))
            .map(Vec::as_slice)
    }

    /// Whether the game's column is still as it was indexed. Each change to the game is looked at only once.
    pub fn catch_up(&mut self, game: &Game, table: TableId, column: usize) -> bool {
        let since = std::mem::replace(&mut self.bookmark, game.bookmark());
        let Some(mut changes) = game.changes_after(since, usize::MAX) else {
            return false;
        };
        changes.all(|change| match change {
            Changed::Cell { row, slot, .. } => (row.table, slot) != (table, column),
            Changed::Row(row) => row.table != table,
        })
    }
}
