//! A workbook that is dropped on the program: it is checked, and run only if the GM says so.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::CommandFactory;

use super::output::Exit;
use super::{Cli, run_command};

/// The game's path, if that is all that the program was given.
pub fn game(args: &[OsString]) -> Option<&OsStr> {
    let [_, only] = args else { return None };
    let path = Path::new(only);
    let is_command = only == "help" || Cli::command().find_subcommand(only).is_some();
    let is_option = only.as_encoded_bytes().starts_with(b"-");
    (!is_command && !is_option && (path.exists() || path.extension().is_some())).then_some(only)
}

pub fn run(game: &OsStr) -> Exit {
    let call = |command: &str| run_command(&["turnsheet".into(), command.into(), game.to_owned()]);
    let exit = match call("check") {
        Exit::Done if wants_offers(game) => call("offer"),
        Exit::Done if is_yes(&ask("Run this turn now? Type yes or no, then press Enter:")) => {
            run_when_free(call)
        }
        Exit::Done => {
            say("The turn was not run, and nothing was changed.");
            Exit::Done
        }
        exit => {
            say(
                "\nThe turn was not run. Mend what is listed above, save the workbook, and try again.",
            );
            exit
        }
    };
    // A window that was opened for the program closes with it.
    if is_watched() {
        ask("Press Enter to finish.");
    }
    exit
}

/// Asks the GM, if players' posts have likely readings that are not in the workbook yet.
fn wants_offers(game: &OsStr) -> bool {
    let question = "Put the likely readings in the Orders sheet, and run the turn later? Type yes or no, then press Enter:";
    let has_offers = || {
        let preview = crate::run::preview_in_full(Path::new(game), None);
        preview.is_ok_and(|(.., received)| received.posted.has_more_to_offer())
    };
    is_watched() && has_offers() && is_yes(&ask(question))
}

/// Runs the turn, and offers to try again while the workbook is still open.
fn run_when_free(call: impl Fn(&str) -> Exit) -> Exit {
    loop {
        say("");
        let exit = call("run");
        if exit != Exit::NotNow
            || !is_watched()
            || !is_yes(&ask("Try again? Type yes or no, then press Enter:"))
        {
            return exit;
        }
    }
}

/// Whether a person is at the terminal.
fn is_watched() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}

/// The answer, or nothing if none can be had.
fn ask(question: &str) -> String {
    let mut out = io::stdout();
    let mut answer = String::new();
    let asked = write!(out, "\n{question} ").and_then(|()| out.flush());
    if asked
        .and_then(|()| io::stdin().read_line(&mut answer))
        .is_err()
    {
        answer.clear();
    }
    if !is_watched() || !answer.ends_with('\n') {
        let _ = writeln!(out);
    }
    answer
}

fn is_yes(answer: &str) -> bool {
    ["y", "yes"]
        .iter()
        .any(|yes| answer.trim().eq_ignore_ascii_case(yes))
}
