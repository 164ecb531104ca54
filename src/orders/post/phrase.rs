//! The things that a clause names.

use std::rc::Rc;

use super::meaning::{Force, WordRole};
use crate::game::{NationId, PlaceId};
use crate::schema::{Decimal, Text};

/// A thing that a clause names, and how.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub referent: Referent,
    /// The "to", "from" or the like before it.
    pub lead: Option<WordRole>,
    /// `Article` or `The`, if either is before it.
    pub article: Option<WordRole>,
    /// Its place among the clause's phrases, as they were typed.
    pub position: usize,
    /// It comes before the word for the order, as one who acts does.
    pub is_subject: bool,
    /// It comes after a word such as "offer", or before a colon.
    pub is_addressed: bool,
    /// A comma comes before it, or before its number.
    pub is_set_apart: bool,
    /// A dash or a colon comes before it.
    pub is_linked: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Referent {
    Forces(Vec<Rc<Force>>),
    Place(PlaceId),
    Nation(NationId),
    /// The words of a unit type, and whether they say how many only if a number does.
    Type(Vec<Text>, bool),
    Entry(Text),
    /// A number, and what it counts if that is said: `Men`, `Unit`, `Money`, `Cost` or `Times`.
    Amount(Decimal, Option<WordRole>),
    /// An option's name, and its value unless it is a flag.
    Option(&'static str, Option<Text>),
    NewName(Text),
    /// `All`, `Rest`, `Army`, `Unit`, `It` or `There`.
    Word(WordRole),
}
