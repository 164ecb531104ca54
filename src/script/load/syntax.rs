//! Ways to look through the tree that Rhai makes of a script.

use rhai::{AST, ASTFlags, ASTNode, Expr, Position, ScriptFnMetadata, Stmt};

use crate::schema::{Problem, Text};

/// Mistakes, each with its line.
pub type Findings = Vec<(u32, Problem)>;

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

/// The line of a position, from 1.
pub fn line(position: Position) -> u32 {
    position.line().unwrap_or(1) as u32
}

/// `a` of `a.b[c]`.
pub fn first_link(chain: &Expr) -> &Expr {
    match chain {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => &chain.lhs,
        link => link,
    }
}

/// `c` of `a.b.c`. A chain that ends in brackets gives itself, from the link before them.
pub fn last_link(chain: &Expr) -> &Expr {
    match chain {
        Expr::Dot(links, ..) => last_link(&links.rhs),
        Expr::Index(links, flags, _)
            if !flags.contains(ASTFlags::BREAK)
                && matches!(links.rhs, Expr::Dot(..) | Expr::Index(..)) =>
        {
            last_link(&links.rhs)
        }
        link => link,
    }
}

/// The names in the script's own maps.
pub fn map_keys(ast: &AST) -> Vec<Text> {
    let mut keys = vec![];
    let mut assigned = vec![];
    let mut has_empty_map = false;
    walk(ast, |path| match path.last() {
        Some(ASTNode::Expr(Expr::Map(map, _))) => {
            has_empty_map |= map.0.is_empty();
            keys.extend(map.0.iter().map(|(key, _)| Text::from(key.name.as_str())));
        }
        Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
            if let Expr::Property(property, _) = last_link(&assignment.1.lhs) {
                assigned.push(Text::from(property.2.as_str()));
            }
        }
        _ => {}
    });
    // A map that starts empty gets its names as the script runs.
    keys.extend(assigned.into_iter().filter(|_| has_empty_map));
    keys.sort();
    keys
}

/// The byte of a script's text at a position.
pub fn offset(text: &str, position: Position) -> Option<usize> {
    let lines_above = text.split_inclusive('\n').take(position.line()? - 1);
    let line_start: usize = lines_above.map(str::len).sum();
    let (in_line, _) = text[line_start..]
        .char_indices()
        .nth(position.position()? - 1)?;
    Some(line_start + in_line)
}
