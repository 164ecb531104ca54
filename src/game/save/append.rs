//! Adds rows to the ends of tables, and sheets for the tables that have none.

use super::Saver;
use crate::game::load::cell::{is_formula, sums_its_column};
use crate::game::load::spare_sheet_name;
use crate::game::origin::{Merges, Part, Shape};
use crate::game::{AnyRow, TableId, Value, unit};
use crate::schema::{Address, Problem, Text, Written, name};
use crate::workbook::{Content, Row};

impl Saver<'_> {
    /// Adds a row to the end of a part, or with `None` to a new sheet.
    pub(super) fn append(&mut self, row: AnyRow, part: Option<usize>) {
        let mut added = self.after.origins.parts.len()..self.parts.len();
        let part = part.or_else(|| added.find(|&part| self.parts[part].table == row.table));
        let part = part.unwrap_or_else(|| self.new_part(row.table));
        let Part {
            last_row,
            header_row,
            ..
        } = self.parts[part];
        let above = self
            .page(part)
            .sheet
            .and_then(|sheet| sheet.row(last_row))
            .filter(|_| last_row > header_row);
        let slots = 0..self.after.table(row.table).slots().len();
        let cells = slots
            .filter_map(|slot| self.new_cell(part, above, row, slot))
            .collect();
        let cells = self.spread_sums(part, row, cells);
        let page = self.page_index(part);
        if self.pages[page].add_row(part, &self.parts[part], cells) == 0 {
            self.note_subtotals(part, row);
        }
    }

    /// New rows go under a table's last, which is not where a GM who keeps subtotals would put them.
    fn note_subtotals(&mut self, part: usize, first_new: AnyRow) {
        let Part {
            last_row,
            header_row,
            left,
            right,
            ..
        } = self.parts[part];
        let rows = self
            .page(part)
            .sheet
            .into_iter()
            .flat_map(|sheet| &sheet.rows);
        let mut cells = rows
            .filter(|row| (header_row + 1..last_row).contains(&row.number))
            .flat_map(|row| &row.cells);
        if cells.any(|cell| (left..=right).contains(&cell.column) && sums_its_column(cell)) {
            let note = Problem::warning(
                "the new rows start here, and may stand under the wrong subtotal or none",
            );
            let note = note.at(self.new_address(part, first_new, left));
            self.problems
                .push(note.help("move each up among its own rows, or use SUMIF for the subtotals"));
        }
    }

    fn new_address(&self, part: usize, row: AnyRow, column: u32) -> Address {
        let number = self
            .after
            .sheet_row(row)
            .map_or(self.parts[part].last_row + 1, |number| number - 1);
        Address {
            sheet: self.parts[part].sheet.clone(),
            row: number,
            column,
        }
    }

    /// A cell of a new row. `None` leaves it blank, or to the formula of the row above.
    fn new_cell(
        &mut self,
        part: usize,
        above: Option<&Row>,
        row: AnyRow,
        slot: usize,
    ) -> Option<(u32, Content)> {
        let table = self.after.table(row.table);
        let value = &table.row(row.index)[slot];
        let is_tabs_nation =
            matches!(value, Value::Nation(nation) if self.parts[part].shape == Shape::Tab(*nation));
        if self.parts[part].column(slot).is_none()
            && (is_tabs_nation || !self.deserves_column(row, slot, value))
        {
            return None;
        }
        let column = self.column(part, slot);
        let model = above.and_then(|above| above.cell(column));
        let is_left = match (model.is_some_and(is_formula), table.slots()[slot].declared) {
            (false, _) => matches!(value, Value::Blank | Value::Unusable(_)),
            // An order says only what its player wrote.
            (true, field) if row.table == TableId::Orders => field.is_none() && value.is_blank(),
            (true, None) => true,
            (true, Some(_)) if self.parts[part].read_only.contains(&slot) => {
                if !value.is_blank() {
                    self.note_read_only(self.new_address(part, row, column), row, slot, value);
                }
                true
            }
            (true, Some(field)) => field.written == Written::Never && value.is_blank(),
        };
        (!is_left).then(|| {
            (
                column,
                self.content(
                    row,
                    slot,
                    value,
                    model.filter(|cell| cell.formula.is_none()),
                ),
            )
        })
    }

    /// A sheet for a table that has none that can take a new row.
    pub(super) fn new_part(&mut self, table: TableId) -> usize {
        let own = self
            .sheets
            .iter()
            .find(|sheet| name::same(&sheet.name, table.name()));
        // A sheet of the table's own name would hide one that was found by another name.
        let is_listed = self.before.origins.listed.contains(&table);
        let hides = !is_listed && self.parts.iter().any(|part| part.table == table);
        let sheet: Text = match own {
            Some(own) if own.rows.is_empty() && !hides => own.name.clone(),
            None if !hides => table.name().into(),
            _ => spare_sheet_name(table).into(),
        };
        let columns = vec![];
        let read_only = vec![];
        let merges = Merges::default();
        self.parts.push(Part {
            table,
            sheet,
            header_row: 0,
            last_row: 0,
            left: 0,
            right: 0,
            columns,
            read_only,
            merges,
            shape: Shape::Rows,
        });
        let part = self.parts.len() - 1;
        let first_columns = match table {
            TableId::Units => unit::PLACE.slot + 1,
            _ => self
                .after
                .table(table)
                .slots()
                .iter()
                .filter(|slot| slot.declared.is_some())
                .count(),
        };
        for slot in 0..first_columns {
            self.column(part, slot);
        }
        part
    }
}
