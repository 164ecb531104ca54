//! Cutting land that has no borders among the places on it. Each gets the ground that is nearest to it.

use geo::{Area, BooleanOps, MultiPolygon, Polygon};
use kurbo::{Point, Rect};

use super::geometry::{extent, wobbled};
use super::outline;

/// The length of the straight pieces that a border is made of.
const STEP: f64 = 14.0;
/// More than a border ever wobbles.
const SLACK: f64 = 30.0;

/// Gives each point its share of the land, and adds to `left_over` the large islands that no point is on.
pub fn share_out(
    land: &MultiPolygon,
    points: &[Point],
    left_over: &mut MultiPolygon,
) -> Vec<MultiPolygon> {
    let mut shares = vec![MultiPolygon::empty(); points.len()];
    let frames: Vec<Rect> = land.iter().map(outline::frame).collect();
    let mut dwellers = vec![vec![]; frames.len()];
    for (index, &at) in points.iter().enumerate() {
        if let Some(island) = island_of(at, land, &frames) {
            dwellers[island].push(index);
        }
    }

    let fair_share = land.unsigned_area() / points.len() as f64;
    for ((island, frame), mut dwellers) in land.iter().zip(frames).zip(dwellers) {
        if dwellers.is_empty() && island.unsigned_area() < fair_share / 2.0 {
            let distance = |&index: &usize| points[index].distance(frame.center()) as u64;
            dwellers.extend((0..points.len()).min_by_key(distance));
        }
        dwellers.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
        let towns: Vec<Point> = dwellers.iter().map(|&index| points[index]).collect();
        match dwellers[..] {
            [] => left_over.0.push(island.clone()),
            [only] => shares[only].0.push(island.clone()),
            _ => {
                for (town, index) in dwellers.into_iter().enumerate() {
                    let cell = cell(town, &towns, frame.inset(SLACK));
                    shares[index].0.extend(part_within(island, &cell));
                }
            }
        }
    }
    shares
}

/// The polygon that a point is on, or else the nearest.
fn island_of(at: Point, land: &MultiPolygon, frames: &[Rect]) -> Option<usize> {
    let near: Vec<usize> = (0..frames.len())
        .filter(|&island| frames[island].inset(2.0 * SLACK).contains(at))
        .collect();
    if let [only] = near[..] {
        return Some(only);
    }
    near.into_iter()
        .min_by_key(|&island| (outline::distance(&land.0[island], at) * 10.0) as u64)
}

/// The corners of a town's Voronoi cell: a rectangle, less all that is nearer to another town. The towns are in
/// order from left to right.
fn cell(town: usize, towns: &[Point], frame: Rect) -> Vec<Point> {
    let centre = towns[town];
    let Rect { x0, y0, x1, y1 } = frame;
    let mut corners: Vec<Point> = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        .map(Point::from)
        .into();
    let mut reach = f64::MAX;
    for apart in 1..towns.len() {
        let others = [town.checked_sub(apart), Some(town + apart)];
        let others = others.map(|other| {
            towns
                .get(other?)
                .filter(|at| (at.x - centre.x).abs() < reach)
        });
        if others == [None, None] {
            break;
        }
        for &other in others
            .into_iter()
            .flatten()
            .filter(|other| other.distance(centre) < reach)
        {
            corners = outline::cut_off(&corners, |at| {
                (at - centre.midpoint(other)).dot(other - centre)
            });
        }
        // A town that is twice as far as the furthest corner can take nothing more.
        reach = 2.0
            * corners
                .iter()
                .map(|at| at.distance(centre))
                .fold(0.0, f64::max);
    }
    corners
}

/// The part of an island in a cell, whose sides are made to wind.
fn part_within(island: &Polygon, cell: &[Point]) -> MultiPolygon {
    let Some(near) = outline::roughly_within(island, extent(cell.iter().copied()).inset(SLACK))
    else {
        return MultiPolygon::empty();
    };
    let border = outline::sides(cell).flat_map(|(from, to)| winding(from, to));
    near.intersection(&Polygon::new(outline::ring(border), vec![]))
}

/// A line from one point up to another that does not look ruled.
fn winding(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let pieces = (from.distance(to) / STEP) as u32 + 1;
    (0..pieces).map(move |piece| wobbled(from.lerp(to, f64::from(piece) / f64::from(pieces))))
}
