//! A map of shapes: an SVG, GeoJSON or Azgaar's Full JSON.

mod azgaar;
mod crop;
mod fit;
mod geo_json;
mod survey;
mod svg;
mod svg_file;

use geo::MultiPolygon;

use self::svg_file::SvgFile;
use super::FoundNation;
use crate::schema::{Problem, Text};
use crate::user_text;

/// Coordinates are less than this, so that sums of their squares stay exact enough.
const LARGEST_COORDINATE: f64 = 1e10;
const LONGEST_NAME: usize = 100;

/// What any of these files holds, in its own coordinates.
#[derive(Default)]
pub struct Shapes {
    /// In the order in which they are drawn.
    parts: Vec<MultiPolygon>,
    named: Vec<NamedShape>,
    is_y_up: bool,
    /// The file, if it is a picture that must be kept.
    svg: Option<SvgFile>,
    nations: Vec<FoundNation>,
    /// The pairs of named shapes that are neighbours, if the file says.
    borders: Option<Vec<(usize, usize)>>,
    pub(super) credit: Option<&'static str>,
}

/// Some parts that have a name.
struct NamedShape {
    /// The first is its own, and the rest are such as its code.
    names: Vec<Text>,
    parts: Vec<usize>,
    /// Whether a new game should have it as a place. A layer or a background is none.
    is_place: bool,
    owner: Option<usize>,
}

impl Shapes {
    pub fn of_svg(text: &str) -> Result<Self, Problem> {
        svg::read(text)?.checked()
    }

    pub fn of_json(text: &str) -> Result<Self, Problem> {
        match azgaar::read(text)? {
            Some(shapes) => shapes.checked(),
            None => geo_json::read(text)?.checked(),
        }
    }

    fn checked(self) -> Result<Self, Problem> {
        let polygons = || self.parts.iter().flatten();
        if polygons().next().is_none() {
            return Err(Problem::error("it has no shapes")
                .help("each place, or the coast, must be a closed outline"));
        }
        let mut corners = polygons().flat_map(geo::CoordsIter::coords_iter);
        if !corners.all(|at| at.x.abs() + at.y.abs() < LARGEST_COORDINATE) {
            return Err(Problem::error("its coordinates are too large").help("export it again"));
        }
        Ok(self)
    }

    /// Some parts as one outline.
    fn outline(&self, parts: &[usize]) -> MultiPolygon {
        parts
            .iter()
            .flat_map(|&part| self.parts[part].iter().cloned())
            .collect()
    }
}

/// Those of some names that are not blank, made fit for a cell.
fn tidy_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Text> {
    let names = names.into_iter().map(|name| {
        user_text::clipped(user_text::one_line(name).trim(), LONGEST_NAME)
            .as_ref()
            .into()
    });
    names.filter(|name: &Text| !name.is_empty()).collect()
}
