//! Writes a field that Layout adds up from several columns back to those columns.

use super::Saver;
use crate::game::sum::ColumnSum;
use crate::game::{AnyRow, RowId, UnitId, Value, unit};
use crate::schema::number::to_float;
use crate::schema::{Decimal, Kind};
use crate::workbook::Content;

impl Saver<'_> {
    /// The cells of a sum that must change in row `number` of its sheet, for the field to have this value.
    pub(super) fn changed_terms(
        &self,
        sum: &ColumnSum,
        number: u32,
        row: AnyRow,
        slot: usize,
        value: &Value,
    ) -> Vec<(u32, Value)> {
        let columns = sum.terms.iter().map(|term| term.column);
        let Some(total) = self.total_of(row, slot, value) else {
            return columns.map(|column| (column, Value::Blank)).collect();
        };
        let zeros = vec![Decimal::ZERO; sum.terms.len()];
        let old = sum.rows.get(&number);
        let is_whole = matches!(
            self.after.table(row.table).slots()[slot].kind(),
            Kind::Whole(..)
        );
        let numbers = match old.filter(|old| **old != zeros) {
            Some(old) => sum.changed_to(old, total, is_whole),
            None => sum.shared_like(self.model_for(row, slot), total),
        };
        let mut cells = vec![];
        for (nth, (column, new)) in columns.zip(numbers).enumerate() {
            // A total of 0 must not be left as a row of blanks, which may mean something else.
            let is_needed = old.is_none() && nth == 0 && total.is_zero();
            if is_needed || new != old.unwrap_or(&zeros)[nth] {
                cells.push((column, Value::Number(new)));
            }
        }
        cells
    }

    /// Shares each summed field of a new row between its columns.
    pub(super) fn spread_sums(
        &self,
        part: usize,
        row: AnyRow,
        mut cells: Vec<(u32, Content)>,
    ) -> Vec<(u32, Content)> {
        let values = self.after.table(row.table).row(row.index);
        for (slot, value) in values.iter().enumerate() {
            let Some(sum) = self.before.origins.sums.get(&(part, slot)) else {
                continue;
            };
            cells.retain(|&(column, _)| column != sum.terms[0].column);
            if self.parts[part].read_only.contains(&slot) && value.is_blank() {
                continue;
            }
            let Some(total) = self.total_of(row, slot, value) else {
                continue;
            };
            let numbers = sum.shared_like(self.model_for(row, slot), total);
            for (term, number) in sum.terms.iter().zip(numbers) {
                cells.push((term.column, Content::Number(to_float(number))));
            }
        }
        cells
    }

    /// The number that a value stands for. A blank `Men` is written out, so that the GM's totals count it.
    fn total_of(&self, row: AnyRow, slot: usize, value: &Value) -> Option<Decimal> {
        match (value, row.to::<UnitId>()) {
            (Value::Number(total), _) => Some(*total),
            (Value::Blank, Some(unit)) if slot == unit::MEN.slot => {
                let men = self.after.men(unit);
                (men > 0).then(|| men.into())
            }
            _ => None,
        }
    }

    /// The numbers of the row that a unit was split from, or else of the last unit of its type that has any.
    fn model_for(&self, row: AnyRow, slot: usize) -> &[Decimal] {
        let Some(unit) = row.to::<UnitId>() else {
            return &[];
        };
        let kind = self.after.type_of(unit);
        let like = self
            .before
            .all::<UnitId>()
            .rev()
            .filter(|&other| self.before.type_of(other) == kind);
        let origins = &self.before.origins;
        for model in std::iter::once(self.after.marks(unit).row).chain(like) {
            let Some(spot) = origins.spots(model.any()).first() else {
                continue;
            };
            let sum = origins.sums.get(&(spot.part, slot));
            let numbers = sum.and_then(|sum| sum.rows.get(&spot.row));
            if let Some(numbers) = numbers.filter(|numbers| !numbers.iter().all(Decimal::is_zero)) {
                return numbers;
            }
        }
        &[]
    }
}
