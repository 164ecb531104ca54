//! Finds which call each piece of a formula stands in.

use crate::workbook::formula::{Token, tokens};

/// A piece of a formula with its text.
pub type Piece<'a> = (&'a str, Token<'a>);

/// A call whose closing bracket has not yet been reached.
#[derive(Debug, Clone, Copy)]
pub struct OpenCall<'a> {
    /// Empty for a bracket that only groups.
    pub function: &'a str,
    /// Which argument has been reached, from 0.
    pub argument: u32,
}

impl OpenCall<'_> {
    pub fn is(&self, functions: &[&str]) -> bool {
        calls_any(&[self.function], functions)
    }
}

/// The pieces of a formula, without its spaces.
pub fn pieces_of(formula: &str) -> Vec<Piece<'_>> {
    let pieces = tokens(formula).filter(|(piece, _)| !piece.trim().is_empty());
    pieces.collect()
}

/// The functions that a formula calls.
pub fn function_names<'a>(pieces: &[Piece<'a>]) -> Vec<&'a str> {
    let functions = pieces.iter().filter(|(_, token)| *token == Token::Function);
    functions.map(|(name, _)| bare(name)).collect()
}

/// Whether any of the `called` functions is among the `wanted` ones, in any case.
pub fn calls_any(called: &[&str], wanted: &[&str]) -> bool {
    called.iter().any(|called| {
        wanted
            .iter()
            .any(|wanted| wanted.eq_ignore_ascii_case(called))
    })
}

/// Calls `visit` with the place of each piece and the brackets around it, the innermost last.
pub fn walk<'a>(pieces: &[Piece<'a>], mut visit: impl FnMut(usize, &[OpenCall<'a>])) {
    let mut calls = Vec::<OpenCall>::new();
    let mut function = "";
    for (at, &(piece, token)) in pieces.iter().enumerate() {
        visit(at, &calls);
        match piece {
            "(" | "{" => calls.push(OpenCall {
                function,
                argument: 0,
            }),
            ")" | "}" => drop(calls.pop()),
            "," => {
                if let Some(call) = calls.last_mut() {
                    call.argument += 1;
                }
            }
            _ => {}
        }
        function = if token == Token::Function {
            bare(piece)
        } else {
            ""
        };
    }
}

/// A function's name without the marks that the file puts before newer ones.
pub fn bare(function: &str) -> &str {
    ["_xlfn.", "_xlws.", "__xludf."]
        .iter()
        .fold(function, |name, mark| {
            name.strip_prefix(mark).unwrap_or(name)
        })
}
