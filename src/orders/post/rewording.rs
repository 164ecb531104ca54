//! Puts a roundabout sentence into the plain terms that the rest of the reader takes.

use super::comments::is_lead_in;
use super::meaning::{Meaning, OrderWord, PostTerm, Sense, WordRole};
use super::small_talk::is_one_of;
use crate::schema::{Decimal, OrderKind};
use crate::turn::shared_orders::SharedOrder;

/// Rewords the terms of a line.
pub fn reword(terms: &mut [PostTerm]) {
    apply_short_correction(terms);
    name_there(terms);
    for sentence in
        terms.split_inclusive_mut(|term| term.is_any(&[WordRole::Stop, WordRole::Question]))
    {
        settle_request(sentence);
        set_apart_lead_in(sentence);
        drop_total(sentence);
        mark_prices(sentence);
        turn_gift_round(sentence);
        set_apart_comment(sentence);
    }
}

/// Whether a line only corrects one thing in an order, and does not say in which: "edit: make that 3".
pub fn is_short_correction(terms: &[PostTerm]) -> bool {
    short_correction(terms).is_some_and(|(marker, _)| terms[..marker].iter().all(PostTerm::is_idle))
}

/// Where the last "make that" of a line is, and the one term that follows it in its sentence. After a number, an
/// excuse may follow too.
fn short_correction(terms: &[PostTerm]) -> Option<(usize, usize)> {
    let marker = terms.iter().rposition(|term| {
        term.is(WordRole::Correction) && term.typed != "instead" || term.typed == "sorry"
    })?;
    let sentence = (marker + 1..terms.len()).take_while(|&at| !terms[at].is(WordRole::Stop));
    let mut said =
        sentence.filter(|&at| !terms[at].is_idle() && !is_one_of(&terms[at], &["to", "at", "in"]));
    let new = said.next()?;
    let is_number = terms[new].number().is_some();
    let is_alone = said
        .next()
        .is_none_or(|_| is_number && terms[new + 1].typed == ",");
    // "Sorry, Austria" is only an apology.
    let is_apology = terms[marker].typed == "sorry" && terms[new].is_nation();
    (is_alone && !is_apology && (is_number || terms[new].is_name())).then_some((marker, new))
}

/// Puts the 3 of "make that 3" in place of the only number in the sentence before it, and likewise a place, a nation
/// or a type.
fn apply_short_correction(terms: &mut [PostTerm]) -> Option<()> {
    let (marker, new) = short_correction(terms)?;
    let end = terms[..marker].iter().rposition(|term| !term.is_idle())? + 1;
    let start = terms[..end]
        .iter()
        .rposition(|term| term.is(WordRole::Stop))
        .map_or(0, |stop| stop + 1);
    let kinds: [fn(&PostTerm) -> bool; 4] = [
        |term| term.number().is_some(),
        PostTerm::is_place,
        PostTerm::is_nation,
        PostTerm::is_type,
    ];
    let is_alike = kinds.into_iter().find(|is_kind| is_kind(&terms[new]))?;
    let mut olds = (start..end).filter(|&at| is_alike(&terms[at]));
    let old = olds
        .next()
        .filter(|&old| olds.next().is_none() && !terms[old..end].iter().any(PostTerm::is_break))?;
    terms[old].senses = terms[new].senses.clone();
    let rest = terms[new..]
        .iter()
        .take_while(|term| !term.is_any(&[WordRole::Stop, WordRole::Comma]))
        .count();
    terms[end..new + rest].iter_mut().for_each(make_filler);
    Some(())
}

/// "There" may be the only place that its line has named so far.
fn name_there(terms: &mut [PostTerm]) {
    let mut places: Vec<Sense> = vec![];
    for term in terms {
        if term.is_place() && places.len() < 2 {
            places.extend(term.senses.iter().cloned());
        } else if term.is(WordRole::There) && places.len() == 1 {
            term.senses.extend(places.iter().cloned());
        }
    }
}

/// Drops the 2 of "2 forts: one at Lille, one at Metz", if the numbers that follow add up to it.
fn drop_total(terms: &mut [PostTerm]) -> Option<()> {
    let mut numbers = (0..terms.len()).filter_map(|at| Some((at, terms[at].number()?)));
    let (first, total) = numbers.next()?;
    let shares: Vec<(usize, Decimal)> = numbers.collect();
    let is_placed =
        |&(at, _): &(usize, Decimal)| terms.get(at + 1).is_some_and(|next| next.is(WordRole::At));
    let between = &terms[first + 1..shares.first()?.0];
    let is_total = between.iter().any(PostTerm::is_type)
        && between
            .iter()
            .all(|term| term.is_type() || term.is_idle() || term.is(WordRole::Of))
        && shares.len() > 1
        && shares.iter().all(is_placed)
        && shares.iter().map(|(_, share)| share).sum::<Decimal>() == total;
    is_total.then(|| make_filler(&mut terms[first]))
}

/// "Can I get a fort at Lille?" and "Rhine to Ulm, would you?" ask for it to be done.
fn settle_request(terms: &mut [PostTerm]) -> Option<()> {
    const REQUESTS: &[&str] = &[
        "can i get",
        "could i get",
        "can i have",
        "could i have",
        "please",
        "pls",
        "plz",
        "would you",
    ];
    let (mark, said) = terms.split_last_mut()?;
    // "Can I have Flanders attack?" may ask what the rules allow.
    let asks_leave = said
        .iter()
        .any(|term| term.is_order() && REQUESTS.contains(&&*term.typed.to_lowercase()))
        && !said.iter().any(PostTerm::is_type);
    let is_request = mark.is(WordRole::Question)
        && said
            .iter()
            .any(|term| REQUESTS.contains(&&*term.typed.to_lowercase()));
    let is_understood =
        !said.iter().any(PostTerm::is_unknown) && said.iter().any(PostTerm::is_name);
    (is_request && is_understood && !asks_leave)
        .then(|| mark.settle(Meaning::Grammar(WordRole::Stop)))
}

/// The 8 of "2 brigades (8), 1 fort" is a price, and not the count of what follows.
fn mark_prices(terms: &mut [PostTerm]) {
    for at in 0..terms.len().saturating_sub(2) {
        let is_bracketed = terms[at].typed == "("
            && terms[at + 1].number().is_some()
            && terms[at + 2].typed == ")";
        if !is_bracketed || !terms[..at].last().is_some_and(PostTerm::is_type) {
            continue;
        }
        let mut before = terms[..at]
            .iter()
            .rev()
            .skip_while(|term| term.is_type() || term.is(WordRole::Times));
        if before.next().is_some_and(|count| count.number().is_some()) {
            terms[at].settle(Meaning::Grammar(WordRole::Cost));
        }
    }
}

/// "Bavaria gets 3" is "pay Bavaria 3".
fn turn_gift_round(terms: &mut [PostTerm]) {
    for at in 2..terms.len() {
        let [nation, verb, gift] = &mut terms[at - 2..=at] else {
            continue;
        };
        let gets =
            ["gets", "receives", "can have", "shall have"].contains(&&*verb.typed.to_lowercase());
        if nation.is_nation() && !nation.is_force() && gets && gift.number().is_some() {
            verb.senses = std::mem::take(&mut nation.senses);
            nation.settle(Meaning::Order(OrderWord::of(SharedOrder::Pay.name())));
        }
    }
}

/// A first colon is a comma, after words that are no part of an order: "Nothing fancy from me: Rhine to Ulm".
fn set_apart_lead_in(terms: &mut [PostTerm]) -> Option<()> {
    let colon = terms
        .iter()
        .position(|term| term.typed == ":")
        .filter(|colon| colon + 1 < terms.len())?;
    let lead_in = &terms[..colon];
    (lead_in.iter().any(PostTerm::is_unknown) && is_lead_in(lead_in))
        .then(|| terms[colon].settle(Meaning::Grammar(WordRole::Comma)))
}

/// A last dash is a comma, if words follow that are no part of an order: "Rhine to Ulm - Bavaria needs us".
fn set_apart_comment(terms: &mut [PostTerm]) -> Option<()> {
    let dash = terms
        .iter()
        .rposition(|term| term.is(WordRole::Link) && term.is_mark() && term.typed != ":")?;
    let is_spaced =
        terms.get(dash + 1)?.span.start > terms[dash].span.end || terms[dash].typed != "-";
    let mut comment = terms[dash + 1..].iter().take_while(|term| !term.is_break());
    (is_spaced && comment.any(PostTerm::is_unknown))
        .then(|| terms[dash].settle(Meaning::Grammar(WordRole::Comma)))
}

fn make_filler(term: &mut PostTerm) {
    term.settle(Meaning::Grammar(WordRole::Filler));
}
