//! The reader's own units, or for the GM all of them.

use super::View;
use crate::game::{Game, RowId, Stored, TableId, UnitId, Value, unit};
use crate::schema::name::Twins;
use crate::schema::number::counted;
use crate::schema::{Decimal, Text};

/// A row of living units after the turn.
pub struct UnitRow<'a> {
    /// For matching it with its figures and rolls. It is never shown.
    pub row: UnitId,
    pub nation: &'a str,
    pub id: &'a str,
    pub name: Text,
    pub unit_type: &'a str,
    pub count: i64,
    /// In each unit.
    pub men: i64,
    pub place: &'a str,
    pub army: Text,
    /// Of the whole row.
    pub maintenance: Decimal,
    /// `hidden`, `revealed` or nothing.
    pub covert: &'static str,
    /// The first turn in which it is ready, if it is still in training.
    pub ready_in: Option<i64>,
    /// The cells of the rule set's own columns, in their declared order.
    pub own_columns: &'a [Value],
}

impl<'a> View<'a> {
    /// The living rows, by nation and then in row order.
    pub fn roster(&self) -> impl Iterator<Item = UnitRow<'a>> {
        self.own_rows()
            .filter(|&unit| self.game.is_living(unit))
            .map(|unit| self.unit_row(unit))
    }

    /// The rows that came to an end this turn, each with the word for how.
    pub fn fallen(&self) -> impl Iterator<Item = (UnitRow<'a>, Text)> {
        let fallen = self.own_rows().filter(|&unit| has_fallen(self.game, unit));
        fallen.map(|unit| (self.unit_row(unit), self.game.get(unit, unit::STATUS)))
    }

    /// The reader's own rows, living or not, that have this ID, name or army.
    pub fn units_called(&self, typed: &str) -> impl Iterator<Item = UnitRow<'a>> {
        let rows = self
            .known_nations()
            .flat_map(move |nation| self.game.units_called(nation, typed));
        rows.map(|unit| self.unit_row(unit))
    }

    /// What became of a row this turn, in words.
    pub fn change(&self, row: &UnitRow) -> String {
        change(self.facts.played.before, self.game, row.row)
    }

    /// The game's names for which accents count.
    pub fn twins(&self) -> &'a Twins {
        self.game.twins()
    }

    /// A cell of [`UnitRow::own_columns`] as it would be typed.
    pub fn show(&self, value: &Value) -> Text {
        self.game.show(value)
    }

    fn own_rows(&self) -> impl Iterator<Item = UnitId> {
        self.known_nations()
            .flat_map(|nation| self.facts.nations[nation.index()].units.iter().copied())
    }

    fn unit_row(&self, unit: UnitId) -> UnitRow<'a> {
        let game = self.game;
        let cells = &game.table(TableId::Units).row(unit.index())[unit::COLUMNS.len()..];
        let own_columns = &cells[..game.declared.columns.units.len()];
        UnitRow {
            row: unit,
            nation: game.name(game.nation_of(unit)),
            id: game.name(unit),
            name: game.get(unit, unit::NAME),
            unit_type: game.type_name(unit),
            count: game.count(unit),
            men: game.men(unit),
            place: game.place_of(unit).map_or("", |place| game.name(place)),
            army: game.get(unit, unit::ARMY),
            maintenance: game
                .marks(unit)
                .maintenance
                .saturating_mul(game.count(unit).into()),
            covert: match (game.is_covert(unit), game.is_hidden(unit)) {
                (true, true) => "hidden",
                (true, false) => "revealed",
                (false, _) => "",
            },
            ready_in: ready_turn(game, own_columns).filter(|&ready| ready > self.turn()),
            own_columns,
        }
    }
}

/// A row's `Ready` cell, in a rule set whose units need training and so have that column.
fn ready_turn(game: &Game, own_columns: &[Value]) -> Option<i64> {
    let columns = game.declared.columns.units;
    let position = columns.iter().position(|column| column.name == "Ready")?;
    i64::from_value(&own_columns[position])
}

/// Whether a row came to an end this turn. One that was joined to another did not.
fn has_fallen(game: &Game, unit: UnitId) -> bool {
    let marks = game.marks(unit);
    marks.lived && marks.joined.is_none() && !game.is_living(unit)
}

/// How a row differs from the one that it was, or was part of, when the turn began.
fn change(before: &Game, game: &Game, unit: UnitId) -> String {
    let was = game.marks(unit).row;
    if was.index() >= before.table(TableId::Units).len() || !before.is_living(was) {
        return "new".into();
    }
    // Where it was, and how strong, is its old nation's secret.
    if before.nation_of(was) != game.nation_of(unit) {
        return "changed hands".into();
    }
    let mut changes: Vec<String> = vec![];
    if was != unit {
        let is_still_own = game.nation_of(was) == game.nation_of(unit);
        changes.push(if is_still_own {
            format!("split from {}", game.name(was))
        } else {
            "split off".into()
        });
    } else if before.count(was) != game.count(unit) {
        changes.push(format!("had {}", counted(before.count(was), "unit")));
    }
    if before.type_of(was) != game.type_of(unit) {
        changes.push(format!("was {}", before.type_name(was)));
    }
    if let Some(from) = before
        .place_of(was)
        .filter(|&from| Some(from) != game.place_of(unit))
    {
        changes.push(format!("came from {}", before.name(from)));
    }
    let each = if game.count(unit) > 1 { " each" } else { "" };
    match game.men(unit) - before.men(was) {
        0 => {}
        men if men < 0 => changes.push(format!("lost {}{each}", counted(-men, "man"))),
        men => changes.push(format!("gained {}{each}", counted(men, "man"))),
    }
    let army = game.get(unit, unit::ARMY);
    if army != before.get(was, unit::ARMY) {
        changes.push(if army.is_empty() {
            "left its army".into()
        } else {
            format!("joined {army}")
        });
    }
    changes.join("; ")
}
