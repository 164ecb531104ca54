//! The plain map, which is made up for a game that has none of its own.

mod arrange;
mod heights;
mod spread;
mod springs;

use geo::MultiPolygon;
use geo::bool_ops::FillRule;
use kurbo::{Point, Size};

use self::heights::{Heights, STEP};
use self::spread::SPACING;
pub use self::spread::nudge_apart;
use self::springs::Network;
use super::geometry::{extent, groups};
use super::{Ground, Route, Site, Territory, cut, outline};

/// The widest band of empty sea that is left between places.
const WIDEST_GAP: f64 = 2.5 * SPACING;
const SEA_MARGIN: f64 = 130.0;
const LEAST_WIDTH: f64 = 640.0;

impl Ground {
    /// Land for the sites to stand on, with so much room around each. `Y` runs up, in any unit.
    pub fn plain(sites: &[Site], routes: &[Route], rooms: &[Size]) -> Self {
        let mut points = arrange::arrange(sites, &Network::new(sites.len(), routes));
        spread::close_gaps(&mut points, 1.0, WIDEST_GAP);
        spread::make_room(&mut points, rooms);
        spread::close_gaps(&mut points, 1.0, WIDEST_GAP);

        // Centre the places on a page that starts at the origin.
        let used = extent(points.iter().copied()).inset(SEA_MARGIN);
        let size = Size::new(used.width().max(LEAST_WIDTH), used.height()).round();
        for at in &mut points {
            *at = (size.to_rect().center() + (*at - used.center())).round();
        }

        let mut other_land = MultiPolygon::empty();
        let on_land = (0..sites.len()).filter(|&place| !sites[place].is_sea);
        let towns: Vec<Point> = on_land.map(|place| points[place]).collect();
        let mut shares =
            cut::share_out(&land(sites, routes, &points), &towns, &mut other_land).into_iter();
        let territories = sites.iter().zip(&points).map(|(site, &at)| Territory {
            outline: if site.is_sea { None } else { shares.next() }
                .unwrap_or_else(MultiPolygon::empty),
            at: Some(at),
            bare_colour: None,
        });
        Self {
            size,
            territories: territories.collect(),
            other_land,
            picture: None,
            has_own_borders: false,
            is_cut: true,
            credit: None,
        }
    }
}

fn land(sites: &[Site], routes: &[Route], points: &[Point]) -> MultiPolygon {
    let seas = (0..sites.len()).filter(|&place| sites[place].is_sea);
    let seas: Vec<Point> = seas.map(|place| points[place]).collect();
    let mut coasts = Heights::new(&hills(sites, routes, points), &seas).coasts();
    coasts.retain(|coast| !is_chance_lake(coast, &seas));
    outline::enclosed(coasts.into_iter().map(outline::ring), FillRule::EvenOdd)
}

/// The hills of each land. A land is the places that roads join, and all those that have no route at all are one.
fn hills(sites: &[Site], routes: &[Route], points: &[Point]) -> Vec<Vec<Point>> {
    let mut is_lone: Vec<bool> = sites.iter().map(|site| !site.is_sea).collect();
    for route in routes {
        is_lone[route.from] = false;
        is_lone[route.to] = false;
    }
    let lone: Vec<usize> = (0..sites.len()).filter(|&place| is_lone[place]).collect();
    let roads = routes
        .iter()
        .filter(|route| !route.sea)
        .map(|route| (route.from, route.to));
    let lands = groups(
        sites.len(),
        roads
            .clone()
            .chain(lone.windows(2).map(|pair| (pair[0], pair[1]))),
    );

    let mut hills = vec![vec![]; lands.len()];
    let mut land_of = vec![0; sites.len()];
    for (land, places) in lands.into_iter().enumerate() {
        for place in places.into_iter().filter(|&place| !sites[place].is_sea) {
            land_of[place] = land;
            hills[land].push(points[place]);
        }
    }
    // Neighbours that stand well apart still share a land.
    for (from, to) in roads.take(4 * sites.len()) {
        if (1.4 * SPACING..3.2 * SPACING).contains(&points[from].distance(points[to])) {
            hills[land_of[from]].push(points[from].midpoint(points[to]));
        }
    }
    hills
}

/// Whether a shore is that of a small lake with no sea in it. Players would take one for an obstacle.
fn is_chance_lake(coast: &[Point], seas: &[Point]) -> bool {
    let frame = extent(coast.iter().copied());
    // A lake's shore runs the other way round from an island's, so its signed area is below 0.
    let area: f64 = outline::sides(coast)
        .map(|(from, to)| from.to_vec2().cross(to.to_vec2()))
        .sum();
    let is_small = frame.size().max_side() < 3.0 * SPACING;
    is_small && area < 0.0 && !seas.iter().any(|&sea| frame.inset(-STEP).contains(sea))
}
