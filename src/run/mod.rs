//! A night's turn of one game, from its file to its files.

mod coming;
mod record;
mod replay;
mod seed;

use std::path::{Path, PathBuf};

use coming::Coming;
pub use coming::coming;
use record::TurnRecord;
pub use replay::{Replayed, replay};
use serde::Serialize;

use crate::archive::{self, Archive, NewTurn, Submission};
use crate::campaign::Campaign;
use crate::game::{self, Settings, setting};
use crate::report::{self, Summary};
use crate::schema::{Problem, Problems};
use crate::turn::Detail;

/// Why nothing was written.
#[derive(Debug)]
pub enum Failure {
    /// A mistake in the game, or a failure.
    Mistakes(Problems),
    /// The same call may work later.
    NotNow(Box<Problem>),
}

/// A turn that has been run.
#[derive(Debug, Serialize)]
pub struct Ran {
    /// Where its results and reports are.
    pub folder: PathBuf,
    /// The workbook for the next turn.
    pub next: PathBuf,
    #[serde(flatten)]
    pub summary: Summary,
    /// What came up as the files were put in place.
    pub late_warnings: Problems,
}

/// A turn that has been worked out, and not yet written.
struct Worked {
    number: u32,
    before: Vec<u8>,
    after: Vec<u8>,
    files: Vec<(PathBuf, Vec<u8>)>,
    submissions: Vec<Submission>,
    summary: Summary,
}

/// Runs the coming turn of the game at `path`: in place, or with `out` into that folder.
pub fn run(path: &Path, out: Option<&Path>) -> Result<Ran, Failure> {
    let archive = Archive::of(path);
    if let Some(folder) = out {
        let worked = work(Coming::gather(path, Campaign::open(path)?, None)?)?;
        let next = archive.write_out(folder, &worked.new_turn())?;
        return Ok(Ran { folder: folder.to_owned(), next, summary: worked.summary, late_warnings: vec![] });
    }
    let mut lock = archive.lock()?;
    let campaign = Campaign::open(path)?;
    if !campaign.book.is_patchable() {
        let problem =
            Problem::error("only an xlsx or xlsm workbook can be updated in place").at(path.display());
        return Err(problem
            .help("add \"--out FOLDER\", and go on from the game.xlsx that is written there")
            .into());
    }
    let worked = work(Coming::gather(path, campaign, None)?)?;
    let mut late_warnings = std::mem::take(&mut lock.warnings);
    late_warnings.extend(lock.commit(&worked.new_turn())?);
    Ok(Ran {
        folder: archive.turn_folder(worked.number),
        next: path.to_owned(),
        summary: worked.summary,
        late_warnings,
    })
}

fn work(Coming { campaign, received, last }: Coming) -> Result<Worked, Problems> {
    let mut warnings = [received.warnings, campaign.warnings.clone()].concat();
    let record = TurnRecord {
        format: game::FORMAT,
        version: record::VERSION.into(),
        turn: campaign.game.turn() as u32,
        seed: seed::of(&campaign.game, &mut warnings)?,
        is_seed_new: campaign.game.is_blank(Settings, setting::SEED),
        intake: received.intake,
        warnings,
        ..TurnRecord::default()
    };
    let history = last.as_ref().map_or(vec![], |(turn, _)| record::standings(turn));
    let mut turn = Replayed::play(campaign, record, history, Detail::Reports)?;
    let book = &turn.campaign.book;
    let saved = game::edits(&book.sheets, &turn.campaign.game, &turn.outcome.game)?;
    turn.record.warnings.extend(saved.notes);
    let (after, files) =
        turn.played(|played| rayon::join(|| book.write(&saved.edits), || replay::files(played)));
    let summary = turn.played(Summary::of);
    let before = book.bytes().map_or_else(|| book.write(&[]), |bytes| Ok(bytes.to_vec()))?;
    let (after, files) = (after?, files?);
    turn.record.seal(&before, &after, &files);
    turn.history.extend(report::standings(&turn.outcome));
    let kept = turn.record.files(turn.campaign.abilities.sources(), &turn.history)?;
    let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes)).chain(kept).collect();
    Ok(Worked { number: turn.record.turn, before, after, files, submissions: received.files, summary })
}

impl Worked {
    fn new_turn(&self) -> NewTurn<'_> {
        NewTurn {
            number: self.number,
            before: &self.before,
            after: &self.after,
            files: &self.files,
            submissions: &self.submissions,
        }
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Mistakes(problems)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Mistakes(vec![problem])
    }
}

impl From<archive::Error> for Failure {
    fn from(error: archive::Error) -> Self {
        match error {
            archive::Error::NotNow(problem) => Self::NotNow(problem),
            archive::Error::Failed(problem) => Self::from(*problem),
        }
    }
}
