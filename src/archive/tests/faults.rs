//! Each change, failed at each of its steps.

use super::*;

/// Calls `check` with each kind of trouble at each step, until there are no more steps.
fn at_every_step(check: impl Fn(Trouble, &Fault)) {
    for trouble in [Trouble::Glitch, Trouble::FullDisk, Trouble::Killed] {
        for step in 0.. {
            let fault = Fault {
                plan: Some((trouble, step)),
                ..Fault::default()
            };
            check(trouble, &fault);
            if fault.steps.load(Ordering::Relaxed) <= step {
                assert!(step > 3, "the steps must be counted");
                break;
            }
        }
    }
}

fn faulty_lock(game: &Scratch, fault: &Fault) -> Lock {
    let mut lock = game.archive.lock().unwrap();
    lock.disk = fault.disk();
    lock
}

fn faulty_run(game: &Scratch, fault: &Fault) -> Result<Problems> {
    let lock = faulty_lock(game, fault);
    game.play(|turn| lock.commit(turn))
}

/// The files once the next run has taken the lock, without the folder of a run that was cut short.
fn recovered(game: &Scratch) -> Files {
    game.archive.lock().unwrap();
    let mut files = game.files();
    files.retain(|path, _| {
        !path.contains("set-aside/0001-") || game.read("war.xlsx").starts_with('2')
    });
    files
}

fn check_commit(start: fn() -> Scratch) {
    let undisturbed = start();
    let old = undisturbed.files();
    undisturbed.run().unwrap();
    let new = undisturbed.files();
    at_every_step(|trouble, fault| {
        let game = start();
        if faulty_run(&game, fault).is_ok() {
            let files = game.files();
            assert!(
                new.iter().all(|(path, text)| files.get(path) == Some(text)),
                "{fault:?}"
            );
            assert_eq!(recovered(&game), new, "{fault:?}");
            return;
        }
        assert_eq!(game.read("war.xlsx"), old["war.xlsx"], "{fault:?}");
        if trouble != Trouble::Killed {
            assert_eq!(game.files(), old, "{fault:?}");
        }
        assert_eq!(recovered(&game), old, "{fault:?}");
        game.run().unwrap();
        let in_play = |files: Files| {
            Vec::from_iter(
                files
                    .into_iter()
                    .filter(|file| !file.0.contains("set-aside")),
            )
        };
        assert_eq!(in_play(game.files()), in_play(new.clone()), "{fault:?}");
    });
}

#[test]
fn a_commit_is_all_or_nothing() {
    check_commit(Scratch::new);
}

#[test]
fn a_commit_over_older_folders_is_all_or_nothing() {
    check_commit(|| {
        let game = Scratch::after(2);
        game.write("war.xlsx", "1 set back by hand");
        game
    });
}

#[test]
fn orders_run_once_though_the_gm_edits_the_game_after_a_crash() {
    at_every_step(|_, fault| {
        let game = Scratch::new();
        let committed = faulty_run(&game, fault).is_ok();
        game.write("war.xlsx", &(game.read("war.xlsx") + " edited"));
        assert_eq!(
            game.turns(),
            if committed { vec![1] } else { vec![] },
            "{fault:?}"
        );
        game.run().unwrap();
        let expected = if committed {
            "3 attack defend edited"
        } else {
            "2 edited attack defend"
        };
        assert_eq!(game.read("war.xlsx"), expected, "{fault:?}");
    });
}

#[test]
fn an_undo_is_all_or_nothing() {
    let start = || {
        let game = Scratch::after(1);
        game.write("war.xlsx", "2 edited");
        game
    };
    let undisturbed = start();
    let old = undisturbed.files();
    undisturbed
        .archive
        .lock()
        .unwrap()
        .undo(Some(b"1 seeded"))
        .unwrap();
    let new = undisturbed.files();
    at_every_step(|trouble, fault| {
        let game = start();
        let undone = faulty_lock(&game, fault).undo(Some(b"1 seeded")).is_ok();
        let (expected, turns) = if undone {
            (&new, vec![])
        } else {
            (&old, vec![1])
        };
        assert_eq!(game.read("war.xlsx"), expected["war.xlsx"], "{fault:?}");
        assert_eq!(game.turns(), turns, "{fault:?}");
        // An undo that could not move the turn's folder has changed nothing.
        assert!(
            !(undone && game.path("war-turns/0001").exists()),
            "{fault:?}"
        );
        if !undone && trouble != Trouble::Killed {
            assert_eq!(game.files(), old, "{fault:?}");
        }
        assert_eq!(&recovered(&game), expected, "{fault:?}");
    });
}

#[test]
fn recovery_can_itself_be_cut_short() {
    let killed_at = |step| Fault {
        plan: Some((Trouble::Killed, step)),
        ..Fault::default()
    };
    let last_step_before_commit =
        (0..).find(|&step| faulty_run(&Scratch::new(), &killed_at(step + 1)).is_ok());
    let old = Scratch::new().files();
    at_every_step(|_, fault| {
        let game = Scratch::new();
        faulty_run(&game, &killed_at(last_step_before_commit.unwrap())).unwrap_err();
        assert!(game.path("war-turns/0001/results.xlsx").exists());
        drop(game.archive.lock_with(fault.disk()));
        assert_eq!(recovered(&game), old, "{fault:?}");
    });
}

#[test]
fn a_run_to_a_folder_carries_on_after_a_failure() {
    let write_out = |game: &Scratch, disk: &Disk| {
        game.play(|turn| game.archive.write_out_with(disk, &game.path("out"), turn))
    };
    let undisturbed = Scratch::new();
    undisturbed.write("war.xlsx", "3");
    write_out(&undisturbed, &Disk::default()).unwrap();
    at_every_step(|_, fault| {
        let game = Scratch::new();
        write_out(&game, &Disk::default()).unwrap();
        game.write("war.xlsx", "2");
        drop(write_out(&game, &fault.disk()));
        game.write("war.xlsx", "3");
        write_out(&game, &Disk::default()).unwrap();
        assert_eq!(game.files(), undisturbed.files(), "{fault:?}");
    });
}
