//! What a page opens on: when orders are due, what happened to the reader, and what went wrong.

use super::battles;
use super::lists::short_list;
use crate::document::html::escape;
use crate::document::{Document, Prose, Tone};
use crate::report::post::{self, forces, tables::signed};
use crate::report::summary::{Conquest, Summary};
use crate::report::view::{NewsRow, OrderRow, ReportReader, View};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::turn::Status;

/// The title, whom the page is for, and the deadline.
pub fn banner(view: &View) -> String {
    let flag = match view.nation() {
        Some(nation) => format!(" style=\"--flag:{}\"", view.colour(nation)),
        None => String::new(),
    };
    let addressee = escape(&view.addressee());
    let game = escape(&view.game_name());
    let mut words = Document::titled(view.turn_and_date());
    match view.deadline() {
        Some(deadline) => words.paragraph(deadline),
        None => words.paragraph(format!(
            "Orders for turn {} have no deadline yet.",
            view.turn() + 1
        )),
    }
    format!(
        "<header{flag}><p class=addressee>{addressee}</p><p class=game>{game}</p>\n{}</header>\n",
        words.html()
    )
}

pub fn html(view: &View) -> String {
    let summary = Summary::of_view(view);
    let mut opening = Document::default();
    for caution in view.cautions() {
        opening.paragraph(Prose::with_lead(caution, "").in_tone(Tone::Mixed));
    }
    opening.section_if_any("Needs your attention", concerns(view, &summary));
    opening.section("What happened", events(view, &summary));
    if view.reader() != ReportReader::Public {
        let heading = if view.nation().is_some() {
            "Your orders"
        } else {
            "Orders"
        };
        opening.section(heading, orders(view, &summary));
    }
    opening.section_if_any("Private notices", notices(view));
    opening.section_if_any("News", news(view));
    tiles(view) + &*opening.html()
}

/// A player's treasury, units and men, each with its change over the turn.
fn tiles(view: &View) -> String {
    let first = view.first_standings().pop();
    let now = view.standings().pop();
    let (Some(_), Some(first), Some(now)) = (view.nation(), first, now) else {
        return String::new();
    };
    let mut tiles = String::new();
    for treasury in view.treasuries() {
        if let Some((opening, closing)) = treasury.opening.zip(treasury.closing) {
            tiles += &tile("Treasury", opening, closing);
        }
    }
    tiles += &tile("Units", first.units.into(), now.units.into());
    if first.men.max(now.men) > 0 {
        tiles += &tile("Men in units", first.men.into(), now.men.into());
    }
    format!("<dl class=tiles>{tiles}</dl>\n")
}

fn tile(name: &str, was: Decimal, now: Decimal) -> String {
    let change = match now.saturating_sub(was) {
        none if none.is_zero() => "<dd>no change</dd>".into(),
        gain if gain > Decimal::ZERO => format!("<dd class=up>{}</dd>", signed(gain)),
        loss => format!("<dd class=down>{}</dd>", signed(loss)),
    };
    format!(
        "<div><dt>{name}</dt><dd><b>{}</b></dd>{change}</div>",
        show(now)
    )
}

fn concerns(view: &View, summary: &Summary) -> Document {
    let concerns = summary.concerns().into_iter();
    let items = concerns.map(|(cell, text)| {
        let lead = if cell.is_empty() { cell } else { cell + ":" };
        Prose::with_lead(lead, text).in_tone(Tone::Mixed)
    });
    short_list(view, "Attention", items)
}

/// The battles, the places that changed hands, and a player's lost units.
fn events(view: &View, summary: &Summary) -> Document {
    let mut events: Vec<Prose> = vec![];
    for battle in &summary.battles {
        let told = Prose::with_lead(battle.name() + ":", battle.in_brief());
        events.push(told.in_tone(battles::tone(view, battle)));
    }
    if events.is_empty() {
        events.push(Prose::from(match view.nation() {
            Some(_) => "You fought no battle this turn.",
            None => "No battle was fought this turn.",
        }));
    }
    events.extend(
        Conquest::all(view)
            .iter()
            .filter_map(|it| conquest(view, it)),
    );
    if view.nation().is_some() {
        events.extend(
            forces::fallen(view)
                .into_iter()
                .map(|line| line.in_tone(Tone::Bad)),
        );
    }
    short_list(view, "Battles", events)
}

/// What the reader alone is told, or for the GM what anybody is.
fn notices(view: &View) -> Document {
    // A player finds the notices about a submission with the orders.
    let is_elsewhere =
        |news: &NewsRow| news.is_public || news.is_about_submission && view.nation().is_some();
    let notices = view.news().filter(|news| !is_elsewhere(news));
    let items = notices.map(|notice| match view.nation() {
        Some(_) => notice.text.into(),
        None => Prose::with_lead(format!("To {}:", notice.to), notice.text),
    });
    short_list(view, "News", items)
}

fn news(view: &View) -> Document {
    let news = view.news().filter(|news| news.is_public);
    short_list(view, "News", news.map(|news| news.text.into()))
}

/// `None` if it is no concern of the reader.
fn conquest(view: &View, conquest: &Conquest) -> Option<Prose> {
    let told = Prose::with_lead(conquest.place.as_str(), conquest.passing() + ".");
    match view.nation() {
        // The public has it from the news.
        None => (view.reader() == ReportReader::Gm).then_some(told),
        own if own == conquest.to.as_deref() => Some(told.in_tone(Tone::Good)),
        own if own == conquest.from.as_deref() => Some(told.in_tone(Tone::Bad)),
        Some(_) => None,
    }
}

/// The orders that fell short, what was not taken from a submission, and folded away those that were done.
fn orders(view: &View, summary: &Summary) -> Document {
    let (done, mut fell_short): (Vec<OrderRow>, Vec<OrderRow>) = view
        .orders()
        .partition(|order| order.status == Status::Done);
    fell_short.sort_by_key(|order| order.status != Status::Rejected);
    let mut section = order_list(view, &fell_short);
    if view.nation().is_some() {
        let notices = view.news().filter(|news| news.is_about_submission);
        section.list(notices.map(|notice| Prose::from(notice.text).in_tone(Tone::Mixed)));
    }
    section.folded(format!("{}.", summary.orders), order_list(view, &done));
    section
}

fn order_list(view: &View, orders: &[OrderRow]) -> Document {
    let items = orders.iter().map(|order| match view.nation() {
        Some(_) => post::order_item(order),
        None => {
            let row = order
                .row
                .map_or(String::new(), |row| format!(", row {row}"));
            post::order_item(order).led_by(&format!("{}{row}.", order.nation))
        }
    });
    short_list(view, "Orders", items)
}
