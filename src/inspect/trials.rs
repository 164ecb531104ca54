//! Plays the coming turn many times, on every core, with dice that are not the game's.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::game::{Game, Settings, TableId, setting};
use crate::loaded_game::LoadedGame;
use crate::schema::{Problem, Problems, Text};
use crate::turn::{self, Detail, Dice, Outcome};

/// A thread takes at most so many trials at a time, so that the threads seldom meet.
const MOST_IN_A_BATCH: u64 = 256;

/// A function to call with how many more trials are done, and how many there are in all.
pub type TrialProgress<'a> = &'a (dyn Fn(u64, u64) + Sync);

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

    /// How many trials to play: the first of `choices` that stays within `work`, or else the last. Work is
    /// counted in the game's rows and rolls, not by a clock, so the same game always gives the same answer.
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
        progress: TrialProgress,
        gather: impl Fn(&mut T, u64, Outcome) -> Result<(), Problems> + Sync,
    ) -> Result<Vec<T>, Problems> {
        let queue = TrialQueue::of(trials);
        let threads =
            rayon::broadcast(|_| self.play_on_this_thread(&queue, detail, progress, &gather));
        let failures = threads.iter().filter_map(|thread| thread.as_ref().err());
        match failures.min_by_key(|(trial, _)| trial) {
            Some((0, mistakes)) => Err(mistakes.clone()),
            Some((_, mistakes)) => Err(mistakes.iter().cloned().map(only_with_some_dice).collect()),
            None => Ok(threads.into_iter().flatten().collect()),
        }
    }

    /// Plays trials until the queue is empty, or until one meets mistakes, which come with its number.
    fn play_on_this_thread<T: Default>(
        &self,
        queue: &TrialQueue,
        detail: Detail,
        progress: TrialProgress,
        gather: &impl Fn(&mut T, u64, Outcome) -> Result<(), Problems>,
    ) -> Result<T, (u64, Problems)> {
        // Each thread has copies of its own, so that none waits on another's reference counts.
        let hooks = self.loaded.abilities.hooks();
        let start = self.start.for_own_thread();
        let rules = self.loaded.own_rules();
        let mut gathered = T::default();
        while let Some(batch) = queue.take_batch() {
            for trial in batch.clone() {
                let dice = Dice::trial(trial);
                let outcome = turn::play(start.clone(), &rules, Rc::clone(&hooks), dice, detail);
                if let Err(mistakes) =
                    outcome.and_then(|outcome| gather(&mut gathered, trial, outcome))
                {
                    queue.end_at(trial);
                    return Err((trial, mistakes));
                }
            }
            progress(batch.end - batch.start, queue.all);
        }
        Ok(gathered)
    }
}

/// The trials that are still to be played, from which all threads take.
struct TrialQueue {
    all: u64,
    next: AtomicU64,
    end: AtomicU64,
}

impl TrialQueue {
    fn of(trials: u64) -> Self {
        Self {
            all: trials,
            next: AtomicU64::new(0),
            end: AtomicU64::new(trials),
        }
    }

    fn take_batch(&self) -> Option<Range<u64>> {
        let size = (self.all / 100).clamp(1, MOST_IN_A_BATCH);
        let from = self.next.fetch_add(size, Ordering::Relaxed);
        let to = self.end.load(Ordering::Relaxed).min(from + size);
        (from < to).then_some(from..to)
    }

    /// Hands out no later trial. The earlier ones are still played, since one of them may fail too.
    fn end_at(&self, trial: u64) {
        self.end.fetch_min(trial, Ordering::Relaxed);
    }
}

fn only_with_some_dice(mistake: Problem) -> Problem {
    Problem {
        message: format!("{} (this comes up only with some dice)", mistake.message),
        ..mistake
    }
}
