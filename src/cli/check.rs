//! `turnsheet check`: looks for mistakes, and changes nothing.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{Exit, Output};
use crate::inspect::receipt::Receipt;
use crate::inspect::{self, Trials};
use crate::loaded_game::LoadedGame;
use crate::run::{self, Failure};
use crate::schema::{Problem, Problems};

/// Look for mistakes, failing orders and silent nations, and change nothing
#[derive(clap::Args)]
#[command(
    after_help = "The turn is tried with trial dice, and whatever depends on them is marked.

Examples:
  turnsheet check europe.xlsx
  turnsheet check europe.xlsx --as France   a receipt to send to that player
  turnsheet check europe.xlsx --quiet       say nothing unless a mistake would stop the turn"
)]
pub struct CheckArgs {
    /// The game's workbook
    game: PathBuf,
    /// A file or folder of players' orders [default: the folder NAME-orders, if it is there]
    #[arg(long, value_name = "PATH")]
    orders: Option<PathBuf>,
    /// Give a receipt that is safe to send to this nation's player, and nothing else
    #[arg(long = "as", value_name = "NATION")]
    player: Option<String>,
}

/// A check that found no mistake, as `--json` gives it.
#[derive(Serialize)]
struct CheckDocument<'a> {
    status: Exit,
    #[serde(flatten)]
    check: &'a inspect::check::Check,
}

impl CheckArgs {
    pub fn run(self, output: Output) -> Exit {
        if let Some(player) = &self.player {
            return output.finish(self.receipt(player));
        }
        match self.carry_out(output) {
            Ok(check) => {
                output.text(&check);
                output.document(&CheckDocument {
                    status: Exit::Done,
                    check: &check,
                });
                Exit::Done
            }
            Err(failure) => output.fail(failure),
        }
    }

    fn receipt(&self, player: &str) -> Result<Receipt, Failure> {
        let (loaded, start, received) = run::preview_in_full(&self.game, self.orders.as_deref())?;
        let player = start.named(player)?;
        Ok(Receipt::of(&loaded, start, received, player)?)
    }

    fn carry_out(self, output: Output) -> Result<inspect::check::Check, Failure> {
        let (loaded, start, received) = run::preview_in_full(&self.game, self.orders.as_deref())?;
        let warnings = [
            obstacles_to_updating(&self.game, &loaded),
            received.warnings,
            loaded.warnings.clone(),
            run::GameMap::beside(&self.game, &loaded.game).warnings,
            Vec::from_iter(crate::rules::unread_battles(&loaded.game)),
        ]
        .concat();
        let trials = Trials::of(&loaded, start)?;
        let mut check = output
            .with_progress(|progress| inspect::check::Check::of(&trials, warnings, progress))?;
        let last_format = run::last_format(&self.game, &loaded.game);
        check.format_changes = inspect::check::FormatChanges::of(&loaded, last_format);
        check.posted = received.posted;
        Ok(check)
    }
}

/// Warns of what is no fault of the game, and would still keep `run` from updating it.
fn obstacles_to_updating(path: &Path, loaded: &LoadedGame) -> Problems {
    let is_foreign = (!loaded.book.is_patchable()).then(|| {
        Problem::warning("only an xlsx or xlsm workbook can be updated in place")
            .help("save it as xlsx, or run the turn with \"--out FOLDER\"")
    });
    run::still_open(path)
        .into_iter()
        .chain(is_foreign)
        .map(|warning| warning.at(path.display()))
        .collect()
}
