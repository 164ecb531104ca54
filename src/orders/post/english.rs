//! The list of everyday words in `english.txt`, and the endings that English words take.

use super::glossary::Glossary;
use super::meaning::{Meaning, Sense, WordRole};
use super::token::tokens;
use crate::schema::Text;

const ENGLISH: &str = include_str!("english.txt");
/// What makes a people of the start of a nation's name.
const PEOPLE_ENDINGS: [&str; 9] = ["", "s", "n", "ns", "an", "ans", "ian", "ians", "ese"];

/// The lines of `english.txt` whose heading starts so: the rest of each heading, and its phrases.
pub fn english(
    start: &str,
) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    word_lists(ENGLISH, start)
}

/// Whether a word is in the lines of `english.txt` whose heading starts so.
pub fn is_listed(heading: &str, word: &str) -> bool {
    english(heading).any(|(_, mut words)| words.any(|it| it.eq_ignore_ascii_case(word)))
}

/// The lines of any such list whose heading starts so.
pub fn word_lists(
    list: &'static str,
    start: &str,
) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(move |line| {
        let (heading, phrases) = line.strip_prefix(start)?.split_once(": ")?;
        Some((heading, phrases.split(", ")))
    })
}

/// A phrase of `english.txt` without the mark that makes it a guess, and its sense.
pub fn marked(phrase: &str, meaning: Meaning) -> (&str, Sense) {
    match phrase.strip_suffix('?').filter(|rest| !rest.is_empty()) {
        Some(phrase) => (phrase, meaning.guessed()),
        None => (phrase, meaning.sure()),
    }
}

/// Adds "march on", "marches on" and "marching on", "be marched on", and "marched" as the past.
pub fn add_order_word(glossary: &mut Glossary, phrase: &str, sense: &Sense) {
    glossary.add_name(phrase, sense);
    let phrase = phrase.to_lowercase();
    let (verb, rest) = phrase.split_once(' ').unwrap_or((&phrase, ""));
    if verb.len() < 3 && verb != "go" && verb != "do" {
        return;
    }
    let stem = verb.trim_end_matches('e');
    let last = verb.chars().last().unwrap_or(' ');
    let forms = [
        plural(verb),
        format!("{stem}ing"),
        format!("{verb}{last}ing"),
    ];
    for form in forms {
        glossary.add_name(&format!("{form} {rest}"), sense);
    }
    let past = match verb.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'o']) => format!("{stem}ied"),
        _ => format!("{stem}ed"),
    };
    glossary.add(&past, &Meaning::Grammar(WordRole::Past).sure());
    // "Milan is besieged" may be news, and "the militia is disbanded" is not.
    let is_own_affair = |order: &Text| {
        [
            "Move",
            "Recruit",
            "Upgrade",
            "Reinforce",
            "Abandon",
            "Disband",
            "Assign",
            "Cede",
        ]
        .contains(&order.as_str())
    };
    let is_decree =
        matches!(&sense.meaning, Meaning::Order(word) if word.orders.iter().all(is_own_affair));
    for helper in ["be", "is", "are", "gets", "get"]
        .into_iter()
        .filter(|&it| is_decree || it == "be")
    {
        glossary.add(&format!("{helper} {past} {rest}"), sense);
    }
}

pub fn singular(word: &str) -> Text {
    const ENDINGS: [(&str, &str); 5] = [
        ("sses", "ss"),
        ("ss", "ss"),
        ("ies", "y"),
        ("men", "man"),
        ("s", ""),
    ];
    let changed = |(from, to): &(&str, &str)| Some(format!("{}{to}", word.strip_suffix(from)?));
    let singular = ENDINGS.iter().find_map(changed).filter(|_| word.len() > 2);
    singular.map_or_else(|| word.into(), Text::from)
}

pub fn plural(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("man") {
        return format!("{stem}men");
    }
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'o']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

/// What the people of a land may be called.
pub fn peoples_of(land: &str) -> Vec<Text> {
    let mut peoples = vec![];
    for word in tokens(land).iter().filter(|word| word.key.len() > 3) {
        for stem in [word.key.trim_end_matches(['a', 'e', 'o', 'y']), &word.key] {
            peoples.extend(PEOPLE_ENDINGS.map(|end| Text::from(format!("{stem}{end}"))));
        }
        for (_, irregular) in english("people ").filter(|(nation, _)| *nation == word.key) {
            peoples.extend(irregular.map(Text::from));
        }
    }
    peoples
}
