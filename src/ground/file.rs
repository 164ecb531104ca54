//! Telling what kind of map a file is, and the limits that hold for every kind.

use std::fs;
use std::path::Path;

use super::painted::Painting;
use super::shapes::Shapes;
use super::{Ground, Misfit, Site, Survey};
use crate::schema::{Problem, number};
use crate::workbook::text;

const MOST_BYTES: u64 = 100_000_000;
const MOST_PLACES: usize = 10_000;

/// What the `Map` setting calls the built-in coast.
pub const EUROPE: &str = "Europe";

/// A GM's map, not yet matched with any game's places.
pub enum MapFile {
    Painted(Painting),
    Shapes(Box<Shapes>),
}

impl MapFile {
    /// Reads a map by what it holds, whatever its name ends in.
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.starts_with(b"\x89PNG") {
            return Painting::read(bytes).map(Self::Painted);
        }
        if bytes.starts_with(b"\xff\xd8") {
            let help = "save it as a PNG, in which each region is one flat colour";
            return Err(Problem::error("it is a JPEG, which blurs borders").help(help));
        }
        let text = text::decode(bytes);
        match text.trim_start().chars().next() {
            Some('<') => Shapes::of_svg(text.trim_start()).map(Box::new).map(Self::Shapes),
            Some('{') => Shapes::of_json(&text).map(Box::new).map(Self::Shapes),
            _ => Err(Problem::error("it is no PNG, SVG or JSON file").help(
                "save it as a PNG, an SVG or GeoJSON; from Azgaar's generator, export it as Full JSON",
            )),
        }
    }

    /// The built-in coast.
    pub fn europe() -> Result<Self, Problem> {
        let mut shapes = Shapes::of_json(include_str!("europe.geojson"))?;
        shapes.credit = Some("Coast from Natural Earth");
        Ok(Self::Shapes(Box::new(shapes)))
    }

    /// A warning of what the file has that will not be drawn.
    pub fn caution(&self) -> Option<Problem> {
        let has_images = matches!(self, Self::Shapes(shapes) if shapes.has_images());
        let warning =
            Problem::warning("the pictures that the SVG holds or links to are left out of the map");
        has_images.then(|| warning.help("remove them from it, or export the whole as a PNG"))
    }

    /// Finds each site on the map, and notes those that do not fit. It fails if none does.
    pub fn fit(self, sites: &[Site], misfits: &mut Vec<Misfit>) -> Result<Ground, Problem> {
        match self {
            Self::Painted(painting) => painting.fit(sites, misfits),
            Self::Shapes(shapes) => shapes.fit(sites, misfits),
        }
    }

    /// All the places that the map has.
    pub fn survey(self) -> Result<Survey, Problem> {
        match self {
            Self::Painted(painting) => painting.survey(),
            Self::Shapes(shapes) => shapes.survey(),
        }
    }
}

/// The bytes of a map's file, unless it is too large.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    let Some(file) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else {
        let help = "put the map beside the workbook, and give its whole name, such as europe.png";
        return Err(Problem::error("there is no such file").help(help));
    };
    if file.len() > MOST_BYTES {
        let message = format!("it is larger than {} MB", MOST_BYTES / 1_000_000);
        return Err(Problem::error(message).help("save it with less detail"));
    }
    fs::read(path).map_err(|error| Problem::error(format!("it cannot be read: {error}")))
}

/// Whether `Y` runs down in the map of this name. It goes by the name, since the file itself may be lost.
pub fn y_runs_down(name: &str, sites: &[Site]) -> bool {
    let ending = Path::new(name).extension().unwrap_or_default();
    if name.is_empty()
        || name.eq_ignore_ascii_case(EUROPE)
        || ending.eq_ignore_ascii_case("geojson")
    {
        return false;
    }
    // Azgaar's maps are in pixels, and GeoJSON, which may have the same ending, is in degrees.
    let mut points = sites.iter().filter_map(|site| site.at);
    let are_degrees = points.all(|at| at.x.abs() <= 180.0 && at.y.abs() <= 90.0);
    !(ending.eq_ignore_ascii_case("json") && are_degrees)
}

/// Refuses a map that has more places than a game should start with.
pub(super) fn check_count(places: usize) -> Result<(), Problem> {
    if places <= MOST_PLACES {
        return Ok(());
    }
    let message = format!("it has more than {} places", number::show(MOST_PLACES));
    Err(Problem::error(message)
        .help("use a map with fewer, in which each is one shape or one flat colour"))
}

/// The mistake of a map on which no place was found.
pub(super) fn no_place_fits(help: &str) -> Problem {
    Problem::error("none of the game's places is on it").help(help)
}
