//! Notes every call of a hook and what it did, for `turnsheet try`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::schema::{Text, number};
use crate::script::hook::Hook;
use crate::turn::dice::Owner;
use crate::turn::{Audience, Change, Record, Turn};

/// More than anybody reads. It keeps a runaway script from filling the memory twice over.
const MOST_DEEDS: usize = 1000;

/// The calls of a turn's hooks. Unless it is turned on, it notes nothing.
#[derive(Default)]
pub struct Trace {
    is_on: Cell<bool>,
    calls: RefCell<Vec<TracedCall>>,
    /// The calls that are running, one within another.
    open: RefCell<Vec<usize>>,
    /// How many of the record's changes, rolls and pieces of news have been looked at.
    seen: Cell<[usize; 3]>,
}

/// One call of one hook.
pub struct TracedCall {
    pub script: usize,
    pub hook: Hook,
    pub holder: Text,
    /// As in `after France attacks Riga`.
    pub when: String,
    /// What it rolled, changed and told, in words.
    pub deeds: Vec<String>,
    pub printed: Vec<String>,
    /// An order was rejected, and all this was undone with it.
    pub is_taken_back: Rc<Cell<bool>>,
}

impl Trace {
    pub fn turn_on(&self) {
        self.is_on.set(true);
    }

    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Does some work whose calls are of no interest.
    pub fn hide<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_on = self.is_on.replace(false);
        let result = work();
        self.is_on.set(was_on);
        result
    }

    /// Notes that a call starts. [`Trace::leave`] must follow.
    pub fn enter(&self, turn: &mut Turn, call: TracedCall) {
        self.catch_up(turn);
        let is_taken_back = Rc::clone(&call.is_taken_back);
        turn.if_taken_back(move || is_taken_back.set(true));
        let mut calls = self.calls.borrow_mut();
        self.open.borrow_mut().push(calls.len());
        calls.push(call);
    }

    /// Notes that a call has ended, with those of its deeds that the turn's record does not show.
    pub fn leave(&self, turn: &Turn, deeds: Vec<String>) {
        self.catch_up(turn);
        if let Some(call) = self.open.borrow_mut().pop() {
            self.calls.borrow_mut()[call].deeds.extend(deeds);
        }
    }

    /// Every call so far, in order.
    pub fn take_calls(&self) -> Vec<TracedCall> {
        self.calls.take()
    }

    /// Puts all that is new in the record down to the innermost call that is running.
    fn catch_up(&self, turn: &Turn) {
        let Record {
            changes,
            rolls,
            news,
            streams,
            ..
        } = &turn.record;
        let [old_changes, old_rolls, old_news] =
            self.seen.replace([changes.len(), rolls.len(), news.len()]);
        let Some(&running) = self.open.borrow().last() else {
            return;
        };
        let call = &mut self.calls.borrow_mut()[running];
        for roll in rolls.iter().skip(old_rolls).take(MOST_DEEDS) {
            // The other rolls are those of the rules, in a battle that the hook has started.
            if streams[roll.stream.0].owner == Owner::Gm || call.hook == Hook::ResolveBattle {
                let result = number::show(roll.result);
                call.deeds.push(format!(
                    "rolled {result} on a {} for {}",
                    roll.die, roll.what
                ));
            }
        }
        let new_changes = changes.iter().skip(old_changes).take(MOST_DEEDS);
        call.deeds
            .extend(new_changes.map(|change| in_words(turn, change)));
        for news in news.iter().skip(old_news).take(MOST_DEEDS) {
            match news.to {
                Audience::Gm => call.printed.push(news.text.clone()),
                Audience::All => call.deeds.push(format!("told everybody: {}", news.text)),
                Audience::Nation(nation) => {
                    call.deeds
                        .push(format!("told {}: {}", turn.game.name(nation), news.text))
                }
            }
        }
    }
}

fn in_words(
    turn: &Turn,
    Change {
        row,
        column,
        was,
        now,
        ..
    }: &Change,
) -> String {
    let name = turn.game.name_of(*row);
    if column.is_empty() {
        return format!("added {name} to {}", row.table.name());
    }
    let [was, now] = [was, now].map(|cell| {
        if cell.is_empty() {
            "blank"
        } else {
            cell.as_str()
        }
    });
    format!("changed {column} of {name} from {was} to {now}")
}
