//! A workbook that was read, in any format, and the way back to a file.

use std::fs;
use std::io::Read;
use std::path::Path;

use super::change::{self, Change};
use super::format::{self, Format};
use super::guard::{self, LONGEST_TEXT, Limits};
use super::outline::{Gap, Loaded, Outline, Spot};
use super::package::Package;
use super::{Content, Sheet, SheetEdit, advice, convert, csv, ods, recalc, xls, xlsx};
use crate::schema::{Problem, Problems, name};

/// The sheets of a file. Every formula holds a value that can be trusted, or [`Content::Stale`].
#[derive(Debug)]
pub struct Book {
    pub sheets: Vec<Sheet>,
    /// What the GM should know about how the file was read.
    pub warnings: Problems,
    outline: Outline,
    /// The formulas whose values are not the ones in the file.
    unsaved: Vec<Spot>,
    bytes: Option<Vec<u8>>,
    source: Source,
}

/// A workbook with a turn's edits made, as the bytes of an Excel file.
#[derive(Debug)]
pub struct SavedWorkbook {
    pub bytes: Vec<u8>,
    /// Whether any formula is left without a value, or has come to give an error.
    pub has_unusable_formulas: bool,
}

#[derive(Debug)]
enum Source {
    Xlsx(Box<xlsx::Parts>),
    Csv,
    Other,
}

impl Book {
    /// Reads an xlsx, xlsm, xls or ods file, a CSV file, or a folder of CSV files named for the sheets.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let limits = Limits::game();
        if path.is_dir() {
            let sheets =
                read_folder(path, &limits).map_err(|problem| located(problem, path.display()))?;
            return Ok(Self {
                source: Source::Csv,
                ..Self::from_sheets(sheets)
            });
        }
        let bytes = read_file(path, &limits).map_err(|problem| located(problem, path.display()))?;
        Self::from_bytes(&path.to_string_lossy(), bytes)
    }

    /// Reads a file of the GM's that is already in memory.
    pub fn from_bytes(file_name: &str, bytes: Vec<u8>) -> Result<Self, Problem> {
        let (mut book, gaps) = Self::read(file_name, bytes, &Limits::game())?;
        book.unsaved = recalc::mend(&mut book.sheets, &book.outline, gaps);
        let dropped = recalc::drop_fallbacks(&mut book.sheets, &book.outline);
        book.unsaved.extend(dropped);
        Ok(book)
    }

    /// Reads a player's file, under tight limits. Its formulas are never worked out.
    pub fn submitted(file_name: &str, bytes: Vec<u8>) -> Result<Self, Problem> {
        let (mut book, gaps) = Self::read(file_name, bytes, &Limits::submission())?;
        for (spot, _) in gaps.iter().filter(|gap| gap.1 == Gap::Missing) {
            book.sheets[spot.sheet]
                .cell_mut(spot.row, spot.column)
                .content = Content::Stale;
        }
        let is_long =
            |content: &Content| matches!(content, Content::Text(text) if text.len() > LONGEST_TEXT);
        let mut cells = book
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.rows)
            .flat_map(|row| &row.cells);
        if cells.any(|cell| is_long(&cell.content)) {
            return Err(guard::too_large("it holds a text longer than a cell can").at(file_name));
        }
        Ok(book)
    }

    /// A book that has no file.
    pub fn from_sheets(sheets: Vec<Sheet>) -> Self {
        let (warnings, outline, unsaved) = Default::default();
        Self {
            sheets,
            warnings,
            outline,
            unsaved,
            bytes: None,
            source: Source::Other,
        }
    }

    /// The sheet of this name, however it is spelt.
    pub fn sheet(&self, name: &str) -> Option<&Sheet> {
        self.sheets
            .get(change::find_sheet(self.sheets.iter(), name)?)
    }

    /// The file as it was read. A folder has none.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Whether [`Book::write`] gives the same file back, and not a conversion of it.
    pub fn is_patchable(&self) -> bool {
        matches!(self.source, Source::Xlsx(_))
    }

    /// Whether what [`Book::write`] gives must be named `.xlsm`.
    pub fn has_macros(&self) -> bool {
        matches!(&self.source, Source::Xlsx(parts) if parts.has_macros)
    }

    /// The workbook as an Excel file, with the edits made and its formulas worked out again.
    pub fn write(&self, edits: &[SheetEdit]) -> Result<Vec<u8>, Problems> {
        Ok(self.save(edits)?.bytes)
    }

    /// As [`Book::write`], and tells whether the new file may lack a value that the game needs.
    pub fn save(&self, edits: &[SheetEdit]) -> Result<SavedWorkbook, Problems> {
        let (Source::Xlsx(parts), Some(bytes)) = (&self.source, &self.bytes) else {
            return self.converted()?.save(edits);
        };
        let mut change = Change::new(&self.sheets, &self.outline, edits)?;
        recalc::refresh(&self.sheets, &self.outline, &self.unsaved, &mut change);
        change.drop_googles_fallbacks();
        let mut puts = change.sheets.iter().flat_map(|sheet| &sheet.puts);
        let mut old_formulas = self.sheets.iter().flat_map(Sheet::formulas);
        let has_unusable_formulas = puts
            .any(|put| matches!(put.content, Content::Stale | Content::Error(_)))
            || old_formulas.any(|(_, cell, _)| cell.content == Content::Stale);
        Ok(SavedWorkbook {
            bytes: xlsx::write(bytes, parts, &self.sheets, change)?,
            has_unusable_formulas,
        })
    }

    /// Adds the cause, and advice that suits it, to each mistake of needing a formula with no usable value.
    pub fn with_causes(&self, problems: Problems) -> Problems {
        advice::with_causes(&self.sheets, &self.outline, problems)
    }

    fn read(
        file_name: &str,
        bytes: Vec<u8>,
        limits: &Limits,
    ) -> Result<(Self, Vec<(Spot, Gap)>), Problem> {
        let load = || {
            limits.check_file(bytes.len() as u64)?;
            let package = || {
                Package::open(&bytes).and_then(|package| package.check(limits).map(|()| package))
            };
            Ok(match format::of(file_name, &bytes)? {
                Format::Xlsx => {
                    let (loaded, parts) = xlsx::read(&bytes, &package()?, limits)?;
                    (loaded, Source::Xlsx(Box::new(parts)))
                }
                Format::Ods => (ods::read(&package()?, limits)?, Source::Other),
                Format::Xls => (xls::read(&bytes, limits)?, Source::Other),
                Format::Csv => {
                    let file = csv::read(&stem(Path::new(file_name)), &bytes, limits)?;
                    (
                        Loaded {
                            sheets: csv::sheets(vec![file]),
                            ..Loaded::default()
                        },
                        Source::Csv,
                    )
                }
            })
        };
        let (
            Loaded {
                sheets,
                outline,
                gaps,
                warnings,
            },
            source,
        ) = load().map_err(|problem| located(problem, file_name))?;
        Ok((
            Self {
                sheets,
                warnings,
                outline,
                unsaved: Vec::new(),
                bytes: Some(bytes),
                source,
            },
            gaps,
        ))
    }

    /// The same book as an xlsx file, whose formulas' values are still to be stored.
    fn converted(&self) -> Result<Self, Problem> {
        let bytes = convert::to_xlsx(
            &self.sheets,
            &self.outline,
            matches!(self.source, Source::Csv),
        )?;
        let (mut book, _) = Self::read("game.xlsx", bytes, &Limits::game())?;
        if let Source::Xlsx(parts) = &mut book.source {
            parts.is_converted = true;
        }
        for (index, (old, new)) in self.sheets.iter().zip(&mut book.sheets).enumerate() {
            new.name.clone_from(&old.name);
            for (row, cell, _) in old.formulas() {
                new.cell_mut(row, cell.column).content = cell.content.clone();
                book.unsaved.push(Spot {
                    sheet: index,
                    row,
                    column: cell.column,
                });
            }
        }
        Ok(book)
    }
}

fn located(problem: Problem, file: impl std::fmt::Display) -> Problem {
    if problem.at.is_some() {
        problem
    } else {
        problem.at(file)
    }
}

fn stem(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

fn unreadable(error: std::io::Error) -> Problem {
    match error.kind() {
        std::io::ErrorKind::NotFound => Problem::error("there is no such file or folder"),
        _ => Problem::error(format!("it cannot be read: {error}")),
    }
}

fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, Problem> {
    let about = fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err(Problem::error("it is not an ordinary file"));
    }
    limits.check_file(about.len())?;
    let mut bytes = Vec::with_capacity(about.len() as usize);
    fs::File::open(path)
        .and_then(|file| file.take(limits.file_bytes + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(bytes)
}

fn read_folder(folder: &Path, limits: &Limits) -> Result<Vec<Sheet>, Problem> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<std::path::PathBuf> = entries.map_err(unreadable)?;
    paths.retain(|path| {
        format::named(path) == Some(Format::Csv)
            && !stem(path).starts_with(['.', '~'])
            && !path.is_dir()
    });
    paths.sort();
    limits.check_sheets(paths.len())?;
    let mut files = Vec::new();
    let mut size = 0;
    let mut taken = std::collections::BTreeMap::new();
    for path in &paths {
        let mut read = || {
            let bytes = read_file(path, limits)?;
            size += bytes.len() as u64;
            limits.check_file(size)?;
            format::of(&path.to_string_lossy(), &bytes)?;
            csv::read(&stem(path), &bytes, limits)
        };
        files.push(read().map_err(|problem| located(problem, path.display()))?);
        if let Some(twin) = taken.insert(name::key(&stem(path)), path) {
            return Err(Problem::error(format!(
                "this file and {} both claim to be the sheet {}",
                twin.display(),
                stem(path)
            ))
            .at(path.display())
            .help("move one of them out of the folder"));
        }
    }
    if files.is_empty() {
        return Err(Problem::error("the folder holds no CSV files").help(
            "name the workbook itself, or a folder with a file for each sheet, such as Nations.csv",
        ));
    }
    Ok(csv::sheets(files))
}
