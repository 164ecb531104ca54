//! Finds misspelt variables, functions and properties, which Rhai would find only on the night that they run.

use std::ptr;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Stmt};

use super::syntax::{Findings, first_link, function_alone, last_link, line, map_keys, walk};
use crate::schema::{Problem, Text, name};
use crate::script::api::{Notation, Signature, lacks, signatures};
use crate::script::catalogue::HookFunction;
use crate::script::hook::Hook;

/// What a script has wrong within its functions, and outside them.
pub fn check(ast: &AST, hooks: &[(Hook, HookFunction)]) -> Findings {
    let mut checker = Checker {
        ast,
        constants: vec![],
        keys: map_keys(ast),
        variables: vec![],
        subject: None,
        findings: vec![],
    };
    checker.check_top();
    checker.check_part(&ast.clone_statements_only());
    for function in ast.iter_functions() {
        let part = function_alone(ast, &function);
        let declared = declared_in(&part);
        let hook = hooks.iter().find(|(_, hook)| hook.name == function.name);
        let kind = hook.and_then(|(hook, _)| hook.subject());
        // Once a `let` takes the parameter's name, that name may be anything.
        let parameter = function.params.get(1).map(|&name| Text::from(name));
        let parameter = parameter.filter(|name| !declared.contains(name));
        checker.subject = parameter.zip(kind);
        checker.variables = function.params.iter().map(|&name| name.into()).collect();
        checker.variables.extend(declared);
        checker.check_part(&part);
    }
    checker.findings
}

/// Checks the names in one script.
struct Checker<'a> {
    ast: &'a AST,
    constants: Vec<Text>,
    /// The names in the script's own maps, which may follow a dot.
    keys: Vec<Text>,
    /// The variables of the function that is being checked.
    variables: Vec<Text>,
    /// That function's name for its figure, order or battle, and which of these it is.
    subject: Option<(Text, &'static str)>,
    findings: Findings,
}

impl Checker<'_> {
    /// Only constants may stand outside a function.
    fn check_top(&mut self) {
        for statement in self.ast.statements() {
            let problem = match statement {
                Stmt::Noop(_) => continue,
                Stmt::Var(variable, flags, _) => {
                    self.constants.push(variable.0.name.as_str().into());
                    if flags.contains(ASTFlags::CONSTANT) {
                        continue;
                    }
                    Problem::error("nothing outside a hook can change")
                        .help("write const for let; to remember something, keep it in a column, as in me[\"Kills\"] += 1")
                }
                _ => Problem::error("this line stands outside every hook, so it would never run")
                    .help("put it inside one, as in: fn turn_end(me) { ... }"),
            };
            self.findings.push((line(statement.position()), problem));
        }
    }

    /// Checks one function, or the constants at the top.
    fn check_part(&mut self, part: &AST) {
        walk(part, |path| {
            let Some(node) = path.last() else { return };
            let problem = match node {
                ASTNode::Expr(Expr::Variable(variable, ..)) if !variable.2.is_empty() => Some(
                    Problem::error("names with :: cannot be used")
                        .help(format!("write just {}", variable.1)),
                ),
                ASTNode::Expr(Expr::Variable(variable, None, _)) if variable.0.is_none() => {
                    self.variable(&variable.1)
                }
                ASTNode::Expr(list @ (Expr::Array(..) | Expr::Map(..))) => copies_too_often(list),
                ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) => {
                    self.call(call, None, false)
                }
                ASTNode::Expr(Expr::MethodCall(call, _)) => {
                    self.call(call, self.receiver(path), true)
                }
                ASTNode::Expr(Expr::Property(property, _)) => {
                    self.property(&property.2, self.receiver(path))
                }
                ASTNode::Stmt(Stmt::Assignment(assignment)) => {
                    let operator = assignment
                        .0
                        .get_op_assignment_info()
                        .map(|(.., operator)| operator);
                    operator
                        .and_then(unknown_operator)
                        .or_else(|| self.assignment(&assignment.1.lhs))
                }
                _ => None,
            };
            self.findings
                .extend(problem.map(|problem| (line(node.position()), problem)));
        });
    }

    /// The kind of what stands before a property or a method, where that is the hook's own subject.
    fn receiver(&self, path: &[ASTNode]) -> Option<&'static str> {
        let (name, kind) = self.subject.as_ref()?;
        let ASTNode::Expr(member) = path.last()? else {
            return None;
        };
        // The dot is the member's parent, or is one link further up where the chain goes on.
        for node in path.iter().rev().take(3) {
            if let ASTNode::Expr(Expr::Dot(chain, ..)) = node
                && matches!(&chain.lhs, Expr::Variable(variable, ..) if variable.1 == name.as_str())
                && ptr::eq(first_link(&chain.rhs), *member)
            {
                return Some(kind);
            }
        }
        None
    }

    /// The mistake in a name that Rhai found no `let` for, unless it is a constant.
    fn variable(&self, typed: &str) -> Option<Problem> {
        if self.constants.iter().any(|constant| constant == typed) {
            return None;
        }
        let known = self
            .variables
            .iter()
            .chain(&self.constants)
            .map(Text::as_str);
        let help = match name::nearest(typed, known.chain(["true", "false"])) {
            Some(near) if near == typed => {
                "a let counts only after its own line, and within its own { }".into()
            }
            Some(near) => format!("did you mean {near}?"),
            None if named(Notation::Call, typed).any(|known| known.takes(0)) => {
                format!("write {typed}()")
            }
            None => format!(
                "text goes in quotes, as in \"{typed}\", and a column as in me[\"{typed}\"]; a name of your own starts with let"
            ),
        };
        Some(Problem::error(format!("nothing here is called {typed}")).help(help))
    }

    /// The mistake in a call of a function or an operator, if it has one.
    fn call(&self, call: &FnCallExpr, receiver: Option<&str>, is_method: bool) -> Option<Problem> {
        let typed = call.name.as_str();
        let given = call.args.len() + usize::from(is_method);
        if !call.namespace.is_empty() || call.capture_parent_scope {
            return Some(
                Problem::error("a function is called by its plain name")
                    .help(format!("write {typed}(...)")),
            );
        }
        if !typed.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return unknown_operator(typed);
        }
        let own: Vec<_> = self
            .ast
            .iter_functions()
            .filter(|function| function.name == typed)
            .collect();
        let built_in: Vec<&Signature> = named(Notation::Call, typed)
            .filter(|known| receiver.is_none_or(|kind| known.serves(kind)))
            .collect();
        let fits_own = !is_method && own.iter().any(|own| own.params.len() == given);
        // After a dot, Rhai would call the script's own function without the value before the dot.
        let is_hidden = is_method
            && ["replace", "total"].contains(&typed)
            && own.iter().any(|own| own.params.len() + 1 == given);
        if fits_own || !is_hidden && built_in.iter().any(|known| known.takes(given)) {
            return None;
        }
        let wrong_number = Problem::error(format!("{typed} is given the wrong number of values"));
        Some(match (own.iter().min(), built_in.first(), receiver) {
            (Some(own), ..) => {
                wrong_number.help(format!("write {typed}({})", own.params.join(", ")))
            }
            (_, Some(known), _) => wrong_number.help(known.usage()),
            _ if is_method && named(Notation::Get, typed).next().is_some() => {
                Problem::error(format!(".{typed} takes no brackets"))
                    .help(format!("write just .{typed}"))
            }
            (.., Some(kind)) => lacks(kind, Notation::Call, typed),
            _ => self.no_such_function(typed),
        })
    }

    fn no_such_function(&self, typed: &str) -> Problem {
        let mut names: Vec<&str> = self
            .ast
            .iter_functions()
            .map(|function| function.name)
            .collect();
        names.sort_unstable();
        names.extend(signatures(Notation::Call).map(|known| known.name));
        let help = name::nearest(typed, names).map(|near| format!("did you mean {near}?"));
        Problem::error(format!("no function is called {typed}"))
            .help(help.unwrap_or("the scripting guide lists every function".into()))
    }

    /// The mistake in a name after a dot, if it has one.
    fn property(&self, typed: &str, receiver: Option<&str>) -> Option<Problem> {
        let is_key = receiver.is_none() && self.keys.iter().any(|key| key == typed);
        if is_key
            || named(Notation::Get, typed)
                .any(|known| receiver.is_none_or(|kind| known.serves(kind)))
        {
            return None;
        }
        if let Some(kind) = receiver {
            return Some(lacks(kind, Notation::Get, typed));
        }
        let mut names: Vec<&str> = self.keys.iter().map(Text::as_str).collect();
        names.extend(signatures(Notation::Get).map(|known| known.name));
        let help = match name::nearest(typed, names) {
            _ if named(Notation::Call, typed).next().is_some() => {
                format!("it is a function: write .{typed}(...)")
            }
            Some(near) => format!("did you mean .{near}? A column goes in brackets: [\"{typed}\"]"),
            None => format!("a column goes in brackets: [\"{typed}\"]"),
        };
        Some(Problem::error(format!("nothing has a .{typed}")).help(help))
    }

    /// The mistake in what stands before a `=`, if it has one.
    fn assignment(&self, target: &Expr) -> Option<Problem> {
        match last_link(target) {
            Expr::Property(property, _) if named(Notation::Set, &property.2).next().is_none() => {
                let typed = property.2.as_str();
                let is_fixed = named(Notation::Get, typed).next().is_some()
                    && self.keys.iter().all(|key| key != typed);
                let help = match typed {
                    "value" => "write figure.set(number, why)".into(),
                    _ => {
                        format!(
                            "write the column, as in [\"{typed}\"] = ..., or use a verb such as move_to"
                        )
                    }
                };
                is_fixed.then(|| {
                    Problem::error(format!(".{typed} can be read, but not given a value"))
                        .help(help)
                })
            }
            Expr::Variable(variable, None, _)
                if variable.0.is_none()
                    && self
                        .constants
                        .iter()
                        .any(|name| variable.1 == name.as_str()) =>
            {
                let problem =
                    Problem::error(format!("the constant {} cannot be changed", variable.1));
                Some(problem.help("copy it first with let, or keep what changes in a column"))
            }
            _ => None,
        }
    }
}

/// The built-in functions of this name that are called in this way.
fn named(notation: Notation, name: &str) -> impl Iterator<Item = &'static Signature> {
    signatures(notation).filter(move |known| known.name == name)
}

fn unknown_operator(sign: &str) -> Option<Problem> {
    let (message, help) = match sign {
        _ if named(Notation::Operator, sign).next().is_some() => return None,
        "^" => ("^ is not a power here".into(), "write **, as in 2 ** 3"),
        "&" => (
            "& does not join anything here".into(),
            "write + to join texts, or && for \"and\"",
        ),
        "|" => ("| is not \"or\" here".into(), "write ||"),
        _ => (format!("{sign} cannot be used"), "to compare, write < or >"),
    };
    Some(Problem::error(message).help(help))
}

/// The names that `let` and `for` bring in.
fn declared_in(part: &AST) -> Vec<Text> {
    let mut names = vec![];
    walk(part, |path| match path.last() {
        Some(ASTNode::Stmt(Stmt::Var(variable, ..))) => names.push(variable.0.name.as_str().into()),
        Some(ASTNode::Stmt(Stmt::For(flow, _))) => names.push(flow.0.name.as_str().into()),
        _ => {}
    });
    names
}

/// Memory is measured between steps, so no one step may make very many copies of a variable.
fn copies_too_often(list: &Expr) -> Option<Problem> {
    const MOST_COPIES: usize = 16;
    let mut open = vec![list];
    let mut copied = vec![];
    while let Some(item) = open.pop() {
        match item {
            Expr::Array(items, _) => open.extend(items.iter()),
            Expr::Map(map, _) => open.extend(map.0.iter().map(|(_, item)| item)),
            Expr::Variable(variable, ..) => copied.push(variable.1.as_str()),
            _ => {}
        }
    }
    copied.sort_unstable();
    let name = copied
        .chunk_by(|a, b| a == b)
        .find(|copies| copies.len() > MOST_COPIES)?[0];
    let problem = Problem::error(format!(
        "this list names {name} more than {MOST_COPIES} times"
    ));
    Some(problem.help("build it in a loop, with push"))
}
