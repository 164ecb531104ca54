//! Tries some terms in every sense and as every order that they may be, and keeps the reading that fits best.

use super::author::Author;
use super::clause::Clause;
use super::fit::{Wording, fit};
use super::meaning::{DEFEND, HOLD, OrderWord, PostTerm, Sense, WordRole::*};
use super::phrase::{Phrase, Referent};
use super::reading::Reading;
use crate::schema::{Aim, OrderKind, Text, UsualOrder};
use crate::turn::shared_orders::SharedOrder;
use crate::turn::verbs;

/// Terms that can be taken in more ways than this are taken in none for certain.
const MOST_WAYS: usize = 32;

/// What a clause may lean on.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    /// The order before it, in its line or the one above.
    pub earlier: Option<&'a Reading>,
    /// The word for an order that came earlier in its sentence.
    pub earlier_word: Option<&'a OrderWord>,
}

/// The rows of the best reading. If another is as good, they are in doubt.
pub fn best_reading(
    author: &Author,
    terms: &[&PostTerm],
    around: Surroundings,
) -> Option<Vec<Reading>> {
    let ways = ways(terms);
    let mut found: Vec<Vec<Reading>> = vec![];
    for way in 0..ways.min(MOST_WAYS) {
        if let Some(clause) = Clause::of(author, &senses_in(terms, way)) {
            found.extend(readings(author, clause, around));
        }
    }
    found.sort_by_key(|readings| doubts(readings));
    let mut found = found.into_iter();
    let mut best = found.next()?;
    let is_same = |other: &[Reading]| {
        other.len() == best.len() && other.iter().zip(&best).all(|(a, b)| a.is_same(b))
    };
    if ways > MOST_WAYS || found.any(|other| doubts(&other) == 0 && !is_same(&other)) {
        best.iter_mut()
            .for_each(|it| it.doubt("it can be read in more than one way"));
    }
    Some(best)
}

/// How much work it is to try some terms.
pub fn work(terms: &[&PostTerm]) -> usize {
    terms.len() * ways(terms).min(MOST_WAYS)
}

fn ways(terms: &[&PostTerm]) -> usize {
    let counts = terms.iter().map(|term| term.senses.len().max(1));
    counts.fold(1, usize::saturating_mul)
}

pub fn doubts(readings: &[Reading]) -> usize {
    readings.iter().map(|it| it.doubts.len()).sum()
}

/// The sense of each term in one of the ways to take them all.
fn senses_in<'t>(terms: &[&'t PostTerm], mut way: usize) -> Vec<(&'t PostTerm, Option<&'t Sense>)> {
    let mut senses = vec![];
    for &term in terms {
        let count = term.senses.len().max(1);
        senses.push((term, term.senses.get(way % count)));
        way /= count;
    }
    senses
}

/// A clause as each order that it may be.
fn readings(author: &Author, mut clause: Clause, around: Surroundings) -> Vec<Vec<Reading>> {
    let mut found = vec![];
    if let Some(word) = &clause.order {
        let wording = if word.orders.len() == 1 {
            Wording::Plain
        } else {
            Wording::Loose
        };
        let says_how = clause.phrases.iter().any(|it| {
            matches!(
                it.referent,
                Referent::Option(..) | Referent::Amount(_, Some(Men))
            )
        });
        if word.orders == [HOLD] && says_how {
            return Vec::from_iter(fit(
                author,
                &clause,
                &DEFEND.into(),
                wording,
                around.earlier,
            ));
        }
        let fits = word
            .orders
            .iter()
            .filter_map(|order| fit(author, &clause, order, wording, around.earlier));
        return fits.collect();
    }
    if clause.phrases.is_empty() {
        return found;
    }
    // "... and put them in the Reserve" is an order of its own, after any but a recruit.
    if let [army] = &clause.phrases[..]
        && clause.puts_them
    {
        let them = Phrase {
            referent: Referent::Word(It),
            lead: None,
            ..army.clone()
        };
        clause.phrases.push(them);
        let assign = SharedOrder::Assign.name().into();
        return Vec::from_iter(fit(
            author,
            &clause,
            &assign,
            Wording::Plain,
            around.earlier,
        ));
    }
    // Among words that are not understood, two names side by side are no order.
    let hints_at_order = |it: &Phrase| {
        it.lead == Some(To)
            || it.article == Some(Article)
            || matches!(it.referent, Referent::Amount(..))
    };
    if clause.doubts.len() > 1 && !clause.phrases.iter().any(hints_at_order) {
        return found;
    }
    for order in unsaid_orders(author, &clause) {
        found.extend(fit(
            author,
            &clause,
            &order,
            Wording::Unsaid,
            around.earlier,
        ));
    }
    // "Pay Spain 5 and Savoy 3" says "pay" once for both.
    if let Some((word, earlier)) = around.earlier_word.zip(around.earlier) {
        clause.order = Some(word.clone());
        clause
            .phrases
            .iter_mut()
            .for_each(|phrase| phrase.is_subject = false);
        let is_own_order = found.iter().any(|it| doubts(it) == 0);
        let again = fit(
            author,
            &clause,
            &earlier.order,
            Wording::Loose,
            around.earlier,
        );
        found.extend(again.filter(|_| !is_own_order));
    }
    found
}

/// The orders that need no word of their own: `Flanders -> Lille`, `Paris: 2 forts`, `5 gold to Spain`.
fn unsaid_orders(author: &Author, clause: &Clause) -> Vec<Text> {
    let mut orders = vec![UsualOrder::Move.name(), SharedOrder::Recruit.name()];
    let mut phrases = clause.phrases.iter();
    if phrases.any(|it| matches!(it.referent, Referent::Nation(_)) && it.lead.is_some()) {
        orders.push(SharedOrder::Pay.name());
    }
    if clause.phrases.iter().any(|it| it.lead == Some(Naming)) {
        orders.push(SharedOrder::Assign.name());
    }
    let has_option = clause
        .phrases
        .iter()
        .any(|it| matches!(it.referent, Referent::Option(..)));
    let picks_entry = verbs(author.game.declared).filter(|verb| matches!(verb.aim, Aim::Entry(_)));
    orders.extend(picks_entry.filter(|_| has_option).map(|verb| verb.name));
    orders.into_iter().map(Text::from).collect()
}
