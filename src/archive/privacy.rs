//! Keeps a game's files from those who may not read the game, since they hold the same secrets.
//!
//! This is for Unix's permissions. On Windows a new file takes those of its folder.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// Who is kept out of the files and folders that are made. By default, only those whom the system keeps out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Privacy {
    #[cfg(unix)]
    withheld_bits: u32,
}

#[cfg(unix)]
impl Privacy {
    /// Keeps out the game's group, and all others, if they may not read the game.
    pub fn of(game: &Path) -> Self {
        let Ok(about) = game.metadata() else {
            return Self::default();
        };
        let readers = about.permissions().mode() & 0o444;
        let kept_out = [0o070, 0o007]
            .into_iter()
            .filter(|bits| readers & bits == 0);
        Self {
            withheld_bits: kept_out.sum(),
        }
    }

    fn file_options(self) -> OpenOptions {
        let mut options = File::options();
        options.mode(0o666 & !self.withheld_bits);
        options
    }

    fn folder_builder(self) -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(0o777 & !self.withheld_bits);
        builder
    }

    fn restrict(self, file: &File) -> io::Result<()> {
        let mode = file.metadata()?.permissions().mode();
        file.set_permissions(PermissionsExt::from_mode(mode & !self.withheld_bits))
    }
}

#[cfg(not(unix))]
impl Privacy {
    pub fn of(_game: &Path) -> Self {
        Self::default()
    }

    fn file_options(self) -> OpenOptions {
        File::options()
    }

    fn folder_builder(self) -> DirBuilder {
        DirBuilder::new()
    }

    fn restrict(self, _file: &File) -> io::Result<()> {
        Ok(())
    }
}

impl Privacy {
    /// Makes a file that is not there yet.
    pub fn create(self, path: &Path) -> io::Result<File> {
        self.file_options().write(true).create_new(true).open(path)
    }

    /// Makes a file, or empties the one that is there.
    pub fn overwrite(self, path: &Path) -> io::Result<File> {
        let file = self
            .file_options()
            .write(true)
            .create(true)
            .truncate(true)
            .open(path)?;
        // Memory sticks and some network drives keep no permissions, and refuse to set them.
        let _ = self.restrict(&file);
        Ok(file)
    }

    /// Opens a file to read it and add to its end, and makes it if it is not there.
    pub fn append(self, path: &Path) -> io::Result<File> {
        self.file_options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
    }

    /// Makes a folder, and any that it must be in.
    pub fn make_folder(self, path: &Path) -> io::Result<()> {
        self.folder_builder().recursive(true).create(path)
    }
}
