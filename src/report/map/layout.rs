//! Where everything is, worked out from what everybody knows.

use super::cards::Plate;
use super::geometry::{Point, Rect, point};
use super::land::Land;
use super::picture::Backdrop;
use super::springs::Network;
use super::{Route, Site, spread};

/// The usual distance between neighbours, in pixels.
pub const SPACING: f64 = 140.0;
const SEA_MARGIN: f64 = 130.0;
/// The title and the legend need this much.
const LEAST_WIDTH: f64 = 760.0;

/// The part of the map that is the same for every reader, and in every turn while the places stay the same.
pub struct Layout {
    pub(super) points: Vec<Point>,
    pub(super) plates: Vec<Plate>,
    pub(super) routes: Vec<Route>,
    pub(super) land: Land,
    pub(super) bounds: Rect,
    pub(super) backdrop: Backdrop,
}

impl Layout {
    /// Puts places at their `X` and `Y`, nudged where names would collide, and the rest by their routes.
    pub fn new(sites: &[Site], routes: &[Route]) -> Self {
        let routes = distinct(routes, sites.len());
        let plates: Vec<Plate> = sites
            .iter()
            .enumerate()
            .map(|(i, site)| Plate::new(&site.name, i))
            .collect();
        let mut points = arrange(sites, &Network::new(sites.len(), &routes));
        spread::close_gaps(&mut points, 1.0, 2.5 * SPACING);
        spread::make_room(&mut points, &Vec::from_iter(plates.iter().map(Plate::room)));
        spread::close_gaps(&mut points, 1.0, 2.5 * SPACING);

        let used = Rect::around(points.iter().copied()).grown(SEA_MARGIN);
        let size = point(used.size().x.max(LEAST_WIDTH), used.size().y).rounded();
        points
            .iter_mut()
            .for_each(|at| *at = (*at - used.centre() + size * 0.5).rounded());
        let bounds = Rect {
            min: Point::default(),
            max: size,
        };
        let land = Land::new(&points, &routes);
        Self {
            points,
            plates,
            routes,
            land,
            bounds,
            backdrop: Backdrop::default(),
        }
    }
}

/// Each pair of places once. It has a river if any of its routes has.
fn distinct(routes: &[Route], places: usize) -> Vec<Route> {
    let mut routes: Vec<Route> = (routes.iter())
        .map(|route| Route {
            from: route.from.min(route.to),
            to: route.from.max(route.to),
            ..*route
        })
        .filter(|route| route.from != route.to && route.to < places)
        .collect();
    routes.sort_unstable_by_key(|route| (route.from, route.to, !route.river));
    routes.dedup_by_key(|route| (route.from, route.to));
    routes
}

fn arrange(sites: &[Site], network: &Network) -> Vec<Point> {
    let pins = pins(sites, network);
    let mut points: Vec<Point> = pins.iter().map(|pin| pin.unwrap_or_default()).collect();
    let (pinned, loose): (Vec<_>, Vec<_>) = network
        .parts()
        .into_iter()
        .partition(|part| part.iter().any(|&place| pins[place].is_some()));
    for part in pinned.iter().chain(&loose) {
        part.iter()
            .zip(network.settle(part, &pins))
            .for_each(|(&place, at)| points[place] = at);
    }
    let pinned = pinned.concat();
    shelve(
        &mut points,
        Vec::from_iter(
            (!pinned.is_empty())
                .then_some(pinned)
                .into_iter()
                .chain(loose),
        ),
    );
    points
}

/// The given coordinates, in pixels.
fn pins(sites: &[Site], network: &Network) -> Vec<Option<Point>> {
    let usable = |&(x, y): &(f64, f64)| x.abs() < 1e100 && y.abs() < 1e100;
    let mut pins: Vec<_> = sites
        .iter()
        .map(|site| site.at.filter(usable).map(|(x, y)| point(x, -y)))
        .collect();
    let mut points: Vec<Point> = pins.iter().flatten().copied().collect();
    let most_are_given = points.len() * 2 > sites.len();
    let by_routes = (!most_are_given)
        .then(|| median(network.route_lengths(&pins)))
        .flatten();
    let step = by_routes
        .or_else(|| median(spread::nearest_distances(&points)))
        .unwrap_or(1.0);
    spread::close_gaps(
        &mut points,
        SPACING / step,
        if most_are_given { 3.0 } else { 30.0 } * SPACING,
    );
    if most_are_given {
        spread::shrink_if_sparse(&mut points);
    }
    spread::part_twins(&mut points);
    pins.iter_mut()
        .flatten()
        .zip(points)
        .for_each(|(pin, at)| *pin = at);
    pins
}

fn median(mut lengths: Vec<f64>) -> Option<f64> {
    lengths.retain(|&length| length > 1e-100);
    lengths.sort_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied()
}

/// Sets unconnected groups of places side by side in rows, like books on shelves.
fn shelve(points: &mut [Point], groups: Vec<Vec<usize>>) {
    // Lone places join up as one land, or a game with no routes would be mostly sea.
    let (lone, mut groups): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|group| group.len() == 1);
    let lone = lone.concat();
    lone.iter()
        .zip(spread::rows(lone.len()))
        .for_each(|(&place, at)| points[place] = at);
    groups.extend((!lone.is_empty()).then_some(lone));
    let room = |group: &Vec<usize>| {
        Rect::around(group.iter().map(|&place| points[place])).grown(0.9 * SPACING)
    };
    let rooms: Vec<Rect> = groups.iter().map(room).collect();
    let squarish = (rooms.iter().map(|room| room.area()).sum::<f64>() * 1.6).sqrt();
    let width = rooms
        .iter()
        .map(|room| room.size().x)
        .fold(squarish, f64::max);
    let mut next = Point::default();
    let mut bottom = 0.0_f64;
    for (group, room) in groups.iter().zip(rooms) {
        if next.x + room.size().x > width {
            next = point(0.0, bottom);
        }
        group
            .iter()
            .for_each(|&place| points[place] = points[place] - room.min + next);
        bottom = bottom.max(next.y + room.size().y);
        next.x += room.size().x;
    }
}
