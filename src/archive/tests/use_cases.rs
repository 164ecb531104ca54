//! What a GM does, on a sound disk.

use std::time::{Duration, SystemTime};

use super::*;

fn not_now<T: std::fmt::Debug>(result: Result<T>) -> String {
    match result {
        Err(Error::NotNow(problem)) => problem.message,
        other => panic!("expected to be told to wait, not {other:?}"),
    }
}

fn failure<T: std::fmt::Debug>(result: Result<T>) -> String {
    match result {
        Err(Error::Failed(problem)) => problem.message,
        other => panic!("expected a failure, not {other:?}"),
    }
}

#[test]
fn a_turn_leaves_its_folder_and_clears_its_submissions() {
    let game = Scratch::after(1);
    game.archive.write_last_run("Turn 1 is done.").unwrap();
    let expected = [
        ("war-last-run.txt", "Turn 1 is done."),
        ("war-turns/0001/before.xlsx", "1"),
        ("war-turns/0001/players/France/post.md", "2 attack defend"),
        ("war-turns/0001/record/after.xlsx", "2 attack defend"),
        ("war-turns/0001/record/submissions/France.csv", "attack"),
        ("war-turns/0001/record/submissions/Prussia.csv", "defend"),
        ("war-turns/0001/results.xlsx", "2 attack defend"),
        ("war.xlsx", "2 attack defend"),
    ];
    assert_eq!(
        game.files(),
        expected
            .map(|(path, text)| (path.into(), text.into()))
            .into()
    );
    let turn = game.archive.turns().unwrap().remove(0);
    assert_eq!(turn.folder, game.archive.turn_folder(1));
    assert_eq!(
        fs::read(turn.after()).unwrap(),
        turn.read("results.xlsx").unwrap()
    );
    assert_eq!(
        turn.read("record/submissions/Prussia.csv").unwrap(),
        b"defend"
    );
}

#[test]
fn a_game_in_use_must_wait() {
    let game = Scratch::new();
    let held = game.archive.lock().unwrap();
    assert!(not_now(game.archive.lock()).contains("war.lock"));
    drop(held);
    for name in ["~$war.xlsx", ".~lock.war.xlsx#"] {
        let lock = game.archive.lock().unwrap();
        game.write(name, "");
        assert!(not_now(game.play(|turn| lock.commit(turn))).contains(name));
        assert!(not_now(game.archive.lock()).contains(name));
        fs::remove_file(game.path(name)).unwrap();
    }
    assert_eq!(game.files(), Scratch::new().files());
}

#[test]
fn what_is_saved_during_a_run_is_kept() {
    let game = Scratch::new();
    let run_while_saving = |file, text| {
        let lock = game.archive.lock().unwrap();
        game.play(|turn| {
            game.write(file, text);
            lock.commit(turn)
        })
    };
    assert!(not_now(run_while_saving("war.xlsx", "1 edited")).contains("changed"));
    assert_eq!(
        (game.read("war.xlsx"), game.files().len()),
        ("1 edited".into(), 3)
    );
    run_while_saving("war-orders/France.csv", "retreat").unwrap();
    assert_eq!(game.read("war-orders/France.csv"), "retreat");
    assert!(!game.path("war-orders/Prussia.csv").exists());
}

#[test]
fn undo_loses_nothing() {
    let game = Scratch::new();
    let sent = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
    let prussia = game.path("war-orders/Prussia.csv");
    fs::File::options()
        .write(true)
        .open(&prussia)
        .unwrap()
        .set_modified(sent)
        .unwrap();
    game.run().unwrap();
    game.write("war.xlsx", "2 edited");
    game.write("war-orders/France.csv", "next turn's");
    assert!(game.archive.undone(1).unwrap().is_none());

    let undone = game.archive.lock().unwrap().undo(None).unwrap();
    assert_eq!((undone.turn, undone.unfinished), (1, None));
    assert_eq!(game.read("war.xlsx"), "1");
    assert_eq!(fs::read(undone.replaced).unwrap(), b"2 edited");
    assert_eq!(game.read("war-orders/France.csv"), "next turn's");
    assert_eq!(game.read("war-orders/France (2).csv"), "attack");
    assert_eq!(fs::metadata(prussia).unwrap().modified().unwrap(), sent);
    assert_eq!(
        failure(game.archive.lock().unwrap().undo(None)),
        "there is no turn to undo"
    );

    game.run().unwrap();
    game.archive.lock().unwrap().undo(None).unwrap();
    assert_eq!(
        game.archive.undone(1).unwrap().unwrap().folder,
        game.path("war-turns/undone/0001-2")
    );
    assert_eq!(
        game.read("war-turns/undone/0001-1/results.xlsx"),
        "2 attack defend"
    );
}

#[test]
fn setting_the_turn_back_by_hand_sets_later_folders_aside() {
    let game = Scratch::after(3);
    game.write("war.xlsx", "2 by hand");
    assert_eq!(game.archive.lock().unwrap().warnings, []);
    assert_eq!(game.turns(), [1, 2, 3]);
    assert!(game.run().unwrap()[0].message.contains("0002 to 0003"));
    assert_eq!(game.turns(), [1, 2]);
    assert_eq!(
        game.read("war-turns/set-aside/0003-1/results.xlsx"),
        "4 attack defend"
    );
}

#[test]
fn copying_an_old_workbook_over_the_game_brings_its_submissions_back() {
    let game = Scratch::after(2);
    fs::copy(
        game.path("war-turns/0001/before.xlsx"),
        game.path("war.xlsx"),
    )
    .unwrap();
    assert!(
        game.archive.lock().unwrap().warnings[0]
            .message
            .contains("before turn 1")
    );
    game.run().unwrap();
    assert_eq!(
        (game.read("war.xlsx"), game.turns()),
        ("2 attack defend".into(), vec![1])
    );
}

#[test]
fn a_workbook_with_macros_keeps_its_extension() {
    let mut game = Scratch::new();
    game.write("war.XLSM", "1");
    game.archive = Archive::of(&game.path("war.XLSM"));
    let written = game
        .play(|turn| game.archive.write_out(&game.path("out"), turn))
        .unwrap();
    assert_eq!(written, game.path("out/game.xlsm"));
    game.run().unwrap();
    assert_eq!(
        game.archive.turns().unwrap()[0].before(),
        game.path("war-turns/0001/before.xlsm")
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut game = Scratch::new();
    let real = game.path("shared/real.xlsx");
    game.write("shared/real.xlsx", "1");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::remove_file(game.path("war.xlsx")).unwrap();
    symlink("shared/real.xlsx", game.path("war.xlsx")).unwrap();
    game.archive = Archive::of(&game.path("war.xlsx"));
    let held = Archive::of(&real).lock().unwrap();
    not_now(game.run());
    drop(held);
    game.run().unwrap();
    assert!(game.path("war.xlsx").is_symlink());
    assert_eq!(game.read("shared/real.xlsx"), "2 attack defend");
    assert_eq!(
        fs::metadata(real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn no_file_is_written_outside_the_turns_folder() {
    let game = Scratch::new();
    let files = [("players/../../../x".into(), vec![])];
    let lock = game.archive.lock().unwrap();
    assert!(
        failure(game.play(|turn| lock.commit(&NewTurn {
            files: &files,
            ..*turn
        })))
        .contains("outside")
    );
    assert_eq!(game.files(), Scratch::new().files());
}

#[test]
fn a_run_to_a_folder_replaces_only_its_own_files() {
    let mut game = Scratch::new();
    let out = game.path("out");
    game.write("out/notes.txt", "the GM's");
    game.play(|turn| game.archive.write_out(&out, turn))
        .unwrap();
    game.play(|turn| {
        game.archive.write_out(
            &out,
            &NewTurn {
                files: &[],
                submissions: &[],
                ..*turn
            },
        )
    })
    .unwrap();
    let written = [
        "before.xlsx",
        "game.xlsx",
        "notes.txt",
        "record/after.xlsx",
        "record/files.json",
    ];
    let (inside, outside): (Files, Files) = game
        .files()
        .into_iter()
        .partition(|file| file.0.starts_with("out/"));
    assert_eq!(
        Vec::from_iter(inside.keys().map(|path| &path[4..])),
        written
    );
    assert_eq!(outside, Scratch::new().files());

    game.write("out/game.xlsx", "5 played on");
    assert!(failure(game.play(|turn| game.archive.write_out(&out, turn))).contains("overwritten"));
    game.archive = Archive::of(&game.path("out/game.xlsx"));
    assert!(failure(game.play(|turn| game.archive.write_out(&out, turn))).contains("being read"));
    assert_eq!(game.read("out/game.xlsx"), "5 played on");
}
