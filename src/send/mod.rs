//! Sends a turn's reports, reminders and news of a failed night to the game's Discord webhooks.

mod courier;
mod discord;
mod letter;
mod turn;

use std::path::Path;

pub use courier::{Delivery, SendReport};
use jiff::civil::DateTime;

use self::courier::Courier;
use self::letter::Letter;
use crate::archive::{Archive, SentLog};
use crate::digest::hash;
use crate::document::{Document, Prose};
use crate::game::{Game, Recipient, Settings, setting};
use crate::loaded_game;
use crate::run::{self, Failure};
use crate::schema::number::show;
use crate::schema::{Problem, fold_like};
use crate::user_text::{capitalised, clipped};
use crate::workbook::Book;

/// How many problems the GM's webhook is told of, and how much of each.
const MOST_PROBLEMS: usize = 10;
const LONGEST_PROBLEM: usize = 700;

/// Which game's messages to send.
#[derive(Clone, Copy)]
pub struct SendRequest<'a> {
    pub game: &'a Path,
    /// Only say what would go where.
    pub is_dry_run: bool,
}

impl SendRequest<'_> {
    /// Sends the reports of the game's last turn, or of the turn in `folder`. The GM is told of the `warnings` too.
    pub fn reports(
        self,
        folder: Option<&Path>,
        warnings: &[Problem],
    ) -> Result<SendReport, Failure> {
        let game = with_mistakes(self.game)?;
        check_has_webhooks(&game)?;
        let last = turn::LastTurn::of(folder.unwrap_or(self.game), &game)?;
        let log = self.open_log(&last.archived.sent_log())?;
        let needs_mark = last.is_unmarked_rerun(&Archive::of(self.game), &log);
        let mut courier = Courier::new(&game, log, last.batch(), self.report_on(last.number()));
        let has_reached_gm = last.send(&game, needs_mark, &mut courier);

        let untold = [warnings, &courier.report.problems].concat();
        if !untold.is_empty() && has_reached_gm {
            let title = titled(&game, &format!("more about turn {}", last.number()));
            courier.deliver(&letter_of_problems(title, &untold));
        }
        Ok(courier.report)
    }

    /// Tells each player whose orders are awaited when the turn is due, once for each turn and `Due`.
    pub fn reminders(self, orders: Option<&Path>) -> Result<SendReport, Failure> {
        let (game, awaited) = run::awaited_players(self.game, orders)?;
        check_has_webhooks(&game)?;
        let due = game.get(Settings, setting::DUE);
        let batch = hash(format!("reminders {} {due}", game.turn()));
        let log = self.open_log(&Archive::of(self.game).sent_log())?;
        let mut courier = Courier::new(&game, log, batch, self.report_on(game.turn()));
        for nation in awaited {
            let name = game.name(nation);
            let reminder = reminder(&game, name);
            courier.deliver(&Letter::of_document(
                Recipient::Nation(nation),
                name,
                &reminder,
            ));
        }
        Ok(courier.report)
    }

    /// Tells the GM why the turn was not run, once a day for each reason. `None` if no webhook for that is known.
    pub fn failure(self, problems: &[Problem]) -> Option<Result<SendReport, Failure>> {
        let archive = Archive::of(self.game);
        // A workbook that cannot be read at all was still whole after its last turn.
        let game = with_mistakes(self.game)
            .ok()
            .or_else(|| with_mistakes(&archive.turns().ok()?.pop()?.after()).ok())
            .filter(|game| game.webhooks().contains_key(&Recipient::Gm))?;
        let batch = hash(format!("failures {}", jiff::ZonedDateTime::now().date()));
        let log = match self.open_log(&archive.sent_log()) {
            Ok(log) => log,
            // The night may have failed for a full disk, and the GM must hear of that too.
            Err(Failure::Mistakes(_)) => SentLog::read(&archive.sent_log()),
            Err(failure) => return Some(Err(failure)),
        };
        let mut courier = Courier::new(&game, log, batch, self.report_on(game.turn()));
        let title = titled(&game, &format!("turn {} was not run", game.turn()));
        courier.deliver(&letter_of_problems(title, problems));
        Some(Ok(courier.report))
    }

    fn open_log(self, path: &Path) -> Result<SentLog, Failure> {
        if self.is_dry_run {
            return Ok(SentLog::read(path));
        }
        Ok(Archive::of(self.game).lock_sent_log(path)?)
    }

    fn report_on(self, turn: i64) -> SendReport {
        SendReport {
            turn,
            is_dry_run: self.is_dry_run,
            ..SendReport::default()
        }
    }
}

/// The game as it stands, since a mistake that will stop the next turn need not hold back this one's reports.
fn with_mistakes(path: &Path) -> Result<Game, Failure> {
    Ok(loaded_game::load(&Book::open(path)?)?.game)
}

fn check_has_webhooks(game: &Game) -> Result<(), Problem> {
    if !game.webhooks().is_empty() {
        return Ok(());
    }
    let problem = Problem::error("the game has no webhook, so nothing was sent");
    Err(if !game.can_have_webhooks() {
        let help =
            "webhooks need Format 2. Set that, and \"turnsheet check\" says what else it changes";
        game.point(problem.help(help), Settings, setting::FORMAT)
    } else {
        let help = "paste Discord's addresses in the settings Webhook and GM webhook, and in a Webhook column of Nations";
        game.point(problem.help(help), Settings, setting::WEBHOOK)
    })
}

/// A heading after the game's name, since one channel may serve several games.
fn titled(game: &Game, heading: &str) -> String {
    match game.get(Settings, setting::NAME).as_str() {
        "" => capitalised(heading),
        name => format!("{name}: {heading}"),
    }
}

fn reminder(game: &Game, nation: &str) -> Document {
    let due: Option<DateTime> = game.get(Settings, setting::DUE).parse().ok();
    let deadline = match due.map(|due| due.strftime("%A %Y-%m-%d %H:%M")) {
        Some(time) if run::has_passed(game) => {
            format!("They were due by {time}, by the GM's clock.")
        }
        Some(time) => format!("They are due by {time}, by the GM's clock."),
        None => "The GM has set no deadline.".into(),
    };
    let mut document = Document::titled(titled(game, &format!("orders for turn {}", game.turn())));
    document.paragraph(format!("No orders have come from {nation} yet. {deadline}"));
    document
}

/// A letter to the GM. Its words are its subject, so that the same news is not sent again.
fn letter_of_problems(title: String, problems: &[Problem]) -> Letter {
    let problems = fold_like(problems);
    let (errors, warnings): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|it| it.is_error());
    let mut document = Document::titled(title);
    document.list(
        errors
            .into_iter()
            .chain(warnings)
            .take(MOST_PROBLEMS)
            .map(line_of),
    );
    if problems.len() > MOST_PROBLEMS {
        document.paragraph(format!(
            "And {} more.",
            show(problems.len() - MOST_PROBLEMS)
        ));
    }
    Letter::of_document(Recipient::Gm, document.to_string(), &document)
}

fn line_of(problem: &Problem) -> Prose {
    let lead = problem
        .at
        .as_ref()
        .map_or(String::new(), |at| format!("{at}:"));
    let told = match &problem.help {
        Some(help) => format!("{} ({help})", problem.message),
        None => problem.message.clone(),
    };
    Prose::with_lead(lead, clipped(&told, LONGEST_PROBLEM))
}
