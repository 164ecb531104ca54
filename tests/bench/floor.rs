//! The floor: what it takes, on one thread, just to read a game and to write the cells that its turn writes.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use calamine::{Data, Range, Reader, Xlsx};
use rust_xlsxwriter::Workbook;

/// The floor keeps a sheet of more rows out of memory, which is quicker.
const LONG_SHEET: usize = 2_000;

/// Prints the floor's seconds for a game whose turn has been written to `out`.
pub fn print(game: &Path, out: &Path) {
    let books: Vec<_> = workbooks(out).iter().map(|path| read(path)).collect();
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let start = Instant::now();
    black_box(read(game));
    for (number, sheets) in books.iter().enumerate() {
        write(sheets, &scratch.path().join(format!("{number}.xlsx")));
    }
    println!("{}", start.elapsed().as_secs_f64());
}

/// How many rows a sheet has.
pub fn rows(game: &Path, sheet: &str) -> usize {
    calamine::open_workbook::<Xlsx<_>, _>(game)
        .unwrap()
        .worksheet_range(sheet)
        .unwrap()
        .height()
}

/// Every workbook under a folder, but for the archive's copies of the game.
fn workbooks(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| {
        !["record", "before.xlsx"]
            .iter()
            .any(|copy| path.ends_with(copy))
    });
    let found = paths.flat_map(|path| {
        if path.is_dir() {
            workbooks(&path)
        } else {
            vec![path]
        }
    });
    found
        .filter(|path| path.extension().is_some_and(|ending| ending == "xlsx"))
        .collect()
}

fn read(path: &Path) -> Vec<(String, Range<Data>)> {
    calamine::open_workbook::<Xlsx<_>, _>(path)
        .unwrap()
        .worksheets()
}

/// With the same compression as the program, and no formats.
fn write(sheets: &[(String, Range<Data>)], path: &Path) {
    let mut book = Workbook::new();
    book.set_zip_compression_level(2);
    for (name, cells) in sheets {
        let sheet = if cells.height() > LONG_SHEET {
            book.add_worksheet_with_constant_memory().unwrap()
        } else {
            book.add_worksheet()
        };
        sheet.set_name(name).unwrap();
        for (row, column, cell) in cells.used_cells() {
            match cell {
                Data::Float(number) => sheet.write_number(row as u32, column as u16, *number),
                Data::String(text) => sheet.write_string(row as u32, column as u16, text),
                other => sheet.write_string(row as u32, column as u16, other.to_string()),
            }
            .unwrap();
        }
    }
    book.save(path).unwrap();
}
