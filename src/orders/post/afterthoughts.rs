//! Weighs each order of a post against the rest of it, which may take the order back, change it or contradict it.

use foldhash::{HashMap, HashSet};

use super::corrections::{doubt_corrected, replace_corrected};
use super::meaning::{HOLD, Meaning, PostTerm, WARNINGS, WordRole, has};
use super::reading::{Duty, Reading};
use super::remarks::{SEVERAL, doubt_remarked_on, is_one_of};
use super::sentence::{is_contrast, is_courtesy};
use super::statement::Statement;
use super::topic::{OrderTopic, named_topics, topics};
use crate::game::UnitId;
use crate::schema::{OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// Puts in doubt each order that the rest of its post does not bear out.
pub fn weigh(statements: &mut [Statement]) {
    // A courtesy is listed, and bears on no order.
    for statement in statements.iter_mut() {
        if statement.unsure.iter().all(|terms| is_courtesy(terms)) {
            statement.unsure.clear();
        }
    }
    replace_corrected(statements);
    doubt_corrected(statements);
    doubt_qualified(statements);
    doubt_contested(statements);
    doubt_two_duties(statements);
    doubt_repeats(statements);
    doubt_remarked_on(statements);
    let is_draft = |it: &Statement| {
        it.unsure
            .iter()
            .any(|terms| has(terms, &[WordRole::Draft]) && !it.is_story)
    };
    if statements.iter().any(is_draft) {
        statements
            .iter_mut()
            .for_each(|it| it.doubt("the post may be only a draft"));
    }
    settle_passes(statements);
}

/// A sentence with no order of its own, such as "Only if they agree" or "With 5,000 men", bears on the one before.
fn doubt_qualified(statements: &mut [Statement]) {
    let mut last_order: Option<usize> = None;
    let mut reaches_all = None;
    for index in 0..statements.len() {
        let statement = &statements[index];
        if let Some(terms) = statement
            .unsure
            .first()
            .filter(|terms| qualifies(terms) && !statement.readings.iter().any(Reading::is_certain))
            && let Some(before) = last_order.filter(|&before| index - before <= 2)
            && !(statement.line != statements[before].line && is_sign_off(terms))
            && (!statement.is_story || has(terms, &[WordRole::Condition]))
        {
            let why = format!("\"{}\" may bear on it", super::excerpt(&statement.text));
            let statement_speaks_of_several = statement
                .unsure
                .iter()
                .any(|terms| has_word(terms, SEVERAL));
            statements[before].doubt(&why);
            if statement_speaks_of_several {
                reaches_all = Some((index, why));
            }
        }
        if !statements[index].readings.is_empty() {
            last_order = Some(index);
        }
    }
    if let Some((end, why)) = reaches_all {
        statements[..end].iter_mut().for_each(|it| it.doubt(&why));
    }
}

/// Whether a line is only small talk, though it has a "not" or a "maybe": "Won't be online next week".
fn is_sign_off(terms: &[PostTerm]) -> bool {
    let is_own_matter = has(terms, &[WordRole::Question]) && terms.iter().any(PostTerm::is_name);
    let has_own_order = is_own_matter && terms.iter().any(PostTerm::is_order);
    let points_back = has(terms, &[WordRole::It])
        || has(terms, &[WordRole::Condition, WordRole::Limit]) && !has_own_order
        || has_word(terms, SEVERAL)
        || has_word(terms, &["that", "this", "orders"]);
    !points_back && (is_own_matter || terms.iter().filter(|term| term.is_unknown()).count() > 1)
}

fn has_word(terms: &[PostTerm], words: &[&str]) -> bool {
    terms.iter().any(|term| is_one_of(term, words))
}

fn qualifies(terms: &[PostTerm]) -> bool {
    let has_force = terms.iter().any(PostTerm::is_force);
    let has_order = terms.iter().any(PostTerm::is_order)
        || has_force && has(terms, &[WordRole::To]) && terms.iter().any(PostTerm::is_place);
    let is_detail = |meaning: &Meaning| {
        matches!(
            meaning,
            Meaning::Option(_) | Meaning::Choice(..) | Meaning::NewName(_)
        )
    };
    let has_detail = terms.iter().flat_map(PostTerm::meanings).any(is_detail)
        || has(terms, &[WordRole::Every, WordRole::Naming, WordRole::Men]);
    let starts_as_detail = terms
        .iter()
        .find(|term| !term.is_idle())
        .is_some_and(|first| first.is_any(&[WordRole::With, WordRole::For]));
    let is_too = has_force
        && terms
            .iter()
            .any(|term| ["too", "as well"].contains(&term.typed.as_str()));
    let points_back = has(terms, &[WordRole::Condition, WordRole::Limit])
        && !(has_order && has_force)
        || has(terms, &[WordRole::It]) && has_order;
    let opens_on_several = has_word(&terms[..1], &["these", "those", "both"]);
    points_back
        || opens_on_several && !has_order
        || !has_order && (has(terms, WARNINGS) || has_detail || starts_as_detail || is_too)
}

/// An order is in doubt if a sentence that is not certain speaks of its units, or forbids its like.
fn doubt_contested(statements: &mut [Statement]) {
    let mut contested: HashMap<OrderTopic, usize> = HashMap::default();
    let mut has_orders = false;
    for (index, statement) in statements.iter().enumerate() {
        has_orders |= statement.readings.iter().any(Reading::is_certain);
        // Role-play often tells first what the orders under it will say.
        if statement.is_story && !has_orders {
            continue;
        }
        let stays = statement
            .readings
            .iter()
            .filter(|it| it.duty == Duty::Stay && !it.is_certain() && !statement.is_story);
        contested.extend(
            stays
                .flat_map(|it| &it.rows)
                .map(|&row| (OrderTopic::Row(row), index)),
        );
        for terms in &statement.unsure {
            // What was done last turn has no bearing on this one.
            if has(terms, &[WordRole::Past])
                && terms
                    .iter()
                    .any(|term| term.typed.to_lowercase().starts_with("last "))
                && !has(terms, &[WordRole::Negation, WordRole::Condition])
            {
                continue;
            }
            let is_guarded = has(terms, WARNINGS);
            let recruits = |term: &PostTerm| {
                term.order_word()
                    .is_some_and(|word| word.orders == [SharedOrder::Recruit.name()])
            };
            if is_guarded || !statement.is_story && !terms.iter().any(recruits) {
                contested.extend(
                    contests(terms, is_guarded)
                        .into_iter()
                        .map(|topic| (topic, index)),
                );
            }
        }
    }
    for index in 0..statements.len() {
        for at in 0..statements[index].readings.len() {
            let reading = &statements[index].readings[at];
            let other = topics(reading).find_map(|topic| contested.get(&topic));
            // An order that is in doubt by its own words has a better reason.
            if let Some(&other) = other.filter(|&&other| other != index || reading.is_certain()) {
                let why = format!(
                    "\"{}\" may say otherwise",
                    super::excerpt(&statements[other].text)
                );
                statements[index].readings[at].doubt(why);
            }
        }
    }
}

/// What some uncertain terms put in doubt. `is_guarded` if they have a "not", an "if" or the like.
fn contests(terms: &[PostTerm], is_guarded: bool) -> Vec<OrderTopic> {
    let named: Vec<OrderTopic> = terms.iter().flat_map(named_topics).collect();
    let mut contested: Vec<OrderTopic> = named
        .iter()
        .filter(|topic| matches!(topic, OrderTopic::Row(_)))
        .cloned()
        .collect();
    if is_contrast(terms) {
        return named;
    }
    let words = terms
        .iter()
        .filter_map(PostTerm::order_word)
        .filter(|_| is_guarded);
    let orders: HashSet<&Text> = words.flat_map(|word| &word.orders).collect();
    for order in orders {
        if !terms.iter().any(PostTerm::is_name) {
            contested.push(OrderTopic::Order(order.clone()));
        }
        contested.extend(named.iter().filter_map(|topic| match topic {
            OrderTopic::Place(place) => Some(OrderTopic::OrderAt(order.clone(), *place)),
            OrderTopic::Nation(nation) => Some(OrderTopic::OrderWith(order.clone(), *nation)),
            _ => None,
        }));
    }
    contested
}

/// The same units cannot go two ways, or both go and stay, unless each order says how many.
fn doubt_two_duties(statements: &mut [Statement]) {
    let mut duties: HashMap<UnitId, Vec<(Duty, Text, bool)>> = HashMap::default();
    for reading in statements
        .iter()
        .flat_map(|it| &it.readings)
        .filter(|it| it.is_certain() && it.duty != Duty::None)
    {
        for &row in &reading.rows {
            let known = duties.entry(row).or_default();
            let duty = (
                reading.duty,
                reading.place.clone(),
                !reading.count.is_empty(),
            );
            // Three are enough to show any clash.
            if known.len() < 3 || !duty.2 && known.len() < 6 {
                known.push(duty);
            }
        }
    }
    let clashes = |known: &Vec<(Duty, Text, bool)>| {
        let going = known.iter().filter(|(duty, ..)| *duty == Duty::Go);
        let uncounted = going.clone().filter(|(.., is_counted)| !is_counted).count();
        let is_shared_out = uncounted == 1
            && known
                .last()
                .is_some_and(|(duty, _, is_counted)| *duty == Duty::Go && !is_counted)
            && going.clone().count() == known.len();

        known.len() > 1 && uncounted > 0 && !is_shared_out
    };
    for reading in statements
        .iter_mut()
        .flat_map(|it| &mut it.readings)
        .filter(|it| it.duty != Duty::None)
    {
        if reading
            .rows
            .iter()
            .filter_map(|row| duties.get(row))
            .any(clashes)
        {
            reading.doubt("another order in the post is for the same units");
        }
    }
}

/// An order that is given twice may only be repeated.
fn doubt_repeats(statements: &mut [Statement]) {
    let mut seen = HashSet::default();
    let readings = statements.iter_mut().flat_map(|it| &mut it.readings);
    for reading in readings.filter(|it| it.is_certain() && !it.is_exact && it.order != HOLD) {
        if !seen.insert(reading.row("").cells) {
            reading.doubt("it is the same as an earlier order, and may only repeat it");
        }
    }
}

/// A pass among orders is for one part of the turn, and one among likely orders may not be the whole story.
fn settle_passes(statements: &mut [Statement]) {
    let is_pass = |it: &Reading| it.order == SharedOrder::Pass.name() && !it.is_exact;
    let others = || {
        statements
            .iter()
            .flat_map(|it| &it.readings)
            .filter(|it| !is_pass(it) && it.order != HOLD)
    };
    let has_orders = others().any(Reading::is_certain);
    let has_likely = others().next().is_some();
    for statement in statements {
        statement.readings.retain(|it| !(has_orders && is_pass(it)));
        for pass in statement
            .readings
            .iter_mut()
            .filter(|it| has_likely && is_pass(it))
        {
            pass.doubt("the post may have an order too");
        }
    }
}
