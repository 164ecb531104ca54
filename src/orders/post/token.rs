//! Cuts a line into words, numbers and marks. The game's names are cut in the same way, so the two can be matched.

use std::ops::Range;

use crate::schema::{Text, name};

/// Stands where text was struck out.
pub const STRUCK: char = '\u{e000}';

/// A word, a number or a mark.
#[derive(Debug, Clone)]
pub struct PostToken {
    /// In small letters, with no accents. Every arrow is `->`.
    pub key: Text,
    /// Where it lies in its line.
    pub span: Range<usize>,
}

impl PostToken {
    pub fn is_word(&self) -> bool {
        self.key.starts_with(char::is_alphabetic)
    }

    pub fn is_number(&self) -> bool {
        self.key.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_mark(&self) -> bool {
        !self.key.starts_with(char::is_alphanumeric)
    }
}

/// The tokens of a line. `SP4` is two, a word and a number.
pub fn tokens(line: &str) -> Vec<PostToken> {
    let mut tokens = vec![];
    let mut start = 0;
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let arrow = arrow_length(rest);
        let length = match first {
            '0'..='9' => number_length(rest),
            _ if first.is_alphabetic() => word_length(rest),
            _ if rest.starts_with("...") => rest.len() - rest.trim_start_matches('.').len(),
            _ => arrow.unwrap_or(first.len_utf8()),
        };
        let key = match arrow {
            Some(_) => Text::new_static("->"),
            None if rest.starts_with("...") => Text::new_static("..."),
            None => name::key(&rest[..length]),
        };
        if !key.is_empty() {
            let span = start..start + length;
            tokens.push(PostToken { key, span });
        }
        start += length;
    }
    tokens
}

/// What some tokens are looked up by.
pub fn phrase_key(tokens: &[PostToken]) -> String {
    let keys: Vec<&str> = tokens.iter().map(|token| token.key.as_str()).collect();
    keys.join(" ")
}

fn arrow_length(text: &str) -> Option<usize> {
    let head = text.chars().take(5).find(|c| !"-=–—".contains(*c))?;
    let is_arrow = ">→⇒⟶⟹➡➔➜➝➞➤►▶»⮕↦⇨👉".contains(head);
    Some(text.find(head).filter(|_| is_arrow)? + head.len_utf8())
}

/// A word keeps its accents, and an apostrophe within it.
fn word_length(text: &str) -> usize {
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let goes_on = letters.peek().is_some_and(|(_, next)| next.is_alphabetic());
        let is_accent = ('\u{300}'..='\u{36f}').contains(&letter);
        if !(letter.is_alphabetic() || is_accent || "'’\u{ad}\u{200b}".contains(letter) && goes_on)
        {
            return at;
        }
    }
    text.len()
}

/// A number keeps its decimals, and the commas between its thousands.
fn number_length(text: &str) -> usize {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(0);
    loop {
        match text.as_bytes().get(length) {
            Some(b',') if digits(length + 1) == 3 => length += 4,
            Some(b'.') if digits(length + 1) > 0 => length += 1 + digits(length + 1),
            _ => return length,
        }
    }
}
