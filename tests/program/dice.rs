//! `turnsheet dice`, as a player uses it.

use crate::folder::Folder;
use crate::small_game::{ATTACKS, RUN, assert_has, with_orders};

const CHECK: &[&str] = &["dice", "2.xlsx", "--previous", "1.xlsx"];

/// A folder with nothing but Albion's reports of two turns, between which the GM does something.
fn reports(between: impl Fn(&Folder)) -> Folder {
    let game = with_orders(&ATTACKS.replace("1,", "2,"));
    let player = Folder::new();
    game.ok(RUN);
    between(&game);
    game.ok(RUN);
    for turn in [1, 2] {
        player.write(
            &format!("{turn}.xlsx"),
            game.read(&format!("game-turns/000{turn}/players/Albion/report.xlsx")),
        );
    }
    player
}

#[test]
fn honest_dice_are_confirmed_from_the_reports_alone() {
    let player = reports(|_| {});
    let rolls = player.table("2.xlsx", "Dice").rows.len();
    assert_has(
        &player.ok(CHECK),
        &format!("{rolls} rolls confirmed by the key\n  The key is the one"),
    );
    let hash = player
        .table("1.xlsx", "About")
        .texts("Item=Hash of next dice key", "Value")
        .concat();
    assert_has(
        &player.ok(&["dice", "2.xlsx", "--hash", &hash, "--json"]),
        "\"key_as_promised\": true",
    );
    assert_has(
        &player
            .run(&["dice", "2.xlsx", "--previous", "2.xlsx"])
            .stderr,
        "this is a report of turn 2",
    );
}

#[test]
fn a_changed_moved_or_dropped_roll_is_found() {
    let dropped = ["A3", "B3", "C3", "E3", "F3", "G3"].map(|cell| (cell, ""));
    let changes: [(&[_], _); 3] = [
        (&[("C2", "1000")], "is 1000, and the key gives"),
        (&[("G3", "0")], "same position"),
        (&dropped, "leaves out 1 roll"),
    ];
    for (typed, words) in changes {
        let player = reports(|_| {});
        player.type_in("2.xlsx", "Dice", typed);
        let ran = player.run(CHECK);
        assert_eq!(ran.status, 1);
        assert_has(&ran.stderr, words);
    }
}

#[test]
fn a_changed_seed_breaks_the_promise() {
    let player = reports(|game| {
        game.type_in(
            "game.xlsx",
            "Game",
            &[("B5", "a-seed-that-suits-the-gm-better")],
        )
    });
    let ran = player.run(CHECK);
    assert_eq!(ran.status, 1);
    assert_has(&ran.stdout, "The key is NOT the one that was promised");
}

#[test]
fn dice_that_the_gm_set_are_counted_apart() {
    let player =
        reports(|game| game.type_in("game.xlsx", "Game", &[("A7", "Dice"), ("B7", "highest")]));
    let told = player.ok(CHECK);
    assert!(
        told.contains("rolls set by the GM") && !told.contains("confirmed"),
        "{told}"
    );
}
