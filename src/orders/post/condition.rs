//! Turns a sentence's "if" or "unless" into the option of that name, where it is just one that the game can judge.

use super::author::Author;
use super::meaning::{PostTerm, WordRole};
use crate::turn::conditions::Condition;

/// The words that a condition may have in a post, and does not have in the option.
const SPARE_WORDS: [&str; 12] = [
    "there", "there's", "is", "are", "am", "a", "an", "the", "we", "i", "we're", "i'm",
];

/// The terms of a sentence without its condition, and the option that the condition comes to.
pub fn split<'t>(
    author: &Author,
    line: &str,
    terms: &'t [PostTerm],
) -> Option<(&'t [PostTerm], String)> {
    let start = terms.iter().position(|term| option_name(term).is_some())?;
    let name = option_name(&terms[start]).filter(|_| author.game.format() > 1)?;
    let (order, condition) = if terms[..start].iter().all(PostTerm::is_idle) {
        let end = start
            + 2
            + terms.get(start + 2..)?.iter().position(|term| {
                term.is(WordRole::Comma) || term.typed == ":" || term.typed == "then"
            })?;
        (&terms[end + 1..], &terms[start + 1..end])
    } else {
        let is_end = |term: &&PostTerm| term.is_any(&[WordRole::Stop, WordRole::Comma]);
        let end = terms.len() - terms.iter().rev().take_while(is_end).count();
        (&terms[..start], terms.get(start + 1..end)?)
    };
    let typed = line[condition.first()?.span.start..condition.last()?.span.end]
        .trim_start_matches([':', ' ']);
    let mut words: Vec<&str> = typed.split_whitespace().collect();
    words.retain(|word| !SPARE_WORDS.contains(&word.to_lowercase().as_str()));
    words
        .iter_mut()
        .filter(|word| **word == "in")
        .for_each(|word| *word = "at");
    // A name may have one of those words in it.
    let plain = [words.join(" "), typed.to_owned()]
        .into_iter()
        .find(|text| Condition::read(author.game, text).is_ok())?;
    (!order.is_empty()).then(|| (order, format!("{name}: {plain}")))
}

fn option_name(term: &PostTerm) -> Option<&'static str> {
    let typed = term.typed.trim_end_matches(':');
    ["if", "unless"]
        .into_iter()
        .find(|name| typed.eq_ignore_ascii_case(name))
}
