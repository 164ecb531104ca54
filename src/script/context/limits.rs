//! Stops a script that runs or grows without end.
//!
//! Work is counted, so that a busy computer stops no script that an idle one would let through. The clock is only a
//! last resort, for work that cannot be counted, such as Rhai's copying of a long list.
//!
//! Rhai's own limits on sizes miss some growth, and walk a whole list each time that it is touched. So they are
//! off, and the variables are measured instead, now and then.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rhai::{Array, Dynamic, Map, Scope};

use crate::schema::Problem;

/// The steps of one hook, with those of the hooks of any battle that it starts.
const MOST_STEPS: u64 = 20_000_000;
/// The [`work`] of one hook, likewise.
const MOST_WORK_IN_HOOK: u64 = 5_000_000_000;
const MOST_WORK_IN_TURN: u64 = 60_000_000_000;
const LONGEST_CALL: Duration = Duration::from_secs(5 * 60);
/// The time of all the hooks of a turn.
const LONGEST_TURN: Duration = Duration::from_secs(60 * 60);
/// How much scripts may change in a turn. A cell or a roll counts as one, and a row or a notice as more.
const MOST_CHANGES: usize = 1_000_000;
const MOST_BYTES: usize = 40 << 20;
const DEEPEST_LIST: usize = 100;
/// A list can double at each step, for hardly any work that is counted. So memory is also measured by the clock, as
/// a last resort, and is then allowed this many times its limits.
const LAST_RESORT: usize = 4;
/// How deep hooks may nest, where a hook starts a battle that calls more hooks.
const DEEPEST_HOOKS: usize = 6;
/// For this many steps of a hook, the clock is not even read.
const FREE_STEPS: u64 = 32;
/// The least time between two checks of memory by the clock.
const LEAST_PAUSE: Duration = Duration::from_millis(1);
/// The work between two checks of memory, once a hook has done so much.
const WORK_BETWEEN_CHECKS: u64 = 1_000_000;

/// What each thing counts as. None may be more than the nanoseconds that it takes on a fast computer, since a
/// script that ran in five seconds must go on running.
pub mod work {
    /// One step of Rhai's.
    pub const STEP: u64 = 25;
    /// Copying a number or a text from one list to another.
    pub const ITEM: u64 = 3;
    /// Making or copying the handle of a row.
    pub const HANDLE: u64 = 25;
    /// Looking at a row, or comparing two values.
    pub const LOOK: u64 = 10;
    /// Reading a cell by the name of its column.
    pub const CELL: u64 = 40;
}

/// What the scripts have used up of their work, time, steps, changes and memory.
#[derive(Default)]
pub struct ScriptLimits {
    /// How many hooks are running, one within another.
    depth: Cell<usize>,
    steps: Cell<u64>,
    /// The work of this turn's hooks, and how much of it came before the one that is running.
    work: Cell<u64>,
    earlier_work: Cell<u64>,
    started: Cell<Option<Instant>>,
    /// The time of this turn's hooks that have ended.
    spent: Cell<Duration>,
    changes: Cell<usize>,
    /// How far into the hook's work the variables are next measured.
    next_check_by_work: Cell<u64>,
    gauge_by_work: MemoryGauge,
    /// The same for the last resort, which is kept apart so that it has no bearing on the other.
    next_check_by_clock: Cell<Duration>,
    is_check_by_clock_due: Cell<bool>,
    gauge_by_clock: MemoryGauge,
}

/// The bytes that each level of function calls held when it was last measured.
#[derive(Default)]
struct MemoryGauge(RefCell<Vec<usize>>);

impl ScriptLimits {
    pub fn begin_turn(&self) {
        self.work.take();
        self.spent.take();
        self.changes.take();
    }

    /// Notes that a hook starts. [`ScriptLimits::leave`] must follow, even after an `Err`.
    pub fn enter(&self) -> Result<(), Problem> {
        let depth = self.depth.replace(self.depth.get() + 1);
        if depth == 0 {
            self.steps.take();
            self.earlier_work.set(self.work.get());
            self.started.set(Some(Instant::now()));
            self.next_check_by_work.set(FREE_STEPS * work::STEP);
            self.gauge_by_work.clear();
            self.next_check_by_clock.set(LEAST_PAUSE);
            self.is_check_by_clock_due.take();
            self.gauge_by_clock.clear();
        }
        if depth >= DEEPEST_HOOKS {
            return Err(Problem::error("scripts keep starting battles within each other's battles")
                .help("a hook that attacks is called for that battle too: make it stop, as by asking has_effect first"));
        }
        if self.work.get() > MOST_WORK_IN_TURN || self.spent.get() > LONGEST_TURN {
            return Err(
                Problem::error("scripts have done more work than one turn allows").help(
                    "look for a hook that many hold, and that goes through all units() each time",
                ),
            );
        }
        Ok(())
    }

    pub fn leave(&self) {
        self.depth.set(self.depth.get() - 1);
        if self.depth.get() == 0 {
            self.spent.set(self.spent.get() + self.elapsed());
        }
    }

    /// How long the outermost hook has been running.
    fn elapsed(&self) -> Duration {
        self.started
            .get()
            .map_or(Duration::ZERO, |started| started.elapsed())
    }

    fn work_in_hook(&self) -> u64 {
        self.work.get() - self.earlier_work.get()
    }

    /// Counts one step of a script, and says whether it may go on.
    pub fn step(&self) -> bool {
        let steps = self.steps.replace(self.steps.get() + 1);
        self.add_work(work::STEP);
        if steps < FREE_STEPS {
            return true;
        }
        let elapsed = self.elapsed();
        self.is_check_by_clock_due
            .set(elapsed >= self.next_check_by_clock.get());
        steps < MOST_STEPS && self.work_in_hook() < MOST_WORK_IN_HOOK && elapsed < LONGEST_CALL
    }

    /// Counts some [`work`]. If it is too much, the script is stopped at its next step.
    pub fn add_work(&self, work: u64) {
        self.work.set(self.work.get().saturating_add(work));
    }

    /// Counts the same work for each of so many things.
    pub fn add_work_for(&self, things: usize, each: u64) {
        self.add_work(each.saturating_mul(things as u64));
    }

    /// Counts the making or copying of a value, if it is a list.
    pub fn add_work_of_list(&self, value: &Dynamic) {
        if let Some(list) = value.read_lock::<Array>() {
            let holds_handles = list.first().is_some_and(Dynamic::is_variant);
            let each = if holds_handles {
                work::HANDLE
            } else {
                work::ITEM
            };
            self.add_work_for(list.len(), each);
        }
    }

    /// The work of this turn's hooks so far.
    #[cfg(test)]
    pub fn work_done(&self) -> u64 {
        self.work.get()
    }

    /// Counts changes that a script makes to the game or its reports against the turn's limit.
    pub fn charge(&self, changes: usize) -> Result<(), Problem> {
        self.changes.set(self.changes.get().saturating_add(changes));
        if self.changes.get() <= MOST_CHANGES {
            return Ok(());
        }
        Err(
            Problem::error("scripts have made more changes, rolls and news than one turn can hold")
                .help("look for a loop that never ends"),
        )
    }

    /// Measures the variables of the running function, if that is due. The larger they are, the less often it is.
    pub fn check_memory(&self, scope: &Scope, level: usize) -> Result<(), Problem> {
        let work = self.work_in_hook();
        if work >= self.next_check_by_work.get() {
            let bytes = self.gauge_by_work.measure(scope, level, 1)?;
            let pause = work.min(WORK_BETWEEN_CHECKS.max(bytes as u64));
            self.next_check_by_work.set(work + pause);
        }
        if self.is_check_by_clock_due.take() {
            let before = self.elapsed();
            self.gauge_by_clock.measure(scope, level, LAST_RESORT)?;
            let after = self.elapsed();
            let pause = LEAST_PAUSE.max(2 * after.saturating_sub(before));
            self.next_check_by_clock.set(after + pause);
        }
        Ok(())
    }
}

impl MemoryGauge {
    fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// The bytes of a function's variables. With those of its callers, they may be `times` the limits.
    fn measure(&self, scope: &Scope, level: usize, times: usize) -> Result<usize, Problem> {
        let mut held = self.0.borrow_mut();
        held.resize(level, 0);
        let outer: usize = held.iter().sum();
        let mut bytes = outer;
        let mut variables = scope.iter_raw();
        if !variables.all(|(_, _, value)| fits(value, 0, times, &mut bytes)) {
            return Err(
                Problem::error("this script's lists, maps or texts have grown too large")
                    .help("look for a loop that adds to one without end"),
            );
        }
        held.push(bytes - outer);
        Ok(bytes - outer)
    }
}

/// Adds roughly what a value takes up, and says whether all is still within `times` the limits.
fn fits(value: &Dynamic, depth: usize, times: usize, bytes: &mut usize) -> bool {
    let text = value
        .as_immutable_string_ref()
        .map_or(0, |text| 48 + text.len());
    *bytes += text + if value.is_variant() { 128 } else { 32 };
    if *bytes > times * MOST_BYTES || depth > times * DEEPEST_LIST {
        return false;
    }
    if let Some(list) = value.read_lock::<Array>() {
        *bytes += 64;
        return list.iter().all(|item| fits(item, depth + 1, times, bytes));
    }
    value.read_lock::<Map>().is_none_or(|map| {
        *bytes += 512;
        map.iter().all(|(key, item)| {
            *bytes += 48 + key.len();
            fits(item, depth + 1, times, bytes)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a hook that does so much work, and says whether it was let through.
    fn is_let_through(limits: &ScriptLimits, work: u64) -> bool {
        let may_start = limits.enter().is_ok();
        limits.add_work(work);
        let may_end = (0..=FREE_STEPS).all(|_| limits.step());
        limits.leave();
        may_start && may_end
    }

    #[test]
    fn work_is_limited_in_each_hook_and_in_each_turn() {
        let limits = ScriptLimits::default();
        assert!(!is_let_through(&limits, MOST_WORK_IN_HOOK));
        limits.begin_turn();
        let hooks = (0..).take_while(|_| is_let_through(&limits, MOST_WORK_IN_HOOK / 2));
        assert_eq!(hooks.count(), 24);
        limits.begin_turn();
        assert!(is_let_through(&limits, 0));
    }
}
