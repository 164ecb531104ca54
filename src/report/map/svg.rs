//! Points and shapes as SVG text. Paths keep to tenths of a pixel, which makes the file several times smaller.

use kurbo::{Point, Rect};

/// A point as it is written in a path: `12.5 40`.
pub fn point(at: Point) -> String {
    let x = (at.x * 10.0).round() / 10.0;
    let y = (at.y * 10.0).round() / 10.0;
    format!("{x} {y}")
}

/// A path of straight lines through the points.
pub fn line(points: impl IntoIterator<Item = Point>) -> String {
    let mut path = String::new();
    for at in points {
        path.push(if path.is_empty() { 'M' } else { ' ' });
        path += &point(at);
    }
    path
}

/// A `rect` element, with more attributes.
pub fn rect(rect: Rect, attributes: &str) -> String {
    format!(
        "<rect x='{}' y='{}' width='{}' height='{}' {attributes}/>\n",
        rect.x0,
        rect.y0,
        rect.width(),
        rect.height()
    )
}
