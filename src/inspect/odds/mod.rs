//! The chances in each battle of the coming turn, and the losses to expect.

mod spread;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod workbook;

use serde::Serialize;
use spread::LossSpread;

use crate::schema::LossUnit;
pub(super) use tally::BattleTally;

use super::{TrialProgress, Trials};
use crate::game::{Settings, setting};
use crate::schema::{Problems, Text};
use crate::turn::Detail;

/// How often the turn may be run, if the GM does not say. A larger game gets fewer runs, to stay within `WORK`.
const USUAL_RUNS: [u64; 4] = [10_000, 2_000, 500, 100];
const WORK: u64 = 20_000_000;

/// The odds of a turn.
#[derive(Debug, PartialEq, Serialize)]
pub struct Odds {
    pub game: Text,
    pub turn: i64,
    pub runs: u64,
    /// Whether any die is rolled. If none is, the turn is played only once.
    pub uses_dice: bool,
    /// `highest` or `lowest`, if the game sets every die to that.
    pub fixed_dice: Option<Text>,
    pub losses_in: LossUnit,
    /// In the order in which they are fought.
    pub battles: Vec<BattleOdds>,
}

/// The odds of one battle. Except for `happens`, they count only the runs in which it was fought.
#[derive(Debug, PartialEq, Serialize)]
pub struct BattleOdds {
    pub place: Text,
    /// The first attacker, and its target.
    pub attacker: Text,
    pub defender: Text,
    /// The other nations that fought on each side in any run.
    pub attacker_allies: Vec<Text>,
    pub defender_allies: Vec<Text>,
    #[serde(flatten)]
    pub expected: Estimates,
    /// How far each estimate may be from the truth, 19 times in 20.
    pub margins: Estimates,
    pub attacker_spread: LossSpread,
    pub defender_spread: LossSpread,
}

/// Shares from 0 to 1, and mean losses.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Estimates {
    pub happens: f64,
    pub attacker_wins: f64,
    pub draw: f64,
    pub defender_wins: f64,
    pub attacker_losses: f64,
    pub defender_losses: f64,
}

impl Odds {
    /// Plays the turn so many times, or as often as suits the game's size.
    pub fn of(
        trials: &Trials,
        runs: Option<u64>,
        progress: TrialProgress,
    ) -> Result<Self, Problems> {
        let runs = runs.unwrap_or_else(|| trials.affordable(WORK, USUAL_RUNS));
        let uses_dice = trials.use_dice();
        let played = if uses_dice { runs } else { 1 };
        let tallies = trials.play(
            played,
            Detail::Battles,
            progress,
            |tally: &mut BattleTally, _, outcome| {
                tally.add(&outcome);
                Ok(())
            },
        )?;
        let battles = tallies
            .into_iter()
            .collect::<BattleTally>()
            .battles(uses_dice);
        let game = &trials.start;
        Ok(Self {
            game: game.get(Settings, setting::NAME),
            turn: game.turn(),
            runs,
            uses_dice,
            fixed_dice: trials.fixed_dice(),
            losses_in: game.losses_in(),
            battles: battles.into_iter().map(|(_, battle)| battle).collect(),
        })
    }
}
