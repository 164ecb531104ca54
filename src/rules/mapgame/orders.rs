//! Judges the orders, and keeps those that wait on the turn's battles until their end is known.

use std::collections::BTreeMap;

use super::columns::country;
use super::declared::Mapgame;
use super::facts::Facts;
use super::field::failed_guerrilla;
use super::verbs::{
    ATTACK, BIOLOGICAL, DEFEND, MOVE, NUKE_CLASS, NUKES, ONE_ATTACK, PEACE, SUPPORT, TROOPS,
};
use super::{Memory, wars};
use crate::game::{Game, NationId, OrderId, nation, place};
use crate::schema::name;
use crate::schema::number::{counted, show};
use crate::turn::{Clash, Ending, Order, Role, Turn, Verdict, shared_orders};

/// A nation's `Defend` for a place. In a game with no map, one that names no place serves for any.
pub fn defence<'t>(turn: &'t Turn, nation: NationId, site: &str) -> Option<&'t Order> {
    defence_at(turn, nation, site).or_else(|| defence_at(turn, nation, ""))
}

fn defence_at<'t>(turn: &'t Turn, nation: NationId, site: &str) -> Option<&'t Order> {
    turn.remembered(DEFEND.name)
        .find(|order| order.nation == nation && turn.game.same_name(&order.site, site))
}

/// The `Support` orders that count for a nation against an enemy.
pub fn helpers(turn: &Turn, nation: NationId, enemy: NationId) -> impl Iterator<Item = &Order> {
    turn.remembered(SUPPORT.name)
        .filter(move |support| support.target() == Some(nation) && support.nation != enemy)
}

impl Mapgame {
    /// An order that waits on the battles lapses for now, and [`close_plans`] has the last word.
    pub(super) fn obey(&self, turn: &mut Turn, order: &Order) -> Verdict {
        match order.name.as_str() {
            name if name == ATTACK.name => self.attack(turn, order),
            name if name == DEFEND.name => defend(turn, order),
            name if name == SUPPORT.name => support(turn, order),
            name if name == MOVE.name => relocate(turn, order),
            name if name == PEACE.name => {
                turn.remember(order);
                Ok(Ending::lapsed(format!(
                    "you are not at war with {}",
                    turn.game.show(&order.target)
                )))
            }
            _ => shared_orders::carry_out(turn, order),
        }
    }

    fn attack(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let target = enemy(&turn.game, order)?;
        check_means(turn, order)?;
        // Where no place is named, each enemy is a place of its own.
        let is_first = !turn.remembered(ATTACK.name).any(|earlier| {
            earlier.nation == order.nation
                && turn.game.same_name(&earlier.site, &order.site)
                && (!order.site.is_empty() || earlier.target == order.target)
        });
        turn.remember(order);
        order.require(ONE_ATTACK, is_first, || {
            format!("you have already ordered one{} this turn", at(order))
        })?;
        let (battle, failed_claims) =
            self.fight(turn, Clash::of(order, target, order.units.clone()), order);
        let result = turn
            .battle(battle)
            .winner
            .map_or("drawn", |_| turn.battle(battle).result(Role::Attacker));
        let told = match turn.scratch::<Memory>().scores.get(&battle) {
            Some(&[ours, theirs]) => format!("{result}, {} to {}", show(ours), show(theirs)),
            None => result.to_owned(),
        };
        Ok(ending(told, &failed_claims))
    }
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

fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    check_means(turn, order)?;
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

fn support(turn: &mut Turn, order: &Order) -> Verdict {
    let whom = turn.game.show(&order.target);
    if turn
        .remembered(SUPPORT.name)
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

/// Distance plays no part in the algorithm, so units go anywhere in a turn.
fn relocate(turn: &mut Turn, order: &Order) -> Verdict {
    let to = order
        .place
        .ok_or_else(|| Ending::lapsed("with no map, nobody needs to move"))?;
    let units = match order.from {
        _ if !order.units.is_empty() => order.units.clone(),
        Some(from) => turn.game.units_of_at(order.nation, from),
        None => vec![],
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

/// Rejects an attack or defence with weapons or troops that its nation may not use.
fn check_means(turn: &mut Turn, order: &Order) -> Result<(), Ending> {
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
    let troops = Facts::of(turn).nation(order.nation, country::TROOPS);
    let sent = order.count.unwrap_or_default();
    order.require(TROOPS, sent <= troops, || {
        format!("it sends {}, and you have {}", show(sent), show(troops))
    })
}

/// The attack that a script's battle amounts to: its special order, with no more troops than there are.
pub fn as_attack(game: &Game, clash: &Clash) -> Order {
    match clash
        .order
        .as_ref()
        .filter(|order| order.nation == clash.nation)
    {
        Some(order) => {
            let count = order
                .count
                .map(|count| count.min(game.get(order.nation, country::TROOPS)));
            Order {
                count,
                ..order.clone()
            }
        }
        None => Order {
            nation: clash.nation,
            ..Order::default()
        },
    }
}

/// Ends each `Defend`, `Support` and `Peace` that came to something, now that the battles are over.
pub fn close_plans(turn: &mut Turn) {
    let facts = Facts::of(turn);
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
            ending(told, failed_guerrilla(&facts, &order).as_slice()),
        );
    }
    // All are judged before any takes effect, so that two nations may both order it.
    let mut peaces: Vec<Order> = turn.remembered(PEACE.name).cloned().collect();
    peaces.retain(|order| {
        order
            .target()
            .is_some_and(|target| wars::began(&turn.game, order.nation, target).is_some())
    });
    for order in &peaces {
        make_peace(turn, order);
    }
}

fn make_peace(turn: &mut Turn, order: &Order) {
    let nations = [order.nation, order.target().unwrap_or_default()];
    let [maker, enemy] = nations.map(|nation| turn.game.name(nation).to_owned());
    if wars::began(&turn.game, nations[0], nations[1]).is_some() {
        wars::make_peace(&mut turn.game, nations[0], nations[1]);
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

fn ending(told: String, failed_claims: &[String]) -> Ending {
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
