//! The campaign of `mapgame`: a nation attacks any place, and the winner takes it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::game::{self, Bond, Game, NationId, PlaceId, Settings, UnitId, columns, nation, place};
use crate::rules::mapgame::NO_BATTLE_YET;
use crate::rules::part::{CampaignForces, CampaignPart, Declarations};
use crate::schema::number::{counted, show};
use crate::schema::{Aim, Column, Columns, Decimal, Kind, Need, Phase, Verb, numbers, order_kinds};
use crate::turn::diplomacy::{self, DiplomaticOrder};
use crate::turn::retreat::Nerves;
use crate::turn::{
    BattleId, CampaignRules, Clash, Ending, Order, Role, Turn, Verdict, conquest, shared_orders,
};

pub const PART: CampaignPart = CampaignPart {
    declares: Declarations {
        columns: Columns {
            settings: calendar::COLUMNS,
            ..Columns::NONE
        },
        verbs: VERBS,
        ..Declarations::NONE
    },
    forces: CampaignForces::Nations,
    build: |game| Arc::new(Mapgame::read(&game.rulebook)),
};

mod calendar {
    use super::*;

    columns! { Settings, after game::setting::COLUMNS;
        YEAR: Option<Decimal> = crate::rules::mapgame::YEAR;
        YEARS_PER_TURN: Decimal = Column::new("Years per turn", Kind::Number(0, 1_000_000), "How far each turn moves Year on.").blank_is_rule("years per turn");
    }
}

const VERBS: &[Verb] = &[ATTACK, PEACE, MOVE];

order_kinds! {
    /// The campaign's own orders.
    CampaignOrder of VERBS: Attack, Peace, Move
}

const ATTACK: Verb = Verb::new(
    "Attack",
    Phase::Fight,
    "Fights Target (blank: the owner) at Place, with Count troops (blank: all).",
)
.units(Need::Optional)
.place(Need::Required)
.target(Need::Optional, Aim::Nation)
.count(Need::Optional)
.counting_men();

const PEACE: Verb = Verb::new(
    "Peace",
    Phase::Prepare,
    "Ends your war with Target. From format 2 it is an offer, and Target must order it too.",
)
.target(Need::Required, Aim::Nation);

const MOVE: Verb = Verb::new(
    "Move",
    Phase::Move,
    "Takes Units (or all at From, or Count of them) to any Place. No battle needs it.",
)
.units(Need::Optional)
.from(Need::Optional)
.place(Need::Required)
.count(Need::Optional);

numbers! {
    /// The campaign, with one game's rulings.
    Mapgame {
        rules: scored_from_the_start, winner_takes_the_place, least_margin, peace_takes_two,
            attacks_share_troops;
        tables: ;
    }
}

impl CampaignRules for Mapgame {
    fn play_orders(&self, turn: &mut Turn) {
        turn.play_phase(Phase::Prepare);
        turn.play_phase(Phase::Move);
        if self.attacks_share_troops.is_on() {
            judge_then_fight(turn);
        } else {
            turn.play_phase(Phase::Fight);
        }
        if self.scored_from_the_start.is_on() {
            self.take_places(turn, 0..turn.record.battles.len());
        }
        if self.peace_takes_two.is_on() {
            return;
        }
        // All are judged before any takes effect, so that two nations may both order it.
        let mut peaces: Vec<Order> = turn.remembered(CampaignOrder::Peace).cloned().collect();
        peaces.retain(|order| {
            order
                .target()
                .is_some_and(|target| turn.game.are_at_war(order.nation, target))
        });
        for order in &peaces {
            make_peace(turn, order);
        }
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.kind() {
            Some(CampaignOrder::Attack) => {
                judge_attack(turn, order)?;
                attack(turn, order)
            }
            Some(CampaignOrder::Move) => relocate(turn, order),
            // It lapses for now, and is judged when the battles are over.
            Some(CampaignOrder::Peace) if !self.peace_takes_two.is_on() => {
                turn.remember(order);
                let enemy = turn.game.show(&order.target);
                Ok(Ending::lapsed(format!("you are not at war with {enemy}")))
            }
            None if order.is(DiplomaticOrder::DeclareWar) => declare_war(turn, order),
            Some(CampaignOrder::Peace) | None => shared_orders::carry_out(turn, order),
        }
    }

    fn attack_by_script(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        if clash.nation == clash.target {
            return None;
        }
        clash.units.retain(|&unit| turn.game.is_living(unit));
        let garrison = garrison(&turn.game, &clash);
        turn.battle_rules().fight(turn, clash, garrison).ok()
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId, _survivors: &Nerves) {
        let [attacker, defender] = Role::BOTH.map(|role| turn.battle(battle).side(role).nation());
        go_to_war(turn, attacker, defender);
        // Where all battles are scored at once, a place waits to see who else wins there.
        if turn.are_orders_over() || !self.scored_from_the_start.is_on() {
            self.take_places(turn, battle.0..battle.0 + 1);
        }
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

impl Mapgame {
    /// Gives each place to the attacker that beat its owner by the widest margin in these battles.
    fn take_places(&self, turn: &mut Turn, battles: Range<usize>) {
        let mut claims: BTreeMap<PlaceId, Vec<(BattleId, Decimal)>> = BTreeMap::new();
        for battle in battles.map(BattleId) {
            if let Some((place, margin)) = self.claim(turn, battle) {
                claims.entry(place).or_default().push((battle, margin));
            }
        }
        for claims in claims.into_values() {
            // Of equal margins `max_by_key` gives the last, and the first row must win.
            let Some(&(best, _)) = claims.iter().rev().max_by_key(|&&(_, margin)| margin) else {
                continue;
            };
            conquest::take_place_won(&mut turn.game, &turn.record.battles[best.0]);
            for (battle, _) in claims {
                let fight = turn.battle_mut(battle);
                fight.story.push(if battle == best {
                    format!("The attackers took {}.", fight.site)
                } else {
                    format!("{} fell to another attacker.", fight.site)
                });
            }
        }
    }

    /// The place that a battle's attacker may take, and by what margin. A win that points did not decide
    /// counts as just wide enough.
    fn claim(&self, turn: &mut Turn, battle: BattleId) -> Option<(PlaceId, Decimal)> {
        if !self.winner_takes_the_place.is_on() {
            return None;
        }
        let place = conquest::place_won(&turn.game, turn.battle(battle))?;
        let least = self.least_margin.number();
        let margin = turn.battle_rules().margin(battle).unwrap_or(least);
        if margin < least {
            let too_close = format!("It takes a margin of {} to win the place.", show(least));
            turn.battle_mut(battle).story.push(too_close);
            return None;
        }
        Some((place, margin))
    }
}

/// Plays the attacks and special orders. Every attack is judged before any is fought, so that the battle knows
/// how many share a nation's troops.
fn judge_then_fight(turn: &mut Turn) {
    turn.battle_rules().before_attacks(turn);
    let rows = turn.open_orders(Phase::Fight);
    let mut accepted = BTreeMap::new();
    for &row in &rows {
        let is_attack = turn.peek(row).is_ok_and(|order| !order.is_special);
        if is_attack && let Some(order) = turn.admit(row) {
            match turn.attempt(|turn| judge_attack(turn, &order)) {
                Ok(()) => accepted.extend([(row, order)]),
                Err(ending) => turn.close(row, ending),
            }
        }
    }
    for row in rows {
        match accepted.remove(&row) {
            Some(order) => {
                let (Ok(ending) | Err(ending)) = turn.attempt_order(|turn| attack(turn, &order));
                turn.close(row, ending);
            }
            None => turn.play_order(row),
        }
    }
}

/// The shared order. The war's first battle is still to come, and may be a blitz.
fn declare_war(turn: &mut Turn, order: &Order) -> Verdict {
    let target = order.needed_target()?;
    if !turn.game.are_at_war(order.nation, target) {
        turn.game
            .end_effects_between(NO_BATTLE_YET, order.nation, target);
        turn.game
            .add_effect_between(NO_BATTLE_YET, order.nation, target, None);
    }
    shared_orders::carry_out(turn, order)
}

/// Puts two nations that have fought at war.
fn go_to_war(turn: &mut Turn, attacker: NationId, defender: NationId) {
    let game = &mut turn.game;
    if game
        .effect_between(NO_BATTLE_YET, attacker, defender)
        .is_some()
    {
        // This turn's other battles open the war too.
        game.end_effects_between(NO_BATTLE_YET, attacker, defender);
        game.add_effect_between(NO_BATTLE_YET, attacker, defender, Some(game.turn()));
    }
    if diplomacy::are_wars_news(game) {
        diplomacy::declare_war(turn, attacker, defender);
    } else {
        diplomacy::start_war(game, attacker, defender);
    }
}

/// The place that an attack takes with no battle, because it names no enemy and nobody owns that place.
fn unowned_goal(turn: &Turn, order: &Order) -> Option<PlaceId> {
    let may_take = order.target.is_blank() && turn.game.follows(conquest::UNOWNED_LAND);
    let is_land = |&place: &PlaceId| !turn.game.is_sea(place);
    order
        .place
        .filter(is_land)
        .filter(|&place| may_take && conquest::was_unowned(turn, place))
}

fn judge_attack(turn: &mut Turn, order: &Order) -> Result<(), Ending> {
    if unowned_goal(turn, order).is_some() {
        return Ok(());
    }
    let target = enemy(&turn.game, order)?;
    diplomacy::keep_peace(turn, order, target)?;
    turn.battle_rules().check_attack(turn, order, target)
}

fn attack(turn: &mut Turn, order: &Order) -> Verdict {
    if let Some(place) = unowned_goal(turn, order) {
        return Ok(conquest::claim(turn, order.nation, place, &[]));
    }
    let target = enemy(&turn.game, order)?;
    let battle_rules = turn.battle_rules();
    let clash = Clash::of(order, target, order.units.to_vec());
    let garrison = garrison(&turn.game, &clash);
    let battle = battle_rules.fight(turn, clash, garrison)?;
    Ok(battle_rules.outcome(turn, battle))
}

/// The target's rows at the place. They are there only for their abilities, so hidden ones stay out of it.
fn garrison(game: &Game, clash: &Clash) -> Vec<UnitId> {
    let mut units = game.units_of_at(clash.target, clash.place);
    units.retain(|&unit| !game.is_hidden(unit));
    units
}

fn enemy(game: &Game, order: &Order) -> Result<NationId, Ending> {
    let owner = order.place.and_then(|place| game.get(place, place::OWNER));
    let why = match (order.target().or(owner), order.place) {
        (Some(target), _) if target != order.nation => return Ok(target),
        (Some(_), _) => format!("it is blank, and {} is your own", order.site),
        (None, Some(_)) => format!("it is blank, and nobody owns {}", order.site),
        (None, None) => "it is blank, and Attack needs it".to_owned(),
    };
    Err(Ending::rejected("Target", why))
}

/// Distance plays no part in the algorithm, so units go anywhere in a turn.
fn relocate(turn: &mut Turn, order: &Order) -> Verdict {
    let to = order
        .place
        .ok_or_else(|| Ending::lapsed("with no map, nobody needs to move"))?;
    let units = match order.from {
        _ if !order.units.is_empty() => order.units.clone(),
        Some(from) => turn.game.units_of_at(order.nation, from).into(),
        None => vec![].into(),
    };
    if units.is_empty() {
        return Err(Ending::rejected(
            "Units",
            "Move needs Units, or a From where you have some",
        ));
    }
    turn.warn_of_units_not_at_from(order);
    let units = turn.pick_units(order, &units)?;
    units.iter().for_each(|&unit| turn.relocate(unit, to));
    Ok(Ending::done(format!(
        "{} moved to {}",
        counted(turn.game.count_all(&units), "unit"),
        order.site
    )))
}

fn make_peace(turn: &mut Turn, order: &Order) {
    let nations = match order.needed_target() {
        Ok(enemy) => [order.nation, enemy],
        Err(ending) => return turn.close(order.row, ending),
    };
    let [maker, enemy] = nations.map(|nation| turn.game.name(nation).to_owned());
    if turn.game.are_at_war(nations[0], nations[1]) {
        turn.game.end_bond(Bond::War, nations[0], nations[1]);
        let news = format!("The war between {maker} and {enemy} is over.");
        if nations
            .iter()
            .any(|&nation| turn.game.get(nation, nation::COVERT))
        {
            turn.tell(nations[1], news);
        } else {
            turn.news(news);
        }
    }
    turn.close(
        order.row,
        Ending::done(format!("the war with {enemy} is over")),
    );
}
