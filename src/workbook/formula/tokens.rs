//! Splits a formula into its references, names and the rest, and loses no character.

use super::Reference;

/// A piece of a formula.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Reference(Reference<'a>),
    /// The name of a function, without the bracket after it.
    Function,
    /// A defined name or a table's name, and the sheet before it if any.
    Name {
        prefix: &'a str,
        name: &'a str,
    },
    /// `Roster[Count]`. The table's name is empty in its own cells' short form.
    Table {
        name: &'a str,
        part: &'a str,
    },
    /// Text in quotation marks.
    Text,
    Other,
}

/// The pieces of a formula, each with its text.
pub fn tokens(mut formula: &str) -> impl Iterator<Item = (&str, Token<'_>)> {
    std::iter::from_fn(move || {
        let (length, token) = match formula.chars().next()? {
            '"' => (quoted(formula), Token::Text),
            '#' => (error(formula), Token::Other),
            first if matches!(first, '\'' | '[') || is_in_word(first) => named(formula),
            first => (first.len_utf8(), Token::Other),
        };
        let (text, rest) = formula.split_at(length);
        formula = rest;
        Some((text, token))
    })
}

/// A token that starts with a word, a sheet's name or a square bracket.
fn named(formula: &str) -> (usize, Token<'_>) {
    let (prefix, rest) = formula.split_at(sheet_prefix(formula));
    let (name, after) = rest.split_at(word(rest));
    let length = prefix.len() + name.len();
    if after.starts_with('(') && !name.is_empty() {
        return (length, Token::Function);
    }
    if after.starts_with('[') {
        let part = &after[..bracketed(after)];
        return (length + part.len(), Token::Table { name, part });
    }
    if let Some(second) = after.strip_prefix(':') {
        // The second corner may repeat the sheet's name. Before a bracket or a `!`, its word is no corner at all.
        let second = second.strip_prefix(prefix).unwrap_or(second);
        let (last, after) = second.split_at(word(second));
        if let Some(range) =
            Reference::between(name, Some(last)).filter(|_| !after.starts_with(['(', '!']))
        {
            return (
                formula.len() - after.len(),
                Token::Reference(Reference { prefix, ..range }),
            );
        }
    }
    match Reference::between(name, None) {
        Some(cell) => (length, Token::Reference(Reference { prefix, ..cell })),
        None if name.starts_with(|c: char| !c.is_ascii_digit() && c != '.') => {
            (length, Token::Name { prefix, name })
        }
        None => (length.max(1), Token::Other),
    }
}

/// The length of `Units!`, `'My tab'!`, `First:Last!` or `[1]Units!`, or 0.
fn sheet_prefix(formula: &str) -> usize {
    let mut end = if formula.starts_with('\'') {
        quoted(formula)
    } else {
        0
    };
    if end == 0 {
        end = if formula.starts_with('[') {
            bracketed(formula)
        } else {
            0
        };
        let first = &formula[end..end + word(&formula[end..])];
        end += first.len();
        if formula[end..].starts_with(':') && Reference::between(first, None).is_none() {
            end += 1 + word(&formula[end + 1..]);
        }
    }
    if formula[end..].starts_with('!') {
        end + 1
    } else {
        0
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || matches!(c, '_' | '.' | '$' | '\\' | '?')
        || !(c.is_ascii() || c.is_whitespace())
}

/// The length of the word that a text starts with.
fn word(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

/// The length of a quotation, up to its closing mark. A mark that is doubled does not close it.
fn quoted(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        if bytes[at] == bytes[0] && bytes.get(at + 1) != Some(&bytes[0]) {
            return at + 1;
        }
        at += if bytes[at] == bytes[0] { 2 } else { 1 };
    }
    text.len()
}

/// The length of square brackets with all that they hold, where `'` escapes the next character.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\'' => drop(bytes.next()),
            b'[' => depth += 1,
            b']' if depth == 1 => return at + 1,
            b']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of an error value such as `#DIV/0!`.
fn error(text: &str) -> usize {
    let known = ["#N/A", "#DIV/0!"]
        .into_iter()
        .find(|known| text.starts_with(known));
    known.map(str::len).unwrap_or_else(|| {
        let end = 1 + word(&text[1..]);
        end + usize::from(text[end..].starts_with('!'))
    })
}
