//! What would go wrong in the coming turn, found by trying it with dice that are not the game's.

mod bills;
mod format;
mod orders;
pub mod posts;
mod samples;
#[cfg(test)]
mod tests;
mod text;

use bills::NationBill;
pub use format::FormatChanges;
use orders::Finding;
use samples::{DiceDependence, Sample, recurring};
use serde::Serialize;

use super::odds::BattleTally;
use super::{TrialProgress, Trials};
use crate::game::{self, OrderId, RowId, Settings, setting};
use crate::orders::PostedLines;
use crate::report::Played;
use crate::report::view::{ReportReader, TurnFacts};
use crate::schema::{Problem, Problems, Text};
use crate::turn::Detail;

/// How often the turn may be tried. A larger game gets fewer trials, to stay within `WORK`.
const TRIALS: [u64; 4] = [200, 50, 10, 4];
const WORK: u64 = 300_000;

/// All that the GM should see before running a turn that has no mistake.
#[derive(Debug, Serialize)]
pub struct Check {
    pub game: Text,
    pub turn: i64,
    /// How often the turn was tried. Once is enough where it has no dice.
    pub trials: u64,
    /// How many orders the turn has.
    pub orders: usize,
    pub battles: usize,
    #[serde(flatten)]
    pub posted: PostedLines,
    pub rejected: Vec<Finding>,
    /// Allowed, but perhaps not what their players meant.
    pub doubtful: Vec<Finding>,
    /// The players who gave no order, standing ones aside.
    pub silent: Vec<Text>,
    pub bills: Vec<NationBill>,
    /// Only in a game that has just moved on from format 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format_changes: Option<FormatChanges>,
    #[serde(rename = "problems")]
    pub warnings: Vec<Warning>,
}

/// Something that the GM should know, and that does not stop the turn.
#[derive(Debug, Serialize)]
pub struct Warning {
    #[serde(flatten)]
    pub problem: Problem,
    #[serde(flatten)]
    pub luck: DiceDependence,
}

impl Check {
    /// Tries the turn as far as writing it back. `warnings` are those from reading the game and its orders.
    pub fn of(
        trials: &Trials,
        mut warnings: Problems,
        progress: TrialProgress,
    ) -> Result<Self, Problems> {
        let Trials {
            loaded,
            start,
            first,
        } = trials;
        let saved = loaded
            .book
            .save(&game::edits(&loaded.book.sheets, &loaded.game, &first.game)?.edits)?;
        warnings.extend(loaded.next_turn_warnings(&saved));

        let count = if trials.use_dice() {
            trials.affordable(WORK, TRIALS)
        } else {
            1
        };
        let (tally, samples) = try_turn(trials, count, progress)?;
        let battles = tally.battles(trials.use_dice());

        let order_rows = |order: OrderId| first.game.sheet_row(order.any());
        let played = Played::bare(&loaded.game, first, &order_rows);
        let facts = TurnFacts::of(&played);
        let view = facts.view(ReportReader::Gm);
        let (rejected, doubtful) = orders::findings(trials, &view, &samples, &battles);
        warnings.extend(crate::orders::doubts::fixed_dice(start));
        let warnings = warnings.into_iter().map(|problem| Warning {
            problem,
            luck: DiceDependence::NONE,
        });
        Ok(Self {
            game: start.get(Settings, setting::NAME),
            turn: start.turn(),
            trials: count,
            orders: first.record.orders.len(),
            battles: battles.len(),
            posted: PostedLines::default(),
            rejected,
            doubtful,
            format_changes: None,
            silent: first
                .record
                .silent
                .iter()
                .map(|&nation| first.game.name(nation).into())
                .collect(),
            bills: bills::of(&view, &samples),
            warnings: warnings.chain(turns_warnings(&samples)).collect(),
        })
    }
}

/// Plays so many trials. Gives how their battles went, and a sample of each in order.
fn try_turn(
    trials: &Trials,
    count: u64,
    progress: TrialProgress,
) -> Result<(BattleTally, Vec<Sample>), Problems> {
    let loaded = trials.loaded;
    let by_thread: Vec<(BattleTally, Vec<Sample>)> = trials.play(
        count,
        Detail::Reports,
        progress,
        |(tally, samples): &mut (BattleTally, Vec<Sample>), trial, outcome| {
            // Writing a turn back can meet mistakes and give warnings of its own.
            let notes = game::edits(&loaded.book.sheets, &loaded.game, &outcome.game)?.notes;
            tally.add(&outcome);
            samples.push(Sample::of(trial, outcome, notes));
            Ok(())
        },
    )?;
    let (tallies, samples): (Vec<BattleTally>, Vec<Vec<Sample>>) = by_thread.into_iter().unzip();
    let mut samples: Vec<Sample> = samples.into_iter().flatten().collect();
    samples.sort_by_key(|sample| sample.trial);
    Ok((tallies.into_iter().collect(), samples))
}

/// The warnings that the turn itself gives.
fn turns_warnings(samples: &[Sample]) -> impl Iterator<Item = Warning> {
    let found = recurring(samples, |sample| &sample.warnings, without_numbers);
    found.into_iter().map(|(problem, luck)| Warning {
        problem: problem.clone(),
        luck,
    })
}

/// A warning's cell and words, so that those which differ only in their numbers count as one.
fn without_numbers(problem: &Problem) -> (Option<String>, String) {
    let words = problem
        .message
        .replace(|c: char| c.is_ascii_digit() || ".,".contains(c), "");
    (problem.at.clone(), words)
}
