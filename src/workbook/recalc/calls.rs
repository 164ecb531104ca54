//! Finds which call each piece of a formula stands in.

use crate::workbook::formula::Token;

/// A piece of a formula with its text.
pub type Piece<'a> = (&'a str, Token<'a>);

/// A bracket that is open.
#[derive(Debug, Clone, Copy, Default)]
pub struct Call<'a> {
    /// Empty for a bracket that only groups.
    pub function: &'a str,
    /// Which argument has been reached, from 0.
    pub argument: u32,
}

impl Call<'_> {
    pub fn is(&self, functions: &[&str]) -> bool {
        functions
            .iter()
            .any(|function| function.eq_ignore_ascii_case(self.function))
    }
}

/// Calls `visit` with the place of each piece and the brackets around it, the innermost last.
pub fn walk<'a>(pieces: &[Piece<'a>], mut visit: impl FnMut(usize, &[Call<'a>])) {
    let mut calls = Vec::<Call>::new();
    let mut function = "";
    for (at, &(piece, token)) in pieces.iter().enumerate() {
        visit(at, &calls);
        match piece {
            "(" | "{" => calls.push(Call {
                function,
                argument: 0,
            }),
            ")" | "}" => drop(calls.pop()),
            "," => calls
                .last_mut()
                .into_iter()
                .for_each(|call| call.argument += 1),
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
