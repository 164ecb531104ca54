//! A field that Layout works out from several columns, such as `Foot + Horse`.

use foldhash::HashMap;

use crate::schema::{Decimal, number};

/// The columns of one such field on one sheet, with the numbers that they held at the turn's start.
#[derive(Debug, Clone, Default)]
pub struct ColumnSum {
    /// The first is always added.
    pub terms: Vec<SumTerm>,
    /// For each row of the sheet, a number for each term.
    pub rows: HashMap<u32, Vec<Decimal>>,
}

/// One column of a [`ColumnSum`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SumTerm {
    pub column: u32,
    pub is_taken_off: bool,
}

impl ColumnSum {
    pub fn total(&self, numbers: &[Decimal]) -> Decimal {
        let mut total = Decimal::ZERO;
        for (term, &number) in self.terms.iter().zip(numbers) {
            total = total.saturating_add(if term.is_taken_off { -number } else { number });
        }
        total
    }

    /// The numbers of a row that held `old`, changed so that they come to `total`.
    pub fn changed_to(&self, old: &[Decimal], total: Decimal, is_whole: bool) -> Vec<Decimal> {
        let mut numbers = old.to_vec();
        let change = total.saturating_sub(self.total(old));
        if let Some(losses) = self.terms.iter().position(|term| term.is_taken_off) {
            // In `Issued - Lost`, a loss is noted as one, and a gain makes losses good first.
            let made_good = change.min(numbers[losses].max(Decimal::ZERO));
            numbers[losses] -= made_good;
            numbers[0] += change - made_good;
        } else if is_whole {
            numbers = self.shared_like(old, total);
        } else {
            // Money goes into the first column, and is taken from each in turn.
            let mut owed = -change;
            for number in &mut numbers {
                let paid = owed.min(*number).max(Decimal::ZERO);
                *number -= paid;
                owed -= paid;
            }
            numbers[0] -= owed;
        }
        numbers
    }

    /// `total`, shared between the added columns as `model` is. With no model, the first takes all.
    pub fn shared_like(&self, model: &[Decimal], total: Decimal) -> Vec<Decimal> {
        let mut weights = vec![Decimal::ZERO; self.terms.len()];
        for ((weight, term), &number) in weights.iter_mut().zip(&self.terms).zip(model) {
            if !term.is_taken_off {
                *weight = number.max(Decimal::ZERO);
            }
        }
        if weights.iter().all(Decimal::is_zero) {
            weights[0] = Decimal::ONE;
        }
        // Each column takes its share of what is left, so that rounding loses nobody.
        let mut weight_left: Decimal = weights.iter().sum();
        let mut left = total;
        let mut numbers = vec![];
        for weight in weights {
            let share = if weight == weight_left {
                left
            } else {
                number::round(left * number::share(weight, weight_left), 0)
            };
            numbers.push(share);
            left -= share;
            weight_left -= weight;
        }
        numbers
    }
}
