//! The odds in words.

use std::fmt;

use super::spread::{LossSpread, rounded_mean};
use super::{BattleOdds, Odds};
use crate::document::Align::{Left, Right};
use crate::document::{Document, TextTable};
use crate::schema::number::{counted, show};
use crate::schema::{LossUnit, Text, name};

/// The length of the bar that is drawn for a chance of 100%.
const FULL_BAR: f64 = 20.0;

impl Odds {
    pub fn document(&self) -> Document {
        let mut document = Document::titled(self.title());
        if self.battles.is_empty() {
            document.gap();
            document.paragraph("The orders for this turn bring about no battle.");
            document.paragraph(
                "If you expected one, \"turnsheet check\" shows which orders would fail, and why.",
            );
            return document;
        }
        document.paragraph(self.method());
        for battle in &self.battles {
            let mut body = if self.uses_dice {
                battle.chances()
            } else {
                battle.certain_result()
            };
            body.list(self.losses(battle));
            document.section(battle.title(), body);
        }
        if self.uses_dice {
            document.gap();
            document.small_print(
                "± is the margin of error: 19 times in 20 the true chance is within it.",
            );
            document.small_print("For a margin half as wide, give --runs four times as many.");
        }
        document
    }

    pub(super) fn title(&self) -> String {
        let of = if self.game.is_empty() { "" } else { " of " };
        format!("The odds for turn {}{of}{}", self.turn, self.game)
    }

    /// How the odds were found, in a sentence.
    pub(super) fn method(&self) -> String {
        if self.uses_dice {
            let runs = counted(self.runs as i64, "run");
            return format!("From {runs} with trial dice. The turn's real dice are not used.");
        }
        match &self.fixed_dice {
            Some(end) => format!(
                "The Game sheet sets Dice to {end}, so nothing is left to chance. Clear that cell to see real odds."
            ),
            None => {
                "No dice are left to roll, so with these orders the results are certain.".into()
            }
        }
    }

    /// A sentence for each side, or none if nobody ever loses anything.
    fn losses(&self, battle: &BattleOdds) -> Vec<String> {
        if battle.attacker_spread.most == 0 && battle.defender_spread.most == 0 {
            return vec![];
        }
        vec![
            format!(
                "The attackers lose {}.",
                self.losses_of(&battle.attacker_spread)
            ),
            format!(
                "The defenders lose {}.",
                self.losses_of(&battle.defender_spread)
            ),
        ]
    }

    fn losses_of(&self, spread: &LossSpread) -> String {
        if spread.least == spread.most {
            return match spread.most {
                0 => "nothing".into(),
                losses => counted(losses, self.losses_in.word()),
            };
        }
        format!(
            "{} {} on average ({} in 9 runs of 10; at worst {})",
            show(rounded_mean(spread.mean())),
            self.men_or_units(),
            range(spread.low, spread.high),
            show(spread.most)
        )
    }

    /// What losses count, in the plural.
    pub(super) fn men_or_units(&self) -> &'static str {
        if self.losses_in == LossUnit::Man {
            "men"
        } else {
            "units"
        }
    }
}

impl BattleOdds {
    /// `Narva: Sweden attacks Russia (with Saxony)`.
    pub fn title(&self) -> String {
        let attackers = side_name(&self.attacker, &self.attacker_allies);
        let defenders = side_name(&self.defender, &self.defender_allies);
        let colon = if self.place.is_empty() { "" } else { ": " };
        format!("{}{colon}{attackers} attacks {defenders}", self.place)
    }

    /// The chance of each result, with its margin of error and a bar.
    fn chances(&self) -> Document {
        let Self {
            expected,
            margins,
            attacker,
            defender,
            ..
        } = self;
        let mut document = Document::default();
        if expected.happens < 1.0 {
            let how_often = percent(expected.happens);
            document.paragraph(format!(
                "This battle happens in {how_often} of the runs. When it does:"
            ));
        }
        let results = [
            (
                format!("Victory for {attacker}"),
                expected.attacker_wins,
                margins.attacker_wins,
            ),
            ("Draw".into(), expected.draw, margins.draw),
            (
                format!("Victory for {defender}"),
                expected.defender_wins,
                margins.defender_wins,
            ),
        ];
        let mut table = TextTable::new(&[Left, Right, Left, Left]);
        for (result, share, margin) in results {
            let margin = format!("±{:.1}", (margin * 1000.0).ceil() / 10.0);
            let bar = "█".repeat((share * FULL_BAR).round() as usize);
            table.row([result, percent(share), margin, bar]);
        }
        document.table(table);
        document
    }

    /// The result of a battle that has no dice.
    fn certain_result(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(if self.expected.draw > 0.0 {
            "A draw.".into()
        } else if self.expected.attacker_wins > 0.0 {
            format!("Victory for {}.", self.attacker)
        } else {
            format!("Victory for {}.", self.defender)
        });
        document
    }
}

fn side_name(leader: &Text, allies: &[Text]) -> String {
    match allies {
        [] => leader.to_string(),
        allies => format!("{leader} (with {})", name::join(allies, "and")),
    }
}

/// `200 to 400`, or one number if both are the same.
pub(super) fn range(from: i64, to: i64) -> String {
    if from == to {
        show(from)
    } else {
        format!("{} to {}", show(from), show(to))
    }
}

/// A share from 0 to 1 as a percentage, which is 0% or 100% only if it is exactly that.
fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent <= 0.0 || percent >= 100.0 => format!("{percent:.0}%"),
        percent if percent < 0.05 => "under 0.1%".into(),
        percent if percent >= 99.95 => "over 99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}
