//! Compiles scripts, and runs one hook at a time.
//!
//! A hook may start a battle, which calls more hooks, so no borrow of the turn can span one. The turn is swapped
//! into the hook's context instead, and swapped back when the hook ends.

mod engine;
mod fault;
mod syntax_error;
mod tracing;

use std::cell::{OnceCell, RefCell};
use std::mem::swap;
use std::rc::Rc;
use std::sync::Arc;

use engine::{Constants, EngineState};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};
pub use syntax_error::syntax_problem;

use super::catalogue::{HookFunction, Script};
use super::context::{CallState, HookContext, HookEvent, SharedState, UnitInRow};
use super::holders::{abilities_cell, holder_name};
use super::reach::{HookCall, ordered_units};
use super::stop::Stop;
use super::value::{Handle, OrderPart, Referent};
use crate::schema::Problem;
use crate::turn::{Amount, Ending, Line, Op, Turn};

/// A Rhai engine, and the scripts that it has compiled so far.
pub struct Interpreter {
    state: Rc<EngineState>,
    engine: OnceCell<Engine>,
    /// One for each script of the catalogue.
    compiled: Vec<OnceCell<Result<Compiled, Problem>>>,
    /// Contexts that no hook is using. Each holds an empty turn, to swap for the real one. A context is large, and
    /// is handed to every function, so it stays in its box.
    #[allow(clippy::vec_box)]
    spare_contexts: RefCell<Vec<Box<HookContext>>>,
}

/// A script that is ready to run.
struct Compiled {
    ast: AST,
    constants: Constants,
    /// For each hook that has changed a figure without reading anything, the lines that it will always add.
    fixed_lines: Vec<OnceCell<Vec<(Op, Amount)>>>,
}

/// Why a script stopped short, and at which line.
type StopAt = (Stop, u32);

impl Interpreter {
    pub fn new(shared: Rc<SharedState>) -> Self {
        let scripts = shared.catalogue.scripts.iter();
        Self {
            compiled: scripts.map(|_| OnceCell::new()).collect(),
            state: Rc::new(EngineState::new(shared)),
            engine: OnceCell::new(),
            spare_contexts: RefCell::default(),
        }
    }

    /// An interpreter with no game, for checking scripts.
    pub fn without_game() -> Self {
        Self::new(Rc::new(SharedState::new(Arc::default())))
    }

    pub fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| engine::build(&self.state))
    }

    /// Compiles a script and works out its constants, to see that both can be done.
    pub fn dry_run(&self, script: &Script) -> Result<(), Problem> {
        self.compile(script).map(drop)
    }

    /// Calls one hook, and says where its unit stands afterwards. `Err` is an order that the hook has ended. A
    /// mistake in the script fails the turn.
    pub fn call(
        &self,
        turn: &mut Turn,
        call: HookCall,
        unit_in_row: Option<UnitInRow>,
        event: &mut HookEvent,
    ) -> Result<Option<UnitInRow>, Ending> {
        let script = &self.state.shared.catalogue.scripts[call.script];
        let compiled = match self.compiled[call.script].get_or_init(|| self.compile(script)) {
            Ok(compiled) => compiled,
            Err(problem) => {
                turn.fail(problem.clone());
                return Ok(None);
            }
        };
        let Some(position) = script.position(call.hook) else {
            return Ok(None);
        };

        // A hook that always adds the same lines need not be run again.
        let fixed_lines = &compiled.fixed_lines[position];
        if !self.state.shared.trace.is_on()
            && fixed_lines
                .get()
                .is_some_and(|lines| add_lines(event, lines))
        {
            return Ok(unit_in_row);
        }

        let lines_before = event.figure.lines().len();
        let mut context = self.spare_context(turn);
        context.call = CallState {
            holder: call.holder,
            script: call.script,
            hook: call.hook,
            unit_in_row,
            ..CallState::default()
        };
        swap(turn, &mut context.turn);
        swap(event, &mut context.event);
        let function = &script.hooks[position].1;
        let traced = tracing::enter(&mut context);
        let me = me(&context, call);
        let (mut context, stop) = self.run_hook(context, me, script, compiled, function);
        let is_fixed = stop.is_none() && call.hook.is_for_a_figure() && !context.call.has_read_game;
        let verdict = stop.map_or(Ok(()), |stop| handle_stop(&mut context, script, stop));
        if let Some(before) = traced {
            tracing::leave(&context, before, &verdict);
        }
        let unit_in_row = context.call.unit_in_row;
        swap(turn, &mut context.turn);
        swap(event, &mut context.event);
        self.spare_contexts.borrow_mut().push(context);

        if is_fixed {
            let added = &event.figure.lines()[lines_before..];
            fixed_lines.get_or_init(|| added.iter().map(as_step).collect());
        }
        verdict.map(|()| unit_in_row)
    }

    fn compile(&self, script: &Script) -> Result<Compiled, Problem> {
        let ast = self.engine().compile(&script.code).map_err(|error| {
            let (problem, line) = syntax_problem(&error, &script.code);
            script.origin.point(problem, line)
        })?;

        // Running the top of the script leaves its constants in the scope.
        let mut scope = Scope::new();
        let stop = self.within_limits(script, 1, || {
            self.engine().run_ast_with_scope(&mut scope, &ast)
        });
        if let Some((Stop::Fault(problem) | Stop::Misread(_, problem), line)) = stop {
            return Err(script.origin.point(*problem, line));
        }
        let constants = scope.iter().map(|(name, _, value)| (name.into(), value));
        Ok(Compiled {
            constants: constants.collect(),
            ast,
            fixed_lines: script.hooks.iter().map(|_| OnceCell::new()).collect(),
        })
    }

    fn spare_context(&self, turn: &Turn) -> Box<HookContext> {
        let spare = self.spare_contexts.borrow_mut().pop();
        spare.unwrap_or_else(|| {
            Box::new(HookContext {
                turn: turn.stand_in(),
                event: HookEvent::default(),
                call: CallState::default(),
                shared: Rc::clone(&self.state.shared),
            })
        })
    }

    /// Hands the context to the engine's functions, runs a hook's function, and takes the context back.
    fn run_hook(
        &self,
        context: Box<HookContext>,
        me: Handle,
        script: &Script,
        compiled: &Compiled,
        function: &HookFunction,
    ) -> (Box<HookContext>, Option<StopAt>) {
        let subject = subject(&context);

        // This hook may be running within a battle that another script started.
        let outer_constants = self.state.constants.replace(Rc::clone(&compiled.constants));
        self.state.context.set(Some(context));
        let mut answer = Dynamic::UNIT;
        let stop = self.within_limits(script, function.line, || {
            answer = self.call_function(&compiled.ast, &function.name, me.into(), subject)?;
            Ok(())
        });
        self.state.constants.replace(outer_constants);
        let context = self.state.context.take();
        let mut context = context.expect("every function puts the context back");
        context.event.answer = answer;
        (context, stop)
    }

    fn call_function(
        &self,
        ast: &AST,
        name: &str,
        me: Dynamic,
        subject: Option<Dynamic>,
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        // The top of the script was run when it was compiled.
        let options = CallFnOptions::new().eval_ast(false);
        let scope = &mut Scope::new();
        let engine = self.engine();
        match subject {
            Some(subject) => engine.call_fn_with_options(options, scope, ast, name, (me, subject)),
            None => engine.call_fn_with_options(options, scope, ast, name, (me,)),
        }
    }

    /// Runs some of a script under the limits on work and memory, and says why it stopped short, if it did.
    fn within_limits(
        &self,
        script: &Script,
        first_line: u32,
        run: impl FnOnce() -> Result<(), Box<EvalAltResult>>,
    ) -> Option<StopAt> {
        let limits = &self.state.shared.limits;
        self.state.line.set(first_line);
        let result = limits.enter().map(|()| run());
        limits.leave();

        // The reason that one of our own functions gave comes before Rhai's.
        let last_line = self.state.line.get();
        match (self.state.stop.take(), result) {
            (Some((stop, None)), Ok(Err(error))) => {
                Some((stop, fault::line_of(&error).unwrap_or(last_line)))
            }
            (Some((stop, line)), _) => Some((stop, line.unwrap_or(last_line))),
            (None, Ok(Ok(()))) => None,
            (None, Ok(Err(error))) => Some(fault::of_rhai(&error, script, last_line)),
            (None, Err(past_limit)) => Some((past_limit.into(), first_line)),
        }
    }
}

/// Adds lines to the figure, and says whether it had room for all.
fn add_lines(event: &mut HookEvent, lines: &[(Op, Amount)]) -> bool {
    let mut lines = lines.iter();
    lines.all(|(op, amount)| event.add_line(*op, amount.clone()).is_ok())
}

/// A line of a working, as the step that would add it again.
fn as_step(line: &Line) -> (Op, Amount) {
    let amount = Amount::new(line.number, line.label.clone());
    (line.op, amount.with_source(line.source.clone()))
}

/// What a hook is given as `me`.
fn me(context: &HookContext, call: HookCall) -> Handle {
    let game = &context.turn.game;
    match context.event.of_figure(|about| about.unit_type) {
        Some(unit_type) if call.is_for_rowless_unit() => {
            Handle::new(Referent::RowlessUnit, game.name(unit_type))
        }
        _ => Handle {
            is_me: true,
            ..Handle::at(game, abilities_cell(call.holder).0)
        },
    }
}

/// What a hook is given after `me`: its order, battle or figure.
fn subject(context: &HookContext) -> Option<Dynamic> {
    let event = &context.event;
    if let Some(order) = &event.order {
        Some(Handle::new(Referent::Order(None), order.name.clone()).into())
    } else if let Some(battle) = event.battle {
        Some(Handle::battle(&context.turn, battle))
    } else if context.call.hook.is_for_a_figure() {
        Some(Handle::new(Referent::Figure, event.figure.name).into())
    } else {
        None
    }
}

/// Ends the order for a player's mistake, or fails the turn for the GM's.
fn handle_stop(
    context: &mut HookContext,
    script: &Script,
    (stop, line): StopAt,
) -> Result<(), Ending> {
    let mut problem = match stop {
        Stop::Failed => return Ok(()),
        Stop::Ends(ending) => return Err(ending),
        Stop::Misread(OrderPart::Units, _) if lacks_units(context) => {
            return Err(rejection(context, OrderPart::Units, Problem::error("")));
        }
        // If the player did name units, the list that was empty is one of the script's own.
        Stop::Fault(problem) | Stop::Misread(OrderPart::Units, problem) => *problem,
        Stop::Misread(part, problem) => return Err(rejection(context, part, *problem)),
    };
    problem.message = format!(
        "{} ({}, held by {}, {})",
        problem.message,
        context.ability().name,
        holder_name(&context.turn.game, context.call.holder),
        context.when()
    );
    context.turn.fail(script.origin.point(problem, line));
    Ok(())
}

/// Whether the script asked for its order's units, and the order has none.
fn lacks_units(context: &HookContext) -> bool {
    let order = context.event.order.as_ref();
    context.call.has_asked_for_units
        && order.is_some_and(|order| ordered_units(&context.turn.game, order).is_empty())
}

fn rejection(context: &HookContext, part: OrderPart, problem: Problem) -> Ending {
    part.rejection(&context.ability().name, &context.call.options, problem)
}
