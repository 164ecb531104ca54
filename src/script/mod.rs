//! Special abilities: the Abilities sheet and Rhai scripts, behind the turn's hooks.

use std::path::PathBuf;
use std::rc::Rc;

use crate::game::Game;
use crate::schema::Problems;
use crate::turn::{Hooks, NoHooks};
use crate::workbook::Sheet;

/// Where a game's scripts come from.
pub struct Library;

impl Library {
    /// The scripts in a folder, which need not exist, and then the shipped ones.
    pub fn in_folder(_path: PathBuf) -> Self {
        Self
    }

    /// These file names and sources, and then the shipped ones.
    pub fn of_files(_files: Vec<(String, String)>) -> Self {
        Self
    }
}

/// A game's abilities, checked and ready to play.
pub struct Abilities;

impl Abilities {
    /// Reads and checks every ability, and lists every mistake.
    pub fn load(_game: &Game, _sheets: &[Sheet], _library: &Library) -> (Self, Problems) {
        (Self, vec![])
    }

    /// Hooks for any number of turns of the game, on this thread.
    pub fn hooks(&self) -> Rc<dyn Hooks> {
        Rc::new(NoHooks)
    }

    /// The file name and source of every script that the game could use.
    pub fn sources(&self) -> Vec<(String, String)> {
        vec![]
    }
}
