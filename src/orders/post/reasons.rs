//! Finds the words that only say why an order is given.

use super::meaning::{HOLD, Meaning, PostTerm, Tone, WARNINGS, WordRole::*, has};
use super::small_talk::{has_tone, has_word, is_one_of};

/// The most terms in a reason.
const LONGEST_REASON: usize = 60;

/// Whether a term is an unknown word that is no name.
fn is_everyday(term: &PostTerm) -> bool {
    term.is_unknown() && term.typed.starts_with(char::is_lowercase)
}

/// Why an order is given changes nothing, unless more orders or doubts may hide in it.
pub fn reason(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    // "To distract them" is a reason, and "to ghent" is a place that nobody knows.
    let is_purpose = match terms {
        [to, verb, next, ..] => {
            to.typed == "to" && is_everyday(verb) && !next.is_break() && !next.is(Stop)
        }
        _ => false,
    };
    // So is "for the ships", and "for the Hessians" may be an army.

    let is_cause = match terms {
        [word, the, noun, ..] => {
            (word.typed == "for" && the.is(The) || word.typed == "as" && the.is(Article))
                && is_everyday(noun)
        }
        _ => false,
    };
    if !terms[0].is(Reason) && !is_purpose && !is_cause {
        return None;
    }
    let ends = |term: &PostTerm| term.is_any(&[Stop, Question, Comma, And]);
    let length = terms
        .iter()
        .take(LONGEST_REASON)
        .take_while(|term| !ends(term))
        .count()
        .max(1);
    let reason = &terms[1..length];
    // In "to link up with the Reserve", the Reserve is given nothing to do.
    let is_aim = terms[0].is(Reason) && terms[0].typed.starts_with("to ");
    let matters = |term: &PostTerm| {
        term.is_order() && !(term.is_guess() && term.tone.is_some())
            || term.is_force() && !is_aim
            || term.is_type()
            || term.number().is_some()
    };
    let is_last = terms
        .get(length)
        .is_none_or(|term| term.is_any(&[Stop, Comma]));
    let is_harmless = !reason.iter().any(matters)
        && reason.iter().all(|term| term.tone != Some(Tone::Misgiving))
        && !has(reason, WARNINGS)
        && !has(reason, &[Gm, To, Every, Correction, Army]);
    (is_last && is_harmless).then_some((Meaning::Grammar(Filler), length))
}

/// A last "rather than sit in front of it" says no more than "instead".
pub fn other_choice(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    if !is_one_of(&terms[0], &["rather than", "instead of"]) || !terms.get(1)?.is_order() {
        return None;
    }
    let length = terms
        .iter()
        .take(LONGEST_REASON)
        .take_while(|term| !term.is(Stop))
        .count();
    let is_plain = |term: &PostTerm| {
        !(term.is_break()
            || term.is_force()
            || term.is_type()
            || term.is_any(WARNINGS)
            || term.is(Question))
    };
    let is_one_choice = terms[2..length]
        .iter()
        .all(|term| is_plain(term) && !term.is_order());
    is_one_choice.then_some((Meaning::Grammar(Correction), length))
}

/// In "disband the militia, and raise a fort instead", the "instead" takes nothing back.
pub fn settle_instead(terms: &mut [PostTerm]) -> Option<()> {
    let marker = terms.iter().position(|term| term.is(Correction))?;
    let mut orders = terms[..marker].iter().filter(|term| term.is_order());
    let is_swap = frees_money(orders.next()?)
        && orders.all(|term| term.means("Recruit") || term.tone.is_some() && !term.means("Move"))
        && terms[marker].typed == "instead"
        && terms[..marker].iter().rev().take(4).any(PostTerm::is_type)
        && !has(terms, &[Negation]);
    is_swap.then(|| terms[marker].make_filler())
}

fn frees_money(term: &PostTerm) -> bool {
    term.means("Disband") || term.means("Abandon")
}

/// "Can't afford them" is why units are disbanded, "in case they come" why others dig in, and "so Italy can attack" why
/// others march.
pub fn settle_reasons(terms: &mut [PostTerm]) {
    #[rustfmt::skip]
    const EXCUSES: &[&str] = &[
        "can't afford", "cant afford", "cannot afford", "too expensive", "too dear", "dont need it", "don't need it",
        "dont need them", "don't need them", "not worth it", "not needed", "waste of money", "waste of upkeep",
        "waste of gold", "money pit", "no use", "not worth holding", "not worth keeping", "not worth defending",
        "not worth the upkeep", "not worth the money",
    ];
    let disbands = terms
        .iter()
        .find(|term| term.is_order())
        .is_some_and(frees_money);
    let mut prepares = false;
    for at in 1..terms.len() {
        let before = &terms[at - 1];
        prepares = before.is_type()
            || before.means("Defend")
            || before.means(HOLD)
            || prepares && !before.is_order() && !before.is(To);
        let is_opening = terms[at - 1].is_idle() && !terms[at - 1].is_break();
        let follows_name = terms[at - 1].is_name();
        let rest = &mut terms[at..];
        let is_purpose = !is_opening
            && rest[0].typed == "so"
            && tells_purpose(&rest[1..rest.len().min(6)], follows_name);
        let is_precaution = prepares
            || has_tone(&rest[..rest.len().min(4)], Tone::Chat)
                && rest.get(1).is_some_and(PostTerm::is_nation);
        if is_purpose || is_precaution && follows_name && rest[0].typed == "in case" {
            rest[0].settle(Meaning::Grammar(Reason));
        } else if disbands && EXCUSES.contains(&&*rest[0].typed.to_lowercase()) {
            let them = rest.get(1).is_some_and(|next| next.is(It));
            rest[..=usize::from(them)]
                .iter_mut()
                .for_each(PostTerm::make_filler);
        }
    }
}

/// Whether the first terms after a "so" say what an order is for, and not what follows from something.
fn tells_purpose(terms: &[PostTerm], follows_name: bool) -> bool {
    let is_of_others = terms.first().is_some_and(|first| {
        first.is_name() || first.is_unknown() || is_one_of(first, &["the", "my", "he", "there"])
    });
    let has_order = terms
        .iter()
        .any(|term| term.is_force() || term.is_type() || term.number().is_some());
    has_word(terms, &["can", "could"])
        || follows_name && is_of_others && !has_order && has(terms, &[Negation])
}
