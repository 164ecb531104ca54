//! Figures as lines that each have a source, and dice gathered by who threw them.

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::game::UnitId;
use crate::report::view::{FigureRow, RemarkRow, RollRow, as_number};
use crate::schema::{Decimal, Source, Text};
use crate::turn::{Figure, Op};

/// A figure, for all the units that have the very same working.
#[derive(Debug, Serialize)]
pub struct ExplainedFigure {
    pub nation: Text,
    /// Empty for a figure of a whole side or nation.
    pub units: Vec<String>,
    pub figure: &'static str,
    /// Blank if it has none, or if its section's heading says it.
    pub phase: Text,
    #[serde(serialize_with = "as_number")]
    pub value: Decimal,
    pub lines: Vec<ExplainedLine>,
}

/// One line of a figure.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct ExplainedLine {
    #[serde(serialize_with = "as_word")]
    pub op: Op,
    #[serde(serialize_with = "as_number")]
    pub number: Decimal,
    pub label: Text,
    /// The figure so far.
    #[serde(serialize_with = "as_number")]
    pub total: Decimal,
    pub source: Option<NumberSource>,
    /// The working behind `number`, if it has one.
    pub lines: Vec<ExplainedLine>,
}

/// Where a number came from.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct NumberSource {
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
    /// What each needed, in words. Blank for a die that is not tested against a number.
    pub need: String,
}

/// The figures for a section whose heading names `phase`. Units with the very same working share one, and
/// a figure with no working is left out.
pub fn figures<'r>(
    rows: impl IntoIterator<Item = &'r FigureRow<'r>>,
    phase: &str,
) -> Vec<ExplainedFigure> {
    let mut sums: Vec<ExplainedFigure> = vec![];
    let mut positions = HashMap::default();
    for row in rows {
        let lines = steps(&row.figure, row.unit_type);
        if lines.is_empty() {
            continue;
        }
        // A side's figure that comes out the same twice was still worked out twice, so it is never shared.
        let unit = unit_name(row);
        let alone = unit.is_none().then_some(sums.len());
        let working = (row.nation, row.figure.name, row.phase, lines.clone(), alone);
        let position = *positions.entry(working).or_insert(sums.len());
        if position == sums.len() {
            sums.push(ExplainedFigure {
                nation: row.nation.into(),
                units: vec![],
                figure: row.figure.name,
                phase: if row.phase == phase { "" } else { row.phase }.into(),
                value: row.figure.value(),
                lines,
            });
        }
        sums[position].units.extend(unit);
    }
    sums
}

fn steps(figure: &Figure, unit_type: &str) -> Vec<ExplainedLine> {
    let mut lines = vec![];
    for (line, total) in figure.steps() {
        let mut source = origin(&line.source);
        // A built-in type's number has no cell, but its line bears the type's name.
        if source.is_none() && !unit_type.is_empty() && line.label == unit_type {
            source = Some(NumberSource {
                kind: "unit type",
                at: String::new(),
            });
        }
        lines.push(ExplainedLine {
            op: line.op,
            number: line.number,
            label: line.label.clone(),
            total,
            source,
            lines: line
                .part
                .as_deref()
                .map_or(vec![], |part| steps(part, unit_type)),
        });
    }
    lines
}

pub fn origin(source: &Source) -> Option<NumberSource> {
    let kind = match source {
        Source::Game => return None,
        Source::Rule(..) => "rule",
        Source::Cell(_) => "cell",
        Source::Script { .. } => "script",
        Source::Dice => {
            return Some(NumberSource {
                kind: "dice",
                at: String::new(),
            });
        }
    };
    Some(NumberSource {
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

/// Each remark as a sentence, after the name of whom it is about.
pub fn remarks<'r>(rows: impl IntoIterator<Item = &'r RemarkRow<'r>>) -> Vec<String> {
    let sentences = rows
        .into_iter()
        .map(|RemarkRow { who, text }| match unit_name(who) {
            Some(unit) => format!("{}, {unit}: {text}.", who.nation),
            None => format!("{}: {text}.", who.nation),
        });
    sentences.collect()
}

/// What these figures call each of their rows, with its nation.
pub fn unit_names(figures: &[FigureRow]) -> HashMap<UnitId, String> {
    let mut names = HashMap::default();
    for figure in figures {
        // A row that changed hands is named for the nation that had it first.
        if let Some((row, name)) = figure.row.zip(unit_name(figure)) {
            names
                .entry(row)
                .or_insert_with(|| format!("{}, {name}", figure.nation));
        }
    }
    names
}

/// Rolls under a heading that names their `phase`, with those that differ only in their result put together.
pub fn rolls(rolls: &[&RollRow], phase: &str, names: &HashMap<UnitId, String>) -> Vec<Rolls> {
    let mut gathered = vec![];
    for alike in rolls.chunk_by(|a, b| are_alike(a, b)) {
        let first = alike[0];
        gathered.push(Rolls {
            label: roll_label(first, phase, names),
            die: first.die.to_string(),
            results: alike.iter().map(|roll| roll.result).collect(),
            set_by: first.set_by,
            need: first.need.into(),
        });
    }
    gathered
}

/// Whether one row of units made both rolls, for the same purpose.
fn are_alike(a: &RollRow, b: &RollRow) -> bool {
    a.row.is_some()
        && (a.row, &a.what, a.die, a.set_by, a.need) == (b.row, &b.what, b.die, b.set_by, b.need)
}

/// Who rolled and for what, without the battle and the phase, which the headings give.
fn roll_label(roll: &RollRow, phase: &str, names: &HashMap<UnitId, String>) -> String {
    if roll.battle.is_none() {
        return roll.label.clone();
    }
    let name = roll.row.and_then(|row| names.get(&row));
    let mut words = vec![name.map_or(roll.subject, String::as_str)];
    words.extend(roll.what.split(", ").filter(|part| *part != phase));
    words.retain(|word| !word.is_empty());
    words.join(", ")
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
