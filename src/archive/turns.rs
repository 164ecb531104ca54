//! What a turn's folder holds, and reading the turns that are archived.

use std::path::{Path, PathBuf};

use super::disk::{self, NewFile};
use super::transaction::Transaction;
use super::{Archive, Result, Submission, submissions};

/// The folders in `NAME-turns` for turns that are no longer part of the game.
pub const UNDONE: &str = "undone";
pub const SET_ASIDE: &str = "set-aside";
const EXTENSIONS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

/// A turn that has been worked out, and all that it writes.
#[derive(Debug, Clone, Copy)]
pub struct NewTurn<'a> {
    pub number: u32,
    /// The game's file as it was read. For a folder of CSV files, an xlsx workbook made from them.
    pub before: &'a [u8],
    /// The workbook for the next turn.
    pub after: &'a [u8],
    /// The results, reports and records, by their paths inside the turn's folder.
    pub files: &'a [(PathBuf, Vec<u8>)],
    /// The submissions that the turn used up. They go to its record.
    pub submissions: &'a [Submission],
}

/// The folder of a turn that has been played.
#[derive(Debug, Clone)]
pub struct ArchivedTurn {
    pub number: u32,
    pub folder: PathBuf,
    /// Of the workbook before the turn, and after it.
    extensions: [&'static str; 2],
}

impl Archive {
    /// The turns that the game has played, oldest first.
    pub fn turns(&self) -> Result<Vec<ArchivedTurn>> {
        let unplayed = Transaction::unplayed_turn(self)?;
        let folders = self
            .turn_folders()?
            .into_iter()
            .filter(|&number| Some(number) != unplayed);
        Ok(folders
            .map(|number| (number, self.turn_folder(number)))
            .chain(Transaction::half_undone_turn(self)?)
            .filter_map(|(number, folder)| ArchivedTurn::at(number, folder))
            .collect())
    }

    /// The latest playing of this turn that `undo` took back, if there is one.
    pub fn undone(&self, turn: u32) -> Result<Option<ArchivedTurn>> {
        self.latest_copy(UNDONE, turn)
    }

    /// The latest playing of this turn that the workbook never reached, or went back from by hand.
    pub fn set_aside(&self, turn: u32) -> Result<Option<ArchivedTurn>> {
        self.latest_copy(SET_ASIDE, turn)
    }

    fn latest_copy(&self, subfolder: &str, turn: u32) -> Result<Option<ArchivedTurn>> {
        let latest = self.last_copy_number(subfolder, turn)?;
        let folder = self
            .turns_folder()
            .join(copy_folder(subfolder, turn, latest));
        Ok(ArchivedTurn::at(turn, folder))
    }

    /// The number of everything in `NAME-turns` that is named like a turn, lowest first.
    pub(super) fn turn_folders(&self) -> Result<Vec<u32>> {
        let mut numbers: Vec<u32> = disk::list(&self.turns_folder())?
            .iter()
            .filter_map(|path| number_of_folder(path))
            .collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// A free place for a turn's folder in [`UNDONE`] or [`SET_ASIDE`].
    pub(super) fn free_place(&self, subfolder: &str, turn: u32) -> Result<PathBuf> {
        Ok(copy_folder(
            subfolder,
            turn,
            self.last_copy_number(subfolder, turn)? + 1,
        ))
    }

    /// The highest N of the folders `0007-N` that a subfolder has for a turn, or 0.
    fn last_copy_number(&self, subfolder: &str, turn: u32) -> Result<u64> {
        let start = format!("{}-", folder_name(turn));
        let copy = |path: &PathBuf| {
            path.file_name()?
                .to_str()?
                .strip_prefix(&start)?
                .parse::<u32>()
                .ok()
        };
        Ok(disk::list(&self.turns_folder().join(subfolder))?
            .iter()
            .filter_map(copy)
            .max()
            .map_or(0, u64::from))
    }

    /// The extension of the game as it is read.
    fn extension_before(&self) -> &'static str {
        let extension = self
            .game
            .extension()
            .filter(|_| !self.game.is_dir())
            .unwrap_or_default();
        EXTENSIONS
            .into_iter()
            .find(|known| extension.eq_ignore_ascii_case(known))
            .unwrap_or("xlsx")
    }

    /// The extension of the game as it is written. Excel refuses macros in a file named `.xlsx`.
    pub(super) fn extension_after(&self) -> &'static str {
        if self.extension_before() == "xlsm" {
            "xlsm"
        } else {
            "xlsx"
        }
    }
}

impl<'a> NewTurn<'a> {
    /// Every file of the turn's folder.
    pub(super) fn entries(&self, archive: &Archive) -> Vec<NewFile<'a>> {
        let workbooks = [
            (before_file(archive.extension_before()), self.before),
            (after_file(archive.extension_after()), self.after),
        ];
        let files = self
            .files
            .iter()
            .map(|(path, bytes)| (path.clone(), bytes.as_slice()));
        (workbooks.into_iter().chain(files))
            .map(|(path, bytes)| NewFile {
                path,
                bytes,
                modified: None,
            })
            .chain(submissions::entries(self.submissions))
            .collect()
    }
}

impl ArchivedTurn {
    /// The game as it was before this turn.
    pub fn before(&self) -> PathBuf {
        self.folder.join(before_file(self.extensions[0]))
    }

    /// The game as this turn left it.
    pub fn after(&self) -> PathBuf {
        self.folder.join(after_file(self.extensions[1]))
    }

    /// Reads one of the turn's files, such as `record/turn.json`.
    pub fn read(&self, file: impl AsRef<Path>) -> Result<Vec<u8>> {
        disk::read(&self.folder.join(file))
    }

    /// The submissions that this turn took in, in the order of their names.
    pub fn submissions(&self) -> Result<Vec<Submission>> {
        submissions::archived(&self.folder)
    }

    /// The turn that a folder holds, if it holds one.
    pub fn at(number: u32, folder: PathBuf) -> Option<Self> {
        let before = kept_extension(&folder, before_file);
        let after = kept_extension(&folder, after_file);
        // A folder that has lost one workbook is still listed, so that `verify` and `undo` can say so.
        let either = after.or(before)?;
        Some(Self {
            number,
            extensions: [before, after].map(|it| it.unwrap_or(either)),
            folder,
        })
    }
}

pub fn folder_name(turn: u32) -> String {
    format!("{turn:04}")
}

/// `undone/0007-2`.
fn copy_folder(subfolder: &str, turn: u32, copy: u64) -> PathBuf {
    Path::new(subfolder).join(format!("{}-{copy}", folder_name(turn)))
}

fn before_file(extension: &str) -> PathBuf {
    Path::new("before").with_extension(extension)
}

fn after_file(extension: &str) -> PathBuf {
    Path::new("record").join("after").with_extension(extension)
}

/// The turn that a folder is named for, if it is named just as [`folder_name`] would have it.
fn number_of_folder(path: &Path) -> Option<u32> {
    let name = path.file_name()?.to_str()?;
    name.parse()
        .ok()
        .filter(|&number| folder_name(number) == name)
}

/// The extension with which a folder has the workbook that `file` names.
fn kept_extension(folder: &Path, file: fn(&str) -> PathBuf) -> Option<&'static str> {
    EXTENSIONS
        .into_iter()
        .find(|it| folder.join(file(it)).is_file())
}
