//! Remembers how many units and men each side of a battle has, for scripts that ask once for each unit.

use foldhash::HashMap;

use crate::game::{Bookmark, Changed, Game, Headcount, TableId, UnitId};
use crate::turn::{BattleId, Role, Turn};

/// The sides that scripts have counted in this turn.
#[derive(Default)]
pub struct SideCounts(HashMap<(BattleId, Role), SideCount>);

/// The headcount of a side at one point of the turn.
struct SideCount {
    headcount: Headcount,
    rows: Vec<UnitId>,
    bookmark: Bookmark,
}

impl SideCounts {
    /// What is left of a side, and how many rows were read to find that out.
    pub fn of(&mut self, turn: &Turn, battle: BattleId, role: Role) -> (Headcount, usize) {
        let game = &turn.game;
        let rows = &turn.battle(battle).side(role).units;
        if let Some(known) = self.0.get_mut(&(battle, role))
            && known.rows == *rows
            && known.still_holds(game)
        {
            known.bookmark = game.bookmark();
            return (known.headcount, 0);
        }
        let survivors = turn.survivors_of(battle, role);
        let headcount = Headcount {
            units: game.count_all(&survivors).into(),
            men: game.men_in_all(&survivors).into(),
        };
        let count = SideCount {
            headcount,
            rows: rows.clone(),
            bookmark: game.bookmark(),
        };
        self.0.insert((battle, role), count);
        (headcount, survivors.len())
    }
}

impl SideCount {
    fn still_holds(&self, game: &Game) -> bool {
        let changes = game.changes_after(self.bookmark, self.rows.len());
        changes.is_some_and(|mut changes| !changes.any(may_change_a_headcount))
    }
}

fn may_change_a_headcount(change: Changed) -> bool {
    match change {
        Changed::Cell { row, slot, .. } if row.table == TableId::Units => Headcount::reads(slot),
        Changed::Cell { row, .. } => row.table == TableId::Types,
        Changed::Row(row) => row.table == TableId::Units,
    }
}
