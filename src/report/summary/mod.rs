//! The turn at a glance: for `--json`, for the terminal, and for the Summary sheet.

mod text;

use std::fmt;

use serde::Serialize;

use super::Played;
use super::missed::MissedTurns;
use super::view::{BattleReport, OrderRow, ReportReader, Secrets, Treasury, TurnFacts, View};
use crate::schema::number::{counted, show};
use crate::schema::{Problem, Text, fold_like, name};
use crate::turn::Status;

/// The most silent players that are named.
const MOST_NAMED: usize = 12;

/// What a reader most needs to know of a turn.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub game: Text,
    /// The turn that was played.
    pub turn: i64,
    pub title: String,
    pub is_rerun: bool,
    pub house_procedure: Option<&'static str>,
    pub battles: Vec<BattleReport>,
    pub conquests: Vec<Conquest>,
    pub orders: OrderCounts,
    pub rejected: Vec<OrderRow>,
    /// Only of the nations that keep a treasury, or that got or paid something.
    pub treasuries: Vec<Treasury>,
    /// The players who gave no order.
    pub silent: Vec<Text>,
    pub missed_turns: Vec<MissedTurns>,
    pub attention: Vec<Problem>,
    /// How many cells the GM changed since the last run.
    pub edits: usize,
}

/// A place that changed hands.
#[derive(Debug, Clone, Serialize)]
pub struct Conquest {
    pub place: Text,
    pub from: Option<Text>,
    pub to: Option<Text>,
}

/// How many orders ended in each way.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct OrderCounts {
    pub done: i64,
    pub partial: i64,
    pub lapsed: i64,
    pub rejected: i64,
}

impl Summary {
    /// The GM's summary.
    pub fn of(played: &Played) -> Self {
        Self::of_view(&TurnFacts::of(played).view(ReportReader::Gm))
    }

    pub(super) fn of_view(view: &View) -> Self {
        let mut orders = OrderCounts::default();
        let mut rejected = vec![];
        for order in view.orders() {
            orders.add(order.status);
            if order.status == Status::Rejected {
                rejected.push(order);
            }
        }
        let mut summary = Self {
            game: view.game_name(),
            turn: view.turn(),
            title: view.title(),
            is_rerun: view.is_rerun(),
            house_procedure: view.rules().house_procedure,
            battles: view.battles().collect(),
            conquests: vec![],
            orders,
            rejected,
            treasuries: view.treasuries().filter(Treasury::is_used).collect(),
            silent: vec![],
            missed_turns: vec![],
            attention: vec![],
            edits: 0,
        };
        if let Some(secrets) = view.secrets() {
            summary.conquests = Conquest::all(view);
            summary.add_secrets(secrets);
        }
        summary
    }

    /// Adds what only the GM is told.
    fn add_secrets(&mut self, secrets: Secrets) {
        self.silent = secrets.silent().map(Text::from).collect();
        self.missed_turns = secrets.missed_turns();
        self.attention = secrets.attention().cloned().collect();
        self.edits = secrets.edits().len();
    }

    /// What needs the GM's attention, each after the cell that it points at, which may be blank.
    pub(super) fn concerns(&self) -> Vec<(String, String)> {
        let mut concerns = vec![];
        if !self.silent.is_empty() {
            let (named, others) = self.silent.split_at(self.silent.len().min(MOST_NAMED));
            let others = (!others.is_empty()).then(|| counted(others.len() as i64, "other").into());
            let silent = name::join(named.iter().cloned().chain(others), "or");
            concerns.push(("Orders".into(), format!("none came from {silent}")));
        }
        let absent = self.missed_turns.iter().filter(|it| it.in_a_row > 1);
        let absent: Vec<String> = absent
            .map(|it| format!("{} {}", it.nation, it.in_a_row))
            .collect();
        if !absent.is_empty() {
            concerns.push((
                "Turns missed in a row".into(),
                name::join_some(absent, MOST_NAMED),
            ));
        }
        for problem in fold_like(&self.attention) {
            let told = match &problem.help {
                Some(help) => format!("{} ({help})", problem.message),
                None => problem.message,
            };
            concerns.push((problem.at.unwrap_or_default(), told));
        }
        concerns
    }
}

impl OrderCounts {
    pub(super) fn of(statuses: impl Iterator<Item = Status>) -> Self {
        let mut counts = Self::default();
        for status in statuses {
            counts.add(status);
        }
        counts
    }

    fn add(&mut self, status: Status) {
        match status {
            Status::Done => self.done += 1,
            Status::Partial => self.partial += 1,
            Status::Lapsed => self.lapsed += 1,
            Status::Rejected => self.rejected += 1,
        }
    }
}

/// `12 orders: 10 done, 2 rejected`.
impl fmt::Display for OrderCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.done, Status::Done),
            (self.partial, Status::Partial),
            (self.lapsed, Status::Lapsed),
            (self.rejected, Status::Rejected),
        ];
        let some = counts.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<String> = some
            .map(|(count, status)| format!("{} {status}", show(*count)))
            .collect();
        match counts.iter().map(|(count, _)| count).sum() {
            0 => f.write_str("No orders"),
            all => write!(f, "{}: {}", counted(all, "order"), parts.join(", ")),
        }
    }
}

impl Conquest {
    /// Those that the reader may know of.
    pub(super) fn all(view: &View) -> Vec<Self> {
        let conquests = view.conquests().into_iter().map(|(place, from, to)| Self {
            place: place.into(),
            from: from.map(Text::from),
            to: to.map(Text::from),
        });
        conquests.collect()
    }

    /// `passed from Sweden to Russia`.
    pub(super) fn passing(&self) -> String {
        match (&self.from, &self.to) {
            (Some(from), Some(to)) => format!("passed from {from} to {to}"),
            (None, Some(to)) => format!("passed to {to}"),
            (Some(from), None) => format!("is no longer held by {from}"),
            (None, None) => "is held by nobody".into(),
        }
    }
}
