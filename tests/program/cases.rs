//! Plays every `.case` file of `tests/cases`, whose README gives the format.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use calamine::Data;
use rayon::prelude::*;

use crate::folder::{Folder, Ran, Table, number, plain, project, records, sections};

/// `CASES=regiments` plays only the cases that have that word in their folder's name or their own.
#[test]
fn every_case_holds() {
    let word = env::var("CASES").unwrap_or_default();
    let root = project("tests/cases");
    let cases: Vec<(String, PathBuf)> = paths_in(&root)
        .filter(|folder| folder.is_dir() && !folder.ends_with("guide"))
        .flat_map(|folder| paths_in(&folder))
        .map(|path| {
            (
                path.strip_prefix(&root).unwrap().display().to_string(),
                path,
            )
        })
        .filter(|(name, _)| name.contains(&word))
        .collect();
    assert!(!cases.is_empty());
    let misses: Vec<String> = cases
        .par_iter()
        .flat_map_iter(|(name, path)| {
            misses(&fs::read_to_string(path).unwrap())
                .into_iter()
                .map(move |miss| format!("{name}: {miss}"))
        })
        .collect();
    assert!(
        misses.is_empty(),
        "{} misses:\n{}",
        misses.len(),
        misses.join("\n")
    );
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

/// One line for each expectation of a case that does not hold.
pub fn misses(case: &str) -> Vec<String> {
    let expected = expectations(case);
    let last_turn = expected.iter().map(|row| turn_of(row)).max().unwrap();
    let folder = Folder::with_game(&without_maps(case));
    let mut misses = vec![];
    for turn in 1..=last_turn {
        let expected: Vec<_> = expected.iter().filter(|row| turn_of(row) == turn).collect();
        let must_stop = expected.iter().any(|row| row[1] == "error");
        let may_stop = turn == last_turn
            && !expected.is_empty()
            && expected.iter().all(|row| row[1] == "warning");
        let before = must_stop.then(|| folder.files());
        let ran = folder.run(&["run", "game.xlsx"]);
        let is_status_right = ran.status == i32::from(must_stop) || may_stop && ran.status == 1;
        if !is_status_right || before.is_some_and(|before| before != folder.files()) {
            misses.push(format!(
                "turn {turn}: exit {}, or files were written: {}",
                ran.status, ran.stderr
            ));
            break;
        }
        let mut tables = HashMap::new();
        for expectation in expected {
            let [_, table, tests, column, wanted] = expectation.as_slice() else {
                panic!("{expectation:?}")
            };
            let holds = if table == "error" || table == "warning" {
                names(&ran, wanted)
            } else {
                let read = tables
                    .entry(table)
                    .or_insert_with(|| read(&folder, turn, table));
                read.as_ref()
                    .map_err(String::clone)
                    .and_then(|read| compare(read, table, tests, column, wanted))
            };
            if let Err(found) = holds {
                misses.push(format!(
                    "turn {turn}: {table} [{tests}] {column}: expected {wanted}, found {found}"
                ));
            }
        }
    }
    misses
}

/// The rows of a case's `[Expect]`, without its header.
fn expectations(case: &str) -> Vec<Vec<String>> {
    let sections = sections(case);
    let (_, lines) = sections.iter().find(|(name, _)| *name == "Expect").unwrap();
    records(lines).split_off(1)
}

fn turn_of(expectation: &[String]) -> u32 {
    expectation[0].parse().unwrap()
}

/// No case can look at a picture or a page, so none is made. The settings go last, so that no cell moves.
fn without_maps(case: &str) -> String {
    let mut text = String::new();
    for (name, lines) in sections(case) {
        text += &format!("[{name}]\n{}\n", lines.join("\n"));
        if name == "Game" && !case.contains("\nMaps,") {
            text += "Maps,none\n";
        }
        if name == "Game" && !case.contains("\nPages,") {
            text += "Pages,none\n";
        }
    }
    text
}

/// Whether what the program printed has these words. `Units!C1` is not found in `Units!C14`.
fn names(ran: &Ran, wanted: &str) -> Result<(), String> {
    let message = plain(format!("{}{}", ran.stdout, ran.stderr));
    let wanted = plain(wanted);
    let ends_there = |(start, _): (usize, &str)| {
        !message[start + wanted.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    if message.match_indices(&wanted).any(ends_there) {
        Ok(())
    } else {
        Err(message.clone())
    }
}

fn read(folder: &Folder, turn: u32, table: &str) -> Result<Table, String> {
    let (book, sheet) = table.rsplit_once('.').unwrap();
    let path = match book {
        "game" => "game.xlsx".to_owned(),
        "results" => format!("game-turns/{turn:04}/results.xlsx"),
        reader => format!("game-turns/{turn:04}/{reader}/report.xlsx"),
    };
    folder
        .try_table(&path, sheet)
        .map_err(|error| error.to_string())
}

fn compare(
    read: &Table,
    table: &str,
    tests: &str,
    column: &str,
    wanted: &str,
) -> Result<(), String> {
    let cells = read.try_cells(tests, column)?;
    let texts: Vec<String> = cells.iter().map(plain).collect();
    let least = wanted.strip_prefix('>').and_then(number);
    let holds = match (number(wanted).or(least), wanted.strip_prefix('~')) {
        (Some(rows), _) if column == "#" => cells.len() as f64 == rows,
        (Some(total), _) => {
            let needs_a_row = ["Battles", "Treasury", "Workings", "Nations", "Places"]
                .iter()
                .any(|sheet| table.ends_with(sheet));
            let value = |cell: &&Data| match cell {
                Data::Float(number) => *number,
                Data::Empty => f64::from((table, column) == ("game.Units", "Count")),
                _ => f64::NAN,
            };
            let lacks_a_row = cells.is_empty() && needs_a_row && !tests.contains("Figure=losses");
            let excess = cells.iter().map(value).sum::<f64>() - total;
            match least {
                Some(_) => excess > 0.0,
                None => !lacks_a_row && excess.abs() <= 1e-4,
            }
        }
        (_, Some(part)) => texts.iter().any(|text| text.contains(&plain(part))),
        _ => !texts.is_empty() && texts.iter().all(|text| *text == plain(wanted)),
    };
    if holds {
        Ok(())
    } else {
        Err(format!(
            "{} rows: {:?}",
            texts.len(),
            &texts[..texts.len().min(5)]
        ))
    }
}
