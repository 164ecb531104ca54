//! A drawn map, as an SVG or a PNG file.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kurbo::{Rect, Size};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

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
    pub(super) ground_cache: &'a GroundCache,
    pub(super) spots: Vec<(usize, kurbo::Point)>,
}

/// A reader's map for a web page.
pub struct PageMap {
    /// What goes inside an `svg` element. A place's land, name and counters have its index as `data-place`.
    pub svg: String,
    /// That element's `viewBox`.
    pub view: Rect,
    /// The part of it that holds the reader's own lands.
    pub home: Rect,
    /// The index and the middle of each place that is shown.
    pub spots: Vec<(usize, kurbo::Point)>,
    /// Each symbol as a small `svg` element, and what it means as plain text.
    pub key: Vec<(String, String)>,
}

/// The ground that was painted last, kept to spare painting it again for the next reader.
#[derive(Default)]
pub struct GroundCache(Mutex<Option<Arc<PaintedGround>>>);

struct PaintedGround {
    svg: String,
    pixmap: Pixmap,
}

impl GroundCache {
    fn lock(&self) -> MutexGuard<'_, Option<Arc<PaintedGround>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Picture<'_> {
    pub fn for_page(&self) -> PageMap {
        let font = format!("font-family='{}' font-weight='bold'", text::FAMILIES);
        PageMap {
            svg: format!("<g {font}>{}{}</g>", self.ground, self.marks),
            view: self.window,
            home: self.window,
            spots: self.spots.clone(),
            key: vec![],
        }
    }

    pub fn svg(&self) -> String {
        svg_file(self.page, &[&self.ground, &self.marks])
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
        pixels(self.page.size() * self.scale())
    }

    /// How far the page is shrunk. A scale of 1 leaves it as it is.
    fn scale(&self) -> f64 {
        let by_area = (MOST_PIXELS / self.page.area()).sqrt();
        let by_side = LONGEST_SIDE / self.page.size().max_side();
        by_area.min(by_side).min(1.0)
    }

    fn paint(&self) -> Option<Pixmap> {
        let (width, height) = self.png_size();
        let mut pixmap = Pixmap::new(width, height)?;
        if self.scale() < 1.0 {
            render(&self.svg(), self.scale(), &mut pixmap)?;
            return Some(pixmap);
        }
        // The window is as wide as the page, so its pixels are one stretch of the page's.
        let ground = self.painted_ground()?;
        let start = (self.window.y0 - self.page.y0) as usize * width as usize;
        let end = start + ground.pixmap.pixels().len();
        let window = pixmap.pixels_mut().get_mut(start..end)?;
        window.copy_from_slice(ground.pixmap.pixels());
        render(&svg_file(self.page, &[&self.marks]), 1.0, &mut pixmap)?;
        Some(pixmap)
    }

    fn painted_ground(&self) -> Option<Arc<PaintedGround>> {
        let svg = svg_file(self.window, &[&self.ground]);
        let last = self.ground_cache.lock().clone();
        if let Some(same) = last.filter(|painted| painted.svg == svg) {
            return Some(same);
        }
        let (width, height) = pixels(self.window.size());
        let mut pixmap = Pixmap::new(width, height)?;
        render(&svg, 1.0, &mut pixmap)?;
        let painted = Arc::new(PaintedGround { svg, pixmap });
        *self.ground_cache.lock() = Some(Arc::clone(&painted));
        Some(painted)
    }
}

/// A width and a height of at least one whole pixel.
fn pixels(size: Size) -> (u32, u32) {
    ((size.width as u32).max(1), (size.height as u32).max(1))
}

/// An SVG file that shows this part of the layers.
fn svg_file(view: Rect, layers: &[&str]) -> String {
    let Size { width, height } = view.size();
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='{} {} {width} {height}' font-family='{}' font-weight='bold'>\n{}</svg>\n",
        view.x0,
        view.y0,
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

/// Letters every text in the one font that the program carries, so that all computers draw it alike.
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
