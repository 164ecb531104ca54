//! Plays a turn of a play-by-post war or nation game that its game master keeps in a spreadsheet.

mod archive;
mod game;
mod report;
mod rules;
mod schema;
mod script;
mod turn;
mod workbook;
