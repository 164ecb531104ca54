//! Compiles scripts, and lends the turn to one for the length of a call.

use std::cell::{OnceCell, RefCell};
use std::mem::swap;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use super::engine::{self, Constants, Wings};
use super::fault;
use super::reach::{Calling, ordered_units};
use super::scene::{self, Call, Occasion, Scene, Shared, Single};
use crate::game::Moment;
use crate::schema::Problem;
use crate::script::api::{Asked, Stop, Thing, What};
use crate::script::catalogue::{HookFunction, Script, abilities_cell};
use crate::turn::{Amount, Ending, Line, Op, Turn};

/// An engine, and the scripts that it has compiled so far.
pub struct Stage {
    wings: Rc<Wings>,
    engine: OnceCell<Engine>,
    compiled: Vec<OnceCell<Result<Compiled, Problem>>>,
    /// Each holds a stand-in, which takes the real turn's place while that is lent. A scene is large, and is
    /// handed to every function, so it stays in its box.
    #[allow(clippy::vec_box)]
    spares: RefCell<Vec<Box<Scene>>>,
}

struct Compiled {
    ast: AST,
    constants: Constants,
    /// For each hook that has changed a figure without reading anything, the lines that it will always add.
    fixed_lines: Vec<OnceCell<Vec<(Op, Amount)>>>,
}

/// Why a script stopped short, and at which line.
type Halt = (Stop, u32);

impl Stage {
    pub(super) fn new(shared: Rc<Shared>) -> Self {
        let compiled = shared
            .catalogue
            .scripts
            .iter()
            .map(|_| OnceCell::new())
            .collect();
        let (scene, constants, line, stop) = Default::default();
        let wings = Rc::new(Wings {
            shared,
            scene,
            constants,
            line,
            stop,
        });
        Self {
            wings,
            engine: OnceCell::new(),
            compiled,
            spares: RefCell::default(),
        }
    }

    /// A stage with no game, for checking scripts.
    pub fn empty() -> Self {
        Self::new(Rc::new(Shared::new(Arc::default())))
    }

    pub fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| engine::build(&self.wings))
    }

    /// Compiles a script and works out its constants, to see that both can be done.
    pub fn rehearse(&self, script: &Script) -> Result<(), Problem> {
        self.compile(script).map(drop)
    }

    /// Calls one hook. `Err` is an order that it has ended. A fault fails the turn.
    pub(super) fn call(
        &self,
        turn: &mut Turn,
        calling: Calling,
        single: Option<Single>,
        occasion: &mut Occasion,
    ) -> Result<Option<Single>, Ending> {
        let script = &self.wings.shared.catalogue.scripts[calling.script];
        let compiled = self.compiled[calling.script].get_or_init(|| self.compile(script));
        let compiled = compiled
            .as_ref()
            .map_err(|problem| turn.fail(problem.clone()));
        let (Ok(compiled), Some(position)) = (compiled, script.position(calling.hook)) else {
            return Ok(None);
        };
        if let Some(lines) = compiled.fixed_lines[position].get()
            && lines
                .iter()
                .all(|(op, amount)| occasion.add_line(*op, amount.clone()).is_ok())
        {
            return Ok(single);
        }
        let mut scene = self.spare(turn);
        let lines_before = occasion.figure.lines().len();
        scene.call = Call {
            holder: calling.holder,
            script: calling.script,
            hook: calling.hook,
            single,
            ..Call::default()
        };
        swap(turn, &mut scene.turn);
        swap(occasion, &mut scene.occasion);
        let (mut scene, halt) = self.perform(scene, script, compiled, &script.hooks[position].1);
        let is_fixed = halt.is_none() && calling.hook.is_for_a_figure() && !scene.call.has_looked;
        let called = halt
            .map_or(Ok(()), |halt| settle(&mut scene, script, halt))
            .map(|()| scene.call.single);
        swap(turn, &mut scene.turn);
        swap(occasion, &mut scene.occasion);
        self.spares.borrow_mut().push(scene);
        if is_fixed {
            compiled.fixed_lines[position].get_or_init(|| {
                occasion.figure.lines()[lines_before..]
                    .iter()
                    .map(again)
                    .collect()
            });
        }
        called
    }

    /// Lists the losses that a script set, once they are taken.
    pub(super) fn note_losses(&self, turn: &mut Turn, calling: Calling, since: Moment, line: u32) {
        let catalogue = &self.wings.shared.catalogue;
        let script = &catalogue.scripts[calling.script];
        let why = scene::why(
            &catalogue.abilities[script.ability],
            &turn.game,
            calling.holder,
        );
        turn.note_changes(since, &why, &script.origin.source(line));
    }

    fn compile(&self, script: &Script) -> Result<Compiled, Problem> {
        let ast = self.engine().compile(&script.code).map_err(|error| {
            let (problem, line) = fault::syntax_problem(&error, &script.code);
            script.origin.point(problem, line)
        })?;
        let mut scope = Scope::new();
        if let Some((Stop::Fault(problem) | Stop::Misread(_, problem), line)) =
            self.watched(script, 1, || {
                self.engine().run_ast_with_scope(&mut scope, &ast)
            })
        {
            return Err(script.origin.point(*problem, line));
        }
        let constants = scope
            .iter()
            .map(|(name, _, value)| (name.into(), value))
            .collect();
        Ok(Compiled {
            ast,
            constants,
            fixed_lines: script.hooks.iter().map(|_| OnceCell::new()).collect(),
        })
    }

    fn spare(&self, turn: &Turn) -> Box<Scene> {
        self.spares.borrow_mut().pop().unwrap_or_else(|| {
            let (occasion, call) = Default::default();
            Box::new(Scene {
                turn: turn.stand_in(),
                occasion,
                call,
                shared: Rc::clone(&self.wings.shared),
            })
        })
    }

    fn perform(
        &self,
        scene: Box<Scene>,
        script: &Script,
        compiled: &Compiled,
        function: &HookFunction,
    ) -> (Box<Scene>, Option<Halt>) {
        let me: Dynamic = Thing {
            is_me: true,
            ..Thing::at(&scene.turn.game, abilities_cell(scene.call.holder).0)
        }
        .into();
        let subject = subject(&scene);
        let outer_constants = self.wings.constants.replace(Rc::clone(&compiled.constants));
        self.wings.scene.set(Some(scene));
        let halt = self.watched(script, function.line, || {
            let options = CallFnOptions::new().eval_ast(false);
            let scope = &mut Scope::new();
            let engine = self.engine();
            let ast = &compiled.ast;
            let name = &function.name;
            let answer: Result<Dynamic, _> = match subject {
                Some(subject) => {
                    engine.call_fn_with_options(options, scope, ast, name, (me, subject))
                }
                None => engine.call_fn_with_options(options, scope, ast, name, (me,)),
            };
            answer.map(drop)
        });
        self.wings.constants.replace(outer_constants);
        (
            self.wings
                .scene
                .take()
                .expect("every function puts the scene back"),
            halt,
        )
    }

    /// Runs some of a script under the watch.
    fn watched(
        &self,
        script: &Script,
        first_line: u32,
        run: impl FnOnce() -> Result<(), Box<EvalAltResult>>,
    ) -> Option<Halt> {
        let watch = &self.wings.shared.watch;
        self.wings.line.set(first_line);
        let ran = watch.enter().map(|()| run());
        watch.leave();
        let last_line = self.wings.line.get();
        match (self.wings.stop.take(), ran) {
            (None, Ok(Ok(()))) => None,
            (None, Ok(Err(error))) => Some(fault::of_rhai(&error, script, last_line)),
            (None, Err(problem)) => Some((problem.into(), first_line)),
            (Some((stop, None)), Ok(Err(error))) => {
                Some((stop, fault::line_of(&error).unwrap_or(last_line)))
            }
            (Some((stop, line)), _) => Some((stop, line.unwrap_or(last_line))),
        }
    }
}

fn again(line: &Line) -> (Op, Amount) {
    (
        line.op,
        Amount::new(line.number, line.label.clone()).with_source(line.source.clone()),
    )
}

/// What a hook is given after `me`.
fn subject(scene: &Scene) -> Option<Dynamic> {
    match (&scene.occasion.order, scene.occasion.battle) {
        (Some(order), _) => Some(Thing::new(What::Order(None), order.name.clone()).into()),
        (_, Some(battle)) => Some(Thing::battle(&scene.turn, battle)),
        _ => scene
            .call
            .hook
            .is_for_a_figure()
            .then(|| Thing::new(What::Figure, scene.occasion.figure.name).into()),
    }
}

/// Ends the order or fails the turn, as fits the reason for which a script stopped.
fn settle(scene: &mut Scene, script: &Script, (stop, line): Halt) -> Result<(), Ending> {
    let lacks_units = scene.call.has_asked_for_units
        && scene
            .occasion
            .order
            .as_ref()
            .is_some_and(|order| ordered_units(&scene.turn.game, order).is_empty());
    let rejection =
        |part: Asked, problem| part.rejection(&scene.ability().name, &scene.call.options, problem);
    let problem = match stop {
        Stop::Failed => return Ok(()),
        Stop::Ends(ending) => return Err(ending),
        Stop::Misread(Asked::Units, _) if lacks_units => {
            return Err(rejection(Asked::Units, Problem::error("")));
        }
        Stop::Fault(problem) | Stop::Misread(Asked::Units, problem) => *problem,
        Stop::Misread(part, problem) => return Err(rejection(part, *problem)),
    };
    let holder = scene::holder_name(&scene.turn.game, scene.call.holder);
    let message = format!(
        "{} ({}, held by {holder}, {})",
        problem.message,
        scene.ability().name,
        scene.moment()
    );
    scene
        .turn
        .fail(script.origin.point(Problem { message, ..problem }, line));
    Ok(())
}
