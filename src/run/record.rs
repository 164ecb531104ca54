//! A turn's `record/`: all that it takes, besides the workbook, to play the turn again to the same files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Failure;
use crate::archive::ArchivedTurn;
use crate::digest::hash;
use crate::orders::Intake;
use crate::report::{Edit, Standing};
use crate::schema::format::FORMAT;
use crate::schema::{Problem, Problems, Text};

/// The version of the program.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const TURN: &str = "record/turn.json";
const SCRIPTS: &str = "record/scripts.json";
/// The copy of a game that is a folder of CSV files. The workbook made from them would not do for a replay,
/// since it has lost how the numbers were typed.
pub const CSV_GAME: &str = "record/game";
const STANDINGS: &str = "record/standings.csv";

/// How a turn was played. Later releases must read it, so a new field needs a default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnRecord {
    pub format: i64,
    /// Of the program that played it.
    pub version: String,
    pub turn: u32,
    pub seed: Text,
    /// The workbook had no seed, and the run made this one.
    pub is_seed_new: bool,
    pub is_rerun: bool,
    /// What the run moved `Due` on to.
    pub due: Option<Text>,
    /// `Due`, as the run left it, had passed already.
    pub is_overdue: bool,
    /// What the run changed the `Scripts` setting to, having copied the scripts there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scripts: Option<Text>,
    /// The same for the `Map` setting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Text>,
    pub intake: Intake,
    /// The hash of each file that was sent.
    pub submissions: Vec<String>,
    pub warnings: Problems,
    pub edits: Vec<Edit>,
    /// The hash of the workbook as it was read.
    pub before: String,
    /// The hash of the workbook as it was written.
    pub after: String,
    /// The hash of each result and report, by its path.
    pub files: BTreeMap<String, String>,
}

impl TurnRecord {
    /// The record of an archived turn.
    pub fn of(turn: &ArchivedTurn) -> Result<Self, Failure> {
        let record: Self = read_json(turn, TURN)?;
        if record.format > FORMAT {
            let message = format!(
                "turn {} is kept in format {}, by a newer turnsheet",
                turn.number, record.format
            );
            return Err(Problem::error(message)
                .at(turn.folder.display())
                .help("install a newer turnsheet")
                .into());
        }
        Ok(record)
    }

    /// Notes the hashes of a turn's files.
    pub fn note_hashes(&mut self, before: &[u8], after: &[u8], files: &[(String, Vec<u8>)]) {
        self.files = files
            .par_iter()
            .map(|(path, bytes)| (path.clone(), hash(bytes)))
            .collect();
        (self.before, self.after) = rayon::join(|| hash(before), || hash(after));
    }

    /// The files of `record/`. `standings` are those of every turn so far, so that the next turn reads only
    /// this folder.
    pub fn files(
        &self,
        scripts: Vec<(String, String)>,
        standings: &[Standing],
    ) -> Result<[(PathBuf, Vec<u8>); 3], Problem> {
        let mut table = csv::Writer::from_writer(vec![]);
        for standing in standings {
            table.serialize(standing).map_err(unwritable)?;
        }
        let turn = serde_json::to_vec_pretty(self).map_err(unwritable)?;
        let scripts = serde_json::to_vec_pretty(&scripts).map_err(unwritable)?;
        let standings = table.into_inner().map_err(unwritable)?;
        Ok([
            (TURN.into(), turn),
            (SCRIPTS.into(), scripts),
            (STANDINGS.into(), standings),
        ])
    }
}

/// The record's copies of the sheets of a game that is a folder. A workbook has none.
pub fn csv_files(game: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = vec![];
    for entry in fs::read_dir(game).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_sheet = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("tsv"));
        if is_sheet && let Ok(bytes) = fs::read(&path) {
            files.push((Path::new(CSV_GAME).join(entry.file_name()), bytes));
        }
    }
    files.sort();
    files
}

/// The file name and source of each script that a turn could use.
pub fn scripts(turn: &ArchivedTurn) -> Result<Vec<(String, String)>, Failure> {
    read_json(turn, SCRIPTS)
}

/// How the nations stood after each turn up to this one. Only the charts need it, so damage loses just them.
pub fn standings(turn: &ArchivedTurn) -> Vec<Standing> {
    let bytes = turn.read(STANDINGS).unwrap_or_default();
    csv::Reader::from_reader(bytes.as_slice())
        .into_deserialize()
        .map_while(Result::ok)
        .collect()
}

fn unwritable(error: impl std::error::Error) -> Problem {
    Problem::error(format!("cannot write the record: {error}"))
}

fn read_json<T: DeserializeOwned>(turn: &ArchivedTurn, file: &str) -> Result<T, Failure> {
    serde_json::from_slice(&turn.read(file)?).map_err(|error| {
        let problem = Problem::error(format!(
            "the record of turn {} is damaged: {error}",
            turn.number
        ));
        problem
            .at(turn.folder.join(file).display())
            .help("put back a copy of this file, if you have one")
            .into()
    })
}
