//! Land for the places to stand on. A game has no outlines, so each place gets the ground nearest to it.

use kurbo::{Point, Rect, Size, Vec2};

use super::geometry::{PointGrid, extent};
use super::heights::{Heights, STEP, wobbled};
use super::layout::SPACING;
use super::{Route, svg};

/// No land is further than this from its place.
pub const REACH: f64 = 2.0 * SPACING;

/// The outlines of the land, as SVG paths.
pub struct Land {
    /// Each place's ground, which runs on under the sea.
    pub provinces: Vec<String>,
    pub borders: Vec<Border>,
    /// Each shore, after the rectangle that holds it.
    pub coasts: Vec<(Rect, String)>,
}

/// The line between two places' provinces.
pub struct Border {
    pub between: (usize, usize),
    pub path: String,
    /// Whether any of it is above the sea.
    pub is_dry: bool,
}

/// A corner of a province.
#[derive(Clone, Copy)]
struct Corner {
    at: Point,
    /// The place across the side that starts here, if there is one.
    neighbour: Option<usize>,
}

impl Land {
    pub fn new(points: &[Point], routes: &[Route]) -> Self {
        let heights = Heights::new(points, routes);
        let grid = PointGrid::new(points, Size::new(REACH, REACH) * 2.0);
        let mut land = Self {
            provinces: vec![],
            borders: vec![],
            coasts: vec![],
        };
        for place in 0..points.len() {
            land.add_province(place, &corners(place, points, &grid), &heights);
        }
        for coast in heights.coasts() {
            if !is_chance_lake(&coast, points, &grid) {
                land.coasts
                    .push((extent(coast.iter().copied()), svg::line(coast) + "Z"));
            }
        }
        land
    }

    /// Adds a place's province, and its borders with the places that come after it.
    fn add_province(&mut self, place: usize, corners: &[Corner], heights: &Heights) {
        let mut outline = vec![];
        for (from, to) in sides(corners) {
            let side = match from.neighbour {
                Some(_) => winding(from.at, to.at),
                None => vec![wobbled(from.at), wobbled(to.at)],
            };
            outline.extend_from_slice(&side[1..]);
            if let Some(other) = from.neighbour.filter(|&other| other > place) {
                self.borders.push(Border {
                    between: (place, other),
                    is_dry: side.iter().any(|&at| heights.is_dry_at(at)),
                    path: svg::line(side),
                });
            }
        }
        self.provinces.push(svg::line(outline) + "Z");
    }
}

/// Whether a shore is that of a small lake with no place in it. Players would take one for an obstacle.
fn is_chance_lake(coast: &[Point], points: &[Point], grid: &PointGrid) -> bool {
    let extent = extent(coast.iter().copied());
    let is_small = extent.size().max_side() < 1.5 * REACH;
    // A lake's shore runs the other way round from an island's, so its signed area is below 0.
    let area: f64 = sides(coast)
        .map(|(from, to)| from.to_vec2().cross(to.to_vec2()))
        .sum();
    let inside = extent.inset(-STEP);
    is_small
        && area < 0.0
        && !grid
            .near(extent.center())
            .any(|place| inside.contains(points[place]))
}

/// The corners of a place's Voronoi cell: a square, less all that is nearer to another place.
fn corners(place: usize, points: &[Point], grid: &PointGrid) -> Vec<Corner> {
    let centre = points[place];
    let mut corners = vec![];
    for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
        corners.push(Corner {
            at: centre + Vec2::new(x, y) * REACH,
            neighbour: None,
        });
    }
    for other in grid.near(centre).filter(|&other| other != place) {
        let is_cut = corners
            .iter()
            .any(|corner| beyond_halfway(corner.at, centre, points[other]) > 0.0);
        if is_cut {
            corners = cut(&corners, centre, other, points[other]);
        }
    }
    corners
}

/// The outline around `centre`, less the part that is nearer to another place.
fn cut(corners: &[Corner], centre: Point, other: usize, other_at: Point) -> Vec<Corner> {
    let mut kept = vec![];
    for (from, to) in sides(corners) {
        let [start, end] = [from, to].map(|corner| beyond_halfway(corner.at, centre, other_at));
        let starts_inside = start <= 0.0;
        if starts_inside {
            kept.push(from);
        }
        // A side that crosses the halfway line gets a new corner there.
        if starts_inside != (end <= 0.0) {
            kept.push(Corner {
                at: from.at.lerp(to.at, start / (start - end)),
                neighbour: if starts_inside {
                    Some(other)
                } else {
                    from.neighbour
                },
            });
        }
    }
    kept
}

/// A measure of how far a point is past the line halfway between two places. It is below 0 on `centre`'s side.
fn beyond_halfway(at: Point, centre: Point, other: Point) -> f64 {
    (at - centre.midpoint(other)).dot(other - centre)
}

/// Each item of a ring, with the next.
fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    let items = ring.iter().copied();
    items.clone().zip(items.cycle().skip(1))
}

/// A line from one point to another that does not look ruled.
fn winding(from: Point, to: Point) -> Vec<Point> {
    let pieces = (from.distance(to) / STEP) as u32 + 1;
    let shares = (0..=pieces).map(|piece| f64::from(piece) / f64::from(pieces));
    shares.map(|share| wobbled(from.lerp(to, share))).collect()
}
