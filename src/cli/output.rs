//! What a command prints, and its exit status.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::run::Failure;
use crate::schema::Problem;
use crate::schema::number::counted;

/// How the user wants to be told.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Output {
    /// Print one JSON document in place of the text
    #[arg(long, global = true)]
    pub json: bool,
    /// Print nothing unless something goes wrong
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// An exit status. A wrong call is 2, which the argument parser gives by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Done = 0,
    Failed = 1,
    NotNow = 3,
}

/// A failure, as `--json` gives it.
#[derive(Debug, Serialize)]
pub struct Stopped {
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
        let stopped = Stopped::from(failure);
        self.problems(&stopped.problems);
        self.document(&stopped);
        stopped.status
    }

    /// Prints for a person, unless told not to. A closed pipe is no reason to fail, here or below.
    pub fn text(self, text: impl Display) {
        if !self.json && !self.quiet {
            let _ = writeln!(anstream::stdout(), "{}", printable(text.to_string().trim_end()));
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

    /// Prints mistakes and warnings on standard error, in colour on a terminal.
    pub fn problems(self, problems: &[Problem]) {
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        if self.json || self.quiet && errors == 0 {
            return;
        }
        let mut out = anstream::stderr().lock();
        for problem in problems {
            let colour = if problem.is_error() { AnsiColor::Red } else { AnsiColor::Yellow };
            let (style, text) =
                (Style::new().bold().fg_color(Some(colour.into())), printable(&problem.to_string()));
            let (severity, rest) = text.split_once(':').unwrap_or_default();
            let _ = writeln!(out, "{style}{severity}{style:#}:{rest}");
        }
        if errors > 1 {
            let _ = writeln!(out, "\n{} to mend.", counted(errors as i64, "mistake"));
        }
    }
}

impl From<Failure> for Stopped {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Mistakes(problems) => Self { status: Exit::Failed, problems },
            Failure::NotNow(problem) => Self { status: Exit::NotNow, problems: vec![*problem] },
        }
    }
}

/// A player's text must not steer the GM's terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
