//! Settles the terms whose meaning hangs on those beside them.

use std::rc::Rc;

use super::author::Author;
use super::meaning::{Force, Meaning, PostTerm, WARNINGS, WordRole, has};
use super::token::{STRUCK, tokens};
use super::vocabulary::cell_for;
use crate::game::UnitId;
use crate::schema::{Kind, OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// The most IDs that a range such as `D7-D9` stands for.
const LONGEST_RANGE: u32 = 200;
/// The most terms in a name that a player makes up.
const LONGEST_NAME: usize = 5;
/// The most terms in a reason, or between quotation marks.
const LONGEST_ASIDE: usize = 60;

/// The terms of a line, each with what its neighbours leave of its meanings.
pub fn settle(author: &Author, line: &str, terms: Vec<PostTerm>) -> Vec<PostTerm> {
    let mut terms = without_quotation_marks(terms);
    let mut settled: Vec<PostTerm> = vec![];
    let mut is_assigning = false;
    let mut is_in_brackets = false;
    let mut start = 0;
    while start < terms.len() {
        let rest = &terms[start..];
        let joined = id_range(author, rest)
            .or_else(|| line_number(rest).filter(|_| start == 0))
            .or_else(|| next_item(rest).filter(|_| !is_in_brackets))
            .or_else(|| ratio(line, settled.last(), rest))
            .or_else(|| turn_number(author, rest))
            .or_else(|| after_struck_text(rest))
            .or_else(|| reason(rest))
            .or_else(|| new_name(author, line, &settled, rest, is_assigning));
        let (meaning, length) = joined.unzip();
        let span = rest[0].span.start..rest[length.unwrap_or(1) - 1].span.end;
        let meaning = meaning.or_else(|| mark(settled.last(), &rest[0], rest.get(1)));
        let is_garbled = is_garbled_number(settled.last(), &rest[0], line);

        let next = rest[1..].iter().find(|term| !term.is(WordRole::The));
        let leads_nowhere = !next.is_some_and(|next| {
            next.is_place() || next.is_nation() || next.is_force() || next.is_order()
        });

        let mut term = PostTerm {
            senses: std::mem::take(&mut terms[start].senses),
            typed: line[span.clone()].into(),
            span,
        };
        match meaning {
            Some(meaning) => term.settle(meaning),
            None if is_garbled => term.senses.clear(),
            // Here a 2 is not "to".
            None if leads_nowhere && term.number().is_some() => term
                .senses
                .retain(|sense| !matches!(sense.meaning, Meaning::Grammar(_))),
            None => {}
        }
        if let Some(word) = term.order_word() {
            is_assigning = word.orders == [SharedOrder::Assign.name()];
        }
        is_in_brackets = term.typed == "(" || is_in_brackets && term.typed != ")";
        settled.push(term);
        start += length.unwrap_or(1);
    }
    apply_short_correction(&mut settled);
    settled
}

/// Puts the 3 of "make that 3" in place of the only number in the order before it, and likewise a place or a nation.
fn apply_short_correction(terms: &mut [PostTerm]) -> Option<()> {
    let marker = terms.iter().rposition(|term| {
        term.is(WordRole::Correction) && term.typed != "instead" || term.typed == "sorry"
    })?;
    let mut said = (marker + 1..terms.len()).filter(|&at| !terms[at].is_idle());
    let new = said.next().filter(|_| said.next().is_none())?;
    let end = terms[..marker].iter().rposition(|term| !term.is_idle())? + 1;
    let start = terms[..end]
        .iter()
        .rposition(|term| term.is(WordRole::Stop))
        .map_or(0, |stop| stop + 1);
    let kinds: [fn(&PostTerm) -> bool; 3] = [
        |term| term.number().is_some(),
        PostTerm::is_place,
        PostTerm::is_nation,
    ];
    let is_alike = kinds.into_iter().find(|is_kind| is_kind(&terms[new]))?;
    let mut olds = (start..end).filter(|&at| is_alike(&terms[at]));
    let old = olds
        .next()
        .filter(|_| olds.next().is_none() && !terms[start..end].iter().any(PostTerm::is_break))?;
    terms[old].senses = terms[new].senses.clone();
    terms[end..]
        .iter_mut()
        .for_each(|term| term.settle(Meaning::Grammar(WordRole::Filler)));
    Some(())
}

/// The `2)` of a list that runs on in one line ends the item before it.
fn next_item(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let [number, bracket, _, ..] = terms else {
        return None;
    };
    (number.number().is_some() && !number.is_name() && bracket.typed == ")")
        .then_some((Meaning::Grammar(WordRole::Stop), 2))
}

/// The `3 to 2` or `3:2` after an option that takes text.
fn ratio(line: &str, before: Option<&PostTerm>, terms: &[PostTerm]) -> Option<(Meaning, usize)> {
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

/// Quotation marks around a name mean nothing. Around more, they make it somebody's speech, which is one sentence.
fn without_quotation_marks(mut terms: Vec<PostTerm>) -> Vec<PostTerm> {
    let is_mark = |term: &PostTerm| {
        term.is_unknown()
            && term
                .typed
                .starts_with(['"', '“', '”', '„', '\'', '‘', '’', '«'])
    };
    let mut start = 0;
    while let Some(open) = terms[start..].iter().position(is_mark).map(|at| start + at) {
        let is_possessive = open > 0
            && terms[open - 1].span.end == terms[open].span.start
            && !terms[open - 1].is_idle();
        let mut ahead = terms[open + 1..].iter().take(LONGEST_ASIDE);
        let close = ahead
            .position(is_mark)
            .map(|at| open + 1 + at)
            .filter(|_| !is_possessive);
        let end = close.unwrap_or(if is_possessive { open } else { terms.len() - 1 });
        let is_speech = terms[open..=end]
            .iter()
            .any(|term| term.is_order() || term.is(WordRole::To));
        for term in terms[open..=end]
            .iter_mut()
            .filter(|term| is_speech && term.is(WordRole::Stop))
        {
            term.settle(Meaning::Grammar(WordRole::Comma));
        }
        let role = if is_speech {
            WordRole::Hedge
        } else {
            WordRole::Filler
        };
        for at in [open].into_iter().chain(close) {
            terms[at].settle(Meaning::Grammar(role));
        }
        start = end + 1;
    }
    terms
}

/// `D7-D9` or `D7-9`.
fn id_range(author: &Author, terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let [first, dash, last, ..] = terms else {
        return None;
    };
    if !first.is_force() || !["-", "–", "through", "thru"].contains(&dash.typed.as_str()) {
        return None;
    }
    let digits = |c: char| c.is_ascii_digit();
    let prefix = first.typed.trim_end_matches(digits);
    let last_prefix = last.typed.trim_end_matches(digits);
    let is_joined = first.span.end == dash.span.start && dash.span.end == last.span.start;
    if !(last_prefix.eq_ignore_ascii_case(prefix) || last_prefix.is_empty() && is_joined) {
        return None;
    }
    let from: u32 = first.typed[prefix.len()..].parse().ok()?;
    let to: u32 = last.typed[last_prefix.len()..].parse().ok()?;
    if to <= from || to - from > LONGEST_RANGE {
        return None;
    }
    let game = author.game;
    let row = |number: u32| game.unit_with_id(author.nation, &format!("{prefix}{number}"));
    let rows: Vec<UnitId> = (from..=to)
        .filter_map(row)
        .filter(|&row| game.is_living(row))
        .collect();
    // Without both its ends, the range may be a slip for another.
    row(to).filter(|_| !rows.is_empty())?;
    let force = Force {
        cell: cell_for(game, &rows),
        rows,
        army: None,
        leader: None,
    };
    Some((Meaning::Force(Rc::new(force)), 3))
}

/// The `1 -` of `1 - Move Flanders`. Before a unit type it may be a count.
fn line_number(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let bar = usize::from(terms[0].typed == "|");
    let [number, dash, rest @ ..] = &terms[bar..] else {
        return None;
    };
    let next = rest.iter().find(|term| !term.is_idle())?;
    let is_label = number.number().is_some()
        && !number.is_name()
        && (dash.is(WordRole::Link) && (next.is_force() || next.is_place())
            || dash.is_idle() && (next.is_order() || next.is(WordRole::Helper)));
    is_label.then_some((Meaning::Grammar(WordRole::Filler), bar + 2))
}

/// `Turn 8` is now, or it is not.
fn turn_number(author: &Author, terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let word = terms[0].typed.to_lowercase();
    if !["turn", "round", "t"].contains(&word.as_str()) {
        return None;
    }
    let at = 1 + usize::from(terms.get(1)?.is_idle());
    let is_now = terms.get(at)?.number()? == author.game.turn().into();
    let role = if is_now {
        WordRole::Now
    } else {
        WordRole::Hedge
    };
    Some((Meaning::Grammar(role), at + 1))
}

/// A "never mind" after struck-out text takes back only that.
fn after_struck_text(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    if !terms[0].typed.starts_with(STRUCK) {
        return None;
    }
    let is_about_it = |term: &&PostTerm| {
        let is_never_mind =
            ["nvm", "never mind", "nevermind", "jk", "nah"].contains(&&*term.typed.to_lowercase());
        is_never_mind || term.is(WordRole::Correction)
    };
    let length = 1 + terms[1..].iter().take_while(is_about_it).count();
    Some((Meaning::Grammar(WordRole::Filler), length))
}

/// Whether a term is an unknown word that is no name.
fn is_everyday(term: &PostTerm) -> bool {
    term.is_unknown() && term.typed.starts_with(char::is_lowercase)
}

/// Why an order is given changes nothing, unless more orders or doubts may hide in it.
fn reason(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    // "To distract them" is a reason, and "to ghent" is a place that nobody knows.
    let is_purpose = match terms {
        [to, verb, next, ..] => {
            to.typed == "to" && is_everyday(verb) && !next.is_break() && !next.is(WordRole::Stop)
        }
        _ => false,
    };
    // So is "for the ships", and "for the Hessians" may be an army.

    let is_cause = match terms {
        [word, the, noun, ..] => word.typed == "for" && the.is(WordRole::The) && is_everyday(noun),
        _ => false,
    };
    if !terms[0].is(WordRole::Reason) && !is_purpose && !is_cause {
        return None;
    }
    let ends = |term: &PostTerm| {
        term.is_any(&[
            WordRole::Stop,
            WordRole::Question,
            WordRole::Comma,
            WordRole::And,
        ])
    };
    let length = terms
        .iter()
        .take(LONGEST_ASIDE)
        .take_while(|term| !ends(term))
        .count()
        .max(1);
    let reason = &terms[1..length];
    let matters = |term: &PostTerm| {
        term.is_order() || term.is_force() || term.is_type() || term.number().is_some()
    };
    let is_last = terms
        .get(length)
        .is_none_or(|term| term.is_any(&[WordRole::Stop, WordRole::Comma]));
    let is_harmless = !reason.iter().any(matters)
        && !has(reason, WARNINGS)
        && !has(
            reason,
            &[
                WordRole::Gm,
                WordRole::To,
                WordRole::Every,
                WordRole::Correction,
                WordRole::Army,
            ],
        );
    (is_last && is_harmless).then_some((Meaning::Grammar(WordRole::Filler), length))
}

/// A name that the player makes up: `call them the Hessians`, `army: Guards`, `Assign A1 to Home Army`.
fn new_name(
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
        .filter(|term| !term.is_any(&[WordRole::The, WordRole::Filler, WordRole::Link]));
    let lead = leads.next()?;
    let lead = leads
        .next()
        .filter(|naming| lead.is(WordRole::Comma) && naming.is(WordRole::Naming))
        .unwrap_or(lead);

    let is_announced = lead.is(WordRole::Naming) || lead.meanings().any(takes_text);
    let is_site = !author.game.has_map() && lead.is(WordRole::At);
    let is_expected = is_announced || is_site || is_assigning && lead.is(WordRole::To);
    if !is_expected
        || terms[0].is_any(&[
            WordRole::The,
            WordRole::Link,
            WordRole::Article,
            WordRole::Naming,
        ])
        || is_mark(&terms[0])
    {
        return None;
    }
    let ends = |term: &PostTerm| {
        use WordRole::*;
        is_mark(term) && term.typed != "-"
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
        term.typed.starts_with(|c: char| !c.is_lowercase())
            || term.is_any(&[WordRole::Of, WordRole::The])
    };
    let is_old_name = words.iter().any(PostTerm::is_force)
        && words.iter().all(|term| !term.is_unknown())
        && !lead.is(WordRole::Naming);
    let is_name = words.iter().all(is_in_capitals) || is_announced && length == 1;
    let is_other_thing =
        !is_announced && words.iter().all(|term| term.is_place() || term.is_nation());
    if is_old_name || !is_name || is_other_thing || has(words, WARNINGS) {
        return None;
    }
    let name = Text::from(&line[words[0].span.start..words[length - 1].span.end]);
    Some((Meaning::NewName(name), length))
}

fn is_mark(term: &PostTerm) -> bool {
    tokens(&term.typed).iter().all(|token| token.is_mark())
}

/// What a mark means here, if that is not what it means elsewhere.
fn mark(before: Option<&PostTerm>, term: &PostTerm, after: Option<&PostTerm>) -> Option<Meaning> {
    // "Flanders army: march" gives no option.
    if term.typed.eq_ignore_ascii_case("army:")
        && !before.is_some_and(|before| {
            before.is_break() || before.is_place() && !before.is_force() || before.is_type()
        })
    {
        return Some(Meaning::Grammar(WordRole::Link));
    }
    // At the start of a line it is a bullet, unless it is the sign of a sum.
    if term.typed == "💰" && before.is_none() && after?.number().is_none() {
        return Some(Meaning::Grammar(WordRole::Filler));
    }
    let (before, after) = (before?, after?);
    let role = match term.typed.as_str() {
        // "Narva/Pskov" may be either.
        "/" if before.span.end + 1 == after.span.start => WordRole::Hedge,
        "+" if before.is(WordRole::Link) => WordRole::Filler,
        // "Inf. Bde. at Paris" is one sentence.
        "." if before.is_type() && before.typed.len() <= 4 => {
            let goes_on = after.is_type()
                || after.is_any(&[
                    WordRole::At,
                    WordRole::Comma,
                    WordRole::Times,
                    WordRole::For,
                ]);
            goes_on.then_some(WordRole::Filler)?
        }

        _ => return None,
    };
    Some(Meaning::Grammar(role))
}

/// Whether a number is part of an ID that nobody has, as in `A99`, or has a minus sign that no option explains.
fn is_garbled_number(before: Option<&PostTerm>, term: &PostTerm, line: &str) -> bool {
    let Some(before) = before.filter(|before| before.span.end == term.span.start) else {
        return false;
    };
    let follows_letter = before.typed.ends_with(char::is_alphabetic) && !before.is(WordRole::Times);
    let is_minus = before.typed == "-"
        && line[..before.span.start]
            .chars()
            .next_back()
            .is_none_or(|c| " (:".contains(c));
    term.number().is_some() && (follows_letter || is_minus)
}
