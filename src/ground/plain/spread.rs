//! Evening out a map: less empty sea, and room for every name.

use std::collections::BTreeMap;

use kurbo::{Axis, Point, Size, Vec2};

use crate::ground::geometry::{PointGrid, extent};

/// The usual distance between neighbours, in pixels.
pub const SPACING: f64 = 140.0;
/// Names that still overlap after this many rounds of pushing are left so.
const MOST_ROUNDS: usize = 3000;
const NUDGES: usize = 30;
const NUDGED_ROOM: Size = Size::new(92.0, 62.0);
const FURTHEST_NUDGE: f64 = 45.0;

/// Scales the points, narrowing each empty band to `widest` so that one far colony cannot dwarf the rest.
pub fn close_gaps(points: &mut [Point], scale: f64, widest: f64) {
    for axis in [Axis::Horizontal, Axis::Vertical] {
        let mut values: Vec<&mut f64> =
            points.iter_mut().map(|at| at.get_coord_mut(axis)).collect();
        values.sort_by(|a, b| a.total_cmp(b));
        let mut last_was = values.first().map_or(0.0, |first| **first);
        let mut now = 0.0;
        for value in values {
            now += ((*value - last_was) * scale).min(widest);
            last_was = std::mem::replace(value, now);
        }
    }
}

/// Shrinks a map that is far larger than its places need. That comes about where a few crowded spots have
/// set the scale, and it is better to nudge those apart later.
pub fn shrink_if_sparse(points: &mut [Point]) {
    let ample = points.len() as f64 * 1.7 * SPACING * SPACING;
    let area = extent(points.iter().copied()).area();
    if area > ample {
        close_gaps(points, (ample / area).sqrt(), f64::MAX);
    }
}

/// Sets the points that share a pixel out in a block around it.
pub fn separate_coinciding(points: &mut [Point]) {
    let mut by_pixel: BTreeMap<(i64, i64), Vec<&mut Point>> = BTreeMap::new();
    for at in points {
        by_pixel
            .entry((at.x as i64, at.y as i64))
            .or_default()
            .push(at);
    }
    for block in by_pixel.into_values() {
        let columns = block.len().isqrt();
        let last_row = (block.len() - 1) / columns;
        let middle = Vec2::new((columns - 1) as f64, last_row as f64) * 0.5;
        for (index, at) in block.into_iter().enumerate() {
            let spot = Vec2::new((index % columns) as f64, (index / columns) as f64);
            *at += (spot - middle) * (0.7 * SPACING);
        }
    }
}

/// Pushes points apart until the rooms centred on them do not overlap.
pub fn make_room(points: &mut [Point], rooms: &[Size]) {
    let largest = rooms.iter().copied().fold(Size::ZERO, Size::max);
    let given = points.to_vec();
    for round in 1..=MOST_ROUNDS {
        if !push_apart(points, &given, rooms, &PointGrid::new(points, largest)) {
            return;
        }
        // Pushing alone is slow to open up a large crowd.
        if round % 12 == 0 {
            close_gaps(points, 1.03, 3.0 * SPACING);
        }
    }
}

/// Pushes apart the points that are too close for their names, but none far from where it belongs.
pub fn nudge_apart(points: &mut [Point]) {
    let given = points.to_vec();
    let rooms = vec![NUDGED_ROOM; points.len()];
    for _ in 0..NUDGES {
        push_apart(points, &given, &rooms, &PointGrid::new(points, NUDGED_ROOM));
        for (at, given) in points.iter_mut().zip(&given) {
            *at = given.lerp(*at, (FURTHEST_NUDGE / given.distance(*at)).min(1.0));
        }
    }
}

/// One round of pushing. Says whether any point had to be pushed.
fn push_apart(points: &mut [Point], given: &[Point], rooms: &[Size], grid: &PointGrid) -> bool {
    let mut has_pushed = false;
    for a in 0..points.len() {
        for b in grid.near(points[a]).filter(|&b| b > a) {
            let needed = (rooms[a] + rooms[b]) * 0.5;
            if let Some(push) = push(points[b] - points[a], given[b] - given[a], needed) {
                points[a] -= push;
                points[b] += push;
                has_pushed = true;
            }
        }
    }
    has_pushed
}

/// How to push two points that are not as far `apart` as is `needed`. They go the way that they were
/// `given`, so that a town to the north stays to the north.
fn push(apart: Vec2, given: Vec2, needed: Size) -> Option<Vec2> {
    let is_sideways = given.x.abs() / needed.width > given.y.abs() / needed.height;
    let along = if is_sideways {
        Axis::Horizontal
    } else {
        Axis::Vertical
    };
    let across = along.cross();
    let sign = given.get_coord(along).signum();
    let shortfall = needed.get_coord(along) - apart.get_coord(along) * sign;
    let is_level = apart.get_coord(across).abs() < needed.get_coord(across);
    let mut push = Vec2::ZERO;
    push.set_coord(along, sign * (shortfall * 0.6 + 1.0));
    (is_level && shortfall > 0.0).then_some(push)
}

/// Spots in staggered rows that run to and fro, so that each is next to the one before.
pub fn rows(spots: usize) -> impl Iterator<Item = Point> {
    let columns = (spots * 4 / 3).isqrt().max(2);
    (0..spots).map(move |spot| {
        let row = spot / columns;
        let along = spot % columns;
        let x = if row.is_multiple_of(2) {
            along as f64
        } else {
            (columns - along) as f64 - 0.5
        };
        Point::new(x * SPACING, row as f64 * 0.85 * SPACING)
    })
}
