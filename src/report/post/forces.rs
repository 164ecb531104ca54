//! The part of a player's post that lists its units, with the IDs that its orders need.

use std::collections::BTreeMap;

use crate::document::Prose;
use crate::report::view::{UnitRow, View};
use crate::schema::number::{counted, show};
use crate::schema::{Text, name};
use crate::user_text::capitalised;

/// A nation with more rows of units than this finds their IDs in its workbook.
const MOST_IDS: usize = 300;

/// Where a line's units serve. Armies come before the units that are in none.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Station<'a> {
    has_no_army: bool,
    army: Text,
    place: &'a str,
}

/// What the rows that are listed together have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UnitGroupKey<'a> {
    unit_type: &'a str,
    ready_in: Option<i64>,
    covert: &'static str,
}

/// A line for each army in each place: `Main Army at Narva: 4 × Infantry Brigade (S1 ×3, S2). 10,000 men.`
pub fn armies(view: &View) -> Vec<Prose> {
    let has_ids = view.roster().count() <= MOST_IDS;
    let mut lines = vec![];
    for (station, rows) in by_station(view.roster()) {
        lines.push(Prose::with_lead(station.lead(), make_up(&rows, has_ids)));
    }
    if !has_ids {
        lines.push(Prose::with_lead(
            "",
            "Their IDs are in the Roster sheet of your report.xlsx.",
        ));
    }
    lines
}

/// Rows of units, grouped by their army and place.
pub fn by_station<'a>(
    rows: impl Iterator<Item = UnitRow<'a>>,
) -> BTreeMap<Station<'a>, Vec<UnitRow<'a>>> {
    let mut stations: BTreeMap<Station, Vec<UnitRow>> = BTreeMap::new();
    for row in rows {
        let station = Station {
            has_no_army: row.army.is_empty(),
            army: row.army.clone(),
            place: row.place,
        };
        stations.entry(station).or_default().push(row);
    }
    stations
}

/// A line for each way in which rows were lost. Rows of no type or name are only numbers, which the battles give.
pub fn fallen(view: &View) -> Vec<Prose> {
    let mut by_end: BTreeMap<Text, Vec<String>> = BTreeMap::new();
    for (row, end) in view.fallen() {
        let what = if row.name.is_empty() {
            row.unit_type
        } else {
            &row.name
        };
        if !what.is_empty() {
            let called = if has_own_id(&row) {
                format!("{what} ({})", row.id)
            } else {
                what.to_owned()
            };
            by_end.entry(end).or_default().push(called);
        }
    }
    let mut lines = vec![];
    for (end, units) in by_end {
        let end = if end.is_empty() { "gone" } else { &end };
        lines.push(Prose::with_lead(
            capitalised(end) + ":",
            name::join(units, "and") + ".",
        ));
    }
    lines
}

impl Station<'_> {
    pub fn lead(&self) -> String {
        match (self.army.as_str(), self.place) {
            ("", "") => "In no army:".into(),
            ("", place) => format!("At {place}:"),
            (army, "") => format!("{army}:"),
            (army, place) => format!("{army} at {place}:"),
        }
    }
}

/// The units of each type, then their men in all.
fn make_up(rows: &[UnitRow], has_ids: bool) -> String {
    let mut groups: BTreeMap<UnitGroupKey, Vec<&UnitRow>> = BTreeMap::new();
    let mut men: i64 = 0;
    for row in rows {
        let likeness = UnitGroupKey {
            unit_type: row.unit_type,
            ready_in: row.ready_in,
            covert: row.covert,
        };
        groups.entry(likeness).or_default().push(row);
        men = men.saturating_add(row.men.saturating_mul(row.count));
    }
    let groups = groups
        .iter()
        .map(|(likeness, rows)| group(likeness, rows, has_ids));
    let groups = name::join(groups, "and");
    match men {
        0 => format!("{groups}."),
        men => format!("{groups}. {}.", counted(men, "man")),
    }
}

/// `4 × Infantry Brigade (S1 ×3, S2; in training, ready in turn 5)`.
fn group(likeness: &UnitGroupKey, rows: &[&UnitRow], has_ids: bool) -> String {
    let count: i64 = rows.iter().map(|row| row.count).sum();
    let units = match likeness.unit_type {
        "" => counted(count, "unit"),
        unit_type => format!("{} × {unit_type}", show(count)),
    };
    let mut notes = vec![];
    if has_ids {
        notes.push(ids(rows));
    }
    notes.extend(
        likeness
            .ready_in
            .map(|turn| format!("in training, ready in turn {turn}")),
    );
    notes.push(likeness.covert.to_owned());
    notes.retain(|note| !note.is_empty());
    if notes.is_empty() {
        units
    } else {
        format!("{units} ({})", notes.join("; "))
    }
}

/// Each row's ID. Where there are several rows, one of several units also says how many.
fn ids(rows: &[&UnitRow]) -> String {
    let mut ids = vec![];
    for row in rows.iter().filter(|row| has_own_id(row)) {
        ids.push(if rows.len() > 1 && row.count > 1 {
            format!("{} ×{}", row.id, show(row.count))
        } else {
            row.id.to_owned()
        });
    }
    ids.join(", ")
}

/// A cell of a wide roster may be called by its type alone, which need not be said twice.
fn has_own_id(row: &UnitRow) -> bool {
    !row.id.is_empty() && row.id != row.unit_type
}
