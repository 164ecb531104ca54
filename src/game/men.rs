//! Counting in men, for games whose orders name a number of men and not of units.

use super::{Game, Settings, UnitId, setting, unit, unit_type};
use crate::schema::LossUnit;

impl Game {
    /// What a battle's losses count.
    pub fn losses_in(&self) -> LossUnit {
        if let Some(fixed) = self.declared.losses_in {
            return fixed;
        }
        let has_men = self
            .all()
            .any(|kind| self.get(kind, unit_type::MEN) > Some(0))
            || self.all().any(|unit| !self.is_blank(unit, unit::MEN));
        if has_men {
            LossUnit::Man
        } else {
            LossUnit::Unit
        }
    }

    /// The men of some rows, where a unit that has none counts as one.
    pub fn heads(&self, units: &[UnitId]) -> i64 {
        let heads = units
            .iter()
            .map(|&unit| self.men(unit).max(1) * self.count(unit));
        heads.fold(0, i64::saturating_add)
    }

    /// Whether an order's `Count` of these units is a number of men. Units with no men, such as depots,
    /// are always counted whole.
    pub fn counts_in_men(&self, units: &[UnitId]) -> bool {
        self.get(Settings, setting::ORDERS_COUNT_MEN) && self.men_in_all(units) > 0
    }

    /// The rows that hold the first `men` of these units. If need be, one unit is divided in two.
    pub fn take_men(&mut self, units: &[UnitId], men: i64) -> Vec<UnitId> {
        let mut wanted = men;
        let mut taken = vec![];
        for &unit in units {
            let each = self.men(unit);
            if wanted == 0 || each == 0 || !self.is_living(unit) {
                continue;
            }
            let whole = self.count(unit).min(wanted / each);
            wanted -= whole * each;
            let mut rest = Some(unit);
            if whole > 0 {
                rest = self.split(unit, whole);
                taken.push(unit);
            }
            if let Some(rest) = rest.filter(|_| wanted > 0) {
                taken.push(self.detach(rest, wanted));
                wanted = 0;
            }
        }
        taken
    }

    /// Takes the first `men` of these units away for good. Those that are left keep their rows.
    pub fn end_men(&mut self, units: &[UnitId], men: i64, why: &str) {
        let mut left = men;
        for &unit in units {
            let each = self.men(unit);
            if left == 0 || each == 0 || !self.is_living(unit) {
                continue;
            }
            let whole = self.count(unit).min(left / each);
            self.end_units(unit, whole, why);
            left -= whole * each;
            if left > 0 && self.is_living(unit) {
                self.weaken_last(unit, each - left);
                left = 0;
            }
        }
    }

    /// Leaves the last unit of a row with so many men, in a row of its own.
    pub fn weaken_last(&mut self, unit: UnitId, men: i64) {
        let last = self.split(unit, self.count(unit) - 1).unwrap_or(unit);
        self.set(last, unit::MEN, Some(men));
    }

    /// Makes a new unit of `men` from the last unit of a row, which has more.
    fn detach(&mut self, unit: UnitId, men: i64) -> UnitId {
        let each = self.men(unit);
        let count = self.count(unit);
        // The row counts one unit more for a moment, so that the new one is a part split from it.
        self.set(unit, unit::COUNT, count + 1);
        let detachment = self.split(unit, count).unwrap_or(unit);
        self.set(detachment, unit::MEN, Some(men));
        self.weaken_last(unit, each - men);
        detachment
    }
}
