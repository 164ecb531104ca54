//! How many units and men each nation, army and place has, kept up to date so that asking costs the same in any game.

use foldhash::HashMap;

use super::index::IndexChange;
use super::{Game, Holder, NationId, PlaceId, UnitId, unit};
use crate::schema::{Text, name};

/// The units and men of each group. It is built when first needed.
pub type Headcounts = HashMap<CountedGroup, Headcount>;

/// Rows that are counted together.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum CountedGroup {
    Nation(NationId),
    Place(Option<PlaceId>),
    Stack(NationId, Option<PlaceId>),
    /// By the [spelling](name::spelling) of its name, or `None` for the rows that are in no army.
    Army(NationId, Option<Text>),
}

/// How many units there are, and how many men they hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Headcount {
    pub units: i128,
    pub men: i128,
}

impl Headcount {
    /// Whether a slot of Units bears on how, or with whom, a row is counted.
    pub fn reads(slot: usize) -> bool {
        let slots = [
            unit::NATION.slot,
            unit::TYPE.slot,
            unit::COUNT.slot,
            unit::MEN.slot,
            unit::PLACE.slot,
            unit::ARMY.slot,
        ];
        slots.contains(&slot)
    }
}

impl Game {
    /// The headcount of a nation or a place. `None` for any other holder.
    pub fn headcount(&self, holder: Holder) -> Option<Headcount> {
        match holder {
            Holder::Nation(nation) => Some(self.headcount_of(&CountedGroup::Nation(nation))),
            Holder::Place(place) => Some(self.headcount_of(&CountedGroup::Place(Some(place)))),
            _ => None,
        }
    }

    /// The headcount of an army, if any of its living rows spell its name just so.
    pub fn army_headcount(&self, nation: NationId, army: &str) -> Option<Headcount> {
        let army = CountedGroup::Army(nation, Some(name::spelling(army)));
        let headcount = self.headcount_of(&army);
        (headcount.units > 0).then_some(headcount)
    }

    /// How many units a nation has.
    pub fn count_of(&self, nation: NationId) -> i64 {
        self.headcount_of(&CountedGroup::Nation(nation)).units as i64
    }

    /// How many units a nation has at a place, or with no place.
    pub fn count_of_at(&self, nation: NationId, place: Option<PlaceId>) -> i64 {
        self.headcount_of(&CountedGroup::Stack(nation, place)).units as i64
    }

    fn headcount_of(&self, group: &CountedGroup) -> Headcount {
        let headcounts = self.headcounts.get_or_init(|| {
            let mut headcounts = Headcounts::default();
            for unit in self.all() {
                self.count_in(&mut headcounts, unit, IndexChange::Add);
            }
            headcounts
        });
        headcounts.get(group).copied().unwrap_or_default()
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
        let men = units * i128::from(self.men(unit));
        let nation = self.nation_of(unit);
        let place = self.place_of(unit);
        for group in [
            CountedGroup::Nation(nation),
            CountedGroup::Place(place),
            CountedGroup::Stack(nation, place),
            CountedGroup::Army(nation, self.army_spelling(unit)),
        ] {
            let headcount = headcounts.entry(group).or_default();
            headcount.units += units;
            headcount.men += men;
        }
    }
}
