//! From a workbook's sheets to a [`Game`], with every mistake that they hold.

mod aliases;
mod bounds;
pub(super) mod cell;
mod cut_rows;
mod field_headers;
mod fill;
mod find;
mod grid;
mod headers;
mod house_rules;
mod layout;
mod lineage;
mod lines;
mod locate;
mod looks;
mod own;
mod reader;
mod settings;
mod source;
mod sums;
mod tables;
#[cfg(test)]
mod tests;
mod twins;
mod unread;
mod wide;

use std::sync::Arc;

pub use aliases::COLUMNS as ALIAS_COLUMNS;
pub(super) use aliases::Meanings;
pub(super) use grid::Grid;
pub(super) use headers::{Vocabulary, is_slip, key as header_key, likely_words, without_note};
pub use house_rules::COLUMNS as HOUSE_RULE_COLUMNS;
pub use layout::COLUMNS as LAYOUT_COLUMNS;
pub(super) use locate::{Workbook, other_names, spare_sheet_name};
pub use own::{OwnRow, OwnTable, own_table};
pub use settings::COLUMNS as SETTING_COLUMNS;
pub(super) use settings::SettingsSheet;

use super::origin::Origins;
use super::{AnyRow, Game, TableId, Value, adjustment, order, read};
use crate::schema::{Declared, Kind, Problem, Problems};
use crate::workbook::Sheet;

/// The newest layout of a workbook that this program knows: the Game setting `Format`.
pub const FORMAT: i64 = 1;

/// A game, and what is wrong with it. It is safe to read whatever the problems are.
#[derive(Debug)]
pub struct Loaded {
    pub game: Game,
    pub problems: Problems,
}

/// Reads a game under whichever of `rule_sets` it names. It fails only where no game can be made at all.
pub fn load(sheets: &[Sheet], rule_sets: &[&'static Declared]) -> Result<Loaded, Problems> {
    let mut problems = vec![];
    let book = Workbook::new(sheets, &mut problems);
    let stop = |problems: &[Problem], last: Problem| [problems, &[last]].concat();
    let settings = SettingsSheet::find(&book).map_err(|problem| stop(&problems, problem))?;
    let declared = settings
        .rule_set(rule_sets)
        .map_err(|problem| stop(&problems, problem))?;
    let mut game = Game::new(declared, house_rules::read(&book, declared, &mut problems));
    Arc::make_mut(&mut game.names).aliases = book.aliases.means.clone();
    let mut loader = Loader {
        book: &book,
        game,
        origins: Origins::default(),
        problems,
        broken: vec![],
        takes_any_type: false,
    };
    if let Err(problem) = loader.read_tables() {
        return Err(if loader.broken.is_empty() {
            stop(&loader.problems, problem)
        } else {
            loader.problems
        });
    }
    loader.read_settings(&settings);
    loader.warn_of_unread_orders();
    loader.origins.listed = book.layout.iter().map(|listing| listing.table).collect();
    let Loader {
        mut game,
        origins,
        mut problems,
        broken,
        ..
    } = loader;
    game.origins = Arc::new(origins);
    game.find_twins();
    problems.extend(twins::armies_that_may_be_one(&game));
    if broken.is_empty() {
        problems.extend(game.read_effects());
        problems.extend(looks::unticked_covert_boxes(sheets, &game));
    }
    problems.extend(looks::struck_rows(sheets, &game));
    problems.extend(cut_rows::check(sheets, &book.aliases, &mut game));
    Ok(Loaded { game, problems })
}

/// Whether a row of Orders or Adjustments is for this turn, a later one or every one, and has not ended.
fn is_still_to_run(game: &Game, row: AnyRow) -> bool {
    let (turn_slot, has_result) = if row.table == TableId::Orders {
        (
            order::TURN.slot,
            !game.value(row, order::RESULT.slot).is_blank(),
        )
    } else {
        (adjustment::TURN.slot, false)
    };
    let turn = game.value(row, turn_slot);
    match read::value(game, turn, Kind::TURN) {
        Ok(Value::Number(turn)) => turn >= game.turn().into() && !has_result,
        Ok(_) => !has_result,
        // A standing order keeps its last result.
        Err(_) => !matches!(turn, Value::Number(_)),
    }
}

/// A game while it is being read.
struct Loader<'a> {
    book: &'a Workbook<'a>,
    game: Game,
    origins: Origins,
    problems: Problems,
    /// The tables of which some names could not be read. A name that is not found in one of these is
    /// no further mistake.
    broken: Vec<TableId>,
    /// Neither the rules nor the GM list any unit types, so whatever a unit is called is its type.
    takes_any_type: bool,
}
