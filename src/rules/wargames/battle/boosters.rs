//! Morale boosters, their rolls and their waits. What they leave behind is in the Effects sheet.

use super::cells;
use super::declared::{BattleOrder, DURING_BATTLE, Numbers, OUT_OF_BATTLE, TIMING};
use crate::game::{Effect, Game, Holder, NationId};
use crate::schema::number::show;
use crate::schema::{Decimal, Entry, Rule, RuleColumn, Text, name};
use crate::turn::dice::Owner;
use crate::turn::{About, Amount, BattleId, Die, Ending, Figure, Order, Role, Turn, Verdict};

/// The effects that add their value to a figure. The detail of each is its line's name.
pub const MORALE_BOOSTER: &str = "morale booster";
pub const CAP_BOOSTER: &str = "cap booster";
pub const TAKEN_BOOSTER: &str = "taken booster";
/// Bars the booster that its detail names.
const WAIT: &str = "booster wait";
/// A nation has boosters for its next match of this turn.
const READY: &str = "booster ready";

/// How a booster came off.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoosterResult {
    Success,
    Failure,
    Wound,
}

/// A booster that a nation is taking.
struct TakenBooster<'r> {
    rules: &'r Numbers,
    booster: &'r Entry,
    about: About,
    /// The other side of the match, if it is taken during one.
    enemy: Option<NationId>,
}

/// Judges a `Boost`. One out of battle is taken at once, and one during battle waits for a match.
pub fn order(rules: &Numbers, turn: &mut Turn, order: &Order) -> Verdict {
    let name: Text = order.target().unwrap_or_default();
    let (Some(booster), Some(timing)) =
        (rules.boosters.get(&name), order.option::<Text>(TIMING.name))
    else {
        let why =
            format!("a booster needs \"timing: {OUT_OF_BATTLE}\" or \"timing: {DURING_BATTLE}\"");
        return Err(Ending::rejected("Options", why));
    };
    let is_during_battle = timing == DURING_BATTLE;
    if booster
        .cell(if is_during_battle {
            cells::BATTLE_MORALE
        } else {
            cells::MORALE
        })
        .is_blank()
    {
        return Err(Ending::rejected(
            "timing",
            format!("{name} cannot be taken {timing}"),
        ));
    }
    let holder = Holder::Nation(order.nation);
    let waits = turn
        .game
        .effects_of(holder)
        .filter(|effect| effect.is(WAIT) && name::same(&effect.detail, &name));
    let last_turn = waits.map(|wait| wait.until.unwrap_or(i64::MAX)).max();
    order.require("wait", last_turn.is_none(), || {
        match last_turn.and_then(|last| last.checked_add(1)) {
            Some(next) => format!("{name} cannot be taken again before turn {next}"),
            None => format!("{name} cannot be taken until the GM allows it"),
        }
    })?;

    let is_once = booster.cell(cells::ONCE_A_TURN).is_on();
    let is_repeat = turn.remembered(BattleOrder::Boost).any(|earlier| {
        earlier.nation == order.nation
            && earlier.target == order.target
            && (is_once || waits_for_a_match(earlier) == is_during_battle)
    });
    order.require("one booster", !is_repeat, || {
        format!(
            "{name} may be ordered only once in a turn{}",
            if is_once { "" } else { " for each timing" }
        )
    })?;
    turn.remember(order);
    if is_during_battle {
        turn.game.set_effect(Effect {
            until: Some(turn.number()),
            ..Effect::new(READY, holder, turn.number())
        });
        return Ok(Ending::lapsed("there was no match to take it in"));
    }
    Ok(TakenBooster {
        rules,
        booster,
        about: About::nation(order.nation),
        enemy: None,
    }
    .take(turn)
    .1)
}

/// Takes the boosters that either side of a match has kept for it.
pub fn take_during_battle(rules: &Numbers, turn: &mut Turn, battle: BattleId) {
    for role in Role::BOTH {
        let about = turn.about_side(battle, role);
        let enemy = turn.battle(battle).side(role.enemy()).nation();
        let holder = Holder::Nation(about.nation);
        if turn.game.effect(holder, READY).is_none() {
            continue;
        }
        turn.game.end_effects(holder, |effect| effect.is(READY));
        let mut boosts: Vec<Order> = turn
            .remembered(BattleOrder::Boost)
            .filter(|boost| boost.nation == about.nation)
            .cloned()
            .collect();
        boosts.retain(waits_for_a_match);
        for boost in boosts {
            let Some(booster) = rules.boosters.get(&turn.game.show(&boost.target)) else {
                continue;
            };
            let (luck, ending) = TakenBooster {
                rules,
                booster,
                about: about.clone(),
                enemy: Some(enemy),
            }
            .take(turn);
            turn.close(boost.row, ending);
            let line = format!(
                "At dusk the {}s' {} {}.",
                role.name(),
                booster.name,
                luck.told()
            );
            turn.battle_mut(battle).story.push(line);
        }
    }
}

fn waits_for_a_match(boost: &Order) -> bool {
    boost
        .option::<Text>(TIMING.name)
        .is_some_and(|timing| timing == DURING_BATTLE)
}

/// Once the matches are over, the boosters that found none have lapsed.
pub fn stand_down(turn: &mut Turn) {
    for nation in turn.game.all::<NationId>() {
        turn.game
            .end_effects(Holder::Nation(nation), |effect| effect.is(READY));
    }
}

pub fn reward_victory(rules: &Numbers, turn: &mut Turn, winner: NationId) {
    let turns = (turn.number() + 1, rules.victory_turns.whole());
    grant(
        &mut turn.game,
        winner,
        MORALE_BOOSTER,
        "victory",
        Some(rules.victory.number()),
        turns,
    );
}

/// Adds a line to a figure for each of a nation's effects of this name.
pub fn add_those_in_force(figure: &mut Figure, game: &Game, nation: NationId, name: &str) {
    for effect in game
        .effects_of(Holder::Nation(nation))
        .filter(|effect| effect.is(name))
    {
        let label = if effect.detail.is_empty() {
            &effect.name
        } else {
            &effect.detail
        };
        figure.add(Amount::new(effect.value.unwrap_or_default(), label.clone()));
    }
}

impl TakenBooster<'_> {
    fn take(&self, turn: &mut Turn) -> (BoosterResult, Ending) {
        let rules = self.rules;
        let booster = self.booster;
        let nation = self.about.nation;
        let now = turn.number();
        let luck = self.roll(turn);
        let (morale, label) = match luck {
            BoosterResult::Success => (
                self.timed(cells::MORALE, cells::BATTLE_MORALE),
                booster.name.to_string(),
            ),
            BoosterResult::Failure => (
                self.timed(cells::FAILURE, cells::BATTLE_FAILURE),
                format!("failed {}", booster.name),
            ),
            BoosterResult::Wound => (booster.cell(cells::WOUND), "wounded general".to_owned()),
        };
        let game = &mut turn.game;
        let lasting = (now, rules.booster_turns.whole());
        grant(
            game,
            nation,
            MORALE_BOOSTER,
            &label,
            Some(morale.number()),
            lasting,
        );
        if let Some(enemy) = self.enemy.filter(|_| luck == BoosterResult::Failure) {
            let gain = Some(booster.cell(cells::ENEMY_GAINS).number());
            grant(
                game,
                enemy,
                MORALE_BOOSTER,
                &format!("enemy's {label}"),
                gain,
                lasting,
            );
        }
        for (effect, column) in [(CAP_BOOSTER, cells::CAP), (TAKEN_BOOSTER, cells::TAKEN)] {
            let points = Some(booster.cell(column).number());
            grant(
                game,
                nation,
                effect,
                &booster.name,
                points,
                (now, rules.side_effect_turns.whole()),
            );
        }
        let after_wound = Some(booster.cell(cells::WOUND_WAIT))
            .filter(|wait| luck == BoosterResult::Wound && !wait.is_blank());
        let wait = after_wound.unwrap_or(booster.cell(cells::WAIT)).whole();
        grant(game, nation, WAIT, &booster.name, None, (now + 1, wait));

        let sign = if morale.number() > Decimal::ZERO {
            "+"
        } else {
            ""
        };
        let points = show(morale.number());
        let last = now + lasting.1 - 1;
        let mut told = format!(
            "the {} {}: {sign}{points} morale to the end of turn {last}",
            booster.name,
            luck.told()
        );
        if wait > 0 {
            told += &format!(", and no more before turn {}", now + wait + 1);
        }
        (luck, Ending::done(told))
    }

    fn roll(&self, turn: &mut Turn) -> BoosterResult {
        let failure = self.chance(
            turn,
            "failure chance",
            self.timed(cells::FAILURE_CHANCE, cells::BATTLE_FAILURE_CHANCE),
        );
        let wound = match self.enemy {
            Some(_) => self.chance(turn, "wound chance", self.booster.cell(cells::WOUND_CHANCE)),
            None => Decimal::ZERO,
        };
        if failure.is_zero() && wound.is_zero() {
            return BoosterResult::Success;
        }
        let nation = self.about.nation;
        let timing = if self.enemy.is_some() {
            DURING_BATTLE
        } else {
            OUT_OF_BATTLE
        };
        let name = format!("{}, {} {timing}", turn.game.name(nation), self.booster.name);
        let stream = turn.fresh_stream(&name, Owner::Nation(nation));
        let roll = Decimal::from(turn.roll(stream, Die::sides(100), "outcome"));
        let is_one_roll = self.rules.one_roll_for_a_wound.is_on();
        let highest_failure = if is_one_roll {
            wound + failure
        } else {
            failure
        };
        turn.note_need(1, || {
            format!(
                "needed {} or more to succeed",
                highest_failure.floor() + Decimal::ONE
            )
        });
        let (is_wounded, has_failed) = match is_one_roll {
            true => (roll <= wound, roll <= wound + failure),
            false => (
                !wound.is_zero() && turn.chance(stream, wound, "wound"),
                roll <= failure,
            ),
        };
        match (is_wounded, has_failed) {
            (true, _) => BoosterResult::Wound,
            (_, true) => BoosterResult::Failure,
            _ => BoosterResult::Success,
        }
    }

    fn chance(&self, turn: &mut Turn, figure: &'static str, chance: &Rule) -> Decimal {
        if chance.is_blank() {
            return Decimal::ZERO;
        }
        let about = self.about.clone().in_phase(self.booster.name.clone());
        turn.work_then(Figure::of(figure, chance), &about, |chance| {
            chance.at_least(0).at_most(100);
        })
    }

    /// The booster's cell for the timing at which it is taken.
    fn timed(&self, out_of_battle: RuleColumn, during_battle: RuleColumn) -> &Rule {
        match self.enemy {
            Some(_) => self.booster.cell(during_battle),
            None => self.booster.cell(out_of_battle),
        }
    }
}

impl BoosterResult {
    fn told(self) -> &'static str {
        match self {
            Self::Success => "raised spirits",
            Self::Failure => "failed",
            Self::Wound => "ended with the general wounded",
        }
    }
}

/// Gives a nation an effect for a number of turns, unless it would do nothing.
fn grant(
    game: &mut Game,
    nation: NationId,
    name: &str,
    detail: &str,
    value: Option<Decimal>,
    (from, turns): (i64, i64),
) {
    if turns > 0 && value != Some(Decimal::ZERO) {
        let detail = detail.into();
        let until = Some(from + turns - 1);
        game.add_effect(Effect {
            value,
            detail,
            until,
            ..Effect::new(name, Holder::Nation(nation), from)
        });
    }
}
