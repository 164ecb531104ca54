//! A script's values, and how they are read as a spreadsheet would read them.

mod handle;
mod tag;

pub use handle::{Handle, Referent, ScriptSheet};
use rhai::{Array, Dynamic, DynamicReadLock, Map};
pub use tag::{OrderPart, blank, is_from_game};

use crate::game::{Game, Value, read};
use crate::schema::{Decimal, Problem, Text, name, number};

/// The most that a cell of a spreadsheet holds.
const LONGEST_TEXT: usize = 32_767;

/// A number, held as a whole number if it is one, so that it can count and index.
pub fn of_number(number: Decimal) -> Dynamic {
    // Three thirds make 1, although a third has only 28 digits.
    let near = if number.scale() > 20 {
        number::round(number, 20).normalize()
    } else {
        number
    };
    let number = if near.scale() <= 14 { near } else { number }.normalize();
    match i64::try_from(number.mantissa()) {
        Ok(whole) if number.scale() == 0 => whole.into(),
        _ => number.into(),
    }
}

/// Text, or a blank for none.
pub fn of_text(text: &str) -> Dynamic {
    if text.is_empty() {
        blank()
    } else {
        text.into()
    }
}

/// Text that a script has put together, unless it is too long for a cell.
pub fn of_new_text(text: String) -> Result<Dynamic, Problem> {
    if text.len() > LONGEST_TEXT && text.chars().count() > LONGEST_TEXT {
        let problem = Problem::error(format!(
            "this text has grown past {} letters",
            number::show(LONGEST_TEXT)
        ));
        return Err(problem.help("no cell holds more: look for a loop that adds to it without end"));
    }
    Ok(text.into())
}

/// What a cell holds. A nation, place or type comes as its name.
pub fn of_cell(game: &Game, cell: &Value) -> Dynamic {
    match cell {
        Value::Blank => blank(),
        Value::Number(number) => of_number(*number),
        Value::Flag(on) => (*on).into(),
        Value::List(items) => items.iter().map(|item| of_cell(game, item)).collect(),
        text => tag::from_cell(game.show(text).as_str().into()),
    }
}

/// A value as it would be typed in a cell.
pub fn to_cell(value: &Dynamic) -> Result<Value, Problem> {
    match (number_in(value), value.as_bool()) {
        (Some(number), _) if number.abs() > number::LARGEST.into() => Err(Problem::error(format!(
            "{} is too large for a cell",
            number::show(number)
        ))),
        (Some(number), _) => Ok(Value::Number(number::round(number, 15).normalize())),
        (_, Ok(on)) => Ok(Value::Flag(on)),
        _ if value.is_map() => {
            Err(Problem::error("a cell cannot hold a map").help("give each part a column"))
        }
        _ => of_new_text(joined(value, "; ")).map(|text| Value::text(show(&text).trim())),
    }
}

/// The handle that a value is, if it is one.
pub fn handle_in(value: &Dynamic) -> Option<DynamicReadLock<'_, Handle>> {
    value.read_lock()
}

/// The list that a value is, if it is one.
pub fn list_in(value: &Dynamic) -> Option<DynamicReadLock<'_, Array>> {
    value.read_lock()
}

/// The number that a value is, if it is one.
pub fn number_in(value: &Dynamic) -> Option<Decimal> {
    value
        .as_int()
        .map(Decimal::from)
        .or_else(|_| value.as_decimal())
        .ok()
}

pub fn is_text(value: &Dynamic) -> bool {
    value.is_string() || value.is_char()
}

/// The items of a list. A blank has none, and any other value is its own only item.
pub fn items(value: &Dynamic) -> Array {
    match list_in(value) {
        Some(list) => list.clone(),
        None if value.is_unit() => vec![],
        None => vec![value.clone()],
    }
}

/// A value as a sentence shows it.
pub fn show(value: &Dynamic) -> Text {
    if let Ok(text) = value.as_immutable_string_ref() {
        text.as_str().into()
    } else if let Some(map) = value.read_lock::<Map>() {
        let entries = map
            .iter()
            .map(|(key, item)| format!("{key}: {}", show(item)));
        entries.collect::<Vec<_>>().join(", ").into()
    } else if let Some(handle) = handle_in(value) {
        handle.name.clone()
    } else if let Some(list) = list_in(value) {
        name::join(list.iter().map(show), "and").into()
    } else if let Some(number) = number_in(value) {
        number::plain(number).into()
    } else if let Ok(on) = value.as_bool() {
        Text::new_static(if on { "yes" } else { "no" })
    } else if value.is_unit() {
        Text::default()
    } else {
        value.to_string().into()
    }
}

/// The items of a list, with `joint` between them.
pub fn joined(value: &Dynamic, joint: &str) -> String {
    let mut text = String::new();
    for (index, item) in items(value).iter().enumerate() {
        text.extend([if index > 0 { joint } else { "" }, &show(item)]);
        // Past this it is too long for a cell in any script, and will be refused.
        if text.len() > 4 * LONGEST_TEXT {
            break;
        }
    }
    text
}

/// Every word that [`kind`] gives.
#[rustfmt::skip]
pub const KINDS: &[&str] = &[
    "unit", "leader", "nation", "place", "game", "type", "row", "name", "figure", "order", "battle", "side",
    "blank", "list", "map", "yes or no", "text", "number", "range",
];

/// The word for a value's kind, as the reference has it.
pub fn kind(value: &Dynamic) -> &'static str {
    match handle_in(value) {
        Some(handle) => handle.kind(),
        None if value.is_unit() => "blank",
        None if value.is_array() => "list",
        None if value.is_map() => "map",
        None if value.is_bool() => "yes or no",
        None if is_text(value) => "text",
        None if number_in(value).is_some() => "number",
        None => "range",
    }
}

/// `a unit`, `an order`, `the game`.
pub fn with_article(kind: &str) -> String {
    match kind {
        "text" => kind.into(),
        "game" => "the game".into(),
        "order" => "an order".into(),
        _ => format!("a {kind}"),
    }
}

/// `the text "high"`, `the number 5`, `a blank`.
pub fn describe(value: &Dynamic) -> String {
    let shown = || show(value).chars().take(60).collect::<String>();
    match kind(value) {
        kind @ ("blank" | "list" | "map" | "range" | "game" | "row") => with_article(kind),
        kind @ ("text" | "name") => format!("the {kind} \"{}\"", shown()),
        "yes or no" => format!("the answer {}", shown()),
        kind => format!("the {kind} {}", shown()),
    }
}

/// Whether a value counts as yes in a condition, if it can be one.
pub fn truth(value: &Dynamic) -> Option<bool> {
    match kind(value) {
        "yes or no" => value.as_bool().ok(),
        "blank" => Some(false),
        "number" => number_in(value).map(|number| !number.is_zero()),
        "list" => list_in(value).map(|list| !list.is_empty()),
        "text" => match show(value).trim() {
            "" => Some(false),
            text => read::flag(text).ok(),
        },
        _ => Some(true),
    }
}
