//! The order of the nations, and of their blocks of units and orders, changes no result. And whatever a war
//! brings, nobody ends where they could not be.

use std::fmt::Write;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::game::{Game, TableId};
use crate::rules::ALL;
use crate::schema::LOTS;
use crate::template::source;
use crate::testing;
use crate::turn::{Outcome, seas};

const WARS: u64 = 20;
const TURNS: usize = 3;

const RULINGS: [&str; 5] = [
    "marches together",
    "one step back",
    "routed stay out",
    "troops need ships",
    "distance limit",
];

/// Two of them would share the first letters of their units' IDs.
const NATIONS: [&str; 5] = ["Austria", "Australia", "Borussia", "Cambria", "Dacia"];

/// Three rows of three, of which the middle is a sea.
const PLACES: [&str; 9] = [
    "Ash", "Birch", "Cedar", "Dale", "Sound", "Elm", "Fir", "Gorse", "Heath",
];
const SEA: usize = 4;

#[test]
fn no_sample_plays_differently_with_its_nations_in_another_order() {
    ALL.par_iter().for_each(|rules| {
        let turned = with_nations_reordered(rules.sample, |nations| nations.reverse());
        assert_same(rules.sample, &turned, rules.declared.name);
    });
}

#[test]
fn no_war_plays_differently_with_its_nations_in_another_order() {
    let others = ["battleline", "custom", "firepower", "mapgame"]
        .into_iter()
        .cycle();
    let rule_sets = std::iter::repeat_n("regiments", WARS as usize).chain(others.take(12));
    let wars: Vec<(u64, &str)> = (0..).zip(rule_sets).collect();
    let battles: usize = wars
        .into_par_iter()
        .map(|(seed, rules)| play_both_ways(seed, rules))
        .sum();
    assert!(battles > 150, "{battles}");
}

#[test]
fn by_rows_the_order_of_the_nations_does_change_a_war() {
    let war = format!(
        "{}[House Rules]\nRule,Value\n{LOTS},no\n",
        war(0, "regiments")
    );
    let turned = with_nations_reordered(&war, |nations| nations.reverse());
    assert_ne!(results(&play(&war)), results(&play(&turned)));
}

/// Gives the number of battles.
fn play_both_ways(seed: u64, rules: &str) -> usize {
    let mut war = war(seed, rules);
    // Some are played without one of the rulings, which must still leave everybody somewhere possible.
    let ruling = RULINGS
        .get(seed as usize % 12)
        .filter(|_| rules == "regiments");
    war.extend(ruling.map(|ruling| format!("[House Rules]\nRule,Value\n{ruling},no\n")));
    let shuffled = with_nations_reordered(&war, |nations| {
        nations.shuffle(&mut ChaCha8Rng::seed_from_u64(seed))
    });
    let which = format!("{rules}, war {seed}");
    let turns = assert_same(&war, &shuffled, &which);
    for turn in turns
        .iter()
        .filter(|turn| turn.game.follows(seas::TROOPS_NEED_SHIPS))
    {
        assert_eq!(testing::told(&seas::check(&turn.game)), "", "{which}");
    }
    turns.iter().map(|turn| turn.record.battles.len()).sum()
}

fn assert_same(game: &str, reordered: &str, which: &str) -> Vec<Outcome> {
    let turns = play(game);
    let [ours, theirs] = [results(&turns), results(&play(reordered))];
    for (ours, theirs) in ours.iter().zip(&theirs) {
        assert_eq!(ours, theirs, "{which}");
    }
    assert_eq!(ours.len(), theirs.len(), "{which}");
    turns
}

fn play(game: &str) -> Vec<Outcome> {
    testing::play_in_memory(game, TURNS)
        .unwrap_or_else(|problems| panic!("{}", testing::told(&problems)))
}

/// Every row, battle, roll and piece of news of each turn, sorted.
fn results(turns: &[Outcome]) -> Vec<String> {
    let mut all = vec![];
    for Outcome { game, record } in turns {
        let mut lines = rows(game);
        for (number, battle) in record.battles.iter().enumerate() {
            lines.push(format!(
                "{number} {} {:?} {:?}",
                battle.site, battle.winner, battle.story
            ));
        }
        for roll in &record.rolls {
            lines.push(format!(
                "{} {}",
                record.label(roll, |unit| game.name(unit)),
                roll.result
            ));
        }
        lines.extend(record.news.iter().map(|news| news.text.clone()));
        lines.sort();
        all.extend(lines);
    }
    all
}

fn rows(game: &Game) -> Vec<String> {
    let mut lines = vec![];
    for id in [
        TableId::Settings,
        TableId::Nations,
        TableId::Units,
        TableId::Places,
        TableId::Orders,
        TableId::Effects,
    ] {
        let table = game.table(id);
        for index in 0..table.len() {
            let cells: Vec<_> = table
                .row(index)
                .iter()
                .map(|cell| game.show(cell))
                .collect();
            lines.push(cells.join(","));
        }
    }
    lines
}

/// A game whose nations are in another order, and with them their rows in every sheet.
fn with_nations_reordered(game: &str, reorder: impl Fn(&mut [String])) -> String {
    let sections = source::sections(game);
    let (_, lines) = sections
        .iter()
        .find(|(sheet, _)| *sheet == "Nations")
        .unwrap();
    let mut nations: Vec<String> = source::records(&lines[1..])
        .into_iter()
        .map(|row| row[0].clone())
        .collect();
    reorder(&mut nations);

    let mut reordered = String::new();
    for (sheet, mut lines) in sections {
        lines.retain(|line| !line.is_empty());
        let records = source::records(&lines);
        let is_by_nation = ["Nations", "Units", "Leaders", "Orders"].contains(&sheet);
        let mut order: Vec<usize> = (0..lines.len()).collect();
        if is_by_nation {
            let column = records[0]
                .iter()
                .position(|header| ["Nation", "Faction"].contains(&header.as_str()))
                .unwrap();
            order[1..].sort_by_key(|&row| {
                nations
                    .iter()
                    .position(|nation| *nation == records[row][column])
            });
        }
        writeln!(reordered, "[{sheet}]").unwrap();
        for (new, old) in order.into_iter().enumerate() {
            // A nation's formula names the nation by its own row.
            let mut line = lines[old].to_owned();
            for end in [',', ')'] {
                line = line.replace(
                    &format!(",A{}{end}", old + 1),
                    &format!(",A{}{end}", new + 1),
                );
            }
            writeln!(
                reordered,
                "{}",
                if sheet == "Nations" {
                    &line
                } else {
                    lines[old]
                }
            )
            .unwrap();
        }
    }
    reordered
}

/// Five nations around a sea, most of them at war, with a few armies and fleets that are ordered about at random.
fn war(seed: u64, rules: &str) -> String {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut game = format!(
        "[Game]\nSetting,Value\nFormat,2\nRules,{rules}\nSeed,the-seed-of-war-number-{seed}\n"
    );
    game += "[Nations]\nNation,Treasury,Income,Allies,At war with,Orders per turn\n";
    game += "Austria,3,2,Cambria,Borussia; Dacia,9\nAustralia,3,2,,Dacia; Cambria,9\nBorussia,3,2,,Cambria,9\nCambria,3,2,,,9\nDacia,3,2,,,9\n";
    game += "[Unit Types]\nType,Men,Cost,Class,Arm,Combat,Move,Build,Carries\n";
    let speeds = if rules == "custom" {
        [1, 2, 2]
    } else {
        [5, 10, 40]
    };
    let [foot, horse, ship] = speeds;
    writeln!(game, "Foot,1000,2,militia,infantry,5,{foot},0\nHorse,1000,3,,infantry,4,{horse},0\nCog,100,1,ship,,4,{ship},0,2000").unwrap();
    game += "[Places]\nPlace,Owner,Sea\n";
    let owners = [
        "Austria",
        "Australia",
        "Borussia",
        "",
        "",
        "Cambria",
        "Dacia",
        "",
        "Borussia",
    ];
    for (index, (place, owner)) in PLACES.iter().zip(owners).enumerate() {
        writeln!(
            game,
            "{place},{owner},{}",
            if index == SEA { "yes" } else { "" }
        )
        .unwrap();
    }
    game += "[Routes]\nFrom,To,Miles\n";
    for (from, start) in PLACES.iter().enumerate() {
        let east = (from % 3 < 2).then_some(from + 1);
        let south = (from < 6).then_some(from + 3);
        for to in east.into_iter().chain(south) {
            let miles = [50, 100, 100, 300].choose(&mut dice).unwrap();
            writeln!(game, "{start},{},{miles}", PLACES[to]).unwrap();
        }
    }
    [game, armies(&mut dice), orders(&mut dice, rules)].concat()
}

fn armies(dice: &mut ChaCha8Rng) -> String {
    let mut sheet = "[Units]\nNation,Type,Count,Place,Army\n".to_owned();
    for nation in NATIONS {
        // Every other place is on the coast.
        let port = PLACES[dice.random_range(0..4) * 2 + 1];
        let inland = PLACES[*[0, 2, 6, 8].choose(dice).unwrap()];
        let [foot, horse] = [0; 2].map(|_| dice.random_range(1..7));
        writeln!(
            sheet,
            "{nation},Foot,{foot},{inland},First\n{nation},Horse,{horse},{inland},Second"
        )
        .unwrap();
        writeln!(
            sheet,
            "{nation},Foot,3,{port},Marines\n{nation},Cog,2,{port},Fleet"
        )
        .unwrap();
    }
    sheet
}

fn orders(dice: &mut ChaCha8Rng, rules: &str) -> String {
    let mut sheet = "[Orders]\nTurn,Nation,Order,Units,Place,Target,Count,Options\n".to_owned();
    for turn in 1..=TURNS {
        for nation in NATIONS {
            let other = NATIONS.choose(dice).unwrap();
            let place = PLACES.choose(dice).unwrap();
            writeln!(
                sheet,
                "{turn},{nation},Pay,,,{other},1\n{turn},{nation},Recruit,,{place},Foot,2"
            )
            .unwrap();
            for army in [
                "First",
                "Second",
                *["Marines; Fleet", "Marines; Fleet", "Fleet", "all"]
                    .choose(dice)
                    .unwrap(),
            ] {
                let place = PLACES.choose(dice).unwrap();
                let enemy = NATIONS.choose(dice).unwrap();
                let order = match dice.random_range(0..11) {
                    0 => continue,
                    1 => format!("Move,{army},{place}"),
                    2 if rules == "regiments" => format!(
                        "Move,{army},{place},,,via: {}",
                        PLACES.choose(dice).unwrap()
                    ),
                    3 if rules == "regiments" => format!("Siege,{army},{place}"),
                    4 => format!("Attack,{army},{place}"),
                    5 => format!("Attack,{army},{place},{enemy},2100"),
                    6 => format!("Defend,,{place},,,withdraw: 1"),
                    _ => format!("Attack,{army},{place},{enemy}"),
                };
                writeln!(sheet, "{turn},{nation},{order}").unwrap();
            }
        }
    }
    sheet
}
