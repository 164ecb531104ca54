//! What one player may be told of their orders before the turn is run.
//!
//! The turn is tried in a copy of the game that has none of the other nations' secrets, so the receipt is the same
//! whatever they are.

use std::fmt;

use serde::Serialize;

use super::check::posts;
use crate::document::Document;
use crate::game::{
    AdjustmentId, AnyRow, Bond, Game, Holder, NationId, OrderId, RowId, TableId, UnitId, Value,
    leader, nation, order, place, unit,
};
use crate::loaded_game::LoadedGame;
use crate::orders::{PostedLines, Received};
use crate::report::Played;
use crate::report::view::{OrderRow, ReportReader, TurnFacts, as_number};
use crate::schema::number::show;
use crate::schema::{Decimal, OrderKind, Problems, Text};
use crate::turn::shared_orders::SharedOrder;
use crate::turn::{Account, Detail, Dice, Outcome, Status};

/// An order is said to be rejected only if it is with so many sets of trial dice.
const TRIALS: u64 = 4;

#[derive(Debug, Serialize)]
pub struct Receipt {
    pub nation: Text,
    pub turn: i64,
    #[serde(flatten)]
    pub posted: PostedLines,
    /// What the player is told of files that were refused, late or unreadable.
    pub notices: Vec<String>,
    /// All the nation's orders for the turn, in words, wherever they came from.
    pub orders: Vec<String>,
    pub rejected: Vec<RejectedOrder>,
    /// What those that are not rejected cost, payments included.
    #[serde(serialize_with = "as_number")]
    pub cost: Option<Decimal>,
    #[serde(serialize_with = "as_number")]
    pub treasury: Option<Decimal>,
}

#[derive(Debug, Serialize)]
pub struct RejectedOrder {
    pub order: String,
    pub reason: String,
}

impl Receipt {
    /// `start` is the game with the submissions in it.
    pub fn of(
        loaded: &LoadedGame,
        mut start: Game,
        received: Received,
        player: NationId,
    ) -> Result<Self, Problems> {
        start.muster();
        forget_secrets(&mut start, player);
        let is_foreign = |holder| is_foreign(&loaded.game, holder, player);
        let abilities =
            loaded
                .abilities
                .without_grants_to(&loaded.game, &loaded.book.sheets, is_foreign);
        let play = |trial| {
            let dice = Dice::trial(trial);
            loaded.play_with(abilities.hooks(), start.clone(), dice, Detail::Reports)
        };
        let first = play(0)?;
        let orders = orders_of(&start, &first, player);
        let mut rejected: Vec<usize> = (0..orders.len())
            .filter(|&at| orders[at].status == Status::Rejected)
            .collect();
        for trial in (1..TRIALS).filter(|_| first.record.used_dice) {
            let again = orders_of(&start, &play(trial)?, player);
            rejected.retain(|&at| {
                again
                    .get(at)
                    .is_some_and(|order| order.status == Status::Rejected)
            });
        }

        let nation = Text::from(start.name(player));
        let mut posted = received.posted;
        posted.read.retain(|line| line.nation == nation);
        posted.unread.retain(|line| line.nation == nation);
        // Which row of the Posts sheet it is would tell how many others have posted.
        posted.unread.iter_mut().for_each(|line| line.at.clear());
        let rejection = |at: usize| RejectedOrder {
            order: orders[at].describe(),
            reason: orders[at].reason.clone(),
        };
        Ok(Self {
            turn: start.turn(),
            posted,
            notices: received.intake.notices_of_files(&nation),
            orders: orders.iter().map(OrderRow::describe).collect(),
            rejected: rejected.into_iter().map(rejection).collect(),
            cost: Some(cost(&first, &orders, player)),
            treasury: start.get(player, nation::TREASURY),
            nation,
        })
    }
}

/// Takes out the GM's adjustments, and the other nations' orders, hidden units, marches, effects and abilities.
fn forget_secrets(game: &mut Game, player: NationId) {
    for row in game.all::<OrderId>() {
        if game.find(&game.show(&game.get(row, order::NATION))) != Some(player) {
            clear(game, row.any());
        }
    }
    for row in game.all::<AdjustmentId>() {
        game.set(
            row,
            crate::game::adjustment::TURN,
            Value::Number((game.turn() + 1).into()),
        );
    }
    for row in game.all::<UnitId>() {
        if game.nation_of(row) != player && game.is_hidden(row) {
            game.set(row, unit::COUNT, 0);
        }
    }
    let units = game.all().map(Holder::Unit);
    let leaders = game.all().map(Holder::Leader);
    let nations = game.all().map(Holder::Nation);
    let places = game.all().map(Holder::Place);
    let mut holders: Vec<Holder> = units.chain(leaders).chain(nations).chain(places).collect();
    holders.retain(|&holder| is_foreign(game, holder, player));
    for holder in holders {
        // Wars and alliances are public, and the player knows of its own treaties and of offers to it.
        game.end_effects(holder, |effect| {
            effect.with != Some(player)
                && ![Bond::War, Bond::Alliance]
                    .iter()
                    .any(|bond| effect.is(bond.effect()))
        });
        match holder {
            Holder::Game => {}
            Holder::Place(row) => game.set(row, place::ABILITIES, vec![]),
            Holder::Nation(row) => game.set(row, nation::ABILITIES, vec![]),
            Holder::Leader(row) => game.set(row, leader::ABILITIES, vec![]),
            Holder::Unit(row) => game.set(row, unit::ABILITIES, vec![]),
        }
    }
}

/// Whether a holder is another nation, one of its leaders or units, or a place that is not the player's.
fn is_foreign(game: &Game, holder: Holder, player: NationId) -> bool {
    match holder {
        Holder::Game => false,
        Holder::Place(place) => game.get(place, place::OWNER) != Some(player),
        Holder::Nation(nation) => nation != player,
        Holder::Leader(leader) => game.nation_of_leader(leader) != player,
        Holder::Unit(unit) => game.nation_of(unit) != player,
    }
}

fn clear(game: &mut Game, row: AnyRow) {
    for slot in 0..game.table(TableId::Orders).slots().len() {
        game.put(row, slot, Value::Blank);
    }
}

fn orders_of(start: &Game, outcome: &Outcome, player: NationId) -> Vec<OrderRow> {
    let played = Played::bare(start, outcome, &|_| None);
    let facts = TurnFacts::of(&played);
    facts.view(ReportReader::Nation(player)).orders().collect()
}

fn cost(outcome: &Outcome, orders: &[OrderRow], player: NationId) -> Decimal {
    let ledger = outcome.record.ledger.iter();
    let spent = ledger.filter(|it| it.nation == player && it.account == Account::Spent);
    let payments = orders
        .iter()
        .filter(|it| it.order == SharedOrder::Pay.name() && it.status == Status::Done);
    let paid =
        payments.filter_map(|it| crate::game::read::number(&Value::text(it.count.clone())).ok());
    spent
        .map(|it| -it.amount)
        .chain(paid)
        .fold(Decimal::ZERO, Decimal::saturating_add)
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut document =
            Document::titled(format!("Receipt for {}, turn {}", self.nation, self.turn));
        document.list(&self.notices);
        document.section_if_any(
            "How your post was read",
            posts::read_lines(&self.posted.read),
        );
        document.section_if_any(
            "Not carried out, unless the GM accepts it",
            posts::unread_lines(&self.posted.unread),
        );
        if self.orders.len() > self.posted.read.len() {
            document.section("All your orders", Document::of_list(&self.orders));
        }
        let rejected = self
            .rejected
            .iter()
            .map(|it| format!("{}. {}.", it.order, it.reason.trim_end_matches('.')));
        document.section_if_any("Orders that would be rejected", Document::of_list(rejected));
        document.gap();
        let cost = show(self.cost.unwrap_or_default());
        document.paragraph(match self.treasury {
            _ if self.orders.is_empty() => "You have no orders for this turn.".into(),
            Some(treasury) => format!(
                "Your orders cost {cost}, of the {} in your treasury.",
                show(treasury)
            ),
            None => format!("Your orders cost {cost}."),
        });
        document.small_print("What other nations do may still change how an order comes out.");
        document.fmt(f)
    }
}
