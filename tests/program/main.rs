//! Tests of the real program, each in a scratch folder.

mod cases;
mod folder;
mod workbooks;
