//! One phase of a battle: both sides roll, and their hits fall at once.

use super::RegimentsBattle;
use crate::game::UnitId;
use crate::schema::{Decimal, Source, Text, number};
use crate::turn::{Amount, BattleId, Die, Figure, Role, Turn};

/// One side as it fights.
pub struct Host {
    /// In row order, which is the order in which they roll.
    pub ranks: Vec<Rank>,
    /// The ranks that can still take hits, the next to be hit last.
    targets: Vec<usize>,
    break_point: Decimal,
}

/// A row of like units, which are shattered from the first to the last.
#[derive(Debug, Default)]
pub struct Rank {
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
pub enum Volley {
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
        hosts: &mut [Host; 2],
        volley: Volley,
    ) {
        let hits =
            Role::BOTH.map(|role| self.fire(turn, battle, role, &hosts[role as usize], volley));
        for role in Role::BOTH {
            hosts[role.enemy() as usize].take(hits[role as usize]);
        }
    }

    fn fire(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        host: &Host,
        volley: Volley,
    ) -> Hits {
        let stream = turn.battle(battle).stream;
        let die = Die::sides(self.rules.battle_die.whole());
        let phase = volley.name();
        let mut hits = Hits::default();
        let mut rolls = 0;
        for rank in host.ranks.iter().filter(|rank| volley.has(role, rank)) {
            let Some(needs) = rank.needs else { continue };
            for nth in rank.shattered() + 1..=rank.count {
                let roll = match rank.unit {
                    Some(unit) => turn.roll_for(stream, die, &phase, unit, nth),
                    None => turn.roll(
                        stream,
                        die,
                        smol_str::format_smolstr!("{phase}, free militia {nth}"),
                    ),
                };
                rolls += 1;
                hits.all += i64::from(roll >= needs);
                hits.reaching_forts += i64::from(roll >= needs && rank.reaches_forts);
            }
        }
        if rolls == 0 {
            return hits;
        }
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

impl Host {
    pub fn new(ranks: Vec<Rank>, break_point: Decimal) -> Self {
        let mut targets: Vec<usize> = (0..ranks.len())
            .filter(|&index| !ranks[index].is_guns)
            .collect();
        targets.sort_by_key(|&index| {
            (
                ranks[index].is_fortification,
                ranks[index].is_engineers,
                ranks[index].combat,
            )
        });
        targets.reverse();
        Self {
            ranks,
            targets,
            break_point,
        }
    }

    /// The share of its men that is shattered, if that breaks it.
    pub fn broken_share(&self, guns_are_lost: bool) -> Option<Decimal> {
        let others = || self.ranks.iter().filter(|rank| !rank.is_guns);
        let men: i64 = others().map(|rank| rank.men * rank.count).sum();
        let share = match others()
            .map(|rank| rank.men * rank.shattered())
            .sum::<i64>()
        {
            _ if men == 0 && (guns_are_lost || self.ranks.is_empty()) => Decimal::ONE,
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

    fn place(&mut self, mut hits: i64, reach_forts: bool) {
        while let Some(rank) = self.targets.last().map(|&index| &mut self.ranks[index]) {
            if hits == 0 || rank.is_fortification && !reach_forts {
                return;
            }
            let taken = hits.min(rank.hits_to_shatter * rank.count - rank.hits_taken);
            rank.hits_taken += taken;
            hits -= taken;
            if rank.shattered() == rank.count {
                self.targets.pop();
            }
        }
    }
}

impl Rank {
    /// How many of its units are shattered.
    pub fn shattered(&self) -> i64 {
        self.hits_taken / self.hits_to_shatter
    }
}

impl Volley {
    pub fn name(self) -> Text {
        match self {
            Self::Artillery => Text::new_static("artillery"),
            Self::FreeFire(_) => Text::new_static("free fire"),
            Self::Round(round) => smol_str::format_smolstr!("round {round}"),
        }
    }

    fn has(self, role: Role, rank: &Rank) -> bool {
        match self {
            Self::Artillery => rank.is_guns,
            Self::FreeFire(sides) => sides[role as usize],
            Self::Round(_) => true,
        }
    }
}
