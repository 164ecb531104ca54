//! Where scripts come from: the game's folder, and then those that ship inside the program.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::schema::{Problem, Problems, Text, name};
use crate::workbook::text;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".rhai"), include_str!(concat!("../../scripts/", $name, ".rhai")))),*]
    };
}

/// The name and source of each script that is built into the program.
const SHIPPED: &[(&str, &str)] = shipped![
    "warrior_king",
    "great_captain",
    "surprise_attack",
    "carpet_bombing",
    "perform_ritual",
    "forced_march",
    "scorched_earth",
    "trial_by_champions",
];

const LARGEST_FILE: u64 = 256 * 1024;

/// The scripts that a game can draw on.
pub struct Library {
    /// The scripts of the game's own folder.
    own: Vec<ScriptFile>,
    problems: Problems,
    /// Files that were meant as scripts, but whose names do not end in `.rhai`.
    misnamed: Vec<String>,
}

/// A script file.
#[derive(Debug, Clone)]
pub struct ScriptFile {
    pub name: Text,
    pub source: Arc<str>,
}

impl Library {
    /// The scripts in a folder, which need not exist, and then the shipped ones.
    pub fn in_folder(path: PathBuf) -> Self {
        let mut library = Self::of_files(vec![]);
        let entries = match std::fs::read_dir(&path) {
            Ok(entries) => entries,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return library;
            }
            Err(error) => {
                library
                    .problems
                    .push(Problem::error(format!("cannot be read: {error}")).at(path.display()));
                return library;
            }
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            library.read(path);
        }
        library
    }

    /// These file names and sources, and then the shipped ones.
    pub fn of_files(mut files: Vec<(String, String)>) -> Self {
        files.sort();
        let own = files
            .iter()
            .map(|(name, source)| ScriptFile::new(name, source))
            .collect();
        Self {
            own,
            problems: vec![],
            misnamed: vec![],
        }
    }

    /// Takes in one file of the scripts folder.
    fn read(&mut self, path: &Path) {
        let Some(name) = path.file_name().map(OsStr::to_string_lossy) else {
            return;
        };
        // Editors and file systems leave hidden copies of a file beside it.
        if name.starts_with(['.', '~']) {
            return;
        }
        if !name.to_lowercase().ends_with(".rhai") {
            self.misnamed.push(name.into());
            return;
        }
        match read_source(path) {
            Ok(source) => self.own.push(ScriptFile::new(&name, &source)),
            Err(problem) => self.problems.push(problem.at(name)),
        }
    }

    /// The script of each ability, in the order of their names, with any file that is unreadable or there twice.
    pub(super) fn files(&self) -> (Vec<ScriptFile>, Problems) {
        let mut files = Vec::<ScriptFile>::new();
        let mut problems = self.problems.clone();
        for file in &self.own {
            let spelling = unpunctuated(file.stem());
            match files
                .iter()
                .find(|earlier| unpunctuated(earlier.stem()) == spelling)
            {
                None => files.push(file.clone()),
                Some(earlier) => problems.push(
                    Problem::error(format!(
                        "{} is the script of {} too",
                        earlier.name,
                        file.ability()
                    ))
                    .at(&file.name)
                    .help("rename or remove one of the two"),
                ),
            }
        }
        let is_replaced =
            |shipped: &ScriptFile| self.own.iter().any(|own| own.key() == shipped.key());
        files.extend(ScriptFile::shipped().filter(|shipped| !is_replaced(shipped)));
        files.sort_by_cached_key(ScriptFile::key);
        (files, problems)
    }

    /// A file that would be an ability's script, but for how its name ends: `old_guard.rhai.txt`.
    pub(super) fn misnamed(&self, ability: &str) -> Option<&str> {
        let mut files = self.misnamed.iter().map(String::as_str);
        files.find(|file| {
            let stem = file.split_once('.').map_or(*file, |(stem, _)| stem);
            key(stem) == key(ability)
        })
    }
}

fn read_source(path: &Path) -> Result<String, Problem> {
    if path
        .metadata()
        .is_ok_and(|about| about.len() > LARGEST_FILE)
    {
        let help = format!(
            "a script is plain text, of at most {} KB",
            LARGEST_FILE / 1024
        );
        return Err(Problem::error("this file is too large to be a script").help(help));
    }
    match std::fs::read(path) {
        Ok(bytes) => Ok(text::decode(&bytes).to_string()),
        Err(error) => Err(Problem::error(format!("cannot be read: {error}"))),
    }
}

impl ScriptFile {
    fn new(name: &str, source: &str) -> Self {
        let source = source
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Self {
            name: name.into(),
            source: source.into(),
        }
    }

    /// The scripts that are built into the program.
    pub fn shipped() -> impl Iterator<Item = Self> {
        SHIPPED.iter().map(|(name, source)| Self::new(name, source))
    }

    /// Whether it is a shipped script, or an unchanged copy of one.
    pub fn is_shipped(&self) -> bool {
        SHIPPED
            .iter()
            .any(|(name, source)| self.name == *name && self.source.lines().eq(source.lines()))
    }

    /// `Warrior King`, for `warrior_king.rhai`.
    pub fn ability(&self) -> Text {
        let words = self.stem().split(['_', ' ']);
        let words: Vec<String> = words
            .filter(|word| !word.is_empty())
            .map(capitalised)
            .collect();
        words.join(" ").into()
    }

    /// What it shares with the name of its ability.
    pub fn key(&self) -> Text {
        key(self.stem())
    }

    fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or(&self.name, |(stem, _)| stem)
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// What an ability's name and its file's name share.
pub fn key(ability: &str) -> Text {
    name::key(&unpunctuated(ability))
}

/// The spelling of an ability's name without its punctuation, which people leave out of files' names.
pub fn unpunctuated(ability: &str) -> Text {
    name::spelling(ability)
        .chars()
        .filter(|&c| !c.is_ascii_punctuation() || c == '+')
        .collect()
}

/// `warrior_king.rhai`, for `Warrior King`.
pub fn file_name(ability: &str) -> String {
    let plain: String = ability.to_lowercase().replace(['\'', '’'], "");
    let words = plain.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '+');
    format!(
        "{}.rhai",
        words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("_")
    )
}
