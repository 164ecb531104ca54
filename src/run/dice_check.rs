//! A player's check of the dice in a report, with nothing but the report.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::cells;
use crate::digest;
use crate::schema::number::counted;
use crate::schema::{Problem, Problems};
use crate::turn::Die;
use crate::turn::dice::{Key, NO_KEY};
use crate::workbook::Book;

/// Where the hash of a turn's key was given out beforehand.
#[derive(Debug)]
pub enum PromisedHash {
    /// The report of the turn before.
    Report(PathBuf),
    Hash(String),
}

/// What checking a report's dice found.
#[derive(Debug, Default, Serialize)]
pub struct DiceCheck {
    pub turn: i64,
    /// Whether the key is the one whose hash was promised. `None` if no promise was given.
    pub key_as_promised: Option<bool>,
    /// How many rolls are what the key gives.
    pub confirmed: usize,
    pub wrong: usize,
    /// From the Rolls sheet or the Dice setting.
    pub set_by_gm: usize,
    /// Those outside battles, and in battles with hidden units.
    pub secret: usize,
    pub problems: Problems,
}

/// What a report's About sheet says.
struct AboutSheet {
    turn: i64,
    is_rerun: bool,
    key: String,
    next_hash: String,
}

/// Works out each roll of a report again from its published key.
pub fn check_dice(report: &Path, promise: Option<&PromisedHash>) -> Result<DiceCheck, Problem> {
    let book = Book::open(report)?;
    let about = AboutSheet::of(&book).ok_or_else(|| not_a_report(report))?;
    if about.key == NO_KEY {
        let problem =
            Problem::error("this is the report of a trial, whose dice are not the game's");
        return Err(problem
            .at(report.display())
            .help("ask the GM for the report of the real turn"));
    }
    let key = key_from_hex(&about.key).ok_or_else(|| not_a_report(report))?;
    let mut check = DiceCheck {
        turn: about.turn,
        ..DiceCheck::default()
    };
    if let Some(promise) = promise {
        let is_kept = promise.hash(about.turn)? == digest::hash(&about.key);
        check.key_as_promised = Some(is_kept);
        let broken =
            Problem::error("the dice key is not the one whose hash was given out beforehand")
                .help("the GM has changed the seed, or this is the hash of another turn or game");
        check.problems.extend((!is_kept).then_some(broken));
    }
    if about.is_rerun {
        let known = "this turn was undone and run again, so its dice may have been known when its orders were set";
        check.problems.push(Problem::warning(known));
    }
    if book.sheet("Dice").is_some() {
        let headers = ["Roll", "Die", "Result", "Set by GM", "Stream", "Position"];
        check.check_rolls(
            &key,
            &cells::table(&book, "Dice", &headers).ok_or_else(|| not_a_report(report))?,
        );
    }
    Ok(check)
}

impl DiceCheck {
    fn check_rolls(&mut self, key: &Key, rows: &[Vec<Cow<str>>]) {
        let mut streams: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
        for row in rows {
            let [label, die, result, set_by, stream, position] = &row[..] else {
                continue;
            };
            let position = position.parse::<u64>().ok();
            if let Some(position) = position {
                streams.entry(stream).or_default().push(position);
            }
            let drawn = read_die(die)
                .zip(position)
                .map(|(die, position)| die.result(key, stream, position));
            match drawn {
                _ if !set_by.is_empty() => self.set_by_gm += 1,
                _ if stream.is_empty() => self.secret += 1,
                _ if !label.starts_with(&format!("{stream}:")) => {
                    self.fault(label, &format!("is drawn from the dice of \"{stream}\""));
                }
                Some(drawn) if drawn.to_string() == *result => self.confirmed += 1,
                Some(drawn) => {
                    self.fault(label, &format!("is {result}, and the key gives {drawn}"))
                }
                None => self.fault(label, "has no die or no position"),
            }
        }
        self.problems.extend(
            streams
                .into_iter()
                .filter_map(|(stream, positions)| unfair_draw(stream, positions)),
        );
    }

    fn fault(&mut self, label: &str, fault: &str) {
        self.wrong += 1;
        self.problems
            .push(Problem::error(format!("the roll \"{label}\" {fault}")));
    }
}

/// Reports a stream whose positions are not each used once, from the first on. Whoever could pick the positions
/// could pick the dice.
fn unfair_draw(stream: &str, mut positions: Vec<u64>) -> Option<Problem> {
    positions.sort_unstable();
    if positions.windows(2).any(|pair| pair[0] == pair[1]) {
        return Some(Problem::error(format!(
            "two rolls of \"{stream}\" have the same position"
        )));
    }
    let skipped = positions.last()? - (positions.len() as u64 - 1);
    let skipped = i64::try_from(skipped).unwrap_or(i64::MAX);
    (skipped > 0).then(|| {
        Problem::error(format!(
            "the report leaves out {} of \"{stream}\"",
            counted(skipped, "roll")
        ))
    })
}

impl PromisedHash {
    /// The hash that was promised for the key of a turn.
    fn hash(&self, turn: i64) -> Result<String, Problem> {
        match self {
            Self::Hash(hash) => Ok(hash.trim().to_lowercase()),
            Self::Report(path) => match AboutSheet::of(&Book::open(path)?)
                .ok_or_else(|| not_a_report(path))?
            {
                about if about.turn.checked_add(1) == Some(turn) => Ok(about.next_hash),
                about => Err(
                    Problem::error(format!("this is a report of turn {}", about.turn))
                        .at(path.display())
                        .help(format!("give the one from the turn before turn {turn}")),
                ),
            },
        }
    }
}

impl AboutSheet {
    fn of(book: &Book) -> Option<Self> {
        let rows = cells::table(book, "About", &["Item", "Value"])?;
        let item = |name: &str| {
            rows.iter()
                .find(|row| row[0] == name)
                .map(|row| row[1].to_string())
        };
        Some(Self {
            turn: item("Turn")?.parse().ok()?,
            is_rerun: item("Run again")? == "yes",
            key: item("Dice key")?,
            next_hash: item("Hash of next dice key")?,
        })
    }
}

fn not_a_report(path: &Path) -> Problem {
    Problem::error("this is not a turn's report")
        .at(path.display())
        .help("give the report.xlsx that the GM sent")
}

/// Reads `d10`, or `75 to 125`.
fn read_die(text: &str) -> Option<Die> {
    let (low, high) = text
        .strip_prefix('d')
        .map(|sides| ("1", sides))
        .or_else(|| text.split_once(" to "))?;
    Some(Die::between(low.parse().ok()?, high.parse().ok()?))
}

fn key_from_hex(text: &str) -> Option<Key> {
    let byte = |at: usize| u8::from_str_radix(text.get(at..at + 2)?, 16).ok();
    (0..text.len())
        .step_by(2)
        .map(byte)
        .collect::<Option<Vec<u8>>>()?
        .try_into()
        .ok()
}
