//! The key under the map. It lists only what the map shows.

use kurbo::{Point, QuadBez, Rect, Vec2};

use super::arrows::{Arrow, river_svg, route_svg};
use super::cards::{Counter, battle_svg};
use super::colour::{INK, NO_MANS_LAND, ROAD};
use super::{svg, text};

pub const MARGIN: f64 = 20.0;
const LABEL_SIZE: f64 = 14.0;
const ROW_HEIGHT: f64 = 30.0;
const SYMBOL_WIDTH: f64 = 52.0;
const WIDEST_LABEL: f64 = 260.0;

/// Something that the key explains.
pub enum Symbol {
    /// A nation's land, with its counter on it.
    Nation(Counter),
    NoMansLand,
    Force(Counter),
    Route,
    River,
    Move,
    Attack,
    Battle,
}

/// Lists of symbols and their meanings, each from a new row, below `corner`. Also gives their height.
pub fn svg(lists: &[Vec<(Symbol, String)>], corner: Point, width: f64) -> (String, f64) {
    let mut out = String::new();
    let mut top = 10.0;
    for list in lists {
        let labels: Vec<String> = list
            .iter()
            .map(|(_, label)| text::fit(label, LABEL_SIZE, WIDEST_LABEL))
            .collect();
        let column_width = text::widest(&labels, LABEL_SIZE) + SYMBOL_WIDTH + 28.0;
        let columns = (((width - MARGIN) / column_width) as usize).max(1);
        for (index, ((symbol, _), label)) in list.iter().zip(&labels).enumerate() {
            let x = MARGIN + (index % columns) as f64 * column_width;
            let y = top + ((index / columns) as f64 + 0.5) * ROW_HEIGHT;
            let left = corner + Vec2::new(x, y);
            let frame =
                Rect::from_center_size(left + (SYMBOL_WIDTH / 2.0, 0.0), (SYMBOL_WIDTH, 24.0));
            out += &symbol.svg(frame);
            out += &text::starting(label, left + (SYMBOL_WIDTH + 8.0, 0.0), LABEL_SIZE, INK);
        }
        top += list.len().div_ceil(columns) as f64 * ROW_HEIGHT + 4.0;
    }
    (out, top + 6.0)
}

impl Symbol {
    fn svg(&self, frame: Rect) -> String {
        let middle = frame.center();
        let from = Point::new(frame.x0, middle.y);
        let to = Point::new(frame.x1, middle.y);
        let arrow = Arrow(QuadBez::new(from, middle, to));
        match self {
            Self::Nation(counter) => {
                let land = svg::rect(frame, &format!("rx='4' fill='{}'", counter.colour.tint()));
                land + &*centred_counter(counter, middle)
            }
            Self::NoMansLand => svg::rect(
                frame,
                &format!("rx='4' fill='{NO_MANS_LAND}' stroke='{ROAD}' stroke-width='.5'"),
            ),
            Self::Force(counter) => centred_counter(counter, middle),
            Self::Route => route_svg(from, to),
            Self::River => route_svg(from, to) + &*river_svg(from, to),
            Self::Move => arrow.svg(INK, false),
            Self::Attack => arrow.svg(INK, true),
            Self::Battle => battle_svg(middle),
        }
    }
}

fn centred_counter(counter: &Counter, middle: Point) -> String {
    counter.svg(Rect::from_center_size(middle, counter.size()))
}
