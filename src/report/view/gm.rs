//! What only the GM is told.

use super::{Reader, View};
use crate::game::{NationId, PlaceId, RowId, place};
use crate::report::{Edit, Standing, standings};
use crate::schema::{Decimal, Problem};
use crate::turn::{Account, Change};

/// The part of the GM's view that no other reader has.
#[derive(Clone, Copy)]
pub struct Secrets<'v>(&'v View<'v>);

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
        (self.reader == Reader::Gm).then_some(Secrets(self))
    }
}

impl<'v> Secrets<'v> {
    pub fn attention(self) -> impl Iterator<Item = &'v Problem> {
        self.0
            .facts
            .played
            .warnings
            .iter()
            .chain(&self.0.record.attention)
    }

    /// The players who gave no order.
    pub fn silent(self) -> impl Iterator<Item = &'v str> {
        self.0
            .record
            .silent
            .iter()
            .map(|&nation| self.0.game.name(nation))
    }

    pub fn edits(self) -> &'v [Edit] {
        self.0.facts.played.edits
    }

    /// What scripts and Adjustments did, each with the name of the row that it was done to.
    pub fn changes(self) -> impl Iterator<Item = (&'v str, &'v Change)> {
        self.0
            .record
            .changes
            .iter()
            .map(|change| (self.0.game.name_of(change.row), change))
    }

    pub fn ledger(self) -> impl Iterator<Item = LedgerRow<'v>> {
        self.0
            .facts
            .nations
            .iter()
            .flat_map(|nation| &nation.ledger)
            .filter_map(|booking| {
                let (column, amount) = match booking.account {
                    Account::Spent => ("Spent", -booking.amount),
                    Account::Other => ("Other", booking.amount),
                    Account::Income | Account::Maintenance => return None,
                };
                Some(LedgerRow {
                    nation: self.0.game.name(booking.nation),
                    column,
                    amount,
                    why: &booking.why,
                })
            })
    }

    /// The places that changed hands, each with its old and its new owner.
    pub fn conquests(self) -> impl Iterator<Item = (&'v str, Option<&'v str>, Option<&'v str>)> {
        let before = self.0.facts.played.before;
        let game = self.0.game;
        before.all::<PlaceId>().filter_map(|place| {
            let was = before.get(place, place::OWNER);
            let now = game.get(place, place::OWNER);
            let name = |owner: Option<NationId>| owner.map(|nation| game.name(nation));
            (was != now).then(|| (game.name(place), name(was), name(now)))
        })
    }

    /// How the nations stood after each earlier turn.
    pub fn history(self) -> &'v [Standing] {
        self.0.facts.played.history
    }

    /// How they stand now, in the order in which they have their colours.
    pub fn standings(self) -> Vec<Standing> {
        let now = standings(self.0.facts.played.outcome);
        self.0
            .game
            .known_first()
            .into_iter()
            .map(|nation| now[nation.index()].clone())
            .collect()
    }
}
