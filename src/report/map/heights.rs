//! Where the sea ends. Each place raises a hill, and the coast runs where the hills come up out of the water.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kurbo::{Point, Vec2};

use super::Route;
use super::geometry::scatter;
use super::layout::SPACING;

/// The length of the straight pieces that coasts and borders are made of.
pub const STEP: f64 = 14.0;
const HILL_RADIUS: f64 = 0.95 * SPACING;
/// As a share of a hill's height.
const SEA_LEVEL: f64 = 0.2;

/// A point of the grid on which heights are taken, in steps from the origin.
type GridNode = (i32, i32);

/// The height of the ground, at each node where it has any.
pub struct Heights(HashMap<GridNode, f64>);

impl Heights {
    pub fn new(points: &[Point], routes: &[Route]) -> Self {
        let mut heights = Self(HashMap::default());
        for &at in points {
            heights.raise_hill(at);
        }
        // Neighbours that stand well apart still share a land. Only the longest routes go by sea.
        for route in routes.iter().take(4 * points.len()) {
            let from = points[route.from];
            let to = points[route.to];
            if (1.4 * SPACING..3.2 * SPACING).contains(&from.distance(to)) {
                heights.raise_hill(from.midpoint(to));
            }
        }
        heights
    }

    pub fn is_dry_at(&self, at: Point) -> bool {
        self.is_dry(node_at(at))
    }

    /// Each shore, as a ring of points.
    pub fn coasts(&self) -> Vec<Vec<Point>> {
        let mut waterline = self.waterline();
        let mut coasts = vec![];
        while let Some(mut pair) = waterline.keys().next().copied() {
            let mut coast = vec![];
            while let Some(at) = waterline.remove(&pair) {
                coast.push(at);
                pair = self.next_along_the_shore(pair);
            }
            coasts.push(coast);
        }
        coasts
    }

    /// Where the water ends between each dry node and each wet one next to it.
    fn waterline(&self) -> BTreeMap<(GridNode, GridNode), Point> {
        let mut waterline = BTreeMap::new();
        for &dry in self.0.keys().filter(|&&node| self.is_dry(node)) {
            let around = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| (dry.0 + x, dry.1 + y));
            for wet in around.into_iter().filter(|&node| !self.is_dry(node)) {
                let share = self.above_sea(dry) / (self.above_sea(dry) - self.above_sea(wet));
                waterline.insert(
                    (dry, wet),
                    wobbled(position(dry).lerp(position(wet), share)),
                );
            }
        }
        waterline
    }

    /// The next pair of a dry node and a wet one, keeping the water on the same side.
    fn next_along_the_shore(&self, (dry, wet): (GridNode, GridNode)) -> (GridNode, GridNode) {
        let step = (dry.1 - wet.1, wet.0 - dry.0);
        let [past_dry, past_wet] = [dry, wet].map(|(x, y)| (x + step.0, y + step.1));
        match (self.is_dry(past_dry), self.is_dry(past_wet)) {
            (false, _) => (dry, past_dry),
            (true, false) => (past_dry, past_wet),
            (true, true) => (past_wet, wet),
        }
    }

    fn raise_hill(&mut self, top: Point) {
        let (top_x, top_y) = node_at(top);
        let reach = (HILL_RADIUS / STEP) as i32 + 1;
        for x in top_x - reach..=top_x + reach {
            for y in top_y - reach..=top_y + reach {
                let nearness =
                    1.0 - position((x, y)).distance_squared(top) / (HILL_RADIUS * HILL_RADIUS);
                if nearness > 0.0 {
                    *self.0.entry((x, y)).or_default() += nearness * nearness;
                }
            }
        }
    }

    fn is_dry(&self, node: GridNode) -> bool {
        self.above_sea(node) > 0.0
    }

    fn above_sea(&self, node: GridNode) -> f64 {
        self.0.get(&node).unwrap_or(&0.0) - SEA_LEVEL
    }
}

fn node_at(at: Point) -> GridNode {
    ((at.x / STEP).round() as i32, (at.y / STEP).round() as i32)
}

fn position((x, y): GridNode) -> Point {
    Point::new(f64::from(x) * STEP, f64::from(y) * STEP)
}

/// Shifts a point a little, and the same way for every line through it, so that no line looks ruled.
pub fn wobbled(at: Point) -> Point {
    at + wave(at, 75.0) * 13.0 + wave(at, 24.0) * 4.5
}

/// A shift of up to 1 each way, which changes smoothly over about `length` pixels.
fn wave(at: Point, length: f64) -> Vec2 {
    let scaled = at.to_vec2() * (1.0 / length);
    Vec2::new(noise(scaled, 0), noise(scaled, 1 << 20))
}

/// Smooth noise from -1 to 1. Each `seed` gives another pattern.
fn noise(at: Vec2, seed: i64) -> f64 {
    let corner = at.floor();
    let within = at - corner;
    let x = corner.x as i64;
    let y = corner.y as i64 + seed;
    let [above, below] = [y, y + 1].map(|y| smoothstep(scatter(x, y), scatter(x + 1, y), within.x));
    smoothstep(above, below, within.y)
}

/// The value that is `share` of the way between two others, easing in and out.
fn smoothstep(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share * share * (3.0 - 2.0 * share)
}
