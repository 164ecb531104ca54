//! Where everything on the map is. It is worked out from what everybody knows, so it gives no secret away.

use kurbo::{Point, Rect, Size};

use super::cards::Plate;
use super::geometry::extent;
use super::land::Land;
use super::picture::GroundCache;
use super::springs::Network;
use super::{Route, Site, spread};

/// The usual distance between neighbours, in pixels.
pub const SPACING: f64 = 140.0;
/// The widest band of empty sea that is left between places.
const WIDEST_GAP: f64 = 2.5 * SPACING;
const SEA_MARGIN: f64 = 130.0;
/// The title and the legend need this much.
const LEAST_WIDTH: f64 = 760.0;

/// The part of the map that is the same for every reader, and in every turn while the places stay the same.
pub struct MapLayout {
    /// The middle of each place.
    pub(super) points: Vec<Point>,
    pub(super) plates: Vec<Plate>,
    pub(super) routes: Vec<Route>,
    pub(super) land: Land,
    pub(super) bounds: Rect,
    pub(super) ground_cache: GroundCache,
}

impl MapLayout {
    /// Puts places at their `X` and `Y`, nudged where names would collide, and the rest by their routes.
    pub fn new(sites: &[Site], routes: &[Route]) -> Self {
        let routes = distinct(routes, sites.len());
        let numbered = sites.iter().enumerate();
        let plates: Vec<Plate> = numbered
            .map(|(place, site)| Plate::new(&site.name, place))
            .collect();
        let rooms: Vec<Size> = plates.iter().map(Plate::room).collect();

        let mut points = arrange(sites, &Network::new(sites.len(), &routes));
        spread::close_gaps(&mut points, 1.0, WIDEST_GAP);
        spread::make_room(&mut points, &rooms);
        spread::close_gaps(&mut points, 1.0, WIDEST_GAP);

        // Centre the places on a page that starts at the origin.
        let used = extent(points.iter().copied()).inset(SEA_MARGIN);
        let bounds = Size::new(used.width().max(LEAST_WIDTH), used.height())
            .round()
            .to_rect();
        for at in &mut points {
            *at = (bounds.center() + (*at - used.center())).round();
        }
        Self {
            land: Land::new(&points, &routes),
            points,
            plates,
            routes,
            bounds,
            ground_cache: GroundCache::default(),
        }
    }
}

/// One route for each pair of places that any joins. It has a river if any of them has.
fn distinct(routes: &[Route], places: usize) -> Vec<Route> {
    let mut distinct = vec![];
    for route in routes {
        let from = route.from.min(route.to);
        let to = route.from.max(route.to);
        if from != to && to < places {
            distinct.push(Route { from, to, ..*route });
        }
    }
    distinct.sort_unstable_by_key(|route| (route.from, route.to, !route.river));
    distinct.dedup_by_key(|route| (route.from, route.to));
    distinct
}

/// A first position for each place, before any room is made for names.
fn arrange(sites: &[Site], network: &Network) -> Vec<Point> {
    let pins = pins(sites, network);
    let mut points = vec![Point::ZERO; sites.len()];
    let mut pinned = vec![];
    let mut groups = vec![];
    for part in network.parts() {
        for (&place, at) in part.iter().zip(network.settle(&part, &pins)) {
            points[place] = at;
        }
        if part.iter().any(|&place| pins[place].is_some()) {
            pinned.extend(part);
        } else {
            groups.push(part);
        }
    }
    // The parts that have coordinates must keep their positions among themselves, so they are one group.
    if !pinned.is_empty() {
        groups.insert(0, pinned);
    }
    set_side_by_side(&mut points, groups);
    points
}

/// Each place's pin: the coordinates that the GM gave it, in pixels.
fn pins(sites: &[Site], network: &Network) -> Vec<Option<Point>> {
    let mut pins: Vec<Option<Point>> = sites.iter().map(given_position).collect();
    let mut points: Vec<Point> = pins.iter().flatten().copied().collect();

    // The GM's unit is unknown, so the scale comes from the usual distance between neighbours.
    let most_are_given = points.len() * 2 > sites.len();
    let by_routes = if most_are_given {
        None
    } else {
        median(network.route_lengths(&pins))
    };
    let step = by_routes
        .or_else(|| median(spread::nearest_distances(&points)))
        .unwrap_or(1.0);

    // Where few are given, the gaps between them will be filled by the others.
    let widest_gap = if most_are_given { 3.0 } else { 30.0 } * SPACING;
    spread::close_gaps(&mut points, SPACING / step, widest_gap);
    if most_are_given {
        spread::shrink_if_sparse(&mut points);
    }
    spread::separate_coinciding(&mut points);
    for (pin, at) in pins.iter_mut().flatten().zip(points) {
        *pin = at;
    }
    pins
}

/// A site's coordinates with `y` turned downwards, unless they are too large to work with.
fn given_position(site: &Site) -> Option<Point> {
    let (x, y) = site.at?;
    (x.abs() < 1e100 && y.abs() < 1e100).then(|| Point::new(x, -y))
}

fn median(mut lengths: Vec<f64>) -> Option<f64> {
    lengths.retain(|&length| length > 1e-100);
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied()
}

/// Sets unconnected groups of places side by side, in rows.
fn set_side_by_side(points: &mut [Point], groups: Vec<Vec<usize>>) {
    // Lone places join up as one land, or a game with no routes would be mostly sea.
    let (lone, mut groups): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.len() == 1);
    let lone = lone.concat();
    for (&place, at) in lone.iter().zip(spread::rows(lone.len())) {
        points[place] = at;
    }
    if !lone.is_empty() {
        groups.push(lone);
    }

    // The page is to be a little wider than it is high, and must hold the widest group.
    let mut rooms = vec![];
    for group in &groups {
        rooms.push(extent(group.iter().map(|&place| points[place])).inset(0.9 * SPACING));
    }
    let area: f64 = rooms.iter().map(Rect::area).sum();
    let width = rooms
        .iter()
        .map(Rect::width)
        .fold((area * 1.6).sqrt(), f64::max);

    let mut corner = Point::ZERO;
    let mut bottom = 0.0_f64;
    for (group, room) in groups.iter().zip(rooms) {
        if corner.x + room.width() > width {
            corner = Point::new(0.0, bottom);
        }
        for &place in group {
            points[place] = corner + (points[place] - room.origin());
        }
        bottom = bottom.max(corner.y + room.height());
        corner.x += room.width();
    }
}
