//! The letters of a turn that has been played: whose files go to whom.

use std::path::{Path, PathBuf};

use super::courier::Courier;
use super::letter::{Letter, Message};
use crate::archive::{Archive, ArchivedTurn, SentLog};
use crate::digest::hash;
use crate::game::{Game, NationId, Recipient, Settings, setting};
use crate::report::{self, Summary};
use crate::run::{self, Failure, Replayed};
use crate::schema::Problem;

/// The files that go with a post, where the turn wrote them.
const ATTACHED: [&str; 5] = [
    "map.png",
    "map.svg",
    "report.html",
    "report.xlsx",
    "orders.xlsx",
];
const RERUN_MARK: &str = "**This turn was run again. What follows replaces any earlier report.**";

pub struct LastTurn {
    pub archived: ArchivedTurn,
    /// It gives the summary, and the nations as they were called when their folders were named.
    replayed: Replayed,
}

impl LastTurn {
    /// The last turn that is kept for `path`. `game` is the game as it stands.
    pub fn of(path: &Path, game: &Game) -> Result<Self, Failure> {
        let (archived, replayed) = run::last_played(path)?;
        let last = Self { archived, replayed };
        if game.turn() <= last.number() {
            let problem = Problem::error(format!(
                "the game has gone back to turn {}, so the reports of turn {} are not sent",
                game.turn(),
                last.number()
            ));
            let problem = problem.help("run the turn first");
            return Err(game.point(problem, Settings, setting::TURN).into());
        }
        Ok(last)
    }

    pub fn number(&self) -> i64 {
        self.archived.number.into()
    }

    /// What tells this playing of the turn from any other.
    pub fn batch(&self) -> String {
        let hashes = self.replayed.record.files.values();
        hash(hashes.map(String::as_str).collect::<String>())
    }

    /// Whether another playing of the turn was sent out, and these posts do not say so. They do after an `undo`.
    pub fn is_unmarked_rerun(&self, archive: &Archive, log: &SentLog) -> bool {
        let set_aside = archive.set_aside(self.archived.number).ok().flatten();
        let was_sent = set_aside.is_some_and(|turn| turn.sent_log().exists());
        !self.replayed.record.is_rerun && (was_sent || log.has_other_than(&self.batch()))
    }

    /// Sends the players' letters, then the public's and the GM's. It says whether the GM's is through.
    pub fn send(&self, game: &Game, needs_mark: bool, courier: &mut Courier) -> bool {
        let mut folders = self.players_folders(game, courier);
        folders.push((Recipient::Public, "public".into()));
        for (recipient, folder) in folders {
            let post = self.archived.folder.join(&folder).join("post.md");
            match Letter::of_post(recipient, &folder, &post) {
                Ok(mut letter) => {
                    let left_out = letter.attach(self.attachments(&folder));
                    courier.report.problems.extend(left_out);
                    courier.deliver(&marked_if(needs_mark, letter));
                }
                Err(problem) => courier.report.problems.push(problem),
            }
        }
        let summary = self.replayed.played(Summary::of).document();
        let letter = Letter::of_document(Recipient::Gm, "summary", &summary);
        courier.deliver(&marked_if(needs_mark, letter))
    }

    /// The folder of each player who is still one. The GM may since have sorted or renamed the nations.
    fn players_folders(&self, game: &Game, courier: &mut Courier) -> Vec<(Recipient, String)> {
        let played = &self.replayed.outcome.game;
        let mut folders = vec![];
        for (then, folder) in played.all::<NationId>().zip(report::folder_names(played)) {
            if !played.is_player(then) {
                continue;
            }
            let name = played.name(then);
            match game.find_punctuated::<NationId>(name) {
                Some(now) if game.is_player(now) => {
                    folders.push((Recipient::Nation(now), format!("players/{folder}")));
                }
                Some(_) => {}
                None => courier.report.problems.push(
                    Problem::error(format!(
                        "{name} is no longer in Nations, so its report is not sent"
                    ))
                    .help("if it has another name, make the old one an alias of it"),
                ),
            }
        }
        folders
    }

    fn attachments(&self, folder: &str) -> Vec<PathBuf> {
        let written = &self.replayed.record.files;
        let mut names = ATTACHED.to_vec();
        names.retain(|name| written.contains_key(&format!("{folder}/{name}")));
        // Discord shows a PNG in the channel, so one is enough.
        if names.contains(&"map.png") {
            names.retain(|&name| name != "map.svg");
        }
        let folder = self.archived.folder.join(folder);
        names.into_iter().map(|name| folder.join(name)).collect()
    }
}

fn marked_if(needs_mark: bool, mut letter: Letter) -> Letter {
    if needs_mark {
        letter
            .messages
            .insert(0, Message::of_text(RERUN_MARK.into()));
    }
    letter
}
