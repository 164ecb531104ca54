//! The cells of one row of the Special Orders sheet, each written out as code.

use rhai::{ASTNode, Expr};

use super::compile::Compiler;
use super::sheet::{self, expression};
use super::syntax::{first_link, walk};
use crate::game::{Game, Value, read};
use crate::schema::{Decimal, Kind, Problem, name};
use crate::script::sheet_order::{NEWS_NAMES, news_parts};
use crate::turn::Op;

/// The names that a row's cells may use, each for that part of the order.
const NAMES: [&str; 5] = ["nation", "place", "target", "units", "count"];

/// A cell's code as a script, in which each of [`NAMES`] that it uses has its value.
pub fn script(used: &[&str], code: &str) -> String {
    let names = NAMES.iter().filter(|name| used.contains(name));
    let names: String = names
        .map(|name| format!("let {name} = order.{name}; "))
        .collect();
    format!("fn carry_out(me, order) {{ {names}{code} }}")
}

/// Those of [`NAMES`] that an expression uses, by themselves or after `order.`.
pub fn names_used(compiler: &Compiler, code: &str) -> Result<Vec<&'static str>, Problem> {
    let Ok(ast) = compiler.engine().compile_expression(code) else {
        return Ok(vec![]);
    };
    let known = |word: &str| NAMES.into_iter().find(|name| *name == word);
    let mut used = vec![];
    let mut other_uses_of_order = 0;
    walk(&ast, |path| match path.last() {
        Some(ASTNode::Expr(Expr::Variable(variable, ..))) => {
            used.extend(known(&variable.1));
            other_uses_of_order += i32::from(variable.1 == "order");
        }
        Some(ASTNode::Expr(Expr::Dot(chain, ..))) => {
            if matches!(&chain.lhs, Expr::Variable(variable, ..) if variable.1 == "order")
                && let Expr::Property(property, _) = first_link(&chain.rhs)
                && let Some(name) = known(&property.2)
            {
                used.push(name);
                other_uses_of_order -= 1;
            }
        }
        _ => {}
    });
    // Only these parts of an order are kept until it takes effect.
    if other_uses_of_order > 0 {
        let problem = Problem::error(format!(
            "a row can read only an order's {}",
            name::join(NAMES, "and")
        ));
        return Err(problem.help("for its From or its options, write a script"));
    }
    Ok(used)
}

/// The names between braces in a sentence of news.
pub fn names_in_news(news: &str) -> Result<Vec<&'static str>, Problem> {
    let blanks = news_parts(news).filter_map(|(_, blank)| blank);
    blanks
        .map(|blank| {
            NEWS_NAMES
                .into_iter()
                .find(|name| blank == *name)
                .ok_or_else(|| {
                    let names = NEWS_NAMES.map(|name| format!("{{{name}}}"));
                    Problem::error(format!("nothing can be filled in for {{{blank}}}"))
                        .help(format!("write {}", name::join(names, "or")))
                })
        })
        .collect()
}

/// The code for a `Cost`, and its number if it is a plain one.
pub fn cost(
    compiler: &Compiler,
    game: &Game,
    typed: &Value,
) -> Result<(String, Option<Decimal>), Problem> {
    match read::value(game, typed, Kind::NUMBER) {
        Ok(Value::Number(cost)) if cost < Decimal::ZERO => {
            Err(Problem::error("a cost cannot be below 0")
                .help("to give money, add a row whose Column is Treasury"))
        }
        Ok(Value::Number(cost)) => Ok((cost.to_string(), Some(cost))),
        _ => Ok((expression(compiler, &game.show(typed))?, None)),
    }
}

/// A `Chance` in percent. A spreadsheet holds 25% as 0.25.
pub fn chance(game: &Game, typed: &Value) -> Result<Decimal, Problem> {
    let has_sign = game.show(typed).contains('%');
    match read::value(game, typed, Kind::Number(0, 100)) {
        Ok(Value::Number(share)) if share <= Decimal::ONE && !has_sign => {
            Ok(share * Decimal::ONE_HUNDRED)
        }
        Ok(Value::Number(percent)) => Ok(percent),
        _ => Err(
            Problem::error(format!("\"{}\" is not a chance", game.show(typed)))
                .help("write a percent from 0 to 100, such as 25"),
        ),
    }
}

/// What a `Change` does to a cell.
pub struct CellChange {
    /// What stands between the cell's old value and `operand`. `None` replaces the value.
    pub operator: Option<Operator>,
    pub operand: String,
}

/// How a cell's old value and a `Change` make the new one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Times,
    Include,
    Exclude,
}

impl CellChange {
    /// Reads a `Change` to a column of this kind.
    pub fn read(
        compiler: &Compiler,
        game: &Game,
        typed: &str,
        kind: Kind,
    ) -> Result<Self, Problem> {
        let (op, rest) = Op::split(typed);
        let text = if op == Op::Set { rest } else { typed };
        let replaced_by = |operand: String| {
            Ok(Self {
                operator: None,
                operand,
            })
        };
        if typed.is_empty() {
            return Err(Problem::error("Change is blank")
                .help("write +1, -1, x0.5 or set 3, or the new text"));
        }
        if text.is_empty() {
            return replaced_by("()".into());
        }
        if let Some(name) = ["nation", "place", "target"]
            .into_iter()
            .find(|name| name::same(name, text))
        {
            return replaced_by(name.into());
        }
        if is_sum(compiler, typed, kind) {
            let (verb, operand) = sheet::change(compiler, typed)?;
            let operator = match verb {
                "add" => Some(Operator::Add),
                "times" => Some(Operator::Times),
                _ => None,
            };
            return Ok(Self { operator, operand });
        }

        let is_list = matches!(
            kind,
            Kind::List | Kind::Entries(_) | Kind::Nations | Kind::Places
        );
        if !is_list || op == Op::Set {
            let text = text.trim_matches(['"', '“', '”']);
            read::value(game, &Value::text(text), kind)?;
            return replaced_by(quoted(text));
        }
        let items = listed_items(typed);
        read::value(game, &Value::text(items), kind)?;
        Ok(Self {
            operator: Some(if typed.starts_with('-') {
                Operator::Exclude
            } else {
                Operator::Include
            }),
            operand: format!("split({})", quoted(items)),
        })
    }

    /// The statement that makes the change. A new line after the operand ends any comment in it.
    pub fn statement(&self, row: &str, column: &str) -> String {
        let cell = format!("{row}[{}]", quoted(column));
        let operand = format!("({}\n)", self.operand);
        let value = match self.operator {
            None => operand,
            Some(Operator::Add) => format!("{cell} + {operand}"),
            Some(Operator::Times) => format!("{cell} * {operand}"),
            Some(Operator::Include) => format!("[] + {cell} - {operand} + {operand}"),
            Some(Operator::Exclude) => format!("[] + {cell} - {operand}"),
        };
        format!("{cell} = {value};")
    }
}

/// The code for how many units a `Change` raises.
pub fn units_raised(compiler: &Compiler, typed: &str) -> Result<String, Problem> {
    match sheet::change(compiler, typed)? {
        ("add", count) if !count.starts_with('-') => Ok(count),
        _ => Err(Problem::error("a row can only add units of a type")
            .help("write how many, as in 2 or count")),
    }
}

/// The items that a `Change` to a list names.
pub fn listed_items(typed: &str) -> &str {
    match Op::split(typed) {
        (Op::Set, rest) => rest,
        _ => typed.trim_start_matches(['+', '-']).trim(),
    }
}

/// Whether a `Change` is a number or a sum, and not the cell's new text.
fn is_sum(compiler: &Compiler, typed: &str, kind: Kind) -> bool {
    match kind {
        Kind::Number(..) | Kind::Whole(..) => true,
        // A level may be given by its name, and one of the GM's own columns may hold anything.
        Kind::Level(_) | Kind::Any => {
            let (op, rest) = Op::split(typed);
            op == Op::Times && !rest.starts_with('-')
                || typed.starts_with(['+', '-', '/', '÷'])
                || read::number(&Value::text(rest)).is_ok()
                || rest.contains("roll(")
                || names_used(compiler, rest).map_or(true, |used| !used.is_empty())
        }
        _ => false,
    }
}

/// Text as a script would write it.
pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}
