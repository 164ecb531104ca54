//! Lets scripts and Adjustments read and write any cell, and keeps the game consistent when they do.

use super::{Cause, Change, Turn};
use crate::game::{
    AnyRow, Changed, Game, Moment, NationId, RowId, TableId, UnitId, Value, nation, read, setting,
    unit,
};
use crate::schema::{Blank, Decimal, Problem, Source, Text, name};

impl Turn {
    /// A cell as the rules take it: a blank `Men` is full strength, and a blank `Covert` the nation's.
    pub fn read_cell(&self, row: AnyRow, slot: usize) -> Value {
        match (row.to::<UnitId>(), self.game.value(row, slot)) {
            (Some(unit), Value::Blank) if slot == unit::MEN.slot => {
                Value::Number(self.game.men(unit).into())
            }
            (Some(unit), Value::Blank) if slot == unit::COVERT.slot => {
                Value::Flag(self.game.is_covert(unit))
            }
            (_, value) => value.clone(),
        }
    }

    /// Writes a value as it might be typed, with whatever else must change to match.
    pub fn write_cell(
        &mut self,
        row: AnyRow,
        slot: usize,
        typed: &Value,
        why: &str,
        cause: Cause,
    ) -> Result<(), Problem> {
        let value = writable_value(&self.game, row, slot, typed)?;
        match (row.to::<NationId>(), row.to::<UnitId>()) {
            (Some(nation), _) if slot == nation::TREASURY.slot => {
                self.write_treasury(nation, &value, why, cause)?
            }
            (_, Some(unit)) => self.write_unit(unit, slot, value),
            _ => self.game.put(row, slot, value),
        }
        Ok(())
    }

    /// Books the difference, so that the treasury still adds up.
    fn write_treasury(
        &mut self,
        nation: NationId,
        value: &Value,
        why: &str,
        cause: Cause,
    ) -> Result<(), Problem> {
        let Value::Number(money) = *value else {
            return Err(
                Problem::error("a treasury cannot be made blank during a turn").help("set it to 0"),
            );
        };
        let Some(was) = self.game.get(nation, nation::TREASURY) else {
            let problem = Problem::error(format!("{} keeps no treasury", self.game.name(nation)));
            return Err(problem.help("type a number in its Treasury cell to start one"));
        };
        self.book_other(nation, money.saturating_sub(was), why, cause);
        Ok(())
    }

    /// Writes a unit's cell by the same steps as the rules take to capture, move or end a row.
    fn write_unit(&mut self, unit: UnitId, slot: usize, value: Value) {
        let is_zero = value == Value::Number(Decimal::ZERO);
        let was_living = self.game.is_living(unit);
        match value {
            Value::Nation(to) if slot == unit::NATION.slot && to != self.game.nation_of(unit) => {
                self.capture(unit, to)
            }
            Value::Place(to) if slot == unit::PLACE.slot => self.relocate(unit, to),
            Value::Text(status) if slot == unit::STATUS.slot && is_an_end(&status) => {
                self.game.end_row(unit, &status)
            }
            _ if slot == unit::COUNT.slot && is_zero && was_living => {
                self.game.end_row(unit, "destroyed")
            }
            _ if slot == unit::MEN.slot && is_zero && was_living => {
                self.game.set(unit, unit::MEN, Some(0));
                self.game.end_row(unit, "destroyed");
            }
            value => self.game.put(unit.any(), slot, value),
        }
        // A row that is brought back forgets how it ended.
        if !was_living && self.game.is_living(unit) {
            self.game.set(unit, unit::STATUS, Text::default());
            if self.game.get(unit, unit::MEN) == Some(0) {
                self.game.set(unit, unit::MEN, None);
            }
        }
    }

    /// Lists for the GM all that has changed since `moment`, as the work of one script's line or Adjustment.
    pub fn note_changes(&mut self, moment: Moment, why: &Text, source: &Source) {
        let game = &self.game;
        for changed in game.changes_since(moment) {
            let (Changed::Row(row) | Changed::Cell { row, .. }) = changed;
            let mut change = Change {
                row,
                column: Text::default(),
                was: Text::default(),
                now: Text::new_static("a new row"),
                why: why.clone(),
                source: source.clone(),
            };
            if let Changed::Cell { slot, was, .. } = changed {
                change.column = game.table(row.table).slots()[slot].name.clone();
                change.was = game.show(&was);
                change.now = game.show(game.value(row, slot));
            }
            self.record.changes.push(change);
        }
    }
}

/// The value that a cell would hold, if it may be written.
fn writable_value(game: &Game, row: AnyRow, slot: usize, typed: &Value) -> Result<Value, Problem> {
    let column = &game.table(row.table).slots()[slot];
    let is_fixed = match row.table {
        TableId::Settings => [
            setting::RULES.slot,
            setting::TURN.slot,
            setting::SEED.slot,
            setting::FORMAT.slot,
        ]
        .contains(&slot),
        _ => slot == 0,
    };
    if is_fixed || game.is_webhook(row, slot) {
        return Err(Problem::error(format!(
            "{} cannot be changed during a turn",
            column.name
        )));
    }
    let value = read::value(game, typed, column.kind())?;
    let is_needed = column
        .declared
        .is_some_and(|column| column.blank == Blank::Required)
        || row.table == TableId::Units && slot == unit::TYPE.slot;
    if value.is_blank() && is_needed {
        return Err(Problem::error(format!("{} cannot be blank", column.name)));
    }
    Ok(value)
}

/// Whether a `Status` says that a row is gone.
fn is_an_end(status: &str) -> bool {
    ["destroyed", "disbanded", "dead", "surrendered"]
        .iter()
        .any(|end| name::same(end, status))
}
