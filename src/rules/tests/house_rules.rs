//! Every house rule is really read: changing it changes some turn's result.

use std::cmp::Reverse;
use std::fmt::Write;

use rayon::prelude::*;

use super::{games, turns_of};
use crate::game::{TableId, TypeId};
use crate::rules;
use crate::schema::{Allowed, Decimal, Rule, Rulebook, TRUST_PLAYERS, Text};
use crate::testing;

/// How many of the games that have shown a rule are tried first for the next.
const GAMES_KEPT: usize = 3;

#[test]
fn every_rule_of_every_rule_set_is_read() {
    rules::ALL.par_iter().for_each(every_rule_is_read);
}

/// What the rules mean that earlier rule sets have. A rule that several share need show only in the first.
fn earlier_meanings(rules: &rules::BuiltIn) -> Vec<Text> {
    let earlier = rules::ALL
        .iter()
        .take_while(|it| it.declared.name != rules.declared.name);
    let theirs = earlier.flat_map(|it| Rulebook::built_in(it.declared).rules);
    theirs.map(|rule| rule.meaning).collect()
}

/// A game, and the result that it gives under the usual rules.
struct PlayedCase {
    text: String,
    usual: String,
}

fn every_rule_is_read(rules: &rules::BuiltIn) {
    let mut games: Vec<PlayedCase> = games(rules)
        .into_par_iter()
        .map(|text| PlayedCase {
            usual: result(&text).unwrap(),
            text,
        })
        .collect();
    games.sort_by_key(|game| game.usual.len());
    let rulebook = Rulebook::built_in(rules.declared);
    let inherited = earlier_meanings(rules);
    // That one bears only on submissions, which these games have none of.
    let all: Vec<&Rule> = rulebook
        .all()
        .filter(|rule| rule.name != TRUST_PLAYERS && !inherited.contains(&rule.meaning))
        .collect();
    let mut unread = vec![];
    let mut latest: Vec<&PlayedCase> = vec![];
    for rule in all {
        let Some(found) = game_that_shows(rule, &rulebook, &games, &latest) else {
            unread.push(&rule.name);
            continue;
        };
        latest.retain(|game| game.text != found.text);
        latest.insert(0, found);
        latest.truncate(GAMES_KEPT);
    }
    assert!(unread.is_empty(), "no case shows these rules: {unread:#?}");
}

/// To save time, it tries the likeliest games first: the `latest` to have shown a rule, since the cells of a table
/// mostly show in the same ones, and then those that mention it.
fn game_that_shows<'g>(
    rule: &Rule,
    rulebook: &Rulebook,
    games: &'g [PlayedCase],
    latest: &[&'g PlayedCase],
) -> Option<&'g PlayedCase> {
    let (likely, mut others): (Vec<_>, Vec<_>) = games
        .iter()
        .partition(|game| game.text.contains(rule.label.as_str()));
    others.sort_by_cached_key(|game| Reverse(words_in_common(rule, &game.text)));
    let values = other_values(rule, rulebook, &games[0].text);
    let differs = |usual: &String, game: &str| {
        let mut results = values
            .iter()
            .filter_map(|value| result(&with_rule(game, rule, value)));
        results.any(|changed| changed != *usual)
    };
    let shows = |game: &&PlayedCase| differs(&game.usual, &game.text);
    // A cell may count only with others of its row: a village's capacity, once it has walls.
    let shows_in_a_full_row = |game: &&PlayedCase| {
        let filled = with_its_row_filled(&game.text, rule, rulebook);
        filled != game.text && result(&filled).is_some_and(|usual| differs(&usual, &filled))
    };
    // A case that turns a limit off may be a mistake with the limit on.
    let needs_it_off = |game: &&PlayedCase| {
        let row = format!("\n{},no\n", rule.name);
        game.text.contains(&row)
            && result(&game.text.replace(&row, "\n")).as_ref() != Some(&game.usual)
    };
    let likely = || likely.iter().copied();
    let is_in_a_table = rule.name != rule.label;
    likely()
        .find(needs_it_off)
        .or_else(|| latest.iter().copied().filter(|_| is_in_a_table).find(shows))
        .or_else(|| likely().find(shows))
        .or_else(|| likely().find(shows_in_a_full_row))
        .or_else(|| others.into_iter().find(shows))
}

/// How many words of a rule's name a game has.
fn words_in_common(rule: &Rule, game: &str) -> usize {
    let game = game.to_lowercase();
    let words = rule.name.split([' ', ':']).filter(|word| word.len() > 3);
    words
        .filter(|word| game.contains(&word.to_lowercase()))
        .count()
}

/// Every value, ending, roll and cell that a game's turns give, or `None` if its House Rules are refused.
fn result(case: &str) -> Option<String> {
    let turns = match testing::play_in_memory(case, turns_of(case)) {
        Ok(turns) => turns,
        Err(problems) => {
            return Some(testing::told(&problems)).filter(|told| !told.contains("House Rules!"));
        }
    };
    let mut text = String::new();
    for turn in &turns {
        let record = &turn.record;
        let game = &turn.game;
        record
            .workings
            .iter()
            .for_each(|working| write!(text, "{} ", working.figure.value().normalize()).unwrap());
        record
            .orders
            .iter()
            .for_each(|order| text.push_str(order.ending.status.name()));
        record
            .battles
            .iter()
            .for_each(|battle| write!(text, "{:?}", battle.winner).unwrap());
        record
            .rolls
            .iter()
            .for_each(|roll| write!(text, "{} ", roll.result).unwrap());
        write!(text, "{:?}{:?}", record.appearances, record.news.len()).unwrap();
        for table in [
            TableId::Settings,
            TableId::Nations,
            TableId::Units,
            TableId::Places,
            TableId::Effects,
        ] {
            let cells = (0..game.table(table).len()).flat_map(|index| game.table(table).row(index));
            cells.for_each(|cell| write!(text, "{},", game.show(cell)).unwrap());
        }
        game.all()
            .for_each(|unit| text.push(if game.is_hidden(unit) { 'h' } else { 'o' }));
    }
    Some(text)
}

fn with_rule(case: &str, rule: &Rule, value: &str) -> String {
    let row = format!("Rule,Value\n\"{}\",\"{value}\"\n", rule.name);
    match case.split_once("[House Rules]\nRule,Value\n") {
        Some((start, rest)) => format!("{start}[House Rules]\n{row}{rest}"),
        None => format!("{case}\n[House Rules]\n{row}"),
    }
}

/// The game with a number in each of the empty cells beside a rule's.
fn with_its_row_filled(case: &str, rule: &Rule, rulebook: &Rulebook) -> String {
    let rows = rulebook.tables.iter().flat_map(|table| &table.entries);
    let row = rows
        .filter(|row| row.cells.iter().any(|(_, cell)| cell == rule))
        .flat_map(|row| &row.cells);
    let is_a_number =
        |cell: &Rule| matches!(cell.allowed, Allowed::Number(..) | Allowed::Whole(..));
    let empty = row
        .map(|(_, cell)| cell)
        .filter(|cell| *cell != rule && is_a_number(cell) && cell.number().is_zero());
    empty.fold(case.into(), |case, cell| with_rule(&case, cell, "5"))
}

/// A few values that the rule allows, far from its own.
fn other_values(rule: &Rule, rulebook: &Rulebook, case: &str) -> Vec<String> {
    let numbers = |least: Decimal, most: Decimal| {
        let far = rule.number().abs() * Decimal::from(9) + Decimal::from(7);
        // A 0 gives no scale, and may be a number of men.
        let many = rule.number().is_zero().then(|| Decimal::from(10_000));
        let numbers = [far, -far, Decimal::ONE].into_iter().chain(many);
        numbers
            .map(|number| number.clamp(least, most).normalize().to_string())
            .collect::<Vec<_>>()
    };
    let mut values = match &rule.allowed {
        Allowed::Number(least, most) => numbers(*least, *most),
        Allowed::Whole(least, most) => numbers((*least).into(), (*most).into()),
        Allowed::Flag => vec![if rule.is_on() { "no" } else { "yes" }.into()],
        Allowed::Choice(words) => words.iter().map(ToString::to_string).collect(),
        Allowed::Entry(table) => rulebook
            .table(table)
            .unwrap()
            .names()
            .map(String::from)
            .collect(),
        Allowed::Entries(table) => {
            let names: Vec<&str> = rulebook.table(table).unwrap().names().collect();
            vec![
                names.join("; "),
                names[0].into(),
                names[names.len() - 1].into(),
            ]
        }
        Allowed::Text => {
            let game = testing::load(case).unwrap().game;
            game.all::<TypeId>()
                .take(3)
                .map(|kind| game.name(kind).into())
                .chain(["something else".into()])
                .collect()
        }
    };
    values.retain(|value| *value != rule.value.to_string());
    values.dedup();
    values
}
