//! One phase of a battle: both sides roll, and their hits fall at once.

use super::RegimentsBattle;
use super::hits::FallenHits;
use crate::game::{TypeId, UnitId};
use crate::schema::{Decimal, Source, Text, number};
use crate::turn::{About, Amount, BattleId, Die, Figure, Role, Turn};

/// One side as it fights.
pub struct FightingSide {
    /// In row order, which is the order in which they roll.
    pub rows: Vec<FightingRow>,
    /// The rows that can still take hits, the next to be hit last.
    targets: Vec<usize>,
    pub fortune: Decimal,
    pub break_point: Decimal,
}

/// A row of like units, which are shattered from the first to the last.
#[derive(Debug, Default)]
pub struct FightingRow {
    /// `None` for a city's free militia.
    pub unit: Option<UnitId>,
    /// The type of that militia.
    pub militia_type: Option<TypeId>,
    pub count: i64,
    pub men: i64,
    pub combat: Decimal,
    pub bonus: Decimal,
    /// The dice that each of its units rolls in a phase.
    pub dice: i64,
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
            let side = &mut sides[role as usize];
            let landed = hits[role.enemy() as usize];
            let targets = turn.is_explaining().then(|| side.targets_with_hits());
            side.take(landed);
            if let Some(targets) = targets {
                let fallen = FallenHits {
                    battle,
                    role,
                    phase: battle_phase.name(),
                    side,
                    landed: landed.all,
                    targets,
                    share_out: side.share_out(self.rules.every_hit_counts.is_on()),
                };
                fallen.explain(turn);
            }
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
            let rolls_before = rolls;
            for nth_die in 1..=row.dice {
                let what = match nth_die {
                    1 => phase.clone(),
                    _ => smol_str::format_smolstr!("{phase}, die {nth_die}"),
                };
                for nth in row.shattered() + 1..=row.count {
                    let roll = match row.unit {
                        Some(unit) => turn.roll_for(stream, die, &what, unit, nth),
                        None => turn.roll(
                            stream,
                            die,
                            smol_str::format_smolstr!("{what}, free militia {nth}"),
                        ),
                    };
                    rolls += 1;
                    hits.all += i64::from(roll >= needs);
                    hits.reaching_forts += i64::from(roll >= needs && row.reaches_forts);
                }
            }
            turn.note_need(rolls - rolls_before, || {
                format!("needed {needs} or more to hit")
            });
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
    pub fn new(rows: Vec<FightingRow>, fortune: Decimal, break_point: Decimal) -> Self {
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
            fortune,
            break_point,
        }
    }

    /// The share of its men that is out of the fight, if that breaks it.
    pub fn broken_share(&self, guns_are_lost: bool, every_hit_counts: bool) -> Option<Decimal> {
        let has_troops = self.rows.iter().any(|row| !row.is_guns && row.men > 0);
        // Guns with nobody to guard them break wholly, once their time is up.
        let share = if !has_troops && (guns_are_lost || self.rows.is_empty()) {
            Decimal::ONE
        } else {
            self.share_out(every_hit_counts)
        };
        (!share.is_zero() && share >= self.break_point).then_some(share)
    }

    /// The share of its men, the guns' crews aside, that is out of the fight.
    fn share_out(&self, every_hit_counts: bool) -> Decimal {
        let mut men = 0;
        let mut men_out = 0;
        for row in self.rows.iter().filter(|row| !row.is_guns) {
            men += row.men * row.count;
            men_out += row.men * row.shattered();
            // A fortification fights on whole until it falls.
            if every_hit_counts && !row.is_fortification {
                men_out += row.men * row.odd_hits() / row.hits_to_shatter;
            }
        }
        number::share(men_out, men)
    }

    /// The rows that can still take hits, the next to be hit first, each with the hits that it has.
    fn targets_with_hits(&self) -> Vec<(usize, i64)> {
        let targets = self.targets.iter().rev();
        targets
            .map(|&index| (index, self.rows[index].hits_taken))
            .collect()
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

    /// The hits on the first of its units that is not shattered.
    pub fn odd_hits(&self) -> i64 {
        self.hits_taken % self.hits_to_shatter
    }

    /// Whose its figures are.
    pub fn about(&self, turn: &Turn, battle: BattleId, role: Role) -> About {
        match self.unit {
            Some(unit) => turn.about_unit(battle, role, unit),
            None => About {
                unit_type: self.militia_type,
                ..turn.about_side(battle, role)
            },
        }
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
