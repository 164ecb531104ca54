//! The posts that the GM has pasted in the Posts sheet.

use serde::{Deserialize, Serialize};

use super::response::{FileResponses, Response};
use crate::digest;
use crate::game::{Game, PostId, RowId, Value, post};
use crate::schema::{Problem, name};
use crate::turn::{self, When};

/// A post that waits in the sheet.
pub struct PastedPost {
    /// Its first cell.
    pub at: String,
    pub mark: ReadMark,
    pub contents: Result<FileResponses, Problem>,
}

/// What a turn writes beside a post, so that no later turn reads it again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReadMark {
    row: usize,
    /// A few letters of the hash of its text, which tell whether another post has been pasted over it.
    fingerprint: String,
}

impl ReadMark {
    pub fn write(&self, game: &mut Game) {
        let row = PostId::at(self.row);
        let turn = game.turn();
        game.set(row, post::TURN, Value::Number(turn.into()));
        game.set(
            row,
            post::RESULT,
            Value::text(format!("dealt with in turn {turn} ({})", self.fingerprint)),
        );
    }
}

/// The posts that no turn has read. Excel spreads a post over a row for each line, so a row with no nation goes
/// with the one above.
pub fn waiting(game: &Game) -> Vec<PastedPost> {
    let rows: Vec<PostId> = game.all().collect();
    let goes_on = |_: &PostId, &next: &PostId| {
        game.is_blank(next, post::NATION) && game.is_blank(next, post::RESULT)
    };
    rows.chunk_by(goes_on)
        .filter_map(|rows| pasted(game, rows))
        .collect()
}

fn pasted(game: &Game, rows: &[PostId]) -> Option<PastedPost> {
    let first = rows[0];
    let cells: Vec<Value> = rows.iter().map(|&row| game.get(row, post::TEXT)).collect();
    let lines: Vec<_> = cells.iter().map(|cell| game.show(cell)).collect();
    let text = lines.join("\n");
    let fingerprint: String = digest::hash(name::key(&text).as_bytes())
        .chars()
        .take(6)
        .collect();
    let result = game.show(&game.get(first, post::RESULT));
    if text.trim().is_empty() || result.contains(&fingerprint) {
        return None;
    }

    let mut contents = FileResponses::default();
    let when = if result.is_empty() {
        turn::when(game, &game.get(first, post::TURN))
    } else {
        let warning = Problem::warning(
            "this post has changed since a turn read it, so it counts for this turn too",
        );
        contents
            .warnings
            .push(warning.help("if it is not meant to, delete its row"));
        Ok(When::Blank)
    };
    let mut response = Response::default();
    response.sender.nation = game.show(&game.get(first, post::NATION));
    let contents = match when {
        _ if cells.iter().any(|cell| matches!(cell, Value::Unusable(_))) => {
            let problem = Problem::error("a line of it was taken for a formula");
            Err(problem.help("press F2 before you paste, so that the whole post goes in one cell"))
        }
        Ok(When::Turn(turn)) if turn > game.turn() => return None,
        Ok(When::Every) | Err(_) => {
            Err(Problem::error("its Turn is not a turn's number").help("clear that cell"))
        }
        Ok(when) => {
            response.turn = if let When::Turn(turn) = when {
                Some(turn)
            } else {
                None
            };
            contents.responses.push(response.with_post(game, &text));
            Ok(contents)
        }
    };
    Some(PastedPost {
        at: game.point(Problem::warning(""), first, post::TEXT).at?,
        mark: ReadMark {
            row: first.index(),
            fingerprint,
        },
        contents,
    })
}
