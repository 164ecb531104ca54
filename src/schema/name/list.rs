//! Lists of names: cutting up those that people type, and writing them in sentences.

use std::ops::Range;

use crate::schema::number;

/// What may stand between two items, from the surest sign of a break to the least sure.
const BREAKS: [&[&str]; 4] = [
    &[";", "\n", "；", "؛"],
    &[","],
    &["，", "、", "､", "،"],
    &[" and ", "&", "+", "＆"],
];

/// The most pieces that the commas or the "and"s within one name cut it into.
const MOST_PIECES: usize = 4;

/// The items of a list that is separated by commas, semicolons or line ends, of any script.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n', '；', '؛', '，', '、', '､', '،'])
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

/// The items of a list of names. It may be joined by "and" too, and a name that `is_known` may itself have a
/// comma or an "and" in it.
pub fn split_names<'a>(list: &'a str, is_known: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let list = list.trim();
    // Most lists are one plain name, which has none of the breaks.
    let is_one_name = list
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b' ');
    if is_one_name
        && !list.is_empty()
        && !list.split(' ').any(|word| word.eq_ignore_ascii_case("and"))
    {
        return vec![list];
    }
    cut_up(list, &BREAKS, is_known)
}

fn cut_up<'a>(text: &'a str, breaks: &[&[&str]], is_known: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let Some((marks, weaker)) = breaks.split_first() else {
        return vec![text];
    };
    let pieces = pieces(text, marks);
    if matches!(pieces.as_slice(), [only] if only.len() == text.len()) {
        return cut_up(text, weaker, is_known);
    }
    // Names match whatever their spacing, but "1" and "2" on two lines are not "12".
    if is_known(text) && !text.contains('\n') {
        return vec![text];
    }
    let each: Vec<&str> = pieces.iter().map(|piece| &text[piece.clone()]).collect();
    if each.iter().all(|piece| is_known(piece)) {
        return each;
    }

    // Some name was cut in two, or needs cutting further, or is misspelt.
    let mut names = vec![];
    let mut rest = pieces.as_slice();
    while let Some(first) = rest.first() {
        let run = |length: usize| &text[first.start..rest[length - 1].end];
        let mut lengths = (1..=rest.len().min(MOST_PIECES)).rev();
        let known = lengths.find(|&length| is_known(run(length)));
        match known {
            Some(length) => names.push(run(length)),
            None => names.extend(cut_up(run(1), weaker, is_known)),
        }
        rest = &rest[known.unwrap_or(1)..];
    }
    // In "(3, 4) and (3, 5)" only the weaker mark is a break.
    if !names.iter().all(|name| is_known(name)) {
        let otherwise = cut_up(text, weaker, is_known);
        if otherwise.iter().all(|name| is_known(name)) {
            return otherwise;
        }
    }
    // "Bosnia and Herzegovna" is one misspelt name, and not two unknown ones.
    if weaker.is_empty() && !names.iter().any(|name| is_known(name)) {
        return vec![text];
    }
    names
}

/// Where the text lies between some marks, without the spaces around it.
fn pieces(text: &str, marks: &[&str]) -> Vec<Range<usize>> {
    // The space in front finds the "and" that follows the last comma of "A, B, and C".
    let mut blanked = format!(" {}", text.to_ascii_lowercase());
    for mark in marks {
        blanked = blanked.replace(mark, &"\0".repeat(mark.len()));
    }
    let mut pieces = vec![];
    let mut start = 0;
    for piece in blanked[1..].split('\0') {
        let first = start + piece.len() - piece.trim_start().len();
        if !piece.trim().is_empty() {
            pieces.push(first..first + piece.trim().len());
        }
        start += piece.len() + 1;
    }
    pieces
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
    let named = items.by_ref().take(most);
    let mut words: Vec<String> = named.map(|item| item.as_ref().to_owned()).collect();
    let more = items.count();
    if more > 0 {
        words.push(format!("{} more", number::show(more)));
    }
    join(words, "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_cut_between_its_names_and_never_within_one() {
        let known = ["A", "B", "C", "(3, 4)", "(3, 5)", "Rank and File", "東、西"];
        for (typed, items) in [
            ("A and B", "A|B"),
            ("A, B, AND C", "A|B|C"),
            ("A&B + C", "A|B|C"),
            ("A，B、C；A", "A|B|C|A"),
            ("(3, 4); (3, 5);", "(3, 4)|(3, 5)"),
            ("(3, 4), A, (3, 5)", "(3, 4)|A|(3, 5)"),
            ("(3, 4) and (3, 5)", "(3, 4)|(3, 5)"),
            ("Rank and File and A", "Rank and File|A"),
            ("東、西, A", "東、西|A"),
            ("A and Z", "A|Z"),
            ("Y, Z", "Y|Z"),
            ("Rank and Flie", "Rank and Flie"),
            (" ; ,", ""),
        ] {
            let names = split_names(typed, &|name| known.contains(&name));
            assert_eq!(names.join("|"), items, "{typed}");
        }
    }
}
