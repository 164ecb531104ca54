//! The money of the reader's nation, or for the GM of every nation.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::View;
use crate::game::{Holder, NationId, RowId, TypeId, nation, place};
use crate::schema::{Decimal, Text, name, number};
use crate::turn::{Account, Audience, Booking, Cause};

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

/// The money under `Other` that came or went for one reason.
pub struct OtherSum<'a> {
    pub why: &'a str,
    pub amount: Decimal,
}

impl<'a> View<'a> {
    pub fn treasuries(&self) -> impl Iterator<Item = Treasury> {
        self.known_nations().map(|nation| Treasury {
            nation: self.game.name(nation).into(),
            opening: self.record.opening.get(nation.index()).copied().flatten(),
            income: self.booked(nation, Account::Income),
            spent: Decimal::ZERO.saturating_sub(self.booked(nation, Account::Spent)),
            maintenance: Decimal::ZERO.saturating_sub(self.booked(nation, Account::Maintenance)),
            other: self.booked(nation, Account::Other),
            closing: self.game.get(nation, nation::TREASURY),
        })
    }

    /// What was paid for each unit type, by nation and then in the order of the types.
    pub fn maintenance(&self) -> impl Iterator<Item = MaintenanceRow<'a>> {
        self.known_nations()
            .flat_map(move |nation| self.maintenance_of(nation))
    }

    fn maintenance_of(&self, nation: NationId) -> Vec<MaintenanceRow<'a>> {
        let mut totals: BTreeMap<Option<TypeId>, (i64, Decimal)> = BTreeMap::new();
        for bill in &self.facts.nations[nation.index()].bills {
            let (count, cost) = totals.entry(bill.unit_type).or_default();
            *count += bill.count;
            *cost = cost.saturating_add(bill.each.saturating_mul(bill.count.into()));
        }
        let rows = totals
            .into_iter()
            .map(|(kind, (count, cost))| MaintenanceRow {
                nation: self.game.name(nation),
                unit_type: kind.map_or("", |kind| self.game.name(kind)),
                count,
                each: number::share(cost, count),
                cost,
            });
        rows.collect()
    }

    /// What makes up the reader's `Other`. Sums with the same reason are added together. Those whose
    /// reason is secret come last, as one, so that nothing shows how many there were.
    pub fn other_sums(&self) -> Vec<OtherSum<'a>> {
        let mut sums: Vec<OtherSum> = vec![];
        let mut positions: HashMap<&str, usize> = HashMap::default();
        let mut unexplained = Decimal::ZERO;
        let ledger = self
            .known_nations()
            .flat_map(|nation| &self.facts.nations[nation.index()].ledger);
        for booking in ledger.filter(|booking| booking.account == Account::Other) {
            if !self.knows_reason(booking) {
                unexplained = unexplained.saturating_add(booking.amount);
                continue;
            }
            let position = *positions.entry(&booking.why).or_insert(sums.len());
            match sums.get_mut(position) {
                Some(sum) => sum.amount = sum.amount.saturating_add(booking.amount),
                None => sums.push(OtherSum {
                    why: &booking.why,
                    amount: booking.amount,
                }),
            }
        }
        if !unexplained.is_zero() {
            sums.push(OtherSum {
                why: "for a reason known to the GM",
                amount: unexplained,
            });
        }
        sums
    }

    /// Whether a nation may read why a sum was booked to it.
    fn knows_reason(&self, booking: &Booking) -> bool {
        let nation = booking.nation;
        match booking.cause {
            Cause::Rules => true,
            Cause::Ability(holder) | Cause::AbilityWithReason(holder)
                if holder == Holder::Game || self.owner(holder) == Some(nation) =>
            {
                true
            }
            Cause::Ability(_) => false,
            Cause::AbilityWithReason(holder) => !self.gives_away(&booking.why, holder),
            Cause::Adjustment(told) => told == Audience::All || told == Audience::Nation(nation),
        }
    }

    /// The nation that an ability's holder belongs to.
    fn owner(&self, holder: Holder) -> Option<NationId> {
        match holder {
            Holder::Game => None,
            Holder::Place(id) => self.game.get(id, place::OWNER),
            Holder::Nation(id) => Some(id),
            Holder::Leader(id) => self.game.nation_of_leader(id).into(),
            Holder::Unit(id) => Some(self.game.nation_of(id)),
        }
    }

    /// Whether a reason names the leader, unit or nation that is behind it, as in "stolen by France".
    fn gives_away(&self, why: &str, holder: Holder) -> bool {
        let holder_name = match holder {
            Holder::Leader(id) => Some(self.game.name(id)),
            Holder::Unit(id) => Some(self.game.name(id)),
            Holder::Game | Holder::Place(_) | Holder::Nation(_) => None,
        };
        let nation_name = self.owner(holder).map(|nation| self.game.name(nation));
        let why = name::key(why);
        let mut names = holder_name.into_iter().chain(nation_name).map(name::key);
        names.any(|name| !name.is_empty() && why.contains(name.as_str()))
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

    /// Whether the nation keeps a treasury, or got or paid anything.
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
