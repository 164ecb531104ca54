//! A Rhai engine that has nothing but the project's own functions.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FuncRegistration, Module, NativeCallContext,
    OptimizationLevel, RhaiFunc,
};

use crate::schema::{Problem, Text};
use crate::script::api::{self, Action, Args, BUILTINS, Builtin, Notation};
use crate::script::context::{HookContext, SharedState};
use crate::script::hook::Hook;
use crate::script::stop::{Answer, Stop};
use crate::script::value;

/// Words of Rhai's that would reach a file, run text as code, or hide a fault.
const FORBIDDEN: &[&str] = &[
    "eval",
    "import",
    "export",
    "try",
    "catch",
    "Fn",
    "curry",
    "call",
    "this",
    "private",
    "debug",
    "is_def_fn",
    "is_def_var",
    "type_of",
];

/// The constants at the top of a script.
pub type Constants = Rc<[(Text, Dynamic)]>;

/// What the engine's functions share with whoever calls a script.
pub struct EngineState {
    pub shared: Rc<SharedState>,
    /// The context of the running hook. A function takes it out while it works, so that it may start a battle,
    /// which calls more scripts.
    pub context: Cell<Option<Box<HookContext>>>,
    /// Those of the running script.
    pub constants: RefCell<Constants>,
    /// The line of the latest function call.
    pub line: Cell<u32>,
    /// Why the script stops, and at which line if that is known. Rhai swallows some errors, so this is what counts.
    pub stop: RefCell<Option<(Stop, Option<u32>)>>,
}

impl EngineState {
    pub fn new(shared: Rc<SharedState>) -> Self {
        Self {
            shared,
            context: Cell::default(),
            constants: RefCell::default(),
            line: Cell::default(),
            stop: RefCell::default(),
        }
    }

    /// Keeps the first reason to stop, and gives an error that makes Rhai unwind.
    fn halt(&self, stop: Stop, line: Option<u32>) -> Box<EvalAltResult> {
        self.stop.borrow_mut().get_or_insert((stop, line));
        EvalAltResult::ErrorRuntime(Dynamic::UNIT, rhai::Position::NONE).into()
    }

    /// The value of a constant of the running script.
    fn constant(&self, name: &str) -> Option<Dynamic> {
        let constants = self.constants.borrow();
        let (_, value) = constants.iter().rfind(|(known, _)| known == name)?;
        Some(value.clone())
    }

    /// Answers a script's call of one of `builtins`, which share a name and a number of arguments.
    fn answer(
        &self,
        builtins: &[&'static Builtin],
        values: &mut [&mut Dynamic],
        line: u32,
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        if self.stop.borrow().is_some() {
            return Err(self.halt(Stop::Failed, None));
        }
        let mut context = self.context.take();
        let answer = dispatch(context.as_deref_mut(), builtins, values, &self.shared, line);
        if let Ok(answer) = &answer {
            self.shared.limits.add_work_of_list(answer);
        }
        self.context.set(context);
        self.line.set(line);
        answer.map_err(|stop| self.halt(stop, Some(line)))
    }
}

/// An engine with the project's functions and limits, and nothing of Rhai's own library.
pub fn build(state: &Rc<EngineState>) -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_fast_operators(false)
        .set_allow_anonymous_fn(false)
        .set_max_call_levels(64)
        .set_max_expr_depths(128, 128)
        .set_max_variables(1000)
        .set_max_functions(1000)
        .set_max_modules(0);
    for &word in FORBIDDEN {
        engine.disable_symbol(word);
    }
    engine.register_global_module(functions(state).into());
    let shared = Rc::clone(&state.shared);
    engine.on_progress(move |_| (!shared.limits.step()).then_some(Dynamic::UNIT));
    let state = Rc::clone(state);
    // Rhai marks this as deprecated only to say that it may change.
    #[allow(deprecated)]
    engine.on_var(move |name, index, context| {
        let limits = &state.shared.limits;
        if let Err(problem) = limits.check_memory(context.scope(), context.call_level()) {
            return Err(state.halt(problem.into(), None));
        }
        // Rhai's functions cannot see the constants at the top of their file. An index of 0 is no local variable.
        Ok(if index == 0 {
            state.constant(name)
        } else {
            None
        })
    });
    engine
}

/// All the functions, as a module of Rhai's. Each takes values of any type, and itself says what is wrong with
/// them.
fn functions(state: &Rc<EngineState>) -> Module {
    let mut groups: BTreeMap<(String, usize), Vec<&'static Builtin>> = BTreeMap::new();
    for builtin in BUILTINS.iter() {
        let signature = &builtin.signature;
        // These are the names under which Rhai looks for properties and brackets.
        let name = match signature.notation {
            Notation::Call | Notation::Operator => signature.name.into(),
            Notation::Get => format!("get${}", signature.name),
            Notation::Set => format!("set${}", signature.name),
            Notation::GetCell => "index$get$".into(),
            Notation::SetCell => "index$set$".into(),
        };
        for arguments in signature.least_arguments..=signature.parameters.len() {
            groups
                .entry((name.clone(), arguments))
                .or_default()
                .push(builtin);
        }
        // After `me.nation["Treasury"] += 1` Rhai writes `.nation` back, and with no setter would write a column.
        if signature.notation == Notation::Get {
            groups
                .entry((format!("set${}", signature.name), 2))
                .or_default();
        }
    }
    let mut module = Module::new();
    for ((name, arguments), builtins) in groups {
        let types = vec![TypeId::of::<Dynamic>(); arguments];
        FuncRegistration::new(name).set_into_module_raw(
            &mut module,
            types,
            function(Rc::clone(state), builtins),
        );
    }
    module
        .set_iterable::<Array>()
        .set_iterator::<Range<i64>>()
        .set_iterator::<RangeInclusive<i64>>();
    // A loop over a blank runs no times.
    module.set_iter(TypeId::of::<()>(), |_| Box::new(std::iter::empty()));
    module
}

/// One function of Rhai's, for all the builtins that share a name and a number of arguments.
fn function(state: Rc<EngineState>, builtins: Vec<&'static Builtin>) -> RhaiFunc {
    // Rhai writes back whatever a method was called on, and copies the first argument of any other function.
    let is_method = builtins.iter().all(|builtin| {
        matches!(builtin.action, Action::Edits(_) | Action::AddsLine(_))
            || !matches!(
                builtin.signature.notation,
                Notation::Call | Notation::Operator
            )
    });
    let mut actions = builtins.iter().map(|builtin| builtin.action);
    let is_pure = !actions.any(|action| matches!(action, Action::Edits(_)));
    let func = Rc::new(
        move |call: Option<NativeCallContext>, values: &mut [&mut Dynamic]| {
            let line = call.and_then(|call| call.call_position().line());
            let line = line.map_or(state.line.get(), |line| line as u32);
            // Rhai has copied each list but the one that a method is called on.
            for value in values.iter().skip(usize::from(is_method)) {
                state.shared.limits.add_work_of_list(value);
            }
            state.answer(&builtins, values, line)
        },
    );
    if is_method {
        RhaiFunc::Method {
            func,
            has_context: true,
            is_pure,
            is_volatile: true,
        }
    } else {
        RhaiFunc::Pure {
            func,
            has_context: true,
            is_pure,
            is_volatile: true,
        }
    }
}

/// Runs whichever of `builtins` serves the first argument. There is no context while constants are worked out.
fn dispatch(
    mut context: Option<&mut HookContext>,
    builtins: &[&'static Builtin],
    values: &mut [&mut Dynamic],
    shared: &SharedState,
    line: u32,
) -> Answer {
    // It is the setter of a property that can only be read.
    let Some(first) = builtins.first() else {
        return Ok(Dynamic::UNIT);
    };
    let kind = values.first().map_or("", |value| value::kind(value));
    let serving = builtins
        .iter()
        .find(|builtin| builtin.signature.serves(kind));
    let builtin: &'static Builtin = serving.unwrap_or(first);
    let mut args = Args {
        values,
        twins: &shared.catalogue.twins,
        limits: &shared.limits,
        signature: &builtin.signature,
    };
    if let Some(context) = context.as_deref_mut() {
        context.call.line = line;
        context.call.has_read_game |= may_read_game(builtin.action, &args);
    }
    if serving.is_none() {
        return missing_property(context.as_deref(), &args, builtin.action, kind);
    }
    match (builtin.action, context) {
        (Action::Pure(run) | Action::Edits(run), _) => run(&mut args),
        (Action::AddsLine(run) | Action::Reads(run), Some(context)) => run(context, &args),
        (Action::Changes(run), Some(context)) => change(context, &args, run),
        (_, None) => {
            let problem = Problem::error(format!("a constant cannot use {}", args.signature.name));
            let help = "constants are worked out before the turn: move this line into a hook, with let for const";
            Err(problem.help(help).into())
        }
    }
}

/// Whether a call's answer may depend on the game. A handle, or a list that may hold one, carries names from it.
fn may_read_game(action: Action, args: &Args) -> bool {
    // The figure that gets a line is not read.
    let unread = usize::from(matches!(action, Action::AddsLine(_)));
    let mut values = args.values.iter().skip(unread);
    matches!(action, Action::Reads(_))
        || values.any(|value| value.is_variant() || value.is_array() || value.is_map())
}

/// Answers for a value that lacks a property. That of a blank is blank, so that a draw or a game with no map stops
/// no turn.
fn missing_property(
    context: Option<&HookContext>,
    args: &Args,
    action: Action,
    kind: &str,
) -> Answer {
    let name = args.signature.name;
    match (kind, context) {
        ("blank" | "name", Some(context)) if args.is_from_player(0) => {
            args.nation(context, 0).map(|_| value::blank())
        }
        ("blank" | "name", _) if matches!(action, Action::Pure(_) | Action::Reads(_)) => Ok(value::blank()),
        ("text", _) => Err(Problem::error(format!("{} has no .{name}", value::describe(args.at(0))))
            .help("a cell gives only a name: turn it into a row with nation(...), place(...) or leader(...)")
            .into()),
        _ => Err(api::lacks(kind, args.signature.notation, name).into()),
    }
}

/// Runs a function that changes the game, and lists what it changed.
fn change(
    context: &mut HookContext,
    args: &Args,
    run: fn(&mut HookContext, &Args) -> Answer,
) -> Answer {
    if context.call.hook == Hook::Put {
        return Err(
            Problem::error("a Put gives a value, and may change nothing")
                .help("change the game in a script's before_battle or after_battle")
                .into(),
        );
    }
    if context.call.hook.is_for_a_figure() {
        return Err(Problem::error("a figure's hook may change only its figure")
            .help("change the game in turn_start, turn_end, before_battle or after_battle")
            .into());
    }
    context.call.noted = Some(context.turn.game.moment());
    context
        .shared
        .limits
        .charge(usize::from(args.signature.notation == Notation::Call))?;
    if changes_holder(args) {
        context.split_off_holder()?;
    }
    let answer = run(context, args)?;
    context.note_changes()?;
    Ok(answer)
}

/// Whether a function that changes the game would change `me` itself, and not only its nation.
fn changes_holder(args: &Args) -> bool {
    let Some(first) = args.values.first() else {
        return false;
    };
    match value::list_in(first) {
        Some(list) => list.iter().any(is_me),
        None => is_me(first) && !matches!(args.signature.parameters[0], "nation" | "from"),
    }
}

fn is_me(value: &Dynamic) -> bool {
    value::handle_in(value).is_some_and(|handle| handle.is_me)
}
