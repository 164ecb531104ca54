//! What the map needs besides kurbo's points and rectangles. All is in the picture's pixels, where `y`
//! grows downwards.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kurbo::{Point, Rect, Size, Vec2};
use petgraph::unionfind::UnionFind;

/// The same direction with a length of 1. Where there is no direction, it is to the right.
pub fn direction(way: Vec2) -> Vec2 {
    let length = way.length();
    if length > 1e-9 {
        way * (1.0 / length)
    } else {
        Vec2::new(1.0, 0.0)
    }
}

/// The middle of some points, or the origin if there are none.
pub fn mean(points: &[Point]) -> Point {
    let sum: Vec2 = points.iter().map(|at| at.to_vec2()).sum();
    (sum * (1.0 / points.len().max(1) as f64)).to_point()
}

/// The smallest rectangle that holds the points.
pub fn extent(points: impl IntoIterator<Item = Point>) -> Rect {
    let dots = points.into_iter().map(|at| Rect::from_points(at, at));
    dots.reduce(|all, dot| all.union(dot)).unwrap_or(Rect::ZERO)
}

/// How far a point usually is from the nearest one that is somewhere else, judging by a sample.
pub fn usual_spacing(points: &[Point]) -> Option<f64> {
    let mut nearest = vec![];
    for &at in points.iter().step_by(points.len() / 100 + 1) {
        let distances = points.iter().map(|other| other.distance(at));
        nearest.extend(
            distances
                .filter(|&distance| distance > 0.0)
                .reduce(f64::min),
        );
    }
    median(nearest)
}

/// The middle one of the lengths that are more than nothing.
pub fn median(mut lengths: Vec<f64>) -> Option<f64> {
    lengths.retain(|&length| length > 1e-100);
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied()
}

/// The sets of places that the pairs join, each in order.
pub fn groups(places: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::new(places);
    for (a, b) in pairs {
        sets.union(a, b);
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for place in 0..places {
        groups.entry(sets.find_mut(place)).or_default().push(place);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_unstable();
    groups
}

/// Finds the points near a point without looking at them all.
pub struct PointGrid {
    /// The size of one square.
    reach: Size,
    /// The indices of the points in each square.
    squares: HashMap<(i32, i32), Vec<usize>>,
}

impl PointGrid {
    pub fn new(points: &[Point], reach: Size) -> Self {
        let mut grid = Self {
            reach,
            squares: HashMap::default(),
        };
        for (index, &at) in points.iter().enumerate() {
            grid.squares.entry(grid.square(at)).or_default().push(index);
        }
        grid
    }

    /// The index of every point within reach of `at`, and of some that are a little further.
    pub fn near(&self, at: Point) -> impl Iterator<Item = usize> {
        let (x, y) = self.square(at);
        // The point's own square, and the eight around it.
        let squares = (0..9).map(move |i| (x.wrapping_add(i % 3 - 1), y.wrapping_add(i / 3 - 1)));
        squares
            .filter_map(|square| self.squares.get(&square))
            .flatten()
            .copied()
    }

    fn square(&self, at: Point) -> (i32, i32) {
        let column = (at.x / self.reach.width).floor();
        let row = (at.y / self.reach.height).floor();
        (column as i32, row as i32)
    }
}

/// A number from -1 to 1 that looks random, and is the same in every release. (SplitMix64's mixer.)
pub fn scatter(a: i64, b: i64) -> f64 {
    let mut bits = (a as u64)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(b as u64)
        .wrapping_add(1);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    f64::from((bits >> 32) as u32) / f64::from(1u32 << 31) - 1.0
}

/// Shifts a point a little, and the same way for every line through it, so that no line looks ruled.
pub fn wobbled(at: Point) -> Point {
    at + wave(at, 75.0) * 10.0 + wave(at, 24.0) * 3.5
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
