//! Makes users' text fit where it is going.

use std::borrow::Cow;

/// The text on one line, with nothing in it that a terminal or a page would act on.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_break = |c: char| is_unsafe(c) || matches!(c, '\u{2028}' | '\u{2029}');
    if is_printable_ascii(text) || !text.contains(is_break) {
        return text.into();
    }
    let parts: Vec<&str> = text
        .split(is_break)
        .filter(|part| !part.is_empty())
        .collect();
    parts.join(" ").into()
}

/// A quick test that most text passes. Unlike `all`, a fold lets the compiler test many bytes at once.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes()
        .fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// Whether a character is a control, reorders the text after it, or is one that XML forbids.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text, cut short with `…` if it is longer than `most` UTF-16 units, as Excel and Discord count.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || length(text) <= most {
        return text.into();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.len_utf16();
        used < most
    });
    kept.chain(['…']).collect::<String>().into()
}

/// How long Excel and Discord take a text to be.
pub fn length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

/// The text with its first letter a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => [&first.to_uppercase().to_string(), letters.as_str()].concat(),
        None => String::new(),
    }
}
