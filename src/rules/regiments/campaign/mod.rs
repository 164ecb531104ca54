//! The campaign of `regiments`: raising troops within limits, paying them, and marching them by road.

mod declared;
mod limits;
mod march;
mod militia;
mod recruit;
mod refit;
mod siege;
mod supply;
mod troops;

pub use self::declared::PART;
use self::declared::{CampaignOrder, Numbers, SEASONS, place, setting, unit};
use super::troops::Troops;
use crate::game::{Game, NationId, PlaceId, Settings, UnitId};
use crate::schema::{Phase, Problems};
use crate::turn::retreat::Nerves;
use crate::turn::routes::Roads;
use crate::turn::shared_orders::{self, SharedOrder};
use crate::turn::{BattleId, CampaignRules, Clash, Figure, Order, Turn, Verdict, marches, seas};

/// The campaign, built for one game.
struct Regiments {
    rules: Numbers,
    troops: Troops<troops::Service>,
    roads: Roads,
}

impl Regiments {
    fn new(game: &Game) -> Self {
        let rules = Numbers::read(&game.rulebook);
        Self {
            troops: troops::read(game, &rules),
            roads: Roads::new(game, |road| {
                road.miles.unwrap_or(rules.usual_miles.number())
            }),
            rules,
        }
    }
}

impl CampaignRules for Regiments {
    fn check(&self, game: &Game) -> Problems {
        [self.troops.check(game), seas::check(game)].concat()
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
        marches::play(turn, self);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.kind() {
            Some(CampaignOrder::Recruit) => {
                seas::keep_afloat(turn, order, |turn| self.recruit(turn, order))
            }
            Some(CampaignOrder::Upgrade) => self.upgrade(turn, order),
            Some(CampaignOrder::Reinforce) => self.reinforce(turn, order),
            Some(CampaignOrder::Abandon) => self.abandon(turn, order),
            Some(CampaignOrder::Peace | CampaignOrder::Ally) => {
                shared_orders::carry_out(turn, order)
            }
            Some(CampaignOrder::Move | CampaignOrder::Siege) => {
                marches::move_at_once(turn, self, order)
            }
            None if order.is(SharedOrder::Assign) => self.assign(turn, order),
            // An Attack is played with the others of its battle, and never comes here.
            Some(CampaignOrder::Attack) | None => {
                seas::keep_afloat(turn, order, |turn| shared_orders::carry_out(turn, order))
            }
        }
    }

    fn attack_by_script(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        marches::attack_by_script(turn, clash)
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        marches::leave_the_field(turn, self, battle, survivors);
    }

    fn after_conquest(&self, turn: &mut Turn, place: PlaceId) {
        turn.game.set(place, place::CONQUERED, true);
    }

    fn fights(&self, game: &Game, unit: UnitId) -> bool {
        self.troops.fights(game, unit)
    }

    fn can_move(&self, game: &Game, unit: UnitId) -> bool {
        self.troops.can_move(game, unit)
    }

    fn is_under_siege(&self, game: &Game, unit: UnitId) -> bool {
        let place = game.place_of(unit);
        place.is_some_and(|place| self.is_shut_in(game, game.nation_of(unit), place))
    }

    fn has_crossed_river(&self, game: &Game, unit: UnitId) -> bool {
        let marks = game.marks(unit);
        marks.came_from.is_some() && marks.has(marches::CROSSED_RIVER)
    }

    fn is_unsupplied(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        self.is_shut_in(game, nation, place)
            || !self.unsupplied(game, nation, vec![place]).is_empty()
    }

    fn is_siege_ripe(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        self.siege_is_ripe(game, nation, place)
    }

    fn maintenance(&self, game: &Game, unit: UnitId, figure: &mut Figure) {
        if !self.troops.is_ready(game, unit) {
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
                || !is_colonial && self.troops.of(game, unit).class != troops::Class::Militia)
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
