//! What is allowed in a turn, but may not be meant. `check` warns of it beforehand, and `run` with the results,
//! since at night nobody runs `check`.

use foldhash::HashMap;

use crate::game::{Game, OrderId, RowId, Settings, TableId, nation, order, setting};
use crate::report::Played;
use crate::report::view::{OrderRow, ReportReader, Treasury, TurnFacts};
use crate::schema::{Decimal, Problem, Problems, Text};
use crate::turn::{Closed, Status, When, when};

/// A doubt about one order.
pub struct OrderDoubt {
    /// The order's place among the turn's orders.
    pub order: usize,
    /// `repeated`, `answered` or `gone`.
    pub kind: &'static str,
    pub reason: String,
}

/// The doubts about a turn's orders. `start` is the game before the turn, with the submissions in it. `closed` and
/// `typed` each have every order of the turn.
pub fn of_orders(start: &Game, closed: &[Closed], typed: &[OrderRow]) -> Vec<OrderDoubt> {
    let mut doubts = repeats(start, typed);
    for (position, order) in closed.iter().enumerate() {
        doubts.extend(left_over(start, position, order));
    }
    doubts
}

/// Every doubt about a turn that has been played from `start`, as a warning for the GM.
pub fn warnings(start: &Game, played: &Played) -> Problems {
    let facts = TurnFacts::of(played);
    let view = facts.view(ReportReader::Gm);
    let closed = &played.outcome.record.orders;
    let typed: Vec<OrderRow> = view.orders().collect();
    let mut warnings = vec![];
    for OrderDoubt { order, reason, .. } in of_orders(start, closed, &typed) {
        let row = &typed[order];
        let warning = Problem::warning(format!("{}, \"{}\": {reason}", row.nation, row.describe()));
        // An order that was sent in had no cell before the turn.
        let place = cell_for(start, closed[order].row, &reason)
            .or_else(|| Some(format!("Orders, row {}", row.row?)));
        warnings.push(Problem {
            at: place,
            ..warning
        });
    }
    warnings.extend(
        view.treasuries()
            .filter_map(|it| cannot_pay_again(start, &it)),
    );
    warnings.extend(fixed_dice(start));
    warnings
}

/// Warns if the dice are not random.
pub fn fixed_dice(game: &Game) -> Option<Problem> {
    let dice = Some(game.get(Settings, setting::DICE)).filter(|dice| dice != "random")?;
    let warning = Problem::warning(format!("every die is set to its {dice}"))
        .help("clear this cell before a real turn");
    Some(game.point(warning, Settings, setting::DICE))
}

/// The cell of the column that a reason starts with, or else the order's own.
pub fn cell_for(game: &Game, row: OrderId, reason: &str) -> Option<String> {
    let column = reason
        .split_once(':')
        .and_then(|(column, _)| game.table(TableId::Orders).find_slot(column));
    let cell = column
        .into_iter()
        .chain([order::ORDER.slot])
        .find_map(|slot| game.address(row.any(), slot));
    cell.map(|cell| cell.to_string())
}

/// Orders that were probably entered twice, and both take effect.
fn repeats(game: &Game, typed: &[OrderRow]) -> Vec<OrderDoubt> {
    let mut firsts: HashMap<(Text, Text), usize> = HashMap::default();
    let mut doubts = vec![];
    for (position, order) in typed.iter().enumerate() {
        if order.status != Status::Done {
            continue;
        }
        let likeness = (
            order.nation.clone(),
            game.twins().sentence_key(&order.describe()),
        );
        let first = *firsts.entry(likeness).or_insert(position);
        if first != position {
            let earlier = typed[first]
                .row
                .map_or("an earlier one".into(), |row| format!("row {row}"));
            doubts.push(OrderDoubt {
                order: position,
                kind: "repeated",
                reason: format!("it is the same as {earlier}, and both count"),
            });
        }
    }
    doubts
}

/// An order that may have been left in this turn by accident: its nation is gone, or it has a result already.
fn left_over(game: &Game, position: usize, closed: &Closed) -> Option<OrderDoubt> {
    let is_standing = when(game, &game.get(closed.row, order::TURN)) == Ok(When::Every);
    let (kind, reason) = match closed.nation {
        _ if closed.ending.status == Status::Rejected => return None,
        Some(nation) if game.get(nation, nation::STATUS) == "gone" => (
            "gone",
            format!(
                "{} has left the game, and its order still counts",
                game.name(nation)
            ),
        ),
        _ if !is_standing
            && !game.is_blank(closed.row, order::RESULT)
            && !super::posted::is_offer(game, closed.row) =>
        {
            (
                "answered",
                "Result: it has one already, and counts again".into(),
            )
        }
        _ => return None,
    };
    Some(OrderDoubt {
        order: position,
        kind,
        reason,
    })
}

/// Warns of a nation that another turn like this would put in debt. The turn itself reports one that is in debt.
fn cannot_pay_again(game: &Game, treasury: &Treasury) -> Option<Problem> {
    let closing = treasury.closing?;
    let deficit = treasury.maintenance.saturating_sub(treasury.income);
    if !(Decimal::ZERO..deficit).contains(&closing) {
        return None;
    }
    let warning = Problem::warning(format!("{} cannot pay for another turn", treasury.nation));
    Some(game.point(warning, game.find(&treasury.nation)?, nation::TREASURY))
}
