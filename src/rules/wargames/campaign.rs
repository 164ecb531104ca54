//! The campaign of `wargames`: a nation challenges any other, and no place changes hands.

use std::sync::Arc;

use crate::game::NationId;
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::schema::{Aim, Need, Phase, Verb, order_kinds};
use crate::turn::{BattleId, CampaignRules, Clash, Order, Turn, Verdict, shared_orders};

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        verbs: VERBS,
        ..Declarations::NONE
    },
    forces: CampaignForces::Nations,
    build: |_| Arc::new(Wargames),
};

const VERBS: &[Verb] = &[Verb::new(
    "Attack",
    Phase::Fight,
    "Fights a match with Target on the terrain of Place. Count sends only so many men.",
)
.place(Need::Optional)
.target(Need::Required, Aim::Nation)
.count(Need::Optional)
.counting_men()];

order_kinds! {
    /// The campaign's own orders.
    CampaignOrder of VERBS: Attack
}

struct Wargames;

impl CampaignRules for Wargames {
    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.kind() {
            Some(CampaignOrder::Attack) => attack(turn, order),
            None => shared_orders::carry_out(turn, order),
        }
    }

    fn attack_by_script(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId> {
        turn.battle_rules().fight(turn, clash, vec![]).ok()
    }
}

fn attack(turn: &mut Turn, order: &Order) -> Verdict {
    let target: NationId = order.needed_target()?;
    let battle_rules = turn.battle_rules();
    battle_rules.check_attack(turn, order, target)?;
    let battle = battle_rules.fight(turn, Clash::of(order, target, vec![]), vec![])?;
    Ok(battle_rules.outcome(turn, battle))
}
