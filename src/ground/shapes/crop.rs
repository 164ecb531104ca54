//! Which part of a map of shapes is shown, and how large.

use geo::{Area, MultiPolygon};
use kurbo::{Affine, Point, Rect, Size};

use super::Shapes;
use crate::ground::geometry::{extent, usual_spacing};
use crate::ground::outline;

/// The distance between neighbours that leaves room for their names.
const SPACING: f64 = 130.0;
const MARGIN: f64 = 50.0;
const LEAST_LONG_SIDE: f64 = 900.0;
const LEAST_SIDE: f64 = 420.0;
const LONGEST_SIDE: f64 = 8192.0;
/// A picture may have so many pixels for each place, within the two limits.
const PIXELS_EACH: f64 = 5e4;
const FEWEST_PIXELS: f64 = 1.6e6;
const MOST_PIXELS: f64 = 3e7;

/// The picture that a game's places need.
pub struct Crop {
    pub size: Size,
    /// From the file's coordinates.
    pub to_pixels: Affine,
}

impl Shapes {
    /// A picture that shows the rectangle `wanted`, in which places are at these points.
    pub(super) fn crop(&self, wanted: Rect, points: &[Point]) -> Crop {
        let upright = self.upright(wanted);
        let wanted = upright.transform_rect_bbox(wanted);
        let points: Vec<Point> = points.iter().map(|&at| upright * at).collect();

        let long_side = wanted.size().max_side().max(1e-9);
        let pixels = (PIXELS_EACH * points.len() as f64).clamp(FEWEST_PIXELS, MOST_PIXELS);
        let scale = usual_spacing(&points).map_or(0.0, |spacing| SPACING / spacing);
        let scale = scale
            .max(LEAST_LONG_SIDE / long_side)
            .min((pixels / wanted.area()).sqrt())
            .min((LONGEST_SIDE - 2.0 * MARGIN) / long_side);
        let scaled = upright.then_scale(scale);

        let mut view = wanted.scale_from_origin(scale).inset(MARGIN);
        if let Some(svg) = &self.svg {
            // There is nothing to show past the edge of the GM's picture.
            let on_page = view.intersect(scaled.transform_rect_bbox(svg.view));
            view = on_page.union(wanted.scale_from_origin(scale));
        }
        let size = view.size().max(Size::new(LEAST_SIDE, 1.0)).round();
        Crop {
            size,
            to_pixels: scaled.then_translate(size.to_rect().center() - view.center()),
        }
    }

    /// Turns the file's coordinates so that `y` runs down, and narrows degrees of longitude as the globe does.
    fn upright(&self, wanted: Rect) -> Affine {
        if !self.is_y_up {
            return Affine::IDENTITY;
        }
        let are_degrees = Rect::new(-361.0, -91.0, 361.0, 91.0).contains_rect(wanted);
        let latitude = if are_degrees {
            wanted.center().y.abs().min(70.0)
        } else {
            0.0
        };
        // This is Bhaskara's cosine, which unlike the library's is the same on every machine.
        let square = latitude * latitude;
        Affine::scale_non_uniform((32_400.0 - 4.0 * square) / (32_400.0 + square), -1.0)
    }
}

/// What must be shown of a place: its main land, without its far colonies.
pub fn homeland(outline: &MultiPolygon) -> Option<Rect> {
    let main = outline::largest(outline)?;
    let frame = outline::frame(main);
    let near = frame.inset(frame.size().max_side() / 2.0);
    let is_home = |polygon: &&geo::Polygon| {
        near.overlaps(outline::frame(polygon))
            && polygon.unsigned_area() * 200.0 > main.unsigned_area()
            || polygon.unsigned_area() * 2.0 > main.unsigned_area()
    };
    Some(
        outline
            .iter()
            .filter(is_home)
            .map(outline::frame)
            .fold(frame, |all, one| all.union(one)),
    )
}

/// What must be shown of a land that is cut among places at these points: all that is near them.
pub fn surroundings(land: Rect, points: &[Point]) -> Rect {
    let places = extent(points.iter().copied());
    let reach = usual_spacing(points).map_or(f64::MAX, |spacing| 0.8 * spacing);
    land.intersect(places.inset(reach)).union(places)
}
