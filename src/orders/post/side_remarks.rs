//! What the words of a sentence that give no certain order do to the orders beside them.

use super::comments::{
    is_chatter, is_comment, is_lead_in, is_own_question, is_vague_order, only_lacks_amount,
    opens_comment,
};
use super::meaning::{HOLD, PostTerm, Tone, WARNINGS, WordRole::*, has, starts_with};
use super::sentence::SentencePart;
use super::small_talk::{
    EDIT_LABELS, has_tone, has_word, is_first_person, is_one_of, is_pointer, is_small_talk,
    starts_with_word,
};
use crate::schema::{OrderKind, Text, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

/// The most terms of thinking aloud that a decision may follow.
const LONGEST_MUSING: usize = 60;

/// A part that is not certain puts the others in doubt, unless it is plainly a matter of its own.
pub fn spread_doubts(terms: &[PostTerm], parts: &mut [SentencePart]) {
    // Whatever excuse comes with "nothing this turn", it is a pass.
    let is_pass = parts
        .iter()
        .flat_map(|part| &part.readings)
        .all(|it| it.order == SharedOrder::Pass.name());
    // An "it" or a "them" in some chatter is no likely order.
    for part in parts.iter_mut().skip(1).filter(|part| !part.is_certain()) {
        let own = &terms[part.terms.clone()];
        if !own
            .iter()
            .any(|term| term.is_name() || term.is_order() || term.number().is_some())
        {
            part.readings.clear();
        }
    }
    let mut doubts_earlier: Option<(usize, String)> = None;
    let mut doubts_later: Option<(usize, String)> = None;
    // The part at which the player stops thinking aloud.
    let mut decision: Option<usize> = None;
    for (index, part) in parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !part.is_certain())
    {
        let own = &terms[part.terms.clone()];
        let before = index.checked_sub(1).map(|index| &parts[index]);
        let next = parts.get(index + 1);
        let is_blank = own
            .iter()
            .all(|term| term.is_idle() || term.is(Nothing) && term.typed.contains(' '));
        let is_of_the_rest = own
            .iter()
            .any(|term| term.typed.contains(" else") || term.typed.starts_with("no "));
        if is_blank && (next.is_some() || is_of_the_rest)
            || is_pass && is_chatter(own)
            || is_contrast(own)
            || is_aside(terms, part, index == 0)
        {
            continue;
        }
        // An order that only lacks something is a matter of its own.
        let is_own_order = !part.readings.is_empty()
            && !has(own, WARNINGS)
            && !has(own, &[It, Question, Past, Gm])
            && own.iter().filter(|term| term.is_name()).count() > 1;
        if !is_own_order && before.is_some_and(|before| touches_earlier(terms, before, part)) {
            doubts_earlier = Some((index, part.why(terms)));
        }
        let Some(next) = next else {
            continue;
        };
        let next = &terms[part.terms.end..next.terms.end];
        if doubts_later.is_some() {
            let musing = &terms[..part.terms.end];
            let decides = musing.len() < LONGEST_MUSING && starts_afresh(musing, next);
            decision = decides.then_some(index + 1);
            continue;
        }
        let is_understood = next.iter().any(|term| term.is_order() || term.is_force())
            && !own.iter().any(|term| {
                term.is_unknown() || term.is_nation() || term.is_any(&[Helper, Request])
            });
        if !(is_own_order && is_understood) && touches_later(own, next) {
            doubts_later = Some((index, part.why(terms)));
        }
    }
    // A correction in mid-sentence may be of anything before it.
    let said = terms.iter().skip_while(|term| term.is_idle());
    let mut corrected = said.skip_while(|term| !term.is(Correction)).peekable();
    let is_corrected = corrected.peek().is_some()
        && (parts
            .iter()
            .filter(|part| !only_refrains(terms, part))
            .count()
            > 1
            || corrected.any(|term| !term.is_idle() || breaks_off(term)));
    for (index, part) in parts.iter_mut().enumerate() {
        let earlier = doubts_earlier.as_ref().filter(|(at, _)| index < *at);
        let later = doubts_later.as_ref().filter(|(at, _)| index > *at);
        let later = later.filter(|_| decision.is_none_or(|at| index < at));
        let why = later.or(earlier).map(|(_, why)| why.as_str());
        if let Some(why) = why.or(is_corrected.then_some("it corrects itself")) {
            part.readings
                .iter_mut()
                .for_each(|reading| reading.doubt(why));
        }
    }
}

/// Whether a term takes back what is before it, even with nothing after it: "no wait", "scratch that".
fn breaks_off(term: &PostTerm) -> bool {
    term.is(Correction)
        && !starts_with_word(term, &["instead", "rather"])
        && !is_one_of(term, &["actually", "revised", "corrected", "updated"])
        && !is_one_of(term, EDIT_LABELS)
}

/// Whether a part only says what is not done: "not Munich", "no attack", "the Reserve stays".
fn only_refrains(terms: &[PostTerm], part: &SentencePart) -> bool {
    let own = &terms[part.terms.clone()];
    is_contrast(own)
        || is_forbidding(own)
        || part.is_certain() && part.readings.iter().all(|it| it.order == HOLD)
}

/// Whether a part is set apart from its neighbours, and is about something else.
fn is_aside(terms: &[PostTerm], part: &SentencePart, is_first: bool) -> bool {
    let own = &terms[part.terms.clone()];
    let is_gap = |at: usize| terms.get(at).is_none_or(|term| term.is_any(&[Comma, Stop]));
    let is_last = terms[part.terms.end..].iter().all(PostTerm::is_idle);
    let stands_apart = is_gap(part.terms.end)
        && (is_gap(part.terms.start.wrapping_sub(1)) || opens_comment(&own[0]));
    let objects = terms[..part.terms.start]
        .last()
        .is_some_and(|joint| is_one_of(joint, &["but"]))
        && has(own, &[Negation]);
    let is_chat = if is_first {
        is_lead_in(own)
    } else {
        is_comment(own) && !objects
    };
    // "With luck, ..." and "keep talking, ..." may set a condition.
    if is_first
        && (has(own, &[Hedge, Later, Condition]) || starts_with(own, With) || own[0].is_order())
    {
        return false;
    }
    let signs_off = is_last && has_tone(own, Tone::Chat);
    stands_apart && (is_chat || is_own_question(own))
        || (stands_apart || signs_off) && is_small_talk(own)
}

/// Whether some terms only say which place is not meant: "not Munich".
pub fn is_contrast(terms: &[PostTerm]) -> bool {
    let mut said = terms.iter().filter(|term| !term.is_idle() && !term.is(To));
    said.next().is_some_and(|first| {
        ["not", "instead of", "rather than"].contains(&&*first.typed.to_lowercase())
    }) && said.next().is_some_and(PostTerm::is_place)
        && said.next().is_none()
}

/// Whether a part that is not certain may bear on those before it.
fn touches_earlier(terms: &[PostTerm], before: &SentencePart, part: &SentencePart) -> bool {
    let joint = &terms[before.terms.end..part.terms.start];
    let part = &terms[part.terms.clone()];
    let narrows = has(part, &[Limit, Withdrawal, Draft]) || has_tone(part, Tone::Misgiving);
    // "..., and if Milan falls, ..." is the start of another order.
    let opens_condition =
        has(joint, &[And]) && is_one_of(&part[0], &["if"]) && part.iter().any(PostTerm::is_name);
    // Units that march "to join the Reserve" march, whether or not they are to be part of it.
    let is_move = before
        .readings
        .last()
        .is_some_and(|it| it.order == UsualOrder::Move.name());
    let says_why = part[0].is(Reason) && !has(part, &[Condition, Question])
        || is_move
            && part[0].is(For)
            && part[1..]
                .iter()
                .all(|term| term.is_idle() || term.is_army() || term.is_any(&[Army, There]));
    // "..., will attack next turn" is a plan of its own.
    let is_new = |order: &Text| before.readings.iter().all(|it| it.order != *order);
    let mut words = part.iter().filter_map(PostTerm::order_word);
    let is_next_step = has_word(joint, &["then", "and then"])
        && part.iter().any(PostTerm::is_place)
        || words.any(|word| {
            word.orders
                .iter()
                .all(|order| order != UsualOrder::Move.name() && is_new(order))
        });
    let is_plan = has(part, &[Later])
        && is_next_step
        && (starts_with(part, Hedge) || !has(part, &[Condition]))
        && !part
            .iter()
            .any(|term| is_pointer(term) || term.is(Negation));
    // "..., a fort at Metz if I can afford it" is about the fort.
    let is_purchase = part
        .iter()
        .take_while(|term| !term.is_any(WARNINGS))
        .any(PostTerm::is_type)
        && is_new(&SharedOrder::Recruit.name().into())
        && is_move
        && has_word(
            part,
            &[
                "afford",
                "can afford it",
                "i can afford it",
                "money",
                "enough",
            ],
        );
    // Other units, wherever they go, leave a move as it is.
    let is_other_move = is_move
        && part[0].is_force()
        && !part[0].is_place()
        && (!has(part, WARNINGS)
            || part[0].is_army() && part.len() <= 3 && has_word(part, &["idk", "dunno", "tbd"]))
        && !has(part, &[Question])
        && !part.iter().any(is_pointer);
    // "... and wire the Emperor 8" and "... and buy troops" only lack something of their own.
    let is_other_kind = (part[0].means(SharedOrder::Pay.name())
        || part[0].means(SharedOrder::Recruit.name()))
        && !part[0].means(SharedOrder::Assign.name())
        && !before.readings.iter().any(|it| part[0].means(&it.order))
        && part[0].tone.is_none()
        && (part.iter().any(|term| term.number().is_some()) || has(part, &[Unit, Money]))
        && !part
            .iter()
            .any(|term| term.is_any(WARNINGS) || term.is(Question) || is_pointer(term));
    // So does "... and ally with whoever wins".
    let mut said = part
        .iter()
        .filter(|term| !term.is_idle() && !term.is(Helper));
    let is_open_order = said
        .next()
        .and_then(PostTerm::order_word)
        .is_some_and(|word| word.orders.iter().all(is_new) && word.orders != [HOLD])
        && said
            .find(|term| !term.is_any(&[With, To]))
            .is_some_and(|term| is_one_of(term, &["whoever", "whichever"]));
    let is_added = has(joint, &[And]) || has_word(joint, &["also"]);
    if (opens_condition || says_why || is_plan || is_purchase || is_other_move) && !narrows
        || is_added && (is_vague_order(part) || is_other_kind || is_open_order && !narrows)
    {
        return false;
    }
    let Some(word) = part.iter().position(PostTerm::is_order) else {
        return true;
    };
    let is_about_something = part.iter().any(PostTerm::is_name) || is_forbidding(part);
    let reaches_back = [Condition, Limit, Withdrawal, Draft, Question, It, Gm];
    // "Spain must give me Namur" may be the price.
    let is_demand = part[0].is_nation() && !part[0].is_force();
    !is_about_something || is_demand || has(part, &reaches_back) || has(&part[word..], WARNINGS)
}

/// Whether a part that is not certain may bear on the `next`, which has the break between them in front.
fn touches_later(part: &[PostTerm], next: &[PostTerm]) -> bool {
    // What is in brackets is about what comes before it.
    if next[0].typed == ")" && !has(part, &[Condition, Draft, Later]) && has(&next[..2], &[And]) {
        return false;
    }
    if is_forbidding(part) {
        // "Don't attack and retreat" may forbid both.
        return next[0].is(And) || !next.iter().any(PostTerm::is_order);
    }
    if starts_afresh(part, next) || only_lacks_amount(part) && next.iter().any(PostTerm::is_name) {
        return false;
    }
    let first = part.iter().find(|term| !term.is_idle());
    let starts_as_an_order = first.is_some_and(|term| term.is_order() || term.is_force())
        && part.iter().any(PostTerm::is_name);
    let is_an_order = part.iter().any(|term| term.is_order() || term.is(To));
    !starts_as_an_order || !is_an_order || has(part, WARNINGS) || has(part, &[Past])
}

/// Whether the `next` part is the player's own decision, after some thinking aloud: "money is short, so one brigade at
/// Lille", "I meant to attack but I'll dig in".
fn starts_afresh(part: &[PostTerm], next: &[PostTerm]) -> bool {
    let opening = || {
        next.iter()
            .take_while(|term| term.is_idle() || term.is(Helper))
    };
    let turns = opening().any(|term| is_one_of(term, &["so", "but", "anyway", "anyways"]));
    let is_own_word = opening().any(|term| is_first_person(term) || is_one_of(term, &["my"]))
        && next[0].is(Comma)
        && next[0].typed != ":";
    let has_order = part
        .iter()
        .any(|term| term.is_order() && !term.is_guess() && term.tone.is_none());
    let may_go_on = has(part, &[Hedge, Later]) || has_order;
    let is_conclusion = turns && (is_own_word || !may_go_on)
        || is_own_word
            && has(part, &[Negation, Past])
            && !may_go_on
            && !part
                .iter()
                .any(|term| is_one_of(term, &["you"]) || term.is_name());
    // "Same as I told you, plus a fort at Metz".
    let adds = starts_with_word(&part[0], &["same"])
        && opening().any(|term| is_one_of(term, &["plus", "also"]));
    (is_conclusion || adds) && !has(part, &[Condition, Draft, Talk])
}

/// Whether some terms do nothing but forbid one order: "we do not attack yet".
pub fn is_forbidding(terms: &[PostTerm]) -> bool {
    let said: Vec<&PostTerm> = terms
        .iter()
        .filter(|term| !term.is_idle() && !term.is_any(&[Helper, Request]))
        .collect();
    let Some(at) = said.iter().position(|term| term.is(Negation)) else {
        return false;
    };
    let (before, after) = (&said[..at], &said[at + 1..]);
    // "No attack Milan" may lack a comma.
    let is_bare_no =
        said[at].typed.eq_ignore_ascii_case("no") && after.iter().any(|term| term.is_name());
    let Some((word, rest)) = after.split_first() else {
        return false;
    };
    word.order_word().is_some_and(|word| word.orders != [HOLD])
        && !is_bare_no
        && before
            .iter()
            .all(|term| term.is_force() || term.is_any(&[Army, Rest]))
        && !rest
            .iter()
            .any(|term| term.is_order() || term.is_any(WARNINGS) || term.is(Question))
}
