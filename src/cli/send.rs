//! `turnsheet send`: posts the last turn, or reminders, to the game's Discord webhooks.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{Exit, FailureDocument, Output};
use crate::archive::Archive;
use crate::document::{Align, Document, TextTable};
use crate::run::{CompletedRun, Failure, RunRequest};
use crate::schema::number::counted;
use crate::schema::{Problem, Problems, name};
use crate::send::{Delivery, SendReport, SendRequest};

const EXAMPLES: &str = "\
Examples:
  turnsheet send europe.xlsx --dry-run
  turnsheet send europe.xlsx
  turnsheet send europe.xlsx --remind";

/// How many of those who have no webhook are named.
const MOST_NAMED: usize = 12;

/// Post the last turn's reports to the game's Discord webhooks. Nothing is sent twice
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SendArgs {
    /// The game's workbook
    game: PathBuf,
    /// Say what would go where, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// In place of the reports, tell the players who have not ordered when the turn is due
    #[arg(long)]
    remind: bool,
    /// With --remind, a file or folder of players' orders [default: the folder NAME-orders]
    #[arg(long, value_name = "PATH", requires = "remind")]
    orders: Option<PathBuf>,
}

/// How the sending after a run ended.
pub struct SentAfterRun {
    pub is_complete: bool,
    pub document: Value,
    pub problems: Problems,
}

impl SendArgs {
    pub fn run(self, output: Output) -> Exit {
        let game = workbook_in(self.game);
        let request = SendRequest {
            game: &game,
            is_dry_run: self.dry_run,
        };
        let sent = if self.remind {
            request.reminders(self.orders.as_deref())
        } else {
            request.reports(None, &[])
        };
        match sent {
            Ok(report) => {
                output.text(&report);
                output.problems(&report.problems);
                output.document(&document_of(&report));
                status_of(&report)
            }
            Err(failure) => output.fail(failure),
        }
    }
}

/// The workbook that a run with `--out` left in a folder, or else the path itself.
fn workbook_in(path: PathBuf) -> PathBuf {
    let written = ["game.xlsx", "game.xlsm"].map(|name| path.join(name));
    let mut found = written.into_iter();
    found.find(|it| it.is_file()).unwrap_or(path)
}

/// Sends a turn that has just been run, or tells the GM why it was not. `None` where there is nothing to send.
pub fn after_run(
    request: &RunRequest,
    result: &Result<CompletedRun, Failure>,
) -> Option<Result<SendReport, Failure>> {
    match result {
        Ok(completed) => {
            let request = for_real(&completed.next);
            Some(request.reports(Some(&completed.folder), &completed.late_warnings))
        }
        Err(Failure::NotDue(_) | Failure::OtherTurn(_)) => None,
        Err(failure) => for_real(&request.game).failure(failure.problems()),
    }
}

fn for_real(game: &Path) -> SendRequest<'_> {
    SendRequest {
        game,
        is_dry_run: false,
    }
}

impl SentAfterRun {
    /// Prints what was sent, and adds it to the note of the last run.
    pub fn tell(sent: Result<SendReport, Failure>, request: &RunRequest, output: Output) -> Self {
        let mut paragraphs = vec![];
        let told = match sent {
            Ok(report) => {
                output.text(format_args!("\n{report}"));
                paragraphs.push(report.to_string());
                Self {
                    is_complete: report.is_complete(),
                    document: document_of(&report),
                    problems: report.problems,
                }
            }
            Err(failure) => {
                let problems = FailureDocument::from(failure).problems;
                Self {
                    is_complete: false,
                    document: json!({ "status": Exit::NotSent, "problems": problems }),
                    problems,
                }
            }
        };
        if request.out.is_none() {
            paragraphs.extend(told.problems.iter().map(Problem::to_string));
            // All of it has been printed too, so a note that cannot be written loses nothing.
            let _ = Archive::of(&request.game).add_to_last_run(&paragraphs.join("\n\n"));
        }
        told
    }
}

fn status_of(report: &SendReport) -> Exit {
    if report.is_complete() {
        Exit::Done
    } else {
        Exit::NotSent
    }
}

fn document_of(report: &SendReport) -> Value {
    let mut document = json!(report);
    document["status"] = json!(status_of(report));
    document
}

impl fmt::Display for SendReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = match (self.is_dry_run, self.deliveries.is_empty()) {
            (_, true) => format!("There is nothing to send for turn {}.", self.turn),
            (true, _) => format!(
                "Nothing was sent. This would go out for turn {}:",
                self.turn
            ),
            (false, _) => format!("Sending for turn {}:", self.turn),
        };
        let mut table = TextTable::new(&[Align::Left; 4]);
        for delivery in &self.deliveries {
            let at = delivery.at.clone().unwrap_or_default();
            table.row([
                delivery.to.clone(),
                at,
                self.progress(delivery),
                contents(delivery),
            ]);
        }
        let mut document = Document::default();
        document.section(heading, Document::of_table(table));
        if !self.without_webhook.is_empty() {
            let names = name::join_some(&self.without_webhook, MOST_NAMED);
            document.gap();
            document.paragraph(format!("With no webhook, and so left to you: {names}."));
        }
        f.write_str(document.to_string().trim())
    }
}

impl SendReport {
    /// How far a letter has got.
    fn progress(&self, delivery: &Delivery) -> String {
        let mut errors = self.problems.iter().filter(|problem| problem.is_error());
        let is_refused = errors.any(|problem| problem.at == delivery.at);
        match delivery.messages - delivery.sent_before - delivery.sent {
            0 if delivery.sent == 0 => "sent before".into(),
            0 => "sent".into(),
            left if self.is_dry_run && !is_refused => format!("{left} to send"),
            left => format!("{left} NOT SENT"),
        }
    }
}

/// `3 messages, with map.png and report.xlsx`.
fn contents(delivery: &Delivery) -> String {
    let messages = counted(delivery.messages as i64, "message");
    if delivery.files.is_empty() {
        return messages;
    }
    format!("{messages}, with {}", name::join(&delivery.files, "and"))
}
