//! The part of a player's page in which orders are given. Without its script, it says how to write them by hand.

use crate::document::{Document, Prose};
use crate::report::view::OrderChoices;
use crate::schema::name;

const CONTROLS: &str = include_str!("web/orders.html");

pub fn html(choices: &OrderChoices) -> String {
    let mut items = vec![];
    for verb in &choices.verbs {
        let required = verb.cells.iter().filter(|cell| cell.is_required);
        let help = match name::join(required.map(|cell| cell.name), "and").as_str() {
            "" => verb.help.to_owned(),
            needs => format!("{} It needs {needs}.", verb.help),
        };
        items.push(Prose::with_lead(format!("{}:", verb.name), help));
    }
    let mut help = Document::default();
    help.paragraph("Send the GM a post with one order on each line, or fill in your orders.xlsx. Only the newest counts.");
    if !choices.key.is_empty() {
        help.paragraph(Prose::with_lead(
            "Keep this page private.",
            "It holds your order key, which a post gives on a line that starts with \"Key:\".",
        ));
    }
    help.folded("What each order does", Document::of_list(items));
    let mut part = Document::default();
    part.section("How to order", help);
    CONTROLS.to_owned() + &*part.html()
}
