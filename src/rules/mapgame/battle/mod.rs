//! The battle of `mapgame`: each side adds up points, and the bigger total wins.

mod cells;
mod columns;
mod declared;
mod facts;
mod field;
mod fight;
mod last_turn;
mod orders;
mod score;
mod troops;
mod verbs;
mod weariness;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::columns::country;
use self::declared::Numbers;
pub use self::declared::PART;
use self::facts::ScoringFacts;
use self::verbs::BattleOrder;
use crate::game::{Game, NationId, OrderId, PlaceId, UnitId};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::turn::{BattleId, BattleRules, Clash, Ending, Order, Role, Turn, TurnMemory, Verdict};

/// The battle, built for one game, with what it remembers in one turn.
struct MapgameBattle {
    rules: Arc<Numbers>,
    /// What battles are scored from. `None` until the turn starts.
    facts: TurnMemory<Option<Arc<ScoringFacts>>>,
    /// Each battle that no script fought.
    scored: TurnMemory<BTreeMap<BattleId, Scored>>,
    /// The troops that each attack with no `Count` was given.
    shares: TurnMemory<BTreeMap<OrderId, Decimal>>,
}

/// How a battle was scored.
#[derive(Clone, Default, PartialEq)]
struct Scored {
    /// The attacker's and the defender's, if they decided the battle.
    scores: Option<[Decimal; 2]>,
    /// Why each line that the attacker claimed and did not get was left out.
    failed_claims: Vec<String>,
}

impl MapgameBattle {
    fn new(rules: Arc<Numbers>) -> Self {
        Self {
            rules,
            facts: TurnMemory::default(),
            scored: TurnMemory::default(),
            shares: TurnMemory::default(),
        }
    }

    fn facts(&self) -> Arc<ScoringFacts> {
        self.facts.get().expect("the turn has started")
    }

    /// Makes the game as it stands the one from which battles are scored.
    fn take_facts(&self, turn: &mut Turn) {
        let facts = Arc::new(ScoringFacts::of(&turn.game));
        self.facts.set(turn, Some(facts));
    }

    /// Under the house rule that each battle sees what came before it, takes the facts again.
    fn update_facts(&self, turn: &mut Turn) {
        if !self.rules.scored_from_the_start.is_on() {
            self.take_facts(turn);
        }
    }
}

impl BattleRules for MapgameBattle {
    fn with_new_memory(&self) -> Option<Arc<dyn BattleRules>> {
        Some(Arc::new(Self::new(Arc::clone(&self.rules))))
    }

    fn start(&self, turn: &mut Turn) {
        self.take_facts(turn);
    }

    /// What scripts did at the turn's start is part of its start.
    fn before_orders(&self, turn: &mut Turn) {
        self.take_facts(turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Option<Verdict> {
        Some(match order.kind()? {
            BattleOrder::Defend => orders::defend(turn, &self.facts(), order),
            BattleOrder::Support => orders::support(turn, order),
        })
    }

    fn before_attacks(&self, turn: &mut Turn) {
        self.update_facts(turn);
    }

    fn check_attack(
        &self,
        turn: &mut Turn,
        order: &Order,
        _target: NationId,
    ) -> Result<(), Ending> {
        orders::check_attack(turn, &self.facts(), order)?;
        self.check_troops_left(turn, order)
    }

    fn is_defended_without_units(&self, _: &Game, _: Option<PlaceId>, _: NationId) -> bool {
        true
    }

    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        let mut attack = orders::as_attack(&turn.game, &clash);
        self.give_share(turn, &mut attack)?;
        let battle = turn.open_battle(clash, defenders);
        if !turn.resolve_by_script(battle) {
            self.score_both(turn, battle, &attack);
        }
        turn.leave_field(battle, &turn.steady_survivors(battle));
        last_turn::note(&mut turn.game, &turn.record.battles[battle.0]);
        turn.close_battle(battle);
        self.update_facts(turn);
        Ok(battle)
    }

    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        fight::lose_troops(turn, battle, role, losses);
    }

    fn margin(&self, battle: BattleId) -> Option<Decimal> {
        let [attack, defence] = self.scored.entry(battle)?.scores?;
        Some(attack.saturating_sub(defence))
    }

    fn outcome(&self, turn: &Turn, battle: BattleId) -> Ending {
        let fight = turn.battle(battle);
        let result = match fight.winner {
            Some(_) => fight.result(Role::Attacker),
            None => "drawn",
        };
        // A battle that a script fought has no scores, and no claim failed in it.
        let scored = self.scored.entry(battle).unwrap_or_default();
        let mut told = match scored.scores {
            Some([ours, theirs]) => format!("{result}, {} to {}", show(ours), show(theirs)),
            None => result.to_owned(),
        };
        if let Some(order) = &fight.order
            && let Some(share) = self.shares.entry(order.row)
            && share < self.facts().nation(order.nation, country::TROOPS)
        {
            told += &format!(", with its share of your troops: {}", show(share));
        }
        orders::ending(told, &scored.failed_claims)
    }

    fn after_orders(&self, turn: &mut Turn) {
        orders::close_plans(turn, &self.facts());
    }

    fn end(&self, turn: &mut Turn) {
        self.rules.count_turns_at_war(turn);
    }

    /// A nation whose Troops are not kept fights all the same.
    fn has_forces(&self, game: &Game, nation: NationId) -> bool {
        let troops = country::TROOPS;
        game.is_blank(nation, troops) || !game.get(nation, troops).is_zero()
    }
}
