//! A battle, phase by phase.

use super::{Section, Topic, calculator, sums};
use crate::report::view::{BattleReport, FigureRow, RemarkRow, RollRow, View};
use crate::user_text::capitalised;

pub const KIND: &str = "battle";

/// Explains a battle. One from the public's report is not numbered, since a player's numbers differ.
pub fn topic(view: &View, battle: &BattleReport, is_numbered: bool) -> Topic {
    let figures: Vec<FigureRow> = view.figures_of_battle(battle.number).collect();
    let rolls: Vec<RollRow> = view
        .rolls()
        .filter(|roll| roll.battle == Some(battle.number))
        .collect();
    let mut facts = vec![format!("{}.", battle.outcome())];
    facts.extend(battle.losses().map(|losses| format!("Losses: {losses}.")));
    facts.extend(battle.story.iter().cloned());
    if !view.sees_sums() {
        facts.push("Its sums and dice are shown only to those who fought in it.".into());
    }
    let heading = if is_numbered {
        heading(battle)
    } else {
        battle.name()
    };
    let mut sections = view
        .calculation(battle.number)
        .map_or(vec![], calculator::sections);
    sections.extend(phases(
        &figures,
        &rolls,
        &view.remarks_of_battle(battle.number),
    ));
    Topic {
        kind: KIND,
        heading,
        facts,
        sections,
    }
}

/// `Battle 2, at Narva`.
pub fn heading(battle: &BattleReport) -> String {
    let at = if battle.place.is_empty() { "" } else { ", at " };
    format!("Battle {}{at}{}", battle.number, battle.place)
}

/// The phases in the order in which they began, each with its dice. Any other dice come last.
fn phases(figures: &[FigureRow], rolls: &[RollRow], remarks: &[RemarkRow]) -> Vec<Section> {
    let mut phases = by_phase(figures);
    let count = phases.len();
    phases.push(PhaseWorkings::default());
    for roll in rolls {
        let named = phases
            .iter()
            .position(|phase| is_of_phase(&roll.what, phase.name));
        let with_its_figure = phases.iter().position(|phase| phase.is_decided_by(roll));
        phases[named.or(with_its_figure).unwrap_or(count)]
            .rolls
            .push(roll);
    }
    for remark in remarks {
        let named = phases
            .iter()
            .position(|phase| phase.name == remark.who.phase);
        phases[named.unwrap_or(0)].remarks.push(remark);
    }
    let names = sums::unit_names(figures);
    let mut sections = vec![];
    for (index, phase) in phases.into_iter().enumerate() {
        sections.push(Section {
            heading: phase_heading(phase.name, index, count),
            facts: vec![],
            dice: sums::rolls(&phase.rolls, phase.name, &names),
            figures: sums::figures(phase.figures, phase.name),
            remarks: sums::remarks(phase.remarks),
        });
    }
    sections
}

/// The figures and rolls of one phase of a battle.
#[derive(Default)]
struct PhaseWorkings<'r> {
    name: &'r str,
    figures: Vec<&'r FigureRow<'r>>,
    rolls: Vec<&'r RollRow<'r>>,
    remarks: Vec<&'r RemarkRow<'r>>,
}

impl PhaseWorkings<'_> {
    /// Whether a roll is named for one of its figures, as `attacker's fortune` is.
    fn is_decided_by(&self, roll: &RollRow) -> bool {
        let named_for = roll.what.split_once("'s ").map(|(_, figure)| figure);
        self.figures
            .iter()
            .any(|row| Some(row.figure.name) == named_for)
    }
}

/// Gathers the figures of each named phase. Each stretch of figures with no phase stays by itself.
fn by_phase<'r>(figures: &'r [FigureRow<'r>]) -> Vec<PhaseWorkings<'r>> {
    let mut phases: Vec<PhaseWorkings> = vec![];
    for stretch in figures.chunk_by(|a, b| a.phase == b.phase) {
        let name = stretch[0].phase;
        match phases
            .iter_mut()
            .find(|known| known.name == name && !name.is_empty())
        {
            Some(known) => known.figures.extend(stretch),
            None => phases.push(PhaseWorkings {
                name,
                figures: stretch.iter().collect(),
                ..PhaseWorkings::default()
            }),
        }
    }
    phases
}

/// Whether a roll's label names a phase: `attacker's luck, melee`, or `morale` for the `morale check`.
fn is_of_phase(roll: &str, phase: &str) -> bool {
    let is_checked = phase
        .strip_suffix(" check")
        .is_some_and(|what| roll.ends_with(what));
    !phase.is_empty() && (is_checked || roll.split(", ").any(|part| part == phase))
}

fn phase_heading(phase: &str, index: usize, count: usize) -> String {
    match phase {
        "" if index == count => "Other dice".into(),
        "" if count == 1 => "The sums".into(),
        "" if index == 0 => "At the start".into(),
        "" if index + 1 == count => "At the end".into(),
        "" => "Then".into(),
        phase => capitalised(phase),
    }
}
