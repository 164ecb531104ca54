//! The limits on what is read, and the refusals of files that pass them or are damaged.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::schema::Problem;

/// The most characters that a cell can hold.
pub const LONGEST_TEXT: usize = 32_767;
/// The most characters that a formula can have.
pub const LONGEST_FORMULA: usize = 8_192;
/// The most bytes of text that take no memory beyond their cell.
pub const SHORT_TEXT: usize = 23;

const MB: u64 = 1 << 20;

/// How much of a file may be read, and how much of that is used up.
#[derive(Debug)]
pub struct Limits {
    pub file_bytes: u64,
    pub unpacked_bytes: u64,
    pub cells: u64,
    pub sheets: usize,
    text_bytes: u64,
    cells_used: AtomicU64,
    text_used: AtomicU64,
    formulas_used: AtomicU64,
}

impl Limits {
    /// For the GM's own files.
    pub fn game() -> Self {
        Self::new(128 * MB, 512 * MB, 10_000_000, 2_000, 128 * MB)
    }

    /// For what players send.
    pub fn submission() -> Self {
        Self::new(5 * MB, 25 * MB, 250_000, 50, 8 * MB)
    }

    fn new(
        file_bytes: u64,
        unpacked_bytes: u64,
        cells: u64,
        sheets: usize,
        text_bytes: u64,
    ) -> Self {
        Self {
            file_bytes,
            unpacked_bytes,
            cells,
            sheets,
            text_bytes,
            cells_used: AtomicU64::new(0),
            text_used: AtomicU64::new(0),
            formulas_used: AtomicU64::new(0),
        }
    }

    pub fn check_file(&self, bytes: u64) -> Result<(), Problem> {
        at_most(bytes, self.file_bytes, || {
            format!("it is over {} MB", self.file_bytes / MB)
        })
    }

    pub fn check_unpacked(&self, bytes: u64) -> Result<(), Problem> {
        at_most(bytes, self.unpacked_bytes, || {
            format!("it unpacks to over {} MB", self.unpacked_bytes / MB)
        })
    }

    pub fn check_sheets(&self, sheets: usize) -> Result<(), Problem> {
        at_most(sheets, self.sheets, || {
            format!("it has over {} sheets", self.sheets)
        })
    }

    /// Counts filled cells, and the bytes of their long texts, before they are kept.
    pub fn spend(&self, cells: u64, text_bytes: u64) -> Result<(), Problem> {
        if add_to(&self.cells_used, cells) > self.cells {
            return Err(self.too_many_cells());
        }
        let most_formulas = self.cells / 10;
        at_most(
            self.formulas_used.load(Ordering::Relaxed),
            most_formulas,
            || format!("it has over {} formulas", spell(most_formulas)),
        )?;
        at_most(add_to(&self.text_used, text_bytes), self.text_bytes, || {
            format!(
                "it has over {} MB of text and formulas",
                self.text_bytes / MB
            )
        })
    }

    /// Counts the copies of a formula before they are kept.
    pub fn spend_formulas(&self, copies: u64, text: &str) -> Result<(), Problem> {
        self.formulas_used.fetch_add(copies, Ordering::Relaxed);
        self.spend(0, copies.saturating_mul(text.len() as u64))
    }

    pub fn too_many_cells(&self) -> Problem {
        too_large(format!("it has over {} cells", spell(self.cells)))
    }
}

/// Adds to a count that the threads share, and gives its new value.
fn add_to(count: &AtomicU64, more: u64) -> u64 {
    count
        .fetch_add(more, Ordering::Relaxed)
        .saturating_add(more)
}

/// A round number of thousands or millions, as a message gives it.
fn spell(round: u64) -> String {
    if round < 1_000_000 {
        format!("{},000", round / 1_000)
    } else {
        format!("{} million", round / 1_000_000)
    }
}

fn at_most<T: PartialOrd>(found: T, most: T, why: impl FnOnce() -> String) -> Result<(), Problem> {
    if found > most {
        Err(too_large(why()))
    } else {
        Ok(())
    }
}

pub fn too_large(why: impl Display) -> Problem {
    Problem::error(format!("the file is too large: {why}")).help(
        "delete the rows, sheets or pictures that are not needed, or move them to another workbook",
    )
}

pub fn damaged(why: impl Display) -> Problem {
    Problem::error(format!("the file is damaged or cut short ({why})")).help(
        "open it in your spreadsheet program and save it again, or go back to an earlier copy",
    )
}

pub fn encrypted() -> Problem {
    Problem::error("the file is protected by a password")
        .help("save it again with no password to open it")
}

/// Runs a library on a user's data. `None` if it panics, which then prints nothing.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static CONTAINED: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CONTAINED.get() {
                usual(info);
            }
        }));
    });
    let before = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CONTAINED.set(before);
    result.ok()
}

/// Runs a library's reader, and takes a panic for a damaged file.
pub fn reading<T>(read: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    contained(read).unwrap_or_else(|| Err(damaged("its contents make no sense")))
}
