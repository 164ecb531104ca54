//! Reads the script files and the Abilities and Special Orders sheets into a catalogue, and finds every mistake that it can.

mod check;
mod compile;
mod effect_hooks;
mod hooks;
mod lenient;
mod literals;
mod loader;
mod order_cells;
mod order_rows;
mod order_sheet;
mod order_steps;
mod puts;
mod searches;
mod sheet;
mod slips;
mod syntax;

use compile::Compiler;
use loader::CatalogueLoader;

use super::catalogue::Catalogue;
use super::library::Library;
use crate::game::Game;
use crate::schema::Problems;
use crate::workbook::Sheet;

/// The catalogue, with every mistake and warning.
pub fn load(game: &Game, sheets: &[Sheet], library: &Library) -> (Catalogue, Problems) {
    let (files, problems) = library.files();
    let mut loader = CatalogueLoader::new(game, sheets, library, problems);

    // Every ability must be known before any name of one is looked up.
    let compiler = Compiler::new(game);
    loader.read_sheet(&compiler);
    for file in &files {
        let ability = loader.ability_of_file(file, &files);
        loader.read_file(&compiler, file.clone(), ability);
    }
    loader.read_order_sheet(&compiler);
    loader.read_puts(&compiler, sheets);
    loader.find_holders();
    loader.find_adjusted_holders();
    loader.check_mentions();

    // How much a mistake matters depends on whether the game uses its script.
    loader.find_used();
    loader.report_files();
    loader.warn_of_idle_rows();
    loader.finish(sheets)
}
