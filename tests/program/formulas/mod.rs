//! Holds the formula values that a turn stores to those of LibreOffice. `docs/formulas.md` has the method.

mod data;
mod grammar;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use calamine::{Data, Reader, Xlsx};

use crate::folder::{Folder, project};
use grammar::{Grammar, TestFormula};

const SAMPLE_SEED: u64 = 1;
const SAMPLE_ANSWERS: &str = "tests/formulas/answers.txt";
/// How many formulas each seed makes, over data of its own.
const FORMULAS_FOR_A_SEED: usize = 1500;
/// How a cell with no value is written down.
const NO_VALUE: &str = "(none)";

#[test]
fn a_sample_agrees_with_libreoffices_stored_answers() {
    let formulas = Grammar::load().formulas(SAMPLE_SEED, FORMULAS_FOR_A_SEED);
    let stored = fs::read_to_string(project(SAMPLE_ANSWERS)).unwrap();
    let answers: Vec<String> = stored.lines().map(str::to_owned).collect();
    let mut score = SweepScore::default();
    score.add(SAMPLE_SEED, &formulas, &answers);
    score.assert_good();
}

/// `SEEDS="7 8"` picks other seeds, `KEEP=folder` keeps the workbooks, and `UPDATE=1` stores the sample's answers.
#[test]
#[ignore = "needs LibreOffice"]
fn the_sweep_agrees_with_libreoffice() {
    let grammar = Grammar::load();
    let seeds = env::var("SEEDS").unwrap_or("1 2 3 4 5 6".to_owned());
    let mut score = SweepScore::default();
    for seed in seeds.split_whitespace().map(|seed| seed.parse().unwrap()) {
        let formulas = grammar.formulas(seed, FORMULAS_FOR_A_SEED);
        let answers = libreoffices_values(seed, &formulas);
        if seed == SAMPLE_SEED && env::var_os("UPDATE").is_some() {
            fs::write(project(SAMPLE_ANSWERS), answers.join("\n") + "\n").unwrap();
        }
        score.add(seed, &formulas, &answers);
    }
    score.assert_good();
    let mut untested = functions_in_the_manual();
    untested.retain(|function| !score.functions.contains(function));
    assert!(untested.is_empty(), "never worked out: {untested:?}");
}

/// What LibreOffice cannot show: which error a formula gives, and what must be left to the spreadsheet.
#[test]
fn the_examples_have_excels_values() {
    let examples = fs::read_to_string(project("tests/formulas/examples.txt")).unwrap();
    let lines = examples.lines().filter(|line| !line.starts_with('#'));
    let pairs: Vec<(&str, &str)> = lines.filter_map(|line| line.split_once(" -> ")).collect();
    let formulas: Vec<TestFormula> = pairs.iter().map(|it| TestFormula::plain(it.0)).collect();
    let mut failures = String::new();
    for ((formula, expected), value) in pairs.iter().zip(stored_values(SAMPLE_SEED, &formulas)) {
        if value != *expected {
            writeln!(failures, "{formula} gives {value}, not {expected}").unwrap();
        }
    }
    assert!(pairs.len() > 50 && failures.is_empty(), "{failures}");
}

/// How the stored values compare with the right ones.
#[derive(Default)]
struct SweepScore {
    total: usize,
    wrong: Vec<String>,
    left: Vec<String>,
    /// The functions in the formulas that were worked out rightly, to something other than an error.
    functions: BTreeSet<String>,
    errors: usize,
}

impl SweepScore {
    fn add(&mut self, seed: u64, formulas: &[TestFormula], answers: &[String]) {
        assert_eq!(formulas.len(), answers.len());
        let values = stored_values(seed, formulas);
        for ((formula, value), answer) in formulas.iter().zip(values).zip(answers) {
            self.total += 1;
            let line = format!("seed {seed}: {} gives {value}, not {answer}", formula.excel);
            if value == NO_VALUE {
                self.left.push(line);
            } else if !is_same(&value, answer) {
                self.wrong.push(line);
            } else if value.starts_with('#') {
                self.errors += 1;
            } else {
                self.functions.extend(formula.functions());
            }
        }
    }

    fn assert_good(&self) {
        println!("Left to the spreadsheet:\n{}", self.left.join("\n"));
        println!(
            "{} formulas: {} wrong, {} left, {} rightly an error",
            self.total,
            self.wrong.len(),
            self.left.len(),
            self.errors
        );
        assert!(self.wrong.is_empty(), "wrong:\n{}", self.wrong.join("\n"));
        assert!(self.left.len() * 50 <= self.total, "under 98% worked out");
    }
}

/// LibreOffice has error codes of its own, so any error matches any other. The examples hold us to Excel's codes.
fn is_same(value: &str, answer: &str) -> bool {
    match (value.parse::<f64>(), answer.parse::<f64>()) {
        (Ok(value), Ok(answer)) => (value - answer).abs() <= 1e-9 * answer.abs().max(1.0),
        _ => value == answer || (value.starts_with('#') && answer.starts_with('#')),
    }
}

/// Plays a turn of a game that holds the formulas, and reads the values that it stored.
fn stored_values(seed: u64, formulas: &[TestFormula]) -> Vec<String> {
    let folder = Folder::new();
    folder.write("game.xlsx", data::game(seed, formulas));
    keep(&folder.path("game.xlsx"), &format!("game-{seed}.xlsx"));
    folder.ok(&["run", "game.xlsx"]);
    read_values(&folder.path("game.xlsx"), formulas.len())
}

fn libreoffices_values(seed: u64, formulas: &[TestFormula]) -> Vec<String> {
    let folder = Folder::new();
    folder.write("ask.xlsx", data::for_libreoffice(seed, formulas));
    let profile = folder.path("profile");
    let output = Command::new("soffice")
        .arg(format!(
            "-env:UserInstallation=file://{}",
            profile.display()
        ))
        .args(["--headless", "--convert-to", "xlsx", "--outdir", "out"])
        .arg("ask.xlsx")
        .env("LC_ALL", "en_US.UTF-8")
        .current_dir(folder.path(""))
        .output()
        .expect("LibreOffice's `soffice` must be installed");
    assert!(output.status.success(), "{output:?}");
    let answers = folder.path("out/ask.xlsx");
    keep(&answers, &format!("answers-{seed}.xlsx"));
    read_values(&answers, formulas.len())
}

fn keep(file: &Path, name: &str) {
    if let Some(folder) = env::var_os("KEEP") {
        fs::copy(file, Path::new(&folder).join(name)).unwrap();
    }
}

/// The values of the Formulas sheet, one line of text each. A truth value is 1 or 0, as LibreOffice has it.
fn read_values(file: &Path, count: usize) -> Vec<String> {
    let mut book: Xlsx<_> = calamine::open_workbook(file).unwrap();
    let sheet = book.worksheet_range("Formulas").unwrap();
    let values = (0..count as u32).map(|row| match sheet.get_value((row, 0)) {
        None | Some(Data::Empty) => NO_VALUE.to_owned(),
        Some(Data::String(text)) => format!("{text:?}"),
        Some(Data::Bool(truth)) => u8::from(*truth).to_string(),
        Some(Data::DateTime(date)) => date.as_f64().to_string(),
        Some(other) => other.to_string(),
    });
    values.collect()
}

fn functions_in_the_manual() -> Vec<String> {
    let manual = fs::read_to_string(project("docs/formulas.md")).unwrap();
    let (_, list) = manual.split_once("## Functions").unwrap();
    let section = list.lines().take_while(|line| !line.starts_with("## "));
    let rows = section.filter(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    names.map(str::to_owned).collect()
}
