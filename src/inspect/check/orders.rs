//! The orders that would be rejected, and those that are allowed but doubtful.

use serde::Serialize;

use super::samples::{DiceDependence, Sample, recurring};
use crate::game::OrderId;
use crate::inspect::Trials;
use crate::inspect::odds::BattleOdds;
use crate::orders::doubts;
use crate::report::view::{OrderRow, View};
use crate::schema::Text;
use crate::turn::{Closed, Status};

/// An attack is hopeless if it is lost this often, and costs the defenders less than the attackers.
const HOPELESS: f64 = 0.95;

/// Something about one order.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// The cell to look at. An order that a player has sent in has none yet.
    pub at: Option<String>,
    /// The row that the order has, or will have, in the Orders sheet.
    pub row: Option<u32>,
    pub nation: Text,
    /// The whole order, in words.
    pub order: String,
    /// `rejected`, `lapsed`, `partial`, `hopeless`, `repeated`, `answered` or `gone`.
    pub kind: &'static str,
    pub reason: String,
    #[serde(flatten)]
    pub luck: DiceDependence,
}

/// A finding, and its order's place among the turn's orders.
struct BareFinding {
    order: usize,
    kind: &'static str,
    reason: String,
    luck: DiceDependence,
}

/// The rejected orders and the doubtful ones, each in row order.
pub fn findings(
    trials: &Trials,
    view: &View,
    samples: &[Sample],
    battles: &[(Option<OrderId>, BattleOdds)],
) -> (Vec<Finding>, Vec<Finding>) {
    let game = &trials.start;
    let closed = &trials.first.record.orders;
    let typed: Vec<OrderRow> = view.orders().collect();
    let mut doubts = shortfalls(samples);
    doubts.extend(
        battles
            .iter()
            .filter_map(|(row, odds)| hopeless(closed, (*row)?, odds)),
    );
    let shared = doubts::of_orders(game, closed, &typed).into_iter();
    doubts.extend(shared.map(|doubt| BareFinding {
        order: doubt.order,
        kind: doubt.kind,
        reason: doubt.reason,
        luck: DiceDependence::NONE,
    }));
    doubts.retain(|doubt| doubt.order < closed.len());
    doubts.sort_by_key(|doubt| doubt.order);
    let mut findings = vec![];
    for doubt in doubts {
        let order = &typed[doubt.order];
        findings.push(Finding {
            at: doubts::cell_for(game, closed[doubt.order].row, &doubt.reason),
            row: order.row,
            nation: order.nation.clone(),
            order: order.describe(),
            kind: doubt.kind,
            reason: doubt.reason,
            luck: doubt.luck,
        });
    }
    findings
        .into_iter()
        .partition(|finding| finding.kind == Status::Rejected.name())
}

/// The orders that in any trial were not done in full.
fn shortfalls(samples: &[Sample]) -> Vec<BareFinding> {
    let found = recurring(
        samples,
        |sample| &sample.shortfalls,
        |(order, ending)| (*order, ending.status.name()),
    );
    let doubts = found
        .into_iter()
        .map(|((order, ending), luck)| BareFinding {
            order: *order,
            kind: ending.status.name(),
            reason: ending.reason.clone(),
            luck,
        });
    doubts.collect()
}

fn hopeless(closed: &[Closed], row: OrderId, odds: &BattleOdds) -> Option<BareFinding> {
    let expected = &odds.expected;
    // In some games a weaker side attacks to trade losses, and does not expect to win.
    let is_a_trade =
        expected.defender_losses > 0.0 && expected.defender_losses >= expected.attacker_losses;
    if expected.defender_wins < HOPELESS || is_a_trade || expected.happens < 0.5 {
        return None;
    }
    let depends_on_dice = odds.margins.defender_wins > 0.0;
    let how = if depends_on_dice {
        "all but surely"
    } else {
        "certainly"
    };
    Some(BareFinding {
        order: closed.binary_search_by_key(&row, |order| order.row).ok()?,
        kind: "hopeless",
        reason: format!("the attack would {how} be beaten by {}", odds.defender),
        luck: DiceDependence {
            depends_on_dice,
            chance: expected.happens * expected.defender_wins,
        },
    })
}
