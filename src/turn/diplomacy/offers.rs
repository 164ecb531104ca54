//! Offers of peace and alliance, and the treaty that is made when both nations have ordered it.

use super::{DiplomaticOrder, announce, are_wars_news};
use crate::game::{Bond, Game, Holder, NationId, OrderId};
use crate::schema::OrderKind;
use crate::turn::{Ending, Order, Status, Turn, Verdict};

/// The effect that holds two nations' standing attacks on each other back, until one attacks afresh.
pub const PEACE: &str = "peace";

/// What two nations may agree to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Treaty {
    Peace,
    Alliance,
}

impl Treaty {
    const BOTH: [Self; 2] = [Self::Peace, Self::Alliance];

    fn order(self) -> DiplomaticOrder {
        match self {
            Self::Peace => DiplomaticOrder::Peace,
            Self::Alliance => DiplomaticOrder::Ally,
        }
    }

    /// The effect that an offer is while it stands.
    fn effect(self) -> &'static str {
        match self {
            Self::Peace => "offer of peace",
            Self::Alliance => "offer of alliance",
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Peace => "peace",
            Self::Alliance => "an alliance",
        }
    }
}

/// Makes the treaty if the other nation has offered it, and otherwise leaves the offer for it to accept.
pub fn offer(turn: &mut Turn, order: &Order, treaty: Treaty) -> Verdict {
    let nation = order.nation;
    let target: NationId = order.needed_target()?;
    turn.remember(order);
    let answered: Vec<OrderId> = turn
        .remembered(treaty.order())
        .filter(|offer| offer.nation == target && offer.target() == Some(nation))
        .map(|offer| offer.row)
        .collect();
    let standing = turn.game.effect_with(treaty.effect(), target, nation);
    if answered.is_empty() && standing.is_none() {
        return Ok(leave_offer(&mut turn.game, nation, target, treaty));
    }
    let told = make_treaty(turn, target, nation, treaty);
    for row in answered {
        turn.close(row, Ending::done(&told));
    }
    Ok(Ending::done(told))
}

/// Lets an offer stand for as long as the house rule says. The other nation may still accept it in this turn.
fn leave_offer(game: &mut Game, nation: NationId, target: NationId, treaty: Treaty) -> Ending {
    let other = game.name(target).to_owned();
    let turns = game.rulebook.rule("offer turns").whole();
    if turns == 0 {
        return Ending::lapsed(format!(
            "{other} did not order {} too",
            treaty.order().name()
        ));
    }
    let is_made = match treaty {
        Treaty::Peace => super::have_treaty(game, nation, target),
        Treaty::Alliance => game.are_allies(nation, target),
    };
    if is_made && !game.are_at_war(nation, target) {
        return Ending::lapsed(format!(
            "you have {} with {other} already",
            treaty.in_words()
        ));
    }
    let last_turn = game.turn() + turns;
    game.end_effects(Holder::Nation(nation), |earlier| {
        earlier.with == Some(target) && earlier.is(treaty.effect())
    });
    game.add_effect_between(treaty.effect(), nation, target, Some(last_turn));
    Ending::done(format!(
        "{other} has been offered {}, and may accept up to turn {last_turn}",
        treaty.in_words()
    ))
}

/// Gives what is told of it. An alliance is a peace too.
fn make_treaty(turn: &mut Turn, first: NationId, second: NationId, treaty: Treaty) -> String {
    let game = &mut turn.game;
    game.end_bond(Bond::War, second, first);
    game.end_effects_between(Treaty::Peace.effect(), first, second);
    game.end_effects_between(PEACE, first, second);
    game.add_effect_between(PEACE, first, second, None);
    let made = match treaty {
        Treaty::Peace => "have made peace",
        Treaty::Alliance => {
            game.end_effects_between(treaty.effect(), first, second);
            game.begin_bond(Bond::Alliance, first, second);
            "are now allies"
        }
    };
    let told = format!("{} and {} {made}", game.name(first), game.name(second));
    if are_wars_news(game) {
        announce(turn, [first, second], format!("{told}."));
    } else {
        turn.news(format!("{told}."));
    }
    told
}

/// Takes back all that two nations have offered each other.
pub fn end_offers(game: &mut Game, a: NationId, b: NationId) {
    for treaty in Treaty::BOTH {
        game.end_effects_between(treaty.effect(), a, b);
    }
}

/// Once the orders are over, tells each nation of this turn's offers to it that still stand.
pub fn deliver_offers(turn: &mut Turn) {
    for treaty in Treaty::BOTH {
        let offers: Vec<Order> = turn.remembered(treaty.order()).cloned().collect();
        let mut delivered = foldhash::HashSet::default();
        for offer in offers {
            if let Some(target) = offer.target::<NationId>()
                && delivered.insert((offer.nation, target))
            {
                deliver(turn, &offer, target, treaty);
            }
        }
    }
}

fn deliver(turn: &mut Turn, offer: &Order, target: NationId, treaty: Treaty) {
    let game = &turn.game;
    let standing = game.effect_with(treaty.effect(), offer.nation, target);
    if let Some(last_turn) = standing.and_then(|standing| standing.until) {
        let giver = game.name(offer.nation);
        let told = format!(
            "{giver} offers you {}. To accept, order {} with {giver} as Target, by turn {last_turn}.",
            treaty.in_words(),
            offer.name
        );
        return turn.tell(target, told);
    }
    let was_done = turn
        .ending_of(offer.row)
        .is_some_and(|ending| ending.status == Status::Done);
    if was_done && game.are_at_war(offer.nation, target) {
        let why = format!("war broke out with {}", game.name(target));
        turn.close(offer.row, Ending::lapsed(why));
    }
}
