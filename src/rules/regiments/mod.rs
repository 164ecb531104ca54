//! The "Ground Units" rules of an eighteenth-century nation game. A turn is one season.

mod aftermath;
mod attack;
mod battle;
mod declared;
mod diplomacy;
mod fire;
mod limits;
mod march;
mod militia;
mod recruit;
mod refit;
mod roads;
mod supply;
#[cfg(test)]
mod tests;
mod troops;
mod walls;

use std::sync::Arc;

use self::declared::{DECLARED, Numbers, SEASONS, place, setting, unit};
use super::BuiltIn;
use crate::game::{Game, Settings, UnitId};
use crate::schema::{Phase, Problems};
use crate::turn::{BattleId, Clash, Figure, Order, RuleSet, Turn, Verdict, shared_orders};

pub const BUILT_IN: BuiltIn = BuiltIn {
    declared: &DECLARED,
    build: |game| Arc::new(Regiments::new(game)),
    sample: include_str!("../../../sheets/sources/regiments.txt"),
};

struct Regiments {
    rules: Numbers,
    /// One for each unit type.
    troops: Vec<troops::Troop>,
    roads: roads::Roads,
}

impl Regiments {
    fn new(game: &Game) -> Self {
        let rules = Numbers::read(&game.rulebook);
        Self {
            troops: troops::read(game, &rules),
            roads: roads::Roads::new(game, &rules),
            rules,
        }
    }
}

impl RuleSet for Regiments {
    fn check(&self, game: &Game) -> Problems {
        self.check_troops(game)
    }

    fn start(&self, turn: &mut Turn) {
        for unit in turn.game.all::<UnitId>() {
            if turn.game.is_blank(unit, unit::HOME) && turn.game.is_living(unit) {
                turn.game.set(unit, unit::HOME, turn.game.place_of(unit));
            }
        }
        self.send_militia_home(turn);
    }

    fn play_orders(&self, turn: &mut Turn) {
        turn.play_phase(Phase::Prepare);
        self.play_marches(turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.name.as_str() {
            "Recruit" => self.recruit(turn, order),
            "Assign" => self.assign(turn, order),
            "Upgrade" => self.upgrade(turn, order),
            "Reinforce" => self.reinforce(turn, order),
            "Abandon" => self.abandon(turn, order),
            "Peace" | "Ally" => diplomacy::offer(turn, order),
            "Defend" => attack::defend(turn, order),
            "Move" | "Siege" => self.move_or_besiege(turn, order),
            _ => shared_orders::carry_out(turn, order),
        }
    }

    fn battle(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        if clash.units.is_empty() {
            clash.units = troops::present(&turn.game, clash.nation, clash.place);
        }
        clash
            .units
            .retain(|&unit| self.fights(&turn.game, unit) && self.can_move(&turn.game, unit));
        if clash.units.is_empty() {
            return None;
        }
        diplomacy::declare_war(turn, clash.nation, clash.target);
        self.assault(turn, clash)
    }

    fn maintenance(&self, game: &Game, unit: UnitId, figure: &mut Figure) {
        if !troops::is_ready(game, unit) {
            figure.percent(&self.rules.maintenance_in_training);
        }
    }

    fn end(&self, turn: &mut Turn) {
        self.keep_sieges(turn);
        self.count_militia_service(turn);
        self.report_supply(turn);
        self.count_garrisons(turn);
    }

    fn can_forget(&self, game: &Game, unit: UnitId, slot: usize) -> bool {
        if slot == unit::READY.slot {
            return game
                .get(unit, unit::READY)
                .is_none_or(|ready| ready <= game.turn() + 1);
        }
        // A blank Home becomes the place where the unit stands. Only militia and colonial troops would notice.
        let home = game.get(unit, unit::HOME);
        let here = game.place_of(unit);
        let is_colonial = [home, here]
            .into_iter()
            .flatten()
            .any(|place| game.get(place, place::COLONIAL));
        slot == unit::HOME.slot
            && (home == here
                || !is_colonial && self.troop(game, unit).class != troops::Class::Militia)
    }

    fn finish(&self, turn: &mut Turn) {
        let next = (season(&turn.game) + 1) % SEASONS.len();
        turn.game
            .set(Settings, setting::SEASON, SEASONS[next].into());
        if next == 0 {
            turn.game.set(
                Settings,
                setting::YEAR,
                turn.game.get(Settings, setting::YEAR).map(|year| year + 1),
            );
        }
    }
}

/// Where this turn's season stands in the year, from 0.
fn season(game: &Game) -> usize {
    let season = game.get(Settings, setting::SEASON);
    SEASONS
        .iter()
        .position(|&known| known == season)
        .unwrap_or_default()
}
