//! War, peace and alliances.

use super::declared::nation::{ALLIES, AT_WAR_WITH};
use crate::game::{Effect, Field, Game, Holder, NationId, OrderId, RowId, Value};
use crate::turn::{Ending, Order, Turn, Verdict};

/// Holds two nations' standing attacks on each other back, until one of them attacks afresh.
const PEACE: &str = "peace";

type Relation = Field<NationId, Vec<NationId>>;

pub fn are_allies(game: &Game, a: NationId, b: NationId) -> bool {
    holds(game, ALLIES, a, b)
}

pub fn are_at_war(game: &Game, a: NationId, b: NationId) -> bool {
    holds(game, AT_WAR_WITH, a, b)
}

/// `Peace` or `Ally`: it lapses, unless the other nation has ordered the same or goes on to.
pub fn offer(turn: &mut Turn, order: &Order) -> Verdict {
    let (nation, target): (NationId, NationId) = (order.nation, order.target().unwrap_or_default());
    turn.remember(order);
    let answered: Vec<OrderId> = turn
        .remembered(&order.name)
        .filter(|offer| offer.nation == target && offer.target() == Some(nation))
        .map(|offer| offer.row)
        .collect();
    if answered.is_empty() {
        return Ok(Ending::lapsed(format!(
            "{} did not order {} too",
            turn.game.name(target),
            order.name
        )));
    }
    end(&mut turn.game, AT_WAR_WITH, nation, target);
    forget_peace(&mut turn.game, nation, target);
    turn.game.add_effect(Effect {
        with: Some(nation),
        ..Effect::new(PEACE, Holder::Nation(target), turn.number())
    });
    let made = if order.name == "Ally" {
        begin(&mut turn.game, ALLIES, target, nation);
        "are now allies"
    } else {
        "have made peace"
    };
    let told = format!(
        "{} and {} {made}",
        turn.game.name(target),
        turn.game.name(nation)
    );
    turn.news(format!("{told}."));
    answered
        .into_iter()
        .for_each(|row| turn.close(row, Ending::done(told.clone())));
    Ok(Ending::done(told))
}

/// Makes an attack lapse if the two made peace this turn, or since an old order was given.
pub fn keep_peace(
    game: &Game,
    nation: NationId,
    target: NationId,
    is_old_order: bool,
) -> Result<(), Ending> {
    let mut treaties =
        [(nation, target), (target, nation)]
            .into_iter()
            .flat_map(|(holder, with)| {
                game.effects_of(Holder::Nation(holder))
                    .filter(move |effect| effect.with == Some(with) && effect.is(PEACE))
            });
    let name = game.name(target);
    match treaties
        .next()
        .filter(|_| !are_at_war(game, nation, target))
    {
        Some(peace) if peace.from == game.turn() => {
            Err(Ending::lapsed(format!("peace was made with {name}")))
        }
        Some(_) if is_old_order => Err(Ending::lapsed(format!(
            "there is peace with {name}, which only an Attack for one turn can break"
        ))),
        _ => Ok(()),
    }
}

/// Puts two nations at war, which ends their alliance.
pub fn declare_war(turn: &mut Turn, nation: NationId, target: NationId) {
    forget_peace(&mut turn.game, nation, target);
    end(&mut turn.game, ALLIES, nation, target);
    if !are_at_war(&turn.game, nation, target) {
        begin(&mut turn.game, AT_WAR_WITH, nation, target);
        // The public is not told, since that would put a name to the "unknown forces" of a battle.
        let told = format!(
            "{} is now at war with {}.",
            turn.game.name(nation),
            turn.game.name(target)
        );
        turn.tell(nation, told.clone());
        turn.tell(target, told);
    }
}

fn forget_peace(game: &mut Game, a: NationId, b: NationId) {
    for (holder, with) in [(a, b), (b, a)] {
        game.end_effects(Holder::Nation(holder), |effect| {
            effect.with == Some(with) && effect.is(PEACE)
        });
    }
}

fn holds(game: &Game, relation: Relation, a: NationId, b: NationId) -> bool {
    let lists = |one: NationId, other: NationId| {
        game.value(one.any(), relation.slot)
            .items()
            .contains(&Value::Nation(other))
    };
    a != b && (lists(a, b) || lists(b, a))
}

fn begin(game: &mut Game, relation: Relation, a: NationId, b: NationId) {
    for (one, other) in [(a, b), (b, a)] {
        let mut listed = game.get(one, relation);
        if !listed.contains(&other) {
            listed.push(other);
            game.set(one, relation, listed);
        }
    }
}

fn end(game: &mut Game, relation: Relation, a: NationId, b: NationId) {
    if holds(game, relation, a, b) {
        for (one, other) in [(a, b), (b, a)] {
            game.set(
                one,
                relation,
                game.get(one, relation)
                    .into_iter()
                    .filter(|&listed| listed != other)
                    .collect(),
            );
        }
    }
}
