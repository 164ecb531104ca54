//! Decides which of the players' responses count: each nation's newest, unless it is forged, late or early.

mod posts;

use std::collections::BTreeMap;

use foldhash::HashSet;
use jiff::Timestamp;
use rayon::prelude::*;

use super::claims::{self, Allowances};
use super::inbox::{SentFile, UnreadFile};
use super::post::PostReader;
use super::posted::{Offers, PostedLines};
use super::response::{self, FileResponses, Response};
use super::{Inbox, Intake, SubmittedOrder, pasted, stamp};
use crate::archive::Submission;
use crate::digest;
use crate::game::{Game, NationId, OrderId, Value, nation, read};
use crate::schema::number::{counted, show};
use crate::schema::{Problem, Problems, Text};
use crate::turn::Hooks;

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
    pub posted: PostedLines,
    pub warnings: Problems,
}

/// A response that would count if it were the nation's newest.
struct Candidate {
    /// When it was sent, then the place of its file and its row, for those sent together.
    age: (Timestamp, usize, u32),
    response: Response,
}

/// Goes through the responses of a turn's files, and gathers what counts and what to tell.
struct ResponseJudge<'a> {
    game: &'a Game,
    allowances: Allowances<'a>,
    /// What the last turn saw, if its record is at hand.
    seen_before: Option<HashSet<&'a str>>,
    candidates: BTreeMap<NationId, Vec<Candidate>>,
    /// Why each nation's orders were refused, which it is told unless others of its orders count.
    refused: BTreeMap<NationId, String>,
    /// Some orders could not be read, and nothing shows whose they were.
    has_nameless_failure: bool,
    files: Vec<FileStatus>,
    post_reader: PostReader<'a>,
    offers: Offers,
    /// The rows of Orders in which the GM has accepted a reading of a post that counts.
    accepted: HashSet<OrderId>,
    posted: PostedLines,
    intake: Intake,
}

/// What has been found out about one file.
#[derive(Default)]
struct FileStatus {
    name: String,
    is_export: bool,
    /// The nation, turn and row of each response that is for a later turn.
    early: Vec<(NationId, i64, u32)>,
    /// The nations that have sent a newer file.
    replaced: Vec<NationId>,
    /// For the GM.
    warnings: Problems,
}

/// Reads what players have sent for the game's coming turn. Nothing that they send can stop it.
pub fn receive(
    game: &Game,
    hooks: &dyn Hooks,
    mut inbox: Inbox,
    last_turn: Option<&Intake>,
) -> Received {
    // A text file with no nation's name may be a note of the GM's, and stays where it is.
    let is_nameless = |file: &mut SentFile| {
        file.is_post()
            && response::named_in(game, &file.submission.name, &file.submission.path).is_none()
    };
    let nameless = inbox.files.extract_if(.., is_nameless);
    inbox.unread.extend(nameless.map(|file| UnreadFile {
        name: file.submission.name.to_string_lossy().into(),
        path: file.submission.path,
        why: "a post must have its nation's name, or be in that nation's folder".into(),
    }));
    let opened: Vec<OpenedFile> = (inbox.files.into_par_iter())
        .map(|file| OpenedFile::read(game, file, last_turn))
        .collect();
    let mut warnings = inbox.warnings;
    let mut judge = ResponseJudge {
        game,
        allowances: Allowances::read(game, &mut warnings),
        seen_before: last_turn.map(|last| last.seen.iter().map(String::as_str).collect()),
        candidates: BTreeMap::new(),
        refused: BTreeMap::new(),
        has_nameless_failure: false,
        files: vec![],
        post_reader: PostReader::new(game, hooks),
        offers: Offers::of(game),
        accepted: HashSet::default(),
        posted: PostedLines::default(),
        intake: Intake::default(),
    };

    for UnreadFile { name, path, why } in inbox.unread {
        judge.note_unread(response::named_in(game, name.as_ref(), &path), &name, &why);
        let warning = Problem::warning(format!("no orders were read from this file: {why}"));
        let help =
            "ask for the order form, a CSV file or a post, and take this one out of the folder";
        warnings.push(warning.at(name).help(help));
    }

    let mut to_archive = vec![];
    for (index, file) in opened.into_iter().enumerate() {
        // Outside the game's own folder, a file that holds no orders may be anything of the GM's, and is left.
        let is_archived = file.contents.is_ok() || inbox.is_own;
        let Submission { name, path, .. } = &file.submission;
        let owner = response::named_in(game, name, path);
        judge.judge_file(&name.to_string_lossy(), owner, file.saved, file.contents);
        if is_archived {
            to_archive.push((index, file.submission, file.hash, file.first_turn));
        }
    }
    let game_saved = inbox.game_saved.and_then(|saved| saved.try_into().ok());
    let mut marks = vec![];
    for post in pasted::waiting(game) {
        marks.push((judge.files.len(), post.mark));
        judge.judge_file(
            &post.at,
            None,
            game_saved.unwrap_or(Timestamp::UNIX_EPOCH),
            post.contents,
        );
    }
    judge.tell_of_nameless_files();
    judge.choose();
    for (index, mark) in marks {
        if !judge.waits(index) {
            judge.intake.pasted.push(mark);
        }
    }
    judge.intake.unread_lines = judge.posted.notices();

    let mut files = vec![];
    for (index, submission, hash, first_turn) in to_archive {
        let stays = judge.waits(index);
        if stays {
            judge.intake.held.insert(hash, first_turn);
        }
        files.push(Submission {
            stays,
            ..submission
        });
    }
    warnings.extend(judge.files.into_iter().flat_map(capped_warnings));
    Received {
        intake: judge.intake,
        files,
        posted: judge.posted,
        warnings,
    }
}

/// A file whose responses have been read, and not yet judged.
struct OpenedFile {
    submission: Submission,
    saved: Timestamp,
    hash: String,
    /// The turn that was coming when the file was first read. It is an earlier one if the file has waited.
    first_turn: i64,
    contents: Result<FileResponses, Problem>,
}

impl OpenedFile {
    fn read(game: &Game, file: SentFile, last_turn: Option<&Intake>) -> Self {
        let hash = digest::hash(&file.submission.bytes);
        let held_since = last_turn.and_then(|last| last.held.get(&hash));
        let first_turn = held_since.copied().unwrap_or(game.turn());
        Self {
            contents: response::read(game, &file, first_turn),
            saved: file.saved.try_into().unwrap_or(Timestamp::UNIX_EPOCH),
            submission: file.submission,
            hash,
            first_turn,
        }
    }
}

impl ResponseJudge<'_> {
    /// Adds a file to those that are known, and judges what it holds.
    fn judge_file(
        &mut self,
        name: &str,
        owner: Option<NationId>,
        saved: Timestamp,
        contents: Result<FileResponses, Problem>,
    ) {
        self.files.push(FileStatus {
            name: name.to_string(),
            ..FileStatus::default()
        });
        match contents {
            Ok(contents) => self.judge_responses(contents, saved),
            Err(Problem { message, help, .. }) => {
                self.note_unread(owner, name, &message);
                let warning =
                    Problem::warning(format!("no orders were read from this file: {message}"));
                self.warn(self.files.len() - 1, None, Problem { help, ..warning });
            }
        }
    }

    /// Judges the responses of the file that was added last.
    fn judge_responses(&mut self, contents: FileResponses, saved: Timestamp) {
        let FileResponses {
            responses,
            owner,
            is_export,
            warnings,
        } = contents;
        let file = self.files.len() - 1;
        let now = self.game.turn();
        self.files[file].is_export = is_export;
        for warning in warnings {
            self.warn(file, None, warning);
        }
        if responses.is_empty() && !is_export {
            self.warn(file, None, Problem::warning("this file holds no orders"));
            let name = self.files[file].name.clone();
            self.note_unread(owner, &name, "it holds no orders");
        }
        let stamps: Vec<&str> = responses
            .iter()
            .map(|response| response.sender.stamp.as_str())
            .collect();
        // Where the times cannot be read, each response is as old as its file.
        let mut sent = stamp::read_all(&stamps, saved).into_iter().flatten();
        let latest = responses
            .iter()
            .map(|response| response.turn.unwrap_or(now))
            .max()
            .unwrap_or(now);
        for response in responses {
            let row = response.row;
            let turn = response.turn.unwrap_or(now);
            let age = (sent.next().unwrap_or(saved), file, row);
            if turn < now && !self.is_late(&response, !is_export && turn == latest) {
                continue;
            }
            if turn == now {
                self.intake.seen.push(fingerprint(&response));
            }
            // It was refused last turn for naming no turn, and once is enough to say so.
            if is_export && response.turn.is_none() && self.was_seen(&response) {
                continue;
            }
            match self.sender(&response, owner, is_export) {
                Err(problem) => {
                    self.note_misaddressed(&response, owner);
                    self.warn(file, Some(row), problem);
                }
                Ok(nation) if turn == now => {
                    self.candidates
                        .entry(nation)
                        .or_default()
                        .push(Candidate { age, response });
                }
                Ok(nation) if turn > now => self.files[file].early.push((nation, turn, row)),
                Ok(nation) => {
                    let warning = self.too_late(nation, turn);
                    self.warn(file, Some(row), warning);
                }
            }
        }
    }

    /// Tells the player whose file could not be read, if it shows whose it is.
    fn note_unread(&mut self, owner: Option<NationId>, file_name: &str, why: &str) {
        let Some(owner) = owner else {
            self.has_nameless_failure = true;
            return;
        };
        let nation = Text::from(self.game.name(owner));
        let told = self.intake.notices.iter().filter(|(to, _)| *to == nation);
        if told.count() < MOST_WARNINGS {
            let notice = format!("No orders were read from your file \"{file_name}\": {why}.");
            self.intake.notices.push((nation, notice));
        }
    }

    /// Tells the owner of a file whose rows name another nation, or none that is known.
    fn note_misaddressed(&mut self, response: &Response, owner: Option<NationId>) {
        let named: Option<NationId> = self.game.find(&response.sender.nation);
        match owner {
            Some(owner) if named != Some(owner) => {
                // Whether there is such a nation may be a secret.
                let text = "Orders in your file were refused: their Nation is not yours.";
                let notice = (self.game.name(owner).into(), text.into());
                if !self.intake.notices.contains(&notice) {
                    self.intake.notices.push(notice);
                }
            }
            None if named.is_none() => self.has_nameless_failure = true,
            _ => {}
        }
    }

    /// Orders that could not be read, and have no name on them, may be those of any player who was not heard from.
    fn tell_of_nameless_files(&mut self) {
        if !self.has_nameless_failure {
            return;
        }
        for nation in super::silent(self.game) {
            if !self.candidates.contains_key(&nation) {
                let text = "No orders of yours were found. If you sent some, ask the GM: something that was \
                    sent could not be read.";
                self.intake
                    .notices
                    .push((self.game.name(nation).into(), text.into()));
            }
        }
    }

    /// Whether a file has orders for a later turn, which no newer file has replaced.
    fn waits(&mut self, file: usize) -> bool {
        let FileStatus {
            early,
            replaced,
            is_export,
            ..
        } = &mut self.files[file];
        let waits = early
            .iter()
            .any(|(nation, ..)| *is_export || !replaced.contains(nation));
        for (nation, turn, row) in std::mem::take(early).into_iter().filter(|_| waits) {
            let early = format!(
                "{}'s orders for turn {turn} are early, and wait for it",
                self.game.name(nation)
            );
            self.warn(file, Some(row), Problem::warning(early));
        }
        waits
    }

    /// Whether the last turn read this same response.
    fn was_seen(&self, response: &Response) -> bool {
        self.seen_before
            .as_ref()
            .is_some_and(|seen| seen.contains(fingerprint(response).as_str()))
    }

    /// Whether a response for a past turn came late, and is not an old row of a file that grows. `is_last_word` if
    /// it is for the latest turn that a file of orders names.
    fn is_late(&self, response: &Response, is_last_word: bool) -> bool {
        let is_last_turns =
            self.seen_before.is_some() && response.turn == Some(self.game.turn() - 1);
        is_last_word || is_last_turns && !self.was_seen(response)
    }

    /// Tells the player, and gives the warning for the GM.
    fn too_late(&mut self, nation: NationId, turn: i64) -> Problem {
        let name = self.game.name(nation);
        let notice = (
            name.into(),
            format!("Your orders for turn {turn} came too late, and were not run."),
        );
        if !self.intake.notices.contains(&notice) {
            self.intake.notices.push(notice);
        }
        Problem::warning(format!(
            "{name}'s orders for turn {turn} came too late, and were not run"
        ))
        .help("to run them, have them sent again for the turn that is now open")
    }

    /// The nation that a response orders for, if it may.
    fn sender(
        &mut self,
        response: &Response,
        owner: Option<NationId>,
        is_export: bool,
    ) -> Result<NationId, Problem> {
        let game = self.game;
        let typed = &response.sender.nation;
        let refusal =
            |why: &str| Problem::warning(format!("orders for {typed} were refused: {why}"));
        if typed.is_empty() {
            return Err(Problem::warning("orders were refused: they name no nation")
                .help("add a Nation column"));
        }
        let nation: NationId = game.named(typed).map_err(|problem| Problem {
            help: problem.help,
            ..refusal(&problem.message)
        })?;
        if let Some(owner) = owner.filter(|&owner| owner != nation) {
            let help = "a nation's form, and a file or folder that has its name, orders only for that nation";
            return Err(refusal(&format!("this file is {}'s", game.name(owner))).help(help));
        }
        let key = game.get(nation, nation::ORDER_KEY);
        if key.is_empty() && !game.is_player(nation) {
            return Err(
                refusal("no player has that nation").help("type its orders in the Orders sheet")
            );
        }
        let post = response.post.as_ref();
        let signer = post.and_then(|post| game.find::<NationId>(post.nation.as_ref()?));
        let why = match &response.sender.key {
            Value::Blank if !key.is_empty() => "they have no order key".into(),
            given if !key.is_empty() && !is_key(game, given, &key) => {
                "their order key is wrong".into()
            }
            _ if signer.is_some_and(|signer| signer != nation) => {
                "the post names another Nation".into()
            }
            _ if post.is_some_and(|post| post.turn.is_some() && post.turn != response.turn) => {
                "the post names another Turn".into()
            }
            // Each old row of an export would be run again every turn.
            _ if is_export && response.turn.is_none() => {
                "they do not say which turn they are for".into()
            }
            _ if response.orders.len() > MOST_ORDERS => {
                format!("there are over {}", show(MOST_ORDERS))
            }
            _ if response.cells().map(Text::len).sum::<usize>() > MOST_TEXT => {
                "they are far too long".into()
            }
            _ => return Ok(nation),
        };
        self.refused.insert(
            nation,
            format!("Orders that were sent in your name were refused: {why}."),
        );
        Err(refusal(&why))
    }

    /// Takes each nation's newest response.
    fn choose(&mut self) {
        let mut orders = vec![];
        let mut firsts = BTreeMap::new();
        let mut typed_in: BTreeMap<NationId, Vec<OrderId>> = BTreeMap::new();
        for (row, nation) in super::rows_for_now(self.game) {
            typed_in.entry(nation).or_default().push(row);
        }
        for (nation, mut candidates) in std::mem::take(&mut self.candidates) {
            candidates.sort_by_key(|candidate| candidate.age);
            self.read_posts(nation, &mut candidates);
            let Some(Candidate {
                age: (_, file, row),
                response,
            }) = candidates.pop()
            else {
                continue;
            };
            let name = self.game.name(nation);
            let newest = self.place(file, Some(row));
            for Candidate {
                age: (_, older, row),
                ..
            } in candidates
            {
                self.files[older]
                    .replaced
                    .extend((older != file).then_some(nation));
                let replaced =
                    format!("these orders of {name} were replaced by newer ones: {newest}");
                self.warn(older, Some(row), Problem::warning(replaced));
            }
            let mut typed_rows = typed_in.get(&nation).into_iter().flatten();
            if typed_rows.any(|row| !self.accepted.contains(row)) {
                let both = format!(
                    "{name} also has orders for this turn in the Orders sheet, and both count"
                );
                self.warn(file, Some(row), Problem::warning(both));
            }
            self.refused.remove(&nation);
            // Row order decides who moves first, and no player may win that by the name of a file.
            let first = *firsts.entry(file).or_insert(nation);
            orders.extend(
                self.accept(nation, file, response)
                    .map(|(row, given)| ((first, row), given)),
            );
        }
        orders.sort_by_key(|(place, _)| *place);
        self.intake.orders = orders.into_iter().map(|(_, given)| given).collect();
        let refused = std::mem::take(&mut self.refused).into_iter();
        self.intake
            .notices
            .extend(refused.map(|(nation, why)| (self.game.name(nation).into(), why)));
    }

    /// The orders of a response that counts, each with its row. Whatever is amiss in it is told.
    fn accept(
        &mut self,
        nation: NationId,
        file: usize,
        response: Response,
    ) -> impl Iterator<Item = (u32, SubmittedOrder)> + use<> {
        let Response {
            turn,
            row,
            mut orders,
            faults,
            struck,
            post,
            ..
        } = response;
        let name = self.game.name(nation);
        self.withhold_claims(nation, file, &mut orders);
        if turn.is_none() && post.is_none() && orders.iter().any(|(_, given)| !given.is_standing) {
            let undated = format!(
                "{name}'s orders do not say which turn they are for, and count for this one"
            );
            self.warn(
                file,
                Some(row),
                Problem::warning(undated).help("have the Turn column filled in"),
            );
        }
        for row in struck {
            let message =
                format!("an order of {name} is struck through, and still counts as it is written");
            let help = "to cancel it, delete what is struck through in the file, and undo the turn if it was run";
            self.warn(file, Some(row), Problem::warning(message).help(help));
        }
        let has_faults = !faults.is_empty();
        for (row, why) in faults.into_iter().take(MOST_WARNINGS) {
            self.warn(
                file,
                Some(row),
                Problem::warning(format!("an order of {name} was not run: {why}")),
            );
            let notice = format!("The order in row {row} of what you sent was not run: {why}.");
            self.intake.notices.push((name.into(), notice));
        }
        // The sheet must show that the nation was heard from.
        if orders.iter().all(|(_, given)| given.is_standing) {
            let row = orders.last().map_or(row, |(row, _)| *row);
            orders.push((row, in_place_of_orders(name, has_faults)));
        }
        orders.into_iter()
    }

    /// Takes out the options that the GM has not allowed, and tells both the GM and the player.
    fn withhold_claims(
        &mut self,
        nation: NationId,
        file: usize,
        orders: &mut [(u32, SubmittedOrder)],
    ) {
        let name = self.game.name(nation);
        let mut told = 0;
        for (row, order) in orders {
            let withheld = self.allowances.withhold(nation, order).join("; ");
            if withheld.is_empty() {
                continue;
            }
            self.warn(file, Some(*row), claims::warning(name, order, &withheld));
            if told < MOST_WARNINGS {
                let notice = claims::notice(*row, &withheld);
                self.intake.notices.push((name.into(), notice));
                told += 1;
            }
        }
    }

    fn warn(&mut self, file: usize, row: Option<u32>, warning: Problem) {
        let warning = warning.at(self.place(file, row));
        self.files[file].warnings.push(warning);
    }

    fn place(&self, file: usize, row: Option<u32>) -> String {
        let name = &self.files[file].name;
        row.filter(|&row| row > 0)
            .map_or_else(|| name.clone(), |row| format!("{name}, row {row}"))
    }
}

/// Whether the key that was given is the right one. A spreadsheet turns a key of digits into a number.
fn is_key(game: &Game, given: &Value, key: &Text) -> bool {
    match given {
        Value::Number(number) => read::number(&Value::text(key.clone())).as_ref() == Ok(number),
        given => game.show(given) == *key,
    }
}

/// A short hash of a response's nation and orders. It leaves out the time, which exports write in several ways.
fn fingerprint(response: &Response) -> String {
    const CELLS: usize = 1_000;
    let cells = response.cells().take(CELLS).map(Text::as_str);
    let words: Vec<&str> = std::iter::once(response.sender.nation.as_str())
        .chain(cells)
        .collect();
    digest::hash(words.join("\n")).chars().take(16).collect()
}

/// The row for a response that has no order for this turn alone. A player whose orders were refused did not pass.
fn in_place_of_orders(nation: &str, has_faults: bool) -> SubmittedOrder {
    let (order, target) = if has_faults {
        ("Note", "No order that was sent for this turn could be run")
    } else {
        ("Pass", "")
    };
    SubmittedOrder {
        nation: nation.into(),
        cells: [order, "", "", "", target, "", ""].map(Text::new_static),
        ..SubmittedOrder::default()
    }
}

/// A file's first warnings, and a count of the rest.
fn capped_warnings(file: FileStatus) -> Problems {
    let mut warnings = file.warnings;
    let left_out = warnings.len().saturating_sub(MOST_WARNINGS);
    if left_out > 1 {
        warnings.truncate(MOST_WARNINGS);
        let rest = Problem::warning(format!("and {}", counted(left_out as i64, "more warning")));
        warnings.push(rest.at(file.name));
    }
    warnings
}
