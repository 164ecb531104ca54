//! `turnsheet undo`, and the turn that is run again after it.

use crate::folder::Folder;
use crate::small_game::{ATTACKS, GAME, RUN, assert_has, results, with_orders};

const UNDO: &[&str] = &["undo", "game.xlsx"];

fn rolls(game: &Folder) -> Vec<String> {
    game.lines(&results(1), "Dice", &["Roll", "Result"])
}

#[test]
fn run_undo_run_gives_the_same_battles_though_the_run_made_the_seed() {
    let game = Folder::with_game(&GAME.replace("Seed,a-long-secret-seed-for-the-tests\n", ""));
    game.send(
        "all.csv",
        0,
        format!("Turn,Nation,Order,Units,Place,Target\n{ATTACKS}"),
    );
    game.ok(RUN);
    let first = rolls(&game);
    let seed = game.setting("Seed");
    let after = game.cells("game.xlsx");
    assert!(first.len() > 10 && seed.len() > 30);
    assert_has(&game.ok(UNDO), "1 file of orders went back");
    assert_eq!(
        (game.setting("Turn"), game.setting("Seed")),
        ("1".into(), seed)
    );

    assert_has(&game.ok(RUN), "no report has changed");
    assert_eq!((rolls(&game), game.cells("game.xlsx")), (first, after));
    for report in ["public/post.md", "players/Albion/report.xlsx"] {
        assert!(
            game.mentions(&format!("game-turns/0001/{report}"), "ran it again"),
            "{report}"
        );
    }
    game.ok(&["verify", "game.xlsx"]);
}

#[test]
fn undo_keeps_the_gms_edits_and_goes_back_turn_by_turn() {
    let game = with_orders(ATTACKS);
    let first = game.read("game.xlsx");
    game.ok(RUN);
    game.ok(RUN);
    game.type_in("game.xlsx", "Nations", &[("B2", "999")]);
    let edited = game.read("game.xlsx");
    assert_has(&game.ok(UNDO), "with the changes that you have made since");
    assert!(game.read("game-turns/undone/0002-1/replaced.xlsx") == edited);
    assert_has(
        &game.ok(&[UNDO, &["--json"]].concat()),
        "\"was_edited\": false",
    );
    assert!(game.read("game.xlsx") == first);
    let refused = game.run(UNDO);
    assert_eq!(refused.status, 1);
    assert_has(&refused.stderr, "there is no turn to undo");
}

#[test]
fn correcting_one_order_changes_no_other_battles_dice() {
    let game = with_orders(ATTACKS);
    let at =
        |place: &str| Vec::from_iter(rolls(&game).into_iter().filter(|roll| roll.contains(place)));
    game.ok(RUN);
    let town = at("Town");
    let port = at("Port");
    game.ok(UNDO);
    game.type_in("game.xlsx", "Orders", &[("D2", "A2")]);
    game.ok(RUN);
    assert!(at("Town") != town && !port.is_empty());
    assert_eq!(at("Port"), port);
}

#[test]
fn the_gm_is_told_whose_reports_changed() {
    let game = with_orders("1,Albion,Pay,,,Castile,5\n");
    game.ok(RUN);
    game.ok(UNDO);
    game.type_in("game.xlsx", "Orders", &[("G2", "6")]);
    game.ok(RUN);
    assert_has(
        &game.attention(1),
        "the reports for Albion and Castile have changed",
    );
}

#[test]
fn the_same_command_runs_the_same_orders_again() {
    for orders in ["in", "in/all.csv"] {
        let game = with_orders("");
        let run = [RUN, &["--orders", orders]].concat();
        game.write(
            "in/all.csv",
            format!("Turn,Nation,Order,Units,Place,Target\n{ATTACKS}"),
        );
        game.ok(&run);
        let first = rolls(&game);
        game.ok(UNDO);
        game.ok(&run);
        assert!(first.len() > 10 && rolls(&game) == first, "{orders}");
    }
}

#[test]
fn an_older_copy_of_the_game_is_not_taken_forward() {
    let game = with_orders("");
    let first = game.read("game.xlsx");
    game.ok(RUN);
    game.ok(RUN);
    game.write("game.xlsx", first);
    game.type_in("game.xlsx", "Nations", &[("B2", "999")]);
    let edited = game.read("game.xlsx");
    assert_has(
        &game.run(UNDO).stderr,
        "the game is at turn 1, but the last turn that is kept is 2",
    );
    assert!(game.read("game.xlsx") == edited);
}
