//! The tables of a game, and typed handles on their rows.

/// A table that the program reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TableId {
    /// The Game sheet, held as one row with a column for each setting.
    Settings,
    Nations,
    Units,
    Places,
    Leaders,
    Orders,
    Types,
    Routes,
    Effects,
    Adjustments,
    Abilities,
    SpecialOrders,
    Rolls,
    Posts,
}

impl TableId {
    pub const ALL: [Self; 14] = [
        Self::Settings,
        Self::Nations,
        Self::Units,
        Self::Places,
        Self::Leaders,
        Self::Orders,
        Self::Types,
        Self::Routes,
        Self::Effects,
        Self::Adjustments,
        Self::Abilities,
        Self::SpecialOrders,
        Self::Rolls,
        Self::Posts,
    ];

    /// Whether its first column names the row, so that other cells can refer to it.
    pub const fn has_named_rows(self) -> bool {
        matches!(
            self,
            Self::Nations | Self::Places | Self::Types | Self::Leaders
        )
    }

    /// Whether its columns may be spread over several sheets, which are joined by name.
    pub const fn is_joined_by_name(self) -> bool {
        matches!(self, Self::Nations | Self::Places)
    }

    /// Whether each row is some nation's, so that a nation may have a tab of its own.
    pub const fn has_nation_tabs(self) -> bool {
        matches!(self, Self::Units | Self::Leaders | Self::Orders)
    }

    /// The name of its sheet.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Settings => "Game",
            Self::Nations => "Nations",
            Self::Units => "Units",
            Self::Places => "Places",
            Self::Leaders => "Leaders",
            Self::Orders => "Orders",
            Self::Types => "Unit Types",
            Self::Routes => "Routes",
            Self::Effects => "Effects",
            Self::Adjustments => "Adjustments",
            Self::Abilities => "Abilities",
            Self::SpecialOrders => "Special Orders",
            Self::Rolls => "Rolls",
            Self::Posts => "Posts",
        }
    }
}

/// A handle on a row of one table.
pub trait RowId: Copy {
    const TABLE: TableId;

    fn at(index: usize) -> Self;

    fn index(self) -> usize;

    /// The same row, for code that serves every table.
    fn any(self) -> AnyRow {
        AnyRow {
            table: Self::TABLE,
            index: self.index(),
        }
    }
}

/// A row of any table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AnyRow {
    pub table: TableId,
    pub index: usize,
}

impl AnyRow {
    /// The typed handle, if the row is in that table.
    pub fn to<Id: RowId>(self) -> Option<Id> {
        (self.table == Id::TABLE).then(|| Id::at(self.index))
    }
}

/// The one row of the Game sheet's settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings;

impl RowId for Settings {
    const TABLE: TableId = TableId::Settings;

    fn at(_: usize) -> Self {
        Self
    }

    fn index(self) -> usize {
        0
    }
}

macro_rules! row_ids {
    ($($id:ident in $table:ident),*) => {$(
        #[doc = concat!("A row of the ", stringify!($table), " table.")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);

        impl RowId for $id {
            const TABLE: TableId = TableId::$table;

            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

impl OrderId {
    /// Stands for the row of an order that has none, such as a march that goes on from an earlier turn. It is
    /// equal to no real row, so closing it closes nobody else's order.
    pub const NO_ROW: Self = Self(u32::MAX);
}

row_ids! {
    NationId in Nations, UnitId in Units, PlaceId in Places, LeaderId in Leaders, OrderId in Orders,
    TypeId in Types, RouteId in Routes, EffectId in Effects, AdjustmentId in Adjustments,
    AbilityId in Abilities, SpecialOrderId in SpecialOrders, RollId in Rolls, PostId in Posts
}
