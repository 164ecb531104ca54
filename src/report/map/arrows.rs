//! The lines between places: marches, attacks, retreats, routes and river crossings.

use kurbo::PathEl::{ClosePath, LineTo, MoveTo, QuadTo};
use kurbo::{ParamCurve, Point, QuadBez, Rect};

use super::colour::{Colour, RIVER, ROAD, SEA_ROUTE, WHITE};
use super::content::MoveKind;
use super::mark::{Mark, Pen};
use crate::ground::Route;
use crate::ground::geometry::direction;

/// A curve is tried at this many points, to find where it clears a card.
const SAMPLES: u32 = 32;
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

    /// An attack is broad and widens from its tail. A march is slim. A retreat is broken, with a hollow head.
    pub fn marks(&self, colour: Colour, kind: MoveKind) -> Vec<Mark> {
        // A darker colour and a white edge set it off from its own nation's land.
        let colour = colour.deepened();
        let is_attack = kind == MoveKind::Attack;
        let [r_tail, r_bend, r_neck, r_barb] = self.edge(1.0, is_attack);
        let [l_tail, l_bend, l_neck, l_barb] = self.edge(-1.0, is_attack);
        let head = [
            LineTo(r_barb),
            LineTo(self.0.p2),
            LineTo(l_barb),
            LineTo(l_neck),
        ];
        if kind != MoveKind::Retreat {
            let out = [MoveTo(r_tail), QuadTo(r_bend, r_neck)];
            let outline = out
                .into_iter()
                .chain(head)
                .chain([QuadTo(l_bend, l_tail), ClosePath]);

            return Vec::from_iter(Mark::drawn(
                outline,
                Some(colour),
                Some(Pen::solid(WHITE, 10)),
            ));
        }
        let shaft = [
            MoveTo(self.0.p0),
            QuadTo(r_bend.midpoint(l_bend), r_neck.midpoint(l_neck)),
        ];
        let head = [MoveTo(r_neck)].into_iter().chain(head).chain([ClosePath]);
        let pen = Pen::solid(colour.shade(), 20);
        let marks = [
            Mark::drawn(shaft, None, Some(Pen::solid(WHITE, 50))),
            Mark::drawn(shaft, None, Some(Pen::solid(colour, 32).dashed(45))),
            Mark::drawn(head, Some(WHITE), Some(pen)),
        ];
        marks.into_iter().flatten().collect()
    }

    /// One side of the outline, which is the right for a `side` of 1 and the left for -1: the tail, the
    /// shaft's control point, the neck, and the head's barb.
    fn edge(&self, side: f64, is_attack: bool) -> [Point; 4] {
        // How far the outline is from the middle line.
        let tail_width = 2.0;
        let neck_width = if is_attack { 5.5 } else { 2.0 };
        let head_width = if is_attack { 11.5 } else { 7.0 };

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
}

fn touches(frames: &[Rect], at: Point) -> bool {
    frames.iter().any(|frame| frame.inset(1.0).contains(at))
}

/// A thin line, which is broken if it goes by sea.
pub fn route(from: Point, to: Point, route: Route) -> Vec<Mark> {
    let pen = if route.sea {
        Pen::solid(SEA_ROUTE, 10).dashed(50)
    } else {
        Pen::solid(ROAD, 10)
    };
    let line = Mark::drawn([MoveTo(from), LineTo(to)], None, Some(pen));
    let river = (route.river && !route.sea).then(|| river(from, to));
    line.into_iter().chain(river.flatten()).collect()
}

/// A stretch of river across the middle of a route.
fn river(from: Point, to: Point) -> Option<Mark> {
    let middle = from.midpoint(to);
    let along = direction(to - from);
    let across = along.turn_90();
    let bend = across * 4.5 - along * 5.0;
    let wave = [
        MoveTo(middle - across * 9.0),
        QuadTo(middle - bend, middle),
        QuadTo(middle + bend, middle + across * 9.0),
    ];
    Mark::drawn(wave, None, Some(Pen::solid(RIVER, 24)))
}
