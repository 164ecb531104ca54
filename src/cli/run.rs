//! `turnsheet run`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use serde_json::json;

use super::output::{Exit, FailureDocument, Output, usage};
use crate::run::{self, Failure, RunRequest};
use crate::schema::Problem;

const EXAMPLES: &str = "\
Examples:
  turnsheet run europe.xlsx
  turnsheet run europe.xlsx --out trial --orders responses.csv
  turnsheet run europe.xlsx asia.xlsx --when-due --quiet";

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
        run::run_all(&requests, self.wait.unwrap_or_default(), |index, result| {
            let game = requests[index].game.to_string_lossy();
            let named = |problems: &[Problem]| {
                let name = |problem: &Problem| {
                    if requests.len() > 1 {
                        in_game(problem, &game)
                    } else {
                        problem.clone()
                    }
                };
                problems.iter().map(name).collect::<Vec<_>>()
            };
            // A schedule that asks every hour whether a turn is due should not send a mail for each no.
            let is_no_news = output.quiet && matches!(result, Err(Failure::NotDue(_)));
            games[index] = match result.map_err(FailureDocument::from) {
                Ok(completed) => {
                    output.text(&completed);
                    output.problems(&named(&completed.late_warnings));
                    json!({ "game": game, "status": Exit::Done, "turn": completed })
                }
                Err(FailureDocument { status, problems }) => {
                    if !is_no_news {
                        output.problems(&named(&problems));
                    }
                    exit = if exit == Exit::Failed { exit } else { status };
                    json!({ "game": game, "status": status, "problems": problems })
                }
            };
            if requests.len() > 1 {
                output.text("");
            }
        });
        output.document(&json!({ "games": games }));
        exit
    }

    /// One for each game, however often it is named.
    fn requests(&self) -> Vec<RunRequest> {
        let mut seen = HashSet::new();
        let mut folders = HashSet::new();
        let is_new = |game: &&PathBuf| {
            seen.insert(game.canonicalize().unwrap_or_else(|_| game.to_path_buf()))
        };
        let games: Vec<&PathBuf> = self.games.iter().filter(is_new).collect();
        let request = |game: &&PathBuf| RunRequest {
            game: game.to_path_buf(),
            out: self.out.as_ref().map(|out| {
                if games.len() > 1 {
                    out.join(folder_for(game, &mut folders))
                } else {
                    out.clone()
                }
            }),
            orders: self.orders.clone(),
            turn: self.turn,
            when_due: self.when_due,
        };
        games.iter().map(request).collect()
    }
}

/// The game's name, with a number after it if another game has taken it.
fn folder_for(game: &Path, taken: &mut HashSet<String>) -> String {
    let name = game
        .file_stem()
        .map_or("game".into(), |stem| stem.to_string_lossy());
    let mut names =
        std::iter::once(name.to_string()).chain((2..).map(|number| format!("{name} ({number})")));
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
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
