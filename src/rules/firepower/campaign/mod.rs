//! The campaign of `firepower`: one order a turn, covert units, and control of provinces by numbers.

mod combat;
mod command;
mod control;
mod declared;
mod intervention;
mod judge;
mod prepare;
mod shown;

use std::sync::Arc;

use self::declared::Numbers;
pub use self::declared::PART;
use self::intervention::Interventions;
use self::shown::SeenOwners;
use crate::game::{Game, Moment, NationId, PlaceId};
use crate::schema::Phase;
use crate::turn::retreat::Nerves;
use crate::turn::{BattleId, CampaignRules, Clash, Order, Turn, TurnMemory, Verdict};

/// The campaign, built for one game, with what it remembers in one turn.
pub struct Firepower {
    rules: Arc<Numbers>,
    /// An order is being carried out, so control waits for its end.
    is_in_order: TurnMemory<bool>,
    /// When the rules were done, and only scripts and Adjustments were left.
    rules_ended: TurnMemory<Option<Moment>>,
    seen_owners: SeenOwners,
}

impl Firepower {
    fn new(rules: Arc<Numbers>) -> Self {
        Self {
            rules,
            is_in_order: TurnMemory::default(),
            rules_ended: TurnMemory::default(),
            seen_owners: SeenOwners::default(),
        }
    }
}

impl CampaignRules for Firepower {
    fn with_new_memory(&self) -> Option<Arc<dyn CampaignRules>> {
        Some(Arc::new(Self::new(Arc::clone(&self.rules))))
    }

    fn start(&self, turn: &mut Turn) {
        combat::keep_revealed(&mut turn.game);
        self.seen_owners.recall(turn);
        self.update_control(turn);
    }

    fn play_orders(&self, turn: &mut Turn) {
        // Scripts may have raised or moved units since the start.
        self.update_control(turn);
        let (mut commands, filed) = self.judge(turn);
        let mut interventions = Interventions::open(self, turn, filed);
        for row in turn.open_orders(Phase::Prepare) {
            self.as_one_order(turn, |turn| turn.play_order(row));
        }
        match self.rules.order_of_play.text() {
            "moves first" => commands.sort_by_key(|command| !command.is_move),
            "attacks first" => commands.sort_by_key(|command| command.is_move),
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

    fn attack_by_script(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        if clash
            .order
            .as_ref()
            .is_none_or(|order| order.units.is_empty())
        {
            self.rank(&turn.game, &mut clash.units);
        }
        self.as_one_order(turn, |turn| self.fight(turn, clash))
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId, _survivors: &Nerves) {
        if let Some(place) = turn.battle(battle).place {
            self.hand_to_strongest(&mut turn.game, place);
        }
    }

    fn owner_seen_by(&self, _game: &Game, place: PlaceId, nation: NationId) -> Option<NationId> {
        self.seen_owners.owner(place, Some(nation))
    }

    fn end(&self, turn: &mut Turn) {
        self.rules_ended.set(turn, Some(turn.game.moment()));
    }

    fn finish(&self, turn: &mut Turn) {
        self.update_control_at_end(turn);
        self.seen_owners.remember(turn);
        self.seen_owners.publish(turn);
        turn.record.are_owners_secret = true;
    }
}
