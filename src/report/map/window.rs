//! The part of the map that a player is shown: all of it, or on a very large one their own lands.

use std::collections::BTreeSet;

use kurbo::{Point, Rect, Size};

use super::content::MapContent;
use super::layout::MapLayout;
use super::tiles::TILE;
use crate::ground::geometry::{PointGrid, extent, groups};

/// It is upright, as a phone is.
const LEAST_WINDOW: Size = Size::new(3.0 * TILE, 4.0 * TILE);
/// Places that are this near each other are one stretch of a player's lands.
const NEAR: f64 = 600.0;
const HOME_MARGIN: f64 = 150.0;

impl MapLayout {
    /// The largest stretch of the places that the reader holds or stands in. For others it is the whole map.
    pub(super) fn home(&self, content: &MapContent) -> Rect {
        let Some(reader) = content.reader else {
            return self.bounds;
        };
        let points = self.points_of(reader, content);
        let grid = PointGrid::new(&points, Size::new(NEAR, NEAR));
        let mut pairs = vec![];
        for (index, &at) in points.iter().enumerate() {
            let near = grid
                .near(at)
                .filter(|&other| other < index && points[other].distance(at) < NEAR);
            pairs.extend(near.map(|other| (index, other)));
        }
        let Some(stretch) = groups(points.len(), pairs.into_iter())
            .into_iter()
            .rev()
            .max_by_key(Vec::len)
        else {
            return self.bounds;
        };
        extent(stretch.into_iter().map(|index| points[index]))
            .inset(HOME_MARGIN)
            .intersect(self.bounds)
    }

    /// The part of the map to draw around a `home`. It is made of whole tiles, which other readers can share.
    pub(super) fn window(&self, home: Rect) -> Rect {
        if !self.is_large() {
            return self.bounds;
        }
        // Rounding to tiles may shift it by half of one.
        let size = (home.inset(TILE / 2.0).size().max(LEAST_WINDOW) / TILE).ceil();
        let spare = ((self.bounds.size() / TILE).ceil() - size).max(Size::ZERO);
        let corner = (home.center().to_vec2() / TILE - size.to_vec2() / 2.0).round();
        let corner = Point::new(
            corner.x.clamp(0.0, spare.width),
            corner.y.clamp(0.0, spare.height),
        );
        Rect::from_origin_size(corner, size)
            .scale_from_origin(TILE)
            .intersect(self.bounds)
    }

    /// The places that a nation holds or stands in.
    fn points_of(&self, nation: usize, content: &MapContent) -> Vec<Point> {
        let held = (0..content.owners.len()).filter(|&place| content.owners[place] == Some(nation));
        let forces = content.forces.iter().filter(|force| force.nation == nation);
        let places: BTreeSet<usize> = held.chain(forces.map(|force| force.place)).collect();
        places.iter().map(|&place| self.labels[place].at).collect()
    }
}
