//! Finds lines that run without a fault, but cannot do what was meant: `chance(0.25)`, `side == "defence"`.
//!
//! These are only ever warnings, so that a script which ran before goes on running.

mod guess;
mod switch;
mod words;

use guess::{ValueGuess, Variables};
use rhai::{AST, ASTNode, Engine, Expr, FnCallExpr, Position, Stmt};
use words::{Comparison, WordSet};

use super::hooks::called;
use super::syntax::{first_link, function_alone, last_link, line, offset, walk};
use crate::game::{Game, Value};
use crate::schema::{Decimal, Problem, Problems, Text, number};
use crate::script::catalogue::{Catalogue, HookFunction, ScriptOrigin};
use crate::script::hook::Hook;

/// The places in a script that may be slips, each with its line.
#[derive(Debug, Default)]
pub struct Slips {
    suspects: Vec<(u32, Suspect)>,
}

#[derive(Debug)]
enum Suspect {
    /// It is a slip in any game.
    Certain(Problem),
    /// It is a slip unless the game has that word.
    Comparison(Comparison),
    /// `chance` is given a cell of this column.
    ChanceFrom(Text),
}

/// Searches one function of a script, or the constants at its top.
struct SlipSearch<'a> {
    engine: &'a Engine,
    text: &'a str,
    variables: &'a Variables,
    /// The script calls `replace`, so `{place}` in a text may well be filled in.
    fills_in: bool,
    has_own_replace: bool,
    found: &'a mut Vec<(u32, Suspect)>,
}

impl Slips {
    /// Searches a script. `text` is what `ast` was compiled from.
    pub fn of(engine: &Engine, ast: &AST, text: &str, hooks: &[(Hook, HookFunction)]) -> Self {
        let top = ast.clone_statements_only();
        let constants = Variables::at_top(ast, &top);
        let mut parts = vec![(top, constants.clone())];
        for function in ast.iter_functions() {
            let body = function_alone(ast, &function);
            let hook = hooks.iter().find(|(_, hook)| hook.name == function.name);
            let subject = hook.and_then(|(hook, _)| hook.subject());
            let variables = constants.within(&body, &function.params, subject);
            parts.push((body, variables));
        }

        let fills_in = called(ast).iter().any(|name| name == "replace");
        let has_own_replace = ast.iter_functions().any(|own| own.name == "replace");
        let mut suspects = vec![];
        for (part, variables) in &parts {
            let mut search = SlipSearch {
                engine,
                text,
                variables,
                fills_in,
                has_own_replace,
                found: &mut suspects,
            };
            walk(part, |path| {
                path.last().into_iter().for_each(|node| search.visit(node))
            });
        }
        Self { suspects }
    }

    /// A warning for each suspect that is a slip in this game. `has_own_rows` says that the script reads a sheet of
    /// the GM's own, whose columns may hold anything.
    pub fn check(
        &self,
        game: &Game,
        catalogue: &Catalogue,
        origin: &ScriptOrigin,
        has_own_rows: bool,
    ) -> Problems {
        let mut warnings: Vec<(u32, Problem)> = vec![];
        for (line, suspect) in &self.suspects {
            let warning = match suspect {
                Suspect::Certain(warning) => Some(warning.clone()),
                Suspect::Comparison(Comparison {
                    set: WordSet::Column(_),
                    ..
                })
                | Suspect::ChanceFrom(_)
                    if has_own_rows =>
                {
                    None
                }
                Suspect::Comparison(comparison) => comparison.warning(game, catalogue),
                Suspect::ChanceFrom(column) => column_of_fractions(game, column),
            };
            warnings.extend(warning.map(|warning| (*line, warning)));
        }
        // Rhai keeps a script's functions, and a switch's cases, in no set order.
        warnings.sort_by(|a, b| (a.0, &a.1.message).cmp(&(b.0, &b.1.message)));
        warnings.dedup();
        let point = |(line, warning)| origin.point(warning, line);
        warnings.into_iter().map(point).collect()
    }
}

impl SlipSearch<'_> {
    /// `text.replace(...);` changes nothing, though it does in other languages.
    fn look_for_lost_text(&mut self, statement: &Stmt) {
        let call = match statement {
            Stmt::FnCall(call, _) => call,
            Stmt::Expr(expr) => match last_link(expr) {
                Expr::MethodCall(call, _) | Expr::FnCall(call, _) => call,
                _ => return,
            },
            _ => return,
        };
        // With no semicolon after it, it is the answer of its function.
        let line = line(statement.position());
        let written = self.text.lines().nth(line as usize - 1).unwrap_or("");
        if call.name == "replace" && !self.has_own_replace && written.trim_end().ends_with(");") {
            let warning =
                Problem::warning("replace gives a new text, and this line does nothing with it");
            let help = "keep it, as in: text = replace(text, old, new);";
            self.warn(line, warning.help(help));
        }
    }

    fn visit(&mut self, node: &ASTNode) {
        if let ASTNode::Stmt(statement) = node {
            self.look_for_lost_text(statement);
        }
        match node {
            ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
                self.call(None, call, *at);
            }
            // Any function may follow its first value after a dot.
            ASTNode::Expr(Expr::Dot(chain, ..)) => {
                if let Expr::MethodCall(call, at) = first_link(&chain.rhs) {
                    self.call(Some(&chain.lhs), call, *at);
                }
            }
            ASTNode::Stmt(Stmt::Switch(switch, at)) => {
                if let ValueGuess::OneOf(set) = self.variables.guess(&switch.0) {
                    for (line, word) in switch::labels(self.engine, &switch.1, self.text, *at) {
                        self.suspect(line, &set, word, true);
                    }
                }
            }
            ASTNode::Expr(Expr::StringConstant(words, at)) => self.quoted(words, *at),
            _ => {}
        }
    }

    fn call(&mut self, receiver: Option<&Expr>, call: &FnCallExpr, at: Position) {
        let arguments = receiver.into_iter().chain(&call.args);
        let guesses: Vec<ValueGuess> = arguments.map(|it| self.variables.guess(it)).collect();
        let line = line(at);
        match (call.name.as_str(), guesses.as_slice()) {
            ("chance", [ValueGuess::Numbers(numbers), ..]) => {
                let fractions = numbers.iter().copied().filter(is_fraction);
                for fraction in fractions {
                    self.warn(line, fraction_as_chance(fraction));
                }
            }
            ("chance", [ValueGuess::OneOf(WordSet::Column(column)), ..]) => {
                self.found.push((line, Suspect::ChanceFrom(column.clone())));
            }
            ("<" | "<=" | ">" | ">=", [ValueGuess::Roll, ValueGuess::Numbers(numbers)])
            | ("<" | "<=" | ">" | ">=", [ValueGuess::Numbers(numbers), ValueGuess::Roll])
                if numbers.iter().any(is_fraction) =>
            {
                let warning = Problem::warning(
                    "a roll is a whole number from 1, so this comparison always gives the same answer",
                );
                self.warn(line, warning.help("write chance(25) for a chance of 25%"));
            }
            ("==" | "!=", [ValueGuess::OneOf(set), ValueGuess::Word(word)])
            | ("==" | "!=", [ValueGuess::Word(word), ValueGuess::OneOf(set)])
            | ("contains" | "index_of", [ValueGuess::ListOf(set), ValueGuess::Word(word)]) => {
                self.suspect(line, set, word.clone(), false);
            }
            ("contains" | "index_of", [ValueGuess::Words(words), ValueGuess::OneOf(set)]) => {
                for word in words {
                    self.suspect(line, set, word.clone(), false);
                }
            }
            ("having" | "lookup", [_, ValueGuess::Word(column), ValueGuess::Word(word)]) => {
                self.suspect(line, &WordSet::Column(column.clone()), word.clone(), false);
            }
            ("rule", [ValueGuess::Word(word)]) => {
                self.suspect(line, &WordSet::Rule, word.clone(), false)
            }
            _ => {}
        }
    }

    /// Looks in some quoted text for a value that was meant to be filled in.
    fn quoted(&mut self, words: &str, at: Position) {
        let in_plain_quotes =
            offset(self.text, at).is_some_and(|at| self.text[at..].starts_with('"'));
        let warning = if in_plain_quotes && words.contains("${") {
            Problem::warning(
                "${...} is filled in only between ` quotes, so this shows as it is typed",
            )
            .help("write `...` in place of \"...\"")
        } else if let Some(variable) = self.variable_in(words).filter(|_| !self.fills_in) {
            Problem::warning(format!(
                "{variable} is not filled in here, and shows as it is typed"
            ))
            .help(format!("write ${{{variable}}}, in text between ` quotes"))
        } else {
            return;
        };
        self.warn(line(at), warning);
    }

    /// A variable that is written as other languages fill one in: `{men}` or `$men`.
    fn variable_in<'w>(&self, words: &'w str) -> Option<&'w str> {
        let after_marks = words.split(['{', '$']).skip(1);
        after_marks
            .filter_map(|rest| {
                rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
            })
            .find(|name| self.variables.has(name))
    }

    fn suspect(&mut self, line: u32, set: &WordSet, word: Text, is_exact: bool) {
        let comparison = Comparison {
            set: set.clone(),
            word,
            is_exact,
        };
        self.found.push((line, Suspect::Comparison(comparison)));
    }

    fn warn(&mut self, line: u32, warning: Problem) {
        self.found.push((line, Suspect::Certain(warning)));
    }
}

fn is_fraction(number: &Decimal) -> bool {
    Decimal::ZERO < *number && *number < Decimal::ONE
}

fn fraction_as_chance(fraction: Decimal) -> Problem {
    let percent = number::round(fraction * Decimal::ONE_HUNDRED, 0).max(Decimal::ONE);
    Problem::warning(format!(
        "chance takes a percent and rolls a d100, so a chance of {} never comes up",
        number::round(fraction, 4).normalize()
    ))
    .help(format!("write chance({percent}) for {percent}%"))
}

/// A cell that shows 25% holds 0.25, which is no chance at all.
fn column_of_fractions(game: &Game, column: &str) -> Option<Problem> {
    let mut numbers = vec![];
    for table in words::TABLES.map(|table| game.table(table)) {
        let Some(slot) = table.find_slot(column) else {
            continue;
        };
        for index in 0..table.len() {
            if let Value::Number(number) = table.value(index, slot) {
                numbers.push(*number);
            }
        }
    }
    let fraction = numbers.into_iter().find(is_fraction)?;
    let warning = Problem::warning(format!(
        "chance takes a percent, and {column} holds {fraction}, which never comes up"
    ));
    Some(warning.help("type 25 for 25% in that column, or multiply by 100 here"))
}
