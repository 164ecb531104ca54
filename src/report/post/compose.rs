//! What a post says.

use super::forces::{armies, fallen};
use super::{Block, Line, Post};
use crate::report::summary::Tally;
use crate::report::view::{BattleReport, OrderRow, Presence, Treasury, View};
use crate::schema::name;
use crate::schema::number::{counted, show};

/// On a larger map, a player's post tells only of the places that it holds or stands in.
const MOST_PLACES: usize = 100;

impl Post {
    /// The public's post, or a player's.
    pub fn of(view: &View) -> Self {
        let mut post = Self::default();
        post.blocks.push(Block::Heading(1, view.title()));
        if view.nation().is_some() {
            post.say(format!("{}.", view.addressee()), "");
        }
        view.cautions()
            .into_iter()
            .for_each(|caution| post.say(caution, ""));
        if let Some(deadline) = view.deadline() {
            post.say("", deadline);
        }
        let news = |is_public: bool| view.news().filter(move |news| news.is_public == is_public);
        post.list(
            "For your eyes only",
            news(false).map(|news| Line::new("", news.text)),
        );
        post.battles(view);
        if view.nation().is_some() {
            post.own_affairs(view);
        }
        post.list("News", news(true).map(|news| Line::new("", news.text)));
        post.map(view);
        post.small_print(view);
        post
    }

    fn battles(&mut self, view: &View) {
        let battles = view.battles().collect::<Vec<_>>();
        let is_player = view.nation().is_some();
        if battles.is_empty() {
            return self.say(
                "",
                if is_player {
                    "You fought no battle this turn."
                } else {
                    "No battle was fought this turn."
                },
            );
        }
        self.blocks.push(Block::Heading(
            2,
            if is_player { "Your battles" } else { "Battles" }.into(),
        ));
        battles.iter().for_each(|battle| self.battle(view, battle));
    }

    fn battle(&mut self, view: &View, battle: &BattleReport) {
        self.blocks.push(Block::Heading(3, battle.name()));
        self.say(format!("{}.", battle.outcome()), battle.story.join(" "));
        if let Some(losses) = battle.losses() {
            self.say("Losses:", format!("{losses}."));
        }
        if view.rules().public_workings {
            self.sums(&view.figures_of_battle(battle.number).collect::<Vec<_>>());
        }
    }

    fn own_affairs(&mut self, view: &View) {
        let orders: Vec<OrderRow> = view.orders().collect();
        self.blocks.push(Block::Heading(2, "Your orders".into()));
        if orders.len() != 1 {
            self.say(
                "",
                format!("{}.", Tally::of(orders.iter().map(|order| order.status))),
            );
        }
        self.blocks.extend(orders.iter().map(|order| {
            let reason = if order.reason.is_empty() {
                String::new()
            } else {
                format!(" {}", sentence(&order.reason))
            };
            Block::Item(Line::new(
                format!("{}:", capitalised(order.status.name())),
                format!("{}.{reason}", order.describe()),
            ))
        }));
        for treasury in view.treasuries().filter(Treasury::is_used) {
            self.blocks.push(Block::Heading(2, "Your treasury".into()));
            self.accounts(&treasury, &view.other_sums());
        }
        self.list("Your forces", armies(view).into_iter().chain(fallen(view)));
    }

    fn map(&mut self, view: &View) {
        let only_near = view.nation().is_some() && view.place_count() > MOST_PLACES;
        let heading = match (only_near, view.nation()) {
            (true, _) => "Where you stand",
            (_, Some(_)) => "The map as you see it",
            (_, None) => "The map",
        };
        self.list(
            heading,
            view.presences(only_near).iter().filter_map(presence),
        );
    }

    fn small_print(&mut self, view: &View) {
        let keys = view.keys();
        let dice = [
            format!("This turn's dice key: {}", keys.key),
            format!("Hash of next turn's key: {}", keys.next_hash),
        ];
        self.blocks.extend(
            view.small_print()
                .into_iter()
                .chain(dice)
                .map(Block::SmallPrint),
        );
    }

    fn say(&mut self, lead: impl Into<String>, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(Line::new(lead, text)));
    }

    /// A heading over a list, unless the list is empty.
    fn list(&mut self, heading: &str, lines: impl Iterator<Item = Line>) {
        let mut lines = lines.peekable();
        if lines.peek().is_some() {
            self.blocks.push(Block::Heading(2, heading.into()));
            self.blocks.extend(lines.map(Block::Item));
        }
    }
}

/// `Sweden holds Riga and Reval, and has 12 units at Narva and 2 at Riga.`
fn presence(presence: &Presence) -> Option<Line> {
    let holds = name::join(&presence.holds, "and");
    if presence.is_reader {
        return (!holds.is_empty()).then(|| Line::new("You", format!("hold {holds}.")));
    }
    let forces = presence
        .forces
        .iter()
        .enumerate()
        .map(|(index, &(place, count))| {
            format!(
                "{} at {place}",
                if index == 0 {
                    counted(count, "unit")
                } else {
                    show(count)
                }
            )
        });
    let text = match (holds.as_str(), name::join(forces, "and").as_str()) {
        ("", forces) => format!("has {forces}."),
        (holds, "") => format!("holds {holds}."),
        (holds, forces) => format!("holds {holds}, and has {forces}."),
    };
    Some(Line::new(presence.nation, text))
}

fn sentence(text: &str) -> String {
    format!(
        "{}{}",
        capitalised(text),
        if text.ends_with(['.', '?', '!']) {
            ""
        } else {
            "."
        }
    )
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
