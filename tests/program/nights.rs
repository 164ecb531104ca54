//! What a run must get right when nobody is watching.

use crate::folder::Folder;
use crate::small_game::{GAME, RUN, assert_has, with_orders};

const A_HUNDRED_A_TURN: &str = "fn turn_end(me) { me[\"Treasury\"] += 100; }";

#[test]
fn a_run_warns_of_what_check_does() {
    let orders = "every,Castile,Pay,,,Albion,1\n1,Albion,Pay,,,Borussia,2\n1,Albion,Pay,,,Borussia,2\n\
                  1,Borussia,Pay,,,Albion,3,done\n";
    let game = with_orders(orders);
    game.type_in("game.xlsx", "Nations", &[("E4", "gone")]);
    game.type_in("game.xlsx", "Game", &[("A9", "Dice"), ("B9", "lowest")]);
    let checked = game.ok(&["check", "game.xlsx"]);
    let ran = game.ok(RUN);
    for words in [
        "has left the game",
        "the same as row 3",
        "has one already",
        "every die is set",
    ] {
        assert_has(&checked, words);
        assert_has(&ran, words);
        assert_has(&game.attention(1), words);
    }
    game.ok(&["verify", "game.xlsx"]);
}

#[test]
fn like_warnings_are_printed_as_one_and_kept_apart_for_programs() {
    let game = with_orders(&"0,Albion,Pass\n".repeat(20));
    let document = game.ok(&["check", "game.xlsx", "--json"]);
    assert_eq!(document.matches("came too late").count(), 20);
    for command in ["check", "run"] {
        let told = game.ok(&[command, "game.xlsx"]);
        assert_eq!(told.matches("came too late").count(), 1, "{told}");
        assert_has(&told, "Orders!A3:A21");
    }
    assert_eq!(game.attention(1).matches("came too late").count(), 20);
}

#[test]
fn no_turn_waits_for_a_nation_that_has_nothing() {
    for (row, status) in [("Cambria,0,0", 0), ("Cambria,1,0", 3), ("Cambria,0,1", 3)] {
        let orders = "1,Albion,Pass\n1,Borussia,Pass\n1,Castile,Pass\n";
        let game = Folder::with_game(&(GAME.replace("Rebels,5,0,2.5,npc,", row) + orders));
        let ran = game.run(&["run", "game.xlsx", "--when-due"]);
        assert_eq!(ran.status, status, "{row}");
        assert_has(&ran.stderr, "Cambria");
    }
}

#[test]
fn a_run_to_a_folder_takes_the_scripts_along() {
    for (setting, folder) in [
        ("", "scripts"),
        ("./my/own", "my/own"),
        ("my/../far", "far"),
    ] {
        let game = Folder::with_game(GAME);
        game.type_in("game.xlsx", "Game", &[("A9", "Scripts"), ("B9", setting)]);
        game.type_in(
            "game.xlsx",
            "Nations",
            &[("G1", "Abilities"), ("G5", "Warrior King")],
        );
        game.write("my/notes.txt", "");
        game.write(&format!("{folder}/warrior_king.rhai"), A_HUNDRED_A_TURN);
        for _ in 0..2 {
            game.ok(&["run", "game.xlsx", "--out", "one"]);
        }
        game.ok(&["verify", "one"]);
        game.ok(&["run", "one/game.xlsx"]);
        let treasuries = game.lines("one/game.xlsx", "Nations", &["Treasury"]);
        assert_eq!(treasuries[3], "205", "{setting}");
    }
}

#[cfg(unix)]
#[test]
fn a_private_game_has_private_files() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;
    let game = with_orders("");
    game.write("game-last-run.txt", "an older note");
    set_permissions(game.path("game.xlsx"), Permissions::from_mode(0o600)).unwrap();
    game.ok(&["run", "game.xlsx", "--out", "trial"]);
    game.ok(&["forms", "game.xlsx", "--out", "forms"]);
    game.ok(RUN);
    game.ok(&["undo", "game.xlsx"]);
    game.ok(RUN);
    let files = game.files().into_keys().filter(|name| name != "game.lock");
    for name in files.chain(["game-turns".into(), "trial".into()]) {
        let mode = game.path(&name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_finds_the_games_orders_turns_and_scripts() {
    let game = with_orders("");
    game.type_in(
        "game.xlsx",
        "Nations",
        &[("G1", "Abilities"), ("G5", "Rich")],
    );
    game.write("scripts/rich.rhai", A_HUNDRED_A_TURN);
    game.ok(RUN);
    game.write("desk/now-orders/Castile.csv", "Order\nPass");
    std::os::unix::fs::symlink("../game.xlsx", game.path("desk/now.xlsx")).unwrap();
    game.send("Albion.csv", 0, "Turn,Order\n2,Pass");
    game.ok(&["run", "desk/now.xlsx"]);
    assert_eq!(game.lines("game.xlsx", "Orders", &["Nation"]), ["Albion"]);
    assert_has(&game.attention(2), "now-orders");
    assert_has(&game.ok(&["verify", "desk/now.xlsx"]), "Turns 1 to 2");
    game.ok(&["undo", "desk/now.xlsx"]);
    assert!(game.path("game-orders/Albion.csv").exists() && !game.path("desk/now-turns").exists());
}

#[cfg(unix)]
#[test]
fn turns_that_lie_only_beside_a_link_go_on_there() {
    let game = with_orders("");
    game.ok(RUN);
    std::fs::rename(game.path("game-turns"), game.path("now-turns")).unwrap();
    std::os::unix::fs::symlink("game.xlsx", game.path("now.xlsx")).unwrap();
    game.ok(&["run", "now.xlsx"]);
    assert!(game.path("now-turns/0002").exists() && !game.path("game-turns").exists());
}

#[test]
fn adopting_into_another_folder_takes_the_scripts_along_and_replaces_none() {
    let game = Folder::with_game(GAME);
    game.write("scripts/rich.rhai", A_HUNDRED_A_TURN);
    game.write("scripts/poor.rhai", A_HUNDRED_A_TURN);
    game.write("new/scripts/poor.rhai", "// Another game's.");
    let ran = game.run(&[
        "adopt",
        "game.xlsx",
        "--rules",
        "regiments",
        "--out",
        "new/game.xlsx",
    ]);
    assert_eq!(game.text("new/scripts/rich.rhai"), A_HUNDRED_A_TURN);
    assert_eq!(game.text("new/scripts/poor.rhai"), "// Another game's.");
    assert_has(
        &(ran.stdout + &ran.stderr),
        "poor.rhai: this script was not copied",
    );
}
