//! Which hooks ran in a turn and what each did, and which never ran.

use std::rc::Rc;

use foldhash::HashMap;
use serde::Serialize;

use super::catalogue::{Catalogue, Script, ScriptOrigin};
use super::context::{SharedState, TracedCall};
use super::hook::Hook;
use super::runner::Runner;
use crate::game::Game;
use crate::schema::Text;
use crate::turn::Hooks;

/// A game's hooks, with each call of them noted.
pub struct TracedHooks {
    shared: Rc<SharedState>,
}

/// What the hooks did in one turn.
#[derive(Debug, Default, Serialize)]
pub struct HookLog {
    pub printed: Vec<String>,
    /// In the order in which each first ran.
    pub hooks: Vec<HookThatRan>,
    pub never_ran: Vec<IdleHook>,
}

/// A function of a script, or a row or cell of a sheet.
#[derive(Debug, Serialize)]
pub struct HookName {
    pub ability: Text,
    pub hook: String,
    /// Its file and line, or its cell.
    pub at: String,
}

/// A hook and its calls.
#[derive(Debug, Serialize)]
pub struct HookThatRan {
    #[serde(flatten)]
    pub name: HookName,
    pub calls: Vec<LoggedCall>,
}

/// One call, or several in a row that went just the same way.
#[derive(Debug, PartialEq, Serialize)]
pub struct LoggedCall {
    pub holder: Text,
    pub when: String,
    pub did: Vec<String>,
    pub is_taken_back: bool,
    pub times: u64,
}

/// A hook that was never called.
#[derive(Debug, Serialize)]
pub struct IdleHook {
    #[serde(flatten)]
    pub name: HookName,
    pub why: String,
}

impl TracedHooks {
    pub(super) fn new(shared: Rc<SharedState>) -> Self {
        shared.trace.turn_on();
        Self { shared }
    }

    /// The hooks to play the turn with.
    pub fn hooks(&self) -> Rc<dyn Hooks> {
        Rc::new(Runner::new(Rc::clone(&self.shared)))
    }

    /// What they have done, even in a turn that a mistake has stopped. `game` is as it was before the turn.
    pub fn log(self, game: &Game) -> HookLog {
        let catalogue = &self.shared.catalogue;
        let mut log = HookLog::default();
        let mut positions: HashMap<(usize, Hook), usize> = HashMap::default();
        for mut call in self.shared.trace.take_calls() {
            let position = *positions
                .entry((call.script, call.hook))
                .or_insert(log.hooks.len());
            if position == log.hooks.len() {
                let name = HookName::of(catalogue, call.script, call.hook);
                log.hooks.push(HookThatRan {
                    name,
                    calls: vec![],
                });
            }
            log.printed.append(&mut call.printed);
            log.hooks[position].add(call);
        }

        for (index, script) in catalogue.scripts.iter().enumerate() {
            let ability = &catalogue.abilities[script.ability];
            let is_spare = !ability.is_used
                && matches!(&script.origin, ScriptOrigin::File(file) if file.is_shipped());
            for &(hook, _) in &script.hooks {
                if !is_spare && !script.code.is_empty() && !positions.contains_key(&(index, hook)) {
                    log.never_ran.push(IdleHook {
                        name: HookName::of(catalogue, index, hook),
                        why: why_idle(catalogue, game, script, hook),
                    });
                }
            }
        }
        log
    }
}

impl HookThatRan {
    fn add(&mut self, call: TracedCall) {
        let mut call = LoggedCall {
            holder: call.holder,
            when: call.when,
            did: call.deeds,
            is_taken_back: call.is_taken_back.get(),
            times: self.calls.last().map_or(1, |last| last.times),
        };
        match self.calls.last_mut() {
            Some(last) if *last == call => last.times += 1,
            _ => {
                call.times = 1;
                self.calls.push(call);
            }
        }
    }
}

impl HookName {
    fn of(catalogue: &Catalogue, index: usize, hook: Hook) -> Self {
        let script = &catalogue.scripts[index];
        let column = catalogue
            .sheet_orders
            .iter()
            .find_map(|order| order.column_of(index));
        let line = match (&script.origin, script.position(hook)) {
            (ScriptOrigin::File(_), Some(position)) => script.hooks[position].1.line,
            _ => u32::MAX,
        };
        Self {
            ability: catalogue.abilities[script.ability].name.clone(),
            hook: column.map_or_else(|| hook.name(), str::to_owned),
            at: script.origin.source(line).to_string(),
        }
    }
}

/// The likeliest reason why a hook was not called.
fn why_idle(catalogue: &Catalogue, game: &Game, script: &Script, hook: Hook) -> String {
    match (script.turn, hook) {
        (Some(turn), _) if !script.is_due(game) => format!("it is for turn {turn}"),
        (_, Hook::Put) => "the calculator fought no battle".into(),
        _ if !catalogue.abilities[script.ability].is_held => "nobody holds it".into(),
        (_, Hook::CarryOut) => "no such order got that far this turn".into(),
        (_, Hook::OnOrder) => "it reached no order".into(),
        (_, Hook::Figure(figure)) => format!("it reached no {figure}"),
        (_, Hook::TurnStart | Hook::TurnEnd) => "no holder was there to call it for".into(),
        (_, Hook::EnemyFigure(figure)) => format!("no holder met an enemy who had a {figure}"),
        _ => "no holder was in a battle that called for it".into(),
    }
}
