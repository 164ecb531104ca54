//! A game that was played in format 1, which every later release must open, replay and carry on.

use crate::folder::Folder;
use crate::small_game::{RUN, results};

fn sample() -> Folder {
    Folder::with_stored_game("tests/format-1/played")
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
