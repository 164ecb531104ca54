//! Words after an order that make no order of their own may still fill in a cell of it: its route, its army, or who
//! else goes. The order is then only likely, since without them it would be another order.

use super::meaning::{DEFEND, Meaning, PostTerm, WordRole::*, has};
use super::reading::{Duty, Reading};
use super::small_talk::{SEVERAL, has_word, is_pointer};
use super::statement::Statement;
use crate::schema::OrderKind;
use crate::turn::shared_orders::SharedOrder;

const ROUTE_WORDS: &[&str] = &["route", "way", "via", "through", "thru", "detour", "swing"];
const COMPANY_WORDS: &[&str] = &["along", "too", "well", "tag", "tags", "accompany"];
const SUFFICING_WORDS: &[&str] = &["enough", "plenty", "suffice", "suffices"];

/// What some words may say of the order before them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// "Trenches and all".
    Entrenchment,
    /// "Each goes at its own pace".
    Option,
    /// "Take the long way, through Prague".
    Route,
    /// "Livonia gets this one".
    Army,
    /// "Take Nigrelli along too", "one regiment is enough".
    Units,
}

/// Puts in doubt each order that the words after it may add to.
pub fn doubt_detailed(statements: &mut [Statement]) {
    // Each is a detail with its doubt. A "both" or an "all" carries it past the nearest order.
    let mut for_last: Vec<(Detail, String)> = vec![];
    let mut for_all: Vec<(Detail, String)> = vec![];
    for statement in statements.iter_mut().rev() {
        let why = format!(
            "\"{}\" may add to it",
            super::excerpt(statement.unsure_text())
        );
        let mut own = vec![];
        for terms in statement.unsure.iter().filter(|_| !statement.is_story) {
            let reach = if has_word(terms, SEVERAL) {
                &mut for_all
            } else {
                &mut own
            };
            for detail in details_in(terms) {
                reach.retain(|(known, _)| *known != detail);
                reach.push((detail, why.clone()));
            }
        }
        let has_order = statement.readings.iter().any(Reading::is_certain);
        for (detail, why) in own.iter().chain(&for_last).chain(&for_all) {
            let open = statement.readings.iter_mut();
            for reading in open.filter(|it| it.is_certain() && detail.suits(it)) {
                reading.doubt(why);
            }
        }
        for_last = if has_order { vec![] } else { own };
    }
}

/// What the terms of one part of a sentence may say of an earlier order.
fn details_in(terms: &[PostTerm]) -> Vec<Detail> {
    let says = |words: &[&str]| {
        let mut said = terms.iter().flat_map(|term| term.typed.split(' '));
        said.any(|word| words.iter().any(|it| word.eq_ignore_ascii_case(it)))
    };
    let has_force = terms.iter().any(|term| term.is_force() && !term.is_place());
    let has_place = terms.iter().any(|term| term.is_place() && !term.is_force());
    let is_bare =
        !terms.iter().any(|term| term.is_force() || term.is_place()) && !has(terms, &[Question]);
    let entrenches = |term: &PostTerm| {
        term.means(DEFEND) && term.order_word().is_some_and(|it| it.option.is_some())
    };
    let is_sure_option = |term: &PostTerm| {
        term.meanings().all(|it| matches!(it, Meaning::Option(_))) && !term.is_unknown()
    };
    let counts = terms.iter().any(|term| term.number().is_some());
    let found = [
        (
            Detail::Entrenchment,
            is_bare && terms.iter().any(entrenches),
        ),
        (Detail::Option, is_bare && terms.iter().any(is_sure_option)),
        (Detail::Route, has_place && !has_force && says(ROUTE_WORDS)),
        (Detail::Army, !has_place && gives_to_army(terms)),
        (
            Detail::Units,
            !has_place && has_force && says(COMPANY_WORDS),
        ),
        (Detail::Units, !has_place && counts && says(SUFFICING_WORDS)),
    ];
    let details = found.into_iter().filter(|&(_, is_there)| is_there);
    details.map(|(detail, _)| detail).collect()
}

/// Whether the first name among some terms is an army that something goes to: "into the Reserve", "Livonia gets it".
fn gives_to_army(terms: &[PostTerm]) -> bool {
    let Some(first_name) = terms.iter().position(PostTerm::is_name) else {
        return false;
    };
    let (before, rest) = terms.split_at(first_name);
    rest[0].is_army() && (has(before, &[At, To, For, With]) || rest.iter().any(is_pointer))
}

impl Detail {
    /// Whether an order could have this detail.
    fn suits(self, reading: &Reading) -> bool {
        let is_recruit = reading.order == SharedOrder::Recruit.name();
        match self {
            Self::Entrenchment => reading.order == DEFEND && reading.options.is_empty(),
            Self::Option => is_recruit || reading.duty == Duty::Go,
            Self::Route => reading.duty == Duty::Go,
            Self::Army => is_recruit && !reading.options.iter().any(|it| it.starts_with("army")),
            Self::Units => !reading.units.is_empty(),
        }
    }
}
