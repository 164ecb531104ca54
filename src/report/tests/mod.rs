//! Plays small games in memory, and reads their reports back as another program would.

mod hostile;
mod pages;
mod posts;
mod secrecy;
mod sheets;

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Reader as _, Xlsx};

use super::*;
use crate::game::RowId;
use crate::testing;
use crate::turn::Detail;

/// The files of one turn, by their paths.
struct Reports(BTreeMap<String, Vec<u8>>);

/// A row of a table, by its headers.
type TableRow = BTreeMap<String, String>;

/// Plays the first turn of a game, and lends it to `read`.
fn with_played<T>(game: &str, read: impl FnOnce(Played) -> T) -> T {
    let loaded =
        testing::load(game).unwrap_or_else(|problems| panic!("{}", testing::told(&problems)));
    let outcome = testing::play_turn(&loaded, Detail::Reports).unwrap();
    read(Played {
        before: &loaded.game,
        outcome: &outcome,
        ground: None,
        warnings: &loaded.warnings,
        edits: &[],
        history: &[],
        is_rerun: false,
        is_trial: false,
        is_overdue: false,
        order_rows: &|order| Some(order.index() as u32 + 2),
    })
}

impl Reports {
    fn of(game: &str) -> Self {
        with_played(game, |played| Self::written(&played))
    }

    fn written(played: &Played) -> Self {
        Self(files(played).unwrap().into_iter().collect())
    }

    fn book(&self, path: &str) -> Xlsx<Cursor<&[u8]>> {
        Xlsx::new(Cursor::new(self.0[path].as_slice())).unwrap()
    }

    fn table(&self, path: &str, sheet: &str) -> Vec<TableRow> {
        let range = self.book(path).worksheet_range(sheet).unwrap();
        let mut rows = range
            .rows()
            .map(|row| row.iter().map(ToString::to_string).collect::<Vec<_>>());
        let header = rows.next().unwrap();
        rows.map(|row| header.iter().cloned().zip(row).collect())
            .collect()
    }

    /// Some columns of a table, as a line for each row.
    fn columns(&self, path: &str, sheet: &str, columns: &[&str]) -> Vec<String> {
        let line = |row: TableRow| {
            columns
                .iter()
                .map(|&column| row[column].clone())
                .collect::<Vec<_>>()
                .join(" | ")
        };
        self.table(path, sheet).into_iter().map(line).collect()
    }

    /// All that a file says: its text, or every cell of a workbook.
    fn text(&self, path: &str) -> String {
        if !path.ends_with(".xlsx") {
            return String::from_utf8_lossy(&self.0[path]).into_owned();
        }
        let sheets = self.book(path).worksheets();
        sheets
            .iter()
            .flat_map(|(_, range)| range.used_cells())
            .map(|(.., cell)| format!("{cell}\n"))
            .collect()
    }

    fn paths(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }
}
