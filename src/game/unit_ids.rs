//! The IDs that the run gives to rows of units, such as `FRA#12`. None is ever given twice.

use foldhash::HashSet;

use super::index::ID_MARK;
use super::{Game, NationId, RowId, Settings, UnitId, setting};
use crate::schema::{LOTS, Text, name};

/// The setting `Last IDs` must fit in a cell.
const LONGEST_LIST: usize = 32_000;

impl Game {
    /// Whether the run assigned the row's ID, in which case its number tells how many rows its nation has.
    pub fn has_assigned_id(&self, unit: UnitId) -> bool {
        prefix_and_number(self.name(unit)).is_some()
    }

    /// An ID that no unit has, or has had.
    pub(super) fn next_id(&self, nation: NationId) -> Text {
        let prefix = &self.names.id_prefixes.get_or_init(|| self.id_prefixes())[nation.index()];
        let last = self.last_id_number(prefix).max(self.last_retired(prefix));
        smol_str::format_smolstr!("{prefix}{ID_MARK}{}", last + 1)
    }

    /// Remembers the IDs of the rows that ended this turn, since the workbook may not keep those rows.
    pub fn retire_ids_of_the_fallen(&mut self) {
        for unit in self.all::<UnitId>() {
            if self.marks(unit).lived && !self.is_living(unit) {
                self.retire_id(unit);
            }
        }
    }

    /// Notes in `Last IDs` an ID that its row is about to lose, unless a later one has been given.
    pub(super) fn retire_id(&mut self, unit: UnitId) {
        let id = Text::new(self.name(unit));
        let Some((prefix, number)) = prefix_and_number(&id) else {
            return;
        };
        if number < self.last_id_number(prefix) || number <= self.last_retired(prefix) {
            return;
        }
        let retired = self.get(Settings, setting::LAST_IDS);
        let mut ids: Vec<&str> = name::split_list(&retired)
            .filter(|other| number_after(prefix, other).is_none())
            .collect();
        ids.push(&id);
        ids.sort_unstable();
        let list = ids.join("; ");
        if list.len() <= LONGEST_LIST {
            self.set(Settings, setting::LAST_IDS, list.into());
        }
    }

    /// The highest number that `Last IDs` has after a prefix, or 0.
    fn last_retired(&self, prefix: &str) -> u64 {
        let retired = self.get(Settings, setting::LAST_IDS);
        let numbers = name::split_list(&retired).filter_map(|id| number_after(prefix, id));
        numbers.max().unwrap_or(0)
    }

    /// The first three letters of each nation's name, and a number if an earlier nation has the same.
    /// Where nations go by lot, that is one earlier in the alphabet.
    fn id_prefixes(&self) -> Vec<String> {
        let mut taken: HashSet<String> = HashSet::default();
        let mut prefixes = vec![String::new(); self.all::<NationId>().len()];
        let mut nations = self.known_first();
        if self.follows(LOTS) {
            nations.sort_by_cached_key(|&nation| {
                (
                    self.is_secret(nation),
                    name::alphabetical(self.name(nation)),
                )
            });
        }
        for nation in nations {
            let letters = first_letters(self.name(nation));
            let mut prefix = letters.clone();
            let mut number = 1;
            while !taken.insert(prefix.clone()) {
                number += 1;
                prefix = format!("{letters}{number}");
            }
            prefixes[nation.index()] = prefix;
        }
        prefixes
    }
}

fn first_letters(nation: &str) -> String {
    let key = name::key(nation);
    let letters: String = key.chars().filter(|c| c.is_alphabetic()).take(3).collect();
    if letters.is_empty() {
        "U".to_owned()
    } else {
        letters.to_uppercase()
    }
}

/// `FRA` and 12, of `FRA#12`.
fn prefix_and_number(id: &str) -> Option<(&str, u64)> {
    let (prefix, number) = id.split_once(ID_MARK)?;
    let number = number.parse::<u32>().ok()?;
    prefix
        .starts_with(char::is_alphabetic)
        .then_some((prefix, number.into()))
}

/// The number of an ID that has this prefix.
fn number_after(prefix: &str, id: &str) -> Option<u64> {
    let (own_prefix, number) = prefix_and_number(id)?;
    own_prefix.eq_ignore_ascii_case(prefix).then_some(number)
}
