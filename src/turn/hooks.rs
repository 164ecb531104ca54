//! Where abilities come into the turn.

use super::{About, BattleId, Ending, Figure, Order, Turn, Verdict};
use crate::game::{Game, NationId, Value};
use crate::schema::{Decimal, Text, Verb};

/// The game's abilities. A hook may call back into the turn, and so into other hooks. It reports a
/// faulty script with [`Turn::fail`], and does nothing once the turn has failed.
pub trait Hooks {
    /// Forgets whatever it has kept of an earlier turn. It comes before any other call.
    fn prepare(&self) {}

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

    /// How a special order of this name is read, and what players are told of it.
    fn special_order(&self, name: &Text) -> SpecialOrder {
        SpecialOrder::of_script(name)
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

    /// The value of each `Put` of the Calculator sheet, for one battle.
    fn calculator_inputs(&self, _turn: &mut Turn, _battle: BattleId) -> Vec<Value> {
        vec![]
    }

    fn after_battle(&self, _turn: &mut Turn, _battle: BattleId) {}

    fn turn_end(&self, _turn: &mut Turn) {}
}

/// A special order, as players see it.
#[derive(Debug, Clone)]
pub struct SpecialOrder {
    pub name: Text,
    pub help: String,
    /// The columns that it reads, unless only its script knows.
    pub verb: Option<Verb>,
    pub has_script: bool,
    /// What it costs, unless a script or a sum decides that.
    pub cost: Option<Decimal>,
}

impl SpecialOrder {
    /// One of which nothing is known but its name.
    pub fn of_script(name: &Text) -> Self {
        Self {
            name: name.clone(),
            help: "A special order of yours.".into(),
            verb: None,
            has_script: true,
            cost: None,
        }
    }

    /// For each nation, those that are open to it.
    pub fn by_nation(hooks: &dyn Hooks, game: &Game) -> Vec<Vec<Self>> {
        let of_nation = |nation| {
            let names = hooks.special_orders_of(game, nation);
            names.iter().map(|name| hooks.special_order(name)).collect()
        };
        game.all().map(of_nation).collect()
    }
}

/// The hooks of a game that has no abilities.
pub struct NoHooks;

impl Hooks for NoHooks {}
