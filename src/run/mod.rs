//! Runs a game's turn, from reading its workbook to writing its files, and replays, verifies and undoes the
//! turns that are archived.

mod cells;
mod dice_check;
mod due;
mod edits;
mod game_map;
mod next_turn;
mod night;
mod offer;
mod played_turn;
mod record;
mod replay;
mod scripts;
mod seed;
mod undo;
mod verify;

use std::path::{Path, PathBuf};

pub use dice_check::{DiceCheck, PromisedHash, check_dice};
pub use due::{awaited_players, has_passed};
pub use game_map::GameMap;
use next_turn::NextTurn;
pub use next_turn::{last_format, preview, preview_in_full};
pub use night::run_all;
pub use offer::{OfferedRow, offer};
use played_turn::PlayedTurn;
pub use replay::{Replayed, last_played, replay};
use serde::Serialize;
pub use undo::{UndoneTurn, undo};
pub use verify::{ReplayVerdict, VerifiedTurn, verify};

use crate::archive::{self, Archive};
use crate::game::{Settings, setting};
use crate::loaded_game::LoadedGame;
use crate::report::Summary;
use crate::schema::{Problem, Problems};

/// Why nothing was written.
#[derive(Debug)]
pub enum Failure {
    /// A mistake in the game, or a failure.
    Mistakes(Problems),
    /// The same call may work later.
    NotNow(Box<Problem>),
    /// The turn is not due yet.
    NotDue(Box<Problem>),
    /// The game is not at the turn that was asked for, and waiting will not bring it there.
    OtherTurn(Box<Problem>),
}

/// Which turn to run, and where its files go.
#[derive(Debug, Clone, Default)]
pub struct RunRequest {
    pub game: PathBuf,
    /// The folder to write to, leaving the game untouched.
    pub out: Option<PathBuf>,
    /// The submissions, if they are not in the game's own folder of orders.
    pub orders: Option<PathBuf>,
    /// Run only if the game is at this turn.
    pub turn: Option<u32>,
    /// Run only if the turn is due, and then move `Due` on.
    pub when_due: bool,
}

/// A turn that has been played and written, as `run` reports it.
#[derive(Debug, Serialize)]
pub struct CompletedRun {
    /// Where its results and reports are.
    pub folder: PathBuf,
    /// The workbook for the next turn.
    pub next: PathBuf,
    #[serde(flatten)]
    pub summary: Summary,
    /// What concerns this computer's files or its clock, and so is not in the results.
    pub late_warnings: Problems,
}

/// Tries once to run the coming turn of a game. `last_kept` is its last archived turn when the run was asked for.
fn run(request: &RunRequest, last_kept: Option<u32>) -> Result<CompletedRun, Failure> {
    match &request.out {
        Some(folder) => run_to_folder(request, folder),
        None => run_in_place(request, last_kept),
    }
}

/// Leaves the game as it is, and so needs no lock.
fn run_to_folder(request: &RunRequest, folder: &Path) -> Result<CompletedRun, Failure> {
    let mut played = play_if_wanted(request, LoadedGame::open(&request.game)?)?;
    played.late_warnings.extend(still_open(&request.game));
    let next = Archive::of(&request.game).write_out(folder, &played.new_turn())?;
    Ok(played.completed(folder.to_owned(), next))
}

fn run_in_place(request: &RunRequest, last_kept: Option<u32>) -> Result<CompletedRun, Failure> {
    let archive = Archive::of(&request.game);
    let mut lock = archive.lock()?;

    // Two runs that overlap must play one turn between them. With --when-due, Due sees to that.
    if let Some(turn) = last_turn_kept(request)
        && Some(turn) > last_kept
        && !request.when_due
    {
        let problem = Problem::error(format!(
            "another run played turn {turn} while this one waited"
        ));
        return Err(Failure::OtherTurn(Box::new(
            problem.at(request.game.display()),
        )));
    }

    let loaded = LoadedGame::open(&request.game)?;
    if !loaded.book.is_patchable() {
        return Err(cannot_update(&request.game).into());
    }
    let mut played = play_if_wanted(request, loaded)?;

    played.late_warnings.append(&mut lock.warnings);
    let warnings = lock.commit(&played.new_turn())?;
    played.late_warnings.extend(warnings);
    let folder = archive.turn_folder(played.number);
    Ok(played.completed(folder, request.game.clone()))
}

/// The number of the game's last archived turn.
fn last_turn_kept(request: &RunRequest) -> Option<u32> {
    Some(Archive::of(&request.game).turns().ok()?.pop()?.number)
}

/// Plays the turn in memory, unless `--turn` or `--when-due` says not to.
fn play_if_wanted(request: &RunRequest, loaded: LoadedGame) -> Result<PlayedTurn, Failure> {
    let game = &loaded.game;
    let now = loaded.game.turn();
    if let Some(wanted) = request.turn.filter(|&wanted| i64::from(wanted) != now) {
        let problem = Problem::error(format!(
            "the game is at turn {now}, so turn {wanted} was not run"
        ));
        return Err(Failure::OtherTurn(Box::new(game.point(
            problem,
            Settings,
            setting::TURN,
        ))));
    }
    let next_turn = NextTurn::gather(&request.game, loaded, request.orders.as_deref())?;
    let due = if request.when_due {
        due::check(&next_turn, jiff::ZonedDateTime::now().datetime())?
    } else {
        None
    };
    PlayedTurn::play(request, next_turn, due)
}

/// Warns that the game is open in a spreadsheet program, if it is.
pub fn still_open(game: &Path) -> Option<Problem> {
    Archive::of(game).check_closed().err()?;
    let warning = Problem::warning(
        "it is open in a spreadsheet program, so only what has been saved was read",
    );
    Some(
        warning
            .at(game.display())
            .help("save and close it before you run the turn"),
    )
}

fn cannot_update(game: &Path) -> Problem {
    Problem::error("only an xlsx or xlsm workbook can be updated in place")
        .at(game.display())
        .help("add \"--out FOLDER\", and go on from the game.xlsx that is written there")
}

impl Failure {
    /// What to tell the GM.
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Mistakes(problems) => problems,
            Self::NotNow(problem) | Self::NotDue(problem) | Self::OtherTurn(problem) => {
                std::slice::from_ref(problem)
            }
        }
    }

    /// The failure to report after a panic, whose own message has been printed already.
    pub fn own_fault() -> Self {
        let problem = Problem::error("turnsheet met a fault of its own, and stopped");
        problem
            .help("please report it, with the lines above and the workbook")
            .into()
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
