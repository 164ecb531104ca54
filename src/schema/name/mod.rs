//! How names match, and how to hint at the right one.
//!
//! People leave out accents and punctuation, so a name has three forms, from the strictest to the loosest: its
//! [`spelling`], its [`key`] and its [`bare`] key. A looser form counts only where it can mean just one name.

mod index;
mod list;
mod slips;

pub use index::{NameIndex, Twins};
pub use list::{join, join_some, split_list, split_names};
pub use slips::{Hinter, SlipIndex};
use smol_str::SmolStrBuilder;
use unicode_normalization::UnicodeNormalization;

use super::Text;

/// What two ways of typing one name share: they match whatever their case, accents and spacing.
pub fn key(name: &str) -> Text {
    if name.is_ascii() {
        return ascii_key(name);
    }
    let mut key = SmolStrBuilder::new();
    for letter in plain_letters(name) {
        match letter {
            // Only these marks are accents. In Hindi or Japanese a mark makes another letter.
            '\u{300}'..='\u{36f}' => {}
            'ß' => key.push_str("ss"),
            'æ' => key.push_str("ae"),
            'œ' => key.push_str("oe"),
            'ø' => key.push('o'),
            'ł' => key.push('l'),
            'đ' => key.push('d'),
            'ı' => key.push('i'),
            letter => key.push(letter),
        }
    }
    key.finish()
}

/// As [`key`], but with the accents kept: `Hà Nam` and `Hạ Nam` have one key, and two spellings.
pub fn spelling(name: &str) -> Text {
    if name.is_ascii() {
        return ascii_key(name);
    }
    // In capitals ß is SS, so the two differ only in case.
    let letters: String = plain_letters(name).collect();
    letters.replace('ß', "ss").into()
}

/// Nearly all names are short and ASCII, and their keys need no memory of their own.
fn ascii_key(name: &str) -> Text {
    let letters = name.bytes().map(char::from).filter(|&c| !is_spacing(c));
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// A name in small letters with no spacing. Accents stand apart, and quotes and dashes are the keyboard's.
fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    let letters = name.nfkd().flat_map(char::to_lowercase);
    letters.filter(|&c| !is_spacing(c)).map(|c| match c {
        '‘' | '’' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' => '"',
        '‐'..='―' | '−' => '-',
        'ς' => 'σ',
        c => c,
    })
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '_' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

/// A key without the punctuation that people leave out, so that `St Ives` finds `St. Ives`. Its commas stay, or
/// the list `A, B` would be the name `AB`.
pub fn bare(key: &str) -> Text {
    without_marks(key, |mark| mark != ',')
}

/// The bare keys by which a name with this key can be found: with its commas, and without them.
pub fn bare_forms(key: &str) -> Vec<Text> {
    if !key.contains(is_punctuation) {
        return vec![];
    }
    let mut forms = vec![bare(key), without_marks(key, |_| true)];
    forms.dedup();
    forms.retain(|form| !form.is_empty() && form != key);
    forms
}

fn without_marks(key: &str, can_go: fn(char) -> bool) -> Text {
    let letters: Vec<char> = key.chars().collect();
    let mut bare = SmolStrBuilder::new();
    for (index, &letter) in letters.iter().enumerate() {
        // "1, 12" is not "11, 2", and "-3" is not "3". But "T-34" is "T34".
        let follows_word = index > 0 && letters[index - 1].is_alphabetic();
        let starts_number = letters.get(index + 1).is_some_and(char::is_ascii_digit);
        let is_part_of_number = starts_number && !follows_word && (letter != '(' || index > 0);
        if !is_punctuation(letter) || !can_go(letter) || is_part_of_number {
            bare.push(letter);
        }
    }
    bare.finish()
}

fn is_punctuation(c: char) -> bool {
    matches!(
        c,
        '.' | ',' | '\'' | '`' | 'ʻ' | '"' | '-' | '(' | ')' | '!' | '·' | '・'
    )
}

/// What names are sorted by: word by word, whatever the case and accents, so that San Luis comes before Sanabria.
/// The name itself comes last, for those that differ in nothing else.
pub fn alphabetical(name: &str) -> (Vec<Text>, Text) {
    (name.split_whitespace().map(key).collect(), name.into())
}

/// Whether two ways of typing are one name, where no other name could be meant.
pub fn same(a: &str, b: &str) -> bool {
    a == b || key(a) == key(b)
}

/// Of some things whose names all have the key of `typed`, those that it means: all if they are spelt alike, and
/// otherwise those that are spelt as it is.
pub fn meant<'a, T>(typed: &str, mut found: Vec<T>, name_of: impl Fn(&T) -> &'a str) -> Vec<T> {
    let is_spelt = |a: &str, b: &str| a == b || spelling(a) == spelling(b);
    let mut pairs = found.windows(2);
    if !pairs.all(|pair| is_spelt(name_of(&pair[0]), name_of(&pair[1]))) {
        found.retain(|thing| is_spelt(name_of(thing), typed));
    }
    found
}

/// The name that `typed` is most likely a slip for, if any is near enough.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = key(typed);
    let slips = names
        .into_iter()
        .filter_map(|name| Some((keystrokes_apart(&typed, &key(name))?, name)));
    slips
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// How far a typed key is from a known one, if it is near enough to be a slip for it.
fn keystrokes_apart(typed: &str, known: &str) -> Option<usize> {
    let length = typed.chars().count();
    let most = (length / 3).clamp(1, 4);
    if known.chars().count().abs_diff(length) > most {
        // The start of a longer name is a slip too, but ranks after all others.
        let starts_it = length >= 4 && known.starts_with(typed);
        return starts_it.then_some(most + 1);
    }
    let distance = strsim::damerau_levenshtein(typed, known);
    (distance <= most).then_some(distance)
}

/// `did you mean "France"?`, if any of `names` is near `typed`.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, names).map(|name| format!("did you mean \"{name}\"?"))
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
    fn a_spelling_keeps_its_accents_however_they_are_encoded() {
        assert_eq!(spelling("Hà Nam"), spelling("HA\u{300}NAM"));
        assert_eq!(spelling("Straße"), spelling("STRASSE"));
        assert_ne!(spelling("Hà Nam"), spelling("Hạ Nam"));
        assert_ne!(spelling("Мой"), spelling("Мои"));
    }

    #[test]
    fn a_hint_names_only_what_is_near() {
        let names = ["Infantry Brigade", "Cavalry Brigade", "Fort"];
        assert_eq!(nearest("Infantry Brigde", names), Some("Infantry Brigade"));
        assert_eq!(nearest("cavalry", names), Some("Cavalry Brigade"));
        assert_eq!(nearest("Balloon Corps", names), None);
    }
}
