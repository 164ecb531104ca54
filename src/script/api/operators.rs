//! Arithmetic and comparison, as a spreadsheet does them.

use std::cmp::Ordering;

use rhai::{Array, Dynamic};
use rust_decimal::MathematicalOps;

use super::args::Args;
use super::function::Action::{Edits, Pure};
use super::function::Function;
use crate::schema::name::Twins;
use crate::schema::{Decimal, Problem, name, number};
use crate::script::context::work;
use crate::script::stop::{Answer, Stop};
use crate::script::value::{self, OrderPart, Referent, describe, kind, show};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "a + b",
        "Adds numbers, joins texts, or adds to a list.",
        Pure(plus),
    ),
    Function::new(
        "a - b",
        "Subtracts, or takes an item out of a list.",
        Pure(minus),
    ),
    Function::new("a * b", "Multiplies.", Pure(times)),
    Function::new("a / b", "Divides exactly: 7 / 2 is 3.5.", Pure(divide)),
    Function::new(
        "a % b",
        "What is left after dividing: 7 % 2 is 1.",
        Pure(remainder),
    ),
    Function::new("a ** b", "A power: 2 ** 3 is 8.", Pure(power)),
    Function::new(
        "-a",
        "The number with its sign turned.",
        Pure(|args| Ok(result(args, -args.number(0)?))),
    ),
    Function::new("+a", "The value itself, or for a row its name.", Pure(bare)),
    Function::new(
        "a += b",
        "Short for a = a + b.",
        Edits(|args| assign(args, plus)),
    ),
    Function::new(
        "a -= b",
        "Short for a = a - b.",
        Edits(|args| assign(args, minus)),
    ),
    Function::new(
        "a *= b",
        "Short for a = a * b.",
        Edits(|args| assign(args, times)),
    ),
    Function::new(
        "a /= b",
        "Short for a = a / b.",
        Edits(|args| assign(args, divide)),
    ),
    Function::new(
        "a %= b",
        "Short for a = a % b.",
        Edits(|args| assign(args, remainder)),
    ),
    Function::new(
        "a **= b",
        "Short for a = a ** b.",
        Edits(|args| assign(args, power)),
    ),
    Function::new(
        "a == b",
        "Whether they are the same. Case and spacing do not matter, nor do accents unless two of the game's names differ by them. A row equals its name.",
        Pure(|args| Ok(equals(args)?.into())),
    ),
    Function::new(
        "a != b",
        "Whether they differ.",
        Pure(|args| Ok((!equals(args)?).into())),
    ),
    Function::new(
        "a < b",
        "Less than.",
        Pure(|args| Ok(compare(args)?.is_lt().into())),
    ),
    Function::new(
        "a <= b",
        "At most.",
        Pure(|args| Ok(compare(args)?.is_le().into())),
    ),
    Function::new(
        "a > b",
        "More than.",
        Pure(|args| Ok(compare(args)?.is_gt().into())),
    ),
    Function::new(
        "a >= b",
        "At least.",
        Pure(|args| Ok(compare(args)?.is_ge().into())),
    ),
    Function::new("!a", "Not: yes where a is no, 0 or blank.", Pure(not)),
    Function::new(
        "a .. b",
        "The whole numbers from a, stopping before b.",
        Pure(|args| span(args).map(|(a, b)| (a..b).into())),
    ),
    Function::new(
        "a ..= b",
        "The whole numbers from a to b.",
        Pure(|args| span(args).map(|(a, b)| (a..=b).into())),
    ),
];

/// The most times that a player's number may make a script repeat something.
const MOST_REPEATS: i64 = 1000;

/// A number that was worked out from the arguments. If one was a player's, so is this.
pub fn result(args: &Args, number: Decimal) -> Dynamic {
    let number = value::of_number(number);
    match args.values.iter().find_map(|value| OrderPart::of(value)) {
        Some(part) => part.mark(number),
        None => number,
    }
}

/// Works out a sum of two numbers, and stops if it overflows.
fn sum(args: &Args, work: fn(Decimal, Decimal) -> Option<Decimal>) -> Answer {
    let number = work(args.number(0)?, args.number(1)?).ok_or_else(|| {
        let problem = Problem::error("the answer is too large to work with, or is no number");
        // It is the player's mistake if either number is theirs.
        let index = if args.is_from_player(0) { 0 } else { 1 };
        args.blame(index, problem)
    })?;
    Ok(result(args, number))
}

fn plus(args: &mut Args) -> Answer {
    if args.at(0).is_array() || args.at(0).is_unit() && args.at(1).is_array() {
        let mut list: Array = args.values[0].take().try_cast().unwrap_or_default();
        list.extend(value::items(args.at(1)));
        return Ok(list.into());
    }
    if is_meant_as_sum(args.at(0), args.at(1)) {
        return sum(args, Decimal::checked_add);
    }
    let joined = format!("{}{}", args.text(0)?, args.text(1)?);
    Ok(value::of_new_text(joined)?)
}

/// Whether a `+` adds numbers, and does not join texts. `"Turn " + 5` is a sentence, but a cell's text + 5 is a
/// sum that has gone wrong.
fn is_meant_as_sum(a: &Dynamic, b: &Dynamic) -> bool {
    match (kind(a), kind(b)) {
        ("number" | "blank" | "yes or no", "number" | "blank" | "yes or no") => true,
        ("number", _) => !is_own_text(b),
        (_, "number") => !is_own_text(a),
        _ => false,
    }
}

/// Whether a value is text that the script itself wrote or put together.
fn is_own_text(value: &Dynamic) -> bool {
    value::is_text(value) && !value::is_from_game(value)
}

fn minus(args: &mut Args) -> Answer {
    const MOST_COMPARISONS: usize = 20_000_000;
    if args.at(0).is_array() || args.at(0).is_unit() && value::is_text(args.at(1)) {
        let mut list = value::items(args.at(0));
        let out = value::items(args.at(1));
        // A script can be stopped only between its steps.
        if list.len().saturating_mul(out.len()) > MOST_COMPARISONS {
            let problem = Problem::error("these lists are too long to take one from the other");
            return Err(problem
                .help("look for a loop that adds to one without end")
                .into());
        }
        list.retain(|item| !out.iter().any(|other| is_match(args, item, other)));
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
    match (args.number(1)?.is_zero(), OrderPart::of(args.at(1))) {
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

/// A handle as its name, and any other value as it is. It lets a `switch` match a row.
fn bare(args: &mut Args) -> Answer {
    let name = value::handle_in(args.at(0)).map(|handle| handle.name.as_str().into());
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
        args.blame(0, if OrderPart::of(value).is_some() { problem } else { problem.help(help) })
    })?;
    Ok((!truth).into())
}

/// The two ends of a range.
fn span(args: &Args) -> Answer<(i64, i64)> {
    Ok((end_of_range(args, 0)?, end_of_range(args, 1)?))
}

fn end_of_range(args: &Args, index: usize) -> Answer<i64> {
    let most = if args.is_from_player(index) {
        MOST_REPEATS
    } else {
        number::LARGEST
    };
    args.whole(index, -most, most)
}

fn equals(args: &Args) -> Answer<bool> {
    same(args.twins, args.at(0), args.at(1)).ok_or_else(|| mismatch(args))
}

fn compare(args: &Args) -> Answer<Ordering> {
    order(args.at(0), args.at(1)).ok_or_else(|| mismatch(args))
}

/// Says that the two arguments cannot be compared.
fn mismatch(args: &Args) -> Stop {
    if let Some(index) = (0..2).find(|&index| args.is_from_player(index)) {
        let is_number = kind(args.at(index)) == "number";
        return args.wrong(index, if is_number { "a word" } else { "a number" });
    }
    let a = args.at(0);
    let b = args.at(1);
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
pub fn is_match(args: &Args, a: &Dynamic, b: &Dynamic) -> bool {
    args.limits.add_work(work::LOOK);
    matches(args.twins, a, b)
}

fn matches(twins: &Twins, a: &Dynamic, b: &Dynamic) -> bool {
    same(twins, a, b).unwrap_or_else(|| twins.same(&show(a), &show(b)))
}

/// Whether two values are equal. `None` if they cannot be compared, as text and a number cannot.
fn same(twins: &Twins, a: &Dynamic, b: &Dynamic) -> Option<bool> {
    match (kind(a), kind(b)) {
        ("blank", "blank") => Some(true),
        ("blank", _) => Some(value::is_from_game(a) && value::truth(b) == Some(false)),
        ("number", "number") => Some(value::number_in(a) == value::number_in(b)),
        ("yes or no", _) if !b.is_unit() => Some(value::truth(a) == value::truth(b)),
        ("list", "list") => {
            let a = value::list_in(a)?;
            let b = value::list_in(b)?;
            Some(a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| matches(twins, a, b)))
        }
        (_, "blank" | "yes or no") | ("text", "list") => same(twins, b, a),
        ("list", "text") => same(
            twins,
            a,
            &name::split_list(&show(b)).map(value::of_text).collect(),
        ),
        ("number", _) | (_, "number") => None,
        _ => same_names(twins, a, b),
    }
}

/// Whether two handles or texts stand for one thing.
fn same_names(twins: &Twins, a: &Dynamic, b: &Dynamic) -> Option<bool> {
    match (value::handle_in(a), value::handle_in(b)) {
        (Some(a), Some(b)) => match (a.kind(), b.kind()) {
            ("side", "nation") => Some(a.also == b.name),
            ("nation", "side") => Some(a.name == b.also),
            ("side", "unit" | "leader") | ("unit" | "leader", "side") => None,
            _ if a.referent == Referent::BareName => Some(b.is_called(twins, &a.name)),
            _ if b.referent == Referent::BareName => Some(a.is_called(twins, &b.name)),
            _ => Some(a.referent == b.referent),
        },
        (Some(handle), None) => Some(handle.is_called(twins, &show(b))),
        (None, Some(handle)) => Some(handle.is_called(twins, &show(a))),
        (None, None) => Some(twins.same(&show(a), &show(b))),
    }
}

/// Numbers by size and texts by the alphabet, or `None` for anything else.
pub fn order(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
    match (number_or_blank(a), number_or_blank(b)) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ if value::is_text(a) && value::is_text(b) => {
            Some(name::key(&show(a)).cmp(&name::key(&show(b))))
        }
        _ => None,
    }
}

/// A number, or 0 for a blank.
pub fn number_or_blank(value: &Dynamic) -> Option<Decimal> {
    value::number_in(value).or(value.is_unit().then_some(Decimal::ZERO))
}
