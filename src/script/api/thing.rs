//! A script's handle on something in the game.

use rhai::Dynamic;

use super::value;
use crate::game::{AnyRow, Game, RowId, Settings, TableId, setting, unit};
use crate::schema::Text;
use crate::schema::name::Twins;
use crate::turn::{BattleId, Role, Turn};

/// A handle. It carries its names, so that it can be shown and compared without the game.
#[derive(Debug, Clone)]
pub struct Thing {
    pub what: What,
    pub name: Text,
    /// Another text that equals it: a unit's ID, or a side's nation.
    pub also: Text,
    /// It is the hook's holder, which may be one unit of a row that has several.
    pub is_me: bool,
}

/// What a [`Thing`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum What {
    Row(AnyRow),
    /// A row of one of the GM's own tables.
    OwnRow {
        table: usize,
        row: usize,
    },
    /// The figure's unit, where that has no row: a recruit, or a city's militia.
    Recruit,
    /// A name that has no row: a battlefield in a game with no map, or a `Target` that is no nation.
    Word,
    Figure,
    /// The hook's order, or the one that brought a battle about.
    Order(Option<BattleId>),
    Battle(BattleId),
    Side(BattleId, Role),
}

impl Thing {
    pub fn new(what: What, name: impl Into<Text>) -> Self {
        Self {
            what,
            name: name.into(),
            also: Text::default(),
            is_me: false,
        }
    }

    pub fn at(game: &Game, row: AnyRow) -> Self {
        let thing = Self::new(What::Row(row), game.show(game.value(row, 0)));
        match row.to().map(|unit| game.get(unit, unit::NAME)) {
            Some(name) if !name.is_empty() => Self {
                also: thing.name.clone(),
                name,
                ..thing
            },
            _ if row.table == TableId::Settings => Self {
                name: game.get(Settings, setting::NAME),
                ..thing
            },
            _ => thing,
        }
    }

    /// A row as a script's value, or a blank for none.
    pub fn row<Id: RowId>(game: &Game, row: impl Into<Option<Id>>) -> Dynamic {
        row.into()
            .map_or_else(value::blank, |row| Self::at(game, row.any()).into())
    }

    pub fn rows<Id: RowId>(game: &Game, rows: impl IntoIterator<Item = Id>) -> Dynamic {
        rows.into_iter()
            .map(|row| Self::row::<Id>(game, row))
            .collect()
    }

    /// A name that has no row, or a blank for no name.
    pub fn word(name: &Text) -> Dynamic {
        if name.is_empty() {
            value::blank()
        } else {
            Self::new(What::Word, name.clone()).into()
        }
    }

    pub fn battle(turn: &Turn, battle: BattleId) -> Dynamic {
        let stream = turn.record.streams.get(turn.battle(battle).stream.0);
        Self::new(
            What::Battle(battle),
            stream.map(|stream| stream.name.clone()).unwrap_or_default(),
        )
        .into()
    }

    pub fn side(turn: &Turn, battle: BattleId, role: impl Into<Option<Role>>) -> Dynamic {
        role.into().map_or_else(value::blank, |role| {
            let also = turn
                .game
                .name(turn.battle(battle).side(role).nation())
                .into();
            Self {
                also,
                ..Self::new(What::Side(battle, role), role.name())
            }
            .into()
        })
    }

    /// The word for it, in the reference and in messages.
    pub fn kind(&self) -> &'static str {
        match self.what {
            What::Row(row) => match row.table {
                TableId::Settings => "game",
                TableId::Nations => "nation",
                TableId::Units => "unit",
                TableId::Places => "place",
                TableId::Leaders => "leader",
                TableId::Types => "type",
                _ => "row",
            },
            What::OwnRow { .. } => "row",
            What::Recruit => "unit",
            What::Word => "name",
            What::Figure => "figure",
            What::Order(_) => "order",
            What::Battle(_) => "battle",
            What::Side(..) => "side",
        }
    }

    pub fn is_called(&self, twins: &Twins, text: &str) -> bool {
        twins.same(&self.name, text) || !self.also.is_empty() && twins.same(&self.also, text)
    }
}

impl From<Thing> for Dynamic {
    fn from(thing: Thing) -> Self {
        Self::from::<Thing>(thing)
    }
}
