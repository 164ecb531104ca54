//! What a hook is called about, and the state of one call of it.

use rhai::Dynamic;

use crate::game::{Holder, Moment, UnitId};
use crate::schema::{Problem, Text};
use crate::script::hook::Hook;
use crate::turn::{About, Amount, BattleId, Ending, Figure, Op, Order, StreamId};

/// The most lines that scripts may give a figure.
const MOST_LINES: usize = 5000;

/// The figure, order or battle that hooks are called about, and what they have made of it.
#[derive(Default)]
pub struct HookEvent {
    pub figure: Figure,
    /// Whose figure it is, and where. `None` in a hook that is not about a figure.
    pub about: Option<About>,
    /// The scripts that have asked `figure.once()` of it.
    pub counted_once: Vec<usize>,
    pub order: Option<Order>,
    pub battle: Option<BattleId>,
    /// The losses that each side of the battle takes when the hook ends.
    pub losses_due: [i64; 2],
    /// The line of the script that set those losses.
    pub losses_line: u32,
    /// A script has set losses or a winner.
    pub is_resolved: bool,
    /// How a script says that its special order ended.
    pub ending: Option<Ending>,
    /// The value of the latest hook's function, by which a cell of a sheet gives its answer.
    pub answer: Dynamic,
}

/// The state of one call of one hook.
#[derive(Default)]
pub struct CallState {
    /// What the script knows as `me`.
    pub holder: Holder,
    /// The index of the script in the catalogue.
    pub script: usize,
    pub hook: Hook,
    /// Which of its row's units the holder is. `None` if it is no unit, or is the whole row.
    pub unit_in_row: Option<UnitInRow>,
    /// The line that is running.
    pub line: u32,
    /// The game's changes up to this moment are on the GM's list of changes already.
    pub noted: Option<Moment>,
    /// The dice of this call, once it has rolled any.
    pub stream: Option<StreamId>,
    /// It has read something of the game, so another call might go otherwise.
    pub has_read_game: bool,
    /// It has read `order.units` of its special order.
    pub has_asked_for_units: bool,
    /// The options that it has asked its special order for.
    pub options: Vec<Text>,
}

/// Where one unit of a row stands, while a hook is called for it alone.
#[derive(Debug, Clone, Copy)]
pub enum UnitInRow {
    /// The unit shares its row with others, and this many of them come before it.
    Sharing { before: i64 },
    /// The script changed the unit, so it has a row to itself. Those that came after it are now in `rest`.
    Alone { rest: Option<UnitId> },
}

impl HookEvent {
    pub fn of_order(order: Order) -> Self {
        Self {
            order: Some(order),
            ..Self::default()
        }
    }

    pub fn of_battle(battle: BattleId) -> Self {
        Self {
            battle: Some(battle),
            ..Self::default()
        }
    }

    /// Adds a line to the figure's working.
    pub fn add_line(&mut self, op: Op, amount: Amount) -> Result<(), Problem> {
        if self.figure.lines().len() >= MOST_LINES && self.figure.is_changed_by_ability {
            let problem = Problem::error(format!(
                "this has changed one {} thousands of times",
                self.figure.name
            ));
            return Err(problem.help("work the number out first, and change the figure once"));
        }
        self.figure.apply(op, amount).is_changed_by_ability = true;
        Ok(())
    }
}

impl HookEvent {
    /// Something of the figure that the hook is about, if it is about one.
    pub fn of_figure<T>(&self, read: impl FnOnce(&About) -> Option<T>) -> Option<T> {
        self.about.as_ref().and_then(read)
    }
}
