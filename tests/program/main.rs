//! Tests of the real program, each in a scratch folder.

mod cases;
mod desk;
mod folder;
mod manners;
mod new;
mod workbooks;
