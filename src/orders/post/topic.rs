//! What the orders and sentences of a post are about, so that those which speak of one thing can be found.

use super::meaning::{Meaning, Term};
use super::reading::Reading;
use crate::game::{NationId, PlaceId, UnitId};
use crate::schema::{OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// Something that an order is about, and that another sentence may speak of too.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Row(UnitId),
    /// The number of its line in a list.
    Item(i64),
    Place(PlaceId),
    Nation(NationId),
    Order(Text),
    OrderAt(Text, PlaceId),
    OrderWith(Text, NationId),
}

pub fn topics(reading: &Reading) -> impl Iterator<Item = Topic> {
    let order = || reading.order.clone();
    let of_place = reading
        .place_id
        .map(|place| [Topic::Place(place), Topic::OrderAt(order(), place)]);
    let of_nation = reading
        .other_nation
        .map(|nation| [Topic::Nation(nation), Topic::OrderWith(order(), nation)]);
    let rows = reading.rows.iter().map(|&row| Topic::Row(row));
    rows.chain(of_place.into_iter().chain(of_nation).flatten())
        .chain([Topic::Order(order())])
}

pub fn named_topics(term: &Term) -> Vec<Topic> {
    let mut topics = vec![];
    for sense in term.senses.iter().filter(|sense| !sense.is_guess) {
        match &sense.meaning {
            Meaning::Force(force) => topics.extend(force.rows.iter().map(|&row| Topic::Row(row))),
            Meaning::Place(place) => topics.push(Topic::Place(*place)),
            Meaning::Nation(nation) => topics.push(Topic::Nation(*nation)),
            Meaning::Order(word) => topics.extend(word.orders.iter().cloned().map(Topic::Order)),
            Meaning::Type(_) => topics.push(Topic::Order(SharedOrder::Recruit.name().into())),
            _ => {}
        }
    }
    topics
}
