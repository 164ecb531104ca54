//! The summary that `run` prints, which is kept short.

use std::fmt;

use super::Summary;
use crate::document::Align::{Left, Right};
use crate::document::{Document, TextTable};
use crate::report::view::{BattleReport, OrderRow};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::user_text::{clipped, one_line};

/// The lines that are shown under one heading. The results have the rest.
const MOST_LINES: usize = 12;
/// It leaves room for a warning that names several cells, and for its advice.
const LONGEST_LINE: usize = 700;

impl Summary {
    pub fn document(&self) -> Document {
        let again = if self.is_rerun {
            " (run again after undo)"
        } else {
            ""
        };
        let mut document = Document::titled(format!("{}{again}", self.title));

        let heading = if self.battles.is_empty() {
            "No battles"
        } else {
            "Battles"
        };
        document.section(heading, short_list(&self.battles, battle_line));
        let places = short_list(&self.conquests, |conquest| {
            format!("{} {}", conquest.place, conquest.passing())
        });
        document.section_if_any("Places", places);
        document.section(
            self.orders.to_string(),
            short_list(&self.rejected, rejection_line),
        );
        document.section_if_any("Treasuries", self.treasury_table());
        document.section_if_any(
            "Needs your attention",
            short_list(&self.concerns(), concern_line),
        );
        document
    }

    /// What each kept treasury holds, and what it gained.
    fn treasury_table(&self) -> Document {
        let mut table = TextTable::new(&[Left, Right, Left]);
        for treasury in &self.treasuries {
            let Some((opening, closing)) = treasury.opening.zip(treasury.closing) else {
                continue;
            };
            let gain = closing.saturating_sub(opening);
            let plus = if gain < Decimal::ZERO { "" } else { "+" };
            let nation = clipped(&treasury.nation, LONGEST_LINE).into_owned();
            table.row([nation, show(closing), format!("({plus}{})", show(gain))]);
        }
        let all = table.rows.len();
        table.rows.truncate(lines_shown(all));
        let mut document = Document::of_table(table);
        count_the_rest(&mut document, all);
        document
    }
}

/// A line for each of the first items, and how many others there are.
fn short_list<T>(items: &[T], line: impl Fn(&T) -> String) -> Document {
    let mut lines = vec![];
    for item in &items[..lines_shown(items.len())] {
        lines.push(clipped(&one_line(&line(item)), LONGEST_LINE).into_owned());
    }
    let mut document = Document::of_list(lines);
    count_the_rest(&mut document, items.len());
    document
}

/// How many of so many lines are shown. One line is never left out, since "and 1 more" takes as much room.
fn lines_shown(lines: usize) -> usize {
    if lines > MOST_LINES + 1 {
        MOST_LINES
    } else {
        lines
    }
}

fn count_the_rest(document: &mut Document, lines: usize) {
    let left_out = lines - lines_shown(lines);
    if left_out > 0 {
        document.paragraph(format!("and {} more", show(left_out)));
    }
}

fn battle_line(battle: &BattleReport) -> String {
    let place = match battle.place.as_str() {
        "" => battle.name(),
        place => place.to_owned(),
    };
    match battle.losses() {
        Some(losses) => format!("{place}: {}. Losses: {losses}", battle.outcome()),
        None => format!("{place}: {}", battle.outcome()),
    }
}

fn rejection_line(order: &OrderRow) -> String {
    let mut names = vec![order.nation.as_str(), order.order.as_str()];
    names.retain(|name| !name.is_empty());
    let told = format!("{} rejected. {}", names.join(", "), order.reason);
    match order.row {
        Some(row) => format!("row {row}, {told}"),
        None => told,
    }
}

fn concern_line((at, what): &(String, String)) -> String {
    if at.is_empty() {
        what.clone()
    } else {
        format!("{at}: {what}")
    }
}

/// It ends with no line break, so that the caller can go on as it likes.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.document().to_string().trim_end())
    }
}
