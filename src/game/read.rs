//! What somebody typed, read as the kind of value that its column holds.

use super::{Game, Stored, Value};
use crate::schema::number::{LARGEST, show};
use crate::schema::{Decimal, Kind, Problem, Text, name};

/// Reads a value as it was typed (text, a number or a flag). The caller points the problem at its cell.
/// Players see these problems too, so they name no sheet or cell.
pub fn value(game: &Game, typed: &Value, kind: Kind) -> Result<Value, Problem> {
    if let Value::Unusable(what) = typed {
        return Err(Problem::error(format!("the cell holds {what}")));
    }
    if typed.is_blank() {
        return Ok(Value::Blank);
    }
    let text = || game.show(typed);
    let list = |item: Kind| -> Result<Value, Problem> {
        let items = name::split_list(&text())
            .map(|one| value(game, &Value::text(one), item))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(items.into_value())
    };
    match kind {
        Kind::Any => Ok(typed.clone()),
        Kind::Text | Kind::Date => Ok(Value::text(text())),
        Kind::List => list(Kind::Text),
        Kind::Number(least, most) => within(number(typed)?, least, most),
        Kind::Whole(least, most) => match number(typed)? {
            number if number.is_integer() => within(number.normalize(), least, most),
            number => Err(Problem::error(format!("{} is not a whole number", show(number)))),
        },
        Kind::Flag => flag(&text()).map(Value::Flag),
        Kind::Choice(words) => choice(game.unalias(&text()), words.iter().copied()),
        Kind::Entry(table) => {
            let (table, text) = (game.rulebook.table(table), text());
            match table.and_then(|table| table.find(game.unalias(&text))) {
                Some(entry) => Ok(Value::Text(entry.name.clone())),
                None => choice(&text, table.into_iter().flat_map(|table| table.names())),
            }
        }
        Kind::Entries(table) => list(Kind::Entry(table)),
        Kind::Nation => game.named(&text()).map(Value::Nation),
        Kind::Nations => list(Kind::Nation),
        Kind::Place => game.named(&text()).map(Value::Place),
        Kind::Places => list(Kind::Place),
        Kind::Type => game.named(&text()).map(Value::Type),
    }
}

/// Reads a number as it was typed.
pub fn number(typed: &Value) -> Result<Decimal, Problem> {
    match typed {
        Value::Number(number) => Ok(*number),
        Value::Text(text) => text.parse().map_err(|_| Problem::error(format!("\"{text}\" is not a number"))),
        _ => Err(Problem::error("this is not a number")),
    }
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

fn flag(text: &str) -> Result<bool, Problem> {
    match name::key(text).as_str() {
        "yes" | "y" | "x" | "true" | "1" | "✓" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        _ => Err(Problem::error(format!("\"{text}\" is neither yes nor no"))),
    }
}

fn choice<'a>(text: &str, words: impl Iterator<Item = &'a str>) -> Result<Value, Problem> {
    let words: Vec<&str> = words.collect();
    words.iter().find(|word| name::same(word, text)).map(|&word| Value::Text(Text::new(word))).ok_or_else(
        || {
            let hint = name::did_you_mean(text, words.iter().copied());
            Problem::error(format!("\"{text}\" is not on the list"))
                .help(hint.unwrap_or_else(|| format!("write {}", name::join(&words, "or"))))
        },
    )
}
