//! A view as one web page, made for a phone. Its text is [`Document`]s, and its script only adds to that.
//!
//! The styles, the script and the markup that only the script uses are the files in `web`.

mod battles;
mod charts;
mod forces;
mod lists;
mod map;
mod opening;
mod ordering;

use serde::Serialize;

use super::map::Picture;
use super::post;
use super::view::{OrderChoices, ReportReader, View};
use crate::document::Document;
use crate::document::html::escape;

const STYLES: &str = concat!(include_str!("web/page.css"), include_str!("web/map.css"));
const MAP_SCRIPT: &str = concat!(
    include_str!("web/turn.js"),
    include_str!("web/pan_and_zoom.js"),
    include_str!("web/map.js")
);
/// Only a player's page has these.
const ORDER_STYLES: &str = include_str!("web/orders.css");
const ORDER_SCRIPT: &str = concat!(
    include_str!("web/post.js"),
    include_str!("web/inputs.js"),
    include_str!("web/editor.js"),
    include_str!("web/orders.js"),
    include_str!("web/map_orders.js"),
);
/// The browser itself holds the page to asking nothing of the network.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A part of the page, with a link to it in the menu.
struct PagePart {
    id: &'static str,
    link: &'static str,
    heading: String,
    /// The part is left out if this is empty.
    html: String,
}

/// What the script knows. `web/turn.js` describes it.
#[derive(Serialize)]
struct ScriptData<'a> {
    /// Tells this game and turn from any other, for keeping a draft of orders in the browser.
    draft: String,
    places: Vec<&'a str>,
    map: Option<map::MapData<'a>>,
    choices: Option<OrderChoices<'a>>,
}

/// The reader's `report.html`, or the GM's `results.html`.
pub fn of(view: &View, picture: Option<&Picture>) -> String {
    let page_map = picture.map(Picture::for_page);
    let data = ScriptData {
        draft: format!("{} {}", view.keys().next_hash, view.addressee()),
        places: view.place_names().collect(),
        map: page_map.as_ref().map(|it| map::MapData::of(view, it)),
        choices: view.order_choices(),
    };
    let mut parts = parts(view, map::html(view, page_map.as_ref()));
    parts.extend(data.choices.as_ref().map(order_part));
    parts.retain(|part| !part.html.is_empty());

    let (order_styles, order_script) = match data.choices {
        Some(_) => (ORDER_STYLES, ORDER_SCRIPT),
        None => ("", ""),
    };
    let title = escape(&format!("{}. {}", view.title(), view.addressee()));
    let banner = opening::banner(view);
    let links: String = parts.iter().map(PagePart::link).collect();
    let sections: String = parts.iter().map(PagePart::section).collect();
    let mut small_print = Document::default();
    post::add_small_print(&mut small_print, view);
    let small_print = small_print.html();
    let json = data.json();
    format!(
        "<!doctype html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
         <title>{title}</title>\n<link rel=icon href=\"data:,\">\n\
         <style>\n{STYLES}{order_styles}</style>\n</head>\n<body>\n\
         {banner}<nav aria-label=\"Parts of the report\">{links}</nav>\n\
         <main>\n{sections}</main>\n<footer>\n{small_print}</footer>\n\
         <script type=application/json id=data>{json}</script>\n\
         <script type=module>\n{MAP_SCRIPT}{order_script}</script>\n</body>\n</html>\n"
    )
}

/// The parts that tell of the turn.
fn parts(view: &View, map: String) -> Vec<PagePart> {
    let (turn, forces) = match view.reader() {
        ReportReader::Nation(_) => ("Your turn", "Your forces and money"),
        _ => ("The turn", "Forces and money"),
    };
    vec![
        PagePart::new("turn", "Turn", turn, opening::html(view)),
        PagePart::new("map", "Map", "The map", map),
        PagePart::new(
            "battles",
            "Battles",
            "Battles",
            battles::document(view).html(),
        ),
        PagePart::new("forces", "Forces", forces, forces::document(view).html()),
        PagePart::new("charts", "Charts", "Over the turns", charts::html(view)),
    ]
}

fn order_part(choices: &OrderChoices) -> PagePart {
    let heading = format!("Orders for turn {}", choices.turn);
    PagePart::new("orders", "Orders", &heading, ordering::html(choices))
}

impl PagePart {
    fn new(id: &'static str, link: &'static str, heading: &str, html: String) -> Self {
        let heading = escape(heading);
        Self {
            id,
            link,
            heading,
            html,
        }
    }

    fn link(&self) -> String {
        format!("<a href=\"#{}\">{}</a>", self.id, self.link)
    }

    fn section(&self) -> String {
        let Self {
            id, heading, html, ..
        } = self;
        format!("<section id={id}><h2>{heading}</h2>\n{html}</section>\n")
    }
}

impl ScriptData<'_> {
    /// With no `<`, so that no name can end the element that holds it.
    fn json(&self) -> String {
        let json = serde_json::to_string(self).expect("every key in it is text");
        json.replace('<', "\\u003c")
    }
}
