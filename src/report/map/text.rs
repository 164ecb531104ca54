//! Names as lettering: measured, cut to fit, and never taken for markup.

use std::sync::LazyLock;

use foldhash::HashSet;
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::UnicodeNormalization;

use crate::ground::font;
use crate::user_text::is_unsafe;

/// More than fits anywhere on the map.
const MOST_CHARACTERS: usize = 160;

static GLYPHS: LazyLock<Option<(Charmap, GlyphMetrics)>> = LazyLock::new(|| {
    let font = FontRef::new(font::bytes()).ok()?;
    Some((
        font.charmap(),
        font.glyph_metrics(Size::unscaled(), LocationRef::default()),
    ))
});

/// A character's width as a share of the text's size, if the font has it.
fn advance(character: char) -> Option<f64> {
    static COMMON: LazyLock<Vec<Option<f64>>> =
        LazyLock::new(|| ('\0'..'\u{100}').map(look_up_advance).collect());
    COMMON
        .get(character as usize)
        .copied()
        .unwrap_or_else(|| look_up_advance(character))
}

fn look_up_advance(character: char) -> Option<f64> {
    const UNITS_PER_EM: f64 = 2048.0;
    let (characters, metrics) = GLYPHS.as_ref()?;
    Some(f64::from(metrics.advance_width(characters.map(character)?)?) / UNITS_PER_EM)
}

/// How many whole pixels wide a text is.
pub fn width(text: &str, size: f64) -> f64 {
    exact_width(text, size).ceil()
}

/// A character that the font lacks counts as a square.
pub fn exact_width(text: &str, size: f64) -> f64 {
    let advances = text
        .chars()
        .map(|character| advance(character).unwrap_or(1.0));
    advances.sum::<f64>() * size
}

/// The width of the widest of some lines.
pub fn widest(lines: &[String], size: f64) -> f64 {
    lines
        .iter()
        .map(|line| width(line, size))
        .fold(0.0, f64::max)
}

/// Whether the font has most of the letters. It has no Chinese, Japanese, Korean, Thai or Indian scripts.
pub fn is_legible(text: &str) -> bool {
    let (known, unknown): (Vec<char>, Vec<char>) =
        text.chars().partition(|&letter| advance(letter).is_some());
    known.len() > unknown.len()
}

/// On one line, without the characters that XML forbids or that reorder what follows.
pub fn clean(name: &str) -> String {
    let letters = name.trim().nfc().take(MOST_CHARACTERS);
    let spaced: String = letters
        .map(|c| if is_unsafe(c) { ' ' } else { c })
        .collect();
    Vec::from_iter(spaced.split_whitespace()).join(" ")
}

/// Clean text, ended with an ellipsis if it is too wide.
pub fn fit(text: &str, size: f64, widest: f64) -> String {
    let mut text = clean(text);
    if width(&text, size) > widest {
        while width(&text, size) + size > widest && text.pop().is_some() {}
        text = format!("{}…", text.trim_end());
    }
    text
}

/// Clean text on one line, or on two as near in width as can be.
pub fn wrap(text: &str, size: f64, widest: f64) -> Vec<String> {
    let text = clean(text);
    let halves = text
        .match_indices([' ', '-'])
        .map(|(at, _)| text.split_at(at + 1));
    let halves = halves.filter(|(_, second)| !second.is_empty());
    // A second line that is too wide will be cut anyway, so it counts as no wider than that.
    let best = halves.rev().min_by_key(|(first, second)| {
        let second_width = width(second, size).min(widest);
        width(first, size).max(second_width) as u32
    });
    match best {
        Some((first, second)) if width(&text, size) > widest => {
            vec![fit(first, size, widest), fit(second, size, widest)]
        }
        _ => vec![fit(&text, size, widest)],
    }
}

/// The text letter by letter, unless it is in a script whose letters join, stack or run from right to left.
pub fn pieces(text: &str) -> Vec<&str> {
    let stands_alone =
        |c: char| matches!(c, ..'\u{300}' | '\u{370}'..'\u{483}' | '\u{1e00}'..'\u{2028}');
    if text.chars().all(stands_alone) {
        text.split_inclusive(|_| true).collect()
    } else {
        vec![text]
    }
}

/// A short mark for each nation, all different, so that nobody has to tell forces apart by colour alone.
pub fn initials<'a>(nations: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::default();
    let mut marks = vec![];
    for (nation, number) in nations.zip(1..) {
        let free = letter_pairs(nation)
            .into_iter()
            .find(|pair| taken.insert(pair.clone()));
        marks.push(free.unwrap_or_else(|| format!("#{number}")));
    }
    marks
}

/// The pairs of letters that could stand for a name, best first: its first letter with each later capital,
/// then with each other letter.
fn letter_pairs(name: &str) -> Vec<String> {
    let mut letters: Vec<char> = clean(name).chars().collect();
    letters.retain(|&c| c.is_alphabetic() && advance(c).is_some());
    let capitals = letters.iter().copied().filter(|c| c.is_uppercase());
    let mut in_capitals = letters.iter().flat_map(|c| c.to_uppercase());
    let Some(first) = in_capitals.next() else {
        return vec![];
    };
    let seconds = capitals.skip(1).chain(in_capitals);
    seconds.map(|second| format!("{first}{second}")).collect()
}

/// A count in at most five characters: `9999`, `12.5k`, `125k`, `3.2M`.
pub fn count(count: u64) -> String {
    let units = [(1_000_000_000, 'G'), (1_000_000, 'M'), (1_000, 'k')];
    let fitting = units
        .into_iter()
        .find(|&(unit, _)| count >= unit.max(10_000));
    let Some((unit, letter)) = fitting else {
        return count.to_string();
    };
    let whole = count / unit;
    let tenths = count % unit * 10 / unit;
    match whole {
        1000.. => format!(">999{letter}"),
        ..100 if tenths > 0 => format!("{whole}.{tenths}{letter}"),
        _ => format!("{whole}{letter}"),
    }
}
