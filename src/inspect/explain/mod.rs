//! The working behind a battle, a unit or a nation, line by line. It is made from a [`View`] and nothing
//! else, so it can tell a player only what that player's reports may.

mod battle;
mod calculator;
mod find;
mod nation;
mod sums;
#[cfg(test)]
mod tests;
mod text;
mod unit;

use serde::Serialize;
use sums::{ExplainedFigure, Rolls};

use crate::game::Game;
use crate::report::Played;
use crate::report::view::{ReportReader, TurnFacts, View};
use crate::schema::{Problem, Text, name};

/// The answer to one question about a turn.
#[derive(Debug, Serialize)]
pub struct Explanation {
    pub title: String,
    pub turn: i64,
    /// `GM`, `public`, or the player's nation.
    pub reader: Text,
    #[serde(skip)]
    is_for_gm: bool,
    pub cautions: Vec<String>,
    /// More than one where a name means several things, such as two battles at one place.
    pub topics: Vec<Topic>,
    pub house_procedure: Option<&'static str>,
}

/// One thing explained.
#[derive(Debug, Serialize)]
pub struct Topic {
    /// `battle`, `unit` or `nation`.
    pub kind: &'static str,
    pub heading: String,
    pub facts: Vec<String>,
    pub sections: Vec<Section>,
}

/// One part of a topic, such as a phase of a battle or a nation's money.
#[derive(Debug, Default, Serialize)]
pub struct Section {
    pub heading: String,
    pub facts: Vec<String>,
    pub dice: Vec<Rolls>,
    pub figures: Vec<ExplainedFigure>,
    /// What the dice and figures do not show: whom the hits fell on, and which bonuses were cancelled.
    pub remarks: Vec<String>,
}

impl Explanation {
    /// Explains whatever is called `what`, to the GM or to the nation that `player` names.
    pub fn of(played: &Played, what: &str, player: Option<&str>) -> Result<Self, Problem> {
        let reader = player.map_or(Ok(ReportReader::Gm), |player| {
            reader(&played.outcome.game, player)
        })?;
        let facts = TurnFacts::of(played);
        // A player gets the public report too, which tells of other nations' battles.
        let public =
            matches!(reader, ReportReader::Nation(_)).then(|| facts.view(ReportReader::Public));
        Self::of_view(&facts.view(reader), public.as_ref(), what)
    }

    fn of_view(view: &View, public: Option<&View>, what: &str) -> Result<Self, Problem> {
        let mut topics = find::topics(view, public, what)?;
        for topic in &mut topics {
            topic.sections.retain(Section::has_content);
        }
        let is_for_gm = view.reader() == ReportReader::Gm;
        let has_battle = topics.iter().any(|topic| topic.kind == battle::KIND);
        Ok(Self {
            title: view.title(),
            turn: view.turn(),
            reader: view
                .nation()
                .unwrap_or(if is_for_gm { "GM" } else { "public" })
                .into(),
            is_for_gm,
            cautions: view.cautions(),
            topics,
            house_procedure: view.rules().house_procedure.filter(|_| has_battle),
        })
    }
}

impl Section {
    fn of_facts(heading: &str, facts: impl IntoIterator<Item = String>) -> Self {
        Self {
            heading: heading.into(),
            facts: facts.into_iter().collect(),
            ..Self::default()
        }
    }

    fn has_content(&self) -> bool {
        !(self.facts.is_empty()
            && self.dice.is_empty()
            && self.figures.is_empty()
            && self.remarks.is_empty())
    }
}

/// Whom `--as` names.
fn reader(game: &Game, typed: &str) -> Result<ReportReader, Problem> {
    let is_public = ["public", "all", "everyone"]
        .iter()
        .any(|word| name::same(word, typed));
    match game.named(typed) {
        Ok(nation) => Ok(ReportReader::Nation(nation)),
        Err(_) if is_public => Ok(ReportReader::Public),
        Err(mut problem) => {
            problem
                .help
                .get_or_insert_with(|| "after --as, write a nation's name, or public".into());
            Err(problem)
        }
    }
}
