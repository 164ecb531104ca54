//! Reads the `Turn` cell of a row of Orders, Adjustments or Abilities.

use crate::game::{Field, Game, NationId, OrderId, RowId, Value, order, read};
use crate::schema::{Problem, name, number};

/// The turn that a row of Orders, Adjustments or Abilities is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    Blank,
    Every,
    Turn(i64),
}

/// Reads a `Turn` cell.
pub fn when(game: &Game, typed: &Value) -> Result<When, Problem> {
    match typed {
        Value::Blank => Ok(When::Blank),
        Value::Text(text)
            if ["every", "every turn"]
                .iter()
                .any(|word| name::same(game.unalias(text), word)) =>
        {
            Ok(When::Every)
        }
        // A standing order that was replaced in turn 0.
        Value::Number(turn) if *turn == (-1).into() => Ok(When::Turn(-1)),
        _ => match read::turn(game, typed) {
            Ok(Value::Number(turn)) => Ok(When::Turn(number::whole(turn))),
            Ok(_) => Ok(When::Blank),
            Err(problem) => Err(problem.help("write a turn's number, \"every\", or nothing")),
        },
    }
}

/// The rows of Orders whose `Turn` passes a test, each with its nation.
pub fn rows_for(
    game: &Game,
    test: impl Fn(When) -> bool,
) -> impl Iterator<Item = (OrderId, NationId)> {
    game.all::<OrderId>().filter_map(move |row| {
        let cell = |field: Field<OrderId, Value>| game.value(row.any(), field.slot);
        when(game, cell(order::TURN))
            .ok()
            .filter(|&when| test(when) && !cell(order::ORDER).is_blank())?;
        Some((row, game.find(&game.show(cell(order::NATION)))?))
    })
}
