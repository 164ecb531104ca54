//! All the numbers, rulings and tables of a rule set.

use super::{Allowed, Basis, Declared, Rule, RuleColumn, RuleValue, Source, Text, name};

/// A rule set's numbers, as built in or as the GM's House Rules have changed them.
#[derive(Debug, Clone, Default)]
pub struct Rulebook {
    pub rules: Vec<Rule>,
    pub tables: Vec<RuleTable>,
    /// The rules of a later format. The rule set's code reads them, but the GM cannot name them.
    later: Vec<Rule>,
}

/// A table of a rule set as it is built in.
///
/// In `csv` the first column names the row, and a column `Also` lists its other names. A header may say
/// what it allows, as in `capacity [whole 0..]`. A `*` after a value marks a ruling.
#[derive(Debug, Clone, Copy)]
pub struct TableText {
    pub name: &'static str,
    pub meaning: &'static str,
    pub basis: Basis,
    pub csv: &'static str,
}

/// A table of terrains, doctrines or the like, to which the GM may add rows.
#[derive(Debug, Clone, Default)]
pub struct RuleTable {
    pub name: Text,
    pub meaning: Text,
    /// The title of each column, and what a house rule may put in it.
    pub columns: Vec<(Text, Allowed)>,
    pub entries: Vec<Entry>,
}

/// A row of a [`RuleTable`].
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub name: Text,
    /// Its other names.
    pub also: Vec<Text>,
    /// One rule for each column, with that column's name.
    pub cells: Vec<(Text, Rule)>,
}

/// The rule that every rule set has if any of its options is the GM's to judge.
pub const TRUST_PLAYERS: &str = "trust players";
const TRUST_PLAYERS_RECORD: &str = "trust players,no,ruling,,Whether the options that are the GM's to judge \
    count in a player's submission without an Allow row in Adjustments.";

/// The rule that every rule set has, for the order in which nations act.
pub const LOTS: &str = "nations go by lot";
const LOTS_RECORD: &str = "nations go by lot,no > yes,ruling,,\"Whether a die decides each turn which nation goes \
    first, so that the order of their rows changes nothing. Money from another nation can then be spent only from \
    the next turn. If not, orders go by row.\"";

impl Rulebook {
    /// The rule set's numbers before any house rule.
    pub fn built_in(declared: &Declared) -> Self {
        let shared = match declared.gms_options().next() {
            Some(_) => TRUST_PLAYERS_RECORD,
            None => "",
        };
        let own = records(declared.rules).skip(1);
        let mut rulebook = Self {
            tables: declared.tables.iter().map(RuleTable::built_in).collect(),
            ..Self::default()
        };
        for record in own.chain(records(LOTS_RECORD)).chain(records(shared)) {
            let rule = rule_in(&record, declared.format);
            if declared.format == 1 && cell_at(&record, 1).starts_with("- >") {
                rulebook.later.push(rule);
            } else {
                rulebook.rules.push(rule);
            }
        }
        rulebook
    }

    /// The rule that the rule set's own code calls `name`.
    pub fn rule(&self, name: &str) -> &Rule {
        self.find(name)
            .unwrap_or_else(|| panic!("no rule is called {name}"))
    }

    /// The same, for a rule that only some rule sets have.
    pub fn find(&self, name: &str) -> Option<&Rule> {
        let rules = || self.rules.iter().chain(&self.later);
        // Most are asked for as they are spelt, which is much quicker to compare.
        let as_spelt = rules().find(|rule| rule.name == name);
        as_spelt.or_else(|| rules().find(|rule| name::same(&rule.name, name)))
    }

    pub fn table(&self, name: &str) -> Option<&RuleTable> {
        self.tables
            .iter()
            .find(|table| name::same(&table.name, name))
    }

    /// Every rule, the cells of tables included.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        let cells = self
            .tables
            .iter()
            .flat_map(|table| &table.entries)
            .flat_map(|entry| &entry.cells);
        self.rules.iter().chain(cells.map(|(_, rule)| rule))
    }

    /// Every rule, to be changed.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        let entries = self.tables.iter_mut().flat_map(|table| &mut table.entries);
        self.rules.iter_mut().chain(
            entries
                .flat_map(|entry| &mut entry.cells)
                .map(|(_, rule)| rule),
        )
    }
}

/// The rule in one row of a rule set's `Rule,Value,Basis,Allowed,Meaning`, with its default in a format.
fn rule_in(record: &csv::StringRecord, format: i64) -> Rule {
    let [name, value, basis, allowed, meaning] =
        [0, 1, 2, 3, 4].map(|index| cell_at(record, index));
    let value = RuleValue::built_in(match value.split_once(" > ") {
        Some((older, _)) if format == 1 && older != "-" => older,
        Some((_, newer)) => newer,
        None => value,
    });
    let basis = match basis {
        "ruling" => Basis::Ruling,
        "house" => Basis::HouseProcedure,
        _ => Basis::Text,
    };
    Rule {
        name: name.into(),
        label: name.into(),
        allowed: Allowed::built_in(allowed, &value),
        value,
        basis,
        meaning: meaning.into(),
        source: Source::Rule(name.into(), basis),
    }
}

/// A row may leave out the empty cells at its end.
fn cell_at(row: &csv::StringRecord, index: usize) -> &str {
    row.get(index).unwrap_or("")
}

/// The value of a cell of a rule table, without the `*` that marks a ruling.
fn value_at(row: &csv::StringRecord, index: usize) -> RuleValue {
    RuleValue::built_in(cell_at(row, index).trim_end_matches('*'))
}

/// A rule table's column: its title, and what it allows. If its header does not say, its first value shows that.
fn column_at(header: &str, rows: &[csv::StringRecord], index: usize) -> (Text, Allowed) {
    let (title, allowed) = header.split_once(" [").unwrap_or((header, ""));
    let mut values = rows.iter().map(|row| value_at(row, index));
    let example = values
        .find(|value| *value != RuleValue::Blank)
        .unwrap_or(RuleValue::Blank);
    (
        title.into(),
        Allowed::built_in(allowed.trim_end_matches(']'), &example),
    )
}

impl RuleTable {
    fn built_in(text: &TableText) -> Self {
        let mut records = records(text.csv);
        let header = records.next().unwrap_or_default();
        let rows: Vec<csv::StringRecord> = records.collect();
        let also = header.iter().position(|title| title == "Also");
        // Every column holds rules, but for the first and Also.
        let indices: Vec<usize> = (1..header.len())
            .filter(|&index| Some(index) != also)
            .collect();
        let columns = indices
            .iter()
            .map(|&index| column_at(&header[index], &rows, index));
        let mut table = Self {
            name: text.name.into(),
            meaning: text.meaning.into(),
            columns: columns.collect(),
            entries: vec![],
        };
        for row in &rows {
            let mut entry = table.blank_entry(&row[0]);
            let other_names = also.map_or("", |index| cell_at(row, index));
            entry.also = name::split_list(other_names).map(Text::from).collect();
            for ((_, rule), &index) in entry.cells.iter_mut().zip(&indices) {
                let is_ruling = cell_at(row, index).ends_with('*');
                rule.value = value_at(row, index);
                rule.basis = if is_ruling { Basis::Ruling } else { text.basis };
                rule.source = Source::Rule(rule.name.clone(), rule.basis);
            }
            table.entries.push(entry);
        }
        table
    }

    /// A row for this table whose cells give nothing yet.
    pub fn blank_entry(&self, name: &str) -> Entry {
        let cells = self.columns.iter().map(|(column, allowed)| {
            let rule = Rule {
                name: format!("{}: {name}: {column}", self.name).into(),
                label: name.into(),
                allowed: allowed.clone(),
                meaning: self.meaning.clone(),
                ..Rule::default()
            };
            (column.clone(), rule)
        });
        Entry {
            name: name.into(),
            also: vec![],
            cells: cells.collect(),
        }
    }

    /// The row of exactly this name, as a loaded cell holds it.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The row that somebody means by `typed`.
    pub fn find(&self, typed: &str) -> Option<&Entry> {
        let key = name::key(typed);
        self.get(typed).or_else(|| {
            self.entries.iter().find(|entry| {
                let mut names = entry.also.iter().chain([&entry.name]);
                names.any(|known| name::key(known) == key)
            })
        })
    }

    /// The names of its rows.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }
}

impl Entry {
    /// The row's cell in a column of its table.
    pub fn cell(&self, column: RuleColumn) -> &Rule {
        let title = column.title();
        match self.cells.iter().find(|(name, _)| name == title) {
            Some((_, rule)) => rule,
            None => panic!("the row {} has no column {title}", self.name),
        }
    }
}

/// The rows of a CSV text that is built into the program.
pub fn records(csv: &str) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .comment(Some(b'#'))
        .trim(csv::Trim::All);
    reader.from_reader(csv.as_bytes()).into_records().flatten()
}

/// Declares a struct of a rule set's rules and tables. Each field is the rule or table of its own name,
/// with spaces for underscores.
macro_rules! numbers {
    ($(#[$doc:meta])* $name:ident { rules: $($rule:ident),* $(,)?; tables: $($table:ident),* $(,)?; }) => {
        $(#[$doc])*
        pub struct $name {
            $(pub $rule: $crate::schema::Rule,)*
            $(pub $table: $crate::schema::RuleTable,)*
        }

        impl $name {
            pub fn read(book: &$crate::schema::Rulebook) -> Self {
                Self {
                    $($rule: book.rule(stringify!($rule)).clone(),)*
                    $($table: book.table(stringify!($table)).expect("a declared table").clone(),)*
                }
            }
        }
    };
}
pub(crate) use numbers;
