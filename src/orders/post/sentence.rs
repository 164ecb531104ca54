//! Reads one sentence, which may hold several orders between its commas and its "and"s.

use std::ops::Range;

use super::author::Author;
use super::choice::{self, Surroundings};
use super::meaning::{HOLD, OrderWord, PostTerm, UNKNOWN, WARNINGS, WordRole, find, has};
use super::reading::Reading;
use super::remarks::is_one_of;
use crate::schema::{OrderKind, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

/// The most terms in one order.
const LONGEST_ORDER: usize = 150;
/// The most places in one order: where from, by way of where, and where to.
const MOST_PLACES: usize = 3;
/// How often a term may be looked at, on average, so that no sentence takes long.
const WORK_PER_TERM: usize = 30;
const LEAST_WORK: usize = 3_000;
const PERSONS: &[&str] = &["i", "im", "we", "he", "she", "they"];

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
            earlier: parts.last().map_or(earlier, |part| part.readings.last()),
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
    spread_doubts(terms, &mut parts);
    (parts, reader.used_heading)
}

/// The stretches between breaks that say anything.
fn pieces(terms: &[PostTerm]) -> Vec<Range<usize>> {
    let mut pieces = vec![];
    let mut start = 0;
    // Chat may have no comma between its orders: "flanders to lille rhine to metz".
    let runs_on = |term: &PostTerm, next: &PostTerm| {
        term.is_place()
            && (next.is_force() || next.is_order() || next.is(WordRole::Negation))
            && !next.is_guess()
    };
    for piece in
        terms.chunk_by(|term, next| !term.is_break() && !next.is_break() && !runs_on(term, next))
    {
        if !piece
            .iter()
            .all(|term| term.is_idle() || term.is(WordRole::Gm) && piece.len() == 1)
        {
            pieces.push(start..start + piece.len());
        }
        start += piece.len();
    }
    pieces
}

impl SentenceReader<'_> {
    /// The longest run of pieces from `first` that is certain, or else the likeliest. Gives its last.
    fn next_order(&mut self, first: usize, around: Surroundings) -> (usize, Vec<Reading>) {
        let mut likely = (first, vec![]);
        for last in (first..=self.furthest(first)).rev() {
            let run = &self.terms[self.pieces[first].start..self.pieces[last].end];
            let Some(readings) = self.read_run(run, around) else {
                continue;
            };
            if readings.iter().all(Reading::is_certain) {
                return (last, readings);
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

    /// Reads some terms after their heading, or else by themselves.
    fn read_run(&mut self, run: &[PostTerm], around: Surroundings) -> Option<Vec<Reading>> {
        let headed: Vec<&PostTerm> = self.heading.iter().chain(run).collect();
        let alone = &headed[self.heading.len()..];
        self.work_left = self
            .work_left
            .checked_sub(choice::work(&headed))
            .filter(|_| run.len() <= LONGEST_ORDER)?;
        let under_heading = match self.heading {
            [] => None,
            _ => choice::best_reading(self.author, &headed, around),
        };
        // People put all their orders under "Moves".
        let is_general = |term: &PostTerm| {
            term.is_idle()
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
            likely => choice::best_reading(self.author, alone, around).or(likely),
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
        let is_lopsided =
            !has_own_word && before.order == after.order && shape(before) != shape(after);
        let shares_standing = before.is_standing != after.is_standing
            && (!has_own_word || starts_with(terms, WordRole::Every));
        if is_lopsided || shares_standing {
            for reading in parts[index - 1..=index]
                .iter_mut()
                .flat_map(|part| &mut part.readings)
            {
                reading.doubt("what is said of one of its orders may be meant for another too");
            }
        }
    }
}

fn starts_with(terms: &[PostTerm], role: WordRole) -> bool {
    let first = terms.iter().find(|term| !term.is_idle());
    first.is_some_and(|term| term.is(role))
}

/// A part that is not certain puts the others in doubt, unless it is plainly a matter of its own.
fn spread_doubts(terms: &[PostTerm], parts: &mut [SentencePart]) {
    // Whatever excuse comes with "nothing this turn", it is a pass.
    let is_pass = parts
        .iter()
        .flat_map(|part| &part.readings)
        .all(|it| it.order == SharedOrder::Pass.name());
    let mut doubts_earlier: Option<(usize, String)> = None;
    let mut doubts_later: Option<(usize, String)> = None;
    for (index, part) in parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !part.is_certain())
    {
        let own = &terms[part.terms.clone()];

        let is_set_apart = |at: usize| {
            terms
                .get(at)
                .is_none_or(|term| term.is(WordRole::Comma) || term.is(WordRole::Stop))
        };
        // After an order, "they're useless" is about somebody, and "purely a decoy" may be about the order.
        let is_aside = is_remark(own)
            && (index == 0 || own.iter().any(|term| is_one_of(term, PERSONS)))
            && is_set_apart(part.terms.end)
            && is_set_apart(part.terms.start.wrapping_sub(1));
        let signs_off = index + 1 == parts.len() && is_courtesy(own);
        if is_chatter(own) && (is_aside || is_pass) || is_contrast(own) || signs_off {
            continue;
        }
        let next = parts
            .get(index + 1)
            .map(|next| &terms[part.terms.end..next.terms.end]);
        let why = part.why(terms);
        // An order that only lacks something is a matter of its own.
        let is_own_order = !part.readings.is_empty()
            && !has(own, WARNINGS)
            && !has(
                own,
                &[
                    WordRole::It,
                    WordRole::Question,
                    WordRole::Past,
                    WordRole::Gm,
                ],
            )
            && own.iter().filter(|term| term.is_name()).count() > 1;
        let is_understood = next
            .is_some_and(|next| next.iter().any(|term| term.is_order() || term.is_force()))
            && !own
                .iter()
                .any(|term| term.is_unknown() || term.is_nation() || term.is(WordRole::Helper));
        if !is_own_order && touches_earlier(own) {
            doubts_earlier = Some((index, why.clone()));
        }
        if doubts_later.is_none()
            && !(is_own_order && is_understood)
            && next.is_some_and(|next| touches_later(own, next))
        {
            doubts_later = Some((index, why));
        }
    }
    // A correction in mid-sentence may be of anything before it.
    let said = terms.iter().skip_while(|term| term.is_idle());
    let mut corrected = said
        .skip_while(|term| !term.is(WordRole::Correction))
        .peekable();
    let is_corrected = corrected.peek().is_some()
        && (parts
            .iter()
            .filter(|part| !is_contrast(&terms[part.terms.clone()]))
            .count()
            > 1
            || corrected.any(|term| !term.is_idle()));
    for (index, part) in parts.iter_mut().enumerate() {
        let earlier = doubts_earlier.as_ref().filter(|(at, _)| index < *at);
        let later = doubts_later.as_ref().filter(|(at, _)| index > *at);
        let why = later.or(earlier).map(|(_, why)| why.as_str());
        if let Some(why) = why.or(is_corrected.then_some("it corrects itself")) {
            part.readings
                .iter_mut()
                .for_each(|reading| reading.doubt(why));
        }
    }
}

/// Whether some terms have nothing of the game's in them, and no "if" or "not".
fn is_chatter(terms: &[PostTerm]) -> bool {
    !terms.iter().any(|term| term.is_name() || term.is_order())
        && !has(terms, WARNINGS)
        && !has(terms, &[WordRole::Question])
}

/// Whether some terms are only polite, so that their "it" or "if" is about no order: "good luck with it".
pub fn is_courtesy(terms: &[PostTerm]) -> bool {
    starts_with(terms, WordRole::Courtesy)
        && is_chatter(terms)
        && !has(terms, &[WordRole::Correction, WordRole::Every])
        && terms.iter().all(|term| term.number().is_none())
}

/// Whether some chatter is a remark of its own, such as "they're useless", and no detail of an order or a name.
fn is_remark(terms: &[PostTerm]) -> bool {
    let said: Vec<&PostTerm> = terms.iter().filter(|term| !term.is_idle()).collect();
    let is_plain = |term: &&PostTerm| {
        term.is_unknown()
            || term.is_any(&[
                WordRole::Helper,
                WordRole::It,
                WordRole::At,
                WordRole::With,
                WordRole::Of,
                WordRole::For,
            ])
    };
    let opens_plainly = said
        .first()
        .is_some_and(|first| first.is_unknown() || first.is_any(&[WordRole::Helper, WordRole::It]));
    let names_somebody = said.iter().any(|term| {
        term.typed.starts_with(char::is_uppercase) && term.span.start > terms[0].span.start
    });
    said.len() > 1 && opens_plainly && said.iter().all(is_plain) && !names_somebody
}

/// Whether some terms only say which place is not meant: "not Munich".
pub fn is_contrast(terms: &[PostTerm]) -> bool {
    let mut said = terms
        .iter()
        .filter(|term| !term.is_idle() && !term.is(WordRole::To));
    said.next().is_some_and(|first| {
        ["not", "instead of", "rather than"].contains(&&*first.typed.to_lowercase())
    }) && said.next().is_some_and(PostTerm::is_place)
        && said.next().is_none()
}

/// Whether a part that is not certain may bear on those before it.
fn touches_earlier(part: &[PostTerm]) -> bool {
    let Some(word) = part.iter().position(PostTerm::is_order) else {
        return true;
    };
    let is_about_something = part.iter().any(PostTerm::is_name) || is_forbidding(part);
    let reaches_back = [
        WordRole::Condition,
        WordRole::Limit,
        WordRole::Withdrawal,
        WordRole::Draft,
        WordRole::Question,
        WordRole::It,
        WordRole::Gm,
    ];
    !is_about_something || has(part, &reaches_back) || has(&part[word..], WARNINGS)
}

/// Whether a part that is not certain may bear on the `next`, which has the break between them in front.
fn touches_later(part: &[PostTerm], next: &[PostTerm]) -> bool {
    if is_forbidding(part) {
        // "Don't attack and retreat" may forbid both.
        return next[0].is(WordRole::And) || !next.iter().any(PostTerm::is_order);
    }
    let first = part.iter().find(|term| !term.is_idle());
    let starts_as_an_order = first.is_some_and(|term| term.is_order() || term.is_force());
    let is_an_order = part
        .iter()
        .any(|term| term.is_order() || term.is(WordRole::To));
    !starts_as_an_order || !is_an_order || has(part, WARNINGS) || has(part, &[WordRole::Past])
}

/// Whether some terms do nothing but forbid one order: "we do not attack yet".
pub fn is_forbidding(terms: &[PostTerm]) -> bool {
    let said: Vec<&PostTerm> = terms
        .iter()
        .filter(|term| !term.is_idle() && !term.is(WordRole::Helper))
        .collect();
    let Some(at) = said.iter().position(|term| term.is(WordRole::Negation)) else {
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
        && before.iter().all(|term| term.is_force())
        && !rest
            .iter()
            .any(|term| term.is_order() || term.is_any(WARNINGS) || term.is(WordRole::Question))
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
            _ if has(own, &[WordRole::Question]) => "it is a question".into(),
            _ if is_courtesy(own) => "it may be meant for the GM".into(),
            Some(word) if word.is(WordRole::Condition) => {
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
