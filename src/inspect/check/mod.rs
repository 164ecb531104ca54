//! What would go wrong in the coming turn, found by trying it with dice that are not the game's.

mod bills;
mod orders;
mod samples;
#[cfg(test)]
mod tests;
mod text;

use bills::Bill;
use orders::Finding;
use samples::{Luck, Sample, recurring};
use serde::Serialize;

use super::odds::Tally;
use super::{Progress, Trials};
use crate::game::{self, OrderId, RowId, Settings, setting};
use crate::report::Played;
use crate::report::view::{Facts, Reader};
use crate::schema::{Problem, Problems, Text};
use crate::turn::{Detail, Outcome};

/// How often the turn is tried: the most of these whose rows and rolls come to `WORK`.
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
    pub rejected: Vec<Finding>,
    /// Allowed, but perhaps not what their players meant.
    pub doubtful: Vec<Finding>,
    /// The players who gave no order, standing ones aside.
    pub silent: Vec<Text>,
    pub bills: Vec<Bill>,
    #[serde(rename = "problems")]
    pub warnings: Vec<Warning>,
}

/// Something to see that stops nothing.
#[derive(Debug, Serialize)]
pub struct Warning {
    #[serde(flatten)]
    pub problem: Problem,
    #[serde(flatten)]
    pub luck: Luck,
}

impl Check {
    /// Tries the turn as far as writing it back. `warnings` are those from reading the game and its orders.
    pub fn of(
        trials: &Trials,
        mut warnings: Problems,
        progress: Progress,
    ) -> Result<Self, Problems> {
        let Trials {
            loaded,
            start,
            first,
        } = trials;
        let edits =
            |outcome: &Outcome| game::edits(&loaded.book.sheets, &loaded.game, &outcome.game);
        let saved = loaded.book.save(&edits(first)?.edits)?;
        warnings.extend(loaded.next_turn_warnings(&saved));

        let count = if trials.use_dice() {
            trials.affordable(WORK, TRIALS)
        } else {
            1
        };
        let gather = |(tally, samples): &mut (Tally, Vec<Sample>), trial: u64, outcome: Outcome| {
            let notes = edits(&outcome)?.notes;
            tally.add(&outcome);
            samples.push(Sample::of(trial, outcome, notes));
            Ok(())
        };
        let (tallies, samples): (Vec<Tally>, Vec<Vec<Sample>>) = trials
            .play(count, Detail::Reports, progress, gather)?
            .into_iter()
            .unzip();
        let mut samples: Vec<Sample> = samples.into_iter().flatten().collect();
        samples.sort_by_key(|sample| sample.trial);
        let battles = tallies
            .into_iter()
            .collect::<Tally>()
            .battles(trials.use_dice());

        let order_rows = |order: OrderId| first.game.sheet_row(order.any());
        let played = Played::bare(&loaded.game, first, &order_rows);
        let facts = Facts::of(&played);
        let view = facts.view(Reader::Gm);
        let (rejected, doubtful) = orders::findings(trials, &view, &samples, &battles);
        warnings.extend(crate::orders::doubts::fixed_dice(start));
        let warnings = warnings.into_iter().map(|problem| Warning {
            problem,
            luck: Luck::NONE,
        });
        Ok(Self {
            game: start.get(Settings, setting::NAME),
            turn: start.turn(),
            trials: count,
            orders: first.record.orders.len(),
            battles: battles.len(),
            rejected,
            doubtful,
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

/// The warnings that the turn itself gives. Those that differ only in their numbers count as one.
fn turns_warnings(samples: &[Sample]) -> impl Iterator<Item = Warning> {
    let gist = |problem: &Problem| {
        (
            problem.at.clone(),
            problem
                .message
                .replace(|c: char| c.is_ascii_digit() || ".,".contains(c), ""),
        )
    };
    let found = recurring(samples, |sample| &sample.warnings, gist);
    found.into_iter().map(|(problem, luck)| Warning {
        problem: problem.clone(),
        luck,
    })
}
