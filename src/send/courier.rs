//! Delivers letters, each message once, and keeps account of what went where.

use std::collections::HashMap;
use std::fs;

use serde::Serialize;

use super::discord::{Discord, PostFailure, Upload};
use super::letter::{Letter, Message, file_name};
use crate::archive::{SendState, SentLog};
use crate::digest::hash;
use crate::game::{Game, Webhook, Webhooks};
use crate::schema::{Problem, Problems};

/// After so many letters in a row have not reached a host, it is not tried for the rest.
const MOST_MISSES: u32 = 3;

/// How a send went, or in a dry run would go.
#[derive(Debug, Default, Serialize)]
pub struct SendReport {
    pub turn: i64,
    pub is_dry_run: bool,
    pub deliveries: Vec<Delivery>,
    /// Those for whom there was something, and who have no webhook.
    pub without_webhook: Vec<String>,
    /// An error means that something was not sent.
    pub problems: Problems,
}

/// How one letter went.
#[derive(Debug, Serialize)]
pub struct Delivery {
    pub to: String,
    /// The cell of the webhook.
    pub at: Option<String>,
    pub messages: usize,
    pub files: Vec<String>,
    /// How many of the messages an earlier send posted, and how many this one.
    pub sent_before: usize,
    pub sent: usize,
}

pub struct Courier<'a> {
    game: &'a Game,
    webhooks: Webhooks,
    log: SentLog,
    /// The hash of what the letters are about, such as one playing of a turn.
    batch: String,
    discord: Discord,
    /// For each host, how many letters in a row have not reached it, and why the last did not.
    misses: HashMap<String, (u32, PostFailure)>,
    pub report: SendReport,
}

impl<'a> Courier<'a> {
    pub fn new(game: &'a Game, log: SentLog, batch: String, report: SendReport) -> Self {
        Self {
            game,
            webhooks: game.webhooks(),
            log,
            batch,
            discord: Discord::default(),
            misses: HashMap::new(),
            report,
        }
    }

    /// Sends what has not yet been sent of a letter, and says whether it is all through. A failure stops no other.
    pub fn deliver(&mut self, letter: &Letter) -> bool {
        let name = letter.to.name(self.game).to_owned();
        let Some(webhook) = self.webhooks.get(&letter.to).cloned() else {
            self.report.without_webhook.push(name);
            return false;
        };
        let files = letter.messages.iter().flat_map(|message| &message.files);
        let mut delivery = Delivery {
            to: name,
            at: letter.to.cell_address(self.game),
            messages: letter.messages.len(),
            files: files.map(|path| file_name(path)).collect(),
            sent_before: 0,
            sent: 0,
        };
        let ended = webhook.and_then(|hook| self.send_rest(letter, &hook, &mut delivery));
        let is_through = ended.is_ok();
        self.report.problems.extend(ended.err());
        self.report.deliveries.push(delivery);
        is_through
    }

    /// It stops at the first message that fails, so that the others keep their order.
    fn send_rest(
        &mut self,
        letter: &Letter,
        hook: &Webhook,
        delivery: &mut Delivery,
    ) -> Result<(), Problem> {
        for (index, message) in letter.messages.iter().enumerate() {
            // With the address in it, a webhook that the GM has corrected gets the whole letter.
            let parts = [&self.batch, &letter.subject, hook.secret_url()];
            let id = hash(format!("{}\n{index}", parts.join("\n")));
            let state = self.log.state(&id);
            if state == SendState::Sent {
                delivery.sent_before += 1;
                continue;
            }
            if self.report.is_dry_run {
                continue;
            }
            if let Err(failure) = self.send_one(&id, hook, message)? {
                return Err(letter.to.point(failure.problem(&delivery.to), self.game));
            }
            delivery.sent += 1;
            if state == SendState::Begun {
                let warning = Problem::warning(format!(
                    "message {} for {} may show twice, since an earlier send never heard whether it arrived",
                    index + 1,
                    delivery.to
                ));
                self.report
                    .problems
                    .push(letter.to.point(warning, self.game));
            }
        }
        Ok(())
    }

    /// Posts a message between two notes in the log. The outer error is one of this computer's.
    fn send_one(
        &mut self,
        id: &str,
        hook: &Webhook,
        message: &Message,
    ) -> Result<Result<(), PostFailure>, Problem> {
        if let Some(&(MOST_MISSES.., failure)) = self.misses.get(&hook.host) {
            return Ok(Err(failure));
        }
        let uploads = uploads(message)?;
        let state_before = self.log.state(id);
        self.note(id, SendState::Begun)?;
        let posted = self.discord.post(hook, &message.text, &uploads);
        match posted {
            Ok(()) => self.note(id, SendState::Sent)?,
            Err(PostFailure::NoAnswer) => {}
            Err(_) => self.note(id, state_before)?,
        }
        self.count_misses(hook, posted);
        Ok(posted)
    }

    fn note(&mut self, id: &str, state: SendState) -> Result<(), Problem> {
        let noted = self.log.note(&self.batch, id, state);
        noted.map_err(|error| error.into_problem())
    }

    fn count_misses(&mut self, hook: &Webhook, posted: Result<(), PostFailure>) {
        let earlier = self.misses.remove(&hook.host).map_or(0, |(count, _)| count);
        let missed = match posted {
            Err(failure @ PostFailure::Limited { is_global: true }) => (MOST_MISSES, failure),
            Err(failure @ (PostFailure::NoConnection | PostFailure::NoAnswer)) => {
                (earlier + 1, failure)
            }
            _ => return,
        };
        self.misses.insert(hook.host.clone(), missed);
    }
}

impl SendReport {
    pub fn is_complete(&self) -> bool {
        !self.problems.iter().any(Problem::is_error)
    }
}

fn uploads(message: &Message) -> Result<Vec<Upload>, Problem> {
    let mut uploads = vec![];
    for path in &message.files {
        let bytes = fs::read(path).map_err(|error| {
            Problem::error(format!("cannot be read, so it is not sent: {error}")).at(path.display())
        })?;
        uploads.push((file_name(path), bytes));
    }
    Ok(uploads)
}
