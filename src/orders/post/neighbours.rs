//! Settles the terms whose meaning hangs on those beside them.

use std::rc::Rc;

use super::author::Author;
use super::meaning::{Force, Meaning, PostTerm, WordRole::*};
use super::new_names::{new_name, ratio};
use super::reasons::{other_choice, reason};
use super::rewording;
use super::settled_words::{mark, other_meaning, word};
use super::token::STRUCK;
use super::trimmings::drop_trimmings;
use super::vocabulary::cell_for;
use crate::game::UnitId;
use crate::schema::OrderKind;
use crate::turn::shared_orders::SharedOrder;

/// The most IDs that a range such as `D7-D9` stands for.
const LONGEST_RANGE: u32 = 200;
/// The most terms between quotation marks.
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
            .or_else(|| next_item(settled.last(), rest).filter(|_| !is_in_brackets))
            .or_else(|| ratio(line, settled.last(), rest))
            .or_else(|| turn_number(author, rest))
            .or_else(|| number_sign(rest))
            .or_else(|| rest_of_army(rest))
            .or_else(|| after_struck_text(rest))
            .or_else(|| reason(rest))
            .or_else(|| other_choice(rest))
            .or_else(|| new_name(author, line, &settled, rest, is_assigning));
        let (meaning, length) = joined.unzip();
        let span = rest[0].span.start..rest[length.unwrap_or(1) - 1].span.end;
        let meaning = meaning.or_else(|| mark(settled.last(), &rest[0], rest.get(1)));
        let meaning = meaning.or_else(|| word(settled.last(), rest));
        let other_meaning = other_meaning(rest);
        let is_garbled = is_garbled_number(settled.last(), &rest[0], line);

        let next = rest[1..].iter().find(|term| !term.is(The));
        let leads_nowhere = !next.is_some_and(|next| {
            next.is_place() || next.is_nation() || next.is_force() || next.is_order()
        });

        let mut term = PostTerm {
            senses: std::mem::take(&mut terms[start].senses),
            typed: line[span.clone()].into(),
            span,
            tone: terms[start].tone.filter(|_| length.is_none()),
        };
        term.senses.extend(other_meaning.map(Meaning::sure));
        match meaning {
            Some(meaning) => term.settle(meaning),
            // What is in brackets is one sentence with what is before it.
            None if is_in_brackets
                && term.typed == "."
                && terms.get(start + 1).is_some_and(|next| next.typed != ")") =>
            {
                term.settle(Meaning::Grammar(Comma))
            }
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
    drop_trimmings(author, &mut settled);
    rewording::reword(&mut settled);
    settled
}

/// The `2)` of a list that runs on in one line ends the item before it.
fn next_item(before: Option<&PostTerm>, terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let [number, mark, next, ..] = terms else {
        return None;
    };
    let is_label = mark.typed == ")"
        || mark.typed == "."
            && before?.is(Stop)
            && next.typed.starts_with(char::is_uppercase)
            && !next.is_idle();
    (number.number().is_some() && !number.is_name() && is_label)
        .then_some((Meaning::Grammar(Stop), 2))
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
            .any(|term| term.is_order() && !term.is_guess() || term.is(To));
        for term in terms[open..=end]
            .iter_mut()
            .filter(|term| is_speech && term.is(Stop))
        {
            term.settle(Meaning::Grammar(Comma));
        }
        let role = if is_speech { Hedge } else { Filler };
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
        && (dash.is(Link)
            && (next.is_force() || next.is_place() || next.is(All) || next.number().is_some())
            || dash.is_idle() && (next.is_order() || next.is_any(&[Helper, Request])));
    is_label.then_some((Meaning::Grammar(Filler), bar + 2))
}

/// The `no.` of `no. 2` neither denies nor ends a sentence.
fn number_sign(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let [no, stop, number, ..] = terms else {
        return None;
    };
    let is_sign =
        no.typed.eq_ignore_ascii_case("no") && stop.typed == "." && number.number().is_some();
    is_sign.then_some((Meaning::Grammar(Hedge), 2))
}

/// "The rest of Flanders" is not Flanders.
fn rest_of_army(terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let says_rest = terms[0].is(Rest) || terms[0].typed.eq_ignore_ascii_case("rest");
    terms.get(1).filter(|of| says_rest && of.is(Of))?;
    let army = 2 + usize::from(terms.get(2)?.is(The));
    let has_word = terms.get(army + 1).is_some_and(|it| it.is(Army));
    let length = army + 1 + usize::from(has_word);
    terms
        .get(army)?
        .is_army()
        .then_some((Meaning::Grammar(Rest), length))
}

/// `Turn 8` is now, or it is not.
fn turn_number(author: &Author, terms: &[PostTerm]) -> Option<(Meaning, usize)> {
    let word = terms[0].typed.to_lowercase();
    if !["turn", "round", "t"].contains(&word.as_str()) {
        return None;
    }
    let at = 1 + usize::from(terms.get(1)?.is_idle());
    let is_now = terms.get(at)?.number()? == author.game.turn().into();
    let role = if is_now { Now } else { Later };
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
        is_never_mind || term.is(Correction)
    };
    let length = 1 + terms[1..].iter().take_while(is_about_it).count();
    Some((Meaning::Grammar(Filler), length))
}

/// Whether a number is part of an ID that nobody has, as in `A99`, or has a minus sign that no option explains.
fn is_garbled_number(before: Option<&PostTerm>, term: &PostTerm, line: &str) -> bool {
    let Some(before) = before.filter(|before| before.span.end == term.span.start) else {
        return false;
    };
    let follows_letter = before.typed.ends_with(char::is_alphabetic) && !before.is(Times);
    let is_minus = before.typed == "-"
        && !before.is(Cost)
        && line[..before.span.start]
            .chars()
            .next_back()
            .is_none_or(|c| " (:".contains(c));
    term.number().is_some() && (follows_letter || is_minus)
}
