//! Nations' names, made safe as the names of folders.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::game::{Game, NationId};
use crate::schema::name;
use crate::user_text::is_unsafe;

/// Leaves room in Windows' short paths, and stays within 255 bytes in any script.
const MOST_LETTERS: usize = 48;

/// Each nation's folder, by its index: safe on every system, and unique whatever the case.
pub fn folder_names(game: &Game) -> Vec<String> {
    let names: Vec<&str> = game
        .all::<NationId>()
        .map(|nation| game.name(nation))
        .collect();
    unique(&names)
}

/// A safe folder for each name. Where two would be the same, the later gets a number.
fn unique(names: &[&str]) -> Vec<String> {
    let mut folders: Vec<String> = names.iter().map(|name| safe(name)).collect();
    // A name that needs no change keeps its folder, even if an earlier one is changed into the same.
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| folders[index] != names[index]);
    let mut taken = HashSet::default();
    for index in order {
        let plain = folders[index].clone();
        let mut number = 1;
        while !taken.insert(name::spelling(&folders[index].to_uppercase())) {
            number += 1;
            folders[index] = format!("{plain} ({number})");
        }
    }
    folders
}

/// The name, with `_` for each character that some system forbids in a folder's.
fn safe(name: &str) -> String {
    let letters = name.nfc().take(MOST_LETTERS);
    let letters: String = letters
        .map(|c| if is_forbidden(c) { '_' } else { c })
        .collect();
    match letters.trim_matches(|c: char| c == '.' || c.is_whitespace()) {
        "" => "nation".into(),
        name if is_device(name) || name.starts_with(['-', '~']) => format!("_{name}"),
        name => name.into(),
    }
}

fn is_forbidden(c: char) -> bool {
    is_unsafe(c) || r#"/\:*?"<>|"#.contains(c)
}

/// Whether Windows keeps the name for a device, with or without an extension.
fn is_device(name: &str) -> bool {
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    let stem = stem.trim_end().to_uppercase();
    let port = stem
        .strip_prefix("COM")
        .or_else(|| stem.strip_prefix("LPT"));
    let is_port =
        port.is_some_and(|digit| digit.chars().count() == 1 && digit.starts_with(char::is_numeric));
    is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_never_a_path_or_a_device() {
        let names = [
            "Württemberg",
            "../x",
            "..",
            "C:\\x",
            "<svg>",
            "nul.txt",
            "Com1",
            "Como",
            "-rf",
            "St. Kitts.",
        ];
        let folders = [
            "Württemberg",
            "_x",
            "nation",
            "C__x",
            "_svg_",
            "_nul.txt",
            "_Com1",
            "Como",
            "_-rf",
            "St. Kitts",
        ];
        assert_eq!(unique(&names), folders);
        assert!(safe(&"𝔸".repeat(500)).len() < 250);
    }

    #[test]
    fn folders_differ_whatever_the_case_and_a_safe_name_keeps_its_own() {
        assert_eq!(
            unique(&["a/b", "A:B", "a_b"]),
            ["a_b (2)", "A_B (3)", "a_b"]
        );
    }
}
