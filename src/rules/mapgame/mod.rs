//! The 1848 map game's war algorithm: each side adds up points, and the bigger total wins.

mod aftermath;
mod battle;
mod columns;
mod declared;
mod facts;
mod field;
mod orders;
mod score;
#[cfg(test)]
mod tests;
mod verbs;
mod wars;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use self::columns::calendar;
use self::declared::{DECLARED, Mapgame};
use self::facts::Facts;

use super::BuiltIn;
use crate::game::{Game, NationId, Settings};
use crate::schema::{Decimal, Phase};
use crate::turn::{BattleId, Clash, Order, Role, RuleSet, Turn, Verdict};

pub const BUILT_IN: BuiltIn = BuiltIn {
    declared: &DECLARED,
    build: |game| Arc::new(Mapgame::read(&game.rulebook)),
    sample: include_str!("../../../sheets/sources/mapgame.txt"),
};

/// What is remembered for the length of a turn.
#[derive(Default)]
struct Memory {
    facts: Rc<Facts>,

    /// The attacker's and the defender's, for each battle that the scores decided.
    scores: HashMap<BattleId, [Decimal; 2]>,
    /// The orders are over, so a battle that a script starts now has nothing to wait for.
    is_settled: bool,
}

impl RuleSet for Mapgame {
    /// A nation whose Troops are not kept fights all the same.
    fn has_forces(&self, game: &Game, nation: NationId) -> bool {
        let troops = columns::country::TROOPS;
        game.is_blank(nation, troops) || !game.get(nation, troops).is_zero()
    }

    fn start(&self, turn: &mut Turn) {
        Facts::take(turn);
    }

    fn play_orders(&self, turn: &mut Turn) {
        // What scripts did at the turn's start is part of its start.
        Facts::take(turn);
        turn.play_phase(Phase::Prepare);
        turn.play_phase(Phase::Move);
        if !self.scored_from_the_start.is_on() {
            Facts::take(turn);
        }
        turn.play_phase(Phase::Fight);
        if self.scored_from_the_start.is_on() {
            self.take_places(turn, 0..turn.record.battles.len());
        }
        turn.scratch::<Memory>().is_settled = true;
        orders::close_plans(turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        self.obey(turn, order)
    }

    fn battle(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        let plan = orders::as_attack(&turn.game, &clash);
        clash.units.retain(|&unit| turn.game.is_living(unit));
        (clash.nation != clash.target).then(|| self.fight(turn, clash, &plan).0)
    }

    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        battle::lose_troops(turn, battle, role, losses);
    }

    fn end(&self, turn: &mut Turn) {
        self.count_turns_at_war(turn);
    }

    fn finish(&self, turn: &mut Turn) {
        let game = &mut turn.game;
        let years = game.get(Settings, calendar::YEARS_PER_TURN);
        let next = game
            .get(Settings, calendar::YEAR)
            .map(|year| year.saturating_add(years).normalize());
        game.set(Settings, calendar::YEAR, next);
    }
}
