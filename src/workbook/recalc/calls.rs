//! The calls in a formula, and those that the engine would get wrong with no sign of it.

use crate::workbook::formula::Token;

/// Excel works out their arguments as arrays, even in an ordinary formula.
pub const ON_ARRAYS: &[&str] = &[
    "SUMPRODUCT",
    "LOOKUP",
    "MMULT",
    "AGGREGATE",
    "FREQUENCY",
    "FILTER",
    "SORT",
    "UNIQUE",
    "LET",
];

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

    /// Whether the engine takes only one value here, where Excel would go through an array.
    fn takes_one_value(&self) -> bool {
        match self.argument {
            _ if self.is(&["SEARCH", "FIND", "N", "T", "ROW", "COLUMN"]) => true,
            0 => self.is(&["MATCH", "VLOOKUP", "HLOOKUP", "LOOKUP"]),
            odd if odd % 2 == 1 => self.is(&["COUNTIF", "COUNTIFS", "AVERAGEIF"]),
            _ => self.is(&["SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"]),
        }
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

/// Whether a formula gives an array to a function in which the engine would look at one value only.
/// `SUMPRODUCT(--ISNUMBER(A1:A9))` comes out as 0 there, which may well be the stored value too.
pub fn misleads_the_engine(pieces: &[Piece], is_array: bool) -> bool {
    let mut misleads = false;
    walk(pieces, |at, calls| {
        let innermost = || calls.iter().rfind(|call| !call.function.is_empty());
        let on_arrays = || {
            if is_array {
                Some(0)
            } else {
                calls.iter().position(|call| call.is(ON_ARRAYS))
            }
        };
        let is_test = |call: &Call| {
            call.function
                .get(..2)
                .is_some_and(|start| start.eq_ignore_ascii_case("IS"))
        };
        misleads |= match pieces[at] {
            ("{", _) => innermost().is_some_and(Call::takes_one_value),
            // `LOOKUP(2,1/(A1:A9=x),B1:B9)` counts on how Excel passes over errors.
            ("/", _) => {
                innermost().is_some_and(|call| call.is(&["LOOKUP", "MATCH"]) && call.argument == 1)
            }
            (_, Token::Reference(cells)) if cells.area().size() > 1 => {
                on_arrays().is_some_and(|from| {
                    innermost().is_some_and(Call::takes_one_value)
                        || calls[from..].iter().any(is_test)
                })
            }
            // The engine does not stretch the range that is added up to the size of the tested one.
            (_, Token::Reference(_)) => calls
                .last()
                .is_some_and(|call| call.argument == 2 && call.is(&["SUMIF", "AVERAGEIF"])),
            _ => false,
        };
    });
    misleads
}
