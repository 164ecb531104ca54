//! The rows that can hold abilities: the game, places, nations, leaders and units. A unit type holds them for its units.

use crate::game::{
    AnyRow, Game, Holder, RowId, Settings, TableId, Value, leader, nation, place, setting, unit,
    unit_type,
};
use crate::schema::Text;

/// The tables whose rows can hold abilities, from the widest to the narrowest, each with its Abilities column.
pub const HOLDERS: [(TableId, usize); 6] = [
    (TableId::Settings, setting::ABILITIES.slot),
    (TableId::Places, place::ABILITIES.slot),
    (TableId::Nations, nation::ABILITIES.slot),
    (TableId::Leaders, leader::ABILITIES.slot),
    (TableId::Types, unit_type::ABILITIES.slot),
    (TableId::Units, unit::ABILITIES.slot),
];

/// A holder's row, and the column of its abilities.
pub fn abilities_cell(holder: Holder) -> (AnyRow, usize) {
    match holder {
        Holder::Game => (Settings.any(), setting::ABILITIES.slot),
        Holder::Place(place) => (place.any(), place::ABILITIES.slot),
        Holder::Nation(nation) => (nation.any(), nation::ABILITIES.slot),
        Holder::Leader(leader) => (leader.any(), leader::ABILITIES.slot),
        Holder::Unit(unit) => (unit.any(), unit::ABILITIES.slot),
    }
}

/// Every row that can hold an ability.
pub fn all_holders(game: &Game) -> impl Iterator<Item = Holder> {
    HOLDERS.into_iter().flat_map(|(table, _)| {
        let indices = 0..game.table(table).len();
        indices.filter_map(move |index| holder_at(AnyRow { table, index }))
    })
}

/// A row as a holder, if it can be one.
pub fn holder_at(row: AnyRow) -> Option<Holder> {
    match row.table {
        TableId::Settings => Some(Holder::Game),
        TableId::Places => row.to().map(Holder::Place),
        TableId::Nations => row.to().map(Holder::Nation),
        TableId::Leaders => row.to().map(Holder::Leader),
        TableId::Units => row.to().map(Holder::Unit),
        _ => None,
    }
}

/// The names in a cell that is a list.
pub fn names_in(list: &Value) -> impl Iterator<Item = &Text> {
    list.items().iter().filter_map(|item| {
        if let Value::Text(name) = item {
            Some(name)
        } else {
            None
        }
    })
}

/// A holder, as messages name it. Two nations may each have a unit of one ID, so a unit goes by its nation too.
pub fn holder_name(game: &Game, holder: Holder) -> Text {
    match holder {
        Holder::Game => Text::new_static("the game"),
        Holder::Unit(unit) => {
            smol_str::format_smolstr!("{}'s {}", game.name(game.nation_of(unit)), game.name(unit))
        }
        _ => game.name_of(abilities_cell(holder).0).into(),
    }
}

/// The precedence in this turn of the nation that a holder is or belongs to.
pub fn precedence_of(game: &Game, holder: Holder) -> u32 {
    match holder {
        Holder::Game | Holder::Place(_) => 0,
        Holder::Nation(nation) => game.precedence(nation),
        Holder::Leader(leader) => game.precedence(game.nation_of_leader(leader)),
        Holder::Unit(unit) => game.precedence(game.nation_of(unit)),
    }
}
