//! The lines between places: marches, attacks, routes and river crossings.

use super::colour::{Colour, RIVER, ROAD};
use super::geometry::{Point, Rect, line};

/// A bowed arrow, as a quadratic curve.
pub struct Arrow {
    pub from: Point,
    pub bend: Point,
    pub to: Point,
}

impl Arrow {
    /// From one place to another, clear of the `frames` at its ends. It bows to its right, and further in each
    /// `lane`, so that arrows both ways and of several nations all show.
    pub fn between(from: Point, to: Point, lane: usize, frames: [&[Rect]; 2]) -> Self {
        const SAMPLES: u32 = 48;
        let bow = ((to - from).length() * 0.14).min(60.0) + 30.0 * (lane % 5) as f64;
        let whole = Self {
            from,
            bend: from.towards(to, 0.5) + (to - from).unit().across() * bow,
            to,
        };
        let shares = || (0..=SAMPLES).map(|i| f64::from(i) / f64::from(SAMPLES));
        let is_on = |frames: &[Rect], share| {
            frames
                .iter()
                .any(|frame| frame.grown(1.0).holds(whole.blend(share, share)))
        };
        let end = shares()
            .find(|&share| is_on(frames[1], share))
            .unwrap_or(1.0)
            - 1.0 / f64::from(SAMPLES);
        let start = shares()
            .rfind(|&share| share < end && is_on(frames[0], share))
            .unwrap_or(0.0);
        // A very short arrow starts under its own card instead.
        let start = start
            .min(end - 34.0 / (to - from).length().max(1.0))
            .max(0.0);
        Self {
            from: whole.blend(start, start),
            bend: whole.blend(start, end),
            to: whole.blend(end, end),
        }
    }

    /// An attack is broad and widens from its tail; a march is slim.
    pub fn svg(&self, colour: Colour, attack: bool) -> String {
        let (tail, shaft, head) = if attack {
            (1.0, 4.5, 10.5)
        } else {
            (1.0, 1.0, 5.5)
        };
        let heading = (self.to - self.bend).unit();
        let neck = self.to - heading * (1.6 * head);
        let bend = self.bend - heading * (0.8 * head);
        let [at_tail, at_bend, at_neck] =
            [bend - self.from, neck - self.from, heading].map(|way| way.unit().across());
        let edge = |side: f64| {
            let middle = bend + at_bend * (side * (tail + shaft) / 2.0);
            [
                self.from + at_tail * (side * tail),
                middle,
                neck + at_neck * (side * shaft),
                neck + at_neck * (side * head),
            ]
        };
        let ([a, b, c, d], [h, g, f, e], tip) = (edge(1.0), edge(-1.0), self.to);
        format!(
            "<path d='M{a}Q{b} {c}L{d} {tip} {e} {f}Q{g} {h}Z' fill='{colour}' stroke='{}'/>\n",
            colour.shade()
        )
    }

    /// Points along it, close enough that none steps over a name.
    pub fn trail(&self) -> impl Iterator<Item = Point> {
        let steps = ((self.to - self.from).length() / 12.0) as u32 + 1;
        (0..=steps)
            .map(move |i| f64::from(i) / f64::from(steps))
            .map(|share| self.blend(share, share))
    }

    /// The curve's blossom: a point on it for equal shares, and otherwise the bend of the part between them.
    fn blend(&self, a: f64, b: f64) -> Point {
        self.from
            .towards(self.bend, a)
            .towards(self.bend.towards(self.to, a), b)
    }
}

pub fn route_svg(from: Point, to: Point) -> String {
    format!("<path d='{}' stroke='{ROAD}'/>\n", line([from, to]))
}

/// A stretch of river across the middle of a route.
pub fn river_svg(from: Point, to: Point) -> String {
    let middle = from.towards(to, 0.5);
    let along = (to - from).unit();
    let at = |across: f64, ahead: f64| middle + along.across() * across + along * ahead;
    let wave = format!(
        "M{}Q{} {}T{}",
        at(-12.0, 0.0),
        at(-6.0, 7.0),
        middle,
        at(12.0, 0.0)
    );
    format!(
        "<path d='{wave}' fill='none' stroke='{RIVER}' stroke-width='3' stroke-linecap='round'/>\n"
    )
}
