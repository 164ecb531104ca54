//! Works out the `Put` cells of the Calculator sheet for a battle.

use rhai::Dynamic;

use super::catalogue::Catalogue;
use super::context::HookEvent;
use super::hook::Hook;
use super::interpreter::Interpreter;
use super::reach::{Breadth, HookCall};
use super::value;
use crate::game::{Holder, Value};
use crate::schema::Problem;
use crate::turn::{BattleId, Turn};

/// The value of each, in row order. A mistake fails the turn.
pub fn values(
    interpreter: &Interpreter,
    catalogue: &Catalogue,
    turn: &mut Turn,
    battle: BattleId,
) -> Vec<Value> {
    let mut values = vec![];
    for &script in &catalogue.puts {
        if turn.has_failed() {
            break;
        }
        let call = HookCall {
            holder: Holder::Game,
            breadth: Breadth::Game,
            script,
            hook: Hook::Put,
            is_one_off: false,
        };
        let mut event = HookEvent::of_battle(battle);
        // Only an order can be ended, so there is no `Err` to heed.
        let _ = interpreter.call(turn, call, None, &mut event);
        match one_value(&event.answer) {
            Ok(value) => values.push(value),
            Err(problem) => turn.fail(catalogue.scripts[script].origin.point(problem, 1)),
        }
    }
    values
}

/// A list of units or numbers would go in as text, which `SUM` passes over without a word.
fn one_value(answer: &Dynamic) -> Result<Value, Problem> {
    if value::list_in(answer).is_some_and(|list| list.iter().any(|item| !value::is_text(item))) {
        return Err(
            Problem::error("this gives a list, and a cell holds one value")
                .help("end it with .count or .men for units, or with .sum() for numbers"),
        );
    }
    value::to_cell(answer)
}
