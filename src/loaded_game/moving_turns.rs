//! Rows whose `Turn` is a formula that moves on with the game's own, such as `=Game!B3`.
//!
//! Such a row would belong to every turn. It counts once, and its formula is left as it is. An order shows that it
//! has counted by its `Result`, and a row of any other sheet by a column that the run adds.

use crate::game::{
    self, AnyRow, Game, Settings, TableId, Value, ability, adjustment, order, roll, setting,
};
use crate::schema::{Problem, Problems};
use crate::turn::{When, when};
use crate::workbook::Book;

/// The header of the column that the run adds.
const APPLIED: &str = "Applied";
/// A turn that no game is at.
const PAST: i64 = -1;

/// A cell of a `Turn` column that holds a formula.
struct TurnFormula {
    row: AnyRow,
    slot: usize,
    /// The turn that it gives now.
    turn: i64,
}

/// Puts the rows that have counted already in the past, with a warning. Gives those that [`mark_applied`] must
/// mark when the coming turn is played.
pub fn set_aside_spent(book: &Book, game: &mut Game, warnings: &mut Problems) -> Vec<AnyRow> {
    let mut to_mark = vec![];
    for TurnFormula { row, slot, turn } in moving_formulas(book, game) {
        let warning = if turn > game.turn() {
            Problem::warning(
                "this Turn is a formula that stays ahead of the game, so the row never counts",
            )
            .help("type the turn's number in its place")
        } else if let Some(column) = filled_mark(game, row) {
            game.put(row, slot, Value::Number(PAST.into()));
            Problem::warning("this Turn is a formula that moves on with the game, and the row has counted once, so it is passed over")
                .help(format!("type its turn's number, or \"every\"; to have it count once more, clear its {column}"))
        } else {
            to_mark.extend((row.table != TableId::Orders).then_some(row));
            continue;
        };
        warnings.push(game.point_at(warning, row, slot));
    }
    to_mark
}

/// Notes in each row that it has counted in the coming turn.
pub fn mark_applied(game: &mut Game, rows: &[AnyRow]) {
    for &row in rows {
        let slot = game.slot_or_new(row.table, APPLIED);
        game.put(row, slot, Value::text(format!("in turn {}", game.turn())));
    }
}

/// The header of the column that shows that a row has counted, if it has.
fn filled_mark(game: &Game, row: AnyRow) -> Option<&'static str> {
    let column = match row.table {
        TableId::Orders => order::COLUMNS[order::RESULT.slot].name,
        _ => APPLIED,
    };
    let slot = game.table(row.table).find_slot(column)?;
    (!game.value(row, slot).is_blank()).then_some(column)
}

/// The formulas that give another turn once the game's has moved on. One that only copies a number from
/// another tab does not. Trying it is the one way that sees through names and chains of cells.
fn moving_formulas(book: &Book, game: &Game) -> Vec<TurnFormula> {
    let mut formulas = turn_formulas(book, game);
    if formulas.is_empty() {
        return formulas;
    }
    // Where that cannot be tried, the safe guess is that they all move.
    if let Some(later) = a_turn_later(book, game) {
        formulas.retain(|&TurnFormula { row, slot, .. }| {
            row.index >= later.table(row.table).len()
                || later.value(row, slot) != game.value(row, slot)
        });
    }
    formulas
}

/// The formulas that give the coming turn or a later one, in rows that are not spare.
fn turn_formulas(book: &Book, game: &Game) -> Vec<TurnFormula> {
    // Each table, with its Turn and a column that a row in use has filled in.
    let tables = [
        (TableId::Orders, order::TURN.slot, order::ORDER.slot),
        (
            TableId::Adjustments,
            adjustment::TURN.slot,
            adjustment::WHO.slot,
        ),
        (TableId::Abilities, ability::TURN.slot, ability::NAME.slot),
        (TableId::Rolls, roll::TURN.slot, roll::LABEL.slot),
    ];
    let mut formulas = vec![];
    for (table, slot, needed_slot) in tables {
        for index in 0..game.table(table).len() {
            let row = AnyRow { table, index };
            if let Ok(When::Turn(turn)) = when(game, game.value(row, slot))
                && turn >= game.turn()
                && !game.value(row, needed_slot).is_blank()
                && is_formula(book, game, row, slot)
            {
                formulas.push(TurnFormula { row, slot, turn });
            }
        }
    }
    formulas
}

fn is_formula(book: &Book, game: &Game, row: AnyRow, slot: usize) -> bool {
    let Some(at) = game.address(row, slot) else {
        return false;
    };
    let sheet = book.sheets.iter().find(|sheet| sheet.name == at.sheet);
    let cell = sheet.and_then(|sheet| sheet.cell(at.row, at.column));
    cell.is_some_and(|cell| cell.formula.is_some())
}

/// The game as it would be read if nothing changed but its turn.
fn a_turn_later(book: &Book, game: &Game) -> Option<Game> {
    let mut later = game.clone();
    later.set(Settings, setting::TURN, game.turn() + 1);
    let saved = game::edits(&book.sheets, game, &later).ok()?;
    let book = Book::from_bytes("game.xlsx", book.write(&saved.edits).ok()?).ok()?;
    Some(super::load(&book).ok()?.game)
}
