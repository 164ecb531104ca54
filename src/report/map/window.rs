//! What changes on a very large map: a player is shown only a part of it, and long lines are cut short.

use std::collections::BTreeSet;

use kurbo::{Point, Rect, Size, Vec2};

use super::geometry::{PointGrid, direction, extent};
use super::{MapContent, MapLayout};

/// A map of more pixels than this (about 300 places) is very large.
const LARGE: f64 = 1e7;
const WINDOW: Size = Size::new(1400.0, 1000.0);
const LONGEST_LINE: f64 = 900.0;
const STUB_LENGTH: f64 = 85.0;

impl MapLayout {
    /// The part of the map to draw: all of it, or on a very large one where the reader has the most places.
    pub(super) fn window(&self, content: &MapContent) -> Rect {
        let Some(reader) = content.reader.filter(|_| self.is_large()) else {
            return self.bounds;
        };
        let points = self.points_of(reader, content);
        let grid = PointGrid::new(&points, WINDOW * 0.5);
        let clusters = points
            .iter()
            .map(|&at| in_window_around(at, &points, &grid));
        let centre = clusters
            .max_by_key(Vec::len)
            .map_or(self.bounds, extent)
            .center();

        // The window must not reach past the map's edge.
        let size = WINDOW.min(self.bounds.size());
        let corner = centre - size.to_vec2() * 0.5;
        let spare = self.bounds.size() - size;
        let corner = Point::new(
            corner.x.clamp(0.0, spare.width),
            corner.y.clamp(0.0, spare.height),
        );
        Rect::from_origin_size(corner.round(), size)
    }

    /// Lines right across a large map would bury it, so only a stub is drawn at each end. For such a
    /// line, this gives the way from `from` to the end of its stub.
    pub(super) fn stub(&self, from: Point, to: Point) -> Option<Vec2> {
        let is_too_long = self.is_large() && from.distance(to) > LONGEST_LINE;
        is_too_long.then(|| direction(to - from) * STUB_LENGTH)
    }

    fn is_large(&self) -> bool {
        self.bounds.area() > LARGE
    }

    /// The places that a nation holds or stands in.
    fn points_of(&self, nation: usize, content: &MapContent) -> Vec<Point> {
        let held = (0..content.owners.len()).filter(|&place| content.owners[place] == Some(nation));
        let forces = content.forces.iter().filter(|force| force.nation == nation);
        let places: BTreeSet<usize> = held.chain(forces.map(|force| force.place)).collect();
        places
            .iter()
            .filter_map(|&place| self.points.get(place).copied())
            .collect()
    }
}

/// The points that would be well inside a window centred on `centre`.
fn in_window_around(centre: Point, points: &[Point], grid: &PointGrid) -> Vec<Point> {
    let inside = Rect::from_center_size(centre, WINDOW).inset(-80.0);
    let near = grid.near(centre).map(|index| points[index]);
    near.filter(|&at| inside.contains(at)).collect()
}
