//! Where abilities come into the turn.

use super::{About, BattleId, Ending, Figure, Order, Turn, Verdict};
use crate::game::{Game, NationId};
use crate::schema::Text;

/// The game's abilities. A hook may call back into the turn, and so into other hooks. It reports a
/// faulty script with [`Turn::fail`], and does nothing once the turn has failed.
pub trait Hooks {
    fn turn_start(&self, _turn: &mut Turn) {}

    /// Changes a figure after the base rules.
    fn figure(&self, _turn: &mut Turn, _figure: &mut Figure, _about: &About) {}

    /// Sees a well-formed order before the rules judge it, and may reject it or waive its limits.
    fn on_order(&self, _turn: &mut Turn, _order: &mut Order) -> Result<(), Ending> {
        Ok(())
    }

    /// The names of all the special orders that the game knows.
    fn special_orders(&self) -> &[Text] {
        &[]
    }

    /// The special orders that are open to a nation, through anything that it holds.
    fn special_orders_of(&self, _game: &Game, _nation: NationId) -> Vec<Text> {
        vec![]
    }

    /// Rejects a special order that is not open to its nation.
    fn may_order(&self, _game: &Game, _order: &Order) -> Result<(), Ending> {
        Ok(())
    }

    /// Carries out a special order that [`Hooks::may_order`] has let through.
    fn carry_out(&self, _turn: &mut Turn, order: &Order) -> Verdict {
        Err(Ending::rejected(
            "orders",
            format!("no order is called \"{}\"", order.name),
        ))
    }

    fn before_battle(&self, _turn: &mut Turn, _battle: BattleId) {}

    /// Fights the battle in place of the rule set, if an ability does: takes the losses and sets the
    /// battle's winner. Says whether one did.
    fn resolve_battle(&self, _turn: &mut Turn, _battle: BattleId) -> bool {
        false
    }

    fn after_battle(&self, _turn: &mut Turn, _battle: BattleId) {}

    fn turn_end(&self, _turn: &mut Turn) {}
}

/// The hooks of a game that has no abilities.
pub struct NoHooks;

impl Hooks for NoHooks {}
