//! A night's turn of one game, from its file to its files.

mod seed;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::archive::{self, Archive, NewTurn};
use crate::campaign::Campaign;
use crate::game::{self, OrderId, RowId, Settings, setting};
use crate::report::{self, Played, Summary};
use crate::schema::{Problem, Problems};
use crate::turn::{Detail, Dice};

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
    summary: Summary,
}

/// Runs the coming turn of the game at `path`: in place, or with `out` into that folder.
pub fn run(path: &Path, out: Option<&Path>) -> Result<Ran, Failure> {
    let archive = Archive::of(path);
    if let Some(folder) = out {
        let worked = work(&Campaign::open(path)?, vec![])?;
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
    let worked = work(&campaign, std::mem::take(&mut lock.warnings))?;
    let late_warnings = lock.commit(&worked.new_turn())?;
    Ok(Ran {
        folder: archive.turn_folder(worked.number),
        next: path.to_owned(),
        summary: worked.summary,
        late_warnings,
    })
}

fn work(campaign: &Campaign, mut warnings: Problems) -> Result<Worked, Problems> {
    let Campaign { book, game: before, .. } = campaign;
    warnings.extend(campaign.warnings.iter().cloned());
    let seed = seed::of(before, &mut warnings)?;
    let mut start = before.clone();
    start.set(Settings, setting::SEED, seed.clone());
    let outcome = campaign.play(start, Dice::seeded(&seed, before.turn()), Detail::Reports)?;
    let saved = game::edits(&book.sheets, before, &outcome.game)?;
    warnings.extend(saved.notes);

    let order_rows = |order: OrderId| outcome.game.sheet_row(order.any());
    let played = Played {
        before,
        outcome: &outcome,
        warnings: &warnings,
        edits: &[],
        history: &[],
        is_rerun: false,
        order_rows: &order_rows,
    };
    let (after, files) = rayon::join(|| book.write(&saved.edits), || report::files(&played));
    Ok(Worked {
        number: before.turn() as u32,
        before: book.bytes().map_or_else(|| book.write(&[]), |bytes| Ok(bytes.to_vec()))?,
        after: after?,
        files: files?.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect(),
        summary: Summary::of(&played),
    })
}

impl Worked {
    fn new_turn(&self) -> NewTurn<'_> {
        NewTurn {
            number: self.number,
            before: &self.before,
            after: &self.after,
            files: &self.files,
            submissions: &[],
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
