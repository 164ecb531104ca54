//! One way to read some words as a row of Orders.

use crate::game::{NationId, PlaceId, UnitId};
use crate::orders::SubmittedOrder;
use crate::report::view::OrderCells;
use crate::schema::Text;

/// A row of Orders, with what is needed to weigh it against the rest of its post.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub order: Text,
    pub units: Text,
    pub from: Text,
    pub place: Text,
    pub target: Text,
    pub count: Text,
    pub options: Vec<String>,
    pub is_standing: bool,
    /// The rows of units that it is about, whether or not `units` names them.
    pub rows: Vec<UnitId>,
    pub duty: Duty,
    pub place_id: Option<PlaceId>,
    pub other_nation: Option<NationId>,
    /// It was typed field by field, and is taken as it is.
    pub is_exact: bool,
    /// Why it is not certain, the best reason first.
    pub doubts: Vec<String>,
}

/// What an order asks of its units. They can have only one duty in a turn, and any number of other orders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Duty {
    #[default]
    None,
    Go,
    Stay,
}

impl Reading {
    pub fn exact(cells: &OrderCells, is_standing: bool) -> Self {
        let [order, units, from, place, target, count, options] = cells.clone();
        Self {
            order,
            units,
            from,
            place,
            target,
            count,
            options: vec![options.into()],
            is_standing,
            is_exact: true,
            ..Self::default()
        }
    }

    pub fn is_certain(&self) -> bool {
        self.doubts.is_empty()
    }

    pub fn doubt(&mut self, why: impl Into<String>) {
        self.doubts.push(why.into());
    }

    /// Whether two readings would do the same, however they call their units.
    pub fn is_same(&self, other: &Self) -> bool {
        let what = |it: &Self| [&it.order, &it.place, &it.target, &it.count].map(Text::clone);
        what(self) == what(other)
            && self.rows == other.rows
            && self.options == other.options
            && self.is_standing == other.is_standing
    }

    pub fn row(&self, nation: &str) -> SubmittedOrder {
        let options = self.options.join("; ").into();
        let cells = [
            &self.order,
            &self.units,
            &self.from,
            &self.place,
            &self.target,
            &self.count,
            &options,
        ];
        SubmittedOrder {
            nation: nation.into(),
            is_standing: self.is_standing,
            cells: cells.map(Text::clone),
        }
    }
}
