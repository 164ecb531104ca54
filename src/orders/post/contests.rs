//! An order is in doubt if a sentence that is not certain speaks of its units, or forbids its like.

use foldhash::{HashMap, HashSet};

use super::author::Author;
use super::meaning::{HOLD, Meaning, PostTerm, WARNINGS, WordRole::*, has};
use super::reading::{Duty, Reading};
use super::side_remarks::is_contrast;
use super::statement::Statement;
use super::topic::{OrderTopic, named_topics, topics};
use super::vocabulary::is_of_type;
use crate::schema::{OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// Puts in doubt each order that some uncertain sentence may contradict.
pub fn doubt_contested(author: &Author, statements: &mut [Statement]) {
    let mut contested: HashMap<OrderTopic, usize> = HashMap::default();
    let mut staying = HashSet::default();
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
        // Units that are named in a reason, or are to be joined, are given nothing to do.
        let is_reason =
            |terms: &&Vec<PostTerm>| terms[0].is_any(&[Reason, For]) && !has(terms, WARNINGS);
        for terms in statement.unsure.iter().filter(|terms| !is_reason(terms)) {
            // What was done last turn has no bearing on this one.
            if has(terms, &[Past])
                && terms
                    .iter()
                    .any(|term| term.typed.to_lowercase().starts_with("last "))
                && !has(terms, &[Negation, Condition])
            {
                continue;
            }
            if let Some(words) = staying_type(terms).filter(|words| staying.insert(words.to_vec()))
            {
                let rows = author.units.iter();
                let rows = rows.filter(|&&row| is_of_type(author.game, row, words));
                contested.extend(rows.map(|&row| (OrderTopic::Row(row), index)));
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
    let marches: Vec<_> = statements.iter().map(march_of).collect();
    for index in 0..statements.len() {
        for at in 0..statements[index].readings.len() {
            let reading = &statements[index].readings[at];
            let other = topics(reading).find_map(|topic| {
                let is_of_units = matches!(topic, OrderTopic::Row(_));
                contested
                    .get(&topic)
                    .filter(|&&other| !(is_of_units && fits_with(reading, marches[other].as_ref())))
            });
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

/// Whether an order can stand beside a `march` of the same units that is not certain. They can change their army either
/// way, and where they go next turn says nothing of this one.
fn fits_with(reading: &Reading, march: Option<&(Text, bool)>) -> bool {
    let is_beside = ["Assign", "Upgrade", "Reinforce"].contains(&reading.order.as_str());
    march.is_some_and(|(place, is_later)| is_beside || *is_later && *place != reading.place)
}

/// Where a sentence may send some units, and whether that is in a later turn.
fn march_of(statement: &Statement) -> Option<(Text, bool)> {
    let march = statement.readings.iter().rfind(|it| it.duty == Duty::Go)?;
    let is_later = statement.unsure.iter().any(|terms| has(terms, &[Later]));
    Some((march.place.clone(), is_later && !statement.corrects))
}

/// The words of the type in "the cavalry stays", which may be part of any army that marches.
fn staying_type(terms: &[PostTerm]) -> Option<&[Text]> {
    terms
        .iter()
        .filter_map(PostTerm::order_word)
        .find(|word| word.orders == [HOLD])?;
    terms
        .iter()
        .flat_map(PostTerm::meanings)
        .find_map(|meaning| match meaning {
            Meaning::Type(words) => Some(&words[..]),
            _ => None,
        })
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
    let is_about_something = terms
        .iter()
        .any(|term| term.is_name() || term.is_any(&[Money, Rest]))
        || has(terms, &[Unit]) && !has(terms, &[Negation, Withdrawal, Limit, The]);
    for order in orders {
        if !is_about_something {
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
