//! The words by which GMs' own sheets and headers give themselves away.

use crate::game::load::{header_key, without_note};
use crate::schema::name;

/// Whether a text has any of these words, in the singular or the plural.
fn has_any(text: &str, words: &[&str]) -> bool {
    let is_one = |word: &str| {
        words
            .iter()
            .any(|known| name::same(known, word) || name::same(&format!("{known}s"), word))
    };
    text.split(|c: char| !c.is_alphabetic()).any(is_one)
}

pub fn is_dummy(name: &str) -> bool {
    has_any(
        name,
        &[
            "template",
            "example",
            "dummy",
            "sample",
            "placeholder",
            "default",
            "blank",
        ],
    ) || ["test", "testnation", "newnation", "nationname", "world"]
        .contains(&header_key(name).as_str())
}

pub fn is_military(sheet: &str) -> bool {
    has_any(
        sheet,
        &[
            "army",
            "armies",
            "military",
            "militaries",
            "navy",
            "navies",
            "fleet",
            "force",
            "troop",
            "unit",
            "roster",
            "oob",
            "orbat",
        ],
    )
}

/// Whether a sheet is probably a record, a plan or a view of troops, and not the troops themselves.
pub fn is_record(sheet: &str) -> bool {
    has_any(
        sheet,
        &[
            "losses",
            "casualties",
            "old",
            "copy",
            "backup",
            "last",
            "previous",
            "max",
            "limit",
            "modifier",
            "archive",
            "history",
            "summary",
            "cost",
            "upkeep",
            "queue",
            "recruitment",
        ],
    )
}

pub fn is_troops(header: &str) -> bool {
    const TROOPS: &[&str] = &[
        "infantry",
        "cavalry",
        "artillery",
        "militia",
        "levy",
        "levies",
        "archer",
        "pikemen",
        "spearmen",
        "musketeer",
        "knight",
        "dragoon",
        "hussar",
        "lancer",
        "grenadier",
        "guard",
        "marine",
        "engineer",
        "brigade",
        "regiment",
        "division",
        "battalion",
        "cannon",
        "gun",
        "tank",
        "fighter",
        "bomber",
        "ship",
        "frigate",
        "galley",
        "cruiser",
        "destroyer",
        "submarine",
        "carrier",
        "battleship",
        "mercenaries",
        "conscript",
        "regular",
    ];
    has_any(header, TROOPS)
        && !has_any(
            header,
            &[
                "total", "cost", "upkeep", "max", "limit", "bonus", "quality", "tech", "level",
            ],
        )
}

pub fn is_upkeep(header: &str) -> bool {
    has_any(header, &["upkeep", "maintenance"])
}

pub fn is_net(header: &str) -> bool {
    has_any(header, &["net", "profit"])
}

/// The key of `Population`, from `Future population` or `Population next turn`.
pub fn present_of(header: &str) -> Option<String> {
    let key = header_key(&header.replace(['(', ')'], ""));
    let starts = [
        "future",
        "nextturn's",
        "nextturn",
        "nextyear's",
        "next",
        "new",
    ]
    .iter()
    .find_map(|word| key.strip_prefix(word));
    let ends = || {
        ["nextturn", "nextyear", "next", "future"]
            .iter()
            .find_map(|word| key.strip_suffix(word))
    };
    starts
        .or_else(ends)
        .map(str::to_owned)
        .filter(|key| !key.is_empty())
}

/// The only one of `names` for which `typed` is a slip, or an abbreviation such as `Inf Bde`.
pub fn meant_by<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = without_note(typed).unwrap_or(typed);
    let words = |text: &str| -> Vec<_> {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(name::key)
            .collect()
    };
    let shortens = |short: &str, long: &str| {
        let mut letters = long.chars();
        let short = short
            .strip_suffix('s')
            .filter(|short| short.len() > 1)
            .unwrap_or(short);
        short.chars().next() == long.chars().next()
            && short
                .chars()
                .all(|letter| letters.any(|other| other == letter))
    };
    let is_short_for = |name: &&&str| {
        let typed = words(typed);
        let name = words(name);
        typed.len() == name.len()
            && typed.concat().len() >= 3
            && typed
                .iter()
                .zip(&name)
                .all(|(short, long)| shortens(short, long))
    };
    let is_slip = |name: &&&str| {
        typed.chars().count() >= 5
            && strsim::damerau_levenshtein(&name::key(typed), &name::key(name)) <= 1
    };
    let only = |found: Vec<&&'a str>| (found.len() == 1).then(|| *found[0]);
    only(names.iter().filter(is_slip).collect())
        .or_else(|| only(names.iter().filter(is_short_for).collect()))
}
