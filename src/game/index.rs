//! Finds units by nation, place, ID, name or army without looking at every row.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::units::stand_in_nation;
use super::{Game, NationId, PlaceId, RowId, Stored, TableId, UnitId, Value, unit};
use crate::schema::{Text, name};

/// Lists of units by nation, place and name. It is built when first needed, and kept up to date from then on.
#[derive(Debug, Clone, Default)]
pub struct UnitIndex {
    lists: HashMap<UnitListKey, Vec<UnitId>>,
    /// How many rows each nation has at each place.
    stacks: HashMap<Option<PlaceId>, BTreeMap<NationId, usize>>,
    /// The highest number that follows each prefix of assigned IDs.
    last_numbers: HashMap<Text, u64>,
}

/// What the units of one list have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum UnitListKey {
    Nation(NationId),
    Place(Option<PlaceId>),
    /// A nation's units with this text in this slot.
    Word(NationId, usize, Text),
    /// The same, for text with punctuation, by its bare key.
    BareWord(NationId, usize, Text),
}

/// Whether a row enters an index or leaves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IndexChange {
    Add,
    Remove,
}

/// What stands between the prefix and the number of an ID that the run assigned: `FRA#12`.
pub const ID_MARK: char = '#';

impl UnitIndex {
    /// Enters a row in the lists that one of its slots decides, or with `None` in all, or takes it out of them.
    pub fn update(
        &mut self,
        unit: UnitId,
        row: &[Value],
        slot: Option<usize>,
        listing: IndexChange,
    ) {
        // Every list but that of places is kept by nation.
        let whole_row = slot.is_none_or(|slot| slot == unit::NATION.slot);
        let nation = NationId::from_value(&row[unit::NATION.slot]).unwrap_or_else(stand_in_nation);
        if whole_row {
            self.enter(UnitListKey::Nation(nation), unit, listing);
        }
        if whole_row || slot == Some(unit::PLACE.slot) {
            let place = PlaceId::from_value(&row[unit::PLACE.slot]);
            self.enter(UnitListKey::Place(place), unit, listing);
            let rows = self
                .stacks
                .entry(place)
                .or_default()
                .entry(nation)
                .or_default();
            match listing {
                IndexChange::Add => *rows += 1,
                IndexChange::Remove => *rows -= 1,
            }
        }
        let word_slots = [unit::ID.slot, unit::NAME.slot, unit::ARMY.slot].into_iter();
        for slot in word_slots.filter(|&word_slot| whole_row || slot == Some(word_slot)) {
            let Value::Text(word) = &row[slot] else {
                continue;
            };
            let word = name::key(word);
            if let Some((prefix, number)) =
                word.split_once(ID_MARK).filter(|_| slot == unit::ID.slot)
            {
                let number = number.parse::<u32>().map_or(0, u64::from);
                let last = self.last_numbers.entry(prefix.into()).or_default();
                match listing {
                    IndexChange::Add => *last = number.max(*last),
                    // A row that is taken back gives its number back.
                    IndexChange::Remove if *last == number => *last = number.saturating_sub(1),
                    IndexChange::Remove => {}
                }
            }
            for form in name::bare_forms(&word) {
                self.enter(UnitListKey::BareWord(nation, slot, form), unit, listing);
            }
            self.enter(UnitListKey::Word(nation, slot, word), unit, listing);
        }
    }

    fn enter(&mut self, key: UnitListKey, unit: UnitId, listing: IndexChange) {
        let list = self.lists.entry(key.clone()).or_default();
        match (list.binary_search(&unit), listing) {
            (Err(place), IndexChange::Add) => list.insert(place, unit),
            (Ok(place), IndexChange::Remove) => drop(list.remove(place)),
            _ => {}
        }
        if list.is_empty() {
            self.lists.remove(&key);
        }
    }
}

impl Game {
    /// The living rows of a nation, in row order.
    pub fn units_of(&self, nation: NationId) -> Vec<UnitId> {
        self.living_in_order(self.rows_of(nation))
    }

    /// Every row of a nation, living or not, in no set order.
    pub fn rows_of(&self, nation: NationId) -> &[UnitId] {
        self.listed(&UnitListKey::Nation(nation))
    }

    /// The living rows at a place, or with no place, in row order.
    pub fn units_at(&self, place: impl Into<Option<PlaceId>>) -> Vec<UnitId> {
        self.living_in_order(self.rows_at(place))
    }

    /// Every row at a place, living or not, in no set order.
    pub fn rows_at(&self, place: impl Into<Option<PlaceId>>) -> &[UnitId] {
        self.listed(&UnitListKey::Place(place.into()))
    }

    /// The nations that have rows at a place, living or not, in row order.
    pub fn nations_at(&self, place: impl Into<Option<PlaceId>>) -> impl Iterator<Item = NationId> {
        let stacks = self.index().stacks.get(&place.into()).into_iter().flatten();
        stacks.filter_map(|(&nation, &rows)| (rows > 0).then_some(nation))
    }

    /// Every row at a place, living or not, of the nations that `is_wanted` picks. They are in no set order.
    pub fn rows_at_of(
        &self,
        place: Option<PlaceId>,
        is_wanted: impl Fn(NationId) -> bool,
    ) -> Vec<UnitId> {
        let nations: Vec<NationId> = self.nations_at(place).filter(|&it| is_wanted(it)).collect();
        let owned = || nations.iter().map(|&nation| self.rows_of(nation));
        let here = self.rows_at(place);
        let mut rows = if owned().map(<[UnitId]>::len).sum::<usize>() < here.len() {
            owned().flatten().copied().collect()
        } else {
            here.to_vec()
        };
        rows.retain(|&unit| {
            self.place_of(unit) == place && nations.contains(&self.nation_of(unit))
        });
        rows
    }

    /// A nation's living rows at a place, or with no place, in row order.
    pub fn units_of_at(&self, nation: NationId, place: impl Into<Option<PlaceId>>) -> Vec<UnitId> {
        let place = place.into();
        let rows = self.shorter_list(nation, place).iter();
        self.living_in_order(
            rows.filter(|&&unit| self.nation_of(unit) == nation && self.place_of(unit) == place),
        )
    }

    /// The rows of a nation or those at a place, whichever are fewer. Either has all the nation's rows there.
    pub(super) fn shorter_list(&self, nation: NationId, place: Option<PlaceId>) -> &[UnitId] {
        let owned = self.rows_of(nation);
        let here = self.rows_at(place);
        if owned.len() < here.len() {
            owned
        } else {
            here
        }
    }

    /// The living rows of one of a nation's armies, in row order.
    pub fn army(&self, nation: NationId, army: &str) -> Vec<UnitId> {
        self.living_in_order(&self.with_word(nation, unit::ARMY.slot, army))
    }

    /// The rows, living or not, that a nation means by an ID, else a unit's name, else an army's. An ID
    /// also means the parts that were split from its row this turn. Punctuation does not matter if only one
    /// name can be meant.
    pub fn units_called(&self, nation: NationId, typed: &str) -> Vec<UnitId> {
        let found = self.units_punctuated(nation, typed);
        if !found.is_empty() {
            return found;
        }
        let typed = self.unalias(typed);
        self.first_units_found(nation, |slot| self.with_bare_word(nation, slot, typed))
    }

    /// As [`Game::units_called`], but `Kings Own` is not `King's Own`.
    pub(super) fn units_punctuated(&self, nation: NationId, typed: &str) -> Vec<UnitId> {
        let typed = self.unalias(typed);
        self.first_units_found(nation, |slot| {
            if slot == unit::ID.slot {
                self.units_with_id(nation, typed)
            } else {
                self.with_word(nation, slot, typed)
            }
        })
    }

    /// Whether a nation has a row with this ID or name, which would come before an army's.
    pub fn is_id_or_unit_name(&self, nation: NationId, typed: &str) -> bool {
        !self.units_with_id(nation, typed).is_empty()
            || !self.with_word(nation, unit::NAME.slot, typed).is_empty()
    }

    /// The rows that a search finds by their ID, else by their name, else by their army.
    fn first_units_found(
        &self,
        nation: NationId,
        search: impl Fn(usize) -> Vec<UnitId>,
    ) -> Vec<UnitId> {
        let with_id = search(unit::ID.slot).into_iter();
        let mut found: Vec<UnitId> = with_id
            .flat_map(|unit| self.parts(unit))
            .filter(|&part| self.nation_of(part) == nation)
            .collect();
        for slot in [unit::NAME.slot, unit::ARMY.slot] {
            if found.is_empty() {
                found = search(slot);
            }
        }
        self.sort_units(&mut found);
        found
    }

    /// What to write in `Army` for the army that somebody means. A slip in its accents makes no second army.
    pub fn army_name(&self, nation: NationId, typed: &str) -> Text {
        let slot = unit::ARMY.slot;
        let spelling = name::spelling(typed);
        let members = self.listed(&UnitListKey::Word(nation, slot, name::key(typed)));
        if members
            .iter()
            .any(|&unit| name::spelling(self.word(unit, slot)) == spelling)
        {
            return typed.into();
        }
        let alike = self.with_word(nation, slot, typed);
        alike
            .first()
            .map_or(typed, |&unit| self.word(unit, slot))
            .into()
    }

    /// The nation's row with this ID.
    pub fn unit_with_id(&self, nation: NationId, id: &str) -> Option<UnitId> {
        self.with_word(nation, unit::ID.slot, id).first().copied()
    }

    /// Puts rows in row order, in which the parts of a row that was split this turn stand side by side. Where
    /// nations go by lot, so do their rows.
    pub fn sort_units(&self, units: &mut [UnitId]) {
        units.sort_by_key(|&unit| self.marks(unit).position());
    }

    pub(super) fn last_id_number(&self, prefix: &str) -> u64 {
        self.index()
            .last_numbers
            .get(&name::key(prefix))
            .copied()
            .unwrap_or_default()
    }

    /// A nation's rows with this text in a slot. Accents count only if they tell two of its texts apart.
    pub(super) fn with_word(&self, nation: NationId, slot: usize, typed: &str) -> Vec<UnitId> {
        let units = self.listed(&UnitListKey::Word(nation, slot, name::key(typed)));
        name::meant(typed, units.to_vec(), |&unit| self.word(unit, slot))
    }

    /// A nation's rows with this text in a slot, punctuation aside, if they all have the same text there.
    fn with_bare_word(&self, nation: NationId, slot: usize, typed: &str) -> Vec<UnitId> {
        let bare = name::bare(&name::key(typed));
        let unpunctuated = self.listed(&UnitListKey::Word(nation, slot, bare.clone()));
        let punctuated = self.listed(&UnitListKey::BareWord(nation, slot, bare));
        let units = [unpunctuated, punctuated].concat();
        name::meant(typed, units, |&unit| self.word(unit, slot))
    }

    fn word(&self, unit: UnitId, slot: usize) -> &str {
        match self.value(unit.any(), slot) {
            Value::Text(word) => word,
            _ => "",
        }
    }

    fn listed(&self, key: &UnitListKey) -> &[UnitId] {
        self.index().lists.get(key).map_or(&[], Vec::as_slice)
    }

    fn living_in_order<'a>(&self, rows: impl IntoIterator<Item = &'a UnitId>) -> Vec<UnitId> {
        let mut living: Vec<UnitId> = rows
            .into_iter()
            .copied()
            .filter(|&unit| self.is_living(unit))
            .collect();
        self.sort_units(&mut living);
        living
    }

    fn index(&self) -> &UnitIndex {
        self.index.get_or_init(|| {
            let mut index = UnitIndex::default();
            for unit in self.all::<UnitId>() {
                index.update(
                    unit,
                    self.table(TableId::Units).row(unit.index()),
                    None,
                    IndexChange::Add,
                );
            }
            index
        })
    }
}
