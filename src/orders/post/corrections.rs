//! What an "edit" or a "scratch that" does to the orders before it.

use foldhash::{HashMap, HashSet};

use super::author::Author;
use super::bullets::number_of;
use super::meaning::{HOLD, PostTerm, WordRole};
use super::reading::{Duty, Reading};
use super::small_talk::{ITEMS, has_word, is_one_of};
use super::statement::Statement;
use super::topic::{OrderTopic, named_topics, topics};
use super::vocabulary::type_words;
use crate::game::Game;
use crate::schema::{OrderKind, Text, number};
use crate::turn::shared_orders::SharedOrder;

/// A correction that is a whole order for the same units, or for the same thing, takes the earlier order's place.
pub fn replace_corrected(statements: &mut [Statement]) {
    let subject = |it: &Reading| match it.duty {
        Duty::Go | Duty::Stay if !it.rows.is_empty() => (it.rows.clone(), Default::default()),
        _ => (
            it.rows.clone(),
            [&it.order, &it.place, &it.target].map(Text::clone),
        ),
    };
    let mut earlier: HashMap<_, Vec<(usize, usize)>> = HashMap::default();
    for index in 0..statements.len() {
        let statement = &statements[index];
        if let [reading] = &statement.readings[..]
            && statement.corrects
            && statement.is_certain()
            && let Some(&[(old, at)]) = earlier.get(&subject(reading)).map(Vec::as_slice)
        {
            earlier.remove(&subject(reading));
            statements[index].corrects = false;
            statements[old].readings[at] = Reading {
                order: HOLD.into(),
                doubts: vec!["a later line changes it".into()],
                ..Reading::default()
            };
        }
        for (at, reading) in statements[index].readings.iter().enumerate() {
            earlier
                .entry(subject(reading))
                .or_default()
                .push((index, at));
        }
    }
}

/// "Scrap the militia" may take back an order to raise some, or one for those very units.
pub fn doubt_scrapped(game: &Game, statements: &mut [Statement]) {
    const WHY: &str = "the post both disbands such units and has another order for them";
    let family = |type_name: &str| type_words(type_name).into_iter().next();
    let mut rows = HashSet::default();
    let mut families = HashSet::default();
    let mut clashes = false;
    let is_disband = |it: &Reading| it.order == SharedOrder::Disband.name() && !it.is_exact;
    for reading in statements.iter_mut().flat_map(|it| &mut it.readings).rev() {
        if is_disband(reading) {
            rows.extend(reading.rows.iter().copied());
            families.extend(reading.rows.iter().map(|&row| family(game.type_name(row))));
        } else if reading.order == SharedOrder::Recruit.name()
            && families.contains(&family(&reading.target))
            || !reading.rows.is_empty() && reading.rows.iter().all(|row| rows.contains(row))
        {
            clashes = true;
            reading.doubt(WHY);
        }
    }
    let readings = statements.iter_mut().flat_map(|it| &mut it.readings);
    readings
        .filter(|it| clashes && is_disband(it))
        .for_each(|it| it.doubt(WHY));
}

/// Any other correction puts in doubt all earlier orders that it may speak of, and the one before it unless it
/// names the units or the number of another.
pub fn doubt_corrected(statements: &mut [Statement]) {
    const WHY: &str = "something later in the post may change it or take it back";
    let first_order = statements.iter().position(|it| !it.readings.is_empty());
    let mut first_spoken_of: HashMap<OrderTopic, usize> = HashMap::default();
    for (index, statement) in statements.iter().enumerate().rev() {
        first_spoken_of.extend(
            statement
                .readings
                .iter()
                .flat_map(topics)
                .chain(statement.number.map(OrderTopic::Item))
                .map(|topic| (topic, index)),
        );
    }
    let mut spoken_of: HashSet<OrderTopic> = HashSet::default();
    let mut doubts_all = false;
    // The line of a correction that has met no order yet, and whether it names what it corrects.
    let mut pending: Option<(usize, bool)> = None;
    for (index, statement) in statements.iter_mut().enumerate().rev() {
        if let Some((line, is_specific)) = pending.take_if(|_| !statement.readings.is_empty()) {
            doubts_all |= !is_specific && line != statement.line;
            statement.doubt(WHY);
        }
        for reading in &mut statement.readings {
            if doubts_all
                || topics(reading)
                    .chain(statement.number.map(OrderTopic::Item))
                    .any(|topic| spoken_of.contains(&topic))
            {
                reading.doubt(WHY);
            }
        }
        if !statement.corrects || first_order.is_none_or(|first| first >= index) {
            continue;
        }
        let mut named: Vec<OrderTopic> = statement.readings.iter().flat_map(topics).collect();
        named.extend(statement.unsure.iter().flatten().flat_map(named_topics));
        let unsure: Vec<&PostTerm> = statement.unsure.iter().flatten().collect();
        let cited = cited_items(&unsure);
        // In a list with no numbers, "number 1" may be any.
        doubts_all |= cited.iter().any(|item| !first_spoken_of.contains_key(item));
        named.extend(cited);
        let is_found = |topic: &OrderTopic| {
            matches!(topic, OrderTopic::Row(_) | OrderTopic::Item(_))
                && first_spoken_of
                    .get(topic)
                    .is_some_and(|&first| first < index)
        };
        doubts_all |= unsure
            .iter()
            .any(|term| term.is(WordRole::All) || term.typed.eq_ignore_ascii_case("orders"));
        if named.iter().any(is_found) {
            named.retain(|topic| !matches!(topic, OrderTopic::Order(order) if order != SharedOrder::Recruit.name()));
        } else {
            pending = Some((
                statement.line,
                !named.is_empty() && pending.is_none_or(|(_, is_specific)| is_specific),
            ));
        }

        spoken_of.extend(named);
        statement.doubt("it may change an earlier order, or add to it");
    }
}

/// The items of a list that a correction may cite, if it cites one: "ignore 2 and 3", "order 4 is wrong", "scratch b".
pub fn cited_items(terms: &[&PostTerm]) -> Vec<OrderTopic> {
    let item = |term: &PostTerm| match term.number() {
        Some(number) => Some(number::whole(number)),
        None => number_of(&term.typed).filter(|_| term.typed.len() == 1),
    };
    let cites = |pair: &[&PostTerm]| {
        (pair[0].is(WordRole::Withdrawal) || is_one_of(pair[0], ITEMS))
            && item(pair[1]).is_some()
            && !pair[1].is(WordRole::Article)
    };
    let is_cited = terms.windows(2).any(cites);
    let items = terms
        .iter()
        .filter(|_| is_cited)
        .filter_map(|term| item(term));
    items.map(OrderTopic::Item).collect()
}

/// At the top of a post, "ignore my earlier post" takes back nothing in this one.
pub fn drop_recall(author: &Author, terms: &mut [PostTerm]) -> Option<()> {
    const EARLIER: &[&str] = &["earlier", "previous", "last", "first", "old", "other"];
    #[rustfmt::skip]
    const POSTS: &[&str] = &[
        "post", "orders", "mail", "email", "message", "dm", "pm", "submission",
    ];
    let start = terms.windows(4).position(|words| {
        words[0].is(WordRole::Withdrawal)
            && words[1].is(WordRole::The)
            && has_word(&words[2..3], EARLIER)
            && has_word(&words[3..], POSTS)
    })?;
    let is_opening = terms[..start]
        .iter()
        .all(|term| term.is_idle() || author.is_itself(term));
    is_opening.then(|| {
        terms[start..start + 4]
            .iter_mut()
            .for_each(PostTerm::make_filler)
    })
}
