//! Figures as lines that each have a source, and dice gathered by who threw them.

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::game::UnitId;
use crate::report::view::{FigureRow, RollRow, as_number};
use crate::schema::{Decimal, Source, Text};
use crate::turn::{Figure, Op};

/// A figure, for all the units that have the very same working.
#[derive(Debug, Serialize)]
pub struct Sum {
    pub nation: Text,
    /// None for a figure of a whole side or nation.
    pub units: Vec<String>,
    pub figure: &'static str,
    /// Blank if it has none, or if its section's heading says it.
    pub phase: Text,
    #[serde(serialize_with = "as_number")]
    pub value: Decimal,
    pub lines: Vec<Step>,
}

/// One line of a figure.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Step {
    #[serde(serialize_with = "as_word")]
    pub op: Op,
    #[serde(serialize_with = "as_number")]
    pub number: Decimal,
    pub label: Text,
    /// The figure so far.
    #[serde(serialize_with = "as_number")]
    pub total: Decimal,
    pub source: Option<Origin>,
    /// The sum that `number` came from.
    pub lines: Vec<Step>,
}

/// Where a number came from.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Origin {
    /// `rule`, `cell`, `script`, `unit type` or `dice`.
    pub kind: &'static str,
    pub at: String,
}

/// The rolls of one die for one purpose.
#[derive(Debug, Serialize)]
pub struct Rolls {
    pub label: String,
    pub die: String,
    pub results: Vec<i64>,
    /// How the GM decided them, if the dice did not.
    pub set_by: Option<&'static str>,
}

/// The figures that have any working, in the order in which each working first came up, for a section
/// whose heading names `phase`.
pub fn figures<'r>(rows: impl IntoIterator<Item = &'r FigureRow<'r>>, phase: &str) -> Vec<Sum> {
    let (mut sums, mut places): (Vec<Sum>, HashMap<_, usize>) = Default::default();
    for row in rows {
        let lines = steps(&row.figure, row.unit_type);
        let unit = unit_name(row);
        if lines.is_empty() {
            continue;
        }
        // A side's figure that comes out the same twice was still worked out twice.
        let alone = unit.is_none().then_some(sums.len());
        let place = *places
            .entry((row.nation, row.figure.name, row.phase, lines.clone(), alone))
            .or_insert_with(|| {
                let figure = row.figure.name;
                let value = row.figure.value();
                let phase = if row.phase == phase { "" } else { row.phase }.into();
                sums.push(Sum {
                    nation: row.nation.into(),
                    units: vec![],
                    figure,
                    phase,
                    value,
                    lines,
                });
                sums.len() - 1
            });
        sums[place].units.extend(unit);
    }
    sums
}

fn steps(figure: &Figure, unit_type: &str) -> Vec<Step> {
    let steps = figure.steps().into_iter().map(|(line, total)| Step {
        op: line.op,
        number: line.number,
        label: line.label.clone(),
        total,
        source: origin(&line.source).or_else(|| {
            let is_the_types = !unit_type.is_empty() && line.label == unit_type;
            is_the_types.then(|| Origin {
                kind: "unit type",
                at: String::new(),
            })
        }),
        lines: line
            .part
            .as_deref()
            .map(|part| steps(part, unit_type))
            .unwrap_or_default(),
    });
    steps.collect()
}

pub fn origin(source: &Source) -> Option<Origin> {
    let kind = match source {
        Source::Game => return None,
        Source::Rule(..) => "rule",
        Source::Cell(_) => "cell",
        Source::Script { .. } => "script",
        Source::Dice => {
            return Some(Origin {
                kind: "dice",
                at: String::new(),
            });
        }
    };
    Some(Origin {
        kind,
        at: source.to_string(),
    })
}

/// `S1 (Life Guards)`.
fn unit_name(row: &FigureRow) -> Option<String> {
    match (row.subject, row.unit.as_str()) {
        ("", "") => None,
        (only, "") | ("", only) => Some(only.into()),
        (id, name) => Some(format!("{id} ({name})")),
    }
}

/// What these figures call each of their rows, with its nation.
pub fn unit_names(figures: &[FigureRow]) -> HashMap<UnitId, String> {
    let name = |row: &FigureRow| Some((row.row?, format!("{}, {}", row.nation, unit_name(row)?)));
    // A row that changed hands is named for the nation that had it first.
    figures.iter().rev().filter_map(name).collect()
}

/// Rolls under a heading that names their `phase`, with those that differ only in their result put together.
pub fn rolls(rolls: &[&RollRow], phase: &str, names: &HashMap<UnitId, String>) -> Vec<Rolls> {
    let is_like = |a: &&RollRow, b: &&RollRow| {
        a.row.is_some() && (a.row, &a.what, a.die, a.set_by) == (b.row, &b.what, b.die, b.set_by)
    };
    let gathered = rolls.chunk_by(is_like).map(|like| {
        let roll = like[0];
        let who = roll
            .row
            .and_then(|row| names.get(&row))
            .map_or(roll.subject, String::as_str);
        let what = roll.what.split(", ").filter(|part| *part != phase);
        let words: Vec<&str> = [who]
            .into_iter()
            .chain(what)
            .filter(|word| !word.is_empty())
            .collect();
        Rolls {
            label: if roll.battle.is_some() {
                words.join(", ")
            } else {
                roll.label.clone()
            },
            die: roll.die.to_string(),
            results: like.iter().map(|roll| roll.result).collect(),
            set_by: roll.set_by,
        }
    });
    gathered.collect()
}

fn as_word<S: Serializer>(op: &Op, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(match op {
        Op::Add => "add",
        Op::Times => "times",
        Op::Divide => "divide",
        Op::Set => "set",
        Op::AtLeast => "at_least",
        Op::AtMost => "at_most",
        Op::Round => "round",
        Op::RoundDown => "round_down",
    })
}
