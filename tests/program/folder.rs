//! A scratch folder in which the program runs, and an independent reader of what it writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use calamine::{Data, Reader};

pub struct Folder(tempfile::TempDir);

/// How a run of the program ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A sheet whose headers are in its first row.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Data>>,
}

/// A file of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The name of every rule set. Each has a sample campaign.
pub fn rule_sets() -> Vec<String> {
    let sources = fs::read_dir(project("sheets/sources")).unwrap();
    sources
        .map(|entry| entry.unwrap().path())
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with the `game.xlsx` and the files that a case describes.
    pub fn with_game(case: &str) -> Self {
        let folder = Self::new();
        let mut book = rust_xlsxwriter::Workbook::new();
        for (name, lines) in sections(case)
            .into_iter()
            .filter(|(name, _)| *name != "Expect")
        {
            if let Some(path) = name.strip_prefix("file ") {
                folder.write(path, format!("{}\n", lines.join("\n").trim_end()));
                continue;
            }
            let sheet = book.add_worksheet().set_name(name).unwrap();
            for (row, record) in (0..).zip(records(&lines)) {
                for (column, text) in (0..).zip(&record).filter(|(_, text)| !text.is_empty()) {
                    match number(text) {
                        Some(number) => sheet.write(row, column, number).unwrap(),
                        None if text.starts_with('=') => {
                            sheet.write_formula(row, column, text.as_str()).unwrap()
                        }
                        None => sheet.write(row, column, text).unwrap(),
                    };
                }
            }
        }
        book.save(folder.path("game.xlsx")).unwrap();
        folder
    }

    /// A folder whose `game.xlsx` is a copy of a file of the project.
    pub fn with_copy(path: &str) -> Self {
        let folder = Self::new();
        folder.write("game.xlsx", fs::read(project(path)).unwrap());
        folder
    }

    /// A copy of a played game of the project, as a later release sees it: `verify` compares values, and not bytes.
    pub fn with_stored_game(stored: &str) -> Self {
        let folder = Self::new();
        for (name, mut bytes) in files_in(&project(stored)) {
            if name.ends_with("turn.json") {
                let record = String::from_utf8(bytes).unwrap();
                let earlier = record.replacen("\"version\": \"", "\"version\": \"earlier ", 1);
                bytes = earlier.into_bytes();
            }
            folder.write(&name, bytes);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// The program, to be run in this folder.
    pub fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_turnsheet"));
        command
            .args(args)
            .current_dir(self.0.path())
            .stdin(std::process::Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a command that must succeed, and gives what it printed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.status, 0, "{args:?}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    /// Every file by its path, but for the lock and the last-run note, which even a failed run may leave.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }

    #[track_caller]
    pub fn table(&self, workbook: &str, sheet: &str) -> Table {
        self.try_table(workbook, sheet).unwrap()
    }

    pub fn try_table(&self, workbook: &str, sheet: &str) -> Result<Table, calamine::Error> {
        let range = calamine::open_workbook_auto(self.path(workbook))?.worksheet_range(sheet)?;
        let mut rows = range
            .rows()
            .filter(|row| row.iter().any(|cell| *cell != Data::Empty));
        let header = rows.next().unwrap_or_default().iter().map(plain).collect();
        Ok(Table {
            header,
            rows: rows.map(<[Data]>::to_vec).collect(),
        })
    }
}

impl Table {
    /// The cells of a column in the rows that pass `Column=value` tests joined by `;`.
    pub fn try_cells(&self, tests: &str, column: &str) -> Result<Vec<&Data>, String> {
        let index = |title: &str| {
            self.header
                .iter()
                .position(|known| *known == plain(title))
                .ok_or(format!("no column {title}"))
        };
        let tests = tests.split(';').filter_map(|test| test.split_once('='));
        let tests = tests
            .map(|(title, value)| Ok((index(title)?, plain(value))))
            .collect::<Result<Vec<_>, String>>()?;
        let column = if column == "#" { 0 } else { index(column)? };
        let rows = self.rows.iter().filter(|row| {
            tests
                .iter()
                .all(|(index, value)| plain(&row[*index]) == *value)
        });
        Ok(rows.map(|row| &row[column]).collect())
    }

    /// As [`Table::try_cells`], each as its text.
    #[track_caller]
    pub fn texts(&self, tests: &str, column: &str) -> Vec<String> {
        self.try_cells(tests, column)
            .unwrap()
            .into_iter()
            .map(Data::to_string)
            .collect()
    }
}

fn files_in(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = path
                .strip_prefix(top)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            if path.is_dir() {
                folders.push(path);
            } else if !name.ends_with(".lock") && !name.ends_with("last-run.txt") {
                files.insert(name, fs::read(path).unwrap());
            }
        }
    }
    files
}

/// Text in lower case, with single spaces.
pub fn plain(text: impl ToString) -> String {
    text.to_string()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
}

/// A number that is written with nothing but digits, a sign and a point.
pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| {
        text.trim_start_matches('-')
            .chars()
            .all(|c| c.is_ascii_digit() || c == '.')
    })
}

/// Each `[Name]` of a case, and the lines under it.
pub fn sections(case: &str) -> Vec<(&str, Vec<&str>)> {
    let is_heading = |line: &str| line.starts_with('[') && line.find(']') == Some(line.len() - 1);
    let lines: Vec<&str> = case.lines().skip_while(|line| !is_heading(line)).collect();
    let sections = lines.chunk_by(|_, next| !is_heading(next));
    sections
        .map(|lines| (lines[0].trim_matches(['[', ']']), lines[1..].to_vec()))
        .collect()
}

/// The rows of a section.
pub fn records(lines: &[&str]) -> Vec<Vec<String>> {
    let record = |line: &&str| {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(line.as_bytes())
            .deserialize()
            .next()
    };
    let lines = lines
        .iter()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    lines.filter_map(record).map(Result::unwrap).collect()
}
