//! Recovers the words of a `switch`, of which Rhai keeps only hashes.

use rhai::{Engine, Position, Stmt, SwitchCasesCollection};

use crate::schema::Text;
use crate::script::load::syntax::line;

/// Each quoted case of the switch that starts `at`, with its line.
pub fn labels(
    engine: &Engine,
    switch: &SwitchCasesCollection,
    text: &str,
    at: Position,
) -> Vec<(u32, Text)> {
    let mut wanted: Vec<u64> = switch.cases.keys().copied().collect();
    let mut labels = vec![];
    let lines = (1..).zip(text.lines());
    let last_line = switch
        .expressions
        .last()
        .map_or(0, |arm| line(arm.rhs.position()));
    for (number, code) in lines.take(last_line as usize).skip(line(at) as usize - 1) {
        // Every second piece of a line is what stands between two quotes.
        for word in code.split('"').skip(1).step_by(2) {
            let hash = hash_of(engine, word);
            if let Some(index) = wanted.iter().position(|&case| Some(case) == hash) {
                wanted.swap_remove(index);
                labels.push((number, word.into()));
            }
        }
    }
    labels
}

/// The hash under which Rhai keeps a case, found by compiling a switch that has no other.
fn hash_of(engine: &Engine, word: &str) -> Option<u64> {
    let ast = engine
        .compile(format!("switch 0 {{ \"{word}\" => 0 }}"))
        .ok()?;
    match ast.statements() {
        [Stmt::Switch(switch, _)] => switch.1.cases.keys().next().copied(),
        _ => None,
    }
}
