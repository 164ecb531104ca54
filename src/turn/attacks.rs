//! Groups a turn's attacks into battles: those that come together are fought when the first of them is.

use foldhash::HashMap;

use super::{Order, Turn};
use crate::game::OrderId;
use crate::schema::{Phase, Text};

/// What a campaign says of attacks, so that they can be grouped.
pub trait Muster {
    /// An attack that has reached the field, with its units.
    type Attack;

    /// Judges an attack and brings its units to the field. If none get there, it closes the order.
    fn set_out(&self, turn: &mut Turn, order: Order) -> Option<Self::Attack>;

    /// Whether a later attack at the same place belongs in the battle of those that have gathered.
    fn joins(&self, turn: &Turn, gathered: &[Self::Attack], order: &Order) -> bool;

    /// Fights the one battle of these forces, and closes their orders.
    fn give_battle(&self, turn: &mut Turn, forces: Vec<Self::Attack>);
}

/// An attack or a special order that is still to be played.
enum WaitingAttack {
    UnderWay(Box<Order>),
    Row(OrderId),
}

/// Plays the attacks under way, then this turn's attacks and special orders in row order. An attack that
/// does not reach the field brings no other forward.
pub fn play_attacks(turn: &mut Turn, muster: &impl Muster, under_way: Vec<Order>) {
    turn.battle_rules().before_attacks(turn);
    let old = under_way
        .into_iter()
        .map(Box::new)
        .map(WaitingAttack::UnderWay);
    let new = turn
        .open_orders(Phase::Fight)
        .into_iter()
        .map(WaitingAttack::Row);
    let attacks: Vec<WaitingAttack> = old.chain(new).collect();
    let by_site = by_site(turn, &attacks);
    let mut waiting: Vec<Option<WaitingAttack>> = attacks.into_iter().map(Some).collect();

    for index in 0..waiting.len() {
        let Some(first) = begin(turn, &mut waiting[index]) else {
            continue;
        };
        if first.is_special {
            let ending = turn.carry_out(&first);
            turn.close(first.row, ending);
            continue;
        }
        let site = turn.game.twins().key(&first.site);
        let Some(force) = muster.set_out(turn, first) else {
            continue;
        };
        let mut forces = vec![force];
        for (other, as_written) in by_site.get(&site).into_iter().flatten() {
            if waiting[*other].is_some()
                && muster.joins(turn, &forces, as_written)
                && let Some(order) = begin(turn, &mut waiting[*other])
            {
                forces.extend(muster.set_out(turn, order));
            }
        }
        muster.give_battle(turn, forces);
    }
}

/// For the key of each site, the well-formed attacks on it, each after its position in `attacks`.
fn by_site(turn: &Turn, attacks: &[WaitingAttack]) -> HashMap<Text, Vec<(usize, Order)>> {
    let mut by_site: HashMap<Text, Vec<(usize, Order)>> = HashMap::default();
    for (index, attack) in attacks.iter().enumerate() {
        let order = match attack {
            WaitingAttack::UnderWay(order) => Ok(Order::clone(order)),
            WaitingAttack::Row(row) => turn.peek(*row),
        };
        if let Ok(order) = order
            && !order.is_special
        {
            by_site
                .entry(turn.game.twins().key(&order.site))
                .or_default()
                .push((index, order));
        }
    }
    by_site
}

/// Ends an attack's wait. `None` if it has been played already, or is rejected as it is admitted.
fn begin(turn: &mut Turn, attack: &mut Option<WaitingAttack>) -> Option<Order> {
    match attack.take()? {
        WaitingAttack::UnderWay(order) => Some(*order),
        WaitingAttack::Row(row) => turn.admit(row),
    }
}
