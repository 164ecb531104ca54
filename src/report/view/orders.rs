//! The orders that a reader gave, or for the GM all of them.

use serde::Serialize;

use super::{Reader, View};
use crate::game::{Field, OrderId, RowId, Value, order};
use crate::schema::Text;
use crate::turn::{Closed, Status, option_columns};

/// An order as it was typed, and how it ended.
#[derive(Debug, Clone, Serialize)]
pub struct OrderRow {
    /// For the GM its row in the Orders sheet. A player's orders count from 1.
    pub row: Option<u32>,
    pub nation: Text,
    pub order: Text,
    pub units: Text,
    pub from: Text,
    pub place: Text,
    pub target: Text,
    pub count: Text,
    pub options: Text,
    pub status: Status,
    pub reason: String,
}

impl View<'_> {
    /// In row order.
    pub fn orders(&self) -> impl Iterator<Item = OrderRow> {
        let orders: Vec<&Closed> = match self.reader {
            Reader::Gm => self.record.orders.iter().collect(),
            Reader::Public => vec![],
            Reader::Nation(nation) => self.facts.nations[nation.index()].orders.clone(),
        };
        let option_columns = option_columns(self.game);
        orders.into_iter().zip(1..).map(move |(closed, number)| {
            let typed = |field: Field<OrderId, Value>| {
                self.game
                    .show(self.game.value(closed.row.any(), field.slot))
            };
            let is_gm = self.reader == Reader::Gm;
            OrderRow {
                row: if is_gm {
                    (self.facts.played.order_rows)(closed.row)
                } else {
                    Some(number)
                },
                nation: closed.nation.map_or_else(
                    || typed(order::NATION),
                    |nation| self.game.name(nation).into(),
                ),
                order: closed.name.clone(),
                units: typed(order::UNITS),
                from: typed(order::FROM),
                place: typed(order::PLACE),
                target: typed(order::TARGET),
                count: typed(order::COUNT),
                options: self.options(closed.row, typed(order::OPTIONS), &option_columns),
                status: closed.ending.status,
                reason: closed.ending.reason.clone(),
            }
        })
    }

    /// The listed options, then those that have a column of their own.
    fn options(&self, row: OrderId, listed: Text, columns: &[(usize, &str)]) -> Text {
        let in_columns = columns.iter().filter_map(|&(slot, option)| {
            let value = self.game.show(self.game.value(row.any(), slot));
            (!value.is_empty()).then(|| smol_str::format_smolstr!("{option}: {value}"))
        });
        let listed = Some(listed).filter(|listed| !listed.is_empty());
        listed
            .into_iter()
            .chain(in_columns)
            .collect::<Vec<_>>()
            .join("; ")
            .into()
    }
}

impl OrderRow {
    /// `Attack Russia at Narva with Main Army (entrenched)`.
    pub fn describe(&self) -> String {
        let is_move = self.order == "Move" || !self.from.is_empty();
        let has_target = !self.target.is_empty();
        let (target, count, units) = match self.order.as_str() {
            "Pay" | "Cede" | "Assign" => (" to ", " ", " "),
            "Recruit" => (" ", " ", " with "),
            _ if has_target || !is_move && !self.place.is_empty() => (" ", " with ", " with "),
            _ => (" ", " ", " "),
        };
        let units = if self.count.is_empty() { units } else { " of " };
        let target = [(target, &self.target)];
        let forces = [(count, &self.count), (units, &self.units)];
        let places = [
            (" from ", &self.from),
            (if is_move { " to " } else { " at " }, &self.place),
        ];
        let words: Vec<(&str, &Text)> = if count == " with " {
            [&target[..], &places, &forces].concat()
        } else {
            [&forces[..], &target, &places].concat()
        };
        let mut text = if self.order.is_empty() {
            "(no order)".to_owned()
        } else {
            self.order.to_string()
        };
        for (joint, word) in words.into_iter().filter(|(_, word)| !word.is_empty()) {
            text.extend([joint, word]);
        }
        if self.options.is_empty() {
            text
        } else {
            format!("{text} ({})", self.options)
        }
    }
}
