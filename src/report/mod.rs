//! An outcome cut down for one reader, then rendered.
