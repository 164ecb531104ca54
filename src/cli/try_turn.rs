//! `turnsheet try`: the test bench for abilities and special orders.

use std::path::PathBuf;

use serde::Serialize;

use super::output::{Exit, Output};
use crate::archive::Archive;
use crate::game::{Settings, setting};
use crate::inspect::TrialTurn;
use crate::run::{self, Failure};

/// Play the coming turn with trial dice, show what every script and ability did, and change nothing
#[derive(clap::Args)]
#[command(after_help = "It never uses the turn's real dice.

Examples:
  turnsheet try europe.xlsx
  turnsheet try europe.xlsx --dice lowest   every chance comes up
  turnsheet try europe.xlsx --out trial     also write the reports, marked as a trial")]
pub struct TryArgs {
    /// The game's workbook
    game: PathBuf,
    /// How the dice fall [default: as the game's Dice setting says]
    #[arg(long, value_parser = ["trial", "highest", "lowest"])]
    dice: Option<String>,
    /// Which set of trial dice to use. Each number gives other rolls
    #[arg(long, value_name = "N", default_value_t = 1)]
    trial: u64,
    /// List every call of a hook, and not just its first ten
    #[arg(long)]
    all: bool,
    /// Also write the results and reports to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A file or folder of players' orders [default: the folder NAME-orders, if it is there]
    #[arg(long, value_name = "PATH")]
    orders: Option<PathBuf>,
}

/// A trial, as `--json` gives it.
#[derive(Serialize)]
struct TrialDocument<'a> {
    status: Exit,
    /// Where its reports are, if they were written.
    folder: Option<String>,
    #[serde(flatten)]
    trial: &'a TrialTurn,
}

impl TryArgs {
    pub fn run(self, output: Output) -> Exit {
        let trial = match self.carry_out() {
            Ok(trial) => trial,
            Err(failure) => return output.fail(failure),
        };
        // What ran before a mistake is shown too, since it helps to find it.
        let status = if trial.has_stopped() {
            Exit::Failed
        } else {
            Exit::Done
        };
        let folder = self.out.filter(|_| !trial.has_stopped());
        let folder = folder.map(|folder| folder.display().to_string());
        let written = folder
            .as_ref()
            .map_or(String::new(), |folder| format!("\nTrial reports: {folder}"));
        output.text(format_args!("{trial}{written}"));
        output.problems(&trial.problems);
        output.document(&TrialDocument {
            status,
            folder,
            trial: &trial,
        });
        status
    }

    fn carry_out(&self) -> Result<TrialTurn, Failure> {
        let (loaded, mut start, received) = run::preview(&self.game, self.orders.as_deref())?;
        if let Some(dice) = self.dice.as_deref() {
            let dice = if dice == "trial" { "random" } else { dice };
            start.set(Settings, setting::DICE, dice.into());
        }
        let open = Vec::from_iter(run::still_open(&self.game));
        let out = self.out.as_deref();
        let map = out.map(|_| run::GameMap::beside(&self.game, &loaded.game));
        let mut warnings = [open, received, loaded.warnings.clone()].concat();
        warnings.extend(map.iter().flat_map(|map| map.warnings.clone()));
        let mut trial = TrialTurn::play(&loaded, start, self.trial, warnings);
        trial.shows_every_call = self.all;
        if let Some((folder, map)) = out.zip(map).filter(|_| !trial.has_stopped()) {
            Archive::of(&self.game).write_trial(folder, &trial.reports(map.ground.as_ref())?)?;
        }
        Ok(trial)
    }
}
