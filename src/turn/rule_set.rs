//! What a rule set adds to the shared turn.

use super::{BattleId, Clash, Figure, Order, Role, Turn, Verdict, shared_orders};
use crate::game::{Game, NationId, UnitId};
use crate::schema::{Declared, Phase, Problems, Term, Verb};

/// A rule set, built for one game with its house rules. The methods are in the order of the turn.
pub trait RuleSet: Send + Sync {
    /// Mistakes in the game that no column's own kind can catch. The game may have others already.
    fn check(&self, _game: &Game) -> Problems {
        vec![]
    }

    /// Whether a nation has anything left to fight with.
    fn has_forces(&self, game: &Game, nation: NationId) -> bool {
        !game.units_of(nation).is_empty()
    }

    /// The start-of-turn rules.
    fn start(&self, _turn: &mut Turn) {}

    /// Takes every order of the turn to its end, with [`Turn::admit`], [`Turn::carry_out`] and
    /// [`Turn::close`].
    fn play_orders(&self, turn: &mut Turn) {
        for phase in [Phase::Prepare, Phase::Move, Phase::Fight] {
            turn.play_phase(phase);
        }
    }

    /// Carries out any order but a special one. The shared ones go to [`shared_orders::carry_out`].
    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        shared_orders::carry_out(turn, order)
    }

    /// Fights a battle that a script starts, with all that follows from it. `None` if there is nobody to
    /// fight.
    fn battle(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId>;

    /// Takes the losses that a script has set from a side of a battle.
    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        turn.spread_losses(battle, role, losses);
    }

    /// Adds the rule set's own lines to a row's `maintenance`.
    fn maintenance(&self, _game: &Game, _unit: UnitId, _figure: &mut Figure) {}

    /// The end-of-turn rules, after income and maintenance.
    fn end(&self, _turn: &mut Turn) {}

    /// Whether later turns would go the same if this cell of a unit were blank. A wide roster can then
    /// count the unit, though it has no column for the cell.
    fn can_forget(&self, _game: &Game, _unit: UnitId, _slot: usize) -> bool {
        false
    }

    /// After scripts and Adjustments have had their say: the calendar, and what the reports need.
    fn finish(&self, _turn: &mut Turn) {}
}

/// Every order of a rule set: its own, then the shared ones.
pub fn verbs(rules: &Declared) -> impl Iterator<Item = &'static Verb> + use<> {
    let own = rules.verbs;
    own.iter().chain(
        shared_orders::VERBS
            .iter()
            .filter(move |shared| own.iter().all(|v| v.name != shared.name)),
    )
}

/// Every figure of a rule set.
pub fn figures(rules: &Declared) -> impl Iterator<Item = &'static Term> + use<> {
    const SHARED: &[Term] = &[
        Term::new("cost", "What one unit costs to recruit."),
        Term::new("maintenance", "What one unit costs each turn."),
        Term::new("income", "What a nation gets each turn."),
        Term::new("losses", "What a unit or a side loses in a battle."),
    ];
    SHARED.iter().chain(rules.figures)
}

/// Every limit of a rule set that a script may waive.
pub fn limits(rules: &Declared) -> impl Iterator<Item = &'static Term> + use<> {
    const SHARED: &[Term] = &[Term::new(
        "money",
        "An order is paid from what the treasury holds.",
    )];
    SHARED.iter().chain(rules.limits)
}
