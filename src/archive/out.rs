//! Writing a turn to a folder of the GM's choice, which may hold an earlier run's files and the GM's own.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::disk::{self, Disk, NewFile};
use super::{Archive, ArchivedTurn, Error, NewTurn, Result, cannot};
use crate::digest::hash;

const DRAFT: &str = ".turnsheet-new";
const LIST: &str = "record/files.json";

/// A file that a run wrote. Only while it has this hash may a later run replace or remove it.
#[derive(Clone, Serialize, Deserialize)]
struct ListedFile {
    path: String,
    sha256: String,
}

impl Archive {
    /// Writes a turn's files and the next turn's workbook to `folder`, and gives that workbook's path.
    /// The game and its submissions are not touched.
    pub fn write_out(&self, folder: &Path, turn: &NewTurn) -> Result<PathBuf> {
        self.write_out_with(&Disk::for_game(&self.game), folder, turn)
    }

    pub(super) fn write_out_with(
        &self,
        disk: &Disk,
        folder: &Path,
        turn: &NewTurn,
    ) -> Result<PathBuf> {
        let game = Path::new("game").with_extension(self.extension_after());
        let mut entries = turn.entries(self);
        entries.push(NewFile {
            path: game.clone(),
            bytes: turn.after,
            modified: None,
        });
        self.write_entries(disk, folder, &entries)?;
        Ok(folder.join(game))
    }

    /// Writes a trial's reports to `folder`, in place of an earlier trial's, and never of a real turn's.
    pub fn write_trial(&self, folder: &Path, reports: &[(String, Vec<u8>)]) -> Result<()> {
        if ArchivedTurn::at(0, folder.to_owned()).is_some() {
            let message = "it holds a turn that was run, which a trial must not replace";
            return Err(Error::failed(folder, message, "give --out another folder"));
        }
        let entries = reports.iter().map(|(path, bytes)| NewFile {
            path: path.into(),
            bytes,
            modified: None,
        });
        self.write_entries(
            &Disk::for_game(&self.game),
            folder,
            &Vec::from_iter(entries),
        )
    }

    fn write_entries(&self, disk: &Disk, folder: &Path, entries: &[NewFile]) -> Result<()> {
        let new: Vec<ListedFile> = entries.par_iter().map(ListedFile::from).collect();
        let old = earlier_run(folder);
        self.check_game_is_spared(folder, old.iter().chain(&new))?;
        check_only_ours_are_replaced(folder, entries, &old)?;

        let is_new = !folder.exists();
        let written = replace(disk, folder, entries, &old, &new);
        let swept = disk.remove(&folder.join(DRAFT));
        if is_new {
            disk.remove_if_empty(folder);
        }
        written.and(swept)
    }

    /// Refuses to replace or remove the game that is being read.
    fn check_game_is_spared<'a>(
        &self,
        folder: &Path,
        files: impl Iterator<Item = &'a ListedFile>,
    ) -> Result<()> {
        let Ok(game) = fs::canonicalize(&self.game) else {
            return Ok(());
        };
        let mut touched = files
            .map(|file| folder.join(&file.path))
            .chain([folder.to_owned()]);
        if touched.any(|path| fs::canonicalize(path).is_ok_and(|path| path == game)) {
            let message = format!(
                "writing to {} would overwrite the game that is being read",
                folder.display()
            );
            let help = "give --out another folder, or leave it off to update the game in place";
            return Err(Error::failed(&self.game, message, help));
        }
        Ok(())
    }
}

/// The files of the earlier run in `folder` that are still as it wrote them.
fn earlier_run(folder: &Path) -> Vec<ListedFile> {
    let listed = fs::read(folder.join(LIST))
        .ok()
        .and_then(|list| serde_json::from_slice(&list).ok());
    let is_intact = |file: &ListedFile| {
        disk::stays_inside(file.path.as_ref())
            && fs::read(folder.join(&file.path)).is_ok_and(|bytes| hash(&bytes) == file.sha256)
    };
    listed.map_or_else(Vec::new, |listed: Vec<ListedFile>| {
        listed.into_par_iter().filter(is_intact).collect()
    })
}

/// Refuses to overwrite any file that is not as an earlier run left it.
fn check_only_ours_are_replaced(
    folder: &Path,
    entries: &[NewFile],
    old: &[ListedFile],
) -> Result<()> {
    // Windows takes `FRANCE` and `France` for one folder, so a file is known by its bytes.
    let ours: HashSet<&str> = old.iter().map(|file| file.sha256.as_str()).collect();
    for entry in entries {
        let path = folder.join(&entry.path);
        let may_go = |bytes: Vec<u8>| bytes == entry.bytes || ours.contains(hash(&bytes).as_str());
        if path.exists() && !fs::read(&path).is_ok_and(may_go) {
            let message =
                "this would be overwritten, and it is not as an earlier run with --out left it";
            return Err(Error::failed(
                &path,
                message,
                "move it away, or give --out another folder",
            ));
        }
    }
    Ok(())
}

/// Writes the new files to a draft folder, removes the `old` ones, and moves the new into place.
fn replace(
    disk: &Disk,
    folder: &Path,
    entries: &[NewFile],
    old: &[ListedFile],
    new: &[ListedFile],
) -> Result<()> {
    let draft = folder.join(DRAFT);
    let list = folder.join(LIST);
    // Until the last step the list has both runs' files, so a run that is cut short disowns none.
    let both = list_as_json(&[old, new].concat(), &list)?;
    let only_new = list_as_json(new, &list)?;
    let lists = [("both", &both), ("new", &only_new)];
    let lists = lists.map(|(name, bytes)| NewFile {
        path: name.into(),
        bytes,
        modified: None,
    });
    disk.remove(&draft)?;
    disk.write_folder(&draft.join("files"), entries)?;
    disk.write_folder(&draft, &lists)?;

    move_into_place(disk, draft.join("both"), &list)?;
    for file in old {
        let path = folder.join(&file.path);
        disk.remove(&path)?;
        path.ancestors()
            .skip(1)
            .take_while(|&inner| inner != folder)
            .for_each(|inner| disk.remove_if_empty(inner));
    }
    entries.iter().try_for_each(|entry| {
        move_into_place(
            disk,
            draft.join("files").join(&entry.path),
            &folder.join(&entry.path),
        )
    })?;
    move_into_place(disk, draft.join("new"), &list)
}

impl From<&NewFile<'_>> for ListedFile {
    fn from(entry: &NewFile) -> Self {
        let parts: Vec<_> = entry
            .path
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        Self {
            path: parts.join("/"),
            sha256: hash(entry.bytes),
        }
    }
}

/// The text of the list of files that is to be written at `path`.
fn list_as_json(files: &[ListedFile], path: &Path) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(files)
        .map_err(std::io::Error::other)
        .map_err(cannot("write", path))
}

fn move_into_place(disk: &Disk, from: PathBuf, to: &Path) -> Result<()> {
    if let Some(folder) = to.parent() {
        disk.make_folder(folder)?;
    }
    disk.rename(&from, to)
}
