//! What one sentence of a post comes to: orders, a question for the GM, or nothing.

use std::ops::Range;

use super::author::Author;
use super::comments::only_lacks_amount;
use super::condition;
use super::meaning::{PostTerm, WARNINGS, WordRole::*, has};
use super::reading::{Duty, Reading};
use super::sentence::{self, SentencePart};
use super::side_remarks::{is_contrast, is_forbidding};
use super::small_talk::{EDIT_LABELS, has_word, is_one_of, is_pointer, is_small_talk};

/// Why a sentence of role-play that gives no reading is listed.
pub const STORY: &str = "it is role-play, and may hold an order";

/// A sentence, and what was made of it.
#[derive(Debug, Default)]
pub struct Statement {
    /// The place of its line in the post.
    pub line: usize,
    /// The number that its line has in a list.
    pub number: Option<i64>,
    /// Its line is an item of a list, or a heading.
    pub is_listed: bool,
    pub text: String,
    /// Where it starts in its line.
    pub start: usize,
    pub readings: Vec<Reading>,
    /// Why it is listed, where no reading says why.
    pub question: Option<String>,
    /// The terms of each of its parts that is not certain.
    pub unsure: Vec<Vec<PostTerm>>,
    /// From the first to the last of those in its line.
    pub unsure_span: Option<Range<usize>>,
    /// It says that it changes something earlier.
    pub corrects: bool,
    /// It is in a paragraph of role-play.
    pub is_story: bool,
    pub used_heading: bool,
}

/// What a sentence is read after.
#[derive(Clone, Copy)]
pub struct LineContext<'a> {
    pub line: &'a str,
    pub heading: &'a [PostTerm],
    /// The order before it, in its line or the one above.
    pub earlier: Option<&'a Reading>,
    pub is_story: bool,
}

impl Statement {
    pub fn read(author: &Author, terms: &[PostTerm], context: LineContext) -> Self {
        let span = terms[0].span.start..terms[terms.len() - 1].span.end;
        let mut statement = Self {
            start: span.start,
            text: context.line[span].to_owned(),
            corrects: has(terms, &[Correction]),
            is_story: context.is_story,
            ..Self::default()
        };
        if let Some((order, option)) = condition::split(author, context.line, terms) {
            let (mut parts, used_heading) =
                sentence::read(author, order, context.heading, context.earlier);
            if let [SentencePart { readings, .. }] = &mut parts[..]
                && let [reading] = &mut readings[..]
            {
                reading.options.push(option);
                statement.take_parts(author, order, parts, used_heading);
                return statement;
            }
        }
        let (parts, used_heading) = sentence::read(author, terms, context.heading, context.earlier);
        statement.take_parts(author, terms, parts, used_heading);
        statement
    }

    pub fn is_certain(&self) -> bool {
        self.question.is_none()
            && self.unsure.iter().all(|terms| is_contrast(terms))
            && self.readings.iter().all(Reading::is_certain)
    }

    /// Whether it is a try at an order of its own, so that its "if" or "maybe" is about that and not about the order
    /// before it: "Ally with whoever wins", "some more cavalry, whatever I can afford".
    pub fn has_own_subject(&self) -> bool {
        let Some(terms) = self.unsure.first() else {
            return false;
        };
        let Some(first) = terms.iter().find(|term| !term.is_idle()) else {
            return false;
        };
        let names = |test: fn(&PostTerm) -> bool| terms.iter().any(test);
        let is_next_item = self.number.is_some()
            && (names(PostTerm::is_name)
                && (!first.is(Condition)
                    || self
                        .unsure
                        .iter()
                        .flatten()
                        .any(|term| term.is_order() || term.is(To)))
                || first.is_order()
                || first.is(Cost));
        let goes_on = first.is_any(&[With, For, Negation])
            || first.is(Condition) && !(is_next_item && first.typed.eq_ignore_ascii_case("if"));
        let has_units = names(PostTerm::is_force)
            || names(PostTerm::is_type)
            || has(terms, &[Army, Unit]) && names(PostTerm::is_place);
        let mut before_warning = terms
            .iter()
            .take_while(|term| !term.is_any(WARNINGS) || term.is(Hedge));
        let has_order = first.is_order()
            && before_warning.any(|term| term.is_name() || term.is_any(&[Money, Unit]));
        let has_order = has_order || first.is_order() && has_word(terms, &["whoever", "whichever"]);
        let is_detail = (names(PostTerm::is_option) || has(terms, &[Every, Naming, Men]))
            && !names(PostTerm::is_place);
        // "A few brigades somewhere too" adds nothing to the order before it.
        let is_elsewhere = has_word(terms, &["somewhere"]) && !names(PostTerm::is_force);
        let points_back = self.unsure.iter().flatten().any(is_pointer)
            || has(terms, &[Limit]) && !has_order
            || has_word(terms, &["too", "as well"])
                && !is_elsewhere
                && (has_units || !names(PostTerm::is_nation));
        // "If the Saxons cross, Livonia goes to Riga" has a whole order for its "if" to go with.
        let is_contingency = has_word(&terms[..terms.len().min(3)], &["if"])
            && names(PostTerm::is_name)
            && self
                .readings
                .last()
                .is_some_and(|it| !it.units.is_empty() && it.duty == Duty::Go)
            && self
                .unsure
                .last()
                .is_some_and(|last| last.iter().any(PostTerm::is_force))
            && !has(terms, &[Negation]);
        ((is_next_item || has_units || has_order) && !goes_on || is_contingency)
            && !is_detail
            && !points_back
    }

    /// Whether its doubt may hold for a sentence after it that starts with "and".
    pub fn may_go_on(&self) -> bool {
        let is_closed = |terms: &Vec<PostTerm>| {
            only_lacks_amount(terms) || terms[0].is(Gm) && !has(terms, WARNINGS)
        };
        !self.is_certain() && (self.unsure.is_empty() || !self.unsure.iter().all(is_closed))
    }

    /// Its words, less any at either end that gave a certain order.
    pub fn unsure_text(&self) -> &str {
        match &self.unsure_span {
            Some(span) if self.readings.iter().any(Reading::is_certain) => {
                &self.text[span.start - self.start..span.end - self.start]
            }
            _ => &self.text,
        }
    }

    /// Puts all its orders in doubt.
    pub fn doubt(&mut self, why: &str) {
        self.readings
            .iter_mut()
            .for_each(|reading| reading.doubt(why));
    }

    fn take_parts(
        &mut self,
        author: &Author,
        terms: &[PostTerm],
        parts: Vec<SentencePart>,
        used_heading: bool,
    ) {
        self.used_heading = used_heading;
        let has_order = parts.iter().any(SentencePart::is_certain);
        let is_gossip = parts.len() == 1 && is_gossip(terms);
        for part in parts {
            let own = &terms[part.terms.clone()];
            if part.is_certain() {
                self.readings.extend(part.readings);
                continue;
            }
            self.corrects |= has(own, &[Withdrawal]) && !is_small_talk(own);
            self.unsure.push(own.to_vec());
            let start = self.unsure_span.as_ref().unwrap_or(&own[0].span).start;
            self.unsure_span = Some(start..own[own.len() - 1].span.end);
            if is_gossip || is_forbidding(own) || has_order && is_contrast(own) {
                continue;
            }
            // What is denied or taken back is no likely reading.
            let is_denied = has(own, &[Negation, Withdrawal, Talk]);
            if !part.readings.is_empty() && !is_denied {
                self.readings.extend(part.readings);
            } else if self.question.is_none() && may_matter(author, own, self.is_story) {
                self.question = Some(if self.is_story {
                    STORY.into()
                } else {
                    part.why(terms)
                });
            }
        }
        // "Edit: thanks for spotting the typo" changes no order.
        if self.readings.is_empty()
            && !self.unsure.is_empty()
            && self.unsure.iter().all(|terms| is_small_talk(terms))
        {
            self.corrects &= terms
                .iter()
                .any(|term| term.is(Correction) && !is_one_of(term, EDIT_LABELS));
        }
        if has(terms, &[Gm, Question]) && !self.unsure.is_empty() && self.readings.is_empty() {
            self.question = Some("it may be meant for the GM".into());
        }
    }
}

/// Whether a sentence opens with "imagine" or "we hear", and has none of the nation's own forces in it.
fn is_gossip(terms: &[PostTerm]) -> bool {
    let mut said = terms.iter().filter(|term| !term.is_idle());
    let goes_on = |term: &PostTerm| {
        term.is_force() || term.is_type() || term.is(Gm) || term.typed.eq_ignore_ascii_case("so")
    };
    said.next().is_some_and(|first| first.is(Talk)) && !terms.iter().skip(1).any(goes_on)
}

/// Whether terms that give no order might have been meant as one.
fn may_matter(author: &Author, terms: &[PostTerm], is_story: bool) -> bool {
    let is_named = |term: &PostTerm| term.is_name() && !author.is_itself(term);
    if terms.iter().any(is_named) {
        return true;
    }
    // "Diplomacy: none" and "Total: 14" ask for nothing, and nor does the header of a table.
    let is_understood = !terms.iter().any(PostTerm::is_unknown)
        && !has(terms, WARNINGS)
        && !has(terms, &[Past, Courtesy, Aside]);
    if is_understood && has(terms, &[Nothing]) {
        return false;
    }
    let has_number = terms.iter().any(|term| term.number().is_some());
    let agrees = |term: &PostTerm| {
        ["sign", "accept", "agree", "offer", "propos"]
            .iter()
            .any(|word| term.typed.to_lowercase().starts_with(word))
    };
    terms.iter().any(|term| term.is_order() || agrees(term))
        || has_number && (is_story || has(terms, &[Men, Money])) && !has(terms, &[Cost])
        || !is_story && !is_understood
}
