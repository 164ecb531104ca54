//! The turn's last step for a cell with a `Next from` in Layout, so that the reports show what the
//! workbook will hold.

use super::{Account, Booking, Turn};
use crate::game::{AnyRow, NationId, RowId, Value, nation};
use crate::schema::Problem;
use crate::schema::number::show;

impl Turn {
    pub(super) fn take_next_values(&mut self) {
        for (row, slot) in self.game.cells_with_next() {
            if self.game.is_overwritten(row, slot) {
                self.warn_of_lost_change(row, slot);
            }
            let Some(value) = self.game.closing_value(row, slot) else {
                continue;
            };
            match row.to::<NationId>() {
                Some(nation) if slot == nation::TREASURY.slot => self.close_treasury(nation, value),
                _ => self.game.put(row, slot, value),
            }
        }
    }

    /// Books the difference that `Next from` makes to a treasury, so that its sums still add up.
    fn close_treasury(&mut self, nation: NationId, closing: Value) {
        // A future treasury that keeps the turn's changes has been booked as the income.
        if self.game.future_treasury(nation).is_some() {
            return;
        }
        let held = self.game.get(nation, nation::TREASURY);
        let (Some(held), Value::Number(closing)) = (held, &closing) else {
            return self.game.put(nation.any(), nation::TREASURY.slot, closing);
        };
        // Payments and adjustments are wiped out, so no report may list them.
        let mut difference = closing.saturating_sub(held);
        let is_lost =
            |booking: &mut Booking| booking.nation == nation && booking.account == Account::Other;
        for lost in self.record.ledger.extract_if(.., is_lost) {
            difference = difference.saturating_add(lost.amount);
        }
        self.book(nation, Account::Other, difference, "the GM's own figures");
        self.game.set(nation, nation::TREASURY, Some(*closing));
        let mut ledger = self.record.ledger.iter();
        if ledger.any(|booking| booking.nation == nation && booking.account == Account::Spent) {
            let closing = show(*closing);
            self.tell(
                nation,
                format!("The GM's own figures set your treasury at {closing}, whatever you spent."),
            );
        }
    }

    fn warn_of_lost_change(&mut self, row: AnyRow, slot: usize) {
        let game = &self.game;
        let Some(next) = game.next_value(row, slot) else {
            return;
        };
        let table = game.table(row.table);
        let made = &table.row(row.index)[slot];
        if *made == next.opening || *made == next.value {
            return;
        }
        let warning = Problem::warning(format!(
            "the turn made the {} of {} {}, but it takes {} from its Next from column",
            table.slots()[slot].name,
            game.name_of(row),
            game.show(made),
            game.show(&next.value),
        ));
        let help = if next.keeps_changes {
            "in Layout, give each column of this name a Field of its own"
        } else {
            "to add the turn's changes on top, set Keep changes to yes in that row of Layout"
        };
        self.warn(game.point_at(warning.help(help), row, slot));
    }
}
