//! `turnsheet dice`: a player's check of the rolls in a report.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Exit, Output};
use crate::document::Document;
use crate::run::{self, DiceCheck, PromisedHash};
use crate::schema::Problem;
use crate::schema::number::counted;

const EXAMPLES: &str = "\
Examples:
  turnsheet dice report.xlsx
  turnsheet dice turn-7/report.xlsx --previous turn-6/report.xlsx";

/// For players: check a report's rolls against its published dice key, without the game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DiceArgs {
    /// A turn's report.xlsx
    report: PathBuf,
    /// The report of the turn before, which promised this turn's key
    #[arg(long, value_name = "REPORT")]
    previous: Option<PathBuf>,
    /// The hash that the last turn's post gave for this turn's key
    #[arg(long, conflicts_with = "previous")]
    hash: Option<String>,
}

impl DiceArgs {
    pub fn run(self, output: Output) -> Exit {
        let promise = self
            .previous
            .map(PromisedHash::Report)
            .or(self.hash.map(PromisedHash::Hash));
        let check = match run::check_dice(&self.report, promise.as_ref()) {
            Ok(check) => check,
            Err(problem) => return output.fail(problem.into()),
        };
        output.text(describe(&check));
        output.problems(&check.problems);
        let exit = if check.problems.iter().any(Problem::is_error) {
            Exit::Failed
        } else {
            Exit::Done
        };
        output.document(&json!({ "status": exit, "dice": check }));
        exit
    }
}

fn describe(check: &DiceCheck) -> Document {
    let counts = [
        (check.confirmed, "confirmed by the key"),
        (check.wrong, "NOT what the key gives"),
        (check.set_by_gm, "set by the GM"),
        (
            check.secret,
            "not to be checked (made outside a battle, or among hidden units)",
        ),
    ];
    let some = counts.into_iter().filter(|(count, _)| *count > 0);
    let mut lines: Vec<String> = some
        .map(|(count, how)| format!("{} {how}", counted(count as i64, "roll")))
        .collect();
    if lines.is_empty() {
        lines.push("This report shows no rolls".into());
    }
    lines.push(String::from(match check.key_as_promised {
        Some(true) => "The key is the one that was promised the turn before",
        Some(false) => "The key is NOT the one that was promised",
        None => {
            "To check that the key was fixed beforehand, add --previous with the last turn's report"
        }
    }));
    let mut document = Document::titled(format!("Turn {}", check.turn));
    document.list(lines);
    document
}
