//! `turnsheet undo`: takes back the last turn.

use std::fmt;
use std::path::PathBuf;

use super::output::{Exit, Output};
use crate::run::{self, UndoneTurn};
use crate::schema::number::counted;

/// Take back the last turn. Nothing is lost: what it replaces is kept in the archive
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnsheet undo europe.xlsx")]
pub struct UndoArgs {
    /// The game's workbook
    game: PathBuf,
}

impl UndoArgs {
    pub fn run(self, output: Output) -> Exit {
        output.finish(run::undo(&self.game).inspect(|undone| output.problems(&undone.warnings)))
    }
}

impl fmt::Display for UndoneTurn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Turn {0} is undone, and the game is ready to run turn {0} with the same dice.",
            self.turn
        )?;
        let edits = if self.was_edited {
            ", with the changes that you have made since,"
        } else {
            ""
        };
        writeln!(
            f,
            "The workbook that was replaced{edits} is kept as {}",
            self.replaced.display()
        )?;
        if self.submissions > 0 {
            let files = counted(self.submissions as i64, "file");
            writeln!(
                f,
                "{files} of orders went back to {}",
                self.orders.display()
            )?;
        }
        Ok(())
    }
}
