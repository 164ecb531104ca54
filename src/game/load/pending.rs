//! Tells the rows of Orders and Adjustments that are still to be run from those that are past.

use crate::game::{AnyRow, Game, TableId, Value, adjustment, order, read};
use crate::schema::Kind;

/// Whether a row of Orders or Adjustments is for this turn, a later one or every one, and has not ended.
pub fn is_still_to_run(game: &Game, row: AnyRow) -> bool {
    let (turn_slot, has_result) = if row.table == TableId::Orders {
        (
            order::TURN.slot,
            !game.value(row, order::RESULT.slot).is_blank(),
        )
    } else {
        (adjustment::TURN.slot, false)
    };
    let turn = game.value(row, turn_slot);
    match read::value(game, turn, Kind::TURN) {
        Ok(Value::Number(turn)) => turn >= game.turn().into() && !has_result,
        Ok(_) => !has_result,
        // A standing order keeps its last result.
        Err(_) => !matches!(turn, Value::Number(_)),
    }
}
