//! Marches over a map, for any campaign whose `Move` and `Attack` take time: by the quickest route, at the speed of
//! the slowest, over as many turns as it takes.
//!
//! An order's units `set_out` in groups, each with a `timetable`. The house rule `marches together` then says
//! whether the timetables are kept `together`, day by day, or each `in_turn`.

mod account;
mod assault;
mod clock;
mod convoy;
mod encounters;
mod in_turn;
mod meetings;
mod rules;
mod set_out;
mod timetable;
mod together;
mod under_way;

pub use self::account::CROSSED_RIVER;
pub use self::assault::{attack_by_script, leave_the_field};
pub use self::in_turn::move_at_once;
pub use self::rules::{MarchRules, attack_verb, march_verb};
pub use self::set_out::present;
pub use self::timetable::{MarchingGroup, Pace};
pub use self::under_way::end_march;
use super::Turn;

/// Plays the orders that move and fight, with the marches that go on from earlier turns.
pub fn play(turn: &mut Turn, rules: &dyn MarchRules) {
    if turn.game.has_map() && turn.game.follows("marches together") {
        together::play(turn, rules);
    } else {
        in_turn::play(turn, rules);
    }
}
