//! What the GM's own tab was given for a battle, and what it made of that.

use super::Section;
use crate::turn::{CalculatedCell, Calculation};

pub fn sections(calculation: &Calculation) -> Vec<Section> {
    let parts = [
        ("Put into the calculator", &calculation.put),
        ("Worked out", &calculation.between),
        ("Taken from it", &calculation.taken),
    ];
    let filled = parts.into_iter().filter(|(_, cells)| !cells.is_empty());
    let sections = filled.map(|(heading, cells)| Section {
        heading: heading.into(),
        facts: cells.iter().map(in_words).collect(),
        ..Section::default()
    });
    sections.collect()
}

/// `Score, Attacker = 24  [cell Combat!B6]`.
fn in_words(CalculatedCell { cell, label, value }: &CalculatedCell) -> String {
    let value = if value.is_empty() { "(blank)" } else { value };
    if label.is_empty() {
        format!("{cell} = {value}")
    } else {
        format!("{label} = {value}  [cell {cell}]")
    }
}
