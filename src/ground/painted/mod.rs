//! A painted map: a PNG in which each place is a region of one flat colour.

mod fit;
mod painting;
mod regions;
mod survey;

pub use painting::Painting;
