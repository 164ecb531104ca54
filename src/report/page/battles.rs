//! Each battle on a page, unfolding to its working and its dice.

use std::collections::BTreeMap;

use super::lists::point_to_the_rest;
use crate::document::Align::{Left, Right};
use crate::document::{Document, Prose, TextTable, Tone};
use crate::report::post::tables;
use crate::report::view::{BattleReport, FigureRow, RollRow, View};
use crate::schema::number::show;
use crate::user_text::capitalised;

const MOST_BATTLES: usize = 100;
/// The figures of all the battles on a page, which share them equally. The rolls have as many.
const MOST_FIGURES: usize = 1_200;

pub fn document(view: &View) -> Document {
    let all = view.battles().count();
    let shown = all.min(MOST_BATTLES);
    let mut rolls: BTreeMap<usize, Vec<RollRow>> = BTreeMap::new();
    for roll in view
        .rolls()
        .take_while(|roll| roll.battle.is_some_and(|number| number <= shown))
    {
        rolls
            .entry(roll.battle.unwrap_or(0))
            .or_default()
            .push(roll);
    }

    let mut battles = Document::default();
    for report in view.battles().take(shown) {
        let room = MOST_FIGURES / shown;
        let mut battle = outline(view, &report);
        let working = working(view, report.number, room);
        if !working.is_empty() {
            battle.folded("The working", working);
        }
        if let Some(rolls) = rolls.get(&report.number) {
            battle.folded("The dice", dice(view, rolls, room));
        }
        battles.section(report.name(), battle);
    }
    point_to_the_rest(&mut battles, view, all - shown, "Battles");
    battles
}

/// How a battle went for the player who reads of it.
pub fn tone(view: &View, report: &BattleReport) -> Option<Tone> {
    let nation = view.nation()?;
    let own = report.parties.iter().find(|party| party.nation == nation)?;
    Some(match own.result {
        "won" => Tone::Good,
        "lost" => Tone::Bad,
        _ => Tone::Mixed,
    })
}

/// Who won, the story, and each nation's losses.
fn outline(view: &View, report: &BattleReport) -> Document {
    let mut battle = Document::default();
    battle.paragraph(Prose::with_lead(report.outcome() + ".", "").in_tone(tone(view, report)));
    if !report.story.is_empty() {
        battle.paragraph(report.story.join(" "));
    }
    let lost = if report.losses_in == "man" {
        "Men lost"
    } else {
        "Units lost"
    };
    let mut losses = TextTable::with_header(&[("Nation", Left), ("Side", Left), (lost, Right)]);
    for party in &report.parties {
        losses.row([
            party.nation.to_string(),
            party.side.into(),
            show(party.losses),
        ]);
    }
    if report.losses().is_some() {
        battle.table(losses);
    }
    battle
}

/// A few figures get a table each. More are folded away by nation.
fn working(view: &View, battle: usize, room: usize) -> Document {
    let mut all = view.figures_of_battle(battle);
    let figures: Vec<FigureRow> = all.by_ref().take(room).collect();
    let mut working = Document::default();
    if figures.len() <= tables::MOST_ITEMISED {
        for table in tables::sums(&figures) {
            working.table(table);
        }
    } else {
        let mut by_nation: BTreeMap<&str, Vec<&FigureRow>> = BTreeMap::new();
        for row in &figures {
            by_nation.entry(row.nation).or_default().push(row);
        }
        for (nation, rows) in by_nation {
            working.folded(Prose::with_lead(nation, ""), figures_of_nation(&rows));
        }
    }
    point_to_the_rest(&mut working, view, all.count(), "Workings");
    working
}

/// The figures of the whole side, then a fold for each unit or type that has its own.
fn figures_of_nation(rows: &[&FigureRow]) -> Document {
    let mut by_unit: Vec<(String, Vec<Prose>)> = vec![(String::new(), vec![])];
    for row in rows {
        let unit = format!("{} {}", row.subject, row.unit).trim().to_owned();
        match by_unit.iter_mut().find(|(known, _)| *known == unit) {
            Some((_, items)) => items.push(figure_item(row)),
            None => by_unit.push((unit, vec![figure_item(row)])),
        }
    }
    let mut figures = Document::default();
    for (unit, items) in by_unit {
        if unit.is_empty() {
            figures.list(items);
        } else {
            figures.folded(unit, Document::of_list(items));
        }
    }
    figures
}

/// `Night strength: 900 = 600 men × 1.5 dragoons`.
fn figure_item(row: &FigureRow) -> Prose {
    let name = format!("{} {}", row.phase, row.figure.name);
    let lead = format!("{}: {}", capitalised(name.trim()), show(row.figure.value()));
    Prose::with_lead(lead, format!("= {}", row.figure.working()))
}

fn dice(view: &View, rolls: &[RollRow], room: usize) -> Document {
    let mut table = TextTable::with_header(&[("Roll", Left), ("Die", Right), ("Result", Right)]);
    for roll in rolls.iter().take(room) {
        let what = format!("{} {}", roll.subject, roll.what);
        let set = if roll.set_by.is_some() {
            " (set by the GM)"
        } else {
            ""
        };
        table.row([
            format!("{}{set}", what.trim()),
            roll.die.to_string(),
            show(roll.result),
        ]);
    }
    let mut dice = Document::of_table(table);
    point_to_the_rest(&mut dice, view, rolls.len().saturating_sub(room), "Dice");
    dice
}
