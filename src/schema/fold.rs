//! Folds like warnings into one for a person to read, so that twenty spare rows do not fill the screen.

use foldhash::HashMap;

use super::Problem;
use super::number::show;

/// Fewer like warnings than this are easier to read one by one.
const FEWEST_FOLDED: usize = 3;
/// How many places, or runs of cells, a folded warning lists.
const MOST_PLACES: usize = 20;

/// What like warnings share.
#[derive(PartialEq, Eq, Hash)]
struct WarningLikeness<'a> {
    /// Their place without its row: the column of a sheet, or a file.
    column: &'a str,
    message: Vec<&'a str>,
    help: Vec<&'a str>,
}

/// The problems in their order, with each set of like warnings as one, where its first stood. Warnings are
/// alike if they point into one column or file, and differ only in their names, numbers and quotations.
/// Errors are never folded.
pub fn fold_like<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<Problem> {
    let mut sets: Vec<Vec<&Problem>> = vec![];
    let mut positions: HashMap<WarningLikeness, usize> = HashMap::default();
    for problem in problems {
        let position = if problem.is_error() {
            sets.len()
        } else {
            *positions.entry(likeness(problem)).or_insert(sets.len())
        };
        if position == sets.len() {
            sets.push(vec![]);
        }
        sets[position].push(problem);
    }
    let mut folded = vec![];
    for set in sets {
        match set.as_slice() {
            [first, others @ ..] if set.len() >= FEWEST_FOLDED => folded.push(fold(first, others)),
            few => folded.extend(few.iter().copied().cloned()),
        }
    }
    folded
}

fn likeness(problem: &Problem) -> WarningLikeness<'_> {
    WarningLikeness {
        column: problem.at.as_deref().map_or("", |at| split_row(at).0),
        message: FoldedWording::of(&problem.message).pattern,
        help: FoldedWording::of(problem.help.as_deref().unwrap_or("")).pattern,
    }
}

/// The first warning, which also says where the others are and how they differ from it.
fn fold(first: &Problem, others: &[&Problem]) -> Problem {
    let mut message = format!("{} (and {} more like it", first.message, show(others.len()));
    let places = places(first, others);
    if !places.is_empty() {
        message += &format!(", at {}", shortlist(&places, MOST_PLACES, ", "));
    }
    let differences = differences(first, others);
    if !differences.is_empty() {
        // Where each has a cell of its own, the GM can look there, and a few examples will do.
        let most = if places.is_empty() { MOST_PLACES } else { 4 };
        message += &format!(": {}", shortlist(&differences, most, "; "));
    }
    Problem {
        message: message + ")",
        ..first.clone()
    }
}

/// Where the `others` point, with cells that lie one under another as a range.
fn places(first: &Problem, others: &[&Problem]) -> Vec<String> {
    let Some((column, first_row)) = first.at.as_deref().map(split_row) else {
        return vec![];
    };
    let mut rows: Vec<u64> = others
        .iter()
        .filter_map(|other| split_row(other.at.as_deref()?).1)
        .filter(|&row| Some(row) != first_row)
        .collect();
    rows.sort_unstable();
    rows.dedup();
    let mut places = vec![];
    for run in rows.chunk_by(|above, below| above + 1 == *below) {
        match (run, column.rsplit_once('!')) {
            ([top, _, _, .., bottom], Some((_, letters))) => {
                places.push(format!("{column}{top}:{letters}{bottom}"));
            }
            ([top, _, _, .., bottom], None) => places.push(format!("{column}{top} to {bottom}")),
            _ => places.extend(run.iter().map(|row| format!("{column}{row}"))),
        }
    }
    places
}

/// For each of the `others`, the names, numbers and quotations that it has and the first has not.
fn differences(first: &Problem, others: &[&Problem]) -> Vec<String> {
    let known = FoldedWording::of(&first.message).particulars;
    let mut differences = vec![];
    for other in others {
        let mut particulars = FoldedWording::of(&other.message).particulars;
        particulars.retain(|particular| !known.contains(particular));
        if !particulars.is_empty() {
            differences.push(particulars.join(" "));
        }
    }
    differences.dedup();
    differences
}

fn shortlist(items: &[String], most: usize, separator: &str) -> String {
    if items.len() <= most {
        return items.join(separator);
    }
    let listed = items[..most].join(separator);
    format!("{listed}{separator}and others that --json lists")
}

/// Splits `Units!C14` or `France.csv, row 14` before its number. Any other place has no row.
fn split_row(place: &str) -> (&str, Option<u64>) {
    let column = place.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_rows = column.contains('!') || column.ends_with(", row ");
    match place[column.len()..].parse::<u32>() {
        Ok(row) if has_rows => (column, Some(row.into())),
        _ => (place, None),
    }
}

/// A message, taken apart.
struct FoldedWording<'a> {
    /// Its plain words, with an empty one for each run of particulars.
    pattern: Vec<&'a str>,
    /// Its names, numbers and quotations.
    particulars: Vec<&'a str>,
}

impl<'a> FoldedWording<'a> {
    fn of(message: &'a str) -> Self {
        let mut wording = Self {
            pattern: vec![],
            particulars: vec![],
        };
        let mut is_quoted = false;
        for word in message.split_whitespace() {
            let is_plain = !is_quoted && is_plain(word);
            is_quoted ^= word.matches('"').count() % 2 == 1;
            if is_plain {
                wording.pattern.push(word);
                continue;
            }
            wording.particulars.push(word.trim_end_matches([',', ':']));
            match wording.pattern.as_slice() {
                [.., ""] => {}
                // The "of" in "Kingdom of Naples" is part of the name.
                [.., "", "of"] => {
                    let place = wording.particulars.len() - 1;
                    wording.particulars.insert(place, "of");
                    wording.pattern.pop();
                }
                _ => wording.pattern.push(""),
            }
        }
        wording
    }
}

/// The program's own words are English and in lower case.
fn is_plain(word: &str) -> bool {
    word.chars()
        .all(|c| c.is_ascii_lowercase() || c.is_ascii_punctuation() && c != '"')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(problems: &[Problem]) -> Vec<String> {
        fold_like(problems).iter().map(Problem::to_string).collect()
    }

    #[test]
    fn like_warnings_become_one_that_names_every_cell() {
        let spare = |row| Problem::warning("this row has no type").at(format!("Units!C{row}"));
        let mut problems: Vec<Problem> = (4..=20).chain([31]).map(spare).collect();
        problems.insert(2, Problem::warning("it is odd").at("Units!C5"));
        assert_eq!(
            told(&problems),
            [
                "warning: Units!C4: this row has no type (and 17 more like it, at Units!C5:C20, Units!C31)",
                "warning: Units!C5: it is odd"
            ]
        );
    }

    #[test]
    fn the_names_in_which_they_differ_are_kept() {
        let unread = |header| Problem::warning(format!("\"{header}\" was not read")).at("a.csv");
        assert_eq!(
            told(&["my notes", "Plce", "x"].map(unread)),
            ["warning: a.csv: \"my notes\" was not read (and 2 more like it: \"Plce\"; \"x\")"]
        );
        let in_debt = |nation| Problem::warning(format!("{nation} is in debt"));
        assert_eq!(
            told(&["France", "Kingdom of Naples", "日本"].map(in_debt)),
            ["warning: France is in debt (and 2 more like it: Kingdom of Naples; 日本)"]
        );
    }

    #[test]
    fn errors_other_columns_and_a_mere_pair_stay_apart() {
        let errors = ["A!B1", "A!B2", "A!B3"].map(|at| Problem::error("it is wrong").at(at));
        let warnings = ["A!B1", "A!B2", "A!C3"].map(|at| Problem::warning("it is odd").at(at));
        assert_eq!(fold_like(&errors), errors);
        assert_eq!(fold_like(&warnings), warnings);
    }
}
