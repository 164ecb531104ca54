//! Outlines are geo's polygons, and all else is kurbo's points. This is what joins the two.

use geo::bool_ops::FillRule;
use geo::{
    Area, BooleanOps, BoundingRect, Coord, Distance, Euclidean, InteriorPoint, Intersects,
    LineString, MultiPolygon, Polygon,
};
use kurbo::{Affine, Point, Rect};

/// A middle is looked for on a grid of so many points each way.
const TRIES: u32 = 9;

pub fn coord(at: Point) -> Coord {
    Coord { x: at.x, y: at.y }
}

pub fn point(at: Coord) -> Point {
    Point::new(at.x, at.y)
}

pub fn ring(points: impl IntoIterator<Item = Point>) -> LineString {
    points.into_iter().map(coord).collect()
}

/// What some rings enclose, whichever of them are holes and wherever they cross.
pub fn enclosed(rings: impl IntoIterator<Item = LineString>, rule: FillRule) -> MultiPolygon {
    let polygons = rings.into_iter().map(|ring| Polygon::new(ring, vec![]));
    MultiPolygon::from_iter(polygons).union_with_fill_rule(&MultiPolygon::empty(), rule)
}

/// The smallest rectangle that holds a polygon.
pub fn frame(polygon: &Polygon) -> Rect {
    let frame = polygon.bounding_rect();
    frame.map_or(Rect::ZERO, |frame| {
        Rect::from_points(point(frame.min()), point(frame.max()))
    })
}

pub fn largest(outline: &MultiPolygon) -> Option<&Polygon> {
    let polygons = outline.iter();
    polygons.max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))
}

/// How far a point is from a polygon. It is 0 inside.
pub fn distance(polygon: &Polygon, at: Point) -> f64 {
    Euclidean.distance(polygon, &geo::Point(coord(at)))
}

/// A point in an outline's largest piece, as far from its edges as can be.
pub fn middle(outline: &MultiPolygon) -> Option<Point> {
    let polygon = largest(outline)?;
    let frame = frame(polygon);
    let mut tries = vec![point(polygon.interior_point()?.0)];
    for step in 0..TRIES * TRIES {
        let [across, down] =
            [step % TRIES, step / TRIES].map(|nth| (f64::from(nth) + 0.5) / f64::from(TRIES));
        let at = frame.origin() + (frame.width() * across, frame.height() * down);
        if polygon.intersects(&coord(at)) {
            tries.push(at);
        }
    }
    // In a long shape many points are as deep, and the most central of them is best.
    let scored = tries
        .into_iter()
        .map(|at| (at, depth(polygon, at) - 0.05 * at.distance(frame.center())));
    scored
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(at, _)| at)
}

/// How far a point is from the nearest edge.
fn depth(polygon: &Polygon, at: Point) -> f64 {
    let distances = polygon
        .rings()
        .map(|ring| Euclidean.distance(&geo::Point(coord(at)), ring));
    distances.fold(f64::MAX, f64::min)
}

/// An outline moved into a picture, less what is outside `kept` and what is finer than a pixel.
pub fn in_pixels(outline: &MultiPolygon, to_pixels: Affine, kept: Rect) -> MultiPolygon {
    let polygons = outline.iter().filter_map(|polygon| {
        with_rings(polygon, |ring| {
            let mut points: Vec<Point> = ring.coords().map(|&at| to_pixels * point(at)).collect();
            points.dedup_by(|next, last| next.distance_squared(*last) < 0.5);
            clipped(points, kept)
        })
    });
    polygons.collect()
}

/// The part of a polygon in a rectangle. It is quick, but may leave slivers along the rectangle's sides.
pub fn roughly_within(polygon: &Polygon, kept: Rect) -> Option<Polygon> {
    with_rings(polygon, |ring| {
        clipped(ring.coords().copied().map(point).collect(), kept)
    })
}

/// A polygon with each ring changed, unless nothing is left of it.
fn with_rings(polygon: &Polygon, change: impl Fn(&LineString) -> Vec<Point>) -> Option<Polygon> {
    let exterior = Some(change(polygon.exterior())).filter(|points| points.len() > 2)?;
    let holes = polygon
        .interiors()
        .iter()
        .map(change)
        .filter(|points| points.len() > 2);
    Some(Polygon::new(ring(exterior), holes.map(ring).collect()))
}

fn clipped(points: Vec<Point>, kept: Rect) -> Vec<Point> {
    let points = cut_off(&points, |at| kept.x0 - at.x);
    let points = cut_off(&points, |at| at.x - kept.x1);
    let points = cut_off(&points, |at| kept.y0 - at.y);
    cut_off(&points, |at| at.y - kept.y1)
}

/// A ring less all that is `beyond` a straight line, where that measure is above 0.
pub fn cut_off(ring: &[Point], beyond: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = vec![];
    for (from, to) in sides(ring) {
        let [start, end] = [from, to].map(&beyond);
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

/// Each point of a ring, with the next.
pub fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let points = ring.iter().copied();
    points.clone().zip(points.cycle().skip(1))
}
