//! One phase of a battle: both sides roll, and their hits fall at once.

use super::RegimentsBattle;
use crate::game::UnitId;
use crate::schema::{Decimal, Source, Text, number};
use crate::turn::{Amount, BattleId, Die, Figure, Role, Turn};

/// One side as it fights.
pub struct FightingSide {
    /// In row order, which is the order in which they roll.
    pub rows: Vec<FightingRow>,
    /// The rows that can still take hits, the next to be hit last.
    targets: Vec<usize>,
    break_point: Decimal,
}

/// A row of like units, which are shattered from the first to the last.
#[derive(Debug, Default)]
pub struct FightingRow {
    /// `None` for a city's free militia.
    pub unit: Option<UnitId>,
    pub count: i64,
    pub men: i64,
    pub combat: Decimal,
    /// The least roll that hits, or `None` if it never rolls.
    pub needs: Option<i64>,
    pub hits_to_shatter: i64,
    pub hits_taken: i64,
    /// Ready artillery, which fires first and takes no hits.
    pub is_guns: bool,
    pub is_engineers: bool,
    pub is_fortification: bool,
    /// Its hits can fall on fortifications.
    pub reaches_forts: bool,
}

/// A phase of the battle.
#[derive(Debug, Clone, Copy)]
pub enum BattlePhase {
    Artillery,
    /// Whether each side has it.
    FreeFire([bool; 2]),
    Round(i64),
}

/// What one side lands in a phase.
#[derive(Debug, Clone, Copy, Default)]
struct Hits {
    all: i64,
    reaching_forts: i64,
}

impl RegimentsBattle {
    pub(super) fn exchange(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        sides: &mut [FightingSide; 2],
        battle_phase: BattlePhase,
    ) {
        let hits = Role::BOTH
            .map(|role| self.fire(turn, battle, role, &sides[role as usize], battle_phase));
        for role in Role::BOTH {
            sides[role.enemy() as usize].take(hits[role as usize]);
        }
    }

    fn fire(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        fighters: &FightingSide,
        battle_phase: BattlePhase,
    ) -> Hits {
        let stream = turn.battle(battle).stream;
        let die = Die::sides(self.rules.battle_die.whole());
        let phase = battle_phase.name();
        let mut hits = Hits::default();
        let mut rolls = 0;
        for row in fighters
            .rows
            .iter()
            .filter(|row| battle_phase.has(role, row))
        {
            let Some(needs) = row.needs else { continue };
            for nth in row.shattered() + 1..=row.count {
                let roll = match row.unit {
                    Some(unit) => turn.roll_for(stream, die, &phase, unit, nth),
                    None => turn.roll(
                        stream,
                        die,
                        smol_str::format_smolstr!("{phase}, free militia {nth}"),
                    ),
                };
                rolls += 1;
                hits.all += i64::from(roll >= needs);
                hits.reaching_forts += i64::from(roll >= needs && row.reaches_forts);
            }
        }
        if rolls == 0 {
            return hits;
        }
        // Abilities may change the number of hits.
        let mut figure = Figure::of("hits", Amount::new(rolls, "rolls"));
        figure.subtract(Amount::new(rolls - hits.all, "that missed").with_source(Source::Dice));
        let all = number::whole(turn.work_then(
            figure,
            &turn.about_side(battle, role).in_phase(phase),
            |hits| {
                hits.round().at_least(0);
            },
        ));
        Hits {
            all,
            reaching_forts: hits.reaching_forts.min(all),
        }
    }
}

impl FightingSide {
    pub fn new(rows: Vec<FightingRow>, break_point: Decimal) -> Self {
        let mut targets: Vec<usize> = (0..rows.len())
            .filter(|&index| !rows[index].is_guns)
            .collect();
        targets.sort_by_key(|&index| {
            (
                rows[index].is_fortification,
                rows[index].is_engineers,
                rows[index].combat,
            )
        });
        targets.reverse();
        Self {
            rows,
            targets,
            break_point,
        }
    }

    /// The share of its men that is shattered, if that breaks it.
    pub fn broken_share(&self, guns_are_lost: bool) -> Option<Decimal> {
        let mut men = 0;
        let mut shattered_men = 0;
        for row in self.rows.iter().filter(|row| !row.is_guns) {
            men += row.men * row.count;
            shattered_men += row.men * row.shattered();
        }
        let share = match shattered_men {
            // Guns with nobody to guard them break wholly, once their time is up.
            _ if men == 0 && (guns_are_lost || self.rows.is_empty()) => Decimal::ONE,
            0 => return None,
            shattered => number::share(shattered, men),
        };
        (share >= self.break_point).then_some(share)
    }

    /// The hits that cannot reach fortifications are placed first.
    fn take(&mut self, hits: Hits) {
        self.place(hits.all - hits.reaching_forts, false);
        self.place(hits.reaching_forts, true);
    }

    /// Lets hits fall on one row until all its units are shattered, and then on the next.
    fn place(&mut self, mut hits: i64, reach_forts: bool) {
        while let Some(row) = self.targets.last().map(|&index| &mut self.rows[index]) {
            if hits == 0 || row.is_fortification && !reach_forts {
                return;
            }
            let taken = hits.min(row.hits_to_shatter * row.count - row.hits_taken);
            row.hits_taken += taken;
            hits -= taken;
            if row.shattered() == row.count {
                self.targets.pop();
            }
        }
    }
}

impl FightingRow {
    /// How many of its units are shattered.
    pub fn shattered(&self) -> i64 {
        self.hits_taken / self.hits_to_shatter
    }
}

impl BattlePhase {
    pub fn name(self) -> Text {
        match self {
            Self::Artillery => Text::new_static("artillery"),
            Self::FreeFire(_) => Text::new_static("free fire"),
            Self::Round(round) => smol_str::format_smolstr!("round {round}"),
        }
    }

    fn has(self, role: Role, row: &FightingRow) -> bool {
        match self {
            Self::Artillery => row.is_guns,
            Self::FreeFire(sides) => sides[role as usize],
            Self::Round(_) => true,
        }
    }
}
