//! `turnsheet run`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Exit, Output, Stopped};
use crate::run::{self, Ran};

/// Play the coming turn of each game, and write its results and reports
#[derive(clap::Args)]
pub struct Run {
    /// The game's workbook
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Leave the game untouched, and write the results and the next turn's game.xlsx to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Run {
    pub fn run(self, output: Output) -> Exit {
        let (mut exit, mut games) = (Exit::Done, vec![]);
        for game in &self.games {
            match run::run(game, self.out.as_deref()).map_err(Stopped::from) {
                Ok(ran) => {
                    output.text(told(&ran));
                    output.problems(&ran.late_warnings);
                    games.push(json!({ "game": game.to_string_lossy(), "status": Exit::Done, "turn": ran }));
                }
                Err(Stopped { status, problems }) => {
                    output.problems(&problems);
                    games.push(
                        json!({ "game": game.to_string_lossy(), "status": status, "problems": problems }),
                    );
                    exit = if exit == Exit::Failed { exit } else { status };
                }
            }
        }
        output.document(&json!({ "games": games }));
        exit
    }
}

fn told(ran: &Ran) -> String {
    let (results, next) = (ran.folder.join("results.xlsx"), ran.next.display());
    format!("{}\n\nResults:   {}\nNext turn: {next}", ran.summary.to_string().trim_end(), results.display())
}
