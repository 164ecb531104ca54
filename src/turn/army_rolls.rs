//! Keeps the list of a large army's rows, so that many orders can name it without each reading every row.

use std::sync::Arc;

use foldhash::HashMap;

use super::order::SharedRows;
use crate::game::{Bookmark, Changed, Game, NationId, UnitId, unit};
use crate::schema::{Text, name};

/// An army of fewer rows is as quickly looked up anew.
const FEWEST_ROWS: usize = 16;

/// The rolls of the large armies that this turn's orders have named.
#[derive(Debug, Default)]
pub struct ArmyRolls(HashMap<SpeltArmy, ArmyRoll>);

/// A nation, and the [spelling](name::spelling) of one of its armies.
type SpeltArmy = (NationId, Text);

/// An army's living rows in row order, as they were at one point of the turn.
#[derive(Debug)]
struct ArmyRoll {
    rows: SharedRows,
    bookmark: Bookmark,
}

impl ArmyRolls {
    /// The living rows of the army that is spelt just so, if there are many.
    pub fn rows(&mut self, game: &Game, nation: NationId, army: &str) -> Option<SharedRows> {
        let army = (nation, name::spelling(army));
        let known = self.0.remove(&army);
        let rows = match known.and_then(|roll| roll.caught_up(game, &army)) {
            Some(rows) => rows,
            None => {
                let mut rows = game.army(nation, &army.1);
                rows.retain(|&row| serves_in(game, row, &army));
                Arc::new(rows)
            }
        };
        if rows.len() < FEWEST_ROWS {
            return None;
        }
        let roll = ArmyRoll {
            rows: Arc::clone(&rows),
            bookmark: game.bookmark(),
        };
        self.0.insert(army, roll);
        Some(rows)
    }
}

impl ArmyRoll {
    /// The rows as they are now, unless it would be quicker to look them up anew.
    fn caught_up(mut self, game: &Game, army: &SpeltArmy) -> Option<SharedRows> {
        // Rows that were split at different times may share a position.
        let rank = |&row: &UnitId| (game.marks(row).position(), row);
        let changes = game.changes_after(self.bookmark, self.rows.len())?;
        for row in changes.filter_map(may_have_joined_or_left) {
            let found = self.rows.binary_search_by_key(&rank(&row), rank);
            match (found, serves_in(game, row, army)) {
                (Ok(at), false) => drop(Arc::make_mut(&mut self.rows).remove(at)),
                (Err(at), true) => Arc::make_mut(&mut self.rows).insert(at, row),
                _ => {}
            }
        }
        Some(self.rows)
    }
}

fn may_have_joined_or_left(change: Changed) -> Option<UnitId> {
    let deciding = [unit::NATION.slot, unit::ARMY.slot, unit::COUNT.slot];
    match change {
        Changed::Cell { row, slot, .. } => row.to().filter(|_| deciding.contains(&slot)),
        Changed::Row(row) => row.to(),
    }
}

fn serves_in(game: &Game, row: UnitId, (nation, army): &SpeltArmy) -> bool {
    game.is_living(row)
        && game.nation_of(row) == *nation
        && game.army_spelling(row).as_ref() == Some(army)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::game::RowId;
    use crate::testing;

    #[test]
    fn rows_in_no_army_are_not_in_one_whose_name_has_no_letters() {
        let units = "A,5,_\n".repeat(FEWEST_ROWS);
        let case = format!(
            "[Game]\nSetting,Value\nRules,custom\n[Nations]\nNation\nA\n[Units]\nNation,Count,Army\nA,5,\n{units}"
        );
        let mut game = testing::load(&case).unwrap().game;
        let nation = NationId::at(0);
        let mut rolls = ArmyRolls::default();
        for _ in 0..2 {
            assert_eq!(rolls.rows(&game, nation, "_").unwrap().len(), FEWEST_ROWS);
            assert_eq!(game.army_headcount(nation, "_").unwrap().units, 80);
            game.end_units(UnitId::at(0), 1, "lost");
        }
    }

    #[test]
    fn a_roll_and_a_headcount_follow_every_change_and_every_change_taken_back() {
        let units = "A,5,10,Armée\n".repeat(60);
        let case = format!(
            "[Game]\nSetting,Value\nRules,custom\n[Nations]\nNation\nA\nB\n[Units]\nNation,Count,Men,Army\n{units}"
        );
        let mut game = testing::load(&case).unwrap().game;
        game.muster();
        let nations = [0, 1].map(NationId::at);
        let armies = ["Armée", "ARMÉE", "Armee", "Guard"];
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        let mut rolls = ArmyRolls::default();
        let mut moment = game.begin_attempt();
        for _ in 0..300 {
            let row = UnitId::at(dice.random_range(0..game.unit_rows()));
            match dice.random_range(0..7) {
                0 => game.end_units(row, 3, "lost"),
                1 => drop(game.split(row, 2)),
                2 => game.set(row, unit::ARMY, armies[dice.random_range(0..4)].into()),
                3 => game.hand_over(row, nations[dice.random_range(0..2)]),
                4 => game.set(row, unit::COUNT, 4),
                5 => game.roll_back(moment),
                _ => moment = game.moment(),
            }
            let army = game.army(nations[0], "Armée");
            assert_eq!(*rolls.rows(&game, nations[0], "Armée").unwrap(), army);
            let headcount = game.army_headcount(nations[0], "Armée").unwrap();
            assert_eq!(headcount.men, i128::from(game.men_in_all(&army)));
        }
    }
}
