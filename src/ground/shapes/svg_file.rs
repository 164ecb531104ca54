//! A GM's SVG as a picture. Only its pixels go any further, so no script or link in it can.

use std::ops::Range;

use kurbo::{Affine, Rect, Size};
use resvg::tiny_skia::{Pixmap, Transform};

use crate::ground::font;
use crate::schema::Problem;

/// The file's text, and where its parts are in it.
pub struct SvgFile {
    pub text: String,
    /// For each part, where in the text its element can take another attribute.
    pub openings: Vec<usize>,
    /// What the picture shows, in the file's own coordinates.
    pub view: Rect,
    /// From those coordinates to the pixels of the file's own size.
    pub to_own_pixels: Affine,
    /// It holds or links to pictures, which are not drawn.
    pub has_images: bool,
}

impl SvgFile {
    /// The picture, clear wherever the fill of these parts would show.
    pub fn with_holes(
        &self,
        parts: &[usize],
        to_pixels: Affine,
        size: Size,
    ) -> Result<Pixmap, Problem> {
        let marks = parts.iter().map(|&part| {
            (
                self.openings[part]..self.openings[part],
                " data-hole=''".to_owned(),
            )
        });
        let marked = edited(&self.text, marks.collect());
        let [a, b, c, d, e, f] = (to_pixels * self.to_own_pixels.inverse())
            .as_coeffs()
            .map(|it| it as f32);
        let transform = Transform::from_row(a, b, c, d, e, f);

        // How much a pixel changes between black fills and white ones is how much of it is fill.
        let (on_black, on_white) = rayon::join(
            || render(&marked, "black", transform, size),
            || render(&marked, "white", transform, size),
        );
        let mut picture = on_black?;
        let on_white = on_white?;
        for (pixel, lighter) in picture
            .data_mut()
            .chunks_exact_mut(4)
            .zip(on_white.pixels())
        {
            let opacity = pixel[3].saturating_sub(lighter.green().saturating_sub(pixel[1]));
            for part in &mut *pixel {
                *part = opacity.min(*part);
            }
        }
        Ok(picture)
    }
}

fn render(marked: &str, fill: &str, transform: Transform, size: Size) -> Result<Pixmap, Problem> {
    let style = format!(
        "[data-hole] {{ fill: {fill} !important; fill-opacity: 1 !important; opacity: 1 !important }}"
    );
    let tree = font::read_svg(marked, Some(style)).map_err(damaged)?;
    let mut pixmap = Pixmap::new(size.width as u32, size.height as u32)
        .ok_or_else(|| damaged("it has no size"))?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Ok(pixmap)
}

/// The text with some stretches of it replaced.
pub fn edited(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    // The elements that one entity gives are all at the same spot.
    edits.dedup_by_key(|(range, _)| range.start);
    let mut out = String::new();
    let mut copied = 0;
    for (range, new) in edits {
        out += &text[copied..range.start];
        out += &new;
        copied = range.end;
    }
    out + &text[copied..]
}

pub fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::error(format!("the SVG is damaged: {error}"))
        .help("save it again from your drawing program, as plain SVG")
}
