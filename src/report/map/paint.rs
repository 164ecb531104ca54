//! Painting marks in pixels.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use foldhash::HashMap;
use kurbo::Rect;
use resvg::tiny_skia::{
    Color, FillRule, LineJoin, Paint, Path, Pixmap, PixmapPaint, Stroke, StrokeDash, Transform,
};

use super::colour::{Colour, WHITE};
use super::mark::{HALO, Lettering, Look, Mark, Pen};
use super::text;
use crate::ground::font;
use crate::schema::Text;

/// Letters are set to so many parts of a pixel.
const PARTS: f64 = 3.0;
const RIM: usize = 3;
/// The width, in pixels, under which a shape is small.
const SMALL: f32 = 60.0;

/// A letter or a word, its size, and how many parts of a pixel it is shifted by.
type StampKey = (Text, u8, u8);

/// Setting text is slow, so each letter is set once and then stamped. In a stamp, green is how much of a pixel the
/// letter covers, and opacity is how much its halo does.
static STAMPS: LazyLock<RwLock<HashMap<StampKey, Option<Arc<Pixmap>>>>> =
    LazyLock::new(RwLock::default);

/// The red, green and blue of each pixel of a rectangle, row by row.
pub fn paint<'a>(
    frame: Rect,
    background: Colour,
    marks: impl IntoIterator<Item = &'a Mark>,
    picture: Option<&Pixmap>,
) -> Option<Vec<u8>> {
    // A thin line goes astray where it is cut off, so the canvas has a rim that is thrown away.
    let with_rim = frame.inset(RIM as f64);
    let mut canvas = Canvas {
        pixmap: Pixmap::new(with_rim.width() as u32, with_rim.height() as u32)?,
        corner: (with_rim.x0 as i32, with_rim.y0 as i32),
    };
    canvas.pixmap.fill(skia_colour(background));
    for mark in marks {
        match &mark.look {
            Look::Shape { path, fill, line } => canvas.shape(&path.segments, *fill, *line),
            Look::Lettering(words) => canvas.words(words),
            Look::Picture => canvas.picture(picture?),
        }
    }
    let mut pixels = Vec::with_capacity(frame.area() as usize);
    let rows = canvas.pixmap.pixels().chunks(with_rim.width() as usize);
    for row in rows.skip(RIM).take(frame.height() as usize) {
        let kept = row[RIM..row.len() - RIM].iter();
        pixels.extend(kept.map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]));
    }
    Some(pixels.into_flattened())
}

/// A part of the map that is being painted.
struct Canvas {
    pixmap: Pixmap,
    /// Where it is on the map.
    corner: (i32, i32),
}

impl Canvas {
    fn shape(&mut self, path: &Path, fill: Option<Colour>, line: Option<Pen>) {
        let shift = Transform::from_translate(-self.corner.0 as f32, -self.corner.1 as f32);
        let mut paint = Paint::default();
        if let Some(fill) = fill {
            paint.set_color(skia_colour(fill));
            // A line hides the steps at a large shape's edge, and smoothing them takes most of a map's time.
            paint.anti_alias = line.is_none() || path.bounds().width() < SMALL;
            self.pixmap
                .fill_path(path, &paint, FillRule::EvenOdd, shift, None);
        }
        if let Some(pen) = line {
            let stroke = Stroke {
                width: f32::from(pen.width) / 10.0,
                line_join: LineJoin::Round,
                dash: StrokeDash::new(vec![f32::from(pen.dash) / 10.0; 2], 0.0),
                ..Stroke::default()
            };
            paint.set_color(skia_colour(pen.colour));
            paint.anti_alias = true;
            self.pixmap.stroke_path(path, &paint, &stroke, shift, None);
        }
    }

    fn picture(&mut self, picture: &Pixmap) {
        let (x, y) = self.corner;
        self.pixmap.draw_pixmap(
            -x,
            -y,
            picture.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }

    fn words(&mut self, words: &Lettering) {
        let size = i32::from(words.size);
        let top = words.start.1 - 3 * size / 2 - self.corner.1;
        let mut stamps = vec![];
        let mut along = 0.0_f64;
        for piece in text::pieces(&words.text) {
            let key = (piece.into(), words.size, (along.fract() * PARTS) as u8);
            let left = words.start.0 + along as i32 - size / 2 - self.corner.0;
            stamps.extend(stamp(key).map(|stamp| (stamp, left)));
            along += text::exact_width(piece, size.into());
        }
        // All the halos come first, or one would cover the letter before it.
        for (stamp, left) in stamps.iter().filter(|_| words.has_halo) {
            self.press(stamp, (*left, top), 3, WHITE);
        }
        for (stamp, left) in &stamps {
            self.press(stamp, (*left, top), 1, words.colour);
        }
    }

    /// Lays a colour on as thickly as one `channel` of a stamp says.
    fn press(&mut self, stamp: &Pixmap, (left, top): (i32, i32), channel: usize, colour: Colour) {
        let width = self.pixmap.width() as i32;
        let height = self.pixmap.height() as i32;
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        let rows = stamp
            .data()
            .as_chunks::<4>()
            .0
            .chunks(stamp.width() as usize);
        for (y, row) in (top..height).zip(rows).filter(|&(y, _)| y >= 0) {
            for (x, cover) in (left..width)
                .zip(row)
                .filter(|&(x, cover)| x >= 0 && cover[channel] > 0)
            {
                let cover = u32::from(cover[channel]);
                for (part, new) in pixels[(y * width + x) as usize]
                    .iter_mut()
                    .zip(colour.parts())
                {
                    *part =
                        ((u32::from(*part) * (255 - cover) + u32::from(new) * cover) / 255) as u8;
                }
            }
        }
    }
}

fn stamp(key: StampKey) -> Option<Arc<Pixmap>> {
    if let Some(made) = STAMPS
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .get(&key)
    {
        return made.clone();
    }
    let made = make_stamp(&key).map(Arc::new);
    STAMPS
        .write()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(key, made.clone());
    made
}

/// The text starts half its size from the stamp's left, with its baseline one and a half sizes down.
fn make_stamp((text, size, shift): &StampKey) -> Option<Pixmap> {
    let size = u32::from(*size);
    let width = text::width(text, size.into()) as u32 + size;
    let height = 2 * size;
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'><text x='{}' y='{}' \
         font-size='{size}' fill='#0f0' stroke='#000' stroke-width='{}' stroke-linejoin='round' \
         paint-order='stroke'>{}</text></svg>",
        f64::from(size / 2) + f64::from(*shift) / PARTS,
        3 * size / 2,
        2.0 * HALO,
        quick_xml::escape::escape(text.as_str())
    );
    let mut pixmap = Pixmap::new(width, height)?;
    resvg::render(
        &font::read_svg(&svg, None).ok()?,
        Transform::identity(),
        &mut pixmap.as_mut(),
    );
    Some(pixmap)
}

fn skia_colour(colour: Colour) -> Color {
    let [red, green, blue] = colour.parts();
    Color::from_rgba8(red, green, blue, 255)
}
