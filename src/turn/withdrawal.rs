//! The option `withdraw` of `Defend`: defenders who are outnumbered by so much leave before the fighting.

use super::marches::end_march;
use super::retreat::{fall_back, way_out};
use super::{BattleId, Ending, Order, Role, Turn, Verdict};
use crate::game::{Game, NationId, PlaceId, UnitId, Value, read};
use crate::schema::number::{self, counted, show};
use crate::schema::{Column, Decimal, Kind, Need, OrderKind, Phase, Text, Verb, name, order_kinds};

pub const WITHDRAW: Column = Column::new(
    "withdraw",
    Kind::Text,
    "The odds, such as 2 or 3 to 2, by which the attackers must outnumber you for your units to leave without \
     a fight.",
)
.also(&["withdraw at", "withdraw if outnumbered", "retreat"])
.since(2);

/// For a battle that has no `Defend` of its own.
pub const DEFEND: Verb = Verb::new(
    "Defend",
    Phase::Prepare,
    "With the option withdraw, has Units (blank: all) at Place leave if they are outnumbered.",
)
.units(Need::Optional)
.place(Need::Required)
.since(2);

order_kinds! {
    /// What a `Defend` with the option is remembered as, apart from whatever the battle remembers.
    PlannedRetreat: Withdrawal
}

/// Carries out a `Defend`: first what the battle makes of it, and then its withdrawal.
pub(super) fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    let battles_own = turn.battle_rules().carry_out(turn, order).transpose()?;
    let Some(typed) = order.option::<Text>(WITHDRAW.name) else {
        return Ok(battles_own.unwrap_or(Ending::done("units always defend where they stand")));
    };
    if order.place.is_none() {
        return Err(Ending::rejected(
            "Options",
            "with no map, there is nowhere to withdraw to",
        ));
    }
    let ratio = ratio(&typed).ok_or_else(|| {
        let why =
            format!("for withdraw, \"{typed}\" is not odds of 1 to 1 or more; write 2, or 3 to 2");
        Ending::rejected("Options", why)
    })?;
    turn.remember(&Order {
        name: PlannedRetreat::Withdrawal.name().into(),
        count: Some(ratio),
        ..order.clone()
    });
    let told = format!("they withdraw if outnumbered {} to 1 or more", show(ratio));
    Ok(match battles_own.filter(|_| order.options.len() > 1) {
        Some(ending) => Ending::done(format!("{}; {told}", ending.reason)),
        None => Ending::done(told),
    })
}

/// The option and its odds, in words such as `withdraw if outnumbered 2:1`, where a colon may be part of the odds.
pub(super) fn split_option(item: &str) -> Option<(&str, &str)> {
    let (word, odds) = item.split_once(' ')?;
    let is_option = word.chars().all(char::is_alphabetic) && WITHDRAW.is_called(word);
    (is_option && ratio(odds).is_some()).then_some((word, odds))
}

/// The number that `2`, `2 to 1` or `if outnumbered 3:2` means, if it is 1 or more.
fn ratio(typed: &str) -> Option<Decimal> {
    let typed = typed.to_lowercase();
    let mut odds = typed.as_str();
    for word in ["if", "when", "outnumbered", "at", "by"] {
        odds = odds.strip_prefix(word).unwrap_or(odds);
        odds = odds.trim_start_matches([' ', ':', '=']);
    }
    let marks = [":", "-to-", "to", "-"];
    let parts = marks.iter().find_map(|mark| odds.split_once(mark));
    let (theirs, ours) = parts.unwrap_or((odds, "1"));
    let [theirs, ours] = [theirs, ours].map(|side| read::number(&Value::text(side.trim())).ok());
    let ratio = number::share(theirs?, ours.filter(|&ours| ours > Decimal::ZERO)?);
    (ratio >= Decimal::ONE).then_some(ratio)
}

impl Turn {
    /// Takes the defenders who are outnumbered as their orders say out of a battle that has just been opened.
    pub(super) fn withdraw_the_outnumbered(&mut self, battle: BattleId) {
        let fight = self.battle(battle);
        if fight.road.is_some() || fight.is_naval || fight.is_bombardment() {
            return;
        }
        // Every nation decides before any has left.
        let mut plans = vec![];
        for order in self.remembered(PlannedRetreat::Withdrawal) {
            if order.place == fight.place && fight.role_of(order.nation) == Some(Role::Defender) {
                let strengths = Role::BOTH
                    .map(|role| seen_by(&self.game, order.nation, &fight.side(role).units));
                if is_outnumbered(&self.game, &strengths, order.count.unwrap_or_default()) {
                    plans.push((order.clone(), self.ways_out(order, battle)));
                }
            }
        }
        for (order, ways) in plans {
            self.withdraw(&order, ways);
        }
    }

    /// Each of an order's rows in a battle that is able to move, with where it can go.
    fn ways_out(&self, order: &Order, battle: BattleId) -> Vec<(UnitId, Option<PlaceId>)> {
        let game = &self.game;
        let fight = self.battle(battle);
        let named = order.units_now(game);
        let mut units = fight.side(Role::Defender).units.clone();
        units.retain(|&unit| {
            game.nation_of(unit) == order.nation
                && (order.units.is_empty() || named.contains(&unit))
                && self.rules.campaign.can_move(game, unit)
        });
        let mut ways = vec![];
        for unit in units {
            // Nobody falls back twice in a turn.
            let is_fresh = game.place_of(unit).is_some() && !game.marks(unit).fell_back;
            let may_leave = is_fresh && !self.rules.campaign.is_under_siege(game, unit);
            ways.push((unit, way_out(self, unit, fight).filter(|_| may_leave)));
        }
        ways
    }

    /// Sends off the rows that have a way out, and tells their nation.
    fn withdraw(&mut self, order: &Order, ways: Vec<(UnitId, Option<PlaceId>)>) {
        let mut gone = 0;
        let mut trapped = 0;
        let mut refuges = vec![];
        for (unit, refuge) in ways {
            match refuge {
                // Another order of the nation has sent it off.
                _ if self
                    .game
                    .place_of(unit)
                    .is_some_and(|at| Some(at) != order.place) => {}
                Some(refuge) => {
                    gone += self.game.count(unit);
                    fall_back(self, unit, Some(refuge));
                    end_march(&mut self.game, unit);
                    if !refuges.contains(&refuge) {
                        refuges.push(refuge);
                    }
                }
                None => trapped += self.game.count(unit),
            }
        }
        let mut told = vec![];
        if gone > 0 {
            let refuges = name::join(refuges.iter().map(|&to| self.game.name(to)), "and");
            told.push(format!("{} withdrew to {refuges}", counted(gone, "unit")));
        }
        if trapped > 0 {
            told.push(format!(
                "{} could not get away, and fought",
                counted(trapped, "unit")
            ));
        }
        if !told.is_empty() {
            let told = name::join(told, "and");
            self.tell(
                order.nation,
                format!("At {} you were outnumbered: {told}.", order.site),
            );
        }
    }
}

/// Those of some rows that a nation can see.
fn seen_by(game: &Game, nation: NationId, units: &[UnitId]) -> Vec<UnitId> {
    let mut seen = units.to_vec();
    seen.retain(|&unit| game.nation_of(unit) == nation || !game.is_hidden(unit));
    seen
}

/// Whether the attackers are so many times the defenders: in men, or in units where a side has no men.
fn is_outnumbered(game: &Game, sides: &[Vec<UnitId>; 2], ratio: Decimal) -> bool {
    let mut heads = sides.each_ref().map(|units| game.men_in_all(units));
    if heads.contains(&0) {
        heads = sides.each_ref().map(|units| game.count_all(units));
    }
    let [attackers, defenders] = heads;
    number::share(attackers, defenders) >= ratio
}
