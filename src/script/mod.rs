//! Special abilities: the Abilities and Special Orders sheets and Rhai scripts, behind the turn's hooks.
//!
//! A row of either sheet becomes a small script, so all take one path. Each part uses only those above it:
//!
//! - `library`, `hook`, `holders`, `sheet_order`, `catalogue`: the scripts, the moments at which they run, and who can hold them;
//! - `reach`, `special`, `under_way`: whose scripts apply to a figure, an order or a battle;
//! - `value`, `stop`: the values that a script handles, and why it may stop short;
//! - `context`: all that a running hook has in hand;
//! - `api`: the functions that scripts call;
//! - `interpreter`: Rhai, set up with those functions;
//! - `load`, which checks the scripts when the game is read, and `runner`, which calls them during a turn;
//! - `sheet_order_runner` does that for the Special Orders sheet, and `hook_log` tells what ran.

mod api;
mod catalogue;
mod context;
mod holders;
mod hook;
pub mod hook_log;
mod interpreter;
mod library;
pub mod listing;
mod load;
mod puts;
mod reach;
mod runner;
mod sheet_order;
mod sheet_order_runner;
mod special;
mod stop;
#[cfg(test)]
mod tests;
mod under_way;
mod value;

use std::rc::Rc;
use std::sync::Arc;

#[cfg(test)]
pub use api::reference;
pub use library::Library;
pub use sheet_order::CHANCE;

use crate::game::{Game, Holder};
use crate::schema::Problems;
use crate::turn::Hooks;
use crate::workbook::Sheet;

/// A game's abilities, checked and ready to play.
pub struct Abilities {
    catalogue: Arc<catalogue::Catalogue>,
}

impl Abilities {
    /// Reads and checks every ability, and lists every mistake and warning. The game itself may have mistakes.
    pub fn load(game: &Game, sheets: &[Sheet], library: &Library) -> (Self, Problems) {
        let (catalogue, problems) = load::load(game, sheets, library);
        let catalogue = Arc::new(catalogue);
        (Self { catalogue }, problems)
    }

    /// The same abilities, less what the Abilities sheet's `Who` gives to the holders that pass a test.
    pub fn without_grants_to(
        &self,
        game: &Game,
        sheets: &[Sheet],
        test: impl Fn(Holder) -> bool,
    ) -> Self {
        let library = Library::of_files(self.sources());
        let (mut catalogue, _) = load::load(game, sheets, &library);
        catalogue.grants.retain(|&holder, _| !test(holder));
        let catalogue = Arc::new(catalogue);
        Self { catalogue }
    }

    /// Hooks for any number of turns of the game, on this thread.
    pub fn hooks(&self) -> Rc<dyn Hooks> {
        Rc::new(runner::Runner::new(self.new_state()))
    }

    /// Hooks for one turn, that note all that they do.
    pub fn traced_hooks(&self) -> hook_log::TracedHooks {
        hook_log::TracedHooks::new(self.new_state())
    }

    fn new_state(&self) -> Rc<context::SharedState> {
        Rc::new(context::SharedState::new(Arc::clone(&self.catalogue)))
    }

    /// The file name and source of every script that the game could use: its own, and the shipped ones in play.
    pub fn sources(&self) -> Vec<(String, String)> {
        let mut sources = vec![];
        for ability in &self.catalogue.abilities {
            if let Some(file) = &ability.file
                && (ability.is_used || !file.is_shipped())
            {
                sources.push((file.name.to_string(), file.source.to_string()));
            }
        }
        sources
    }

    /// What `turnsheet scripts` says of each.
    pub fn list(&self, game: &Game) -> Vec<listing::ListedAbility> {
        listing::of_game(&self.catalogue, game)
    }
}
