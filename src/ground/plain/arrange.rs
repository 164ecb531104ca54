//! Putting places at their `X` and `Y`, and the rest by their routes.

use kurbo::{Point, Rect};

use super::spread::{self, SPACING};
use super::springs::Network;
use crate::ground::Site;
use crate::ground::geometry::{extent, median, usual_spacing};

/// A first position for each place, before any room is made for names.
pub fn arrange(sites: &[Site], network: &Network) -> Vec<Point> {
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
    let step = by_routes.or_else(|| usual_spacing(&points)).unwrap_or(1.0);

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
    let Point { x, y } = site.at?;
    (x.abs() < 1e100 && y.abs() < 1e100).then(|| Point::new(x, -y))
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
