//! Land for the places to stand on. A game has no outlines, so each place gets the ground nearest to it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Route;
use super::geometry::{Grid, Point, Rect, line, point, scatter};
use super::layout::SPACING;

/// No land is further than this from its place.
pub const REACH: f64 = 2.0 * SPACING;
/// Each place raises a hill this wide, and the sea comes up to a share of its height.
const HILL: f64 = 0.95 * SPACING;
const SEA_LEVEL: f64 = 0.2;
/// The length of the straight pieces that coasts and borders are made of.
const STEP: f64 = 14.0;

/// Outlines, as SVG paths.
pub struct Land {
    /// Each place's ground, which runs on under the sea.
    pub provinces: Vec<String>,
    pub borders: Vec<Border>,
    pub coasts: Vec<(Rect, String)>,
}

pub struct Border {
    pub between: (usize, usize),
    pub path: String,
    /// Whether any of it is above the sea.
    pub dry: bool,
}

/// A province's corner, and the place across the side that starts there.
type Corner = (Point, Option<usize>);
/// A point of the grid on which heights are taken.
type Node = (i32, i32);

impl Land {
    pub fn new(points: &[Point], routes: &[Route]) -> Self {
        let heights = Heights::new(points, routes);
        let grid = Grid::new(points, point(REACH, REACH) * 2.0);
        let mut provinces = Vec::new();
        let mut borders = Vec::new();
        for place in 0..points.len() {
            let mut outline = Vec::new();
            for ((from, across), (to, _)) in sides(&province(place, points, &grid)) {
                let side = if across.is_some() {
                    winding(from, to)
                } else {
                    vec![bend(from), bend(to)]
                };
                outline.extend_from_slice(&side[1..]);
                if let Some(other) = across.filter(|&other| other > place) {
                    let dry = side.iter().any(|&at| heights.above_sea(node_at(at)) > 0.0);
                    borders.push(Border {
                        between: (place, other),
                        path: line(side),
                        dry,
                    });
                }
            }
            provinces.push(line(outline) + "Z");
        }
        let coasts = heights.coasts().into_iter().filter_map(|coast| {
            // A small shore with no place inside it is a chance lake, which players would take for an obstacle.
            let extent = Rect::around(coast.iter().copied());
            let is_small = extent.size().x.max(extent.size().y) < 1.5 * REACH;
            let is_lake = sides(&coast)
                .map(|(from, to)| from.across().dot(to))
                .sum::<f64>()
                < 0.0;
            let is_empty = || {
                !grid
                    .near(extent.centre())
                    .any(|place| extent.grown(-STEP).holds(points[place]))
            };
            (!(is_small && is_lake && is_empty())).then(|| (extent, line(coast) + "Z"))
        });
        let coasts = coasts.collect();
        Self {
            provinces,
            borders,
            coasts,
        }
    }
}

/// The Voronoi cell: a square, less all that is nearer to another place.
fn province(place: usize, points: &[Point], grid: &Grid) -> Vec<Corner> {
    let at = points[place];
    let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let mut corners = square
        .map(|(x, y)| (at + point(x, y) * REACH, None))
        .to_vec();
    for other in grid.near(at).filter(|&other| other != place) {
        let beyond =
            |corner: Point| (corner - at.towards(points[other], 0.5)).dot(points[other] - at);
        if corners.iter().all(|corner| beyond(corner.0) <= 0.0) {
            continue;
        }
        let mut kept = Vec::new();
        for ((from, across), (to, _)) in sides(&corners) {
            let (a, b) = (beyond(from), beyond(to));
            kept.extend((a <= 0.0).then_some((from, across)));
            if (a <= 0.0) != (b <= 0.0) {
                kept.push((
                    from.towards(to, a / (a - b)),
                    if a <= 0.0 { Some(other) } else { across },
                ));
            }
        }
        corners = kept;
    }
    corners
}

fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter()
        .copied()
        .zip(ring.iter().copied().cycle().skip(1))
}

fn winding(from: Point, to: Point) -> Vec<Point> {
    let pieces = ((to - from).length() / STEP) as u32 + 1;
    (0..=pieces)
        .map(|i| bend(from.towards(to, f64::from(i) / f64::from(pieces))))
        .collect()
}

/// Shifts a point a little, and the same way for every line through it, so that no line looks ruled.
fn bend(at: Point) -> Point {
    let wave = |length: f64| {
        point(
            noise(at * (1.0 / length), 0),
            noise(at * (1.0 / length), 1 << 20),
        )
    };
    at + wave(75.0) * 13.0 + wave(24.0) * 4.5
}

/// Smooth noise from -1 to 1.
fn noise(at: Point, kind: i64) -> f64 {
    let (x, y) = (at.x.floor(), at.y.floor());
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let row = |y: i64| {
        blend(
            scatter(x as i64, y + kind),
            scatter(x as i64 + 1, y + kind),
            at.x - x,
        )
    };
    blend(row(y as i64), row(y as i64 + 1), at.y - y)
}

/// The height of the ground, where it has any.
struct Heights(HashMap<Node, f64>);

impl Heights {
    fn new(points: &[Point], routes: &[Route]) -> Self {
        let mut heights = Self(HashMap::default());
        points.iter().for_each(|&at| heights.raise(at));
        // Neighbours that stand well apart still share a land. Only the longest routes go by sea.
        for route in routes.iter().take(4 * points.len()) {
            let (from, to) = (points[route.from], points[route.to]);
            if (1.4 * SPACING..3.2 * SPACING).contains(&(to - from).length()) {
                heights.raise(from.towards(to, 0.5));
            }
        }
        heights
    }

    fn raise(&mut self, top: Point) {
        let middle = node_at(top);
        let reach = (HILL / STEP) as i32 + 1;
        for node in (-reach..=reach)
            .flat_map(|x| (-reach..=reach).map(move |y| (middle.0 + x, middle.1 + y)))
        {
            let away = position(node) - top;
            let slope = 1.0 - away.dot(away) / (HILL * HILL);
            if slope > 0.0 {
                *self.0.entry(node).or_default() += slope * slope;
            }
        }
    }

    fn above_sea(&self, node: Node) -> f64 {
        self.0.get(&node).unwrap_or(&0.0) - SEA_LEVEL
    }

    /// Walks along each shore, from one pair of a dry node and a wet one to the next.
    fn coasts(&self) -> Vec<Vec<Point>> {
        let is_dry = |node| self.above_sea(node) > 0.0;
        let mut shores: BTreeMap<(Node, Node), Point> = BTreeMap::new();
        for &dry in self.0.keys().filter(|&&node| is_dry(node)) {
            let around = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|(x, y)| (dry.0 + x, dry.1 + y));
            for wet in around.into_iter().filter(|&node| !is_dry(node)) {
                let share = self.above_sea(dry) / (self.above_sea(dry) - self.above_sea(wet));
                shores.insert(
                    (dry, wet),
                    bend(position(dry).towards(position(wet), share)),
                );
            }
        }
        let mut coasts = Vec::new();
        while let Some(mut pair) = shores.keys().next().copied() {
            let mut coast = Vec::new();
            while let Some(at) = shores.remove(&pair) {
                coast.push(at);
                let (dry, wet) = pair;
                let ahead = |node: Node| (node.0 - (wet.1 - dry.1), node.1 + (wet.0 - dry.0));
                pair = match (is_dry(ahead(dry)), is_dry(ahead(wet))) {
                    (false, _) => (dry, ahead(dry)),
                    (true, false) => (ahead(dry), ahead(wet)),
                    (true, true) => (ahead(wet), wet),
                };
            }
            coasts.push(coast);
        }
        coasts
    }
}

fn node_at(at: Point) -> Node {
    ((at.x / STEP).round() as i32, (at.y / STEP).round() as i32)
}

fn position(node: Node) -> Point {
    point(f64::from(node.0), f64::from(node.1)) * STEP
}
