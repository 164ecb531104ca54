//! The kinds of words that may share a sentence with an order, and leave it as it is.

use super::meaning::{HOLD, PostTerm, Tone, WARNINGS, WordRole::*, has};
use super::small_talk::{
    has_tone, has_word, is_first_person, is_one_of, is_pointer, starts_with_word,
};

const QUESTION_WORDS: &[&str] = &[
    "how", "what", "whats", "when", "where", "why", "who", "does", "do", "did", "is", "are", "can",
];

/// Whether a term starts a comment, with or without a comma before it: "because", "as we agreed".
pub fn opens_comment(term: &PostTerm) -> bool {
    term.is(Reason) || term.tone == Some(Tone::Chat) && term.typed.contains(' ')
}

/// Whether some words after an order are a sentence of their own that does not point to it: "Peter sends his regards",
/// "never trusted them". What changes an order is shorter, or goes on from it with "with", "is" or the like.
pub fn is_comment(terms: &[PostTerm]) -> bool {
    const PERSONS: &[&str] = &["he", "she", "we", "they", "theyre", "them", "em", "him"];
    let is_person = |term: &PostTerm| is_first_person(term) || is_one_of(term, PERSONS);
    let said: Vec<&PostTerm> = terms.iter().filter(|term| !term.is_idle()).collect();
    let Some(first) = said.first() else {
        return false;
    };
    let is_denial = has(terms, &[Negation]);
    // "They eat more than they fight".
    let is_about_them = |word: &PostTerm| {
        word.tone.is_some()
            && is_one_of(first, &["they", "theyre", "he"])
            && !terms.iter().any(PostTerm::is_name)
    };
    let is_business = |term: &PostTerm| {
        term.is_force()
            || term.is_type()
            || term.is_option()
            || is_pointer(term) && !is_person(term)
            || term.is_order() && (is_denial || !first.is_unknown() && !is_about_them(term))
            || is_denial
                && (term.is(Now)
                    || term.is_place()
                    || is_one_of(term, &["yet", "tho", "though", "anymore", "really", "have"]))
            || term.number().is_some() && !is_one_of(term, &["one"])
            || term.is_any(WARNINGS) && !term.is(Negation)
            || term.is_any(&[Question, Correction, Every, Naming, Men, Unit, Army, Gm])
            || term.tone == Some(Tone::Misgiving)
    };
    let is_sentence =
        said.len() > 1 + usize::from(is_denial) && (terms.len() > 2 || is_person(first));
    let opens_afresh =
        first.is_unknown() || first.is_nation() || first.is(Negation) || is_person(first);
    is_sentence
        && opens_afresh
        && said
            .iter()
            .any(|term| term.is_unknown() || term.is(Past) && is_denial)
        && !terms.iter().any(is_business)
}

/// Whether some words only lead up to an order, and do not make it news, a plan or somebody else's:
/// "Nothing fancy from me". They must show that they are chat, since "come the thaw" has no known word either.
pub fn is_lead_in(terms: &[PostTerm]) -> bool {
    const OTHERS: &[&str] = &[
        "you", "your", "he", "his", "she", "her", "they", "their", "have", "has",
    ];
    let names_somebody = |term: &PostTerm| {
        term.is_unknown()
            && term.tone.is_none()
            && (term.typed.ends_with("'s")
                || term.typed.starts_with(char::is_uppercase)
                    && term.span.start > terms[0].span.start)
    };
    let is_personal =
        has_tone(terms, Tone::Chat) || terms.iter().any(is_first_person) || has(terms, &[Now, Gm]);
    is_personal
        && is_chatter(terms)
        && !has(terms, &[Past, Every, Courtesy, Cost])
        && !has_tone(terms, Tone::Misgiving)
        && !terms.iter().any(|term| {
            is_one_of(term, OTHERS)
                || names_somebody(term)
                || term.is_option()
                || term.number().is_some()
        })
}

/// Whether some terms have nothing of the game's in them, and no "if" or "not".
pub fn is_chatter(terms: &[PostTerm]) -> bool {
    !terms.iter().any(|term| term.is_name() || term.is_order())
        && !has(terms, WARNINGS)
        && !has(terms, &[Question])
}

/// Whether some terms are a question that is about no order beside it: "how long does a fort take?"
pub fn is_own_question(terms: &[PostTerm]) -> bool {
    let mut said = terms
        .iter()
        .skip_while(|term| (term.is_idle() || term.is(Gm)) && !is_one_of(term, QUESTION_WORDS));
    let opens = said
        .next()
        .is_some_and(|first| starts_with_word(first, QUESTION_WORDS));
    let rest: Vec<PostTerm> = said.cloned().collect();
    opens
        && rest.len() > 3
        && has(&rest, &[Question])
        && !rest.iter().any(|term| is_pointer(term) || term.is_force())
        && !has(&rest, WARNINGS)
        && !has(&rest, &[Correction, There])
        && !has_tone(&rest, Tone::Misgiving)
}

/// Whether some terms only say what an order is for: "so the place isn't empty".
pub fn is_purpose(terms: &[PostTerm]) -> bool {
    terms[0].is(Reason)
        && !has(terms, &[Condition, Limit, Withdrawal, Draft, Correction])
        && !terms.iter().any(|term| term.is_force() || term.is_type())
}

/// Whether some terms are a try at another order, whose doubt is all its own: "maybe a fort at Metz", "put some men in
/// Lille". A "maybe" at the end may be meant for the whole sentence.
pub fn is_vague_order(terms: &[PostTerm]) -> bool {
    let is_units =
        |term: &PostTerm| term.is_force() || term.is_type() || term.is_any(&[Unit, Men, Money]);
    let Some(last_name) = terms.iter().rposition(PostTerm::is_name) else {
        return false;
    };
    let is_whole = terms
        .iter()
        .any(|term| term.is_place() || term.is_nation() || term.is_type());
    let reaches_back = |term: &PostTerm| {
        term.is_any(WARNINGS) && !term.is(Hedge)
            || term.is_any(&[Question, Correction, Past, Every])
            || is_pointer(term)
            || term.tone == Some(Tone::Misgiving)
    };
    only_lacks_amount(terms)
        || is_whole
            && terms.iter().any(is_units)
            && has(&terms[..last_name], &[Hedge])
            && !terms[0].is_nation()
            && !terms[last_name..]
                .iter()
                .any(|term| term.is(Hedge) || term.is_unknown())
            && !terms.iter().any(reaches_back)
}

/// Whether some terms are an order that does not say how much: "lend the Emperor a bit of cash".
pub fn only_lacks_amount(terms: &[PostTerm]) -> bool {
    const AMOUNTS: &[&str] = &["some", "few", "several", "a bit", "half"];
    let first = terms.iter().find(|term| !term.is_idle());
    let mut doubtful = terms
        .iter()
        .filter(|term| term.is_any(WARNINGS) || term.is_any(&[Question, Past]) || is_pointer(term));
    first.is_some_and(|it| it.order_word().is_some_and(|word| word.orders != [HOLD]))
        && has_word(terms, AMOUNTS)
        && doubtful.all(|term| is_one_of(term, AMOUNTS))
}
