//! Takes a battle's losses from rows of units.

use super::{Amount, BattleId, Figure, Role, Turn};
use crate::game::{UnitId, unit};
use crate::schema::{LossUnit, number};

impl Turn {
    /// Takes losses from a side: whole units in row order, or men in proportion to each row's strength.
    pub fn spread_losses(&mut self, battle: BattleId, role: Role, losses: i64) {
        let units = self.survivors_of(battle, role);
        let mut losses_left = losses.max(0);
        let mut men_left = self.game.men_in_all(&units);
        let losses_in = self.game.losses_in();
        for unit in units {
            let lost = match losses_in {
                LossUnit::Unit => {
                    let ended = losses_left.min(self.game.count(unit));
                    self.game.end_units(unit, ended, "destroyed");
                    ended
                }
                LossUnit::Man => {
                    // Each row takes its share of what is left, so that rounding loses nobody.
                    let men = self.game.men_in_all(&[unit]);
                    let share = number::share(men, men_left).saturating_mul(losses_left.into());
                    men_left -= men;
                    self.wound_evenly(unit, number::whole(share).min(men))
                }
            };
            losses_left -= lost;
            let nation = self.game.nation_of(unit);
            self.battle_mut(battle).add_losses(role, nation, lost);
        }
    }

    /// All that a side has to lose, as the first line of its `losses`.
    pub fn heads_of_side(&self, battle: BattleId, role: Role) -> Amount {
        let heads = self.game.heads(&self.survivors_of(battle, role));
        let label = match self.game.losses_in() {
            LossUnit::Man => "men",
            LossUnit::Unit => "units",
        };
        Amount::new(heads, label)
    }

    /// Works out the `losses` of a whole side: a whole number, and no more than it has.
    pub fn work_losses(&mut self, battle: BattleId, role: Role, losses: Figure) -> i64 {
        let all = self.heads_of_side(battle, role);
        let losses = self.work_then(losses, &self.about_side(battle, role), |losses| {
            losses.at_least(0).at_most(all).round();
        });
        number::whole(losses)
    }

    /// Takes losses from some rows of a side, in proportion to their [heads](crate::game::Game::heads).
    pub fn share_losses(&mut self, battle: BattleId, role: Role, units: &[UnitId], losses: i64) {
        let mut losses_left = losses.max(0);
        let mut heads_left = self.game.heads(units);
        for &unit in units {
            // Each row takes its share of what is left, so that rounding loses nobody.
            let heads = self.game.heads(&[unit]);
            let share = number::share(heads, heads_left).saturating_mul(losses_left.into());
            let lost = number::whole(share).min(heads);
            heads_left -= heads;
            losses_left -= lost;
            if lost == 0 {
                continue;
            }
            if self.game.men(unit) == 0 {
                self.game.end_units(unit, lost, "destroyed");
            } else {
                self.wound_evenly(unit, lost);
            }
            let nation = self.game.nation_of(unit);
            self.battle_mut(battle).add_losses(role, nation, lost);
        }
    }

    /// Takes men from each unit of a row, and ends the row if it has none left. Gives the men lost in all.
    pub fn wound(&mut self, unit: UnitId, men_each: i64) -> i64 {
        let men = self.game.men(unit);
        let count = self.game.count(unit);
        let lost = men_each.clamp(0, men);
        if lost > 0 {
            self.game.set(unit, unit::MEN, Some(men - lost));
            if lost == men {
                self.game.end_row(unit, "destroyed");
            }
        }
        lost * count
    }

    /// Takes so many men in all from a row, and gives the men lost. Its first units take the men that do not
    /// divide evenly, and so become a row apart.
    fn wound_evenly(&mut self, unit: UnitId, men: i64) -> i64 {
        let count = self.game.count(unit);
        let each = men / count;
        match self.game.split(unit, men % count) {
            Some(rest) => self.wound(unit, each + 1) + self.wound(rest, each),
            None => self.wound(unit, each),
        }
    }
}
