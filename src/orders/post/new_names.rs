//! Text that a player makes up, and that goes into a row as it was typed.

use super::author::Author;
use super::meaning::{Meaning, PostTerm, WARNINGS, WordRole::*, has};
use crate::schema::{Kind, Text};

/// The most terms in a name that a player makes up.
const LONGEST_NAME: usize = 5;

/// A name that the player makes up: `call them the Hessians`, `army: Guards`, `Assign A1 to Home Army`.
pub fn new_name(
    author: &Author,
    line: &str,
    before: &[PostTerm],
    terms: &[PostTerm],
    is_assigning: bool,
) -> Option<(Meaning, usize)> {
    let mut leads = before
        .iter()
        .rev()
        .take(3)
        .filter(|term| !term.is_any(&[The, Filler, Link]));
    let lead = leads.next()?;
    let lead = leads
        .next()
        .filter(|naming| lead.is(Comma) && (naming.is(Naming) || is_assigning && naming.is_order()))
        .unwrap_or(lead);

    // "Form a new army" is the order, and announces the name too.
    let forms_army = is_assigning && lead.is_order() && lead.typed.contains(' ');
    let is_announced =
        forms_army && !terms[0].is_force() || lead.is(Naming) || lead.meanings().any(takes_text);
    let is_site = !author.game.has_map() && lead.is(At);
    let is_expected = is_announced || is_site || is_assigning && lead.is(To);
    if !is_expected || terms[0].is_any(&[The, Link, Article, Naming]) || terms[0].is_mark() {
        return None;
    }
    let ends = |term: &PostTerm| {
        term.is_mark() && term.typed != "-"
            || term.is_any(&[And, To, From, At, With, For, Every, Now, Condition])
    };
    let length = terms
        .iter()
        .take(LONGEST_NAME + 1)
        .take_while(|term| !ends(term))
        .count();
    let words = terms
        .get(..length)
        .filter(|_| (1..=LONGEST_NAME).contains(&length))?;
    let is_in_capitals = |term: &PostTerm| {
        term.typed.starts_with(|c: char| !c.is_lowercase()) || term.is_any(&[Of, The])
    };
    let is_old_name = words.iter().any(PostTerm::is_force)
        && words.iter().all(|term| !term.is_unknown())
        && !lead.is(Naming);
    let is_name = words.iter().all(is_in_capitals) || is_announced && length == 1;
    let is_other_thing =
        !is_announced && words.iter().all(|term| term.is_place() || term.is_nation());
    if is_old_name || !is_name || is_other_thing || has(words, WARNINGS) {
        return None;
    }
    let name = Text::from(&line[words[0].span.start..words[length - 1].span.end]);
    Some((Meaning::NewName(name), length))
}

/// The `3 to 2` or `3:2` after an option that takes text.
pub fn ratio(
    line: &str,
    before: Option<&PostTerm>,
    terms: &[PostTerm],
) -> Option<(Meaning, usize)> {
    let [first, joint, second, ..] = terms else {
        return None;
    };
    let is_ratio = first.number().is_some()
        && ["to", ":"].contains(&joint.typed.as_str())
        && second.number().is_some();
    let ratio = || {
        (
            Meaning::NewName(line[first.span.start..second.span.end].into()),
            3,
        )
    };
    (is_ratio && before?.meanings().any(takes_text)).then(ratio)
}

fn takes_text(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Option(option) if option.kind == Kind::Text)
}
