//! A side's fortune in a battle, and the two things that it bears on: the rolls that its units need, and its
//! break point.

use super::RegimentsBattle;
use super::fire::{FightingRow, FightingSide};
use crate::schema::{Decimal, Source, number};
use crate::turn::{Amount, BattleId, Die, Figure, Role, Turn};

impl RegimentsBattle {
    /// Makes a side of these rows, ready to roll.
    pub(super) fn fighting_side(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        mut rows: Vec<FightingRow>,
    ) -> FightingSide {
        let fortune = self.roll_fortune(turn, battle, role);
        for row in rows.iter_mut().filter(|row| row.combat > Decimal::ZERO) {
            row.needs = Some(self.roll_needed(row, fortune));
            if turn.is_explaining() {
                let about = row.about(turn, battle, role);
                turn.show_working(self.working_of_roll(row, fortune), about);
            }
        }
        let break_point = self.break_point(turn, battle, role, fortune);
        FightingSide::new(rows, fortune, break_point)
    }

    fn roll_fortune(&self, turn: &mut Turn, battle: BattleId, role: Role) -> Decimal {
        let most = self.rules.fortune.whole();
        if most == 0 {
            return Decimal::ZERO;
        }
        let stream = turn.battle(battle).stream;
        let what = smol_str::format_smolstr!("{}'s fortune", role.name());
        let roll = turn.roll(stream, Die::sides(2 * most + 1), what);
        let mut fortune = Figure::of(
            "fortune",
            Amount::new(roll, "rolled").with_source(Source::Dice),
        );
        let middle =
            Amount::of(&self.rules.fortune, "the die's middle").map(|most| most + Decimal::ONE);
        fortune.subtract(middle);
        turn.work(fortune, &turn.about_side(battle, role))
    }

    /// The least roll that hits.
    fn roll_needed(&self, row: &FightingRow, fortune: Decimal) -> i64 {
        let needed = self.rules.to_hit.number() - row.combat - row.bonus - fortune;
        number::whole(needed.ceil()).max(self.rules.always_misses.whole() + 1)
    }

    /// The same sum, line by line.
    fn working_of_roll(&self, row: &FightingRow, fortune: Decimal) -> Figure {
        let mut needed = Figure::of("roll needed", &self.rules.to_hit);
        needed.subtract(Amount::new(row.combat, "combat"));
        needed.subtract(Amount::new(row.bonus, "roll bonus"));
        needed.subtract(Amount::new(fortune, "fortune"));
        needed.at_least(Amount::new(needed.value().ceil(), "the next whole number"));
        let lowest_hit = Amount::of(
            &self.rules.always_misses,
            "since a lower roll always misses",
        );
        needed.at_least(lowest_hit.map(|miss| miss + Decimal::ONE));
        needed
    }

    fn break_point(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        fortune: Decimal,
    ) -> Decimal {
        let usual = Amount::of(&self.rules.break_point, "of its men shattered");
        let about = turn.about_side(battle, role);
        turn.work_then(Figure::of("break point", usual), &about, |break_point| {
            // Fortune never decides whether a side can break at all.
            if !fortune.is_zero() && break_point.value() <= Decimal::ONE {
                let nerve = Amount::of(&self.rules.nerve_from_fortune, "fortune").each(fortune);
                break_point.add(nerve).at_most(1);
            }
        })
    }
}

/// Tells whom fortune favoured, if either side.
pub fn tell_fortune(sides: &[FightingSide; 2]) -> Option<String> {
    let [attackers, defenders] = sides.each_ref().map(|side| side.fortune.normalize());
    let favoured = match attackers.cmp(&defenders) {
        std::cmp::Ordering::Greater => Role::Attacker,
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Less => Role::Defender,
    };
    Some(format!(
        "Fortune favoured the {}s, by {}.",
        favoured.name(),
        number::show((attackers - defenders).abs())
    ))
}
