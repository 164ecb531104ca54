//! How many units and men each nation and place has, kept up to date so that asking costs the same in any game.

use foldhash::HashMap;

use super::index::IndexChange;
use super::{Game, Holder, UnitId};

/// The units and men of each nation and each place. It is built when first needed.
pub type Headcounts = HashMap<Holder, Headcount>;

/// How many units there are, and how many men they hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Headcount {
    pub units: i128,
    pub men: i128,
}

impl Game {
    /// The headcount of a nation or a place. `None` for any other holder.
    pub fn headcount(&self, holder: Holder) -> Option<Headcount> {
        if !matches!(holder, Holder::Nation(_) | Holder::Place(_)) {
            return None;
        }
        let headcounts = self.headcounts.get_or_init(|| {
            let mut headcounts = Headcounts::default();
            for unit in self.all() {
                self.count_in(&mut headcounts, unit, IndexChange::Add);
            }
            headcounts
        });
        Some(headcounts.get(&holder).copied().unwrap_or_default())
    }

    /// Counts a row in or out, if headcounts are being kept.
    pub(super) fn recount(&mut self, unit: UnitId, change: IndexChange) {
        if let Some(mut headcounts) = self.headcounts.take() {
            self.count_in(&mut headcounts, unit, change);
            self.headcounts = headcounts.into();
        }
    }

    fn count_in(&self, headcounts: &mut Headcounts, unit: UnitId, change: IndexChange) {
        let units = match change {
            IndexChange::Add => i128::from(self.count(unit)),
            IndexChange::Remove => -i128::from(self.count(unit)),
        };
        let place = self.place_of(unit).map(Holder::Place);
        for holder in place
            .into_iter()
            .chain([Holder::Nation(self.nation_of(unit))])
        {
            let headcount = headcounts.entry(holder).or_default();
            headcount.units += units;
            headcount.men += units * i128::from(self.men(unit));
        }
    }
}
