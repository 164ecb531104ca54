//! Reads one sentence, which may hold several orders between its commas and its "and"s.

use std::ops::Range;

use super::author::Author;
use super::choice::{self, Surroundings};
use super::comments::opens_comment;
use super::meaning::{
    DEFEND, OrderWord, PostTerm, UNKNOWN, WARNINGS, WordRole::*, find, has, starts_with,
};
use super::reading::Reading;
use super::side_remarks::{is_forbidding, spread_doubts};
use super::small_talk::{is_one_of, is_small_talk, starts_with_word};
use crate::schema::{OrderKind, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

/// The most terms in one order.
const LONGEST_ORDER: usize = 150;
/// The most places in one order: where from, by way of where, and where to.
const MOST_PLACES: usize = 3;
/// How often a term may be looked at, on average, so that no sentence takes long.
const WORK_PER_TERM: usize = 30;
const LEAST_WORK: usize = 3_000;
const SHARED_WORDS: &str = "what is said of one of its orders may be meant for another too";

/// The terms of a sentence that make one order, or one stretch that makes none.
pub struct SentencePart {
    pub terms: Range<usize>,
    pub readings: Vec<Reading>,
}

/// Cuts a sentence into its parts.
struct SentenceReader<'a> {
    author: &'a Author<'a>,
    terms: &'a [PostTerm],
    heading: &'a [PostTerm],
    /// The stretches between its commas and its "and"s.
    pieces: Vec<Range<usize>>,
    work_left: usize,
    used_heading: bool,
}

/// The parts of a sentence, and whether any needed the `heading` that it stands under. `earlier` is the order
/// before it in its line.
pub fn read(
    author: &Author,
    terms: &[PostTerm],
    heading: &[PostTerm],
    earlier: Option<&Reading>,
) -> (Vec<SentencePart>, bool) {
    let mut reader = SentenceReader {
        author,
        terms,
        heading,
        pieces: pieces(terms),
        work_left: LEAST_WORK + WORK_PER_TERM * terms.len(),
        used_heading: false,
    };
    let mut parts: Vec<SentencePart> = vec![];
    let mut earlier_word: Option<&OrderWord> = None;
    let mut first = 0;
    while first < reader.pieces.len() {
        let around = Surroundings {
            earlier: reader.order_before(&parts, earlier),
            earlier_word,
        };
        let (last, readings) = reader.next_order(first, around);
        let span = reader.pieces[first].start..reader.pieces[last].end;
        let word = terms[span.clone()]
            .iter()
            .rev()
            .find_map(PostTerm::order_word);
        earlier_word = word.or(earlier_word);
        parts.push(SentencePart {
            terms: span,
            readings,
        });
        first = last + 1;
    }
    doubt_lopsided_lists(terms, &mut parts);
    doubt_swept_up(terms, &mut parts);
    spread_doubts(terms, &mut parts);
    (parts, reader.used_heading)
}

/// The stretches between breaks that say anything.
fn pieces(terms: &[PostTerm]) -> Vec<Range<usize>> {
    let mut pieces = vec![];
    let mut start = 0;
    // Chat may have no comma between its orders: "flanders to lille rhine to metz".
    let runs_on = |term: &PostTerm, next: &PostTerm| {
        let opens_order =
            next.number().is_some() || next.is_force() || next.is_order() || next.is(Negation);
        // "Spain said yes" is one remark.
        let is_its_verb = term.is_nation()
            && starts_with_word(
                next,
                &[
                    "said", "says", "is", "gave", "invited", "got", "took", "gets",
                ],
            );
        let joins_army = next.is(For) && next.typed.len() > "for".len();
        term.is_place() && (opens_order && !next.is_guess() || joins_army)
            || opens_comment(next) && (term.is_name() || term.number().is_some()) && !is_its_verb
    };
    for piece in
        terms.chunk_by(|term, next| !term.is_break() && !next.is_break() && !runs_on(term, next))
    {
        if !piece
            .iter()
            .all(|term| term.is_idle() || term.is(Gm) && piece.len() == 1)
        {
            pieces.push(start..start + piece.len());
        }
        start += piece.len();
    }
    pieces
}

impl SentenceReader<'_> {
    /// The order that "it" or "there" points to after some parts. A remark between them is passed over.
    fn order_before<'r>(
        &self,
        parts: &'r [SentencePart],
        earlier: Option<&'r Reading>,
    ) -> Option<&'r Reading> {
        match parts {
            [] => earlier,
            [.., order, remark]
                if remark.readings.is_empty()
                    && !self.terms[remark.terms.clone()]
                        .iter()
                        .any(PostTerm::is_name) =>
            {
                order.readings.last()
            }
            [.., last] => last.readings.last(),
        }
    }

    /// The longest run of pieces from `first` that is certain, or else the likeliest. Gives its last.
    fn next_order(&mut self, first: usize, around: Surroundings) -> (usize, Vec<Reading>) {
        let mut likely = (first, vec![]);
        let opening = &self.terms[self.pieces[first].clone()];
        let opens_with_chatter = opening[0].is(Reason)
            || opening
                .iter()
                .any(|term| term.is_unknown() || term.is_any(&[Past, Nothing]))
                && !opening
                    .iter()
                    .any(|term| term.is_name() || term.is_order() && term.tone.is_none());
        for last in (first..=self.furthest(first)).rev() {
            let run = &self.terms[self.pieces[first].start..self.pieces[last].end];
            let Some(readings) = self
                .read_for_each(run, around)
                .or_else(|| self.read_run(run.iter().collect(), around))
            else {
                continue;
            };
            if readings.iter().all(Reading::is_certain) {
                return (last, readings);
            }
            // Chatter or a "don't attack" before an order is a part of its own.
            let concludes = run.iter().any(|term| is_one_of(term, &["so", "plus"]));
            if last > first && (opens_with_chatter || is_forbidding(opening) || concludes) {
                continue;
            }
            if likely.1.is_empty() || choice::doubts(&readings) < choice::doubts(&likely.1) {
                likely = (last, readings);
            }
        }
        likely
    }

    /// The last piece that could be in one order with `first`.
    fn furthest(&self, first: usize) -> usize {
        let start = self.pieces[first].start;
        let mut places = 0;
        let mut fitting = (first..self.pieces.len()).take_while(|&index| {
            let piece = self.pieces[index].clone();
            places += self.terms[piece.clone()]
                .iter()
                .filter(|term| term.is_place())
                .count();
            places <= MOST_PLACES && piece.end - start <= LONGEST_ORDER
        });
        fitting.by_ref().last().unwrap_or(first)
    }

    /// Reads "a fort at Lille and Metz" or "pay Spain and Savoy 5 each" once for each name, if each reading is certain.
    fn read_for_each(&mut self, run: &[PostTerm], around: Surroundings) -> Option<Vec<Reading>> {
        let is_recruit = run.iter().any(PostTerm::is_type);
        let last_word = run.iter().rfind(|term| !term.is_idle());
        let is_defence =
            last_word.is_some_and(|term| term.means(DEFEND)) && !run.iter().any(PostTerm::is_force);
        let is_member = |term: &PostTerm| {
            if is_recruit || is_defence {
                term.is_place()
            } else {
                term.is_nation()
            }
        };
        let list = run.iter().position(is_member)?..run.iter().rposition(is_member)? + 1;
        let members = &run[list.clone()];
        let is_joint = |term: &PostTerm| term.is_break() || term.is(At);
        let has_each = has(run, &[Each]);
        if !has(members, &[And])
            || !members.iter().all(|term| is_member(term) || is_joint(term))
            || run.iter().filter_map(PostTerm::number).count() > 1
        {
            return None;
        }
        let mut found = vec![];
        for member in members.iter().filter(|term| is_member(term)) {
            let terms = run[..list.start]
                .iter()
                .chain([member])
                .chain(&run[list.end..]);
            let terms = terms.filter(|term| !term.is(Each));
            found.extend(self.read_run(terms.collect(), around)?);
        }
        // "2 forts at Lille and Metz" may be two in all.
        let is_plain = |it: &Reading| {
            it.is_certain()
                && it.units.is_empty()
                && (has_each && !it.count.is_empty()
                    || is_recruit && it.count == "1"
                    || is_defence && it.count.is_empty())
        };
        found.iter().all(is_plain).then_some(found)
    }

    /// Reads some terms after their heading, or else by themselves.
    fn read_run(&mut self, run: Vec<&PostTerm>, around: Surroundings) -> Option<Vec<Reading>> {
        // A type in a heading is never one more thing to raise.
        let has_type = run.iter().any(|term| term.is_type());
        let heading = self
            .heading
            .iter()
            .filter(|term| !(has_type && term.is_type()));
        let headed: Vec<&PostTerm> = heading.chain(run.iter().copied()).collect();
        self.work_left = self
            .work_left
            .checked_sub(choice::work(&headed))
            .filter(|_| run.len() <= LONGEST_ORDER)?;
        let under_heading = match self.heading {
            [] => None,
            _ => choice::best_reading(self.author, &headed, around),
        };
        // People put all their orders under "Moves".
        let is_whole = run.iter().any(|term| term.is_army() && !term.is_place())
            && run.iter().any(|term| term.is_place());
        let is_general = |term: &PostTerm| {
            term.is_idle()
                || is_whole && term.is_place() && !term.is_nation()
                || term
                    .order_word()
                    .is_some_and(|word| word.orders == [UsualOrder::Move.name()])
        };
        match under_heading {
            Some(readings)
                if readings.iter().all(Reading::is_certain)
                    || !self.heading.iter().all(is_general) =>
            {
                self.used_heading = true;
                Some(readings)
            }
            likely => choice::best_reading(self.author, &run, around).or(likely),
        }
    }
}

/// In "attack Verona and Lombardy with 50k", what is said of one may be meant for both.
fn doubt_lopsided_lists(terms: &[PostTerm], parts: &mut [SentencePart]) {
    for index in 1..parts.len() {
        let has_own_word = terms[parts[index].terms.clone()]
            .iter()
            .any(PostTerm::is_order);
        let (Some(before), Some(after)) = (
            parts[index - 1].readings.last(),
            parts[index].readings.first(),
        ) else {
            continue;
        };
        let stands_alone =
            [UsualOrder::Move.name(), SharedOrder::Recruit.name()].contains(&after.order.as_str());
        let shape = |it: &Reading| {
            let has_units = !stands_alone && !it.units.is_empty();
            let has_options = it.options.iter().any(|option| !option.starts_with("army"));
            [
                has_units,
                !stands_alone && !it.count.is_empty(),
                has_options,
            ]
        };
        // What hires mercenaries in one place says nothing of the next type in another.
        let has_own_source = before.options.len() == 1
            && before.options[0].starts_with("source")
            && after.options.is_empty()
            && before.target != after.target;
        let is_lopsided = !has_own_word
            && before.order == after.order
            && shape(before) != shape(after)
            && !has_own_source;
        let shares_standing =
            before.is_standing != after.is_standing && (!has_own_word || starts_with(terms, Every));
        if is_lopsided || shares_standing {
            for reading in parts[index - 1..=index]
                .iter_mut()
                .flat_map(|part| &mut part.readings)
            {
                reading.doubt(SHARED_WORDS);
            }
        }
    }
}

/// A last "all for the Reserve" or "both every turn" may be meant for the orders before its own too.
fn doubt_swept_up(terms: &[PostTerm], parts: &mut [SentencePart]) -> Option<()> {
    let (last, others) = parts.split_last_mut()?;
    let order = last.readings.last()?;
    let is_single = last.readings.len() == 1 && (order.count == "1" || order.is_standing);
    let mut tail = terms[last.terms.clone()]
        .iter()
        .skip_while(|term| !term.is_name());
    let sweeps = tail.any(|term| {
        let is_plural = |word: &str| ["them", "em", "they"].contains(&word);
        term.is(All)
            || term.typed.starts_with("both")
            || is_single && term.typed.split(' ').any(is_plural)
    });
    let earlier = others.iter_mut().flat_map(|part| &mut part.readings);
    for reading in earlier.filter(|it| sweeps && it.order == order.order) {
        if reading.is_standing != order.is_standing
            || !order.options.iter().all(|it| reading.options.contains(it))
        {
            reading.doubt(SHARED_WORDS);
        }
    }
    Some(())
}

impl SentencePart {
    pub fn is_certain(&self) -> bool {
        !self.readings.is_empty() && self.readings.iter().all(Reading::is_certain)
    }

    /// Why it is not certain.
    pub fn why(&self, terms: &[PostTerm]) -> String {
        let own = &terms[self.terms.clone()];
        if let Some(doubt) = self.readings.iter().find_map(|it| it.doubts.first()) {
            return doubt.clone();
        }
        match find(own, WARNINGS) {
            _ if has(own, &[Question]) => "it is a question".into(),
            _ if starts_with(own, Courtesy) || is_small_talk(own) => {
                "it may be meant for the GM".into()
            }
            Some(word) if word.typed.starts_with(['"', '“', '‘', '\'']) => {
                "it is in quotation marks".into()
            }
            Some(word) if word.is(Condition) => {
                format!("\"{}\" makes it hang on something", word.typed)
            }
            Some(word) => format!("\"{}\" leaves open what is meant", word.typed),
            None => match own.iter().find(|term| term.is_unknown()) {
                Some(word) => format!("\"{}\" {UNKNOWN}", word.typed),
                None => "some of it makes no whole order".into(),
            },
        }
    }
}
