//! Every change to a file goes through here, so that it is durable and so that tests can fail it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::{Error, Privacy, Result, cannot, in_use};

/// Syncing only waits for the disk, which serves many requests in about the time of one.
const SYNC_THREADS: usize = 16;

/// The file system, as the archive changes it.
#[derive(Debug, Default)]
pub struct Disk {
    pub privacy: Privacy,
    #[cfg(test)]
    pub fault: super::tests::Fault,
}

/// A file to write, with its path inside a folder.
pub struct NewFile<'a> {
    pub path: PathBuf,
    pub bytes: &'a [u8],
    pub modified: Option<SystemTime>,
}

/// Whether a step needs room on the disk.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Needed,
    NotNeeded,
}

impl Disk {
    /// A disk on which new files are as private as this game.
    pub fn for_game(game: &Path) -> Self {
        Self {
            privacy: Privacy::of(game),
            #[cfg(test)]
            fault: Default::default(),
        }
    }

    /// Writes files into `folder`, where none of them may be yet.
    pub fn write_folder(&self, folder: &Path, entries: &[NewFile]) -> Result<()> {
        if let Some(entry) = entries.iter().find(|entry| !stays_inside(&entry.path)) {
            let help = "this is a fault in turnsheet: please report it";
            return Err(Error::failed(
                &entry.path,
                "this file would be outside the turn's folder",
                help,
            ));
        }
        folders_of(folder, entries)
            .iter()
            .try_for_each(|folder| self.make_folder(folder))?;
        entries.par_iter().try_for_each(|entry| {
            let path = folder.join(&entry.path);
            let file = self.create(&path)?;
            self.fill(&file, entry.bytes, entry.modified)
                .map_err(cannot("write", &path))
        })
    }

    /// Makes what [`Disk::write_folder`] wrote outlast a power cut.
    pub fn sync_written(&self, folder: &Path, entries: &[NewFile]) -> Result<()> {
        match rayon::ThreadPoolBuilder::new()
            .num_threads(SYNC_THREADS)
            .build()
        {
            Ok(pool) => pool.install(|| self.sync_each(folder, entries)),
            Err(_) => self.sync_each(folder, entries),
        }
    }

    fn sync_each(&self, folder: &Path, entries: &[NewFile]) -> Result<()> {
        entries.par_iter().try_for_each(|entry| {
            let path = folder.join(&entry.path);
            self.step(Room::Needed)
                .and_then(|()| File::options().write(true).open(&path)?.sync_all())
                .map_err(cannot("write", &path))
        })?;
        folders_of(folder, entries)
            .par_iter()
            .for_each(|folder| sync_folder(folder));
        Ok(())
    }

    /// Durably writes a new file that has the permissions of the file `like`.
    pub fn write_like(&self, path: &Path, bytes: &[u8], like: &Path) -> Result<()> {
        let permissions = fs::metadata(like)
            .map_err(cannot("read", like))?
            .permissions();
        let file = self.create(path)?;
        // Memory sticks and some network drives keep no permissions, and refuse to set them.
        let _ = file.set_permissions(permissions);
        self.fill(&file, bytes, None)
            .and_then(|()| file.sync_all())
            .map_err(cannot("write", path))?;
        sync_parent(path);
        Ok(())
    }

    /// Durably writes a file that is at `path` whole or not at all.
    pub fn write_whole(
        &self,
        path: &Path,
        bytes: &[u8],
        modified: Option<SystemTime>,
    ) -> Result<()> {
        let draft = draft_of(path);
        self.remove(&draft)?;
        let file = self.create(&draft)?;
        self.fill(&file, bytes, modified)
            .and_then(|()| file.sync_all())
            .map_err(cannot("write", path))?;
        drop(file);
        self.rename(&draft, path)?;
        sync_parent(path);
        Ok(())
    }

    pub fn make_folder(&self, folder: &Path) -> Result<()> {
        if folder.is_dir() {
            return Ok(());
        }
        self.step(Room::Needed)
            .and_then(|()| self.privacy.make_folder(folder))
            .map_err(cannot("make", folder))
    }

    /// Renames, replacing any file at `to`. It is durable after [`sync_parent`].
    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        let (verb, blamed) = if from.is_dir() {
            ("move", from)
        } else {
            ("replace", to)
        };
        self.step(Room::NotNeeded)
            .and_then(|()| in_use::retry(|| fs::rename(from, to)))
            .map_err(cannot(verb, blamed))
    }

    /// Removes a file or a whole folder, if it is there.
    pub fn remove(&self, path: &Path) -> Result<()> {
        let Ok(found) = fs::symlink_metadata(path) else {
            return Ok(());
        };
        let remove = || {
            if found.is_dir() {
                fs::remove_dir_all(path)
            } else {
                fs::remove_file(path)
            }
        };
        self.step(Room::NotNeeded)
            .and_then(|()| in_use::retry(remove))
            .map_err(cannot("remove", path))
    }

    /// Removes a folder only if nothing is in it.
    pub fn remove_if_empty(&self, folder: &Path) {
        if folder.is_dir() && !folder.is_symlink() && self.step(Room::NotNeeded).is_ok() {
            let _ = fs::remove_dir(folder);
        }
    }

    fn create(&self, path: &Path) -> Result<File> {
        self.step(Room::Needed)
            .and_then(|()| self.privacy.create(path))
            .map_err(cannot("write", path))
    }

    fn fill(&self, mut file: &File, bytes: &[u8], modified: Option<SystemTime>) -> io::Result<()> {
        self.step(Room::Needed)?;
        file.write_all(bytes)?;
        if let Some(time) = modified {
            let _ = file.set_modified(time);
        }
        Ok(())
    }

    #[cfg(not(test))]
    fn step(&self, _: Room) -> io::Result<()> {
        Ok(())
    }

    #[cfg(test)]
    fn step(&self, room: Room) -> io::Result<()> {
        self.fault.step(room)
    }
}

/// Where [`Disk::write_whole`] writes `path` first.
pub fn draft_of(path: &Path) -> PathBuf {
    path.with_file_name(".turnsheet-draft")
}

/// Whether a path, joined to a folder, names something in that folder.
pub fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

/// Whether the file at `path` can be read and has just these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|found| found == bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

/// What is in a folder, in the order of its names. A missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let found = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        found => found.and_then(|found| found.map(|entry| Ok(entry?.path())).collect()),
    };
    let mut paths: Vec<PathBuf> = found.map_err(cannot("list", folder))?;
    paths.sort();
    Ok(paths)
}

/// Makes the coming or going of `path` outlast a power cut.
pub fn sync_parent(path: &Path) {
    sync_folder(
        path.parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new(".")),
    );
}

/// Windows and some network drives cannot sync a folder, and that must not stop a turn.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// `folder` and each folder in it that the entries need, outermost first.
fn folders_of(folder: &Path, entries: &[NewFile]) -> BTreeSet<PathBuf> {
    entries
        .iter()
        .flat_map(|entry| entry.path.ancestors().skip(1))
        .map(|inner| folder.join(inner))
        .collect()
}
