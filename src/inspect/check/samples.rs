//! What is kept of each trial, and what in it depends on the dice.

use std::hash::Hash;

use foldhash::HashMap;
use serde::Serialize;

use crate::game::{NationId, nation};
use crate::schema::{Decimal, Problems};
use crate::turn::{Ending, Outcome, Status};

/// One trial of the turn.
pub struct Sample {
    pub trial: u64,
    /// The orders that were not done in full, each by its place among the turn's orders.
    pub shortfalls: Vec<(usize, Ending)>,
    pub warnings: Problems,
    /// Each nation's treasury afterwards.
    pub closings: Vec<Option<Decimal>>,
}

/// Whether something depends on the dice, and how likely it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct DiceDependence {
    /// It did not come up in every trial, or not in the same words.
    pub depends_on_dice: bool,
    /// The share of the trials in which it came up.
    pub chance: f64,
}

impl Sample {
    pub fn of(trial: u64, Outcome { game, record }: Outcome, notes: Problems) -> Self {
        let endings = record
            .orders
            .into_iter()
            .map(|order| order.ending)
            .enumerate();
        Self {
            trial,
            shortfalls: endings
                .filter(|(_, ending)| ending.status != Status::Done)
                .collect(),
            warnings: record.attention.into_iter().chain(notes).collect(),
            closings: game
                .all::<NationId>()
                .map(|nation| game.get(nation, nation::TREASURY))
                .collect(),
        }
    }
}

impl DiceDependence {
    pub const NONE: Self = Self {
        depends_on_dice: false,
        chance: 1.0,
    };
}

/// Merges the `items` of all samples into one list, and says of each how often it came up. Items that
/// have the same `gist` count as one, in the words in which it first came up.
pub fn recurring<'s, T: PartialEq, K: Hash + Eq + Clone>(
    samples: &'s [Sample],
    items: impl Fn(&'s Sample) -> &'s Vec<T>,
    gist: impl Fn(&T) -> K,
) -> Vec<(&'s T, DiceDependence)> {
    let mut found: Vec<Recurrence<T>> = vec![];
    let mut positions: HashMap<(K, usize), usize> = HashMap::default();
    for sample in samples {
        // Two items of one sample are two things, even if they have the same gist.
        let mut counts: HashMap<K, usize> = HashMap::default();
        for item in items(sample) {
            let gist = gist(item);
            let nth = counts.entry(gist.clone()).or_default();
            *nth += 1;
            let position = *positions.entry((gist, *nth)).or_insert(found.len());
            if position == found.len() {
                found.push(Recurrence {
                    first: item,
                    times: 0,
                    varies: false,
                });
            }
            let known = &mut found[position];
            known.times += 1;
            known.varies |= known.first != item;
        }
    }
    found
        .iter()
        .map(|known| (known.first, known.luck(samples.len())))
        .collect()
}

/// Something that came up in one sample or more.
struct Recurrence<'s, T> {
    first: &'s T,
    times: usize,
    /// Whether it ever came up in other words.
    varies: bool,
}

impl<T> Recurrence<'_, T> {
    fn luck(&self, samples: usize) -> DiceDependence {
        DiceDependence {
            depends_on_dice: self.varies || self.times < samples,
            chance: self.times as f64 / samples as f64,
        }
    }
}
