//! `turnsheet odds`: the chances in the coming turn's battles.

use std::fs;
use std::path::{Path, PathBuf};

use super::args;
use super::output::{Exit, Output};
use crate::inspect::{self, Trials};
use crate::run::{self, Failure};
use crate::schema::Problem;
use crate::workbook::Book;

const MOST_RUNS: u64 = 100_000_000;

/// Give the chances in each battle of the coming turn, and the losses to expect
#[derive(clap::Args)]
#[command(
    after_help = "The turn is played many times with your rules and scripts, and never with its real dice.

Examples:
  turnsheet odds europe.xlsx
  turnsheet odds europe.xlsx --runs 100000     for a narrower margin of error
  turnsheet odds europe.xlsx --out odds.xlsx   as a workbook with charts"
)]
pub struct OddsArgs {
    /// The game's workbook
    game: PathBuf,
    /// How often to play the turn [default: 10000, or fewer for a large game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    runs: Option<u64>,
    /// Also write the odds to this workbook, with charts
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// A file or folder of players' orders [default: the folder NAME-orders, if it is there]
    #[arg(long, value_name = "PATH")]
    orders: Option<PathBuf>,
}

impl OddsArgs {
    pub fn run(self, output: Output) -> Exit {
        match self.carry_out(output) {
            Ok((odds, file)) => {
                let saved = file.map_or(String::new(), |file| {
                    format!("\nCharts: {}", file.display())
                });
                output.text(format_args!("{odds}{saved}"));
                output.document(&odds);
                Exit::Done
            }
            Err(failure) => output.fail(failure),
        }
    }

    fn carry_out(self, output: Output) -> Result<(inspect::odds::Odds, Option<PathBuf>), Failure> {
        let file = self.out.map(file_for_odds).transpose()?;
        let (loaded, start, _) = run::preview(&self.game, self.orders.as_deref())?;
        let trials = Trials::of(&loaded, start)?;
        let odds = output
            .with_progress(|progress| inspect::odds::Odds::of(&trials, self.runs, progress))?;
        if let Some(file) = &file {
            write(file, &odds.workbook()?)?;
        }
        Ok((odds, file))
    }
}

/// The workbook to write, which may take the place of earlier odds and of nothing else.
fn file_for_odds(path: PathBuf) -> Result<PathBuf, Problem> {
    let path = if path.is_dir() {
        path.join("odds.xlsx")
    } else {
        args::with_ending(path, "xlsx")
    };
    let holds_odds =
        |book: Book| inspect::odds::Odds::is_workbook(book.sheets.iter().map(|sheet| &*sheet.name));
    if fs::metadata(&path).is_ok_and(|file| file.len() > 0)
        && !Book::open(&path).is_ok_and(holds_odds)
    {
        let problem = Problem::error("it is there already, and holds something other than odds");
        return Err(problem.at(path.display()).help("give --out another name"));
    }
    Ok(path)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .map_err(|error| {
            let problem = Problem::error(format!("cannot write it: {error}")).at(path.display());
            problem.help("close it if it is open, or give --out another name")
        })
}
