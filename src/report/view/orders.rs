//! The orders that a reader gave, or for the GM all of them.

use serde::Serialize;

use super::{ReportReader, View};
use crate::game::{OrderId, RowId, order};
use crate::schema::{OrderKind, Text, UsualOrder};
use crate::turn::shared_orders::SharedOrder;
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
    /// The orders that the reader may see, in row order.
    pub fn orders(&self) -> impl Iterator<Item = OrderRow> {
        let orders: Vec<&Closed> = match self.reader {
            ReportReader::Gm => self.record.orders.iter().collect(),
            ReportReader::Public => vec![],
            ReportReader::Nation(nation) => self.facts.nations[nation.index()].orders.clone(),
        };
        let option_columns = option_columns(self.game);
        let numbered = orders.into_iter().zip(1..);
        numbered.map(move |(closed, number)| self.order_row(closed, number, &option_columns))
    }

    fn order_row(
        &self,
        closed: &Closed,
        number: u32,
        option_columns: &[(usize, &str)],
    ) -> OrderRow {
        let row = closed.row;
        // Its row in the sheet would tell a player how many orders the others gave.
        let shown_row = match self.reader {
            ReportReader::Gm => (self.facts.played.order_rows)(row),
            _ => Some(number),
        };
        let nation = match closed.nation {
            Some(nation) => self.game.name(nation).into(),
            None => self.typed(row, order::NATION.slot),
        };
        OrderRow {
            row: shown_row,
            nation,
            order: closed.name.clone(),
            units: self.typed(row, order::UNITS.slot),
            from: self.typed(row, order::FROM.slot),
            place: self.typed(row, order::PLACE.slot),
            target: self.typed(row, order::TARGET.slot),
            count: self.typed(row, order::COUNT.slot),
            options: self.options(row, option_columns),
            status: closed.ending.status,
            reason: closed.ending.reason.clone(),
        }
    }

    /// A cell of an order, as it was typed.
    pub(super) fn typed(&self, row: OrderId, slot: usize) -> Text {
        self.game.show(self.game.value(row.any(), slot))
    }

    /// The listed options, then those that have a column of their own.
    pub(super) fn options(&self, row: OrderId, columns: &[(usize, &str)]) -> Text {
        let mut options = vec![self.typed(row, order::OPTIONS.slot)];
        options.retain(|listed| !listed.is_empty());
        for &(slot, option) in columns {
            let value = self.typed(row, slot);
            if !value.is_empty() {
                options.push(smol_str::format_smolstr!("{option}: {value}"));
            }
        }
        options.join("; ").into()
    }
}

/// The cells that a player fills in: Order, Units, From, Place, Target, Count and Options.
pub type OrderCells = [Text; 7];

impl OrderRow {
    pub fn describe(&self) -> String {
        let cells = [
            &self.order,
            &self.units,
            &self.from,
            &self.place,
            &self.target,
            &self.count,
            &self.options,
        ];
        describe_order(&cells.map(Text::clone))
    }
}

/// An order in words: `Attack Russia at Narva with Main Army (entrenched)`.
pub fn describe_order(cells: &OrderCells) -> String {
    let [order, .., options] = cells;
    let mut text = match order.as_str() {
        "" => "(no order)".to_owned(),
        order => order.to_owned(),
    };
    for (joint, cell) in phrases(cells) {
        if !cell.is_empty() {
            text.extend([joint, cell]);
        }
    }
    if !options.is_empty() {
        text += &format!(" ({options})");
    }
    text
}

/// An order's cells as they stand in a sentence, each after the word that leads up to it.
fn phrases(cells: &OrderCells) -> [(&'static str, &str); 5] {
    let [order, units, from, place, target, count, _] = cells.each_ref().map(Text::as_str);
    let is_move = UsualOrder::named(order) == Some(UsualOrder::Move) || !from.is_empty();
    let shared = SharedOrder::named(order);
    let is_transfer = matches!(
        shared,
        Some(SharedOrder::Pay | SharedOrder::Cede | SharedOrder::Assign)
    );
    let is_recruit = shared == Some(SharedOrder::Recruit);
    // "Attack Russia with 3" has its forces last, and "Move 3 to Riga" has them first.
    let is_aimed = !target.is_empty() || !is_move && !place.is_empty();
    let has_forces_last = is_aimed && !is_transfer && !is_recruit;

    let before_units = match count {
        "" if has_forces_last || is_recruit => " with ",
        "" => " ",
        _ => " of ",
    };
    let target = (if is_transfer { " to " } else { " " }, target);
    let count = (if has_forces_last { " with " } else { " " }, count);
    let units = (before_units, units);
    let from = (" from ", from);
    let place = (if is_move { " to " } else { " at " }, place);
    if has_forces_last {
        [target, from, place, count, units]
    } else {
        [count, units, target, from, place]
    }
}
