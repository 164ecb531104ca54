//! The files that players have sent, as they lie on the disk.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::archive::{Archive, Submission};
use crate::schema::{Problem, Problems};

const EXTENSIONS: [&str; 6] = ["xlsx", "xlsm", "xls", "ods", "csv", "tsv"];
const POST_EXTENSIONS: [&str; 2] = ["txt", "md"];
const LARGEST_FILE: u64 = 5 << 20;
/// For all of a turn's files together.
const MOST_BYTES: u64 = 250 << 20;
/// Joins the name of a player's folder to that of a file in it: `France - orders.xlsx`.
pub const JOINT: &str = " - ";

/// The submissions that are waiting for a game.
#[derive(Debug, Default)]
pub struct Inbox {
    /// In the order of their names.
    pub(super) files: Vec<SentFile>,
    /// The files that were not even opened. They stay where they are.
    pub(super) unread: Vec<UnreadFile>,
    /// Whether this is the game's own folder of orders, which holds nothing else.
    pub(super) is_own: bool,
    /// When the game was last saved, which is the age of the posts that are pasted in it.
    pub(super) game_saved: Option<SystemTime>,
    pub(super) warnings: Problems,
}

/// A file that a player has sent.
#[derive(Debug)]
pub(super) struct SentFile {
    pub submission: Submission,
    /// When it was last saved.
    pub saved: SystemTime,
    /// For a zip file, the name and bytes of the file in it.
    unzipped: Option<(String, Vec<u8>)>,
}

/// A file that is too large, or of a kind that holds no orders.
#[derive(Debug)]
pub(super) struct UnreadFile {
    pub name: String,
    pub path: PathBuf,
    pub why: String,
}

/// A file in a folder of orders, before it is opened.
struct FoundFile {
    /// Its name, after that of the player's folder if it is in one.
    name: String,
    path: PathBuf,
    is_link: bool,
}

impl SentFile {
    /// Whether it is a post, in the player's own words.
    pub fn is_post(&self) -> bool {
        has_extension(&self.submission.path, &POST_EXTENSIONS)
    }

    /// The name and bytes of the workbook or CSV file that it is, or holds.
    pub fn contents(&self) -> (Cow<'_, str>, &[u8]) {
        match &self.unzipped {
            Some((name, bytes)) => (name.into(), bytes),
            None => (
                self.submission.name.to_string_lossy(),
                &self.submission.bytes,
            ),
        }
    }
}

impl Inbox {
    /// Reads the file or folder that is `named`, or else the game's own folder of orders if it has one. A turn
    /// that `is_rerun` reads both, since `undo` put its files in the game's own.
    pub fn read(game: &Path, named: Option<&Path>, is_rerun: bool) -> Result<Self, Problem> {
        let archive = Archive::of(game);
        let own = archive.orders_folder();
        let place = named.unwrap_or(&own);
        let mut inbox = Self {
            is_own: place == own || is_same(place, &own),
            game_saved: fs::metadata(game).and_then(|about| about.modified()).ok(),
            ..Self::default()
        };
        let mut found = if inbox.is_own || !own.is_dir() {
            vec![]
        } else {
            list(&own, "", true)?
        };
        if !is_rerun && !found.is_empty() {
            found.clear();
            let unread = Problem::warning(
                "the game's own folder of orders was not read, and has files in it",
            );
            inbox
                .warnings
                .push(unread.help("leave --orders off to read them"));
        }
        if let Some(folder) = archive.orders_folder_passed_over()
            && !is_same(place, &folder)
            && !list(&folder, "", true)?.is_empty()
        {
            let unread =
                Problem::warning("this folder beside the link was not read, and has files in it");
            let help = format!("move them to {}", own.display());
            inbox.warnings.push(unread.at(folder.display()).help(help));
        }
        if place.is_dir() {
            check_apart(game, place)?;
            found.extend(list(place, "", true)?);
        } else if place.is_file() && named.is_some() {
            check_apart(game, place)?;
            found.push(FoundFile {
                name: file_name(place),
                path: place.to_owned(),
                is_link: false,
            });
        } else if named.is_some() && found.iter().all(|file| file.name != file_name(place)) {
            let problem =
                Problem::error("there is no such file or folder of orders").at(place.display());
            return Err(problem.help("check the name, or leave --orders off"));
        }
        inbox.read_all(found);
        Ok(inbox)
    }

    fn read_all(&mut self, mut found: Vec<FoundFile>) {
        // Without its extension, `France` comes before `France (2)`.
        found.sort_by_cached_key(|file| {
            (Path::new(&file.name).with_extension(""), file.name.clone())
        });
        let mut room = MOST_BYTES;
        for FoundFile {
            name,
            path,
            is_link,
        } in found
        {
            let read = if is_link {
                Err("it is a link to another file".into())
            } else {
                read(&name, &path, room)
            };
            match read {
                Ok(file) => {
                    let size = file.submission.bytes.len().max(file.contents().1.len());
                    room = room.saturating_sub(size as u64);
                    self.files.push(file);
                }
                Err(why) => self.unread.push(UnreadFile { name, path, why }),
            }
        }
    }
}

/// Refuses a place of orders that holds the game. Used files are cleared away, and that must never be the game or
/// the GM's other workbooks.
fn check_apart(game: &Path, orders: &Path) -> Result<(), Problem> {
    let (Ok(game), Ok(place)) = (fs::canonicalize(game), fs::canonicalize(orders)) else {
        return Ok(());
    };
    if !game.starts_with(place) {
        return Ok(());
    }
    let problem =
        Problem::error("the game itself is here, so this cannot be where orders are sent");
    Err(problem
        .at(orders.display())
        .help("keep the players' files in a folder of their own"))
}

/// The files in a folder. The top one may hold a folder for each player.
fn list(folder: &Path, prefix: &str, is_top: bool) -> Result<Vec<FoundFile>, Problem> {
    let cannot =
        |error| Problem::error(format!("cannot list the orders: {error}")).at(folder.display());
    let mut found = vec![];
    for entry in fs::read_dir(folder).map_err(cannot)? {
        let path = entry.map_err(cannot)?.path();
        let name = file_name(&path);
        if is_litter(&name) {
            continue;
        }
        // A link that a player leaves in a shared folder could point at anybody's files.
        let is_link = path.is_symlink();
        let inside =
            (is_top && path.is_dir()).then(|| list(&path, &format!("{name}{JOINT}"), false));
        match inside {
            Some(Ok(inside)) => found.extend(inside),
            _ => found.push(FoundFile {
                name: shortened(format!("{prefix}{name}")),
                path,
                is_link,
            }),
        }
    }
    Ok(found)
}

/// Reads a file, or says why not. `room` is what is left of [`MOST_BYTES`].
fn read(name: &str, path: &Path, room: u64) -> Result<SentFile, String> {
    let about = fs::metadata(path).map_err(|error| error.to_string())?;
    let is_zip = has_extension(path, &["zip"]);
    if !about.is_file()
        || !(is_zip || has_extension(path, &EXTENSIONS) || has_extension(path, &POST_EXTENSIONS))
    {
        return Err("it is not a workbook or a CSV file, nor a post in a .txt or .md file".into());
    }
    let file = File::open(path).map_err(|error| error.to_string())?;
    let bytes = read_within_limits(file, about.len(), room)?;
    let unzipped = is_zip.then(|| unzip(&bytes, room)).transpose()?;
    Ok(SentFile {
        submission: Submission {
            path: path.to_owned(),
            name: name.into(),
            bytes,
            stays: false,
        },
        saved: about.modified().unwrap_or(SystemTime::UNIX_EPOCH),
        unzipped,
    })
}

/// The name and bytes of the one workbook or CSV file in a zip file, which is how Google Forms gives its responses.
fn unzip(bytes: &[u8], room: u64) -> Result<(String, Vec<u8>), String> {
    let cannot = |error| format!("it cannot be unzipped: {error}");
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(cannot)?;
    let mut members = vec![];
    for index in 0..zip.len() {
        let Some(Ok(path)) = zip.name_for_index(index) else {
            continue;
        };
        let name = file_name(Path::new(&*path));
        if !is_litter(&name) && has_extension(Path::new(&name), &EXTENSIONS) {
            members.push((index, name));
        }
    }
    let [(index, name)] = members.as_slice() else {
        let count = members.len();
        return Err(format!(
            "a zip file must hold one workbook or CSV file, and it holds {count}"
        ));
    };
    let member = zip.by_index(*index).map_err(cannot)?;
    let size = member.size();
    Ok((name.clone(), read_within_limits(member, size, room)?))
}

/// Reads a file that says that it has `size` bytes, and no further if it has more.
fn read_within_limits(file: impl Read, size: u64, room: u64) -> Result<Vec<u8>, String> {
    if size > LARGEST_FILE {
        return Err(format!(
            "it is too large, at over {} MB",
            LARGEST_FILE >> 20
        ));
    }
    if size > room {
        return Err(format!(
            "the turn's submissions come to over {} MB",
            MOST_BYTES >> 20
        ));
    }
    let mut bytes = vec![];
    let read = file.take(size + 1).read_to_end(&mut bytes);
    if read.map_err(|error| error.to_string())? as u64 != size {
        return Err("it is damaged, or is still being written".into());
    }
    Ok(bytes)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

/// Whether a file is one that a system or an editor leaves beside people's own.
fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '~']) || ["desktop.ini", "thumbs.db"].contains(&&*name.to_lowercase())
}

/// A name that leaves room, on any system, for the number that the archive may add to it.
fn shortened(name: String) -> String {
    const MOST_LETTERS: usize = 55;
    match name.rsplit_once('.') {
        Some((stem, extension)) if stem.len() > 2 * MOST_LETTERS => {
            format!(
                "{}.{extension}",
                stem.chars().take(MOST_LETTERS).collect::<String>()
            )
        }
        _ => name,
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn is_same(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
