//! What happened in a turn, for the reports.

use std::collections::BTreeMap;

use super::dice::{Published, Roll, Stream};
use super::{About, Battle, Bill, Booking, Ending, Figure, Remark, SpecialOrder};
use crate::game::{AnyRow, NationId, OrderId, PlaceId, UnitId, Value};
use crate::schema::{Decimal, Problems, Source, Text};

/// Everything that happened, secret or not, in the order in which it did.
#[derive(Debug, Default)]
pub struct Record {
    /// The number of the turn that was played.
    pub turn: i64,
    /// In row order.
    pub orders: Vec<Closed>,
    pub battles: Vec<Battle>,
    pub workings: Vec<Working>,
    pub remarks: Vec<Remark>,
    pub streams: Vec<Stream>,
    pub rolls: Vec<Roll>,
    /// Whether any result was left to the dice, even in an order that was then taken back.
    pub used_dice: bool,
    pub keys: Published,
    pub news: Vec<News>,
    /// How many of the first `news` tell players about what they sent in.
    pub submission_notices: usize,
    pub moves: Vec<Move>,
    pub diaries: Vec<Diary>,
    /// The places that are under siege at the turn's end, each with a nation that besieges it.
    pub sieges: Vec<(PlaceId, NationId)>,
    /// Each nation's treasury at the turn's start.
    pub opening: Vec<Option<Decimal>>,
    pub ledger: Vec<Booking>,
    pub bills: Vec<Bill>,
    /// What scripts and Adjustments changed. For the GM only.
    pub changes: Vec<Change>,
    /// For the GM only.
    pub attention: Problems,
    /// The players who gave no order for this turn, standing ones aside.
    pub silent: Vec<NationId>,
    /// The cells that players are shown in place of the true ones, because those would give a secret away.
    pub appearances: BTreeMap<Appearance, Value>,
    /// Whether players may ever be shown another owner of a place than the true one.
    pub are_owners_secret: bool,
    /// For each nation, the special orders that it may give next turn.
    pub special_orders: Vec<Vec<SpecialOrder>>,
}

/// A cell, and a reader to whom it may look other than it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appearance {
    pub row: AnyRow,
    pub slot: usize,
    /// `None` is the public, whose entry also serves any nation that has none of its own.
    pub reader: Option<NationId>,
}

impl Record {
    /// What a nation, or with `None` the public, is shown in place of a cell, if anything is.
    pub fn shown_instead(
        &self,
        row: AnyRow,
        slot: usize,
        reader: Option<NationId>,
    ) -> Option<&Value> {
        [reader, None]
            .into_iter()
            .find_map(|reader| self.appearances.get(&Appearance { row, slot, reader }))
    }
}

/// An order of this turn, and how it ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Closed {
    pub row: OrderId,
    /// `None` if the row names no nation.
    pub nation: Option<NationId>,
    /// The order's proper name, or else what was typed.
    pub name: Text,
    pub ending: Ending,
}

/// A figure as it was finally worked out.
#[derive(Debug, Clone, PartialEq)]
pub struct Working {
    pub about: About,
    pub figure: Figure,
}

/// An announcement or a private notice.
#[derive(Debug, Clone, PartialEq)]
pub struct News {
    pub to: Audience,
    pub text: String,
}

/// Who may read a piece of news, besides the GM.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    All,
    Nation(NationId),
    Gm,
}

/// A row of units went from one place to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub unit: UnitId,
    pub nation: NationId,
    pub from: PlaceId,
    pub to: PlaceId,
    /// It fell back from an enemy.
    pub is_retreat: bool,
}

/// What some rows that marched together did on each day. Only their own nation may read it.
#[derive(Debug, Clone, PartialEq)]
pub struct Diary {
    pub nation: NationId,
    pub title: String,
    pub units: Vec<UnitId>,
    pub lines: Vec<String>,
}

/// Something that a script or an Adjustment did to a row.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub row: AnyRow,
    /// The column, or nothing if the row is new.
    pub column: Text,
    pub was: Text,
    pub now: Text,
    /// The ability and its holder, or the GM's reason.
    pub why: Text,
    pub source: Source,
}

/// Declares how to take back the lists that an order may add to.
macro_rules! lengths {
    ($($list:ident),*) => {
        #[derive(Debug, Clone, Copy)]
        pub(super) struct Lengths {
            $(pub $list: usize,)*
        }

        impl Record {
            pub(super) fn lengths(&self) -> Lengths {
                Lengths { $($list: self.$list.len(),)* }
            }

            pub(super) fn truncate(&mut self, lengths: Lengths) {
                $(self.$list.truncate(lengths.$list);)*
            }
        }
    };
}

lengths!(
    battles, workings, remarks, streams, rolls, news, moves, diaries, ledger, changes, attention
);
