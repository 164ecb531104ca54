//! The tables of a post: a battle's sums where they are public, and a treasury.

use crate::document::Align::{Left, Right};
use crate::document::TextTable;
use crate::report::view::{FigureRow, OtherSum, Treasury};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::turn::Op;

/// A battle with more figures than this gets a line for each, and not a table for each.
pub const MOST_ITEMISED: usize = 4;

/// Both sides' lines and totals.
pub fn sums(figures: &[FigureRow]) -> Vec<TextTable> {
    if figures.len() <= MOST_ITEMISED {
        return figures.iter().map(itemised).collect();
    }
    let mut nations: Vec<&str> = vec![];
    for row in figures {
        if !nations.contains(&row.nation) {
            nations.push(row.nation);
        }
    }
    nations
        .into_iter()
        .map(|nation| figures_of(nation, figures))
        .collect()
}

/// How a treasury came to hold what it does.
pub fn accounts(treasury: &Treasury, others: &[OtherSum]) -> TextTable {
    let mut table = TextTable::with_header(&[("This turn", Left), ("Money", Right)]);
    if let Some(opening) = treasury.opening {
        table.row(["In hand at the start".into(), show(opening)]);
    }
    let flows = [
        ("Income", treasury.income),
        ("Spent on units", -treasury.spent),
        ("Maintenance", -treasury.maintenance),
    ];
    for (what, money) in flows {
        if !money.is_zero() {
            table.row([what.into(), signed(money)]);
        }
    }
    for OtherSum { why, amount } in others {
        table.row([format!("Other: {why}"), signed(*amount)]);
    }
    if let Some(closing) = treasury.closing {
        table.total = Some(vec!["In hand now".into(), show(closing)]);
    }
    table
}

/// One nation's figures, with a row for each.
fn figures_of(nation: &str, figures: &[FigureRow]) -> TextTable {
    let mut table = TextTable::with_header(&[(nation, Left), ("Value", Right), ("Working", Left)]);
    for row in figures.iter().filter(|row| row.nation == nation) {
        table.row([
            figure_name(row),
            show(row.figure.value()),
            row.figure.working(),
        ]);
    }
    table
}

/// One figure, with a row for each of its lines.
fn itemised(row: &FigureRow) -> TextTable {
    let mut table = TextTable::with_header(&[(row.nation, Left), (&figure_name(row), Right)]);
    for (line, _) in row.figure.steps() {
        let label = match &line.part {
            Some(part) if part.steps().len() > 1 => format!("{} ({})", line.label, part.working()),
            _ => line.label.to_string(),
        };
        let effect = match line.op {
            Op::Add => signed(line.number),
            op => op.describe(&show(line.number)),
        };
        table.row([label, effect]);
    }
    table.total = Some(vec!["Total".into(), show(row.figure.value())]);
    table
}

/// The figure's unit, phase and name, such as `night cap`.
fn figure_name(row: &FigureRow) -> String {
    let mut words = vec![row.subject, row.phase, row.figure.name];
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

/// `+5`, `-5`.
pub fn signed(number: Decimal) -> String {
    let plus = if number > Decimal::ZERO { "+" } else { "" };
    format!("{plus}{}", show(number))
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use super::*;
    use crate::document::Document;
    use crate::turn::{Amount, Figure};

    #[test]
    fn public_sums_are_a_table_of_lines_and_a_total_for_each_side() {
        let mut score = Figure::of("score", Amount::new(7, "technology"));
        score
            .add(Amount::new(0, "terrain"))
            .subtract(Amount::new(2, "blockade"));
        let row = FigureRow {
            row: None,
            unit_type: "",
            battle: Some(1),
            place: "",
            nation: "Prussia",
            subject: "",
            unit: "".into(),
            phase: "",
            figure: Cow::Owned(score),
        };
        let post = Document::of_table(sums(&[row]).remove(0));
        let table = "Prussia     score\n-----------------\ntechnology     +7\nblockade       -2\n-----------------\nTotal           5";
        assert_eq!(post.discord(), format!("```\n{table}\n```\n"));
        assert!(
            post.wiki()
                .ends_with("|-\n! Total !! style=\"text-align:right\" | 5\n|}\n\n")
        );
    }
}
