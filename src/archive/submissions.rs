//! The players' files, on their way into a turn's record and back out of it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Result;
use super::disk::{self, Disk, NewFile};

const FOLDER: &str = "record/submissions";

/// A file that a player sent, as it was read.
#[derive(Debug, Clone)]
pub struct Submission {
    pub path: PathBuf,
    /// What the archive calls it.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// It also holds orders for a later turn, so it is copied and not cleared.
    pub stays: bool,
}

impl Submission {
    /// When it was last saved. Its copies keep that time, which tells which of a nation's submissions is the newest.
    fn modified(&self) -> Option<SystemTime> {
        fs::metadata(&self.path)
            .and_then(|found| found.modified())
            .ok()
    }

    /// Its own name, then `France (2).xlsx`, `France (3).xlsx` and so on.
    fn copy_name(&self, copy: u64) -> OsString {
        if copy == 1 {
            return self.name.file_name().unwrap_or_default().to_owned();
        }
        let mut name = self.name.file_stem().unwrap_or_default().to_owned();
        name.push(format!(" ({copy})"));
        if let Some(extension) = self.name.extension() {
            name.push(".");
            name.push(extension);
        }
        name
    }

    /// The first of its copy names that passes a test.
    fn first_name(&self, mut will_do: impl FnMut(&OsString) -> bool) -> OsString {
        (1..u64::MAX)
            .map(|copy| self.copy_name(copy))
            .find(|name| will_do(name))
            .unwrap_or_default()
    }
}

/// Each submission's place in the turn's folder. The names differ even where case is ignored.
pub fn entries(submissions: &[Submission]) -> impl Iterator<Item = NewFile<'_>> {
    let mut taken = HashSet::new();
    submissions.iter().map(move |submission| {
        let name =
            submission.first_name(|name| taken.insert(name.to_string_lossy().to_lowercase()));
        NewFile {
            path: Path::new(FOLDER).join(name),
            bytes: &submission.bytes,
            modified: submission.modified(),
        }
    })
}

/// The submissions in a turn's record.
pub fn archived(turn_folder: &Path) -> Result<Vec<Submission>> {
    let files = disk::list(&turn_folder.join(FOLDER))?
        .into_iter()
        .filter(|path| path.is_file());
    files
        .map(|path| {
            Ok(Submission {
                bytes: disk::read(&path)?,
                name: path.clone(),
                path,
                stays: false,
            })
        })
        .collect()
}

/// Removes a submission that is safe in the archive. One that was replaced since it was read stays.
pub fn clear(disk: &Disk, submitted: &Path, archived: &Path) -> Result<()> {
    if fs::read(archived).is_ok_and(|bytes| disk::holds(submitted, &bytes)) {
        disk.remove(submitted)?;
        disk::sync_parent(submitted);
    }
    Ok(())
}

/// Copies a turn's submissions to the orders folder, never over a file that has come since.
pub fn put_back(disk: &Disk, turn_folder: &Path, orders: &Path) -> Result<()> {
    for submission in archived(turn_folder)? {
        disk.make_folder(orders)?;
        let path = orders.join(submission.first_name(|name| {
            let path = orders.join(name);
            !path.exists() || disk::holds(&path, &submission.bytes)
        }));
        if !path.exists() {
            disk.write_whole(&path, &submission.bytes, submission.modified())?;
        }
    }
    Ok(())
}
