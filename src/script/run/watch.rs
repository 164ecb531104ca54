//! Stops a script that runs or grows without end.
//!
//! Rhai's own limits on sizes miss some growth, and walk a whole list each time that it is touched. So they are
//! off, and the variables are weighed instead, now and then. The clock only ever stops the whole turn, so it
//! cannot change a result.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rhai::{Array, Dynamic, Map, Scope};

use crate::schema::Problem;

/// Of one hook, with the hooks of any battle that it starts.
const MOST_STEPS: u64 = 20_000_000;
const LONGEST_CALL: Duration = Duration::from_secs(5);
/// Of all the hooks of a turn.
const LONGEST_TURN: Duration = Duration::from_secs(60);
/// What scripts may leave behind in a turn, in changed cells. A roll is worth one, and a row or a notice more.
const MOST_TRACES: usize = 1_000_000;
const MOST_BYTES: usize = 40 << 20;
const DEEPEST_LIST: usize = 32;
/// Hooks within battles that hooks have started.
const DEEPEST_HOOKS: usize = 6;
/// A hook that is this short needs no watching.
const FREE_STEPS: u64 = 32;
const LEAST_PAUSE: Duration = Duration::from_millis(1);

/// What the scripts have used up.
#[derive(Default)]
pub struct Watch {
    depth: Cell<usize>,
    steps: Cell<u64>,
    started: Cell<Option<Instant>>,
    spent: Cell<Duration>,
    traces: Cell<usize>,
    /// How far into the call the variables are next weighed, and whether that has come.
    next_weighing: Cell<Duration>,
    is_weighing_due: Cell<bool>,
    /// The bytes that each level of function calls held when it was last weighed.
    held: RefCell<Vec<usize>>,
}

impl Watch {
    pub fn begin_turn(&self) {
        self.spent.take();
        self.traces.take();
    }

    /// Notes that a hook starts. [`Watch::leave`] must follow, even after an `Err`.
    pub fn enter(&self) -> Result<(), Problem> {
        let depth = self.depth.replace(self.depth.get() + 1);
        if depth == 0 {
            self.steps.take();
            self.started.set(Some(Instant::now()));
            self.next_weighing.set(LEAST_PAUSE);
            self.is_weighing_due.take();
            self.held.borrow_mut().clear();
        }
        if depth >= DEEPEST_HOOKS {
            return Err(Problem::error("scripts keep starting battles within each other's battles")
                .help("a hook that attacks is called for that battle too: make it stop, as by asking has_effect first"));
        }
        if self.spent.get() > LONGEST_TURN {
            return Err(Problem::error(format!(
                "scripts have taken more than {} seconds of this turn",
                LONGEST_TURN.as_secs()
            ))
            .help("look for a hook that many hold, and that goes through all units() each time"));
        }
        Ok(())
    }

    pub fn leave(&self) {
        self.depth.set(self.depth.get() - 1);
        if self.depth.get() == 0 {
            self.spent.set(self.spent.get() + self.elapsed());
        }
    }

    fn elapsed(&self) -> Duration {
        self.started
            .get()
            .map(|started| started.elapsed())
            .unwrap_or_default()
    }

    /// Counts one step of a script, and says whether it may go on.
    pub fn step(&self) -> bool {
        let steps = self.steps.replace(self.steps.get() + 1);
        if steps < FREE_STEPS {
            return true;
        }
        let elapsed = self.elapsed();
        self.is_weighing_due
            .set(elapsed >= self.next_weighing.get());
        steps < MOST_STEPS && elapsed < LONGEST_CALL
    }

    /// Counts what a script leaves behind in the game or its reports.
    pub fn charge(&self, traces: usize) -> Result<(), Problem> {
        self.traces.set(self.traces.get().saturating_add(traces));
        if self.traces.get() <= MOST_TRACES {
            return Ok(());
        }
        Err(
            Problem::error("scripts have made more changes, rolls and news than one turn can hold")
                .help("look for a loop that never ends"),
        )
    }

    /// Weighs the variables of the running function, if that is due. It takes at most a third of the time.
    pub fn weigh(&self, scope: &Scope, level: usize) -> Result<(), Problem> {
        if !self.is_weighing_due.take() {
            return Ok(());
        }
        let before = self.elapsed();
        let mut held = self.held.borrow_mut();
        held.resize(level, 0);
        let mut bytes: usize = held.iter().sum();
        let outer = bytes;
        if !scope
            .iter_raw()
            .all(|(_, _, value)| fits(value, 0, &mut bytes))
        {
            return Err(
                Problem::error("this script's lists, maps or texts have grown too large")
                    .help("look for a loop that adds to one without end"),
            );
        }
        held.push(bytes - outer);
        let after = self.elapsed();
        self.next_weighing
            .set(after + LEAST_PAUSE.max(2 * after.saturating_sub(before)));
        Ok(())
    }
}

/// Adds roughly what a value takes up, and says whether all is still within bounds.
fn fits(value: &Dynamic, depth: usize, bytes: &mut usize) -> bool {
    let text = value
        .as_immutable_string_ref()
        .map_or(0, |text| 48 + text.len());
    *bytes += text + if value.is_variant() { 128 } else { 32 };
    if *bytes > MOST_BYTES || depth > DEEPEST_LIST {
        return false;
    }
    if let Some(list) = value.read_lock::<Array>() {
        *bytes += 64;
        return list.iter().all(|item| fits(item, depth + 1, bytes));
    }
    value.read_lock::<Map>().is_none_or(|map| {
        *bytes += 512;
        map.iter().all(|(key, item)| {
            *bytes += 48 + key.len();
            fits(item, depth + 1, bytes)
        })
    })
}
