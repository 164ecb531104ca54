//! Evening out a map: less empty sea, and room for every name.

use std::collections::BTreeMap;

use super::geometry::{Grid, Point, Rect, point};
use super::layout::SPACING;

/// Scales the points, narrowing each empty band to `widest` so that one far colony cannot dwarf the rest.
pub fn close_gaps(points: &mut [Point], scale: f64, widest: f64) {
    let axes: [fn(&mut Point) -> &mut f64; 2] = [|at| &mut at.x, |at| &mut at.y];
    for axis in axes {
        let mut values: Vec<&mut f64> = points.iter_mut().map(axis).collect();
        values.sort_by(|a, b| a.total_cmp(b));
        let mut was = values.first().map_or(0.0, |first| **first);
        let mut now = 0.0;
        for value in values {
            now += ((*value - was) * scale).min(widest);
            was = std::mem::replace(value, now);
        }
    }
}

/// For a sample of the points, the distance to the nearest one that is somewhere else.
pub fn nearest_distances(points: &[Point]) -> Vec<f64> {
    let nearest = |&at: &Point| {
        points
            .iter()
            .map(|&other| (other - at).length())
            .filter(|&d| d > 0.0)
            .reduce(f64::min)
    };
    points
        .iter()
        .step_by(points.len() / 100 + 1)
        .filter_map(nearest)
        .collect()
}

/// Where a few crowded spots have set the scale, it is better to nudge those than to draw a vast map.
pub fn shrink_if_sparse(points: &mut [Point]) {
    let ample = points.len() as f64 * 1.7 * SPACING * SPACING;
    let area = Rect::around(points.iter().copied()).area();
    if area > ample {
        close_gaps(points, (ample / area).sqrt(), f64::MAX);
    }
}

/// Sets points that coincide out in a block.
pub fn part_twins(points: &mut [Point]) {
    let mut twins: BTreeMap<_, Vec<&mut Point>> = BTreeMap::new();
    points.iter_mut().for_each(|at| {
        twins
            .entry((at.x as i64, at.y as i64))
            .or_default()
            .push(at)
    });
    for block in twins.into_values() {
        let columns = block.len().isqrt();
        let middle = point((columns - 1) as f64, ((block.len() - 1) / columns) as f64) * 0.5;
        for (i, at) in block.into_iter().enumerate() {
            *at = *at
                + (point((i % columns) as f64, (i / columns) as f64) - middle) * (0.7 * SPACING);
        }
    }
}

/// Pushes points apart until the rooms centred on them do not overlap.
pub fn make_room(points: &mut [Point], rooms: &[Point]) {
    let reach = Rect::around(rooms.iter().copied()).max;
    let given = points.to_vec();
    for round in 1..=3000 {
        if !push_apart(points, &given, rooms, &Grid::new(points, reach)) {
            return;
        }
        // Pushing alone is slow to open up a large crowd.
        if round % 12 == 0 {
            close_gaps(points, 1.03, 3.0 * SPACING);
        }
    }
}

/// Parts each pair the way that it was `given`, so that a town to the north stays to the north. Says whether
/// any had to be pushed.
fn push_apart(points: &mut [Point], given: &[Point], rooms: &[Point], grid: &Grid) -> bool {
    let mut pushed = false;
    for a in 0..points.len() {
        for b in grid.near(points[a]).filter(|&b| b > a) {
            let apart = points[b] - points[a];
            let was = given[b] - given[a];
            let needed = (rooms[a] + rooms[b]) * 0.5;
            let (way, short, overlaps) = if was.x.abs() / needed.x > was.y.abs() / needed.y {
                (
                    point(was.x.signum(), 0.0),
                    needed.x - apart.x * was.x.signum(),
                    apart.y.abs() < needed.y,
                )
            } else {
                (
                    point(0.0, was.y.signum()),
                    needed.y - apart.y * was.y.signum(),
                    apart.x.abs() < needed.x,
                )
            };
            if overlaps && short > 0.0 {
                let push = way * (short * 0.6 + 1.0);
                (points[a], points[b], pushed) = (points[a] - push, points[b] + push, true);
            }
        }
    }
    pushed
}

/// Spots in staggered rows that run to and fro, so that each is next to the one before.
pub fn rows(spots: usize) -> impl Iterator<Item = Point> {
    let columns = (spots * 4 / 3).isqrt().max(2);
    (0..spots).map(move |i| {
        let row = i / columns;
        let along = i % columns;
        let x = if row % 2 == 0 {
            along as f64
        } else {
            (columns - along) as f64 - 0.5
        };
        point(x, row as f64 * 0.85) * SPACING
    })
}
