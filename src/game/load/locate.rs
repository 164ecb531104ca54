//! Which sheet of a workbook holds what.

use super::aliases::Aliases;
use super::listing::TabListing;
use super::{cell, headers};
use crate::game::TableId;
use crate::schema::{Problem, Text, format, name};
use crate::workbook::Sheet;

pub const HOUSE_RULES: &str = "House Rules";

/// Names that are a keystroke from a table's, and yet no slip.
const OWN_SHEETS: [&str; 5] = ["Rules", "Roles", "Borders", "Ports", "Costs"];

/// The sheets, with what the GM has said about how to read them.
pub struct Workbook<'a> {
    pub sheets: &'a [Sheet],
    pub aliases: Aliases,
    pub layout: Vec<TabListing<'a>>,
    /// The game's format. It is the newest until the Game sheet has been found.
    pub format: i64,
}

impl<'a> Workbook<'a> {
    /// The sheets alone, before Aliases and Layout are read.
    pub fn of(sheets: &'a [Sheet]) -> Self {
        Self {
            sheets,
            aliases: Aliases::default(),
            layout: vec![],
            format: format::FORMAT,
        }
    }

    /// The sheets that go by this name, whatever their case and spacing, or by an alias of it.
    pub fn called(&self, name: &str) -> Vec<&'a Sheet> {
        if !format::has_sheet(self.format, name) {
            return vec![];
        }
        let key = sheet_key(name);
        self.sheets
            .iter()
            .filter(|sheet| self.goes_by(sheet, &key))
            .collect()
    }

    fn goes_by(&self, sheet: &Sheet, key: &Text) -> bool {
        let meaning = self.aliases.meaning(&sheet.name).unwrap_or(&sheet.name);
        let is_called = sheet_key(&sheet.name) == *key || sheet_key(meaning) == *key;
        is_called && !self.aliases.ignores_sheet(&sheet.name)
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

    /// What Layout says of each of a table's sheets.
    pub fn listings(&self, table: TableId) -> impl Iterator<Item = &TabListing<'a>> {
        self.layout
            .iter()
            .filter(move |listing| listing.table == table)
    }

    /// A sheet whose name is a slip for this one.
    pub fn misspelt(&self, name: &str) -> Option<&'a Sheet> {
        if !format::has_sheet(self.format, name) {
            return None;
        }
        let mut sheets = self.sheets.iter();
        sheets.find(|sheet| !self.has_known_use(sheet) && headers::is_slip(&sheet.name, name))
    }

    fn has_known_use(&self, sheet: &Sheet) -> bool {
        let tables = TableId::ALL.map(TableId::name);
        let mut known = tables.into_iter().chain([HOUSE_RULES]).chain(OWN_SHEETS);
        known.any(|known| name::same(known, &sheet.name))
            || self.is_listed(sheet)
            || self.aliases.ignores_sheet(&sheet.name)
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
        TableId::Effects
        | TableId::Abilities
        | TableId::SpecialOrders
        | TableId::Rolls
        | TableId::Posts => &[],
    }
}

/// The sheet that a run adds for a table where the table's own name will not do. It is always read.
pub fn spare_sheet_name(table: TableId) -> String {
    format!("Other {}", table.name())
}

/// Says that a sheet lacks the headers that it needs, unless it is empty.
pub fn no_headers<'n>(sheet: &Sheet, needed: impl Iterator<Item = &'n str>) -> Option<Problem> {
    let first_filled = sheet.rows.iter().find_map(|row| {
        let filled = row.cells.iter().find(|cell| !cell::is_void(cell))?;
        Some(sheet.address(row.number, filled.column))
    })?;
    let needed = name::join(needed.map(|name| format!("\"{name}\"")), "and");
    let problem = Problem::error(format!(
        "the sheet {} has no header row with {needed}",
        sheet.name
    ));
    let help = "add the header. If the sheet is your own, rename it, or give it an Aliases row that means ignore";
    Some(problem.at(first_filled).help(help))
}

/// Warns that a sheet is not read, though its name is nearly `name`.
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
