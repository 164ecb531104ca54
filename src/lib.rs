//! Plays a turn of a play-by-post war or nation game that its game master keeps in a spreadsheet.
//!
//! The interface that every release keeps is the `turnsheet` program: its commands, its `--json` and its
//! files. The library offers only that program's [`main`].

mod archive;
mod cli;
mod digest;
mod document;
mod game;
mod ground;
mod inspect;
mod loaded_game;
mod new_book;
mod orders;
mod report;
mod rules;
mod run;
mod schema;
mod script;
mod send;
mod template;
#[cfg(test)]
mod testing;
mod turn;
mod user_text;
mod workbook;

pub use cli::main;
