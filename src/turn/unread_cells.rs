//! Warns the GM of a cell that is filled in, though its order does not read it.

use super::shared_orders::SharedOrder;
use super::{Order, Turn};
use crate::game::{Field, Game, OrderId, RowId, Value, order, read};
use crate::schema::{Kind, Need, Problem, Verb};

impl Turn {
    /// Warns of each cell of an order that plays no part in it.
    pub(super) fn warn_of_unread_cells(&mut self, order: &Order, verb: &Verb) {
        for (field, when) in unread_fields(&self.game, order, verb) {
            let typed = self.game.value(order.row.any(), field.slot);
            // Read as text, so that a dash is a blank.
            let Ok(Value::Text(typed)) = read::value(&self.game, typed, Kind::Text) else {
                continue;
            };
            let column = order::COLUMNS[field.slot].name;
            let warning = Problem::warning(format!(
                "{} does not read {column}{when}, so \"{typed}\" plays no part in this order of {}",
                order.name,
                self.game.name(order.nation),
            ))
            .help("move it to the column that it was meant for, or clear the cell");
            self.warn(self.game.point(warning, order.row, field));
        }
    }
}

/// The cells that an order does not read, each with the words that say when it does not.
fn unread_fields(
    game: &Game,
    order: &Order,
    verb: &Verb,
) -> Vec<(Field<OrderId, Value>, &'static str)> {
    let needs = [
        (order::UNITS, verb.units),
        (order::FROM, verb.from),
        (order::PLACE, verb.place),
        (order::TARGET, verb.target),
        (order::COUNT, verb.count),
    ];
    let unused = needs.into_iter().filter(|&(_, need)| need == Need::Unused);
    let mut unread: Vec<_> = unused.map(|(field, _)| (field, "")).collect();
    if verb.from != Need::Unused && !game.has_map() {
        unread.push((order::FROM, " in a game with no map"));
    }
    // Cede gives either some units or a whole place.
    if order.is(SharedOrder::Cede) {
        unread.push(if order.units.is_empty() {
            (order::COUNT, " when it gives a place")
        } else {
            (order::PLACE, " when it has Units")
        });
    }
    // Either place says where `all` the units are.
    if order.has_all_units && game.has_map() {
        unread.retain(|(field, _)| ![order::FROM.slot, order::PLACE.slot].contains(&field.slot));
    }
    unread
}
