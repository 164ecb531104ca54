//! Treasuries. Every change to one is booked, so that they add up.

use super::{About, Amount, Audience, Ending, Figure, Order, Turn};
use crate::game::{
    Game, Holder, NationId, RowId, Settings, TypeId, UnitId, nation, setting, unit_type,
};
use crate::schema::number::show;
use crate::schema::{Decimal, LOTS, Problem, Text};

/// A column of the Treasury sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Account {
    Income,
    /// What units cost.
    Spent,
    Maintenance,
    /// Payments, scripts and adjustments.
    Other,
}

/// Money that came in or, below 0, went out.
#[derive(Debug, Clone, PartialEq)]
pub struct Booking {
    pub nation: NationId,
    pub account: Account,
    pub amount: Decimal,
    pub why: Text,
    pub cause: Cause,
}

/// What moved a sum of money. The reports judge by it who may read the reason.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Rules,
    /// A script that gave no reason, so that the reason is its ability's name.
    Ability(Holder),
    /// A script that put its reason in words.
    AbilityWithReason(Holder),
    /// A row of Adjustments, and whom the GM tells of it.
    Adjustment(Audience),
}

/// The maintenance of one row, as it was when it was paid.
#[derive(Debug, Clone, PartialEq)]
pub struct Bill {
    pub nation: NationId,
    pub unit_type: Option<TypeId>,
    pub count: i64,
    pub each: Decimal,
}

impl Turn {
    /// Changes a treasury, even into debt. A blank treasury stays blank.
    pub fn book(
        &mut self,
        nation: NationId,
        account: Account,
        amount: Decimal,
        why: impl Into<Text>,
    ) {
        self.enter(Booking {
            nation,
            account,
            amount,
            why: why.into(),
            cause: Cause::Rules,
        });
    }

    /// As [`Self::book`], for what a script or an adjustment does.
    pub fn book_other(&mut self, nation: NationId, amount: Decimal, why: &str, cause: Cause) {
        self.enter(Booking {
            nation,
            account: Account::Other,
            amount,
            why: why.into(),
            cause,
        });
    }

    fn enter(&mut self, booking: Booking) {
        let Booking { nation, amount, .. } = booking;
        if amount.is_zero() {
            return;
        }
        let treasury = self.game.get(nation, nation::TREASURY);
        self.game.set(
            nation,
            nation::TREASURY,
            treasury.map(|money| money.saturating_add(amount)),
        );
        self.record.ledger.push(booking);
    }

    /// Rejects an order that the treasury cannot pay for now.
    pub fn afford(&self, order: &Order, cost: Decimal, what: &str) -> Result<(), Ending> {
        let Some(treasury) = self.game.get(order.nation, nation::TREASURY) else {
            return Ok(());
        };
        // What has been paid to it is not mentioned, since that may or may not have come yet.
        let gifts = self.gifts.entry(order.nation).unwrap_or(Decimal::ZERO);
        let treasury = treasury.saturating_sub(gifts);
        order.require("money", cost <= treasury || cost <= Decimal::ZERO, || {
            format!(
                "{what} would cost {}, and the treasury holds {}",
                show(cost),
                show(treasury)
            )
        })
    }

    /// Where nations go by lot, keeps a payment from being spent in this turn, so that it is all one who goes first.
    pub(super) fn hold_gift(&mut self, payee: NationId, amount: Decimal) {
        if self.game.follows(LOTS) {
            let gifts = self.gifts.clone();
            let earlier = gifts.entry(payee).unwrap_or(Decimal::ZERO);
            gifts.set_entry(self, payee, Some(earlier.saturating_add(amount)));
        }
    }

    /// Pays for units, or rejects the order.
    pub fn spend(&mut self, order: &Order, cost: Decimal, what: &str) -> Result<(), Ending> {
        self.afford(order, cost, what)?;
        self.book(order.nation, Account::Spent, -cost, what);
        Ok(())
    }

    /// The figure `cost` of a type before any rule or ability, if it has a cost.
    pub fn price(&self, kind: TypeId) -> Result<Figure, Ending> {
        let name = self.game.name(kind);
        let cell = self.game.address(kind.any(), unit_type::COST.slot);
        match self.game.get(kind, unit_type::COST) {
            Some(cost) => Ok(Figure::of(
                "cost",
                Amount::new(cost, name).with_source(cell),
            )),
            None => Err(Ending::rejected(
                "cost",
                format!("{name} has no cost, so it cannot be raised"),
            )),
        }
    }

    /// What one unit costs once abilities have had their say, which is never below 0.
    pub fn cost(&mut self, price: Figure, about: &About) -> Decimal {
        self.work_then(price, about, |cost| {
            cost.at_least(0);
        })
    }

    /// Each nation gets its income and pays for every living unit.
    pub(super) fn settle_accounts(&mut self) {
        let bills = self.charge_maintenance();
        for (nation, bill) in self.game.all::<NationId>().zip(bills) {
            let income = income_of(&self.game, nation, bill);
            let income = self.work(income, &About::nation(nation));
            self.book(nation, Account::Income, income, "income");
            self.book(nation, Account::Maintenance, -bill, "maintenance");
            self.game.set(nation, nation::MAINTENANCE, Some(bill));
        }
    }

    /// Works out each row's maintenance, and gives each nation's total.
    fn charge_maintenance(&mut self) -> Vec<Decimal> {
        let bases: Vec<Amount> = self
            .game
            .all()
            .map(|kind| base_maintenance(&self.game, kind))
            .collect();
        let mut totals = vec![Decimal::ZERO; self.game.all::<NationId>().len()];
        for unit in self.game.all::<UnitId>() {
            if !self.game.is_living(unit) {
                continue;
            }
            let about = About::unit(&self.game, unit);
            let base = about
                .unit_type
                .map_or_else(|| Amount::from(0), |kind| bases[kind.index()].clone());
            let mut maintenance = Figure::of("maintenance", base);
            self.rules
                .campaign
                .maintenance(&self.game, unit, &mut maintenance);
            follow_the_men(&self.game, unit, &mut maintenance);
            let each = self.work(maintenance, &about);
            let count = self.game.count(unit);
            let total = &mut totals[about.nation.index()];
            *total = total.saturating_add(each.saturating_mul(count.into()));
            self.game.note_maintenance(unit, each);
            self.record.bills.push(Bill {
                nation: about.nation,
                unit_type: about.unit_type,
                count,
                each,
            });
        }
        totals
    }

    /// Tells the GM and the player of each treasury that ends below 0.
    pub(super) fn report_debts(&mut self) {
        for nation in self.game.all::<NationId>() {
            if let Some(treasury) = self.game.get(nation, nation::TREASURY)
                && treasury < Decimal::ZERO
            {
                let debt = show(-treasury);
                let warning =
                    Problem::warning(format!("{} is {debt} in debt", self.game.name(nation)));
                self.warn(self.game.point(warning, nation, nation::TREASURY));
                self.tell(nation, format!("Your treasury is {debt} in debt."));
            }
        }
    }
}

/// A nation's income before abilities. One that is net of maintenance has the `bill` added back, since the
/// turn charges that itself.
fn income_of(game: &Game, nation: NationId, bill: Decimal) -> Figure {
    let mut income = Figure::new("income");
    let future = game.future_treasury(nation);
    if let Some((opening, future, cell)) = future {
        let treasury = game.address(nation.any(), nation::TREASURY.slot);
        income.add(Amount::new(future, "next treasury").with_source(Some(cell.clone())));
        income.subtract(Amount::new(opening, "treasury").with_source(treasury));
    } else {
        let cell = game.address(nation.any(), nation::INCOME.slot);
        income.add(Amount::new(game.get(nation, nation::INCOME), "income").with_source(cell));
    }
    if future.is_some() || game.get(Settings, setting::INCOME_IS_NET) {
        income.add(Amount::new(bill, "maintenance added back"));
    }
    income
}

/// With `Upkeep follows men`, a unit pays for its share of its full strength.
fn follow_the_men(game: &Game, unit: UnitId, maintenance: &mut Figure) {
    if !game.get(Settings, setting::UPKEEP_FOLLOWS_MEN) {
        return;
    }
    let men = game.men(unit);
    let full = game.full_strength(unit);
    if full > 0 && men != full {
        let cell = game.address(Settings.any(), setting::UPKEEP_FOLLOWS_MEN.slot);
        maintenance.times(Amount::new(men, "men").with_source(cell));
        maintenance.divide(Amount::new(full, "men at full strength"));
    }
}

fn base_maintenance(game: &Game, kind: TypeId) -> Amount {
    let cell = game.address(kind.any(), unit_type::MAINTENANCE.slot);
    Amount::new(game.get(kind, unit_type::MAINTENANCE), game.name(kind)).with_source(cell)
}
