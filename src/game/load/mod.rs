//! From a workbook's sheets to a [`Game`], with every mistake that they hold.
//!
//! The modules form layers, and each imports only from its own layer's earlier modules and the layers before:
//!
//! 1. One sheet: `cell`, `grid`, `aliases`, `headers`, `pending`, `cut_rows` and `own`.
//! 2. Where things are: `listing`, `locate` and `records`.
//! 3. The sheets that say how to read the rest: `alias_sheet`, `layout`, `house_rules` and `calculator`.
//! 4. What is shared while a game is read: `loader`, `source`, `reader` and `formulas`.
//! 5. The steps for a table: `bounds`, `wide`, `family_tree`, `lineage`, `columns`, `find`, `lines`, `rows`,
//!    `sums`, `fill`, `field_headers`, `unread` and `unit_checks`.
//! 6. The whole: `tables`, `settings`, and the checks `looks` and `army_names`.

mod alias_sheet;
mod aliases;
mod army_names;
mod bounds;
pub mod calculator;
pub(super) mod cell;
mod columns;
mod cut_rows;
mod family_tree;
mod field_headers;
mod fill;
mod find;
mod formulas;
mod grid;
mod headers;
mod house_rules;
mod layout;
mod lineage;
mod lines;
mod listing;
mod loader;
mod locate;
mod looks;
mod own;
mod pending;
mod reader;
mod records;
mod rows;
mod settings;
mod source;
mod sums;
mod tables;
#[cfg(test)]
mod tests;
mod unit_checks;
mod unread;
mod wide;

use std::sync::Arc;

pub use alias_sheet::COLUMNS as ALIAS_COLUMNS;
pub(super) use aliases::Meanings;
pub(super) use grid::Grid;
pub(super) use headers::{Vocabulary, is_slip, key as header_key, likely_words, without_note};
pub use house_rules::COLUMNS as HOUSE_RULE_COLUMNS;
pub use layout::COLUMNS as LAYOUT_COLUMNS;
pub(super) use locate::{Workbook, other_names, spare_sheet_name};
pub use own::{OwnRow, OwnTable, own_table};
pub use settings::COLUMNS as SETTING_COLUMNS;
pub(super) use settings::SettingsSheet;

use self::loader::GameLoader;
use super::Game;
use crate::schema::{Declared, Problem, Problems};
use crate::workbook::Sheet;

/// A game, and what is wrong with it. It is safe to read whatever the problems are.
#[derive(Debug)]
pub struct Loaded {
    pub game: Game,
    pub problems: Problems,
}

/// Reads a game under whichever of `rule_sets` it names. It fails only where no game can be made at all.
pub fn load(sheets: &[Sheet], rule_sets: &[&'static Declared]) -> Result<Loaded, Problems> {
    let mut problems = vec![];
    let mut book = open_workbook(sheets, &mut problems);
    let settings = SettingsSheet::find(&book).map_err(|last| ending_with(&problems, last))?;
    let declared = settings
        .rule_set(rule_sets)
        .map_err(|last| ending_with(&problems, last))?;
    book.format = declared.format;
    let mut game = Game::new(declared, house_rules::read(&book, declared, &mut problems));
    Arc::make_mut(&mut game.names).aliases = book.aliases.means.clone();

    let mut loader = GameLoader::new(&book, game, problems);
    if let Err(no_nations) = loader.read_tables() {
        // Where a table could not be read, its own mistake says more.
        return Err(if loader.broken.is_empty() {
            ending_with(&loader.problems, no_nations)
        } else {
            loader.problems
        });
    }
    loader.read_settings(&settings);
    loader.warn_of_unread_orders();
    loader.origins.listed = book.layout.iter().map(|listing| listing.table).collect();

    let mut game = loader.game;
    let mut problems = loader.problems;
    game.origins = Arc::new(loader.origins);
    game.hide_webhooks();
    problems.extend(game.webhook_warnings());
    game.find_twins();
    problems.extend(army_names::armies_that_may_be_one(&game));
    if loader.broken.is_empty() {
        problems.extend(game.read_effects());
        problems.extend(looks::unticked_covert_boxes(sheets, &game));
    }
    problems.extend(looks::struck_rows(sheets, &game));
    problems.extend(cut_rows::check(sheets, &book.aliases, &mut game));
    Ok(Loaded { game, problems })
}

/// Reads the two sheets that say how to read the others: Aliases, and then Layout.
pub(super) fn open_workbook<'a>(sheets: &'a [Sheet], problems: &mut Problems) -> Workbook<'a> {
    let mut book = Workbook::of(sheets);
    book.aliases = alias_sheet::read(&book, problems);
    book.layout = layout::read(&book, problems);
    book
}

fn ending_with(problems: &[Problem], last: Problem) -> Problems {
    [problems, &[last]].concat()
}
