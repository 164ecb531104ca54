//! All that a script can call. Rhai's own packages are left out: some of their functions outrun every limit,
//! and their arithmetic is a programmer's.
//!
//! `signature`, `args` and `function` say what a function is. Each other file declares one group of them.

mod args;
mod basics;
mod battles;
mod cells;
mod effects;
mod figures;
mod function;
mod lists;
mod operators;
mod orders;
mod rows;
mod search;
mod signature;
mod verbs;
mod world;

use std::sync::LazyLock;

pub use args::Args;
use function::Function;
pub use function::{Action, Builtin};
pub use orders::limit_called;
pub use search::SEARCHED;
pub use signature::{Notation, Signature};
pub use world::{no_such_sheet, table_called};

use super::value;
use crate::schema::{Problem, name};

/// Every function, in the groups of the reference.
pub const GROUPS: &[(&str, &[Function])] = &[
    ("rows", rows::FUNCTIONS),
    ("cells", cells::FUNCTIONS),
    ("figures", figures::FUNCTIONS),
    ("orders", orders::FUNCTIONS),
    ("battles", battles::FUNCTIONS),
    ("world", world::FUNCTIONS),
    ("verbs", verbs::FUNCTIONS),
    ("effects", effects::FUNCTIONS),
    ("lists", lists::FUNCTIONS),
    ("search", search::FUNCTIONS),
    ("basics", basics::FUNCTIONS),
    ("operators", operators::FUNCTIONS),
];

/// Every function, ready to be called.
pub static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let functions = GROUPS.iter().flat_map(|(_, functions)| *functions);
    functions
        .chain([&search::SEARCHED_SHEET])
        .map(Function::builtin)
        .collect()
});

/// The signatures of all the functions that are called in one way.
pub fn signatures(notation: Notation) -> impl Iterator<Item = &'static Signature> {
    let all = BUILTINS.iter().map(|builtin| &builtin.signature);
    all.filter(move |signature| signature.notation == notation)
}

/// Says that a kind of value lacks a property or function, and lists those that it has.
pub fn lacks(kind: &str, notation: Notation, typed: &str) -> Problem {
    // Every function can follow a dot, so only those that are meant for this kind are listed.
    let own = signatures(notation).filter(|signature| match notation {
        Notation::Get => signature.serves(kind),
        _ => signature.receivers.contains(&kind),
    });
    let names: Vec<&str> = own.map(|signature| signature.name).collect();
    let brackets = if notation == Notation::Call { "()" } else { "" };
    let problem = Problem::error(format!(
        "{} has no .{typed}{brackets}",
        value::with_article(kind)
    ));
    match name::nearest(typed, names.iter().copied()) {
        Some(near) => problem.help(format!("did you mean .{near}{brackets}?")),
        None if names.is_empty() => problem,
        None => {
            let written = names.iter().map(|name| format!(".{name}{brackets}"));
            problem.help(format!("it has {}", name::join(written, "and")))
        }
    }
}

/// A group of functions as the rows of its table in the guide.
#[cfg(test)]
pub fn reference(group: &str) -> impl Iterator<Item = Vec<String>> {
    let found = GROUPS.iter().find(|(name, _)| *name == group);
    let (_, functions) = found.expect("the guide names a group");
    functions.iter().map(|function| {
        let form = match function.form.split_once('.') {
            Some((kinds, name)) if kinds.contains('/') => {
                format!("`.{name}` of a {}", name::join(kinds.split('/'), "or"))
            }
            Some(("any", name)) => format!("`.{name}` of anything"),
            _ => format!("`{}`", function.form),
        };
        vec![form, function.help.replace('*', "\\*")]
    })
}
