//! The map: laid out once a turn from public facts, then drawn for each reader.
//!
//! The layout uses only arithmetic and square roots, which give the same bits on every machine. Kurbo's
//! lengths keep to that, but its angles do not.

mod arrows;
mod cards;
mod colour;
mod draw;
mod geometry;
mod heights;
mod land;
mod layout;
mod legend;
mod picture;
mod spread;
mod springs;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod window;

pub use colour::Colour;
pub use layout::MapLayout;
pub use picture::{PageMap, Picture};

use crate::schema::Text;

/// A place, as everybody knows it. Elsewhere a place is its index in the list given to [`MapLayout::new`].
#[derive(Debug, Clone)]
pub struct Site {
    pub name: Text,
    /// `X` grows rightwards and `Y` upwards, in any unit, so longitude and latitude will do.
    pub at: Option<(f64, f64)>,
}

/// A way between two places, in both directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub from: usize,
    pub to: usize,
    pub river: bool,
}

/// What one reader sees this turn. The order of its forces, moves and battles does not matter.
#[derive(Debug, Clone, Default)]
pub struct MapContent<'a> {
    pub title: String,
    /// Every nation of the game. Elsewhere a nation is its index here, which also picks its colour.
    pub nations: &'a [Text],
    /// The player that this is for, who is shown only their own part of a very large map.
    pub reader: Option<usize>,
    /// Who is shown to hold each place.
    pub owners: Vec<Option<usize>>,
    pub forces: Vec<MapForce>,
    pub moves: Vec<MapMove>,
    /// The places that were fought over.
    pub battles: Vec<usize>,
}

/// A nation's units in a place. Several for one nation and place are added up.
#[derive(Debug, Clone, Copy)]
pub struct MapForce {
    pub place: usize,
    pub nation: usize,
    pub count: u64,
}

/// A march or an attack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapMove {
    pub from: usize,
    pub to: usize,
    pub nation: usize,
    pub attack: bool,
}
