//! How the program behaves at a terminal, in a pipe and with a workbook dropped on it.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::folder::{Folder, project};
use crate::inspect::GAME;

/// The commands that `--help` lists.
fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.ok(&["--help"]);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .map(String::from)
        .collect()
}

/// Drops the game on the program and types an answer. Gives the exit status and what was printed.
fn drop_game(folder: &Folder, answer: &str) -> (i32, String) {
    let mut command = folder.command(&["game.xlsx"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A program that asks nothing may have gone already.
    let _ = child.stdin.take().unwrap().write_all(answer.as_bytes());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[test]
fn a_dropped_workbook_is_run_only_after_a_yes() {
    let folder = Folder::with_game(GAME);
    let before = folder.files();
    for answer in ["", "\n", "no\n", "yesterday\n", "n\nyes\n"] {
        let (status, text) = drop_game(&folder, answer);
        assert!(
            status == 0 && text.contains("Orders!D3") && text.contains("Run this turn now?"),
            "{text}"
        );
        assert_eq!(folder.files(), before, "{answer:?}");
    }
    assert_eq!(drop_game(&folder, " Yes\r\n").0, 0);
    assert!(folder.path("game-turns/0001/results.xlsx").is_file());
}

#[test]
fn a_dropped_workbook_with_a_mistake_is_not_offered() {
    let (status, text) = drop_game(
        &Folder::with_game(&GAME.replace("Gaul,777", "Gaul,lots")),
        "yes\n",
    );
    assert!(
        status == 1 && !text.contains("Run this turn now?"),
        "{text}"
    );
}

#[test]
fn a_wrong_call_is_status_2_in_json_too() {
    let folder = Folder::with_game(GAME);
    for call in [
        &[][..],
        &["chek"],
        &["check"],
        &["odds", "game.xlsx", "--runs", "0"],
        &["completions", "dos"],
    ] {
        assert_eq!(folder.run(call).status, 2, "{call:?}");
        let ran = folder.run(&[call, &["--json"]].concat());
        let document: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(
            (ran.status, document["status"].as_str()),
            (2, Some("wrong_call")),
            "{call:?}"
        );
    }
}

#[test]
fn quiet_says_nothing_when_all_is_well() {
    let folder = Folder::with_game(GAME);
    for call in [
        &["check", "game.xlsx"][..],
        &["odds", "game.xlsx", "--runs", "9"],
        &["run", "game.xlsx"],
    ] {
        let ran = folder.run(&[call, &["--quiet"]].concat());
        assert_eq!(
            (ran.status, ran.stdout + &ran.stderr),
            (0, String::new()),
            "{call:?}"
        );
    }
}

#[test]
fn colour_is_not_piped_and_no_color_has_the_last_word() {
    let folder = Folder::with_game(GAME);
    for call in [
        &["check", "game.xlsx"][..],
        &["check", "none.xlsx"],
        &["--help"],
    ] {
        let has_colour = |variables: &[&str]| {
            let mut command = folder.command(call);
            command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
            let output = command
                .envs(variables.iter().map(|name| (name, "1")))
                .output()
                .unwrap();
            [output.stdout, output.stderr].concat().contains(&0x1b)
        };
        let found = [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"],
        ]
        .map(has_colour);
        assert_eq!(found, [false, true, false], "{call:?}");
    }
}

#[test]
fn completions_know_every_command() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = folder.ok(&["completions", shell]);
        assert!(
            commands(&folder)
                .iter()
                .all(|command| script.contains(command))
                && script.contains("runs"),
            "{shell}"
        );
    }
}

/// Every `--flag` in a text.
fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    words
        .filter(|word| {
            word.strip_prefix("--")
                .is_some_and(|name| name.starts_with(char::is_alphabetic))
        })
        .collect()
}

#[test]
fn the_manual_has_every_command_and_flag_and_no_other() {
    let folder = Folder::new();
    let manual = std::fs::read_to_string(project("docs/commands.md")).unwrap();
    let section = |title: &str| {
        let found = manual
            .split("\n## ")
            .find(|section| section.lines().next() == Some(title));
        found.unwrap_or_else(|| panic!("docs/commands.md has no \"## {title}\""))
    };
    let own_flags = |help: &str| {
        let listed = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'));
        listed
            .filter_map(|line| {
                flags(line.trim_start().split("  ").next()?)
                    .pop_first()
                    .map(String::from)
            })
            .collect()
    };
    let shared: BTreeSet<String> = own_flags(&folder.ok(&["--help"]));
    assert!(
        shared.contains("--json")
            && shared
                .iter()
                .all(|flag| section("Every command").contains(flag))
    );
    let commands = commands(&folder);
    assert!(
        commands.iter().any(|command| command == "run"),
        "{commands:?}"
    );
    for command in commands {
        let help = folder.ok(&[&command, "--help"]);
        assert!(
            help.contains("Example"),
            "the help of {command} has no example"
        );
        let usage = section(&command).split("```").nth(1).unwrap();
        let documented: BTreeSet<String> = flags(usage).into_iter().map(String::from).collect();
        assert_eq!(documented, &own_flags(&help) - &shared, "{command}");
    }
}
