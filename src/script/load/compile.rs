//! From a script's text to a checked [`Script`].

use std::ops::{Range, RangeInclusive};

use rhai::{
    AST, ASTNode, Engine, Expr, ParseError, ParseErrorType, Position, ScriptFnMetadata, Stmt,
};

use super::literals::Mentions;
use super::slips::Slips;
use super::{check, hooks};
use crate::game::Game;
use crate::schema::{Problem, Problems};
use crate::script::catalogue::{Origin, Script};
use crate::script::run::{Stage, syntax_problem};

/// Checks the scripts of one game.
pub struct Compiler<'a> {
    game: &'a Game,
    stage: Stage,
}

/// Mistakes, each with its line.
pub type Findings = Vec<(u32, Problem)>;

impl<'a> Compiler<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self {
            game,
            stage: Stage::empty(),
        }
    }

    pub fn engine(&self) -> &Engine {
        self.stage.engine()
    }

    /// A script with a mistake in it has no hooks.
    pub fn compile(
        &self,
        ability: usize,
        origin: Origin,
        text: &str,
    ) -> (Script, Mentions, Problems) {
        let (code, hooks, loops, takes_whole_rows, options, is_for_some, turn) = Default::default();
        let mut script = Script {
            ability,
            origin,
            code,
            hooks,
            loops,
            takes_whole_rows,
            options,
            is_for_some,
            turn,
        };
        let mut text = text.to_owned();
        let ast = match self.parse(&mut text) {
            Ok(ast) => ast,
            Err(error) => {
                let (problem, line) = syntax_problem(&error, &text);
                let problems = vec![script.origin.point(problem, line)];
                return (script, Mentions::default(), problems);
            }
        };
        let is_shipped = matches!(&script.origin, Origin::File(file) if file.is_shipped());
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
        script.code = eased(&ast, &text);
        script.loops = loops_in(&ast);
        script.takes_whole_rows = mentions.reads_own_count;
        script.options = (!mentions.reads_any_option).then(|| mentions.options.clone());
        if !problems.iter().any(Problem::is_error) {
            match self.stage.rehearse(&script) {
                Ok(()) => script.hooks = hooks,
                Err(problem) => problems.push(problem),
            }
        }
        (script, mentions, problems)
    }

    /// Rhai refuses `nation("Saxony")["Treasury"] = 5`, so the text is mended to name that row first.
    fn parse(&self, text: &mut String) -> Result<AST, ParseError> {
        loop {
            let error = match self.engine().compile(&*text) {
                Err(error)
                    if matches!(error.err_type(), ParseErrorType::AssignmentToInvalidLHS(_)) =>
                {
                    error
                }
                parsed => return parsed,
            };
            let Some(call) = self.call_at(text, error.position()) else {
                return Err(error);
            };
            let named = format!("let that_row = {}; that_row", &text[call.clone()]);
            text.replace_range(call, &named);
        }
    }

    /// The call of a function that starts a statement here, if a column or a property follows it on its line.
    fn call_at(&self, text: &str, position: Position) -> Option<Range<usize>> {
        let start = offset(text, position)?;
        let before = text[..start].trim_end_matches([' ', '\t']);
        let rest = text[start..]
            .lines()
            .next()
            .filter(|_| before.ends_with(['\n', ';', '{', '}']))?;
        let ends = rest.match_indices(')').map(|(at, _)| at + 1);
        let end = ends
            .take(20)
            .find(|&end| self.engine().compile_expression(&rest[..end]).is_ok())?;
        (rest.starts_with(char::is_alphabetic) && rest[end..].starts_with(['[', '.']))
            .then_some(start..start + end)
    }
}

/// Visits every node, with the path of nodes that leads to it and ends in it.
pub fn walk(ast: &AST, mut visit: impl FnMut(&[ASTNode])) {
    ast.walk(&mut |path| {
        visit(path);
        true
    });
}

/// One function of a script, as a script of its own.
pub fn function_alone(ast: &AST, function: &ScriptFnMetadata) -> AST {
    ast.clone_functions_only_filtered(|_, _, _, name, count| {
        name == function.name && count == function.params.len()
    })
}

pub fn line(position: Position) -> u32 {
    position.line().unwrap_or(1) as u32
}

pub fn offset(text: &str, position: Position) -> Option<usize> {
    let line_start: usize = text
        .split_inclusive('\n')
        .take(position.line()? - 1)
        .map(str::len)
        .sum();
    Some(
        line_start
            + text[line_start..]
                .char_indices()
                .nth(position.position()? - 1)?
                .0,
    )
}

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

/// The script, made to mean what a GM would take it to. Rhai's conditions take only true and false, so `! !` goes
/// before a cell or a row that stands as one; and its `switch` never matches a row, so `+` turns that into its name.
fn eased(ast: &AST, text: &str) -> String {
    let mut marks: Vec<(Position, &str)> = vec![];
    walk(ast, |path| match path.last() {
        Some(ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..))) => {
            marks.extend(start_of_chain(&flow.expr).map(|start| (start, " ! ! ")));
        }
        Some(ASTNode::Expr(Expr::And(sides, _) | Expr::Or(sides, _))) => {
            marks.extend(
                sides
                    .iter()
                    .filter_map(start_of_chain)
                    .map(|start| (start, " ! ! ")),
            );
        }
        Some(ASTNode::Stmt(Stmt::Switch(switch, _))) => {
            marks.extend(start_of_chain(&switch.0).map(|start| (start, " + ")))
        }
        _ => {}
    });
    marks.sort_by_key(|(start, _)| std::cmp::Reverse((start.line(), start.position())));
    marks.dedup();
    let mut text = text.to_owned();
    for (start, mark) in marks {
        let starts_name = |&at: &usize| {
            text[at..].starts_with(|first: char| first.is_alphabetic() || first == '_')
        };
        if let Some(at) = offset(&text, start).filter(starts_name) {
            text.insert_str(at, mark);
        }
    }
    text
}

/// Where a variable or a call starts, with whatever dots and brackets follow it. `None` for anything else.
fn start_of_chain(expr: &Expr) -> Option<Position> {
    match expr {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => start_of_chain(&chain.lhs),
        Expr::Variable(..) => Some(expr.start_position()),
        // `a in b` is a call of contains, at the position of its `in`.
        Expr::FnCall(call, at) if call.op_token.is_none() && call.name != "contains" => Some(*at),
        _ => None,
    }
}
