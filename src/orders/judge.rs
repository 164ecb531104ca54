//! Which responses count: not a forged, a late or a replaced one.

use std::collections::BTreeMap;

use foldhash::HashSet;
use jiff::Timestamp;
use rayon::prelude::*;

use super::response::{self, Contents, Response};
use super::{Given, Inbox, Intake, stamp};
use crate::archive::Submission;
use crate::game::{Game, NationId, Value, nation, read};
use crate::schema::number::{counted, show};
use crate::schema::{Problem, Problems, Text};
use crate::turn::dice;

/// For one nation in one turn.
const MOST_ORDERS: usize = 5_000;
const MOST_TEXT: usize = 500_000;
/// For one file, so that no player can bury the GM's other warnings.
const MOST_WARNINGS: usize = 20;

/// What became of the files that were waiting.
#[derive(Debug, Default)]
pub struct Received {
    pub intake: Intake,
    /// The files that go to the turn's archive.
    pub files: Vec<Submission>,
    pub warnings: Problems,
}

/// A response that would count if it were the nation's newest.
struct Candidate {
    /// When it was sent, then the place of its file and its row, for those sent together.
    age: (Timestamp, usize, u32),
    response: Response,
}

struct Judge<'a> {
    game: &'a Game,
    /// What the last turn saw, if its record is at hand.
    seen_before: Option<HashSet<&'a str>>,
    candidates: BTreeMap<NationId, Vec<Candidate>>,
    /// Why each nation's orders were refused, which it is told unless others of its orders count.
    refused: BTreeMap<NationId, String>,
    /// Each file's name, and what the GM is told of it.
    files: Vec<(String, Problems)>,
    intake: Intake,
}

/// Reads what players have sent for the game's coming turn. Nothing that they send can stop it.
pub fn receive(game: &Game, inbox: Inbox, last_turn: Option<&Intake>) -> Received {
    let read: Vec<_> = inbox.files.par_iter().map(|(file, _)| response::read(game, file)).collect();
    let mut judge = Judge {
        game,
        seen_before: last_turn.map(|last| last.seen.iter().map(String::as_str).collect()),
        candidates: BTreeMap::new(),
        refused: BTreeMap::new(),
        files: vec![],
        intake: Intake::default(),
    };
    let mut files = vec![];
    for ((mut file, saved), contents) in inbox.files.into_iter().zip(read) {
        judge.files.push((file.name.to_string_lossy().into_owned(), vec![]));
        match contents {
            Ok(contents) => file.stays = judge.hear(contents, saved.try_into().unwrap_or_default()),
            Err(Problem { message, help, .. }) => {
                let message = format!("no orders were read from this file: {message}");
                judge.warn(judge.files.len() - 1, None, Problem { help, ..Problem::warning(message) });
                if !inbox.is_own {
                    continue;
                }
            }
        }
        files.push(file);
    }
    judge.choose();
    let warnings = inbox.warnings.into_iter().chain(judge.files.into_iter().flat_map(fewer)).collect();
    Received { intake: judge.intake, files, warnings }
}

impl Judge<'_> {
    /// Judges the responses of the latest file, and says whether any of them must wait for a later turn.
    fn hear(&mut self, contents: Contents, saved: Timestamp) -> bool {
        let Contents { responses, owner, is_export, warnings } = contents;
        let (file, now) = (self.files.len() - 1, self.game.turn());
        warnings.into_iter().for_each(|warning| self.warn(file, None, warning));
        if responses.is_empty() && !is_export {
            self.warn(file, None, Problem::warning("this file holds no orders"));
        }
        let stamps: Vec<&str> = responses.iter().map(|response| response.sender.stamp.as_str()).collect();
        let mut sent = stamp::read_all(&stamps).into_iter().flatten();
        let latest = responses.iter().map(|response| response.turn.unwrap_or(now)).max().unwrap_or(now);
        let mut waits = false;
        for response in responses {
            let (row, turn) = (response.row, response.turn.unwrap_or(now));
            let age = (sent.next().unwrap_or(saved), file, row);
            if turn < now && !self.is_late(&response, !is_export && turn == latest) {
                continue;
            }
            if turn == now {
                self.intake.seen.push(fingerprint(&response));
            }
            match self.sender(&response, owner, is_export) {
                Err(problem) => self.warn(file, Some(row), problem),
                Ok(nation) if turn == now => {
                    self.candidates.entry(nation).or_default().push(Candidate { age, response });
                }
                Ok(nation) => {
                    waits |= turn > now;
                    let warning = self.untimely(nation, turn);
                    self.warn(file, Some(row), warning);
                }
            }
        }
        waits
    }

    /// Whether a response for a past turn is news, and not an old row of a file that grows.
    fn is_late(&self, response: &Response, is_last_word: bool) -> bool {
        match &self.seen_before {
            Some(seen) if response.turn == Some(self.game.turn() - 1) && !is_last_word => {
                !seen.contains(fingerprint(response).as_str())
            }
            _ => is_last_word,
        }
    }

    fn untimely(&mut self, nation: NationId, turn: i64) -> Problem {
        let (name, now) = (self.game.name(nation), self.game.turn());
        if turn > now {
            return Problem::warning(format!("{name}'s orders for turn {turn} are early, and wait for it"));
        }
        let notice = (name.into(), format!("Your orders for turn {turn} came too late, and were not run."));
        if !self.intake.notices.contains(&notice) {
            self.intake.notices.push(notice);
        }
        Problem::warning(format!("{name}'s orders for turn {turn} came too late, and were not run"))
            .help(format!("to run them, have them sent again for turn {}", now + 1))
    }

    /// The nation that a response orders for, if it may.
    fn sender(
        &mut self,
        response: &Response,
        owner: Option<NationId>,
        is_export: bool,
    ) -> Result<NationId, Problem> {
        let (game, typed) = (self.game, &response.sender.nation);
        let refusal = |why: &str| Problem::warning(format!("orders for {typed} were refused: {why}"));
        if typed.is_empty() {
            return Err(
                Problem::warning("orders were refused: they name no nation").help("add a Nation column")
            );
        }
        let nation: NationId = game
            .named(typed)
            .map_err(|problem| Problem { help: problem.help, ..refusal(&problem.message) })?;
        if let Some(owner) = owner.filter(|&owner| owner != nation) {
            let help = "a nation's form, and a file or folder that has its name, orders only for that nation";
            return Err(refusal(&format!("this file is {}'s", game.name(owner))).help(help));
        }
        let key = game.get(nation, nation::ORDER_KEY);
        if key.is_empty() && !game.is_player(nation) {
            return Err(refusal("no player has that nation").help("type its orders in the Orders sheet"));
        }
        let why = match &response.sender.key {
            Value::Blank if !key.is_empty() => "they have no order key".into(),
            given if !key.is_empty() && !is_key(game, given, &key) => "their order key is wrong".into(),
            // Each old row of an export would be run again every turn.
            _ if is_export && response.turn.is_none() => "they do not say which turn they are for".into(),
            _ if response.orders.len() > MOST_ORDERS => format!("there are over {}", show(MOST_ORDERS)),
            _ if response.cells().map(Text::len).sum::<usize>() > MOST_TEXT => "they are far too long".into(),
            _ => return Ok(nation),
        };
        self.refused.insert(nation, format!("Orders that were sent in your name were refused: {why}."));
        Err(refusal(&why))
    }

    /// Takes each nation's newest response.
    fn choose(&mut self) {
        let (mut orders, mut firsts, typed_in) = (vec![], BTreeMap::new(), super::ordered(self.game));
        for (nation, mut candidates) in std::mem::take(&mut self.candidates) {
            candidates.sort_by_key(|candidate| candidate.age);
            let Some(Candidate { age: (_, file, row), response }) = candidates.pop() else { continue };
            let (name, newest) = (self.game.name(nation), self.place(file, Some(row)));
            for Candidate { age: (_, file, row), .. } in candidates {
                let replaced = format!("these orders of {name} were replaced by newer ones: {newest}");
                self.warn(file, Some(row), Problem::warning(replaced));
            }
            if typed_in.contains(&nation) {
                let both =
                    format!("{name} also has orders for this turn in the Orders sheet, and both count");
                self.warn(file, Some(row), Problem::warning(both));
            }
            self.refused.remove(&nation);
            // Row order decides who moves first, and no player may win that by the name of a file.
            let first = *firsts.entry(file).or_insert(nation);
            orders.extend(self.accept(name, file, response).map(|(row, given)| ((first, row), given)));
        }
        orders.sort_by_key(|(place, _)| *place);
        self.intake.orders = orders.into_iter().map(|(_, given)| given).collect();
        let refused = std::mem::take(&mut self.refused).into_iter();
        self.intake.notices.extend(refused.map(|(nation, why)| (self.game.name(nation).into(), why)));
    }

    fn accept(
        &mut self,
        name: &str,
        file: usize,
        response: Response,
    ) -> impl Iterator<Item = (u32, Given)> + use<> {
        let Response { turn, row, mut orders, faults, .. } = response;
        if turn.is_none() && orders.iter().any(|(_, given)| !given.is_standing) {
            let undated =
                format!("{name}'s orders do not say which turn they are for, and count for this one");
            self.warn(file, Some(row), Problem::warning(undated).help("have the Turn column filled in"));
        }
        for (row, why) in faults.into_iter().take(MOST_WARNINGS) {
            self.warn(file, Some(row), Problem::warning(format!("an order of {name} was not run: {why}")));
            let notice = format!("The order in row {row} of what you sent was not run: {why}.");
            self.intake.notices.push((name.into(), notice));
        }
        // The sheet must show that the nation was heard from.
        if orders.iter().all(|(_, given)| given.is_standing) {
            let mut pass = Given { nation: name.into(), ..Given::default() };
            pass.cells[0] = Text::new_static("Pass");
            orders.push((orders.last().map_or(row, |(row, _)| *row), pass));
        }
        orders.into_iter()
    }

    fn warn(&mut self, file: usize, row: Option<u32>, warning: Problem) {
        let warning = warning.at(self.place(file, row));
        self.files[file].1.push(warning);
    }

    fn place(&self, file: usize, row: Option<u32>) -> String {
        let name = &self.files[file].0;
        row.map_or_else(|| name.clone(), |row| format!("{name}, row {row}"))
    }
}

/// A spreadsheet turns a key of digits into a number.
fn is_key(game: &Game, given: &Value, key: &Text) -> bool {
    match given {
        Value::Number(number) => read::number(&Value::text(key.clone())).as_ref() == Ok(number),
        given => game.show(given) == *key,
    }
}

/// The same for a response whichever way its export writes the time.
fn fingerprint(response: &Response) -> String {
    const CELLS: usize = 1_000;
    let cells = response.cells().take(CELLS).map(Text::as_str);
    let words: Vec<&str> = std::iter::once(response.sender.nation.as_str()).chain(cells).collect();
    dice::hash(&words.join("\n")).chars().take(16).collect()
}

fn fewer((file, mut warnings): (String, Problems)) -> Problems {
    let left_out = warnings.len().saturating_sub(MOST_WARNINGS);
    if left_out > 1 {
        warnings.truncate(MOST_WARNINGS);
        warnings.push(Problem::warning(format!("and {}", counted(left_out as i64, "more warning"))).at(file));
    }
    warnings
}
