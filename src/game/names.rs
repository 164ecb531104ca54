//! Finds the nation, place, leader or unit type that somebody means by a name.

use std::sync::{Arc, OnceLock};

use super::index::IndexChange;
use super::load::Meanings;
use super::{AnyRow, Game, LeaderId, NationId, PlaceId, RowId, TableId, UnitId, Value, unit};
use crate::schema::name::{self, Hinter, NameIndex, Twins};
use crate::schema::{Problem, Text};

/// The tables whose rows have names.
const NAMED: [TableId; 4] = [
    TableId::Nations,
    TableId::Places,
    TableId::Leaders,
    TableId::Types,
];

/// All that finds a row by its name.
#[derive(Debug, Clone, Default)]
pub struct RowNames {
    /// For each table, the index of the row of each name.
    rows: [NameIndex<usize>; TableId::ALL.len()],
    /// For each table, made when a name is first misspelt.
    hinters: [OnceLock<Hinter>; TableId::ALL.len()],
    twins: Twins,
    /// The Aliases sheet.
    pub(super) aliases: Meanings,
    /// What each nation's assigned IDs start with.
    pub(super) id_prefixes: OnceLock<Vec<String>>,
}

impl RowNames {
    /// The row of this name, whatever its case and spacing. Accents count only if they tell two rows apart.
    pub fn row(&self, table: TableId, name: &str) -> Option<usize> {
        self.rows[table as usize].get(name).copied()
    }

    /// Enters a row under its name, or takes it out.
    pub fn update(&mut self, row: AnyRow, name: &str, listing: IndexChange) {
        if row.table == TableId::Nations {
            self.id_prefixes.take();
        }
        self.hinters[row.table as usize].take();
        let rows = &mut self.rows[row.table as usize];
        if listing == IndexChange::Add && !name.is_empty() {
            rows.insert(name, row.index);
        } else {
            rows.remove(name, &row.index);
        }
    }
}

impl Game {
    /// The nation, place, leader or unit type of this name or alias. A type may be named in the plural, and
    /// punctuation does not matter if only one row can be meant.
    pub fn find<Id: RowId>(&self, typed: &str) -> Option<Id> {
        self.find_punctuated(typed)
            .or_else(|| self.look_up(typed, NameIndex::only_alike))
    }

    /// As [`Game::find`], but `St Ives` is not `St. Ives`. For where an unknown name makes a new row.
    pub fn find_punctuated<Id: RowId>(&self, typed: &str) -> Option<Id> {
        self.look_up(typed, NameIndex::get)
    }

    /// Searches a table for a name, then for what it is an alias of, then for a type's singular.
    fn look_up<Id: RowId>(
        &self,
        typed: &str,
        search: for<'a> fn(&'a NameIndex<usize>, &str) -> Option<&'a usize>,
    ) -> Option<Id> {
        let rows = &self.names.rows[Id::TABLE as usize];
        let by_name = |name: &str| search(rows, name).or_else(|| search(rows, self.unalias(name)));
        let mut found = by_name(typed);
        if found.is_none() && Id::TABLE == TableId::Types {
            found = singulars_and_plural(typed)
                .iter()
                .find_map(|name| by_name(name));
        }
        found.map(|&index| Id::at(index))
    }

    /// As [`Game::find`], but says what is wrong and hints at the nearest name.
    pub fn named<Id: RowId>(&self, typed: &str) -> Result<Id, Problem> {
        if let Some(row) = self.find(typed) {
            return Ok(row);
        }
        let thing = match Id::TABLE {
            TableId::Nations => "nation",
            TableId::Places => "place",
            TableId::Leaders => "leader",
            _ => "unit type",
        };
        let alike = self.names.rows[Id::TABLE as usize].alike(typed);
        if !alike.is_empty() {
            let names = alike.iter().map(|&&index| self.name(Id::at(index)));
            let problem = Problem::error(format!("\"{typed}\" could be more than one {thing}"));
            return Err(problem.help(format!("write {}", name::join(names, "or"))));
        }
        let names = || self.all::<Id>().map(|row| self.name(row).into()).collect();
        let hinter = self.names.hinters[Id::TABLE as usize].get_or_init(|| Hinter::of(names()));
        Err(Problem {
            help: hinter.hint(typed),
            ..Problem::error(format!("no {thing} is called \"{typed}\""))
        })
    }

    /// The names that differ from another of the game's only by their accents.
    pub fn twins(&self) -> &Twins {
        &self.names.twins
    }

    /// Whether two ways of typing are one name. Accents count only if the game has names that differ by them.
    pub fn same_name(&self, a: &str, b: &str) -> bool {
        self.twins().same(a, b)
    }

    /// Finds the twins, once every row has been read.
    pub(super) fn find_twins(&mut self) {
        let mut twins = Twins::default();
        for table in NAMED {
            let rows = (0..self.table(table).len()).map(|index| AnyRow { table, index });
            twins.add(rows.map(|row| (table, self.name_of(row))));
        }
        let units = self.table(TableId::Units);
        for field in [unit::ID, unit::NAME, unit::ARMY] {
            let rows = (0..units.len()).map(|index| units.row(index));
            twins.add(rows.filter_map(|row| match &row[field.slot] {
                Value::Text(word) => Some((&row[unit::NATION.slot], word.as_str())),
                _ => None,
            }));
        }
        Arc::make_mut(&mut self.names).twins = twins;
    }

    /// What the Aliases sheet says that a word means, or else the word.
    pub fn unalias<'a>(&'a self, typed: &'a str) -> &'a str {
        self.names.aliases.of(typed).map_or(typed, Text::as_str)
    }

    /// Every row that the GM may mean by `Who`: a nation, a place, a leader, or units by their ID, name or
    /// army. `France: 1st` means only France's units.
    pub fn rows_called(&self, typed: &str) -> Vec<AnyRow> {
        let with_owner = typed
            .split_once(':')
            .and_then(|(owner, unit)| Some((self.find(owner)?, unit)));
        let (owners, word): (Vec<NationId>, &str) = match with_owner {
            Some((owner, unit)) => (vec![owner], unit),
            None => (self.all().collect(), typed),
        };
        let mut rows = vec![];
        rows.extend(self.find_punctuated(typed).map(NationId::any));
        rows.extend(self.find_punctuated(typed).map(PlaceId::any));
        rows.extend(self.find_punctuated(typed).map(LeaderId::any));
        for &owner in &owners {
            let units = self.units_punctuated(owner, word);
            rows.extend(units.into_iter().map(UnitId::any));
        }
        if !rows.is_empty() {
            return rows;
        }

        // Nothing has just this punctuation, so anything with other punctuation will do.
        rows.extend(self.find(typed).map(NationId::any));
        rows.extend(self.find(typed).map(PlaceId::any));
        rows.extend(self.find(typed).map(LeaderId::any));
        for &owner in &owners {
            rows.extend(self.units_called(owner, word).into_iter().map(UnitId::any));
        }
        rows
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

/// The singulars that a word may be the plural of, and its own plural.
fn singulars_and_plural(typed: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 5] = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("men", "man"),
        ("", "s"),
    ];
    let word = name::spelling(typed);
    let changed = |(from, to): &(&str, &str)| Some(format!("{}{to}", word.strip_suffix(from)?));
    ENDINGS.iter().filter_map(changed).collect()
}
