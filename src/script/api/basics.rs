//! Functions on numbers and text.

use rhai::Dynamic;
use rust_decimal::MathematicalOps;

use super::args::Args;
use super::function::Action::Pure;
use super::function::Function;
use super::operators::result;
use crate::game::{Value, read};
use crate::schema::{Decimal, name, number};
use crate::script::stop::Answer;
use crate::script::value;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "round(number, places?)",
        "Rounds as a spreadsheet does: round(2.5) is 3.",
        Pure(round),
    ),
    Function::new(
        "floor(number)",
        "Rounds down.",
        Pure(|args| Ok(result(args, args.number(0)?.floor()))),
    ),
    Function::new(
        "ceiling(number)",
        "Rounds up.",
        Pure(|args| Ok(result(args, args.number(0)?.ceil()))),
    ),
    Function::new(
        "to_int(number)",
        "Cuts off the fraction.",
        Pure(|args| Ok(result(args, args.number(0)?.trunc()))),
    ),
    Function::new(
        "abs(number)",
        "The number without its sign.",
        Pure(|args| Ok(result(args, args.number(0)?.abs()))),
    ),
    Function::new("sqrt(number)", "The square root.", Pure(square_root)),
    Function::new(
        "min(a, b?, c?)",
        "The least of some numbers, or of a list.",
        Pure(|args| pick(args, Decimal::min)),
    ),
    Function::new(
        "max(a, b?, c?)",
        "The greatest of some numbers, or of a list.",
        Pure(|args| pick(args, Decimal::max)),
    ),
    Function::new(
        "to_number(text)",
        "The number that a text spells.",
        Pure(to_number),
    ),
    Function::new(
        "to_string(value)",
        "Any value as text.",
        Pure(|args| text(args, str::to_owned)),
    ),
    Function::new(
        "with_commas(number)",
        "A number as text for a sentence: 2,500.",
        Pure(|args| Ok(number::show(args.number(0)?).into())),
    ),
    Function::new(
        "is_blank(value)",
        "Whether it is a blank.",
        Pure(|args| Ok(args.at(0).is_unit().into())),
    ),
    Function::new(
        "to_upper(text)",
        "The text in capitals.",
        Pure(|args| text(args, str::to_uppercase)),
    ),
    Function::new(
        "to_lower(text)",
        "The text in small letters.",
        Pure(|args| text(args, str::to_lowercase)),
    ),
    Function::new(
        "trim(text)",
        "The text without spaces at its ends.",
        Pure(|args| text(args, |text| text.trim().into())),
    ),
    Function::new(
        "starts_with(text, start)",
        "Whether it starts so.",
        Pure(|args| {
            Ok(name::key(&args.text(0)?)
                .starts_with(name::key(&args.text(1)?).as_str())
                .into())
        }),
    ),
    Function::new(
        "ends_with(text, end)",
        "Whether it ends so.",
        Pure(|args| {
            Ok(name::key(&args.text(0)?)
                .ends_with(name::key(&args.text(1)?).as_str())
                .into())
        }),
    ),
    Function::new(
        "replace(text, old, new)",
        "The text with new in place of each old. Capitals count.",
        Pure(replace),
    ),
    Function::new(
        "split(text, separator?)",
        "A text cut into a list, at commas and semicolons unless you say otherwise.",
        Pure(split),
    ),
];

fn round(args: &mut Args) -> Answer {
    let places = args.given(1).map_or(Ok(0), |_| args.whole(1, -18, 18))?;
    let number = args.number(0)?;
    let tens = Decimal::TEN.powi((-places).max(0));
    Ok(result(
        args,
        number::round(number / tens, places.max(0) as u32).saturating_mul(tens),
    ))
}

/// By floats, whose roots are the same on every machine. The decimal's own can fail to settle, and panic.
fn square_root(args: &mut Args) -> Answer {
    let root = Decimal::try_from(number::to_float(args.number(0)?).sqrt());
    Ok(result(
        args,
        root.map_err(|_| args.wrong(0, "a number that is not below 0"))?,
    ))
}

fn pick(args: &mut Args, better: fn(Decimal, Decimal) -> Decimal) -> Answer {
    let mut numbers = vec![];
    for index in 0..args.values.len() {
        match args.at(index).is_array() {
            true => numbers.extend(super::lists::numbers(args, index)?),
            false => numbers.push(args.number(index)?),
        }
    }
    Ok(result(
        args,
        numbers.into_iter().reduce(better).unwrap_or_default(),
    ))
}

fn to_number(args: &mut Args) -> Answer {
    let spelt = read::number(&Value::text(args.text(0)?.trim()));
    Ok(result(
        args,
        args.number(0).or_else(|wrong| spelt.map_err(|_| wrong))?,
    ))
}

fn text(args: &Args, change: fn(&str) -> String) -> Answer {
    Ok(change(&args.text(0)?).into())
}

fn replace(args: &mut Args) -> Answer {
    let text = args.text(0)?;
    let old = args.text(1)?;
    if old.is_empty() {
        return Ok(text.as_str().into());
    }
    let parts: Dynamic = text.split(old.as_str()).map(value::of_text).collect();
    Ok(value::of_new_text(value::joined(&parts, &args.text(2)?))?)
}

fn split(args: &mut Args) -> Answer {
    if args.at(0).is_array() {
        return Ok(args.values[0].take());
    }
    let text = args.text(0)?;
    let item = |item: &str| value::of_text(item.trim());
    Ok(match args.given(1) {
        Some(_) if !text.is_empty() => text
            .split(args.text(1)?.as_str())
            .map(item)
            .collect::<Dynamic>(),
        _ => name::split_list(&text).map(item).collect(),
    })
}
