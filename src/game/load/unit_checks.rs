//! Looks over the units once they are all read.

use foldhash::HashMap;

use super::loader::GameLoader;
use crate::game::{NationId, RowId, TableId, UnitId, Value, unit};
use crate::schema::number::show;
use crate::schema::{Problem, Text, name};

/// A status with one of these words says that a unit is no more.
const GONE: [&str; 11] = [
    "destroyed",
    "disbanded",
    "dead",
    "killed",
    "lost",
    "captured",
    "surrendered",
    "gone",
    "sunk",
    "eliminated",
    "annihilated",
];

impl GameLoader<'_> {
    /// Finds IDs that are used twice, and reads the rows whose status says that they are gone.
    pub(super) fn check_units(&mut self) {
        let mut first_with_id = HashMap::default();
        let mut problems = vec![];
        for unit in self.game.all::<UnitId>() {
            problems.extend(self.check_id(unit, &mut first_with_id));
            problems.extend(self.read_status(unit));
        }
        self.report(problems);
    }

    fn check_id(
        &self,
        unit: UnitId,
        first_with_id: &mut HashMap<(NationId, Text), UnitId>,
    ) -> Option<Problem> {
        let id = self.game.get(unit, unit::ID);
        let nation = self
            .game
            .get(unit, unit::NATION)
            .filter(|_| !id.is_empty())?;
        let first = *first_with_id
            .entry((nation, name::spelling(&id)))
            .or_insert(unit);
        if first == unit {
            return None;
        }
        let first = self.origins.address(first.any(), unit::ID.slot)?;
        let nation = self.game.name(nation);
        let problem = Problem::error(format!(
            "{nation} already has a unit with the ID \"{id}\", at {first}"
        ));
        let help = "give this row another ID, or leave it blank for the run to assign one";
        Some(self.pointed_at(problem.help(help), unit, unit::ID.slot))
    }

    /// A row that is said to be gone has a Count of 0 if it gives none, and a warning if it gives more.
    fn read_status(&mut self, unit: UnitId) -> Option<Problem> {
        let status = self.game.get(unit, unit::STATUS);
        let first_word = status.split_whitespace().next()?;
        if !GONE.iter().any(|gone| name::same(gone, first_word)) {
            return None;
        }
        if self.game.is_blank(unit, unit::COUNT) {
            let row = self.game.table_mut(TableId::Units).row_mut(unit.index());
            row[unit::COUNT.slot] = Value::Number(0.into());
        }
        if !self.game.is_living(unit) {
            return None;
        }
        let warning = Problem::warning(format!(
            "this row is \"{status}\", but its Count is not 0, so it still plays"
        ));
        let help = "set its Count to 0, or clear its Status";
        Some(self.pointed_at(warning.help(help), unit, unit::STATUS.slot))
    }

    fn pointed_at(&self, problem: Problem, unit: UnitId, slot: usize) -> Problem {
        match self.origins.address(unit.any(), slot) {
            Some(at) => problem.at(at),
            None => problem,
        }
    }

    /// A unit whose Men is 0 still plays, and its men are often in a column that is not read.
    pub(super) fn warn_of_units_with_no_men(&mut self) {
        let game = &self.game;
        let mut empty = game.all::<UnitId>().filter(|&unit| {
            let needs_men = game.type_of(unit).is_none_or(|kind| game.has_men(kind));
            needs_men && game.is_living(unit) && game.get(unit, unit::MEN) == Some(0)
        });
        let Some(at) = empty
            .next()
            .and_then(|first| self.origins.address(first.any(), unit::MEN.slot))
        else {
            return;
        };
        let message = match empty.count() {
            0 => "this unit has no men, but still plays".to_owned(),
            more => format!(
                "this unit and {} more have no men, but still play",
                show(more)
            ),
        };
        self.problems.push(Problem::warning(message).at(at).help(
            "type its men, or set its Count to 0. If its men are in another column, give Men both in Layout's \
             Column, as in Foot + Horse",
        ));
    }
}
