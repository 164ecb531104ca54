//! How the reader's nation stands and has stood, or for the GM every nation.

use super::{ReportReader, View};
use crate::game::RowId;
use crate::report::Standing;

impl<'a> View<'a> {
    /// After this turn.
    pub fn standings(&self) -> Vec<&'a Standing> {
        self.known_of(&self.facts.standings)
    }

    /// At this turn's start, with no maintenance.
    pub fn first_standings(&self) -> Vec<&'a Standing> {
        self.known_of(&self.facts.first_standings)
    }

    /// After each earlier turn.
    pub fn earlier_standings(&self) -> Vec<&'a Standing> {
        let own_name = self.nation();
        let history = self.facts.played.history.iter();
        history
            .filter(|standing| {
                self.reader == ReportReader::Gm || own_name == Some(standing.nation.as_str())
            })
            .filter(|standing| standing.turn < self.turn())
            .collect()
    }

    /// The part of a list in the nations' row order that the reader may see.
    fn known_of(&self, standings: &'a [Standing]) -> Vec<&'a Standing> {
        self.known_nations()
            .filter_map(|nation| standings.get(nation.index()))
            .collect()
    }
}
