//! Work that can be taken back, so that a rejected order changes nothing and no order stops the turn.

use super::{Ending, Turn, record, schedule};
use crate::game::{AnyRow, Changed, Game, Moment, RowId, UnitId, Value, unit};
use crate::schema::{Decimal, Problem, Severity, number};

/// The largest number that an order may put in a cell. It leaves room for the income of later turns.
const LARGEST_BY_ORDER: i64 = number::LARGEST / 10;

/// A point to which a turn can be rolled back.
#[derive(Debug, Clone, Copy)]
struct Checkpoint {
    game: Moment,
    record: record::Lengths,
    orders: schedule::ScheduleMark,
    used_rulings: usize,
    memories: usize,
}

impl Turn {
    /// Does some work, and takes all of it back if it ends in `Err`.
    pub fn attempt<T, E>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        self.with_checkpoint(|turn, checkpoint| {
            work(turn).inspect_err(|_| turn.roll_back(checkpoint))
        })
    }

    /// Does some work to see what it gives, and takes all of it back. Only an [obstacle](Turn::obstruct) stays.
    pub fn dry_run<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_checkpoint(|turn, checkpoint| {
            let result = work(turn);
            turn.obstacles
                .extend(unwritable_change(&turn.game, checkpoint.game));
            turn.roll_back(checkpoint);
            result
        })
    }

    /// Has `forget` called if the work in hand is taken back.
    pub fn if_taken_back(&mut self, forget: impl FnOnce() + 'static) {
        self.memories.push(Box::new(forget));
    }

    /// As [`Turn::attempt`], for the work of a player's order. Work that the workbook could not hold, or that
    /// meets an [obstacle](Turn::obstruct), is taken back too: the order is rejected, and the GM is told why.
    pub fn attempt_order<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Ending>,
    ) -> Result<T, Ending> {
        self.with_checkpoint(|turn, checkpoint| {
            let earlier_obstacles = turn.obstacles.len();
            let result = turn.attempt(work);
            let met = turn.obstacles.drain(earlier_obstacles..).next();
            match met.or_else(|| unwritable_change(&turn.game, checkpoint.game)) {
                Some(obstacle) => {
                    turn.roll_back(checkpoint);
                    Err(turn.reject_for(obstacle))
                }
                None => result,
            }
        })
    }

    /// Tells the GM of what stood in an order's way, and gives the ending that its player is told.
    fn reject_for(&mut self, obstacle: Problem) -> Ending {
        self.warn(Problem {
            severity: Severity::Warning,
            message: format!("an order was not carried out, because {}", obstacle.message),
            ..obstacle
        });
        let why = "the game cannot take what it would do, and the GM has been told why";
        Ending::rejected("workbook", why)
    }

    /// Notes that the work in hand cannot be done. That rejects the order which asked for it. If no order
    /// did, it is a mistake in the game.
    pub fn obstruct(&mut self, problem: Problem) {
        self.obstacles.push(problem);
    }

    /// Stands in the way of an order that is to move these rows later, if the workbook could not take that.
    pub fn require_writable_places(&mut self, units: &[UnitId]) {
        let slot = unit::PLACE.slot;
        if let Some(unit) = units
            .iter()
            .find(|unit| self.game.holds_formula(unit.any(), slot))
        {
            self.obstruct(self.game.point_at(is_a_formula("Place"), unit.any(), slot));
        }
    }

    /// Does some work, which may roll back to the checkpoint that it is given.
    fn with_checkpoint<T>(&mut self, work: impl FnOnce(&mut Self, Checkpoint) -> T) -> T {
        let checkpoint = Checkpoint {
            game: self.game.begin_attempt(),
            record: self.record.lengths(),
            orders: self.orders.mark(),
            used_rulings: self.used_rulings.len(),
            memories: self.memories.len(),
        };
        let result = work(self, checkpoint);
        self.game.end_attempt(checkpoint.game);
        result
    }

    fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.game.roll_back(checkpoint.game);
        self.dice.roll_back(&self.record, checkpoint.record);
        self.record.truncate(checkpoint.record);
        self.orders.roll_back(checkpoint.orders);
        self.used_rulings.truncate(checkpoint.used_rulings);
        for forget in self.memories.drain(checkpoint.memories..).rev() {
            forget();
        }
    }
}

/// The first change since `moment` that could not be saved, or could not be read again next turn.
fn unwritable_change(game: &Game, moment: Moment) -> Option<Problem> {
    game.changes_since(moment).find_map(|change| match change {
        Changed::Cell { row, slot, was } => unwritable_cell(game, row, slot, &was),
        Changed::Row(_) => None,
    })
}

fn unwritable_cell(game: &Game, row: AnyRow, slot: usize, was: &Value) -> Option<Problem> {
    let column = &game.table(row.table).slots()[slot].name;
    let now = game.value(row, slot);
    let problem = if now != was && game.holds_formula(row, slot) {
        is_a_formula(column)
    } else if size(now) > size(was).max(LARGEST_BY_ORDER.into()) {
        Problem::error(format!(
            "it would make this {column} too large to work with"
        ))
    } else {
        return None;
    };
    Some(game.point_at(problem, row, slot))
}

fn is_a_formula(column: &str) -> Problem {
    Problem::error(format!("it must change this {column}, which is a formula"))
        .help("type the value in its place, or mark the field Read only in Layout")
}

fn size(value: &Value) -> Decimal {
    match value {
        Value::Number(number) => number.abs(),
        _ => Decimal::ZERO,
    }
}
