//! The coming turn's bill against each treasury.

use serde::Serialize;

use super::samples::Sample;
use crate::report::view::{Treasury, View, as_number};
use crate::schema::{Decimal, number};

/// A nation's money over the first trial, and over all of them.
#[derive(Debug, Serialize)]
pub struct Bill {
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

/// Of the nations that have to do with money.
pub fn of(view: &View, samples: &[Sample]) -> Vec<Bill> {
    let bill = |(nation, treasury): (usize, Treasury)| {
        let closings = || {
            samples
                .iter()
                .filter_map(|sample| *sample.closings.get(nation)?)
        };
        let least_closing = closings().min();
        let most_closing = closings().max();
        let deficit = treasury.maintenance.saturating_sub(treasury.income);
        let lasts =
            |closing: Decimal| number::whole(number::share(closing, deficit).floor()).max(0);
        Bill {
            depends_on_dice: least_closing != most_closing,
            least_closing,
            most_closing,
            turns_left: treasury
                .closing
                .filter(|_| deficit > Decimal::ZERO)
                .map(lasts),
            treasury,
        }
    };
    view.treasuries()
        .enumerate()
        .filter(|(_, treasury)| treasury.is_used())
        .map(bill)
        .collect()
}
