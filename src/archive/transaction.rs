//! One all-or-nothing change to the workbook and the files around it.
//!
//! The new workbook is staged beside the old one, the change is written down, and then the staged
//! workbook is renamed into place. That one rename both commits the change and removes the staged
//! file. So a change that is found written down was committed exactly if the staged file is gone,
//! whatever the GM has done to the workbook since.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::disk::{self, Disk, NewFile};
use super::{Archive, Error, Result, cannot, submissions};

/// Where new files are written, inside `NAME-turns`, until they are whole.
pub const DRAFT: &str = ".new";
const JOURNAL: &str = "unfinished.json";

/// The steps around a commit, as the journal keeps them. Each can be repeated safely. Paths are inside
/// `NAME-turns`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transaction {
    /// The turn that the workbook gains.
    pub plays: Option<u32>,
    /// The turn that the workbook loses.
    pub undoes: Option<u32>,
    /// Made before the commit, and taken back if it never comes.
    pub moves_before: Vec<(PathBuf, PathBuf)>,
    pub moves_after: Vec<(PathBuf, PathBuf)>,
    /// Submissions to clear after the commit: each one's path from the game's folder, and its copy's.
    pub clears: Vec<(OsString, OsString)>,
    /// Turn folders whose submissions go back to the orders folder after the commit.
    pub puts_back: Vec<PathBuf>,
}

impl Transaction {
    /// The change that a run left unfinished, if any.
    pub fn unfinished(archive: &Archive) -> Result<Option<Self>> {
        let path = journal(archive);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(cannot("read", &path))?,
        };
        serde_json::from_slice(&bytes)
            .ok()
            .filter(Self::stays_inside)
            .map(Some)
            .ok_or_else(|| {
                let help =
                    "check that the game is at the turn that you expect, then delete this file";
                Error::failed(
                    &path,
                    "this note from a run that was cut short is damaged",
                    help,
                )
            })
    }

    /// The turn whose folder an unfinished change has left in place, though the workbook does not have it.
    pub fn unplayed_turn(archive: &Archive) -> Result<Option<u32>> {
        let Some(transaction) = Self::unfinished(archive)? else {
            return Ok(None);
        };
        Ok(if is_committed(archive)? {
            transaction.undoes
        } else {
            transaction.plays
        })
    }

    /// The turn that the workbook still has, though an unfinished undo has moved its folder; and where to.
    pub fn half_undone_turn(archive: &Archive) -> Result<Option<(u32, PathBuf)>> {
        let Some(mut transaction) = Self::unfinished(archive)? else {
            return Ok(None);
        };
        if is_committed(archive)? {
            return Ok(None);
        }
        let moved = transaction.moves_before.pop();
        let folder = moved.map(|(_, to)| archive.turns_folder().join(to));
        Ok(transaction.undoes.zip(folder))
    }

    /// Does all that comes before the commit. `entries` go in the [`DRAFT`] folder.
    pub fn prepare(
        &self,
        archive: &Archive,
        disk: &Disk,
        workbook: &[u8],
        entries: &[NewFile],
    ) -> Result<()> {
        let turns = archive.turns_folder();
        disk.write_folder(&turns.join(DRAFT), entries)?;
        disk.sync_written(&turns.join(DRAFT), entries)?;
        disk::sync_parent(&turns);
        disk.write_like(&staged(archive), workbook, &archive.game)?;
        self.write_journal(archive, disk)?;
        self.moves_before
            .iter()
            .try_for_each(|(from, to)| move_once(disk, &turns.join(from), &turns.join(to)))
    }

    /// Writes the steps to the journal. With no workbook staged, that alone commits them.
    pub fn write_journal(&self, archive: &Archive, disk: &Disk) -> Result<()> {
        let path = journal(archive);
        let bytes = serde_json::to_vec(self)
            .map_err(io::Error::other)
            .map_err(cannot("write", &path))?;
        disk.write_whole(&path, &bytes, None)
    }

    /// Does all that comes after the commit.
    pub fn finish(&self, archive: &Archive, disk: &Disk) -> Result<()> {
        let turns = archive.turns_folder();
        for (from, to) in &self.moves_after {
            move_once(disk, &turns.join(from), &turns.join(to))?;
        }
        for (submitted, archived) in &self.clears {
            submissions::clear(
                disk,
                &game_folder(archive).join(submitted),
                &turns.join(archived),
            )?;
        }
        for folder in &self.puts_back {
            submissions::put_back(disk, &turns.join(folder), &archive.orders_folder())?;
        }
        remove_journal(archive, disk)
    }

    /// Takes back what came before a commit that never came. The new files are left in [`DRAFT`].
    pub fn take_back(&self, archive: &Archive, disk: &Disk) -> Result<()> {
        let turns = archive.turns_folder();
        for (from, to) in self.moves_before.iter().rev() {
            move_once(disk, &turns.join(to), &turns.join(from))?;
        }
        remove_journal(archive, disk)
    }

    /// Whether every path is inside `NAME-turns`, as those of a damaged journal might not be.
    fn stays_inside(&self) -> bool {
        let moved = self
            .moves_before
            .iter()
            .chain(&self.moves_after)
            .flat_map(|(from, to)| [from, to]);
        moved
            .chain(&self.puts_back)
            .all(|path| disk::stays_inside(path))
    }
}

/// Puts the staged workbook in the game's place.
pub fn commit(archive: &Archive, disk: &Disk) -> Result<()> {
    disk.rename(&staged(archive), &archive.game)?;
    disk::sync_parent(&archive.game);
    Ok(())
}

/// Whether the change that is written down has been committed.
pub fn is_committed(archive: &Archive) -> Result<bool> {
    let staged = staged(archive);
    Ok(!staged.try_exists().map_err(cannot("read", &staged))?)
}

/// Call it only when there is no journal: without its staged workbook, a journal would pass for committed.
pub fn remove_temporary_files(archive: &Archive, disk: &Disk) -> Result<()> {
    let turns = archive.turns_folder();
    disk.remove(&staged(archive))?;
    disk.remove(&disk::draft_of(&journal(archive)))?;
    disk.remove(&turns.join(DRAFT))?;
    disk.remove_if_empty(&turns.join(super::turns::SET_ASIDE));
    disk.remove_if_empty(&turns.join(super::turns::UNDONE));
    disk.remove_if_empty(&turns);
    Ok(())
}

/// A submission's path for the journal: from the game's folder where it can be, so that it holds from any working
/// folder, and if the game moves.
pub fn relative_to_game(archive: &Archive, path: &Path) -> Result<OsString> {
    let whole = |path: &Path| std::path::absolute(path).map_err(cannot("find", path));
    let game = whole(&archive.game)?;
    let path = whole(path)?;
    Ok(game
        .parent()
        .and_then(|home| path.strip_prefix(home).ok())
        .unwrap_or(&path)
        .into())
}

/// Moves `from` to `to`, unless that has been done.
pub fn move_once(disk: &Disk, from: &Path, to: &Path) -> Result<()> {
    let exists = |path: &Path| path.try_exists().map_err(cannot("read", path));
    if exists(from)? && !exists(to)? {
        to.parent()
            .map_or(Ok(()), |folder| disk.make_folder(folder))?;
        disk.rename(from, to)?;
        disk::sync_parent(to);
        disk::sync_parent(from);
    }
    Ok(())
}

fn remove_journal(archive: &Archive, disk: &Disk) -> Result<()> {
    let journal = journal(archive);
    disk.remove(&journal)?;
    disk::sync_parent(&journal);
    Ok(())
}

fn game_folder(archive: &Archive) -> &Path {
    archive.game.parent().unwrap_or(Path::new(""))
}

fn journal(archive: &Archive) -> PathBuf {
    archive.turns_folder().join(JOURNAL)
}

/// Where the new workbook waits. That is beside the old one, since a rename cannot cross from one drive to another.
fn staged(archive: &Archive) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(super::name_of(&archive.game));
    name.push(".turnsheet-new");
    archive.game.with_file_name(name)
}
