//! What one sentence of a post comes to: orders, a question for the GM, or nothing.

use super::author::Author;
use super::condition;
use super::meaning::{PostTerm, WARNINGS, WordRole, has};
use super::reading::Reading;
use super::sentence::{self, SentencePart};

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
    /// The order before it in its line.
    pub earlier: Option<&'a Reading>,
    pub is_story: bool,
}

impl Statement {
    pub fn read(author: &Author, terms: &[PostTerm], context: LineContext) -> Self {
        let span = terms[0].span.start..terms[terms.len() - 1].span.end;
        let mut statement = Self {
            start: span.start,
            text: context.line[span].to_owned(),
            corrects: has(terms, &[WordRole::Correction, WordRole::Withdrawal]),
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
            && self.unsure.iter().all(|terms| sentence::is_contrast(terms))
            && self.readings.iter().all(Reading::is_certain)
    }

    /// Its words, less any at either end that gave a certain order.
    pub fn unsure_text(&self) -> &str {
        let mut terms = self.unsure.iter().flatten();
        let first = terms
            .next()
            .filter(|_| self.readings.iter().any(Reading::is_certain));
        first.map_or(&self.text, |first| {
            let end = terms.last().unwrap_or(first).span.end;
            &self.text[first.span.start - self.start..end - self.start]
        })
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
            self.unsure.push(own.to_vec());
            if is_gossip || sentence::is_forbidding(own) || has_order && sentence::is_contrast(own)
            {
                continue;
            }
            // What is denied or taken back is no likely reading.
            let is_denied = has(
                own,
                &[WordRole::Negation, WordRole::Withdrawal, WordRole::Talk],
            );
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
        if has(terms, &[WordRole::Gm, WordRole::Question])
            && !self.unsure.is_empty()
            && self.readings.is_empty()
        {
            self.question = Some("it may be meant for the GM".into());
        }
    }
}

/// Whether a sentence opens with "imagine" or "we hear", and has none of the nation's own forces in it.
fn is_gossip(terms: &[PostTerm]) -> bool {
    let mut said = terms.iter().filter(|term| !term.is_idle());
    let goes_on = |term: &PostTerm| {
        term.is_force()
            || term.is_type()
            || term.is(WordRole::Gm)
            || term.typed.eq_ignore_ascii_case("so")
    };
    said.next().is_some_and(|first| first.is(WordRole::Talk)) && !terms.iter().skip(1).any(goes_on)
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
        && !has(terms, &[WordRole::Past, WordRole::Courtesy]);
    if is_understood && has(terms, &[WordRole::Nothing]) {
        return false;
    }
    let has_number = terms.iter().any(|term| term.number().is_some());
    let agrees = |term: &PostTerm| {
        ["sign", "accept", "agree", "offer", "propos"]
            .iter()
            .any(|word| term.typed.to_lowercase().starts_with(word))
    };
    terms.iter().any(|term| term.is_order() || agrees(term))
        || has_number
            && (is_story || has(terms, &[WordRole::Men, WordRole::Money]))
            && !has(terms, &[WordRole::Cost])
        || !is_story && !is_understood
}
