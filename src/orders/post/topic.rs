//! What the orders and sentences of a post are about, so that those which speak of one thing can be found.

use super::meaning::{Meaning, PostTerm};
use super::reading::Reading;
use crate::game::{NationId, PlaceId, UnitId};
use crate::schema::{OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// Something that an order is about, and that another sentence may speak of too.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum OrderTopic {
    Row(UnitId),
    /// The number of its line in a list.
    Item(i64),
    Place(PlaceId),
    Nation(NationId),
    Order(Text),

    OrderAt(Text, PlaceId),
    OrderWith(Text, NationId),
}

pub fn topics(reading: &Reading) -> impl Iterator<Item = OrderTopic> {
    let order = || reading.order.clone();
    let of_place = reading.place_id.map(|place| {
        [
            OrderTopic::Place(place),
            OrderTopic::OrderAt(order(), place),
        ]
    });
    let of_nation = reading.other_nation.map(|nation| {
        [
            OrderTopic::Nation(nation),
            OrderTopic::OrderWith(order(), nation),
        ]
    });
    let rows = reading.rows.iter().map(|&row| OrderTopic::Row(row));
    rows.chain(of_place.into_iter().chain(of_nation).flatten())
        .chain([OrderTopic::Order(order())])
}

pub fn named_topics(term: &PostTerm) -> Vec<OrderTopic> {
    let mut topics = vec![];
    for sense in term.senses.iter().filter(|sense| !sense.is_guess) {
        match &sense.meaning {
            Meaning::Force(force) => {
                topics.extend(force.rows.iter().map(|&row| OrderTopic::Row(row)))
            }
            Meaning::Place(place) => topics.push(OrderTopic::Place(*place)),
            Meaning::Nation(nation) => topics.push(OrderTopic::Nation(*nation)),
            Meaning::Order(word) => {
                topics.extend(word.orders.iter().cloned().map(OrderTopic::Order))
            }
            Meaning::Type(_) => topics.push(OrderTopic::Order(SharedOrder::Recruit.name().into())),
            _ => {}
        }
    }
    topics
}
