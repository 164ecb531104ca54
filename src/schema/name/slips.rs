//! Finds the words that are a slip away from one that was typed, in a time that does not grow with their number.

use foldhash::{HashMap, HashSet};

use super::{did_you_mean, key};
use crate::schema::Text;

/// A longer word is nobody's name.
const LONGEST_WORD: usize = 60;
/// A slip that could be more words than this is none of them.
const MOST_ALIKE: usize = 8;

/// Among more names than this, a hint is looked for only among those that are a slip or so away.
const MOST_COMPARED: usize = 300;

/// Gives hints from some names, for any number of misspellings.
#[derive(Debug, Clone, Default)]
pub struct Hinter {
    names: Vec<Text>,
    /// The place of each among them, if they are many.
    places: SlipIndex<usize>,
}

impl Hinter {
    pub fn of(mut names: Vec<Text>) -> Self {
        let mut seen = HashSet::default();
        names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        let mut places = SlipIndex::default();
        if names.len() > MOST_COMPARED {
            for (place, name) in names.iter().enumerate() {
                places.insert(&key(name), &place);
            }
        }
        Self { names, places }
    }

    /// As [`did_you_mean`].
    pub fn hint(&self, typed: &str) -> Option<String> {
        if self.names.len() <= MOST_COMPARED {
            return did_you_mean(typed, self.names.iter().map(Text::as_str));
        }
        let mut near = self.places.near(&key(typed));
        near.sort();
        did_you_mean(
            typed,
            near.into_iter().map(|&place| self.names[place].as_str()),
        )
    }
}

/// Things under their words, and under what each word is with one letter left out. Two words that are one slip
/// apart share one of those, and so do some that are two apart.
#[derive(Debug, Clone)]
pub struct SlipIndex<T>(HashMap<String, Vec<T>>);

impl<T> Default for SlipIndex<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Clone + PartialEq> SlipIndex<T> {
    pub fn insert(&mut self, word: &str, thing: &T) {
        for slip in slips(word) {
            let things = self.0.entry(slip).or_default();
            if things.len() < MOST_ALIKE && !things.contains(thing) {
                things.push(thing.clone());
            }
        }
    }

    /// The things whose words are near this one. A thing may come more than once.
    pub fn near(&self, typed: &str) -> Vec<&T> {
        let found = slips(typed).filter_map(|slip| self.0.get(&slip));
        found.flatten().collect()
    }
}

fn slips(word: &str) -> impl Iterator<Item = String> {
    let without =
        |(at, letter): (usize, char)| [&word[..at], &word[at + letter.len_utf8()..]].concat();
    let letters = word.char_indices().filter(|_| word.len() <= LONGEST_WORD);
    letters.map(without).chain([word.to_owned()])
}
