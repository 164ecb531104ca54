//! A sentence that is not understood may take back any order that it points to, whatever its words mean.
//!
//! There are endless ways to withdraw an order, and few ways to point to one: by a pronoun, by its place in the post,
//! by something that it names, or by a bare "if", "not" or "too risky".

use foldhash::HashMap;

use super::meaning::{
    HOLD, PostTerm, Tone, WARNINGS,
    WordRole::{self, *},
};
use super::side_remarks::{is_contrast, is_forbidding};
use super::small_talk::{ITEMS, SEVERAL, is_one_of, is_pointer};
use super::statement::Statement;
use super::topic::{OrderTopic, named_topics, topics};
use crate::schema::OrderKind;
use crate::turn::shared_orders::SharedOrder;

/// After "the", these pick an order by its place.
const ORDINALS: &[&str] = &[
    "first", "second", "third", "fourth", "fifth", "last", "final", "top", "bottom", "former",
    "latter", "other",
];
/// Which of the orders before it a remark points to, apart from those whose things it names.
enum Reach {
    Last,
    /// All on the line of the last.
    Line,
    All,
}

/// The terms of a sentence that nothing explains.
struct Remark<'a> {
    statement: &'a Statement,
    terms: Vec<&'a PostTerm>,
}

/// Puts in doubt each order that a later remark points to.
pub fn doubt_remarked_on(statements: &mut [Statement]) {
    // Each of these leads to the latest remark that points so.
    let mut on_all: Option<usize> = None;
    let mut on_statement: HashMap<usize, usize> = HashMap::default();
    let mut on_line: HashMap<usize, usize> = HashMap::default();
    let mut on_topic: HashMap<OrderTopic, usize> = HashMap::default();
    let mut last_order: Option<usize> = None;
    for (index, statement) in statements.iter().enumerate() {
        if let Some((before, remark)) = last_order.zip(Remark::of(statement)) {
            let shares_line = statements[before].line == statement.line;
            match remark.reach(shares_line, before + 1 == index) {
                Some(Reach::All) => on_all = Some(index),
                Some(Reach::Line) => on_line.extend([(statement.line, index)]),
                Some(Reach::Last) => on_statement.extend([(before, index)]),
                None => {}
            }
            on_topic.extend(remark.topics().into_iter().map(|topic| (topic, index)));
        }
        if !statement.readings.is_empty() {
            last_order = Some(index);
        }
    }
    for index in 0..statements.len() {
        let (earlier, later) = statements.split_at_mut(index + 1);
        let by_place = [
            on_statement.get(&index),
            on_line.get(&earlier[index].line),
            on_all.as_ref(),
        ];
        let readings = earlier[index].readings.iter_mut();
        // Whatever excuse comes after "nothing this turn", it is a pass.
        for reading in readings.filter(|it| it.is_certain() && it.order != SharedOrder::Pass.name())
        {
            let by_topic = topics(reading).filter_map(|topic| on_topic.get(&topic));
            let remarks = by_topic.chain(by_place.into_iter().flatten());
            if let Some(remark) = remarks.filter(|&&remark| remark > index).min() {
                let text = super::excerpt(&later[remark - index - 1].text);
                reading.doubt(format!("\"{text}\" may bear on it"));
            }
        }
    }
}

impl<'a> Remark<'a> {
    /// A plain "don't attack", "Total: 14" or "Navy: none" is no remark.
    fn of(statement: &'a Statement) -> Option<Self> {
        let parts = statement.unsure.iter();
        let unexplained = parts.filter(|part| !is_forbidding(part) && !is_contrast(part));
        let terms: Vec<&PostTerm> = unexplained.flatten().collect();
        let is_blank_field =
            matches!(terms[..], [_, colon, value] if colon.typed == ":" && value.is(Nothing));
        let is_open = statement.question.is_some()
            || !statement.readings.is_empty()
            || terms.iter().any(|term| term.is_unknown());
        (is_open && !is_blank_field).then_some(Self { statement, terms })
    }

    /// It may be on the line of the last order, and may be the sentence after it.
    fn reach(&self, shares_line: bool, is_next: bool) -> Option<Reach> {
        // Role-play is full of pronouns, and soon has things of its own for them.
        if self.statement.is_story && !is_next {
            return None;
        }
        if self.cites_by_place() {
            return Some(Reach::All);
        }
        let has_name = self.has_name();
        // `corrections` finds the very order that such a correction means.
        if self.statement.corrects && (has_name || self.cites_by_number()) {
            return None;
        }
        if self.cites_by_number() {
            return Some(Reach::All);
        }
        let has_units = has_name || self.has(&[Unit]) && !self.has(WARNINGS);
        if self.is_own_order() && (has_units || !self.has_pronoun())
            || self.statement.has_own_subject() && !self.has_pronoun()
        {
            return None;
        }
        let is_bare_warning = self.has(&[Condition, Limit])
            || self.has(&[Negation]) && !has_name
            || !self.statement.is_story
                && self
                    .terms
                    .iter()
                    .any(|term| term.tone == Some(Tone::Misgiving));
        let qualifies = is_bare_warning && !self.has(&[Question]);
        let reach = if self.has_word(SEVERAL) || !shares_line && !self.statement.is_listed {
            Reach::All
        } else if shares_line && qualifies {
            Reach::Line
        } else {
            Reach::Last
        };
        (self.has_pronoun() || qualifies).then_some(reach)
    }

    /// What it names. A question or a story may name anything, unless it has a "not" or the like.
    fn topics(&self) -> Vec<OrderTopic> {
        let is_aside = self.statement.is_story || self.has(&[Question]);
        if self.is_own_order() || self.statement.corrects || is_aside && !self.has(WARNINGS) {
            return vec![];
        }
        let mut topics: Vec<OrderTopic> = self
            .terms
            .iter()
            .flat_map(|term| named_topics(term))
            .collect();
        // "The attack on Milan" may be an earlier one, and "Cracow goes to Austria" speaks of no earlier move.
        let mut pairs = self.terms.windows(2);
        let cites_order = pairs.any(|pair| pair[0].is(The) && pair[1].is_order());
        if self.has_name() && !cites_order && !self.terms.iter().any(|term| term.is_type()) {
            topics.retain(|topic| !matches!(topic, OrderTopic::Order(_)));
        }
        topics
    }

    /// Whether it is a try at another order, and no comment on the earlier ones.
    fn is_own_order(&self) -> bool {
        let first = self.terms.iter().find(|term| !term.is_idle());
        let opens_as_order = first.is_some_and(|term| term.is_order() || term.is_force());
        let mut readings = self.statement.readings.iter();
        let has_order = self
            .terms
            .iter()
            .any(|term| term.is_order() && term.tone.is_none());
        self.statement.is_listed
            || has_order && self.statement.has_own_subject()
            || opens_as_order && (self.has_name() || self.has(&[Money]) || !self.has(WARNINGS))
            || readings.any(|it| it.order != HOLD && !it.is_certain())
    }

    /// "The first one".
    fn cites_by_place(&self) -> bool {
        let mut pairs = self.terms.windows(2);
        let is_of_army = self.has(&[Army]) && self.has_word(&["other"]) && !self.has(WARNINGS);
        !is_of_army
            && pairs.any(|pair| is_one_of(pair[0], &["the", "my"]) && is_one_of(pair[1], ORDINALS))
    }

    /// "Number 2", "no. 2".
    fn cites_by_number(&self) -> bool {
        let said = self.terms.iter().filter(|term| term.typed != ".");
        let mut pairs = said.clone().zip(said.skip(1));
        !self.statement.is_listed
            && pairs.any(|(word, next)| is_one_of(word, ITEMS) && next.number().is_some())
    }

    fn has_name(&self) -> bool {
        self.terms.iter().any(|term| term.is_name())
    }

    fn has_pronoun(&self) -> bool {
        self.terms.iter().any(|term| is_pointer(term))
    }

    fn has(&self, roles: &[WordRole]) -> bool {
        self.terms.iter().any(|term| term.is_any(roles))
    }

    fn has_word(&self, words: &[&str]) -> bool {
        self.terms.iter().any(|term| is_one_of(term, words))
    }
}
