//! What a cell holds once it is read, and typed access to it.

use std::marker::PhantomData;
use std::sync::Arc;

use super::shared::columns_of;
use super::{NationId, PlaceId, RowId, TypeId};
use crate::schema::{Decimal, Declared, Text, number};

/// The value of a cell. A choice is held as the text of its proper name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Blank,
    Number(Decimal),
    Text(Text),
    Flag(bool),
    Nation(NationId),
    Place(PlaceId),
    Type(TypeId),
    List(Arc<[Value]>),
    /// A cell that cannot be used, and what it holds: `the error #N/A`.
    Unusable(Arc<str>),
}

impl Value {
    /// Text, or [`Value::Blank`] for none.
    pub fn text(text: impl Into<Text>) -> Self {
        text.into().into_value()
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Blank)
    }

    /// The items of a list. Any other value is its own only item.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Blank => &[],
            Self::List(items) => items,
            one => std::slice::from_ref(one),
        }
    }
}

/// A declared column of the table of `Id`, whose cells read as `T`.
pub struct Field<Id, T> {
    pub slot: usize,
    types: PhantomData<fn(Id) -> T>,
}

impl<Id, T> Field<Id, T> {
    pub const fn new(slot: usize) -> Self {
        Self {
            slot,
            types: PhantomData,
        }
    }
}

impl<Id, T> Clone for Field<Id, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, T> Copy for Field<Id, T> {}

/// As a [`Field`], for a column that a battle declares. Its slot depends on the campaign that the battle is
/// paired with, since the campaign's columns come first.
pub struct BattleField<Id, T> {
    /// How many shared columns its table has.
    shared_columns: usize,
    /// Its position among the battle's columns of that table.
    index: usize,
    types: PhantomData<fn(Id) -> T>,
}

impl<Id: RowId, T> BattleField<Id, T> {
    pub const fn new(shared_columns: usize, index: usize) -> Self {
        Self {
            index,
            shared_columns,
            types: PhantomData,
        }
    }
}

impl<Id, T> Clone for BattleField<Id, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Id, T> Copy for BattleField<Id, T> {}

/// A [`Field`] or a [`BattleField`].
pub trait AnyField<Id, T>: Copy {
    /// Where the column is in a game under these rules.
    fn under(self, rules: &Declared) -> Field<Id, T>;
}

impl<Id, T> AnyField<Id, T> for Field<Id, T> {
    #[inline]
    fn under(self, _: &Declared) -> Self {
        self
    }
}

impl<Id: RowId, T> AnyField<Id, T> for BattleField<Id, T> {
    #[inline]
    fn under(self, rules: &Declared) -> Field<Id, T> {
        let positions = columns_of(Id::TABLE, &rules.battle_columns);
        Field::new(self.shared_columns + positions[self.index])
    }
}

/// Declares `COLUMNS` and a [`Field`] for each of them. `after` is the list of columns that stand before
/// these in the table: none for the shared ones, and the shared ones for a campaign's. A battle's
/// start with `battle`, and get a [`BattleField`] each.
macro_rules! columns {
    (battle $id:ty, after $before:expr; $($field:ident: $type:ty = $column:expr;)*) => {
        pub const COLUMNS: &[$crate::schema::Column] = &[$($column),*];
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Slot { $($field),* }
        $(pub const $field: $crate::game::BattleField<$id, $type> =
            $crate::game::BattleField::new($before.len(), Slot::$field as usize);)*
    };
    ($id:ty $(, after $before:expr)?; $($field:ident: $type:ty = $column:expr;)*) => {
        pub const COLUMNS: &[$crate::schema::Column] = &[$($column),*];
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum ColumnPosition { $($field),* }
        const FIRST_SLOT: usize = 0 $(+ $before.len())?;
        // Some columns are only ever reached by name: by scripts, or by the reader.
        $(#[allow(dead_code)]
        pub const $field: $crate::game::Field<$id, $type> =
            $crate::game::Field::new(FIRST_SLOT + ColumnPosition::$field as usize);)*
    };
}
pub(crate) use columns;

/// A type that a cell can be read as.
pub trait Stored: Sized {
    fn from_value(value: &Value) -> Option<Self>;

    fn into_value(self) -> Value;
}

macro_rules! stored {
    ($($type:ty: $variant:ident),*) => {$(
        impl Stored for $type {
            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(*inner) } else { None }
            }

            fn into_value(self) -> Value {
                Value::$variant(self)
            }
        }
    )*};
}

stored!(Decimal: Number, bool: Flag, NationId: Nation, PlaceId: Place, TypeId: Type);

impl Stored for i64 {
    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Number(n) if n.scale() == 0 => i64::try_from(n.mantissa()).ok(),
            Value::Number(n) => Some(number::whole(*n)),
            _ => None,
        }
    }

    fn into_value(self) -> Value {
        Value::Number(self.into())
    }
}

impl Stored for Text {
    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Text(text) = value {
            Some(text.clone())
        } else {
            None
        }
    }

    fn into_value(self) -> Value {
        if self.is_empty() {
            Value::Blank
        } else {
            Value::Text(self)
        }
    }
}

impl Stored for Value {
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }

    fn into_value(self) -> Value {
        self
    }
}

impl<T: Stored> Stored for Option<T> {
    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        Some(T::from_value(value))
    }

    fn into_value(self) -> Value {
        self.map_or(Value::Blank, T::into_value)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.items().iter().filter_map(T::from_value).collect())
    }

    fn into_value(self) -> Value {
        if self.is_empty() {
            Value::Blank
        } else {
            Value::List(self.into_iter().map(T::into_value).collect())
        }
    }
}
