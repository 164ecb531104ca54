//! Why a script stops before its end.

use rhai::Dynamic;

use super::value::OrderPart;
use crate::schema::Problem;
use crate::turn::Ending;

/// What a function gives back.
pub type Answer<T = Dynamic> = Result<T, Stop>;

/// Why a script goes no further.
#[derive(Debug)]
pub enum Stop {
    /// The GM's mistake.
    Fault(Box<Problem>),
    /// A player's mistake, in this part of a special order. With no message, the part is blank.
    Misread(OrderPart, Box<Problem>),
    /// The script has ended its order.
    Ends(Ending),
    /// Something that it started has failed the turn already.
    Failed,
}

impl Stop {
    /// A problem with a value is the mistake of whoever gave the value: a player, or else the GM.
    pub fn for_value(value: &Dynamic, problem: Problem) -> Self {
        match OrderPart::of(value) {
            Some(part) if value.is_unit() => Self::Misread(part, Box::new(Problem::error(""))),
            Some(part) => Self::Misread(part, Box::new(problem)),
            None => problem.into(),
        }
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Fault(Box::new(problem))
    }
}
