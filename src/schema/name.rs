//! How names match, and how to hint at the right one.

use smol_str::SmolStrBuilder;
use unicode_normalization::UnicodeNormalization;

use super::{Text, number};

/// What two spellings of one name share: they match whatever their case, accents and spacing.
pub fn key(name: &str) -> Text {
    let mut short = [0; 32];
    let mut length = 0;
    if name.len() <= short.len() && name.is_ascii() {
        for byte in name.bytes().filter(|&byte| !is_spacing(byte.into())) {
            short[length] = byte.to_ascii_lowercase();
            length += 1;
        }
        return str::from_utf8(&short[..length]).unwrap_or_default().into();
    }
    let mut key = SmolStrBuilder::new();
    for c in name
        .nfkd()
        .flat_map(char::to_lowercase)
        .filter(|&c| !is_spacing(c))
    {
        match c {
            // Only these marks are accents. In Hindi or Japanese a mark makes another letter.
            '\u{300}'..='\u{36f}' => {}
            '‘' | '’' | 'ʼ' | '′' => key.push('\''),
            '“' | '”' | '„' => key.push('"'),
            '‐'..='―' | '−' => key.push('-'),
            'ß' => key.push_str("ss"),
            'æ' => key.push_str("ae"),
            'œ' => key.push_str("oe"),
            'ø' => key.push('o'),
            'ł' => key.push('l'),
            'đ' => key.push('d'),
            'ı' => key.push('i'),
            'ς' => key.push('σ'),
            c => key.push(c),
        }
    }
    key.finish()
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '_' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

/// Whether two spellings are one name.
pub fn same(a: &str, b: &str) -> bool {
    a == b || key(a) == key(b)
}

/// The name that `typed` is most likely a slip for, if any is near enough.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = key(typed);
    let length = typed.chars().count();
    let most = (length / 3).clamp(1, 4);
    names
        .into_iter()
        .filter_map(|name| {
            let known = key(name);
            if known.chars().count().abs_diff(length) > most {
                let starts_it = length >= 4 && known.starts_with(typed.as_str());
                return starts_it.then_some((most + 1, name));
            }
            let distance = strsim::damerau_levenshtein(&typed, &known);
            (distance <= most).then_some((distance, name))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// `did you mean "France"?`, if any of `names` is near `typed`.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, names).map(|name| format!("did you mean \"{name}\"?"))
}

/// The items of a list that is separated by commas, semicolons or line ends.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n'])
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

/// `a, b and c`, with `last` as the joining word.
pub fn join<T: AsRef<str>>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [most @ .., end] => format!("{} {last} {end}", most.join(", ")),
    }
}

/// `a, b and 3 more`, naming at `most` so many.
pub fn join_some<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let named: Vec<T> = items.by_ref().take(most).collect();
    let more = Some(items.count())
        .filter(|&more| more > 0)
        .map(|more| format!("{} more", number::show(more)));
    join(
        named.iter().map(AsRef::as_ref).chain(more.as_deref()),
        "and",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_whatever_their_case_accents_and_spacing() {
        assert!(same("Württemberg", " WURTTEM\u{a0}BERG"));
        assert!(same("King’s Own – 1st", "king's own - 1st"));
        assert!(same("Łódź", "lodz"));
        assert!(!same("かが", "かか"));
    }

    #[test]
    fn a_hint_names_only_what_is_near() {
        let names = ["Infantry Brigade", "Cavalry Brigade", "Fort"];
        assert_eq!(nearest("Infantry Brigde", names), Some("Infantry Brigade"));
        assert_eq!(nearest("cavalry", names), Some("Cavalry Brigade"));
        assert_eq!(nearest("Balloon Corps", names), None);
    }
}
