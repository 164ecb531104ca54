//! Running unattended: when a turn runs, what it leaves, and what cannot harm it.

use std::collections::BTreeMap;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::folder::Folder;
use crate::small_game::{ATTACKS, GAME, RUN, assert_has, results, with_orders};

const WHEN_DUE: &[&str] = &["run", "game.xlsx", "--when-due"];
const TURN_1: &[&str] = &["run", "game.xlsx", "--turn", "1"];

type Files = BTreeMap<String, Vec<u8>>;

/// Turn 1, with a submission waiting.
fn start() -> Files {
    let game = with_orders(ATTACKS);
    game.send(
        "Borussia.csv",
        0,
        "Turn,Order,Target,Count\n1,Pay,Albion,5\n",
    );
    game.files()
}

fn copy(files: &Files) -> Folder {
    let game = Folder::new();
    files
        .iter()
        .for_each(|(path, bytes)| game.write(path, bytes));
    game
}

fn spawn(game: &Folder, args: &[&str]) -> Child {
    game.command(args)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn due(due: &str, days: &str, orders: &str) -> Folder {
    let game = with_orders(orders);
    game.type_in("game.xlsx", "Game", &[("B7", due), ("B8", days)]);
    game
}

#[test]
fn a_run_killed_at_any_instant_leaves_the_old_turn_or_the_whole_new_one() {
    let old = start();
    let began = Instant::now();
    let undisturbed = copy(&old);
    undisturbed.ok(RUN);
    let mut delay = began.elapsed();
    let new = undisturbed.files();
    let mut committed = 0;
    for run in 0..200_u32 {
        let game = copy(&old);
        let mut child = spawn(&game, RUN);
        thread::sleep(delay.mul_f64(0.8 + 0.4 * f64::from(run * 37 % 100) / 100.0));
        child.kill().unwrap();
        child.wait().unwrap();
        let files = game.files();
        let is_new = files["game.xlsx"] != old["game.xlsx"];
        let whole = if is_new { &new } else { &old };
        assert!(
            whole
                .iter()
                .all(|(path, bytes)| files.get(path) == Some(bytes)),
            "run {run}"
        );
        // The instants close in on the commit, however fast the computer is.
        delay = delay.mul_f64(if is_new { 0.9 } else { 1.1 });
        committed += u32::from(is_new);

        assert_eq!(
            game.run(TURN_1).status,
            if is_new { 3 } else { 0 },
            "run {run}"
        );
        let mut files = game.files();
        files.retain(|path, _| !path.contains("/set-aside/"));
        assert!(files == new, "run {run}: {:?}", files.keys());
    }
    assert!((1..200).contains(&committed), "{committed}");
}

/// A limit on a file's size refuses a write as a full disk does, and needs no special rights.
#[cfg(unix)]
#[test]
fn a_run_that_has_no_room_leaves_the_old_turn() {
    let old = start();
    let undisturbed = copy(&old);
    let game = copy(&old);
    undisturbed.ok(RUN);
    let refusals = (0..12)
        .map(|doublings| (1 << doublings) - 1)
        .take_while(|blocks| {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" run game.xlsx");
            let mut shell = std::process::Command::new("sh");
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_turnsheet")])
                .current_dir(game.path(""));
            let status = shell.output().unwrap().status.code();
            assert!(
                status == Some(0) || status == Some(1) && game.files() == old,
                "{blocks}: {status:?}"
            );
            status == Some(1)
        });
    assert!(refusals.count() > 3 && game.files() == undisturbed.files());
}

#[test]
fn of_two_runs_started_together_one_plays_the_turn() {
    let old = start();
    let undisturbed = copy(&old);
    undisturbed.ok(RUN);
    let new = undisturbed.files();
    for _ in 0..10 {
        let game = copy(&old);
        let mut statuses = [(); 2]
            .map(|()| spawn(&game, TURN_1))
            .map(|mut run| run.wait().unwrap().code());
        statuses.sort();
        assert_eq!(statuses, [Some(0), Some(3)]);
        assert!(game.files() == new);
    }
}

#[test]
fn one_thread_and_two_give_the_same_bytes() {
    let old = start();
    let [one, two] = ["1", "2"].map(|threads| {
        let game = copy(&old);
        for _ in 0..2 {
            assert!(
                game.command(RUN)
                    .env("RAYON_NUM_THREADS", threads)
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
        }
        game.files()
    });
    assert!(one == two);
}

#[test]
fn an_open_game_is_waited_for() {
    let game = with_orders("");
    game.write("~$game.xlsx", "");
    let refused = game.run(&["run", "game.xlsx", "--wait", "0.0001"]);
    assert_eq!(refused.status, 3);
    assert_has(&refused.stderr, "~$game.xlsx");
    fs::remove_file(game.path("game-last-run.txt")).unwrap();
    let mut waiting = spawn(&game, &["run", "game.xlsx", "--wait", "0.05"]);
    while !game.path("game-last-run.txt").exists() {
        thread::sleep(Duration::from_millis(10));
    }
    fs::remove_file(game.path("~$game.xlsx")).unwrap();
    assert!(waiting.wait().unwrap().success());
    assert_eq!(game.setting("Turn"), "2");
    assert_eq!(
        game.run(&["run", "game.xlsx", "--turn", "1", "--wait", "24"])
            .status,
        3
    );
    assert_eq!(game.run(&["run", "game.xlsx", "--wait", "-1"]).status, 2);
}

#[test]
fn a_run_that_waits_plays_no_turn_after_another_run_has() {
    let game = with_orders("");
    let played = with_orders("");
    played.ok(RUN);
    game.write("~$game.xlsx", "");
    let mut waiting = spawn(&game, &["run", "game.xlsx", "--wait", "0.05"]);
    while !game.path("game-last-run.txt").exists() {
        thread::sleep(Duration::from_millis(10));
    }
    game.write("game.xlsx", played.read("game.xlsx"));
    fs::rename(played.path("game-turns"), game.path("game-turns")).unwrap();
    fs::remove_file(game.path("~$game.xlsx")).unwrap();
    assert_eq!(
        (waiting.wait().unwrap().code(), game.setting("Turn")),
        (Some(3), "2".into())
    );
    assert_has(&game.text("game-last-run.txt"), "another run played turn 1");
}

#[test]
fn a_turn_is_due_once_every_player_has_ordered() {
    for (typed, then) in [("2999-01-01 21:00", "2999-01-04 09:00"), ("", "")] {
        let game = due(
            typed,
            "2.5",
            "1,Albion,Pass\nevery,Borussia,Pass\n2,Castile,Pass\n",
        );
        let files = game.files();
        let refused = game.run(WHEN_DUE);
        assert!(refused.status == 3 && game.files() == files);
        assert_has(
            &refused.stderr,
            "no orders have come from Borussia or Castile",
        );
        assert_eq!(game.run(&[WHEN_DUE, &["--quiet"]].concat()).stderr, "");
        game.send(
            "both.csv",
            0,
            "Turn,Nation,Order\n1,Borussia,Pass\n1,Castile,Pass\n",
        );
        game.ok(WHEN_DUE);
        assert_eq!(
            game.mentions(
                "game-turns/0001/players/Albion/orders.xlsx",
                "by the GM's clock"
            ),
            !then.is_empty()
        );
        assert_has(
            &game.run(WHEN_DUE).stderr,
            if then.is_empty() { "has no Due" } else { then },
        );
        game.ok(&["verify", "game.xlsx"]);
    }
}

#[test]
fn a_due_that_has_passed_runs_one_turn_and_not_all_that_were_missed() {
    let game = due("2001-02-27", "7", "");
    assert_has(
        &game.run(WHEN_DUE).stderr,
        "Due moved on to 2001-03-06 00:00, which has passed too",
    );
    assert_eq!(
        (game.run(WHEN_DUE).status, game.setting("Turn")),
        (3, "2".into())
    );
    // The run has left a real date in the cell.
    game.ok(RUN);
    assert_has(
        &game.run(WHEN_DUE).stderr,
        "Due moved on to 2001-03-13 00:00",
    );
}

#[test]
fn one_game_that_fails_does_not_stop_the_others() {
    let games = with_orders("");
    games.write(
        "bad.xlsx",
        Folder::with_game(&GAME.replace("Albion,50", "Albion,lots")).read("game.xlsx"),
    );
    games.write("more/game.xlsx", games.read("game.xlsx"));
    let all = [
        "run",
        "bad.xlsx",
        "game.xlsx",
        "lost.xlsx",
        "more/game.xlsx",
        "./game.xlsx",
    ];

    let trial = games.run(&[&all[..], &["--out", "trial", "--json"]].concat());
    let told: serde_json::Value = serde_json::from_str(&trial.stdout).unwrap();
    let statuses: Vec<_> = told["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| &game["status"])
        .collect();
    assert_eq!(statuses, ["failed", "done", "failed", "done"]);
    assert!(
        games.path("trial/game/results.xlsx").exists()
            && games.path("trial/game (2)/game.xlsx").exists()
    );
    assert!(!games.path("game-last-run.txt").exists());

    let ran = games.run(&all);
    assert_eq!((ran.status, games.setting("Turn")), (1, "2".into()));
    assert_has(&ran.stderr, "bad.xlsx, Nations!B2");
    assert_has(&games.text("bad-last-run.txt"), "FAILED");
    assert_has(&games.text("bad-last-run.txt"), "Nations!B2");
    assert_has(&games.text("more/game-last-run.txt"), "Turn 1 was run.");
    assert!(!games.path("lost-last-run.txt").exists());
    assert_eq!(
        games
            .run(&[&all[..], &["--orders", "more"]].concat())
            .status,
        2
    );
}

#[test]
fn a_game_of_a_later_format_is_refused() {
    let game = Folder::with_game(&GAME.replace("Maps,none", "Format,3"));
    let files = game.files();
    let refused = game.run(RUN);
    assert!(refused.status == 1 && game.files() == files);
    assert_has(&refused.stderr, "Game!B6: the game is in format 3");
    assert_has(&refused.stderr, "install a newer turnsheet");
}

#[test]
fn the_results_list_what_the_gm_changed_since_the_last_run() {
    let game = with_orders("");
    let edits = |turn| {
        game.lines(
            &results(turn),
            "Edits",
            &["Sheet", "Row", "Column", "Was", "Now"],
        )
    };
    game.ok(RUN);
    game.type_in("game.xlsx", "Nations", &[("C3", "12")]);
    game.ok(RUN);
    game.type_in("game.xlsx", "Nations", &[]);
    game.ok(RUN);
    assert_eq!(
        [1, 2, 3].map(edits),
        [vec![], vec!["Nations|3|Income|10|12"], vec![]]
    );
}

#[test]
fn the_charts_need_only_the_last_turns_folder() {
    let game = with_orders("");
    for _ in 0..3 {
        game.ok(RUN);
    }
    fs::remove_dir_all(game.path("game-turns/0001")).unwrap();
    game.ok(&["run", "game.xlsx", "--out", "four"]);
    game.ok(&["run", "four/game.xlsx", "--out", "five"]);
    let standings = game.text("five/record/standings.csv");
    let turns: Vec<&str> = standings
        .lines()
        .filter_map(|line| Some(line.split_once(",Albion")?.0))
        .collect();
    assert_eq!(turns, ["1", "2", "3", "4", "5"]);
}
