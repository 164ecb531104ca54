//! Plays every `.case` file of `tests/cases`, whose README gives the format.

use std::collections::HashMap;
use std::fs;

use calamine::Data;
use rayon::prelude::*;

use crate::folder::{Folder, Ran, Table, number, plain, project, records, sections};

macro_rules! folders {
    ($($folder:ident),*) => {$(
        #[test]
        fn $folder() {
            all_hold(stringify!($folder));
        }
    )*};
}

folders!(regiments, firepower, battleline, mapgame, wargames, scripts);

fn all_hold(folder: &str) {
    let paths = fs::read_dir(project("tests/cases").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.collect();
    assert!(!paths.is_empty());
    let misses: Vec<String> = (paths.par_iter())
        .flat_map_iter(|path| {
            let name = path.file_name().unwrap().display();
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

/// One line for each expectation of a case that does not hold.
pub fn misses(case: &str) -> Vec<String> {
    let expected = records(
        &sections(case)
            .into_iter()
            .find(|(name, _)| *name == "Expect")
            .unwrap()
            .1,
    )
    .split_off(1);
    let turn_of = |expectation: &Vec<String>| expectation[0].parse::<u32>().unwrap();
    let folder = Folder::with_game(case);
    let mut misses = vec![];
    for turn in 1..=expected.iter().map(turn_of).max().unwrap() {
        let expected: Vec<_> = expected
            .iter()
            .filter(|expectation| turn_of(expectation) == turn)
            .collect();
        let stops = expected.iter().any(|expectation| expectation[1] == "error");
        let before = stops.then(|| folder.files());
        let ran = folder.run(&["run", "game.xlsx"]);
        if ran.status != i32::from(stops) || before.is_some_and(|before| before != folder.files()) {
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
            let holds = if table == "error" {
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
    let holds = match (number(wanted), wanted.strip_prefix('~')) {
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
            !lacks_a_row && (cells.iter().map(value).sum::<f64>() - total).abs() <= 1e-4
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
