//! The nation whose post is read, and what its words mean.

use super::glossary::Glossary;
use super::meaning::{Meaning, PostTerm, Sense, WordRole};
use super::vocabulary;
use crate::game::{Game, NationId, UnitId};
use crate::schema::{Need, Text, Verb};
use crate::turn::{SPECIAL, SpecialOrder, verbs};

/// A nation, with the words that it may use.
pub struct Author<'a> {
    pub game: &'a Game,
    pub nation: NationId,
    /// Its living rows.
    pub units: Vec<UnitId>,
    special_orders: Vec<SpecialOrder>,
    shared: &'a Glossary,
    own: Glossary,
}

/// The word that was meant by one that is not known.
#[derive(Debug, Clone)]
pub struct MendedWord {
    pub key: Text,
    pub is_guess: bool,
}

impl<'a> Author<'a> {
    pub fn new(
        game: &'a Game,
        nation: NationId,
        special_orders: Vec<SpecialOrder>,
        shared: &'a Glossary,
    ) -> Self {
        Self {
            game,
            nation,
            units: game.units_of(nation),
            own: vocabulary::own(game, nation, &special_orders, shared),
            special_orders,
            shared,
        }
    }

    /// How an order of this proper name is read, if the nation can give it.
    /// A special order's has no name.
    pub fn verb(&self, order: &str) -> Option<Verb> {
        let built_in = verbs(self.game.declared).find(|verb| verb.name == order);
        let under_house_rules = |&verb: &Verb| match verb.needs_target_unless {
            Some(rule) if !self.game.follows(rule) => verb.target(Need::Required, verb.aim),
            _ => verb,
        };
        built_in.map(under_house_rules).or_else(|| {
            let special = self
                .special_orders
                .iter()
                .find(|special| special.name == order)?;
            let verb = special
                .verb
                .filter(|_| !special.has_script)
                .unwrap_or(SPECIAL);
            Some(Verb { name: "", ..verb })
        })
    }

    /// Whether a term can only be the nation's own name.
    pub fn is_itself(&self, term: &PostTerm) -> bool {
        !term.is_unknown()
            && term
                .meanings()
                .all(|it| *it == Meaning::Nation(self.nation))
    }

    /// Whether a phrase is known, or is the start of one that is.
    pub fn may_start(&self, key: &str) -> bool {
        self.own.senses(key).is_some() || self.shared.senses(key).is_some()
    }

    /// All that a phrase may mean.
    pub fn senses(&self, key: &str) -> Vec<Sense> {
        let mut senses = self.own.senses(key).unwrap_or_default().to_vec();
        let is_order = |sense: &Sense| matches!(sense.meaning, Meaning::Order(_));
        let is_special = senses.iter().any(is_order);
        let shared = self.shared.senses(key).unwrap_or_default().iter();
        senses.extend(
            shared
                .filter(|sense| !(is_special && is_order(sense)))
                .cloned(),
        );
        // In a game that has brigades, "brigade" is not just any unit.
        if senses
            .iter()
            .any(|sense| matches!(sense.meaning, Meaning::Type(_)))
        {
            senses.retain(|sense| sense.meaning != Meaning::Grammar(WordRole::Unit));
        }
        // Nor is a name of the game's ever a word that says nothing.
        let is_name = |sense: &Sense| {
            !sense.is_guess
                && matches!(
                    sense.meaning,
                    Meaning::Type(_)
                        | Meaning::Nation(_)
                        | Meaning::Place(_)
                        | Meaning::Entry(_)
                        | Meaning::Choice(..)
                )
        };
        if senses.iter().any(is_name) {
            senses.retain(|sense| sense.meaning != Meaning::Grammar(WordRole::Filler));
        }
        senses
    }

    /// The one word that an unknown word is a slip or an abbreviation for.
    pub fn mend(&self, typed: &str, is_capitalised: bool) -> Option<MendedWord> {
        if !self.senses(typed).is_empty() {
            return None;
        }
        if let Some(owner) = typed.strip_suffix("'s") {
            return Some(MendedWord {
                key: owner.into(),
                is_guess: false,
            });
        }
        let slip = self.slip(typed, is_capitalised);
        match (slip, self.abbreviation(typed, is_capitalised)) {
            (Some(slip), Some(short)) if slip.key != short.key && !slip.is_guess => {
                Some(MendedWord {
                    is_guess: self.senses(&slip.key) != self.senses(&short.key),
                    ..slip
                })
            }
            (Some(slip), _) if !slip.is_guess => Some(slip),
            (slip, short) => short.or(slip),
        }
    }

    fn slip(&self, typed: &str, is_capitalised: bool) -> Option<MendedWord> {
        let mut words = [self.own.slips_for(typed), self.shared.slips_for(typed)].concat();
        // People seldom get the first letter wrong, and "rally" is not "ally".
        words.retain(|word| word.chars().next() == typed.chars().next());
        let distance = |word: &Text| strsim::damerau_levenshtein(typed, word);
        let least = words.iter().map(|word| distance(word)).min()?;
        words.retain(|word| distance(word) == least);
        // Two letters that have changed places, or a double letter, are the likeliest slip of all.
        let is_jumble = |word: &Text| {
            word.chars().all(|letter| typed.contains(letter))
                && typed.chars().all(|letter| word.contains(letter))
        };
        if words.iter().any(|word| is_jumble(word)) {
            words.retain(|word| is_jumble(word));
        }
        let key = self.only(&words)?;

        // A short everyday word is one letter from many others: "march" from "match", "Bern" from "burn".
        let is_order = |sense: &Sense| matches!(sense.meaning, Meaning::Order(_));
        let shortest = match self.senses(&key).iter().any(is_order) {
            // "Talking" is no slip for "taking".
            true if key.ends_with("ing") => 9,
            true => 6,
            false => 5,
        };

        let is_sure =
            least <= 1 && (key.len() >= shortest || is_jumble(&key) && key.len() + 1 >= shortest);
        let is_likely = is_capitalised || typed.len() > 6 && !typed.ends_with("ing");
        (is_sure || is_likely).then_some(MendedWord {
            key,
            is_guess: !is_sure,
        })
    }

    fn abbreviation(&self, typed: &str, is_capitalised: bool) -> Option<MendedWord> {
        let words = self.own.abbreviated_by(typed).iter();
        let words: Vec<&Text> = words.chain(self.shared.abbreviated_by(typed)).collect();
        Some(MendedWord {
            key: self.only(&words)?,
            is_guess: !is_capitalised && typed.len() < 5,
        })
    }

    /// The first of some words, if they all mean the same.
    fn only(&self, words: &[&Text]) -> Option<Text> {
        let (&first, others) = words.split_first()?;
        let senses = self.senses(first);
        let is_same =
            |&other: &&Text| other == first || !senses.is_empty() && self.senses(other) == senses;
        others.iter().all(is_same).then(|| first.clone())
    }
}
