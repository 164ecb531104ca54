//! Runs several games, tries again those that must wait, and leaves each a note of how its run ended.

use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use rayon::prelude::*;

use super::{CompletedRun, Failure, RunRequest};
use crate::archive::Archive;
use crate::schema::{Problem, Severity, fold_like};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Runs the games side by side, and tells `ended` how each one ended, with its index. A game that cannot be
/// run now is tried again until `wait` has gone by. Nothing that befalls one game stops another.
pub fn run_all(
    requests: &[RunRequest],
    wait: Duration,
    mut ended: impl FnMut(usize, Result<CompletedRun, Failure>),
) {
    let start = Instant::now();
    let mut pause = FIRST_PAUSE;
    let mut waiting: Vec<usize> = (0..requests.len()).collect();
    let last_kept: Vec<Option<u32>> = requests.iter().map(super::last_turn_kept).collect();
    loop {
        let is_last_try = start.elapsed() >= wait;
        let results: Vec<_> = waiting
            .par_iter()
            .with_max_len(1)
            .map(|&index| attempt(&requests[index], last_kept[index]))
            .collect();
        for (index, result) in std::mem::take(&mut waiting).into_iter().zip(results) {
            match result {
                Err(Failure::NotNow(_) | Failure::NotDue(_)) if !is_last_try => waiting.push(index),
                result => ended(index, result),
            }
        }
        if waiting.is_empty() {
            return;
        }
        thread::sleep(pause.min(wait.saturating_sub(start.elapsed())));
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

/// Tries one game once, and writes its `NAME-last-run.txt`.
fn attempt(request: &RunRequest, last_kept: Option<u32>) -> Result<CompletedRun, Failure> {
    let result = panic::catch_unwind(AssertUnwindSafe(|| super::run(request, last_kept)));
    let mut result = result.unwrap_or_else(|_| Err(Failure::own_fault()));
    let archive = Archive::of(&request.game);
    if request.out.is_some() || !archive.is_there() {
        return result;
    }
    // A turn that has been run stands, even if its note cannot be written.
    if let Err(error) = archive.write_last_run(&note(&archive, &result))
        && let Ok(completed) = &mut result
    {
        completed.late_warnings.push(Problem {
            severity: Severity::Warning,
            ..error.into_problem()
        });
    }
    result
}

/// The text of `NAME-last-run.txt`: when and how the run ended, its problems, and where to look.
fn note(archive: &Archive, result: &Result<CompletedRun, Failure>) -> String {
    let ending = match result {
        Ok(completed) => format!("Turn {} was run.", completed.summary.turn),
        Err(Failure::Mistakes(_)) => "The run FAILED, and nothing was changed.".into(),
        Err(_) => "The turn was not run, and nothing was changed.".into(),
    };
    let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H:%M");
    let mut paragraphs = vec![format!("{now}  {ending}")];

    let problems = match result {
        Ok(completed) => &completed.late_warnings,
        Err(failure) => failure.problems(),
    };
    paragraphs.extend(fold_like(problems).iter().map(Problem::to_string));

    if let Ok(completed) = result {
        paragraphs.push(completed.to_string());
    } else if let Some(last) = archive.turns().ok().and_then(|mut turns| turns.pop()) {
        paragraphs.push(format!(
            "The last turn that was run is in {}",
            last.folder.display()
        ));
    }

    // A player's text must not steer the terminal that shows the note.
    let note = paragraphs.join("\n\n");
    let note = note
        .trim_end()
        .replace(|c: char| c.is_control() && c != '\n', " ");
    note + "\n"
}

impl fmt::Display for CompletedRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.summary.to_string();
        let results = self.folder.join("results.xlsx");
        write!(
            f,
            "{}\n\nResults:   {}\nNext turn: {}",
            summary.trim_end(),
            results.display(),
            self.next.display()
        )
    }
}
