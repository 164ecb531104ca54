//! The lines between places: marches, attacks, routes and river crossings.

use kurbo::{ParamCurve, Point, QuadBez, Rect};

use super::colour::{Colour, RIVER, ROAD};
use super::geometry::direction;
use super::svg;

/// A curve is tried at this many points, to find where it clears a card.
const SAMPLES: u32 = 48;
const SHORTEST_ARROW: f64 = 34.0;
/// Arrows between the same two places take turns among this many lanes.
const LANES: usize = 5;
const LANE_WIDTH: f64 = 30.0;

/// A bowed arrow, from its tail to its tip.
pub struct Arrow(pub QuadBez);

impl Arrow {
    /// An arrow from one place to another, clear of the frames at its tail and at its tip. It bows to its
    /// right, and further in each `lane`, so that arrows both ways and of several nations all show.
    pub fn between(from: Point, to: Point, lane: usize, [at_tail, at_tip]: [&[Rect]; 2]) -> Self {
        let length = from.distance(to);
        let bow = (length * 0.14).min(60.0) + LANE_WIDTH * (lane % LANES) as f64;
        let bend = from.midpoint(to) + direction(to - from).turn_90() * bow;
        let curve = QuadBez::new(from, bend, to);

        // Both ends are shares of the way along the curve.
        let shares = (0..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES));
        let arrival = shares
            .clone()
            .find(|&share| touches(at_tip, curve.eval(share)));
        let end = arrival.unwrap_or(1.0) - 1.0 / f64::from(SAMPLES);
        let departure = shares
            .rev()
            .find(|&share| share < end && touches(at_tail, curve.eval(share)));

        // A very short arrow starts under its own card instead.
        let latest_start = end - SHORTEST_ARROW / length.max(1.0);
        let start = departure.unwrap_or(0.0).min(latest_start).max(0.0);
        Self(curve.subsegment(start..end))
    }

    /// An attack is broad and widens from its tail; a march is slim.
    pub fn svg(&self, colour: Colour, is_attack: bool) -> String {
        let [r_tail, r_bend, r_neck, r_barb] = self.edge(1.0, is_attack).map(svg::point);
        let [l_tail, l_bend, l_neck, l_barb] = self.edge(-1.0, is_attack).map(svg::point);
        let tip = svg::point(self.0.p2);
        format!(
            "<path d='M{r_tail}Q{r_bend} {r_neck}L{r_barb} {tip} {l_barb} {l_neck}Q{l_bend} {l_tail}Z' \
             fill='{colour}' stroke='{}'/>\n",
            colour.shade()
        )
    }

    /// One side of the outline, which is the right for a `side` of 1 and the left for -1: the tail, the
    /// shaft's control point, the neck, and the head's barb.
    fn edge(&self, side: f64, is_attack: bool) -> [Point; 4] {
        // How far the outline is from the middle line.
        let tail_width = 1.0;
        let neck_width = if is_attack { 4.5 } else { 1.0 };
        let head_width = if is_attack { 10.5 } else { 5.5 };

        // The shaft stops short of the tip, to leave room for the head.
        let tail = self.0.p0;
        let heading = direction(self.0.p2 - self.0.p1);
        let neck = self.0.p2 - heading * (1.6 * head_width);
        let bend = self.0.p1 - heading * (0.8 * head_width);
        let [at_tail, at_bend, at_neck] =
            [bend - tail, neck - tail, heading].map(|way| direction(way).turn_90() * side);
        [
            tail + at_tail * tail_width,
            bend + at_bend * ((tail_width + neck_width) / 2.0),
            neck + at_neck * neck_width,
            neck + at_neck * head_width,
        ]
    }

    /// Points along it, close enough that none steps over a name.
    pub fn trail(&self) -> impl Iterator<Item = Point> {
        let steps = (self.0.p0.distance(self.0.p2) / 12.0) as u32 + 1;
        (0..=steps).map(move |step| self.0.eval(f64::from(step) / f64::from(steps)))
    }
}

fn touches(frames: &[Rect], at: Point) -> bool {
    frames.iter().any(|frame| frame.inset(1.0).contains(at))
}

pub fn route_svg(from: Point, to: Point) -> String {
    format!("<path d='{}' stroke='{ROAD}'/>\n", svg::line([from, to]))
}

/// A stretch of river across the middle of a route.
pub fn river_svg(from: Point, to: Point) -> String {
    let middle = from.midpoint(to);
    let along = direction(to - from);
    let across = along.turn_90();
    let start = svg::point(middle - across * 12.0);
    let bend = svg::point(middle - across * 6.0 + along * 7.0);
    let end = svg::point(middle + across * 12.0);
    let middle = svg::point(middle);
    format!(
        "<path d='M{start}Q{bend} {middle}T{end}' fill='none' stroke='{RIVER}' stroke-width='3' \
         stroke-linecap='round'/>\n"
    )
}
