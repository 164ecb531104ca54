//! Nations' names, made safe as the names of folders.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::game::{Game, NationId};
use crate::schema::name;

/// Leaves room in Windows' short paths, and stays within 255 bytes in any script.
const MOST_LETTERS: usize = 48;

/// Each nation's folder, by its index: safe on every system, and unique whatever the case.
pub fn folder_names(game: &Game) -> Vec<String> {
    unique(
        &game
            .all::<NationId>()
            .map(|nation| game.name(nation))
            .collect::<Vec<_>>(),
    )
}

/// A name that needs no change keeps its folder, even if an earlier one is changed into the same.
fn unique(names: &[&str]) -> Vec<String> {
    let mut folders: Vec<String> = names.iter().map(|name| safe(name)).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| folders[index] != names[index]);
    let mut taken = HashSet::default();
    for index in order {
        let plain = &folders[index];
        let mut choices =
            std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain} ({number})")));
        folders[index] = choices
            .find(|choice| taken.insert(name::key(choice)))
            .unwrap_or_default();
    }
    folders
}

fn safe(name: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || r#"/\:*?"<>|"#.contains(c)
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let letters: String = name
        .nfc()
        .map(|c| if is_unsafe(c) { '_' } else { c })
        .take(MOST_LETTERS)
        .collect();
    match letters.trim_matches(|c: char| c == '.' || c.is_whitespace()) {
        "" => "nation".into(),
        name if is_device(name) || name.starts_with(['-', '~']) => format!("_{name}"),
        name => name.into(),
    }
}

/// Whether Windows keeps the name for a device, with or without an extension.
fn is_device(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_uppercase();
    let port = stem
        .strip_prefix("COM")
        .or_else(|| stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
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
