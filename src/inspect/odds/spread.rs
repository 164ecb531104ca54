//! From counts to estimates, and how far to trust them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::schema::{Decimal, number};

/// So many standard errors either way hold the truth 19 times in 20.
const Z: f64 = 1.96;

/// How a side's losses vary. Nine runs in ten fall from `low` to `high`.
#[derive(Debug, PartialEq, Serialize)]
pub struct LossSpread {
    pub least: i64,
    pub low: i64,
    pub median: i64,
    pub high: i64,
    pub most: i64,
    /// How many runs gave each number of losses.
    #[serde(skip)]
    runs: BTreeMap<i64, u64>,
}

impl LossSpread {
    pub(super) fn of(runs: BTreeMap<i64, u64>) -> Self {
        Self {
            least: percentile(&runs, 0),
            low: percentile(&runs, 5),
            median: percentile(&runs, 50),
            high: percentile(&runs, 95),
            most: percentile(&runs, 100),
            runs,
        }
    }

    pub(super) fn mean(&self) -> f64 {
        self.mean_of(|losses| losses)
    }

    /// The margin of error of the mean.
    pub(super) fn margin(&self) -> f64 {
        let mean = self.mean();
        let variance = self.mean_of(|losses| (losses - mean) * (losses - mean));
        Z * (variance / (self.count() - 1.0).max(1.0)).sqrt()
    }

    /// The share of runs whose losses were from `from` to `to`.
    pub(super) fn share_within(&self, from: i64, to: i64) -> f64 {
        let within: u64 = self.runs.range(from..=to).map(|(_, &runs)| runs).sum();
        within as f64 / self.count()
    }

    fn count(&self) -> f64 {
        self.runs.values().sum::<u64>() as f64
    }

    /// The mean over all runs of some `value` of their losses.
    fn mean_of(&self, value: impl Fn(f64) -> f64) -> f64 {
        let weighted = self
            .runs
            .iter()
            .map(|(&losses, &runs)| value(losses as f64) * runs as f64);
        weighted.sum::<f64>() / self.count()
    }
}

/// The least losses that so many percent of the runs stayed within.
fn percentile(runs: &BTreeMap<i64, u64>, percent: u64) -> i64 {
    let all: u64 = runs.values().sum();
    let mut passed = 0;
    for (&losses, &count) in runs {
        passed += count;
        if passed * 100 >= all * percent {
            return losses;
        }
    }
    0
}

/// The margin of error of a share of so many runs: the longer arm of Wilson's interval, which unlike the
/// usual formula does not claim certainty for what merely never came up.
pub(super) fn margin(share: f64, runs: u64) -> f64 {
    let runs = runs as f64;
    let pull = Z * Z / runs;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half = Z * (share * (1.0 - share) / runs + pull / (4.0 * runs)).sqrt() / (1.0 + pull);
    half + (centre - share).abs()
}

/// Mean losses as they are shown: to one decimal place below 100, and else whole.
pub(super) fn rounded_mean(mean: f64) -> Decimal {
    rounded(mean, u32::from(mean < 100.0))
}

/// An estimate to so many decimal places. Estimates are finite, so each has such a form.
pub(super) fn rounded(estimate: f64, places: u32) -> Decimal {
    let exact = Decimal::from_f64_retain(estimate).unwrap_or(Decimal::ZERO);
    number::round(exact, places)
}
