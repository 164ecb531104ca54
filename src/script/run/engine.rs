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

use super::scene::{Scene, Shared};
use crate::schema::name::Twins;
use crate::schema::{Problem, Text};
use crate::script::api::{
    self, Answer, Args, Asked, Run, SIGNATURES, Shape, Signature, Stop, value,
};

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
pub struct Wings {
    pub shared: Rc<Shared>,
    /// A function takes the scene out while it works, so that it may start a battle, which calls more scripts.
    pub scene: Cell<Option<Box<Scene>>>,
    pub constants: RefCell<Constants>,
    /// The line of the latest function call.
    pub line: Cell<u32>,
    /// Why the script stops, and at which line if that is known. Rhai swallows some errors, so this is what counts.
    pub stop: RefCell<Option<(Stop, Option<u32>)>>,
}

pub fn build(wings: &Rc<Wings>) -> Engine {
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
    engine.register_global_module(functions(wings).into());
    let shared = Rc::clone(&wings.shared);
    engine.on_progress(move |_| (!shared.watch.step()).then_some(Dynamic::UNIT));
    let wings = Rc::clone(wings);
    // Rhai marks this as deprecated only to say that it may change.
    #[allow(deprecated)]
    engine.on_var(move |name, index, context| {
        if let Err(problem) = wings
            .shared
            .watch
            .weigh(context.scope(), context.call_level())
        {
            return Err(wings.halt(problem.into(), None));
        }
        // Rhai's functions cannot see the constants at the top of their file.
        let constant = || {
            wings
                .constants
                .borrow()
                .iter()
                .rfind(|(known, _)| known == name)
                .map(|(_, value)| value.clone())
        };
        Ok(if index == 0 { constant() } else { None })
    });
    engine
}

/// Every function takes values of any type, and itself says what is wrong with them.
fn functions(wings: &Rc<Wings>) -> Module {
    let mut groups: BTreeMap<(String, usize), Vec<&'static Signature>> = BTreeMap::new();
    for signature in SIGNATURES.iter() {
        let name = match signature.shape {
            Shape::Call | Shape::Operator => signature.name.into(),
            Shape::Get => format!("get${}", signature.name),
            Shape::Set => format!("set${}", signature.name),
            Shape::GetCell => "index$get$".into(),
            Shape::SetCell => "index$set$".into(),
        };
        for arguments in signature.least_arguments..=signature.parameters.len() {
            groups
                .entry((name.clone(), arguments))
                .or_default()
                .push(signature);
        }
        // After `me.nation["Treasury"] += 1` Rhai writes `.nation` back, and with no setter would write a column.
        if signature.shape == Shape::Get {
            groups
                .entry((format!("set${}", signature.name), 2))
                .or_default();
        }
    }
    let mut module = Module::new();
    for ((name, arguments), signatures) in groups {
        let types = vec![TypeId::of::<Dynamic>(); arguments];
        FuncRegistration::new(name).set_into_module_raw(
            &mut module,
            types,
            function(Rc::clone(wings), signatures),
        );
    }
    module
        .set_iterable::<Array>()
        .set_iterator::<Range<i64>>()
        .set_iterator::<RangeInclusive<i64>>();
    module.set_iter(TypeId::of::<()>(), |_| Box::new(std::iter::empty()));
    module
}

fn function(wings: Rc<Wings>, signatures: Vec<&'static Signature>) -> RhaiFunc {
    // Rhai writes back whatever a method was called on, and copies the first argument of any other function.
    let is_method = signatures.iter().all(|signature| {
        matches!(signature.run, Run::Edit(_) | Run::Line(_))
            || !matches!(signature.shape, Shape::Call | Shape::Operator)
    });
    let is_pure = !signatures
        .iter()
        .any(|signature| matches!(signature.run, Run::Edit(_)));
    let func = Rc::new(
        move |context: Option<NativeCallContext>, values: &mut [&mut Dynamic]| {
            let line = context
                .and_then(|context| context.call_position().line())
                .map_or(wings.line.get(), |line| line as u32);
            if wings.stop.borrow().is_some() {
                return Err(wings.halt(Stop::Failed, None));
            }
            let mut scene = wings.scene.take();
            let twins = &wings.shared.catalogue.twins;
            let answer = dispatch(scene.as_deref_mut(), &signatures, values, twins, line);
            wings.scene.set(scene);
            wings.line.set(line);
            answer.map_err(|stop| wings.halt(stop, Some(line)))
        },
    );
    match is_method {
        true => RhaiFunc::Method {
            func,
            has_context: true,
            is_pure,
            is_volatile: true,
        },
        false => RhaiFunc::Pure {
            func,
            has_context: true,
            is_pure,
            is_volatile: true,
        },
    }
}

impl Wings {
    /// Keeps the first reason to stop, and gives an error that makes Rhai unwind.
    fn halt(&self, stop: Stop, line: Option<u32>) -> Box<EvalAltResult> {
        self.stop.borrow_mut().get_or_insert((stop, line));
        EvalAltResult::ErrorRuntime(Dynamic::UNIT, rhai::Position::NONE).into()
    }
}

fn dispatch(
    mut scene: Option<&mut Scene>,
    signatures: &[&'static Signature],
    values: &mut [&mut Dynamic],
    twins: &Twins,
    line: u32,
) -> Answer {
    let Some(&first) = signatures.first() else {
        return Ok(Dynamic::UNIT);
    };
    let kind = values.first().map_or("", |value| value::kind(value));
    let serves = signatures.iter().find(|signature| signature.serves(kind));
    let mut args = Args {
        values,
        twins,
        signature: serves.copied().unwrap_or(first),
    };
    if let Some(scene) = scene.as_deref_mut() {
        let own = usize::from(matches!(args.signature.run, Run::Line(_)));
        scene.call.line = line;
        scene.call.has_looked |= matches!(args.signature.run, Run::Look(_))
            || args
                .values
                .iter()
                .skip(own)
                .any(|value| value.is_variant() || value.is_array() || value.is_map());
    }
    match (args.signature.run, scene) {
        (_, scene) if serves.is_none() => unserved(scene.as_deref(), &args, kind),
        (Run::Plain(run) | Run::Edit(run), _) => run(&mut args),
        (Run::Line(run) | Run::Look(run), Some(scene)) => run(scene, &args),
        (Run::Change(run), Some(scene)) => change(scene, &args, run),
        (_, None) => Err(Problem::error(format!("a constant cannot use {}", args.signature.name))
            .help("constants are worked out before the turn: move this line into a hook, with let for const")
            .into()),
    }
}

/// A property of nothing is blank, so that a draw or a game with no map stops no turn.
fn unserved(scene: Option<&Scene>, args: &Args, kind: &str) -> Answer {
    let Signature {
        shape, name, run, ..
    } = *args.signature;
    match (kind, scene) {
        ("blank" | "name", Some(scene)) if Asked::of(args.at(0)).is_some() => {
            args.nation(scene, 0).map(|_| value::blank())
        }
        ("blank" | "name", _) if matches!(run, Run::Plain(_) | Run::Look(_)) => Ok(value::blank()),
        ("text", _) => Err(Problem::error(format!("{} has no .{name}", value::describe(args.at(0))))
            .help("a cell gives only a name: turn it into a row with nation(...), place(...) or leader(...)")
            .into()),
        _ => Err(api::lacks(kind, shape, name).into()),
    }
}

fn change(scene: &mut Scene, args: &Args, run: fn(&mut Scene, &Args) -> Answer) -> Answer {
    if scene.call.hook.is_for_a_figure() {
        return Err(Problem::error("a figure's hook may change only its figure")
            .help("change the game in turn_start, turn_end, before_battle or after_battle")
            .into());
    }
    scene.call.noted = Some(scene.turn.game.moment());
    scene
        .shared
        .watch
        .charge(usize::from(args.signature.shape == Shape::Call))?;
    let is_me = |value: &Dynamic| value::thing_in(value).is_some_and(|thing| thing.is_me);
    let changes_me = args
        .values
        .first()
        .is_some_and(|first| match value::list_in(first) {
            Some(list) => list.iter().any(is_me),
            None => is_me(first) && !matches!(args.signature.parameters[0], "nation" | "from"),
        });
    if changes_me {
        scene.set_me_apart()?;
    }
    let answer = run(scene, args)?;
    scene.note_changes()?;
    Ok(answer)
}
