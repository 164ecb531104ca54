//! What a command prints, and its exit status.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::inspect::TrialProgress;
use crate::run::Failure;
use crate::schema::number::counted;
use crate::schema::{Problem, fold_like};

/// Work that is over sooner shows no progress bar.
const BRIEF_WORK: Duration = Duration::from_millis(400);

/// How the user wants to be told.
#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_display_order = 100)]
pub struct Output {
    /// Print one JSON document in place of the text
    #[arg(long, global = true)]
    pub json: bool,
    /// Print nothing unless something goes wrong
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// An exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Done = 0,
    Failed = 1,
    WrongCall = 2,
    NotNow = 3,
    /// The turn stands, but not all of its messages were sent.
    NotSent = 4,
}

impl Exit {
    /// The status for two games together.
    pub fn worse(self, other: Self) -> Self {
        let worst_first = [Self::Failed, Self::NotSent, Self::NotNow];
        let mut found = worst_first.into_iter();
        found.find(|&it| it == self || it == other).unwrap_or(self)
    }
}

/// A failure, as `--json` gives it.
#[derive(Debug, Serialize)]
pub struct FailureDocument {
    pub status: Exit,
    pub problems: Vec<Problem>,
}

impl Output {
    /// Prints a command's result as text or as JSON, or else its failure.
    pub fn finish(self, result: Result<impl Serialize + Display, Failure>) -> Exit {
        match result {
            Ok(result) => {
                self.text(&result);
                self.document(&result);
                Exit::Done
            }
            Err(failure) => self.fail(failure),
        }
    }

    /// Prints why a command stopped.
    pub fn fail(self, failure: Failure) -> Exit {
        let stopped = FailureDocument::from(failure);
        self.problems(&stopped.problems);
        self.document(&stopped);
        stopped.status
    }

    /// Prints for a person, unless told not to. A closed pipe is no reason to fail, here or below.
    pub fn text(self, text: impl Display) {
        if !self.json && !self.quiet {
            let _ = anstream::stdout()
                .write_all(with_headings(&printable(&text.to_string())).as_bytes());
        }
    }

    /// Prints for a program, if `--json` asks for it.
    pub fn document(self, document: &impl Serialize) {
        if self.json {
            let mut out = std::io::stdout().lock();
            let _ = serde_json::to_writer_pretty(&mut out, document);
            let _ = writeln!(out);
        }
    }

    /// Does long work, with a progress bar if a person is watching.
    pub fn with_progress<T>(self, work: impl FnOnce(TrialProgress) -> T) -> T {
        // On standard error, which draws it only where that is a terminal.
        let bar = if self.json || self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        let style = ProgressStyle::with_template(
            "Trying the turn {bar:30} {human_pos} of {human_len}, {eta} left",
        );
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let start = Instant::now();
        let done = AtomicU64::new(0);
        let result = work(&|more, all| {
            let done = done.fetch_add(more, Ordering::Relaxed) + more;
            if start.elapsed() > BRIEF_WORK {
                bar.update(|state| {
                    state.set_len(all);
                    state.set_pos(done);
                });
            }
        });
        bar.finish_and_clear();
        result
    }

    /// Prints mistakes and warnings on standard error, in colour on a terminal.
    pub fn problems(self, problems: &[Problem]) {
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        if self.json || self.quiet && errors == 0 {
            return;
        }
        let mut out = anstream::stderr().lock();
        for problem in fold_like(problems) {
            let colour = if problem.is_error() {
                AnsiColor::Red
            } else {
                AnsiColor::Yellow
            };
            let style = Style::new().bold().fg_color(Some(colour.into()));
            let text = printable(&problem.to_string());
            let (severity, rest) = text.split_once(':').unwrap_or_default();
            let _ = writeln!(out, "{style}{severity}{style:#}:{rest}");
        }
        if errors > 1 {
            let _ = writeln!(out, "\n{} to mend.", counted(errors as i64, "mistake"));
        }
    }
}

/// Prints the help that was asked for, or what is wrong with a call.
pub fn usage(error: &clap::Error, json: bool) -> Exit {
    let _ = error.print();
    if !error.use_stderr() {
        return Exit::Done;
    }
    let text = error.to_string();
    let gist = text
        .trim_start_matches("error:")
        .split("\n\n")
        .next()
        .unwrap_or_default();
    let problem = Problem::error(gist.split_whitespace().collect::<Vec<_>>().join(" "));
    let problems = vec![problem.help("\"turnsheet --help\" lists the commands")];
    Output { json, quiet: false }.document(&FailureDocument {
        status: Exit::WrongCall,
        problems,
    });
    Exit::WrongCall
}

impl From<Failure> for FailureDocument {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Mistakes(problems) => Self {
                status: Exit::Failed,
                problems,
            },
            Failure::NotNow(problem) | Failure::NotDue(problem) | Failure::OtherTurn(problem) => {
                Self {
                    status: Exit::NotNow,
                    problems: vec![*problem],
                }
            }
        }
    }
}

/// Makes bold each line that stands at the margin over indented ones. Only a terminal gets the codes.
fn with_headings(text: &str) -> String {
    let mut lines = text.trim_end().lines().peekable();
    let mut styled = String::with_capacity(text.len());
    while let Some(line) = lines.next() {
        let is_heading = !line.is_empty()
            && !line.starts_with(' ')
            && lines.peek().is_some_and(|next| next.starts_with(' '));
        let style = if is_heading {
            Style::new().bold()
        } else {
            Style::new()
        };
        styled += &format!("{style}{line}{style:#}\n");
    }
    styled
}

/// The text without its control characters, so that a player's words cannot steer the GM's terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
