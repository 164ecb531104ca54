//! A script's handle on something in the game: a row, a figure, an order, a battle or a side.

use rhai::Dynamic;

use super::tag::blank;
use crate::game::{AnyRow, Game, RowId, Settings, TableId, setting, unit};
use crate::schema::Text;
use crate::schema::name::Twins;
use crate::turn::{BattleId, Role, Turn};

/// What a script holds in place of a row, a battle and so on. It carries its names, so that it can be shown and
/// compared without the game.
#[derive(Debug, Clone)]
pub struct Handle {
    pub referent: Referent,
    pub name: Text,
    /// Another text that equals it: a unit's ID, or a side's nation.
    pub also: Text,
    /// It is the hook's holder, which may be one unit of a row that has several.
    pub is_me: bool,
}

/// What a [`Handle`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Referent {
    Row(AnyRow),
    /// A row of one of the GM's own tables.
    OwnRow {
        table: usize,
        row: usize,
    },
    /// A whole sheet, which only `having` and `lookup` are ever given.
    Sheet(ScriptSheet),
    /// The figure's unit, where that has no row: a recruit, or a city's militia.
    RowlessUnit,
    /// A name that has no row: a battlefield in a game with no map, or a `Target` that is no nation.
    BareName,
    /// The figure that the hook is given.
    Figure,
    /// The hook's order, or the one that brought a battle about.
    Order(Option<BattleId>),
    Battle(BattleId),
    Side(BattleId, Role),
}

/// A sheet that a script reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScriptSheet {
    Game(TableId),
    /// One of the GM's own tables, by its index in the catalogue.
    Own(usize),
}

impl ScriptSheet {
    pub fn row(self, index: usize) -> Referent {
        match self {
            Self::Game(table) => Referent::Row(AnyRow { table, index }),
            Self::Own(table) => Referent::OwnRow { table, row: index },
        }
    }
}

impl Handle {
    pub fn new(referent: Referent, name: impl Into<Text>) -> Self {
        Self {
            referent,
            name: name.into(),
            also: Text::default(),
            is_me: false,
        }
    }

    /// The handle of a row.
    pub fn at(game: &Game, row: AnyRow) -> Self {
        let mut handle = Self::new(Referent::Row(row), game.show(game.value(row, 0)));
        if row.table == TableId::Settings {
            handle.name = game.get(Settings, setting::NAME);
        }
        // A unit goes by its name if it has one, and still equals its ID.
        if let Some(unit) = row.to() {
            let name = game.get(unit, unit::NAME);
            if !name.is_empty() {
                handle.also = std::mem::replace(&mut handle.name, name);
            }
        }
        handle
    }

    /// A row as a script's value, or a blank for none.
    pub fn row<Id: RowId>(game: &Game, row: impl Into<Option<Id>>) -> Dynamic {
        row.into()
            .map_or_else(blank, |row| Self::at(game, row.any()).into())
    }

    /// Some rows as a script's list.
    pub fn rows<Id: RowId>(game: &Game, rows: impl IntoIterator<Item = Id>) -> Dynamic {
        rows.into_iter()
            .map(|row| Self::row::<Id>(game, row))
            .collect()
    }

    /// A name that has no row, or a blank for no name.
    pub fn bare_name(name: &Text) -> Dynamic {
        if name.is_empty() {
            blank()
        } else {
            Self::new(Referent::BareName, name.clone()).into()
        }
    }

    /// A battle, under the name that its dice have.
    pub fn battle(turn: &Turn, battle: BattleId) -> Dynamic {
        let stream = turn.record.streams.get(turn.battle(battle).stream.0);
        let name = stream.map_or("", |stream| &stream.name);
        Self::new(Referent::Battle(battle), name).into()
    }

    /// A side of a battle, or a blank for none.
    pub fn side(turn: &Turn, battle: BattleId, role: impl Into<Option<Role>>) -> Dynamic {
        let Some(role) = role.into() else {
            return blank();
        };
        let nation = turn.battle(battle).side(role).nation();
        let mut handle = Self::new(Referent::Side(battle, role), role.name());
        handle.also = turn.game.name(nation).into();
        handle.into()
    }

    /// The word for it, in the reference and in messages.
    pub fn kind(&self) -> &'static str {
        match self.referent {
            Referent::Row(row) => match row.table {
                TableId::Settings => "game",
                TableId::Nations => "nation",
                TableId::Units => "unit",
                TableId::Places => "place",
                TableId::Leaders => "leader",
                TableId::Types => "type",
                _ => "row",
            },
            Referent::OwnRow { .. } => "row",
            Referent::Sheet(_) => "sheet",
            Referent::RowlessUnit => "unit",
            Referent::BareName => "name",
            Referent::Figure => "figure",
            Referent::Order(_) => "order",
            Referent::Battle(_) => "battle",
            Referent::Side(..) => "side",
        }
    }

    /// Whether it equals a text.
    pub fn is_called(&self, twins: &Twins, text: &str) -> bool {
        twins.same(&self.name, text) || !self.also.is_empty() && twins.same(&self.also, text)
    }
}

impl From<Handle> for Dynamic {
    fn from(handle: Handle) -> Self {
        Self::from::<Handle>(handle)
    }
}
