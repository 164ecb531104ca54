//! Tells small talk, which leaves the orders beside it as they are, from words that may take one back.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::english::word_lists;
use super::meaning::{PostTerm, Tone, WARNINGS, WordRole::*, has, starts_with};
use super::token::{PostToken, phrase_key, tokens};

/// The words by which a sentence speaks of more than the last order.
#[rustfmt::skip]
pub const SEVERAL: &[&str] = &[
    "both", "all", "these", "those", "above", "everything", "any", "none", "^",
];
/// Before a number, these pick an order by its place in a list.
pub const ITEMS: &[&str] = &[
    "#", "no", "no.", "number", "order", "item", "line", "point", "step",
];
/// These only say that a line was added later, and not that it changes anything.
pub const EDIT_LABELS: &[&str] = &["edit", "edited", "update", "eta"];

/// The second word of a heading such as "Italian front".
pub const FRONTS: &[&str] = &["front", "theatre", "theater", "sector"];
const PRONOUNS: &[&str] = &["it", "that", "thats", "this", "they", "which", "such"];
/// With a pronoun, these may end what it points to: "it's off".
const ENDINGS: &[&str] = &["off", "out", "over", "back", "down", "away"];
/// A courtesy may have these, and still take nothing back: "let me know if it is wrong or unclear".
const POLITE_DOUBTS: &[&str] = &[
    "wrong", "mistake", "change", "or", "should", "could", "would",
];
/// The most tokens in a phrase of `small_talk.txt`.
const LONGEST_PHRASE: usize = 6;

static TONES: LazyLock<HashMap<String, Tone>> = LazyLock::new(|| {
    let mut tones = HashMap::default();
    for (heading, tone) in [
        ("Plain", Tone::Plain),
        ("Chat", Tone::Chat),
        ("Misgiving", Tone::Misgiving),
    ] {
        let phrases =
            word_lists(include_str!("small_talk.txt"), heading).flat_map(|(_, phrases)| phrases);
        tones.extend(phrases.map(|phrase| (phrase_key(&tokens(phrase)).replace('\'', ""), tone)));
    }
    tones
});

/// The tone of the longest listed phrase that some tokens start with, and its length.
pub fn leading_tone(tokens: &[PostToken]) -> Option<(Tone, usize)> {
    let mut lengths = (2..=tokens.len().min(LONGEST_PHRASE)).rev();
    let phrase = lengths.find_map(|length| {
        let key = phrase_key(&tokens[..length]).replace('\'', "");
        Some((*TONES.get(&key)?, length))
    });
    phrase.or_else(|| Some((tone_of(&tokens[0].key)?, 1)))
}

/// The tone of a word, whatever its ending.
pub fn tone_of(word: &str) -> Option<Tone> {
    const STEMS: [(&str, &str); 10] = [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ing", ""),
        ("ing", "e"),
        ("ly", ""),
        ("'s", ""),
    ];
    STEMS.iter().find_map(|&(ending, start)| {
        let stem = word.strip_suffix(ending)?.replace('\'', "") + start;
        TONES.get(&stem).copied()
    })
}

/// Whether some terms that give no order cannot be a condition, a correction or a take-back of one either.
pub fn is_small_talk(terms: &[PostTerm]) -> bool {
    if is_bookkeeping(terms) || stands_by_orders(terms) {
        return true;
    }
    let is_polite = starts_with(terms, Courtesy);
    let is_chat = is_polite || has_tone(terms, Tone::Chat);
    let is_excused = |term: &PostTerm| {
        is_polite && (term.is(Negation) || is_one_of(term, POLITE_DOUBTS))
            || is_chat && term.is_order() && term.tone.is_some()
    };
    let said: Vec<PostTerm> = terms
        .iter()
        .filter(|term| !is_excused(term))
        .cloned()
        .collect();
    let is_business = |term: &PostTerm| {
        term.is_order() && term.tone.is_none()
            || term.is_order() && !term.is_guess()
            || term.is_name() && !term.is_nation() && !term.is_place()
            || term.is_option()
            || term.number().is_some() && (!is_chat || is_polite)
            || term.is(Correction) && !is_one_of(term, EDIT_LABELS)
            || term.is_any(&[Withdrawal, Draft, Talk, Limit, Every, Naming, Men])
            || term.tone == Some(Tone::Misgiving) && !is_polite
    };
    if said.iter().any(is_business) || starts_with(&said, Condition) {
        return false;
    }
    let points = said.iter().any(is_pointer);
    let is_guarded = has(&said, WARNINGS);
    if is_polite || is_guarded {
        let speaks_of_orders = points
            || said
                .iter()
                .any(|term| term.is_name() || is_one_of(term, &["order", "orders"]));
        return is_chat && !(is_guarded && speaks_of_orders);
    }
    let is_past =
        |term: &PostTerm| term.is(Past) || term.tone.is_none() && term.typed.ends_with("ed");
    let may_end_it = points && (said.iter().any(is_past) || has_word(&said, ENDINGS));
    let is_plain = has_tone(&said, Tone::Plain)
        && said
            .iter()
            .all(|term| !term.is_unknown() || term.tone.is_some())
        && !has(&said, &[Question, Each, Unit])
        && ![At, With, To, From]
            .into_iter()
            .any(|role| starts_with(&said, role));
    (is_chat || is_plain) && !may_end_it
}

/// Whether some terms only say that the player has thought it through: "yes I know it takes 8 turns".
fn stands_by_orders(terms: &[PostTerm]) -> bool {
    starts_with(terms, Aside)
        && !has(
            terms,
            &[Withdrawal, Correction, Draft, Negation, Limit, Question],
        )
        && !has_word(terms, &["if", "unless", "until"])
}

/// Whether some terms only do the player's sums: "treasury after this should be 13".
fn is_bookkeeping(terms: &[PostTerm]) -> bool {
    (has(terms, &[Cost]) || has_word(terms, &["leaves", "leaving"]))
        && !has(terms, &[Men, Unit])
        && !has_word(terms, &["only", "behind", "-"])
        && terms.iter().any(|term| term.number().is_some())
        && !terms
            .iter()
            .any(|term| term.is_name() || term.is_order() || term.tone == Some(Tone::Misgiving))
        && !terms
            .iter()
            .any(|term| term.is(Condition) && !is_one_of(term, &["after", "before"]))
        && !has(terms, &[Negation, Withdrawal, Correction, Draft, Every])
}

/// Whether a term may stand for an earlier order: "it", "that", "both".
pub fn is_pointer(term: &PostTerm) -> bool {
    let is_pronoun = term.is(It) || is_one_of(term, PRONOUNS) || is_one_of(term, SEVERAL);
    is_pronoun && !term.is_nation()
}

/// Whether a term starts with "I", "I'm", "me" or the like.
pub fn is_first_person(term: &PostTerm) -> bool {
    starts_with_word(term, &["i", "im", "ill", "ive", "me", "imma"])
}

/// Whether the first word of a term, which may be a phrase, is one of some.
pub fn starts_with_word(term: &PostTerm, words: &[&str]) -> bool {
    let first = term
        .typed
        .split([' ', '\'', '’'])
        .next()
        .unwrap_or_default();
    words.iter().any(|word| first.eq_ignore_ascii_case(word))
}

pub fn has_tone(terms: &[PostTerm], tone: Tone) -> bool {
    terms.iter().any(|term| term.tone == Some(tone))
}

pub fn has_word(terms: &[PostTerm], words: &[&str]) -> bool {
    terms.iter().any(|term| is_one_of(term, words))
}

/// Whether a term is one of some words, with or without an ending such as `'s` or `'ll`.
pub fn is_one_of(term: &PostTerm, words: &[&str]) -> bool {
    let (stem, ending) = term
        .typed
        .split_once(['\'', '’'])
        .unwrap_or((&term.typed, ""));
    !ending.contains(' ') && words.iter().any(|word| stem.eq_ignore_ascii_case(word))
}
