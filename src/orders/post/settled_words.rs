//! Single words and marks that mean something else beside certain others.

use super::english::is_listed;
use super::meaning::{HOLD, Meaning, OrderWord, PostTerm, Tone, WordRole::*};
use super::small_talk::{EDIT_LABELS, FRONTS, is_first_person, is_one_of};
use crate::schema::{OrderKind, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

/// The most terms that are looked at after a word.
const LOOK_AHEAD: usize = 8;

/// What a word means here, if that is not what it means elsewhere.
pub fn word(before: Option<&PostTerm>, terms: &[PostTerm]) -> Option<Meaning> {
    let next = terms.get(1).unwrap_or(&terms[0]);
    let object = terms[1..]
        .iter()
        .take(LOOK_AHEAD)
        .find(|term| !term.is(The));
    let role = match &*terms[0].typed.to_lowercase() {
        "going to" if next.is_place() => {
            return order(UsualOrder::Move.name());
        }
        "raised" | "built" | "recruited" | "trained" if before?.is_type() => {
            return order(SharedOrder::Recruit.name());
        }
        "upgraded" | "converted" if before?.is_force() => return order("Upgrade"),
        "reassigned" if before?.is_force() => return order(SharedOrder::Assign.name()),
        "assigned to" | "attached to"
            if before?.is_force()
                && !before?.is_army()
                && object?.is_army()
                && terms[1..]
                    .iter()
                    .take(LOOK_AHEAD)
                    .filter(|it| !it.is_idle() && !it.is(Army))
                    .count()
                    == 1 =>
        {
            return order(SharedOrder::Assign.name());
        }
        "army" if before.is_none() && next.is(Link) && terms.get(2)?.is_force() => Filler,
        "disbanded" if before?.is_force() => return order(SharedOrder::Disband.name()),
        "into"
            if before?.is_force()
                && !before?.is_army()
                && object?.is_army()
                && !object?.is_place() =>
        {
            return order(SharedOrder::Assign.name());
        }
        "does" | "makes"
            if before?.is_place()
                && !before?.is_nation()
                && terms.iter().take(4).any(PostTerm::is_type) =>
        {
            return order(SharedOrder::Recruit.name());
        }
        "have"
            if is_one_of(before?, &["ill", "let", "lets"])
                || before?.typed.to_lowercase().ends_with("'ll") =>
        {
            let is_type = terms.iter().take(4).any(PostTerm::is_type)
                && (next.is(Article) || next.number().is_some());
            return order(SharedOrder::Recruit.name())
                .filter(|_| is_type && !terms.iter().take(LOOK_AHEAD).any(|it| it.is(Cost)));
        }
        "regular" | "normal" | "standard" | "basic" | "cheap"
            if terms[0].is_unknown() && next.is_type() =>
        {
            Filler
        }
        "turn" if before?.is_nation() && before?.typed.ends_with('s') && next.is_mark() => Now,
        "second" | "third" | "fourth" | "fifth" | "next" | "last"
            if before.is_none_or(|it| it.is(Stop)) && next.typed == "," =>
        {
            Filler
        }
        "number" | "place" if next.typed == ":" => Filler,
        // "Italian front:" is only a heading.
        _ if before.is_none()
            && (terms[0].is_name() || terms[0].is_unknown() && terms[0].tone.is_none())
            && is_one_of(next, FRONTS)
            && terms[2..].iter().all(PostTerm::is_mark) =>
        {
            Filler
        }
        // "Rhine leaves Metz for Ulm".
        "leaves" | "leave" | "quits" | "departs"
            if next.is_place() && terms.get(2)?.typed == "for" && terms.get(3)?.is_place() =>
        {
            return order(UsualOrder::Move.name());
        }
        "offered" | "proposed" if before?.is_order() && next.typed == ":" => Helper,
        ":" if before?.is_unknown() && before?.tone == Some(Tone::Chat) && terms.len() > 1 => Comma,
        // "The Goltz dragoons".
        kind if terms[0].is_unknown()
            && before.is_some_and(PostTerm::is_force)
            && is_listed("troops", kind) =>
        {
            Filler
        }
        // "2 Swiss brigades at Bern as mercenaries".
        people
            if terms[0].is_unknown()
                && terms.iter().take(LOOK_AHEAD).any(is_mercenary)
                && (next.is_type() || is_mercenary(next))
                && terms.iter().take(LOOK_AHEAD).any(PostTerm::is_place)
                && is_listed("hired peoples", people) =>
        {
            Filler
        }
        // "Hi John, ...".
        _ if (terms[0].is_unknown() || terms[0].is_guess())
            && terms[0].tone.is_none()
            && terms[0].typed.starts_with(char::is_uppercase)
            && before
                .is_some_and(|it| is_one_of(it, &["hi", "hey", "hello", "dear", "morning"]))
            && next.is_mark() =>
        {
            Filler
        }
        // "Billy's Expedition".
        owner
            if owner.ends_with("'s")
                && terms[0].is_unknown()
                && terms[0].tone.is_none()
                && next.is_army() =>
        {
            Filler
        }
        "only" if is_first_person(before?) && next.is_order() => Filler,
        // An army that joins another may be marching to it.
        "join" | "joins"
            if before?.is_force()
                && !before?.is_army()
                && terms.iter().take(6).any(PostTerm::is_army) =>
        {
            return order(SharedOrder::Assign.name());
        }
        "leave" | "leaving" | "not touching" | "don't touch" | "dont touch"
            if object?.is_force() && !object?.is_place() || object?.is(Rest) =>
        {
            return order(HOLD);
        }
        // "To Milan to support Spain" says why.
        "to" if before?.is_place()
            && next
                .order_word()?
                .orders
                .iter()
                .all(|order| ["Support", "Reinforce", "Defend"].contains(&order.as_str()))
            && next.order_word()?.option.is_none() =>
        {
            Reason
        }
        // "Moscow -> 3 regiments" raises them there.
        _ if terms[0].is(To) && terms[0].is_mark() && before?.is_place() && !before?.is_force() => {
            let mut things = terms[1..].iter().take(4).skip_while(|term| {
                term.number().is_some() || term.typed == "+" || term.is_any(&[Times, Article])
            });
            things
                .next()
                .filter(|it| it.is_type() && !it.is_place())
                .map(|_| Link)?
        }
        "our ally" | "my ally" | "our allies" | "my allies" if next.is_nation() || next.is(The) => {
            Filler
        }
        "me" | "us" if before?.means("Ally") && next.is_any(&[With, To]) => Filler,
        "me" | "us" if before?.order_word()?.orders == [SharedOrder::Recruit.name()] => Filler,
        "whatever" if before.is_none_or(|it| it.is_any(&[Stop, Question])) && next.typed == "," => {
            Filler
        }
        "before"
            if before?.is_name()
                && (next.is_name() || next.is_unknown() || next.is_any(&[It, The]))
                && !is_one_of(next, &["you"]) =>
        {
            Reason
        }
        "army" if before?.is_break() && next.typed.starts_with(['"', '“']) => Naming,
        // "The Reserve should go to Trent" is an order, and "Spain should" is advice.
        "should" | "can" => {
            let before = before?;
            let is_units =
                before.is_force() && !before.is_nation() || before.is_any(&[Army, Unit, It]);
            let is_soft = is_one_of(next, &["just", "simply", "now"]);
            let verb = terms.get(1 + usize::from(is_soft))?;
            (is_units && verb.is_order()).then_some(Helper)?
        }
        // "If they actually attack" corrects nothing.
        "actually" if is_one_of(before?, &["they", "he", "you", "it", "is", "to", "can"]) => Filler,
        // "Edit: oh, and 5 to Spain" only adds.
        _ if is_one_of(&terms[0], EDIT_LABELS) => {
            let mut opening = terms
                .iter()
                .take(LOOK_AHEAD)
                .take_while(|term| term.is_idle());
            let adds = opening.any(|term| {
                term.is(And)
                    || ["also", "forgot", "additionally"]
                        .iter()
                        .any(|word| term.typed.to_lowercase().contains(word))
            });
            (adds || before.is_some_and(|it| it.typed == "(") && next.typed == ")")
                .then_some(Filler)?
        }
        "@" if next.is_nation()
            && !next.is_place()
            && before.is_some_and(|it| it.is_any(&[To, With]) || it.is_order()) =>
        {
            Filler
        }
        "tho" | "though" | "lads" | "guys"
            if before.is_some_and(|it| !it.is(The) && it.number().is_none())
                && terms
                    .get(1)
                    .is_none_or(|next| next.is(Stop) || next.typed == ":") =>
        {
            Filler
        }
        "^" if next.typed == "(" => Filler,
        // "Take Prussia up on that alliance".
        "take" if next.is_nation() && terms.get(2)?.typed == "up on" => Request,
        "~" if next.number().is_none() => Filler,
        _ => return None,
    };
    Some(Meaning::Grammar(role))
}

/// What the first of some terms may mean here, besides what it means anywhere.
pub fn other_meaning(terms: &[PostTerm]) -> Option<Meaning> {
    let mut next = terms[1..]
        .iter()
        .take(LOOK_AHEAD)
        .filter(|term| !term.is(The));
    let first = next.next()?;
    let second = next.next();
    match &*terms[0].typed.to_lowercase() {
        // "2 brigades at Lille (Reserve)" are for that army.
        "(" | "[" if first.is_army() => Some(Meaning::Grammar(For)),
        // "Scrap the militia" takes nothing back.
        "scrap" | "ditch" | "bin"
            if first.is_force() && !first.is_army()
                || first.is_type()
                || first.is_place() && second?.is_type() =>
        {
            order(SharedOrder::Disband.name())
        }
        _ => None,
    }
}

/// What a mark means here, if that is not what it means elsewhere.
pub fn mark(
    before: Option<&PostTerm>,
    term: &PostTerm,
    after: Option<&PostTerm>,
) -> Option<Meaning> {
    // "Flanders army: march" gives no option.
    if term.typed.eq_ignore_ascii_case("army:")
        && !before.is_some_and(|before| {
            before.is_break()
                || before.is_place() && !before.is_force()
                || before.is_type()
                || before.is_option()
                || before.is(Link)
        })
    {
        return Some(Meaning::Grammar(Link));
    }
    // At the start of a line it is a bullet, unless it is the sign of a sum.
    if term.typed == "💰" && before.is_none() && after?.number().is_none() {
        return Some(Meaning::Grammar(Filler));
    }
    let (before, after) = (before?, after?);
    let role = match term.typed.as_str() {
        // "Narva/Pskov" may be either.
        "/" if before.span.end + 1 == after.span.start && !before.is_unknown() => Hedge,
        "." if after.is(To) && after.is_mark() => Filler,
        "-" if before.typed == "(" && after.number().is_some() => Cost,
        "+" if before.is_place() && before.span.start == 0 && after.number().is_some() => Link,
        "+" if before.is(Link) => Filler,
        // "Inf. Bde. at Paris" is one sentence.
        "." if before.is_type() && before.typed.len() <= 4 => {
            let goes_on = after.is_type() || after.is_any(&[At, Comma, Times, For]);
            goes_on.then_some(Filler)?
        }

        _ => return None,
    };
    Some(Meaning::Grammar(role))
}

fn is_mercenary(term: &PostTerm) -> bool {
    term.is_option() && term.typed.to_lowercase().contains("merc")
}

fn order(name: &str) -> Option<Meaning> {
    Some(Meaning::Order(OrderWord::of(name)))
}
