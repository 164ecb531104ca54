//! `turnsheet verify`: plays the archived turns again, and compares their files.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Exit, Output};
use crate::document::Document;
use crate::run::{self, ReplayVerdict, VerifiedTurn};

const EXAMPLES: &str = "\
Examples:
  turnsheet verify europe.xlsx
  turnsheet verify europe-turns/0007";

/// Play every archived turn again, and confirm its results
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct VerifyArgs {
    /// The game's workbook, or the folder of one turn
    game: PathBuf,
}

impl VerifyArgs {
    pub fn run(self, output: Output) -> Exit {
        let turns = match run::verify(&self.game) {
            Ok(turns) => turns,
            Err(failure) => return output.fail(failure),
        };
        output.text(describe(&turns));
        output.problems(
            &turns
                .iter()
                .flat_map(|turn| turn.problems.clone())
                .collect::<Vec<_>>(),
        );
        let is_changed = turns
            .iter()
            .any(|turn| turn.verdict == ReplayVerdict::Changed);
        let exit = if is_changed { Exit::Failed } else { Exit::Done };
        output.document(&json!({ "status": exit, "turns": turns }));
        exit
    }
}

/// A line for each series of turns that have the same verdict.
fn describe(turns: &[VerifiedTurn]) -> Document {
    let are_alike = |a: &VerifiedTurn, b: &VerifiedTurn| {
        a.turn + 1 == b.turn && a.verdict == b.verdict && a.other_version == b.other_version
    };
    let mut document = Document::default();
    let mut next = None;
    for alike in turns.chunk_by(are_alike) {
        let first = &alike[0];
        let last = alike[alike.len() - 1].turn;
        if let Some(next) = next.filter(|&next| next < first.turn) {
            document.paragraph(format!(
                "{}: not in the archive",
                span(next, first.turn - 1)
            ));
        }
        let verdict = match first.verdict {
            ReplayVerdict::Confirmed => "confirmed",
            ReplayVerdict::OtherVersion => "not confirmed",
            ReplayVerdict::Changed => "DOES NOT MATCH",
        };
        let version = first
            .other_version
            .as_ref()
            .map(|version| format!(" (played by another version, {version})"));
        document.paragraph(format!(
            "{}: {verdict}{}",
            span(first.turn, last),
            version.unwrap_or_default()
        ));
        next = last.checked_add(1);
    }
    document
}

fn span(first: u32, last: u32) -> String {
    if first == last {
        format!("Turn {first}")
    } else {
        format!("Turns {first} to {last}")
    }
}
