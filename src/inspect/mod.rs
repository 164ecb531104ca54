//! `check`, `odds`, `try` and `explain`: what the coming turn would bring, and why a past one went as it did.
//! Nothing here changes a game.

pub mod check;
pub mod explain;
pub mod odds;
pub mod receipt;
mod trial_turn;
mod trials;

pub use trial_turn::TrialTurn;
pub use trials::{TrialProgress, Trials};
