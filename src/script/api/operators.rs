//! Arithmetic and comparison, as a spreadsheet does them.

use std::cmp::Ordering;

use rhai::{Array, Dynamic};
use rust_decimal::MathematicalOps;

use super::Run::{Edit, Plain};
use super::value::{self, describe, kind, show};
use super::{Answer, Args, Asked, Function, Stop, What};
use crate::schema::name::Twins;
use crate::schema::{Decimal, Problem, name, number};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "a + b",
        "Adds numbers, joins texts, or adds to a list.",
        Plain(plus),
    ),
    Function::new(
        "a - b",
        "Subtracts, or takes an item out of a list.",
        Plain(minus),
    ),
    Function::new("a * b", "Multiplies.", Plain(times)),
    Function::new("a / b", "Divides exactly: 7 / 2 is 3.5.", Plain(divide)),
    Function::new(
        "a % b",
        "What is left after dividing: 7 % 2 is 1.",
        Plain(remainder),
    ),
    Function::new("a ** b", "A power: 2 ** 3 is 8.", Plain(power)),
    Function::new(
        "-a",
        "The number with its sign turned.",
        Plain(|args| Ok(result(args, -args.number(0)?))),
    ),
    Function::new(
        "+a",
        "The value itself, or for a row its name.",
        Plain(bare),
    ),
    Function::new(
        "a += b",
        "Short for a = a + b.",
        Edit(|args| assign(args, plus)),
    ),
    Function::new(
        "a -= b",
        "Short for a = a - b.",
        Edit(|args| assign(args, minus)),
    ),
    Function::new(
        "a *= b",
        "Short for a = a * b.",
        Edit(|args| assign(args, times)),
    ),
    Function::new(
        "a /= b",
        "Short for a = a / b.",
        Edit(|args| assign(args, divide)),
    ),
    Function::new(
        "a %= b",
        "Short for a = a % b.",
        Edit(|args| assign(args, remainder)),
    ),
    Function::new(
        "a **= b",
        "Short for a = a ** b.",
        Edit(|args| assign(args, power)),
    ),
    Function::new(
        "a == b",
        "Whether they are the same. Case and spacing do not matter, nor do accents unless two of the game's names differ by them. A row equals its name.",
        Plain(|args| Ok(equals(args)?.into())),
    ),
    Function::new(
        "a != b",
        "Whether they differ.",
        Plain(|args| Ok((!equals(args)?).into())),
    ),
    Function::new(
        "a < b",
        "Less than.",
        Plain(|args| Ok(compare(args)?.is_lt().into())),
    ),
    Function::new(
        "a <= b",
        "At most.",
        Plain(|args| Ok(compare(args)?.is_le().into())),
    ),
    Function::new(
        "a > b",
        "More than.",
        Plain(|args| Ok(compare(args)?.is_gt().into())),
    ),
    Function::new(
        "a >= b",
        "At least.",
        Plain(|args| Ok(compare(args)?.is_ge().into())),
    ),
    Function::new("!a", "Not: yes where a is no, 0 or blank.", Plain(not)),
    Function::new(
        "a .. b",
        "The whole numbers from a, stopping before b.",
        Plain(|args| span(args).map(|(a, b)| (a..b).into())),
    ),
    Function::new(
        "a ..= b",
        "The whole numbers from a to b.",
        Plain(|args| span(args).map(|(a, b)| (a..=b).into())),
    ),
];

/// The most times that a player's number may make a script repeat something.
const MOST_REPEATS: i64 = 1000;

/// A number that was worked out from the arguments. If one was a player's, so is this.
pub fn result(args: &Args, number: Decimal) -> Dynamic {
    let number = value::of_number(number);
    match args.values.iter().find_map(|value| Asked::of(value)) {
        Some(part) => part.mark(number),
        None => number,
    }
}

fn sum(args: &Args, work: fn(Decimal, Decimal) -> Option<Decimal>) -> Answer {
    let number = work(args.number(0)?, args.number(1)?).ok_or_else(|| {
        let problem = Problem::error("the answer is too large to work with, or is no number");
        args.blame(usize::from(Asked::of(args.at(0)).is_none()), problem)
    })?;
    Ok(result(args, number))
}

fn plus(args: &mut Args) -> Answer {
    let is_words = |index: usize| !matches!(kind(args.at(index)), "number" | "blank" | "yes or no");
    if args.at(0).is_array() || args.at(0).is_unit() && args.at(1).is_array() {
        let mut list: Array = args.values[0].take().try_cast().unwrap_or_default();
        list.extend(value::items(args.at(1)));
        return Ok(list.into());
    }
    // "Turn " + 5 is a sentence. A cell's text + 5 is a sum that has gone wrong.
    let is_sum = |words: usize| {
        kind(args.at(1 - words)) == "number"
            && (args.at(words).tag() != 0 || !value::is_text(args.at(words)))
    };
    if !is_words(0) && !is_words(1) || is_sum(0) || is_sum(1) {
        return sum(args, Decimal::checked_add);
    }
    Ok(value::of_new_text(format!(
        "{}{}",
        args.text(0)?,
        args.text(1)?
    ))?)
}

fn minus(args: &mut Args) -> Answer {
    const MOST_COMPARISONS: usize = 20_000_000;
    if args.at(0).is_array() || args.at(0).is_unit() && value::is_text(args.at(1)) {
        let mut list = value::items(args.at(0));
        let out = value::items(args.at(1));
        // The clock cannot stop one long step.
        if list.len().saturating_mul(out.len()) > MOST_COMPARISONS {
            let problem = Problem::error("these lists are too long to take one from the other");
            return Err(problem
                .help("look for a loop that adds to one without end")
                .into());
        }
        list.retain(|item| !out.iter().any(|other| matches(args.twins, item, other)));
        return Ok(list.into());
    }
    sum(args, Decimal::checked_sub)
}

fn times(args: &mut Args) -> Answer {
    sum(args, Decimal::checked_mul)
}

fn divide(args: &mut Args) -> Answer {
    refuse_zero(args)?;
    sum(args, Decimal::checked_div)
}

/// As a spreadsheet's MOD, it takes the sign of the divisor.
fn remainder(args: &mut Args) -> Answer {
    refuse_zero(args)?;
    sum(args, |a, b| {
        a.checked_rem(b)?.checked_add(b)?.checked_rem(b)
    })
}

fn refuse_zero(args: &Args) -> Answer<()> {
    match (args.number(1)?.is_zero(), Asked::of(args.at(1))) {
        (false, _) => Ok(()),
        (true, Some(_)) => {
            Err(args.blame(1, Problem::error("that number leads to a division by 0")))
        }
        (true, None) => {
            let divisor = if args.at(1).is_unit() {
                "a blank, which counts as 0"
            } else {
                "0"
            };
            let problem = Problem::error(format!("this divides by {divisor}"));
            Err(problem
                .help("test the number first, as in: if men > 0 { ... }")
                .into())
        }
    }
}

fn power(args: &mut Args) -> Answer {
    sum(args, |a, b| match i64::try_from(b) {
        Ok(whole) if b.is_integer() => a.checked_powi(whole),
        _ if a < Decimal::ZERO => None,
        // Such a power is only good to so many digits.
        _ => a.checked_powd(b)?.round_sf(12),
    })
}

fn bare(args: &mut Args) -> Answer {
    let name = value::thing_in(args.at(0)).map(|thing| thing.name.as_str().into());
    Ok(name.unwrap_or_else(|| args.values[0].take()))
}

fn assign(args: &mut Args, operator: fn(&mut Args) -> Answer) -> Answer {
    *args.values[0] = operator(args)?;
    Ok(Dynamic::UNIT)
}

fn not(args: &mut Args) -> Answer {
    let value = args.at(0);
    let truth = value::truth(value).ok_or_else(|| {
        let problem = Problem::error(format!("{} is neither yes nor no", describe(value)));
        let help =
            "compare it with something, as in == \"hills\", or write != () to ask whether it is filled in";
        args.blame(0, if Asked::of(value).is_some() { problem } else { problem.help(help) })
    })?;
    Ok((!truth).into())
}

fn span(args: &Args) -> Answer<(i64, i64)> {
    let end = |index: usize| {
        let most = if Asked::of(args.at(index)).is_some() {
            MOST_REPEATS
        } else {
            number::LARGEST
        };
        args.whole(index, -most, most)
    };
    Ok((end(0)?, end(1)?))
}

fn equals(args: &Args) -> Answer<bool> {
    same(args.twins, args.at(0), args.at(1)).ok_or_else(|| mismatch(args))
}

fn compare(args: &Args) -> Answer<Ordering> {
    order(args.at(0), args.at(1)).ok_or_else(|| mismatch(args))
}

fn mismatch(args: &Args) -> Stop {
    let (a, b) = (args.at(0), args.at(1));
    if let Some(index) = [0, 1]
        .into_iter()
        .find(|&i| Asked::of(args.at(i)).is_some())
    {
        return args.wrong(
            index,
            if kind(args.at(index)) == "number" {
                "a word"
            } else {
                "a number"
            },
        );
    }
    let help = match (kind(a), kind(b)) {
        ("text", "number") | ("number", "text") => {
            "write a number with no quotes, as in == 5, and text within them; to_number(text) reads a number from text"
        }
        ("side", _) | (_, "side") => "compare a side with a nation, or ask battle.ours.won",
        _ => "compare like with like: for a row's number, name its column, as in me[\"Treasury\"]",
    };
    Problem::error(format!(
        "{} cannot be compared with {}",
        describe(a),
        describe(b)
    ))
    .help(help)
    .into()
}

/// Whether an item of a list is the one that is looked for. A list may mix texts and numbers.
pub fn matches(twins: &Twins, a: &Dynamic, b: &Dynamic) -> bool {
    same(twins, a, b).unwrap_or_else(|| twins.same(&show(a), &show(b)))
}

/// `None` if it is a mistake to ask.
fn same(twins: &Twins, a: &Dynamic, b: &Dynamic) -> Option<bool> {
    match (kind(a), kind(b)) {
        ("blank", "blank") => Some(true),
        ("blank", _) => Some(a.tag() != 0 && value::truth(b) == Some(false)),
        ("number", "number") => Some(value::number_in(a) == value::number_in(b)),
        ("yes or no", _) if !b.is_unit() => Some(value::truth(a) == value::truth(b)),
        ("list", "list") => {
            let (a, b) = (value::list_in(a)?, value::list_in(b)?);
            Some(a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| matches(twins, a, b)))
        }
        (_, "blank" | "yes or no") | ("text", "list") => same(twins, b, a),
        ("list", "text") => same(
            twins,
            a,
            &name::split_list(&show(b)).map(value::of_text).collect(),
        ),
        ("number", _) | (_, "number") => None,
        _ => same_things(twins, a, b),
    }
}

fn same_things(twins: &Twins, a: &Dynamic, b: &Dynamic) -> Option<bool> {
    match (value::thing_in(a), value::thing_in(b)) {
        (Some(a), Some(b)) => match (a.kind(), b.kind()) {
            ("side", "nation") => Some(a.also == b.name),
            ("nation", "side") => Some(a.name == b.also),
            ("side", "unit" | "leader") | ("unit" | "leader", "side") => None,
            _ if a.what == What::Word => Some(b.is_called(twins, &a.name)),
            _ if b.what == What::Word => Some(a.is_called(twins, &b.name)),
            _ => Some(a.what == b.what),
        },
        (Some(thing), None) => Some(thing.is_called(twins, &show(b))),
        (None, Some(thing)) => Some(thing.is_called(twins, &show(a))),
        (None, None) => Some(twins.same(&show(a), &show(b))),
    }
}

/// Numbers by size and texts by the alphabet, or `None` for anything else.
pub fn order(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
    let number =
        |value: &Dynamic| value::number_in(value).or(value.is_unit().then_some(Decimal::ZERO));
    match (number(a), number(b)) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ if value::is_text(a) && value::is_text(b) => {
            Some(name::key(&show(a)).cmp(&name::key(&show(b))))
        }
        _ => None,
    }
}
