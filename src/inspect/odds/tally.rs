//! Counts how each battle went over many runs. It counts in whole numbers, so that the totals are the
//! same however the runs were shared among threads.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::spread::{LossSpread, margin};
use super::{BattleOdds, Estimates};
use crate::game::{Game, NationId, OrderId};
use crate::schema::Text;
use crate::turn::{Battle, Outcome, Role};

/// The battles of some runs.
#[derive(Default)]
pub struct BattleTally {
    runs: u64,
    /// By the name of the battle's dice, which says who attacks whom, where, and for which time.
    battles: HashMap<Text, BattleCount>,
}

/// How one battle went, over the runs in which it was fought.
struct BattleCount {
    site: Text,
    /// Its earliest place among a run's battles.
    position: usize,
    /// The first order that brought it about in any run.
    order: Option<OrderId>,
    draws: u64,
    sides: [SideCount; 2],
}

/// How one side of that battle fared.
#[derive(Default)]
struct SideCount {
    leader: Text,
    allies: BTreeMap<NationId, Text>,
    wins: u64,
    /// How many runs gave each number of losses.
    losses: BTreeMap<i64, u64>,
}

impl BattleTally {
    pub fn add(&mut self, Outcome { game, record }: &Outcome) {
        self.runs += 1;
        for (position, battle) in record.battles.iter().enumerate() {
            let name = record.streams[battle.stream.0].name.clone();
            self.battles
                .entry(name)
                .or_insert_with(|| BattleCount::new(game, battle))
                .add(game, battle, position);
        }
    }

    /// Each battle's odds, with the order that brings it about. Without dice they have no margin of error.
    pub fn battles(self, uses_dice: bool) -> Vec<(Option<OrderId>, BattleOdds)> {
        let mut counts: Vec<(Text, BattleCount)> = self.battles.into_iter().collect();
        counts.sort_by_key(|(name, count)| (count.position, count.order, name.clone()));
        counts
            .into_iter()
            .map(|(_, count)| (count.order, count.odds(self.runs, uses_dice)))
            .collect()
    }
}

impl FromIterator<Self> for BattleTally {
    fn from_iter<I: IntoIterator<Item = Self>>(tallies: I) -> Self {
        let mut all = Self::default();
        for Self { runs, battles } in tallies {
            all.runs += runs;
            for (name, mut count) in battles {
                if let Some(other) = all.battles.remove(&name) {
                    count.absorb(other);
                }
                all.battles.insert(name, count);
            }
        }
        all
    }
}

impl BattleCount {
    fn new(game: &Game, battle: &Battle) -> Self {
        let sides = Role::BOTH.map(|role| SideCount {
            leader: game.name(battle.side(role).nation()).into(),
            ..SideCount::default()
        });
        Self {
            site: battle.site.clone(),
            position: usize::MAX,
            order: None,
            draws: 0,
            sides,
        }
    }

    fn add(&mut self, game: &Game, battle: &Battle, position: usize) {
        self.note_start(position, battle.order.as_ref().map(|order| order.row));
        self.draws += u64::from(battle.winner.is_none());
        for (role, count) in Role::BOTH.into_iter().zip(&mut self.sides) {
            let side = battle.side(role);
            count.wins += u64::from(battle.winner == Some(role));
            *count.losses.entry(side.losses()).or_default() += 1;
            for party in side.parties.iter().skip(1) {
                count
                    .allies
                    .entry(party.nation)
                    .or_insert_with(|| game.name(party.nation).into());
            }
        }
    }

    /// Adds what another thread counted of the same battle.
    fn absorb(&mut self, other: Self) {
        self.note_start(other.position, other.order);
        self.draws += other.draws;
        for (side, other) in self.sides.iter_mut().zip(other.sides) {
            side.wins += other.wins;
            side.allies.extend(other.allies);
            for (losses, runs) in other.losses {
                *side.losses.entry(losses).or_default() += runs;
            }
        }
    }

    /// Keeps the earliest position and order, by which the battles are sorted.
    fn note_start(&mut self, position: usize, order: Option<OrderId>) {
        self.position = self.position.min(position);
        self.order = self.order.into_iter().chain(order).min();
    }

    fn odds(self, runs: u64, uses_dice: bool) -> BattleOdds {
        let Self {
            site,
            draws,
            sides: [attackers, defenders],
            ..
        } = self;
        let fought = attackers.wins + draws + defenders.wins;
        let attacker_spread = LossSpread::of(attackers.losses);
        let defender_spread = LossSpread::of(defenders.losses);
        let expected = Estimates {
            happens: fought as f64 / runs as f64,
            attacker_wins: attackers.wins as f64 / fought as f64,
            draw: draws as f64 / fought as f64,
            defender_wins: defenders.wins as f64 / fought as f64,
            attacker_losses: attacker_spread.mean(),
            defender_losses: defender_spread.mean(),
        };
        let margins = uses_dice.then(|| Estimates {
            happens: margin(expected.happens, runs),
            attacker_wins: margin(expected.attacker_wins, fought),
            draw: margin(expected.draw, fought),
            defender_wins: margin(expected.defender_wins, fought),
            attacker_losses: attacker_spread.margin(),
            defender_losses: defender_spread.margin(),
        });
        BattleOdds {
            place: site,
            attacker: attackers.leader,
            defender: defenders.leader,
            attacker_allies: attackers.allies.into_values().collect(),
            defender_allies: defenders.allies.into_values().collect(),
            expected,
            margins: margins.unwrap_or_default(),
            attacker_spread,
            defender_spread,
        }
    }
}
