//! What somebody typed, read as the kind of value that its column holds.

mod date;

pub(super) use crate::schema::Numeral;

use super::{Game, NationId, PlaceId, RowId, Stored, Value};
use crate::schema::number::{LARGEST, show};
use crate::schema::{Decimal, Entry, Kind, Problem, RuleColumn, RuleTable, Text, name};

/// Reads a value as it was typed (text, a number or a flag). The caller points the problem at its cell.
/// Players see these problems too, so they name no sheet or cell.
pub fn value(game: &Game, typed: &Value, kind: Kind) -> Result<Value, Problem> {
    let holds_dash = match typed {
        Value::Unusable(what) => return Err(Problem::error(format!("the cell holds {what}"))),
        _ if typed.is_blank() => return Ok(Value::Blank),
        Value::Text(text) => is_dash(text),
        _ => false,
    };
    let text = || game.show(typed);
    match kind {
        Kind::Any => Ok(typed.clone()),
        // Elsewhere a dash may be a name, and is a blank only if it is none.
        Kind::Text | Kind::Date | Kind::Number(..) | Kind::Whole(..) | Kind::Level(_)
            if holds_dash =>
        {
            Ok(Value::Blank)
        }
        Kind::Text => Ok(Value::text(text())),
        Kind::Date => date::read(&text()).map(Value::Text),
        Kind::Number(least, most) => within(amount(game, typed, kind)?, least, most),
        Kind::Whole(least, most) => within(whole(amount(game, typed, kind)?)?, least, most),
        Kind::Flag => flag(game.unalias(&text())).map(Value::Flag),
        Kind::Choice(words) => choice(game, &text(), words.iter().copied()),
        Kind::Entry(table) => entry(game, &text(), table),
        Kind::Level(table) => level(game, typed, table),
        Kind::Nation => reference(game, &text(), Value::Nation),
        Kind::Place => reference(game, &text(), Value::Place),
        Kind::Type => reference(game, &text(), Value::Type),
        Kind::List => list(game, typed, Kind::Text),
        Kind::Entries(table) => list(game, typed, Kind::Entry(table)),
        Kind::Nations => list(game, typed, Kind::Nation),
        Kind::Places => list(game, typed, Kind::Place),
    }
}

/// Reads a list of items of one kind.
fn list(game: &Game, typed: &Value, item: Kind) -> Result<Value, Problem> {
    let text = game.show(typed);
    let is_known = |name: &str| match item {
        Kind::Nation => game.find::<NationId>(name).is_some(),
        Kind::Place => game.find::<PlaceId>(name).is_some(),
        _ => value(game, &Value::text(name), item).is_ok(),
    };
    let names = match item {
        // Any text would do, so nothing shows that a comma is within a name.
        Kind::Text => name::split_list(&text).collect(),
        _ if is_known(&text) => vec![text.as_str()],
        _ => name::split_names(&text, &is_known),
    };
    let mut items = vec![];
    for name in names {
        items.push(value(game, &Value::text(name), item)?);
    }
    items.retain(|item| !item.is_blank());
    Ok(items.into_value())
}

/// Reads a turn's number, which may be typed as `Turn 4` or `T4`.
pub fn turn(game: &Game, typed: &Value) -> Result<Value, Problem> {
    if let Value::Text(text) = typed {
        let key = name::key(text);
        let after_word = key.strip_prefix("turn").or(key.strip_prefix('t'));
        let digits = after_word.map(|rest| rest.trim_start_matches(['#', ':']));
        if let Some(Ok(turn)) = digits.map(str::parse::<u32>) {
            return value(game, &Value::Number(turn.into()), Kind::TURN);
        }
    }
    value(game, typed, Kind::TURN)
}

/// Reads a number as it was typed: `2,500`, `2 500`, `.25`, `0,25`, `25%`, `£5`. Where the text alone
/// cannot tell, a point is the decimal mark; [`value`] asks the game's workbook first.
pub fn number(typed: &Value) -> Result<Decimal, Problem> {
    match typed {
        Value::Number(number) => Ok(*number),
        _ => numeral(typed).map(|numeral| numeral.read(false)),
    }
}

/// Whether a column counts from 0 to 100, so that `50%` in it is 50.
pub fn counts_percent(kind: Kind) -> bool {
    matches!(kind, Kind::Number(_, 100) | Kind::Whole(_, 100))
}

/// Whether a number was typed with a `%`.
pub fn is_percent(typed: &Value) -> bool {
    numeral(typed).is_ok_and(|numeral| numeral.is_percent)
}

/// Whether text is only the dash that people type for nothing.
pub fn is_dash(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, '-' | '‐'..='―' | '−'))
}

/// A number for a column. A short scale also takes Roman numerals, and one from 0 to 100 takes a percentage.
fn amount(game: &Game, typed: &Value, kind: Kind) -> Result<Decimal, Problem> {
    if let Value::Number(number) = typed {
        return Ok(*number);
    }
    let is_level = matches!(kind, Kind::Number(_, ..=20) | Kind::Whole(_, ..=20));
    if let Some(level) = is_level
        .then(|| crate::schema::roman(&game.show(typed)))
        .flatten()
    {
        return Ok(level);
    }
    let numeral = numeral(typed)?;
    let number = numeral.read(game.origins.decimal_comma);
    let in_percent = numeral.is_percent && counts_percent(kind);
    Ok(if in_percent {
        number.saturating_mul(Decimal::ONE_HUNDRED).normalize()
    } else {
        number
    })
}

fn numeral(typed: &Value) -> Result<Numeral, Problem> {
    match typed {
        Value::Text(text) => Numeral::parse(text).ok_or_else(|| {
            let help = if is_dash(text) {
                "write 0, or leave the cell empty"
            } else {
                "write only the number, such as 2500 or 0.25"
            };
            Problem::error(format!("\"{text}\" is not a number")).help(help)
        }),
        Value::Unusable(what) => Err(Problem::error(format!("the cell holds {what}"))),
        Value::Blank => Err(Problem::error("a number is missing")),
        _ => {
            Err(Problem::error("this is not a number").help("write a number, such as 2500 or 0.25"))
        }
    }
}

fn whole(number: Decimal) -> Result<Decimal, Problem> {
    if number.is_integer() {
        return Ok(number.normalize());
    }
    let help = format!("write {} or {}", show(number.floor()), show(number.ceil()));
    Err(Problem::error(format!("{} is not a whole number", number.normalize())).help(help))
}

/// The name of a row of a rule table.
fn entry(game: &Game, text: &str, table: &str) -> Result<Value, Problem> {
    let table = game.rulebook.table(table);
    match row_called(game, table, text) {
        Some(entry) => Ok(Value::Text(entry.name.clone())),
        None => choice(game, text, table.into_iter().flat_map(RuleTable::names)),
    }
}

/// The row of a rule table that has this name or alias.
fn row_called<'a>(game: &Game, table: Option<&'a RuleTable>, text: &str) -> Option<&'a Entry> {
    table?
        .find(text)
        .or_else(|| table?.find(game.unalias(text)))
}

fn within(number: Decimal, least: i64, most: i64) -> Result<Value, Problem> {
    if (Decimal::from(least)..=Decimal::from(most)).contains(&number) {
        return Ok(Value::Number(number));
    }
    let range = if most == LARGEST && number < least.into() {
        "or more".into()
    } else {
        format!("to {}", show(most))
    };
    Err(Problem::error(format!("{} is out of range", show(number)))
        .help(format!("write {} {range}", show(least))))
}

/// A level, typed as a number or as the name of a row of a rule table.
fn level(game: &Game, typed: &Value, table: &str) -> Result<Value, Problem> {
    let table = game.rulebook.table(table);
    let text = game.show(typed);
    if let Some(entry) = row_called(game, table, &text) {
        return Ok(Value::Number(level_of(entry)));
    }
    let entries = table.map_or(&[][..], |table| &table.entries);
    let least = entries.iter().map(level_of).min().unwrap_or(Decimal::ZERO);
    let most = entries.iter().map(level_of).max().unwrap_or(Decimal::ZERO);
    let number = crate::schema::roman(&text).or_else(|| amount(game, typed, Kind::NUMBER).ok());
    let message = match number {
        Some(number) if (least..=most).contains(&number) => return Ok(Value::Number(number)),
        Some(number) => format!("{} is out of range", show(number)),
        None => format!("\"{text}\" is not on the list"),
    };
    let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let help = name::did_you_mean(&text, names.iter().copied()).unwrap_or_else(|| {
        let names = name::join(&names, "or");
        format!(
            "write a number from {} to {}, or {names}",
            show(least),
            show(most)
        )
    });
    Err(Problem::error(message).help(help))
}

fn level_of(entry: &Entry) -> Decimal {
    entry.cell(RuleColumn::LEVEL).number()
}

/// Reads yes or no, in any of the ways that people tick a box.
pub fn flag(text: &str) -> Result<bool, Problem> {
    match name::key(text).trim_end_matches('\u{fe0f}') {
        "yes" | "y" | "x" | "true" | "on" | "1" | "✓" | "✔" | "☑" | "✅" => Ok(true),
        "no" | "n" | "false" | "off" | "0" | "☐" => Ok(false),
        word if is_dash(word) => Ok(false),
        _ => {
            Err(Problem::error(format!("\"{text}\" is neither yes nor no")).help("write yes or no"))
        }
    }
}

/// One of a few words.
fn choice<'a>(
    game: &Game,
    text: &str,
    words: impl Iterator<Item = &'a str>,
) -> Result<Value, Problem> {
    let words: Vec<&str> = words.collect();
    let american = name::same(text, "fall").then_some("autumn");
    let mut meanings = [text, game.unalias(text)].into_iter().chain(american);
    match meanings.find_map(|meaning| word_among(&words, meaning)) {
        Some(word) => Ok(Value::Text(Text::new(word))),
        None if is_dash(text) => Ok(Value::Blank),
        None => {
            let help = name::did_you_mean(text, words.iter().copied())
                .unwrap_or_else(|| format!("write {}", name::join(&words, "or")));
            Err(Problem::error(format!("\"{text}\" is not on the list")).help(help))
        }
    }
}

/// The word that some text is, with or without its hyphens.
fn word_among<'a>(words: &[&'a str], text: &str) -> Option<&'a str> {
    let key = name::key(text).replace('-', "");
    let mut words = words.iter().copied();
    words.find(|word| name::key(word).replace('-', "") == key)
}

/// A nation, a place or a unit type, by its name.
fn reference<Id: RowId>(game: &Game, text: &str, wrap: fn(Id) -> Value) -> Result<Value, Problem> {
    match game.find(text) {
        Some(row) => Ok(wrap(row)),
        None if is_dash(text) => Ok(Value::Blank),
        None => game.named(text).map(wrap),
    }
}
