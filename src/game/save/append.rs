//! Adds rows to the ends of tables, and sheets for the tables that have none.

use super::Saver;
use super::totals::Totals;
use crate::game::load::cell::is_formula;
use crate::game::load::spare_sheet_name;
use crate::game::origin::{Merges, PartShape, TablePart};
use crate::game::{AnyRow, TableId, Value, unit};
use crate::schema::{Address, Text, Written, name};
use crate::workbook::{Content, Row};

impl Saver<'_> {
    /// Adds a row to a part, or with `None` to a new sheet. A unit joins its own nation's block, if the part
    /// has a subtotal for it.
    pub(super) fn append(&mut self, row: AnyRow, part: Option<usize>) {
        let mut added = self.after.origins.parts.len()..self.parts.len();
        let part = part.or_else(|| added.find(|&part| self.parts[part].table == row.table));
        let part = part.unwrap_or_else(|| self.new_part(row.table));
        let nation = row.to().map(|unit| self.after.nation_of(unit));
        let block = self.totals(part).block_for(nation);
        let sheet = self.page(part).sheet;
        let above = sheet
            .and_then(|sheet| sheet.row(block.last_row))
            .filter(|above| above.number > self.parts[part].header_row);
        let page = self.page_index(part);
        let number = self.pages[page].next_row(part, block);
        let slots = 0..self.after.table(row.table).slots().len();
        let cells = slots
            .filter_map(|slot| self.new_cell(part, above, number, row, slot))
            .collect();
        let cells = self.spread_sums(part, row, cells);
        let place = self.pages[page].add_row_to_block(part, &self.parts[part], block, cells);
        self.totals(part).note_new_row(nation, place);
    }

    /// The formulas that add up a part's rows, which are looked for when it first gains one.
    pub(super) fn totals(&mut self, part: usize) -> &mut Totals {
        self.totals
            .entry(part)
            .or_insert_with(|| Totals::find(self.sheets, self.before, part, &self.parts[part]))
    }

    /// Warns of the totals that leave new rows out.
    pub(super) fn note_totals(&mut self) {
        for (part, totals) in std::mem::take(&mut self.totals) {
            let page = self.page_index(part);
            let warnings = totals.warnings(self.after, &self.parts[part], &self.pages[page]);
            self.problems.extend(warnings);
        }
    }

    /// A cell of a new row, which will have this `number`. `None` leaves it blank, or to the formula of the row above.
    fn new_cell(
        &mut self,
        part: usize,
        above: Option<&Row>,
        number: u32,
        row: AnyRow,
        slot: usize,
    ) -> Option<(u32, Content)> {
        let table = self.after.table(row.table);
        let value = &table.row(row.index)[slot];
        let is_tabs_nation = matches!(value, Value::Nation(nation) if self.parts[part].shape == PartShape::Tab(*nation));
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
                    let at = Address {
                        sheet: self.parts[part].sheet.clone(),
                        row: number,
                        column,
                    };
                    self.note_read_only(at, row, slot, value);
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
        self.parts.push(TablePart {
            table,
            sheet,
            header_row: 0,
            last_row: 0,
            left: 0,
            right: 0,
            columns,
            read_only,
            merges,
            shape: PartShape::Rows,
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
