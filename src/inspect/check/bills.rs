//! The coming turn's bill against each treasury.

use serde::Serialize;

use super::samples::Sample;
use crate::report::view::{Treasury, View, as_number};
use crate::schema::{Decimal, number};

/// A nation's money over the first trial, and over all of them.
#[derive(Debug, Serialize)]
pub struct NationBill {
    #[serde(flatten)]
    pub treasury: Treasury,
    pub depends_on_dice: bool,
    #[serde(serialize_with = "as_number")]
    pub least_closing: Option<Decimal>,
    #[serde(serialize_with = "as_number")]
    pub most_closing: Option<Decimal>,
    /// How many more turns it could pay for, if its maintenance is more than its income.
    pub turns_left: Option<i64>,
}

/// A bill for each nation that keeps a treasury, or that gets or pays something.
pub fn of(view: &View, samples: &[Sample]) -> Vec<NationBill> {
    let mut bills = vec![];
    // The GM's view has every nation's treasury, in the same order as a sample.
    for (nation, treasury) in view.treasuries().enumerate() {
        if !treasury.is_used() {
            continue;
        }
        let closings = samples
            .iter()
            .filter_map(|sample| *sample.closings.get(nation)?);
        let least_closing = closings.clone().min();
        let most_closing = closings.max();
        bills.push(NationBill {
            depends_on_dice: least_closing != most_closing,
            least_closing,
            most_closing,
            turns_left: turns_left(&treasury),
            treasury,
        });
    }
    bills
}

fn turns_left(treasury: &Treasury) -> Option<i64> {
    let closing = treasury.closing?;
    let deficit = treasury.maintenance.saturating_sub(treasury.income);
    (deficit > Decimal::ZERO).then(|| number::whole(number::share(closing, deficit).floor()).max(0))
}
