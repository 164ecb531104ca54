//! The few kinds of thing that a map is made of. They are written as SVG, or painted.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};

use foldhash::quality::FixedState;
use geo::{BooleanOps, MultiPolygon};
use kurbo::{PathEl, Point, Rect};
use resvg::tiny_skia::{Path, PathBuilder};

use super::colour::Colour;
use super::text;
use crate::schema::Text;

/// Lettering with a halo stands out so far from its letters.
pub const HALO: f64 = 1.6;

/// One thing on the map.
#[derive(Clone)]
pub struct Mark {
    pub look: Look,
    /// All that it may touch.
    pub frame: Rect,
    /// The place that a tap on it means.
    pub place: Option<usize>,
    /// The same for all marks that look the same.
    pub hash: u64,
}

#[derive(Clone, Hash)]
pub enum Look {
    Shape {
        path: Arc<MarkPath>,
        fill: Option<Colour>,
        line: Option<Pen>,
    },
    Lettering(Lettering),
    /// The GM's own picture.
    Picture,
}

/// An outline or a line, which many readers' marks may share.
pub struct MarkPath {
    pub segments: Path,
    hash: u64,
    /// The same as SVG, once that has been asked for.
    pub svg: OnceLock<String>,
}

/// How a line is drawn. Lengths are in tenths of a pixel.
#[derive(Clone, Copy, Hash)]
pub struct Pen {
    pub colour: Colour,
    pub width: u8,
    /// The length of each dash and each gap. 0 for a solid line.
    pub dash: u8,
}

/// One line of clean text.
#[derive(Clone, Hash)]
pub struct Lettering {
    pub text: Text,
    /// The left end of its baseline.
    pub start: (i32, i32),
    pub size: u8,
    pub colour: Colour,
    /// A white edge, with which it can be read on anything.
    pub has_halo: bool,
}

impl Mark {
    pub fn shape(path: &Arc<MarkPath>, fill: Option<Colour>, line: Option<Pen>) -> Self {
        let reach = line.map_or(0.0, |pen| f64::from(pen.width) / 20.0) + 1.0;
        let frame = path.frame().inset(reach);
        let path = Arc::clone(path);
        Self::new(Look::Shape { path, fill, line }, frame)
    }

    /// A shape that no other mark shares. There is none if the steps go nowhere.
    pub fn drawn(
        steps: impl IntoIterator<Item = PathEl>,
        fill: Option<Colour>,
        line: Option<Pen>,
    ) -> Option<Self> {
        Some(Self::shape(&MarkPath::new(steps)?, fill, line))
    }

    pub fn words(words: Lettering) -> Self {
        let size = f64::from(words.size);
        let (x, y) = words.start;
        let line = Rect::new(0.0, -size, text::width(&words.text, size), size / 3.0);
        Self::new(
            Look::Lettering(words),
            line.inset(size / 2.0) + kurbo::Vec2::new(x.into(), y.into()),
        )
    }

    pub fn picture(frame: Rect) -> Self {
        Self::new(Look::Picture, frame)
    }

    pub fn of_place(self, place: usize) -> Self {
        Self {
            place: Some(place),
            ..self
        }
    }

    fn new(look: Look, frame: Rect) -> Self {
        Self {
            hash: hash_of(&look),
            look,
            frame,
            place: None,
        }
    }
}

impl MarkPath {
    /// `None` if the steps go nowhere.
    pub fn new(steps: impl IntoIterator<Item = PathEl>) -> Option<Arc<Self>> {
        let mut builder = PathBuilder::new();
        for step in steps {
            match step {
                PathEl::MoveTo(at) => builder.move_to(at.x as f32, at.y as f32),
                PathEl::LineTo(at) => builder.line_to(at.x as f32, at.y as f32),
                PathEl::QuadTo(bend, at) => {
                    builder.quad_to(bend.x as f32, bend.y as f32, at.x as f32, at.y as f32)
                }
                PathEl::CurveTo(first, second, at) => {
                    let [x1, y1, x2, y2, x, y] =
                        [first.x, first.y, second.x, second.y, at.x, at.y].map(|it| it as f32);
                    builder.cubic_to(x1, y1, x2, y2, x, y);
                }
                PathEl::ClosePath => builder.close(),
            }
        }
        let segments = builder.finish()?;
        let points: Vec<[u32; 2]> = segments
            .points()
            .iter()
            .map(|at| [at.x.to_bits(), at.y.to_bits()])
            .collect();
        Some(Arc::new(Self {
            hash: hash_of(&points),
            segments,
            svg: OnceLock::new(),
        }))
    }

    pub fn frame(&self) -> Rect {
        let bounds = self.segments.bounds();
        let [x0, y0, x1, y1] =
            [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f64::from);
        Rect::new(x0, y0, x1, y1)
    }

    pub fn of_outline(outline: &MultiPolygon) -> Option<Arc<Self>> {
        let mut steps = vec![];
        for ring in outline.rings() {
            // A ring's last point is its first again.
            let mut points = ring.coords().skip(1).map(|at| Point::new(at.x, at.y));
            steps.extend(points.next().map(PathEl::MoveTo));
            steps.extend(points.map(PathEl::LineTo));
            steps.push(PathEl::ClosePath);
        }
        Self::new(steps)
    }
}

impl Hash for MarkPath {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Pen {
    pub const fn solid(colour: Colour, width: u8) -> Self {
        Self {
            colour,
            width,
            dash: 0,
        }
    }

    /// The line round land of this colour.
    pub fn border(land: Colour) -> Self {
        Self::solid(land.edge(), 9)
    }

    pub const fn dashed(self, dash: u8) -> Self {
        Self { dash, ..self }
    }
}

impl Lettering {
    /// Text with the middle of its left end at `at`.
    pub fn starting(text: &str, at: Point, size: f64, colour: Colour) -> Self {
        Self {
            text: text.into(),
            start: (at.x.round() as i32, (at.y + 0.36 * size).round() as i32),
            size: size as u8,
            colour,
            has_halo: false,
        }
    }

    /// Text with its middle at `at`.
    pub fn centred(text: &str, at: Point, size: f64, colour: Colour) -> Self {
        Self::starting(
            text,
            at - (text::width(text, size) / 2.0, 0.0),
            size,
            colour,
        )
    }

    pub fn with_halo(self) -> Self {
        Self {
            has_halo: true,
            ..self
        }
    }
}

pub fn hash_of(value: &impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
