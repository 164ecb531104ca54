//! A workbook that was read, in any format, and the way back to a file.

use std::path::Path;

use super::change::{self, BookChange};
use super::files::{located, read_file, read_folder, stem};
use super::format::{self, Format};
use super::guard::{self, LONGEST_TEXT, Limits};
use super::outline::{FileContents, Gap, Outline, Spot};
use super::package::Package;
use super::{Content, Sheet, SheetEdit, advice, convert, csv, ods, recalc, xls, xlsx};
use crate::schema::{Problem, Problems};

/// The sheets of a file. Every formula holds a value that can be trusted, or [`Content::Stale`].
#[derive(Debug)]
pub struct Book {
    pub sheets: Vec<Sheet>,
    /// What the GM should know about how the file was read.
    pub warnings: Problems,
    pub(super) outline: Outline,
    /// The formulas whose values are not the ones in the file.
    unsaved: Vec<Spot>,
    bytes: Option<Vec<u8>>,
    kind: FileKind,
}

/// A workbook with a turn's edits made, as the bytes of an Excel file.
#[derive(Debug)]
pub struct SavedWorkbook {
    pub bytes: Vec<u8>,
    /// Whether any formula is left without a value, or has come to give an error.
    pub has_unusable_formulas: bool,
}

/// What a book was read from, as far as writing it back depends on that.
#[derive(Debug)]
enum FileKind {
    /// It is patched, which takes the list of its parts.
    Xlsx(Box<xlsx::Parts>),
    /// It is converted, and its numbers are still text.
    Csv,
    /// It is converted.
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
                kind: FileKind::Csv,
                ..Self::from_sheets(sheets)
            });
        }
        let bytes = read_file(path, &limits).map_err(|problem| located(problem, path.display()))?;
        Self::from_bytes(&path.to_string_lossy(), bytes)
    }

    /// Reads a file of the GM's that is already in memory.
    pub fn from_bytes(file_name: &str, bytes: Vec<u8>) -> Result<Self, Problem> {
        let (mut book, gaps) = Self::read(file_name, bytes, &Limits::game())?;
        book.unsaved = recalc::fill_gaps(&mut book.sheets, &book.outline, gaps);
        let dropped = recalc::drop_fallbacks(&mut book.sheets, &book.outline);
        book.unsaved.extend(dropped);
        Ok(book)
    }

    /// Reads a player's file, under tight limits. Its formulas are never worked out.
    pub fn submitted(file_name: &str, bytes: Vec<u8>) -> Result<Self, Problem> {
        let (mut book, gaps) = Self::read(file_name, bytes, &Limits::submission())?;
        for (spot, _) in gaps.iter().filter(|(_, gap)| *gap == Gap::Missing) {
            let cell = book.sheets[spot.sheet].cell_mut(spot.row, spot.column);
            cell.content = Content::Stale;
        }
        if book.sheets.iter().any(has_overlong_text) {
            return Err(guard::too_large("it holds a text longer than a cell can").at(file_name));
        }
        Ok(book)
    }

    /// A book that has no file.
    pub fn from_sheets(sheets: Vec<Sheet>) -> Self {
        Self {
            sheets,
            warnings: Problems::new(),
            outline: Outline::default(),
            unsaved: Vec::new(),
            bytes: None,
            kind: FileKind::Other,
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
        matches!(self.kind, FileKind::Xlsx(_))
    }

    /// Whether what [`Book::write`] gives must be named `.xlsm`.
    pub fn has_macros(&self) -> bool {
        matches!(&self.kind, FileKind::Xlsx(parts) if parts.has_macros)
    }

    /// The workbook as an Excel file, with the edits made and its formulas worked out again.
    pub fn write(&self, edits: &[SheetEdit]) -> Result<Vec<u8>, Problems> {
        Ok(self.save(edits)?.bytes)
    }

    /// As [`Book::write`], and tells whether the new file may lack a value that the game needs.
    pub fn save(&self, edits: &[SheetEdit]) -> Result<SavedWorkbook, Problems> {
        let (FileKind::Xlsx(parts), Some(bytes)) = (&self.kind, &self.bytes) else {
            return self.converted()?.save(edits);
        };
        let mut change = BookChange::new(&self.sheets, &self.outline, edits)?;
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

    /// The book as the file has it, and its formulas that have no stored value to rely on.
    fn read(
        file_name: &str,
        bytes: Vec<u8>,
        limits: &Limits,
    ) -> Result<(Self, Vec<(Spot, Gap)>), Problem> {
        let (contents, kind) = read_contents(file_name, &bytes, limits)
            .map_err(|problem| located(problem, file_name))?;
        let book = Self {
            sheets: contents.sheets,
            warnings: contents.warnings,
            outline: contents.outline,
            unsaved: Vec::new(),
            bytes: Some(bytes),
            kind,
        };
        Ok((book, contents.gaps))
    }

    /// The same book as an xlsx file, whose formulas' values are still to be stored.
    fn converted(&self) -> Result<Self, Problem> {
        let bytes = convert::to_xlsx(
            &self.sheets,
            &self.outline,
            matches!(self.kind, FileKind::Csv),
        )?;
        let (mut book, _) = Self::read("game.xlsx", bytes, &Limits::game())?;
        if let FileKind::Xlsx(parts) = &mut book.kind {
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

fn read_contents(
    file_name: &str,
    bytes: &[u8],
    limits: &Limits,
) -> Result<(FileContents, FileKind), Problem> {
    limits.check_file(bytes.len() as u64)?;
    match format::of(file_name, bytes)? {
        Format::Xlsx => {
            let (contents, parts) = xlsx::read(bytes, &checked_package(bytes, limits)?, limits)?;
            Ok((contents, FileKind::Xlsx(Box::new(parts))))
        }
        Format::Ods => Ok((
            ods::read(&checked_package(bytes, limits)?, limits)?,
            FileKind::Other,
        )),
        Format::Xls => Ok((xls::read(bytes, limits)?, FileKind::Other)),
        Format::Csv => {
            let mut sheets = vec![csv::read(&stem(Path::new(file_name)), bytes, limits)?];
            csv::settle_decimal_marks(&mut sheets);
            let contents = FileContents {
                sheets,
                ..FileContents::default()
            };
            Ok((contents, FileKind::Csv))
        }
    }
}

fn checked_package<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Package<'a>, Problem> {
    let package = Package::open(bytes)?;
    package.check(limits)?;
    Ok(package)
}

fn has_overlong_text(sheet: &Sheet) -> bool {
    let mut cells = sheet.rows.iter().flat_map(|row| &row.cells);
    cells.any(|cell| matches!(&cell.content, Content::Text(text) if text.len() > LONGEST_TEXT))
}
