//! The tables of a post: a battle's sums where they are public, and a treasury.

use super::{Block, Post, Table};
use crate::report::view::{FigureRow, OtherSum, Treasury};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::turn::{Line, Op};

/// A battle with more figures than this gets a line for each, and not a table for each.
const MOST_ITEMISED: usize = 4;

impl Post {
    /// Both sides' lines and totals.
    pub(super) fn sums(&mut self, figures: &[FigureRow]) {
        if figures.len() <= MOST_ITEMISED {
            self.blocks
                .extend(figures.iter().map(itemised).map(Block::Table));
            return;
        }
        let mut nations: Vec<&str> = vec![];
        for row in figures {
            nations.extend(Some(row.nation).filter(|nation| !nations.contains(nation)));
        }
        for nation in nations {
            let mut table = Table::new(&[(nation, false), ("Value", true), ("Working", false)]);
            let line =
                |row: &FigureRow| vec![what(row), show(row.figure.value()), row.figure.working()];
            table.rows = figures
                .iter()
                .filter(|row| row.nation == nation)
                .map(line)
                .collect();
            self.blocks.push(Block::Table(table));
        }
    }

    pub(super) fn accounts(&mut self, treasury: &Treasury, others: &[OtherSum]) {
        let mut table = Table::new(&[("This turn", false), ("Money", true)]);
        let flows = [
            ("Income", treasury.income),
            ("Spent on units", -treasury.spent),
            ("Maintenance", -treasury.maintenance),
        ];
        table.rows.extend(
            treasury
                .opening
                .map(|money| vec!["In hand at the start".into(), show(money)]),
        );
        let flows = flows.into_iter().filter(|(_, money)| !money.is_zero());
        table
            .rows
            .extend(flows.map(|(what, money)| vec![what.into(), signed(money)]));
        for OtherSum { why, amount } in others {
            table
                .rows
                .push(vec![format!("Other: {why}"), signed(*amount)]);
        }
        table.total = treasury
            .closing
            .map(|money| vec!["In hand now".into(), show(money)]);
        self.blocks.push(Block::Table(table));
    }
}

fn itemised(row: &FigureRow) -> Table {
    let mut table = Table::new(&[(row.nation, false), (&what(row), true)]);
    let label = |line: &Line| match &line.part {
        Some(part) if part.steps().len() > 1 => format!("{} ({})", line.label, part.working()),
        _ => line.label.to_string(),
    };
    table.rows = row
        .figure
        .steps()
        .into_iter()
        .map(|(line, _)| vec![label(line), effect(line)])
        .collect();
    table.total = Some(vec!["Total".into(), show(row.figure.value())]);
    table
}

/// `night cap`.
fn what(row: &FigureRow) -> String {
    let words = [row.subject, row.phase, row.figure.name];
    words
        .into_iter()
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn effect(line: &Line) -> String {
    match line.op {
        Op::Add => signed(line.number),
        op => op.describe(&show(line.number)),
    }
}

fn signed(number: Decimal) -> String {
    format!(
        "{}{}",
        if number > Decimal::ZERO { "+" } else { "" },
        show(number)
    )
}
