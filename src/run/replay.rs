//! Playing a turn from its record. A night's run goes the same way, so a replay cannot differ from it.

use std::path::Path;

use super::record::{self, TurnRecord};
use super::{Failure, GameMap};
use crate::archive::{Archive, ArchivedTurn};
use crate::game::{self, OrderId, RowId, Saved, Settings, setting};
use crate::loaded_game::LoadedGame;
use crate::orders;
use crate::report::{self, Played, Standing};
use crate::schema::{Problem, Problems};
use crate::script::Library;
use crate::turn::{Detail, Dice, Outcome};
use crate::workbook::{Book, SavedWorkbook, SheetEdit};

/// Each file under its path in a turn's folder, with `/` between the names.
pub(super) type TurnFiles = Vec<(String, Vec<u8>)>;

/// A turn that has been played from its record.
pub struct Replayed {
    /// The game as it was before the turn.
    pub loaded: LoadedGame,
    pub outcome: Outcome,
    pub record: TurnRecord,
    /// The standings of the earlier turns.
    pub history: Vec<Standing>,
    /// It is read only where the turn's files are to be made.
    pub(super) map: GameMap,
}

/// Plays an archived turn again, the last one unless `turn` says which, with its own seed, scripts and
/// submissions. `path` is the game, or a folder that holds one turn, or the `game.xlsx` in such a folder.
pub fn replay(path: &Path, turn: Option<u32>, detail: Detail) -> Result<Replayed, Failure> {
    let turns = played_turns(path)?;
    let first = turns[0].number;
    let last = turns[turns.len() - 1].number;
    let wanted = turn.unwrap_or(last);
    let Some(found) = turns.iter().find(|found| found.number == wanted) else {
        let help = if first == last {
            format!("it has only turn {first}")
        } else {
            format!("it has turns {first} to {last}")
        };
        let problem = Problem::error(format!("the archive has no turn {wanted}"));
        return Err(problem.at(path.display()).help(help).into());
    };
    Replayed::of(found, TurnRecord::of(found)?, detail)
}

/// The last turn that is kept for what `path` names, and its replay.
pub fn last_played(path: &Path) -> Result<(ArchivedTurn, Replayed), Failure> {
    let mut turns = played_turns(path)?;
    let last = turns.swap_remove(turns.len() - 1);
    let replayed = Replayed::of(&last, TurnRecord::of(&last)?, Detail::Reports)?;
    Ok((last, replayed))
}

/// The turns that are kept for what `path` names, oldest first. There is at least one.
pub(super) fn played_turns(path: &Path) -> Result<Vec<ArchivedTurn>, Failure> {
    let mut turns = Archive::of(path).turns()?;
    if turns.is_empty() {
        turns.extend(in_folder(path).or_else(|| turn_that_wrote(path)));
    }
    if !turns.is_empty() {
        return Ok(turns);
    }
    let problem = if path.exists() {
        Problem::error("no turn of this game has been run")
            .help("after a run with --out, name the folder that it wrote")
    } else {
        Problem::error("there is no such file or folder")
    };
    Err(problem.at(path.display()).into())
}

/// The turn whose run with `--out` wrote this workbook.
pub(super) fn turn_that_wrote(workbook: &Path) -> Option<ArchivedTurn> {
    let archive = Archive::of(workbook);
    let workbook = archive.game();
    workbook.file_stem().filter(|&stem| stem == "game")?;
    in_folder(workbook.parent()?)
}

/// The turn that a folder holds, if it holds one.
fn in_folder(folder: &Path) -> Option<ArchivedTurn> {
    let mut turn = ArchivedTurn::at(0, folder.to_owned())?;
    // A damaged record is reported by whatever needs it.
    turn.number = TurnRecord::of(&turn).map_or(0, |record| record.turn);
    Some(turn)
}

/// The game as it was before an archived turn, with that turn's scripts.
pub(super) fn reopen(turn: &ArchivedTurn) -> Result<LoadedGame, Failure> {
    let scripts = record::scripts(turn)?;
    let game = Some(turn.folder.join(record::CSV_GAME))
        .filter(|it| it.is_dir())
        .unwrap_or_else(|| turn.before());
    Ok(LoadedGame::read(Book::open(&game)?, |_| {
        Library::of_files(scripts)
    })?)
}

impl Replayed {
    /// Plays an archived turn again.
    pub(super) fn of(
        turn: &ArchivedTurn,
        record: TurnRecord,
        detail: Detail,
    ) -> Result<Self, Failure> {
        let mut history = record::standings(turn);
        history.retain(|standing| standing.turn < record.turn.into());
        Ok(Self::play(reopen(turn)?, record, history, detail)?)
    }

    /// Plays a game's coming turn with the seed and the submissions that a record gives.
    pub(super) fn play(
        loaded: LoadedGame,
        record: TurnRecord,
        history: Vec<Standing>,
        detail: Detail,
    ) -> Result<Self, Problems> {
        let mut start = record.intake.added_to(&loaded.game);
        start.set(Settings, setting::SEED, record.seed.clone());
        let mut outcome = loaded.play(
            start,
            Dice::seeded(&record.seed, loaded.game.turn()),
            detail,
        )?;
        let notices: Vec<_> = record.intake.notices(&outcome.game).collect();
        outcome.record.submission_notices = notices.len();
        outcome.record.news.splice(..0, notices);
        if let Some(due) = &record.due {
            outcome.game.set(Settings, setting::DUE, due.clone());
        }
        if let Some(folder) = &record.scripts {
            outcome.game.set(Settings, setting::SCRIPTS, folder.clone());
        }
        if let Some(map) = &record.map {
            outcome.game.set(Settings, setting::MAP, map.clone());
        }
        Ok(Self {
            loaded,
            outcome,
            record,
            history,
            map: GameMap::default(),
        })
    }

    /// Calls `work` with the turn in the form that the reports take.
    pub fn played<T>(&self, work: impl FnOnce(&Played) -> T) -> T {
        let Self {
            loaded,
            outcome,
            record,
            history,
            map,
        } = self;
        work(&Played {
            before: &loaded.game,
            outcome,
            ground: map.ground.as_ref(),
            warnings: &record.warnings,
            edits: &record.edits,
            history,
            is_rerun: record.is_rerun,
            is_trial: false,
            is_overdue: record.is_overdue,
            order_rows: &|order: OrderId| outcome.game.sheet_row(order.any()),
        })
    }

    /// What the turn does to the workbook.
    pub(super) fn saved(&self) -> Result<Saved, Problems> {
        game::edits(
            &self.loaded.book.sheets,
            &self.loaded.game,
            &self.outcome.game,
        )
    }

    /// The workbook with these edits, and every result, report and order form. It uses up the book that was read,
    /// so that the reports can have its memory.
    pub(super) fn write(
        &mut self,
        edits: Vec<SheetEdit>,
    ) -> Result<(SavedWorkbook, TurnFiles), Problems> {
        let book = std::mem::replace(&mut self.loaded.book, Book::from_sheets(vec![]));
        let (after, files) = self
            .played(|played| rayon::join(move || book.save(&edits), || reports_and_forms(played)));
        Ok((after?, files?))
    }
}

/// Every result, report and order form.
pub(super) fn reports_and_forms(played: &Played) -> Result<TurnFiles, Problem> {
    let Outcome { game, record } = played.outcome;
    let (reports, forms) = rayon::join(
        || report::files(played),
        || orders::forms(game, &record.special_orders, played.is_overdue),
    );
    Ok(reports?.into_iter().chain(forms?).collect())
}
