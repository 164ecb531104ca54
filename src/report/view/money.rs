//! The money of the reader's nation, or for the GM of every nation.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::View;
use crate::game::{NationId, RowId, TypeId, nation};
use crate::schema::{Decimal, Text, number};
use crate::turn::Account;

/// A nation's money over the turn. `opening` and `closing` are `None` where it keeps no treasury.
#[derive(Debug, Clone, Serialize)]
pub struct Treasury {
    pub nation: Text,
    #[serde(serialize_with = "as_number")]
    pub opening: Option<Decimal>,
    #[serde(serialize_with = "as_number")]
    pub income: Decimal,
    #[serde(serialize_with = "as_number")]
    pub spent: Decimal,
    #[serde(serialize_with = "as_number")]
    pub maintenance: Decimal,
    #[serde(serialize_with = "as_number")]
    pub other: Decimal,
    #[serde(serialize_with = "as_number")]
    pub closing: Option<Decimal>,
}

/// What a nation paid for its units of one type.
pub struct MaintenanceRow<'a> {
    pub nation: &'a str,
    pub unit_type: &'a str,
    pub count: i64,
    /// The mean, where abilities make some units dearer than others.
    pub each: Decimal,
    pub cost: Decimal,
}

impl<'a> View<'a> {
    pub fn treasuries(&self) -> impl Iterator<Item = Treasury> {
        self.open_books().map(|nation| Treasury {
            nation: self.game.name(nation).into(),
            opening: self.record.opening.get(nation.index()).copied().flatten(),
            income: self.booked(nation, Account::Income),
            spent: Decimal::ZERO.saturating_sub(self.booked(nation, Account::Spent)),
            maintenance: Decimal::ZERO.saturating_sub(self.booked(nation, Account::Maintenance)),
            other: self.booked(nation, Account::Other),
            closing: self.game.get(nation, nation::TREASURY),
        })
    }

    /// By nation, then in the order of the unit types.
    pub fn maintenance(&self) -> impl Iterator<Item = MaintenanceRow<'a>> {
        self.open_books().flat_map(move |nation| {
            let mut totals: BTreeMap<Option<TypeId>, (i64, Decimal)> = BTreeMap::new();
            for bill in &self.facts.nations[nation.index()].bills {
                let (count, cost) = totals.entry(bill.unit_type).or_default();
                *count += bill.count;
                *cost = cost.saturating_add(bill.each.saturating_mul(bill.count.into()));
            }
            totals
                .into_iter()
                .map(move |(kind, (count, cost))| MaintenanceRow {
                    nation: self.game.name(nation),
                    unit_type: kind.map_or("", |kind| self.game.name(kind)),
                    count,
                    each: number::share(cost, count),
                    cost,
                })
        })
    }

    fn booked(&self, nation: NationId, account: Account) -> Decimal {
        let ledger = self.facts.nations[nation.index()].ledger.iter();
        let amounts = ledger
            .filter(|booking| booking.account == account)
            .map(|booking| booking.amount);
        amounts.fold(Decimal::ZERO, Decimal::saturating_add)
    }
}

impl Treasury {
    /// The names of [`Treasury::sums`].
    pub const SUMS: [&str; 6] = [
        "Opening",
        "Income",
        "Spent",
        "Maintenance",
        "Other",
        "Closing",
    ];

    pub fn sums(&self) -> [Option<Decimal>; 6] {
        let flows = [self.income, self.spent, self.maintenance, self.other];
        let [income, spent, maintenance, other] = flows.map(Some);
        [
            self.opening,
            income,
            spent,
            maintenance,
            other,
            self.closing,
        ]
    }

    /// Whether the nation has anything to do with money.
    pub fn is_used(&self) -> bool {
        self.closing.is_some() || self.sums().iter().flatten().any(|sum| !sum.is_zero())
    }
}

/// Writes money as a JSON number.
pub fn as_number<T: Copy + Into<Option<Decimal>>, S: Serializer>(
    money: &T,
    to: S,
) -> Result<S::Ok, S::Error> {
    (*money).into().map(number::to_float).serialize(to)
}
