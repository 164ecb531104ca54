//! Tests of the real program, each in a scratch folder.

mod adopt;
mod cases;
mod claims;
mod computers;
mod dice;
mod exports;
mod folder;
mod format_1;
mod formulas;
mod inspect;
mod manners;
mod maps;
mod new;
mod next_turn;
mod nights;
mod orders;
mod posts;
mod run;
mod scripts;
mod send;
mod slips_in_files;
mod small_game;
mod try_turn;
mod undo;
mod verify;
mod workbooks;
