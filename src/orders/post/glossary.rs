//! Phrases and their meanings, found in a time that does not grow with their number, even if they are misspelt.

use foldhash::HashMap;

use super::meaning::{Meaning, Sense};
use super::token::{PostToken, phrase_key, tokens};
use crate::schema::Text;
use crate::schema::name::SlipIndex;

/// No name is looked for that has more words and marks than this.
pub const LONGEST_PHRASE: usize = 16;
/// A shorter word is one slip from too many others, and a longer one is nobody's name.
const SLIP_LENGTHS: std::ops::RangeInclusive<usize> = 4..=30;
/// A phrase or an abbreviation that could be more things than this is none of them.
const MOST_ALIKE: usize = 8;

#[derive(Debug, Default)]
pub struct Glossary {
    /// The start of a longer phrase is here too, with no senses.
    phrases: HashMap<String, Vec<Sense>>,
    /// The words that may be misspelt.
    by_slip: SlipIndex<Text>,
    /// The same words, under their first three letters and more, and as `a'dam` is to `amsterdam`.
    by_abbreviation: HashMap<String, Vec<Text>>,
}

impl Glossary {
    /// Adds a phrase that must be typed as it is.
    pub fn add(&mut self, phrase: &str, sense: &Sense) {
        self.add_tokens(&tokens(phrase), sense);
    }

    /// Adds a name, which may be typed without its punctuation, misspelt or cut short.
    pub fn add_name(&mut self, name: &str, sense: &Sense) {
        let mut words = tokens(name);
        if words.iter().all(PostToken::is_mark) {
            return;
        }
        self.add_tokens(&words, sense);
        // Without its marks, "(3, 4)" would be any two numbers.
        if words.iter().any(PostToken::is_word) {
            words.retain(|word| !word.is_mark());
            self.add_tokens(&words, sense);
            for word in &mut words {
                word.key = word.key.replace('\'', "").into();
            }
            self.add_tokens(&words, sense);
        }
        for word in words.iter().filter(|word| word.is_word()) {
            self.allow_slips(&word.key);
            if !matches!(sense.meaning, Meaning::Order(_)) {
                self.allow_abbreviations(&word.key);
            }
        }
    }

    /// `None` if no phrase even starts so.
    pub fn senses(&self, key: &str) -> Option<&[Sense]> {
        self.phrases.get(key).map(Vec::as_slice)
    }

    /// Whether a phrase means anything yet.
    pub fn knows(&self, phrase: &str) -> bool {
        let senses = self.senses(&phrase_key(&tokens(phrase)));
        senses.is_some_and(|senses| !senses.is_empty())
    }

    /// The words that are a slip or two from this one.
    pub fn slips_for(&self, typed: &str) -> Vec<&Text> {
        if !SLIP_LENGTHS.contains(&typed.chars().count()) {
            return vec![];
        }
        self.by_slip.near(typed)
    }

    /// The words that this one may be short for.
    pub fn abbreviated_by(&self, typed: &str) -> &[Text] {
        self.by_abbreviation.get(typed).map_or(&[], Vec::as_slice)
    }

    fn add_tokens(&mut self, words: &[PostToken], sense: &Sense) {
        if words.is_empty() || words.len() > LONGEST_PHRASE {
            return;
        }
        for length in 1..words.len() {
            let start = phrase_key(&words[..length]);
            self.phrases.entry(start).or_default();
        }
        let senses = self.phrases.entry(phrase_key(words)).or_default();
        let is_new = senses.iter().all(|known| known.meaning != sense.meaning);
        // Those that are kept are enough to show that the phrase has no one meaning.
        if is_new && senses.len() < MOST_ALIKE {
            senses.push(sense.clone());
        }
    }

    fn allow_slips(&mut self, word: &Text) {
        if SLIP_LENGTHS.contains(&word.chars().count()) {
            self.by_slip.insert(word, word);
        }
    }

    fn allow_abbreviations(&mut self, word: &Text) {
        if !SLIP_LENGTHS.contains(&word.chars().count()) {
            return;
        }
        let cuts: Vec<usize> = word.char_indices().map(|(at, _)| at).collect();
        let initial = &word[..cuts[1]];
        let starts = cuts[3..].iter().map(|&cut| word[..cut].to_owned());
        let ends = cuts[2..cuts.len() - 2].iter();
        let contractions = ends.map(|&cut| format!("{initial}'{}", &word[cut..]));
        for short in starts.chain(contractions) {
            file(self.by_abbreviation.entry(short).or_default(), word);
        }
    }
}

fn file(words: &mut Vec<Text>, word: &Text) {
    if words.len() < MOST_ALIKE && !words.contains(word) {
        words.push(word.clone());
    }
}
