//! A unit's turn, or an army's.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Section, Topic, battle, sums};
use crate::game::{AnyRow, UnitId};
use crate::report::view::{FigureRow, RollRow, UnitRow, View};
use crate::schema::Text;
use crate::schema::number::{counted, show};
use crate::turn::{Change, Diary};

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
    for unit in view.units_called(what) {
        found.entry(unit.nation).or_default().insert(unit.row);
    }
    let own: HashSet<UnitId> = found.values().flatten().copied().collect();
    for figure in view.figures().filter(is_seen_in_battle) {
        let names = [figure.subject, &figure.unit];
        let is_meant = names
            .iter()
            .any(|name| !name.is_empty() && view.twins().same(name, what));
        if let Some(row) = figure.row
            && is_meant
            && !own.contains(&row)
        {
            found.entry(figure.nation).or_default().insert(row);
        }
    }
    found
}

fn is_seen_in_battle(figure: &FigureRow) -> bool {
    figure.battle.is_some() && figure.row.is_some()
}

/// Explains some rows of one nation: their state, each battle that they were in, and all else.
fn topic(view: &View, what: &str, nation: &str, rows: &HashSet<UnitId>) -> Topic {
    let figures: Vec<FigureRow> = view
        .figures()
        .filter(|figure| is_among(figure.row, rows))
        .collect();
    let rolls: Vec<RollRow> = view
        .rolls()
        .filter(|roll| is_among(roll.row, rows))
        .collect();
    let mut numbers = view.battles_of(|row| rows.contains(&row));
    numbers.extend(figures.iter().filter_map(|figure| figure.battle));

    let names = sums::unit_names(&figures);
    let mut sections = marches(view, |_, diary| {
        diary.units.iter().any(|row| rows.contains(row))
    });
    for fought in view
        .battles()
        .filter(|battle| numbers.contains(&battle.number))
    {
        let remarks = view.remarks_of_battle(fought.number);
        let own = remarks.iter().filter(|it| is_among(it.who.row, rows));
        sections.push(Section {
            heading: battle::heading(&fought),
            remarks: sums::remarks(own),
            facts: vec![format!("{}.", fought.outcome())],
            ..workings(&figures, &rolls, &names, Some(fought.number))
        });
    }
    sections.push(Section {
        heading: "Outside battles".into(),
        ..workings(&figures, &rolls, &names, None)
    });
    sections.push(changes(view, |row, _| is_among(row.to(), rows)));

    let mut facts = states(view, rows);
    match (facts.is_empty(), figures.is_empty()) {
        (true, true) => facts.push("It had no part in this turn.".into()),
        (true, false) => facts.push("This is what was seen of it in battle.".into()),
        (false, _) => {}
    }
    Topic {
        kind: "unit",
        heading: format!("{what}, of {nation}"),
        facts,
        sections,
    }
}

/// A section for the days of each march that `is_wanted` picks, by its nation or its diary.
pub fn marches(view: &View, is_wanted: impl Fn(&str, &Diary) -> bool) -> Vec<Section> {
    let diaries = view
        .diaries()
        .filter(|(nation, diary)| is_wanted(nation, diary));
    diaries
        .map(|(_, diary)| Section::of_facts(&diary.title, diary.lines.clone()))
        .collect()
}

fn is_among(row: Option<UnitId>, rows: &HashSet<UnitId>) -> bool {
    row.is_some_and(|row| rows.contains(&row))
}

/// A section, as yet with no heading, of the figures and rolls in one battle or outside any.
fn workings(
    figures: &[FigureRow],
    rolls: &[RollRow],
    names: &HashMap<UnitId, String>,
    battle: Option<usize>,
) -> Section {
    let rolls: Vec<&RollRow> = rolls.iter().filter(|roll| roll.battle == battle).collect();
    let figures = figures.iter().filter(|figure| figure.battle == battle);
    Section {
        dice: sums::rolls(&rolls, "", names),
        figures: sums::figures(figures, ""),
        ..Section::default()
    }
}

/// A sentence for each of the rows that is the reader's own.
fn states(view: &View, rows: &HashSet<UnitId>) -> Vec<String> {
    let living = view.roster().filter(|unit| rows.contains(&unit.row));
    let mut states: Vec<String> = living.map(|unit| state(view, &unit)).collect();
    for (unit, how) in view.fallen().filter(|(unit, _)| rows.contains(&unit.row)) {
        states.push(format!(
            "{} came to an end this turn: {how}.",
            name_of(&unit)
        ));
    }
    states
}

/// What scripts and Adjustments did to the rows that `is_its` picks, by handle or name. Only the GM is told.
pub fn changes(view: &View, is_its: impl Fn(AnyRow, &str) -> bool) -> Section {
    let changes = view
        .secrets()
        .into_iter()
        .flat_map(|secrets| secrets.changes());
    let changes = changes.filter(|(name, change)| is_its(change.row, name));
    Section::of_facts(
        "Scripts and Adjustments",
        changes.map(|(name, change)| change_line(name, change)),
    )
}

fn change_line(name: &str, change: &Change) -> String {
    let [was, now] = [&change.was, &change.now].map(|text| {
        if text.is_empty() {
            "blank"
        } else {
            text.as_str()
        }
    });
    let mut line = match change.column.as_str() {
        "" => format!("{name} was added: {}", change.why),
        column => format!(
            "{name} had its {column} changed from {was} to {now}: {}",
            change.why
        ),
    };
    if let Some(origin) = sums::origin(&change.source) {
        line += &format!(" ({origin})");
    }
    line
}

fn name_of(unit: &UnitRow) -> String {
    if unit.name.is_empty() {
        unit.id.into()
    } else {
        format!("{} ({})", unit.id, unit.name)
    }
}

/// `S1 (Life Guards) is now 2 × Infantry Brigade, 2,500 men each, at Narva. This turn: lost 600 men each.`
fn state(view: &View, unit: &UnitRow) -> String {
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
    let change = match view.change(unit).as_str() {
        "" => String::new(),
        change => format!(" This turn: {change}."),
    };
    format!("{} is now {}.{change}", name_of(unit), details.join(", "))
}
