//! What a post says: the turn in prose, for the public or for one player.

pub mod forces;
pub mod tables;

use super::summary::OrderCounts;
use super::view::{BattleReport, FigureRow, OrderRow, Presence, Treasury, View};
use crate::document::{Document, Prose, Tone};
use crate::schema::name;
use crate::schema::number::{counted, show};
use crate::turn::Status;
use crate::user_text::capitalised;

/// On a larger map, a player's post tells only of the places that it holds or stands in.
const MOST_PLACES: usize = 100;

/// The public's post, or a player's.
pub fn of(view: &View) -> Document {
    let is_player = view.nation().is_some();
    let mut post = Document::titled(view.title());
    if is_player {
        post.paragraph(Prose::with_lead(view.addressee() + ".", ""));
    }
    for caution in view.cautions() {
        post.paragraph(Prose::with_lead(caution, ""));
    }
    if let Some(deadline) = view.deadline() {
        post.paragraph(deadline);
    }
    post.section_if_any("For your eyes only", news(view, false));
    add_battles(&mut post, view);
    if is_player {
        add_own_affairs(&mut post, view);
    }
    post.section_if_any("News", news(view, true));
    let (heading, map) = map_in_words(view);
    post.section_if_any(heading, map);
    add_small_print(&mut post, view);
    post
}

fn news(view: &View, is_public: bool) -> Document {
    let wanted = view.news().filter(|news| news.is_public == is_public);
    Document::of_list(wanted.map(|news| news.text))
}

fn add_battles(post: &mut Document, view: &View) {
    let mut battles = Document::default();
    for report in view.battles() {
        battles.section(report.name(), battle(view, &report));
    }
    match (battles.is_empty(), view.nation()) {
        (true, Some(_)) => post.paragraph("You fought no battle this turn."),
        (true, None) => post.paragraph("No battle was fought this turn."),
        (false, Some(_)) => post.section("Your battles", battles),
        (false, None) => post.section("Battles", battles),
    }
}

fn battle(view: &View, report: &BattleReport) -> Document {
    let mut battle = Document::default();
    battle.paragraph(Prose::with_lead(
        report.outcome() + ".",
        report.story.join(" "),
    ));
    if let Some(losses) = report.losses() {
        battle.paragraph(Prose::with_lead("Losses:", losses + "."));
    }
    if view.rules().public_workings {
        let figures: Vec<FigureRow> = view.figures_of_battle(report.number).collect();
        for table in tables::sums(&figures) {
            battle.table(table);
        }
    }
    battle
}

/// A player's orders, treasury and forces.
fn add_own_affairs(post: &mut Document, view: &View) {
    post.section("Your orders", orders(view));
    for treasury in view.treasuries().filter(Treasury::is_used) {
        let accounts = tables::accounts(&treasury, &view.other_sums());
        post.section("Your treasury", Document::of_table(accounts));
    }
    let mut units = forces::armies(view);
    units.extend(forces::fallen(view));
    post.section_if_any("Your forces", Document::of_list(units));
}

fn orders(view: &View) -> Document {
    let orders: Vec<OrderRow> = view.orders().collect();
    let mut section = Document::default();
    // A single order needs no count.
    if orders.len() != 1 {
        let counts = OrderCounts::of(orders.iter().map(|order| order.status));
        section.paragraph(format!("{counts}."));
    }
    section.list(orders.iter().map(order_item));
    section
}

/// `Done: Move Guards to Narva. 2 units reached Narva.`
pub fn order_item(order: &OrderRow) -> Prose {
    let mut text = order.describe() + ".";
    if !order.reason.is_empty() {
        text.push(' ');
        text += &capitalised(&order.reason);
        if !text.ends_with(['.', '?', '!']) {
            text.push('.');
        }
    }
    let tone = match order.status {
        Status::Done => Tone::Good,
        Status::Partial | Status::Lapsed => Tone::Mixed,
        Status::Rejected => Tone::Bad,
    };
    let status = capitalised(order.status.name());
    Prose::with_lead(status + ":", text).in_tone(tone)
}

/// Who holds and stands in which places, and a heading for that.
pub fn map_in_words(view: &View) -> (&'static str, Document) {
    let only_near = view.nation().is_some() && view.place_count() > MOST_PLACES;
    let heading = match (only_near, view.nation()) {
        (true, _) => "Where you stand",
        (_, Some(_)) => "The map as you see it",
        (_, None) => "The map",
    };
    let presences = view.presences(only_near);
    let items = presences.iter().filter_map(presence_item);
    (heading, Document::of_list(items))
}

/// `Sweden holds Riga and Reval, and has 12 units at Narva and 2 at Riga.`
fn presence_item(presence: &Presence) -> Option<Prose> {
    let holds = name::join(&presence.holds, "and");
    // The reader's own units have been listed already.
    if presence.is_reader {
        return (!holds.is_empty()).then(|| Prose::with_lead("You", format!("hold {holds}.")));
    }
    let mut forces = vec![];
    for &(place, count) in &presence.forces {
        let units = if forces.is_empty() {
            counted(count, "unit")
        } else {
            show(count)
        };
        forces.push(format!("{units} at {place}"));
    }
    let text = match (holds.as_str(), name::join(forces, "and").as_str()) {
        ("", forces) => format!("has {forces}."),
        (holds, "") => format!("holds {holds}."),
        (holds, forces) => format!("holds {holds}, and has {forces}."),
    };
    Some(Prose::with_lead(presence.nation, text))
}

pub fn add_small_print(post: &mut Document, view: &View) {
    for remark in view.small_print() {
        post.small_print(remark);
    }
    let keys = view.keys();
    post.small_print(format!("This turn's dice key: {}", keys.key));
    post.small_print(format!("Hash of next turn's key: {}", keys.next_hash));
}
