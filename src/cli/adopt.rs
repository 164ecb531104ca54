//! `turnsheet adopt`.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{self, rule_set};
use super::output::{Exit, Output};
use crate::archive::Privacy;
use crate::document::{Align, Document, TextTable};
use crate::game::{self, Game, Guess, GuessKind, NationId, RowId, nation};
use crate::loaded_game::{self, LoadedGame};
use crate::rules::{self, BuiltIn};
use crate::schema::number::{show, to_float};
use crate::schema::{Decimal, Problem, Problems, Text, fold_like};
use crate::script::Library;
use crate::turn::{Account, Detail, Dice, Outcome};
use crate::workbook::{Book, Sheet, SheetEdit};

/// The lines and the characters of one screen.
const SCREEN_HEIGHT: usize = 30;
const SCREEN_WIDTH: usize = 100;
/// A heading, and the blank line above it.
const HEADING_LINES: usize = 2;
/// The nations that the trial turn always has room for.
const FEWEST_NATIONS: usize = 3;
/// How many of the new game's warnings are shown.
const MOST_WARNINGS: usize = 2;
/// The room that is kept for them, at most.
const MOST_WARNING_LINES: usize = 8;

/// Make a game of a copy of your own workbook, and say what was guessed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnsheet adopt old.xlsx --out europe.xlsx")]
pub struct Adopt {
    /// Your workbook, which is not changed
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The rule set to play it by. Left out, it is custom: your own game, with no rule book
    #[arg(long, value_name = "RULES", value_parser = rule_set(), ignore_case = true)]
    rules: Option<&'static BuiltIn>,
    /// The new game's workbook
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Adopted {
    game: String,
    /// What was left out, for a mistake in the GM's workbook.
    errors: Vec<String>,
    questions: Vec<String>,
    guesses: Vec<String>,
    /// Each nation's money in a trial turn. There are none while the game has mistakes.
    nations: Vec<TrialMoney>,
    problems: Problems,
    #[serde(skip)]
    all_guesses: Vec<Guess>,
    #[serde(skip)]
    guesses_sheet: String,
}

#[derive(Serialize)]
struct TrialMoney {
    nation: Text,
    units: i64,
    treasury: Option<JsonAmount>,
    income: JsonAmount,
    maintenance: JsonAmount,
    /// Orders, scripts and adjustments.
    other: JsonAmount,
    closing: Option<JsonAmount>,
}

/// An amount of money, which JSON gives as a number.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(into = "f64")]
struct JsonAmount(Decimal);

impl From<JsonAmount> for f64 {
    fn from(amount: JsonAmount) -> Self {
        to_float(amount.0)
    }
}

impl Adopt {
    pub fn run(self, output: Output) -> Exit {
        match self.adopt() {
            Ok(adopted) => {
                output.problems(&worst_of(&adopted.problems));
                output.text(&adopted);
                output.document(&adopted);
                Exit::Done
            }
            Err(problems) => output.fail(problems.into()),
        }
    }

    /// A workbook that is a game already keeps its rules.
    fn rules_for(&self, book: &Book) -> Result<&'static BuiltIn, Problem> {
        let name = match self.rules {
            Some(given) => given.declared.name,
            None => loaded_game::load(book).map_or("custom", |loaded| loaded.game.declared.name),
        };
        rules::paired(name, name)
    }

    fn adopt(&self) -> Result<Adopted, Problems> {
        let book = Book::open(&self.file)?;
        let title = self.file.file_stem().unwrap_or(self.file.as_os_str());
        let title = title.to_string_lossy();
        let adoption = game::adopt(
            &book.sheets,
            self.rules_for(&book)?.declared,
            &title,
            &problems_in,
        )?;
        let ending = if book.has_macros() { "xlsm" } else { "xlsx" };
        let bytes = book.write(&adoption.edits)?;
        let path =
            args::create_workbook(self.out.clone(), ending, &bytes, Privacy::of(&self.file))?;
        let left_behind = args::copy_scripts(&self.file, &path)?;
        let (nations, mut problems) = try_copy(&path).unwrap_or_else(|problems| (vec![], problems));
        problems.splice(..0, left_behind);
        Ok(Adopted {
            game: path.display().to_string(),
            errors: sentences(&adoption.guesses, GuessKind::Error),
            questions: sentences(&adoption.guesses, GuessKind::Question),
            guesses: sentences(&adoption.guesses, GuessKind::Guess),
            nations,
            problems,
            all_guesses: adoption.guesses,
            guesses_sheet: adoption.guesses_sheet,
        })
    }
}

fn sentences(guesses: &[Guess], kind: GuessKind) -> Vec<String> {
    let wanted = guesses.iter().filter(|guess| guess.kind == kind);
    wanted.map(Guess::sentence).collect()
}

/// Every mistake, or else the first few warnings.
fn worst_of(problems: &[Problem]) -> Problems {
    if problems.iter().any(Problem::is_error) {
        return problems
            .iter()
            .filter(|it| it.is_error())
            .cloned()
            .collect();
    }
    let mut warnings = fold_like(problems);
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS - 1).len();
        warnings.push(Problem::warning(format!(
            "turnsheet check shows {more} more"
        )));
    }
    warnings
}

/// The lines that a problem takes on the screen.
fn height_of(problem: &Problem) -> usize {
    let text = problem.to_string();
    let widths = text.lines().map(|line| line.chars().count());
    widths.map(|width| width.div_ceil(SCREEN_WIDTH)).sum()
}

/// All that is wrong with the game on some sheets, up to the end of a trial turn.
fn problems_in(sheets: &[Sheet]) -> Problems {
    let book = Book::from_sheets(sheets.to_vec());
    let loaded = LoadedGame::read(book, |_| Library::of_files(vec![]));
    match loaded.and_then(|loaded| Ok((try_turn(&loaded)?, loaded))) {
        Ok((_, loaded)) => loaded.warnings,
        Err(problems) => problems,
    }
}

/// Gives each nation's money in a trial turn of the new game, with any warnings.
fn try_copy(path: &Path) -> Result<(Vec<TrialMoney>, Problems), Problems> {
    let loaded = LoadedGame::open(path)?;
    let (outcome, edits) = try_turn(&loaded)?;
    let saved = loaded.book.save(&edits)?;
    let warnings = [loaded.next_turn_warnings(&saved), loaded.warnings.clone()];
    Ok((trial_money(&loaded.game, &outcome), warnings.concat()))
}

/// Plays a turn that is not kept, and gives what it would do to the workbook.
fn try_turn(loaded: &LoadedGame) -> Result<(Outcome, Vec<SheetEdit>), Problems> {
    let outcome = loaded.play(loaded.game.clone(), Dice::trial(0), Detail::Reports)?;
    let saved = game::edits(&loaded.book.sheets, &loaded.game, &outcome.game)?;
    Ok((outcome, saved.edits))
}

fn trial_money(before: &Game, outcome: &Outcome) -> Vec<TrialMoney> {
    let nations = before.all().map(|nation: NationId| TrialMoney {
        nation: before.name(nation).into(),
        units: before.count_all(&before.units_of(nation)),
        treasury: before.get(nation, nation::TREASURY).map(JsonAmount),
        income: JsonAmount::default(),
        maintenance: JsonAmount::default(),
        other: JsonAmount::default(),
        closing: outcome.game.get(nation, nation::TREASURY).map(JsonAmount),
    });
    let mut nations: Vec<TrialMoney> = nations.collect();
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

impl fmt::Display for Adopted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut document = Document::titled(format!(
            "Wrote {}. Its sheet {} lists all that follows, with dropdowns to correct it.",
            self.game, self.guesses_sheet
        ));
        let warnings: usize = worst_of(&self.problems).iter().map(height_of).sum();
        // The title and the next prompt take a line each.
        let mut lines_left = SCREEN_HEIGHT - 2 - warnings.min(MOST_WARNING_LINES);
        let least_trial = HEADING_LINES + 1 + self.nations.len().min(FEWEST_NATIONS);
        for (heading, lines) in self.sections(lines_left - least_trial) {
            lines_left -= HEADING_LINES + lines.len();
            document.section(heading, Document::of_list(lines));
        }
        if self.nations.is_empty() {
            document.gap();
            document.paragraph(format!(
                "No trial turn could be played. Mend {}, then run turnsheet check on it.",
                self.game
            ));
        } else {
            self.add_trial(&mut document, lines_left - HEADING_LINES - 1);
        }
        document.fmt(f)
    }
}

impl Adopted {
    /// The errors, the questions and the guesses under their headings, in at most so many lines.
    fn sections(&self, mut lines_left: usize) -> Vec<(&'static str, Vec<String>)> {
        let mut sections = vec![];
        for (kind, heading) in [
            (GuessKind::Error, "Errors in your workbook:"),
            (GuessKind::Question, "Questions:"),
            (GuessKind::Guess, "Guesses:"),
        ] {
            let guesses = self.all_guesses.iter().filter(|it| it.kind == kind);
            let lines = game::folded(guesses, SCREEN_WIDTH - 2);
            if !lines.is_empty() {
                sections.push((heading, lines));
            }
        }
        let mut later_sections = sections.len();
        for (_, lines) in &mut sections {
            // Each later section keeps room for its heading and one line.
            later_sections -= 1;
            let room = lines_left - HEADING_LINES - (HEADING_LINES + 1) * later_sections;
            if lines.len() > room {
                let more = lines.split_off(room - 1).len();
                lines.push(format!("... and {more} more on {}.", self.guesses_sheet));
            }
            lines_left -= HEADING_LINES + lines.len();
        }
        sections
    }

    /// Adds the trial turn, for at most so many nations.
    fn add_trial(&self, document: &mut Document, most: usize) {
        let all = self.nations.len();
        let mut heading = "A trial turn, to hold against your own figures".to_owned();
        if all > most {
            heading += &format!(" ({most} of {all} nations; --json has all)");
        }
        let mut table = TextTable::with_header(&[
            ("Nation", Align::Left),
            ("Units", Align::Right),
            ("Treasury", Align::Right),
            ("Income", Align::Right),
            ("Maintenance", Align::Right),
            ("Other", Align::Right),
            ("Closing", Align::Right),
        ]);
        for money in self.nations.iter().take(most) {
            table.row(money.cells());
        }
        document.section(heading + ":", Document::of_table(table));
    }
}

impl TrialMoney {
    fn cells(&self) -> [String; 7] {
        [
            self.nation.to_string(),
            show(self.units),
            shown(self.treasury),
            shown(Some(self.income)),
            shown(Some(self.maintenance)),
            shown(Some(self.other)),
            shown(self.closing),
        ]
    }
}

fn shown(amount: Option<JsonAmount>) -> String {
    amount.map_or("-".to_owned(), |amount| show(amount.0))
}
