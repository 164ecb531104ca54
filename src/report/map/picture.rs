//! One reader's map: as a PNG, as an SVG file, or for a web page.

use base64::prelude::{BASE64_STANDARD, Engine};
use kurbo::{Point, Rect, Shape};

use super::colour::{PAPER, SEA};
use super::layout::MapLayout;
use super::legend::Legend;
use super::mark::Mark;
use super::{paint, svg, tiles};
use crate::schema::Problem;

/// The map as one reader sees it.
pub struct Picture<'a> {
    pub(super) layout: &'a MapLayout,
    /// The part of the map that it shows.
    pub(super) window: Rect,
    pub(super) home: Rect,
    /// From the bottom up.
    pub(super) marks: Vec<Mark>,
    pub(super) legend: Legend,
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
    pub spots: Vec<(usize, Point)>,
    /// Each symbol as a small `svg` element, and what it means as plain text.
    pub key: Vec<(String, String)>,
}

impl Picture<'_> {
    /// The map with its title and key under it, lettered in the built-in font.
    pub fn png(&self) -> Result<Vec<u8>, Problem> {
        let (band, legend) = self.legend.under(self.window);
        let band = paint::paint(band, PAPER, &legend, None);
        let picture = self.layout.picture.as_deref();
        let png = band.and_then(|band| {
            self.layout
                .tiles
                .png(self.window, &self.marks, picture, &band)
        });
        png.ok_or_else(|| {
            Problem::error("the map could not be drawn")
                .help("set Maps to svg or none in the Game sheet")
        })
    }

    /// The map with its title and key under it.
    pub fn svg(&self) -> String {
        let (band, legend) = self.legend.under(self.window);
        let paper = Mark::drawn(band.path_elements(1.0), Some(PAPER), None);
        let markup = self.markup() + &*svg::markup(paper.iter().chain(&legend), "");
        svg::file(self.window.union(band), &markup) + "\n"
    }

    pub fn for_page(&self) -> PageMap {
        let spots = self.layout.labels.iter().map(|label| label.at).enumerate();
        PageMap {
            svg: svg::clipped(self.window, &self.markup()),
            view: self.window,
            home: self.home,
            spots: spots.filter(|&(_, at)| self.window.contains(at)).collect(),
            key: self.legend.for_page(),
        }
    }

    fn markup(&self) -> String {
        let sea = Mark::drawn(self.window.path_elements(1.0), Some(SEA), None);
        let image = if self.window == self.layout.bounds {
            self.layout.whole_image.get_or_init(|| self.image())
        } else {
            &self.image()
        };
        svg::markup(sea.iter().chain(&self.marks), image)
    }

    /// The window's part of the GM's picture as an element, which lets taps through to the places under it.
    fn image(&self) -> String {
        let Some(picture) = &self.layout.picture else {
            return String::new();
        };
        let part = self.window.intersect(Rect::new(
            0.0,
            0.0,
            picture.width().into(),
            picture.height().into(),
        ));
        let Some(png) = tiles::part_as_png(picture, part) else {
            return String::new();
        };
        format!(
            "<image x='{}' y='{}' width='{}' height='{}' pointer-events='none' href='data:image/png;base64,{}'/>\n",
            part.x0,
            part.y0,
            part.width(),
            part.height(),
            BASE64_STANDARD.encode(png)
        )
    }
}
