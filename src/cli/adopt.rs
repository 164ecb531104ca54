//! `turnsheet adopt`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{self, rule_set};
use super::output::{Exit, Output};
use crate::game::{self, Game, NationId, RowId, nation};
use crate::loaded_game::LoadedGame;
use crate::rules::BuiltIn;
use crate::schema::number::{show, to_float};
use crate::schema::{Decimal, Problems, Text};
use crate::turn::{Account, Detail, Dice, Outcome};
use crate::workbook::Book;

/// Make a game of a copy of your own workbook, and say what was guessed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnsheet adopt old.xlsx --rules regiments --out europe.xlsx")]
pub struct Adopt {
    /// Your workbook, which is not changed
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The rule set to play it by
    #[arg(long, value_name = "RULES", value_parser = rule_set(), ignore_case = true)]
    rules: &'static BuiltIn,
    /// The new game's workbook
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Adopted {
    game: String,
    guesses: Vec<String>,
    questions: Vec<String>,
    /// Each nation's money in a trial turn. There are none while the game has mistakes.
    nations: Vec<Money>,
    problems: Problems,
}

#[derive(Serialize)]
struct Money {
    nation: Text,
    units: i64,
    treasury: Option<Sum>,
    income: Sum,
    maintenance: Sum,
    /// Orders, scripts and adjustments.
    other: Sum,
    closing: Option<Sum>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(into = "f64")]
struct Sum(Decimal);

impl Adopt {
    pub fn run(self, output: Output) -> Exit {
        match self.adopt() {
            Ok(adopted) => {
                output.text(&adopted);
                output.problems(&adopted.problems);
                output.document(&adopted);
                Exit::Done
            }
            Err(problems) => output.fail(problems.into()),
        }
    }

    fn adopt(&self) -> Result<Adopted, Problems> {
        let book = Book::open(&self.file)?;
        let title = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let adoption = game::adopt(&book.sheets, self.rules.declared, &title)?;
        let ending = if book.has_macros() { "xlsm" } else { "xlsx" };
        let path = args::create_workbook(self.out.clone(), ending, &book.write(&adoption.edits)?)?;
        let (nations, problems) = trial(&path).unwrap_or_else(|problems| (vec![], problems));
        let game = path.display().to_string();
        Ok(Adopted {
            game,
            guesses: adoption.guesses,
            questions: adoption.questions,
            nations,
            problems,
        })
    }
}

/// Plays a turn of the new game that is not kept, and gives each nation's money with any warnings.
fn trial(path: &Path) -> Result<(Vec<Money>, Problems), Problems> {
    let loaded = LoadedGame::open(path)?;
    let before = &loaded.game;
    let outcome = loaded.play(before.clone(), Dice::trial(0), Detail::Reports)?;
    game::edits(&loaded.book.sheets, before, &outcome.game)?;
    Ok((money(before, &outcome), loaded.warnings))
}

fn money(before: &Game, outcome: &Outcome) -> Vec<Money> {
    let of = |nation: NationId| Money {
        nation: before.name(nation).into(),
        units: before.count_all(&before.units_of(nation)),
        treasury: before.get(nation, nation::TREASURY).map(Sum),
        income: Sum::default(),
        maintenance: Sum::default(),
        other: Sum::default(),
        closing: outcome.game.get(nation, nation::TREASURY).map(Sum),
    };
    let mut nations: Vec<Money> = before.all().map(of).collect();
    for booking in &outcome.record.ledger {
        let Some(money) = nations.get_mut(booking.nation.index()) else {
            continue;
        };
        let (sum, amount) = match booking.account {
            Account::Income => (&mut money.income, booking.amount),
            Account::Maintenance => (&mut money.maintenance, -booking.amount),
            Account::Spent | Account::Other => (&mut money.other, booking.amount),
        };
        sum.0 = sum.0.saturating_add(amount);
    }
    nations
}

impl From<Sum> for f64 {
    fn from(sum: Sum) -> Self {
        to_float(sum.0)
    }
}

impl fmt::Display for Adopted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {}.", self.game)?;
        for (heading, lines) in [
            (
                "Guessed (correct these in Layout and Aliases):",
                &self.guesses,
            ),
            ("Could not tell:", &self.questions),
        ] {
            if !lines.is_empty() {
                writeln!(f, "\n{heading}\n  {}", lines.join("\n  "))?;
            }
        }
        if self.nations.is_empty() {
            return writeln!(
                f,
                "\nNo trial turn could be played. Mend what follows in {}, then run turnsheet check on it.",
                self.game
            );
        }
        writeln!(f, "\nA trial turn, to hold against your own figures:")?;
        let sum = |sum: Option<Sum>| sum.map_or("-".to_owned(), |sum| show(sum.0));
        let rows = self.nations.iter().map(|money| {
            let sums = [
                money.treasury,
                Some(money.income),
                Some(money.maintenance),
                Some(money.other),
                money.closing,
            ];
            [money.nation.to_string(), show(money.units)]
                .into_iter()
                .chain(sums.map(sum))
                .collect()
        });
        let titles = [
            "Nation",
            "Units",
            "Treasury",
            "Income",
            "Maintenance",
            "Other",
            "Closing",
        ];
        let rows: Vec<Vec<String>> = [titles.map(String::from).into()]
            .into_iter()
            .chain(rows)
            .collect();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or_default()
        };
        let widths: Vec<usize> = (0..titles.len()).map(width).collect();
        for row in &rows {
            write!(f, "  {:1$}", row[0], widths[0])?;
            row.iter()
                .zip(&widths)
                .skip(1)
                .try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
