//! Layout's `Next from`: the values that cells take at the turn's end.

use std::collections::BTreeMap;

use super::origin::SheetSpot;
use super::{AnyRow, Game, NationId, RowId, TableId, UnitId, Value, nation, unit};
use crate::schema::{Address, Blank, Decimal, Kind, number};

/// What a `Next from` column gives one cell.
#[derive(Debug)]
pub struct NextValue {
    pub(super) spot: SheetSpot,
    /// The value of the `Next from` cell at the turn's start.
    pub value: Value,
    /// Where that cell is.
    pub from: Address,
    /// The value of the field's own cell at the turn's start.
    pub opening: Value,
    /// Whether the turn's own changes to the field are added on top.
    pub keeps_changes: bool,
}

/// By row and slot. A slot has several values where like-named columns of several sheets share it.
pub type NextValues = BTreeMap<(AnyRow, usize), Vec<NextValue>>;

impl Game {
    /// Every cell that has a `Next from`.
    pub fn cells_with_next(&self) -> Vec<(AnyRow, usize)> {
        self.origins.next.keys().copied().collect()
    }

    /// What a cell's `Next from` column gives it, if it has one.
    pub fn next_value(&self, row: AnyRow, slot: usize) -> Option<&NextValue> {
        self.origins.next.get(&(row, slot))?.first()
    }

    /// Whether `Next from` will wipe out whatever the turn does to a cell.
    pub fn is_overwritten(&self, row: AnyRow, slot: usize) -> bool {
        self.next_value(row, slot)
            .is_some_and(|next| !next.keeps_changes || !self.can_hold_next(row, slot))
    }

    /// The `Next from` cell whose difference from the treasury is a nation's income, with the two numbers.
    pub fn future_treasury(&self, nation: NationId) -> Option<(Decimal, Decimal, &Address)> {
        let next = self.next_value(nation.any(), nation::TREASURY.slot)?;
        match (&next.opening, &next.value) {
            (Value::Number(opening), Value::Number(future)) if next.keeps_changes => {
                Some((*opening, *future, &next.from))
            }
            _ => None,
        }
    }

    /// Whether the game can hold a cell's next value. If not, the value goes straight to the workbook: a
    /// row keeps its name to the turn's end, and one slot cannot hold the values of two sheets.
    pub(super) fn can_hold_next(&self, row: AnyRow, slot: usize) -> bool {
        let Some([first, others @ ..]) = self.origins.next.get(&(row, slot)).map(Vec::as_slice)
        else {
            return false;
        };
        let column = self.table(row.table).slots()[slot].declared;
        let is_required = column.is_some_and(|column| column.blank == Blank::Required);
        let is_piece = matches!(
            row.table,
            TableId::Nations | TableId::Units | TableId::Places | TableId::Leaders
        );
        is_piece
            && slot > 0
            && !(is_required && first.value.is_blank())
            && others.iter().all(|other| other.value == first.value)
    }

    /// The value with which a cell ends the turn, or `None` if the game keeps the one that it has.
    pub fn closing_value(&self, row: AnyRow, slot: usize) -> Option<Value> {
        let next = self.next_value(row, slot)?;
        if !self.can_hold_next(row, slot) {
            return None;
        }
        if !next.keeps_changes {
            return Some(next.value.clone());
        }
        let now = &self.table(row.table).row(row.index)[slot];
        let has_fallen = row
            .to::<UnitId>()
            .is_some_and(|unit| self.marks(unit).lived && !self.is_living(unit));
        if next.value.is_blank() || has_fallen {
            return None;
        }
        if *now == next.opening {
            return Some(next.value.clone());
        }
        // A change that is no number, such as a new owner, stands in place of the next value.
        let Value::Number(future) = next.value else {
            return None;
        };
        let opening = self.as_number(row, slot, &next.opening)?;
        let change = self.as_number(row, slot, now)?.saturating_sub(opening);
        let kind = self.table(row.table).slots()[slot].kind();
        Some(Value::Number(within(kind, future.saturating_add(change))))
    }

    /// The number that a value stands for in a cell. A blank is what the rules take it for, or else 0.
    fn as_number(&self, row: AnyRow, slot: usize, value: &Value) -> Option<Decimal> {
        let default = &self.table(row.table).slots()[slot].default;
        match (value, default, row.to::<UnitId>()) {
            (Value::Number(number), ..) | (Value::Blank, Value::Number(number), _) => Some(*number),
            (Value::Blank, _, Some(unit)) if slot == unit::MEN.slot => {
                Some(self.full_strength(unit).into())
            }
            (Value::Blank, ..) => Some(Decimal::ZERO),
            _ => None,
        }
    }
}

/// The nearest number that a column of this kind can hold, so that the next turn can read it.
fn within(kind: Kind, value: Decimal) -> Decimal {
    let (least, most) = match kind {
        Kind::Number(least, most) | Kind::Whole(least, most) => (least, most),
        _ => (-number::LARGEST, number::LARGEST),
    };
    value.clamp(least.into(), most.into())
}
