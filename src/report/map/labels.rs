//! Finding room on the map for each place's name and counters.

use foldhash::HashMap;
use kurbo::{Point, Rect, Size, Vec2};

use super::text;
use crate::ground::geometry::direction;

pub const NAME_SIZE: f64 = 14.0;
pub const NAME_LINE: f64 = 15.0;
const WIDEST_NAME: f64 = 112.0;
/// A row of counters, and the gap above it.
pub const ROW_HEIGHT: f64 = 20.0;
const LEAST_WIDTH: f64 = 60.0;
/// A label is tried so far from its place, nearest first.
const SHIFTS: [f64; 6] = [9.0, 18.0, 28.0, 40.0, 54.0, 70.0];
const SQUARE: f64 = 128.0;

/// A place's name, and where that stands. Its counters go under it.
pub struct Label {
    /// There are none if the map has no room for them.
    pub lines: Vec<String>,
    pub size: Size,
    pub at: Point,
}

/// The rectangles that labels have taken, under each square of a grid that they touch.
#[derive(Default)]
pub struct TakenRoom(HashMap<(i32, i32), Vec<Rect>>);

impl Label {
    pub fn new(name: &str, place: usize) -> Self {
        // Where the font lacks the name's letters, its number in the Places sheet still tells it apart.
        let name = if text::is_legible(name) {
            name.to_owned()
        } else {
            format!("{} {name}", place + 1)
        };
        let lines = text::wrap(&name, NAME_SIZE, WIDEST_NAME);
        Self {
            size: Size::new(
                text::widest(&lines, NAME_SIZE) + 4.0,
                lines.len() as f64 * NAME_LINE + 2.0,
            ),
            lines,
            at: Point::ZERO,
        }
    }

    /// The space that the plain map keeps for it: for a heading, two rows of counters, and arrows between.
    pub fn ample_room(&self) -> Size {
        Size::new(
            self.size.width.max(70.0) + 46.0,
            self.size.height + 3.0 * ROW_HEIGHT + 12.0,
        )
    }

    /// Sets it as near to a point as there is room. If there is none for its name, only its counters will show.
    pub fn set_near(&mut self, point: Point, bounds: Rect, taken: &mut TakenRoom) {
        if let Some(at) = taken.take_near(point, self.room(), bounds) {
            self.at = at;
            return;
        }
        self.lines.clear();
        self.size = Size::ZERO;
        self.at = taken
            .take_near(point, self.room(), bounds)
            .unwrap_or(point.round());
    }

    /// The name's outline.
    pub fn frame(&self) -> Rect {
        Rect::from_center_size(self.at, self.size)
    }

    /// What the name and one row of counters take up, around the origin.
    fn room(&self) -> Rect {
        let name = Rect::from_center_size(
            Point::ZERO,
            (self.size.width.max(LEAST_WIDTH), self.size.height),
        );
        Rect {
            y1: name.y1 + ROW_HEIGHT,
            ..name
        }
    }
}

impl TakenRoom {
    /// Takes the free spot nearest to a point for a `room`, which is given around the origin.
    pub fn take_near(&mut self, point: Point, room: Rect, bounds: Rect) -> Option<Point> {
        let ways = [
            (0, -1),
            (0, 1),
            (-1, 0),
            (1, 0),
            (-1, -1),
            (1, -1),
            (-1, 1),
            (1, 1),
        ];
        let ways = ways.map(|(x, y)| direction(Vec2::new(x.into(), y.into())));
        let shifted = SHIFTS
            .iter()
            .flat_map(|&shift| ways.map(|way| point + way * shift));
        let mut spots = [point].into_iter().chain(shifted).map(Point::round);
        let spot = spots.find(|at| {
            let room = room + at.to_vec2();
            bounds.contains_rect(room) && self.is_free(room)
        })?;
        for square in squares(room + spot.to_vec2()) {
            self.0
                .entry(square)
                .or_default()
                .push(room + spot.to_vec2());
        }
        Some(spot)
    }

    pub fn is_free(&self, room: Rect) -> bool {
        let mut near = squares(room)
            .filter_map(|square| self.0.get(&square))
            .flatten();
        !near.any(|taken| taken.overlaps(room))
    }
}

fn squares(room: Rect) -> impl Iterator<Item = (i32, i32)> {
    let [left, top, right, bottom] =
        [room.x0, room.y0, room.x1, room.y1].map(|side| (side / SQUARE).floor() as i32);
    (left..=right).flat_map(move |x| (top..=bottom).map(move |y| (x, y)))
}
