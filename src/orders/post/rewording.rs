//! Puts a roundabout sentence into the plain terms that the rest of the reader takes.

use super::comments::is_lead_in;
use super::meaning::{Meaning, OrderWord, PostTerm, WordRole::*, has};
use super::pronouns::{name_it, name_there, name_they};
use super::reasons::{settle_instead, settle_reasons};
use super::short_corrections::apply_short_correction;
use super::small_talk::{has_word, is_one_of};
use crate::schema::{Decimal, OrderKind};
use crate::turn::shared_orders::SharedOrder;

/// Rewords the terms of a line.
pub fn reword(terms: &mut [PostTerm]) {
    apply_short_correction(terms);
    name_there(terms);
    settle_instead(terms);
    for sentence in terms.split_inclusive_mut(|term| term.is_any(&[Stop, Question])) {
        name_they(sentence);
        name_it(sentence);
        settle_reasons(sentence);
        turn_meeting_round(sentence);
        settle_request(sentence);
        set_apart_lead_in(sentence);
        drop_total(sentence);
        drop_repeats(sentence);
        join_split_verb(sentence);
        mark_prices(sentence);
        drop_duration(sentence);
        settle_spending(sentence);
        settle_handing_over(sentence);
        repeat_subject(sentence);
        set_apart_comment(sentence);
    }
    turn_gift_round(terms);
}

/// Drops the 2 of "2 forts: one at Lille, one at Metz", if the numbers that follow add up to it.
fn drop_total(terms: &mut [PostTerm]) -> Option<()> {
    let mut numbers = (0..terms.len()).filter_map(|at| Some((at, terms[at].number()?)));
    let (first, total) = numbers.next()?;
    let shares: Vec<(usize, Decimal)> = numbers.collect();
    let is_placed = |&(at, _): &(usize, Decimal)| terms.get(at + 1).is_some_and(|next| next.is(At));
    let between = &terms[first + 1..shares.first()?.0];
    let is_total = between.iter().any(PostTerm::is_type)
        && between
            .iter()
            .all(|term| term.is_type() || term.is_idle() || term.is(Of))
        && shares.len() > 1
        && shares.iter().all(is_placed)
        && shares.iter().map(|(_, share)| share).sum::<Decimal>() == total;
    is_total.then(|| terms[first].make_filler())
}

/// Drops what only describes some units: the 3 of "2 of the 3 Dragoons", the nickname in "Hussars (A14)", and
/// the "out of there" of "get Rhine out of there, back to Metz".
fn drop_repeats(terms: &mut [PostTerm]) {
    for at in 0..terms.len().saturating_sub(3) {
        let [first, second, third, fourth] = &mut terms[at..at + 4] else {
            continue;
        };
        let is_share = first
            .number()
            .zip(fourth.number())
            .is_some_and(|(some, all)| some < all);
        if is_share && second.is(Of) && third.is(The) {
            fourth.make_filler();
        }
        if first.is_army() && second.is(From) && third.typed == "there" && fourth.is_idle() {
            second.make_filler();
            third.make_filler();
        }
        let is_nickname = first.is_unknown() && first.tone.is_none() && first.typed.ends_with('s');
        if is_nickname && second.typed == "(" && third.is_force() && fourth.typed == ")" {
            first.make_filler();
        }
    }
}

/// Makes one word of a verb that has its object in the middle: "top the Guards up".
fn join_split_verb(terms: &mut [PostTerm]) -> Option<()> {
    const VERBS: [(&[&str], &str, &str); 5] = [
        (
            &["top", "tops", "topping", "fill", "patch"],
            "up",
            "Reinforce",
        ),
        (
            &["put", "puts", "putting", "place", "places"],
            "under siege",
            "Siege",
        ),
        (
            &["swap", "switch", "swapping", "switching"],
            "into",
            "Assign",
        ),
        (&["turn", "turning"], "into", "Upgrade"),
        (&["starve", "starves", "starving"], "out", "Siege"),
    ];
    let (verb, ending, order) = terms.iter().enumerate().find_map(|(at, term)| {
        let (_, ending, order) = VERBS.iter().find(|(verbs, ..)| is_one_of(term, verbs))?;
        Some((at, *ending, *order))
    })?;
    let object = terms[verb + 1..].iter().take_while(|term| {
        !term.typed.to_lowercase().starts_with(ending) && (term.is_name() || term.is_idle())
    });
    let end = verb + 1 + object.count();
    let last = terms
        .get_mut(end)
        .filter(|it| it.typed.to_lowercase().starts_with(ending))?;
    if !last.is(To) {
        last.make_filler();
    }
    terms[verb].settle(Meaning::Order(OrderWord::of(order)));
    Some(())
}

/// "Can I get a fort at Lille?" and "Rhine to Ulm, would you?" ask for it to be done.
fn settle_request(terms: &mut [PostTerm]) -> Option<()> {
    #[rustfmt::skip]
    const REQUESTS: &[&str] = &[
        "can i get", "could i get", "can i have", "could i have", "please", "pls", "plz", "would you", "could you",
        "could u",
    ];
    let (mark, said) = terms.split_last_mut()?;
    // "Can I have Flanders attack?" may ask what the rules allow.
    let asks_leave = said
        .iter()
        .any(|term| term.is_order() && REQUESTS.contains(&&*term.typed.to_lowercase()))
        && !said.iter().any(PostTerm::is_type);
    // "Can you" may be "can one", unless it speaks to somebody.
    let asks_gm = has_word(said, &["can you", "can u"])
        && (has(said, &[Gm, And]) || has_word(said, &["just", "for me"]));
    let is_request = mark.is(Question) && (asks_gm || has_word(said, REQUESTS));
    let asked = said.rsplit(|term| term.typed == ":").next()?;
    let is_understood =
        !asked.iter().any(PostTerm::is_unknown) && asked.iter().any(PostTerm::is_name);
    let asks_leave =
        asks_leave || has_word(said, &["question", "rules", "rule", "query", "curious"]);
    (is_request && is_understood && !asks_leave).then(|| mark.settle(Meaning::Grammar(Stop)))
}

/// The 8 of "2 brigades (8), 1 fort" is a price, and not the count of what follows.
fn mark_prices(terms: &mut [PostTerm]) {
    for at in 0..terms.len().saturating_sub(2) {
        let is_bracketed = terms[at].typed == "("
            && terms[at + 1].number().is_some()
            && terms[at + 2].typed == ")";
        if !is_bracketed || !terms[..at].last().is_some_and(PostTerm::is_type) {
            continue;
        }
        let mut before = terms[..at]
            .iter()
            .rev()
            .skip_while(|term| term.is_type() || term.is(Times));
        if before.next().is_some_and(|count| count.number().is_some()) {
            terms[at].settle(Meaning::Grammar(Cost));
        }
    }
}

/// The "(2 turns)" of a march or a building is how long it takes. That of a payment may be how often.
fn drop_duration(terms: &mut [PostTerm]) -> Option<()> {
    let end = terms.iter().position(|term| term.typed == ")")?;
    let (said, _) = terms.split_at_mut(end);
    let has_nation = said.iter().any(PostTerm::is_nation);
    let [.., opening, number, turns] = said else {
        return None;
    };
    let is_duration = is_one_of(opening, &["(", ",", "takes"])
        && number.number().is_some()
        && turns.typed == "turns";
    (is_duration && !has_nation).then(|| {
        [opening, number, turns]
            .into_iter()
            .for_each(PostTerm::make_filler)
    })
}

/// "Spend 8 on 2 brigades" buys them.
fn settle_spending(terms: &mut [PostTerm]) -> Option<()> {
    let spend = terms
        .iter()
        .position(|term| is_one_of(term, &["spend", "spending"]))?;
    let on = spend + 2 + usize::from(terms.get(spend + 2)?.is(Money));
    let [word, count, kind] = terms.get_mut(on..on + 3)? else {
        return None;
    };
    let is_counted = count.number().is_some() || count.is(Article);
    (word.typed == "on" && is_counted && kind.is_type())
        .then(|| word.settle(Meaning::Order(OrderWord::of(SharedOrder::Recruit.name()))))
}

/// "Here's 2 for Spain" is "pay 2 to Spain". Before a colon it may be two orders or two questions.
fn settle_handing_over(terms: &mut [PostTerm]) -> Option<()> {
    let here = terms.iter().position(|term| {
        ["heres", "here's", "here’s", "here is"].contains(&&*term.typed.to_lowercase())
    })?;
    let [opening, amount, rest @ ..] = &mut terms[here..] else {
        return None;
    };
    let is_heading = has_word(rest, &[":"]);
    let mut rest = rest.iter_mut().filter(|term| !term.is_any(&[Money, The]));
    let word = rest.next().filter(|term| term.typed == "for")?;
    let nation = rest.next()?;
    if is_heading || amount.number().is_none() || !nation.is_nation() || nation.is_force() {
        return None;
    }
    opening.settle(Meaning::Order(OrderWord::of(SharedOrder::Pay.name())));
    word.settle(Meaning::Grammar(To));
    Some(())
}

/// "Picardie joins the Reserve and walks to Metz" is "..., and Picardie to Metz".
fn repeat_subject(terms: &mut [PostTerm]) -> Option<()> {
    let mut said = terms
        .iter_mut()
        .filter(|term| term.is_break() || !term.is_idle() && !term.is(Army));
    let units = said.next().filter(|it| it.is_force() && !it.is_army())?;
    said.next().filter(|it| is_one_of(it, &["joins"]))?;
    said.next().filter(|it| it.is_army())?;
    said.next().filter(|it| is_one_of(it, &["and", "&"]))?;
    let verb = said.next().filter(|it| it.typed.ends_with('s'))?;
    let is_march = verb.order_word()?.orders == ["Move"] && !verb.is_guess();
    (is_march && said.next()?.is(To)).then(|| verb.senses = units.senses.clone())
}

/// "Bavaria gets 3" is "pay Bavaria 3", and "Bavaria can have Metz, I'm ceding it" is "cede Bavaria Metz".
fn turn_gift_round(terms: &mut [PostTerm]) {
    #[rustfmt::skip]
    const GETS: &[&str] = &[
        "gets", "receives", "can have", "shall have", "getting", "to be paid", "is to be paid",
    ];
    for at in 2..terms.len() {
        let (said, rest) = terms.split_at_mut(at + 1);
        let [.., nation, verb, gift] = said else {
            continue;
        };
        if !nation.is_nation() || nation.is_force() || !is_one_of(verb, GETS) {
            continue;
        }
        let idle = rest
            .iter()
            .take_while(|term| term.is_idle() || term.is(Helper));
        let idle = idle.count();
        let order = match &rest[idle..] {
            _ if gift.number().is_some() => SharedOrder::Pay,
            [word, it, ..] if gift.is_place() && word.means("Cede") && it.is(It) => {
                let names_them =
                    matches!(&rest[idle + 2..], [to, them, ..] if to.is(To) && them.is(It));
                rest[..idle + 2 + 2 * usize::from(names_them)]
                    .iter_mut()
                    .for_each(PostTerm::make_filler);
                SharedOrder::Cede
            }
            _ => continue,
        };
        verb.senses = std::mem::take(&mut nation.senses);
        nation.settle(Meaning::Order(OrderWord::of(order.name())));
    }
}

/// A first colon is a comma, after words that are no part of an order: "Nothing fancy from me: Rhine to Ulm".
fn set_apart_lead_in(terms: &mut [PostTerm]) -> Option<()> {
    let colon = terms
        .iter()
        .position(|term| term.typed == ":")
        .filter(|colon| colon + 1 < terms.len())?;
    let lead_in = &terms[..colon];
    (lead_in.iter().any(PostTerm::is_unknown) && is_lead_in(lead_in))
        .then(|| terms[colon].settle(Meaning::Grammar(Comma)))
}

/// A last dash is a comma, if words follow that are no part of an order: "Rhine to Ulm - Bavaria needs us".
fn set_apart_comment(terms: &mut [PostTerm]) -> Option<()> {
    let dash = terms
        .iter()
        .rposition(|term| term.is(Link) && term.is_mark() && term.typed != ":")?;
    let is_spaced =
        terms.get(dash + 1)?.span.start > terms[dash].span.end || terms[dash].typed != "-";
    let mut comment = terms[dash + 1..].iter().take_while(|term| !term.is_break());
    (is_spaced && comment.any(PostTerm::is_unknown))
        .then(|| terms[dash].settle(Meaning::Grammar(Comma)))
}

/// "The Reserve joins the States Army at Maastricht" is "the Reserve marches to Maastricht".
fn turn_meeting_round(terms: &mut [PostTerm]) -> Option<()> {
    const MEETS: &[&str] = &["join", "joins", "meet", "meets", "rejoin", "rejoins"];
    let verb = terms.iter().position(|term| is_one_of(term, MEETS))?;
    let (subject, rest) = terms.split_at_mut(verb);
    subject
        .iter()
        .rfind(|term| !term.is_idle())
        .filter(|term| term.is_army())?;
    let army = 1 + rest[1..].iter().position(|term| !term.is_idle())?;
    let at = army + 1 + usize::from(rest.get(army + 1)?.is(Army));
    if !(rest[army].is_army() && rest.get(at)?.is(At) && rest.get(at + 1)?.is_place()) {
        return None;
    }
    rest[1..at].iter_mut().for_each(PostTerm::make_filler);
    rest[0].settle(Meaning::Order(OrderWord::of("Move")));
    rest[at].settle(Meaning::Grammar(To));
    Some(())
}
