//! Plays a turn and makes all its files, in memory.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::due::{self, NextDue};
use super::next_turn::NextTurn;
use super::record::{self, TurnRecord};
use super::replay::{TurnFiles, reports_and_forms};
use super::scripts::ScriptCopies;
use super::{CompletedRun, Failure, GameMap, Replayed, RunRequest, edits, seed};
use crate::archive::{NewTurn, Submission};
use crate::digest;
use crate::game::{self, NationId, RowId, Saved, Settings, setting};
use crate::orders::doubts;
use crate::report::{self, Played, Summary};
use crate::schema::{Problem, Problems, name};
use crate::turn::Detail;
use crate::workbook::SheetEdit;

/// A turn that has been played, with its files made but not yet written.
pub struct PlayedTurn {
    pub number: u32,
    /// The warnings that are printed, but are not in the results.
    pub late_warnings: Problems,
    /// The workbook as it was read.
    before: Vec<u8>,
    /// The workbook for the next turn.
    after: Vec<u8>,
    /// The results, reports and record, by their paths in the turn's folder.
    files: Vec<(PathBuf, Vec<u8>)>,
    submissions: Vec<Submission>,
    summary: Summary,
}

impl PlayedTurn {
    /// Plays the turn. `due` is what the `Due` setting moves on to, if it does.
    pub fn play(
        request: &RunRequest,
        next_turn: NextTurn,
        due: Option<NextDue>,
    ) -> Result<Self, Failure> {
        let game = &next_turn.loaded.game;
        let mut record = begin_record(&next_turn)?;
        let scripts = match &request.out {
            Some(out) => ScriptCopies::for_folder(out, &request.game, game)?,
            None => ScriptCopies::default(),
        };
        record.scripts = scripts.new_setting;
        let mut map = GameMap::beside(&request.game, game);
        let map_copy = request
            .out
            .as_ref()
            .and_then(|out| map.copy_for_folder(out, game));
        record.map = map_copy.as_ref().and_then(|copy| copy.new_setting.clone());
        record.warnings.append(&mut map.warnings);

        // These depend on the clock, so they stay out of the results, which a replay must give again.
        let mut late_warnings = vec![];
        if let Some(due) = due {
            late_warnings.extend(due.warning(game));
            record.is_overdue = !late_warnings.is_empty();
            record.due = Some(due.time.to_string().into());
        }
        if request.when_due {
            late_warnings.extend(due::not_waited_for(&next_turn));
        }

        // The turn is played from its record, just as a replay will be.
        let history = match &next_turn.last {
            Some((last, _)) => record::standings(last),
            None => vec![],
        };
        let mut turn = Replayed::play(next_turn.loaded, record, history, Detail::Reports)?;
        turn.map = map;
        turn.record.is_overdue |= due::has_passed(&turn.outcome.game);
        let (saved, doubts) = edits_and_doubts(&turn);
        let saved = saved?;

        turn.record.warnings.extend(saved.notes);
        turn.record.warnings.extend(doubts);
        if let Some(undone) = &next_turn.undone
            && let Ok(earlier) = TurnRecord::of(undone)
        {
            let changed = changed_reports(&turn, &earlier)?;
            turn.record.warnings.insert(0, changed);
        }

        let before = match turn.loaded.book.bytes() {
            Some(bytes) => bytes.to_vec(),
            // A folder of CSV files is archived as a workbook made from them.
            None => turn.loaded.book.write(&[])?,
        };
        let (after, reports) = make_workbook_and_reports(&mut turn, saved.edits)?;
        let summary = turn.played(Summary::of);
        turn.record.note_hashes(&before, &after, &reports);
        turn.history.extend(report::standings(&turn.outcome));

        let mut files: Vec<_> = reports
            .into_iter()
            .map(|(path, bytes)| (path.into(), bytes))
            .collect();
        files.extend(
            turn.record
                .files(turn.loaded.abilities.sources(), &turn.history)?,
        );
        files.extend(record::csv_files(&request.game));
        files.extend(scripts.files);
        files.extend(turn.map.copy_to_keep());
        files.extend(map_copy.map(|copy| copy.file));

        let number = turn.record.turn;
        // Nothing need wait while a large game's memory is given back.
        rayon::spawn(move || drop(turn));
        Ok(Self {
            number,
            late_warnings,
            before,
            after,
            files,
            submissions: next_turn.received.files,
            summary,
        })
    }

    /// The turn as the archive takes it.
    pub fn new_turn(&self) -> NewTurn<'_> {
        let Self {
            number,
            before,
            after,
            files,
            submissions,
            ..
        } = self;
        NewTurn {
            number: *number,
            before,
            after,
            files,
            submissions,
        }
    }

    /// The report of the run, once its files are in `folder` and the next workbook is at `next`.
    pub fn completed(self, folder: PathBuf, next: PathBuf) -> CompletedRun {
        CompletedRun {
            folder,
            next,
            summary: self.summary,
            late_warnings: self.late_warnings,
        }
    }
}

/// What the turn does to the workbook, and the warnings of what may not have been meant.
fn edits_and_doubts(turn: &Replayed) -> (Result<Saved, Problems>, Problems) {
    let sheets = &turn.loaded.book.sheets;
    let intake = &turn.record.intake;
    turn.played(|played| {
        rayon::join(
            || game::edits(sheets, played.before, &played.outcome.game),
            || doubts::warnings(&intake.added_to(played.before), played),
        )
    })
}

/// The next turn's workbook, and every result, report and order form.
fn make_workbook_and_reports(
    turn: &mut Replayed,
    edits: Vec<SheetEdit>,
) -> Result<(Vec<u8>, TurnFiles), Problems> {
    let (after, mut reports) = turn.write(edits)?;
    let next_turn_warnings = turn.loaded.next_turn_warnings(&after);
    if !next_turn_warnings.is_empty() {
        // The results were made beside the workbook, before these were known.
        turn.record.warnings.splice(..0, next_turn_warnings);
        reports = turn.played(reports_and_forms)?;
    }
    Ok((after.bytes, reports))
}

/// A record of all that is known before the turn is played.
fn begin_record(next_turn: &NextTurn) -> Result<TurnRecord, Problem> {
    let NextTurn {
        loaded,
        received,
        last,
        undone,
    } = next_turn;
    let mut warnings = [
        received.warnings.as_slice(),
        &received.posted.warnings(),
        &loaded.warnings,
    ]
    .concat();
    let last_seed = last.as_ref().map(|(_, record)| record.seed.as_str());
    let seed = seed::of(&loaded.game, last_seed, &mut warnings)?;
    let edits = match last {
        Some((turn, _)) => edits::since(turn, loaded, &mut warnings),
        None => vec![],
    };
    let submissions = received.files.iter().map(|file| digest::hash(&file.bytes));
    Ok(TurnRecord {
        format: loaded.game.format(),
        version: record::VERSION.into(),
        turn: loaded.game.turn() as u32,
        seed,
        is_seed_new: loaded.game.is_blank(Settings, setting::SEED),
        is_rerun: undone.is_some(),
        intake: received.intake.clone(),
        submissions: submissions.collect(),
        edits,
        warnings,
        ..TurnRecord::default()
    })
}

/// Tells the GM whose reports differ from those of the turn that was undone.
fn changed_reports(turn: &Replayed, earlier: &TurnRecord) -> Result<Problem, Problem> {
    // Every report of a rerun says that it is one, which is no change worth telling.
    let files = turn.played(|played| {
        report::files(&Played {
            is_rerun: earlier.is_rerun,
            ..*played
        })
    })?;
    let changed_folders: BTreeSet<&str> = files
        .iter()
        .filter(|(path, bytes)| earlier.files.get(path) != Some(&digest::hash(bytes)))
        .filter_map(|(path, _)| Some(path.rsplit_once('/')?.0))
        .collect();

    let game = &turn.outcome.game;
    let folders = report::folder_names(game);
    let mut readers = vec![];
    for nation in game.all::<NationId>() {
        if changed_folders.contains(format!("players/{}", folders[nation.index()]).as_str()) {
            readers.push(game.name(nation));
        }
    }
    if changed_folders.contains("public") {
        readers.push("the public");
    }

    if readers.is_empty() {
        return Ok(Problem::warning(
            "this turn was run again, and no report has changed",
        ));
    }
    let whose = name::join(readers, "and");
    let warning = Problem::warning(format!(
        "this turn was run again, and the reports for {whose} have changed"
    ));
    Ok(warning.help("if the old ones were sent out, send these in their place"))
}
