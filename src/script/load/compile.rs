//! From a script's text to a checked [`Script`].

use std::ops::RangeInclusive;

use rhai::{AST, ASTNode, Engine, Stmt};

use super::literals::Mentions;
use super::slips::Slips;
use super::syntax::{line, walk};
use super::{check, effect_hooks, hooks, lenient};
use crate::game::Game;
use crate::schema::{Problem, Problems};
use crate::script::catalogue::{Script, ScriptOrigin};
use crate::script::interpreter::{Interpreter, syntax_problem};

/// Checks the scripts of one game.
pub struct Compiler<'a> {
    game: &'a Game,
    interpreter: Interpreter,
}

impl<'a> Compiler<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self {
            game,
            interpreter: Interpreter::without_game(),
        }
    }

    pub fn engine(&self) -> &Engine {
        self.interpreter.engine()
    }

    /// Checks one script, and gives it with the names that it spells out. A script with a mistake in it has no
    /// hooks.
    pub fn compile(
        &self,
        ability: usize,
        origin: ScriptOrigin,
        text: &str,
    ) -> (Script, Mentions, Problems) {
        let mut script = Script::empty(ability, origin);
        let mut text = text.to_owned();
        let ast = match lenient::parse(self.engine(), &mut text) {
            Ok(ast) => ast,
            Err(error) => {
                let (problem, line) = syntax_problem(&error, &text);
                let problems = vec![script.origin.point(problem, line)];
                return (script, Mentions::default(), problems);
            }
        };

        // First all that can be found without running it.
        let is_shipped = matches!(&script.origin, ScriptOrigin::File(file) if file.is_shipped());
        let (hooks, mut findings) = hooks::find(self.game.declared, &ast, &text, is_shipped);
        findings.extend(check::check(&ast, &hooks));
        findings.sort_by_key(|(line, problem)| (*line, problem.message.clone()));
        findings.dedup();
        let mut problems: Problems = findings
            .into_iter()
            .map(|(line, problem)| script.origin.point(problem, line))
            .collect();
        let mut mentions = Mentions::of(&ast);
        // A shipped script is right, and may name the orders and words of any rule set.
        if !is_shipped {
            mentions.slips = Slips::of(self.engine(), &ast, &text, &hooks);
        }

        script.code = lenient::with_marks(&ast, &text);
        script.loops = loops_in(&ast);
        script.takes_whole_rows = mentions.reads_own_count;
        script.options = (!mentions.reads_any_option).then(|| mentions.options.clone());
        if !problems.iter().any(Problem::is_error) {
            match self.interpreter.dry_run(&script) {
                Ok(()) => {
                    if self.game.format() >= 2 {
                        script.effect_hooks = effect_hooks::find(&ast, &hooks, &mentions);
                    }
                    script.hooks = hooks;
                }
                Err(problem) => problems.push(problem),
            }
        }
        (script, mentions, problems)
    }
}

/// The lines of each loop, outermost first.
fn loops_in(ast: &AST) -> Vec<RangeInclusive<u32>> {
    let mut loops = vec![];
    walk(ast, |path| match path.last() {
        Some(ASTNode::Stmt(Stmt::While(flow, at) | Stmt::Do(flow, _, at))) => {
            loops.push(line(*at)..=line(flow.body.end_position()))
        }
        Some(ASTNode::Stmt(Stmt::For(flow, at))) => {
            loops.push(line(*at)..=line(flow.2.body.end_position()))
        }
        _ => {}
    });
    loops.sort_by_key(|lines| *lines.start());
    loops
}
