//! `turnsheet explain`: how a part of an archived turn was worked out.

use std::path::PathBuf;

use super::output::{Exit, Output};
use crate::inspect::explain::Explanation;
use crate::run::{self, Failure};
use crate::schema::Problem;
use crate::turn::Detail;

/// Show how a battle, a unit or a nation was worked out, line by line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet explain europe.xlsx Narva                the battle at that place
  turnsheet explain europe.xlsx battle 2 --turn 3    the second battle of turn 3
  turnsheet explain europe.xlsx Life Guards          a unit or an army, by its name or ID
  turnsheet explain europe.xlsx Narva --as Sweden    safe to send to Sweden's player")]
pub struct ExplainArgs {
    /// The game's workbook, or a folder that run --out wrote
    game: PathBuf,
    /// A battle's place or number, a unit's ID or name, an army, or a nation
    #[arg(required = true)]
    what: Vec<String>,
    /// The turn to explain [default: the last that was run]
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Show only what this nation's player may see, or with "public" what anybody may
    #[arg(long = "as", value_name = "NATION")]
    player: Option<String>,
}

impl ExplainArgs {
    pub fn run(self, output: Output) -> Exit {
        output.finish(self.carry_out())
    }

    fn carry_out(self) -> Result<Explanation, Failure> {
        let replayed = run::replay(&self.game, self.turn, Detail::Everything)
            .map_err(|failure| self.without_secrets(failure))?;
        let what = self.what.join(" ");
        let player = self.player.as_deref();
        let mut explanation = replayed.played(|played| Explanation::of(played, &what, player))?;
        let version = &replayed.record.version;
        if version != env!("CARGO_PKG_VERSION") {
            let caution = format!(
                "Version {version} of turnsheet played this turn. Its reports stand if this differs."
            );
            explanation.cautions.push(caution);
        }
        Ok(explanation)
    }

    /// With `--as`, hides the mistakes of an archived game, since they may quote any of its cells.
    fn without_secrets(&self, failure: Failure) -> Failure {
        let is_of_the_call =
            |problem: &Problem| problem.at == Some(self.game.display().to_string());
        match failure {
            Failure::Mistakes(problems)
                if self.player.is_some() && !problems.iter().all(is_of_the_call) =>
            {
                Problem::error("that turn cannot be played again")
                    .help("ask without --as to see why")
                    .into()
            }
            failure => failure,
        }
    }
}
