//! A check in words.

use std::fmt;

use super::{Bill, Check, Finding, Luck, Warning};
use crate::inspect::page::{Align, Page};
use crate::new_book::money_places;
use crate::schema::number::{counted, show};
use crate::schema::{Decimal, Problem, fold_like, name};

/// A treasury that will last longer than this is no news.
const TURNS_AHEAD: i64 = 5;

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page(f);
        let of = if self.game.is_empty() { "" } else { " of " };
        page.line(
            0,
            format!(
                "Checking turn {}{of}{}. Nothing is changed.",
                self.turn, self.game
            ),
        )?;
        findings(&mut page, "Orders that would be rejected", &self.rejected)?;
        findings(
            &mut page,
            "Orders that are allowed, but worth a second look",
            &self.doubtful,
        )?;
        if !self.silent.is_empty() {
            page.heading(0, "Silent nations")?;
            page.line(
                1,
                format!(
                    "No orders for this turn have come from {}.",
                    name::join(&self.silent, "or")
                ),
            )?;
        }
        self.money(&mut page)?;
        if !self.warnings.is_empty() {
            page.heading(0, "Warnings")?;
        }
        let warnings: Vec<Problem> = self.warnings.iter().map(Warning::with_its_luck).collect();
        for warning in fold_like(&warnings) {
            let at = warning.at.map_or(String::new(), |at| format!("{at}: "));
            page.line(1, format!("{at}{}", warning.message))?;
            warning
                .help
                .iter()
                .try_for_each(|help| page.line(3, help))?;
        }
        page.heading(0, self.verdict())?;
        if self.trials > 1 {
            page.line(
                0,
                format!(
                    "It was tried {} times with trial dice, not the turn's real ones.",
                    self.trials
                ),
            )?;
        }
        Ok(())
    }
}

impl Check {
    fn verdict(&self) -> String {
        let size = format!(
            "{} and {}",
            counted(self.orders as i64, "order"),
            counted(self.battles as i64, "battle")
        );
        let rejected = if self.rejected.is_empty() {
            ""
        } else {
            " A rejected order does not stop it."
        };
        format!("Turn {} is ready to run, with {size}.{rejected}", self.turn)
    }

    fn money(&self, page: &mut Page) -> fmt::Result {
        if self.bills.is_empty() {
            return Ok(());
        }
        page.heading(0, "This turn's bill")?;
        let places = money_places(
            self.bills
                .iter()
                .flat_map(|bill| bill.treasury.sums())
                .flatten(),
        );
        let header = [
            "Nation",
            "Treasury",
            "Income",
            "Spent",
            "Maintenance",
            "Other",
            "Left",
            "",
        ];
        let rows: Vec<[String; 8]> = [header.map(String::from)]
            .into_iter()
            .chain(self.bills.iter().map(|bill| bill.row(places)))
            .collect();
        let mut aligns = [Align::Right; 8];
        (aligns[0], aligns[7]) = (Align::Left, Align::Left);
        page.table(1, aligns, &rows)
    }
}

fn findings(page: &mut Page, heading: &str, findings: &[Finding]) -> fmt::Result {
    if !findings.is_empty() {
        page.heading(0, heading)?;
    }
    for Finding {
        at,
        nation,
        order,
        kind,
        reason,
        luck,
        ..
    } in findings
    {
        let nation = if nation.is_empty() {
            "(no nation)"
        } else {
            nation
        };
        page.line(
            1,
            format!("{}: {nation}, {order}", at.as_deref().unwrap_or("Sent in")),
        )?;
        let what = match *kind {
            "lapsed" => "it would lapse: ",
            "partial" => "it would be done only in part: ",
            _ => "",
        };
        page.line(3, format!("{what}{reason}{luck}"))?;
    }
    Ok(())
}

impl Warning {
    /// The warning, saying how far it depends on the dice.
    fn with_its_luck(&self) -> Problem {
        Problem {
            message: format!("{}{}", self.problem.message, self.luck),
            ..self.problem.clone()
        }
    }
}

impl Bill {
    fn row(&self, places: u32) -> [String; 8] {
        let [opening, income, spent, maintenance, other, closing] = self
            .treasury
            .sums()
            .map(|sum| sum.map_or("-".into(), |sum| in_places(sum, places)));
        [
            self.treasury.nation.to_string(),
            opening,
            income,
            spent,
            maintenance,
            other,
            closing,
            self.remark(),
        ]
    }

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
        let range = self
            .depends_on_dice
            .then(|| format!("{} to {}, by the dice", show(least), show(most)));
        state
            .into_iter()
            .chain(range)
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// A sum with just so many decimal places, so that a column of them lines up.
fn in_places(sum: Decimal, places: u32) -> String {
    let shown = show(sum);
    let places = places as usize;
    let (whole, fraction) = shown.split_once('.').unwrap_or((&shown, ""));
    if places == 0 {
        shown
    } else {
        format!("{whole}.{fraction:0<places$}")
    }
}

/// Nothing, or a remark to follow what it is about.
impl fmt::Display for Luck {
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
