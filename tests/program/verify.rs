//! `turnsheet verify`.

use std::fs;

use crate::folder::Folder;
use crate::small_game::{ATTACKS, RUN, assert_has, results, with_orders};

const VERIFY: &[&str] = &["verify", "game.xlsx"];
const RECORD: &str = "game-turns/0001/record/turn.json";

fn after(turns: u32) -> Folder {
    let game = with_orders(&ATTACKS.replace("1,", "every,"));
    for turn in 1..=turns {
        game.send(
            "Borussia.csv",
            0,
            format!("Turn,Order,Target,Place\n{turn},Recruit,Militia Infantry Regiment,Refuge\n"),
        );
        game.ok(RUN);
    }
    game
}

fn rewrite(game: &Folder, file: &str, from: &str, to: &str) {
    let text = game.text(file);
    assert_has(&text, from);
    game.write(file, text.replace(from, to));
}

#[test]
fn fifty_turns_are_confirmed_and_a_changed_result_is_named() {
    let game = after(50);
    // Saving a file again changes its bytes and no result.
    game.type_in(&results(3), "Treasury", &[]);
    assert_eq!(game.ok(VERIFY), "Turns 1 to 50: confirmed\n");
    game.type_in(&results(37), "Treasury", &[("G2", "9999")]);
    let ran = game.run(VERIFY);
    assert_eq!(ran.status, 1);
    assert_eq!(
        ran.stdout,
        "Turns 1 to 36: confirmed\nTurn 37: DOES NOT MATCH\nTurns 38 to 50: confirmed\n"
    );
    assert_has(
        &ran.stderr,
        "results.xlsx: turn 37: this file was changed: Treasury!G2 is \"9999\"",
    );
}

#[test]
fn a_change_to_any_file_of_a_turn_is_found() {
    type Change = fn(&Folder);
    let changes: [(Change, &str); 7] = [
        (
            |game| game.type_in("game-turns/0001/before.xlsx", "Nations", &[("B2", "60")]),
            "before.xlsx",
        ),
        (
            |game| {
                game.type_in(
                    "game-turns/0001/record/after.xlsx",
                    "Nations",
                    &[("B2", "60")],
                )
            },
            "Nations!B2",
        ),
        (
            |game| rewrite(game, "game-turns/0001/public/post.md", "Albion", "Castile"),
            "post.md",
        ),
        (
            |game| {
                fs::remove_file(game.path("game-turns/0001/players/Albion/report.xlsx")).unwrap()
            },
            "missing",
        ),
        (
            |game| {
                game.write(
                    "game-turns/0001/record/submissions/Borussia.csv",
                    "Order\nPass",
                )
            },
            "a player sent",
        ),
        (
            |game| rewrite(game, RECORD, "a-long-secret", "another-secret"),
            "record does not give",
        ),
        (|game| game.write(RECORD, "{"), "damaged"),
    ];
    for (change, words) in changes {
        let game = after(1);
        change(&game);
        let ran = game.run(VERIFY);
        assert_eq!(
            (ran.status, &*ran.stdout),
            (1, "Turn 1: DOES NOT MATCH\n"),
            "{words}"
        );
        assert_has(&ran.stderr, words);
    }
}

#[test]
fn a_turn_of_another_version_is_reported_as_that() {
    let game = after(1);
    rewrite(
        &game,
        RECORD,
        &format!("\"{}\"", env!("CARGO_PKG_VERSION")),
        "\"0.0.1\"",
    );
    assert_eq!(
        game.ok(VERIFY),
        "Turn 1: confirmed (played by another version, 0.0.1)\n"
    );
    // Another seed stands in for other rules.
    rewrite(&game, RECORD, "a-long-secret", "another-secret");
    assert_eq!(
        game.ok(VERIFY),
        "Turn 1: not confirmed (played by another version, 0.0.1)\n"
    );
    game.type_in(&results(1), "Treasury", &[("G2", "9999")]);
    assert_eq!(game.run(VERIFY).status, 1);
}

#[test]
fn a_turn_is_replayed_with_its_own_seed_and_wherever_it_was_written() {
    let game = after(3);
    game.type_in(
        "game.xlsx",
        "Game",
        &[("B5", "a-new-seed-that-is-long-enough")],
    );
    assert_has(&game.ok(RUN), "the Seed has changed");
    fs::remove_dir_all(game.path("game-turns/0002")).unwrap();
    assert_eq!(
        game.ok(VERIFY),
        "Turn 1: confirmed\nTurn 2: not in the archive\nTurns 3 to 4: confirmed\n"
    );
    game.ok(&["run", "game.xlsx", "--out", "trial"]);
    for path in ["trial", "trial/game.xlsx"] {
        assert_eq!(game.ok(&["verify", path]), "Turn 5: confirmed\n");
    }
    let csv = crate::folder::project("tests/workbooks/csv-folder");
    game.ok(&["run", csv.to_str().unwrap(), "--out", "from-csv"]);
    assert_has(
        &game.ok(&["verify", "from-csv", "--json"]),
        "\"verdict\": \"confirmed\"",
    );
    assert_eq!(with_orders("").run(VERIFY).status, 1);
}
