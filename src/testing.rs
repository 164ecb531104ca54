//! Games for tests, written in the format of a `.case` file and played in memory.

use std::fs;
use std::path::Path;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::game::{self, Game, Settings, setting};
use crate::loaded_game::LoadedGame;
use crate::schema::{Problem, Problems};
use crate::script::Library;
use crate::template::source;
use crate::turn::{Detail, Dice, Outcome};
use crate::workbook::{Book, Cell, Content, Row, Sheet};

/// The game of a case, or its mistakes.
pub fn load(case: &str) -> Result<LoadedGame, Problems> {
    LoadedGame::read(book(case)?, |_| library(case))
}

/// The workbook of a case.
pub fn book(case: &str) -> Result<Book, Problems> {
    let sections = source::sections(case);
    let sheets = sections
        .iter()
        .filter(|(name, _)| *name != "Expect" && !name.starts_with("file "));
    let sheets: Vec<(&str, Vec<Vec<String>>)> = sheets
        .map(|(name, lines)| (*name, source::records(lines)))
        .collect();
    let has_formulas = sheets
        .iter()
        .flat_map(|(_, rows)| rows)
        .flatten()
        .any(|text| text.starts_with('='));
    let book = if has_formulas {
        saved(&sheets)?
    } else {
        Book::from_sheets(sheets.iter().map(sheet).collect())
    };
    Ok(book)
}

/// Plays the coming turn with the game's own seed.
pub fn play_turn(loaded: &LoadedGame, detail: Detail) -> Result<Outcome, Problems> {
    let dice = Dice::seeded(
        &loaded.game.get(Settings, setting::SEED),
        loaded.game.turn(),
    );
    loaded.play(loaded.game.clone(), dice, detail)
}

/// The game after a turn, written to its workbook and read again.
pub fn next(loaded: &LoadedGame, outcome: &Outcome) -> Result<LoadedGame, Problems> {
    let saved = game::edits(&loaded.book.sheets, &loaded.game, &outcome.game)?;
    let book = Book::from_bytes("game.xlsx", loaded.book.write(&saved.edits)?)?;
    LoadedGame::read(book, |_| Library::of_files(loaded.abilities.sources()))
}

/// Plays so many turns of a case, each from the workbook that the last one left.
pub fn try_play(case: &str, turns: usize) -> Result<Vec<Outcome>, Problems> {
    let mut loaded = load(case)?;
    let mut outcomes = vec![];
    for _ in 0..turns {
        if let Some(last) = outcomes.last() {
            loaded = next(&loaded, last)?;
        }
        outcomes.push(play_turn(&loaded, Detail::Reports)?);
    }
    Ok(outcomes)
}

/// As [`try_play`], for a game that has no mistake.
pub fn play(case: &str, turns: usize) -> Vec<Outcome> {
    try_play(case, turns).unwrap_or_else(|problems| panic!("{}", told(&problems)))
}

/// Problems as the GM would read them.
pub fn told(problems: &Problems) -> String {
    problems
        .iter()
        .map(|problem| format!("{problem}\n"))
        .collect()
}

/// The name and text of every case in a folder of `tests/cases`.
pub fn cases(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cases")
        .join(folder);
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        (
            path.file_name().unwrap().display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    };
    let mut cases: Vec<(String, String)> = paths.map(read).collect();
    cases.sort();
    cases
}

fn library(case: &str) -> Library {
    let file = |(name, lines): (&str, Vec<&str>)| {
        Some((
            name.strip_prefix("file scripts/")?.to_owned(),
            lines.join("\n"),
        ))
    };
    Library::of_files(
        source::sections(case)
            .into_iter()
            .filter_map(file)
            .collect(),
    )
}

/// As [`try_play`], but quicker, with every figure kept: no workbook is written between the turns.
pub fn play_in_memory(case: &str, turns: usize) -> Result<Vec<Outcome>, Problems> {
    let mut loaded = load(case)?;
    let mut outcomes = Vec::<Outcome>::new();
    for _ in 0..turns {
        if let Some(last) = outcomes.last() {
            loaded.game = last.game.clone().carried_over();
        }
        outcomes.push(play_turn(&loaded, Detail::Everything)?);
    }
    Ok(outcomes)
}

/// A cell of the nation, place, leader or unit of this name, as it would be typed.
pub fn cell(game: &Game, who: &str, column: &str) -> String {
    let row = game.rows_called(who)[0];
    game.show(game.value(row, game.table(row.table).find_slot(column).unwrap()))
        .into()
}

/// Tries a property on so many values, the same ones in every run.
pub fn check<S: Strategy>(cases: u32, values: S, property: impl Fn(S::Value)) {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let holds = |value| {
        property(value);
        Ok(())
    };
    runner
        .run(&values, holds)
        .unwrap_or_else(|failure| panic!("{failure}"));
}

fn sheet((name, rows): &(&str, Vec<Vec<String>>)) -> Sheet {
    let cell = |(column, text): (u32, &String)| {
        let content =
            source::number(text).map_or_else(|| Content::Text(text.into()), Content::Number);
        (!text.is_empty()).then_some(Cell {
            column,
            content,
            formula: None,
        })
    };
    let rows = (0..).zip(rows).map(|(number, row)| Row {
        number,
        cells: (0..).zip(row).filter_map(cell).collect(),
    });
    Sheet {
        name: (*name).into(),
        rows: rows.filter(|row| !row.cells.is_empty()).collect(),
        ..Sheet::default()
    }
}

/// Formulas are worked out as a file is opened.
fn saved(sheets: &[(&str, Vec<Vec<String>>)]) -> Result<Book, Problem> {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, cells) in (0..).zip(rows) {
            (0..).zip(cells).for_each(|(column, text)| {
                source::write(sheet, row, column, text, &Default::default()).unwrap()
            });
        }
    }
    Book::from_bytes("game.xlsx", book.save_to_buffer().unwrap())
}
