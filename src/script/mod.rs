//! Special abilities: the Abilities sheet and Rhai scripts, behind the turn's hooks.
//!
//! `load` reads and checks them into a catalogue, `run` calls them at the right moments of a turn, and `api`
//! is all that they can do there. A row of the Abilities sheet becomes a small script, so both take one path.

mod api;
mod catalogue;
mod library;
pub mod listing;
mod load;
mod run;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

#[cfg(test)]
pub use api::reference;
pub use library::Library;

use crate::game::Game;
use crate::schema::Problems;
use crate::turn::Hooks;
use crate::workbook::Sheet;

/// A game's abilities, checked and ready to play.
pub struct Abilities {
    catalogue: Arc<catalogue::Catalogue>,
}

impl Abilities {
    /// Reads and checks every ability, and lists every mistake and warning. The game may have others.
    pub fn load(game: &Game, sheets: &[Sheet], library: &Library) -> (Self, Problems) {
        let (catalogue, problems) = load::load(game, sheets, library);
        (
            Self {
                catalogue: Arc::new(catalogue),
            },
            problems,
        )
    }

    /// Hooks for any number of turns of the game, on this thread.
    pub fn hooks(&self) -> Rc<dyn Hooks> {
        Rc::new(run::Runner::new(Arc::clone(&self.catalogue)))
    }

    /// The file name and source of every script that the game could use: its own, and the shipped ones in play.
    pub fn sources(&self) -> Vec<(String, String)> {
        let files = self.catalogue.abilities.iter().filter_map(|ability| {
            ability
                .file
                .as_ref()
                .filter(|file| ability.is_used || !file.is_shipped())
        });
        files
            .map(|file| (file.name.to_string(), file.source.to_string()))
            .collect()
    }

    /// What `turnsheet scripts` says of each.
    pub fn list(&self, game: &Game) -> Vec<listing::Listed> {
        listing::of_game(&self.catalogue, game)
    }
}
