//! Takes the bullets and numbers off the items of a list.

/// Takes off `-`, `1.`, `1/`, `a)`, `IV.` or `Order Two:`. With `had_hash`, a bare number is one too.
pub fn without_bullet(line: &str, had_hash: bool) -> &str {
    const NUMBERS: [&str; 10] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    // "-2 infantry" may take some away.
    let is_minus = line.starts_with('-') && line[1..].starts_with(|c: char| c.is_ascii_digit());
    let line = match is_minus {
        true => line,
        false => line
            .trim_start_matches("+ ")
            .trim_start_matches(|c: char| "-–—•·◦▪‣●○■ ".contains(c)),
    };
    let titled = ["order ", "action ", "step "].iter().find_map(|title| {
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
    if is_label { after_mark } else { line }
}
