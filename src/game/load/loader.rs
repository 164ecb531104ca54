//! What the steps of loading share: the game so far, and the problems found so far.

use super::headers::without_note;
use super::locate::Workbook;
use crate::game::origin::Origins;
use crate::game::{Game, TableId, TypeId};
use crate::schema::name::NameIndex;
use crate::schema::number::show;
use crate::schema::{Problem, Problems};

/// How many problems of one column or sheet are listed one by one.
pub const MOST_LISTED: usize = 100;

/// A game while it is being read. Each step of loading adds its methods in its own module.
pub struct GameLoader<'a> {
    pub book: &'a Workbook<'a>,
    pub game: Game,
    pub origins: Origins,
    pub problems: Problems,
    /// The tables of which some names could not be read. A name that is not found in one of these is
    /// no further mistake.
    pub broken: Vec<TableId>,
    /// Neither the rules nor the GM list any unit types, so whatever a unit is called is its type.
    pub takes_any_type: bool,
    /// The places by what their `Shape` cells call them, which is how a game made from a map lists neighbours.
    pub places_by_shape: NameIndex<usize>,
}

impl<'a> GameLoader<'a> {
    pub fn new(book: &'a Workbook<'a>, game: Game, problems: Problems) -> Self {
        Self {
            book,
            game,
            origins: Origins::default(),
            problems,
            broken: vec![],
            takes_any_type: false,
            places_by_shape: NameIndex::default(),
        }
    }

    /// The unit type that a header names.
    pub(super) fn type_in(&self, title: &str) -> Option<TypeId> {
        self.game
            .find(title)
            .or_else(|| self.game.find(without_note(title)?))
    }

    /// Adds problems to the list, up to the number that anybody would read.
    pub fn report(&mut self, mut problems: Problems) {
        if problems.len() > MOST_LISTED + 1 {
            let rest = problems.split_off(MOST_LISTED);
            // An error among the rest must still stop the turn.
            let first_error = rest.iter().find(|problem| problem.is_error());
            let worst = first_error.unwrap_or(&rest[0]);
            let more = show(rest.len() - 1);
            let message = format!("{}; and {more} more problems follow", worst.message);
            problems.push(Problem {
                message,
                ..worst.clone()
            });
        }
        self.problems.extend(problems);
    }
}
