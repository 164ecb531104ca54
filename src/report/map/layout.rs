//! Where everything on the map is. It is worked out from what everybody knows, so it gives no secret away.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use geo::Area;
use kurbo::{Circle, Line, Point, Rect, Shape, Size, Vec2};
use resvg::tiny_skia::Pixmap;

use super::arrows;
use super::colour::{Colour, INK, NO_MANS_LAND, OTHER_LAND, SEA_INK, WHITE};
use super::labels::{Label, NAME_LINE, NAME_SIZE, TakenRoom};
use super::mark::{Lettering, Mark, MarkPath, Pen};
use super::tiles::Tiles;
use crate::ground::geometry::direction;
use crate::ground::{Ground, Route, Site, Territory};

/// The room for each place that is nowhere on the GM's map. Such places stand in rows under it.
const STRAY_ROOM: Size = Size::new(140.0, 80.0);
/// A map of more pixels than this (about 250 places) is very large.
const LARGE: f64 = 8e6;
const LONGEST_LINE: f64 = 900.0;
const STUB_LENGTH: f64 = 85.0;

/// The part of the map that is the same for every reader.
pub struct MapLayout {
    pub(super) bounds: Rect,
    pub(super) places: Vec<PlaceLook>,
    pub(super) labels: Vec<Label>,
    pub(super) taken: TakenRoom,
    /// All the game's routes, drawn or not.
    pub(super) routes: Vec<Route>,
    /// The routes that are drawn, each with its marks.
    pub(super) drawn_routes: Vec<(Route, Vec<Mark>)>,
    /// The land that is no place's.
    pub(super) other_land: Vec<Mark>,
    pub(super) has_own_borders: bool,
    pub(super) is_cut: bool,
    pub(super) picture: Option<Arc<Pixmap>>,
    pub(super) credit: Option<&'static str>,
    pub(super) tiles: Tiles,
    /// All of the picture, as SVG.
    pub(super) whole_image: OnceLock<String>,
}

/// What every reader sees of a place.
pub(super) struct PlaceLook {
    pub outline: Option<Arc<MarkPath>>,
    pub is_sea: bool,
    /// Its fill while nobody holds it.
    pub bare_colour: Colour,
    pub name: Vec<Mark>,
    /// A line to its label, if that stands outside it.
    pub leader: Vec<Mark>,
}

impl MapLayout {
    /// Lays the sites out on the GM's ground, or else on a plain one.
    pub fn new(sites: &[Site], routes: &[Route], ground: Option<&Ground>) -> Self {
        let routes = distinct(routes, sites.len());
        let numbered = sites.iter().enumerate();
        let mut labels: Vec<Label> = numbered
            .map(|(place, site)| Label::new(&site.name, place))
            .collect();
        let ground = match ground {
            Some(ground) => ground,
            None => &Ground::plain(
                sites,
                &routes,
                &Vec::from_iter(labels.iter().map(Label::ample_room)),
            ),
        };

        // The largest places have the first claim on room.
        let (points, bounds) = points_and_bounds(ground);
        let mut by_size: Vec<usize> = (0..sites.len()).collect();
        by_size.sort_by_cached_key(|&place| {
            Reverse(ground.territories[place].outline.unsigned_area() as u64)
        });
        let mut taken = TakenRoom::default();
        for place in by_size {
            labels[place].set_near(points[place], bounds, &mut taken);
        }

        let places = (0..sites.len()).map(|place| {
            PlaceLook::new(
                place,
                &sites[place],
                &ground.territories[place],
                &labels[place],
            )
        });
        let other_land = ground
            .other_land
            .iter()
            .filter_map(|land| MarkPath::of_outline(&land.clone().into()));
        let mut layout = Self {
            bounds,
            places: places.collect(),
            labels,
            taken,
            routes,
            drawn_routes: vec![],
            other_land: other_land
                .map(|land| Mark::shape(&land, Some(OTHER_LAND), Some(Pen::border(OTHER_LAND))))
                .collect(),
            has_own_borders: ground.has_own_borders,
            is_cut: ground.is_cut,
            picture: ground.picture.clone(),
            credit: ground.credit,
            tiles: Tiles::new(bounds.size()),
            whole_image: OnceLock::new(),
        };
        if ground.is_cut {
            layout.drawn_routes = layout
                .routes
                .iter()
                .map(|&route| (route, layout.route_marks(route)))
                .collect();
        }
        layout
    }

    pub(super) fn is_large(&self) -> bool {
        self.bounds.area() > LARGE
    }

    /// Lines right across a large map would bury it, so only a stub is drawn at each end. For such a
    /// line, this gives the way from `from` to the end of its stub.
    pub(super) fn stub(&self, from: Point, to: Point) -> Option<Vec2> {
        let is_too_long = self.is_large() && from.distance(to) > LONGEST_LINE;
        is_too_long.then(|| direction(to - from) * STUB_LENGTH)
    }

    fn route_marks(&self, route: Route) -> Vec<Mark> {
        let from = self.labels[route.from].at;
        let to = self.labels[route.to].at;
        match self.stub(from, to) {
            None => arrows::route(from, to, route),
            Some(stub) => [
                arrows::route(from, from + stub, route),
                arrows::route(to - stub, to, route),
            ]
            .concat(),
        }
    }
}

impl PlaceLook {
    fn new(place: usize, site: &Site, territory: &Territory, label: &Label) -> Self {
        let mut leader = vec![];
        if let Some(point) = territory.at
            && point.distance(label.at) > 20.0
            && !territory.holds(label.at)
            && !site.is_sea
        {
            leader.extend(Mark::drawn(
                Line::new(point, label.at).path_elements(1.0),
                None,
                Some(Pen::solid(INK, 10)),
            ));
            leader.extend(Mark::drawn(
                Circle::new(point, 3.0).path_elements(0.1),
                Some(INK),
                Some(Pen::solid(WHITE, 10)),
            ));
        }
        let mut name = vec![];
        for (line, row) in label.lines.iter().zip(0..) {
            let middle = Point::new(
                label.at.x,
                label.frame().y0 + 1.0 + (f64::from(row) + 0.5) * NAME_LINE,
            );
            let words = Lettering::centred(
                line,
                middle,
                NAME_SIZE,
                if site.is_sea { SEA_INK } else { INK },
            );
            name.push(Mark::words(words.with_halo()).of_place(place));
        }
        Self {
            outline: MarkPath::of_outline(&territory.outline),
            is_sea: site.is_sea,
            bare_colour: territory.bare_colour.map_or(NO_MANS_LAND, Colour::from),
            name,
            leader,
        }
    }
}

/// Each place's point, and the rectangle that holds the ground and the rows of strays under it.
fn points_and_bounds(ground: &Ground) -> (Vec<Point>, Rect) {
    let columns = ((ground.size.width / STRAY_ROOM.width) as usize).max(1);
    let mut bounds = ground.size.to_rect();
    let mut strays = 0;
    let mut points = vec![];
    for territory in &ground.territories {
        if let Some(at) = territory.at {
            points.push(at);
            continue;
        }
        let left = (strays % columns) as f64 * STRAY_ROOM.width;
        let top = ground.size.height + (strays / columns) as f64 * STRAY_ROOM.height;
        let room = Rect::from_origin_size((left, top), STRAY_ROOM);
        points.push(room.center());
        bounds = bounds.union(room);
        strays += 1;
    }
    (points, bounds)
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
    distinct.sort_unstable_by_key(|route| (route.from, route.to, route.sea, !route.river));
    distinct.dedup_by_key(|route| (route.from, route.to));
    distinct
}
