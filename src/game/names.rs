//! Finds the nation, place, leader or unit type that somebody means by a name.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::index::Listing;
use super::{AnyRow, Game, LeaderId, NationId, PlaceId, RowId, TableId, UnitId};
use crate::schema::{Problem, Text, name};

/// Rows by the key of their name.
#[derive(Debug, Clone, Default)]
pub struct Names {
    rows: HashMap<(TableId, Text), usize>,
    /// The Aliases sheet: the key of each alias, and what it means.
    pub(super) aliases: HashMap<Text, Text>,
    /// What each nation's assigned IDs start with.
    pub(super) id_prefixes: OnceLock<Vec<String>>,
}

impl Names {
    /// The row of exactly this name, whatever its case, accents and spacing.
    pub fn row(&self, table: TableId, name: &str) -> Option<usize> {
        self.rows.get(&(table, name::key(name))).copied()
    }

    pub fn update(&mut self, row: AnyRow, name: &str, listing: Listing) {
        let key = (row.table, name::key(name));
        if row.table == TableId::Nations {
            self.id_prefixes.take();
        }
        if listing == Listing::Add && !name.is_empty() {
            self.rows.entry(key).or_insert(row.index);
        } else if self.rows.get(&key) == Some(&row.index) {
            self.rows.remove(&key);
        }
    }
}

impl Game {
    /// The nation, place, leader or unit type of this name or alias. A type may be named in the plural.
    pub fn find<Id: RowId>(&self, typed: &str) -> Option<Id> {
        let by_key = |key: Text| {
            self.names
                .rows
                .get(&(Id::TABLE, key))
                .map(|&index| Id::at(index))
        };
        let by_name =
            |name: &str| by_key(name::key(name)).or_else(|| by_key(name::key(self.unalias(name))));
        by_name(typed).or_else(|| {
            let key = name::key(typed);
            let endings = [
                ("s", ""),
                ("es", ""),
                ("ies", "y"),
                ("men", "man"),
                ("", "s"),
            ];
            let mut singulars = endings
                .iter()
                .filter_map(|(many, one)| Some(format!("{}{one}", key.strip_suffix(many)?)));
            (Id::TABLE == TableId::Types)
                .then(|| singulars.find_map(|singular| by_name(&singular)))?
        })
    }

    /// As [`Game::find`], but says what is wrong and hints at the nearest name.
    pub fn named<Id: RowId>(&self, typed: &str) -> Result<Id, Problem> {
        self.find(typed).ok_or_else(|| {
            let thing = match Id::TABLE {
                TableId::Nations => "nation",
                TableId::Places => "place",
                TableId::Leaders => "leader",
                _ => "unit type",
            };
            let problem = Problem::error(format!("no {thing} is called \"{typed}\""));
            match name::did_you_mean(typed, self.all::<Id>().map(|row| self.name(row))) {
                Some(hint) => problem.help(hint),
                None => problem,
            }
        })
    }

    /// What the Aliases sheet says that a word means, or else the word.
    pub fn unalias<'a>(&'a self, typed: &'a str) -> &'a str {
        if self.names.aliases.is_empty() {
            return typed;
        }
        self.names
            .aliases
            .get(&name::key(typed))
            .map_or(typed, Text::as_str)
    }

    /// Every row that the GM may mean by `Who`: a nation, a place, a leader, or units by their ID, name or
    /// army. `France: 1st` means only France's units.
    pub fn rows_called(&self, typed: &str) -> Vec<AnyRow> {
        let of_one = typed
            .split_once(':')
            .and_then(|(owner, unit)| Some((self.find(owner)?, unit)));
        let units: Vec<UnitId> = match of_one {
            Some((nation, unit)) => self.units_called(nation, unit),
            None => self
                .all::<NationId>()
                .flat_map(|nation| self.units_called(nation, typed))
                .collect(),
        };
        let nation = self.find::<NationId>(typed).map(RowId::any);
        let place = self.find::<PlaceId>(typed).map(RowId::any);
        let leader = self.find::<LeaderId>(typed).map(RowId::any);
        nation
            .into_iter()
            .chain(place)
            .chain(leader)
            .chain(units.into_iter().map(RowId::any))
            .collect()
    }

    /// Says that [`Game::rows_called`] found nothing, and hints at the nearest name.
    pub fn nobody_is_called(&self, typed: &str) -> Problem {
        let tables = [
            TableId::Nations,
            TableId::Places,
            TableId::Leaders,
            TableId::Units,
        ];
        let rows = tables.into_iter().flat_map(|table| {
            (0..self.table(table).len()).map(move |index| AnyRow { table, index })
        });
        let hint = name::did_you_mean(typed, rows.map(|row| self.name_of(row)));
        Problem::error(format!(
            "no nation, unit, leader or place is called \"{typed}\""
        ))
        .help(
            hint.unwrap_or_else(|| "write the name as its own sheet has it, or a unit's ID".into()),
        )
    }
}
