//! For `explain`: where each of a phase's hits fell, and how near the side then was to breaking.

use super::fire::{FightingRow, FightingSide};
use crate::schema::number::{self, counted};
use crate::schema::{Decimal, Text};
use crate::turn::{BattleId, Role, Turn};

/// A phase's hits on one side, once they have fallen.
pub struct FallenHits<'a> {
    pub battle: BattleId,
    pub role: Role,
    pub phase: Text,
    pub side: &'a FightingSide,
    /// How many the enemy landed.
    pub landed: i64,
    /// The rows that could take them, in the order in which they did, each with the hits that it had before.
    pub targets: Vec<(usize, i64)>,
    /// The share of the side's men that is out of the fight.
    pub share_out: Decimal,
}

impl FallenHits<'_> {
    pub fn explain(&self, turn: &mut Turn) {
        let mut placed = 0;
        for &(index, before) in &self.targets {
            let row = &self.side.rows[index];
            let taken = row.hits_taken - before;
            if taken > 0 {
                let about = row
                    .about(turn, self.battle, self.role)
                    .in_phase(self.phase.clone());
                let which = self.numbered(placed + 1, placed + taken);
                turn.remark(&about, || format!("took {which}: {}", harm(row, before)));
                placed += taken;
            }
        }

        let about = turn
            .about_side(self.battle, self.role)
            .in_phase(self.phase.clone());
        if placed < self.landed {
            let mut rows = self.side.rows.iter();
            let why = if rows.any(|row| row.is_fortification && row.shattered() < row.count) {
                "only artillery hits a fortification that no siege has opened"
            } else {
                "no unit that can take hits was left"
            };
            let lost = self.numbered(placed + 1, self.landed);
            turn.remark(&about, || format!("{lost} did no harm, since {why}"));
        }
        if placed > 0 {
            let [out, limit] = [self.share_out, self.side.break_point].map(as_percent);
            let role = self.role.name();
            turn.remark(&about, || {
                format!(
                    "the {role}s had {out}% of their men out of the fight, and break at {limit}%"
                )
            });
        }
    }

    /// `hits 1 to 3 of the attackers' 4`.
    fn numbered(&self, first: i64, last: i64) -> String {
        let enemy = self.role.enemy().name();
        if first == last {
            format!("hit {first} of the {enemy}s' {}", self.landed)
        } else {
            format!("hits {first} to {last} of the {enemy}s' {}", self.landed)
        }
    }
}

/// What the hits since `before` did to a row.
fn harm(row: &FightingRow, before: i64) -> String {
    let shattered = row.shattered() - before / row.hits_to_shatter;
    let mut told = vec![];
    if shattered > 0 {
        told.push(format!("{} shattered", counted(shattered, "unit")));
    }
    if row.odd_hits() > 0 {
        told.push(format!(
            "1 unit has {} of the {} hits that shatter it",
            row.odd_hits(),
            row.hits_to_shatter
        ));
    }
    told.join(", and ")
}

pub fn as_percent(share: Decimal) -> Decimal {
    number::round(share.saturating_mul(Decimal::ONE_HUNDRED), 1).normalize()
}
