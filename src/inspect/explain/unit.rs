//! A unit's turn, or an army's.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Section, Topic, battle, sums};
use crate::game::{AnyRow, UnitId};
use crate::report::view::{FigureRow, RollRow, UnitRow, View};
use crate::schema::Text;
use crate::schema::number::{counted, show};

/// One topic for each nation that has units of this ID, name or army. `France: 1st` means only France's.
pub fn topics(view: &View, what: &str) -> Vec<Topic> {
    let mut found = called(view, what);
    if let Some((owner, what)) = what.split_once(':').filter(|_| found.is_empty()) {
        found = called(view, what);
        found.retain(|nation, _| view.twins().same(nation, owner));
    }
    found
        .into_iter()
        .map(|(nation, rows)| topic(view, what, nation, &rows))
        .collect()
}

/// Every name that [`topics`] would find.
pub fn names(view: &View) -> Vec<Text> {
    let own = view.roster().chain(view.fallen().map(|(unit, _)| unit));
    let own = own.flat_map(|unit| [unit.id.into(), unit.name, unit.army]);
    let seen = view
        .figures()
        .filter(is_seen_in_battle)
        .flat_map(|figure| [figure.subject.into(), figure.unit]);
    own.chain(seen).collect()
}

/// The reader's own rows of this name, and the others' that it met in battle, by nation.
fn called<'v>(view: &'v View, what: &str) -> BTreeMap<&'v str, HashSet<UnitId>> {
    let mut found: BTreeMap<&str, HashSet<UnitId>> = BTreeMap::new();
    let key = view.twins().key(what);
    let is_it = |name: &str| !name.is_empty() && view.twins().key(name) == key;
    for unit in view.units_called(what) {
        found.entry(unit.nation).or_default().insert(unit.row);
    }
    let own: HashSet<UnitId> = found.values().flatten().copied().collect();
    for figure in view.figures().filter(is_seen_in_battle) {
        let row = figure
            .row
            .filter(|row| !own.contains(row) && (is_it(figure.subject) || is_it(&figure.unit)));
        if let Some(row) = row {
            found.entry(figure.nation).or_default().insert(row);
        }
    }
    found
}

fn is_seen_in_battle(figure: &FigureRow) -> bool {
    figure.battle.is_some() && figure.row.is_some()
}

fn topic(view: &View, what: &str, nation: &str, rows: &HashSet<UnitId>) -> Topic {
    let is_its = |row: Option<UnitId>| row.is_some_and(|row| rows.contains(&row));
    let figures: Vec<FigureRow> = view.figures().filter(|figure| is_its(figure.row)).collect();
    let rolls: Vec<RollRow> = view.rolls().filter(|roll| is_its(roll.row)).collect();
    let names = sums::unit_names(&figures);
    let section = |heading: String, facts: Vec<String>, battle: Option<usize>| {
        let rolls: Vec<&RollRow> = rolls.iter().filter(|roll| roll.battle == battle).collect();
        let figures = figures.iter().filter(|figure| figure.battle == battle);
        Section {
            heading,
            facts,
            dice: sums::rolls(&rolls, "", &names),
            figures: sums::figures(figures, ""),
        }
    };
    let mut numbers = view.battles_of(|row| rows.contains(&row));
    numbers.extend(figures.iter().filter_map(|figure| figure.battle));
    let fought = view
        .battles()
        .filter(|battle| numbers.contains(&battle.number));
    let mut sections: Vec<Section> = fought
        .map(|fought| {
            section(
                battle::heading(&fought),
                vec![format!("{}.", fought.outcome())],
                Some(fought.number),
            )
        })
        .collect();
    sections.push(section("Outside battles".into(), vec![], None));
    sections.push(changes(view, |row, _| is_its(row.to())));

    let living = view
        .roster()
        .filter(|unit| rows.contains(&unit.row))
        .map(|unit| state(&unit));
    let fallen = view.fallen().filter(|(unit, _)| rows.contains(&unit.row));
    let mut facts: Vec<String> = living
        .chain(
            fallen
                .map(|(unit, how)| format!("{} came to an end this turn: {how}.", name_of(&unit))),
        )
        .collect();
    if facts.is_empty() {
        facts.push(
            if figures.is_empty() {
                "It had no part in this turn."
            } else {
                "This is what was seen of it in battle."
            }
            .into(),
        );
    }
    Topic {
        kind: "unit",
        heading: format!("{what}, of {nation}"),
        facts,
        sections,
    }
}

/// What scripts and Adjustments did to the rows that `is_its` picks, by handle or name. Only the GM is told.
pub fn changes(view: &View, is_its: impl Fn(AnyRow, &str) -> bool) -> Section {
    let changes = view
        .secrets()
        .into_iter()
        .flat_map(|secrets| secrets.changes());
    let lines = changes
        .filter(|(name, change)| is_its(change.row, name))
        .map(|(name, change)| {
            let blank = |text: &Text| {
                if text.is_empty() {
                    "blank".into()
                } else {
                    text.clone()
                }
            };
            let what = match change.column.as_str() {
                "" => "was added".to_owned(),
                column => {
                    format!(
                        "had its {column} changed from {} to {}",
                        blank(&change.was),
                        blank(&change.now)
                    )
                }
            };
            let source =
                sums::origin(&change.source).map_or(String::new(), |origin| format!(" ({origin})"));
            format!("{name} {what}: {}{source}", change.why)
        });
    Section::of_facts("Scripts and Adjustments", lines)
}

fn name_of(unit: &UnitRow) -> String {
    if unit.name.is_empty() {
        unit.id.into()
    } else {
        format!("{} ({})", unit.id, unit.name)
    }
}

/// `S1 (Life Guards): 2 × Infantry Brigade, 2,500 men each, at Narva. This turn: lost 600 men each.`
fn state(unit: &UnitRow) -> String {
    let each = if unit.count > 1 { " each" } else { "" };
    let what = match unit.unit_type {
        "" => counted(unit.count, "unit"),
        kind => format!("{} × {kind}", show(unit.count)),
    };
    let details = [
        Some(what),
        (unit.men > 0).then(|| format!("{}{each}", counted(unit.men, "man"))),
        (!unit.place.is_empty()).then(|| format!("at {}", unit.place)),
        (!unit.army.is_empty()).then(|| format!("in {}", unit.army)),
        (!unit.covert.is_empty()).then(|| unit.covert.into()),
    ];
    let details: Vec<String> = details.into_iter().flatten().collect();
    let change = if unit.change.is_empty() {
        String::new()
    } else {
        format!(" This turn: {}.", unit.change)
    };
    format!("{} is now {}.{change}", name_of(unit), details.join(", "))
}
