//! What was made of the posts that count, as the GM and the players are told it; and the likely readings, as the
//! GM is offered them in the Orders sheet.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::post::SentenceRead;
use super::{SubmittedOrder, typed};
use crate::game::{Game, NationId, OrderId, Value, order};
use crate::schema::number::counted;
use crate::schema::{Problem, Problems, Text};
use crate::turn::{self, When};

/// What the `Result` of an offered row starts with.
const OFFERED: &str = "Offered for turn ";
/// The most lines of one nation's that its report and the results list.
const MOST_LISTED: usize = 100;

/// The lines of a turn's posts that gave an order, or might have.
#[derive(Debug, Clone, Default, Serialize)]
pub struct PostedLines {
    pub read: Vec<ReadLine>,
    pub unread: Vec<UnreadLine>,
}

/// An order, and the line that gave it.
#[derive(Debug, Clone, Serialize)]
pub struct ReadLine {
    pub nation: Text,
    pub text: String,
    /// The whole order, in words.
    pub order: String,
    /// The cells of its row that are not blank, by their columns.
    pub cells: BTreeMap<&'static str, Text>,
}

/// A line that was not carried out, or not all of it.
#[derive(Debug, Clone, Serialize)]
pub struct UnreadLine {
    /// The file or the cell that has its post.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub at: String,
    pub nation: Text,
    pub text: String,
    pub why: String,
    /// The likely reading, in words.
    pub suggestion: Option<String>,
    /// Those of its likely rows that the Orders sheet does not have yet.
    #[serde(skip)]
    to_offer: Vec<SubmittedOrder>,
}

/// The rows of Orders that were offered for the coming turn, by their nation and their `Result`.
#[derive(Default)]
pub struct Offers(HashMap<(NationId, Text), Vec<OrderId>>);

impl Offers {
    pub fn of(game: &Game) -> Self {
        let mut offers = Self::default();
        for row in game.all::<OrderId>().filter(|&row| is_offer(game, row)) {
            let [nation, result] =
                [order::NATION, order::RESULT].map(|field| game.show(&game.get(row, field)));
            if let Some(nation) = game.find(&nation) {
                offers.0.entry((nation, result)).or_default().push(row);
            }
        }
        offers
    }
}

/// Whether a row of Orders is a likely reading that was offered for the coming turn.
pub fn is_offer(game: &Game, row: OrderId) -> bool {
    let result = game.show(&game.get(row, order::RESULT));
    result.starts_with(&format!("{OFFERED}{},", game.turn()))
}

/// The `Result` of the rows that are offered for a line.
fn offer_note(game: &Game, text: &str) -> Text {
    let note = format!(
        "{OFFERED}{}, from \"{text}\". To accept it, take the ? out of Turn.",
        game.turn()
    );
    note.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

impl PostedLines {
    /// Adds a sentence of a nation's post, which is `at` a file or a cell. Gives the rows that the GM has accepted for it.
    pub(super) fn add(
        &mut self,
        game: &Game,
        offers: &Offers,
        nation: NationId,
        at: &str,
        sentence: SentenceRead,
    ) -> Vec<OrderId> {
        let SentenceRead {
            text,
            mut certain,
            why,
            unread_text,
            likely,
        } = sentence;
        let offered = offers
            .0
            .get(&(nation, offer_note(game, &unread_text)))
            .map_or(&[][..], Vec::as_slice);
        let when = |row: OrderId| turn::when(game, &game.get(row, order::TURN));
        let mut accepted = offered.to_vec();
        accepted.retain(|&row| {
            when(row).is_ok_and(|when| {
                [When::Blank, When::Every, When::Turn(game.turn())].contains(&when)
            })
        });
        let option_columns = turn::option_columns(game);
        certain.extend(accepted.iter().map(|&row| SubmittedOrder {
            nation: game.name(nation).into(),
            is_standing: when(row) == Ok(When::Every),
            cells: super::form::as_typed(game, row, &option_columns),
        }));

        self.read.extend(certain.iter().map(|order| ReadLine {
            nation: order.nation.clone(),
            text: text.clone(),
            order: order.describe(),
            cells: order.named_cells(),
        }));
        if let Some(why) = why.filter(|_| accepted.len() < likely.len().max(1)) {
            let suggestions: Vec<String> = likely.iter().map(SubmittedOrder::describe).collect();
            self.unread.push(UnreadLine {
                at: at.to_owned(),
                nation: game.name(nation).into(),
                text: unread_text,
                why,
                suggestion: (!likely.is_empty()).then(|| suggestions.join("; ")),
                to_offer: if offered.is_empty() { likely } else { vec![] },
            });
        }
        accepted
    }

    /// Adds a row to Orders for each likely reading that has none, and gives the rows. No turn runs them as they are.
    pub fn offer(&self, game: &mut Game) -> Vec<(OrderId, String)> {
        let mut rows = vec![];
        for line in &self.unread {
            for order in &line.to_offer {
                let when = match order.is_standing {
                    true => "every?".to_owned(),
                    false => format!("{}?", game.turn()),
                };
                let first = [Value::text(when), Value::text(order.nation.clone())];
                let note = Value::text(offer_note(game, &line.text));
                let cells = first.into_iter().chain(order.cells.iter().map(typed));
                let row = game.add_row::<OrderId>(cells.chain([note]));
                rows.push((row, format!("{}, {}", order.nation, order.describe())));
            }
        }
        rows
    }

    /// Whether some likely reading is not in the Orders sheet yet.
    pub fn has_more_to_offer(&self) -> bool {
        self.unread.iter().any(|line| !line.to_offer.is_empty())
    }

    /// What the GM is told of the lines that a turn did not carry out.
    pub fn warnings(&self) -> Problems {
        let mut warnings = vec![];
        for (line, left_out) in self.listed() {
            let UnreadLine {
                at,
                nation,
                text,
                why,
                ..
            } = line;
            let mut warning = Problem::warning(format!(
                "{nation} posted \"{text}\", which was not carried out: {why}"
            ))
            .at(at);
            if let Some(suggestion) = &line.suggestion {
                warning = warning.help(format!(
                    "it may mean: {suggestion}. To run that, undo the turn; then `turnsheet offer` puts it in the Orders sheet for you to accept"
                ));
            }
            warnings.push(warning);
            warnings.extend(left_out.map(|more| {
                Problem::warning(format!("{more} of {nation}'s post went the same way")).at(at)
            }));
        }
        warnings
    }

    /// What the players are told of them, each with the name of its nation.
    pub(super) fn notices(&self) -> Vec<(Text, String)> {
        let mut notices = vec![];
        for (line, left_out) in self.listed() {
            notices.push((
                line.nation.clone(),
                format!("Not carried out from your post: {}", line.told()),
            ));
            notices.extend(
                left_out.map(|more| (line.nation.clone(), format!("Nor were {more} of it."))),
            );
        }
        notices
    }

    /// Each nation's first lines that were not carried out. The last comes with a count of any more.
    fn listed(&self) -> impl Iterator<Item = (&UnreadLine, Option<String>)> {
        self.unread
            .chunk_by(|a, b| a.nation == b.nation)
            .flat_map(|lines| {
                let more = lines.len().saturating_sub(MOST_LISTED);
                let left_out = move |nth| {
                    (nth == MOST_LISTED && more > 0).then(|| counted(more as i64, "more line"))
                };
                lines
                    .iter()
                    .zip(1..=MOST_LISTED)
                    .map(move |(line, nth)| (line, left_out(nth)))
            })
    }
}

impl UnreadLine {
    /// The line, why it was not carried out, and what it may mean.
    pub fn told(&self) -> String {
        let told = format!("\"{}\" ({}).", self.text, self.why);
        match &self.suggestion {
            Some(suggestion) => format!("{told} It may mean: {suggestion}."),
            None => told,
        }
    }
}
