//! The key under the map. It lists only what the map shows.

use super::arrows::{Arrow, river_svg, route_svg};
use super::cards::{Counter, battle_svg};
use super::colour::{Colour, INK, NO_MANS_LAND, ROAD};
use super::geometry::{Point, Rect, point};
use super::text;

pub const MARGIN: f64 = 20.0;
const SIZE: f64 = 14.0;
const ROW: f64 = 30.0;
const SYMBOL: f64 = 52.0;
const WIDEST_LABEL: f64 = 260.0;

pub enum Symbol {
    /// A nation's land, with its counter on it.
    Nation(Counter),
    NoMansLand,
    Force(Counter),
    Route,
    River,
    Move {
        attack: bool,
    },
    Battle,
}

/// Lists of symbols and their meanings, each from a new row, below `corner`. Also gives their height.
pub fn svg(lists: &[Vec<(Symbol, String)>], corner: Point, width: f64) -> (String, f64) {
    let mut svg = String::new();
    let mut top = 10.0;
    for list in lists {
        let labels: Vec<String> = list
            .iter()
            .map(|(_, label)| text::fit(label, SIZE, WIDEST_LABEL))
            .collect();
        let column = labels
            .iter()
            .map(|label| text::width(label, SIZE))
            .fold(0.0, f64::max)
            + SYMBOL
            + 28.0;
        let columns = (((width - MARGIN) / column) as usize).max(1);
        for (i, ((symbol, _), label)) in list.iter().zip(&labels).enumerate() {
            let at = corner
                + point(
                    MARGIN + (i % columns) as f64 * column,
                    top + ((i / columns) as f64 + 0.5) * ROW,
                );
            svg += &symbol.svg(Rect::centred(
                at + point(SYMBOL / 2.0, 0.0),
                point(SYMBOL, 24.0),
            ));
            svg += &text::starting(label, at + point(SYMBOL + 8.0, 0.0), SIZE, INK);
        }
        top += list.len().div_ceil(columns) as f64 * ROW + 4.0;
    }
    (svg, top + 6.0)
}

impl Symbol {
    fn svg(&self, frame: Rect) -> String {
        let middle = frame.centre();
        let (from, to) = (point(frame.min.x, middle.y), point(frame.max.x, middle.y));
        let land = |colour: Colour| frame.svg(&format!("rx='4' fill='{colour}'"));
        let counter = |counter: &Counter| counter.svg(Rect::centred(middle, counter.size()));
        match self {
            Self::Nation(mark) => land(mark.colour.tint()) + &*counter(mark),
            Self::NoMansLand => frame.svg(&format!(
                "rx='4' fill='{NO_MANS_LAND}' stroke='{ROAD}' stroke-width='.5'"
            )),
            Self::Force(example) => counter(example),
            Self::Route => route_svg(from, to),
            Self::River => route_svg(from, to) + &*river_svg(from, to),
            Self::Move { attack } => Arrow {
                from,
                bend: middle,
                to,
            }
            .svg(INK, *attack),
            Self::Battle => battle_svg(middle),
        }
    }
}
