//! Finds where a script asks for a sheet only to search it. No list of its rows need be made there, so a `lookup`
//! for each unit costs the same however long the sheet is.

use rhai::{AST, ASTNode, Expr, Position, Stmt};

use super::syntax::{first_link, function_alone, walk};
use crate::script::api::SEARCHED;

const SEARCHES: [&str; 2] = ["lookup", "having"];

/// The position of each such call of `sheet`.
pub fn searched_sheets(ast: &AST) -> Vec<Position> {
    // A script's own function of one of these names may do anything.
    let mut own = ast.iter_functions().map(|function| function.name);
    if own.any(|name| SEARCHES.contains(&name) || name.trim_start_matches(SEARCHED) == "sheet") {
        return vec![];
    }
    let functions = ast.iter_functions();
    functions
        .flat_map(|function| in_function(&function_alone(ast, &function)))
        .collect()
}

fn in_function(function: &AST) -> Vec<Position> {
    let mut found = vec![];
    let mut kept_sheets = vec![];
    let mut uses = vec![];
    let mut searched = vec![];
    walk(function, |path| {
        let Some(node) = path.last() else { return };
        if let Some(rows) = searched_rows(node) {
            found.extend(call_of_sheet(rows));
            searched.push(rows.start_position());
        }
        match node {
            ASTNode::Stmt(Stmt::Var(variable, ..)) => {
                kept_sheets
                    .extend(call_of_sheet(&variable.1).map(|at| (variable.0.name.clone(), at)));
            }
            ASTNode::Expr(Expr::Variable(variable, _, at)) => uses.push((variable.1.clone(), *at)),
            _ => {}
        }
    });

    // A sheet that is kept in a variable counts if that variable is only ever searched.
    for (name, call) in kept_sheets {
        if uses
            .iter()
            .all(|(used, at)| *used != name || searched.contains(at))
        {
            found.push(call);
        }
    }
    found
}

/// `rows`, if the node is `rows.lookup(...)` or `lookup(rows, ...)`.
fn searched_rows<'a>(node: &ASTNode<'a>) -> Option<&'a Expr> {
    match *node {
        ASTNode::Expr(Expr::Dot(chain, ..)) => match first_link(&chain.rhs) {
            Expr::MethodCall(call, _) if SEARCHES.contains(&call.name.as_str()) => Some(&chain.lhs),
            _ => None,
        },
        ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))
            if SEARCHES.contains(&call.name.as_str()) =>
        {
            call.args.first()
        }
        _ => None,
    }
}

fn call_of_sheet(expr: &Expr) -> Option<Position> {
    match expr {
        Expr::FnCall(call, at) if call.name == "sheet" => Some(*at),
        _ => None,
    }
}
