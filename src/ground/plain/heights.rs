//! Where the sea ends. Each place raises a hill, and the coast runs where the hills come up out of the water.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kurbo::Point;

use super::spread::SPACING;
use crate::ground::geometry::wobbled;

/// The length of the straight pieces that a coast is made of.
pub const STEP: f64 = 14.0;
const HILL_RADIUS: f64 = 0.95 * SPACING;
/// As a share of a hill's height.
const SEA_LEVEL: f64 = 0.2;
/// How much the hills of another land, or of a sea, count against a land's own.
const RIVALRY: f64 = 1.7;

/// A point of the grid on which heights are taken, in steps from the origin.
type GridNode = (i32, i32);

/// The height of the ground, at each node where it has any.
pub struct Heights(HashMap<GridNode, f64>);

impl Heights {
    /// Raises the hills of each land. Where two lands meet, or a land and a sea, they sink each other.
    pub fn new(lands: &[Vec<Point>], seas: &[Point]) -> Self {
        // For each node, the height of the highest land, and that of its nearest rival.
        let mut contest: HashMap<GridNode, (f64, f64)> = HashMap::default();
        for (node, depth) in Self::of_hills(seas).0 {
            contest.insert(node, (0.0, depth));
        }
        for hills in lands {
            for (node, height) in Self::of_hills(hills).0 {
                let (highest, rival) = contest.entry(node).or_default();
                *rival = rival.max(highest.min(height));
                *highest = highest.max(height);
            }
        }
        let heights = contest
            .into_iter()
            .map(|(node, (highest, rival))| (node, highest - RIVALRY * rival));
        Self(heights.collect())
    }

    fn of_hills(tops: &[Point]) -> Self {
        let mut heights = Self(HashMap::default());
        for &top in tops {
            heights.raise_hill(top);
        }
        heights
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
