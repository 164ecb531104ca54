//! What a word or a phrase of a post may mean.

use std::ops::Range;
use std::rc::Rc;

use serde::Deserialize;

use crate::game::{NationId, PlaceId, UnitId};
use crate::schema::{Column, Decimal, Text};

/// What is said of a word that has no sense. Any other reason for a doubt says more.
pub const UNKNOWN: &str = "is not a word that the game knows";
/// What the words for standing still are filed under. They give no row.
pub const HOLD: &str = "hold";
/// The order that standing still comes to, if anything is said of how.
pub const DEFEND: &str = "Defend";

/// A word or a phrase where it stands in a line, with all that it may mean there.
#[derive(Debug, Clone)]
pub struct PostTerm {
    /// None, if it is not understood.
    pub senses: Vec<Sense>,
    pub typed: Text,
    pub span: Range<usize>,
    pub tone: Option<Tone>,
}

/// What a word of small talk says of the orders beside it. `small_talk.txt` lists the words of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Chat,
    Plain,
    Misgiving,
}

/// One meaning of a phrase.
#[derive(Debug, Clone, PartialEq)]
pub struct Sense {
    pub meaning: Meaning,
    /// It is likely, and never certain.
    pub is_guess: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Grammar(WordRole),
    Order(OrderWord),
    Force(Rc<Force>),
    Place(PlaceId),
    Nation(NationId),
    /// Some of the words of a unit type's name, each in the singular.
    Type(Vec<Text>),
    /// A row of a rule table that an order aims at.
    Entry(Text),
    /// The name of an option.
    Option(&'static Column),
    /// An option's name, and a value that it may have.
    Choice(&'static str, Text),
    Number(Decimal),
    /// A name that the player has made up, for an army or for a site in a game with no map.
    NewName(Text),
}

/// A word for one of some orders.
#[derive(Debug, Clone, PartialEq)]
pub struct OrderWord {
    /// By their proper names. The game need not have them.
    pub orders: Vec<Text>,
    /// An option that the word itself gives, as "dig in" does.
    pub option: Option<Text>,
}

/// Units of the nation that posts, as one name calls them.
#[derive(Debug, PartialEq)]
pub struct Force {
    /// What a `Units` cell calls them.
    pub cell: Text,
    pub rows: Vec<UnitId>,
    /// Their army's name, if they are a whole army.
    pub army: Option<Text>,
    /// Their leader's name, if that is what they were called by.
    pub leader: Option<Text>,
}

/// What an everyday word does in a sentence. `english.txt` lists the words of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum WordRole {
    /// It changes no order.
    Filler,
    /// It says that what follows is for this turn.
    Now,
    Article,
    The,
    /// It is harmless only before a word for an order: "is moving", "offer peace".
    Helper,
    /// It asks for something, or takes it up: "seek peace", "accept the alliance".
    Request,
    To,
    From,
    At,
    With,
    For,
    Against,
    Of,
    Link,
    Comma,
    And,
    Stop,
    Question,
    It,
    There,
    All,
    Rest,
    Army,
    Unit,
    Men,
    Money,
    Cost,
    Times,
    Each,
    Every,
    /// A new name follows.
    Naming,
    /// Why the order is given follows.
    Reason,
    Nothing,
    Negation,
    /// What it goes with is unsure, or somebody else's word.
    Hedge,
    /// What it goes with is for a later turn.
    Later,
    Condition,
    /// It narrows an order: "only", "except".
    Limit,
    /// The units that follow are left out.
    Except,
    /// What follows replaces something earlier.
    Correction,
    /// Something is taken back.
    Withdrawal,
    /// The whole post may not be meant yet.
    Draft,
    /// Gossip or a joke follows.
    Talk,
    /// What follows is only politeness: "good luck with", "let me know if".
    Courtesy,
    /// What follows stands by the orders, whatever it has in it: "yes I know", "saving the rest".
    Aside,
    /// It speaks to the GM.
    Gm,
    Past,
}

/// The words that put an order beside them in doubt.
pub const WARNINGS: &[WordRole] = &[
    WordRole::Negation,
    WordRole::Hedge,
    WordRole::Later,
    WordRole::Condition,
    WordRole::Limit,
    WordRole::Withdrawal,
    WordRole::Draft,
    WordRole::Talk,
];

impl Meaning {
    pub fn sure(self) -> Sense {
        Sense {
            meaning: self,
            is_guess: false,
        }
    }

    pub fn guessed(self) -> Sense {
        Sense {
            meaning: self,
            is_guess: true,
        }
    }
}

impl OrderWord {
    pub fn of(order: &str) -> Self {
        Self {
            orders: vec![order.into()],
            option: None,
        }
    }
}

impl PostTerm {
    pub fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        self.senses.iter().map(|sense| &sense.meaning)
    }

    /// Whether it may have this role.
    pub fn is(&self, role: WordRole) -> bool {
        self.is_any(&[role])
    }

    pub fn is_any(&self, roles: &[WordRole]) -> bool {
        self.meanings()
            .any(|meaning| matches!(meaning, Meaning::Grammar(role) if roles.contains(role)))
    }

    pub fn is_unknown(&self) -> bool {
        self.senses.is_empty()
    }

    pub fn is_guess(&self) -> bool {
        self.senses.iter().any(|sense| sense.is_guess)
    }

    pub fn is_break(&self) -> bool {
        self.is_any(&[WordRole::Comma, WordRole::And])
    }

    /// Whether it can only be a word that leaves an order as it is.
    pub fn is_idle(&self) -> bool {
        use WordRole::*;
        let is_idle = |meaning: &Meaning| {
            matches!(
                meaning,
                Meaning::Grammar(
                    Filler | Now | Article | The | Link | Comma | And | Stop | Correction
                )
            )
        };
        !self.is_unknown() && self.meanings().all(is_idle)
    }

    pub fn order_word(&self) -> Option<&OrderWord> {
        self.meanings().find_map(|meaning| match meaning {
            Meaning::Order(word) => Some(word),
            _ => None,
        })
    }

    pub fn is_order(&self) -> bool {
        self.order_word().is_some()
    }

    /// Whether it may be a word for the order of this name.
    pub fn means(&self, order: &str) -> bool {
        self.order_word()
            .is_some_and(|word| word.orders.iter().any(|it| it == order))
    }

    pub fn is_force(&self) -> bool {
        self.meanings().any(|it| matches!(it, Meaning::Force(_)))
    }

    pub fn is_type(&self) -> bool {
        self.meanings().any(|it| matches!(it, Meaning::Type(_)))
    }

    pub fn is_option(&self) -> bool {
        self.meanings()
            .any(|it| matches!(it, Meaning::Option(_) | Meaning::Choice(..)))
    }

    /// Whether it may be a whole army.
    pub fn is_army(&self) -> bool {
        self.meanings()
            .any(|it| matches!(it, Meaning::Force(force) if force.army.is_some()))
    }

    pub fn is_mark(&self) -> bool {
        !self.typed.contains(char::is_alphanumeric)
    }

    pub fn is_place(&self) -> bool {
        self.meanings().any(|it| matches!(it, Meaning::Place(_)))
    }

    pub fn is_nation(&self) -> bool {
        self.meanings().any(|it| matches!(it, Meaning::Nation(_)))
    }

    /// Whether it may be something of the game's that an order is about.
    pub fn is_name(&self) -> bool {
        let is_entry = self.meanings().any(|it| matches!(it, Meaning::Entry(_)));
        is_entry || self.is_force() || self.is_type() || self.is_place() || self.is_nation()
    }

    pub fn number(&self) -> Option<Decimal> {
        self.meanings().find_map(|meaning| match meaning {
            Meaning::Number(number) => Some(*number),
            _ => None,
        })
    }

    /// Gives it one sure meaning in place of all others.
    pub fn settle(&mut self, meaning: Meaning) {
        self.senses = vec![meaning.sure()];
    }

    pub fn make_filler(&mut self) {
        self.settle(Meaning::Grammar(WordRole::Filler));
        self.tone = None;
    }
}

/// The first of some terms that may have one of these roles.
pub fn find<'t>(terms: &'t [PostTerm], roles: &[WordRole]) -> Option<&'t PostTerm> {
    terms.iter().find(|term| term.is_any(roles))
}

pub fn has(terms: &[PostTerm], roles: &[WordRole]) -> bool {
    find(terms, roles).is_some()
}

/// Whether the first term that says anything may have a role.
pub fn starts_with(terms: &[PostTerm], role: WordRole) -> bool {
    let first = terms.iter().find(|term| !term.is_idle());
    first.is_some_and(|term| term.is(role))
}
