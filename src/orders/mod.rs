//! Orders from players: their submissions in, and next turn's forms out.

mod claims;
mod columns;
pub mod doubts;
mod form;
mod inbox;
mod judge;
mod pasted;
mod post;
mod posted;
mod response;
mod stamp;

use std::collections::BTreeMap;

use foldhash::HashSet;
pub use form::forms;
pub use inbox::Inbox;
pub use judge::{Received, receive};
pub use posted::{PostedLines, ReadLine, UnreadLine};
use serde::{Deserialize, Serialize};

use crate::game::{Field, Game, NationId, OrderId, Value, order};
use crate::report::view::{OrderCells, describe_order};
use crate::schema::{Text, number};
use crate::turn::{Audience, News, When, rows_for};

/// The columns of Orders that a player fills in, in the order of the sheet.
const FIELDS: [Field<OrderId, Value>; 7] = [
    order::ORDER,
    order::UNITS,
    order::FROM,
    order::PLACE,
    order::TARGET,
    order::COUNT,
    order::OPTIONS,
];

/// What a turn took from the submissions. A turn's record keeps it, so that a replay needs no file's date.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Intake {
    /// The orders that count. Files follow the order of their nations, and each keeps the order of its rows.
    orders: Vec<SubmittedOrder>,
    /// What players are told about their submissions, each with the name of the nation that is told.
    notices: Vec<(Text, String)>,
    /// The fingerprints of this turn's responses, by which the next turn tells a late one from an old one.
    pub seen: Vec<String>,
    /// The hash of each file that waits for a later turn, with the turn in which it was first read.
    held: BTreeMap<String, i64>,
    /// What players are told of the lines of their posts that were not carried out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread_lines: Vec<(Text, String)>,
    /// The posts of the Posts sheet that have had their turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pasted: Vec<pasted::ReadMark>,
}

/// One order, as a player typed it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct SubmittedOrder {
    nation: Text,
    is_standing: bool,
    /// One for each of [`FIELDS`].
    cells: OrderCells,
}

impl SubmittedOrder {
    /// The order in words.
    fn describe(&self) -> String {
        describe_order(&self.cells) + if self.is_standing { ", every turn" } else { "" }
    }

    /// Its cells that are not blank, by their columns.
    fn named_cells(&self) -> BTreeMap<&'static str, Text> {
        let names = FIELDS.iter().map(|field| order::COLUMNS[field.slot].name);
        let mut cells: BTreeMap<_, _> = names.zip(self.cells.clone()).collect();
        cells.retain(|_, cell| !cell.is_empty());
        cells.extend(self.is_standing.then_some(("Turn", "every".into())));
        cells
    }
}

impl Intake {
    /// A copy of the game with the orders in it.
    pub fn added_to(&self, game: &Game) -> Game {
        let mut game = game.clone();
        self.add_to(&mut game);
        game
    }

    /// Adds the orders to the game, and ends the standing orders of the nations that sent them.
    fn add_to(&self, game: &mut Game) {
        let senders: HashSet<NationId> = self
            .orders
            .iter()
            .filter_map(|given| game.find(&given.nation))
            .collect();
        let turn = game.turn();
        let is_replaced = |&(_, nation): &(OrderId, NationId)| senders.contains(&nation);
        let replaced: Vec<_> = rows_for(game, |when| when == When::Every)
            .filter(is_replaced)
            .collect();
        for (row, _) in replaced {
            game.set(row, order::TURN, Value::Number((turn - 1).into()));
            game.set(
                row,
                order::RESULT,
                Value::text(format!("replaced by the orders sent for turn {turn}")),
            );
        }
        for given in &self.orders {
            let when = if given.is_standing {
                Value::text("every")
            } else {
                Value::Number(turn.into())
            };
            let first = [when, Value::text(given.nation.clone())];
            game.add_row::<OrderId>(first.into_iter().chain(given.cells.iter().map(typed)));
        }
        self.pasted.iter().for_each(|mark| mark.write(game));
    }

    /// What one nation is told about its submissions, apart from the lines of its posts.
    pub fn notices_of_files(&self, nation: &str) -> Vec<String> {
        let own = self.notices.iter().filter(|(to, _)| to == nation);
        own.map(|(_, text)| text.clone()).collect()
    }

    /// What players are told about their submissions.
    pub fn notices(&self, game: &Game) -> impl Iterator<Item = News> {
        self.notices
            .iter()
            .chain(&self.unread_lines)
            .filter_map(|(nation, text)| {
                Some(News {
                    to: Audience::Nation(game.find(nation)?),
                    text: text.clone(),
                })
            })
    }
}

/// The players who have neither ordered nor passed for the coming turn. Standing orders do not count.
pub fn silent(game: &Game) -> Vec<NationId> {
    let heard = ordered(game);
    game.all()
        .filter(|&nation| game.is_player(nation) && !heard.contains(&nation))
        .collect()
}

/// The nations that have a row of Orders for the coming turn only.
fn ordered(game: &Game) -> HashSet<NationId> {
    rows_for_now(game).map(|(_, nation)| nation).collect()
}

/// The rows of Orders for the coming turn only, each with its nation.
fn rows_for_now(game: &Game) -> impl Iterator<Item = (OrderId, NationId)> {
    rows_for(game, |when| {
        when == When::Blank || when == When::Turn(game.turn())
    })
}

/// A cell as the spreadsheet would hold it, had the text been typed there.
fn typed(text: &Text) -> Value {
    number::written_exactly(text).map_or_else(|| Value::text(text.clone()), Value::Number)
}
