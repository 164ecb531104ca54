//! The turn at a glance.

use std::fmt;

use serde::Serialize;

use super::Played;
use super::view::{BattleReport, Facts, OrderRow, Reader, Treasury, View};
use crate::schema::number::{counted, show};
use crate::schema::{Decimal, Problem, Text, fold_like, name};
use crate::turn::Status;
use crate::user_text::{clipped, one_line};

/// The lines of each kind that the short text shows.
const MOST_LINES: usize = 12;

/// The turn at a glance: for `--json`, for the terminal, and for the Summary sheet.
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
    pub orders: Tally,
    pub rejected: Vec<OrderRow>,
    /// Of the nations that have to do with money.
    pub treasuries: Vec<Treasury>,
    /// The players who gave no order.
    pub silent: Vec<Text>,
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
pub struct Tally {
    pub done: i64,
    pub partial: i64,
    pub lapsed: i64,
    pub rejected: i64,
}

impl Summary {
    /// The GM's summary.
    pub fn of(played: &Played) -> Self {
        Self::of_view(&Facts::of(played).view(Reader::Gm))
    }

    pub(super) fn of_view(view: &View) -> Self {
        let mut rejected = vec![];
        let orders = Tally::of(view.orders().map(|order| {
            let status = order.status;
            rejected.extend((status == Status::Rejected).then_some(order));
            status
        }));
        let secrets = || view.secrets().into_iter();
        let conquests =
            secrets()
                .flat_map(|secrets| secrets.conquests())
                .map(|(place, from, to)| Conquest {
                    place: place.into(),
                    from: from.map(Text::from),
                    to: to.map(Text::from),
                });
        Self {
            game: view.game_name(),
            turn: view.turn(),
            title: view.title(),
            is_rerun: view.is_rerun(),
            house_procedure: view.rules().house_procedure,
            battles: view.battles().collect(),
            conquests: conquests.collect(),
            orders,
            rejected,
            treasuries: view.treasuries().filter(Treasury::is_used).collect(),
            silent: secrets()
                .flat_map(|secrets| secrets.silent())
                .map(Text::from)
                .collect(),
            attention: secrets()
                .flat_map(|secrets| secrets.attention())
                .cloned()
                .collect(),
            edits: secrets().map(|secrets| secrets.edits().len()).sum(),
        }
    }

    /// What needs the GM's attention, each with the cell that it points at.
    pub(super) fn concerns(&self) -> Vec<(String, String)> {
        let silent = (!self.silent.is_empty()).then(|| {
            let (named, others) = self.silent.split_at(self.silent.len().min(MOST_LINES));
            let others = (!others.is_empty()).then(|| counted(others.len() as i64, "other").into());
            (
                "Orders".into(),
                format!(
                    "none came from {}",
                    name::join(named.iter().cloned().chain(others), "or")
                ),
            )
        });
        let warnings = fold_like(&self.attention).into_iter().map(|problem| {
            let help = problem
                .help
                .as_ref()
                .map_or(String::new(), |help| format!(" ({help})"));
            (
                problem.at.unwrap_or_default(),
                format!("{}{help}", problem.message),
            )
        });
        silent.into_iter().chain(warnings).collect()
    }

    fn treasury_lines(&self) -> Vec<String> {
        let kept = self
            .treasuries
            .iter()
            .filter_map(|t| Some((&t.nation, t.opening?, t.closing?)));
        let kept: Vec<(&Text, Decimal, Decimal)> = kept.collect();
        let shown = &kept[..lines_shown(kept.len())];
        let names = shown
            .iter()
            .map(|(nation, ..)| nation.chars().count())
            .max()
            .unwrap_or_default()
            .min(44);
        let sums = shown
            .iter()
            .map(|(.., closing)| show(*closing).len())
            .max()
            .unwrap_or_default();
        let line = |&(nation, opening, closing): &(&Text, Decimal, Decimal)| {
            let gain = closing.saturating_sub(opening);
            let sign = if gain < Decimal::ZERO { "" } else { "+" };
            format!(
                "{nation:names$}  {:>sums$}  ({sign}{})",
                show(closing),
                show(gain)
            )
        };
        kept.iter().map(line).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let again = if self.is_rerun {
            " (run again after undo)"
        } else {
            ""
        };
        write!(f, "{}{again}", one_line(&self.title))?;
        let battles = self.battles.iter().map(|battle| {
            let place = if battle.place.is_empty() {
                battle.name()
            } else {
                battle.place.to_string()
            };
            let losses = battle
                .losses()
                .map_or(String::new(), |losses| format!(". Losses: {losses}"));
            format!("{place}: {}{losses}", battle.outcome())
        });
        section(
            f,
            if self.battles.is_empty() {
                "No battles"
            } else {
                "Battles"
            },
            battles,
        )?;
        if !self.conquests.is_empty() {
            section(
                f,
                "Places",
                self.conquests
                    .iter()
                    .map(|conquest| format!("{} {}", conquest.place, conquest.passing())),
            )?;
        }
        let rejected = self.rejected.iter().map(|order| {
            let row = order
                .row
                .map_or(String::new(), |row| format!("row {row}, "));
            format!(
                "{row}{}, {} rejected. {}",
                order.nation, order.order, order.reason
            )
        });
        section(f, &self.orders.to_string(), rejected)?;
        let treasuries = self.treasury_lines();
        let concerns = self.concerns();
        if !treasuries.is_empty() {
            section(f, "Treasuries", treasuries.into_iter())?;
        }
        if !concerns.is_empty() {
            let line = |(at, what): (String, String)| {
                if at.is_empty() {
                    what
                } else {
                    format!("{at}: {what}")
                }
            };
            section(f, "Needs your attention", concerns.into_iter().map(line))?;
        }
        Ok(())
    }
}

/// How many of so many lines are shown. One line is never left out, since "and 1 more" takes as much room.
fn lines_shown(lines: usize) -> usize {
    if lines > MOST_LINES + 1 {
        MOST_LINES
    } else {
        lines
    }
}

fn section(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    lines: impl ExactSizeIterator<Item = String>,
) -> fmt::Result {
    let shown = lines_shown(lines.len());
    let left_out = lines.len() - shown;
    write!(f, "\n\n{heading}")?;
    for line in lines.take(shown) {
        write!(f, "\n  {}", clipped(&one_line(&line), 400))?;
    }
    if left_out > 0 {
        write!(f, "\n  and {} more", show(left_out))?;
    }
    Ok(())
}

impl Tally {
    pub(super) fn of(statuses: impl Iterator<Item = Status>) -> Self {
        let mut tally = Self::default();
        for status in statuses {
            *match status {
                Status::Done => &mut tally.done,
                Status::Partial => &mut tally.partial,
                Status::Lapsed => &mut tally.lapsed,
                Status::Rejected => &mut tally.rejected,
            } += 1;
        }
        tally
    }
}

/// `12 orders: 10 done, 2 rejected`.
impl fmt::Display for Tally {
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
