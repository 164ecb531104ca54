//! What only the GM is told.

use super::{ReportReader, View};
use crate::report::Edit;
use crate::report::missed::{MissedTurns, missed_turns};
use crate::schema::{Decimal, Problem};
use crate::turn::{Account, Change};

/// The part of the GM's view that no other reader has.
#[derive(Clone, Copy)]
pub struct Secrets<'v> {
    view: &'v View<'v>,
}

/// A sum behind `Spent` or `Other`. Its reason may be the GM's own.
pub struct LedgerRow<'a> {
    pub nation: &'a str,
    pub column: &'static str,
    /// As that column of Treasury counts it.
    pub amount: Decimal,
    pub why: &'a str,
}

impl View<'_> {
    /// `None` for anybody but the GM.
    pub fn secrets(&self) -> Option<Secrets<'_>> {
        (self.reader == ReportReader::Gm).then_some(Secrets { view: self })
    }
}

impl<'v> Secrets<'v> {
    /// Every warning, from reading the game and then from playing it.
    pub fn attention(self) -> impl Iterator<Item = &'v Problem> {
        let warnings = self.view.facts.played.warnings;
        warnings.iter().chain(&self.view.record.attention)
    }

    /// The players who gave no order.
    pub fn silent(self) -> impl Iterator<Item = &'v str> {
        self.view
            .record
            .silent
            .iter()
            .map(|&nation| self.view.game.name(nation))
    }

    /// For each player, the turns in which it gave no order.
    pub fn missed_turns(self) -> Vec<MissedTurns> {
        let earlier = self.view.earlier_standings().into_iter();
        missed_turns(self.view.game, earlier.chain(&self.view.facts.standings))
    }

    pub fn edits(self) -> &'v [Edit] {
        self.view.facts.played.edits
    }

    /// What scripts and Adjustments did, each with the name of the row that it was done to.
    pub fn changes(self) -> impl Iterator<Item = (&'v str, &'v Change)> {
        self.view
            .record
            .changes
            .iter()
            .map(|change| (self.view.game.name_of(change.row), change))
    }

    /// Every sum behind `Spent` and `Other`, by nation.
    pub fn ledger(self) -> impl Iterator<Item = LedgerRow<'v>> {
        let view = self.view;
        let bookings = view.facts.nations.iter().flat_map(|nation| &nation.ledger);
        bookings.filter_map(move |booking| {
            let (column, amount) = match booking.account {
                Account::Spent => ("Spent", -booking.amount),
                Account::Other => ("Other", booking.amount),
                Account::Income | Account::Maintenance => return None,
            };
            Some(LedgerRow {
                nation: view.game.name(booking.nation),
                column,
                amount,
                why: &booking.why,
            })
        })
    }
}
