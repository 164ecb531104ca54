//! A game that was played in format 1, which every later release must open, replay and carry on.

use std::fs;
use std::path::Path;

use crate::folder::{Folder, project};
use crate::small_game::{ATTACKS, RUN, results, with_orders};

const SAMPLE: &str = "tests/format-1/played";

/// A copy of the sample as a later release sees it, so that values are compared and not bytes.
fn sample() -> Folder {
    let game = Folder::new();
    let mut open = vec![project(SAMPLE)];
    while let Some(path) = open.pop() {
        match fs::read_dir(&path) {
            Ok(inside) => open.extend(inside.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let name = path.strip_prefix(project(SAMPLE)).unwrap();
                game.write(name.to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
    for record in game
        .files()
        .into_keys()
        .filter(|path| path.ends_with("turn.json"))
    {
        game.write(
            &record,
            game.text(&record)
                .replacen("\"version\": \"", "\"version\": \"earlier ", 1),
        );
    }
    game
}

#[test]
fn its_turns_replay_to_the_same_results() {
    let told = sample().ok(&["verify", "game.xlsx"]);
    assert!(
        told.starts_with("Turns 1 to 2: confirmed (played by another version"),
        "{told}"
    );
}

#[test]
fn its_submissions_are_read_as_they_were() {
    let game = sample();
    let played = || {
        let orders = game.lines(
            &results(2),
            "Orders",
            &["Nation", "Order", "Units", "Count", "Status"],
        );
        (
            orders,
            game.lines(&results(2), "Treasury", &["Nation", "Closing"]),
        )
    };
    let then = played();
    game.ok(&["undo", "game.xlsx"]);
    game.ok(RUN);
    assert!(then.0.len() >= 3 && played() == then, "{then:?}");
}

#[test]
fn it_carries_on() {
    let game = sample();
    game.ok(RUN);
    assert_eq!(
        (game.setting("Turn"), game.attention(3)),
        ("4".into(), String::new())
    );
    assert_eq!(
        game.lines(&results(3), "Orders", &["Nation", "Order", "Status"]),
        ["Albion|Pay|done"]
    );
}

#[test]
fn check_says_what_will_differ_until_a_turn_is_played_in_format_2() {
    let game = sample();
    let check = || game.ok(&["check", "game.xlsx"]);
    assert!(!check().contains("format 2"));
    game.type_in("game.xlsx", "Game", &[("B9", "2")]);
    let told = check();
    for change in [
        "offer turns: 1, and in format 1 0",
        "fortune: 3",
        "Declare war",
    ] {
        assert!(told.contains(change), "{told}");
    }
    game.ok(RUN);
    assert!(!check().contains("format 2"));
}

#[test]
#[ignore = "replaces the sample"]
fn make() {
    let game = with_orders(&format!("{ATTACKS}every,Albion,Pay,,,Castile,1\n"));
    game.type_in("game.xlsx", "Game", &[("A9", "Format"), ("B9", "1")]);
    game.send(
        "Borussia.csv",
        0,
        "Turn,Order,Target,Place\n1,Recruit,Militia Infantry Regiment,Refuge\n",
    );
    game.ok(RUN);
    game.type_in("game.xlsx", "Nations", &[("C3", "12")]);
    game.send(
        "orders.xlsx",
        0,
        game.read("game-turns/0001/players/Albion/orders.xlsx"),
    );
    let attack = [
        ("C3", "Attack"),
        ("D3", "Redcoats"),
        ("F3", "Town"),
        ("G3", "Borussia"),
    ];
    game.type_in("game-orders/orders.xlsx", "Orders", &attack);
    game.send(
        "responses.csv",
        0,
        "Timestamp,Nation,Turn,Order\n2026/01/31 9:00:00 PM GMT+1,Castile,2,Pass\n",
    );
    game.ok(RUN);
    let _ = fs::remove_dir_all(project(SAMPLE));
    for (name, bytes) in game.files() {
        let path = project(SAMPLE).join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).unwrap();
        fs::write(path, bytes).unwrap();
    }
}
