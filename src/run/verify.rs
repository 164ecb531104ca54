//! Plays every archived turn again, and compares its files with the replay's.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::cells::{self, shown};
use super::record::{TurnRecord, VERSION};
use super::{Failure, GameMap, Replayed, replay};
use crate::archive::ArchivedTurn;
use crate::digest;
use crate::schema::{Problem, Problems};
use crate::turn::Detail;
use crate::workbook::{Book, Sheet};

const RESULTS: &str = "results.xlsx";
/// What another version must agree on. Its wording and its other columns may differ.
const ESSENTIALS: [(&str, &[&str]); 5] = [
    ("Orders", &["Nation", "Order", "Status"]),
    ("Battles", &["Place", "Side", "Nation", "Losses", "Result"]),
    ("Roster", &["Nation", "ID", "Type", "Count", "Men", "Place"]),
    (
        "Treasury",
        &[
            "Nation",
            "Opening",
            "Income",
            "Spent",
            "Maintenance",
            "Other",
            "Closing",
        ],
    ),
    ("Dice", &["Die", "Result"]),
];

/// What verifying one turn found.
#[derive(Debug, Serialize)]
pub struct VerifiedTurn {
    pub turn: u32,
    pub verdict: ReplayVerdict,
    /// The version that played it, if that is not this one.
    pub other_version: Option<String>,
    pub problems: Problems,
}

/// Whether a turn's files agree with its replay.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplayVerdict {
    Confirmed,
    /// Its files are as another version wrote them, and this one plays the turn differently.
    OtherVersion,
    /// Its files are not what the turn gives.
    Changed,
}

/// Replays every turn that is kept for a game, or the one in a folder.
pub fn verify(path: &Path) -> Result<Vec<VerifiedTurn>, Failure> {
    let turns = replay::played_turns(path)?;
    // A few at a time, since a large game fills memory.
    let batches = turns.chunks(rayon::current_num_threads());
    Ok(batches
        .flat_map(|batch| batch.par_iter().map(VerifiedTurn::of).collect::<Vec<_>>())
        .collect())
}

impl VerifiedTurn {
    fn of(turn: &ArchivedTurn) -> Self {
        let record = TurnRecord::of(turn);
        let other_version = record
            .as_ref()
            .ok()
            .map(|it| it.version.clone())
            .filter(|it| it != VERSION);
        let mut problems = record.map_or_else(
            |failure| failure.problems().to_vec(),
            |record| check(turn, &record),
        );
        for problem in &mut problems {
            problem.message = format!("turn {}: {}", turn.number, problem.message);
        }
        let verdict = match (problems.is_empty(), problems.iter().any(Problem::is_error)) {
            (true, _) => ReplayVerdict::Confirmed,
            (_, true) => ReplayVerdict::Changed,
            _ => ReplayVerdict::OtherVersion,
        };
        Self {
            turn: turn.number,
            verdict,
            other_version,
            problems,
        }
    }
}

/// All that is wrong with an archived turn.
fn check(turn: &ArchivedTurn, record: &TurnRecord) -> Problems {
    if record.turn != turn.number {
        return Problem::error(format!("its folder holds turn {}", record.turn))
            .at(turn.folder.display())
            .into();
    }
    let replayed = Replayed::of(turn, record.clone(), Detail::Reports).and_then(|mut replayed| {
        replayed.map = GameMap::kept_with(turn, &replayed.loaded.game);
        let edits = replayed.saved()?.edits;
        Ok(replayed.write(edits)?)
    });
    let is_ours = record.version == VERSION;
    let mut problems = match &replayed {
        Ok((after, files)) => compare(turn, record, Some(&after.bytes), files),
        Err(_) if !is_ours => compare(turn, record, None, &[]),
        Err(failure) => {
            let problem =
                Problem::error("it cannot be played again, because:").at(turn.folder.display());
            [&[problem], failure.problems()].concat()
        }
    };
    if !is_ours && problems.is_empty() {
        let results = replayed
            .ok()
            .and_then(|(_, files)| files.into_iter().find(|(path, _)| path == RESULTS));
        problems.extend(
            disagreement(turn, results.map(|(_, bytes)| bytes)).map(|how| {
                Problem::warning(format!(
                    "version {} played it, and version {VERSION} {how}",
                    record.version
                ))
                .at(turn.folder.display())
                .help("its files are as they were written; that version can confirm them")
            }),
        );
    }
    // If the workbook that the replay began from was changed, that is the cause of all the rest.
    let is_intact =
        std::fs::read(turn.before()).is_ok_and(|bytes| digest::hash(&bytes) == record.before);
    if !is_intact && !problems.is_empty() {
        problems =
            vec![Problem::error("this file is lost, or was changed").at(turn.before().display())];
    }
    problems.extend(lost_submissions(turn, record));
    problems
}

/// Compares each archived file with the replay's. `after` is the replay's workbook, and `files` are its reports.
fn compare(
    turn: &ArchivedTurn,
    record: &TurnRecord,
    after: Option<&[u8]>,
    files: &[(String, Vec<u8>)],
) -> Problems {
    let is_ours = record.version == VERSION;
    let fresh: HashMap<&str, &[u8]> = files
        .iter()
        .map(|(path, bytes)| (path.as_str(), &bytes[..]))
        .collect();
    let mut names: BTreeSet<&str> = record.files.keys().map(String::as_str).collect();
    // Another version need not have written every file that this one does.
    if is_ours {
        names.extend(fresh.keys());
    }

    let mut all = vec![FileToCompare {
        path: turn.after(),
        hash: Some(&record.after),
        fresh: after,
    }];
    all.extend(names.into_iter().map(|name| FileToCompare {
        path: turn.folder.join(name),
        hash: record.files.get(name),
        fresh: fresh.get(name).copied(),
    }));
    all.par_iter()
        .filter_map(|file| Some(Problem::error(file.fault(is_ours)?).at(file.path.display())))
        .collect()
}

/// One file of an archived turn.
struct FileToCompare<'a> {
    path: PathBuf,
    /// The hash that the record gives for it.
    hash: Option<&'a String>,
    /// The same file, from the replay.
    fresh: Option<&'a [u8]>,
}

impl FileToCompare<'_> {
    /// What is wrong with it, if anything. `is_ours` if this version played the turn.
    fn fault(&self, is_ours: bool) -> Option<String> {
        let Ok(kept) = std::fs::read(&self.path) else {
            return Some("this file is missing".into());
        };
        if self.fresh == Some(&kept) {
            return None;
        }
        let is_intact = self.hash == Some(&digest::hash(&kept));
        // Computers may draw the same picture a little differently.
        let is_picture = self.path.extension().is_some_and(|it| it == "png");
        if is_intact && (!is_ours || is_picture) {
            return None;
        }
        let how = match self.fresh {
            Some(fresh) => difference(&self.path, kept, fresh)?,
            None => String::new(),
        };
        Some(match (is_intact, is_ours) {
            (true, _) => format!("the turn's record does not give this file{how}"),
            (_, true) => format!("this file was changed{how}"),
            _ => "this file was changed".into(),
        })
    }
}

/// Where a file differs from the replay's. `None` if it was only saved again.
fn difference(path: &Path, kept: Vec<u8>, fresh: &[u8]) -> Option<String> {
    let name = path.to_string_lossy();
    let Ok(fresh) = Book::from_bytes(&name, fresh.to_vec()) else {
        // It is not a workbook. An editor may have changed its line ends, and nothing else.
        let is_kept = |byte: &&u8| **byte != b'\r';
        return kept
            .iter()
            .filter(is_kept)
            .ne(fresh.iter().filter(is_kept))
            .then(String::new);
    };
    let Ok(kept) = Book::from_bytes(&name, kept) else {
        return Some(": it cannot be read".into());
    };
    let in_sheet = |fresh: &Sheet| match kept.sheet(&fresh.name) {
        Some(kept) => first_difference(kept, fresh),
        None => Some(format!(": it has no sheet {}", fresh.name)),
    };
    fresh.sheets.iter().find_map(in_sheet)
}

/// The first cell in which two sheets differ, in words to end a message with.
fn first_difference(kept: &Sheet, fresh: &Sheet) -> Option<String> {
    let rows = fresh.rows.iter().chain(&kept.rows);
    rows.flat_map(|row| row.cells.iter().map(|cell| (row.number, cell.column)))
        .find_map(|(row, column)| {
            let [is, should] = [kept, fresh].map(|sheet| shown(sheet.cell(row, column)));
            let at = || kept.address(row, column);
            (is != should)
                .then(|| format!(": {} is \"{is}\", and the replay gives \"{should}\"", at()))
        })
}

/// How this version's results differ in their essentials from those that another wrote, if they do.
fn disagreement(turn: &ArchivedTurn, results: Option<Vec<u8>>) -> Option<String> {
    let books =
        [turn.read(RESULTS).ok(), results].map(|bytes| Book::from_bytes(RESULTS, bytes?).ok());
    let [Some(kept), Some(fresh)] = &books else {
        return Some("cannot play it again".into());
    };
    let differs = |(sheet, headers): &&(&str, &[&str])| {
        cells::table(kept, sheet, headers) != cells::table(fresh, sheet, headers)
    };
    ESSENTIALS
        .iter()
        .find(differs)
        .map(|(sheet, _)| format!("gives a different {sheet} sheet"))
}

/// Reports it if a file that the turn read is no longer in its record as it was.
fn lost_submissions(turn: &ArchivedTurn, record: &TurnRecord) -> Option<Problem> {
    let kept: BTreeSet<String> = turn
        .submissions()
        .iter()
        .flatten()
        .map(|file| digest::hash(&file.bytes))
        .collect();
    let problem = Problem::error("a file that a player sent is lost, or was changed")
        .at(turn.folder.display());
    record
        .submissions
        .iter()
        .any(|hash| !kept.contains(hash))
        .then_some(problem)
}
