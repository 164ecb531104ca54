//! Which of a script's functions are hooks, and which were meant to be.

use rhai::{AST, ASTNode, Expr, Stmt};

use super::syntax::{Findings, walk};
use crate::schema::{Declared, Problem, Text, name};
use crate::script::catalogue::HookFunction;
use crate::script::hook::Hook;
use crate::turn::figures;

/// A script's hooks, and what is wrong with its functions' first lines.
pub fn find(
    rules: &Declared,
    ast: &AST,
    text: &str,
    is_shipped: bool,
) -> (Vec<(Hook, HookFunction)>, Findings) {
    let of_figures = figures(rules)
        .flat_map(|figure| [Hook::Figure(figure.name), Hook::EnemyFigure(figure.name)]);
    let known: Vec<(Hook, String)> = Hook::FIXED
        .into_iter()
        .chain(of_figures)
        .map(|hook| (hook, hook.name()))
        .collect();
    let mut hooks = vec![];
    let mut findings = vec![];
    let called = called(ast);
    for function in ast.iter_functions() {
        let line = line_of(function.name, text);
        match known.iter().find(|(_, name)| name == function.name) {
            Some(&(hook, _)) if function.params.len() == 1 + hook.subject().iter().count() => {
                hooks.push((
                    hook,
                    HookFunction {
                        name: function.name.into(),
                        line,
                    },
                ));
            }
            Some(&(hook, _)) => {
                let problem = Problem::error(format!(
                    "{} has the wrong names in its brackets",
                    function.name
                ));
                findings.push((line, problem.help(format!("write {}", first_line(hook)))));
            }
            None if called.iter().any(|called| called == function.name) => {}
            None if is_shipped => {
                findings.push((line, figure_of_other_rules(rules, function.name)));
            }
            None => findings.push((
                line,
                never_called(rules, &known, function.name, &function.params),
            )),
        }
    }
    hooks.sort_by_key(|(_, function)| (function.line, function.name.clone()));
    (hooks, findings)
}

/// A shipped script may be held in a rule set that lacks one of its figures. That is no mistake.
fn figure_of_other_rules(rules: &Declared, function: &str) -> Problem {
    let figure = function.trim_start_matches("on_").replace('_', " ");
    Problem::warning(format!(
        "{} has no figure \"{figure}\", so this part does nothing",
        rules.name
    ))
    .help("copy the script with turnsheet scripts, and name another figure")
}

/// How a hook's function starts: `fn on_order(me, order)`.
fn first_line(hook: Hook) -> String {
    match hook.subject() {
        Some(subject) => format!("fn {}(me, {subject})", hook.name()),
        None => format!("fn {}(me)", hook.name()),
    }
}

/// A function that nothing calls is a mistake if it looks like a hook, and otherwise gets a warning.
fn never_called(
    rules: &Declared,
    known: &[(Hook, String)],
    typed: &str,
    parameters: &[&str],
) -> Problem {
    let names = || known.iter().map(|(_, name)| name.as_str());
    let without_on = typed.strip_prefix("on_").unwrap_or(typed);
    let near = [typed, without_on, &format!("on_{typed}")]
        .into_iter()
        .find_map(|typed| name::nearest(typed, names()));
    let starts_like_one = ["on_", "before_", "after_", "turn_"]
        .iter()
        .any(|start| typed.starts_with(start));
    if near.is_none() && !starts_like_one && parameters.first() != Some(&"me") {
        return Problem::warning(format!("nothing calls the function {typed}"))
            .help("call it from a hook, or remove it");
    }
    Problem::error(format!("no hook is called {typed}, so it would never run")).help(match near {
        Some(near) => format!("did you mean {near}?"),
        None if typed.starts_with("on_") => {
            let hooks = figures(rules).map(|figure| Hook::Figure(figure.name).name());
            format!(
                "the figures of {} have {}",
                rules.name,
                name::join(hooks, "and")
            )
        }
        None => {
            format!(
                "the hooks are {}, and on_ with a figure's name",
                Hook::FIXED.map(Hook::name).join(", ")
            )
        }
    })
}

/// The names that the script calls.
pub fn called(ast: &AST) -> Vec<Text> {
    let mut called = vec![];
    walk(ast, |path| {
        if let Some(
            ASTNode::Stmt(Stmt::FnCall(call, _))
            | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
        ) = path.last()
        {
            called.push(call.name.as_str().into());
        }
    });
    called
}

/// The line on which a function starts. Rhai keeps no position for that, so the text is searched.
fn line_of(function: &str, text: &str) -> u32 {
    let index = text.lines().position(|line| defines(line, function));
    index.map_or(1, |index| index as u32 + 1)
}

fn defines(line: &str, function: &str) -> bool {
    let code = line.split_once("//").map_or(line, |(code, _)| code);
    let words: Vec<&str> = code
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(2).any(|pair| pair == ["fn", function])
}
