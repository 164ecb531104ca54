//! The lines that need no reading between them: `Key: teapot`, and `Order: Move | Units: A1 | Place: York`.

use crate::game::order;
use crate::orders::FIELDS;
use crate::report::view::OrderCells;
use crate::schema::{Text, name};

/// A line of named fields.
#[derive(Debug, Clone, PartialEq)]
pub enum ExactLine {
    Key(Text),
    Nation(Text),
    Turn(i64),
    Order {
        cells: Box<OrderCells>,
        is_standing: bool,
    },
}

/// A line's fields, if it has nothing else.
pub fn read(line: &str) -> Option<ExactLine> {
    let bare_turn = line
        .get(..5)
        .filter(|start| start.eq_ignore_ascii_case("turn "));
    if let Some(turn) =
        bare_turn.and_then(|start| line[start.len()..].trim_end_matches(':').parse().ok())
    {
        return Some(ExactLine::Turn(turn));
    }
    let (label, rest) = line.split_once(':')?;
    match name::key(label).as_str() {
        "key" | "orderkey" | "password" => {
            let quoted = value(rest).filter(|(_, after)| after.is_empty());
            let bare = (!has_markup(rest)).then(|| rest.trim().into());
            quoted.map(|(key, _)| key).or(bare).map(ExactLine::Key)
        }
        "nation" => only_value(rest).map(ExactLine::Nation),
        "turn" => only_value(rest)?.parse().ok().map(ExactLine::Turn),
        "order" => order_fields(line),
        _ => None,
    }
}

/// Whether a line is one more field of an order, as where each has a line of its own.
pub fn is_field(line: &str) -> bool {
    let label = line.split_once(':').map_or("", |(label, _)| label);
    field(label).is_some_and(|index| index > 0)
}

fn order_fields(line: &str) -> Option<ExactLine> {
    let mut cells: OrderCells = Default::default();
    let mut is_standing = false;
    let mut rest = line;
    while !rest.is_empty() {
        let (label, after) = rest.split_once(':')?;
        let (typed, after) = value(after)?;
        match field(label) {
            Some(index) if cells[index].is_empty() => cells[index] = typed,
            None if name::same(label, "turn") && name::same(&typed, "every") => is_standing = true,
            _ => return None,
        }
        rest = after;
    }
    let cells = Box::new(cells);
    Some(ExactLine::Order { cells, is_standing })
}

/// The place among [`FIELDS`] of the column that has this name.
fn field(label: &str) -> Option<usize> {
    let mut fields = FIELDS.iter();
    fields.position(|field| order::COLUMNS[field.slot].is_called(label))
}

fn only_value(text: &str) -> Option<Text> {
    value(text).and_then(|(value, after)| after.is_empty().then_some(value))
}

/// The value that some text starts with, bare or as a string of JSON, and what follows the `|` after it.
fn value(text: &str) -> Option<(Text, &str)> {
    let text = text.trim();
    if !text.starts_with('"') {
        let (value, rest) = text.split_once('|').unwrap_or((text, ""));
        return (!has_markup(value)).then(|| (value.trim().into(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<Text>();
    let value = strings.next()?.ok()?;
    match text[strings.byte_offset()..].trim_start() {
        "" => Some((value, "")),
        rest => Some((value, rest.strip_prefix('|')?)),
    }
}

/// A line that has markup in a bare value is read again once that is off.
fn has_markup(text: &str) -> bool {
    ["~~", "**", "||", "[/", "`"]
        .iter()
        .any(|mark| text.contains(mark))
}
