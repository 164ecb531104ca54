//! The two parts of a rule set: a campaign, which raises, pays and moves, and a battle.
//!
//! A campaign decides who meets whom, and hands the [`Clash`] to [`BattleRules::fight`]. The battle decides
//! who wins and what it costs, and then hands the survivors back through [`Turn::leave_field`].

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;

use super::diplomacy;
use super::retreat::Nerves;
use super::{
    BattleId, Clash, Ending, Figure, Order, Role, Turn, Verdict, conditions, shared_orders,
};
use crate::game::{Game, NationId, PlaceId, UnitId, place};
use crate::schema::{Column, Decimal, Declared, Phase, Problems, Term, Verb, format};

/// A campaign and a battle, built for one game with its house rules.
#[derive(Clone)]
pub struct RuleSet {
    pub campaign: Arc<dyn CampaignRules>,
    pub battle: Arc<dyn BattleRules>,
}

/// How units are raised, paid and moved, and what a battle does to the map. The methods that play the turn
/// are in its order.
pub trait CampaignRules: Send + Sync {
    /// Mistakes in the game that no column's own kind can catch. The game may have others already.
    fn check(&self, _game: &Game) -> Problems {
        vec![]
    }

    /// A campaign that has any [`TurnMemory`](super::TurnMemory) gives each turn a copy of itself with a new one.
    fn with_new_memory(&self) -> Option<Arc<dyn CampaignRules>> {
        None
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

    /// Carries out any order that is neither special nor the battle's. The shared ones go to
    /// [`shared_orders::carry_out`].
    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        shared_orders::carry_out(turn, order)
    }

    /// Brings about a battle that a script starts. `None` if there is nobody to fight.
    fn attack_by_script(&self, turn: &mut Turn, clash: Clash) -> Option<BattleId>;

    /// What follows a battle on the map: who falls back, and who has the place.
    fn after_battle(&self, _turn: &mut Turn, _battle: BattleId, _survivors: &Nerves) {}

    /// Comes when a place has been taken by force.
    fn after_conquest(&self, _turn: &mut Turn, _place: PlaceId) {}

    /// Whether a row can fight now. One that cannot bars no road, and is lost with its place.
    fn fights(&self, _game: &Game, _unit: UnitId) -> bool {
        true
    }

    /// Whether a row can march and fall back. One that fights and cannot is a fortification.
    fn can_move(&self, _game: &Game, _unit: UnitId) -> bool {
        true
    }

    /// Whether a siege keeps a row from withdrawing.
    fn is_under_siege(&self, _game: &Game, _unit: UnitId) -> bool {
        false
    }

    /// Adds the campaign's own lines to a row's `maintenance`.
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

    /// Who holds a place, as far as a nation can tell.
    fn owner_seen_by(&self, game: &Game, place: PlaceId, _nation: NationId) -> Option<NationId> {
        game.get(place, place::OWNER)
    }

    /// For a battle to ask: whether a row's last step this turn was over a river.
    fn has_crossed_river(&self, _game: &Game, _unit: UnitId) -> bool {
        false
    }

    /// For a battle to ask: whether a nation's units at a place lack supply.
    fn is_unsupplied(&self, _game: &Game, _nation: NationId, _place: PlaceId) -> bool {
        false
    }

    /// For a battle to ask: whether a nation has besieged a place for long enough to open its works.
    fn is_siege_ripe(&self, _game: &Game, _nation: NationId, _place: PlaceId) -> bool {
        false
    }
}

/// Who wins a battle, and what it costs. The methods that play the turn are in its order.
pub trait BattleRules: Send + Sync {
    /// Mistakes in the game that no column's own kind can catch. The game may have others already.
    fn check(&self, _game: &Game) -> Problems {
        vec![]
    }

    /// A battle that has any [`TurnMemory`](super::TurnMemory) gives each turn a copy of itself with a new one.
    fn with_new_memory(&self) -> Option<Arc<dyn BattleRules>> {
        None
    }

    /// The start-of-turn rules, after the campaign's.
    fn start(&self, _turn: &mut Turn) {}

    /// Comes after the scripts of the turn's start.
    fn before_orders(&self, _turn: &mut Turn) {}

    /// Carries out one of the battle's own orders, such as a plan of defence. `None` for any other order.
    fn carry_out(&self, _turn: &mut Turn, _order: &Order) -> Option<Verdict> {
        None
    }

    /// Rejects a `Recruit` whose units this battle could not use.
    fn check_recruits(&self, _turn: &Turn, _order: &Order) -> Result<(), Ending> {
        Ok(())
    }

    /// Comes after the moves.
    fn before_attacks(&self, _turn: &mut Turn) {}

    /// Rejects an attack for what it asks of the battle. A campaign calls this as it judges the order.
    fn check_attack(
        &self,
        _turn: &mut Turn,
        _order: &Order,
        _target: NationId,
    ) -> Result<(), Ending> {
        Ok(())
    }

    /// Whether a nation would fight for a place though it has no unit there.
    fn is_defended_without_units(
        &self,
        _game: &Game,
        _place: Option<PlaceId>,
        _target: NationId,
    ) -> bool {
        false
    }

    /// Whether a row can take part in a bombardment.
    fn can_bombard(&self, _game: &Game, _unit: UnitId) -> bool {
        false
    }

    /// Fights a battle from [`Turn::open_battle`] to [`Turn::close_battle`], with [`Turn::leave_field`] once
    /// it is decided. `Err` says why none could be fought.
    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending>;

    /// Takes the losses that a script has set from a side of a battle.
    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        turn.spread_losses(battle, role, losses);
    }

    /// By how much the attacker won, if points decided the battle.
    fn margin(&self, _battle: BattleId) -> Option<Decimal> {
        None
    }

    /// What to tell the attacker of a battle that is over.
    fn outcome(&self, turn: &Turn, battle: BattleId) -> Ending {
        Ending::done(match turn.battle(battle).winner {
            Some(Role::Attacker) => "the battle was won",
            Some(Role::Defender) => "the battle was lost",
            None => "the battle was a draw",
        })
    }

    /// Closes the battle's own orders that have waited to see whether they were needed.
    fn after_orders(&self, _turn: &mut Turn) {}

    /// The end-of-turn rules, after the campaign's.
    fn end(&self, _turn: &mut Turn) {}

    /// Whether a nation has anything left to fight with.
    fn has_forces(&self, game: &Game, nation: NationId) -> bool {
        !game.units_of(nation).is_empty()
    }
}

impl RuleSet {
    /// The mistakes that either part finds in a game. One that both find is given once.
    pub fn check(&self, game: &Game) -> Problems {
        let mut problems = self.campaign.check(game);
        let found: HashSet<String> = problems.iter().map(ToString::to_string).collect();
        let mut more = self.battle.check(game);
        more.retain(|problem| !found.contains(&problem.to_string()));
        problems.extend(more);
        problems
    }

    /// The same rules, with nothing remembered.
    pub(super) fn for_new_turn(&self) -> Self {
        Self {
            campaign: self
                .campaign
                .with_new_memory()
                .unwrap_or_else(|| Arc::clone(&self.campaign)),
            battle: self
                .battle
                .with_new_memory()
                .unwrap_or_else(|| Arc::clone(&self.battle)),
        }
    }
}

/// Every order of a rule set: its own, then the shared ones.
pub fn verbs(rules: &Declared) -> impl Iterator<Item = &'static Verb> + use<> {
    static SHARED_BY_FORMAT: LazyLock<[&[Verb]; 2]> = LazyLock::new(|| {
        let shared = [shared_orders::VERBS, diplomacy::VERBS].concat();
        [1, 2].map(|format| format::verbs_in(format, &shared))
    });
    let shared = SHARED_BY_FORMAT[usize::from(rules.format > 1)];
    let own = rules.verbs;
    own.iter().chain(
        shared
            .iter()
            .filter(move |shared| own.iter().all(|v| v.name != shared.name)),
    )
}

/// The options of every order of a rule set, once for each order that has them, and then the conditions.
pub fn options(rules: &Declared) -> impl Iterator<Item = &'static Column> + use<> {
    let own = verbs(rules).flat_map(|verb| verb.options);
    own.chain(conditions::options(rules))
}

/// Every figure of a rule set.
pub fn figures(rules: &Declared) -> impl Iterator<Item = &'static Term> + use<> {
    const SHARED: &[Term] = &[
        Term::new("cost", "What one unit costs to recruit."),
        Term::new("maintenance", "What one unit costs each turn."),
        Term::new("income", "What a nation gets each turn."),
        LOSSES,
    ];
    let own = rules.figures;
    let shared = SHARED.iter();
    shared
        .filter(move |figure| own.iter().all(|it| it.name != figure.name))
        .chain(own)
}

/// The figure of every battle. One that has it only for whole sides declares it again.
pub const LOSSES: Term = Term::new("losses", "What a unit or a side loses in a battle.");

/// Every limit of a rule set that a script may waive.
pub fn limits(rules: &Declared) -> impl Iterator<Item = &'static Term> + use<> {
    const SHARED: &[Term] = &[Term::new(
        "money",
        "An order is paid from what the treasury holds.",
    )];
    SHARED.iter().chain(rules.limits)
}
