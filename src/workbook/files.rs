//! Reads a game's bytes from the disk: one file, or a folder of CSV files named for the sheets.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::format::{self, Format};
use super::guard::Limits;
use super::{Sheet, csv};
use crate::schema::{Problem, name};

pub fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Problem> {
    let about = fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err(Problem::error("it is not an ordinary file"));
    }
    limits.check_file(about.len())?;
    let file = fs::File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::with_capacity(about.len() as usize);
    // The file may have grown since it was measured.
    file.take(limits.file_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}

pub fn read_folder(folder: &Path, limits: &Limits) -> Result<Vec<Sheet>, Problem> {
    let paths = csv_paths(folder).map_err(unreadable)?;
    limits.check_sheets(paths.len())?;
    if paths.is_empty() {
        let help =
            "name the workbook itself, or a folder with a file for each sheet, such as Nations.csv";
        return Err(Problem::error("the folder holds no CSV files").help(help));
    }
    let mut sheets = Vec::new();
    let mut bytes_read = 0;
    let mut paths_by_name = BTreeMap::new();
    for path in &paths {
        let sheet = read_sheet(path, &mut bytes_read, limits);
        sheets.push(sheet.map_err(|problem| located(problem, path.display()))?);
        if let Some(twin) = paths_by_name.insert(name::key(&stem(path)), path) {
            let message = format!(
                "this file and {} both claim to be the sheet {}",
                twin.display(),
                stem(path)
            );
            let problem = Problem::error(message).at(path.display());
            return Err(problem.help("move one of them out of the folder"));
        }
    }
    csv::settle_decimal_marks(&mut sheets);
    Ok(sheets)
}

/// A folder's CSV files in the order of their names, without the hidden ones that programs leave behind.
fn csv_paths(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_hidden = stem(&path).starts_with(['.', '~']);
        if format::named(&path) == Some(Format::Csv) && !is_hidden && !path.is_dir() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Reads one file of a folder. The limit on a file's size is for them all together.
fn read_sheet(path: &Path, bytes_read: &mut u64, limits: &Limits) -> Result<Sheet, Problem> {
    let bytes = read_file(path, limits)?;
    *bytes_read += bytes.len() as u64;
    limits.check_file(*bytes_read)?;
    format::of(&path.to_string_lossy(), &bytes)?;
    csv::read(&stem(path), &bytes, limits)
}

/// Points a problem at a file, unless it points at a cell already.
pub fn located(problem: Problem, file: impl Display) -> Problem {
    if problem.at.is_some() {
        problem
    } else {
        problem.at(file)
    }
}

/// A file's name without its ending.
pub fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem()
        .map_or(Cow::Borrowed(""), |stem| stem.to_string_lossy())
}

fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::NotFound => Problem::error("there is no such file or folder"),
        _ => Problem::error(format!("it cannot be read: {error}")),
    }
}
