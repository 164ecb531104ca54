//! The odds in words.

use std::fmt;

use super::{BattleOdds, Odds, Spread};
use crate::inspect::page::{Align, Page, percent};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, Text, name};

/// The marks in the bar of a certainty.
const BAR: f64 = 20.0;

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page(f);
        page.line(0, self.title())?;
        if self.battles.is_empty() {
            page.heading(0, "The orders for this turn bring about no battle.")?;
            return page.line(
                0,
                "If you expected one, \"turnsheet check\" shows which orders would fail, and why.",
            );
        }
        page.line(0, self.method())?;
        for battle in &self.battles {
            page.heading(0, battle.title())?;
            if self.uses_dice {
                self.chances(&mut page, battle)
            } else {
                self.certainty(&mut page, battle)
            }?;
        }
        if self.uses_dice {
            page.heading(
                0,
                "± is the margin of error: 19 times in 20 the true chance is within it.",
            )?;
            page.line(
                0,
                "For a margin half as wide, give --runs four times as many.",
            )?;
        }
        Ok(())
    }
}

impl Odds {
    pub(super) fn title(&self) -> String {
        let of = if self.game.is_empty() { "" } else { " of " };
        format!("The odds for turn {}{of}{}", self.turn, self.game)
    }

    /// How the odds were found, in a sentence.
    pub(super) fn method(&self) -> String {
        match &self.fixed_dice {
            _ if self.uses_dice => {
                format!(
                    "From {} with trial dice. The turn's real dice are not used.",
                    counted(self.runs as i64, "run")
                )
            }
            Some(end) => format!(
                "The Game sheet sets Dice to {end}, so nothing is left to chance. Clear that cell to see real odds."
            ),
            None => {
                "No dice are left to roll, so with these orders the results are certain.".into()
            }
        }
    }

    fn chances(&self, page: &mut Page, battle: &BattleOdds) -> fmt::Result {
        let BattleOdds {
            expected,
            margins,
            attacker,
            defender,
            ..
        } = battle;
        if expected.happens < 1.0 {
            page.line(
                1,
                format!(
                    "This battle happens in {} of the runs. When it does:",
                    percent(expected.happens)
                ),
            )?;
        }
        let chances = [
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
        let rows = chances.map(|(result, share, margin)| {
            let margin = format!("±{:.1}", (margin * 1000.0).ceil() / 10.0);
            [
                result,
                percent(share),
                margin,
                "█".repeat((share * BAR).round() as usize),
            ]
        });
        page.table(
            1,
            [Align::Left, Align::Right, Align::Left, Align::Left],
            &rows,
        )?;
        self.losses(page, battle)
    }

    fn certainty(&self, page: &mut Page, battle: &BattleOdds) -> fmt::Result {
        match &battle.expected {
            expected if expected.draw > 0.0 => page.line(1, "A draw."),
            expected if expected.attacker_wins > 0.0 => {
                page.line(1, format!("Victory for {}.", battle.attacker))
            }
            _ => page.line(1, format!("Victory for {}.", battle.defender)),
        }?;
        self.losses(page, battle)
    }

    fn losses(&self, page: &mut Page, battle: &BattleOdds) -> fmt::Result {
        let sides = [
            ("attackers", &battle.attacker_spread),
            ("defenders", &battle.defender_spread),
        ];
        if sides.iter().all(|(_, spread)| spread.most == 0) {
            return Ok(());
        }
        sides.into_iter().try_for_each(|(side, spread)| {
            page.line(1, format!("The {side} lose {}.", self.toll(spread)))
        })
    }

    fn toll(&self, spread: &Spread) -> String {
        let &Spread {
            least,
            low,
            high,
            most,
            ..
        } = spread;
        if least == most {
            return if most == 0 {
                "nothing".into()
            } else {
                counted(most, self.losses_in)
            };
        }
        let mean = Decimal::from_f64_retain(spread.mean()).unwrap_or_default();
        let mean = show(number::round(mean, u32::from(mean < Decimal::ONE_HUNDRED)));
        let usually = if low == high {
            show(low)
        } else {
            format!("{} to {}", show(low), show(high))
        };
        format!(
            "{mean} {} on average ({usually} in 9 runs of 10; at worst {})",
            self.things(),
            show(most)
        )
    }

    /// `men` or `units`.
    pub(super) fn things(&self) -> &'static str {
        if self.losses_in == "man" {
            "men"
        } else {
            "units"
        }
    }
}

impl BattleOdds {
    /// `Narva: Sweden attacks Russia (with Saxony)`.
    pub fn title(&self) -> String {
        let side = |leader: &Text, allies: &[Text]| match allies {
            [] => leader.to_string(),
            allies => format!("{leader} (with {})", name::join(allies, "and")),
        };
        let attackers = side(&self.attacker, &self.attacker_allies);
        let colon = if self.place.is_empty() { "" } else { ": " };
        format!(
            "{}{colon}{attackers} attacks {}",
            self.place,
            side(&self.defender, &self.defender_allies)
        )
    }
}
