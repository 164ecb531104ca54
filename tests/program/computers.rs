//! What differs from one computer to another: names, paths, and files that other programs hold open.

use crate::folder::Folder;
use crate::small_game::with_orders;

/// Plays, verifies and undoes a turn of a game that is kept at this path, without its extension.
fn play_at(stem: &str) {
    let folder = Folder::new();
    let game = format!("{stem}.xlsx");
    let orders = format!("{stem}-orders/Albion - приказы 命令.csv");
    folder.write(&game, &with_orders("").files()["game.xlsx"]);
    folder.write(&orders, "Turn,Order,Target,Count\n1,Pay,Borussia,2\n");
    folder.ok(&["run", &game]);
    let results = format!("{stem}-turns/0001/results.xlsx");
    let statuses = folder.table(&results, "Orders").texts("", "Status");
    assert_eq!(statuses, ["done"]);
    assert!(!folder.path(&orders).exists());
    folder.ok(&["verify", &game]);
    folder.ok(&["undo", &game]);
    assert!(folder.path(&orders).exists());
}

#[test]
fn a_path_may_have_spaces_and_any_script() {
    play_at("My Games (old) & new/Война 戦争 حرب/l'été 1701.v2");
}

#[test]
fn a_path_may_be_longer_than_windows_260_characters() {
    play_at(&format!("{}game", "a folder with a long name/".repeat(12)));
}

#[cfg(windows)]
mod held_open {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;
    use crate::small_game::{RUN, assert_has};

    /// What others may still do with an open file. Excel lets them read it.
    const NOTHING: u32 = 0;
    const READ: u32 = 1;
    const READ_AND_WRITE: u32 = 3;

    fn hold(folder: &Folder, file: &str, others_may: u32) -> File {
        let mut options = File::options();
        options.read(true).write(true).share_mode(others_may);
        options.open(folder.path(file)).unwrap()
    }

    #[test]
    fn a_game_that_is_held_open_is_put_off() {
        for others_may in [NOTHING, READ, READ_AND_WRITE] {
            let game = with_orders("");
            let before = game.files();
            let held = hold(&game, "game.xlsx", others_may);
            let ran = game.run(RUN);
            drop(held);
            assert_eq!(ran.status, 3, "{ran:?}");
            assert_has(&ran.stderr, "another program has this file open");
            assert_eq!(game.files(), before);
            game.ok(RUN);
        }
    }

    /// Windows refuses to move the turn's folder, and Wine moves it.
    #[test]
    fn an_undo_with_the_results_open_does_all_or_nothing() {
        let game = with_orders("");
        game.send("Albion.csv", 0, "Turn,Order\n1,Pass");
        game.ok(RUN);
        let before = game.files();
        let held = hold(&game, "game-turns/0001/results.xlsx", READ);
        let ran = game.run(&["undo", "game.xlsx"]);
        drop(held);
        if ran.status != 0 {
            assert_eq!(ran.status, 3, "{ran:?}");
            assert_has(&ran.stderr, "results.xlsx");
            assert_eq!(game.files(), before);
            game.ok(&["undo", "game.xlsx"]);
        }
        assert!(game.path("game-orders/Albion.csv").exists());
        assert!(!game.path("game-turns/0001").exists());
    }
}
