//! What all the scripts on one thread have in common.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::limits::ScriptLimits;
use super::row_index::RowIndex;
use super::side_counts::SideCounts;
use super::trace::Trace;
use crate::game::Game;
use crate::schema::{Problem, Text};
use crate::script::catalogue::{Ability, Catalogue};
use crate::script::hook::Hook;
use crate::script::value::ScriptSheet;

/// The scripts of a game, and what they have used up on this thread.
pub struct SharedState {
    pub catalogue: Arc<Catalogue>,
    pub limits: ScriptLimits,
    pub trace: Trace,
    /// An index of each column that has been searched, by its sheet and its name.
    pub row_indexes: RefCell<HashMap<(ScriptSheet, Text), RowIndex>>,
    pub side_counts: RefCell<SideCounts>,
    /// The hooks of every ability that anybody has held. For any other, nobody need search for holders.
    hooks_in_use: RefCell<Vec<Hook>>,
}

impl SharedState {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let shared = Self {
            catalogue,
            limits: ScriptLimits::default(),
            trace: Trace::default(),
            row_indexes: RefCell::default(),
            side_counts: RefCell::default(),
            hooks_in_use: RefCell::default(),
        };
        for ability in &shared.catalogue.abilities {
            if ability.is_held {
                shared.add_hooks_of(ability);
            }
        }
        // An effect may outlast the last holder of the order that gave it.
        let effect_hooks = shared.catalogue.effect_hooks.iter();
        shared
            .hooks_in_use
            .borrow_mut()
            .extend(effect_hooks.map(|(_, asks)| asks.hook));
        shared
    }

    /// Whether anybody may have a script for this hook.
    pub fn is_in_use(&self, hook: Hook) -> bool {
        self.hooks_in_use.borrow().contains(&hook)
    }

    /// Readies an ability that a script gives to somebody. It fails for a draft that has a mistake.
    pub fn put_in_use(&self, game: &Game, name: &str) -> Result<(), Problem> {
        let ability = &self.catalogue.abilities[self.catalogue.named(game, name)?];
        if let Some(mistake) = ability.mistakes.first() {
            let mut problem = Problem::error(format!(
                "{} cannot be given, for a mistake at {}: {}",
                ability.name,
                mistake.at.as_deref().unwrap_or(""),
                mistake.message
            ));
            problem.help.clone_from(&mistake.help);
            return Err(problem);
        }
        self.add_hooks_of(ability);
        Ok(())
    }

    fn add_hooks_of(&self, ability: &Ability) {
        let mut in_use = self.hooks_in_use.borrow_mut();
        for &script in &ability.scripts {
            for (hook, _) in &self.catalogue.scripts[script].hooks {
                if !in_use.contains(hook) {
                    in_use.push(*hook);
                }
            }
        }
    }
}
