//! Taking back the last turn.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::record::TurnRecord;
use super::{Failure, replay};
use crate::archive::{Archive, ArchivedTurn};
use crate::game::{self, RowId, Settings, setting};
use crate::loaded_game::LoadedGame;
use crate::schema::{Problem, Problems};

/// A turn that has been taken back.
#[derive(Debug, Serialize)]
pub struct UndoneTurn {
    /// The turn that the game is at again.
    pub turn: u32,
    /// The workbook that was replaced. The turn's files are beside it.
    pub replaced: PathBuf,
    /// Whether the GM had changed that workbook since the turn.
    pub was_edited: bool,
    /// How many of the players' files are back in `orders`.
    pub submissions: usize,
    pub orders: PathBuf,
    pub warnings: Problems,
}

/// Brings back the workbook as it was before the last turn, and that turn's submissions.
pub fn undo(path: &Path) -> Result<UndoneTurn, Failure> {
    let archive = Archive::of(path);
    let mut lock = archive.lock()?;
    let mut warnings = std::mem::take(&mut lock.warnings);
    let last = archive.turns()?.pop();
    last.as_ref()
        .map_or(Ok(()), |last| check_follows(path, last))?;
    let seeded = last
        .as_ref()
        .map_or(Ok(None), before_with_seed)
        .unwrap_or_else(|_| {
            let warning = Problem::warning(
                "the turn's record could not be read, so its seed was not looked for",
            );
            warnings.push(
                warning.help("if Seed is now blank, copy it from the workbook that was replaced"),
            );
            None
        });
    let was_edited = last
        .as_ref()
        .is_some_and(|last| std::fs::read(last.after()).ok() != std::fs::read(path).ok());
    let submissions = last.map_or(Ok(vec![]), |last| last.submissions())?.len();
    let undone = lock.undo(seeded.as_deref())?;
    warnings.extend(undone.warnings);
    let orders = archive.orders_folder();
    Ok(UndoneTurn {
        turn: undone.turn,
        replaced: undone.replaced,
        was_edited,
        submissions,
        orders,
        warnings,
    })
}

/// Undoing a turn that the workbook does not follow, such as one of an older copy, would not take it back one turn.
fn check_follows(path: &Path, last: &ArchivedTurn) -> Result<(), Problem> {
    let next = i64::from(last.number) + 1;
    let Some(LoadedGame { game, .. }) = LoadedGame::open(path)
        .ok()
        .filter(|found| found.game.turn() != next)
    else {
        return Ok(());
    };
    let problem = Problem::error(format!(
        "the game is at turn {}, but the last turn that is kept is {}",
        game.turn(),
        last.number
    ));
    let help = format!(
        "to go back to before turn {} all the same, set Turn to {next}",
        last.number
    );
    Err(game.point(problem.help(help), Settings, setting::TURN))
}

/// The workbook before a turn that made the game's seed, with that seed in it, so that the dice stay the same.
fn before_with_seed(turn: &ArchivedTurn) -> Result<Option<Vec<u8>>, Failure> {
    let record = TurnRecord::of(turn)?;
    if !record.is_seed_new {
        return Ok(None);
    }
    let loaded = replay::reopen(turn)?;
    let mut seeded = loaded.game.clone();
    seeded.set(Settings, setting::SEED, record.seed);
    let mut edits = game::edits(&loaded.book.sheets, &loaded.game, &seeded)?.edits;
    // The other edits would be the `Next from` columns', which belong to the end of a turn.
    let sheet = loaded
        .game
        .address(Settings.any(), setting::RULES.slot)
        .map(|at| at.sheet);
    edits.retain(|edit| Some(&edit.sheet) == sheet.as_ref());
    Ok(Some(loaded.book.write(&edits)?))
}
