//! `try`: the coming turn played once with dice that are not the game's, and all that its scripts did.

use std::fmt;

use serde::Serialize;

use crate::document::Document;
use crate::game::{Game, OrderId, RowId, Settings, setting};
use crate::ground::Ground;
use crate::loaded_game::LoadedGame;
use crate::report::view::{OrderRow, ReportReader, TurnFacts};
use crate::report::{self, Played};
use crate::schema::number::counted;
use crate::schema::{Problem, Problems, Text};
use crate::script::CHANCE;
use crate::script::hook_log::{HookLog, HookName, HookThatRan, LoggedCall};
use crate::turn::dice::NO_KEY;
use crate::turn::{Detail, Dice, Outcome, Status};

/// The most calls of one hook that the text lists, unless it is asked for all.
const CALLS_SHOWN: usize = 10;

/// One trial of a turn.
#[derive(Serialize)]
pub struct TrialTurn {
    pub game: Text,
    pub turn: i64,
    /// `trial`, `highest` or `lowest`.
    pub dice: Text,
    pub news: Vec<TrialNews>,
    /// The rolls for the `Chance` of special orders, in words.
    pub chances: Vec<String>,
    /// The orders that were not done in full.
    pub orders_not_done: Vec<OrderRow>,
    #[serde(flatten)]
    pub log: HookLog,
    /// The warnings, and any mistakes that stopped the turn.
    pub problems: Problems,
    #[serde(skip)]
    pub shows_every_call: bool,
    #[serde(skip)]
    start: Game,
    #[serde(skip)]
    outcome: Option<Outcome>,
}

/// An announcement or a private notice.
#[derive(Serialize)]
pub struct TrialNews {
    pub to: String,
    pub text: String,
}

impl TrialTurn {
    /// Plays the turn from `start`, whose `Dice` setting counts. Each `trial` has other dice.
    pub fn play(loaded: &LoadedGame, mut start: Game, trial: u64, warnings: Problems) -> Self {
        // Not even a script can then give the seed away.
        start.set(Settings, setting::SEED, Text::new_static("trial"));
        let traced = loaded.abilities.traced_hooks();
        let played = loaded.play_with(
            traced.hooks(),
            start.clone(),
            Dice::trial(trial),
            Detail::Reports,
        );
        let dice = Some(start.get(Settings, setting::DICE)).filter(|dice| dice != "random");
        let mut trial = Self {
            game: start.get(Settings, setting::NAME),
            turn: start.turn(),
            dice: dice.unwrap_or(Text::new_static("trial")),
            news: vec![],
            chances: vec![],
            orders_not_done: vec![],
            log: traced.log(&start),
            problems: warnings,
            shows_every_call: false,
            start,
            outcome: None,
        };
        match played {
            Ok(outcome) => trial.take_in(outcome),
            Err(mistakes) => {
                trial.problems.extend(mistakes);
                // The hooks that were still to come had no chance to run.
                trial.log.never_ran.clear();
            }
        }
        trial
    }

    fn take_in(&mut self, mut outcome: Outcome) {
        outcome.record.keys.key = NO_KEY.into();
        outcome.record.keys.next_hash = NO_KEY.into();
        let record = &outcome.record;
        for roll in record.rolls.iter().filter(|roll| roll.what == CHANCE) {
            let order = &record.streams[roll.stream.0].name;
            self.chances
                .push(format!("{order}: {} on a {}", roll.result, roll.die));
        }
        let order_rows = |order: OrderId| outcome.game.sheet_row(order.any());
        let played = Played::bare(&self.start, &outcome, &order_rows);
        let facts = TurnFacts::of(&played);
        let view = facts.view(ReportReader::Gm);
        let printed: foldhash::HashSet<&str> =
            self.log.printed.iter().map(String::as_str).collect();
        let news = view.news().filter(|news| !printed.contains(news.text));
        self.news.extend(news.map(|news| TrialNews {
            to: news.to.into(),
            text: news.text.into(),
        }));
        self.orders_not_done
            .extend(view.orders().filter(|order| order.status != Status::Done));
        self.problems
            .extend(outcome.record.attention.iter().cloned());
        drop(view);
        drop(facts);
        self.outcome = Some(outcome);
    }

    pub fn has_stopped(&self) -> bool {
        self.outcome.is_none()
    }

    /// The results and reports, each marked as a trial. There are none if a mistake stopped the turn.
    pub fn reports(&self, ground: Option<&Ground>) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let Some(outcome) = &self.outcome else {
            return Ok(vec![]);
        };
        let order_rows = |order: OrderId| outcome.game.sheet_row(order.any());
        report::files(&Played {
            is_trial: true,
            ground,
            warnings: &self.problems[..self.problems.len() - outcome.record.attention.len()],
            ..Played::bare(&self.start, outcome, &order_rows)
        })
    }

    fn document(&self) -> Document {
        let of = if self.game.is_empty() { "" } else { " of " };
        let dice = match self.dice.as_str() {
            "trial" => "trial dice".into(),
            end => format!("every die at its {end}"),
        };
        let title = format!(
            "Trying turn {}{of}{}, with {dice}. Nothing is changed.",
            self.turn, self.game
        );
        let mut document = Document::titled(title);
        document.section_if_any("Printed", Document::of_list(&self.log.printed));
        let news = self
            .news
            .iter()
            .map(|news| format!("To {}: {}", news.to, news.text));
        document.section_if_any("News", Document::of_list(news));
        document.section_if_any("Rolls for a Chance", Document::of_list(&self.chances));
        let orders = self.orders_not_done.iter().map(order_in_words);
        document.section_if_any(
            "Orders that were not done in full",
            Document::of_list(orders),
        );

        let mut ran = Document::default();
        for hook in &self.log.hooks {
            let times = hook.calls.iter().map(|call| call.times).sum::<u64>();
            ran.folded(
                format!("{}: {}", hook.name, counted(times as i64, "call")),
                self.calls(hook),
            );
        }
        if ran.is_empty() {
            ran.paragraph("None.");
        }
        document.section("Hooks that ran", ran);
        let idle = self
            .log
            .never_ran
            .iter()
            .map(|hook| format!("{}: {}", hook.name, hook.why));
        document.section_if_any("Hooks that never ran", Document::of_list(idle));
        document
    }

    /// Each call that did something, and how many did nothing.
    fn calls(&self, hook: &HookThatRan) -> Document {
        let (idle, active): (Vec<&LoggedCall>, Vec<_>) =
            hook.calls.iter().partition(|call| call.did.is_empty());
        let shown = if self.shows_every_call {
            active.len()
        } else {
            CALLS_SHOWN
        };
        let mut document = Document::default();
        for call in active.iter().take(shown) {
            let mut heading = format!("Held by {}, {}", call.holder, call.when);
            if call.times > 1 {
                heading += &format!(", {} times", call.times);
            }
            if call.is_taken_back {
                heading += " (all taken back)";
            }
            document.folded(heading, Document::of_list(&call.did));
        }
        let count = |calls: &[&LoggedCall]| {
            counted(calls.iter().map(|call| call.times as i64).sum(), "call")
        };
        if active.len() > shown {
            document.paragraph(format!(
                "And {} more, which --all lists.",
                count(&active[shown..])
            ));
        }
        if !idle.is_empty() {
            document.paragraph(format!("{} changed nothing.", count(&idle)));
        }
        document
    }
}

fn order_in_words(order: &OrderRow) -> String {
    format!(
        "{}, {}: {}: {}",
        order.nation,
        order.describe(),
        order.status,
        order.reason
    )
}

impl fmt::Display for HookName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} ({})", self.ability, self.hook, self.at)
    }
}

impl fmt::Display for TrialTurn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}
