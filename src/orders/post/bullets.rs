//! Takes the bullets and numbers off the items of a list.

const DASHES: [char; 3] = ['-', '–', '—'];
/// No unit type is likely to start with one of these, as it may with "ship" or "levy".
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "move", "march", "attack", "besiege", "defend", "dig", "entrench", "recruit", "raise", "build", "buy", "hire", "upgrade",
    "reinforce", "disband", "abandon", "assign", "send", "pay", "give", "cede", "offer", "ally", "make",
];

/// The place in its list that a label such as `2.` or `b)` gives.
pub fn number_of(label: &str) -> Option<i64> {
    let bare = label.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    match bare.to_lowercase().as_bytes() {
        [letter @ b'a'..=b'h'] => Some(i64::from(letter - b'a') + 1),
        _ => label
            .trim_matches(|c: char| !c.is_ascii_digit())
            .parse()
            .ok(),
    }
}

/// The lines that go `1 - `, `2 - `, or `1 move`, `2 build`, or `1.1`, `1.2`: the place of each, its number and the rest
/// of it. By itself, such a number may be a count.
pub fn bare_numbers(lines: &[&str]) -> Vec<(usize, i64, String)> {
    let mut items = vec![];
    let mut last = 0;
    for (index, line) in lines.iter().enumerate() {
        let Some((number, rest)) = bare_number(line) else {
            continue;
        };
        let starts_section = number == 1 && line.contains(".1");
        if number != last + 1 && !starts_section {
            return vec![];
        }
        last = number;
        items.push((index, number, rest.trim().to_owned()));
    }
    if items.len() < 2 { vec![] } else { items }
}

fn bare_number(line: &str) -> Option<(i64, &str)> {
    let (label, rest) = line.split_once(' ')?;
    if let Some((section, item)) = label.trim_end_matches(['.', ')']).split_once('.') {
        section.parse::<u8>().ok()?;
        return Some((item.parse::<u8>().ok()?.into(), rest));
    }
    let number: u16 = label.trim_end_matches(DASHES).parse().ok()?;
    let item = rest.trim_start().trim_start_matches(DASHES);
    let is_dashed =
        label.ends_with(DASHES) || item.len() < rest.trim_start().len() && item.starts_with(' ');
    let verb = item.split(' ').next()?;
    let is_verb = VERBS.iter().any(|it| it.eq_ignore_ascii_case(verb));
    (is_dashed || is_verb).then_some((number.into(), item))
}

/// Takes off `-`, `1.`, `1/`, `a)`, `IV.` or `Order Two:`. With `had_hash`, a bare number is one too.
pub fn without_bullet(line: &str, had_hash: bool) -> &str {
    const NUMBERS: [&str; 10] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    // Before only a name, an arrow says where to.
    let mut after_arrows = ["-> ", "--> ", "=> ", "→ "]
        .into_iter()
        .filter_map(|arrow| line.strip_prefix(arrow));
    let line = after_arrows
        .find(|rest| rest.split(' ').count() > 2 && !rest.contains(" via "))
        .unwrap_or(line);
    // "-2 infantry" may take some away.
    let is_minus = line.starts_with('-') && line[1..].starts_with(|c: char| c.is_ascii_digit());
    let line = match is_minus {
        true => line,
        false => line
            .trim_start_matches("+ ")
            .trim_start_matches(|c: char| "-–—•·◦▪‣●○■ ".contains(c)),
    };
    let titled = ["order ", "action ", "step ", "item ", "decree "]
        .iter()
        .find_map(|title| {
            let start = line.get(..title.len())?;
            start
                .eq_ignore_ascii_case(title)
                .then(|| &line[title.len()..])
        });
    let rest = titled.unwrap_or(line).trim_start_matches(['(', '[', '#']);
    let end = rest
        .find(|c: char| !c.is_ascii_alphanumeric())
        .unwrap_or(rest.len());
    let (label, rest) = rest.split_at(end);
    let is_digits =
        (1..=3).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_digit());
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|end| {
        label
            .strip_suffix(end)
            .is_some_and(|number| number.parse::<u8>().is_ok())
    }) && rest.starts_with([':', ')']);
    let is_letters =
        label.len() == 1 || !label.is_empty() && label.chars().all(|c| "IVXivx".contains(c));
    let is_word = titled.is_some() && NUMBERS.contains(&label.to_lowercase().as_str());
    if let Some(rest) = rest.strip_prefix("\u{fe0f}\u{20e3}") {
        return rest;
    }
    let after_mark = match rest.starts_with("/ ") && is_digits {
        true => &rest[1..],
        false => rest.trim_start_matches(['.', ')', ']', ':']),
    };
    let is_marked = after_mark.len() < rest.len();
    let is_decimal = rest.starts_with('.') && after_mark.starts_with(|c: char| c.is_ascii_digit());
    let is_label = is_digits && (is_marked && !is_decimal || had_hash || titled.is_some())
        || is_letters && is_marked && !rest.starts_with(':') && after_mark.starts_with(' ')
        || is_word
        || is_ordinal;
    match is_label {
        true => after_mark.strip_prefix(" - ").unwrap_or(after_mark),
        false => line,
    }
}
