//! Gives "it", "they" and "there" the meaning of the one thing before them that they can stand for.

use super::meaning::{PostTerm, Sense, Tone, WARNINGS, WordRole::*};
use super::small_talk::{has_tone, is_one_of};

/// "There" may be the only place that its line has named so far.
pub fn name_there(terms: &mut [PostTerm]) {
    let mut places: Vec<Sense> = vec![];
    for term in terms {
        if term.is_place() && places.len() < 2 {
            places.extend(term.senses.iter().cloned());
        } else if term.is(There) && places.len() == 1 {
            term.senses.extend(places.iter().cloned());
        }
    }
}

/// "They" is a nation, if its sentence has named that and nothing else.
pub fn name_they(terms: &mut [PostTerm]) -> Option<()> {
    let they = terms
        .iter()
        .position(|term| is_one_of(term, &["they", "theyre"]))?;
    let mut names = terms[..they].iter().filter(|term| term.is_name());
    let nation = names.next().filter(|it| it.is_nation() && !it.is_force())?;
    let senses = names.next().is_none().then(|| nation.senses.clone())?;
    terms[they].senses = senses;
    Some(())
}

/// "The Bristol militia is a waste of money, so disband it" is "disband the Bristol militia".
pub fn name_it(terms: &mut [PostTerm]) -> Option<()> {
    let verb = terms
        .iter()
        .position(|term| is_one_of(term, &["is", "are"]))?;
    let order = verb
        + terms[verb..]
            .iter()
            .position(|term| term.is_order() && term.tone.is_none())?;
    let (subject, remark) = (&terms[..verb], &terms[verb + 1..order]);
    let is_units = subject.iter().any(|term| term.is_force() || term.is_type())
        && subject
            .iter()
            .all(|term| term.is_idle() || term.is_name() || term.is_any(&[At, Army]));
    let is_plain = |term: &PostTerm| {
        (term.is_idle() || term.tone.is_some()) && !term.is_any(WARNINGS) && !term.is_name()
    };
    let is_reason = remark.iter().all(is_plain)
        && remark.iter().any(PostTerm::is_break)
        && (terms[order].means("Disband") || !has_tone(remark, Tone::Misgiving));
    if !(is_units && is_reason && terms.get(order + 1)?.is(It)) {
        return None;
    }
    terms[verb..order]
        .iter_mut()
        .for_each(PostTerm::make_filler);
    terms[order + 1].make_filler();
    Some(())
}
