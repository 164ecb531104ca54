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

    // If there is no last turn, the lock's own `undo` says so.
    let mut seeded = None;
    let mut was_edited = false;
    let mut submissions = 0;
    if let Some(last) = archive.turns()?.pop() {
        check_follows(path, &last)?;
        match before_with_seed(&last) {
            Ok(workbook) => seeded = workbook,
            Err(_) => warnings.push(
                Problem::warning(
                    "the turn's record could not be read, so its seed was not looked for",
                )
                .help("if Seed is now blank, copy it from the workbook that was replaced"),
            ),
        }
        was_edited = std::fs::read(last.after()).ok() != std::fs::read(path).ok();
        submissions = last.submissions()?.len();
    }

    let undone = lock.undo(seeded.as_deref())?;
    if let Some(unfinished) = undone.unfinished {
        warnings.push(unfinished);
        submissions = 0;
    }
    Ok(UndoneTurn {
        turn: undone.turn,
        replaced: undone.replaced,
        was_edited,
        submissions,
        orders: archive.orders_folder(),
        warnings,
    })
}

/// Refuses a workbook that is not at the turn after `last`, such as an older copy. Undoing `last` would not take
/// it back by one turn.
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

/// If the turn made the game's seed: the workbook before it, with that seed filled in, so that a rerun has the
/// same dice.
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
