//! A nation's attacks together send no more troops than it has.

use super::MapgameBattle;
use super::columns::country;
use super::verbs::TROOPS;
use crate::schema::number::{self, show};
use crate::schema::{Decimal, UsualOrder};
use crate::turn::{Ending, Order, Turn};

impl MapgameBattle {
    /// Rejects an attack whose `Count` is more than the nation's earlier attacks have left.
    pub(super) fn check_troops_left(&self, turn: &Turn, order: &Order) -> Result<(), Ending> {
        let (Some(sent), Some(spare)) = (order.count, self.spare_troops(turn, order)) else {
            return Ok(());
        };
        order.require(TROOPS, sent <= spare.troops, || {
            let left = show(spare.troops);
            format!(
                "it sends {}, and your other attacks leave {left}",
                show(sent)
            )
        })
    }

    /// Gives an attack that has no `Count` an even share of the troops that are left.
    pub(super) fn give_share(&self, turn: &mut Turn, attack: &mut Order) -> Result<(), Ending> {
        let (None, Some(spare)) = (attack.count, self.spare_troops(turn, attack)) else {
            return Ok(());
        };
        let share = match spare.other_sharers {
            0 => spare.troops,
            others => number::share(spare.troops, others + 1).floor(),
        };
        if share <= Decimal::ZERO {
            return Err(Ending::rejected(
                TROOPS,
                "your other attacks leave none for it",
            ));
        }
        self.shares.set_entry(turn, attack.row, Some(share));
        attack.count = Some(share);
        Ok(())
    }

    /// What a nation's other attacks leave for this one. `None` if it need not share: an ability has lifted the
    /// limit, a script has brought it about, or the nation's Troops are not kept.
    fn spare_troops(&self, turn: &Turn, attack: &Order) -> Option<SpareTroops> {
        let troops = self.facts().nation(attack.nation, country::TROOPS);
        let is_bound = attack.is(UsualOrder::Attack) && !attack.waives(TROOPS);
        if !self.rules.attacks_share_troops.is_on() || !is_bound || troops.is_zero() {
            return None;
        }
        let mut spare = SpareTroops {
            troops,
            other_sharers: 0,
        };
        for other in turn.remembered(UsualOrder::Attack) {
            if other.nation != attack.nation || other.row == attack.row || other.waives(TROOPS) {
                continue;
            }
            match other.count.or(self.shares.entry(other.row)) {
                Some(sent) => spare.troops = (spare.troops - sent).max(Decimal::ZERO),
                None => spare.other_sharers += 1,
            }
        }
        Some(spare)
    }
}

/// The troops that no attack has taken, and how many other attacks wait for a share of them.
struct SpareTroops {
    troops: Decimal,
    other_sharers: i64,
}
