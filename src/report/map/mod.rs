//! The map: its ground is laid out once a turn from public facts, and each reader's marks are drawn over it.
//!
//! A reader's picture is a list of marks, which can be written as SVG or painted. Painting goes by tiles, and a
//! tile is painted once for all the readers who see it alike.

mod arrows;
mod cards;
mod colour;
mod content;
mod draw;
mod labels;
mod layout;
mod legend;
mod mark;
mod numbered;
mod paint;
mod picture;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod window;

pub use colour::{Colour, NationColours};
pub use content::{MapContent, MapForce, MapMove, MapNation, MapSiege, MoveKind};
pub use layout::MapLayout;
pub use numbered::numbered_png;
pub use picture::{PageMap, Picture};
