//! Rewrites a script where Rhai is stricter than a GM would expect. No line is added, so messages still point at
//! the GM's own lines.

use std::ops::Range;

use rhai::{AST, ASTNode, Engine, Expr, ParseError, ParseErrorType, Position, Stmt};

use super::searches::searched_sheets;
use super::syntax::{offset, walk};
use crate::script::api::SEARCHED;

/// Compiles a script. Rhai refuses `nation("Saxony")["Treasury"] = 5`, so the text is mended to name that row first.
pub fn parse(engine: &Engine, text: &mut String) -> Result<AST, ParseError> {
    loop {
        let error = match engine.compile(&*text) {
            Err(error) if matches!(error.err_type(), ParseErrorType::AssignmentToInvalidLHS(_)) => {
                error
            }
            parsed => return parsed,
        };
        let Some(call) = call_at(engine, text, error.position()) else {
            return Err(error);
        };
        let named = format!("let that_row = {}; that_row", &text[call.clone()]);
        text.replace_range(call, &named);
    }
}

/// The call of a function that starts a statement here, if a column or a property follows it on its line.
fn call_at(engine: &Engine, text: &str, position: Position) -> Option<Range<usize>> {
    const MOST_BRACKETS: usize = 20;
    let start = offset(text, position)?;
    let before = text[..start].trim_end_matches([' ', '\t']);
    let rest = text[start..].lines().next()?;
    if !before.ends_with(['\n', ';', '{', '}']) || !rest.starts_with(char::is_alphabetic) {
        return None;
    }
    // The call ends at the first closing bracket that leaves a whole expression.
    let ends = rest.match_indices(')').map(|(at, _)| at + 1);
    let end = ends
        .take(MOST_BRACKETS)
        .find(|&end| engine.compile_expression(&rest[..end]).is_ok())?;
    rest[end..]
        .starts_with(['[', '.'])
        .then_some(start..start + end)
}

/// The script with three marks put in. Rhai's conditions take only true and false, so `! !` goes before a cell or a
/// row that stands as one. Its `switch` never matches a row, so `+` turns the row into its name. And a sheet that is
/// only searched is asked for under another name.
pub fn with_marks(ast: &AST, text: &str) -> String {
    const AS_CONDITION: &str = " ! ! ";
    const AS_NAME: &str = " + ";
    // Of two marks at one position, the first ends up nearer to the word.
    let sheets = searched_sheets(ast).into_iter();
    let mut marks: Vec<(Position, &str)> = sheets.map(|at| (at, SEARCHED)).collect();
    walk(ast, |path| {
        let (exprs, mark): (&[Expr], &str) = match path.last() {
            Some(ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..))) => {
                (std::slice::from_ref(&flow.expr), AS_CONDITION)
            }
            Some(ASTNode::Expr(Expr::And(sides, _) | Expr::Or(sides, _))) => (sides, AS_CONDITION),
            Some(ASTNode::Stmt(Stmt::Switch(switch, _))) => {
                (std::slice::from_ref(&switch.0), AS_NAME)
            }
            _ => return,
        };
        marks.extend(
            exprs
                .iter()
                .filter_map(start_of_chain)
                .map(|start| (start, mark)),
        );
    });

    // From the end backwards, so that no mark moves the place of another.
    marks.sort_by_key(|(start, _)| std::cmp::Reverse((start.line(), start.position())));
    marks.dedup();
    let mut text = text.to_owned();
    for (start, mark) in marks {
        if let Some(at) = offset(&text, start)
            && text[at..].starts_with(|first: char| first.is_alphabetic() || first == '_')
        {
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
