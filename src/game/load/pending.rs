//! Tells the rows of Orders, Posts and Adjustments that are still to be run from those that are past.

use crate::game::{AnyRow, Game, TableId, Value, adjustment, order, post, read};
use crate::schema::Kind;

/// Whether a row of Orders, Posts or Adjustments is for this turn, a later one or every one, and has not ended.
pub fn is_still_to_run(game: &Game, row: AnyRow) -> bool {
    let (turn_slot, result_slot) = match row.table {
        TableId::Orders => (order::TURN.slot, Some(order::RESULT.slot)),
        TableId::Posts => (post::TURN.slot, Some(post::RESULT.slot)),
        _ => (adjustment::TURN.slot, None),
    };
    let has_result = result_slot.is_some_and(|slot| !game.value(row, slot).is_blank());
    let turn = game.value(row, turn_slot);
    match read::value(game, turn, Kind::TURN) {
        Ok(Value::Number(turn)) => turn >= game.turn().into() && !has_result,
        Ok(_) => !has_result,
        // A standing order keeps its last result.
        Err(_) => !matches!(turn, Value::Number(_)),
    }
}
