//! Weighs each order of a post against the rest of it, which may take the order back, change it or contradict it.

use foldhash::{HashMap, HashSet};

use super::comments::{is_own_question, is_purpose};
use super::contests::doubt_contested;
use super::corrections::{cited_items, doubt_corrected, doubt_scrapped, replace_corrected};
use super::details::doubt_detailed;
use super::meaning::{HOLD, Meaning, PostTerm, WARNINGS, WordRole::*, has};
use super::reading::{Duty, Reading};
use super::remarks::doubt_remarked_on;
use super::side_remarks::is_forbidding;
use super::small_talk::{SEVERAL, has_word, is_pointer, is_small_talk};
use super::statement::Statement;

use super::author::Author;
use crate::game::UnitId;
use crate::schema::{OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;

/// Puts in doubt each order that the rest of its post does not bear out.
pub fn weigh(author: &Author, statements: &mut [Statement]) {
    // Small talk is listed, and bears on no order.
    for statement in statements.iter_mut() {
        let has_order = statement.readings.iter().any(Reading::is_certain);
        // What is left of a numbered item must still show that it is about something else.
        if !has_order && statement.number.is_some() && statement.has_own_subject() {
            continue;
        }
        statement.unsure.retain(|terms| {
            !(is_small_talk(terms) || is_own_question(terms) || has_order && is_purpose(terms))
        });
        // Nor does a nation's name that is left over: "Good luck, Austria".
        let is_address = |term: &PostTerm| {
            term.is_idle() || term.is_nation() && !term.is_force() && !term.is_place()
        };
        if statement.readings.is_empty()
            && !statement.corrects
            && statement.unsure.iter().flatten().all(is_address)
        {
            statement.unsure.clear();
        }
    }
    doubt_scrapped(author.game, statements);
    replace_corrected(statements);
    doubt_corrected(statements);
    doubt_qualified(statements);
    doubt_contested(author, statements);
    doubt_repeats(statements);
    doubt_two_duties(statements);
    doubt_remarked_on(statements);
    doubt_detailed(statements);
    if statements.iter().any(is_draft) {
        statements
            .iter_mut()
            .for_each(|it| it.doubt("the post may be only a draft"));
    }
    settle_passes(statements);
}

/// Whether a sentence calls its post a draft. "Ideas for next turn: Rhine to Ulm" speaks only of itself.
fn is_draft(statement: &Statement) -> bool {
    let says_draft = statement.unsure.iter().any(|terms| has(terms, &[Draft]));
    let opening = statement.unsure.first().map_or(&[][..], Vec::as_slice);
    let is_own_plan = matches!(opening, [ideas, _, when, ..] if ideas.is(Draft) && when.is(Later))
        && !statement.readings.is_empty()
        && !statement.unsure.iter().flatten().any(is_pointer);
    says_draft && !statement.is_story && !is_own_plan
}

/// A sentence with no order of its own, such as "Only if they agree" or "With 5,000 men", bears on the one before.
fn doubt_qualified(statements: &mut [Statement]) {
    let mut last_order: Option<usize> = None;
    let mut reaches_all = None;
    for index in 0..statements.len() {
        let statement = &statements[index];
        if let Some(terms) = statement
            .unsure
            .first()
            .filter(|terms| qualifies(terms) && !statement.readings.iter().any(Reading::is_certain))
            && let Some(before) = last_order.filter(|&before| index - before <= 2)
            && !(statement.line != statements[before].line && is_sign_off(terms))
            && !statement.has_own_subject()
            && !is_other_matter(terms)
            && !corrects_an_item(statement)
            && (!statement.is_story || has(terms, &[Condition]))
        {
            let why = format!("\"{}\" may bear on it", super::excerpt(&statement.text));
            let statement_speaks_of_several = statement
                .unsure
                .iter()
                .any(|terms| has_word(terms, SEVERAL));
            // Whatever excuse comes after "nothing this turn", it is a pass.
            let is_pass = statements[before]
                .readings
                .iter()
                .all(|it| it.order == SharedOrder::Pass.name());
            if !is_pass || has_word(terms, &["if", "unless", "or"]) {
                statements[before].doubt(&why);
            }
            if statement_speaks_of_several {
                reaches_all = Some((index, why));
            }
        }
        let statement = &statements[index];
        if !statement.readings.is_empty() || statement.has_own_subject() {
            last_order = Some(index);
        }
    }
    if let Some((end, why)) = reaches_all {
        statements[..end].iter_mut().for_each(|it| it.doubt(&why));
    }
}

/// Whether a sentence is only about the item whose number it gives: "Scrap 2, they stay".
fn corrects_an_item(statement: &Statement) -> bool {
    let terms: Vec<&PostTerm> = statement.unsure.iter().flatten().collect();
    statement.corrects
        && !cited_items(&terms).is_empty()
        && terms
            .iter()
            .all(|term| !is_pointer(term) || term.typed == "they")
        && !terms
            .iter()
            .any(|term| term.is_any(&[Condition, Limit, Rest]))
}

/// Whether a line is only small talk, though it has a "not" or a "maybe": "Won't be online next week".
fn is_sign_off(terms: &[PostTerm]) -> bool {
    let is_own_matter = has(terms, &[Question]) && terms.iter().any(PostTerm::is_name);
    let has_own_order = is_own_matter && terms.iter().any(PostTerm::is_order);
    let points_back = has(terms, &[It])
        || has(terms, &[Condition, Limit]) && !has_own_order
        || has_word(terms, SEVERAL)
        || has_word(terms, &["that", "this", "orders"]);
    !points_back && (is_own_matter || terms.iter().filter(|term| term.is_unknown()).count() > 1)
}

/// Whether a sentence is about something else, though it has a "not" or a "maybe": "Maybe Metz next turn", "Don't storm it".
fn is_other_matter(terms: &[PostTerm]) -> bool {
    let is_plan = has(terms, &[Later])
        && terms.iter().any(PostTerm::is_place)
        && !terms
            .iter()
            .any(|term| is_pointer(term) || term.is_any(&[Condition, Limit, Negation]));
    is_plan
        || is_forbidding(terms)
            && terms
                .iter()
                .any(|term| term.means("Attack") && !term.means("Move"))
}

fn qualifies(terms: &[PostTerm]) -> bool {
    let has_force = terms.iter().any(PostTerm::is_force);
    let has_order = terms.iter().any(PostTerm::is_order)
        || has_force && has(terms, &[To]) && terms.iter().any(PostTerm::is_place);
    let is_detail = |meaning: &Meaning| {
        matches!(
            meaning,
            Meaning::Option(_) | Meaning::Choice(..) | Meaning::NewName(_)
        )
    };
    let has_detail = terms.iter().flat_map(PostTerm::meanings).any(is_detail)
        || has(terms, &[Every, Naming, Men]);
    let starts_as_detail = terms
        .iter()
        .find(|term| !term.is_idle())
        .is_some_and(|first| first.is_any(&[With, For]));
    let is_too = has_force
        && terms
            .iter()
            .any(|term| ["too", "as well"].contains(&term.typed.as_str()));
    let points_back = has(terms, &[Condition, Limit]) && !(has_order && has_force)
        || has(terms, &[It]) && has_order;
    let opens_on_several = has_word(&terms[..1], &["these", "those", "both"]);
    // A number or a place by itself may be meant in place of another.
    let mut said = terms.iter().filter(|term| !term.is_idle()).peekable();
    let is_bare = said.peek().is_some()
        && said.all(|term| term.number().is_some() || term.is_place() && !term.is_force());
    points_back
        || has_word(
            &terms[..1],
            &["or", "if not", "failing that", "alternatively"],
        )
        || is_bare
        || opens_on_several && !has_order
        || !has_order && (has(terms, WARNINGS) || has_detail || starts_as_detail || is_too)
}

/// The same units cannot go two ways, or both go and stay, unless each order says how many.
fn doubt_two_duties(statements: &mut [Statement]) {
    let mut duties: HashMap<UnitId, Vec<(Duty, Text, bool)>> = HashMap::default();
    // An army may stay while some of its units go.
    let mut most_going: HashMap<UnitId, usize> = HashMap::default();
    for reading in statements
        .iter()
        .flat_map(|it| &it.readings)
        .filter(|it| it.duty == Duty::Go)
    {
        for &row in &reading.rows {
            let most = most_going.entry(row).or_default();
            *most = reading.rows.len().max(*most);
        }
    }
    for reading in statements
        .iter()
        .flat_map(|it| &it.readings)
        .filter(|it| it.is_certain() && it.duty != Duty::None)
    {
        let is_army = reading.duty == Duty::Stay && !reading.units.contains(';');
        for &row in &reading.rows {
            if is_army
                && most_going
                    .get(&row)
                    .is_some_and(|&most| most < reading.rows.len())
            {
                continue;
            }
            let known = duties.entry(row).or_default();
            let duty = (
                reading.duty,
                reading.place.clone(),
                !reading.count.is_empty(),
            );
            // Three are enough to show any clash.
            if known.len() < 3 || !duty.2 && known.len() < 6 {
                known.push(duty);
            }
        }
    }
    let clashes = |known: &Vec<(Duty, Text, bool)>| {
        let going = known.iter().filter(|(duty, ..)| *duty == Duty::Go);
        let uncounted = going.clone().filter(|(.., is_counted)| !is_counted).count();
        let is_shared_out = uncounted == 1
            && known
                .last()
                .is_some_and(|(duty, _, is_counted)| *duty == Duty::Go && !is_counted)
            && going.clone().count() == known.len();

        known.len() > 1 && uncounted > 0 && !is_shared_out
    };
    for reading in statements
        .iter_mut()
        .flat_map(|it| &mut it.readings)
        .filter(|it| it.duty != Duty::None)
    {
        if reading
            .rows
            .iter()
            .filter_map(|row| duties.get(row))
            .any(clashes)
        {
            reading.doubt("another order in the post is for the same units");
        }
    }
}

/// An order that is given twice may only be repeated.
fn doubt_repeats(statements: &mut [Statement]) {
    let mut seen = HashSet::default();
    let readings = statements.iter_mut().flat_map(|it| &mut it.readings);
    for reading in readings.filter(|it| it.is_certain() && !it.is_exact && it.order != HOLD) {
        if !seen.insert(reading.row("").cells) {
            reading.doubt("it is the same as an earlier order, and may only repeat it");
        }
    }
}

/// A pass among orders is for one part of the turn, and one among likely orders may not be the whole story.
fn settle_passes(statements: &mut [Statement]) {
    let is_pass = |it: &Reading| it.order == SharedOrder::Pass.name() && !it.is_exact;
    let others = || {
        statements
            .iter()
            .flat_map(|it| &it.readings)
            .filter(|it| !is_pass(it) && it.order != HOLD)
    };
    let has_orders = others().any(Reading::is_certain);
    let has_likely = others().next().is_some();
    for statement in statements {
        statement.readings.retain(|it| !(has_orders && is_pass(it)));
        for pass in statement
            .readings
            .iter_mut()
            .filter(|it| has_likely && is_pass(it))
        {
            pass.doubt("the post may have an order too");
        }
    }
}
