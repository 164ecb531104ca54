//! What somebody typed, read as the kind of value that its column holds.

mod date;

pub(super) use crate::schema::Numeral;

use super::{Game, NationId, PlaceId, RowId, Stored, Value};
use crate::schema::number::{LARGEST, show};
use crate::schema::{Decimal, Kind, Problem, RuleColumn, Text, name};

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
    let list = |item: Kind| list(game, typed, item);
    match kind {
        Kind::Any => Ok(typed.clone()),
        Kind::Text | Kind::Date | Kind::Number(..) | Kind::Whole(..) | Kind::Level(_) if matches!(typed, Value::Text(text) if is_dash(text)) => {
            Ok(Value::Blank)
        }
        Kind::Text => Ok(Value::text(text())),
        Kind::Date => date::read(&text()).map(Value::Text),
        Kind::List => list(Kind::Text),
        Kind::Number(least, most) => within(amount(game, typed, kind)?, least, most),
        Kind::Whole(least, most) => match amount(game, typed, kind)? {
            number if number.is_integer() => within(number.normalize(), least, most),
            number => Err(
                Problem::error(format!("{} is not a whole number", number.normalize())).help(
                    format!("write {} or {}", show(number.floor()), show(number.ceil())),
                ),
            ),
        },
        Kind::Flag => flag(game.unalias(&text())).map(Value::Flag),
        Kind::Choice(words) => choice(game, &text(), words.iter().copied()),
        Kind::Entry(table) => {
            let table = game.rulebook.table(table);
            let text = text();
            match table.and_then(|table| {
                table
                    .find(&text)
                    .or_else(|| table.find(game.unalias(&text)))
            }) {
                Some(entry) => Ok(Value::Text(entry.name.clone())),
                None => choice(
                    game,
                    &text,
                    table.into_iter().flat_map(|table| table.names()),
                ),
            }
        }
        Kind::Entries(table) => list(Kind::Entry(table)),
        Kind::Level(table) => level(game, typed, table),
        Kind::Nation => reference(game, &text(), Value::Nation),
        Kind::Nations => list(Kind::Nation),
        Kind::Place => reference(game, &text(), Value::Place),
        Kind::Places => list(Kind::Place),
        Kind::Type => reference(game, &text(), Value::Type),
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
pub(super) fn counts_percent(kind: Kind) -> bool {
    matches!(kind, Kind::Number(_, 100) | Kind::Whole(_, 100))
}

/// Whether text is only the dash that people type for nothing.
pub(super) fn is_dash(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, '-' | '‐'..='―' | '−'))
}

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

fn level(game: &Game, typed: &Value, table: &str) -> Result<Value, Problem> {
    let table = game.rulebook.table(table);
    let text = game.show(typed);
    if let Some(entry) = table.and_then(|table| {
        table
            .find(&text)
            .or_else(|| table.find(game.unalias(&text)))
    }) {
        return Ok(Value::Number(entry.cell(RuleColumn::LEVEL).number()));
    }
    let levels = || {
        table
            .into_iter()
            .flat_map(|table| &table.entries)
            .map(|row| row.cell(RuleColumn::LEVEL).number())
    };
    let least = levels().min().unwrap_or_default();
    let most = levels().max().unwrap_or_default();
    let message =
        match crate::schema::roman(&text).map_or_else(|| amount(game, typed, Kind::NUMBER), Ok) {
            Ok(number) if (least..=most).contains(&number) => return Ok(Value::Number(number)),
            Ok(number) => format!("{} is out of range", show(number)),
            Err(_) => format!("\"{text}\" is not on the list"),
        };
    let names = || table.into_iter().flat_map(|table| table.names());
    Err(
        Problem::error(message).help(name::did_you_mean(&text, names()).unwrap_or_else(|| {
            format!(
                "write a number from {} to {}, or {}",
                show(least),
                show(most),
                name::join(names(), "or")
            )
        })),
    )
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

fn choice<'a>(
    game: &Game,
    text: &str,
    words: impl Iterator<Item = &'a str>,
) -> Result<Value, Problem> {
    let words: Vec<&str> = words.collect();
    let find = |text: &str| {
        let key = name::key(text).replace('-', "");
        words
            .iter()
            .find(|word| name::key(word).replace('-', "") == key)
    };
    let american = || find("autumn").filter(|_| name::same(text, "fall"));
    match find(text)
        .or_else(|| find(game.unalias(text)))
        .or_else(american)
    {
        Some(word) => Ok(Value::Text(Text::new(word))),
        None if is_dash(text) => Ok(Value::Blank),
        None => {
            let hint = name::did_you_mean(text, words.iter().copied());
            Err(Problem::error(format!("\"{text}\" is not on the list"))
                .help(hint.unwrap_or_else(|| format!("write {}", name::join(&words, "or")))))
        }
    }
}

fn reference<Id: RowId>(game: &Game, text: &str, wrap: fn(Id) -> Value) -> Result<Value, Problem> {
    match game.find(text) {
        Some(row) => Ok(wrap(row)),
        None if is_dash(text) => Ok(Value::Blank),
        None => game.named(text).map(wrap),
    }
}
