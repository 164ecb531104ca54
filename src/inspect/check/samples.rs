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

/// How far something hangs on the dice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Luck {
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

impl Luck {
    pub const NONE: Self = Self {
        depends_on_dice: false,
        chance: 1.0,
    };
}

/// The items that any sample lists, each as it first came up. Those with one `gist` are the same thing
/// in other words, unless one sample lists both.
pub fn recurring<'s, T: PartialEq, K: Hash + Eq + Clone>(
    samples: &'s [Sample],
    items: impl Fn(&'s Sample) -> &'s Vec<T>,
    gist: impl Fn(&T) -> K,
) -> Vec<(&'s T, Luck)> {
    let mut found: Vec<(&T, usize, bool)> = vec![];
    let mut places: HashMap<(K, usize), usize> = HashMap::default();
    for sample in samples {
        let mut repeats: HashMap<K, usize> = HashMap::default();
        for item in items(sample) {
            let gist = gist(item);
            let repeat = *repeats
                .entry(gist.clone())
                .and_modify(|repeat| *repeat += 1)
                .or_default();
            let place = *places.entry((gist, repeat)).or_insert_with(|| {
                found.push((item, 0, false));
                found.len() - 1
            });
            let (first, times, varies) = &mut found[place];
            *times += 1;
            *varies |= *first != item;
        }
    }
    let luck = |times: usize, varies: bool| Luck {
        depends_on_dice: varies || times < samples.len(),
        chance: times as f64 / samples.len() as f64,
    };
    found
        .into_iter()
        .map(|(item, times, varies)| (item, luck(times, varies)))
        .collect()
}
