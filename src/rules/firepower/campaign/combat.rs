//! Who meets whom when a faction attacks, and which hidden units that shows.

use super::Firepower;
use super::command::Province;
use crate::game::{Effect, Game, Holder, NationId, UnitId};
use crate::turn::{BattleId, Clash, Turn, diplomacy};

/// The effect of a covert row that stays in view after the turn of its attack.
const REVEALED: &str = "revealed";

impl Firepower {
    /// Fights a battle, unless one side has nobody there.
    pub(super) fn fight(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        clash.units.retain(|&unit| turn.game.is_living(unit));
        let defenders = self.defenders(&turn.game, clash.target, clash.place);
        if clash.units.is_empty() || defenders.is_empty() || clash.nation == clash.target {
            return None;
        }
        // Factions fight without declaring a war, but no alliance outlasts a battle.
        if turn.game.are_allies(clash.nation, clash.target) {
            diplomacy::declare_war(turn, clash.nation, clash.target);
        }
        self.reveal(&mut turn.game, &clash);
        turn.battle_rules().fight(turn, clash, defenders).ok()
    }

    /// The rows that an attack on a faction would meet, in the order in which they die.
    pub(super) fn defenders(
        &self,
        game: &Game,
        target: NationId,
        province: Province,
    ) -> Vec<UnitId> {
        let mut units = self.ranks(game, target, province);
        units.retain(|&unit| self.rules.hidden_units_defend.is_on() || !game.is_hidden(unit));
        units
    }

    fn reveal(&self, game: &mut Game, clash: &Clash) {
        let mut units = clash.units.clone();
        if self.rules.attack_reveals_all.is_on() {
            units.extend(game.units_of_at(clash.nation, clash.place));
        }
        units.retain(|&unit| game.is_covert(unit));
        let now = game.turn();
        let later_turns = self.rules.turns_revealed.whole() - 1;
        for unit in units {
            game.reveal(unit);
            if later_turns > 0 {
                let until = Some(now + later_turns);
                game.set_effect(Effect {
                    until,
                    ..Effect::new(REVEALED, Holder::Unit(unit), now)
                });
            }
        }
    }
}

/// Shows again the rows that an earlier turn's attack revealed for longer than that turn.
pub fn keep_revealed(game: &mut Game) {
    let holders: Vec<Holder> = game
        .effects()
        .filter(|effect| effect.is(REVEALED))
        .map(|effect| effect.holder)
        .collect();
    for holder in holders {
        if let Holder::Unit(unit) = holder {
            game.reveal(unit);
        }
    }
}
