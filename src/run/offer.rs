//! Puts the likely readings of players' posts in the Orders sheet, for the GM to accept or correct.

use std::path::Path;

use serde::Serialize;

use super::Failure;
use super::next_turn::NextTurn;
use crate::archive::Archive;
use crate::game::{self, RowId};
use crate::loaded_game::LoadedGame;
use crate::schema::Problem;

/// A likely reading that has been given a row.
#[derive(Debug, Serialize)]
pub struct OfferedRow {
    /// Its row of the Orders sheet.
    pub row: Option<u32>,
    /// Its nation and its order, in words.
    pub order: String,
}

/// Adds a row for each likely reading that has none. If there is none to add, the workbook is not touched.
pub fn offer(path: &Path, orders: Option<&Path>) -> Result<Vec<OfferedRow>, Failure> {
    let lock = Archive::of(path).lock()?;
    let NextTurn {
        loaded, received, ..
    } = NextTurn::gather(path, LoadedGame::open(path)?, orders)?;
    let mut game = loaded.game.clone();
    let rows = received.posted.offer(&mut game);
    if rows.is_empty() {
        return Ok(vec![]);
    }
    let Some(before) = loaded.book.bytes().filter(|_| loaded.book.is_patchable()) else {
        let problem = Problem::error("only an xlsx or xlsm workbook can be updated in place");
        return Err(problem.at(path.display()).help("save it as xlsx").into());
    };
    let saved = game::edits(&loaded.book.sheets, &loaded.game, &game)?;
    lock.replace_workbook(before, &loaded.book.save(&saved.edits)?.bytes)?;
    let offered = rows.into_iter().map(|(row, order)| OfferedRow {
        row: game.sheet_row(row.any()),
        order,
    });
    Ok(offered.collect())
}
