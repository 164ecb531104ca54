//! The campaign of `battleline`: units move one step a turn, and attack or bombard next door.

mod declared;
mod engage;
mod oncoming;
mod orders;

pub use self::declared::PART;
use self::declared::{CampaignOrder, Numbers};
use crate::game::Game;
use crate::schema::{Phase, Problems};
use crate::turn::attacks::play_attacks;
use crate::turn::retreat::{self, Nerves, StepBack};
use crate::turn::shared_orders::{self, SharedOrder};
use crate::turn::{BattleId, CampaignRules, Clash, Order, Role, Turn, Verdict, conquest, seas};

/// The campaign, built for one game.
struct Battleline(Numbers);

impl CampaignRules for Battleline {
    fn check(&self, game: &Game) -> Problems {
        seas::check(game)
    }

    fn play_orders(&self, turn: &mut Turn) {
        turn.play_phase(Phase::Prepare);
        turn.play_phase(Phase::Move);
        oncoming::finish_moves(&self.0, turn);
        play_attacks(turn, &orders::BattlelineAttacks::new(&self.0), vec![]);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        if order.is(CampaignOrder::Move) {
            orders::march(&self.0, turn, order)
        } else if order.is(SharedOrder::Recruit) {
            seas::keep_afloat(turn, order, |turn| orders::recruit(turn, order))
        } else {
            seas::keep_afloat(turn, order, |turn| shared_orders::carry_out(turn, order))
        }
    }

    fn attack_by_script(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        engage::attack_by_script(&self.0, turn, clash)
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId, survivors: &Nerves) {
        let rules = &self.0;
        retreat::note_the_routed(turn, battle, survivors);
        let retreat = StepBack {
            attacker_leaves_a_draw: false,
            loser_falls_back: rules.loser_falls_back.is_on(),
            trapped_units_surrender: rules.trapped_units_surrender.is_on(),
        };
        retreat.carry_out(turn, battle, survivors);

        let fight = &mut turn.record.battles[battle.0];
        if rules.winner_takes_the_place.is_on()
            && let Some(place) = conquest::take_place_won(&mut turn.game, fight)
        {
            let taker = turn.game.name(fight.side(Role::Attacker).nation());
            fight
                .story
                .push(format!("{} passed to {taker}.", turn.game.name(place)));
        }
    }
}
