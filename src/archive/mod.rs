//! The files that a game keeps beside its workbook, and the all-or-nothing changes to both.
//!
//! ```text
//! NAME-turns/0007/              a turn that the workbook has played
//! NAME-turns/undone/0007-1/     a turn that was undone, with the workbook that `undo` replaced
//! NAME-turns/set-aside/0007-1/  a turn that the workbook never reached, or went back from by hand
//! NAME-turns/sent.log           the reminders and failures that were sent to Discord
//! NAME-orders/                  the players' submissions
//! NAME-last-run.txt
//! NAME.lock
//! ```

mod disk;
mod in_use;
mod lock;
mod out;
mod privacy;
mod sent_log;
mod submissions;
#[cfg(test)]
mod tests;
mod transaction;
mod turns;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub use disk::stays_inside;
pub use privacy::Privacy;
pub use sent_log::{SendState, SentLog};
pub use submissions::Submission;
pub use turns::{ArchivedTurn, NewTurn};

use crate::schema::Problem;

/// Where one game's files are. Reading needs no lock; changing the game goes through [`Archive::lock`].
#[derive(Debug, Clone)]
pub struct Archive {
    /// The game itself, also where it was named by a link.
    game: PathBuf,
    /// The link that it was named by, if any.
    link: Option<PathBuf>,
}

/// Why nothing was changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The game is in use, so the same call may work later.
    #[error("{0}")]
    NotNow(Box<Problem>),
    #[error("{0}")]
    Failed(Box<Problem>),
}

type Result<T> = std::result::Result<T, Error>;

impl Archive {
    /// The archive of the game at this path, or of the game that it is a link to. It changes no file.
    pub fn of(path: &Path) -> Self {
        // A folder of CSV files may be given as `.`, which has no name to build on.
        let needs_finding = path.is_symlink() || path.file_name().is_none();
        let found = needs_finding.then(|| fs::canonicalize(path).ok()).flatten();
        Self {
            link: (path.is_symlink() && found.is_some()).then(|| path.to_owned()),
            game: found.unwrap_or_else(|| path.to_owned()),
        }
    }

    /// The game itself, and not a link to it.
    pub fn game(&self) -> &Path {
        &self.game
    }

    /// The file or folder of this name beside the game.
    pub fn neighbour(&self, name: &str) -> PathBuf {
        self.locate(|game| game.parent().unwrap_or(Path::new("")).join(name))
    }

    /// A folder of orders beside the link that is not read, since the game has one of its own.
    pub fn orders_folder_passed_over(&self) -> Option<PathBuf> {
        let folder = with_suffix(self.link.as_ref()?, "-orders");
        let found = fs::canonicalize(&folder).ok()?;
        (found != fs::canonicalize(self.orders_folder()).ok()?).then_some(folder)
    }

    /// `NAME-turns/0007`.
    pub fn turn_folder(&self, turn: u32) -> PathBuf {
        self.turns_folder().join(turns::folder_name(turn))
    }

    /// `NAME-orders`.
    pub fn orders_folder(&self) -> PathBuf {
        self.beside("-orders")
    }

    /// Whether there is or was a game here, so that a mistyped name leaves no files behind.
    pub fn is_there(&self) -> bool {
        self.game.exists() || self.turns_folder().exists()
    }

    /// Replaces `NAME-last-run.txt`. It needs no lock, since being refused the lock is news too.
    pub fn write_last_run(&self, note: &str) -> Result<()> {
        // Written in place: on a full disk, the old note's space is all there is.
        let path = self.beside("-last-run.txt");
        let written = Privacy::of(&self.game)
            .overwrite(&path)
            .and_then(|mut file| file.write_all(note.as_bytes()));
        written.map_err(cannot("write", &path))
    }

    /// Adds a paragraph to `NAME-last-run.txt`, with nothing in it that could steer a terminal.
    pub fn add_to_last_run(&self, note: &str) -> io::Result<()> {
        let note = note.replace(|c: char| c.is_control() && c != '\n', " ");
        let mut file = Privacy::of(&self.game).append(&self.beside("-last-run.txt"))?;
        writeln!(file, "\n{note}")
    }

    fn turns_folder(&self) -> PathBuf {
        self.beside("-turns")
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        self.locate(|game| with_suffix(game, suffix))
    }

    /// A game's files lie beside the game itself. A folder that is found only beside the link is used there.
    fn locate(&self, path_for: impl Fn(&Path) -> PathBuf) -> PathBuf {
        let own = path_for(&self.game);
        match self.link.as_deref().map(path_for) {
            Some(by_link) if by_link.exists() && !own.exists() => by_link,
            _ => own,
        }
    }
}

/// `europe-turns`, beside `europe.xlsx`.
fn with_suffix(game: &Path, suffix: &str) -> PathBuf {
    let mut name = name_of(game);
    name.push(suffix);
    game.with_file_name(name)
}

fn name_of(game: &Path) -> OsString {
    let name = if game.is_dir() {
        game.file_name()
    } else {
        game.file_stem()
    };
    name.unwrap_or_default().to_owned()
}

impl Error {
    /// What to tell the GM.
    pub fn into_problem(self) -> Problem {
        let (Self::NotNow(problem) | Self::Failed(problem)) = self;
        *problem
    }

    fn not_now(path: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::NotNow(Box::new(
            Problem::error(message).at(path.display()).help(help),
        ))
    }

    fn failed(path: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Failed(Box::new(
            Problem::error(message).at(path.display()).help(help),
        ))
    }
}

/// Puts the operating system's refusal to `verb` a file in a GM's words.
fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        use io::ErrorKind::*;
        let message = format!("cannot {verb} it: {error}");
        let close_it = "close it there, and run again";
        if in_use::may_be_the_cause(&error)
            && let Some(file) = in_use::find_open_file(path)
        {
            return Error::not_now(&file, "another program has this file open", close_it);
        }
        if in_use::is_the_cause(&error) {
            return Error::not_now(path, "another program is using this", close_it);
        }
        let help = match error.kind() {
            StorageFull | QuotaExceeded => "the disk is full: make some room, and run again",
            PermissionDenied | ReadOnlyFilesystem => {
                "check that this user may change it and its folder, and that no program has it open"
            }
            NotFound => "check the name, and that its drive is connected",
            _ => "check the file and its folder, and run again",
        };
        Error::failed(path, message, help)
    }
}
