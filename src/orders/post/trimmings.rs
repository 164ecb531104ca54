//! Drops the words around an order that say nothing of it: a label before it, a note in brackets, a signature.

use super::author::Author;
use super::english::is_listed;
use super::meaning::{Meaning, PostTerm, WordRole::*, has};
use super::small_talk::{EDIT_LABELS, FRONTS, is_one_of, starts_with_word};
use crate::schema::OrderKind;
use crate::turn::shared_orders::SharedOrder;

/// Makes fillers of the trimmings of a line.
pub fn drop_trimmings(author: &Author, terms: &mut [PostTerm]) {
    drop_theatre(terms);
    drop_station(author, terms);
    drop_notes(terms);
    drop_signature(terms);
    drop_tidying(terms);
}

/// "Italy: dig in at Mantua" needs no label. In "Italy: all units to Milan", the label says which.
fn drop_theatre(terms: &mut [PostTerm]) -> Option<()> {
    let colon = terms.iter().position(|term| term.typed == ":")?;
    let (label, order) = terms.split_at_mut(colon);
    let is_theatre = match &*label {
        [region] => region.is_unknown() && is_listed("regions", &region.typed),
        [name, front] => {
            (name.is_nation() && !name.is_force() || is_listed("regions", &name.typed))
                && (name.is_unknown() || name.is_nation())
                && is_one_of(front, FRONTS)
        }
        _ => false,
    };
    let is_other_order = |term: &PostTerm| {
        term.is(To) || term.is_order() && !term.means(SharedOrder::Recruit.name())
    };
    let picks_by_type = order.iter().any(PostTerm::is_type) && order.iter().any(is_other_order);
    let is_whole = order.iter().any(|term| term.is_place() && !term.is_force())
        && !has(order, &[All, Rest, Unit, Army, Men, It, There])
        && !picks_by_type;
    (is_theatre && is_whole).then(|| label.iter_mut().for_each(PostTerm::make_filler))
}

/// "Riga: Livonia marches on Dorpat" only says where that army stands, if it does.
fn drop_station(author: &Author, terms: &mut [PostTerm]) -> Option<()> {
    let [label, colon, order @ ..] = terms else {
        return None;
    };
    let place = label.meanings().find_map(|meaning| match meaning {
        Meaning::Place(place) => Some(*place),
        _ => None,
    })?;
    let is_there = |meaning: &Meaning| match meaning {
        Meaning::Force(force) => force
            .rows
            .iter()
            .all(|&row| author.game.place_of(row) == Some(place)),
        _ => false,
    };
    let subject = order.iter().position(|term| !term.is(The))?;
    let (last, middle) = order[subject + 1..].split_last()?;
    // Any other order in the line may need the label for its place.
    let is_one_order = !has(middle, &[Comma, And, Stop, There])
        && !middle.iter().chain([last]).any(PostTerm::is_type)
        && middle
            .iter()
            .chain([last])
            .filter(|it| it.is_place())
            .count()
            == 1;
    let is_station = colon.typed == ":"
        && !label.is_force()
        && !label.is_guess()
        && order[subject].meanings().all(is_there)
        && order[subject].is_force();
    (is_station && is_one_order).then(|| label.make_filler())
}

/// "Hussars to Ulm (scouting)".
fn drop_notes(terms: &mut [PostTerm]) {
    for at in 2..terms.len() {
        let is_note = is_one_of(&terms[at - 2], &["(", "["])
            && is_one_of(&terms[at], &[")", "]"])
            && terms[at - 1].is_unknown()
            && is_listed("notes in brackets", &terms[at - 1].typed);
        if is_note {
            terms[at - 1].make_filler();
        }
    }
}

/// "Cheers, Dave" and "(sorry Erik)". Any other word after "sorry" may be a correction.
fn drop_signature(terms: &mut [PostTerm]) -> Option<()> {
    #[rustfmt::skip]
    const COURTESIES: &[&str] = &[
        "cheers", "thanks", "thank", "thx", "ty", "ta", "regards", "best", "kind", "warm", "sincerely", "yours", "sorry",
        "soz", "sry", "apologies",
    ];
    let last = terms.iter().rposition(|term| !term.is_mark())?;
    let (said, rest) = terms.split_at_mut(last);
    let courtesy = said.iter().rfind(|term| !term.is_mark())?;
    let is_signature = courtesy.is(Filler)
        && starts_with_word(courtesy, COURTESIES)
        && rest[0].is_unknown()
        && is_listed("first names", &rest[0].typed);
    is_signature.then(|| rest[0].make_filler())
}

/// A line such as "EDIT: fixed the numbering" changes no order.
fn drop_tidying(terms: &mut [PostTerm]) -> Option<()> {
    let is_edit = starts_with_word(terms.first()?, EDIT_LABELS) && terms.last()?.typed != ":";
    let words = terms
        .iter()
        .flat_map(|term| term.typed.split(|c: char| !c.is_alphanumeric()));
    let mut words = words.filter(|word| !word.is_empty());
    let is_looks = |word: &str| is_listed("looks of a post", word);
    let is_tidying = is_edit
        && !terms.iter().any(|term| term.is_name() || term.is(Question))
        && words.clone().any(is_looks)
        && words.all(|word| is_looks(word) || is_listed("tidying", word));
    is_tidying.then(|| terms.iter_mut().for_each(PostTerm::make_filler))
}
