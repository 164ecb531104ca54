//! Which sheet of a workbook holds what.

use super::aliases::Aliases;
use super::grid::Grid;
use super::headers::{self, Vocabulary};
use super::layout::{self, Listing};
use super::{cell, house_rules};
use crate::game::{TableId, Value};
use crate::schema::{Address, Blank, Column, Problem, Problems, Text, name};
use crate::workbook::Sheet;

/// The sheets, with what the GM has said about how to read them.
pub struct Workbook<'a> {
    pub sheets: &'a [Sheet],
    pub aliases: Aliases,
    pub layout: Vec<Listing<'a>>,
}

/// A row of one of the sheets that say how to read the others.
pub struct Record {
    values: Vec<Value>,
    addresses: Vec<Address>,
}

impl<'a> Workbook<'a> {
    pub fn new(sheets: &'a [Sheet], problems: &mut Problems) -> Self {
        let mut book = Self {
            sheets,
            aliases: Aliases::default(),
            layout: vec![],
        };
        book.aliases = Aliases::read(&book, problems);
        book.layout = layout::read(&book, problems);
        book
    }

    /// The sheets that go by this name, whatever their case and spacing, or by an alias of it.
    pub fn called(&self, name: &str) -> Vec<&'a Sheet> {
        let key = sheet_key(name);
        let is_it = |sheet: &&Sheet| {
            let meaning = self.aliases.meaning(&sheet.name).unwrap_or(&sheet.name);
            (sheet_key(&sheet.name) == key || sheet_key(meaning) == key)
                && !self.aliases.ignores_sheet(&sheet.name)
        };
        self.sheets.iter().filter(is_it).collect()
    }

    /// As [`Workbook::called`], but only those for which Layout has no other use.
    pub fn unlisted(&self, name: &str) -> Vec<&'a Sheet> {
        self.called(name)
            .into_iter()
            .filter(|sheet| !self.is_listed(sheet))
            .collect()
    }

    pub fn is_listed(&self, sheet: &Sheet) -> bool {
        self.layout
            .iter()
            .any(|listing| listing.sheet.name == sheet.name)
    }

    pub fn listings(&self, table: TableId) -> impl Iterator<Item = &Listing<'a>> {
        self.layout
            .iter()
            .filter(move |listing| listing.table == table)
    }

    /// A sheet whose name is a slip for this one.
    pub fn misspelt(&self, name: &str) -> Option<&'a Sheet> {
        let known = TableId::ALL.iter().map(|table| table.name()).chain([
            house_rules::SHEET,
            "Rules",
            "Roles",
            "Borders",
        ]);
        let is_known = |sheet: &Sheet| known.clone().any(|known| name::same(known, &sheet.name));
        let is_free = |sheet: &&Sheet| {
            !is_known(sheet) && !self.is_listed(sheet) && !self.aliases.ignores_sheet(&sheet.name)
        };
        self.sheets
            .iter()
            .filter(is_free)
            .find(|sheet| headers::is_slip(&sheet.name, name))
    }

    /// The rows of the first sheet that has one of `names`. A row that lacks a required cell is a mistake.
    pub fn records(
        &self,
        names: &[&str],
        columns: &'static [Column],
        problems: &mut Problems,
    ) -> Vec<Record> {
        let Some(sheet) = names.iter().flat_map(|name| self.unlisted(name)).next() else {
            problems.extend(
                names
                    .first()
                    .and_then(|name| Some(unread_sheet(self.misspelt(name)?, name))),
            );
            return vec![];
        };
        let vocabulary = Vocabulary::new(columns, &self.aliases);
        let mut found = vec![None; columns.len()];
        let grid = Grid::find(sheet, |headers| vocabulary.score(headers));
        if let Some(grid) = &grid {
            vocabulary.claim(grid, &mut found, |_| false, problems);
            problems.extend(vocabulary.near_misses(grid, &found));
        }
        let required = |index: &usize| columns[*index].blank == Blank::Required;
        let (Some(grid), None) = (
            grid,
            (0..columns.len())
                .filter(required)
                .find(|&index| found[index].is_none()),
        ) else {
            let needed = columns
                .iter()
                .filter(|column| column.blank == Blank::Required);
            problems.extend(no_headers(sheet, needed.map(|column| column.name)));
            return vec![];
        };
        let records = grid.rows.iter().map(|row| {
            let value = |column: &Option<u32>| Some(cell::typed(grid.cell(row, (*column)?)?));
            let first = found.iter().flatten().next().copied().unwrap_or_default();
            Record {
                values: found
                    .iter()
                    .map(|column| value(column).unwrap_or_default())
                    .collect(),
                addresses: found
                    .iter()
                    .map(|column| grid.address(row.number, column.unwrap_or(first)))
                    .collect(),
            }
        });
        records
            .filter(|record| record.is_whole(columns, problems))
            .collect()
    }
}

impl Record {
    pub fn value(&self, field: usize) -> &Value {
        &self.values[field]
    }

    pub fn text(&self, field: usize) -> Text {
        match self.value(field) {
            Value::Text(text) => text.clone(),
            Value::Number(number) => number.to_string().into(),
            Value::Flag(on) => Text::new_static(if *on { "yes" } else { "no" }),
            _ => Text::default(),
        }
    }

    pub fn address(&self, field: usize) -> Address {
        self.addresses[field].clone()
    }

    fn is_whole(&self, columns: &[Column], problems: &mut Problems) -> bool {
        let filled = self.values.iter().filter(|value| !value.is_blank()).count();
        let fault =
            columns
                .iter()
                .zip(&self.values)
                .enumerate()
                .find_map(|(field, (column, value))| {
                    let problem = match value {
                        Value::Unusable(what) => cell::unusable(what),
                        Value::Blank if column.blank == Blank::Required => Problem::warning(
                            format!("this row has no {}, so it is passed over", column.name),
                        )
                        .help(column.help),
                        _ => return None,
                    };
                    Some(problem.at(self.address(field)))
                });
        let is_whole = fault.is_none();
        problems.extend(fault.filter(|_| filled > 0));
        is_whole && filled > 0
    }
}

/// The other names that people give to a table's sheet.
pub fn other_names(table: TableId) -> &'static [&'static str] {
    match table {
        TableId::Settings => &["Settings", "Game settings", "Setup", "Config"],
        TableId::Nations => &[
            "Factions",
            "Countries",
            "Nation",
            "Faction",
            "Country",
            "Powers",
            "Realms",
        ],
        TableId::Units => &[
            "Unit",
            "Roster",
            "Forces",
            "Armies",
            "Troops",
            "Order of battle",
        ],
        TableId::Places => &[
            "Provinces",
            "Locations",
            "Place",
            "Province",
            "Location",
            "Territories",
            "Regions",
        ],
        TableId::Leaders => &["Leader", "Commanders", "Generals"],
        TableId::Orders => &["Order"],
        TableId::Types => &["Unit type", "Types"],
        TableId::Routes => &["Route", "Roads"],
        TableId::Adjustments => &["Adjustment"],
        TableId::Effects | TableId::Abilities | TableId::Rolls => &[],
    }
}

/// The sheet that a run adds for a table where the table's own name will not do. It is always read.
pub fn spare_sheet_name(table: TableId) -> String {
    format!("Other {}", table.name())
}

/// Says that a sheet lacks the headers that it needs, unless it is empty.
pub fn no_headers<'n>(sheet: &Sheet, needed: impl Iterator<Item = &'n str>) -> Option<Problem> {
    let first = sheet.rows.iter().find_map(|row| {
        Some((
            row.number,
            row.cells.iter().find(|cell| !cell::is_void(cell))?,
        ))
    })?;
    let needed = name::join(needed.map(|name| format!("\"{name}\"")), "and");
    let problem = Problem::error(format!(
        "the sheet {} has no header row with {needed}",
        sheet.name
    ));
    let help = "add the header. If the sheet is your own, rename it, or give it an Aliases row that means ignore";
    Some(
        problem
            .at(sheet.address(first.0, first.1.column))
            .help(help),
    )
}

pub fn unread_sheet(sheet: &Sheet, name: &str) -> Problem {
    Problem::warning(format!(
        "the sheet \"{}\" is taken for one of your own, and no rule reads it",
        sheet.name
    ))
    .at(&sheet.name)
    .help(format!(
        "did you mean \"{name}\"? If not, an Aliases row that says it means ignore ends this warning"
    ))
}

/// A tab's name may be decorated: `⚔ Units`, `2. Nations`.
fn sheet_key(name: &str) -> Text {
    let bare = name
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')');
    headers::key(if bare.is_empty() { name } else { bare })
}
