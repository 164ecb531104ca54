//! Plays the coming turn many times, on every core, with dice that are not the game's.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::game::{Game, Settings, TableId, setting};
use crate::loaded_game::LoadedGame;
use crate::schema::{Problem, Problems, Text};
use crate::turn::{self, Detail, Dice, Outcome};

/// A thread takes at most so many trials at a time, so that the threads seldom meet.
const MOST_IN_A_BATCH: u64 = 256;

/// Is told how many more trials are done, and how many there are in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A coming turn that has been tried once.
pub struct Trials<'a> {
    pub(super) loaded: &'a LoadedGame,
    pub(super) start: Game,
    /// Trial 0, with all that reports need.
    pub(super) first: Outcome,
}

impl<'a> Trials<'a> {
    /// Tries the turn from `start`: the loaded game, with any orders that have come in since.
    pub fn of(loaded: &'a LoadedGame, mut start: Game) -> Result<Self, Problems> {
        // Every trial would begin by giving the units their IDs.
        start.muster();
        let first = loaded.play(start.clone(), Dice::trial(0), Detail::Reports)?;
        Ok(Self {
            loaded,
            start,
            first,
        })
    }

    /// Whether another trial could come out differently.
    pub(super) fn use_dice(&self) -> bool {
        self.first.record.used_dice
    }

    /// `highest` or `lowest`, if the game sets every die to that.
    pub(super) fn fixed_dice(&self) -> Option<Text> {
        Some(self.start.get(Settings, setting::DICE)).filter(|dice| dice != "random")
    }

    /// The most trials of `choices` that a GM would care to wait for, or else the last. It goes by the
    /// game's size and not by a clock, so that the same game always gives the same answer.
    pub(super) fn affordable<const N: usize>(&self, work: u64, choices: [u64; N]) -> u64 {
        let rows: usize = TableId::ALL
            .iter()
            .map(|&table| self.start.table(table).len())
            .sum();
        let size = (rows + self.first.record.rolls.len() / 4) as u64;
        let least = choices.last().copied().unwrap_or(1);
        choices
            .into_iter()
            .find(|trials| trials.saturating_mul(size) <= work)
            .unwrap_or(least)
    }

    /// Plays so many trials, and gives what each thread gathered of them with `gather`. Which thread gets
    /// which trial is left to chance. If any trial meets a mistake, those of the first to do so are given.
    pub(super) fn play<T: Default + Send>(
        &self,
        trials: u64,
        detail: Detail,
        progress: Progress,
        gather: impl Fn(&mut T, u64, Outcome) -> Result<(), Problems> + Sync,
    ) -> Result<Vec<T>, Problems> {
        let batch = (trials / 100).clamp(1, MOST_IN_A_BATCH);
        let next = AtomicU64::new(0);
        let end = AtomicU64::new(trials);
        let threads = rayon::broadcast(|_| {
            let hooks = self.loaded.abilities.hooks();
            let mut gathered = T::default();
            let start = self.start.for_own_thread();
            let rules = self.loaded.own_rules();
            loop {
                let from = next.fetch_add(batch, Ordering::Relaxed);
                let to = end.load(Ordering::Relaxed).min(from + batch);
                if from >= to {
                    return Ok(gathered);
                }
                for trial in from..to {
                    let rules = &rules;
                    let dice = Dice::trial(trial);
                    let outcome = turn::play(start.clone(), rules, Rc::clone(&hooks), dice, detail);
                    if let Err(mistakes) =
                        outcome.and_then(|outcome| gather(&mut gathered, trial, outcome))
                    {
                        end.fetch_min(trial, Ordering::Relaxed);
                        return Err((trial, mistakes));
                    }
                }
                progress(to - from, trials);
            }
        });
        let failed = threads
            .iter()
            .filter_map(|thread| thread.as_ref().err())
            .min_by_key(|(trial, _)| trial);
        match failed {
            Some((0, mistakes)) => Err(mistakes.clone()),
            Some((_, mistakes)) => Err(mistakes.iter().cloned().map(only_with_some_dice).collect()),
            None => Ok(threads.into_iter().flatten().collect()),
        }
    }
}

fn only_with_some_dice(mistake: Problem) -> Problem {
    Problem {
        message: format!("{} (this comes up only with some dice)", mistake.message),
        ..mistake
    }
}
