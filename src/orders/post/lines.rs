//! The lines of a post as terms. A line that only finishes another is joined to it.

use super::author::Author;
use super::exact::ExactLine;
use super::markup::PostLine;
use super::meaning::{Meaning, PostTerm, WordRole};
use super::reading::Reading;
use super::short_corrections::is_short_correction;
use super::small_talk::is_one_of;
use super::{neighbours, terms};
use crate::schema::Need;

/// No line is joined to one that has more terms than this.
const LONGEST_JOINED: usize = 36;

/// The lines and the terms of each. One such as "Troops: 90,000" is joined to the order above it, and so is
/// "edit: make that 3" where there is only one.
pub fn with_details_joined(
    author: &Author,
    typed: &[PostLine],
) -> (Vec<PostLine>, Vec<Vec<PostTerm>>) {
    let terms_of = |line: &PostLine| match exact_reading(author, line) {
        Some(_) => vec![],
        None => neighbours::settle(author, &line.text, terms::terms(author, &line.text)),
    };
    let mut lines: Vec<PostLine> = vec![];
    let mut all_terms: Vec<Vec<PostTerm>> = vec![];
    // The lines that name anything.
    let mut named: Vec<usize> = vec![];
    for line in typed {
        let terms = terms_of(line);
        if let [only] = named[..]
            && is_short_correction(&terms)
            && all_terms[only].len() < LONGEST_JOINED
        {
            lines[only].text.extend([" ", &line.text]);
            all_terms[only] = terms_of(&lines[only]);
        } else if let Some((above, its_terms)) = lines.last_mut().zip(all_terms.last_mut())
            && its_terms.len() < LONGEST_JOINED
            && its_terms.iter().any(PostTerm::is_order)
            && !above.text.ends_with([':', '.', '!', '?'])
            && is_detail(&terms)
        {
            above.text.extend([", ", &line.text]);
            *its_terms = terms_of(above);
        } else {
            let is_named = terms
                .iter()
                .any(|term| term.is_name() && !author.is_itself(term));
            named.extend((is_named || line.exact.is_some()).then_some(lines.len()));
            lines.push(line.clone());
            all_terms.push(terms);
        }
    }
    (lines, all_terms)
}

/// Whether a line only labels one thing about an order.
fn is_detail(terms: &[PostTerm]) -> bool {
    if let [label, army] = terms {
        return label.typed.eq_ignore_ascii_case("army:") && army.is_army();
    }
    let [label, colon, value @ ..] = terms else {
        return false;
    };
    let is_option = label.meanings().any(|it| matches!(it, Meaning::Option(_)));
    let is_label = is_option
        || is_one_of(
            label,
            &[
                "type", "number", "count", "amount", "quantity", "qty", "how many",
            ],
        )
        || is_one_of(
            label,
            &["where", "to", "at", "location", "place", "destination"],
        ) && value.iter().any(PostTerm::is_place)
            && value.len() == 1
        || label.is_any(&[
            WordRole::Men,
            WordRole::Unit,
            WordRole::With,
            WordRole::From,
        ]);
    is_label
        && colon.typed == ":"
        && value.iter().filter(|term| term.is_name()).count() <= 1
        && !value.is_empty()
}

/// The row of a line that gives its fields one by one. `Order: Move Flanders to Lille` does not.
pub fn exact_reading(author: &Author, line: &PostLine) -> Option<Reading> {
    let Some(ExactLine::Order { cells, is_standing }) = &line.exact else {
        return None;
    };
    let needs_nothing = || {
        let verb = author.verb(&cells[0]);
        verb.is_some_and(|verb| ![verb.units, verb.place, verb.target].contains(&Need::Required))
    };
    let has_fields = *is_standing || cells[1..].iter().any(|cell| !cell.is_empty());
    (has_fields || needs_nothing()).then(|| Reading::exact(cells, *is_standing))
}
