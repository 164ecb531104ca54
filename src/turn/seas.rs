//! Seas and ships: what may go where, and how many men the ships can carry.

use crate::game::{Game, RowId, Stored, UnitId, unit_type};
use crate::schema::{Column, Kind};

/// The `Class` of a unit type that is a ship.
pub const SHIP: &str = "ship";

/// A column of Unit Types, for a campaign that has ships and no other classes.
pub const CLASS: Column = Column::new(
    "Class",
    Kind::Choice(&["troops", SHIP]),
    "A ship keeps to seas and coasts, and fights only ships.",
)
.since(2);

/// A column of Unit Types, for every campaign that has ships.
pub const CARRIES: Column =
    Column::new("Carries", Kind::MEN, "The men that one ship has room for.").since(2);

pub fn is_ship(game: &Game, unit: UnitId) -> bool {
    type_cell::<crate::schema::Text>(game, unit, &CLASS).is_some_and(|class| class == SHIP)
}

/// A cell of a row's type, in a column that the campaign may or may not have.
fn type_cell<T: Stored>(game: &Game, unit: UnitId, column: &Column) -> Option<T> {
    let mut columns = game.declared.columns.types.iter();
    let position = columns.position(|own| own.name == column.name)?;
    T::from_value(game.value(
        game.type_of(unit)?.any(),
        unit_type::COLUMNS.len() + position,
    ))
}
