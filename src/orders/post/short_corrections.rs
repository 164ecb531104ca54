//! A correction of one thing in the order before it: "make that 3".

use super::meaning::{PostTerm, WordRole::*};
use super::small_talk::is_one_of;

/// Whether a line only corrects one thing in an order, and does not say in which: "edit: make that 3".
pub fn is_short_correction(terms: &[PostTerm]) -> bool {
    short_correction(terms).is_some_and(|(marker, _)| terms[..marker].iter().all(PostTerm::is_idle))
}

/// Where the last "make that" of a line is, and the one term that follows it in its sentence. After a number, an
/// excuse may follow too.
fn short_correction(terms: &[PostTerm]) -> Option<(usize, usize)> {
    let last = terms.iter().rposition(|term| !term.is_idle())?;
    let marker = terms[..last].iter().rposition(|term| {
        term.is(Correction) && term.typed != "instead" || term.typed == "sorry"
    })?;
    let sentence = (marker + 1..terms.len()).take_while(|&at| !terms[at].is(Stop));
    let mut said =
        sentence.filter(|&at| !terms[at].is_idle() && !is_one_of(&terms[at], &["to", "at", "in"]));
    let new = said.next()?;
    let is_number = terms[new].number().is_some();
    // "Make that 3 forts" says again what is counted.
    let is_counted = |at: &usize| is_number && terms[*at].is_type();
    let is_alone = said
        .find(|at| !is_counted(at))
        .is_none_or(|_| is_number && terms[new + 1].typed == ",");
    // "Sorry, Austria" is only an apology.
    let is_apology = terms[marker].typed == "sorry" && terms[new].is_nation();
    (is_alone && !is_apology && (is_number || terms[new].is_name())).then_some((marker, new))
}

/// Puts the 3 of "make that 3" in place of the only number in the sentence before it, and likewise a place, a nation
/// or a type.
pub fn apply_short_correction(terms: &mut [PostTerm]) -> Option<()> {
    let (marker, new) = short_correction(terms)?;
    let end = terms[..marker].iter().rposition(|term| !term.is_idle())? + 1;
    let start = terms[..end]
        .iter()
        .rposition(|term| term.is(Stop))
        .map_or(0, |stop| stop + 1);
    let kinds: [fn(&PostTerm) -> bool; 4] = [
        |term| term.number().is_some(),
        PostTerm::is_place,
        PostTerm::is_nation,
        PostTerm::is_type,
    ];
    let is_alike = kinds.into_iter().find(|is_kind| is_kind(&terms[new]))?;
    let mut olds = (start..end).filter(|&at| is_alike(&terms[at]));
    let old = olds
        .next()
        .filter(|&old| olds.next().is_none() && !terms[old..end].iter().any(PostTerm::is_break))?;
    let rest = terms[new..]
        .iter()
        .take_while(|term| !term.is_any(&[Stop, Comma]))
        .count();
    let types = |terms: &[PostTerm]| -> Vec<_> {
        terms
            .iter()
            .filter(|it| it.is_type())
            .map(|it| it.senses.clone())
            .collect()
    };
    let counted = types(&terms[new + 1..new + rest]);
    if !counted.is_empty() && counted != types(&terms[start..end]) {
        return None;
    }
    terms[old].senses = terms[new].senses.clone();
    terms[end..new + rest]
        .iter_mut()
        .for_each(PostTerm::make_filler);
    Some(())
}
