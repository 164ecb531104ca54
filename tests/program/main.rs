//! Tests of the real program, each in a scratch folder.

mod cases;
mod folder;
mod new;
mod workbooks;
