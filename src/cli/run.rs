//! `turnsheet run`: plays the coming turn of one game or several.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use serde_json::{Value, json};

use super::output::{Exit, FailureDocument, Output, usage};
use super::send::{self, SentAfterRun};
use crate::run::{self, CompletedRun, Failure, RunRequest};
use crate::schema::Problem;

const EXAMPLES: &str = "\
Examples:
  turnsheet run europe.xlsx
  turnsheet run europe.xlsx --out trial --orders responses.csv
  turnsheet run europe.xlsx asia.xlsx --when-due --send --quiet";

/// Play the coming turn of each game, and write its results and reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RunArgs {
    /// The game's workbook
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Leave the game untouched, and write the results and the next turn's game.xlsx to this folder (with
    /// several games, to a folder in it for each)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A file or folder of players' orders [default: the folder NAME-orders, if it is there]
    #[arg(long, value_name = "PATH")]
    orders: Option<PathBuf>,
    /// Run only if the game is at this turn
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Run only if the setting Due has passed or every player has ordered, and then move Due on
    #[arg(long)]
    when_due: bool,
    /// If the game is open elsewhere or not yet due, keep trying for this long
    #[arg(long, value_name = "HOURS", value_parser = hours)]
    wait: Option<Duration>,
    /// Then post the reports to the game's Discord webhooks, or tell the GM's why the turn was not run
    #[arg(long)]
    send: bool,
}

impl RunArgs {
    pub fn run(self, output: Output) -> Exit {
        let requests = self.requests();
        if requests.len() > 1 && self.orders.is_some() {
            let message =
                "--orders is for one game; with several, each has its own folder NAME-orders\n";
            return usage(
                &clap::Error::raw(ErrorKind::ArgumentConflict, message),
                output.json,
            );
        }
        let mut exit = Exit::Done;
        let mut games = vec![json!(null); requests.len()];
        run::run_all(
            &requests,
            self.wait.unwrap_or(Duration::ZERO),
            |index, result| {
                let is_one_of_several = requests.len() > 1;
                let (status, document) = report(
                    output,
                    &requests[index],
                    self.send,
                    is_one_of_several,
                    result,
                );
                games[index] = document;
                exit = exit.worse(status);
            },
        );
        output.document(&json!({ "games": games }));
        exit
    }

    /// One for each game, however often it is named.
    fn requests(&self) -> Vec<RunRequest> {
        let mut seen = HashSet::new();
        let mut games = self.games.clone();
        games.retain(|game| seen.insert(game.canonicalize().unwrap_or_else(|_| game.clone())));

        let mut folders = HashSet::new();
        let mut requests = vec![];
        for game in &games {
            let out = match &self.out {
                Some(out) if games.len() > 1 => Some(out.join(folder_for(game, &mut folders))),
                out => out.clone(),
            };
            requests.push(RunRequest {
                game: game.clone(),
                out,
                orders: self.orders.clone(),
                turn: self.turn,
                when_due: self.when_due,
            });
        }
        requests
    }
}

/// Prints how one game's run ended, sends that if asked to, and gives its status and its part of the JSON document.
fn report(
    output: Output,
    request: &RunRequest,
    should_send: bool,
    is_one_of_several: bool,
    result: Result<CompletedRun, Failure>,
) -> (Exit, Value) {
    let game = request.game.to_string_lossy();
    if let Ok(completed) = &result {
        output.text(completed);
    }
    let sent = should_send
        .then(|| send::after_run(request, &result))
        .flatten();
    // A schedule that asks every hour whether a turn is due should not send a mail for each no.
    let is_no_news = output.quiet && matches!(result, Err(Failure::NotDue(_)));
    let (mut status, mut document, mut problems) = match result.map_err(FailureDocument::from) {
        Ok(completed) => {
            let document = json!({ "game": game, "status": Exit::Done, "turn": completed });
            (Exit::Done, document, completed.late_warnings)
        }
        Err(FailureDocument { status, problems }) => {
            let document = json!({ "game": game, "status": status, "problems": problems });
            (status, document, problems)
        }
    };
    if let Some(sent) = sent {
        let sent = SentAfterRun::tell(sent, request, output);
        if status == Exit::Done && !sent.is_complete {
            status = Exit::NotSent;
            document["status"] = json!(status);
            problems.push(
                Problem::warning("the turn has been run, but not all of it was sent")
                    .help("do not run it again: \"turnsheet send\" sends the rest"),
            );
        }
        document["send"] = sent.document;
        problems.extend(sent.problems);
    }
    if is_one_of_several {
        problems = problems.iter().map(|it| in_game(it, &game)).collect();
    }
    if !is_no_news {
        output.problems(&problems);
    }
    if is_one_of_several {
        output.text("");
    }
    (status, document)
}

/// The game's name, with a number after it if another game has taken it.
fn folder_for(game: &Path, taken: &mut HashSet<String>) -> String {
    let name = game
        .file_stem()
        .map_or("game".into(), |stem| stem.to_string_lossy());
    let mut folder = name.to_string();
    let mut number = 1;
    while !taken.insert(folder.to_lowercase()) {
        number += 1;
        folder = format!("{name} ({number})");
    }
    folder
}

/// Says which of several games a cell is in.
fn in_game(problem: &Problem, game: &str) -> Problem {
    match &problem.at {
        Some(at) if at.starts_with(game) => problem.clone(),
        Some(at) => problem.clone().at(format!("{game}, {at}")),
        None => problem.clone().at(game),
    }
}

fn hours(text: &str) -> Result<Duration, &'static str> {
    let wait = text
        .parse::<f64>()
        .ok()
        .and_then(|hours| Duration::try_from_secs_f64(hours * 3600.0).ok());
    wait.ok_or("write a number of hours, such as 2 or 0.5")
}
