//! A check in words.

use std::fmt;

use super::{Check, DiceDependence, Finding, NationBill, Warning};
use crate::document::Align::{Left, Right};
use crate::document::{Document, TextTable};
use crate::new_book::money_places;
use crate::schema::number::{counted, show};
use crate::schema::{Decimal, Problem, fold_like, name};

/// A treasury that will last longer than this is no news.
const TURNS_AHEAD: i64 = 5;

impl Check {
    pub fn document(&self) -> Document {
        let of = if self.game.is_empty() { "" } else { " of " };
        let title = format!(
            "Checking turn {}{of}{}. Nothing is changed.",
            self.turn, self.game
        );
        let mut document = Document::titled(title);
        if let Some(changes) = &self.format_changes {
            document.section("What plays differently in format 2", changes.document());
        }
        super::posts::add_sections(&mut document, &self.posted);
        document.section_if_any("Orders that would be rejected", findings(&self.rejected));
        document.section_if_any(
            "Orders that are allowed, but worth a second look",
            findings(&self.doubtful),
        );
        if !self.silent.is_empty() {
            let silent = name::join(&self.silent, "or");
            let told = format!("No orders for this turn have come from {silent}.");
            document.section("Silent nations", Document::of_list([told]));
        }
        if !self.bills.is_empty() {
            document.section("This turn's bill", Document::of_table(bills(&self.bills)));
        }
        document.section_if_any("Warnings", warnings(&self.warnings));
        document.gap();
        document.paragraph(self.verdict());
        if self.trials > 1 {
            let trials = self.trials;
            document.paragraph(format!(
                "It was tried {trials} times with trial dice, not the turn's real ones."
            ));
        }
        document
    }

    fn verdict(&self) -> String {
        let orders = counted(self.orders as i64, "order");
        let battles = counted(self.battles as i64, "battle");
        let mut verdict = format!(
            "Turn {} is ready to run, with {orders} and {battles}.",
            self.turn
        );
        if !self.rejected.is_empty() {
            verdict += " A rejected order does not stop it.";
        }
        if !self.posted.unread.is_empty() {
            verdict += " It would run without the lines of posts that are not carried out.";
        }
        verdict
    }
}

/// Each order, with what is wrong with it underneath.
fn findings(findings: &[Finding]) -> Document {
    let mut document = Document::default();
    for finding in findings {
        let at = finding.at.as_deref().unwrap_or("Sent in");
        let nation = match finding.nation.as_str() {
            "" => "(no nation)",
            nation => nation,
        };
        let ending = match finding.kind {
            "lapsed" => "it would lapse: ",
            "partial" => "it would be done only in part: ",
            _ => "",
        };
        let why = format!("{ending}{}{}", finding.reason, finding.luck);
        document.folded(
            format!("{at}: {nation}, {}", finding.order),
            Document::of_list([why]),
        );
    }
    document
}

/// Each warning, with its help underneath. Those that are alike are told as one.
fn warnings(warnings: &[Warning]) -> Document {
    let mut problems = vec![];
    for Warning { problem, luck } in warnings {
        let message = format!("{}{luck}", problem.message);
        problems.push(Problem {
            message,
            ..problem.clone()
        });
    }
    let mut document = Document::default();
    for problem in fold_like(&problems) {
        let told = match problem.at {
            Some(at) => format!("{at}: {}", problem.message),
            None => problem.message,
        };
        document.folded(told, Document::of_list(problem.help));
    }
    document
}

fn bills(bills: &[NationBill]) -> TextTable {
    let mut table = TextTable::with_header(&[
        ("Nation", Left),
        ("Treasury", Right),
        ("Income", Right),
        ("Spent", Right),
        ("Maintenance", Right),
        ("Other", Right),
        ("Left", Right),
        ("", Left),
    ]);
    let all_sums = bills.iter().flat_map(|bill| bill.treasury.sums());
    let places = money_places(all_sums.flatten());
    for bill in bills {
        let mut row = vec![bill.treasury.nation.to_string()];
        for sum in bill.treasury.sums() {
            row.push(sum.map_or("-".into(), |sum| in_places(sum, places)));
        }
        row.push(bill.remark());
        table.row(row);
    }
    table
}

impl NationBill {
    /// Says so if the treasury is running out, or if the dice decide what is left in it.
    fn remark(&self) -> String {
        let (Some(least), Some(most)) = (self.least_closing, self.most_closing) else {
            return String::new();
        };
        let state = match self.turns_left {
            _ if most < Decimal::ZERO => Some("in debt".to_owned()),
            _ if least < Decimal::ZERO => Some("perhaps in debt".into()),
            Some(0) => Some("cannot pay for another turn".into()),
            Some(turns) if turns <= TURNS_AHEAD => {
                Some(format!("lasts {}", counted(turns, "more turn")))
            }
            _ => None,
        };
        let mut remarks = Vec::from_iter(state);
        if self.depends_on_dice {
            remarks.push(format!("{} to {}, by the dice", show(least), show(most)));
        }
        remarks.join("; ")
    }
}

/// A sum with just so many decimal places, so that a column of them lines up.
fn in_places(sum: Decimal, places: u32) -> String {
    let shown = show(sum);
    if places == 0 {
        return shown;
    }
    let places = places as usize;
    let (whole, fraction) = shown.split_once('.').unwrap_or((&shown, ""));
    format!("{whole}.{fraction:0<places$}")
}

/// A remark to put after something that depends on the dice, and nothing after anything else.
impl fmt::Display for DiceDependence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.chance < 1.0 {
            let percent = (self.chance * 100.0).round().clamp(1.0, 99.0);
            write!(f, " [depends on the dice: about {percent}% likely]")
        } else if self.depends_on_dice {
            f.write_str(" [the details depend on the dice]")
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}
