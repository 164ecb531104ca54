//! All that a script can call. Rhai's own packages are left out: some of their functions outrun every limit,
//! and their arithmetic is a programmer's.

mod args;
mod basics;
mod battles;
mod cells;
mod effects;
mod figures;
mod lists;
mod operators;
mod orders;
mod rows;
mod thing;
pub mod value;
mod verbs;
mod world;

use std::sync::LazyLock;

pub use args::Args;
pub use orders::Asked;
use rhai::Dynamic;
pub use thing::{Thing, What};
pub use world::{no_such_sheet, table_called};

use super::run::Scene;
use crate::schema::Problem;
use crate::turn::Ending;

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
    ("basics", basics::FUNCTIONS),
    ("operators", operators::FUNCTIONS),
];

/// Each function, with its form taken apart.
pub static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    GROUPS
        .iter()
        .flat_map(|(_, functions)| *functions)
        .map(Signature::of)
        .collect()
});

/// A function, property or operator, declared once for the engine, the checks, the hints and the reference.
pub struct Function {
    /// How it is written: `roll(sides, why?)`, `unit/leader.army`, `side.losses = number`, `row[column]` or `a + b`.
    pub form: &'static str,
    pub help: &'static str,
    run: Run,
}

/// What a function needs, and what it may do.
#[derive(Clone, Copy)]
pub enum Run {
    /// Its answer depends on its arguments alone.
    Plain(fn(&mut Args) -> Answer),
    /// It changes its first argument.
    Edit(fn(&mut Args) -> Answer),
    /// It adds a line to the figure, and reads nothing.
    Line(fn(&mut Scene, &Args) -> Answer),
    /// It leaves the game's rows as they are.
    Look(fn(&mut Scene, &Args) -> Answer),
    Change(fn(&mut Scene, &Args) -> Answer),
}

/// What a function gives back.
pub type Answer<T = Dynamic> = Result<T, Stop>;

/// Why a script goes no further.
#[derive(Debug)]
pub enum Stop {
    /// The GM's mistake.
    Fault(Box<Problem>),
    /// A player's mistake, in this part of a special order.
    Misread(Asked, Box<Problem>),
    /// The script has ended its order.
    Ends(Ending),
    /// Something that it started has failed the turn already.
    Failed,
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Fault(Box::new(problem))
    }
}

/// A [`Function`], as the engine and the checks need it.
pub struct Signature {
    pub function: &'static Function,
    pub run: Run,
    pub shape: Shape,
    pub name: &'static str,
    /// The kinds of value that may stand before the dot. Empty: any.
    pub receivers: Vec<&'static str>,
    /// Any receiver is the first.
    pub parameters: Vec<&'static str>,
    pub least_arguments: usize,
}

/// How a function is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Call,
    Get,
    Set,
    GetCell,
    SetCell,
    Operator,
}

impl Function {
    const fn new(form: &'static str, help: &'static str, run: Run) -> Self {
        Self { form, help, run }
    }

    /// Its form and what it does, as the hint to a wrong call.
    pub fn usage(&self) -> String {
        format!("{}: {}", self.form.replace('?', ""), self.help)
    }
}

impl Signature {
    fn of(function: &'static Function) -> Self {
        let form = function.form;
        let (head, inside) = form
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or((form, ""));
        let (head, assigned) = head
            .split_once(" = ")
            .map_or((head, None), |(head, value)| (head, Some(value)));
        let words: Vec<&str> = form.split(' ').collect();
        let (shape, receiver, name, mut parameters) = match (words.as_slice(), head.split_once('.'))
        {
            _ if head.ends_with(']') => (
                assigned.map_or(Shape::GetCell, |_| Shape::SetCell),
                "",
                "[]",
                vec!["row", "column"],
            ),
            ([_, sign, "b"], _) => (Shape::Operator, "", *sign, vec!["a", "b"]),
            ([_], _) if !form.starts_with(char::is_alphabetic) => {
                (Shape::Operator, "", &form[..1], vec!["a"])
            }
            (_, None) => (Shape::Call, "", head, vec![]),
            (_, Some((receiver, name))) if form.ends_with(')') => {
                (Shape::Call, receiver, name, vec![receiver])
            }
            (_, Some((receiver, name))) => (
                assigned.map_or(Shape::Get, |_| Shape::Set),
                receiver,
                name,
                vec![receiver],
            ),
        };
        parameters.extend(
            inside
                .split(", ")
                .filter(|word| !word.is_empty())
                .chain(assigned),
        );
        Self {
            function,
            run: function.run,
            shape,
            name,
            receivers: receiver
                .split('/')
                .filter(|&word| !matches!(word, "" | "any"))
                .collect(),
            least_arguments: parameters
                .iter()
                .filter(|word| !word.ends_with('?'))
                .count(),
            parameters: parameters
                .iter()
                .map(|word| word.trim_end_matches('?'))
                .collect(),
        }
    }

    pub fn takes(&self, arguments: usize) -> bool {
        (self.least_arguments..=self.parameters.len()).contains(&arguments)
    }

    /// Whether it can follow a value of this kind.
    pub fn serves(&self, kind: &str) -> bool {
        self.receivers.is_empty() || self.receivers.contains(&kind)
    }
}

/// A group of functions as the rows of its table in the guide.
#[cfg(test)]
pub fn reference(group: &str) -> impl Iterator<Item = Vec<String>> {
    let (_, functions) = GROUPS
        .iter()
        .find(|(name, _)| *name == group)
        .expect("the guide names a group");
    functions.iter().map(|function| {
        let (form, kinds) = match function.form.split_once('.') {
            Some((kinds, name)) if kinds.contains('/') => (
                format!("`.{name}`"),
                format!(
                    " of a {}",
                    crate::schema::name::join(kinds.split('/'), "or")
                ),
            ),
            Some(("any", name)) => (format!("`.{name}`"), " of anything".into()),
            _ => (format!("`{}`", function.form), String::new()),
        };
        vec![format!("{form}{kinds}"), function.help.replace('*', "\\*")]
    })
}

/// Says that a kind of value lacks a property or function, and lists those that it has.
pub fn lacks(kind: &str, shape: Shape, name: &str) -> Problem {
    let own = |signature: &&Signature| {
        signature.shape == shape
            && (signature.receivers.contains(&kind)
                || shape == Shape::Get && signature.serves(kind))
    };
    let names = || {
        SIGNATURES
            .iter()
            .filter(own)
            .map(|signature| signature.name)
    };
    let brackets = if shape == Shape::Call { "()" } else { "" };
    let listed = crate::schema::name::join(names().map(|name| format!(".{name}{brackets}")), "and");
    let help = match crate::schema::name::nearest(name, names()) {
        Some(near) => Some(format!("did you mean .{near}{brackets}?")),
        None => (!listed.is_empty()).then(|| format!("it has {listed}")),
    };
    Problem {
        help,
        ..Problem::error(format!(
            "{} has no .{name}{brackets}",
            value::with_article(kind)
        ))
    }
}
