//! Working a turn out, with all its files, in memory.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::due::{self, NextDue};
use super::next_turn::NextTurn;
use super::record::{self, TurnRecord};
use super::scripts::ScriptCopies;
use super::{CompletedRun, Failure, Replayed, RunRequest, edits, seed};
use crate::archive::{NewTurn, Submission};
use crate::digest;
use crate::game::{self, NationId, RowId, Settings, setting};
use crate::orders::doubts;
use crate::report::{self, Played, Summary};
use crate::schema::{Problem, Problems, name};
use crate::turn::Detail;

/// A turn that has been worked out, and not yet written.
pub struct PlayedTurn {
    pub number: u32,
    pub late_warnings: Problems,
    before: Vec<u8>,
    after: Vec<u8>,
    files: Vec<(PathBuf, Vec<u8>)>,
    submissions: Vec<Submission>,
    summary: Summary,
}

impl PlayedTurn {
    pub fn play(
        request: &RunRequest,
        next_turn: NextTurn,
        due: Option<NextDue>,
    ) -> Result<Self, Failure> {
        let path = &request.game;
        let mut record = begin_record(&next_turn)?;
        let scripts = match &request.out {
            Some(out) => ScriptCopies::for_folder(out, path, &next_turn.loaded.game)?,
            None => ScriptCopies::default(),
        };
        record.scripts = scripts.new_setting;
        let mut late_warnings = Vec::from_iter(
            due.as_ref()
                .and_then(|due| due.warning(&next_turn.loaded.game)),
        );
        record.is_overdue = !late_warnings.is_empty();
        record.due = due.map(|due| due.time.to_string().into());
        if request.when_due {
            late_warnings.extend(due::not_waited_for(&next_turn));
        }
        let start = next_turn.start();

        let NextTurn {
            loaded,
            received,
            last,
            undone,
        } = next_turn;
        let history = last.map_or(vec![], |(turn, _)| record::standings(&turn));
        let mut turn = Replayed::play(loaded, record, history, Detail::Reports)?;
        turn.record.is_overdue |= due::has_passed(&turn.outcome.game);
        let saved = turn.saved()?;
        turn.record.warnings.extend(saved.notes);
        let doubts = turn.played(|played| doubts::warnings(&start, played));
        turn.record.warnings.extend(doubts);
        if let Some(earlier) = undone.and_then(|undone| TurnRecord::of(&undone).ok()) {
            let changed = changed_reports(&turn, &earlier)?;
            turn.record.warnings.insert(0, changed);
        }

        let (after, mut files) = turn.write(&saved.edits)?;
        let next_turn_warnings = turn.loaded.next_turn_warnings(&after);
        if !next_turn_warnings.is_empty() {
            // The results were made beside the workbook, before these were known.
            turn.record.warnings.splice(..0, next_turn_warnings);
            files = turn.write(&saved.edits)?.1;
        }
        let after = after.bytes;
        let book = &turn.loaded.book;
        let before = book
            .bytes()
            .map_or_else(|| book.write(&[]), |bytes| Ok(bytes.to_vec()))?;
        let summary = turn.played(Summary::of);
        turn.record.seal(&before, &after, &files);
        turn.history.extend(report::standings(&turn.outcome));
        let kept = turn
            .record
            .files(turn.loaded.abilities.sources(), &turn.history)?;
        let files = files
            .into_iter()
            .map(|(path, bytes)| (path.into(), bytes))
            .chain(kept);
        let files = files
            .chain(record::csv_files(path))
            .chain(scripts.files)
            .collect();
        let number = turn.record.turn;
        // Nothing need wait while a large game's memory is given back.
        rayon::spawn(move || drop((turn, saved.edits)));
        Ok(Self {
            number,
            late_warnings,
            before,
            after,
            files,
            submissions: received.files,
            summary,
        })
    }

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

    /// The turn once it is in `folder`, with the `next` turn's workbook.
    pub fn completed(self, folder: PathBuf, next: PathBuf) -> CompletedRun {
        CompletedRun {
            folder,
            next,
            summary: self.summary,
            late_warnings: self.late_warnings,
        }
    }
}

/// All that is known before the turn is played.
fn begin_record(
    NextTurn {
        loaded,
        received,
        last,
        undone,
    }: &NextTurn,
) -> Result<TurnRecord, Problem> {
    let mut warnings = [received.warnings.as_slice(), &loaded.warnings].concat();
    let last_seed = last.as_ref().map(|(_, record)| record.seed.as_str());
    Ok(TurnRecord {
        format: game::FORMAT,
        version: record::VERSION.into(),
        turn: loaded.game.turn() as u32,
        seed: seed::of(&loaded.game, last_seed, &mut warnings)?,
        is_seed_new: loaded.game.is_blank(Settings, setting::SEED),
        is_rerun: undone.is_some(),
        intake: received.intake.clone(),
        submissions: received
            .files
            .iter()
            .map(|file| digest::hash(&file.bytes))
            .collect(),
        edits: last.as_ref().map_or(vec![], |(turn, _)| {
            edits::since(turn, &loaded.book, &mut warnings)
        }),
        warnings,
        ..TurnRecord::default()
    })
}

/// Tells the GM whose reports differ from those of the turn that was undone, the notice of the rerun aside.
fn changed_reports(turn: &Replayed, earlier: &TurnRecord) -> Result<Problem, Problem> {
    let files = turn.played(|played| {
        report::files(&Played {
            is_rerun: earlier.is_rerun,
            ..*played
        })
    })?;
    let changed = files
        .iter()
        .filter(|(path, bytes)| earlier.files.get(path) != Some(&digest::hash(bytes)));
    let changed: BTreeSet<&str> = changed
        .filter_map(|(path, _)| Some(path.rsplit_once('/')?.0))
        .collect();
    let game = &turn.outcome.game;
    let folders = report::folder_names(&turn.outcome.game);
    let has_changed = |nation: &NationId| {
        changed.contains(format!("players/{}", folders[nation.index()]).as_str())
    };
    let players = game
        .all()
        .filter(has_changed)
        .map(|nation| game.name(nation));
    let readers: Vec<&str> = players
        .chain(changed.contains("public").then_some("the public"))
        .collect();
    Ok(if readers.is_empty() {
        Problem::warning("this turn was run again, and no report has changed")
    } else {
        let whose = name::join(readers, "and");
        Problem::warning(format!(
            "this turn was run again, and the reports for {whose} have changed"
        ))
        .help("if the old ones were sent out, send these in their place")
    })
}
