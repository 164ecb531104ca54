//! The map on a page: its picture, its key, the same in words, and what the script tells of a tapped place.

use foldhash::HashSet;
use serde::Serialize;

use crate::document::Document;
use crate::document::html::escape;
use crate::report::map::PageMap;
use crate::report::post;
use crate::report::view::View;

const CONTROLS: &str = include_str!("web/map.html");

/// What the script knows of the map. `web/turn.js` describes it.
#[derive(Serialize)]
pub struct MapData<'a> {
    /// The left, top, width and height of the part that it opens on.
    home: [f64; 4],
    /// The index, x and y of each place that is shown.
    spots: Vec<(usize, f64, f64)>,
    nations: Vec<NationOnMap<'a>>,
    /// Each battle's place and outcome.
    battles: Vec<(String, String)>,
}

/// What the reader sees of a nation in the places that are shown.
#[derive(Serialize)]
struct NationOnMap<'a> {
    name: &'a str,
    colour: String,
    holds: Vec<&'a str>,
    forces: Vec<(&'a str, i64)>,
}

/// A game with no picture still has its map in words.
pub fn html(view: &View, map: Option<&PageMap>) -> String {
    let (_, in_words) = post::map_in_words(view);
    let mut under = Document::default();
    let Some(map) = map else {
        under.section_if_any("Who stands where", in_words);
        return under.html();
    };
    if !in_words.is_empty() {
        under.folded("Who stands where", in_words);
    }
    let [left, top, width, height] = corner_and_size(map.view);
    let view_box = format!("viewBox='{left} {top} {width} {height}'");
    // The script changes the outer viewBox. The inner svg cuts off whatever reaches past the map's edge.
    format!(
        "<section><div id=frame role=group aria-label=\"The map\">\
         <svg id='picture' role='img' aria-label='The map, which is told in words below' {view_box}>\
         <svg x='{left}' y='{top}' width='{width}' height='{height}' {view_box}>{}</svg>\
         <g id='overlay'></g></svg></div>\n{CONTROLS}{}{}</section>\n",
        map.svg,
        key(map),
        under.html()
    )
}

fn key(map: &PageMap) -> String {
    let mut items = String::new();
    for (symbol, meaning) in &map.key {
        items += &format!("<li>{symbol}{}</li>", escape(meaning));
    }
    format!("<details><summary>The key</summary><ul class=legend>{items}</ul></details>\n")
}

fn corner_and_size(rect: kurbo::Rect) -> [f64; 4] {
    [rect.x0, rect.y0, rect.width(), rect.height()]
}

impl<'a> MapData<'a> {
    pub fn of(view: &View<'a>, map: &PageMap) -> Self {
        let names: Vec<&str> = view.place_names().collect();
        let shown: HashSet<&str> = map.spots.iter().map(|&(place, _)| names[place]).collect();
        let mut nations = vec![];
        for mut presence in view.presences(false) {
            presence.holds.retain(|place| shown.contains(place));
            presence.forces.retain(|(place, _)| shown.contains(place));
            if !presence.holds.is_empty() || !presence.forces.is_empty() {
                nations.push(NationOnMap {
                    name: presence.nation,
                    colour: view.colour(presence.nation).to_string(),
                    holds: presence.holds,
                    forces: presence.forces,
                });
            }
        }
        let spots = map
            .spots
            .iter()
            .map(|(place, at)| (*place, at.x.round(), at.y.round()));
        let battles = view
            .battles()
            .map(|battle| (battle.place.to_string(), battle.in_brief()));
        Self {
            home: corner_and_size(map.home.round()),
            spots: spots.collect(),
            nations,
            battles: battles.collect(),
        }
    }
}
