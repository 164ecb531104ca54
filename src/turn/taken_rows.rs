//! Remembers how far into a large army the orders of one kind have got, so that the next need not look from the top.

use std::sync::Arc;

use foldhash::HashMap;

use super::Order;
use super::order::SharedRows;
use crate::game::{Bookmark, Game, UnitId};
use crate::schema::Text;

/// Fewer rows are as quickly looked at anew.
const FEWEST_ROWS: usize = 16;

/// The runs of taken rows, by the name of the order that found them, whether it had a `Count`, and their first row.
#[derive(Debug, Default)]
pub struct TakenRows(HashMap<(Text, bool, UnitId), TakenRun>);

/// The first rows of an army's list, which had all been taken at one point of the turn.
#[derive(Debug)]
struct TakenRun {
    list: SharedRows,
    length: usize,
    bookmark: Bookmark,
}

impl TakenRows {
    /// How many of an order's first rows are taken. A row that `is_taken` must stay so for all such orders, unless
    /// the turn is rolled back.
    pub fn count(
        &mut self,
        game: &Game,
        order: &Order,
        is_taken: impl Fn(UnitId) -> bool,
    ) -> usize {
        let Some(&first) = order.units.first() else {
            return 0;
        };
        let key = (order.name.clone(), order.count.is_some(), first);
        let earlier = self.0.remove(&key).filter(|run| {
            Arc::ptr_eq(&run.list, &order.units) && !game.was_taken_back(run.bookmark)
        });
        let known = earlier.map_or(0, |run| run.length);
        let further = order.units[known..]
            .iter()
            .take_while(|&&unit| is_taken(unit));
        let length = known + further.count();
        if length >= FEWEST_ROWS {
            let run = TakenRun {
                list: Arc::clone(&order.units),
                length,
                bookmark: game.bookmark(),
            };
            self.0.insert(key, run);
        }
        length
    }
}

#[cfg(test)]
mod tests {
    use crate::testing;

    #[test]
    fn counted_orders_take_a_large_armys_rows_in_turn_and_a_rejected_one_takes_none() {
        let units: String = (0..30).map(|n| format!("U{n},A,York,Main\n")).collect();
        let orders = "A,Move,Main,Hull,1\nA,Move,Main,Skye,1\n".repeat(29);
        let case = format!(
            "[Game]\nSetting,Value\nRules,custom\n[Nations]\nNation\nA\n[Places]\nPlace,Neighbours\nYork,Hull\nHull\nSkye\n\
             [Units]\nID,Nation,Place,Army\n{units}[Orders]\nNation,Order,Units,Place,Count\n{orders}A,Move,Main,Hull,2"
        );
        let turn = &testing::play(&case, 1)[0];
        assert_eq!(testing::cell(&turn.game, "U28", "Place"), "Hull");
        assert_eq!(testing::cell(&turn.game, "U29", "Place"), "York");
        assert_eq!(
            turn.record.orders.last().unwrap().ending.reason,
            "Count: it asks for 2 units, of 1 that earlier orders have left"
        );
    }
}
