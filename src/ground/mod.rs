//! The ground that a game is played on: where each place lies, and its outline.
//!
//! It comes from the GM's [`MapFile`], or is made up from the routes. Either way it takes one form, a [`Ground`].
//! Only arithmetic and square roots go into it, since they give the same bits on every machine.

mod cut;
mod file;
pub mod font;
pub mod geometry;
mod outline;
mod painted;
mod plain;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use file::{EUROPE, MapFile, read_file, y_runs_down};
use geo::{Intersects, MultiPolygon};
use kurbo::{Point, Size};
use resvg::tiny_skia::Pixmap;

use crate::schema::{Problem, Text};

/// A place, as everybody knows it. Elsewhere a place is its index in the list of sites.
#[derive(Debug, Clone, Default)]
pub struct Site {
    pub name: Text,
    /// Its `Shape` cell.
    pub shape: Text,
    /// Its `X` and `Y`.
    pub at: Option<Point>,
    pub is_sea: bool,
}

/// A way between two places, in both directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub from: usize,
    pub to: usize,
    pub river: bool,
    pub sea: bool,
}

/// A map with nothing of the turn on it. All is in pixels from its top left corner.
pub struct Ground {
    pub size: Size,
    /// One for each site.
    pub territories: Vec<Territory>,
    /// The land that belongs to no place, unless the picture shows it.
    pub other_land: MultiPolygon,
    /// The GM's own picture. It lies over the territories, and is clear where their colour is to show.
    pub picture: Option<Arc<Pixmap>>,
    /// The picture has a line between any two territories, so none need be drawn.
    pub has_own_borders: bool,
    /// The borders are our invention, so only the routes can show which places are neighbours.
    pub is_cut: bool,
    /// Whom the coast is from, if it is built in.
    pub credit: Option<&'static str>,
}

/// The part of the ground that is one place.
#[derive(Debug, Clone)]
pub struct Territory {
    /// Empty if it has none.
    pub outline: MultiPolygon,
    /// Where its name belongs. `None` if it is nowhere on the map.
    pub at: Option<Point>,
    /// The red, green and blue that it has while nobody holds it, if the GM's picture gives a colour for that.
    pub bare_colour: Option<[u8; 3]>,
}

/// A warning about a place that does not fit the map.
#[derive(Debug)]
pub struct Misfit {
    pub place: usize,
    pub problem: Problem,
}

/// What a new game can take from a map.
#[derive(Default)]
pub struct Survey {
    pub places: Vec<FoundPlace>,
    pub nations: Vec<FoundNation>,
    /// The pairs of places that share a border.
    pub borders: Vec<(usize, usize)>,
    /// For a painted map, whose places have only numbers: the picture to write those on.
    pub to_number: Option<Ground>,
}

/// A place that a map has.
pub struct FoundPlace {
    pub name: Text,
    /// A point well inside it, as `X` and `Y`.
    pub at: Point,
    /// An index in the survey's nations.
    pub owner: Option<usize>,
}

/// A nation that a map has.
#[derive(Clone)]
pub struct FoundNation {
    pub name: Text,
    pub colour: Text,
}

impl Territory {
    fn nowhere() -> Self {
        Self {
            outline: MultiPolygon::empty(),
            at: None,
            bare_colour: None,
        }
    }

    pub fn holds(&self, at: Point) -> bool {
        self.outline.intersects(&outline::coord(at))
    }
}

impl Misfit {
    fn new(place: usize, message: String, help: impl Into<String>) -> Self {
        Self {
            place,
            problem: Problem::warning(message).help(help),
        }
    }
}
