//! How the functions that scripts call are declared.

use super::args::Args;
use super::signature::Signature;
use crate::script::context::HookContext;
use crate::script::stop::Answer;

/// A function, property or operator, declared once for the engine, the checks, the hints and the reference.
pub struct Function {
    /// How it is written: see [`Signature::form`].
    pub form: &'static str,
    pub help: &'static str,
    action: Action,
}

/// The code of a function. Its variant says what that code may touch.
#[derive(Clone, Copy)]
pub enum Action {
    /// Its answer depends on its arguments alone.
    Pure(fn(&mut Args) -> Answer),
    /// It changes its first argument, and nothing else.
    Edits(fn(&mut Args) -> Answer),
    /// It adds a line to the figure, and reads nothing.
    AddsLine(fn(&mut HookContext, &Args) -> Answer),
    /// It may read the game, roll dice and give news, but leaves the game's rows as they are.
    Reads(fn(&mut HookContext, &Args) -> Answer),
    /// It changes the game, which no figure's hook may do.
    Changes(fn(&mut HookContext, &Args) -> Answer),
}

/// A [`Function`] with its form taken apart, as the engine needs it.
pub struct Builtin {
    pub signature: Signature,
    pub action: Action,
}

impl Function {
    pub const fn new(form: &'static str, help: &'static str, action: Action) -> Self {
        Self { form, help, action }
    }

    pub fn builtin(&self) -> Builtin {
        Builtin {
            signature: Signature::parse(self.form, self.help),
            action: self.action,
        }
    }
}
