//! Shadow Over Babylon's military rules: units of firepower on a map of provinces, covert units, and one
//! order a turn.

mod combat;
mod command;
mod control;
mod declared;
mod intervention;
mod judge;
mod prepare;
mod shown;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::declared::{DECLARED, Firepower, MOVE};
use self::intervention::Interventions;
use super::BuiltIn;
use crate::game::Moment;
use crate::schema::Phase;
use crate::turn::{BattleId, Clash, Order, RuleSet, Turn, Verdict};

pub const BUILT_IN: BuiltIn = BuiltIn {
    declared: &DECLARED,
    build: |game| Arc::new(Firepower::read(&game.rulebook)),
    sample: include_str!("../../../sheets/sources/firepower.txt"),
};

/// What is remembered for the length of a turn.
#[derive(Default)]
struct Memory {
    /// An order is being carried out, so control waits for its end.
    is_in_order: bool,
    /// When the rules were done, and only scripts and Adjustments were left.
    rules_ended: Option<Moment>,
}

impl RuleSet for Firepower {
    fn start(&self, turn: &mut Turn) {
        combat::keep_revealed(&mut turn.game);
        shown::recall(turn);
        self.survey(turn);
    }

    fn play_orders(&self, turn: &mut Turn) {
        // Scripts may have raised or moved units since the start.
        self.survey(turn);
        let (mut commands, filed) = self.judge(turn);
        let mut interventions = Interventions::open(self, turn, filed);
        for row in turn.open_orders(Phase::Prepare) {
            self.as_one_order(turn, |turn| turn.play_order(row));
        }
        match self.order_of_play.text() {
            "moves first" => commands.sort_by_key(|command| command.name != MOVE.name),
            "attacks first" => commands.sort_by_key(|command| command.name == MOVE.name),
            _ => {}
        }
        for command in &commands {
            interventions.watch(turn, command);
        }
        interventions.lapse(turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        self.prepare(turn, order)
    }

    fn battle(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        if clash
            .order
            .as_ref()
            .is_none_or(|order| order.units.is_empty())
        {
            self.rank(&turn.game, &mut clash.units);
        }
        self.as_one_order(turn, |turn| self.fight(turn, clash))
    }

    fn end(&self, turn: &mut Turn) {
        turn.scratch::<Memory>().rules_ended = Some(turn.game.moment());
    }

    fn finish(&self, turn: &mut Turn) {
        self.last_survey(turn);
        shown::remember(turn);
    }
}
