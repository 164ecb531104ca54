//! Rhai's own errors, retold for somebody who has never programmed.

use rhai::{EvalAltResult, LexError, ParseError, ParseErrorType};

use crate::schema::Problem;
use crate::script::api::{Asked, Stop, value};
use crate::script::catalogue::Script;

/// What went wrong while a script ran, and at which line. `last_line` is that of the latest function call.
pub fn of_rhai(error: &EvalAltResult, script: &Script, last_line: u32) -> (Stop, u32) {
    let told = |message: &str, help: &str| Problem::error(message).help(help);
    let mut line = line_of(error).unwrap_or(last_line);
    let problem = match error.unwrap_inner() {
        EvalAltResult::ErrorTerminated(..) => {
            // Rhai gives no line for this, so it is that of the loop which the script was last seen in or before.
            let around = script.loops.iter().find(|lines| lines.contains(&last_line));
            let found = around.or_else(|| {
                script
                    .loops
                    .iter()
                    .find(|lines| *lines.start() >= last_line)
            });
            line = found.map_or(last_line, |lines| *lines.start());
            told(
                "this ran for too long, and was stopped",
                "look for a loop that never ends, or one loop over all units() within another",
            )
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            line = last_line;
            told(
                "a function here keeps calling itself",
                "give it a case in which it returns without doing so",
            )
        }
        EvalAltResult::ErrorArrayBounds(length, index, _) => {
            let problem =
                Problem::error(format!("this asks for item {index} of a list of {length}"))
                    .help("the first item is 0; first(list) gives a blank where there is none");
            // The list may be that of the units which a player did not name.
            return (
                if *length == 0 {
                    Stop::Misread(Asked::Units, problem.into())
                } else {
                    problem.into()
                },
                line,
            );
        }
        EvalAltResult::ErrorRuntime(thrown, _) => told(
            &value::show(thrown),
            "the script itself stops the turn here",
        ),
        EvalAltResult::ErrorFor(_) => told(
            "for needs a list to go through",
            "write, for instance: for unit in me.units { ... }",
        ),
        EvalAltResult::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => told(
            "a condition must come to yes or no",
            "compare it with something, as in: if roll(6) >= 5 { ... }",
        ),
        EvalAltResult::ErrorMismatchDataType(..)
        | EvalAltResult::ErrorIndexingType(..)
        | EvalAltResult::ErrorStringBounds(..)
        | EvalAltResult::ErrorBitFieldBounds(..) => told(
            "what stands before the [ ] has no such part",
            "a row takes a column's name, and a list a whole number; a cell gives only a name, so use nation(...) or place(...) on it first",
        ),
        EvalAltResult::ErrorAssignmentToConstant(..)
        | EvalAltResult::ErrorNonPureMethodCallOnConstant(..) => told(
            "a constant cannot be changed",
            "copy it first with let, or keep what changes in a column",
        ),
        other => Problem::error(other.to_string()),
    };
    (problem.into(), line)
}

pub fn line_of(error: &EvalAltResult) -> Option<u32> {
    error
        .unwrap_inner()
        .position()
        .line()
        .map(|line| line as u32)
}

/// Why some code could not be read, and at which line.
pub fn syntax_problem(error: &ParseError, code: &str) -> (Problem, u32) {
    let lines: Vec<&str> = code.lines().collect();
    let mut line = error
        .position()
        .line()
        .unwrap_or(lines.len())
        .clamp(1, lines.len().max(1));
    let text = lines.get(line - 1).copied().unwrap_or_default();
    let column = error.position().position().unwrap_or(1).saturating_sub(1);
    let (before, from) = text.split_at(
        text.char_indices()
            .nth(column)
            .map_or(text.len(), |(at, _)| at),
    );
    if let Some(habit) = habit(text, before, from) {
        return (habit, line as u32);
    }
    if matches!(error.err_type(), ParseErrorType::MissingToken(..)) && before.trim().is_empty() {
        // What is missing belongs at the end of the last line that has any code.
        let has_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("//");
        line = lines[..line - 1]
            .iter()
            .rposition(has_code)
            .map_or(line, |index| index + 1);
    }
    (retold(error.err_type()), line as u32)
}

/// A way of writing that comes from spreadsheets or word processors. The error is at the start of `from`.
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
