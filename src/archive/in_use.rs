//! Windows refuses to replace a file that another program has open, or to move a folder that holds one.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

const SHARING_VIOLATION: i32 = 32;
const LOCK_VIOLATION: i32 = 33;

/// Whether Windows has said that another program has the file open.
pub fn is_the_cause(error: &io::Error) -> bool {
    let code = error.raw_os_error();
    cfg!(windows) && matches!(code, Some(SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Whether that may be so. A rename is refused with "Access denied", as it is for want of permission.
pub fn may_be_the_cause(error: &io::Error) -> bool {
    is_the_cause(error) || cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied
}

/// Tries again for a few seconds, since virus scanners and sync clients hold a new file for a moment.
pub fn retry(act: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for pause in [10, 50, 200, 500, 1000, 2000] {
        match act() {
            Err(error) if may_be_the_cause(&error) => thread::sleep(Duration::from_millis(pause)),
            done => return done,
        }
    }
    act()
}

/// This file, or one in this folder, if another program has it open.
pub fn find_open_file(path: &Path) -> Option<PathBuf> {
    if let Ok(entries) = fs::read_dir(path) {
        let mut inside = entries.flatten().map(|entry| entry.path());
        return inside.find_map(|path| find_open_file(&path));
    }
    let mut alone = fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut alone, 0);
    let refusal = alone.read(true).open(path).err()?;
    is_the_cause(&refusal).then(|| path.to_owned())
}
