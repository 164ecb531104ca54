//! How many turns each player has let pass with no order.

use serde::Serialize;

use super::Standing;
use crate::game::{Game, NationId, RowId};
use crate::schema::Text;

/// One player's record, up to and with this turn.
#[derive(Debug, Clone, Serialize)]
pub struct MissedTurns {
    pub nation: Text,
    pub missed: i64,
    /// How many of them are the latest turns.
    pub in_a_row: i64,
}

/// Each player's count. `standings` are those of every turn, oldest first.
pub fn missed_turns<'a>(
    game: &Game,
    standings: impl Iterator<Item = &'a Standing>,
) -> Vec<MissedTurns> {
    let mut counts = vec![];
    for nation in game.all::<NationId>() {
        counts.push(MissedTurns {
            nation: game.name(nation).into(),
            missed: 0,
            in_a_row: 0,
        });
    }
    for standing in standings {
        // A nation that was renamed is found by its alias.
        let Some(nation) = game.find::<NationId>(&standing.nation) else {
            continue;
        };
        let count = &mut counts[nation.index()];
        if standing.is_silent {
            count.missed += 1;
            count.in_a_row += 1;
        } else {
            count.in_a_row = 0;
        }
    }
    let by_nation = game.all::<NationId>().zip(counts);
    let players = by_nation.filter(|&(nation, _)| game.is_player(nation));
    players.map(|(_, count)| count).collect()
}
