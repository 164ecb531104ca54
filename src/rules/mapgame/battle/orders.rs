//! Judges the orders, and keeps those that wait on the turn's battles until their end is known.

use std::collections::BTreeMap;

use super::columns::country;
use super::facts::ScoringFacts;
use super::field::failed_guerrilla;
use super::verbs::{BIOLOGICAL, BattleOrder, NUKE_CLASS, NUKES, ONE_ATTACK, TROOPS};
use crate::game::{Game, NationId, OrderId, nation};
use crate::schema::number::{counted, show};
use crate::schema::{UsualOrder, name};
use crate::turn::{Clash, Ending, Order, Role, Turn, Verdict};

/// A nation's `Defend` for a place. In a game with no map, one that names no place serves for any.
pub fn defence<'t>(turn: &'t Turn, nation: NationId, site: &str) -> Option<&'t Order> {
    defence_at(turn, nation, site).or_else(|| defence_at(turn, nation, ""))
}

fn defence_at<'t>(turn: &'t Turn, nation: NationId, site: &str) -> Option<&'t Order> {
    turn.remembered(BattleOrder::Defend)
        .find(|order| order.nation == nation && turn.game.same_name(&order.site, site))
}

/// The `Support` orders that count for a nation against an enemy.
pub fn helpers(turn: &Turn, nation: NationId, enemy: NationId) -> impl Iterator<Item = &Order> {
    turn.remembered(BattleOrder::Support)
        .filter(move |support| support.target() == Some(nation) && support.nation != enemy)
}

/// As good as a `Support` from each ally of the defender that has given none to either side, and is not the
/// attacker's ally too.
pub fn allies_in_defence(turn: &Turn, defender: NationId, attacker: NationId) -> Vec<Order> {
    let game = &turn.game;
    let mut allies: Vec<NationId> = game.all().collect();
    allies.retain(|&ally| {
        ally != attacker
            && game.are_allies(ally, defender)
            && !game.are_allies(ally, attacker)
            && game.get(ally, nation::STATUS) != "gone"
    });
    for support in helpers(turn, defender, attacker).chain(helpers(turn, attacker, defender)) {
        allies.retain(|&ally| ally != support.nation);
    }
    allies.sort_by_key(|&ally| name::key(game.name(ally)));
    allies.into_iter().map(Order::blank).collect()
}

/// Rejects an attack that its nation has no means for, or has made already.
pub fn check_attack(turn: &mut Turn, facts: &ScoringFacts, order: &Order) -> Result<(), Ending> {
    check_means(turn, facts, order)?;
    // Where no place is named, each enemy is a place of its own.
    let is_first = !turn.remembered(UsualOrder::Attack).any(|earlier| {
        earlier.nation == order.nation
            && turn.game.same_name(&earlier.site, &order.site)
            && (!order.site.is_empty() || earlier.target == order.target)
    });
    turn.remember(order);
    order.require(ONE_ATTACK, is_first, || {
        format!("you have already ordered one{} this turn", at(order))
    })
}

/// It lapses for now, and [`close_plans`] has the last word.
pub fn defend(turn: &mut Turn, facts: &ScoringFacts, order: &Order) -> Verdict {
    check_means(turn, facts, order)?;
    if defence_at(turn, order.nation, &order.site).is_some() {
        return Err(Ending::rejected(
            "one defence",
            format!("you have already ordered one{} this turn", at(order)),
        ));
    }
    turn.remember(order);
    Ok(Ending::lapsed(format!(
        "you were not attacked{}",
        at(order)
    )))
}

/// It lapses for now, and [`close_plans`] has the last word.
pub fn support(turn: &mut Turn, order: &Order) -> Verdict {
    let whom = turn.game.show(&order.target);
    if turn
        .remembered(BattleOrder::Support)
        .any(|earlier| earlier.nation == order.nation && earlier.target == order.target)
    {
        return Err(Ending::rejected(
            "one support",
            format!("you already support {whom} this turn"),
        ));
    }
    turn.remember(order);
    Ok(Ending::lapsed(format!(
        "{whom} fought no battle in which you could help"
    )))
}

/// Rejects an attack or defence with weapons or troops that its nation may not use.
fn check_means(turn: &Turn, facts: &ScoringFacts, order: &Order) -> Result<(), Ending> {
    order.require(BIOLOGICAL.name, !order.has(BIOLOGICAL.name), || {
        "such weapons are banned".into()
    })?;
    if order
        .option::<i64>(NUKES.name)
        .is_some_and(|nukes| nukes > 0)
        && !order.has(NUKE_CLASS.name)
    {
        let classes = turn
            .game
            .rulebook
            .table(NUKE_CLASS.name)
            .into_iter()
            .flat_map(|table| table.names());
        let why = format!(
            "nukes need a class; add \"nuke class: \" and then {}",
            name::join(classes, "or")
        );
        return Err(Ending::rejected("Options", why));
    }
    let troops = facts.nation(order.nation, country::TROOPS);
    let sent = order.count.unwrap_or_default();
    order.require(TROOPS, sent <= troops, || {
        format!("it sends {}, and you have {}", show(sent), show(troops))
    })
}

/// The order that gives a clash its attacker's plan. A special order sends no more troops than there are.
pub fn as_attack(game: &Game, clash: &Clash) -> Order {
    match clash
        .order
        .as_ref()
        .filter(|order| order.nation == clash.nation)
    {
        Some(order) if !order.is_special => order.clone(),
        Some(order) => {
            let count = order
                .count
                .map(|count| count.min(game.get(order.nation, country::TROOPS)));
            Order {
                count,
                ..order.clone()
            }
        }
        None => Order::blank(clash.nation),
    }
}

/// Ends each `Defend` and `Support` that came to something, now that the battles are over.
pub fn close_plans(turn: &mut Turn, facts: &ScoringFacts) {
    let mut used: BTreeMap<OrderId, (Order, i64)> = BTreeMap::new();
    for battle in &turn.record.battles {
        let [attacker, defender] = Role::BOTH.map(|role| battle.side(role).nation());
        let helpers = helpers(turn, attacker, defender).chain(helpers(turn, defender, attacker));
        for order in helpers.chain(defence(turn, defender, &battle.site)) {
            used.entry(order.row)
                .or_insert_with(|| (order.clone(), 0))
                .1 += 1;
        }
    }
    for (order, battles) in used.into_values() {
        let told = format!("it counted in {}", counted(battles, "battle"));
        turn.close(
            order.row,
            ending(told, failed_guerrilla(facts, &order).as_slice()),
        );
    }
}

pub fn ending(told: String, failed_claims: &[String]) -> Ending {
    if failed_claims.is_empty() {
        Ending::done(told)
    } else {
        Ending::partial(format!("{told}; but {}", failed_claims.join(", and ")))
    }
}

/// ` at Arden`, or nothing for an order that names no place.
fn at(order: &Order) -> String {
    if order.site.is_empty() {
        String::new()
    } else {
        format!(" at {}", order.site)
    }
}
