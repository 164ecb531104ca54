//! An outcome cut down for one reader, then rendered.

pub mod map;
