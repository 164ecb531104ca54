//! Every working, read as a person would read it, adds up to its value.

use proptest::prelude::*;

use super::{games, turns_of};
use crate::rules::ALL;
use crate::schema::number;
use crate::testing;

#[test]
fn every_working_adds_up_to_its_value() {
    for rules in ALL.iter() {
        let games = games(rules);
        testing::check(40, (0..games.len(), any::<u64>()), |(index, seed)| {
            let kept = games[index]
                .lines()
                .filter(|line| !line.starts_with("Dice,") && !line.starts_with("Seed,"));
            let game = kept.collect::<Vec<_>>().join("\n").replacen(
                "Setting,Value\n",
                &format!("Setting,Value\nSeed,s{seed}\n"),
                1,
            );
            // With other dice, a later Adjustment or thrown roll may find nothing to apply to.
            let turns = testing::play_in_memory(&game, turns_of(&game)).unwrap_or_default();
            for working in turns.iter().flat_map(|turn| &turn.record.workings) {
                let text = working.figure.working();
                let value = number::to_float(working.figure.value());
                let sum = sum(&mut text.as_str());
                assert!(
                    (sum - value).abs() <= 1e-6 * value.abs().max(1.0),
                    "{text} is {sum}, and not {value}"
                );
            }
        });
    }
}

#[test]
fn the_reader_of_workings_keeps_to_the_usual_order_of_a_sum() {
    assert_eq!(
        sum(&mut "2 walls + 3 men × 0.5 hills - 1 river (wide), rounded"),
        3.0
    );
    assert_eq!(
        sum(&mut "((3 walls - 8 guns), at least 0) + 6 ÷ 4 fatigue"),
        1.5
    );
}

fn sum(text: &mut &str) -> f64 {
    let mut value = product(text);
    loop {
        value = match () {
            _ if eat(text, " + ") => value + product(text),
            _ if eat(text, " - ") => value - product(text),
            _ if eat(text, ", at least ") => value.max(term(text)),
            _ if eat(text, ", at most ") => value.min(term(text)),
            _ if eat(text, ", rounded down") => (value + 1e-7).floor(),
            _ if eat(text, ", rounded") => (value + 1e-7).round(),
            _ => return value,
        };
    }
}

fn product(text: &mut &str) -> f64 {
    let mut value = term(text);
    loop {
        value = match () {
            _ if eat(text, " × ") => value * term(text),
            _ if eat(text, " ÷ ") => value / term(text),
            _ => return value,
        };
    }
}

/// A sum in brackets, or a number and its name.
fn term(text: &mut &str) -> f64 {
    if eat(text, "(") {
        let value = sum(text);
        assert!(eat(text, ")"), "{text}");
        return value;
    }
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.' && c != '-')
        .unwrap_or(text.len());
    let value = text[..digits]
        .parse()
        .unwrap_or_else(|_| panic!("no number starts {text}"));
    *text = &text[digits..];
    let mut depth = 0;
    let signs = [
        " + ",
        " - ",
        " × ",
        " ÷ ",
        ", at least ",
        ", at most ",
        ", rounded",
        ")",
    ];
    while let Some(next) = text
        .chars()
        .next()
        .filter(|_| depth > 0 || !signs.iter().any(|sign| text.starts_with(sign)))
    {
        depth += i32::from(next == '(') - i32::from(next == ')');
        *text = &text[next.len_utf8()..];
    }
    value
}

fn eat(text: &mut &str, start: &str) -> bool {
    text.strip_prefix(start).map(|rest| *text = rest).is_some()
}
