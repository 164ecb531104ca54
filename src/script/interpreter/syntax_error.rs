//! Rhai's errors in reading a script, retold for somebody who has never programmed.

use rhai::{LexError, ParseError, ParseErrorType};

use crate::schema::Problem;

/// Why some code could not be read, and at which line.
pub fn syntax_problem(error: &ParseError, code: &str) -> (Problem, u32) {
    let lines: Vec<&str> = code.lines().collect();
    let mut line = error
        .position()
        .line()
        .unwrap_or(lines.len())
        .clamp(1, lines.len().max(1));
    let text = lines.get(line - 1).copied().unwrap_or("");
    let column = error.position().position().unwrap_or(1).saturating_sub(1);
    let start = text.char_indices().nth(column);
    let (before, from) = text.split_at(start.map_or(text.len(), |(at, _)| at));
    if let Some(habit) = habit(text, before, from) {
        return (habit, line as u32);
    }
    if matches!(error.err_type(), ParseErrorType::MissingToken(..)) && before.trim().is_empty() {
        // What is missing belongs at the end of the last line that has any code.
        let above = lines[..line - 1].iter().rposition(|line| has_code(line));
        line = above.map_or(line, |index| index + 1);
    }
    (retold(error.err_type()), line as u32)
}

fn has_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim().starts_with("//")
}

/// Names the habit from spreadsheets or word processors that caused an error, if one did. The error is at the start
/// of `from`.
fn habit(line: &str, before: &str, from: &str) -> Option<Problem> {
    let word = from
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let is_lone_equals =
        from.starts_with('=') && !from.starts_with("==") && !from.starts_with("=>");
    let (message, help) = match word.as_str() {
        _ if from.starts_with(['“', '”', '‘', '’', '„']) => {
            ("this quote is a curly one", "type a plain \" in its place")
        }
        _ if from.starts_with('\'') => {
            ("text goes in double quotes", "write \"hills\", not 'hills'")
        }
        _ if line.contains("<>") => ("<> is not how scripts say \"is not\"", "write !="),
        _ if is_lone_equals && !before.trim().starts_with("let") => (
            "one = gives a value to something, and cannot here",
            "to compare, write ==",
        ),
        "and" | "or" => (
            "scripts do not join conditions with words",
            "write && for and, and || for or",
        ),
        "then" => (
            "scripts have no \"then\"",
            "put what follows in braces: if ... { ... }",
        ),
        _ if from.starts_with('|') || before.trim_end().ends_with('|') => (
            "a function cannot be written between | |",
            "go through the list with for, or use having or sorted_by",
        ),
        _ if before.trim_end().ends_with('%') => (
            "a number cannot have a % sign",
            "write chance(5) for 5%, or 0.05 for a twentieth",
        ),
        _ if ["function ", "def "]
            .iter()
            .any(|word| line.trim().starts_with(word)) =>
        {
            (
                "a function starts with fn",
                "write, for instance: fn turn_end(me) { ... }",
            )
        }
        _ => return None,
    };
    Some(Problem::error(message).help(help))
}

/// Any other error, in plain words.
fn retold(error: &ParseErrorType) -> Problem {
    let (message, help): (String, &str) = match error {
        ParseErrorType::MissingToken(token, _) => (
            format!("a {token} is missing here"),
            match token.as_str() {
                ";" => "each statement ends with one",
                "}" => "every { needs its }",
                "{" => "what follows if, else, for and fn goes in braces",
                "," | ")" => "a call's values have commas between them, and every ( needs its )",
                _ => "check the brackets and quotes of this line",
            },
        ),
        ParseErrorType::UnexpectedEOF => (
            "this ends in the middle of something".into(),
            "every (, [ and { needs its partner",
        ),
        ParseErrorType::BadInput(LexError::UnterminatedString) => (
            "this text has no closing quote".into(),
            "end it with the same quote that starts it",
        ),
        ParseErrorType::Reserved(word)
        | ParseErrorType::BadInput(
            LexError::ImproperSymbol(word, _) | LexError::UnexpectedInput(word),
        ) if word.starts_with(char::is_alphabetic) => (
            format!("\"{word}\" cannot be used here"),
            "Rhai keeps some words for itself, and scripts may not use them all: if it is a name of yours, pick another",
        ),
        ParseErrorType::BadInput(LexError::UnexpectedInput(sign))
        | ParseErrorType::Reserved(sign)
        | ParseErrorType::UnknownOperator(sign) => (
            format!("{sign} was not expected here"),
            "check the brackets, commas and quotes of this line",
        ),
        ParseErrorType::AssignmentToInvalidLHS(_) | ParseErrorType::AssignmentToConstant(_) => (
            "what stands before the = cannot be given a value".into(),
            "to compare, write ==; to write a cell, name its row first: let unit = me.units.first(); unit[\"Men\"] = 5;",
        ),
        ParseErrorType::ExprTooDeep => (
            "this is nested too deeply".into(),
            "work it out in steps, with let",
        ),
        ParseErrorType::FnDuplicatedDefinition(name, _) => (
            format!("there are two functions called {name}"),
            "put what they do in one",
        ),
        ParseErrorType::WrongFnDefinition => (
            "a function cannot stand inside another".into(),
            "look for a missing } above it",
        ),
        other => (
            format!("this cannot be read: {other}"),
            "compare it with the examples in the scripting guide",
        ),
    };
    Problem::error(message).help(help)
}
