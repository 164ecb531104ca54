//! A drawn map, as an SVG or a PNG file.

use std::sync::{Arc, Mutex, PoisonError};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use super::geometry::{Point, Rect};
use super::text;
use crate::schema::Problem;

/// A larger map is shrunk, since chat programs and phones will not show more.
const MOST_PIXELS: f64 = 16e6;
const LONGEST_SIDE: f64 = 8000.0;

/// The map as one reader sees it.
pub struct Picture<'a> {
    pub(super) page: Rect,
    /// The part of the page that is map.
    pub(super) window: Rect,
    /// SVG for what most readers see alike: land, routes and names.
    pub(super) ground: String,
    /// SVG for all that lies over the ground.
    pub(super) marks: String,
    pub(super) backdrop: &'a Backdrop,
}

/// The ground that was painted last, with its SVG, to spare painting it again for the next reader.
#[derive(Default)]
pub struct Backdrop(Mutex<Option<Arc<(String, Pixmap)>>>);

impl Picture<'_> {
    pub fn svg(&self) -> String {
        document(self.page, &[&self.ground, &self.marks])
    }

    /// The picture, lettered in the built-in font.
    pub fn png(&self) -> Result<Vec<u8>, Problem> {
        self.paint()
            .and_then(|pixmap| encode(&pixmap, self.scale() < 1.0))
            .ok_or_else(|| {
                Problem::error("the map could not be drawn")
                    .help("set Maps to svg or none in the Game sheet")
            })
    }

    /// The PNG's width and height in pixels.
    pub fn png_size(&self) -> (u32, u32) {
        pixels(self.page.size(), self.scale())
    }

    fn scale(&self) -> f64 {
        let size = self.page.size();
        (MOST_PIXELS / self.page.area())
            .sqrt()
            .min(LONGEST_SIDE / size.x.max(size.y))
            .min(1.0)
    }

    fn paint(&self) -> Option<Pixmap> {
        let (width, height) = self.png_size();
        let mut pixmap = Pixmap::new(width, height)?;
        if self.scale() < 1.0 {
            render(&self.svg(), self.scale(), &mut pixmap)?;
            return Some(pixmap);
        }
        let ground = self.painted_ground()?;
        let above = (self.window.min.y - self.page.min.y) as usize * width as usize;
        let ground = ground.1.pixels();
        pixmap
            .pixels_mut()
            .get_mut(above..above + ground.len())?
            .copy_from_slice(ground);
        render(&document(self.page, &[&self.marks]), 1.0, &mut pixmap)?;
        Some(pixmap)
    }

    fn painted_ground(&self) -> Option<Arc<(String, Pixmap)>> {
        let svg = document(self.window, &[&self.ground]);
        let last = || {
            self.backdrop
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(same) = last().clone().filter(|painted| painted.0 == svg) {
            return Some(same);
        }
        let (width, height) = pixels(self.window.size(), 1.0);
        let mut pixmap = Pixmap::new(width, height)?;
        render(&svg, 1.0, &mut pixmap)?;
        Some(last().insert(Arc::new((svg, pixmap))).clone())
    }
}

fn pixels(size: Point, scale: f64) -> (u32, u32) {
    (
        ((size.x * scale) as u32).max(1),
        ((size.y * scale) as u32).max(1),
    )
}

fn document(view: Rect, layers: &[&str]) -> String {
    let corner = view.min;
    let size = view.size();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' viewBox='{corner} {size}' \
         font-family='{}' font-weight='bold'>\n{}</svg>\n",
        size.x,
        size.y,
        text::FAMILIES,
        layers.concat()
    )
}

fn render(svg: &str, scale: f64, pixmap: &mut Pixmap) -> Option<()> {
    let resolvers = usvg::Resolvers {
        font: &BuiltInFont,
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).ok()?;
    resvg::render(
        &tree,
        Transform::from_scale(scale as f32, scale as f32),
        &mut pixmap.as_mut(),
    );
    Some(())
}

/// The page is opaque, so its premultiplied pixels are also plain ones.
fn encode(pixmap: &Pixmap, is_shrunk: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // Choosing a filter for each row is slower, but a shrunk map needs it to be small enough to post.
    encoder.set_filter(if is_shrunk {
        png::Filter::Adaptive
    } else {
        png::Filter::Up
    });
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(pixmap.data()).ok()?;
    writer.finish().ok()?;
    Some(bytes)
}

struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(text::font(), 0))
    }
}
