//! Rhai's errors in running a script, retold for somebody who has never programmed.

use rhai::EvalAltResult;

use crate::schema::Problem;
use crate::script::catalogue::Script;
use crate::script::stop::Stop;
use crate::script::value::{self, OrderPart};

/// What went wrong while a script ran, and at which line. `last_line` is that of the latest function call.
pub fn of_rhai(error: &EvalAltResult, script: &Script, last_line: u32) -> (Stop, u32) {
    let mut line = line_of(error).unwrap_or(last_line);
    let problem = match error.unwrap_inner() {
        EvalAltResult::ErrorTerminated(..) => {
            line = runaway_loop(script, last_line);
            told(
                "this ran for too long, and was stopped",
                "look for a loop that never ends, or one loop over all units() within another",
            )
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            line = last_line;
            told(
                "a function here keeps calling itself",
                "give it a case in which it returns without doing so",
            )
        }
        EvalAltResult::ErrorArrayBounds(length, index, _) => {
            let problem =
                Problem::error(format!("this asks for item {index} of a list of {length}"))
                    .help("the first item is 0; first(list) gives a blank where there is none");
            // The list may be that of the units which a player did not name.
            if *length == 0 {
                return (Stop::Misread(OrderPart::Units, problem.into()), line);
            }
            problem
        }
        EvalAltResult::ErrorRuntime(thrown, _) => told(
            &value::show(thrown),
            "the script itself stops the turn here",
        ),
        EvalAltResult::ErrorFor(_) => told(
            "for needs a list to go through",
            "write, for instance: for unit in me.units { ... }",
        ),
        EvalAltResult::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => told(
            "a condition must come to yes or no",
            "compare it with something, as in: if roll(6) >= 5 { ... }",
        ),
        EvalAltResult::ErrorMismatchDataType(..)
        | EvalAltResult::ErrorIndexingType(..)
        | EvalAltResult::ErrorStringBounds(..)
        | EvalAltResult::ErrorBitFieldBounds(..) => told(
            "what stands before the [ ] has no such part",
            "a row takes a column's name, and a list a whole number; a cell gives only a name, so use nation(...) or place(...) on it first",
        ),
        EvalAltResult::ErrorAssignmentToConstant(..)
        | EvalAltResult::ErrorNonPureMethodCallOnConstant(..) => told(
            "a constant cannot be changed",
            "copy it first with let, or keep what changes in a column",
        ),
        other => Problem::error(other.to_string()),
    };
    (problem.into(), line)
}

fn told(message: &str, help: &str) -> Problem {
    Problem::error(message).help(help)
}

/// Rhai gives no line when it stops a script. So it is that of the loop which the script was last seen in or before.
fn runaway_loop(script: &Script, last_line: u32) -> u32 {
    let around = script.loops.iter().find(|lines| lines.contains(&last_line));
    let next = script
        .loops
        .iter()
        .find(|lines| *lines.start() >= last_line);
    around.or(next).map_or(last_line, |lines| *lines.start())
}

/// The line at which an error arose, if Rhai knows it.
pub fn line_of(error: &EvalAltResult) -> Option<u32> {
    error
        .unwrap_inner()
        .position()
        .line()
        .map(|line| line as u32)
}
